"""A run: each cell's record and the result that it earns, and the invocations that drew its cases.

These are plain data, so they can be merged and reported where their claims are not defined.
"""

import hashlib
import platform
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from cmm_props import strategies
from cmm_props.claims.catalogue import is_built_in
from cmm_props.display import html_table, html_text
from cmm_props.errors import counted
from cmm_props.properties.claim import HOLDS, REFUTED
from cmm_props.runner.cells import Cell, Key
from cmm_props.runner.coverage import covered
from cmm_props.runner.options import Options
from cmm_props.runner.search import stages
from cmm_props.runner.search.shards import quotas_of
from cmm_props.runner.tallies import FEWEST_CASES, FEWEST_IN_REGION, LEAST_ACCEPTANCE, Shard, Tally
from cmm_props.witnesses.documents import require

VACUOUS, UNDECIDED = "vacuous", "undecided"
RUNNING, FINISHED, INTERRUPTED = "running", "finished", "interrupted"
EVENLY, CHEAPLY = "evenly", "cheaply"
_PACKAGES = ("cmm-props", "hypothesis", "mpmath", "python-flint", "numpy")
_FROM_FINDING = ("status", "reason", "grade", "size", "text", "witness")


@dataclass(frozen=True, repr=False)
class Result:
    claim: str
    family: str
    status: str
    """holds, refuted, undecided or vacuous."""
    expected: str
    grade: str
    cases: int
    regions: dict[str, int]
    seconds: float
    acceptance: float
    """The share of the distinct cases drawn that met the premises."""
    reason: str = ""
    route: str | None = None
    size: dict[str, int] | None = None
    text: str | None = None
    """The case that failed, to be read."""
    witness: dict[str, Any] | None = None
    """The case that failed, as the JSON of a witness file."""
    distinct: int | None = None
    """Two shards may draw the same case. From 128 cases on, this is an estimate."""
    missing: int | None = None
    """Cases that were due, and were lost or never run."""
    covered: dict[str, Any] | None = None
    """Unless it was refuted: the `largest` sizes, the kinds of `transitions` and `mixings`, the
    `points`, what the family's builder leaves `fixed`, and the `stages` of any further search."""

    @property
    def ok(self) -> bool:
        return self.status == self.expected

    def __repr__(self) -> str:
        return f"<Result of {self.claim} on {self.family}: {self.status}, {self.cases:,} cases>"

    def _repr_html_(self) -> str:
        names = ("claim", "family", "status", "expected", "grade", "cases")
        table = html_table([names, [str(getattr(self, name)) for name in names]])
        return table + "".join(html_text(x, "pre") for x in (self.reason, self.text) if x)

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Loss:
    """A shard of which nothing was counted. It is run again as it was, so a crash comes back."""

    shard: Shard
    options: Options
    reason: str


