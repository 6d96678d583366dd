"""Exact numbers of degree 2 at most, kept as matrices for as long as they are only added.

A Gaussian log-density at an affine image of a generic point then costs two matrix products, where
expanding it costs a product of polynomials for each of its k²/2 terms.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from flint import fmpq, fmpq_mat, fmpq_mpoly

from cmm_props.arithmetic import linear
from cmm_props.arithmetic.base import Arithmetic, Point
from cmm_props.arithmetic.rationals import HALF, ONE, ZERO
from cmm_props.arithmetic.symbolic import Logs, Symbolic, Symbols

_Variables = Sequence[fmpq_mpoly]
"""The variables of one generic point, and then 1."""


def _combined(weights: Sequence[fmpq], parts: _Variables) -> fmpq_mpoly:
    zero: fmpq_mpoly = parts[-1] * 0
    return sum([x * weight for weight, x in zip(weights, parts, strict=True) if weight], zero)


def _named(logs: Sequence[tuple[fmpq, fmpq | None]]) -> Logs:
    return tuple([(weight, "2π" if base is None else base) for weight, base in logs])


@cache
def _zeros(size: int) -> fmpq_mat:
    return fmpq_mat(size, size)


class Quadratic(Symbolic):
    """vᵀ·form·v + offset + Σ added − Σ taken, for the `variables` v. `form` is None for 0.

    The logarithms come to (log |square|)/2 + turns·log 2π. `top` and `logs` are made when read.
    """

    __slots__ = ("_top", "added", "form", "offset", "square", "taken", "turns", "variables")
    bottom = None

    def __init__(
        self,
        ar: Symbols,
        form: fmpq_mat | None,
        variables: _Variables = (),
        offset: fmpq = ZERO,
        added: Logs = (),
        taken: Logs = (),
        square: fmpq = ONE,
        turns: fmpq = ZERO,
    ) -> None:
        self.ar, self.form, self.variables = ar, form, variables
        self.offset, self.added, self.taken = offset, added, taken
        self.square, self.turns = square, turns
        self._top: fmpq_mpoly | None = None

    @staticmethod
    def constant(ar: Symbols, offset: fmpq, logs: Sequence[tuple[fmpq, fmpq | None]]) -> Symbolic:
        """As `Arithmetic.affine_in_logs`."""
        square, turns = ONE, ZERO
        for weight, base in logs:
            if base is None:
                turns += weight
            elif weight == HALF:
                square *= base
            elif weight == ONE:
                square *= base * base
            else:
                return Symbolic(ar, ar.ring.constant(offset), None, _named(logs))
        return Quadratic(ar, None, (), offset, tuple(logs), (), square, turns)

    @property
    def top(self) -> fmpq_mpoly:  # type: ignore[override]
        if self._top is None:
            rows = () if self.form is None else self.form.tolist()
            self._top = self.ar.ring.constant(self.offset)
            for row, x in zip(rows, self.variables, strict=False):
                self._top = self._top + _combined(row, self.variables) * x
        return self._top

    @property
    def logs(self) -> Logs:  # type: ignore[override]
        return _named([*self.added, *[(-weight, base) for weight, base in self.taken]])

    def _shares_variables(self, other: Any) -> bool:
        return type(other) is Quadratic and (
            other.form is None or self.variables is other.variables or self.form is None
        )

    def __add__(self, other: Any) -> Symbolic:
        if not self._shares_variables(other):
            return super().__add__(other)
        x, y = self.form, other.form
        return Quadratic(
            self.ar,
            x if y is None else y if x is None else x + y,
            self.variables or other.variables,
            self.offset + other.offset,
            self.added + other.added,
            self.taken + other.taken,
            self.square * other.square,
            self.turns + other.turns,
        )

    def __sub__(self, other: Any) -> Symbolic:
        if not self._shares_variables(other):
            return super().__sub__(other)
        x, y = self.form, other.form
        return Quadratic(
            self.ar,
            x if y is None else -y if x is None else x - y,
            self.variables or other.variables,
            self.offset - other.offset,
            self.added + other.taken,
            self.taken + other.added,
            self.square / other.square,
            self.turns - other.turns,
        )

    def _varying(self) -> tuple[fmpq_mat | None, fmpq]:
        """form + formᵀ without its constant, or None if that is 0; and the constant term."""
        if self.form is None:
            return None, self.offset
        twice, last = self.form + self.form.transpose(), len(self.variables) - 1
        twice[last, last] = ZERO
        return None if twice == _zeros(last + 1) else twice, self.form[last, last] + self.offset

    def is_plainly(self, other: Any) -> bool:
        """A quick test of equality, which most equal log-densities pass. False shows nothing."""
        if type(other) is not Quadratic or self.variables is not other.variables:
            return False
        if self.form is None or other.form is None or self.turns != other.turns:
            return False
        gap, last = self.form - other.form, len(self.variables) - 1
        gap[last, last] += self.offset - other.offset
        return bool(gap == -gap.transpose() and self.square == other.square)

    def is_zero(self) -> bool | None:
        varying, constant = self._varying()
        if varying is not None:
            return False
        if not constant and not self.turns and abs(self.square) == ONE:
            return True
        return Symbolic(self.ar, self.ar.ring.constant(constant), None, self.logs).is_zero()

    def largest_coefficient(self) -> fmpq | None:
        if (varying := self._varying()[0]) is None:
            return None
        for i in range(len(self.variables)):
            varying[i, i] *= HALF
        whole, denominator = varying.numer_denom()
        return fmpq(max(map(abs, map(int, linear.entries(whole)))), denominator)


class AffinePoint(Point):
    """frame·v, for the `variables` v. The frame is a `linear.bordered` matrix, or None for I."""

    ar: Any

    def __init__(self, ar: Arithmetic, variables: _Variables, frame: fmpq_mat | None) -> None:
        self._memo, self.ar, self.workspace, self._monomials = {}, ar, None, None
        self._variables, self._frame = variables, frame
        self._coordinates: tuple[Symbolic, ...] | None = None

    @property
    def coordinates(self) -> tuple[Symbolic, ...]:  # type: ignore[override]
        if self._coordinates is None:
            tops = self._variables
            if self._frame is not None:
                tops = [_combined(row, tops) for row in self._frame.tolist()]
            self._coordinates = tuple(Symbolic(self.ar, top) for top in tops[:-1])
        return self._coordinates

    def mapped(self, bordered: fmpq_mat) -> "AffinePoint":
        frame = bordered if self._frame is None else bordered * self._frame
        return AffinePoint(self.ar, self._variables, frame)

    def quadratic(self, form: fmpq_mat) -> Quadratic:
        """(c, 1)ᵀ·form·(c, 1), where c is this point."""
        if (frame := self._frame) is not None:
            form = frame.transpose() * form * frame
        return Quadratic(self.ar, form, self._variables)
