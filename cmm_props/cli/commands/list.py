"""`cmm-props list`."""

import argparse
from typing import Any

SUMMARY = "show the claims, their premises, and the families that each applies to"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true")


def _catalogue() -> dict[str, Any]:
    from cmm_props.claims.catalogue import claims
    from cmm_props.search.cells import all_families, gap

    families = all_families()
    rows = []
    for claim in claims().values():
        gaps = {id: gap(claim, family) for id, family in families.items()}
        rows.append(
            {
                "id": claim.id,
                "expected": claim.expected,
                "summary": claim.summary,
                "premises": [premise.id for premise in claim.premises],
                "given": [premise.id for premise in claim.given],
                "families": [id for id, reason in gaps.items() if reason is None],
                "gaps": {id: reason for id, reason in gaps.items() if reason is not None},
            }
        )
    return {
        "claims": rows,
        "families": [
            {"id": id, "summary": family.summary, "has": family.has, "breaks": dict(family.breaks)}
            for id, family in families.items()
        ],
    }


def run(arguments: argparse.Namespace) -> int:
    from rich import box
    from rich.table import Table

    from cmm_props.cli import terminal

    catalogue = _catalogue()
    if arguments.json:
        terminal.print_json(catalogue)
        return 0
    families = Table("", "family", "", box=box.SIMPLE_HEAD, pad_edge=False)
    claims = Table(
        "claim", "expected", "statement and premises", box=box.SIMPLE_HEAD, pad_edge=False
    )
    grid = Table("claim", box=box.SIMPLE_HEAD, pad_edge=False, padding=0)
    for number, family in enumerate(catalogue["families"], start=1):
        families.add_row(str(number), family["id"], family["summary"])
        grid.add_column(f"{number:>2}", justify="right")
    reasons: dict[str, str] = {}

    def mark(reason: str | None) -> str:
        if reason is None:
            return "✓"
        if reason.startswith("it is stated for"):
            return "·"
        return reasons.setdefault(reason, chr(ord("a") + len(reasons)))

    for claim in catalogue["claims"]:
        premises = f"\n  premises: {', '.join(claim['premises'])}" if claim["premises"] else ""
        claims.add_row(claim["id"], claim["expected"], claim["summary"] + premises)
        grid.add_row(
            claim["id"], *(mark(claim["gaps"].get(f["id"])) for f in catalogue["families"])
        )
    terminal.console().print(claims, families, grid)
    print("✓ applies\n· the claim is stated for other families")
    for reason, letter in reasons.items():
        print(letter, reason)
    return 0
