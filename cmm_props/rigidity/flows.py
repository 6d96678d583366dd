"""Flows that keep every observed law, and whose fields need not be polynomial.

Let w have div w = 0 and ⟨w, ∇Δ⟩ = 0 for every potential Δ. If h is constant along w, the field
v = h·w/p₀ has div(p·v) = 0 for each observed density p. If also h vanishes off a bounded set, v has
a flow, which is then neither affine nor componentwise. The cross product of the gradients of k − 1
functions is such a w, if the potentials depend on those functions alone. Its orbits are their level
curves, so what is needed is a bounded one.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq, fmpq_mpoly
from scipy.optimize import minimize

from cmm_props.arithmetic import dual, linear, polynomials
from cmm_props.arithmetic.approximate.ball import BallArithmetic
from cmm_props.arithmetic.base import Number, Point, Undecidable
from cmm_props.arithmetic.exact import ExactArithmetic
from cmm_props.arithmetic.precision import precision
from cmm_props.arithmetic.rationals import ONE, ZERO, Matrix
from cmm_props.arithmetic.symbolic import Symbolic
from cmm_props.arithmetic.verdicts import CERTIFIED, EXACT
from cmm_props.rigidity import extremes, spans
from cmm_props.rigidity.subjects import Observed
from cmm_props.rigidity.symmetries import Flow

MAX_BOX_DIM = 3
MAX_FLUX_DIM = 6
_PIECES = 40
"""Times 4ᵏ, the most pieces that the surface of a box is cut into."""
_RADII = (4, 1, 1 / 8, 32)
_SMALL_RADII = (1 / 32, 1 / 512)
"""For a local extreme with a saddle beside it."""
_BITS = 128

_Rows = list[list[Symbolic]]
_Potentials = Callable[[Sequence[arb]], list[arb]]


def independent(rows: _Rows, most: int) -> _Rows:
    """The first rows that no earlier ones span. Symbols that hide a relation only add to them."""
    kept: _Rows = []
    pivots: list[tuple[int, list[Symbolic]]] = []
    for row in rows:
        left = row
        for column, pivot in pivots:
            left = [x - left[column] * y for x, y in zip(left, pivot, strict=True)]
        if (lead := next((i for i, x in enumerate(left) if not x.top.is_zero()), None)) is not None:
            kept.append(row)
            if len(kept) == most:
                break
            pivots.append((lead, [x / left[lead] for x in left]))
    return kept


def as_polynomials(rows: _Rows) -> list[list[fmpq_mpoly]] | None:
    plain = all(x.bottom is None and not x.ar.has_atoms(x.top) for row in rows for x in row)
    return [[x.top for x in row] for row in rows] if plain else None


def determinant(rows: Sequence[Sequence[fmpq_mpoly]]) -> fmpq_mpoly:
    first, *rest = rows
    return first[0] if not rest else sum(map(fmpq_mpoly.__mul__, first, _cross(rest)), first[0] * 0)


def _cross(rows: Sequence[Sequence[fmpq_mpoly]]) -> list[fmpq_mpoly]:
    minors = ([[*row[:i], *row[i + 1 :]] for row in rows] for i in range(len(rows) + 1))
    return [determinant(minor) * (-1) ** i for i, minor in enumerate(minors)]


def _flux(gradients: _Rows, c: Point) -> tuple[dict[tuple[int, ...], Fraction], ...] | None:
    """The cross product, with |c|² and then coordinates for the functions that are missing."""
    dim = len(c)
    if dim > MAX_FLUX_DIM or as_polynomials(gradients) is None:
        return None
    axes = ([c[0] * 0 + x for x in axis] for axis in linear.identity(dim))
    rows = as_polynomials(independent([*gradients, list(c.coordinates), *axes], dim - 1))
    assert rows is not None
    return tuple(
        {tuple(map(int, powers[:dim])): Fraction(int(x.p), int(x.q)) for powers, x in part.terms()}
        for part in _cross(rows)
    )


def _affine(gradients: _Rows, dim: int) -> list[tuple[Matrix, Sequence[fmpq]]] | None:
    """The Hessian of each potential and its gradient at 0, if all are quadratic."""
    if (rows := as_polynomials(gradients)) is None:
        return None
    cut = (
        [tuple((tuple(map(int, n[:dim])), x) for n, x in p.terms()) for p in row] for row in rows
    )
    maps = [polynomials.as_affine(row, dim) for row in cut]
    return None if None in maps else [x for x in maps if x is not None]


def ignored_directions(gradients: _Rows, dim: int) -> Matrix:
    """A basis of the constant vectors that are seen to be orthogonal to all the gradients."""
    rows = [(ZERO,) * dim]
    for gradient in gradients:
        vectors, _ = spans.coefficients(gradient)
        rows += linear.transpose(vectors[1:])
    return linear.nullspace(rows)


def _has_ellipses(quadratics: list[tuple[Matrix, Sequence[fmpq]]], dim: int) -> bool:
    """Whether a combination is definite where those that are affine are constant."""
    hessians, slopes = zip(*quadratics, strict=True)
    flat = linear.nullspace(linear.transpose([sum(hessian, ()) for hessian in hessians]))
    plane = linear.nullspace([(ZERO,) * dim, *(linear.combine(row, slopes) for row in flat)])
    forms = [linear.multiply(plane, hessian, linear.transpose(plane)) for hessian in hessians]
    arrays = np.array(forms, dtype=object)
    sizes = [max(map(abs, array.flat)) or ONE for array in arrays]
    values = np.array(
        [array / size for array, size in zip(arrays, sizes, strict=True)], dtype=float
    )

    def deficit(weights: np.ndarray) -> float:
        least = np.linalg.eigvalsh(np.tensordot(weights, values, 1))[0]
        return float(-least / (np.linalg.norm(weights) or 1))

    # Floats only propose the weights.
    for start in (*np.eye(len(forms)), *-np.eye(len(forms))):
        for found in (start, minimize(deficit, start, method="Nelder-Mead").x):
            weights = [fmpq(*float(x).as_integer_ratio()) / n for x, n in zip(found, sizes)]  # noqa: B905
            if linear.is_positive_definite(np.tensordot(np.array(weights), arrays, 1).tolist()):
                return True
    return False


def _is_enclosed(potentials: _Potentials, centre: Sequence[float], radius: float) -> bool:
    """Whether balls show that the level set through the centre misses the surface of a box."""
    level, dim = potentials([arb(x) for x in centre]), len(centre)
    pieces = [
        [(side, 0.0) if i == axis else (0.0, 1.0) for i in range(dim)]
        for axis, side in product(range(dim), (-1.0, 1.0))
    ]
    for _ in range(_PIECES * 4**dim):
        if not pieces:
            return all(x.is_finite() for x in level)
        piece = pieces.pop()
        box = [x + arb(*span) * radius for x, span in zip(centre, piece, strict=True)]
        if all(x.overlaps(y) for x, y in zip(potentials(box), level, strict=True)):
            axis = max(range(dim), key=lambda i: piece[i][1])
            middle, half = piece[axis][0], piece[axis][1] / 2
            if half < 2**-9:
                return False
            pieces += [
                [*piece[:axis], (middle + x, half), *piece[axis + 1 :]] for x in (-half, half)
            ]
    return False


def _centres(potentials: _Potentials, dim: int) -> Iterator[Sequence[float]]:
    """The origin, and where a search in floats finds a potential to be least or greatest."""
    yield [0.0] * dim
    for index, sign in product(range(len(potentials([arb(1)] * dim))), (1, -1)):

        def height(point: np.ndarray, index: int = index, sign: int = sign) -> float:
            value = float(potentials([arb(float(x)) for x in point])[index].mid())
            return sign * value if abs(value) < 1e100 else 1e100

        simplex = np.vstack([np.zeros(dim), np.eye(dim)]) / 2 + 0.1
        options: Any = {"maxfev": 100 * dim, "initial_simplex": simplex}
        if (found := minimize(height, simplex[0], method="Nelder-Mead", options=options)).success:
            yield found.x.tolist()


def _has_closed_curves(laws: Sequence[Observed], dim: int) -> bool:
    with precision(_BITS):
        ar = BallArithmetic(_BITS)

        def potentials(box: Sequence[arb]) -> list[arb]:
            c = Point(ar, list(box))
            anchor, *others = (law.log_kernel(c) for law in laws)
            return [x - anchor for x in others]

        boxes = ((centre, radius) for centre in _centres(potentials, dim) for radius in _RADII)
        return any(_is_enclosed(potentials, *box) for box in boxes)


def _circles_an_extreme(gradients: _Rows, dim: int) -> bool:
    """The same for polynomials, about extremes that are only local, or far from the origin."""
    rows = as_polynomials(gradients) or []
    potentials = [extremes.potential_of(row) for row in rows]

    def enclosures(moved: Sequence[fmpq_mpoly], box: Sequence[arb]) -> list[arb]:
        return [extremes.enclosure(potential, box) for potential in moved]

    with precision(_BITS):
        for centre in (centre for row in rows for centre in extremes.extremes(row)):
            near = partial(enclosures, [extremes.about(x, centre) for x in potentials])
            if any(_is_enclosed(near, [0.0] * dim, radius) for radius in _RADII + _SMALL_RADII):
                return True
    return False


def gradients_of(laws: Sequence[Observed], c: Point) -> _Rows:
    zero: Number = c[0] * 0
    anchor, *others = (dual.gradient(law.log_kernel, c) for law in laws)
    return [[(zero + x - y).folded() for x, y in zip(row, anchor, strict=True)] for row in others]


class FlowSearch(NamedTuple):
    flows: tuple[Flow, ...] = ()
    scope: str = ""
    """If none was found, what the search saw."""
    settled: bool = True
    """Whether the rank of the gradients, or straight level curves, leave nothing to search."""


def flows_of(laws: Sequence[Observed], dim: int) -> FlowSearch:
    if dim == 1:
        return FlowSearch()  # on a line no flow keeps a law
    c = ExactArithmetic().generic_point(dim)
    with suppress(Undecidable):
        gradients = gradients_of(laws, c)
        basis = independent(gradients, dim)
        rank = (
            f"the potentials' gradients have rank {'at most ' if 0 < len(basis) < dim - 1 else ''}"
        )
        rank += f"{len(basis)} of {dim}"
        if len(basis) == dim:
            return FlowSearch(scope=rank)
        if len(basis) < dim - 1:
            return FlowSearch((Flow(_flux(basis, c), f"{rank}, so orbits fit in spheres", EXACT),))
        if ignored_directions(gradients, dim):
            return FlowSearch(scope=f"{rank}, and their level curves are straight")
        closed = f"{rank}, and some of their level curves are closed"
        if (quadratics := _affine(gradients, dim)) and _has_ellipses(quadratics, dim):
            return FlowSearch((Flow(_flux(basis, c), closed, EXACT),))
        try_boxes = dim <= MAX_BOX_DIM and not (quadratics and dim == 2)
        if try_boxes and (_has_closed_curves(laws, dim) or _circles_an_extreme(basis, dim)):
            return FlowSearch((Flow(_flux(basis, c), closed, CERTIFIED),))
        tried = "among ellipses" + (" or in a few boxes" if dim <= MAX_BOX_DIM else "")
        return FlowSearch((), f"{rank}, and no closed level curve was found {tried}", False)
    return FlowSearch((), "the potentials are too large to search", False)
