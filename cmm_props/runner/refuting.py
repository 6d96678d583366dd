"""The search for a smallest counterexample: draws, enumeration and z3, and then shrinking."""

import hashlib
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, product
from typing import Any

from cmm_props.arithmetic.statements import Statement, fact
from cmm_props.claims.catalogue import is_built_in
from cmm_props.claims.loading import resolve
from cmm_props.display import html_text, wrapped
from cmm_props.errors import counted, printable
from cmm_props.model.cases.kinds import Case
from cmm_props.printing import html
from cmm_props.printing.description import describe, size_text, title
from cmm_props.progress import Progress, progress_line, unseen
from cmm_props.properties.claim import REFUTED, Claim
from cmm_props.properties.judgements import AGREES, FAILS, REJECTED
from cmm_props.properties.judging import judge
from cmm_props.runner.cells import Cell, all_families, select
from cmm_props.runner.coverage import covered
from cmm_props.runner.options import Options
from cmm_props.runner.search import sizes, stages
from cmm_props.runner.search.sampling import collecting_seldom
from cmm_props.runner.search.shards import Search, split
from cmm_props.runner.search.trials import BUG, Trial, examine
from cmm_props.runner.tallies import (
    DRAWS,
    ENUMERATION,
    EVERYWHERE,
    LEAST_ACCEPTANCE,
    SOLVER,
    Shard,
    Tally,
)
from cmm_props.shrinking.reducer import Effort
from cmm_props.shrinking.shrinker import THOROUGH, Shrunk, shrink
from cmm_props.smt import bounds
from cmm_props.solving.stages import STAGES as PROPOSING
from cmm_props.witnesses.verification import verification
from cmm_props.witnesses.witness import Witness

NOT_FOUND = "not-found"


FINITE_EXAMPLES, OTHER_EXAMPLES = 1000, 200
_LIGHTER = Effort(redraws=30, candidates=2000)


@dataclass(frozen=True, kw_only=True, repr=False)
class Refutation:
    """What `refute` found."""

    claim: str
    dropped: tuple[str, ...]
    family: str
    seed: int
    status: str
    """`refuted` or `not-found`."""
    size: dict[str, int] | None = None
    minimality: str | None = None
    grade: str | None = None
    scope: str
    """What establishes the minimality, or what was searched in vain."""
    cases: int
    """Drawn cases that met the premises and were decided."""
    acceptance: float
    """The share of distinct draws that met the premises."""
    regions: dict[str, int]
    interrupted: bool
    seconds: float
    """Of CPU time."""
    witness: Witness | None = None
    text: str = ""
    """The witness as a reader would want it: its tables, each premise, and what fails."""
    covered: dict[str, Any] | None = None
    """If nothing was found, what was searched, as in a result of `check`."""
    outside: int = field(default=0, repr=False)
    """The cases that broke a dropped premise. Only those say anything about it."""

    def __str__(self) -> str:
        heading = f"{title(self.claim, self.dropped)}, on {printable(self.family)}"
        if self.witness is None:
            regions = ", ".join(f"{name} {count}" for name, count in self.regions.items())
            lines = [f"{heading}: no counterexample found", wrapped([f"searched: {self.scope}"])]
            lines += [printable(f"regions: {regions}")] if regions else []
            if self.acceptance < LEAST_ACCEPTANCE or not self.cases:
                return "\n".join([*lines, "Too few cases were tested for this to be evidence."])
            return "\n".join([*lines, "This is evidence, and not a proof."])
        lines = [f"{heading}: refuted, {self.text}", f"{self.minimality}: --verbose says how far"]
        if self.acceptance < 0.9:
            lines.append(f"{self.acceptance:.1%} of the drawn cases met the premises")
        return "\n".join(lines + ["interrupted: this is the best so far"] * self.interrupted)

    def __repr__(self) -> str:
        size = f", {size_text(self.size)}" if self.size else ""
        return f"<Refutation of {title(self.claim, self.dropped)}: {self.status}{size}>"

    def _repr_html_(self) -> str:
        if self.witness is None:
            return "".join(map(html_text, str(self).splitlines()))
        heading = f"{title(self.claim, self.dropped)} is refuted on {self.family}"
        return html.judged(
            heading, verification(self.witness).judgement, f"It is {self.minimality}."
        )

    def to_json(self) -> dict[str, Any]:
        witness = self.witness and self.witness.to_json()
        return vars(self) | {"dropped": list(self.dropped), "witness": witness}


