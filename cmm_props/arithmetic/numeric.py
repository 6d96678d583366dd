"""The mpmath evaluator. Its verdicts on numbers are evidence, never proof."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import ceil, log2

from flint import fmpq

from cmm_props.arithmetic import statements as s
from cmm_props.arithmetic.base import Number, Point, Undecidable
from cmm_props.arithmetic.evaluator import POINTS, Evaluator, probe, size_of
from cmm_props.arithmetic.precise import PreciseArithmetic
from cmm_props.arithmetic.rationals import rational
from cmm_props.arithmetic.verdicts import NUMERIC, TRUE, Evidence, Verdict, conjunction, undecided

DIGITS = 50
FEWEST_DIGITS = 30
"""Fewer digits save no time, so a request for fewer gets this many."""
GUARD_BITS = 100
LEVELS = 4
"""An unclear comparison is tried at this many precisions, each twice the last."""


def tolerance_bits(digits: int) -> int:
    """Two numbers agree when they differ by less than 2 to the minus this: 15 digits to spare."""
    return ceil((digits + 15) * log2(10))


@lru_cache(maxsize=64)
def _tolerances(ar_context: Number, bits: int) -> tuple[Number, fmpq]:
    return ar_context.ldexp(1, -bits), fmpq(1, 1 << bits)


class _Shown:
    """A number that prints to 20 digits. Printing is slow, and most evidence is never read."""

    def __init__(self, value: Number) -> None:
        self.value = value

    def __repr__(self) -> str:
        return str(self.value.context.nstr(self.value, 20))


class NumericEvaluator(Evaluator):
    """Agreement is to `digits` digits at `points` points. A difference must survive a doubling."""

    same_rationals = TRUE[NUMERIC]

    def __init__(self, digits: int = DIGITS, points: int = POINTS) -> None:
        super().__init__()
        self.digits, self.points = max(digits, FEWEST_DIGITS), points
        self._needed_bits = ceil(self.digits * log2(10))
        self._ar = PreciseArithmetic(self._needed_bits + GUARD_BITS)
        self._levels = [self._ar]
        self._tolerance, self._relative = _tolerances(self._ar.context, tolerance_bits(self.digits))
        self._probes: dict[tuple[int, int, int], Point] = {}
        self._depth = 0
        self._gaps: list[Number] | None = None  # the differences seen in the current pass

    def is_number(self, value: object) -> bool:
        return type(value) is self._ar.context.mpf

    def compare_rationals(self, left: fmpq, right: fmpq) -> Verdict:
        # Converting a rational keeps its relative accuracy, so no second precision is needed.
        if left == right or abs(left - right) < self._relative * abs(left):
            return TRUE[NUMERIC]
        evidence = Evidence(left=left, right=right, residual=size_of(left - right))
        return Verdict(False, NUMERIC, evidence)

    def compare_numbers(self, left: Number, right: Number) -> Verdict:
        if type(left) is not type(right):
            left, right = self._lifted(left), self._lifted(right)
        if left._mpf_ == right._mpf_ and left._mpf_[1]:  # NaN and infinity have no mantissa
            return TRUE[NUMERIC]
        gap = abs(left - right)
        if gap < self._tolerance:
            return TRUE[NUMERIC]
        self._note(gap)
        evidence = Evidence(left=_Shown(left), right=_Shown(right), residual=float(gap))
        return Verdict(False, NUMERIC, evidence)

    def sign_of_number(self, value: Number) -> Verdict:
        if abs(value) < self._tolerance:
            return undecided("too near zero to have a sign")
        self._note(abs(value))
        if value > 0:
            return TRUE[NUMERIC]
        return Verdict(False, NUMERIC, Evidence(f"{self._ar.context.nstr(value, 20)} is negative"))

    def everywhere(self, statement: s.AlmostEverywhere) -> Verdict:
        return self._at_probes(statement.domain.dim, 0, lambda c: self.decide(statement.body(c)))

    def unvarying(self, statement: s.Constant) -> Verdict:
        def judge(c: Point) -> Verdict:
            first = self._probe(len(c), 0)
            reference = first.once(statement, "value", lambda: statement.body(first))
            return self.compare(statement.body(c), reference)

        return self._at_probes(statement.domain.dim, 1, judge)

    def _computed(self, statement: s.Computed) -> Verdict:
        return self._settled(lambda: self.decide(statement.body(self._ar)))

    def _lifted(self, value: Number) -> Number:
        return value if self.is_number(value) else self._ar.number(rational(value))

    def _note(self, gap: Number) -> None:
        if not self._ar.context.isfinite(gap):
            raise Undecidable("a value is NaN or infinite")
        if self._gaps is not None:
            self._gaps.append(gap)

    def _probe(self, dim: int, index: int) -> Point:
        # A nested quantifier takes other points than the one around it.
        key = (dim, index + self._depth * self.points, self._ar.bits)
        if key not in self._probes:
            self._probes[key] = Point(self._ar, self._ar.numbers(probe(*key[:2])))
        return self._probes[key]

    def _at_probes(self, dim: int, start: int, judge: Callable[[Point], Verdict]) -> Verdict:
        def verdicts() -> Iterator[Verdict]:
            yield TRUE[NUMERIC]
            for index in range(start, self.points):
                verdict = self._settled(lambda: judge(self._probe(dim, index)))  # noqa: B023
                if not verdict.truth:
                    verdict = verdict.at(point=probe(dim, index + self._depth * self.points))
                yield verdict

        self._depth += 1
        try:
            return conjunction(verdicts())
        finally:
            self._depth -= 1

    def _settled(self, judge: Callable[[], Verdict]) -> Verdict:
        """Raise the precision until it covers the terms, and every difference has come twice."""
        if self._gaps is not None:
            return judge()  # an enclosing call is doing so already
        before: list[Number] = []
        try:
            for level in range(LEVELS):
                if level == len(self._levels):
                    self._levels.append(PreciseArithmetic(2 * self._levels[-1].bits))
                gaps: list[Number] = []
                self._ar, self._gaps = self._levels[level], gaps
                verdict = judge()
                covered = self._ar.bits - self._needed_bits >= 2 * self._ar.magnitude
                if covered and not gaps:
                    return verdict
                stable = len(gaps) == len(before) and all(
                    abs(new - old) * 1024 < new for new, old in zip(gaps, before, strict=True)
                )
                if covered and stable:
                    return verdict
                before = gaps
            return undecided(f"still unclear at {self._ar.bits} bits")
        finally:
            self._ar, self._gaps = self._levels[0], None
