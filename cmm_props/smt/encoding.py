"""Statements as formulas. This stands where an evaluator does, and reads the same statements."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, count
from operator import mul
from typing import Any

from cmm_props.arithmetic import linear
from cmm_props.arithmetic import statements as s
from cmm_props.arithmetic.base import Number, Undecidable
from cmm_props.arithmetic.evaluators.rigorous import is_true
from cmm_props.arithmetic.ratios import LogRatio
from cmm_props.smt.formulas import FALSE, TRUE, Atoms, Formula, both, either, implied, negated
from cmm_props.smt.terms import (
    NotPolynomial,
    SolverArithmetic,
    Term,
    assume_nonzero,
    assuming,
    term,
)

Rows = Sequence[Sequence[Number]]


MOST_FOR_MINORS = 6


def _determinant(rows: Rows) -> Term:
    if not rows:
        return term(1)
    minors = ([(*row[:i], *row[i + 1 :]) for row in rows[1:]] for i in range(len(rows)))
    return sum((_determinant(m) * rows[0][i] * (-1) ** i for i, m in enumerate(minors)), term(0))


def _has_unknowns(rows: Rows) -> bool:
    return any(type(x) is Term for row in rows for x in row)


class Encoder:
    """Each formula is true exactly where the exact evaluator finds its statement true.

    Where a part has no value, as when it divides by zero, a Boolean unknown stands for it. So if
    the formulas have no solution, no case is a counterexample, whatever such a part is taken to
    mean. A `total` claim is one whose premises give every part a value.

    With `laws`, an asserted Definition 3 is weakened to what it says of those laws, which is all
    that a proof needs. They are pairs of a law under the first kernel and one under the second.
    """

    def __init__(
        self,
        atoms: Atoms,
        laws: Sequence[tuple[Sequence[Number], ...]] | None,
        spend: Callable[[], None],
        *,
        total: bool,
        label: str,
    ) -> None:
        self.atoms, self.laws, self._spend, self._total = atoms, laws, spend, total
        self._label = label  # sets its own unknowns apart from those of other statements
        self.auxiliary: list[str] = []
        """Unknowns that stand for the "there is" of an asserted statement."""
        self.valueless: dict[str, Formula] = {}
        """The Boolean unknowns, each with a formula that keeps a solution from leaning on it."""
        self.weakened = False
        self._fresh = count()
        self._named: dict[tuple[s.Named, bool | None], Formula] = {}

    def encode(self, statement: s.Statement, wanted: bool | None) -> Formula:
        """`wanted` is the truth value that helps a solution, or None under an equivalence."""
        self._spend()
        statement = s.checked(statement)
        match statement:
            case s.Equal():
                return self._partial(wanted, self._equal, statement.left, statement.right)
            case s.Positive():
                return self._partial(wanted, self._positive, statement)
            case s.Fact(truth=None):
                raise NotPolynomial(f"it has a part that nothing decides: {statement.reason}")
            case s.Fact():
                return TRUE if statement.truth else FALSE
            case s.AllOf():
                return both(self.encode(part, wanted) for part in statement.parts)
            case s.ForEach(attributes, at):
                return both(self._built(wanted, at, a) for a in attributes)
            case s.AnyOf():
                return either(self.encode(part, wanted) for part in statement.parts)
            case s.Negation():
                return negated(self.encode(statement.part, None if wanted is None else not wanted))
            case s.Iff():
                sides = [self.encode(part, None) for part in statement.parts]
                return both(f"(= {sides[0]} {side})" for side in sides if side != sides[0])
            case s.Named():
                if (statement, wanted) not in self._named:
                    self._named[statement, wanted] = self.encode(statement.part, wanted)
                return self._named[statement, wanted]
            case s.Labelled():
                return self.encode(statement.part, wanted)
            case s.Deferred():
                return self._built(wanted, statement.body)
            case s.Computed():
                return self._built(wanted, statement.body, SolverArithmetic())
            case s.AlmostEverywhere():
                atoms = self._carrier(statement.domain.weights)
                return both(self._built(wanted, statement.body, c) for c in atoms)
            case s.Constant():
                return self._partial(wanted, self._constant, statement)
            case s.HasRank() if _has_unknowns(statement.rows):
                rows, rank = statement.rows, statement.rank
                return both([self._rank_from(rows, rank), negated(self._rank_from(rows, rank + 1))])
            case s.InHull() if _has_unknowns([statement.point, *statement.points]):
                linear.shape([statement.point, *statement.points], "table of points")
                return self._in_hull(statement) if wanted else self._in_hull_by_minors(statement)
            case s.Reducible():
                return self._reducible(statement, asserted=bool(wanted))
        return TRUE if is_true(statement) else FALSE

    def _built(self, wanted: bool | None, body: Callable[..., Any], *arguments: Any) -> Formula:
        return self._partial(wanted, lambda: self.encode(body(*arguments), wanted))

    def _partial(self, wanted: bool | None, make: Callable[..., Formula], *parts: Any) -> Formula:
        """`make(*parts)` where what it assumed holds, and elsewhere a new Boolean unknown."""
        if self._total:
            return make(*parts)
        try:
            with assuming() as assumptions:
                formula = make(*parts)
            has_value = self.atoms.meet(assumptions)
        except ZeroDivisionError:
            formula = has_value = FALSE
        if has_value == TRUE:
            return formula
        name = f"u{self._label}_{len(self.valueless)}"
        self.valueless[name] = has_value if wanted is None else negated(name) if wanted else name
        return f"(ite {has_value} {formula} {name})"

    def _positive(self, statement: s.Positive) -> Formula:
        if not self._total:
            assume_nonzero(statement.unless)
        return self.atoms.above_zero(statement.value)

    def _constant(self, statement: s.Constant) -> Formula:
        first, *rest = map(statement.body, self._carrier(statement.domain.weights))
        return both(self._equal(value, first) for value in rest)

    def _carrier(self, weights: Sequence[Number] | None) -> list[int]:
        """Each instance fixes which atoms are null."""
        if weights is None:
            raise NotPolynomial("it ranges over ℝᵏ, and not over a finite space")
        signs = list(map(self.atoms.above_zero, weights))
        if not set(signs) <= {TRUE, FALSE}:
            raise NotPolynomial("it ranges over a space whose null atoms depend on the weights")
        return [c for c, sign in enumerate(signs) if sign == TRUE]

    def _equal(self, left: Any, right: Any) -> Formula:
        if type(left) is Term and type(right) is Term:
            return self.atoms.equal(left, right)
        if isinstance(left, tuple | list) and isinstance(right, tuple | list):
            return both(map(self._equal, left, right)) if len(left) == len(right) else FALSE
        if s.needs_arithmetic(left, right):
            return self.encode(s.equal(left, right), None)
        if isinstance(left, LogRatio) or isinstance(right, LogRatio):
            (a, b), (c, d) = map(self._ratio, (left, right))
            return self.atoms.equal(term(a) * d, term(c) * b)
        return self.atoms.equal(left, right)

    def _ratio(self, logarithm: Any) -> tuple[Number, Number]:
        if isinstance(logarithm, LogRatio):
            if not self._total:
                assume_nonzero(logarithm.bottom)
            return logarithm.top, logarithm.bottom
        return 1, 1

    def _exists(self, size: int, body: Callable[[list[Term]], Formula]) -> Formula:
        """Only where asserted: atoms are defined outside any binder, so none holds a bound name."""
        names = [f"x{self._label}_{next(self._fresh)}" for _ in range(size)]
        self.auxiliary += names
        return body(list(map(Term.unknown, names)))

    def _minor(self, rows: Rows, columns: Sequence[int]) -> Term:
        self._spend()
        if len(rows) > MOST_FOR_MINORS:
            raise Undecidable(
                f"the statement needs minors of size {len(rows)}, "
                f"and the limit is {MOST_FOR_MINORS}"
            )
        return _determinant([[row[i] for i in columns] for row in rows])

    def _rank_from(self, rows: Rows, rank: int) -> Formula:
        """The rank is at least this: some minor is not zero."""
        return either(
            negated(self.atoms.equal(self._minor(chosen, columns), 0))
            for chosen in combinations(rows, rank)
            for columns in combinations(range(len(rows[0])), rank)
        )

    def _in_hull(self, statement: s.InHull) -> Formula:
        def combination(weights: list[Term]) -> Iterator[Formula]:
            for i, x in enumerate(statement.point):
                pairs = zip(weights, statement.points, strict=True)
                yield self.atoms.equal(sum(w * point[i] for w, point in pairs), x)
            if statement.hull != "linear":
                yield self.atoms.equal(sum(weights), 1)
            if statement.hull == "convex":
                yield from (negated(self.atoms.above_zero(-w)) for w in weights)

        return self._exists(len(statement.points), lambda w: both(combination(w)))

    def _in_hull_by_minors(self, statement: s.InHull) -> Formula:
        """Some independent points suffice (Carathéodory), and Cramer's rule gives their weights."""
        lift = () if statement.hull == "linear" else (1,)
        target, *points = ((*lift, *row) for row in (statement.point, *statement.points))

        def combination(chosen: Rows, columns: Sequence[int]) -> Iterator[Formula]:
            scale = self._minor(chosen, columns)
            yield negated(self.atoms.equal(scale, 0))
            swapped = ([*chosen[:i], target, *chosen[i + 1 :]] for i in range(len(chosen)))
            weights = [self._minor(rows, columns) for rows in swapped]
            for x, *entries in zip(target, *chosen, strict=True):
                yield self.atoms.equal(sum(map(mul, weights, entries)), scale * x)
            if statement.hull == "convex":
                yield from (negated(self.atoms.above_zero(-w * scale)) for w in weights)

        return either(
            both(combination(chosen, columns))
            for size in range(min(len(points), len(target)) + 1)
            for chosen in combinations(points, size)
            for columns in combinations(range(len(target)), size)
        )

    def _reducible(self, statement: s.Reducible, *, asserted: bool) -> Formula:
        carrier = self._carrier(statement.weights)
        simplices = [[kernel[c] for c in carrier] for kernel in statement.kernels]
        if not any(map(_has_unknowns, simplices)):
            return TRUE if is_true(s.reducible(simplices, [1] * len(carrier))) else FALSE
        if asserted and self.laws is not None and len(simplices) == 2:
            self.weakened = True
            distinct = (
                negated(self._equal(*two)) for rows in simplices for two in combinations(rows, 2)
            )
            return both([*distinct, *(self._injective(statement, *pair) for pair in self.laws)])
        if not asserted and len(simplices) > 1:
            raise NotPolynomial("Definition 3 of unknown kernels can be assumed, but not tested")
        independent = (self._rank_from(rows, len(rows)) for rows in simplices)
        apart = (self._apart(*two) for two in combinations(simplices, 2))
        return both([*independent, *apart])

    def _apart(self, first: Rows, second: Rows) -> Formula:
        """Two simplices meet in a shared face exactly when a plane holds it and parts the rest."""

        def sides(normal: list[Term]) -> Iterator[Formula]:
            for sign, own, other in ((1, first, second), (-1, second, first)):
                for row in own:
                    height = sum(n * x for n, x in zip(normal, row, strict=True)) * sign
                    shared = either(self._equal(row, vertex) for vertex in other)
                    on, off = self.atoms.equal(height, 0), self.atoms.above_zero(height)
                    yield f"(ite {shared} {on} {off})"

        return self._exists(len(first[0]), lambda normal: both(sides(normal)))

    def _injective(self, statement: s.Reducible, *laws: Sequence[Number]) -> Formula:
        """Two laws ≪ ν with the same features put the same mass on each row of the kernels."""
        carrier, kernels = self._carrier(statement.weights), statement.kernels
        dominated = (
            self._equal(x, 0) for law in laws for c, x in enumerate(law) if c not in carrier
        )
        features = [
            [
                sum(x * y for x, y in zip(law, column, strict=True))
                for column in zip(*kernel, strict=True)
            ]
            for law, kernel in zip(laws, kernels, strict=True)
        ]

        def matched(own: int, c: int) -> Iterator[Formula]:
            twins = {d: self._equal(kernels[own][c], kernels[1 - own][d]) for d in carrier}
            yield implied(self.atoms.above_zero(laws[own][c]), either(twins.values()))
            for d, twin in twins.items():
                yield implied(twin, self._equal(laws[own][c], laws[1 - own][d]))

        masses = both(part for own in (0, 1) for c in carrier for part in matched(own, c))
        return implied(both([*dominated, self._equal(*features)]), masses)
