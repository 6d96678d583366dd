"""The local verdict: which answers change along a continuous family of second models.

Such a family is tangent to the null space of the features' Jacobian. So an answer changes if a gap
has a derivative along a random null vector. Rational features are evaluated modulo a prime. With
exp, log or sqrt, or equations among the constraints, the point is a real member, in balls.
"""

import math
import random
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from flint import arb, arb_mat

from cmm_props.algebra.floats import Batched
from cmm_props.algebra.programs import Program
from cmm_props.algebra.ranks import BALLS, Residues, ball, ball_pivots, kernel, minor, pivots
from cmm_props.algebra.rounding import Pinned, pinnings, refined, square_part
from cmm_props.algebra.solutions import holds
from cmm_props.algebra.systems import System
from cmm_props.algebra.terms import Term
from cmm_props.arithmetic.approximate.batched import Array
from cmm_props.arithmetic.base import Undecidable
from cmm_props.arithmetic.precision import precision
from cmm_props.identification.members import Members, interior
from cmm_props.identification.problems import Problem, Question

_BITS = 600
_WIDEST = 10_000
"""Bits between 1 and any term."""
_SAMPLES = 6
"""Members at which a class with equations, or with √x², is tried: the rank may differ by piece."""
_FEW = 60
"""Parameters. With more, fewer members and fewer bits are used."""


@dataclass(frozen=True)
class Local:
    rank: int
    """Of the features together with the equations among the constraints."""
    bound: int
    """The rank of those equations alone."""
    moving: set[Question]
    fixed: set[Question]
    """At a special member, a question may be in neither set."""
    samples: tuple[Pinned, ...] = ()
    """Generic members of a class with equations."""
    is_regular: bool = True
    """Whether the rank at the member asked about is the generic one."""


def null_vector(jacobian: Any, ar: Residues) -> tuple[list[int], list[Any]]:
    """The coordinates that the Jacobian leaves free, and a random null vector."""
    basis, count = kernel(jacobian), jacobian.ncols()
    free = [max(j for j, x in enumerate(vector) if x != 0) for vector in basis]
    rows = ar.matrix(len(basis), count, [x for vector in basis for x in vector])
    return free, (ar.matrix(1, len(basis), ar.draw(len(basis))) * rows).entries()


def _slopes(problem: Problem, point: list[Any], ar: Any, direction: list[Any]) -> list[Any]:
    return problem.gaps.gradients(point * 2, ar, [*direction, *[None] * problem.count])[1]


def _modulo(problem: Problem, rng: random.Random) -> tuple[Local, list[int], list[int]]:
    """Also the rows and columns of a largest minor."""
    ar = Residues(rng)
    point = ar.draw(problem.count)
    jacobian = problem.features.jacobian(point, ar, ar.matrix)[1]
    free, direction = null_vector(jacobian, ar)
    slopes = _slopes(problem, point, ar, direction) if free else [None] * len(problem.gaps)
    moving = problem.having([x is not None and x != 0 for x in slopes])
    found = Local(problem.count - len(free), 0, moving, {*problem.questions} - moving)
    rows = [] if problem.features.is_rational else pivots(jacobian.transpose())
    return found, rows, sorted({*range(problem.count)} - {*free})


def _in_balls(
    problem: Problem,
    equations: list[Term],
    point: list[arb],
    rng: random.Random,
    largest: tuple[list[int], list[int]] | None = None,
) -> Local:
    """`largest` has the rows and columns of a minor than which none that is not zero is larger."""
    count, program = problem.count, Program([*problem.features.terms(), *equations], problem.count)
    if largest is not None:
        jacobian = program.selected(largest[0]).jacobian(point, BALLS, arb_mat)[1]
        rows, columns = list(range(len(largest[0]))), largest[1]
    else:
        jacobian = program.jacobian(point, BALLS, arb_mat)[1]
        rows, columns = ball_pivots(jacobian)
    direction = [arb(0 if j in columns else rng.uniform(1, 2)) for j in range(count)]
    pushed = jacobian * arb_mat(count, 1, direction)
    square = arb_mat(len(rows), len(rows), minor(jacobian, rows, columns))
    try:
        solved = square.solve(arb_mat(len(rows), 1, minor(pushed, rows, [0]))) if rows else square
    except ZeroDivisionError:
        if largest is None:
            raise Undecidable("the balls are too wide to show a rank") from None
        return _in_balls(problem, equations, point, rng)
    for j, x in zip(columns, solved.entries(), strict=True):
        direction[j] = -x
    slopes = [arb(0) if x is None else x for x in _slopes(problem, point, BALLS, direction)]
    moving = problem.having([not x.contains(0) for x in slopes])
    unclear = problem.having([not abs(x) < 1e-30 for x in slopes])
    return Local(len(rows), 0, moving, {*problem.questions} - unclear - moving)


