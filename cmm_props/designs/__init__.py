"""Experiment tables, and which unseen conditions they determine by Theorem 4."""

from cmm_props.designs.answers import Answer, Plan, Target
from cmm_props.designs.extrapolation import DesignWarning, extrapolate

__all__ = ["Answer", "DesignWarning", "Plan", "Target", "extrapolate"]
