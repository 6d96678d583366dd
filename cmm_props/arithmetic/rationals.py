"""The one rational type, FLINT's `fmpq`, and conversion to it at the boundary."""

import re
from collections.abc import Iterable
from fractions import Fraction
from math import lcm
from numbers import Integral, Rational
from typing import Any, TypeAlias

from flint import fmpq, fmpz

from cmm_props.errors import InputError

Vector: TypeAlias = tuple[fmpq, ...]
Matrix: TypeAlias = tuple[Vector, ...]

ZERO, HALF, ONE = fmpq(0), fmpq(1, 2), fmpq(1)

_FRACTION = re.compile(r"(-?[0-9]+)(?:/([0-9]+))?")


def rational(value: object) -> fmpq:
    """An int, a Fraction or a string such as "-3/4", as an `fmpq`. Floats are refused."""
    if isinstance(value, fmpq):
        return value
    if type(value) is int or isinstance(value, fmpz):
        return fmpq(value)
    if isinstance(value, Integral) and not isinstance(value, bool):
        return fmpq(int(value))
    if isinstance(value, Rational) and not isinstance(value, bool):
        return fmpq(int(value.numerator), int(value.denominator))
    if isinstance(value, str) and (match := _FRACTION.fullmatch(value)):
        denominator = fmpz(match[2] or 1)
        if denominator != 0:
            return fmpq(fmpz(match[1]), denominator)
    raise InputError(
        f"{value!r:.60} is not an exact rational: write an int, a Fraction or a string like '3/4'"
    )


def as_fraction(value: Any) -> Any:
    """A rational of a model or a case as a `Fraction`, and a vector or matrix as tuples of them.

    Outside a conjecture, an `fmpq` is equal to no `Fraction`, and cannot be added to one.

    >>> as_fraction((fmpq(1, 2), 3))
    (Fraction(1, 2), Fraction(3, 1))
    """
    if isinstance(value, tuple | list):
        return tuple(map(as_fraction, value))
    exact = rational(value)
    return Fraction(int(exact.p), int(exact.q))


def to_float(value: fmpq) -> float:
    """The nearest float, however long the numerator and denominator are."""
    return int(value.p) / int(value.q)


def common_denominator(values: Iterable[fmpq]) -> int:
    return lcm(*(int(value.q) for value in values))


def normalised(weights: Iterable[fmpq | int]) -> Vector:
    """The weights, scaled to sum to 1."""
    values = tuple(weights)
    total = ZERO + sum(values)
    return tuple(value / total for value in values)


def hashable(table: Any) -> Any:
    """Equal for equal vectors or matrices of rationals, whose own hash takes ten times as long."""
    if type(table) is tuple:
        return tuple([(int(x.p), int(x.q)) if type(x) is fmpq else hashable(x) for x in table])
    return table


def distinct(rows: Iterable[Vector]) -> Matrix:
    """Each of the rows once, in their order."""
    return tuple({hashable(row): row for row in rows}.values())


def show(values: object) -> str:
    """Nested tuples of numbers as a paper would print them."""
    if isinstance(values, tuple | list):
        return f"({', '.join(map(show, values))})"
    return str(values)