@dataclass
class Record:
    claim: str
    dropped: list[str]
    family: str
    expected: str
    summary: str
    route: str
    regions: list[str]
    examples: int
    quotas: dict[str, int]
    """The minimum examples, by target region."""
    tally: Tally = field(default_factory=Tally)
    lost: list[Loss] = field(default_factory=list)
    fixes: list[str] = field(default_factory=list, kw_only=True)
    sized: str = field(default="", kw_only=True)
    """The flags that fixed a size."""
    left_out: list[str] = field(default_factory=list, kw_only=True)
    """The regions of the claim that a fixed size is too small for."""
    obstacle: str = field(default="", kw_only=True)
    """Why no case of that size can be tested."""
    skipped: dict[str, str] | None = field(default=None, kw_only=True)
    """If it has a further search, why each stage of it that did not run was left out."""
    ours: bool = field(default=False, kw_only=True)
    """Whether the claim was the catalogue's own, with at most some premises dropped."""

    def __post_init__(self) -> None:
        require(self.expected in (HOLDS, REFUTED), "expected to hold or be refuted", self.expected)

    @classmethod
    def of(cls, cell: Cell, options: Options) -> "Record":
        claim, regions = cell.claim, [region.name for region in cell.regions(options)]
        return cls(
            claim.id,
            list(claim.dropped),
            cell.family.id,
            claim.expected,
            claim.summary,
            claim.route,
            regions,
            options.examples,
            quotas_of(cell, options),
            fixes=list(cell.family.fixes),
            sized=options.fixed,
            left_out=[x.name for x in cell.regions(Options()) if x.name not in regions],
            ours=is_built_in(claim),
        )

    @property
    def key(self) -> Key:
        return self.claim, tuple(self.dropped), self.family

    def __str__(self) -> str:
        return f"{self.claim} on {self.family}"

    def unplanned(self) -> dict[str, int]:
        """By target region, the minimum examples that no shard has counted, given up or lost."""
        tally, left = self.tally, {}
        for region, quota in self.quotas.items():
            lost = sum(
                loss.shard.cases
                for loss in self.lost
                if (loss.shard.region or "") == region and not loss.shard.extra
            )
            done = tally.targeted.get(region, 0) + tally.forgone.get(region, 0)
            left[region] = max(quota - done - lost, 0)
        return left

    def due(self) -> dict[str, int]:
        """What an invocation plans for. A region that is still thin gets another shard."""
        return {
            region: max(left, int(bool(region) and self.tally.distinct(region) < FEWEST_IN_REGION))
            for region, left in self.unplanned().items()
        }

    @property
    def missing(self) -> int:
        if self.obstacle or (self.expected == REFUTED and self.tally.finding is not None):
            return 0
        return sum(self.unplanned().values()) + sum(loss.shard.cases for loss in self.lost)

    def _shortfall(self) -> str:
        """Why a cell without a failure shows too little, or nothing if it shows enough."""
        tally, examples = self.tally, self.examples if self.expected == HOLDS else 0
        if self.obstacle and not tally.cases:
            return self.obstacle
        if self.missing:
            causes = dict.fromkeys(f"a shard was lost: {loss.reason}" for loss in self.lost)
            return "\n".join([f"{self.missing:,} of its cases were not run", *causes])
        solved = sum(step.cases for step in tally.steps.values() if step.stands_in)
        if solved and tally.distinct() >= FEWEST_CASES:
            examples = 0  # it counts draws, and solving met the premises that those did not
        elif tally.rejected and (tally.acceptance < LEAST_ACCEPTANCE or tally.cases < examples):
            share = f"{tally.acceptance:.2%}"
            return f"only {share} of the cases met the premises; most missed {tally.most_missed}"
        if self.sized and not tally.cases:
            return "no draw of this size gave a case that meets the premises"
        if tally.distinct() < FEWEST_CASES:
            return f"{tally.distinct()} distinct cases are fewer than the {FEWEST_CASES} needed"
        if tally.cases < examples:
            return f"only {tally.cases} distinct cases were found, of the {examples} asked for"
        if lacks := stages.lacking(tally):
            return lacks
        thin = [name for name in self.regions if tally.distinct(name) < FEWEST_IN_REGION]
        return f"fewer than {FEWEST_IN_REGION} distinct cases in {', '.join(thin)}" if thin else ""

    def result(self) -> Result:
        tally, reason = self.tally, self._shortfall()
        status = UNDECIDED if self.missing else VACUOUS if reason else HOLDS
        if status == VACUOUS and self.sized and not self.obstacle:
            still = ", since τ = id in every case" if set(tally.transitions) == {"identity"} else ""
            reason = f"{self.sized} leaves too little to test{still}: {reason}"
        outcome: dict[str, Any] = {"status": status, "reason": reason, "grade": tally.grade}
        if tally.finding is not None:
            outcome = {name: getattr(tally.finding, name) for name in _FROM_FINDING}
        if outcome["status"] != REFUTED and not self.obstacle:
            outcome["covered"] = covered(tally, self.fixes, self.skipped)
            if left_out := [name for name in self.left_out if name not in self.regions]:
                outcome["covered"]["regions_left_out"] = left_out
        return Result(
            claim=self.claim,
            family=self.family,
            expected=self.expected,
            cases=tally.cases,
            distinct=tally.estimated_distinct(),
            missing=self.missing or None,
            route=self.route or None,
            regions={name: tally.regions.get(name, 0) for name in self.regions},
            seconds=round(tally.seconds, 3),
            acceptance=round(tally.acceptance, 4),
            **outcome,
        )


@cache
def versions() -> dict[str, str]:
    """What a seed's cases depend on. `source` is a digest of this package's code."""
    found = {"python": platform.python_version()}
    for name in _PACKAGES:
        try:
            found[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            found[name] = "unknown"
    # A wheel holds the strategies inside the package, and a clone beside it.
    package, digest = Path(__file__).parents[2], hashlib.sha256()
    engine = (path for path in package.rglob("*.py") if path != package / "strategies.py")
    for path in dict.fromkeys(
        [*sorted(Path(strategies.__file__).parent.rglob("*.py")), *sorted(engine)]
    ):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return found | {"source": digest.hexdigest()[:12]}


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass
class Invocation:
    """One command's work on a run."""

    options: Options
    jobs: int = 1
    budget: float | None = None
    """In seconds on the clock."""
    spend: str = EVENLY
    command: str = ""
    versions: dict[str, str] = field(default_factory=dict)
    started: str = field(default_factory=_now)
    state: str = RUNNING
    cells: int = 0
    shards: int = 0
    cases: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    notes: list[str] = field(default_factory=list)
    """Shards that it lost, and saved findings that it withdrew."""

    def __post_init__(self) -> None:
        require(self.state in (RUNNING, FINISHED, INTERRUPTED), "in a known state", self.state)
        require(self.spend in (EVENLY, CHEAPLY), "spent evenly or cheaply", self.spend)


@dataclass
class Run:
    invocations: list[Invocation] = field(default_factory=list)
    cells: list[Record] = field(default_factory=list)

    def results(self) -> list[Result]:
        return [record.result() for record in self.cells]

    def gaps(self) -> list[str]:
        """Why the run is not whole."""
        found, state = [], self.invocations[-1].state
        if state != FINISHED:
            found.append(
                "the run was interrupted"
                if state == INTERRUPTED
                else "the run was killed, or is still going"
            )
        if lost := sum(len(record.lost) for record in self.cells):
            found.append("1 shard was lost" if lost == 1 else f"{lost:,} shards were lost")
        if short := [record.missing for record in self.cells if record.missing]:
            cells = "1 cell lacks" if len(short) == 1 else f"{len(short):,} cells lack"
            found.append(f"{cells} {counted(sum(short), 'case')}")
        return found

    @property
    def ok(self) -> bool:
        return not self.gaps() and all(result.ok for result in self.results())
