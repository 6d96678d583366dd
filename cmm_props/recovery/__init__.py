"""Is an estimate the truth, up to a group? For samples, mixing matrices and graphs."""

from cmm_props.recovery.alignment import Alignment
from cmm_props.recovery.checking import align, assert_recovered

__all__ = ["Alignment", "align", "assert_recovered"]
