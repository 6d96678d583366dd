"""`cmm-props extrapolate`: which unseen conditions a design determines."""

import argparse
import gc
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager

SUMMARY = "Say which unseen combinations an experiment table determines, by Theorem 4."

_READING = {
    "column": ("NAME", "the column of labels, by name or position; repeat for one factor each"),
    "factors": ("A,B,...", "the columns that each hold a factor, in 0/1, -1/+1 or doses"),
    "doses": ("NAME", "the column that holds the doses of the labels"),
    "joiner": ("TEXT", "what joins the factors in a label, such as + or _, or none"),
    "control": ("NAME", "a name of the control, or none; repeat for several"),
    "ignore": ("PATTERN", "a part of labels to drop, such as 'pMJ*'; repeat for several"),
    "train": ("VALUE", "a value of the --split column that marks observed rows"),
}
_FILE = {
    "separator": ("NAME", "comma, semicolon, tab, bar, space, none, or one character"),
    "decimal": ("MARK", "the decimal mark: . or ,"),
    "encoding": ("NAME", "the encoding of files that have no byte-order mark"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("table", metavar="TABLE", help="the observed conditions: CSV, TSV or one label a line")
    add("--targets", metavar="FILE", help="default: unseen combinations of up to N + 1 factors")
    add("--split", metavar="COLUMN", help="take observed and target conditions from TABLE")
    add("--order", metavar="N", type=int, default=1, help="how many factors interact (default 1)")
    add("--candidates", metavar="FILE", help="choose what to run next from these conditions")
    add("--budget", metavar="X", type=float, default=1, help="allow X times the usual work")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--json", action="store_true", help="print one JSON object")
    add("--csv", action="store_true", help="print a row per target, and the rest to stderr")
    add = parser.add_argument_group(
        "how TABLE is read (each is worked out if omitted)"
    ).add_argument
    for name, (metavar, text) in _READING.items():
        add(f"--{name}", metavar=metavar, action="append", help=text)
    for name, (metavar, text) in _FILE.items():
        add(f"--{name}", metavar=metavar, help=text)
    add("--skip", metavar="N", type=int, help="skip the first N lines")
    add("--header", action=argparse.BooleanOptionalAction, help="the first row is a header")


def run(arguments: argparse.Namespace) -> int:
    from cmm_props.cli import design_output
    from cmm_props.designs.extrapolation import decide
    from cmm_props.designs.reading import Options, read_design

    options = {name: getattr(arguments, name) for name in Options.__annotations__}
    sources = arguments.table, arguments.targets, arguments.candidates
    with _no_cycle_collection():
        design = read_design(*sources, budget=arguments.budget, **options)
        result = decide(design, arguments.order, arguments.budget)
    if arguments.json:
        sys.stderr.write(design_output.warnings(result))
        print(json.dumps(result.to_json()))
    elif arguments.csv:
        table = design_output.as_csv(result)
        sys.stderr.write(design_output.as_text(result, verdicts=False))
        sys.stdout.write(table)
    else:
        sys.stdout.write(design_output.as_text(result))
    return 0


@contextmanager
def _no_cycle_collection() -> Iterator[None]:
    """A large table is millions of objects without cycles, which Python would keep scanning."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
