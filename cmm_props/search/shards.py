"""The unit of work: one cell, one aim and one seed, for at most 1,000 cases."""

import time
from dataclasses import dataclass
from typing import Any

from cmm_props.arithmetic.verdicts import weakest
from cmm_props.certificates.describing import describe
from cmm_props.certificates.witness import Witness
from cmm_props.claims.claim import REFUTED
from cmm_props.claims.judging import AGREES, FAILS, REJECTED, UNCLEAR, certify
from cmm_props.model.cases import Case
from cmm_props.model.values import fingerprint
from cmm_props.search import reducing
from cmm_props.search.cells import Cell
from cmm_props.search.options import Options
from cmm_props.search.sampling import Drawn, Enough, sample
from cmm_props.search.tallies import EVERYWHERE, FEWEST_CASES, FEWEST_IN_REGION, Tally
from cmm_props.search.trials import Trial, examine

MOST_CASES = 1000
LEAST_ACCEPTANCE = 0.01
PATIENCE = 1000
"""Attempts before a low acceptance rate ends a shard."""
MOST_TOP_UP = 150
"""Cases beyond its quota that a shard may spend on reaching the region that it aims at."""
SHRINKS = 40


@dataclass(frozen=True)
class Shard:
    aim: str | None
    index: int
    cases: int


def shards_of(cell: Cell, options: Options) -> list[Shard]:
    """Shards whose cases add up to at least `examples`. They do not depend on who runs them."""
    if cell.claim.expected == REFUTED:
        return [Shard(None, 0, MOST_CASES)]
    shares = {region.name: region.share for region in cell.regions(options) if region.share}
    examples = options.examples
    if examples >= FEWEST_CASES:  # two shards may draw the same simple case
        examples = max(examples, FEWEST_CASES + 2 * len(shares) + 2)
    whole, left, found = sum(shares.values()) + 1, examples, []
    for aim in (*shares, None):
        quota = left if aim is None else examples * shares[aim] // whole
        left -= quota
        parts = max(-(-quota // MOST_CASES), 1)
        found += [Shard(aim, i, (quota + i) // parts) for i in range(parts)]
    return found


def finding_of(cell: Cell, trial: Trial) -> dict[str, Any]:
    claim, judgement = cell.claim, trial.judgement
    return {
        "status": REFUTED if trial.outcome == FAILS else "undecided",
        "reason": trial.problem or judgement.reason,
        "grade": judgement.grade,
        "size": judgement.case.size(),
        "text": describe(judgement),
        "witness": Witness(claim.id, claim.dropped, cell.family.id, judgement.case).to_json(),
    }


class _Run:
    def __init__(self, cell: Cell, shard: Shard, options: Options) -> None:
        self.cell, self.shard, self.options = cell, shard, options
        self.tally = Tally()
        self.regions = cell.regions(options)
        self.seen: set[int] = set()
        self.failure: Drawn | None = None
        self.outcome = FAILS
        self.shrinks = 0

    def visit(self, drawn: Drawn | None) -> bool:
        if self.failure is not None and self.outcome == FAILS:
            return self._shrink(drawn)
        tally = self.tally
        tally.attempts += 1
        if drawn is not None and (mark := fingerprint(drawn[0])) not in self.seen:
            self.seen.add(mark)
            self._record(drawn, mark)
        if self.failure is not None and self.outcome == FAILS:
            return True
        if self._is_done():
            raise Enough
        return False

    def fails_alike(self, case: Case) -> bool:
        if self.outcome == FAILS:
            return certify(self.cell.claim, case).outcome == FAILS
        return examine(self.cell, case, self.options).outcome == UNCLEAR

    def _record(self, drawn: Drawn, mark: int) -> None:
        tally, trial = self.tally, examine(self.cell, drawn[0], self.options)
        if trial.outcome == REJECTED:
            missed = next(reversed(trial.judgement.premises))
            tally.rejected[missed] = tally.rejected.get(missed, 0) + 1
            return
        tally.cases += 1
        tally.count(EVERYWHERE, mark)
        if trial.outcome != AGREES:
            self.failure, self.outcome = drawn, trial.outcome
            # Where a refutation is expected, a later case may yet be certified.
            if trial.outcome == UNCLEAR and self.cell.claim.expected != REFUTED:
                raise Enough
            return
        tally.grade = weakest([tally.grade, trial.judgement.grade])
        if "identity" in self.cell.family.has or not drawn[0].is_trivial():
            for region in filter(trial.lies_in, self.regions):
                tally.count(region.name, mark)
        trial.release()

    def _shrink(self, drawn: Drawn | None) -> bool:
        self.shrinks += 1
        if self.shrinks > SHRINKS:
            raise Enough
        if drawn is not None and self.failure is not None and self.fails_alike(drawn[0]):
            self.failure = min(self.failure, drawn, key=lambda one: reducing.order(one[0]))
            return True
        return False

    def _is_done(self) -> bool:
        tally, shard = self.tally, self.shard
        if tally.attempts >= PATIENCE and tally.cases < LEAST_ACCEPTANCE * tally.attempts:
            return True
        reached = shard.aim is None or tally.distinct(shard.aim) >= FEWEST_IN_REGION
        spent = min(shard.cases + MOST_TOP_UP, MOST_CASES)
        return tally.cases >= (shard.cases if reached else spent)


def run_shard(cell: Cell, shard: Shard, options: Options) -> Tally:
    start, run = time.process_time(), _Run(cell, shard, options)
    request = options.request(cell.claim, shard.aim)
    seed = f"{options.seed} {cell} {shard.aim} {shard.index}"
    attempts = PATIENCE + int((shard.cases + MOST_TOP_UP) / LEAST_ACCEPTANCE)
    sample(cell.builder, request, seed, attempts, run.visit)
    if run.failure is not None:
        case = reducing.reduce(cell.builder, request, run.failure, run.fails_alike)
        run.tally.finding = finding_of(cell, examine(cell, case, options))
    run.tally.seconds = time.process_time() - start
    return run.tally
