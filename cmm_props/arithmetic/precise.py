"""High-precision arithmetic in mpmath contexts of our own, so `mp.dps` is never touched."""

from collections.abc import Sequence
from functools import lru_cache
from operator import mul
from typing import Any

import mpmath
from flint import fmpq, fmpq_poly
from mpmath import libmp

from cmm_props.arithmetic import integrals
from cmm_props.arithmetic.base import Arithmetic, Number, Point, Undecidable
from cmm_props.arithmetic.polynomials import Exponents, Monomials, Polynomial
from cmm_props.arithmetic.rationals import Vector

MAX_ARGUMENT_BITS = 40
FIXED_RANGE = 16
"""Polynomials are summed in fixed point where each coordinate is within this many bits of 1."""
_NEAREST = libmp.round_nearest


@lru_cache(maxsize=32)
def _context(bits: int) -> tuple[Any, Number]:
    context = mpmath.mp.clone()
    context.prec = bits
    return context, context.log(2 * context.pi)


class PreciseArithmetic(Arithmetic):
    def __init__(self, bits: int) -> None:
        super().__init__()
        self.bits = bits
        self.context, self._log_two_pi = _context(bits)
        self.magnitude = 0
        """Bits in the largest term met so far. Guard digits must cover it."""

    def number(self, value: fmpq) -> Number:
        top, bottom = int(value.p), int(value.q)
        self.magnitude = max(self.magnitude, top.bit_length() - bottom.bit_length())
        return self.context.make_mpf(libmp.from_rational(top, bottom, self.bits, _NEAREST))

    def polynomial(self, terms: Polynomial, point: Point) -> Number:
        """Summed on mantissas and rounded once, as `fdot` does, but several times as fast."""
        shift = self.bits + 2 * FIXED_RANGE
        if point.workspace is None:
            point.workspace = self._fixed(point, shift)
        if not point.workspace:
            return super().polynomial(terms, point)
        powers, tops, bottom = self.once(terms, "whole", lambda: self._whole(terms))
        total = sum(map(mul, tops, map(point.workspace.__getitem__, powers))) // bottom
        return self.context.make_mpf(libmp.from_man_exp(total, -shift, self.bits, _NEAREST))

    def _fixed(self, point: Point, shift: int) -> Monomials | bool:
        """The monomials times 2^shift, or False for coordinates that are not of ordinary size."""
        raw = [getattr(x, "_mpf_", libmp.fzero) for x in point.coordinates]
        if not all(man and abs(exp + bits) < FIXED_RANGE for _, man, exp, bits in raw):
            return False
        fixed = [int(libmp.to_fixed(x, shift)) for x in raw]
        return Monomials(fixed, 1 << shift, lambda x, y: x * y >> shift)

    def _whole(self, terms: Polynomial) -> tuple[list[Exponents], list[int], int]:
        """The exponents, and the coefficients over a common denominator."""
        scaled = fmpq_poly([x for _, x in terms])  # none is zero, so none is dropped
        whole, bottom = scaled.numer(), int(scaled.denom())
        self.magnitude = max(self.magnitude, whole.height_bits() - bottom.bit_length())
        return [power for power, _ in terms], list(map(int, whole.coeffs())), bottom

    def dot(self, left: Sequence[Number], right: Sequence[Number]) -> Number:
        return self.context.fdot(left, right)

    def function(self, name: str, x: Number) -> Number:
        context = self.context
        if name in ("exp", "sinh", "cosh", "erfc") and context.mag(x) > MAX_ARGUMENT_BITS:
            raise Undecidable(f"the argument of {name} is too large")
        value = context.log(abs(x)) if name == "log" else getattr(context, name)(x)
        if type(value) is not context.mpf or not context.isfinite(value):
            raise Undecidable(f"{name} has no finite real value here")
        self.magnitude = max(self.magnitude, context.mag(value))
        return value

    def log_two_pi(self) -> Number:
        return self._log_two_pi

    def log_integral(self, coefficients: Vector) -> Number:
        return integrals.by_trapezoid(self.context, coefficients)
