"""Time and memory of `cmm-props extrapolate`, from start-up to the last byte of JSON.

    python benchmarks/designs.py [NORMAN.csv]

Without the real table, a random design of its shape stands in. Times are CPU seconds of a fresh
process. The exit status is 1 if a goal is missed.
"""

import os
import random
import subprocess
import sys
import tempfile
from itertools import combinations
from pathlib import Path

from cmm_props.designs.reading import read_design


def sets(rng, factors, count, sizes):
    found = {}
    while len(found) < count:
        chosen = sorted(rng.sample(range(factors), rng.choice(sizes)))
        found["+".join(f"G{i}" for i in chosen)] = None
    return list(found)


def screen(rng, size, singles):
    """A control, singles and pairs over size / 5 factors, and as many pairs as targets."""
    factors = size // 5
    alone = [f"G{i}" for i in range(int(factors * singles))]
    pairs = sets(rng, factors, 2 * size, [2])
    return ["ctrl", *alone, *pairs[: size - len(alone) - 1]], pairs[size:]


def run(observed, targets, order):
    """The exit status, CPU seconds, peak megabytes and error of one command."""
    with tempfile.TemporaryDirectory() as folder:
        files = []
        for stem, labels in (("observed", observed), ("targets", targets)):
            files.append(labels if isinstance(labels, Path) else Path(folder, f"{stem}.txt"))
            if not isinstance(labels, Path):
                files[-1].write_text("\n".join(labels), encoding="utf-8")
        command = [sys.executable, "-m", "cmm_props", "extrapolate", files[0], "--json"]
        command += ["--targets", files[1], "--order", str(order)]
        with Path(folder, "errors").open("w+", encoding="utf-8") as errors:
            process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            errors.seek(0)
            reason = errors.read().partition("error: ")[2].partition(". ")[0].strip()
    seconds = usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return process.returncode, seconds, megabytes, reason


def best(name, observed, targets, order=1, runs=3):
    """Prints and returns the fastest run, as other load on the machine only ever adds time."""
    status, seconds, megabytes, reason = min(run(observed, targets, order) for _ in range(runs))
    print(f"{name:<58}{seconds:6.2f} s{megabytes:6.0f} MB  {reason}", flush=True)
    return status, seconds, megabytes


def main():
    rng = random.Random(0)
    goals = {}
    _, start_up, _ = best("start-up", ["ctrl", "A", "B"], ["A+B"])

    if len(sys.argv) > 1:
        name, table = "Norman", Path(sys.argv[1])
        factors = read_design(table).factors
    else:
        name, factors = "Norman's shape", [f"G{i}" for i in range(105)]
        table = ["ctrl", *factors, *sets(rng, 105, 131, [2])]
    pairs = ["+".join(pair) for pair in combinations(factors, 2)]
    for order in (1, 2):
        status, seconds, _ = best(
            f"{name}, {len(pairs):,} pairs, order {order}", table, pairs, order
        )
        goals[f"{name} at order {order} in 2 s"] = status == 0 and seconds < 2

    for what, singles, order in (("all", 1, 1), ("10% of", 0.1, 1), ("no", 0, 1), ("all", 1, 2)):
        kind = f"{what} singles, order {order}"
        small, large = (
            best(f"{n:,} conditions and targets, {kind}", *screen(rng, n, singles), order)
            for n in (5_000, 50_000)
        )
        ratio = (large[1] - start_up) / (small[1] - start_up)
        print(f"  ten times the size costs {ratio:.1f} times as much, after start-up")
        goals[f"{kind} in 10 s and 1 GB"] = small[0] == 0 and small[1] < 10 and small[2] < 1024
        goals[f"{kind} scales"] = large[0] == 0 and ratio < 20

    chain = ["ctrl", "G0", *(f"G{i}+G{i + 1}" for i in range(4999))]
    refusals = {
        "5,000 sets of 6 among 4,000 factors": (sets(rng, 4000, 5000, [6]), ["G0+G1"], 1),
        "1,000 sets of 100 among 1,000 factors": (sets(rng, 1000, 1000, [100]), ["G0+G1"], 1),
        "one set of 200 factors, order 10": (sets(rng, 200, 1, [200]), ["G0+G1"], 10),
        "200,000 sets of 25": (sets(rng, 9000, 200_000, [25]), ["G0+G1"], 1),
        "60,000 sets of 5 among 50,000 factors": (sets(rng, 50_000, 60_000, [5]), ["G0+G1"], 1),
        "a chain of 5,000 pairs": (chain, sets(rng, 5000, 5000, [2]), 1),
        "900,000 conditions": (sets(rng, 5000, 900_000, [2]), ["G0+G1"], 1),
    }
    for name, (observed, targets, order) in refusals.items():
        status, seconds, _ = best(name, observed, targets, order, runs=1)
        goals[f"{name} refused in 10 s"] = status == 2 and seconds < 10

    missed = [goal for goal, met in goals.items() if not met]
    print("Missed: " + "; ".join(missed) if missed else f"All {len(goals)} goals are met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
