"""High-precision arithmetic in mpmath contexts of our own, so `mp.dps` is never touched."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import mpmath
from flint import fmpq

from cmm_props.arithmetic import integrals
from cmm_props.arithmetic.base import Arithmetic, Number, Undecidable
from cmm_props.arithmetic.rationals import Vector

MAX_ARGUMENT_BITS = 40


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
        return self.context.mpf(top) if bottom == 1 else self.context.fdiv(top, bottom)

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
