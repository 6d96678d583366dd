"""Gaussian laws."""

from functools import cache, cached_property
from typing import Self

import numpy as np

from cmm_props.arithmetic import linear, polynomials
from cmm_props.arithmetic.base import Arithmetic, Number
from cmm_props.arithmetic.batched import Array, floats
from cmm_props.arithmetic.polynomials import Exponents, Polynomial
from cmm_props.arithmetic.rationals import HALF, Matrix, Vector, show
from cmm_props.arithmetic.statements import Statement, equal
from cmm_props.errors import InputError
from cmm_props.model.laws import Law
from cmm_props.model.transitions import Diffeomorphism, Transition


@cache
def _quadratic_monomials(dim: int) -> list[tuple[Exponents, int, int | None]]:
    """(exponents, i, j) for c_i·c_j, and (exponents, i, None) for c_i, in canonical order."""
    return [
        (polynomials.monomial(dim, i) if j is None else polynomials.monomial(dim, i, j), i, j)
        for i in reversed(range(dim))
        for j in (None, *reversed(range(i, dim)))
    ]


def _require_positive_definite(matrix: Matrix, size: int, name: str) -> None:
    if size == 0 or linear.shape(matrix, name) != (size, size):
        raise InputError(f"the {name} {show(matrix):.200} must be {size} × {size}, and not empty")
    if matrix != linear.transpose(matrix):
        raise InputError(f"the {name} {show(matrix):.200} is not symmetric")
    if not linear.is_positive_definite(matrix):
        raise InputError(f"the {name} {show(matrix):.200} is not positive definite")


class Gaussian(Law):
    mean: Vector
    covariance: Matrix

    def validate(self) -> None:
        _require_positive_definite(self.covariance, len(self.mean), "covariance")

    @classmethod
    def from_natural(cls, tilt: Vector, precision: Matrix) -> Self:
        """The law with density ∝ exp(⟨tilt, c⟩ − cᵀ·precision·c / 2)."""
        _require_positive_definite(precision, len(tilt), "precision")
        covariance = linear.inverse(precision)
        return cls.unchecked(mean=linear.apply(covariance, tilt), covariance=covariance)

    @property
    def dim(self) -> int:
        return len(self.mean)

    @cached_property
    def precision(self) -> Matrix:
        return linear.inverse(self.covariance)

    @cached_property
    def tilt(self) -> Vector:
        """precision·mean."""
        return linear.apply(self.precision, self.mean)

    @cached_property
    def exponent(self) -> Polynomial:
        tilt, precision = self.tilt, self.precision
        terms = [
            (power, tilt[i] if j is None else -precision[i][j] / (2 if i == j else 1))
            for power, i, j in _quadratic_monomials(self.dim)
        ]
        return tuple([term for term in terms if term[1]])

    def log_normaliser(self, ar: Arithmetic) -> Number:
        """(meanᵀ·precision·mean + log det(2π·covariance)) / 2."""
        square = ar.number(linear.dot(self.mean, self.tilt))
        log_det = ar.log(ar.number(linear.determinant(self.covariance)))
        return (square + log_det + ar.log_two_pi() * self.dim) * ar.number(HALF)

    def moments_under(self, matrix: Matrix, shift: Vector) -> tuple[Vector, Matrix]:
        """The mean and covariance of matrix·C + shift."""
        covariance = linear.multiply(matrix, self.covariance, linear.transpose(matrix))
        return linear.add(linear.apply(matrix, self.mean), shift), covariance

    def is_image(self, source: Law, tau: Transition) -> Statement:
        affine = tau.as_affine() if isinstance(tau, Diffeomorphism) else None
        if affine is None or not isinstance(source, Gaussian):
            return super().is_image(source, tau)
        pushed = source.moments_under(affine.matrix, affine.shift)
        return equal((self.mean, self.covariance), pushed)

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        factor = np.linalg.cholesky(floats(self.covariance))
        return np.asarray(rng.standard_normal((count, self.dim)) @ factor.T + floats(self.mean))
