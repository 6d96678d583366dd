"""High-precision arithmetic in mpmath contexts of our own, so `mp.dps` is never touched."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import lcm
from operator import mul
from typing import Any, TypeAlias

import mpmath
from flint import arb, fmpq
from mpmath import libmp

from cmm_props.arithmetic.approximate import integrals
from cmm_props.arithmetic.approximate.ball import BallArithmetic
from cmm_props.arithmetic.base import Arithmetic, Implicit, Number, Point, Undecidable
from cmm_props.arithmetic.polynomials import Exponents, Monomials, Polynomial
from cmm_props.arithmetic.precision import precision
from cmm_props.arithmetic.rationals import Vector

MAX_ARGUMENT_BITS = 40
FIXED_RANGE = 16
"""Polynomials are summed in fixed point where each coordinate is within this many bits of 1."""
_NEAREST = libmp.round_nearest


@lru_cache(maxsize=32)
def _context(bits: int) -> tuple[Any, Number]:
    context = mpmath.mp.clone()
    context.prec = bits
    convert = context.convert

    def converted(x: Any, strings: bool = True) -> Number:
        if type(x) is fmpq or type(x) is Fraction:
            raw = libmp.from_rational(int(x.numerator), int(x.denominator), bits, _NEAREST)
            return context.make_mpf(raw)
        return convert(x, strings)

    def real_power(x: Number, exponent: Any, original: Any = context.mpf.__pow__) -> Number:
        if type(value := original(x, exponent)) is context.mpc:
            raise Undecidable("a negative number has no real root here")
        return value

    # A user's formula may mix rationals in. The context and its class of numbers are ours alone.
    context.convert = converted
    context.mpf.__rsub__ = lambda self, x: converted(x) - self
    context.mpf.__rtruediv__ = lambda self, x: converted(x) / self
    context.mpf.__pow__ = real_power
    return context, context.log(2 * context.pi)


def _rounded(mantissa: int, exponent: int, bits: int) -> Any:
    """As `libmp.from_man_exp`, which counts bits slowly without gmpy."""
    size = libmp.MPZ(abs(mantissa))
    return libmp.normalize(int(mantissa < 0), size, exponent, size.bit_length(), bits, _NEAREST)


def _quotient(top: int, bottom: int, bits: int) -> Any:
    """As `libmp.from_rational`. A last bit stands for the remainder, so the rounding is right."""
    if bottom & (bottom - 1) == 0:
        return _rounded(top, 1 - bottom.bit_length(), bits)
    shift = max(bits + 2 + bottom.bit_length() - top.bit_length(), 0)
    whole, remainder = divmod(top << shift, bottom)
    return _rounded(2 * whole + bool(remainder), -shift - 1, bits)


@lru_cache(maxsize=4096)
def _weighted_log(
    weight: tuple[int, int], base: tuple[int, int] | None, bits: int
) -> tuple[Any, int]:
    """weight·log base, with None for 2π, and the bits of the larger of the two.

    A law and its image often share a determinant, and each is met at several precisions.
    """
    logarithm = _context(bits)[1]._mpf_
    if base is not None:
        logarithm = libmp.mpf_log(_quotient(*base, bits), bits, _NEAREST)
    sizes = [top.bit_length() - bottom.bit_length() for top, bottom in (weight, base or weight)]
    return libmp.mpf_mul(logarithm, _quotient(*weight, bits)), max(sizes)


_Whole: TypeAlias = tuple[tuple[Exponents, ...], list[int], int]


def _whole(terms: Polynomial, ar: "PreciseArithmetic") -> _Whole:
    powers, coefficients = zip(*terms, strict=True) if terms else ((), ())
    bottoms = [int(x.q) for x in coefficients]
    bottom = lcm(*bottoms)
    tops = [int(x.p) * (bottom // q) for x, q in zip(coefficients, bottoms, strict=True)]
    height = max(map(int.bit_length, tops), default=0)
    ar.magnitude = max(ar.magnitude, height - bottom.bit_length())
    return powers, tops, bottom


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
        return self.context.make_mpf(_quotient(top, bottom, self.bits))

    def polynomial(self, terms: Polynomial, point: Point) -> Number:
        """Summed on mantissas and rounded once, as `fdot` does, but several times as fast."""
        shift = self.bits + 2 * FIXED_RANGE
        if point.workspace is None:
            point.workspace = self._fixed(point, shift)
        if not point.workspace:
            return super().polynomial(terms, point)
        powers, tops, bottom = self.whole(terms)
        total = sum(map(mul, tops, map(point.workspace.__getitem__, powers))) // bottom
        return self.context.make_mpf(_rounded(total, -shift, self.bits))

    def _fixed(self, point: Point, shift: int) -> Monomials | bool:
        """The monomials times 2^shift, or False for coordinates that are not of ordinary size."""
        raw = [getattr(x, "_mpf_", libmp.fzero) for x in point.coordinates]
        if not all(man and abs(exp + bits) < FIXED_RANGE for _, man, exp, bits in raw):
            return False
        fixed = [int(libmp.to_fixed(x, shift)) for x in raw]
        return Monomials(fixed, 1 << shift, lambda x, y: x * y >> shift)

    def whole(self, terms: Polynomial) -> _Whole:
        """The exponents, and the coefficients over a common denominator."""
        return self.of(terms, _whole)

    def affine_in_logs(self, offset: fmpq, logs: Sequence[tuple[fmpq, fmpq | None]]) -> Number:
        """On mpmath's raw numbers, which is several times as fast."""
        bits, total = self.bits, self.number(offset)._mpf_
        for weight, base in logs:
            ratio = None if base is None else (abs(int(base.p)), int(base.q))
            term, magnitude = _weighted_log((int(weight.p), int(weight.q)), ratio, bits)
            self.magnitude = max(self.magnitude, magnitude)
            total = libmp.mpf_add(total, term, bits, _NEAREST)
        return self.context.make_mpf(total)

    def dot(self, left: Sequence[Number], right: Sequence[Number]) -> Number:
        total = self.context.fdot(left, right)
        if total and self.context.isfinite(total):
            # A high power can outgrow its base's guard digits, which are twice the magnitude.
            self.magnitude = max(self.magnitude, self.context.mag(total) // 2)
        return total

    def function(self, name: str, x: Number) -> Number:
        context = self.context
        if name in ("exp", "sinh", "cosh", "erfc") and context.mag(x) > MAX_ARGUMENT_BITS:
            raise Undecidable(f"the argument of {name} is too large")
        value = context.log(abs(x)) if name == "log" else getattr(context, name)(x)
        if type(value) is not context.mpf or not context.isfinite(value):
            raise Undecidable(f"{name} has no finite real value here")
        self.magnitude = max(self.magnitude, context.mag(value))
        return value

    def sign(self, x: Number) -> int | None:
        return int(self.context.sign(x))

    def log_two_pi(self) -> Number:
        return self._log_two_pi

    def log_integral(self, coefficients: Vector) -> Number:
        return integrals.by_trapezoid(self.context, coefficients)

    def implicit(self, function: Implicit, inputs: Sequence[Number]) -> list[Number]:
        """The midpoints of balls. The bits that those have lost count against the guard digits."""
        with precision(self.bits):
            raw = (x._mpf_ for x in inputs)
            exact = [arb((int(-man if sign else man), int(exp))) for sign, man, exp, _ in raw]
            balls = BallArithmetic(self.bits).implicit(function, exact)
            if not all(x.is_finite() and x.rad() < 1 for x in balls):
                raise Undecidable("a map with no closed form was not enclosed at this point")
            errors = (x.rad().man_exp() for x in balls if x.rad())
            lost = max((man.bit_length() + int(exp) + self.bits for man, exp in errors), default=0)
            self.magnitude = max(self.magnitude, lost // 2)
            return [self.context.mpf(tuple(map(int, x.mid().man_exp()))) for x in balls]

    # Far from a narrow law these have a moderate value, though exp of their argument has not.

    def log_sum_exp(self, terms: Sequence[Number]) -> Number:
        top = max(terms)
        self.magnitude = max(self.magnitude, self.context.mag(top))
        near = [self.context.exp(x - top) for x in terms if top - x < self.bits]
        return top + self.context.log(self.context.fsum(near))

    def log_cosh(self, x: Number) -> Number:
        if self.context.mag(x) < 5:
            return super().log_cosh(x)
        return self.log_sum_exp([x, -x]) - self.context.ln2
