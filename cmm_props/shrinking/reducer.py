"""The reducer: it takes any single edit that leaves a smaller counterexample, until none does.

An edit of the choice sequence works in every family. A finite case has its tables edited too, and
one that a stage of the further search made has its values edited.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

from flint import fmpq

from cmm_props.arithmetic import linear
from cmm_props.arithmetic.base import Undecidable
from cmm_props.errors import InputError
from cmm_props.families import registry
from cmm_props.model.caching import remembered
from cmm_props.model.cases.finite_cases import KINDS
from cmm_props.model.cases.kinds import Case, Pair
from cmm_props.model.choices import (
    Builder,
    Choices,
    ChoiceSequence,
    Infeasible,
    Request,
    SeededSource,
    Source,
)
from cmm_props.model.fingerprints import fingerprint
from cmm_props.model.values import leaves
from cmm_props.shrinking import choice_edits, table_edits, value_edits
from cmm_props.shrinking.tables import Tables
from cmm_props.solving.edits import has_closed_form
from cmm_props.solving.search import REFUSED

COARSE_REDRAWS = 10
"""Times `Effort.redraws`."""
MOST_VALUE_EDITS = 200


@dataclass(frozen=True)
class Effort:
    """Work is counted and never timed, so that a seed gives one result on every machine."""

    redraws: int
    """Fresh cases at each smaller size."""
    candidates: int
    """Cases that may be built from choices, and as many again from tables."""
    enumeration: int = 0
    """Partial cases that enumeration may judge."""


class Spent(BaseException):
    """The effort is used up. Hypothesis would take an `Exception` for a failure."""


def order(case: Case) -> tuple[int, ...]:
    """Smaller cases come first."""
    return remembered(case, "_order", None, lambda: tuple(case.size().values()))


def cost(case: Case) -> tuple[int, ...]:
    """The order, with ties going to what is easiest to read."""
    height = sum(abs(int(x.p)) + int(x.q) for x in leaves(case) if type(x) is fmpq)
    pure = case.model_class.modulation.fields().get("rows") == linear.identity(case.space.dim)
    uniform = len(set(case.space.weights or ())) < 2
    readable = (case.anchor in case.observed, case.is_trivial(), pure, uniform)
    return (*order(case), *(not x for x in readable), height)


def has_tables(builder: Builder, request: Request, kind: type[Case]) -> bool:
    """Whether any tables at all make a case that this builder might have been asked for."""
    return kind in KINDS and request.design is None and registry.draws_tables(builder)


class Reducer:
    """`best` is a case that `fails` accepts at every moment, so an interrupt loses nothing."""

    def __init__(
        self,
        builder: Builder,
        request: Request,
        case: Case,
        fails: Callable[[Case], bool],
        effort: Effort,
        stop: Callable[[], bool] = lambda: False,
    ) -> None:
        self.best, self.sequence = case, ChoiceSequence()
        self.settled = False
        """No single edit makes `best` smaller."""
        self._builder, self._fails, self._effort, self._stop = builder, fails, effort, stop
        self._fixed = self._request = request
        self._left = effort.candidates
        self._verdicts = {fingerprint(case): True}

    def _spend(self) -> None:
        self._left -= 1
        if self._left < 0 or self._stop():
            raise Spent

    def _accepts(self, case: Case) -> bool:
        if (mark := fingerprint(case)) not in self._verdicts:
            self._verdicts[mark] = self._fails(case)
        return self._verdicts[mark]

    def _allows(self, dim: int, attributes: int) -> bool:
        """Sizes that the caller has fixed stay fixed."""
        return (self._fixed.dim or dim, self._fixed.attributes or attributes) == (dim, attributes)

    def attempt(self, source: Source, **changes: int | None) -> bool:
        """Take the case of these choices, if it fails and is no larger."""
        self._spend()
        choices, request = Choices(source), replace(self._request, **changes)  # type: ignore[arg-type]
        try:
            case = self._builder(choices, request)
        except (Infeasible, InputError, Undecidable):  # such as a size that the family lacks
            return False
        if case != self.best and (order(case) > order(self.best) or not self._accepts(case)):
            return False
        self.best, self.sequence, self._request = case, choices.sequence, request
        return True

    def edit_choices(self, is_closed: Callable[[int, int], bool] = lambda *size: False) -> None:
        """Every edit that is kept lowers a size or a choice, so the passes come to an end.

        `is_closed` tells the sizes that are known to have no counterexample.
        """
        while self._drop():
            pass
        self._redraw(is_closed)
        while self._drop() or any([self.attempt(Source(x)) for x in self._lowerings()]):  # noqa: C419
            pass
        self.settled = True

    def _drop(self) -> bool:
        """Drop one concept, dimension or attribute."""
        dim, count = before = order(self.best)[:2]
        for noun, size, k, n in (
            ("concept", dim, dim - 1, count),
            ("attribute", count, dim, count - 1),
        ):
            tried: list[ChoiceSequence] = []
            for gone in reversed(range(size)) if size > 1 and self._allows(k, n) else ():
                if (sequence := choice_edits.without(self.sequence, noun, gone)) not in tried:
                    tried.append(sequence)
                    kept = self.attempt(Source(sequence), dim=k, attributes=n)
                    if kept and order(self.best)[:2] < before:
                        return True
        return False

    def _redraw(self, is_closed: Callable[[int, int], bool]) -> None:
        """Try each smaller size afresh, since a small counterexample may be near no large one."""
        dim, count = before = order(self.best)[:2]
        for k, n in product(range(1, dim + 1), range(1, max(count, 3) + 1)):
            if (k, n) < before and is_closed(k, n):
                continue
            seeded = map(SeededSource, range(self._effort.redraws))
            for source in (Source(self.sequence), Source(), *seeded):
                if (k, n) >= before or self._left < self._effort.candidates // 3:
                    return
                if not self._allows(k, n) or self.attempt(source, dim=k, attributes=n, region=None):
                    break
            if order(self.best)[:2] < before:
                return

    def redraw_coarsely(self) -> bool:
        """Draw one size lower, where that is several attributes fewer, as a factor less is.

        No single edit then comes near a smaller counterexample, so it takes many draws.
        """
        (dim, size), self._left = order(self.best)[:2], self._effort.candidates
        if not (2 < size < self.best.attributes.count and self._allows(dim, size - 1)):
            return False
        seeded = map(SeededSource, range(COARSE_REDRAWS * self._effort.redraws))
        return any(self.attempt(x, dim=dim, attributes=size - 1, region=None) for x in seeded)

    def _lowerings(self) -> Iterator[ChoiceSequence]:
        for label, size in [(label, len(made)) for label, made in self.sequence.items()]:
            if sum(isinstance(x, int) and x > 0 for x in self.sequence.get(label, ())) > 1:
                yield choice_edits.capped(self.sequence, {label: 0})
            for position in range(size):
                before = self.sequence
                for sequence in choice_edits.lowered(before, label, position):
                    if self.sequence is before:
                        yield sequence

    def observe_anchor(self) -> None:
        """Move an anchor that is not observed to an attribute that is, if the failure allows."""
        best = self.best
        for a in best.observed if best.anchor not in best.observed else ():
            with suppress(InputError, Undecidable):
                case = best.replace(attributes=best.attributes.replace(anchor=a))
                if self._accepts(case):
                    self.best = case
                    return

    def edit_values(self) -> None:
        """For a case that no choice sequence built. Each edit that is kept lowers its cost."""
        self._left, before = min(self._effort.candidates, MOST_VALUE_EDITS), None
        while isinstance(self.best, Pair) and self.best is not before:
            before = self.best
            for edit in value_edits.smaller(before):
                with suppress(*REFUSED):
                    case = edit(self.best)
                    if self._allows(*order(case)[:2]) and cost(case) < cost(self.best):
                        self._spend()
                        self.best = case if self._accepts(case) else self.best
        self.settled = self.best is before and has_closed_form(self.best)

    def edit_tables(self, case: Case) -> None:
        """Go on from a finite case that `fails` accepts."""
        self.best, self.settled, self._left = case, False, self._effort.candidates
        tried: set[Tables] = set()
        while self._improve(tried):
            pass
        self.settled = True

    def _improve(self, tried: set[Tables]) -> bool:
        price = cost(self.best)
        for tables in table_edits.neighbours(self.best):
            if tables in tried:
                continue
            tried.add(tables)
            self._spend()
            try:
                case = tables.case()
            except (InputError, Undecidable):
                continue
            if self._allows(*order(case)[:2]) and cost(case) < price and self._accepts(case):
                self.best = case
                return True
        return False
