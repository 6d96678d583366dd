"""Cases per CPU second of Theorem 2 on Gaussians, as ratios to a plain version of the same test.

    python benchmarks/speed.py [--growth] [--rounds N] [--baseline SCRIPT]

The work is dimension 3, 4 attributes, an affine τ, 50 digits and 8 points. The contenders take
turns, so that a change in the machine's load falls on all of them. SCRIPT is a plain version of
your own, whose last line of output is its cases per CPU second.
"""

import argparse
import subprocess
import sys
import time
from fractions import Fraction
from statistics import median

import mpmath
from hypothesis import Phase, given, seed, settings
from hypothesis import strategies as st

from cmm_props import check
from cmm_props.runner.cells import select
from cmm_props.runner.options import Options
from cmm_props.runner.search.sampling import BATCH, in_batches, sample

DIM, ATTRIBUTES, POINTS, DIGITS = 3, 4, 8, 50
WORK = {"family": "gaussian", "dim": DIM, "attributes": ATTRIBUTES}


def plain(cases, round):
    """The test as one would first write it: `st.fractions`, `mpmath.matrix`, and no premises."""
    mp = mpmath.mp.clone()
    mp.dps = DIGITS
    below = DIM * (DIM - 1) // 2

    def numbers(count, low=-3, high=3):
        one = st.fractions(low, high, max_denominator=8)
        return st.lists(one.map(mp.convert), min_size=count, max_size=count)

    def lower_triangular(diagonal, rest):
        matrix = mp.diag(diagonal)
        places = ((i, j) for i in range(DIM) for j in range(i))
        for place, entry in zip(places, rest, strict=True):
            matrix[place] = entry
        return matrix

    def several(strategy, count):
        return st.lists(strategy, min_size=count, max_size=count)

    vector = numbers(DIM).map(mp.matrix)
    factor = st.builds(lower_triangular, numbers(DIM, Fraction(1, 2), 2), numbers(below))
    affine = st.tuples(factor, vector)

    def log_densities(mean, covariance, points):
        precision, log_z = mp.inverse(covariance), mp.log(mp.det(covariance * 2 * mp.pi))
        return [-(log_z + ((x - mean).T * precision * (x - mean))[0]) / 2 for x in points]

    @seed(round)
    @settings(max_examples=cases, deadline=None, database=None, phases=[Phase.generate])
    @given(several(affine, ATTRIBUTES), affine, several(vector, POINTS), st.booleans())
    def test(sources, tau, points, differ):
        (matrix, shift), small = tau, mp.mpf("1e-30")
        transported, gaps = True, []
        for a, (root, mean) in enumerate(sources):
            covariance = root * root.T
            image = (matrix * mean + shift, matrix * covariance * matrix.T)
            law = (image[0], image[1] * (2 if differ and a == ATTRIBUTES - 1 else 1))
            transported &= mp.norm(law[0] - image[0]) + mp.norm(law[1] - image[1]) < small
            there = log_densities(*law, [matrix * c + shift for c in points])
            here = log_densities(mean, covariance, points)
            gaps.append([x - y for x, y in zip(here, there, strict=True)])
        log_r = mp.log(abs(mp.det(matrix)))
        anchored = all(abs(gap - log_r) < small for gap in gaps[0])
        potentials = (abs(x - y) for row in gaps[1:] for x, y in zip(row, gaps[0], strict=True))
        assert transported == (max(potentials) < small and anchored)

    test()
    return cases


def ours(cases, round, **options):
    (result,) = check("thm2", examples=cases, seed=round, **(WORK | options))
    assert result.ok, result.reason
    return result.cases


def drawing(cases, round):
    (cell,) = select(["thm2"], ["gaussian"])
    request = Options(dim=DIM, attributes=ATTRIBUTES).request(cell.claim)
    sample(cell.builder, request, str(round), cases // BATCH, lambda drawn: False, in_batches)
    return cases


def rate(work, *arguments, **options):
    start = time.process_time()
    cases = work(*arguments, **options)
    return cases / (time.process_time() - start)


def rate_of(script):
    return float(subprocess.check_output([sys.executable, script]).split()[-1])


def compare(rounds, baseline):
    contenders = {
        "plain": lambda round: rate_of(baseline) if baseline else rate(plain, 100, round),
        "mpmath": lambda round: rate(ours, 2000, round, evaluator="mpmath"),
        "exact": lambda round: rate(ours, 5000, round, evaluator="exact"),
        "drawing": lambda round: rate(drawing, 1000, round),
    }
    ours(30, 0)  # the first run pays for imports
    rates = [{name: run(round) for name, run in contenders.items()} for round in range(rounds)]
    print(f"{'':14}{'cases/s':>9}{'× plain':>9}")
    for name in contenders:
        ratio = median(row[name] / row["plain"] for row in rates)
        print(f"{name:14}{median(row[name] for row in rates):9.1f}{ratio:9.1f}")


def growth():
    """The cost of a case as one size grows to ten times its default, relative to the default."""
    axes = {
        "dimension": ("dim", DIM, {}),
        "attributes": ("attributes", ATTRIBUTES, {}),
        "concepts": ("dim", DIM, {"family": "finite"}),
        "digits": ("digits", DIGITS, {}),
    }
    print(f"\n{'cost':22}{'× 2':>8}{'× 5':>8}{'× 10':>8}")
    for name, (option, default, fixed) in axes.items():
        for evaluator in ("mpmath", "exact")[: 1 if option == "digits" else 2]:
            first, *rest = (
                rate(ours, max(300 // times, 30), 0, evaluator=evaluator, **fixed, **size)
                for times in (1, 2, 5, 10)
                for size in [{option: default * times}]
            )
            print(f"{name + ', ' + evaluator:22}", *(f"{first / x:7.1f}" for x in rest))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--growth", action="store_true", help="also show the growth with size")
    parser.add_argument("--baseline", metavar="SCRIPT", help="to stand for the plain version")
    arguments = parser.parse_args()
    compare(arguments.rounds, arguments.baseline)
    if arguments.growth:
        growth()