def file_name(claim: str, dropped: Iterable[str]) -> str:
    """Such as thm4--hull.json. An id that is not safe in a name is replaced by its digest."""
    ids = (
        id if re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", id) and len(id) < 60 else _digest(id)
        for id in (claim, *dropped)
    )
    return f"{'--'.join(ids)}.json"


def _digest(id: str) -> str:
    return hashlib.sha256(id.encode(errors="replace")).hexdigest()[:12]


class _Progress:
    """What the stages of one refutation have covered."""

    def __init__(self, cell: Cell, stated: Claim) -> None:
        dropped = [premise for premise in stated.premises if premise.id in cell.claim.dropped]
        self.cell, self.tally = cell, Tally()
        self._dropped = replace(cell.claim, given=(), premises=dropped, conclusion=_nothing)
        self.outside = 0
        """Cases that break a dropped premise. Only those say anything about it."""
        self.undecided: list[str] = []
        self.skipped: dict[str, str] = {}

    def run(self, options: Options, further: int, show: Progress) -> Search | None:
        """The search that found a counterexample. A third of the first cases target a region."""
        names = [region.name for region in self.cell.regions(options)]
        each = options.examples // (3 * len(names) or 1)
        quotas = {EVERYWHERE: options.examples - each * len(names)} | dict.fromkeys(names, each)
        first = [replace(x, extra=True, stage=DRAWS, index=-1 - x.index) for x in split(quotas)]
        later, spent = stages.plan(self.cell, options, further), [0.0]
        shards: Iterable[Shard] = (shard for _, shard in later)
        if is_built_in(self.cell.claim):
            shards = self._solver_first(shards)
        timed = (stages.timed(shard, options, sum(spent), self.tally) for shard in shards)
        for shard in chain(first, filter(None, timed)):
            show(self.tally.cases, options.examples + further, shard.stage or "")
            search = Search(self.cell, shard, options, observe=self._observe)
            start = time.process_time()
            search.run()
            if shard.stage == DRAWS:
                spent.append(time.process_time() - start)
            self.tally.add(search.tally)
            self.undecided += search.undecided
            if shard not in first:
                self.tally.steps[shard.step] = search.step
            if search.outcome == FAILS:
                return search
        return None

    def _solver_first(self, shards: Iterable[Shard]) -> Iterator[Shard]:
        """Of our own claims, a size that z3 closes has no case left for enumeration to find."""
        for shard in sorted(shards, key=lambda shard: shard.stage == ENUMERATION):
            closed = {size for step in self.tally.steps.values() for size in step.closed}
            if shard.stage == ENUMERATION and closed.issuperset(product((1, 2), repeat=2)):
                self.skipped[ENUMERATION] = "z3 closed the smallest sizes"
            else:
                yield shard

    def _observe(self, trial: Trial) -> None:
        if trial.outcome in (AGREES, FAILS) and self._dropped.premises:
            case, evaluator = trial.judgement.case, trial.judgement.evaluator
            self.outside += judge(self._dropped, case, evaluator).outcome == REJECTED

    @property
    def cases(self) -> int:
        return self.tally.cases - len(self.undecided)

    def __str__(self) -> str:
        """What was drawn, and why that shows too little if it does."""
        tally, text = self.tally, counted(self.cases, "drawn case")
        if self.cases:
            text += f" of up to {size_text(tally.largest)}"
        if self.cases and self._dropped.premises:
            which = " or ".join(premise.id for premise in self._dropped.premises)
            text += f", of which {self.outside:,} break {which}"
        if unclear := sorted(self.undecided, key=lambda problem: BUG not in problem):
            text += f", and {len(unclear):,} more that were undecided ({unclear[0]:.300})"
        if tally.rejected and tally.acceptance < 0.9:
            vacuous = "vacuous: only " if tally.acceptance < LEAST_ACCEPTANCE else ""
            text += f" ({vacuous}{tally.acceptance:.1%} met the premises; "
            text += f"most missed {tally.most_missed})"
        return text


def _nothing(case: Case) -> Statement:
    return fact(True)


