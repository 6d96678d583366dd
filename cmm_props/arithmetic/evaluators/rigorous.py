"""The evaluators whose verdicts are proofs: exact arithmetic, and Arb where that cannot tell."""

from collections.abc import Callable, Iterator
from typing import Any

from flint import arb, fmpq

from cmm_props.arithmetic import statements as s
from cmm_props.arithmetic.approximate.ball import BallArithmetic
from cmm_props.arithmetic.base import Deferring, Number, Point, Undecidable
from cmm_props.arithmetic.evaluators.base import Evaluator, size_of
from cmm_props.arithmetic.evaluators.points import POINTS, Points, rounded
from cmm_props.arithmetic.exact import FEW_SYMBOLS, ExactArithmetic, NeedsMoreSymbols
from cmm_props.arithmetic.precision import precision
from cmm_props.arithmetic.quadratics import Quadratic
from cmm_props.arithmetic.rationals import Vector, rational
from cmm_props.arithmetic.symbolic import Symbolic
from cmm_props.arithmetic.verdicts import (
    CERTIFIED,
    EXACT,
    TRUE,
    Evidence,
    Verdict,
    conjunction,
    undecided,
)

BALL_BITS = (128, 512, 2048)


def _waits(value: Any) -> bool:
    """Whether it is, or holds, a number that belongs to no arithmetic yet."""
    return (
        any(map(_waits, value)) if isinstance(value, tuple | list) else isinstance(value, Deferring)
    )


def _first_false(
    points: Iterator[Vector], judge: Callable[[Vector, bool], Verdict]
) -> tuple[Vector, Verdict] | None:
    verdicts = ((where, judge(where, True)) for where in points)
    return next((found for found in verdicts if found[1].truth is False), None)


class _Rigorous(Evaluator):
    same_rationals = TRUE[EXACT]

    def compare_rationals(self, left: fmpq, right: fmpq) -> Verdict:
        if left == right:
            return TRUE[EXACT]
        evidence = Evidence(left=left, right=right, residual=size_of(left - right))
        return Verdict(False, EXACT, evidence)


class ExactEvaluator(_Rigorous):
    """Decides for all concepts at once, at a point whose coordinates are variables.

    Two rational functions agree everywhere or almost nowhere, so one such point is enough.
    """

    def __init__(self) -> None:
        super().__init__()
        self._ar = ExactArithmetic(FEW_SYMBOLS)
        self._points: dict[tuple[int, int], Point] = {}
        self._depth = 0
        self._inside = False  # of a statement that has been handed numbers of `_ar`

    def release(self) -> None:
        super().release()
        self._ar.forget()

    def is_number(self, value: object) -> bool:
        return isinstance(value, Symbolic)

    def compare_numbers(self, left: Number, right: Number) -> Verdict:
        if type(left) is Quadratic and left.is_plainly(right):
            return TRUE[EXACT]
        if not isinstance(left, Symbolic) or not isinstance(right, Symbolic):
            left, right = (x if isinstance(x, Symbolic) else rational(x) for x in (left, right))
        difference = left - right
        if truth := difference.is_zero():
            return TRUE[EXACT]
        return self._verdict(truth, difference, left, right)

    def sign_of_number(self, value: Number) -> Verdict:
        if (sign := value.sign()) is None:
            return undecided("exact arithmetic does not decide the sign of a function")
        return (
            TRUE[EXACT] if sign > 0 else Verdict(False, EXACT, Evidence(f"{value} is not positive"))
        )

    def everywhere(self, statement: s.AlmostEverywhere) -> Verdict:
        if not self._inside:
            return self._outermost(statement, self.everywhere)
        return self._generically(statement.domain.dim, lambda c: self.decide(statement.body(c)))

    def unvarying(self, statement: s.Constant) -> Verdict:
        if not self._inside:
            return self._outermost(statement, self.unvarying)
        dim = statement.domain.dim

        def judge(c: Point) -> Verdict:
            value = statement.body(c)
            # A value that may depend on an enclosing point is compared with that at a second one.
            if self._depth > 1 or _waits(value):
                return self.compare(value, statement.body(self._ar.generic_point(dim)))
            return self._is_constant(value)

        return self._generically(dim, judge)

    def _computed(self, statement: s.Computed) -> Verdict:
        if not self._inside:
            return self._outermost(statement, self._computed)
        return self.decide(statement.body(self._ar))

    def _outermost(self, statement: s.Statement, rule: Callable[[Any], Verdict]) -> Verdict:
        """No number is in use out here, so the statement can be tried again in another way."""
        self._inside = True
        try:
            try:
                return rule(statement)
            except NeedsMoreSymbols:
                self._ar, self._points = ExactArithmetic(), {}
                return rule(statement)
        except Undecidable as error:
            return undecided(str(error))
        finally:
            self._inside = False

    def _is_constant(self, value: Any) -> Verdict:
        if isinstance(value, tuple | list):
            return conjunction(map(self._is_constant, value))
        if not isinstance(value, Symbolic):
            rational(value)
            return TRUE[EXACT]
        return self._verdict(value.is_constant(), value, value, "a constant")

    @staticmethod
    def _verdict(truth: bool | None, difference: Symbolic, left: Number, right: Any) -> Verdict:
        if truth is None:
            return undecided("exact arithmetic cannot compare these transcendental values")
        if truth:
            return TRUE[EXACT]
        size = difference.largest_coefficient()
        residual = None if size is None else size_of(size)
        return Verdict(False, EXACT, Evidence(left=left, right=right, residual=residual))

    def _generically(self, dim: int, judge: Callable[[Point], Verdict]) -> Verdict:
        key = (dim, self._depth)
        if key not in self._points:
            self._points[key] = self._ar.generic_point(dim)
        self._depth += 1
        try:
            return judge(self._points[key])
        finally:
            self._depth -= 1


