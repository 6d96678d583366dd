"""`cmm-props refute`."""

import argparse

SUMMARY = "find a smallest counterexample to a claim, or to a claim without some premises"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("claim", metavar="CLAIM", help="an id, or FILE.py:NAME")
    add("--drop", action="append", default=[], metavar="PREMISE", help="may be repeated")
    add("--family", metavar="F", help="by default, the first that applies")
    add("--seed", type=int, default=0, metavar="S")
    add("--examples", type=int, metavar="N", help="cases to draw (1000 on finite, else 200)")
    add("--dim", type=int, metavar="K", help="fix the dimension, or the number of concepts")
    add("--attributes", type=int, metavar="N", help="fix the number of attributes; for cor1, m")
    add("--out", metavar="FILE", help="save the witness here")
    add("--json", action="store_true")


def run(arguments: argparse.Namespace) -> int:
    from cmm_props.cli import terminal
    from cmm_props.search.refuting import refute

    names = ("drop", "family", "seed", "examples", "dim", "attributes")
    found = refute(arguments.claim, **{name: getattr(arguments, name) for name in names})
    if found.witness is not None and arguments.out is not None:
        found.witness.save(arguments.out)
    if arguments.json:
        terminal.print_json(found.to_json())
    else:
        print(f"{found.claim} on {found.family}: {found.status}\n{found.text or found.scope}")
    return int(found.witness is None)
