"""Importing the package and drawing from it change nothing outside it."""

import subprocess
import sys

import pytest

PROGRAM = """
import abc, copyreg, decimal, fractions, gc, logging, numbers, os, random, signal, sys, threading
import warnings

import flint, hypothesis, mpmath, numpy, scipy.integrate, scipy.linalg, scipy.optimize
import scipy.special, z3
from hypothesis import given, settings, strategies as st

def draw(strategy, use=repr):
    @settings(max_examples=3, database=None, deadline=None, derandomize=True,
              suppress_health_check=[hypothesis.HealthCheck.too_slow])
    @given(strategy)
    def test(value):
        use(value)

    test()

WATCHED = ("builtins", "copyreg", "decimal", "flint", "fractions", "json", "math", "mpmath",
           "numbers", "numpy", "pickle", "random", "z3")

def members():
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in WATCHED:
            for key, value in list(vars(module).items()):
                if callable(value):
                    yield (name, key), id(value)
                if isinstance(value, type):
                    for part, x in vars(value).items():
                        if callable(x):
                            # mpmath wraps the same code anew for each context that is made.
                            yield (name, key, part), getattr(x, "__code__", id(x))

def state():
    return dict(members()) | {
        "numbers": [issubclass(x, numbers.Number) for x in (flint.fmpq, flint.fmpz, flint.arb)],
        "pickling": [x for x in copyreg.dispatch_table if x.__module__.startswith("flint")],
        "precision": (mpmath.mp.prec, mpmath.iv.prec, repr(flint.ctx), decimal.getcontext().prec),
        "numpy": (numpy.geterr(), numpy.get_printoptions(), repr(numpy.random.get_state())),
        "random": random.getstate(),
        "warnings": list(warnings.filters),
        "environment": (dict(os.environ), list(sys.path), list(sys.meta_path), os.getcwd()),
        "limits": (sys.getrecursionlimit(), sys.get_int_max_str_digits(), gc.get_threshold()),
        "hooks": (sys.excepthook, sys.stdout, signal.getsignal(signal.SIGINT), gc.isenabled()),
        "threads": threading.active_count(),
        "logging": (logging.root.level, list(logging.root.handlers)),
        "hypothesis": repr(settings()),
        "strategies": "strategies" in sys.modules,
    }

draw(st.integers())  # what Hypothesis itself changes is not ours
before = state()

import cmm_props, cmm_props.conjectures
from cmm_props import strategies as cst

for name in cmm_props.__all__:
    getattr(cmm_props, name)
rng = numpy.random.default_rng(0)
for name in ("transitions", "mixing_matrices", "dags", "linear_gaussians", "independent_sources"):
    draw(getattr(cst, name)())
for family in ("finite", "gaussian", "tilt", "ica", "warped"):
    draw(cst.equivalent_pairs(family=family),
         lambda pair: pair.model.concept_log_prob(pair.model.sample_concepts(0, 5, rng), 0))
after = state()
print([key for key in before if after.get(key) != before[key]])
"""


@pytest.mark.slow
def test_importing_and_drawing_change_nothing(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout == "[]\n", done.stderr
