"""Exact convex geometry: the cone {x ≥ 0 : Ax = 0}, and what it decides."""

from collections.abc import Callable, Sequence
from itertools import combinations

from flint import fmpq

from cmm_props.arithmetic import linear
from cmm_props.arithmetic.base import Undecidable
from cmm_props.arithmetic.rationals import Matrix, Vector, distinct, normalised
from cmm_props.arithmetic.sparse import Row, size, subtract

WORK_LIMIT = 2_000_000


def extreme_rays(equations: linear.Rows, unknowns: int) -> list[Vector]:
    """The extreme rays, each summing to 1, by the double description method."""
    rays = {1 << i: row for i, row in enumerate(linear.identity(unknowns))}  # by support
    work = 0
    for equation in linear.echelon(equations):
        values = {support: linear.dot(equation, ray) for support, ray in rays.items()}
        above = [support for support, value in values.items() if value > 0]
        below = [support for support, value in values.items() if value < 0]
        work += len(above) * len(below) * (len(rays) + unknowns)
        if work > WORK_LIMIT:
            raise Undecidable("the polytope has too many vertices to enumerate")
        kept = {support: ray for support, ray in rays.items() if not values[support]}
        for up in above:
            for down in below:
                union = up | down
                if sum(support | union == union for support in rays) == 2:  # adjacent rays
                    mixed = linear.combine((-values[down], values[up]), (rays[up], rays[down]))
                    kept[union] = normalised(mixed)
        rays = kept
    return [rays[support] for support in sorted(rays)]


def meeting_rays(first: linear.Rows, second: linear.Rows) -> list[Vector]:
    """The rays of the weights (x, y) ≥ 0 with x·first = y·second."""
    rows = [*first, *([-entry for entry in row] for row in second)]
    return extreme_rays(linear.transpose(rows), len(rows))


def in_cone(
    rows: Sequence[Row], goal: Row, spend: Callable[[int, int], None] = lambda steps, bits: None
) -> tuple[bool, Row]:
    """(True, w) with w ≥ 0 and Σ w[i] rows[i] = goal, or else (False, y) as in Farkas' lemma.

    Then ⟨y, row⟩ ≥ 0 for every row, and ⟨y, goal⟩ < 0. This is the first phase of the simplex
    method, with Bland's rule against cycling. Variable i weighs row i, variable count + k is the
    slack of the k-th coordinate, and −1 is the right-hand side. `spend` is told the work done.
    """
    count, columns = len(rows), sorted(set(goal).union(*rows))
    spend(count * len(columns) + 20, 0)
    signs = [-1 if goal.get(column, 0) < 0 else 1 for column in columns]
    equations: list[Row] = []
    costs: Row = {}
    for k, (column, sign) in enumerate(zip(columns, signs, strict=True)):
        terms = (*enumerate(rows), (-1, goal))
        equations.append({i: sign * row[column] for i, row in terms if column in row})
        subtract(costs, 1, equations[k])
        equations[k][count + k] = 1
    basis = [count + k for k in range(len(columns))]
    while -1 in costs:
        enter = min((i for i, cost in costs.items() if 0 <= i < count and cost < 0), default=None)
        if enter is None:
            duals = (sign * (costs.get(count + k, 0) - 1) for k, sign in enumerate(signs))
            return False, {column: y for column, y in zip(columns, duals, strict=True) if y}
        *_, k = min(
            (fmpq(equation.get(-1, 0)) / equation[enter], basis[k], k)
            for k, equation in enumerate(equations)
            if equation.get(enter, 0) > 0
        )
        pivot: Row = {i: fmpq(x) / equations[k][enter] for i, x in equations[k].items()}
        equations[k], basis[k], bits = pivot, enter, max(map(size, pivot.values()))
        for other in (costs, *equations):
            if other is not pivot and enter in other:
                spend(len(pivot) + 3, bits)
                subtract(other, other[enter], pivot)
    return True, {i: e[-1] for i, e in zip(basis, equations, strict=True) if -1 in e}


def convex_weights(points: linear.Rows, target: Vector) -> Vector | None:
    """Weights ≥ 0 of sum 1 that combine `points` into `target`, or None if there are none."""
    vectors, (goal,) = linear.lifted(points), linear.lifted([target])
    weights = linear.solve(vectors, goal)
    if weights is None or min(weights) >= 0:
        return weights
    *rows, wanted = [Row({i: x for i, x in enumerate(row) if x}) for row in (*vectors, goal)]
    inside, found = in_cone(rows, wanted)
    return tuple(fmpq(found.get(i, 0)) for i in range(len(rows))) if inside else None


def complex_fault(simplices: Sequence[Matrix]) -> str | None:
    """Why these simplices of probability vectors are no simplicial complex, or None."""
    vertices = distinct(row for simplex in simplices for row in simplex)
    for index, simplex in enumerate(simplices):
        if linear.rank(simplex) < len(simplex):
            return f"the rows of kernel {index} are linearly dependent"
    if linear.rank(vertices) == len(vertices):
        return None
    for (i, first), (j, second) in combinations(enumerate(simplices), 2):
        for ray in meeting_rays(first, second):
            if any(x and row not in second for x, row in zip(ray, first, strict=False)):
                return f"the simplices of kernels {i} and {j} meet outside a shared face"
    return None
