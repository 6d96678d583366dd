"""The results of a run as people read them: a row for each claim, or every detail of each cell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cmm_props.claims.catalogue import claims
from cmm_props.errors import counted
from cmm_props.printing.description import size_text, title
from cmm_props.properties.claim import HOLDS
from cmm_props.runner import coverage
from cmm_props.runner.runs import strength
from cmm_props.runner.runs.records import Record, Result
from cmm_props.solving.stages import SOLVE

MOST_COLUMNS = 4
"""Families that get a column each. With more, a claim's families share one."""


@dataclass(frozen=True)
class Row:
    """The cells of one claim."""

    records: list[Record]
    results: list[Result]

    @property
    def claim(self) -> str:
        return title(self.records[0].claim, tuple(self.records[0].dropped))

    @property
    def statement(self) -> str:
        record = self.records[0]
        ours = claims().get(record.claim) if record.ours else None
        return ours.brief if ours else record.summary

    @property
    def proved(self) -> str:
        if any(result.status == "refuted" for result in self.results):
            return "false"
        return strength.PROVED.get(strength.standing_in_run(self.records), "no")

    def on(self, family: str) -> str:
        found = dict.fromkeys(_status(x) for x in self.results if x.family == family)
        return ", ".join(found) or "·"

    def by_status(self) -> str:
        """Such as "holds on finite and tilt". Many families that were no surprise are counted."""
        families: dict[str, dict[str, None]] = {}
        for result in self.results:
            families.setdefault(_status(result), {})[result.family] = None
        return "; ".join(
            f"{status} on {len(ids)} families"
            if len(ids) > 2 and "✗" not in status
            else f"{status} on {', '.join(ids)}"
            for status, ids in families.items()
        )


def _status(result: Result) -> str:
    return result.status if result.ok else f"{result.status} ✗"


def rows(records: Sequence[Record]) -> list[Row]:
    grouped: dict[tuple[object, ...], list[Record]] = {}
    for record in records:
        grouped.setdefault((record.claim, *record.dropped, record.summary), []).append(record)
    return [Row(each, [record.result() for record in each]) for each in grouped.values()]


def table(found: Sequence[Row]) -> list[list[str]]:
    """The headings, and a line for each claim."""
    families = list(dict.fromkeys(x.family for row in found for x in row.results))
    if len(families) > MOST_COLUMNS:
        lines = [[row.claim, row.statement, row.by_status(), row.proved] for row in found]
        return [["claim", "statement", "result", "proved"], *lines]
    lines = [[row.claim, row.statement, *map(row.on, families), row.proved] for row in found]
    return [["claim", "statement", *families, "proved"], *lines]


def legend(found: Sequence[Row]) -> list[str]:
    """What a pass means, and what a proof does."""
    lines = []
    if any(x.status == HOLDS for row in found for x in row.results):
        lines.append("holds: it was true of every case drawn. That is evidence, and no proof.")
    if any(row.proved in strength.PROVED.values() for row in found):
        lines.append(
            "proved: Lean has a proof. `cmm-props prove --all-spaces` or `--all-sizes` checks it."
        )
    return lines


def limits(row: Row) -> Iterator[str]:
    """What a pass leaves open: for a user's claim, larger sizes and what no draw varies."""
    passed = [(x, x.covered) for x in row.results if x.status == HOLDS and x.covered]
    for result, covered in passed:
        if left_out := covered.get("regions_left_out"):
            cell = f"{row.claim} on {result.family}"
            yield f"{cell}: the fixed size is too small for {', '.join(left_out)}."
    if row.records[0].ours or not passed or row.proved == "false":
        return
    result, covered = passed[0]
    further = covered.get("stages", {}).get("draws", {}).get("cases", 0)
    sizes = coverage.sizes_text(covered)
    text = f"{row.claim} held on {counted(result.cases + further, 'case')} of {result.family}"
    text += f", of {sizes}." if sizes else "."
    if size := strength.proved_size(row.records):
        text += f" z3 ruled out counterexamples with {size_text(size)},"
        text += " if there are as many features as concepts or one more."
    yield text
    rules = covered["fixed"]
    if covered["transitions"]:
        rules = [x for x in rules if x.startswith(("a τ", "τ is"))] or rules
    is_solved = covered.get("stages", {}).get(SOLVE, {}).get("ran")
    for rule in rules[:1]:
        if is_solved and rule.startswith("a τ"):  # the further search keeps to no such rule
            yield "  A τ outside the family's usual group was sought mostly in small, plain models."
        else:
            yield f"  A counterexample may be missed if it breaks this rule of the draws: {rule}."


def details(result: Result) -> Iterator[str]:
    """A line on the cell, and indented, all that it covered."""
    where = f"{result.claim} on {result.family}: {_status(result)}"
    if result.size:
        yield f"{where} ({result.grade}), {size_text(result.size)}"
        return
    notes = [counted(result.cases, f"{result.grade} case" if result.cases else "case")]
    if result.missing:
        notes.append(f"{result.missing:,} missing")
    if result.acceptance < 0.9 and (result.cases or not result.missing):
        notes.append(f"{result.acceptance:.1%} of the draws met the premises")
    yield f"{where}, on {', '.join(notes)}"
    if result.regions:
        yield f"  regions: {', '.join(f'{name} {n}' for name, n in result.regions.items())}"
    if result.route:
        yield f"  route: {result.route}"
    if result.covered:
        lines = [coverage.drawn_text(result.covered), *coverage.stage_lines(result.covered)]
        yield from (f"  {line}" for line in lines if line)


def scope(results: Sequence[Result]) -> Iterator[str]:
    """For each family with a pass, where its statements were tried, and what its cases fix."""
    passed = {x.family: x.covered for x in results if x.status == HOLDS and x.covered}
    for family, covered in passed.items():
        yield f"On {family}, statements were tried at {covered['points']}."
        if covered["fixed"]:
            yield "Its cases fix these, though no premise asks for them:"
            yield from (f"  - {fixed}" for fixed in covered["fixed"])
