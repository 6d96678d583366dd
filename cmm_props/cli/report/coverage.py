"""The sections that count cases: the claim × family grid, and region coverage."""

from collections.abc import Sequence

import htpy as h

from cmm_props.cli.report.markup import table
from cmm_props.families.registry import declared
from cmm_props.printing.description import size_text, title
from cmm_props.runner.coverage import drawn_text, stage_lines
from cmm_props.runner.runs.records import Record
from cmm_props.runner.runs.strength import standing_in_run
from cmm_props.runner.tallies import FEWEST_IN_REGION

_LEGEND = {
    "exact": "sampled, and each case decided in rational arithmetic",
    "certified": "decided with balls",
    "numeric": "agreed to the digits asked for",
    "refuted": "a false claim, with its counterexample",
    "bad": "not as expected, or incomplete",
}


def _by_claim(records: Sequence[Record]) -> dict[str, dict[str, tuple[int, Record]]]:
    claims: dict[str, dict[str, tuple[int, Record]]] = {}
    for index, record in enumerate(records):
        name = title(record.claim, tuple(record.dropped))
        claims.setdefault(name, {})[record.family] = index, record
    return claims


def _square(index: int, record: Record) -> h.Node:
    result = record.result()
    look = "bad" if not result.ok else "refuted" if result.witness else result.grade
    word = result.grade if result.status == "holds" else result.status
    if result.expected == "refuted" and result.status == "holds":
        word = "not refuted"
    elif result.status == "refuted" and not result.ok:
        word = "refuted ✗"
    if result.missing and result.witness is None:
        word = "incomplete"
    content = [h.b[f"{result.cases:,}"], h.small[word]]
    detail = size_text(result.size) if result.size else result.reason.partition("\n")[0]
    covered = [drawn_text(result.covered), *stage_lines(result.covered)] if result.covered else []
    hint = ". ".join(filter(None, [f"{record}: {result.status}, {result.grade}", detail, *covered]))
    if result.witness is None:
        return h.td[h.div(f".square.{look}", title=hint)[content]]
    return h.td[h.a(f".square.{look}", title=hint, href=f"#case-{index}")[content]]


def grid(records: Sequence[Record]) -> h.Node:
    ids = {record.family for record in records}
    families = sorted(ids, key=lambda id: (not declared(id).core, id))
    rows: list[h.Node] = []
    for name, cells in _by_claim(records).items():
        summary = next(iter(cells.values()))[1].summary
        squares = [_square(*cells[id]) if id in cells else h.td(".none")["·"] for id in families]
        known = standing_in_run([record for _, record in cells.values()])
        head = h.th(scope="row", title=summary or None)[name, h.small[summary], h.small[h.b[known]]]
        rows.append([head, squares])
    legend = (
        h.li[h.span(f".badge.{look}")["red" if look == "bad" else look], " ", meaning]
        for look, meaning in _LEGEND.items()
    )
    look = "grid.wide" if len(families) > 8 else "grid"
    return h.div(".card")[table(look, ["claim", *families], rows), h.ul(".legend")[legend]]


def _bar(record: Record, region: str) -> h.Node:
    if region not in record.regions:
        return h.td(".none")["·"]
    count = record.tally.regions.get(region, 0)
    share = count / max(record.tally.cases, 1)
    thin = record.tally.distinct(region) < FEWEST_IN_REGION
    bar = h.span(".bar")[h.span(style=f"width:{share:.1%}")]
    return h.td(".thin" if thin else "", title=f"{share:.1%}")[
        f"{count:,}", " ✗" if thin else "", bar
    ]


def regions(records: Sequence[Record]) -> h.Node:
    cards = []
    for name, cells in _by_claim(records).items():
        members = [r for _, r in cells.values() if r.regions and r.expected == "holds"]
        if names := list(dict.fromkeys(region for r in members for region in r.regions)):
            rows = (
                [h.th(scope="row")[record.family], (_bar(record, x) for x in names)]
                for record in members
            )
            route = members[0].route and h.p(".facts")[f"Route: {members[0].route}"]
            cards.append(h.div(".card")[h.h3[name], table("regions", ["", *names], rows), route])
    return h.div(".columns")[cards] if cards else h.p(".empty")["No true claim here has regions."]
