"""Tilts of a standard Gaussian with rigid motions, and of quartics with signed permutations."""

from cmm_props.arithmetic.rationals import ZERO
from cmm_props.families.plans import Setting
from cmm_props.families.registry import register_family
from cmm_props.families.tilt import FAMILY, TiltModulation
from cmm_props.model.choices import Choices, Request
from cmm_props.model.layers import Affine
from cmm_props.model.marginals import ExpPolynomial
from cmm_props.model.transitions import Diffeomorphism

from .. import continuous, tables

NORMAL = ExpPolynomial(tables.table("0 0 -1/2"))
QUARTIC = ExpPolynomial(tables.table("0 0 0 0 -1"))
BIMODAL = ExpPolynomial(tables.table("0 0 1 0 -1/2"))


def setting(choices: Choices, request: Request) -> Setting:
    dim, part = continuous.dimension(choices, request), choices.part("tau")
    base = choices.pick((NORMAL, NORMAL, QUARTIC, BIMODAL))
    if base is NORMAL:
        layer = Affine(tables.orthogonal(part, dim), part.picks(tables.REALS, dim))
    else:
        layer = Affine(tables.monomial_matrix(part, dim), (ZERO,) * dim)
    return Setting(
        TiltModulation((base,) * dim),
        Diffeomorphism(dim, (layer,)),
        lambda part, _: part.picks(tables.REALS, dim),
        group="rigid",
    )


register_family(FAMILY, continuous.builders(setting))
