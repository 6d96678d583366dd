"""Exact arithmetic: FLINT's rationals, and symbolic numbers at a generic point."""

from collections.abc import Sequence
from functools import cache, reduce
from operator import mul
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_poly

from cmm_props.arithmetic import polynomials
from cmm_props.arithmetic.base import Arithmetic, Implicit, Number, Point, Undecidable
from cmm_props.arithmetic.polynomials import Monomials, Polynomial
from cmm_props.arithmetic.quadratics import AffinePoint, Quadratic
from cmm_props.arithmetic.rationals import ONE, ZERO, Vector, rational, show
from cmm_props.arithmetic.symbolic import Logs, Symbolic, times

SYMBOLS = 128
FEW_SYMBOLS = 8
"""FLINT packs this many exponents into one word, and is quicker then."""

_INVERSES = {"sinh": "asinh", "asinh": "sinh"}
_AT_ZERO = {"sinh": ZERO, "asinh": ZERO, "sqrt": ZERO, "exp": ONE, "cosh": ONE, "erfc": ONE}
_EVEN, _ODD = ("abs", "cosh"), ("sinh", "asinh")
_NOT_NEGATIVE = ("abs", "cosh", "erfc", "exp", "sqrt")


class NeedsMoreSymbols(Exception):
    """Start again in an arithmetic with all `SYMBOLS`."""


@cache
def _constants(symbols: int) -> tuple[fmpq_mpoly, fmpq_mpoly, tuple[fmpq_mpoly, ...]]:
    """0, 1 and the variables, which are slow to make for each case."""
    ring = polynomials.ring(symbols)
    return ring.constant(0), ring.constant(1), ring.gens()


