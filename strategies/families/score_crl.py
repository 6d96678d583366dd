"""Post-nonlinear mechanisms, with componentwise maps and a relabelling."""

from functools import partial

from cmm_props.families.registry import register_family
from cmm_props.families.score_crl import FAMILY

from ..causal import core_cases, nonlinear_mechanisms

setting = partial(nonlinear_mechanisms.setting, additive=True)

register_family(FAMILY, core_cases.builders(setting))
