"""How often a plain `check` refutes the bank's false conjectures, and that it spares the true ones.

    python benchmarks/conjectures.py [--seeds 20] [--jobs J] [FILE.py | FILE.py:NAME ...]

Each answer is the first word of a docstring, which the search never reads. Times are of the
processor, on one core. A line says which stage of the search found each counterexample. The exit
status is 1 if a false conjecture of the bank is not refuted within 60 s for 19 seeds in 20, if one
of transitions*.py or of another file is not within 120 s for 9 in 10, or if a true one does not
hold within 90 s a family.
"""

import argparse
import time
from collections import Counter
from dataclasses import replace
from itertools import chain
from pathlib import Path
from statistics import median

import cmm_props
from cmm_props.claims.loading import resolve_all
from cmm_props.pool import cores, in_parallel
from cmm_props.runner.cells import select
from cmm_props.runner.checking import Campaign
from cmm_props.runner.options import Options
from cmm_props.runner.runs.records import Invocation, Run

TESTS = Path(__file__).resolve().parents[1] / "tests"
BANK, SECOND_MODELS = TESTS / "conjectures" / "bank", TESTS / "solving" / "second_models.py"
TRUE_SECONDS = 90


def bar(spec):
    """The seconds in which a false conjecture must be refuted, and for what share of the seeds."""
    path = Path(spec.partition(":")[0]).resolve()
    bounds_tau = path.parent != BANK or path.stem.startswith("transitions")
    return (120, 0.9) if bounds_tau else (60, 0.95)


def is_true(claim):
    return claim.summary.startswith("True")


def trial(task):
    """Whether it came out right and in time, its seconds, what went wrong, and the stages."""
    spec, id, seed = task
    (claim,) = [claim for claim in resolve_all(spec) if claim.id == id]
    start = time.process_time()
    cells = select([replace(claim, summary="", expected="holds")])
    run = Campaign(Run(), cells, Invocation(Options(seed=seed))).work()
    results = run.results()
    seconds = time.process_time() - start
    note = ", ".join(f"{r.family} {r.status} {r.reason:.150}".strip() for r in results)
    if is_true(claim):
        slowest = max(result.seconds for result in results)
        holds = all(r.status == "holds" for r in results)
        return holds and slowest <= TRUE_SECONDS, slowest, note, []
    witnesses = [cmm_props.Witness.from_json(r.witness) for r in results if r.status == "refuted"]
    valid = [cmm_props.verify(w, load=spec.partition(":")[0]).valid for w in witnesses]
    # The search of a cell ends with the step that finds a counterexample.
    steps = [list(x.tally.steps) for x in run.cells if x.result().status == "refuted"]
    stages = [names[-1].split()[0] if names else "draws" for names in steps]
    return bool(valid) and all(valid) and seconds <= bar(spec)[0], seconds, note, stages


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("specs", nargs="*", metavar="FILE.py[:NAME]")
    parser.add_argument("--seeds", type=int, default=20, help="for each false conjecture")
    parser.add_argument("--true-seeds", type=int, default=1, help="for each true one")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=cores())
    arguments = parser.parse_args()
    met = {True: [], False: []}
    for spec in arguments.specs or map(str, [*sorted(BANK.glob("*.py")), SECOND_MODELS]):
        for claim in resolve_all(spec):
            truth = is_true(claim)
            if not (count := arguments.true_seeds if truth else arguments.seeds):
                continue
            tasks = [(spec, claim.id, arguments.first_seed + seed) for seed in range(count)]
            trials = in_parallel(trial, tasks, arguments.jobs)
            right, seconds, notes, stages = zip(*trials, strict=True)
            met[truth].append(sum(right) >= (count if truth else bar(spec)[1] * count))
            line = f"{claim.id:52}{truth!s:6}{sum(right):3}/{count:<3}"
            line += f"median {median(seconds):5.1f} s, most {max(seconds):5.1f} s"
            line += "".join(f", {name} {n}" for name, n in Counter(chain(*stages)).most_common())
            print(line, notes[right.index(False)] if not all(right) else "", flush=True)
    for truth, name in ((False, "false conjectures refuted"), (True, "true conjectures held")):
        print(f"{sum(met[truth])} of {len(met[truth])} {name}")
    return int(not all(met[True] + met[False]))


if __name__ == "__main__":
    raise SystemExit(main())
