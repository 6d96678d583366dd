"""What all evaluators share: logic, finite spaces, and the primitives that are always exact."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from math import inf
from typing import Any, TypeVar

from flint import fmpq, fmpq_mat
from numpy import broadcast, ndarray

from cmm_props.arithmetic import cones, linear
from cmm_props.arithmetic import statements as s
from cmm_props.arithmetic.base import Deferring, Number, Undecidable
from cmm_props.arithmetic.evaluators.points import Points
from cmm_props.arithmetic.rationals import Matrix, rational, show
from cmm_props.arithmetic.ratios import LogRatio
from cmm_props.arithmetic.verdicts import (
    EXACT,
    NUMERIC,
    TRUE,
    Evidence,
    Verdict,
    conjunction,
    disjunction,
    equivalence,
    undecided,
)
from cmm_props.errors import InputError

TIE = undecided("too near zero to have a sign")
"""What an evaluator without exact numbers says of `positive(0)`. It takes it for x ≤ 0."""


def size_of(value: fmpq) -> float:
    """|value| as a float, which is infinite where it would overflow."""
    top, bottom = abs(int(value.p)), int(value.q)
    return top / bottom if top.bit_length() - bottom.bit_length() < 1000 else float("inf")


def _rationals(rows: Any) -> Matrix:
    return tuple(tuple(map(rational, row)) for row in rows)


def _is_plain(left: Any, right: Any) -> bool:
    """Whether these are equal vectors of rationals."""
    return bool(left) and {*map(type, left), *map(type, right)} == {fmpq} and left == right


def _exactly(truth: bool, reason: Callable[[], str]) -> Verdict:
    return TRUE[EXACT] if truth else Verdict(False, EXACT, Evidence(reason()))


@lru_cache(maxsize=256)
def _known(truth: bool | None, reason: str, grade: str) -> Verdict:
    return undecided(reason) if truth is None else Verdict(truth, grade, Evidence(reason))


T = TypeVar("T")


class LazyMap(Mapping[int, T]):
    """A mapping that computes each value when it is first asked for."""

    __slots__ = ("_compute", "_keys", "_values")

    def __init__(self, keys: Sequence[int], compute: Callable[[int], T]) -> None:
        self._keys, self._compute = keys, compute
        self._values: dict[int, T] = {}

    def __getitem__(self, key: int) -> T:
        if (value := self._values.get(key)) is None:
            if key not in self._keys:
                raise KeyError(key)
            value = self._values[key] = self._compute(key)
        return value

    def __iter__(self) -> Iterator[int]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


class Evaluator:
    """Turns statements into verdicts. One instance serves one case."""

    same_rationals: Verdict | None = None
    """The verdict on two equal tables of rationals, if it is known without looking at each."""

    def __init__(self) -> None:
        self.named: dict[str, Verdict] = {}
        """The verdict on each named statement decided so far."""
        self._decided: dict[s.Named, Verdict] = {}
        self.points = Points()
        """Where `almost_everywhere` is tried on ℝᵏ. `judge` takes them from the case."""
        self.irrational: Callable[[s.Statement], Verdict | None] = lambda statement: None
        """Decides a comparison of numbers of no arithmetic, such as those of a declared class."""

    def decide(self, statement: s.Statement) -> Verdict:
        rule = _RULES.get(type(statement)) or _RULES[type(s.checked(statement))]
        try:
            verdict: Verdict = getattr(self, rule)(statement)
        except Undecidable as error:
            return undecided(str(error))
        except ZeroDivisionError:
            return undecided("a division by zero: the statement has no meaning here")
        except InputError:
            if (found := self.irrational(statement)) is None:
                raise
            return found
        return verdict

    def release(self) -> None:
        """Forget all that was decided. It holds cycles, which are slow to collect."""
        self.named.clear()
        self._decided.clear()

    # What each evaluator supplies.

    def compare_rationals(self, left: fmpq, right: fmpq) -> Verdict:
        raise NotImplementedError

    def compare_numbers(self, left: Number, right: Number) -> Verdict:
        raise NotImplementedError

    def sign_of_number(self, value: Number) -> Verdict:
        """Whether a number of the evaluator's arithmetic is positive."""
        raise NotImplementedError

    def is_number(self, value: object) -> bool:
        """Whether this is a number of the evaluator's arithmetic, and not a plain rational."""
        raise NotImplementedError

    def shown(self, value: Number) -> Any:
        """A number of the evaluator's arithmetic, as evidence holds it."""
        return value

    def everywhere(self, statement: s.AlmostEverywhere) -> Verdict:
        """`almost_everywhere` on ℝᵏ."""
        raise NotImplementedError

    def unvarying(self, statement: s.Constant) -> Verdict:
        """`constant` on ℝᵏ."""
        raise NotImplementedError

    def _computed(self, statement: s.Computed) -> Verdict:
        raise NotImplementedError

    # Numbers.

    def compare(self, left: Any, right: Any) -> Verdict:
        if type(left) is fmpq and type(right) is fmpq:
            return self.compare_rationals(left, right)
        if type(left) is type(right) and self.is_number(left):
            return self.compare_numbers(left, right)
        if isinstance(left, Deferring) or isinstance(right, Deferring):
            if s.needs_arithmetic(left, right):
                return self.decide(s.equal(left, right))
            return self.compare_rationals(self._ratio(left), self._ratio(right))
        if type(left) is fmpq_mat and type(right) is fmpq_mat:
            if self.same_rationals is not None and left == right:
                return self.same_rationals
            if (left.nrows(), left.ncols()) == (right.nrows(), right.ncols()):
                pairs = linear.entries(left), linear.entries(right)
                return conjunction(map(self.compare_rationals, *pairs))
            return self.compare(left.entries(), right.entries())
        if type(left) is ndarray or type(right) is ndarray:
            return self.compare(*(x.tolist() if type(x) is ndarray else x for x in (left, right)))
        if self.is_number(left) or self.is_number(right):
            return self.compare_numbers(left, right)
        if isinstance(left, tuple | list) and isinstance(right, tuple | list):
            if len(left) != len(right):
                return _exactly(False, lambda: f"{show(left)} and {show(right)} differ in length")
            if self.same_rationals is not None and _is_plain(left, right):
                return self.same_rationals
            return conjunction(map(self.compare, left, right))
        return self.compare_rationals(rational(left), rational(right))

    @staticmethod
    def _ratio(logarithm: Any) -> fmpq:
        if isinstance(logarithm, LogRatio):
            return rational(logarithm.top) / rational(logarithm.bottom)
        return fmpq(1)

    def _equal(self, statement: s.Equal) -> Verdict:
        verdict = self.compare(left := statement.left, statement.right)
        if verdict.evidence.left is not None and isinstance(left, tuple | list):
            return verdict.at(vectors=(left, statement.right))
        return verdict

    def _positive(self, statement: s.Positive) -> Verdict:
        value = statement.value
        if type(value) is ndarray:
            return self.decide(s.all_of(map(s.positive, value.flat)))
        if self.is_number(value):
            return self.sign_of_number(value)
        return _exactly(rational(value) > 0, lambda: f"{value} is not positive")

    def _at_most(self, statement: s.AtMost) -> Verdict:
        if ndarray in (type(statement.left), type(statement.right)):
            pairs = broadcast(statement.left, statement.right)
            return self.decide(s.all_of(s.at_most(x, y) for x, y in pairs))
        excess = self.decide(statement.part)
        if excess.truth is None:
            return TRUE[NUMERIC] if excess is TIE else excess
        if not excess.truth:
            return TRUE[excess.grade].within(excess.margin)
        left, right = self._written(statement.left), self._written(statement.right)
        evidence = Evidence(left=left, right=right, relation=">")
        return Verdict(False, excess.grade, evidence, margin=excess.margin)

    def _written(self, value: Any) -> Any:
        if type(value) is LogRatio:
            return f"log({self._written(value.top / value.bottom)})"
        if type(value) is float:
            return "∞" if value == inf else "−∞"
        return self.shown(value) if self.is_number(value) else value

    # Logic.

    def _fact(self, statement: s.Fact) -> Verdict:
        return _known(statement.truth, statement.reason, statement.grade)

    def _all_of(self, statement: s.AllOf) -> Verdict:
        return conjunction(map(self.decide, statement.parts))

    def _any_of(self, statement: s.AnyOf) -> Verdict:
        return disjunction(map(self.decide, statement.parts))

    def _negation(self, statement: s.Negation) -> Verdict:
        verdict = self.decide(statement.part)
        if verdict.truth is None:
            return verdict
        reason = "the negated statement holds" if verdict.truth else ""
        evidence = Evidence(reason, verdict.evidence.names)
        return Verdict(not verdict.truth, verdict.grade, evidence, margin=verdict.margin)

    def _iff(self, statement: s.Iff) -> Verdict:
        return equivalence([self.decide(part) for part in statement.parts])

    def _part(self, body: Callable[[int], s.Statement], index: int) -> Verdict:
        """A part that has no value hides no other that is false."""
        try:
            return self.decide(body(index))
        except (Undecidable, ZeroDivisionError):  # raised while the part was being built
            return self.decide(s.Deferred(lambda: body(index)))

    def _for_each(self, statement: s.ForEach) -> Verdict:
        parts = LazyMap(statement.attributes, partial(self._part, statement.body))
        whole = conjunction(map(parts.__getitem__, statement.attributes))
        if not whole.truth:
            first = next(a for a in statement.attributes if parts[a].truth is whole.truth)
            whole = whole.at(attribute=first)
        return Verdict(whole.truth, whole.grade, whole.evidence, parts, whole.margin)

    def _named(self, statement: s.Named) -> Verdict:
        if statement not in self._decided:
            verdict = self.decide(statement.part)
            inner = () if verdict.truth else verdict.evidence.names
            verdict = verdict.at(names=(statement.name, *inner))
            if not statement.is_side:
                return verdict
            self._decided[statement] = self.named[statement.name] = verdict
        return self._decided[statement]

    def _labelled(self, statement: s.Labelled) -> Verdict:
        verdict = self.decide(statement.part)
        evidence = verdict.evidence
        if verdict.truth is False and statement.reason:
            return Verdict(False, verdict.grade, Evidence(statement.reason), margin=verdict.margin)
        if evidence.left is None or evidence.subjects:
            return verdict
        subjects = evidence.subjects
        if statement.subjects:
            subjects = {"a": evidence.attribute, "c": evidence.point, **statement.subjects}
        if evidence.sides or not any(statement.sides):
            return verdict.at(subjects=subjects)
        # Words without subjects speak of one entry, as in "a coefficient of".
        vectors = evidence.vectors if statement.subjects else None
        return verdict.at(subjects=subjects, sides=statement.sides, vectors=vectors)

    def _deferred(self, statement: s.Deferred) -> Verdict:
        return self.decide(statement.body())

    # Quantifiers. A difference on a null atom is no difference.

    def _on_atoms(self, atoms: list[int], judge: Callable[[int], Verdict]) -> Verdict:
        def verdicts() -> Iterator[Verdict]:
            for c in atoms:
                verdict = judge(c)
                yield verdict if verdict.truth else verdict.at(point=c)

        return conjunction(verdicts())

    def _almost_everywhere(self, statement: s.AlmostEverywhere) -> Verdict:
        if statement.domain.weights is None:
            return self.everywhere(statement)
        atoms = [c for c, weight in enumerate(statement.domain.weights) if weight]
        return self._on_atoms(atoms, partial(self._part, statement.body))

    def _constant(self, statement: s.Constant) -> Verdict:
        if statement.domain.weights is None:
            return self.unvarying(statement)
        atoms = [c for c, weight in enumerate(statement.domain.weights) if weight]
        first = statement.body(atoms[0])
        return self._on_atoms(atoms[1:], lambda c: self.compare(statement.body(c), first))

    # Primitives.

    def _has_rank(self, statement: s.HasRank) -> Verdict:
        rank = linear.rank(_rationals(statement.rows))
        return _exactly(rank == statement.rank, lambda: f"the rank is {rank}, not {statement.rank}")

    def _in_hull(self, statement: s.InHull) -> Verdict:
        rows = _rationals([*statement.points, statement.point])
        linear.shape(rows, "table of points")
        if statement.hull == "convex":
            weights = cones.convex_weights(rows[:-1], rows[-1])
        else:
            vectors = linear.lifted(rows) if statement.hull == "affine" else rows
            weights = linear.solve(vectors[:-1], vectors[-1])
        return _exactly(
            weights is not None,
            lambda: f"{show(rows[-1]):.200} is outside the {statement.hull} hull",
        )

    def _reducible(self, statement: s.Reducible) -> Verdict:
        simplices = [
            tuple(row for row, weight in zip(kernel, statement.weights, strict=True) if weight)
            for kernel in map(_rationals, statement.kernels)
        ]
        fault = cones.complex_fault(simplices)
        return _exactly(fault is None, lambda: str(fault))


_RULES = {
    kind: re.sub("(?=[A-Z])", "_", kind.__name__).lower()
    for kind in vars(s).values()
    if isinstance(kind, type) and issubclass(kind, s.Statement)
}
"""The method that decides each kind of statement: `_all_of` for `AllOf`."""
