"""Exact convex geometry: the cone {x ≥ 0 : Ax = 0}, and what it decides."""

from collections.abc import Sequence
from itertools import combinations

from cmm_props.arithmetic import linear
from cmm_props.arithmetic.base import Undecidable
from cmm_props.arithmetic.rationals import Matrix, Vector, normalised

WORK_LIMIT = 2_000_000


def extreme_rays(equations: linear.Rows, size: int) -> list[Vector]:
    """The extreme rays, each summing to 1, by the double description method."""
    rays = {1 << i: row for i, row in enumerate(linear.identity(size))}  # by support
    work = 0
    for equation in linear.echelon(equations):
        values = {support: linear.dot(equation, ray) for support, ray in rays.items()}
        above = [support for support, value in values.items() if value > 0]
        below = [support for support, value in values.items() if value < 0]
        work += len(above) * len(below) * (len(rays) + size)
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


def convex_weights(points: linear.Rows, target: Vector) -> Vector | None:
    """Weights ≥ 0 of sum 1 that combine `points` into `target`, or None if there are none."""
    vectors, (goal,) = linear.lifted(points), linear.lifted([target])
    weights = linear.solve(vectors, goal)
    if weights is None or min(weights) >= 0:
        return weights
    rays = meeting_rays(vectors, [goal])
    return normalised(rays[0][:-1]) if rays else None


def complex_fault(simplices: Sequence[Matrix]) -> str | None:
    """Why these simplices of probability vectors are no simplicial complex, or None."""
    vertices = list({row: None for simplex in simplices for row in simplex})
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
