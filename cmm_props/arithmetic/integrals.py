"""log ∫ exp(p(x)) dx over the line, for a polynomial p that falls to −∞ at both ends."""

from functools import lru_cache
from typing import Any

import numpy as np
from flint import acb, acb_poly, arb, fmpq, fmpq_poly

from cmm_props.arithmetic.base import Number, Undecidable
from cmm_props.arithmetic.rationals import Vector, to_float

MAX_NODES = 1 << 16


def bulk(coefficients: Vector, depth: float) -> tuple[float, float, float]:
    """(low, high, peak): outside [low, high], p is more than `depth` below its maximum `peak`."""
    try:
        with np.errstate(all="raise", under="ignore"):
            p = np.polynomial.Polynomial([to_float(x) for x in coefficients])
            peak = float(np.max(p(p.deriv().roots().real)))
            roots = (p - (peak - depth)).roots()
            ends = roots.real[np.abs(roots.imag) <= 1e-9 * np.abs(roots)]
            return float(ends.min()), float(ends.max()), peak
    except (ArithmeticError, ValueError) as error:
        raise Undecidable("the integrand's peak is out of the range of floats") from error


@lru_cache(maxsize=1024)
def by_trapezoid(context: Any, coefficients: Vector) -> Number:
    """The value at the precision of an mpmath context.

    The integrand is entire and falls fast, so halving the step at least doubles the correct digits.
    """
    low, high, peak = map(context.mpf, bulk(coefficients, 0.7 * context.prec + 20))
    falling = [context.mpf(int(x.p)) / int(x.q) for x in reversed(coefficients)]
    falling[-1] -= peak

    def height(x: Number) -> Number:
        total = falling[0]
        for coefficient in falling[1:]:
            total = total * x + coefficient
        return context.exp(total)

    nodes, step = 32, (high - low) / 32
    area = step * context.fsum(height(low + step * i) for i in range(nodes + 1))
    while nodes < MAX_NODES:
        added = context.fsum(height(low + step * (i + context.mpf(1) / 2)) for i in range(nodes))
        nodes, step, rough = 2 * nodes, step / 2, area
        area = rough / 2 + step * added
        # The peak has height 1, so a grid that resolves it has a sum of that order.
        if added > 0.5 and abs(area - rough) < context.ldexp(area, -(context.prec * 3 // 5)):
            return context.log(area) + peak
    raise Undecidable("the integral did not converge")


def by_balls(coefficients: Vector, bits: int) -> arb:
    """An enclosure, at FLINT's current precision of `bits`."""
    low, high, peak = bulk(coefficients, 0.7 * bits)
    p = fmpq_poly(list(coefficients)) - int(peak)
    ends, tails = [], arb(0)
    for sign, edge in ((-1, -low), (1, high)):
        outward = p(fmpq_poly([0, sign]))
        end, stride = fmpq(int(edge * 16) + 1, 16), fmpq(1, 16)
        # Once p′ ≤ −1 on all of [end, ∞), the tail is at most exp p(end).
        while any(x > 0 for x in (outward.derivative()(fmpq_poly([end, 1])) + 1).coeffs()):
            end, stride = end + stride, stride * 2
        ends.append(acb(end * sign))
        tails += arb(outward(end)).exp()
    exponent = acb_poly(p)
    # The integrand is entire, so it may ignore the `analytic` flag.
    area = acb.integral(lambda x, _: exponent(x).exp(), ends[0], ends[1]).real
    return (area + tails.union(arb(0))).log() + int(peak)