def _extra_bits(problem: Problem, member: Array) -> int:
    """A ball round zero is taken for zero, so the precision must hold a term that is tiny or huge.

    Elimination may multiply two such terms, on either side of 1.
    """
    with precision(_BITS):
        values = problem.features.values(list(map(arb, member.tolist())), BALLS)
        sizes = [abs(x).log() for x in values if x.is_finite() and not x.contains(0)]
    spread = max((abs(float(x)) for x in sizes), default=0) / math.log(2)
    if spread > _WIDEST:
        raise Undecidable("a term of the features is too large or too small to show a rank")
    return 4 * math.ceil(spread) if spread > _BITS / 6 else 0


def _on_equations(problem: Problem, members: Members, rng: random.Random) -> Local:
    found: list[Local] = []
    for member in members.draw(_SAMPLES):
        bits = _BITS + _extra_bits(problem, member)
        for pinned in pinnings(members.system, member, members.rng, 1, tolerances=[1e-12]):
            if (centre := refined(pinned, bits)) is not None:
                with precision(bits):
                    point = [x + arb(0, arb(2) ** (100 - bits)) for x in centre]
                    equations = [members.system.signs[i].value for i in pinned.equations]
                    local = _in_balls(problem, equations, point, rng)
                found.append(replace(local, bound=len(pinned.rows), samples=(pinned,)))
        if len(found) > 1 and problem.count > _FEW:
            break
    if not found:
        raise Undecidable("no member was found at which the constraints are smooth")
    return _merged(problem, found)


def _merged(problem: Problem, found: list[Local]) -> Local:
    moving = {x for local in found for x in local.moving}
    fixed = {x for x in problem.questions if all(x in local.fixed for local in found)}
    least = min(found, key=lambda local: local.rank)
    return Local(least.rank, least.bound, moving, fixed, tuple(x for y in found for x in y.samples))


def _generic(problem: Problem, members: Members, rng: random.Random) -> Local:
    if problem.has_equations:
        return _on_equations(problem, members, rng)
    formal, rows, columns = _modulo(problem, rng)
    if problem.features.is_rational and problem.gaps.is_rational:
        return formal
    largest = None if problem.features.is_rational else (rows, columns)
    has_pieces = problem.count <= _FEW and any(x[0] == "sqrt" for x in problem.features.steps)
    drawn = [*members.draw(_SAMPLES), *members.around_kinks()] if has_pieces else members.draw(1)
    points = [list(map(arb, x.tolist())) for x in drawn]
    extra = max((_extra_bits(problem, x) for x in drawn), default=0)
    with precision((_BITS if problem.count <= _FEW else _BITS // 3) + extra):
        return _merged(problem, [_in_balls(problem, [], x, rng, largest) for x in points])


def has_rank_at(problem: Problem, point: list[Any], rank: int, rng: random.Random) -> bool:
    """Whether the rank at an exact point is seen to be at least this."""
    program = Program([*problem.features.terms(), *problem.equations], problem.count)
    if program.is_rational and not any(hasattr(x, "ball") for x in point):
        ar = Residues(rng)
        return bool(program.jacobian(list(map(ar.number, point)), ar, ar.matrix)[1].rank() >= rank)
    floats = Batched(program).jacobian(np.array([list(map(float, point))]))[1][0]
    if not np.isfinite(floats).all() or rank > min(floats.shape):
        return False
    columns, rows = square_part(floats, rank)
    with precision(_BITS // 3):
        square = program.selected(rows).jacobian(list(map(ball, point)), BALLS, arb_mat, columns)[1]
        return not square.det().contains(0)


def local_verdict(problem: Problem, members: Members, rng: random.Random) -> Local:
    generic = _generic(problem, members, rng)
    if problem.at is None:
        return generic
    try:
        with precision(_BITS):
            here = _in_balls(problem, problem.equations, list(map(ball, problem.at)), rng)
    except Undecidable:
        return replace(generic, moving=set(), fixed=set(), is_regular=False)
    if here.rank == problem.count:  # the member is an isolated solution
        return replace(generic, moving=set(), fixed={*problem.questions})
    if here.rank != generic.rank or (problem.has_equations and not problem.equations):
        return replace(generic, moving=set(), fixed=set(), is_regular=False)
    inside = holds(System(interior(problem.admissible), problem.space.chart), problem.at)
    moving = here.moving & generic.moving if inside else set()
    return replace(generic, moving=moving, fixed=generic.fixed)
