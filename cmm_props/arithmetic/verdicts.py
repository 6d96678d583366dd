"""Verdicts: true, false or undecided, with a grade and evidence."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

from cmm_props.arithmetic.rationals import show

EXACT, CERTIFIED, NUMERIC = "exact", "certified", "numeric"
PROBABLE = "probable"
"""Certified, but for an identity that was tested at random points modulo a large prime."""
GRADES = (EXACT, CERTIFIED, PROBABLE, NUMERIC)
"""From the strongest to the weakest."""


def weakest(grades: Iterable[str]) -> str:
    return max({*grades}, key=GRADES.index, default=EXACT)


class Evidence(NamedTuple):
    """Where a statement failed, and by how much."""

    reason: str = ""
    names: tuple[str, ...] = ()
    attribute: int | None = None
    point: Any = None
    left: Any = None
    right: Any = None
    residual: float | None = None
    """|left − right|, where that is a number. It underflows to 0 below about 10⁻³²³."""
    sides: tuple[str, str] | None = None
    """What `left` and `right` are the values of. The second may be empty."""
    relation: str = "≠"
    """How `left` stands to `right`: ≠, or > where a bound fails."""
    subjects: Mapping[str, Any] | None = None
    """What fills the places in `sides`. See `labelled`."""
    vectors: tuple[Any, Any] | None = None
    """The two sequences, if `left` and `right` are their first entries that differ."""

    @property
    def plain_sides(self) -> tuple[str, str] | None:
        """`sides`, unless they have places that only a case can fill."""
        return None if "{" in "".join(self.sides or ()) else self.sides

    def inequality(self, left: str, right: str, sides: tuple[str, str] | None) -> str:
        """The two values, as written, each beside what it is the value of."""
        first, second = sides or ("", "")
        return " = ".join(filter(None, [first, f"{left} {self.relation} {right}", second]))

    def __str__(self) -> str:
        place = list(self.names)
        if self.attribute is not None:
            place.append(f"attribute {self.attribute}")
        if self.point is not None:
            place.append(f"concept {show(self.point)}")
        what = [self.reason] if self.reason else []
        if self.left is not None:
            gap = f" (off by {self.residual:.3g})" if self.residual else ""
            what.append(self.inequality(show(self.left), show(self.right), self.plain_sides) + gap)
        return ": ".join(filter(None, [", ".join(place), *what]))


NO_EVIDENCE = Evidence()


@dataclass(slots=True)
class Verdict:
    """Never changed once made. It is not frozen only because frozen classes are slow to build."""

    truth: bool | None
    grade: str = EXACT
    evidence: Evidence = NO_EVIDENCE
    parts: Mapping[int, "Verdict"] = field(default_factory=dict)
    """For `for_each`, the verdict at each attribute."""
    margin: float = inf
    """How far the inequalities in the statement are from changing the verdict."""

    def __bool__(self) -> bool:
        if self.truth is None:
            raise ValueError(f"an undecided verdict is neither true nor false: {self.evidence}")
        return self.truth

    def __str__(self) -> str:
        word = "undecided" if self.truth is None else f"{str(self.truth).lower()}, {self.grade}"
        return f"{word} ({self.evidence})" if str(self.evidence) else word

    def at(self, **where: Any) -> "Verdict":
        """The same verdict, with more of the evidence filled in."""
        evidence = tuple.__new__(Evidence, map(where.pop, Evidence._fields, self.evidence))
        assert not where, where  # as `_replace` would check, at three times the cost
        return Verdict(self.truth, self.grade, evidence, self.parts, self.margin)

    def within(self, margin: float) -> "Verdict":
        if margin == self.margin:
            return self
        return Verdict(self.truth, self.grade, self.evidence, self.parts, margin)


TRUE = {grade: Verdict(True, grade) for grade in GRADES}
FALSE = {grade: Verdict(False, grade) for grade in GRADES}


def undecided(reason: str) -> Verdict:
    return Verdict(None, NUMERIC, Evidence(reason))


def conjunction(verdicts: Iterable[Verdict]) -> Verdict:
    """Three-valued "and". Stops at the first false verdict."""
    result, margin = TRUE[EXACT], inf
    for verdict in verdicts:
        if verdict is result:
            continue
        if verdict.truth is False:
            return verdict
        if verdict.margin < margin:
            margin = verdict.margin
        if result.truth is None:
            continue
        if verdict.truth is None or GRADES.index(verdict.grade) > GRADES.index(result.grade):
            result = verdict
        elif verdict.grade == result.grade and verdict.evidence.reason:
            result = verdict  # keeps the name of a sufficient condition
    return result if margin is inf else result.within(margin)


def disjunction(verdicts: Iterable[Verdict]) -> Verdict:
    """Three-valued "or". Stops at the first true verdict."""
    failed = []
    for verdict in verdicts:
        if verdict.truth:
            return verdict
        failed.append(verdict)
    margin = min((verdict.margin for verdict in failed), default=inf)
    for verdict in failed:
        if verdict.truth is None:
            return verdict.within(margin)
    evidence = failed[-1].evidence if failed else Evidence("there is no candidate")
    return Verdict(False, weakest(verdict.grade for verdict in failed), evidence, margin=margin)


def equivalence(verdicts: list[Verdict]) -> Verdict:
    """Three-valued "all true or all false"."""
    true = [verdict for verdict in verdicts if verdict.truth]
    false = [verdict for verdict in verdicts if verdict.truth is False]
    if true and false:
        side = true[0].evidence.names[0] if true[0].evidence.names else "the other side"
        evidence = false[0].evidence
        evidence = evidence._replace(names=(f"{side} holds but this fails", *evidence.names))
        return Verdict(False, weakest([true[0].grade, false[0].grade]), evidence)
    margin = min([verdict.margin for verdict in verdicts], default=inf)
    for verdict in verdicts:
        if verdict.truth is None:
            return verdict.within(margin)
    return TRUE[weakest(verdict.grade for verdict in verdicts)].within(margin)
