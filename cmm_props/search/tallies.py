"""What a shard found. Tallies are JSON, and merge in any order."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

from cmm_props.arithmetic.verdicts import EXACT, weakest

FEWEST_CASES, FEWEST_IN_REGION = 30, 5
EVERYWHERE = ""


@dataclass
class Tally:
    attempts: int = 0
    cases: int = 0
    """Cases that met the premises and were evaluated. A shard counts no case twice."""
    rejected: dict[str, int] = field(default_factory=dict)
    """Attempts by the premise that they missed."""
    regions: dict[str, int] = field(default_factory=dict)
    marks: dict[str, list[int]] = field(default_factory=dict)
    """The lowest fingerprints in each region: enough to show that its cases are distinct."""
    grade: str = EXACT
    seconds: float = 0.0
    """Of CPU time."""
    finding: dict[str, Any] | None = None
    """A case that failed or was undecided: its `status`, `reason`, `size`, `text` and `witness`."""

    def count(self, region: str, fingerprint: int) -> None:
        if region != EVERYWHERE:
            self.regions[region] = self.regions.get(region, 0) + 1
        self._mark(region, [fingerprint])

    def distinct(self, region: str = EVERYWHERE) -> int:
        """The number of distinct cases, up to `FEWEST_CASES`."""
        return len(self.marks.get(region, ()))

    def _mark(self, region: str, fingerprints: list[int]) -> None:
        self.marks[region] = sorted({*self.marks.get(region, ()), *fingerprints})[:FEWEST_CASES]

    def add(self, other: "Tally") -> None:
        self.attempts += other.attempts
        self.cases += other.cases
        self.seconds += other.seconds
        self.grade = weakest([self.grade, other.grade])
        self.rejected = dict(Counter(self.rejected) + Counter(other.rejected))
        self.regions = dict(Counter(self.regions) + Counter(other.regions))
        for region, fingerprints in other.marks.items():
            self._mark(region, fingerprints)
        findings = [found for found in (self.finding, other.finding) if found]
        # A refutation outranks an undecided case, and a small one outranks a large one.
        self.finding = min(
            findings,
            key=lambda found: (found["status"], list(found["size"].values()), found["text"]),
            default=None,
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
