"""Gaussian laws."""

import random
from collections.abc import Sequence
from functools import cache
from typing import Any, Self

import numpy as np
from flint import fmpq, fmpq_mat

from cmm_props.arithmetic import linear, polynomials
from cmm_props.arithmetic.approximate.batched import Array, floats, real_points
from cmm_props.arithmetic.base import Arithmetic, Number, Point
from cmm_props.arithmetic.evaluators.points import Spread
from cmm_props.arithmetic.polynomials import Exponents, Polynomial
from cmm_props.arithmetic.quadratics import AffinePoint
from cmm_props.arithmetic.rationals import HALF, ONE, ZERO, Matrix, Vector, show, to_float
from cmm_props.arithmetic.statements import Statement, equal, labelled
from cmm_props.errors import InputError
from cmm_props.model.caching import cached_property
from cmm_props.model.laws.base import Law
from cmm_props.model.notation import text
from cmm_props.model.transitions.base import Diffeomorphism, Transition
from cmm_props.model.transitions.layers import Affine

_MINUS_HALF, _MINUS_ONE = -HALF, -ONE


@cache
def _quadratic_terms(dim: int) -> list[tuple[Exponents, tuple[int, int], fmpq]]:
    """In canonical order: a monomial, its entry of the inverse block, and that entry's factor."""
    return [
        (polynomials.monomial(dim, i, j), (i, j), _MINUS_HALF if i == j else _MINUS_ONE)
        for i in reversed(range(dim))
        for j in reversed(range(i, dim + 1))  # j = dim stands for no second variable
    ]


def _require_positive_definite(matrix: Matrix, size: int, name: str) -> None:
    if size == 0 or linear.shape(matrix, name) != (size, size):
        raise InputError(f"the {name} {show(matrix):.200} must be {size} × {size}, and not empty")
    if matrix != linear.transpose(matrix):
        raise InputError(f"the {name} {show(matrix):.200} is not symmetric")
    if not linear.is_positive_definite(matrix):
        raise InputError(f"the {name} {show(matrix):.200} is not positive definite")


@cache
def _constants(dim: int) -> tuple[fmpq_mat, fmpq_mat, fmpq_mat]:
    """diag(−½, …, −½, −1), and a row and a column of whole numbers with no pattern."""
    bits = random.Random(dim).getrandbits
    row, column = ([bits(28) for _ in range(dim + 1)] for _ in range(2))
    halves = linear.to_flint(linear.diagonal((*[_MINUS_HALF] * dim, _MINUS_ONE)))
    return halves, fmpq_mat(1, dim + 1, row), fmpq_mat(dim + 1, 1, column)


