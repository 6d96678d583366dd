"""Rational representations of cyclic and dihedral groups, in any basis.

R′ is fitted to R on the observed elements only: each block is drawn again among all that agree.
"""

from dataclasses import replace
from functools import cache, partial

from flint import fmpq

from cmm_props.arithmetic import linear
from cmm_props.arithmetic.rationals import ONE, ZERO, Matrix
from cmm_props.families.group_action import FAMILY, ActionModulation, Representations
from cmm_props.families.registry import register_family
from cmm_props.model.cases.kinds import Extrapolation, Pair, Transport
from cmm_props.model.choices import Choices, Request
from cmm_props.model.transitions.base import Diffeomorphism
from cmm_props.model.transitions.layers import Affine

from ..builders import attribute_sets, extremes, tables
from ..euclidean import continuous, planning
from . import paired

TRACES = {3: -1, 4: 0, 6: 1}
"""The orders that a rational 2 × 2 rotation can have beyond 2, each with its trace."""


@cache
def _group(turns: int, flips: int) -> Representations:
    """The element i + turns·j is rⁱsʲ, where srs = r⁻¹. With `flips` = 1, there is no s."""
    elements = [(i, j) for j in range(flips) for i in range(turns)]
    return Representations(
        tuple(
            tuple((i + (-m if j else m)) % turns + turns * (j ^ n) for m, n in elements)
            for i, j in elements
        )
    )


@cache
def _blocks(turns: int, flips: int) -> list[list[Matrix]]:
    """Representations of dimension 1 and 2, as a matrix for each element. The trivial is last."""
    signs = (-ONE, ONE)
    generators: list[tuple[Matrix, Matrix]] = [
        (((r,),), ((s,),)) for r in signs[turns % 2 :] for s in signs[flips % 2 :]
    ]
    swap = ((ZERO, ONE), (ONE, ZERO))
    generators[-1:-1] = [
        (((ZERO, -ONE), (ONE, fmpq(trace))), swap)
        for order, trace in TRACES.items()
        if turns % order == 0
    ]
    return [
        [
            linear.multiply(linear.identity(len(r)), *[r] * i, *[s] * j)
            for j in range(flips)
            for i in range(turns)
        ]
        for r, s in generators
    ]


def _moves(basis: Matrix, blocks: list[list[Matrix]]) -> list[Affine]:
    back = linear.inverse(basis)
    return [
        Affine.linear(linear.multiply(basis, linear.block_diagonal(parts), back))
        for parts in zip(*blocks, strict=True)
    ]


def _pair(kind: type[Pair], choices: Choices, request: Request) -> Pair:
    dim, part = continuous.dimension(choices, request), choices.part("group")
    order = request.attributes or part.pick(
        (2, 3, 4, 4, 6, 6, 8, *((1, 12) if request.is_free else ()))
    )
    flips = part.pick((1, 2, 2)) if order % 2 == 0 else 1
    group, known = _group(order // flips, flips), _blocks(order // flips, flips)
    attributes = attribute_sets.attribute_set(
        choices.part("roles"), replace(request, attributes=order), targets=int(bool(request.region))
    )
    if request.region in ("differs-unobserved", "differs-outside"):
        seen = tuple(sorted({attributes.anchor, *attributes.observed[:2]}))
        attributes = attributes.replace(observed=seen[: part.pick((2, 1))], anchor=seen[0])
    if "generated" in request.enforce:
        inside = group.generated(attributes.observed)
        attributes = attributes.replace(extended=tuple(set(attributes.extended) & set(inside)))

    fitted = planning.fitted_attributes(choices, request, attributes.observed)
    still = [linear.identity(2)] * order
    ours: list[list[Matrix]] = []
    theirs: list[list[Matrix]] = []
    while room := dim - sum(len(block[0]) for block in ours):
        part = choices.part("block", len(ours))
        planes = [block for block in known if len(block[0]) == 2 <= room]
        lines = [block for block in known if len(block[0]) == 1]
        ours.append(part.pick(part.pick((lines, planes, planes)) or lines))
        agreeing = [
            block for block in (*known, still) if all(block[g] == ours[-1][g] for g in (0, *fitted))
        ]
        theirs.append(part.pick(agreeing[::-1]))
    basis, other_basis = (tables.invertible(choices.part("basis", i), dim) for i in range(2))
    basis = linear.multiply(
        linear.diagonal(extremes.units(choices.part("units"), request, dim)), basis
    )
    layer = Affine.linear(linear.multiply(basis, linear.inverse(other_basis)))
    moves = _moves(basis, ours), _moves(other_basis, theirs)
    sigma = Diffeomorphism(dim, (layer,))
    return paired.case(
        choices, request, kind, attributes, group, ActionModulation(dim), sigma, moves
    )


_CONSTRUCTS = (*paired.CONSTRUCTS, "generated")
register_family(
    FAMILY,
    {kind.kind: partial(_pair, kind) for kind in (Pair, Transport, Extrapolation)},
    _CONSTRUCTS,
)
