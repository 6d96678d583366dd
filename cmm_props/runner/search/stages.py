"""The further search of a claim that may be false: the stages, their turns and their budgets."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from math import ceil

from cmm_props.claims import catalogue
from cmm_props.claims.catalogue import is_built_in
from cmm_props.model.cases.kinds import Case
from cmm_props.runner.cells import Cell
from cmm_props.runner.options import Options
from cmm_props.runner.tallies import (
    DRAWS,
    ENUMERATION,
    FEWEST_CASES,
    LEAST_ACCEPTANCE,
    MOST_CASES,
    SOLVER,
    STAGES,
    Shard,
    Step,
    Tally,
)
from cmm_props.shrinking import scopes
from cmm_props.shrinking.enumeration import Enumerator
from cmm_props.shrinking.shrinker import THOROUGH
from cmm_props.smt import bounds
from cmm_props.solving.stages import SOLVE
from cmm_props.solving.stages import STAGES as PROPOSING

CASES, SOLVED_CASES = 6000, 300
SECONDS = 20.0
"""Of processor time for a cell's draws. Cases differ a hundredfold in cost, so it ends them."""
SECONDS_PER_CASE = 0.012
"""What one shard may take of that, so that the cells and the target regions take turns."""
FIRST_ROUNDS = (300, 600)
SHARES = (0.2, 0.8)
"""Of its time, what a stage that proposes cases has after each of those rounds."""
ON_FINITE_SPACES = 6
"""The stages that take a finite space have so many times as long, since the others do not run."""
ON_TABLES = 1 / 12
"""Their share of that where enumeration and z3 run too."""
MOST_FOR_SOLVER = 12
TYPICAL = Shard(None, 1, 1, extra=True, stage=SOLVER)
"""z3 on a few instances of each size. That closes none, but is often the quickest to refute."""


def skipped(cell: Cell, options: Options) -> dict[str, str]:
    """The stages that cannot take this cell, each with the reason."""
    if not options.effort:
        return dict.fromkeys(STAGES, "--effort is 0")
    if cell.family.solver is not None:
        return dict.fromkeys(STAGES[1:], "the draws of a declared class are solved for")
    if cell.design is not None:
        return dict.fromkeys((ENUMERATION, SOLVER), "a design fixes the attributes")
    if not cell.has_tables:
        return dict.fromkeys(
            (ENUMERATION, SOLVER), "only the tables of the finite family can be listed"
        )
    others = [name for name, stage in PROPOSING.items() if not stage.takes_tables]
    found = dict.fromkeys(others, "the concepts are finitely many")
    if options.fixed:
        found[ENUMERATION] = f"{options.fixed} fixes the size"
    if max(options.dim or 0, options.attributes or 0) > MOST_FOR_SOLVER:
        found[SOLVER] = f"it takes sizes up to {MOST_FOR_SOLVER}"
    return found


def _draws(cell: Cell, options: Options) -> Iterator[tuple[int, str | None, int]]:
    """Rounds, target regions and cases. Few conjectures name regions, so they borrow ours."""
    alike = (claim for claim in catalogue.claims().values() if claim.kind is cell.claim.kind)
    claims = [cell.claim, *(x for x in alike if cell.family.id in (x.families or [cell.family.id]))]
    regions = (r for claim in claims for r in replace(cell, claim=claim).regions(options))
    names = [] if cell.design else list(dict.fromkeys(r.name for r in regions if r.share))
    for round in count():
        cases = FIRST_ROUNDS[round] if round < len(FIRST_ROUNDS) else MOST_CASES
        yield round, None, cases
        yield from ((round, name, ceil(cases / 5 / len(names))) for name in names)


def plan(cell: Cell, options: Options, cases: int = CASES) -> Iterator[tuple[int, Shard]]:
    """Shards with their rounds. The other stages follow the short draws, ahead of the longer.

    With fewer `cases`, the stages that propose cases have as much less time.
    """
    cases = cases if cell.family.solver is None else min(cases, SOLVED_CASES)
    left, omitted = ceil(cases * options.effort), skipped(cell, options)
    scale = options.effort * cases / CASES * (ON_TABLES if cell.has_tables else 1)
    waiting = [
        (turn, Shard(None, turn, 1, extra=True, stage=name, seconds=stage.seconds * scale * share))
        for turn, share in enumerate(SHARES if scale else ())
        for name, stage in PROPOSING.items()
    ]
    last = len(FIRST_ROUNDS) - 1
    waiting += [(last, Shard(None, 0, 1, extra=True, stage=x)) for x in (ENUMERATION, SOLVER)]
    if SOLVER not in omitted and not is_built_in(cell.claim):
        yield 0, TYPICAL
    for index, (round, region, wanted) in enumerate(_draws(cell, options)):
        while waiting and (waiting[0][0] < round or left <= 0):
            if (shard := waiting.pop(0)[1]).stage not in omitted:
                yield round, shard
        if left <= 0:
            return
        yield round, Shard(region, index, min(wanted, left), extra=True, stage=DRAWS)
        left -= wanted


def timed(shard: Shard, options: Options, spent: float, tally: Tally) -> Shard | None:
    """The shard with its share of the time that its cell has left, or None if there is none.

    Where too few draws have met the premises, solving is asked for cases that do.
    """
    few = tally.acceptance < LEAST_ACCEPTANCE or tally.cases < FEWEST_CASES
    if shard.stage == SOLVE and tally.rejected and (few or any(tally.forgone.values())):
        return replace(shard, cases=2 * FEWEST_CASES)
    if shard.stage in PROPOSING and shard.seconds and "concepts" in tally.largest:
        return replace(shard, seconds=shard.seconds * ON_FINITE_SPACES)
    if shard.stage != DRAWS:
        return shard
    seconds = min(SECONDS * options.effort - spent, SECONDS_PER_CASE * shard.cases + 0.2)
    return replace(shard, seconds=round(seconds, 3)) if seconds > 0 else None


def lacking(tally: Tally) -> str:
    """Why a pass would be circular: the claim bounds τ, and no τ outside the bound was tried."""
    steps = [(name.split()[0], step) for name, step in sorted(tally.steps.items())]
    able = {stage for stage, step in steps if step.proposed}
    found = (x.lacks for stage, x in steps if x.lacks and (x.proposed or stage not in able))
    return next(found, "")


def exhaust(
    cell: Cell, shard: Shard, options: Options, stop: Callable[[], bool]
) -> tuple[Case | None, Step]:
    """A counterexample from enumeration or z3, or else the sizes that have none."""
    limits = options.effort, (options.dim, options.attributes), stop
    if shard.step == TYPICAL.step:
        return bounds.typical(cell.claim, *limits), Step("z3 tried a few instances of each size")
    if shard.stage == SOLVER:
        found = bounds.search(cell.claim, *limits)
        return found.case, Step(str(found), closed=found.closed)
    enumerator = Enumerator(cell.claim, ceil(THOROUGH.enumeration * options.effort))
    case, scope = scopes.smallest_sizes(enumerator)
    if scope is None:
        return case, Step("enumeration closed no size: a case was undecided, or its budget ran out")
    return case, Step(f"enumeration tried {scope.text(enumerator)}", closed=list(scope.sizes))
