"""Property tests for the theory of concept modulation models."""
