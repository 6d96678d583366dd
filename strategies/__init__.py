"""Hypothesis strategies. Import them as `from cmm_props import strategies`."""
