"""Gaussian laws."""

from functools import cache, cached_property
from itertools import chain
from typing import Self

import numpy as np
from flint import fmpq_mat

from cmm_props.arithmetic import linear, polynomials
from cmm_props.arithmetic.base import Arithmetic, Number
from cmm_props.arithmetic.batched import Array, floats
from cmm_props.arithmetic.polynomials import Exponents, Polynomial
from cmm_props.arithmetic.rationals import HALF, Matrix, Vector, show
from cmm_props.arithmetic.statements import Statement, equal
from cmm_props.errors import InputError
from cmm_props.model.laws import Law
from cmm_props.model.transitions import Diffeomorphism, Transition

_MINUS_HALF = -HALF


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
    def _covariance(self) -> fmpq_mat:
        return linear.to_flint(self.covariance)

    @cached_property
    def precision(self) -> Matrix:
        return linear.from_flint(self._covariance.inv())

    @cached_property
    def tilt(self) -> Vector:
        """precision·mean."""
        return linear.apply(self.precision, self.mean)

    @cached_property
    def exponent(self) -> Polynomial:
        tilt, precision = self.tilt, self.precision
        return tuple(
            [
                (power, x if j is None else x * _MINUS_HALF if i == j else -x)
                for power, i, j in _quadratic_monomials(len(tilt))
                if (x := tilt[i] if j is None else precision[i][j])
            ]
        )

    def log_normaliser(self, ar: Arithmetic) -> Number:
        """(meanᵀ·precision·mean + log det(2π·covariance)) / 2."""
        square = ar.number(linear.dot(self.mean, self.tilt))
        log_det = ar.log(ar.number(self._covariance.det()))
        return (log_det + ar.log_two_pi() * self.dim + square) * ar.number(HALF)

    def moments_under(self, matrix: Matrix, shift: Vector) -> tuple[Vector, Matrix]:
        """The mean and covariance of matrix·C + shift."""
        # One case asks for the same image several times.
        last = self.__dict__.get("_last")
        if last is None or last[0] is not matrix or last[1] is not shift:
            factor = linear.to_flint(matrix)
            covariance = linear.from_flint(factor * self._covariance * factor.transpose())
            mean = linear.add(linear.apply(matrix, self.mean), shift)
            last = self.__dict__["_last"] = (matrix, shift, (mean, covariance))
        moments: tuple[Vector, Matrix] = last[2]
        return moments

    def is_image(self, source: Law, tau: Transition) -> Statement:
        affine = tau.as_affine() if isinstance(tau, Diffeomorphism) else None
        if affine is None or not isinstance(source, Gaussian):
            return super().is_image(source, tau)
        mean, covariance = source.moments_under(affine.matrix, affine.shift)
        return equal((*self.mean, *chain(*self.covariance)), (*mean, *chain(*covariance)))

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        factor = np.linalg.cholesky(floats(self.covariance))
        return np.asarray(rng.standard_normal((count, self.dim)) @ factor.T + floats(self.mean))
