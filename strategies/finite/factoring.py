"""Factoring given concept laws as Q̄ = BQ, and choosing the indexing class."""

from collections.abc import Sequence

from flint import fmpq

from cmm_props.arithmetic import cones, linear
from cmm_props.arithmetic.rationals import ZERO, Matrix, Vector, distinct, hashable, normalised
from cmm_props.model.cases.finite_cases import one_modulator_each
from cmm_props.model.choices import Choices, Request
from cmm_props.model.spaces import Atoms

from ..builders import tables
from . import laws

MOST_SOLVED = 8
"""Up to this many rows of B, Q is drawn from all the solutions of Q̄ = BQ."""


def _smoothed(space: Atoms, kernels: Sequence[Sequence[Vector]]) -> tuple[Matrix, list[Matrix]]:
    """For positive laws. Q and B are both stochastic, and B is closed under τ."""
    least = min(x for kernel in kernels for law in kernel for x in law if x)
    margin = fmpq(1, int((1 / least).floor()) + 1)
    rest = 1 - margin * len(space.carrier)
    rows = tuple(
        tuple(margin + rest * (c == top) if nu else ZERO for c, nu in enumerate(space.weights))
        for top in space.carrier
    )
    return rows, [
        tuple(tuple((law[c] - margin) / rest for c in space.carrier) for law in kernel)
        for kernel in kernels
    ]


def _truncated(choices: Choices, rows: Matrix, indexings: Sequence[Matrix]) -> Matrix:
    """The polytope of the rows with a corner cut off that no law needs. It has more vertices."""
    corner = choices.below(len(rows))
    depth = (1 - max(q[corner] for indexing in indexings for q in indexing)) * choices.pick(
        tables.SHARES
    )
    rest = [*rows[:corner], *rows[corner + 1 :]]
    cuts = (linear.combine((1 - depth, depth), (rows[corner], row)) for row in rest)
    return (*rest, *cuts) if depth else rows


def _with_more_rows(
    choices: Choices, request: Request, space: Atoms, rows: Matrix, positive: bool
) -> Matrix:
    """Rows with these in their convex hull: a row may be added, or split along some chords."""
    grown = list(rows)
    for index in range(choices.pick((1, 2, 3))):
        part = choices.part(index)
        fresh = laws.free(part, request, space, positive=positive)
        how, row = part.pick(("fresh", "mixture", "split", "split")), part.pick(rows)
        if how == "split" and any(
            inside := [x if y else ZERO for x, y in zip(fresh, row, strict=True)]
        ):
            away = linear.subtract(row, end := normalised(inside))
            grown = [x for x in grown if x != row] + [
                end,
                laws.along(row, away, part.pick(tables.SHARES)),
            ]
        elif how == "mixture":
            grown.append(linear.combine(tables.distribution(part, len(rows)), rows))
        else:
            grown.append(fresh)
    return choices.shuffled(grown)


def _solved(choices: Choices, rows: Matrix, kernels: Sequence[Sequence[Vector]]) -> list[Matrix]:
    """Each row of each Q is a solution of its own, so equal laws may have unequal modulators."""
    extremes = {
        hashable(law): [normalised(ray[:-1]) for ray in cones.meeting_rays(rows, [law])]
        for law in distinct(law for kernel in kernels for law in kernel)
    }

    def solution(part: Choices, law: Vector) -> Vector:
        ends = extremes[hashable(law)]
        return linear.combine(tables.distribution(part, len(ends)), ends)

    return [
        tuple(solution(choices.part(i, "attribute", a), law) for a, law in enumerate(kernel))
        for i, kernel in enumerate(kernels)
    ]


def factored(
    choices: Choices,
    request: Request,
    space: Atoms,
    kernels: Sequence[Sequence[Vector]],
    *,
    listed: bool,
) -> tuple[Matrix, list[Matrix], bool]:
    """B, a Q for each concept kernel, and whether 𝒬 is a list of them, as a support may need."""
    enforce, every = request.enforce, [law for kernel in kernels for law in kernel]
    covers = all(law[c] for law in every for c in space.carrier)
    listed = listed or ("covering" in enforce and not covers)
    # A class that is no list holds each row of B as a law.
    bounded = not listed and bool(enforce & {"common-support", "covering", "dominated"})
    style = choices.pick(("pure", "distinct", "smoothed"))
    if style == "pure" and not bounded:  # Λ = C, so Q carries the laws
        rows, indexings = linear.identity(space.dim), [tuple(kernel) for kernel in kernels]
    elif (
        style == "smoothed"
        and covers
        and all(sum(map(bool, x)) == len(space.carrier) for x in every)
    ):
        rows, indexings = _smoothed(space, kernels)
    else:
        rows, indexings = one_modulator_each(kernels)
    if request.is_free and (part := choices.part("more rows")).one_in(2):
        grown = _with_more_rows(part, request, space, rows, bounded and "covering" in enforce)
        if style != "distinct" and part.one_in(2):
            grown = _truncated(part, rows, indexings)
        if len(grown) <= MOST_SOLVED:
            rows, indexings = grown, _solved(choices.part("solved"), grown, kernels)
    return rows, indexings, listed