def _least(search: Search, effort: Effort) -> Shrunk:
    """The failure shrunk, with what z3 shows of the smaller sizes. It may find a case there."""
    cell, fails = search.cell, search.fails_alike
    assert search.failure is not None
    least = partial(shrink, cell.claim, cell.builder, search.request, fails=fails, effort=effort)
    shrunk = least(*search.failure)
    try:
        while cell.has_tables and not (shrunk.interrupted or search.options.fixed):
            below = bounds.below(cell.claim, shrunk.case.space.dim, shrunk.case.attribute_size())
            if below.case is None:
                said = str(below) * (not below.skipped)
                return replace(shrunk, scope="; ".join(filter(None, [shrunk.scope, said])))
            shrunk = least(below.case)
    except KeyboardInterrupt:
        return replace(shrunk, interrupted=True)
    return shrunk


@collecting_seldom()
def refute_cell(
    cell: Cell,
    options: Options,
    effort: Effort,
    stated: Claim,
    further: int = 0,
    show: Progress = unseen,
) -> Refutation:
    """`stated` is the cell's claim before any drop, and `further` the cases to draw later.

    An interrupt ends the search with the best witness so far. Without one, it is raised.
    """
    start, claim, progress = time.process_time(), cell.claim, _Progress(cell, stated)
    outcome: dict[str, Any]
    if (search := progress.run(options, further, show)) is None:
        skipped = dict.fromkeys((DRAWS, *PROPOSING), "none was asked for")
        skipped |= stages.skipped(cell, options) | progress.skipped
        found = covered(progress.tally, cell.family.fixes, skipped)
        notes = [found["stages"][stage]["note"] for stage in (ENUMERATION, SOLVER)]
        scope = "; ".join([str(progress), *notes])
        outcome = {"status": NOT_FOUND, "scope": scope, "covered": found, "interrupted": False}
    else:
        show(1, 1, "shrinking a counterexample")
        shrunk = _least(search, effort)
        judgement = examine(cell, case := shrunk.case, search.options).judgement
        assert judgement.outcome == FAILS, "only a certified counterexample is ever kept"
        label = shrunk.minimality, shrunk.scope, judgement.points
        outcome = {
            "status": REFUTED,
            "size": case.size(),
            "minimality": shrunk.minimality,
            "scope": shrunk.scope,
            "grade": judgement.grade,
            "witness": Witness(
                claim.id, claim.dropped, cell.family.id, case, *label, stated=stated
            ),
            "text": describe(judgement, stated),
            "interrupted": shrunk.interrupted,
        }
    return Refutation(
        claim=claim.id,
        dropped=claim.dropped,
        family=cell.family.id,
        seed=options.seed,
        cases=progress.cases,
        outside=progress.outside,
        acceptance=round(progress.tally.acceptance, 4),
        regions={r.name: progress.tally.regions.get(r.name, 0) for r in cell.regions(options)},
        seconds=round(time.process_time() - start, 3),
        **outcome,
    )


def refute(
    claim: Claim | str,
    drop: Iterable[str] | str = (),
    *,
    family: str | None = None,
    seed: int = 0,
    examples: int | None = None,
    dim: int | None = None,
    attributes: int | None = None,
    effort: float = 1.0,
) -> Refutation:
    """Look for a smallest case that meets the premises, but for `drop`, and breaks the conclusion.

    `claim` is a `Claim`, an id or `FILE.py:NAME`. The family is by default the first that applies.
    Where draws find nothing, enumeration and z3 follow, within a budget that `effort` scales.
    """
    all_families()  # ours come first, so that a user's file cannot take their names
    stated = resolve(claim)
    weakened = stated.without(*([drop] if isinstance(drop, str) else drop))
    cell = select([weakened], [] if family is None else [family])[0]
    # Our builders were written with our claims in mind, and a conjecture needs many more draws.
    further = stages.CASES if examples is None and not is_built_in(weakened) else 0
    if examples is None:
        examples = FINITE_EXAMPLES if cell.has_tables else OTHER_EXAMPLES
    options = Options(examples, seed, dim=dim, attributes=attributes, effort=effort)
    sizes.obstacles([cell], options)
    shrinking = THOROUGH if cell.has_tables else _LIGHTER
    with progress_line("searching") as show:
        return refute_cell(cell, options, shrinking, stated, further, show)
