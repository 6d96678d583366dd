"""Making a counterexample least: Hypothesis first, then the reducer, then enumeration."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import count
from random import Random

from hypothesis import Phase, Verbosity, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from cmm_props.claims.catalogue import is_symmetric
from cmm_props.families import registry
from cmm_props.model.cases.kinds import Case
from cmm_props.model.choices import Builder, ChoiceSequence, Request, Source
from cmm_props.properties.claim import Claim
from cmm_props.shrinking import choice_edits, scopes
from cmm_props.shrinking.enumeration import Enumerator, Unsettled
from cmm_props.shrinking.reducer import Effort, Reducer, Spent, has_tables, order
from cmm_props.smt.bounds import is_plainly_closed
from cmm_props.witnesses.witness import LOCALLY_MINIMAL, MINIMAL_IN_SCOPE, SHRUNK

BRIEF = Effort(redraws=20, candidates=1500)
THOROUGH = Effort(redraws=50, candidates=6000, enumeration=50_000)

MOST_PARTS, MOST_SHRINKS = 12, 40

_CHOICES = (
    "no smaller counterexample comes from dropping one concept, dimension or attribute, "
    "or from simplifying one free parameter and refitting the rest"
)
_VALUES = (
    "no smaller counterexample comes from dropping one attribute or one layer of τ, "
    "or from simplifying one number of M or τ and refitting M′"
)
_TABLES = (
    "no smaller counterexample comes from dropping or merging one concept, attribute, "
    "feature or class member, or from simplifying one row of a table"
)
_SOLVED = "the plainest numbers among the solutions that were found, at the size of the class"


@dataclass(frozen=True)
class Shrunk:
    case: Case
    minimality: str
    scope: str
    """What establishes the minimality."""
    interrupted: bool = False


class _Escape(BaseException):
    """Carries an error of the harness or of a user's claim past Hypothesis."""


def by_hypothesis(reducer: Reducer, shrinks: int) -> None:
    """Hypothesis shrinks only what it has drawn, so it draws a cap on the choices of each part.

    Most caps leave the failure as it is. Shrinking lowers them, and the sizes and rows with them.
    """
    start, calls = reducer.sequence, count()
    tops = {
        label: top
        for label, made in start.items()
        if (top := max((x for x in made if isinstance(x, int)), default=0))
    }
    parts = sorted(tops, key=len)[:MOST_PARTS]  # the outer parts hold the sizes
    caps = st.tuples(*[st.binary(min_size=1, max_size=1)] * len(parts))

    @cache
    def kept(*limits: int) -> bool:
        sequence = choice_edits.capped(start, dict(zip(parts, limits, strict=True)))
        return reducer.attempt(Source(sequence))

    def fails(drawn: tuple[bytes, ...]) -> bool:
        if next(calls) >= shrinks:
            raise Spent
        limits = (
            x if x < min(tops[part], 16) else tops[part]
            for part, (x,) in zip(parts, drawn, strict=True)
        )
        try:
            return kept(*limits)
        except Exception as error:
            raise _Escape from error

    fixed = settings(
        settings.get_profile("default"),
        phases=(Phase.generate, Phase.shrink),
        verbosity=Verbosity.quiet,
        database=None,
        deadline=None,
    )
    try:
        with suppress(NoSuchExample, Spent):
            find(caps, fails, settings=fixed, random=Random(0))
    except _Escape as escape:
        assert escape.__cause__ is not None
        raise escape.__cause__ from None


def shrink(
    claim: Claim,
    builder: Builder,
    request: Request,
    case: Case,
    sequence: ChoiceSequence | None = None,
    *,
    fails: Callable[[Case], bool],
    effort: Effort = BRIEF,
    stop: Callable[[], bool] = lambda: False,
) -> Shrunk:
    """The smallest case found that `fails` accepts. Sizes that the request fixes stay fixed.

    `sequence` is the choices that built the case, if any did. Once `stop()` is true, or on an
    interrupt, the smallest so far is returned, with only what was established of it.
    """
    reducer = Reducer(builder, request, case, fails, effort, stop)
    enumerator, tables = (
        Enumerator(claim, effort.enumeration, relabelled=is_symmetric(claim)),
        has_tables(builder, request, type(case)),
    )
    fixed = [f"--{name}" for name in ("dim", "attributes") if getattr(request, name) is not None]
    cleared, interrupted = "", False
    try:
        if sequence is not None:
            reducer.sequence = sequence
            by_hypothesis(reducer, min(effort.candidates // 10, MOST_SHRINKS))
            with suppress(Spent):
                reducer.edit_choices(lambda *size: tables and is_plainly_closed(claim, *size))
        elif not tables and request.design is None:
            with suppress(Spent):
                reducer.edit_values()
        reducer.observe_anchor()
        smaller = reducer.best if tables else None
        while smaller is not None:
            with suppress(Spent):
                reducer.edit_tables(smaller)
                while reducer.redraw_coarsely():
                    reducer.edit_tables(reducer.best)
            smaller, cleared = None, ""
            if fixed or not effort.enumeration or stop():
                break
            if order(reducer.best)[:2] == (1, 1):
                cleared = "no case has fewer concepts or attributes"
                break
            with suppress(Unsettled):
                for scope in scopes.below(reducer.best):
                    if cleared:
                        scope.require_affordable(enumerator)
                    if (smaller := scope.first(enumerator)) is not None:
                        cleared = ""
                        break
                    cleared = f"no counterexample among {scope.text(enumerator)}"
                    enumerator.ration()
    except KeyboardInterrupt:
        interrupted = True
    if cleared:
        return Shrunk(reducer.best, MINIMAL_IN_SCOPE, cleared, interrupted)
    if registry.solves(builder):
        return Shrunk(reducer.best, SHRUNK, _SOLVED, interrupted)
    if reducer.settled:
        within = f"among cases of the size fixed by {' and '.join(fixed)}, " if fixed else ""
        scope_text = within + (_TABLES if tables else _VALUES if sequence is None else _CHOICES)
        return Shrunk(reducer.best, LOCALLY_MINIMAL, scope_text, interrupted)
    early = "reduction was stopped early, so a smaller counterexample may be near"
    return Shrunk(reducer.best, SHRUNK, early, interrupted)
