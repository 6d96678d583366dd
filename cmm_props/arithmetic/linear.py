"""Exact linear algebra on tuples of rationals, done by FLINT.

FLINT aborts the process on a bad size, so shapes are checked before each call.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, product
from operator import mul
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mat, fmpz_mat

from cmm_props.arithmetic.rationals import ONE, ZERO, Matrix, Vector, common_denominator, show
from cmm_props.errors import InputError

Rows: TypeAlias = Sequence[Sequence[fmpq]]
Weights: TypeAlias = dict[int, fmpq]


def shape(rows: Sequence[Sequence[object]], name: str = "matrix") -> tuple[int, int]:
    widths = set(map(len, rows))
    if len(widths) > 1:
        raise InputError(f"the rows of the {name} differ in length: {show(rows):.200}")
    return len(rows), widths.pop() if widths else 0


def to_flint(rows: Rows) -> fmpq_mat:
    height, width = shape(rows)
    return fmpq_mat(height, width, [*chain(*rows)])


def entries(matrix: fmpq_mat | fmpz_mat) -> Iterator[Any]:
    """Row by row. Indexing is twice as fast as FLINT's own lists, and can stop early."""
    return map(matrix.__getitem__, product(range(matrix.nrows()), range(matrix.ncols())))


def from_flint(matrix: fmpq_mat) -> Matrix:
    columns = range(matrix.ncols())
    return tuple([tuple([matrix[i, j] for j in columns]) for i in range(matrix.nrows())])


def bordered(square: Rows, column: Sequence[fmpq]) -> fmpq_mat:
    """[[square, column], [0, 1]], so that one product in FLINT applies an affine map."""
    size = len(column)
    block = fmpq_mat(size + 1, size + 1)
    block[size, size] = ONE
    for i, (row, last) in enumerate(zip(square, column, strict=True)):
        if len(row) != size:
            raise ValueError(f"a row of {len(row)} entries is not of a square of size {size}")
        for j, x in enumerate((*row, last)):
            if x:
                block[i, j] = x
    return block


def unbordered(block: fmpq_mat) -> tuple[Matrix, Vector]:
    """The square and the column of a `bordered` matrix."""
    inner = range(size := block.nrows() - 1)
    square = tuple([tuple([block[i, j] for j in inner]) for i in inner])
    return square, tuple([block[i, size] for i in inner])


@lru_cache(maxsize=128)
def identity(size: int) -> Matrix:
    return diagonal((ONE,) * size)


def diagonal(entries: Vector) -> Matrix:
    size = len(entries)
    return tuple((ZERO,) * i + (x,) + (ZERO,) * (size - i - 1) for i, x in enumerate(entries))


def block_diagonal(blocks: Sequence[Matrix]) -> Matrix:
    size, rows = sum(map(len, blocks)), list[Vector]()
    for block in blocks:
        before, after = (ZERO,) * len(rows), (ZERO,) * (size - len(rows) - len(block))
        rows += [(*before, *row, *after) for row in block]
    return tuple(rows)


def transpose(rows: Rows) -> Matrix:
    return tuple(zip(*rows, strict=True))


def dot(left: Sequence[fmpq], right: Sequence[fmpq]) -> fmpq:
    if len(left) != len(right):
        raise ValueError(f"vectors of lengths {len(left)} and {len(right)} have no product")
    total: fmpq = sum(map(mul, left, right), ZERO)
    return total


def add(left: Vector, right: Vector) -> Vector:
    return tuple([x + y for x, y in zip(left, right, strict=True)])


def subtract(left: Vector, right: Vector) -> Vector:
    return tuple([x - y for x, y in zip(left, right, strict=True)])


def apply(rows: Rows, vector: Sequence[fmpq]) -> Vector:
    return tuple([dot(row, vector) for row in rows])


def combine(weights: Sequence[fmpq], rows: Rows) -> Vector:
    """Σ weights[i]·rows[i]. Uses only + and ×, so solver terms can pass through."""
    total = [ZERO] * len(rows[0]) if rows else []
    for weight, row in zip(weights, rows, strict=True):
        if type(weight) is not fmpq or weight:  # a row of Q is mostly zeros, and so are many of B
            total = [
                before if type(x) is fmpq and not x else before + weight * x
                for before, x in zip(total, row, strict=True)
            ]
    return tuple(total)


def multiply(first: Rows, *rest: Rows) -> Matrix:
    total = to_flint(first)
    for factor in rest:
        total *= to_flint(factor)
    return from_flint(total)


def rank(rows: Rows) -> int:
    return int(to_flint(rows).rank()) if rows and rows[0] else 0


def determinant(rows: Rows) -> fmpq:
    return to_flint(rows).det()


def inverse(rows: Rows) -> Matrix:
    return from_flint(to_flint(rows).inv())


def is_positive_definite(symmetric: Rows) -> bool:
    """A symmetric matrix has real eigenvalues; all are positive iff the signs of χ alternate."""
    coefficients = to_flint(symmetric).charpoly().coeffs()
    return all(x > 0 if i % 2 == 0 else x < 0 for i, x in enumerate(reversed(coefficients)))


def echelon(rows: Rows) -> Matrix:
    """The non-zero rows of the reduced row echelon form."""
    if not rows or not rows[0]:
        return ()
    reduced, count = to_flint(rows).rref()
    return from_flint(reduced)[:count]


def ties(vectors: Rows) -> dict[int, Weights]:
    """Each vector that depends on earlier ones, as weights on the independent ones, by index."""
    reduced = echelon(transpose(vectors))
    pivots = [next(i for i, x in enumerate(row) if x) for row in reduced]
    return {
        i: {pivot: row[i] for pivot, row in zip(pivots, reduced, strict=True) if row[i]}
        for i in range(len(vectors))
        if i not in pivots
    }


def dependencies(vectors: Rows) -> list[dict[int, int]]:
    """A basis of the relations Σ α[i]·vectors[i] = 0, with whole numbers α."""
    found = []
    for index, weights in ties(vectors).items():
        scale = common_denominator(weights.values())
        found.append({index: scale} | {i: -int((w * scale).p) for i, w in weights.items()})
    return found


def solve(vectors: Rows, target: Sequence[fmpq]) -> Vector | None:
    """Weights that combine `vectors` into `target`, or None if there are none."""
    weights = ties([*vectors, target]).get(len(vectors))
    return None if weights is None else tuple(weights.get(i, ZERO) for i in range(len(vectors)))


def nullspace(rows: Rows) -> Matrix:
    """A basis of the vectors x with rows·x = 0."""
    columns = transpose(rows)
    return tuple(
        tuple(fmpq(relation.get(i, 0)) for i in range(len(columns)))
        for relation in dependencies(columns)
    )


def lifted(vectors: Rows) -> Matrix:
    """Each vector with a leading 1, which turns affine relations into linear ones."""
    return tuple((ONE, *vector) for vector in vectors)


def pseudoinverse(rows: Matrix) -> Matrix:
    """A† = Rᵀ(CᵀARᵀ)⁻¹Cᵀ, where R and Cᵀ hold bases of the rows and of the columns of A."""
    if not (basis := echelon(rows)):
        return transpose(rows)
    right = to_flint(basis).transpose()
    left = to_flint(echelon(transpose(rows)))
    return from_flint(right * (left * to_flint(rows) * right).inv() * left)
