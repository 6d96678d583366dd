"""Shards, and what they found. Both are stored as they are, and tallies merge in any order."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from cmm_props.arithmetic.verdicts import EXACT, GRADES, weakest
from cmm_props.errors import require_whole
from cmm_props.runner.options import Options
from cmm_props.solving.stages import STAGES as PROPOSING
from cmm_props.witnesses.documents import Unbounded, require

FEWEST_CASES, FEWEST_IN_REGION = 30, 5
MOST_CASES = 1000
DRAWS, ENUMERATION, SOLVER = "draws", "enumeration", "z3"
STAGES = (DRAWS, *PROPOSING, ENUMERATION, SOLVER)
LEAST_ACCEPTANCE = 0.01
EVERYWHERE = ""
SKETCH = 128
"""Fingerprints kept for a whole cell. They give its distinct cases to about 1/√128, or 9%."""
MARKS = 1 << 53
"""Marks lie below this, so that any JSON tool keeps them whole."""

_COUNTS = ("rejected", "regions", "targeted", "forgone", "evaluators", "transitions", "mixings")


@dataclass(frozen=True)
class Shard:
    """The unit of work: a target region and a seed, for some cases of one cell."""

    region: str | None
    """The target region."""
    index: int
    cases: int
    invocation: int = 1
    """The number of the invocation that planned it."""
    extra: bool = False
    """It is beyond the minimum examples, so it may give up on its quota early."""
    targeting: bool = False
    """It draws toward small margins, and toward the regions least visited."""
    stage: str | None = field(default=None, kw_only=True)
    """Of the further search, if it belongs to that."""
    seconds: float | None = field(default=None, kw_only=True)
    """Of processor time, after which its draws end."""

    def __post_init__(self) -> None:
        require_whole("cases", self.cases, 1, MOST_CASES)
        require(self.stage in (None, *STAGES), "of a known stage", self.stage)

    @property
    def step(self) -> str:
        """Its name among the steps of the further search."""
        return f"{self.stage} {self.index}"

    def seed(self, cell: object, options: Options) -> str:
        """No two shards of a run have the same."""
        later = f" invocation {self.invocation}" if self.invocation > 1 else ""
        kind = " further" if self.stage else (" extra" if self.extra else "")
        return f"{options.seed} {cell} {self.region} {self.index}{kind}{later}"


@dataclass(frozen=True)
class Finding:
    """A case that failed or was undecided."""

    status: str
    reason: str
    grade: str
    size: dict[str, Unbounded]
    text: str
    witness: dict[str, Any]
    seed: str
    options: Options
    unreduced: Shard | None = field(default=None, kw_only=True)
    """The shard that found it, if that was stopped while it was shrinking the case."""

    def __post_init__(self) -> None:
        require(self.grade in GRADES, "of a known grade", self.grade)
        require(self.status in ("refuted", "undecided"), "refuted or undecided", self.status)
        sized = "attributes" in self.size and bool({"dim", "concepts", "parameters"} & {*self.size})
        require(sized, "of a size with the attributes, and the concepts or dim", self.size)


@dataclass(frozen=True)
class Step:
    """What one shard of the further search covered."""

    note: str = ""
    cases: int = 0
    closed: list[tuple[int, int]] = field(default_factory=list)
    """Numbers of concepts and attributes at which no case in its scope is a counterexample."""
    proposed: int = field(default=0, kw_only=True)
    """Cases that a stage handed to the evaluators. `cases` has those that met the premises."""
    lacks: str = field(default="", kw_only=True)
    """Why a τ that the class admits, outside the claim's bound, could not be tried."""
    stands_in: bool = field(default=False, kw_only=True)
    """Its cases count as the cell's own, since hardly any draw meets the premises."""


@dataclass
class Tally:
    attempts: int = 0
    cases: int = 0
    """Cases that met the premises and were evaluated. A shard counts no case twice."""
    rejected: dict[str, int] = field(default_factory=dict)
    """Attempts by the premise that they missed."""
    regions: dict[str, int] = field(default_factory=dict)
    targeted: dict[str, int] = field(default_factory=dict)
    """Cases by the region that their shard targeted."""
    forgone: dict[str, int] = field(default_factory=dict)
    """By target region, what shards gave up, having found a failure or too few valid cases."""
    evaluators: dict[str, int] = field(default_factory=dict)
    """Cases by the `--evaluator` that they ran under."""
    marks: dict[str, list[int]] = field(default_factory=dict)
    """The lowest fingerprints in each region: enough to show that its cases are distinct."""
    grade: str = EXACT
    seconds: float = 0.0
    """Of CPU time."""
    finding: Finding | None = None
    largest: dict[str, int] = field(default_factory=dict, kw_only=True)
    """The most of each size that a case had."""
    transitions: dict[str, int] = field(default_factory=dict, kw_only=True)
    mixings: dict[str, int] = field(default_factory=dict, kw_only=True)
    """Like `transitions`, the cases that had each kind."""
    steps: dict[str, Step] = field(default_factory=dict, kw_only=True)

    def __post_init__(self) -> None:
        require(self.grade in GRADES, "of a known grade", self.grade)

    @property
    def acceptance(self) -> float:
        return self.cases / max(self.cases + sum(self.rejected.values()), 1)

    @property
    def most_missed(self) -> str:
        return max(sorted(self.rejected), key=self.rejected.__getitem__)

    def measure(self, size: dict[str, int]) -> None:
        self.largest |= {name: n for name, n in size.items() if n > self.largest.get(name, -1)}

    def count(self, region: str, fingerprint: int) -> None:
        if region != EVERYWHERE:
            self.regions[region] = self.regions.get(region, 0) + 1
        mark, kept = fingerprint % MARKS, self.marks.setdefault(region, [])
        if kept[(place := bisect_left(kept, mark)) : place + 1] != [mark]:
            kept.insert(place, mark)
            del kept[_room(region) :]

    def distinct(self, region: str = EVERYWHERE) -> int:
        """The number of distinct cases, as far as the marks count them."""
        return len(self.marks.get(region, ()))

    def estimated_distinct(self) -> int:
        """Exact below `SKETCH`. Of n uniform marks, the k-th lowest lies near (k − 1)/n."""
        if self.distinct() < SKETCH:
            return self.distinct()
        return min((SKETCH - 1) * MARKS // max(self.marks[EVERYWHERE][-1], 1), self.cases)

    def add(self, other: "Tally") -> None:
        self.attempts += other.attempts
        self.cases += other.cases
        self.seconds += other.seconds
        self.grade = weakest([self.grade, other.grade])
        self.measure(other.largest)
        self.steps |= other.steps
        for name in _COUNTS:
            setattr(self, name, dict(Counter(getattr(self, name)) + Counter(getattr(other, name))))
        for region, marks in other.marks.items():
            self.marks[region] = sorted({*self.marks.get(region, ()), *marks})[: _room(region)]
        findings = [found for found in (self.finding, other.finding) if found]
        # A refutation outranks an undecided case, and a small one outranks a large one.
        self.finding = min(
            findings,
            key=lambda found: (found.status, list(found.size.values()), found.text),
            default=None,
        )


def _room(region: str) -> int:
    return SKETCH if region == EVERYWHERE else FEWEST_IN_REGION
