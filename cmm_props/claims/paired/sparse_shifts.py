"""One-sparse shifts of every coordinate identify Z up to permutation, scale and offset.

This is tested for the σ = g⁻¹∘g′ of the route, and is not true of every diffeomorphism: a σ that
adds a periodic function can commute with every observed shift.
"""

from itertools import combinations
from typing import Any

from cmm_props.arithmetic.base import Number, Point
from cmm_props.arithmetic.rationals import Vector
from cmm_props.arithmetic.statements import (
    Statement,
    all_of,
    almost_everywhere,
    any_of,
    constant,
    equal,
    fact,
    has_rank,
    implies,
    named,
)
from cmm_props.claims import premises as p
from cmm_props.families.paired.kernels import halved
from cmm_props.families.sparse_shift import ShiftPair, SparseShifts
from cmm_props.model.spaces import Euclidean
from cmm_props.model.transitions.base import Diffeomorphism
from cmm_props.model.transitions.groups import NamedGroup
from cmm_props.properties.claim import Claim, Region, premise

REFITS = "σ turns each observed shift into a one-sparse shift"


def _shifts(case: ShiftPair) -> list[Vector]:
    laws: Any = case.model.laws
    return [laws[a].move.shift for a in case.observed]


@premise("one-sparse")
def one_sparse(case: ShiftPair) -> Statement:
    """In every model of the class, each shift moves one coordinate."""
    return fact(case.model_class.indexings == SparseShifts(1))


@premise("every-coordinate")
def every_coordinate(case: ShiftPair) -> Statement:
    """The observed shifts span ℝᵏ."""
    return has_rank(_shifts(case), case.trial.dim)


def _stays_one_sparse(sigma: Diffeomorphism, shift: Vector) -> Statement:
    def step(c: Point) -> list[Number]:
        """σ⁻¹(σ(c) + δ) − c: the perturbation as the other model would see it."""
        moved = [x + y for x, y in zip(sigma(c).coordinates, c.ar.numbers(shift), strict=True)]
        back = sigma.inverse()(Point(c.ar, moved))
        return [x - y for x, y in zip(back.coordinates, c.coordinates, strict=True)]

    def sparse(c: Point) -> Statement:
        return all_of(equal(x * y, 0) for x, y in combinations(step(c), 2))

    space = Euclidean(sigma.dim)
    return all_of(almost_everywhere(space, sparse), constant(space, step))


def _permutes_and_scales(sigma: Diffeomorphism | None) -> Statement:
    if sigma is None:
        return fact(False, "τ is not of the form σ ⊗ σ")
    if sigma.as_affine() is not None:
        componentwise = sigma.axes() is not None
        return fact(componentwise, "" if componentwise else "some output has several inputs")
    return all_of(NamedGroup(name).contains(sigma) for name in ("affine", "componentwise"))


def identifiable(case: ShiftPair) -> Statement:
    transitions = case.model.mixing.transitions_to(case.other.mixing, case.space)
    induced = any_of(_permutes_and_scales(halved(tau)) for tau in transitions)
    refits = all_of(_stays_one_sparse(case.trial, shift) for shift in _shifts(case))
    return all_of(
        named("g⁻¹∘g′ permutes, scales and offsets", induced),
        implies(
            named(REFITS, refits),
            named("σ permutes, scales and offsets", _permutes_and_scales(case.trial)),
        ),
    )


SPARSE_SHIFT_IDENTIFIABLE = Claim(
    id="sparse-shift-identifiable",
    brief="one-sparse shifts identify the concepts",
    summary="One-sparse shifts of every coordinate leave only permutation, scale and offset, "
    "among the σ with no periodic part",
    kind=ShiftPair,
    given=(p.in_class, p.observed_nonempty, p.blackwell, p.feature_equivalent),
    premises=(one_sparse, every_coordinate),
    conclusion=identifiable,
    regions=(
        Region("refit-fails", lambda j: j.side(REFITS).truth is False),
        Region("refit-succeeds", lambda j: j.side(REFITS).truth is True),
    ),
    families=("sparse-shift",),
    route="refit: each case tries one σ, an affine map, a shear of degree up to 3 or, on the line, "
    "sinh, and tests whether the observed shifts stay one-sparse shifts",
)