class _FromBlock:
    """A field of a law that was made from its block. Most such laws are never asked for it."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, law: "Gaussian | None", owner: type) -> Any:
        if law is None:
            raise AttributeError(self._name)  # so the field has no default
        covariance, mean = linear.unbordered(law._block)
        vars(law).update(mean=mean, covariance=covariance)
        return vars(law)[self._name]


class Gaussian(Law):
    mean: Vector = _FromBlock()  # type: ignore[assignment]
    covariance: Matrix = _FromBlock()  # type: ignore[assignment]

    def validate(self) -> None:
        _require_positive_definite(self.covariance, len(self.mean), "covariance")

    @classmethod
    def from_natural(cls, tilt: Vector, precision: Matrix) -> Self:
        """The law with density ∝ exp(⟨tilt, c⟩ − cᵀ·precision·c / 2)."""
        _require_positive_definite(precision, len(tilt), "precision")
        covariance = linear.inverse(precision)
        return cls.unchecked(mean=linear.apply(covariance, tilt), covariance=covariance)

    @classmethod
    def from_factor(cls, mean: Vector, factor: Matrix) -> Self:
        """The law of factor·Z + mean, for a standard normal Z and an invertible factor."""
        dim = len(mean)
        root = linear.bordered(factor, (ZERO,) * dim)
        block = root * root.transpose()
        for i, x in enumerate(mean):
            block[i, dim] = x
        return cls.unchecked(dim=dim, _block=block)

    @classmethod
    def blended(cls, weights: Sequence[fmpq], laws: Sequence["Gaussian"]) -> Self:
        """The law whose natural parameters are this combination of theirs."""
        first, *rest = (law._natural_block * w for w, law in zip(weights, laws, strict=True))
        natural, dim = sum(rest, first), laws[0].dim
        natural[dim, dim] = ONE
        if not linear.is_positive_definite(precision := linear.unbordered(natural)[0]):
            raise InputError(f"the precision {show(precision):.200} is not positive definite")
        return cls.unchecked(dim=dim, _block=natural.inv(), _natural_block=natural)

    @cached_property
    def dim(self) -> int:
        return len(self.mean)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._block == other._block

    def identity(self) -> list[fmpq]:
        _, row, column = _constants(self.dim)
        return [(row * self._block * column)[0, 0]]

    @cached_property
    def _block(self) -> fmpq_mat:
        """[[covariance, mean], [0, 1]], whose inverse is [[precision, −tilt], [0, 1]]."""
        return linear.bordered(self.covariance, self.mean)

    @cached_property
    def _natural_block(self) -> fmpq_mat:
        return self._block.inv()

    @property
    def precision(self) -> Matrix:
        return linear.unbordered(self._natural_block)[0]

    @property
    def tilt(self) -> Vector:
        """precision·mean."""
        return tuple([-x for x in linear.unbordered(self._natural_block)[1]])

    @cached_property
    def exponent(self) -> Polynomial:
        block, terms = self._natural_block, _quadratic_terms(self.dim)
        return tuple([(power, x * factor) for power, at, factor in terms if (x := block[at])])

    def log_kernel(self, c: Point) -> Number:
        if type(c) is not AffinePoint:
            return c.polynomial(self.exponent)
        form = self._natural_block * _constants(dim := self.dim)[0]
        form[dim, dim] = ZERO  # which leaves [[−precision / 2, tilt], [0, 0]]
        return c.quadratic(form)

    def log_normaliser(self, ar: Arithmetic) -> Number:
        """(meanᵀ·precision·mean + log det(2π·covariance)) / 2."""
        dim, block, natural, square = self.dim, self._block, self._natural_block, ZERO
        for i in range(dim):
            square -= block[i, dim] * natural[i, dim]
        return ar.affine_in_logs(square * HALF, ((HALF, block.det()), (HALF * dim, None)))

    def gaussian_moments(self) -> tuple[Vector, Matrix]:
        return self.mean, self.covariance

    @cached_property
    def spread(self) -> Spread | None:
        try:
            widths = [to_float(row[i]) ** 0.5 for i, row in enumerate(self.covariance)]
            return Spread(list(map(to_float, self.mean)), widths)
        except OverflowError:
            return None

    def moments_under(self, matrix: Matrix, shift: Vector) -> tuple[Vector, Matrix]:
        """The mean and covariance of matrix·C + shift."""
        covariance = linear.multiply(matrix, self.covariance, linear.transpose(matrix))
        return linear.add(linear.apply(matrix, self.mean), shift), covariance

    def _block_under(self, affine: Affine) -> fmpq_mat:
        left, right = affine.blocks
        return left * self._block * right

    def image(self, affine: Affine) -> "Gaussian":
        """The law of affine(C)."""
        if not affine.fits(self.dim):
            raise InputError(f"{affine!r:.200} does not act on dimension {self.dim}")
        last = self.__dict__.get("_image")
        if last is None or last[0] is not affine:  # one case asks for the same image several times
            law = Gaussian.unchecked(dim=self.dim, _block=self._block_under(affine))
            last = self.__dict__["_image"] = (affine, law)
        image: Gaussian = last[1]
        return image

    def is_image(self, source: Law, tau: Transition) -> Statement:
        affine = tau.as_affine() if isinstance(tau, Diffeomorphism) else None
        if affine is None or not isinstance(source, Gaussian) or not affine.fits(source.dim):
            return super().is_image(source, tau)
        same = equal(self._block, source._block_under(affine))
        return labelled(same, "a mean or covariance of BQ{m}", "that of T_{tau} BQ{n}")

    # Arrays go through a triangular factor: one matrix product, and no cancellation far from 0.

    @cached_property
    def _factors(self) -> tuple[Array, Array, Array, float]:
        """The mean, F and F⁻ᵀ for covariance = F·Fᵀ, and the log-density at the mean.

        L·D·Lᵀ is found exactly, since Cholesky in floats fails when the rank is nearly deficient.
        """
        rows, columns, pivots = list(self.covariance), [], []
        for j in range(self.dim):
            pivots.append(rows[j][j])
            columns.append(tuple(x / pivots[j] for x in rows[j]))
            for i in range(j + 1, self.dim):
                rows[i] = linear.combine((ONE, -columns[j][i]), (rows[i], rows[j]))
        roots = np.sqrt(floats(pivots))
        peak = -np.log(roots).sum() - self.dim * np.log(2 * np.pi) / 2
        whitener = floats(linear.inverse(columns)) / roots
        return floats(self.mean), floats(columns).T * roots, whitener, float(peak)

    def from_standard(self, standard: Array) -> Array:
        """The image of an array of standard normal vectors."""
        mean, factor, _, _ = self._factors
        concepts: Array = standard @ factor.T
        concepts += mean
        return concepts

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        return self.from_standard(rng.standard_normal((count, self.dim)))

    def log_prob(self, concepts: Any) -> Array:
        array, dtype = real_points(concepts, self.dim)
        mean, _, whitener, peak = self._factors
        standard = (array - mean) @ whitener
        return np.asarray(peak - np.einsum("...i,...i", standard, standard) / 2, dtype=dtype)

    def scores(self, concepts: Any) -> Array:
        array, dtype = real_points(concepts, self.dim)
        mean, _, whitener, _ = self._factors
        return np.asarray((mean - array) @ whitener @ whitener.T, dtype=dtype, order="C")

    def as_text(self) -> str:
        if self.dim == 1:
            return f"N({text(self.mean[0])}, {text(self.covariance[0][0])})"
        return f"N({text(self.mean)}, {text(self.covariance)})"
