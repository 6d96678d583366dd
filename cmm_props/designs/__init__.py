"""Experiment tables, and which unseen conditions they determine by Theorem 4."""

from cmm_props.designs.answers import Extrapolation, Plan, Target
from cmm_props.designs.extrapolation import DesignWarning, extrapolate

__all__ = ["DesignWarning", "Extrapolation", "Plan", "Target", "extrapolate"]
