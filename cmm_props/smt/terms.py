"""The solver's arithmetic: ratios of polynomials in real unknowns, with rational coefficients."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from numbers import Rational
from typing import Any, NoReturn, TypeAlias, cast

from flint import fmpq

from cmm_props.arithmetic.base import Arithmetic, Deferring, Number, Undecidable
from cmm_props.arithmetic.rationals import ONE, Vector, rational
from cmm_props.errors import Unsupported

Monomial: TypeAlias = tuple[str, ...]
"""Names of unknowns, sorted, and repeated for a power."""
Sum: TypeAlias = dict[Monomial, fmpq]

MAX_TERMS, MAX_DEGREE, MAX_POWER = 100_000, 400, 64
UNIT: Sum = {(): ONE}
WEIGHT = "w"
"""Begins the name of each unknown weight of ν, all of which are positive."""


class NotPolynomial(Unsupported):
    """A claim does something with a number that no polynomial formula can."""


@dataclass
class Assumptions:
    """What must hold of the unknowns for rationals to take the path through the code that terms
    took. On rationals anything else raises an error, which the code may even catch.
    """

    nonzero: list[Sum] = field(default_factory=list)
    nonnegative: list[Sum] = field(default_factory=list)
    refusal: Exception | None = None
    """An error that rationals would not have raised."""


_assumptions: ContextVar[Assumptions | None] = ContextVar("assumptions", default=None)


@contextmanager
def assuming() -> Iterator[Assumptions]:
    """Collects the assumptions made inside. A refusal that was caught is raised again."""
    token = _assumptions.set(made := Assumptions())
    try:
        yield made
    finally:
        _assumptions.reset(token)
        if made.refusal is not None:
            raise made.refusal


def _assumed() -> Assumptions:
    return _assumptions.get() or Assumptions()


def assume_nonzero(value: Any) -> None:
    _assumed().nonzero.append(term(value).top)


def _refuse(error: Exception) -> NoReturn:
    _assumed().refusal = error
    raise error


def _added(left: Sum, right: Sum, sign: int = 1) -> Sum:
    total = dict(left)
    for monomial, coefficient in right.items():
        value = coefficient if sign > 0 else -coefficient
        if monomial in total and not (value := value + total.pop(monomial)):
            continue
        total[monomial] = value
    return total


def multiplied(left: Sum, right: Sum) -> Sum:
    if left is UNIT or right is UNIT:
        return right if left is UNIT else left
    if len(left) * len(right) > MAX_TERMS:
        _refuse(Undecidable(f"a polynomial expands to more than {MAX_TERMS:,} terms"))
    if max(map(len, left), default=0) + max(map(len, right), default=0) > MAX_DEGREE:
        _refuse(Undecidable(f"a polynomial has a degree above {MAX_DEGREE}"))
    total: Sum = {}
    for first, x in left.items():
        for second, y in right.items():
            monomial, value = tuple(sorted(first + second)), x * y
            if monomial not in total or (value := value + total.pop(monomial)):
                total[monomial] = value
    return total


class Term:
    """top / bottom."""

    __slots__ = ("bottom", "top")

    def __init__(self, top: Sum, bottom: Sum = UNIT) -> None:
        self.top, self.bottom = top, bottom

    @classmethod
    def unknown(cls, name: str) -> "Term":
        return cls({(name,): ONE})

    def _plus(self, other: Any, sign: int) -> "Term":
        if issubclass(type(other), Deferring):
            return cast(Term, NotImplemented)
        other = term(other)
        if self.bottom is other.bottom:
            return Term(_added(self.top, other.top, sign), self.bottom)
        top = _added(multiplied(self.top, other.bottom), multiplied(other.top, self.bottom), sign)
        return Term(top, multiplied(self.bottom, other.bottom))

    def __add__(self, other: Any) -> "Term":
        return self._plus(other, 1)

    __radd__ = __add__

    def __sub__(self, other: Any) -> "Term":
        return self._plus(other, -1)

    def __rsub__(self, other: Any) -> "Term":
        return term(other)._plus(self, -1)

    def __pos__(self) -> "Term":
        return self

    def __neg__(self) -> "Term":
        return 0 - self

    def __mul__(self, other: Any) -> "Term":
        if issubclass(type(other), Deferring):
            return NotImplemented
        other = term(other)
        return Term(multiplied(self.top, other.top), multiplied(self.bottom, other.bottom))

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> "Term":
        if issubclass(type(other), Deferring):
            return NotImplemented
        other = term(other)
        if not other.top:
            raise ZeroDivisionError
        assume_nonzero(other)
        return self * Term(other.bottom, other.top)

    def __rtruediv__(self, other: Any) -> "Term":
        return term(other) / self

    def __pow__(self, power: Any) -> "Term":
        if type(power) is Term:
            return power.__rpow__(self)
        if not isinstance(power, Rational | fmpq) or power.denominator != 1:
            _refuse(NotPolynomial(f"it raises a number to the power {power!s:.30}"))
        if abs(power := int(power.numerator)) > MAX_POWER:
            _refuse(Undecidable(f"the statement has a power above {MAX_POWER}"))
        total = Term(UNIT)
        for _ in range(abs(power)):
            total = total * self
        return total if power >= 0 else 1 / total

    def __rpow__(self, base: object) -> NoReturn:
        _refuse(NotPolynomial("it has an unknown in an exponent"))

    def _branch(self, *_: object) -> NoReturn:
        _refuse(
            NotPolynomial(
                "it branches on a number, by if, ==, <, min, max, abs, round or float; "
                "use equal, at_most, positive, absolute, maximum and minimum"
            )
        )

    def _sign(self, other: object = 0) -> int:
        """A weight of ν may be compared with zero, since each instance fixes the null atoms."""
        names = [name for monomial in self.top for name in monomial]
        is_weight = len(names) == 1 and names[0].startswith(WEIGHT) and self.bottom is UNIT
        if not (is_weight and self.top == {(*names,): ONE} and type(other) in (int, fmpq)) or other:
            self._branch()
        return 1

    def __bool__(self) -> bool:
        return self._sign() != 0

    def __eq__(self, other: object) -> bool:
        return self._sign(other) == 0

    def __gt__(self, other: object) -> bool:
        return self._sign(other) > 0

    __lt__ = __le__ = __ge__ = __hash__ = _branch
    __abs__ = __float__ = __int__ = __round__ = __floor__ = __ceil__ = __trunc__ = _branch

    def __repr__(self) -> NoReturn:
        """Any text would tell equal numbers apart, in a claim that compares laws by their text."""
        _refuse(NotPolynomial("it turns a number into text, by str, repr or a format"))

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """`isinstance` reads this before it answers no, where a rational might have given yes."""
        caller = sys._getframe(1)
        if caller.f_globals.get("__name__") == "abc":
            caller = caller.f_back or caller
        # These two only ask which operation to use, and come to the same number either way.
        package = caller.f_globals.get("__name__", "").partition(".")[0]
        if package not in ("cmm_props", "fractions") or caller.f_code.co_name == "__new__":
            _refuse(NotPolynomial("it asks for the type of a number, by isinstance or match"))
        return Term

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        _refuse(NotPolynomial(f"it reads .{name} of a number that is to be any real"))


def term(value: Any) -> Term:
    if type(value) is Term:
        return value
    number = rational(value)
    return Term({(): number} if number else {})


class SolverArithmetic(Arithmetic):
    """For `computed` statements. Rationals stay as they are."""

    branches = True

    def number(self, value: fmpq) -> Number:
        return value

    def assume_logarithm(self, top: Number, bottom: Number) -> None:
        assume_nonzero(top + bottom)
        _assumed().nonnegative += [multiplied(x.top, x.bottom) for x in map(term, (top, bottom))]

    def function(self, name: str, x: Number) -> Number:
        raise NotPolynomial(f"it uses {name}")

    def log_two_pi(self) -> Number:
        raise NotPolynomial("it uses π")

    def log_integral(self, coefficients: Vector) -> Number:
        raise NotPolynomial("it uses an integral")
