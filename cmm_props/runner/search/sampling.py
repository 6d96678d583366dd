"""A seeded Hypothesis run over a builder, with settings that no profile or environment changes."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import hypothesis
from hypothesis.errors import HypothesisException
from hypothesis.strategies import SearchStrategy

from cmm_props import strategies
from cmm_props.model.cases.kinds import Case
from cmm_props.model.choices import Builder, Choices, ChoiceSequence, Infeasible, Request

Drawn: TypeAlias = tuple[Case, ChoiceSequence]

BATCH = 32
AHEAD = 8
"""Cases that are built, and then hashed, before any is judged. The processor's caches reward that,
and a whole batch most, so a caller who is sure to want them all says so.
"""
YOUNG_OBJECTS = 20_000
"""A case allocates thousands. At the collector's default, it takes a tenth of the time."""


class _Stop(BaseException):
    """Ends a run from inside. Hypothesis would take an `Exception` for a failure to replay."""


@contextmanager
def collecting_seldom() -> Iterator[None]:
    before = gc.get_threshold()
    gc.set_threshold(before[0] and max(before[0], YOUNG_OBJECTS), *before[1:])
    try:
        yield
    finally:
        gc.set_threshold(*before)


def in_batches(build: Callable[..., Case]) -> SearchStrategy[list[Drawn | None]]:
    """Several cases in each of Hypothesis' examples, which cost it a fifth of a cheap case each."""
    return strategies.packed(build, BATCH)


def sample(
    builder: Builder,
    request: Request,
    seed: str,
    attempts: int,
    visit: Callable[[Drawn | None], bool],
    draws: Callable[..., SearchStrategy[Any]] = strategies.packed,
    wants_all: Callable[[], bool] = lambda: False,
) -> None:
    """Call `visit` on each case drawn, or on None for choices that gave none, until it is True."""

    def built(choices: Choices) -> Drawn | None:
        try:
            return builder(choices, request), choices.sequence
        except Infeasible:
            return None

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=attempts,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.target),
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=(),
        verbosity=hypothesis.Verbosity.quiet,
        backend="hypothesis",
    )
    @hypothesis.given(draws(lambda choices: choices))
    def run(batch: list[tuple[Choices, ChoiceSequence]]) -> None:
        # A case is built here, and not in the strategy, so that no result depends on how long
        # Hypothesis finds a large one to take.
        try:
            for start in range(0, len(batch), ahead := BATCH if wants_all() else AHEAD):
                cases = [built(choices) for choices, _ in batch[start : start + ahead]]
                for case, _ in filter(None, cases):
                    case.fingerprint  # noqa: B018 (the case keeps it)
                if any(map(visit, cases)):
                    raise _Stop
        except HypothesisException:
            raise
        except Exception as error:
            raise _Stop(error) from None

    try:
        with collecting_seldom():
            run()
    except _Stop as stop:
        for error in stop.args:
            raise error from error.__cause__
