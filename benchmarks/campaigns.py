"""What a campaign gains from a second worker, what it costs in memory, and the time to start.

    python benchmarks/campaigns.py [--seconds 30] [--cases 10000] [workers] [memory] [start]

Each figure is of a fresh `cmm-props` process. The first needs two idle cores. The exit status is 1
if a goal is missed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ["check", "thm2", "--family", "gaussian", "--dim", "3", "--attributes", "4", "--json"]


def run(*words):
    """The output, seconds on the clock, CPU seconds, and peak megabytes of any one process."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, "-m", "cmm_props", *map(str, words)],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            stdout=subprocess.PIPE,
        ) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"cmm-props {' '.join(map(str, words))} failed:\n{output.decode()}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return output, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def cases_in(output):
    return sum(result["cases"] for result in json.loads(output)["results"])


def workers(arguments):
    cases = {}
    for jobs in (1, 2):
        output, clock, cpu, _ = run(*WORK, "--for", f"{arguments.seconds}s", "--jobs", jobs)
        cases[jobs] = cases_in(output)
        print(f"--jobs {jobs}: {cases[jobs]:,} cases in {clock:.1f} s, on {cpu / clock:.2f} cores")
    print(f"two workers give {cases[2] / cases[1]:.2f} times the cases of one (goal: 1.7)")
    return cases[2] >= 1.7 * cases[1]


def memory(arguments):
    peaks = []
    for count in (arguments.cases, 10 * arguments.cases):
        output, _, _, peak = run(*WORK, "--examples", count, "--jobs", 1, "--save", "run.json")
        peaks.append(peak)
        print(f"{cases_in(output):,} cases: {peak:.1f} MB")
    print(f"ten times the cases take {peaks[1] / peaks[0]:.2f} times the memory (goal: 1.5)")
    return peaks[1] <= 1.5 * peaks[0]


def start(arguments):
    """The fastest of several, as other load on the machine only ever adds time."""
    clock, cpu = min(run("--help")[1:3] for _ in range(7))
    print(f"--help: {clock:.3f} s, of which {cpu:.3f} s of CPU (goal: 0.3)")
    return clock < 0.3


def main():
    parts = {part.__name__: part for part in (workers, memory, start)}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"among {', '.join(parts)} (all)")
    parser.add_argument("--seconds", type=float, default=30, help="the budget for `workers`")
    parser.add_argument("--cases", type=int, default=10_000, help="the smaller run of `memory`")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"unknown part {min(unknown)!r}")
    missed = [name for name in arguments.parts or parts if not parts[name](arguments)]
    print(f"Missed: {', '.join(missed)}" if missed else "Every goal is met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
