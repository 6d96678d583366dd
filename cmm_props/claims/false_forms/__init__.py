"""Statements that are too strong. Each file opens with what fails, and why that matters."""
