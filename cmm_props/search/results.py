"""The result of a cell: its tally, and the status that the tally earns."""

from dataclasses import dataclass, field
from typing import Any

from cmm_props.claims.claim import HOLDS
from cmm_props.search.cells import Cell
from cmm_props.search.options import Options
from cmm_props.search.shards import LEAST_ACCEPTANCE
from cmm_props.search.tallies import FEWEST_CASES, FEWEST_IN_REGION, Tally

VACUOUS = "vacuous"


@dataclass(frozen=True)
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
    text: str | None = field(default=None, repr=False)
    """The case that failed, to be read."""
    witness: dict[str, Any] | None = field(default=None, repr=False)
    """The case that failed, as the JSON of a witness file."""

    @property
    def ok(self) -> bool:
        return self.status == self.expected

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


def _shortfall(tally: Tally, regions: list[str], acceptance: float, examples: int) -> str:
    """Why a run without a failure shows too little, or nothing if it shows enough."""
    if tally.rejected and (acceptance < LEAST_ACCEPTANCE or tally.cases < examples):
        worst = max(sorted(tally.rejected), key=tally.rejected.__getitem__)
        return f"only {acceptance:.2%} of the cases met the premises; most missed {worst}"
    if tally.distinct() < FEWEST_CASES:
        return f"{tally.distinct()} distinct cases are fewer than the {FEWEST_CASES} needed"
    if tally.cases < examples:
        return f"only {tally.cases} distinct cases were found, of the {examples} asked for"
    thin = [name for name in regions if tally.distinct(name) < FEWEST_IN_REGION]
    return f"fewer than {FEWEST_IN_REGION} distinct cases in {', '.join(thin)}" if thin else ""


def result_of(cell: Cell, tally: Tally, options: Options) -> Result:
    regions = [region.name for region in cell.regions(options)]
    acceptance = tally.cases / max(tally.cases + sum(tally.rejected.values()), 1)
    reason = _shortfall(
        tally, regions, acceptance, options.examples if cell.claim.expected == HOLDS else 0
    )
    outcome = {"status": VACUOUS if reason else HOLDS, "reason": reason, "grade": tally.grade}
    return Result(
        claim=cell.claim.id,
        family=cell.family.id,
        expected=cell.claim.expected,
        cases=tally.cases,
        route=cell.claim.route or None,
        regions={name: tally.regions.get(name, 0) for name in regions},
        seconds=round(tally.seconds, 3),
        acceptance=round(acceptance, 4),
        **(tally.finding or outcome),
    )
