"""Example 1, the running example: B(dc | λ) ∝ q(c)·exp⟨λ, c⟩."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from flint import fmpq

from cmm_props.arithmetic import linear, polynomials
from cmm_props.arithmetic.rationals import ZERO, Vector
from cmm_props.errors import InputError
from cmm_props.families.registry import Family
from cmm_props.model.marginals import ExpPolynomial
from cmm_props.model.modulations import Modulation, Modulator
from cmm_props.model.products import Product
from cmm_props.model.spaces import Euclidean
from cmm_props.model.transitions import Diffeomorphism, Transition

FAMILY = Family(
    "tilt",
    "exponential tilts of a Gaussian or quartic base q (Example 1)",
    has=("density", "score", "exact"),
)


class TiltModulation(Modulation):
    """q is a product of these factors. A modulator is the vector λ."""

    base: tuple[ExpPolynomial, ...]

    def validate(self) -> None:
        if not self.base:
            raise InputError("the base q needs at least one factor")

    @cached_property
    def space(self) -> Euclidean:
        return Euclidean(len(self.base))

    def check(self, modulator: Any) -> None:
        if not isinstance(modulator, tuple) or len(modulator) != len(self.base):
            raise InputError(f"the tilt {modulator!r:.200} is not a vector of {len(self.base)}")

    def law(self, modulator: Vector) -> Product:
        factors = (
            ExpPolynomial.unchecked(coefficients=(ZERO, q.coefficients[1] + x, *q.coefficients[2:]))
            for q, x in zip(self.base, modulator, strict=True)
        )
        return Product.unchecked(factors=tuple(factors))

    def pull(self, modulator: Vector, tau: Transition) -> Modulator | None:
        """An affine τ is absorbed exactly when log q∘τ − log q is affine."""
        affine = tau.as_affine() if isinstance(tau, Diffeomorphism) else None
        if affine is None:
            return super().pull(modulator, tau)
        dim = len(self.base)
        tilted, base = self.law(modulator).exponent, self.law((ZERO,) * dim).exponent
        assert tilted is not None and base is not None
        (moved,) = polynomials.compose([tilted], affine.components, dim)
        rest = polynomials.to_flint(moved, dim) - polynomials.to_flint(base, dim)
        found = polynomials.as_affine([polynomials.from_flint(rest)], dim)
        return None if found is None else found[0][0]

    def blend(self, weights: Sequence[fmpq], modulators: Sequence[Vector]) -> Vector:
        return linear.combine(weights, modulators)

    def blends_potentials(self) -> bool:
        return True