class ExactArithmetic(Arithmetic):
    def __init__(self, symbols: int = SYMBOLS) -> None:
        super().__init__()
        self.ring, self.origin = polynomials.ring(symbols), (0,) * symbols
        self._zero, self._one, self._variables = _constants(symbols)
        self._varying: list[bool] = []  # for each symbol in use
        self._atoms: dict[int, tuple[str, Number]] = {}  # symbol: function and argument
        self._known: dict[tuple[str, str], Symbolic] = {}

    def generic_point(self, dim: int) -> Point:
        """A point whose coordinates are new variables, so it stands for almost every point."""
        variables = [self._symbol(varying=True).top for _ in range(dim)]
        return AffinePoint(self, [*variables, self._one], None)

    def number(self, value: fmpq) -> Number:
        return value

    def dot(self, left: Sequence[Number], right: Sequence[Number]) -> Number:
        # Most sums are rationals times polynomials, which FLINT adds without a wrapper each.
        plain = self._zero
        rest: Number = None
        for x, y in zip(left, right, strict=True):
            if type(x) is fmpq and isinstance(y, Symbolic) and y.bottom is None and not y.logs:
                plain = plain + y.top * x
            else:
                rest = x * y if rest is None else rest + x * y
        return Symbolic(self, plain) if rest is None else Symbolic(self, plain) + rest

    def polynomial(self, terms: Polynomial, point: Point) -> Number:
        if point.workspace is None:
            point.workspace = self._over_one_denominator(point.coordinates)
        if not point.workspace:
            return super().polynomial(terms, point)
        monomials, bottom = point.workspace
        if bottom is None:
            return Symbolic(self, sum([monomials[power] * x for power, x in terms], self._zero))
        # The denominator is one more coordinate, so that only the whole sum is reduced.
        degree = polynomials.degree(terms)
        tops = [monomials[(*power, degree - sum(power))] * x for power, x in terms]
        return Symbolic(self, sum(tops, self._zero), monomials[(0,) * len(point) + (degree,)])

    def _over_one_denominator(self, coordinates: Sequence[Number]) -> tuple[Monomials, Any] | bool:
        if not all(isinstance(x, Symbolic) and not x.logs for x in coordinates):
            return False
        one, bottoms = self._one, [x.bottom for x in coordinates if x.bottom is not None]
        if not bottoms:
            return Monomials([x.top for x in coordinates], one, mul), None
        common = reduce(lambda x, y: x if x == y else x * (y / x.gcd(y)), bottoms)
        tops = [x.top * (common if x.bottom is None else common / x.bottom) for x in coordinates]
        return Monomials([*tops, common], one, times), common

    def affine_in_logs(self, offset: fmpq, logs: Sequence[tuple[fmpq, fmpq | None]]) -> Number:
        return Quadratic.constant(self, offset, logs)

    def log_two_pi(self) -> Number:
        return self._logs(((ONE, "2π"),))

    def log_integral(self, coefficients: Vector) -> Number:
        """An opaque constant, named so that it cancels between laws that differ by an affine map.

        A shift removes the second term, and the scale |lead|^(−1/n) makes the leading one −xⁿ. The
        other coefficients are then irrational, but their signed n-th powers are not.
        """
        n, size = len(coefficients) - 1, abs(coefficients[-1])
        centre = coefficients[-2] / (n * size)
        height, *rest = fmpq_poly(list(coefficients))(fmpq_poly([centre, 1])).coeffs()
        shape = tuple(x * abs(x) ** (n - 1) / size**j for j, x in enumerate(rest, start=1))
        mirrored = tuple(-x if j % 2 else x for j, x in enumerate(shape, start=1))
        return self._logs(((ONE, f"Z{show(max(shape, mirrored))}"), (-ONE / n, size))) + height

    def function(self, name: str, x: Number) -> Number:
        if name == "log" and type(x) is fmpq and x:
            return self._logs(((ONE, x),))
        if not isinstance(x, Symbolic):
            x = Symbolic(self, self.ring.constant(rational(x)))
        whole, x = x, x.folded()
        value = x.rational()
        if name == "log":
            if value == 0:
                raise Undecidable("the logarithm of zero")
            if (exponent := self._argument("exp", x)) is not None:
                return exponent + self._logs(((ONE, x.top.leading_coefficient()),))
            top = ((ONE, x.top if value is None else value),)
            return self._logs(top if x.bottom is None else (*top, (-ONE, x.bottom)))
        if value == 0:
            return _AT_ZERO.get(name, ZERO)
        if x.top.leading_coefficient() < 0 and name in (*_EVEN, *_ODD):
            return self.function(name, -x) * (1 if name in _EVEN else -1)
        if name in _INVERSES and x.top.leading_coefficient() == 1:
            argument = self._argument(_INVERSES[name], x)
            if argument is not None:
                return argument
        return self.atom(name, whole if name == "exp" else x)

    def implicit(self, function: Implicit, inputs: Sequence[Number]) -> list[Number]:
        """An atom for each output, so that equal inputs are known to give equal outputs."""
        name, arguments = repr(function), ", ".join(map(str, inputs))
        keys = [(f"{name}[{i}]", arguments) for i in range(len(inputs))]
        for key in keys:
            if key not in self._known:
                self._known[key] = self._symbol(varying=True)
                self._atoms[len(self._varying) - 1] = key
        return [self._known[key] for key in keys]

    def real_log(self, x: Number) -> Number:
        """The laws of logarithms are used only where x is plainly not negative."""
        if self.sign(x) is None:
            whole = x.folded()
            if not all(map(self._is_plainly_positive, filter(None, (whole.top, whole.bottom)))):
                return self.atom("ln", whole)
        return self.log(x)

    def _is_plainly_positive(self, part: fmpq_mpoly) -> bool:
        """Whether, squares aside, it is a sum of terms that are not negative."""
        signless = {symbol for symbol, (name, _) in self._atoms.items() if name in _NOT_NEGATIVE}
        unit, factors = part.factor_squarefree()
        return unit > 0 and all(
            weight > 0 and all(n % 2 == 0 or i in signless for i, n in enumerate(powers))
            for factor, times in factors
            if times % 2
            for powers, weight in factor.terms()
        )

    def _argument(self, name: str, x: Symbolic) -> Number:
        """u, if x is a rational multiple of the atom name(u). Otherwise None."""
        if x.bottom is None and len(x.top) == 1:
            unit = x.top / x.top.leading_coefficient()
            for symbol, (applied, argument) in self._atoms.items():
                if applied == name and unit == self.ring.gen(symbol):
                    return argument
        return None

    def sign(self, x: Number) -> int | None:
        return x.sign() if isinstance(x, Symbolic) else (x > 0) - (x < 0)

    def atom(self, name: str, argument: Number) -> Symbolic:
        """The symbol that stands for name(argument)."""
        key = (name, str(argument))
        if key not in self._known:
            parts = [argument]
            if isinstance(argument, Symbolic):
                parts = [argument.top, argument.bottom, *(base for _, base in argument.logs)]
            self._known[key] = self._symbol(varying=any(map(self.varies, parts)))
            self._atoms[len(self._varying) - 1] = (name, argument)
        return self._known[key]

    def varies(self, part: object) -> bool:
        """Whether a polynomial holds a symbol that changes from point to point."""
        if type(part) is not fmpq_mpoly or part.is_constant():
            return False
        if not self._atoms:
            return True
        degrees = part.degrees()
        return any(n > 0 and varying for n, varying in zip(degrees, self._varying, strict=False))

    def is_plain(self) -> bool:
        """Whether every symbol so far is a coordinate."""
        return not self._atoms

    def has_atoms(self, part: object) -> bool:
        if not self._atoms or type(part) is not fmpq_mpoly:
            return False
        degrees = part.degrees()
        return any(degrees[symbol] > 0 for symbol in self._atoms)

    def _symbol(self, *, varying: bool) -> Symbolic:
        if len(self._varying) == SYMBOLS:
            raise Undecidable(f"exact arithmetic needs more than {SYMBOLS} symbols")
        if len(self._varying) == len(self.origin):
            raise NeedsMoreSymbols
        self._varying.append(varying)
        return Symbolic(self, self._variables[len(self._varying) - 1])

    def _logs(self, logs: Logs) -> Symbolic:
        return Symbolic(self, self._zero, None, logs)