class BallEvaluator(_Rigorous):
    """Certifies strict inequalities, never an equality. Use it inside `precision(bits)`.

    A ball that excludes zero at a point where both sides are continuous shows that they differ on
    a set of positive measure. Every formula of the arithmetic is continuous where it is finite.
    """

    def __init__(self, bits: int, points: Points | None = None) -> None:
        super().__init__()
        self.points = points or self.points
        self.overlapped = False
        """Whether a comparison was unclear, so that more bits might settle the statement."""
        self._ar = BallArithmetic(bits)
        self._depth = 0

    def is_number(self, value: object) -> bool:
        return type(value) is arb

    def shown(self, value: Number) -> Any:
        return value.str(20)

    def compare_numbers(self, left: Number, right: Number) -> Verdict:
        left, right = (x if type(x) is arb else arb(rational(x)) for x in (left, right))
        gap = left - right
        if not gap.is_finite() or gap.contains(0):
            self.overlapped = True
            return undecided("the balls overlap")
        evidence = Evidence(left=left.str(20), right=right.str(20), residual=abs(float(gap.mid())))
        return Verdict(False, CERTIFIED, evidence)

    def sign_of_number(self, value: Number) -> Verdict:
        if not value.is_finite() or value.contains(0):
            self.overlapped = True
            return undecided("the ball contains zero")
        margin = min(abs(float(value.mid())), 1e300)
        if value > 0:
            return Verdict(True, CERTIFIED, margin=margin)
        return Verdict(False, CERTIFIED, Evidence(f"{value.str(20)} is negative"), margin=margin)

    def everywhere(self, statement: s.AlmostEverywhere) -> Verdict:
        return self._refute(statement.domain.dim, lambda c: self.decide(statement.body(c)))

    def unvarying(self, statement: s.Constant) -> Verdict:
        dim = statement.domain.dim
        first = Point(self._ar, self._ar.numbers(self.points.fresh(dim, -5 - self._depth)))
        reference = statement.body(first)
        return self._refute(dim, lambda c: self.compare(statement.body(c), reference))

    def _computed(self, statement: s.Computed) -> Verdict:
        return self.decide(statement.body(self._ar))

    def _refute(self, dim: int, judge: Callable[[Point], Verdict]) -> Verdict:
        def at(where: Vector, remote: bool = False) -> Verdict:
            overlapped = self.overlapped
            try:
                return judge(Point(self._ar, list(map(arb, where))))
            except (Undecidable, ZeroDivisionError) as error:
                return undecided(str(error))
            finally:
                self.overlapped = overlapped if remote else self.overlapped

        if self._depth:  # inside another quantifier, whose points these must not be
            fresh = (self.points.fresh(dim, i + 200 * self._depth) for i in range(POINTS))
            tried: Iterator[tuple[Vector, Verdict]] = ((where, at(where)) for where in fresh)
        else:
            tried = self.points.search(dim, POINTS, at)
        self._depth += 1
        try:
            for where, verdict in tried:
                if verdict.truth is False:
                    while simpler := _first_false(rounded(where), at):
                        where, verdict = simpler
                    self.points.found[where] = None
                    return Verdict(False, CERTIFIED, verdict.evidence).at(point=where)
        finally:
            self._depth -= 1
        return undecided("balls cannot show that a statement holds almost everywhere")


class CertifyingEvaluator(ExactEvaluator):
    """Exact wherever that decides, and balls of rising precision elsewhere."""

    def _outermost(self, statement: s.Statement, rule: Callable[[Any], Verdict]) -> Verdict:
        verdict = super()._outermost(statement, rule)
        if verdict.truth is not None:
            return verdict
        points = self.points
        for bits in BALL_BITS:
            balls = BallEvaluator(bits, points)
            with precision(bits):
                enclosed = balls.decide(statement)
            if enclosed.truth is not None:
                return enclosed
            if not balls.overlapped:
                break
            points = points.briefly()
        return verdict


def is_true(statement: s.Statement) -> bool:
    """The rigorous truth of a statement. Raises `Undecidable` where there is none."""
    verdict = CertifyingEvaluator().decide(statement)
    if verdict.truth is None:
        raise Undecidable(str(verdict.evidence))
    return verdict.truth
