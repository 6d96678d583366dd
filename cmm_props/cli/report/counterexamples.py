"""The sections that show witnesses: each counterexample, and the premise audit."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

import htpy as h

from cmm_props.cli.report.markup import image, table
from cmm_props.errors import InputError
from cmm_props.pool import in_parallel
from cmm_props.printing.description import size_text, title
from cmm_props.printing.pictures import Picture, draw
from cmm_props.runner.runs.records import Record
from cmm_props.witnesses import documents
from cmm_props.witnesses.sandbox import OverBudget, sandboxed
from cmm_props.witnesses.witness import Witness

DRAWING_SECONDS = 20

UNVERIFIED = "unverified"
_STATUSES = {
    UNVERIFIED: ("its witness is not verified", "bad"),
    "needed": ("needed", "exact"),
    "not-found": ("no counterexample found", "numeric"),
    "untested": ("untested: no case broke it", "quiet"),
    "definitional": ("definitional", "quiet"),
    "claim-false": ("the claim is false", "refuted"),
}


@dataclass(frozen=True)
class AuditRow:
    """What the page uses of a row of `cmm-props audit --json`."""

    claim: str
    premise: str
    meaning: str
    status: str
    scope: str
    family: str | None
    size: dict[str, documents.Unbounded] | None
    minimality: str | None
    text: str
    witness: dict[str, Any] | None

    def __post_init__(self) -> None:
        if self.status not in _STATUSES:
            raise InputError(f"{self.status!r:.40} is not a status of the audit")
        if self.witness is not None and not {"dim", "concepts", "parameters"} & set(
            self.size or ()
        ):
            raise InputError("a witness lacks its size")


@dataclass(frozen=True)
class Card:
    anchor: str
    heading: str
    badge: h.Node
    statement: str
    facts: Sequence[str]
    text: str
    witness: dict[str, Any]
    scope: str = ""


def _drawn(witness: dict[str, Any]) -> Picture | str:
    try:
        return draw(Witness.from_json(documents.parse(json.dumps(witness).encode())).case)
    except Exception as error:  # a user's law may have no NumPy view, and the text still stands
        return f"{error!s:.300}" or type(error).__name__


def _picture(card: Card) -> Picture | str:
    """Or why there is none. The case may come from a file, so the work is bounded."""
    try:
        return sandboxed(partial(_drawn, card.witness), DRAWING_SECONDS)
    except OverBudget:
        return "it takes too much time or memory"


def _card(card: Card, picture: Picture | str) -> h.Node:
    head = h.header[h.h3[card.heading], card.badge]
    facts = h.p(".facts")[card.statement, h.span[" · ".join(filter(None, card.facts))]]
    if isinstance(picture, str):
        body = [h.p(".empty")[f"Not drawn: {picture}"], h.pre[card.text]]
    else:
        described = f"{card.heading}. {picture.caption}"
        scope = card.scope and h.p(".facts")[f"Searched for a smaller one: {card.scope}."]
        _, found, rest = card.text.rpartition("\nThe conclusion")
        body = [
            h.figure[image(picture.image, described), h.figcaption[picture.caption]],
            h.pre(".failure")[(found + rest).strip() if found else None],
            h.details[h.summary["The case in full"], scope, h.pre[card.text]],
        ]
    source = h.pre(".file")[documents.layout(card.witness)]
    file = h.details[h.summary["The witness file, for cmm-props verify"], source]
    wide = isinstance(picture, Picture) and picture.panels > 2
    return h.article(".card" + (".wide" if wide else ""), id=card.anchor)[head, facts, body, file]


def cards(shown: Sequence[Card], jobs: int, progress: Callable[[int, int], None]) -> h.Node:
    pictures = in_parallel(_picture, shown, jobs, progress)
    return h.div(".cards")[map(_card, shown, pictures)]


def run_cards(records: Sequence[Record]) -> list[Card]:
    """Surprises first."""
    found: dict[bool, list[Card]] = {False: [], True: []}
    for index, record in enumerate(records):
        if (finding := record.tally.finding) is not None:
            expected = finding.status == record.expected
            words = f"{finding.status}, {'as expected' if expected else 'unexpectedly'}"
            why = finding.reason if finding.status != "refuted" else ""
            found[expected].append(
                Card(
                    f"case-{index}",
                    f"{title(record.claim, tuple(record.dropped))} on {record.family}",
                    h.span(".badge.refuted" if expected else ".badge.bad")[words],
                    record.summary and f"The claim: “{record.summary}”",
                    [size_text(finding.size), finding.grade, why],
                    finding.text,
                    finding.witness,
                )
            )
    return found[False] + found[True]


def _anchors(rows: Sequence[AuditRow]) -> list[str]:
    """The rows of a false claim share one witness, and so one card."""
    witnesses = [row.witness for row in rows]
    return [f"audit-{witnesses.index(witness)}" for witness in witnesses]


def audit_cards(rows: Sequence[AuditRow]) -> list[Card]:
    return [
        Card(
            anchor,
            f"{title(row.claim, (row.premise,) if row.status == 'needed' else ())} on {row.family}",
            h.span(".badge.refuted")[row.minimality],
            f"Dropped: “{row.meaning}”" if row.meaning and row.status == "needed" else "",
            [size_text(row.size or {})],
            row.text,
            row.witness,
            row.scope,
        )
        for index, (row, anchor) in enumerate(zip(rows, _anchors(rows), strict=True))
        if row.witness is not None and anchor == f"audit-{index}"
    ]


def audit_table(rows: Sequence[AuditRow]) -> h.Node:
    def cells(row: AuditRow, anchor: str) -> h.Node:
        words, look = _STATUSES[row.status]
        detail: h.Node = h.span(".faint")[row.scope]
        if row.witness is not None:
            link = h.a(href=f"#{anchor}")[f"{row.family}: {size_text(row.size or {})}"]
            detail = [link, " ", h.span(".faint")[row.minimality]]
        premise = h.td[h.code[row.premise], " ", h.span(".faint")[row.meaning]]
        return [premise, h.td[h.span(f".badge.{look}")[words]], h.td[detail]]

    lines: list[h.Node] = []
    for claim, group in groupby(zip(rows, _anchors(rows), strict=True), lambda x: x[0].claim):
        first, *rest = [cells(*pair) for pair in group]
        lines += [[h.th(scope="row", rowspan=str(1 + len(rest)))[claim], first], *rest]
    headings = ["claim", "premise dropped", "outcome", "witness, or scope searched"]
    return h.div(".card")[table("plain.audit", headings, lines)]
