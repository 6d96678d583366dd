"""Laws on concept space: the interface, and the laws of finite spaces."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from flint import fmpq

from cmm_props.arithmetic import dual, linear, polynomials
from cmm_props.arithmetic.approximate.batched import Array, batch, floats
from cmm_props.arithmetic.approximate.overflow import without_nan
from cmm_props.arithmetic.base import Arithmetic, Number, Point, Undecidable
from cmm_props.arithmetic.evaluators.points import Spread
from cmm_props.arithmetic.polynomials import Polynomial
from cmm_props.arithmetic.rationals import ZERO, Matrix, Vector
from cmm_props.arithmetic.ratios import LogRatio
from cmm_props.arithmetic.statements import (
    Statement,
    all_of,
    almost_everywhere,
    any_of,
    constant,
    equal,
    fact,
    labelled,
    positive,
)
from cmm_props.errors import Unsupported
from cmm_props.model.arrays import atoms
from cmm_props.model.caching import cached_property
from cmm_props.model.notation import polynomial_text, text
from cmm_props.model.spaces import Atoms, Euclidean
from cmm_props.model.transitions.base import Diffeomorphism, Permutation, Transition
from cmm_props.model.values import Value

_FULL_SUPPORT = fact(True, "the density is the exponential of a finite formula")


def _log_density(law: "Law", c: Point) -> Number:
    return law.log_kernel(c) - c.ar.of(law, _log_normaliser)


def _log_normaliser(law: "Law", ar: Arithmetic) -> Number:
    return law.log_normaliser(ar)


def quadratic_moments(exponent: Polynomial, dim: int) -> tuple[Vector, Matrix]:
    """The mean and covariance of the law ∝ exp(exponent), which is Gaussian."""
    terms, axes = dict(exponent), range(dim)
    precision = [
        tuple(-terms.get(polynomials.monomial(dim, i, j), ZERO) * (1 + (i == j)) for j in axes)
        for i in axes
    ]
    tilt = tuple(terms.get(polynomials.monomial(dim, i), ZERO) for i in axes)
    covariance = linear.inverse(precision)
    return linear.apply(covariance, tilt), covariance


class Law(Value):
    """A probability law. Unless a subclass says otherwise, it has a positive density on ℝᵏ."""

    @property
    def dim(self) -> int:
        raise NotImplementedError

    def log_kernel(self, c: Point) -> Number:
        """The log-density, up to a constant."""
        if self.exponent is None:
            raise Unsupported(f"{type(self).__name__} has no density")
        return c.polynomial(self.exponent)

    def log_normaliser(self, ar: Arithmetic) -> Number:
        """log Z, where Z is the integral of exp(log_kernel)."""
        raise Unsupported(f"{type(self).__name__} has no density")

    @property
    def exponent(self) -> Polynomial | None:
        """`log_kernel` as a polynomial with no constant term, if it is one."""
        return None

    def gaussian_moments(self) -> tuple[Vector, Matrix]:
        """The mean and covariance, if the law is Gaussian. Any other raises `Unsupported`."""
        if self.exponent is None or polynomials.degree(self.exponent) != 2:
            raise Unsupported(f"exact moments need a Gaussian law, which {self!r:.120} is not")
        return quadratic_moments(self.exponent, self.dim)

    def moments(self) -> tuple[Vector, Matrix]:
        """The mean and covariance, where they are rational. Elsewhere raises `Unsupported`."""
        return self.gaussian_moments()

    def components(self, degree: int) -> list[tuple[fmpq, Vector, Matrix]]:
        """A mixture of Gaussians with the law's moments up to this degree.

        Each has a log-weight, up to a constant, a mean and a covariance, which may be singular.
        """
        return [(ZERO, *(self.gaussian_moments() if degree > 2 else self.moments()))]

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        raise Unsupported(f"{type(self).__name__} has no sampler")

    @cached_property
    def spread(self) -> Spread | None:
        """Where the law lies, by a few samples: the densest, and the typical distance from it."""
        try:
            with np.errstate(all="ignore"):
                samples = self.sample(64, np.random.default_rng(0))
                ar, point = batch(samples, self.dim)
                mode = samples[
                    np.nan_to_num(ar.gather(self.log_kernel(point)), nan=-np.inf).argmax()
                ]
                widths = np.abs(samples - mode).mean(axis=0)
        except (Unsupported, ArithmeticError):
            return None
        return Spread(mode.tolist(), widths.tolist()) if np.isfinite(widths).all() else None

    def log_density(self, c: Any) -> Number:
        """log dP/dν at a concept of `almost_everywhere`."""
        return c.of(self, _log_density)

    def log_prob(self, concepts: Any) -> Array:
        """`log_density` for an array of concepts. It is −∞ so far out that floats overflow."""
        ar, point = batch(concepts, self.dim)
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            values = ar.gather(self.log_density(point))
        if (lost := ~(values < np.inf)).any():
            values[lost & ~np.isnan(point.coordinates).any(axis=0)] = -np.inf
        return values

    def scores(self, concepts: Any) -> Array:
        """∇ log p for an array of concepts."""
        ar, point = batch(concepts, self.dim)
        gradient = partial(dual.gradient, self.log_kernel)
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            return without_nan(ar.gather(gradient(point)), np.asarray(concepts), gradient)

    def is_image(self, source: "Law", tau: Transition) -> Statement:
        """self = T_τ source, computed from the measures.

        Where no closed form compares them, the Jacobian formula can still tell them apart. It
        never shows that they are equal, which is what Theorem 2 has to earn.
        """
        assert isinstance(tau, Diffeomorphism)
        if self.exponent is not None and source.exponent is not None:
            with suppress(Undecidable):
                rows = polynomials.coefficient_rows([self.exponent, tau.pushed(source.exponent)])
                return labelled(
                    equal(*rows), "a coefficient of log BQ{m}", "that of log T_{tau} BQ{n}"
                )

        def log_ratio(c: Point) -> Number:
            return self.log_kernel(tau(c)) + tau.log_abs_det(c) - source.log_kernel(c)

        names = f"{type(source).__name__} and {type(self).__name__}"
        return all_of(
            labelled(
                constant(Euclidean(self.dim), log_ratio),
                "up to a constant, log BQ{m}/T_{tau} BQ{n}",
            ),
            fact(None, f"no closed form compares {names} under this transition"),
        )

    def is_dominated(self) -> Statement:
        """P ≪ ν."""
        return fact(True, "the law has a Lebesgue density")

    def has_full_support(self) -> Statement:
        """P ≪ ν, with a density that is positive and finite ν-almost everywhere."""
        return _FULL_SUPPORT

    def as_text(self) -> str:
        if self.exponent is None:
            return super().as_text()
        return f"∝ exp({polynomial_text(self.exponent)})"


def transported(law: Law, source: Law, tau: Transition) -> Statement:
    """law = T_τ source. A layer with no closed form, at either end of τ, moves the law itself."""
    if tau.closed_form:
        return law.is_image(source, tau)
    assert isinstance(tau, Diffeomorphism)
    layers = list(tau.layers)
    with suppress(Undecidable):
        while layers and not layers[0].closed_form:
            source = layers[0].carry(source)
            del layers[0]
    with suppress(Undecidable):
        while layers and not layers[-1].closed_form:
            law = layers[-1].inverse().carry(law)
            del layers[-1]
    if not layers and law == source:
        return fact(True, "τ takes BQ′ to a law with the parameters of BQ")
    rest = Diffeomorphism(tau.dim, tuple(layers))
    return law.is_image(source, rest) if rest.closed_form else Law.is_image(law, source, rest)


class Categorical(Law):
    """A mass for each atom of a finite space."""

    space: Atoms
    masses: Vector

    @property
    def dim(self) -> int:
        return self.space.dim

    def log_density(self, c: Any) -> Number:
        return LogRatio(self.masses[c], self.space.weights[c])

    def log_prob(self, concepts: Any) -> Array:
        with np.errstate(divide="ignore", invalid="ignore"):
            table = np.log(floats(self.masses)) - np.log(floats(self.space.weights))
        return np.asarray(table[atoms(concepts, self.dim)])

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        return rng.choice(self.dim, size=count, p=floats(self.masses))

    def is_image(self, source: Law, tau: Transition) -> Statement:
        assert isinstance(source, Categorical) and isinstance(tau, Permutation)
        return equal(self.masses, tau.push(source.masses))

    def is_dominated(self) -> Statement:
        pairs = zip(self.space.weights, self.masses, strict=True)
        return all_of(any_of(positive(weight), equal(mass, 0)) for weight, mass in pairs)

    def has_full_support(self) -> Statement:
        everywhere = almost_everywhere(self.space, lambda c: positive(self.masses[c]))
        return all_of(self.is_dominated(), everywhere)

    def as_text(self) -> str:
        return text(self.masses)
