"""The stage of flows and transports, run alone on claims that need one."""

import subprocess
import sys
from itertools import count
from pathlib import Path
from random import Random

import pytest

from cmm_props import Witness, verify
from cmm_props.claims.loading import load_file
from cmm_props.conjectures import Pair, Transport, any_of, conjecture, fact, in_group, premise
from cmm_props.printing.description import describe
from cmm_props.properties.judgements import FAILS, REJECTED
from cmm_props.runner.cells import select
from cmm_props.runner.options import Options
from cmm_props.runner.search import shards
from cmm_props.runner.search.trials import examine
from cmm_props.runner.tallies import Shard
from cmm_props.solving import flows
from cmm_props.solving.search import Search

RELATED = ["observed-nonempty", "anchor-observed", "mixing-related", "laws-transported"]
EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "gumbel_family.py"
BANK = Path(__file__).resolve().parents[1] / "conjectures" / "bank" / "transitions.py"


@premise("plane")
def plane(case):
    return fact(case.space.dim == 2)


@premise("laws-differ")
def laws_differ(case):
    return fact(len({case.model.law(a) for a in case.observed}) > 1)


@conjecture(Transport, [*RELATED, plane, laws_differ])
def two_laws_make_it_affine(case):
    return in_group(case.tau, "affine")


@conjecture(Pair, ["observed-nonempty", "blackwell", "feature-equivalent", laws_differ])
def two_laws_make_it_triangular(case):
    between = case.model.mixing.transitions_to(case.other.mixing, case.space)
    return any_of(in_group(tau, "nonlinear-triangular") for tau in between)


def trials(claim, family, work=600, evaluator="both"):
    """The budget counts the stage's questions, so no result depends on the clock."""
    (cell,), options, asked = select([claim], [family]), Options(30, evaluator=evaluator), count()
    request = shards.Search(cell, Shard(None, 0, 1), options).request
    search = Search(
        claim, cell.family, cell.builder, request, Random(0), lambda: next(asked) > work
    )
    return (examine(cell, case, options) for case in flows.proposals(search))


def refuted(claim, family, tmp_path):
    found = next(x.judgement for x in trials(claim, family) if x.outcome == FAILS)
    Witness(claim.id, (), family, found.case, points=found.points).save(tmp_path / "witness.json")
    assert verify(tmp_path / "witness.json", load=__file__).valid
    return found


@pytest.mark.parametrize(
    ("claim", "family", "words"),
    [
        (two_laws_make_it_affine, "gaussian", "the flow for time"),
        (two_laws_make_it_affine, "tilt", "distribution functions"),
        (two_laws_make_it_triangular, "ica", "the flow for time"),
        pytest.param(two_laws_make_it_triangular, "score-crl", "flow", marks=pytest.mark.slow),
        pytest.param(two_laws_make_it_triangular, "warped", "flow", marks=pytest.mark.slow),
    ],
    ids=lambda x: getattr(x, "id", x),
)
def test_a_bound_on_tau_is_refuted(claim, family, words, tmp_path):
    found = refuted(claim, family, tmp_path)
    assert words in " ".join(describe(found, verbose=True).split())


@pytest.mark.parametrize("id", ["style-splits-from-content", "counting-replaces-variability"])
def test_premises_that_few_draws_meet_are_reached(id):
    """With mpmath alone, as in a search. It cannot settle the first, which balls must."""
    claim = load_file(BANK)[id]
    found = trials(claim, *claim.families, work=1500, evaluator="mpmath")
    assert any(trial.outcome == FAILS for trial in found)


@pytest.mark.slow
def test_a_users_own_laws_need_no_more_code(tmp_path):
    """In processes of their own, so that the family is not registered here."""
    for arguments in (
        ["refute", f"{EXAMPLE}:no_auxiliary_variable", "--out", "own.json"],
        ["verify", "own.json", "--load", str(EXAMPLE)],
    ):
        command = [sys.executable, "-X", "utf8", "-m", "cmm_props", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0 and "the flow for time" in done.stdout, done.stderr


def test_no_flow_is_taken_for_a_linear_mixing():
    """Its class holds only affine mixings, so there the claim is true."""
    first = next(trials(two_laws_make_it_affine.without("plane"), "linear-crl"))
    assert first.outcome == REJECTED and "in-class" in first.judgement.reason
