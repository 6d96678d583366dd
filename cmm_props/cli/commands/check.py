"""`cmm-props check`."""

import argparse
import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cmm_props.search.options import Options

SUMMARY = "test claims on random models"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("claims", nargs="*", metavar="CLAIM", help="by default, the core claims")
    add("--all", action="store_true", help="every claim on every family")
    add("--family", action="append", default=[], metavar="F", help="may be repeated")
    add("--examples", type=int, default=100, metavar="N", help="cases in each cell (100)")
    add("--seed", type=int, default=0, metavar="S")
    add("--digits", type=int, default=50, metavar="D", help="correct digits for mpmath (50)")
    add("--jobs", type=int, metavar="J", help="worker processes (one for each core)")
    add("--dim", type=int, metavar="K", help="the dimension, or the number of concepts")
    add("--attributes", type=int, metavar="N", help="the number of attributes; for cor1, m")
    add("--evaluator", choices=("exact", "mpmath", "both"), default="both")
    add("--replay", metavar="FILE", help="evaluate one saved case, and draw none")
    add("--json", action="store_true")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _replay(arguments: argparse.Namespace, options: "Options") -> int:
    """Exits 0 if the case now has the outcome that its claim expects."""
    from cmm_props.certificates.describing import describe
    from cmm_props.certificates.witness import Witness
    from cmm_props.claims.catalogue import claim_named
    from cmm_props.claims.judging import AGREES, FAILS, REJECTED
    from cmm_props.cli.terminal import print_json
    from cmm_props.search.cells import select
    from cmm_props.search.trials import examine

    witness = Witness.load(arguments.replay)
    claim = claim_named(witness.claim).without(*witness.dropped)
    (cell,) = select([claim], [witness.family], evaluator=options.evaluator)
    trial = examine(cell, witness.case, options)
    status = {AGREES: "holds", FAILS: "refuted", REJECTED: "vacuous"}.get(
        trial.outcome, "undecided"
    )
    expected = "refuted" if witness.dropped else claim.expected
    reason = trial.problem or trial.judgement.reason
    if arguments.json:
        cell_ids = {"claim": claim.id, "family": witness.family}
        print_json(cell_ids | {"status": status, "expected": expected, "reason": reason})
    else:
        print(f"{describe(trial.judgement)}\n{cell}: {status}", trial.problem)
    return int(status != expected)


def run(arguments: argparse.Namespace) -> int:
    from cmm_props.cli import terminal
    from cmm_props.search import reporting
    from cmm_props.search.cells import select
    from cmm_props.search.checking import check_cells
    from cmm_props.search.options import Options

    names = ("examples", "seed", "digits", "dim", "attributes", "evaluator")
    options = Options(**{name: getattr(arguments, name) for name in names})
    if arguments.replay is not None:
        return _replay(arguments, options)
    cells = select(
        arguments.claims, arguments.family, everything=arguments.all, evaluator=options.evaluator
    )
    jobs = _cores() if arguments.jobs is None else arguments.jobs
    with terminal.progress("checking") as progress:
        results = check_cells(cells, options, jobs, progress)
    if arguments.json:
        terminal.print_json({"seed": options.seed, "results": [r.to_json() for r in results]})
    else:
        flags = options.replay_flags()
        # Unless claims are named, one expected counterexample is shown, and not a page of them.
        shown = [result for result in results if result.ok and result.text]
        for result in (shown if arguments.claims else shown[:1]) + [r for r in results if not r.ok]:
            print(reporting.explanation(result, reporting.save(result), flags), end="\n\n")
        terminal.console().print(reporting.table(results))
        print(f"\n{reporting.summary(results)} (seed {options.seed})")
    return int(not all(result.ok for result in results))
