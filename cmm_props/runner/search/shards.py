"""The search loop: cases are drawn and judged until one fails, and that one is shrunk."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import inf
from random import Random
from typing import Any

from cmm_props.arithmetic.verdicts import weakest
from cmm_props.claims.catalogue import is_built_in
from cmm_props.errors import InputError, counted
from cmm_props.model.cases.kinds import Case, Transport
from cmm_props.model.choices import Builder, Choices, ChoiceSequence, Infeasible, Request
from cmm_props.model.fingerprints import fingerprint
from cmm_props.pool import Watch
from cmm_props.printing.description import describe
from cmm_props.properties.claim import REFUTED, Region
from cmm_props.properties.judgements import AGREES, FAILS, REJECTED, UNCLEAR
from cmm_props.properties.judging import certify
from cmm_props.runner.cells import Cell
from cmm_props.runner.options import Options
from cmm_props.runner.search import stages
from cmm_props.runner.search.sampling import BATCH, Drawn, in_batches, sample
from cmm_props.runner.search.targeting import ROUND, Targeting, in_blocks
from cmm_props.runner.search.trials import Trial, examine, examine_drawn, filters_of
from cmm_props.runner.tallies import (
    DRAWS,
    EVERYWHERE,
    FEWEST_CASES,
    FEWEST_IN_REGION,
    LEAST_ACCEPTANCE,
    MOST_CASES,
    Finding,
    Shard,
    Step,
    Tally,
)
from cmm_props.shrinking.shrinker import shrink
from cmm_props.solving import search as solving
from cmm_props.solving import untried
from cmm_props.solving.stages import STAGES as PROPOSING
from cmm_props.witnesses.witness import Witness

PATIENCE = 1000
"""Attempts before a low acceptance rate ends a shard."""
ATTEMPTS_PER_CASE = 10
"""Beyond the minimum examples, a premise that is a filter may cost this many draws for a case."""
MOST_TOP_UP = 150
"""Cases beyond its quota that a shard may spend on reaching its target region."""
LONG, SINGLE = 60, 10
"""A shard of so many cases draws so many one at a time, and the rest in batches."""
MOST_HELD = 8
"""Up to this fixed size, a whole batch of cases is built at once."""
TARGETED_ONE_IN = 5
"""Targeted cases cost more and resemble each other, so most shards stay random."""
SECONDS_FOR_FEWER = 1.5
UNREDUCED = "\nThe run ended while this case was being reduced: --resume finishes that."


def quotas_of(cell: Cell, options: Options) -> dict[str, int]:
    """The minimum examples by target region, which add up to at least `examples`."""
    if cell.claim.expected == REFUTED and (is_built_in(cell.claim) or not options.effort):
        return {EVERYWHERE: MOST_CASES}
    shares = {region.name: region.share for region in cell.regions(options) if region.share}
    examples = options.examples
    if examples >= FEWEST_CASES:  # two shards may draw the same simple case
        examples = max(examples, FEWEST_CASES + 2 * len(shares) + 2)
    whole = sum(shares.values()) + 1
    quotas = {name: max(examples * share // whole, 1) for name, share in shares.items()}
    return quotas | {EVERYWHERE: max(examples - sum(quotas.values()), 1)}


def split(
    quotas: Mapping[str, int], invocation: int = 1, size: int = MOST_CASES
) -> Iterator[Shard]:
    """Shards that fill the quotas, with the regions in turn, whoever is to run them."""
    parts = {name: -(-quota // size) for name, quota in quotas.items()}
    for index in range(max(parts.values(), default=0)):
        for name, quota in quotas.items():
            if index < parts[name]:
                yield Shard(name or None, index, (quota + index) // parts[name], invocation)


def count(
    tally: Tally, cell: Cell, regions: Sequence[Region], trial: Trial, mark: int | None = None
) -> list[str]:
    """Add a case, whose fingerprint is `mark`, to a tally. Returns the regions that it lies in."""
    case = trial.judgement.case
    if trial.outcome == REJECTED:
        missed = next(reversed(trial.judgement.premises))
        tally.rejected[missed] = tally.rejected.get(missed, 0) + 1
        return []
    tally.cases += 1
    tally.measure(case.extent())
    for counts, kinds in (
        (tally.transitions, case.tau.kinds() if isinstance(case, Transport) else ()),
        (tally.mixings, case.mixing_kinds()),
    ):
        for kind in kinds:
            counts[kind] = counts.get(kind, 0) + 1
    reached = []
    if trial.outcome == AGREES:
        tally.grade = weakest([tally.grade, trial.judgement.grade])
        if "identity" in cell.family.has or not case.is_trivial():
            reached = [region.name for region in regions if trial.lies_in(region)]
    mark = fingerprint(case) if mark is None else mark
    for name in (EVERYWHERE, *reached):
        tally.count(name, mark)
    return reached


def finding_of(cell: Cell, trial: Trial, seed: str, options: Options) -> Finding:
    claim, case = cell.claim, trial.judgement.case
    return Finding(
        "refuted" if trial.outcome == FAILS else "undecided",
        trial.problem or trial.judgement.reason,
        trial.judgement.grade,
        case.size(),
        describe(trial.judgement),
        Witness(
            claim.id, claim.dropped, cell.family.id, case, points=trial.judgement.points
        ).to_json(),
        seed,
        options,
    )


class Search:
    """One shard's work. `observe` sees the trial of each distinct case that is drawn."""

    def __init__(
        self,
        cell: Cell,
        shard: Shard,
        options: Options,
        watch: Watch = lambda cases: False,
        observe: Callable[[Trial], None] = lambda trial: None,
    ) -> None:
        if shard.stage and options.evaluator == "both":
            # A failure is certified either way, so one evaluator is enough to look for it.
            options = replace(options, evaluator="exact" if cell.has_tables else "mpmath")
        self.cell, self.shard, self.options = cell, shard, options
        self.request, self.seed = (
            options.request(cell.claim, shard.region),
            shard.seed(cell, options),
        )
        self.tally, self.step = Tally(), Step()
        self.failure: tuple[Case, ChoiceSequence | None] | None = None
        self.outcome = AGREES
        """Of `failure`: it may only be undecided."""
        self.undecided: list[str] = []
        """Why each undecided case was so."""
        self.cut = False
        self._watch, self._observe, self._regions = watch, observe, cell.regions(options)
        self._targeting = Targeting() if shard.targeting else None
        self._seen: set[int] = set()
        self._filters = filters_of(cell)
        self._deadline = time.process_time() + (shard.seconds or inf)

    def run(self) -> None:
        if self.shard.stage in (None, DRAWS):
            self._draw()
            self.step = Step(cases=self.tally.cases - len(self.undecided))
            if self.undecided:
                self.step = replace(
                    self.step, note=f"some were undecided: {self.undecided[0]:.200}"
                )
            return
        if self.shard.stage in PROPOSING:
            self._judge_proposals(PROPOSING[self.shard.stage])
            self._lower_dimension()
            return
        case, self.step = stages.exhaust(self.cell, self.shard, self.options, self._is_cut)
        if case is not None:
            self.failure, self.outcome = (case, None), FAILS

    def _judge_proposals(self, stage: solving.Stage) -> None:
        """A proposal may miss any premise, and one that is undecided is passed over."""
        cell, proposed, met, lacks, trouble = self.cell, 0, 0, "", ""
        search = solving.Search(
            cell.claim,
            cell.family,
            cell.builder,
            self.request,
            Random(f"{self.seed} {stage.name}"),
            lambda: self._is_cut() or time.process_time() > self._deadline,
            wanted=self.shard.cases if self.shard.cases > 1 else 0,
        )
        for case in stage.proposals(search):
            if (mark := case.fingerprint) in self._seen:
                continue
            self._seen.add(mark)
            try:
                trial = examine(cell, case, self.options)
            except Exception as error:  # a claim may assume what only the drawn cases have
                trouble = f", and passed over some that raised {error!r:.200}"
                continue
            proposed += 1
            if trial.outcome in (AGREES, FAILS):
                met += 1
                count(self.tally, cell, self._regions, trial, mark)
                self._observe(trial)
            elif trial.outcome == UNCLEAR and not trial.is_bug:
                lacks = lacks or untried.uncertified(trial.judgement)
            trial.release()
            if trial.outcome == FAILS:
                self.failure, self.outcome = (case, None), FAILS
                break
        note = f"{stage.name} proposed {counted(proposed, 'case')}{trouble}"
        self.step = Step(
            f"{stage.name} was skipped: {search.skipped}" if search.skipped else note,
            met,
            proposed=proposed,
            lacks=lacks if proposed else untried.unreached(search),
            stands_in=bool(search.wanted and met),
        )

    def _lower_dimension(self) -> None:
        """No edit takes a coordinate from a proposed case, so its stage tries with fewer."""
        if self.failure is None or self.options.dim or self.failure[0].space.weights is not None:
            return
        case, seconds = self.failure[0], min(self.shard.seconds or inf, SECONDS_FOR_FEWER)
        for dim in reversed(range(1, case.space.dim // case.models[0].mixing.copies)):
            shard, options = replace(self.shard, seconds=seconds), replace(self.options, dim=dim)
            (again := Search(self.cell, shard, options, self._watch)).run()
            if again.failure is None:
                return
            self.failure = again.failure

    def _draw(self) -> None:
        shard, build, request, seed = self.shard, self._builder(), self.request, self.seed
        patient = PATIENCE + int((shard.cases + MOST_TOP_UP) / LEAST_ACCEPTANCE)
        attempts = ATTEMPTS_PER_CASE * shard.cases if shard.extra else patient
        if shard.targeting:
            for lap in range(max(attempts // ROUND, 1)):
                if not self._is_done():
                    sample(build, request, f"{seed} round {lap}", ROUND, self._visit, in_blocks)
            return
        # Hypothesis begins with the simplest examples, of which a batch would have only a few.
        long = shard.cases >= LONG and self.cell.claim.expected != REFUTED
        single = 0 if shard.seconds else SINGLE if long else attempts
        if single:
            sample(build, request, seed, single, self._visit)
        if single < attempts and not self._is_done():
            batches = -((single - attempts) // BATCH)
            seed = f"{seed} batches"
            sample(build, request, seed, batches, self._visit, in_batches, self._wants_a_batch)

    def _wants_a_batch(self) -> bool:
        """The further search may end at any case, and large cases are too much to hold at once."""
        small = max(self.options.dim or 0, self.options.attributes or 0) <= MOST_HELD
        return small and not self.shard.stage and self.shard.cases - self.tally.cases >= BATCH

    def _builder(self) -> Builder:
        build, rejected = self.cell.builder, self.tally.rejected

        def at_the_size(choices: Choices, request: Request) -> Any:
            try:
                return build(choices, request)
            except InputError as error:  # this cell's trouble, which must not stop the others
                missed = f"{self.options.fixed} ({error!s:.200})"
                rejected[missed] = rejected.get(missed, 0) + 1
                raise Infeasible from None

        return at_the_size if self.options.fixed and self.cell.design is None else build

    def _visit(self, drawn: Drawn | None) -> bool:
        self.tally.attempts += 1
        if drawn is not None and (mark := drawn[0].fingerprint) not in self._seen:
            self._seen.add(mark)
            trial = self._examined(drawn[0])
            reached = count(self.tally, self.cell, self._regions, trial, mark)
            self._observe(trial)
            if trial.outcome == UNCLEAR:
                self.undecided.insert(0 if trial.is_bug else len(self.undecided), trial.problem)
            # The further search is for counterexamples alone, and passes over what is undecided.
            if trial.outcome == FAILS or (trial.problem and (trial.is_bug or not self.shard.stage)):
                self.failure, self.outcome = drawn, trial.outcome
            elif trial.outcome == AGREES and self._targeting is not None:
                self._targeting.observe(trial, reached, self.tally.cases, self.tally.regions)
            trial.release()
        return self._is_done()

    def _examined(self, case: Case) -> Trial:
        """Once most draws are being rejected, the filters come first."""
        if self._filters and sum(self.tally.rejected.values()) > self.tally.cases + 1:
            if (trial := examine(self._filters, case, self.options)).outcome == REJECTED:
                return trial
            trial.release()
        return examine_drawn(self.cell, case, self.options)

    def _is_cut(self) -> bool:
        self.cut = self.cut or self._watch(0 if self.shard.stage else self.tally.cases)
        return self.cut

    def _is_done(self) -> bool:
        tally, shard = self.tally, self.shard
        # Where a refutation is sought, a later case may yet be certified.
        sought = shard.stage or self.cell.claim.expected == REFUTED
        if self.outcome == FAILS or (self.outcome == UNCLEAR and not sought):
            return True
        hopeless = tally.attempts >= PATIENCE and tally.cases < LEAST_ACCEPTANCE * tally.attempts
        reached = shard.region is None or tally.distinct(shard.region) >= FEWEST_IN_REGION
        goal = shard.cases if reached or shard.extra else shard.cases + MOST_TOP_UP
        if tally.cases >= min(goal, MOST_CASES) or (hopeless and not shard.extra):
            return True
        return self._is_cut() or bool(shard.seconds and time.process_time() > self._deadline)

    def fails_alike(self, case: Case) -> bool:
        if self.outcome == FAILS and self.cell.has_tables:
            return certify(self.cell.claim, case).outcome == FAILS
        if self.outcome == FAILS and self.options.evaluator == "both":
            # Most candidates do not fail, and one evaluator is enough to see that.
            outcome = examine(self.cell, case, replace(self.options, evaluator="mpmath")).outcome
            if outcome != UNCLEAR:
                return outcome == FAILS
        return examine(self.cell, case, self.options).outcome == self.outcome


def _finding(search: Search, options: Options, stop: Callable[[], bool]) -> Finding | None:
    if search.failure is None:
        return None
    cell, (case, sequence), fails = search.cell, search.failure, search.fails_alike
    if not fails(case):  # it misses a constructed premise, as any edit of it might
        return finding_of(cell, examine_drawn(cell, case, search.options), search.seed, options)
    shrunk = shrink(
        cell.claim, cell.builder, search.request, case, sequence, fails=fails, stop=stop
    )
    found = finding_of(cell, examine(cell, shrunk.case, search.options), search.seed, options)
    if stop():
        return replace(found, unreduced=search.shard, text=found.text + UNREDUCED)
    if shrunk.interrupted:
        raise KeyboardInterrupt
    return found


def run_shard(
    cell: Cell, shard: Shard, options: Options, watch: Watch = lambda cases: False
) -> Tally:
    start, search = time.process_time(), Search(cell, shard, options, watch)
    search.run()
    tally, region = search.tally, shard.region or EVERYWHERE
    steps = {} if search.cut else {shard.step: search.step}
    if search.step.stands_in:
        tally.steps = steps
    elif shard.stage:  # its cases are told apart from the minimum examples
        tally = Tally(
            largest=tally.largest, transitions=tally.transitions, mixings=tally.mixings, steps=steps
        )
    else:
        tally.targeted = {region: tally.cases}
        tally.evaluators = {options.evaluator: tally.cases}
    tally.finding = _finding(search, options, lambda: watch(tally.cases))
    if not (shard.extra or (search.cut and search.failure is None)):
        tally.forgone = {region: max(shard.cases - tally.cases, 0)}
    tally.seconds = time.process_time() - start
    return tally
