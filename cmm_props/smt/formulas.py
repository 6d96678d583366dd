"""Formulas as SMT-LIB text, over named atoms that each say p = 0 or p > 0 of a polynomial p."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any, TypeAlias

from flint import fmpq

from cmm_props.arithmetic.rationals import ONE
from cmm_props.smt.terms import Assumptions, Monomial, Sum, multiplied, term

Formula: TypeAlias = str
Atom: TypeAlias = tuple[str, Sum]
"""The relation, "=" or ">", between a polynomial and zero."""

TRUE, FALSE = "true", "false"


class _Conjunction(str):
    """It keeps its parts, for `conjuncts`."""

    parts: Collection[Formula]


def _joined(operator: str, parts: Iterable[Formula], neutral: str, absorbing: str) -> Formula:
    kept: dict[Formula, None] = {}
    for part in parts:
        if part == absorbing:
            return absorbing
        if part != neutral:
            kept[part] = None
    if len(kept) < 2:
        return next(iter(kept), neutral)
    text = f"({operator} {' '.join(kept)})"
    if operator == "and":
        text = _Conjunction(text)
        text.parts = kept
    return text


def conjuncts(formula: Formula) -> list[Formula]:
    """The formulas that must all hold for this one to, with none that `both` made."""
    if isinstance(formula, _Conjunction):
        return [x for part in formula.parts for x in conjuncts(part)]
    return [] if formula == TRUE else [formula]


def both(parts: Iterable[Formula]) -> Formula:
    return _joined("and", parts, TRUE, FALSE)


def either(parts: Iterable[Formula]) -> Formula:
    return _joined("or", parts, FALSE, TRUE)


def negated(part: Formula) -> Formula:
    return {TRUE: FALSE, FALSE: TRUE}.get(part) or f"(not {part})"


def implied(condition: Formula, consequence: Formula) -> Formula:
    return either([negated(condition), consequence])


def numeral(value: fmpq) -> str:
    size = f"{abs(value.p)}.0" if value.q == 1 else f"(/ {abs(value.p)}.0 {value.q}.0)"
    return f"(- {size})" if value < 0 else size


def spelled(polynomial: Sum, product: str = "*") -> str:
    def monomial(names: Monomial) -> str:
        return names[0] if len(names) == 1 else f"({product} {names[0]} {monomial(names[1:])})"

    terms = [
        numeral(x)
        if not names
        else monomial(names)
        if x == 1
        else f"(* {numeral(x)} {monomial(names)})"
        for names, x in polynomial.items()
    ]
    return f"(+ {' '.join(terms)} 0.0)"


class Atoms:
    """Names the atoms of one frame. `positive` unknowns are asserted so, and may be cancelled."""

    def __init__(self, positive: Collection[str] = ()) -> None:
        self.positive = positive
        self.table: dict[Formula, Atom] = {}
        self.met: dict[Formula, None] = {}
        """The names that have been asked for since this was last emptied."""
        self._names: dict[tuple[object, ...], Formula] = {}

    def equal(self, left: Any, right: Any) -> Formula:
        """Cross-multiplied, so it is right wherever no denominator is zero."""
        return self._atom("=", (term(left) - right).top)

    def above_zero(self, value: Any) -> Formula:
        value = term(value)
        return self._atom(">", multiplied(value.top, value.bottom))

    def meet(self, assumptions: Assumptions) -> Formula:
        """The unknowns are not negative, so terms of one sign have their signs by inspection."""

        def nonzero(polynomial: Sum) -> Formula:
            if len({x > 0 for x in polynomial.values()}) > 1:
                return negated(self._atom("=", polynomial))
            return either(
                both(self._atom(">", {(name,): ONE}) for name in names) for names in polynomial
            )

        def nonnegative(polynomial: Sum) -> Formula:
            if all(x > 0 for x in polynomial.values()):
                return TRUE
            return negated(self._atom(">", {names: -x for names, x in polynomial.items()}))

        return both(
            [*map(nonzero, assumptions.nonzero), *map(nonnegative, assumptions.nonnegative)]
        )

    def _cancelled(self, polynomial: Sum) -> Sum:
        first, *rest = polynomial
        if not (factors := [name for name in first if name in self.positive]):
            return polynomial
        shared = Counter(factors)
        for monomial in rest:
            shared &= Counter(monomial)
        if not shared:
            return polynomial
        return {tuple((Counter(m) - shared).elements()): x for m, x in polynomial.items()}

    def _atom(self, relation: str, polynomial: Sum) -> Formula:
        if not polynomial:
            return TRUE if relation == "=" else FALSE
        terms = sorted(self._cancelled(polynomial).items())
        (names, scale), *rest = terms
        if not names and not rest:
            return TRUE if relation == ">" and scale > 0 else FALSE
        if relation == ">":
            scale = abs(scale)
        if scale != 1:
            terms = [(names, x / scale) for names, x in terms]
        key = (relation, *[(names, int(x.p), int(x.q)) for names, x in terms])
        if (name := self._names.get(key)) is None:
            name = self._names[key] = f"t{len(self.table)}"
            self.table[name] = (relation, dict(terms))
        self.met[name] = None
        return name
