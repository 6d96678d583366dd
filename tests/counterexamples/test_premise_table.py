"""The search finds, unaided, what is known of each premise. The table holds sizes, and no case."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from cmm_props import Witness, audit, refute
from cmm_props.claims import catalogue
from cmm_props.conjectures import any_of, claim_named, constant, fact, negation, premise
from cmm_props.model.choices import Choices, Infeasible, SeededSource
from cmm_props.properties.judgements import REJECTED
from cmm_props.properties.judging import certify
from cmm_props.runner.cells import select
from cmm_props.runner.options import Options

TABLE = json.loads(Path(__file__).with_name("premise_table.json").read_text(encoding="utf-8"))
QUICK = ("thm1 observed-nonempty", "thm1-covering dominated", "thm4 hull", "thm2-no-jacobian")
IMPLIED = ("thm1-covering observed-nonempty", "cor1 contains-empty")
"""The other premises imply these, so no case leaves them."""
SINGLE = [row for row in (*TABLE["false"], *TABLE["still true"]) if len(row.split()) == 2]


def refuted(row, **options):
    id, *dropped = row.split()
    return refute(id, dropped, family="finite", **options)


@pytest.mark.parametrize("row", QUICK)
def test_a_false_row_reaches_its_least_size(row):
    found = refuted(row)
    assert (found.status, found.grade) == ("refuted", "exact")
    assert TABLE["false"][row].items() <= found.size.items()


@pytest.mark.parametrize("row", ["unrestricted-indexing", "thm2-no-anchor"])
@pytest.mark.slow
def test_two_witnesses_are_minimal_in_scope(row):
    found = refuted(row)
    assert TABLE["false"][row].items() <= found.size.items()
    assert found.minimality == found.witness.minimality == "minimal-in-scope"
    assert "denominators up to 4" in found.scope
    assert found.size["denominator"] <= 4


@pytest.mark.parametrize("row", [row for row in SINGLE if row not in IMPLIED])
def test_builders_leave_a_dropped_premise_and_keep_the_rest(row):
    id, dropped = row.split()
    whole = claim_named(id)
    (cell,) = select([whole.without(dropped)], ["finite"])
    request = Options().request(cell.claim)
    for seed in range(200):
        try:
            case = cell.builder(Choices(SeededSource(seed)), request)
        except Infeasible:
            continue
        verdict = certify(whole, case).premises.get(dropped)
        leaves_it = verdict is not None and verdict.truth is False
        if leaves_it and certify(cell.claim, case).outcome != REJECTED:
            return
    pytest.fail(f"no case of {id} breaks {dropped} alone")


def test_a_true_row_says_what_was_searched():
    found = refuted("thm4 blackwell", examples=60)
    assert (found.status, found.size, found.witness) == ("not-found", None, None)
    assert found.cases == 60
    assert "60 drawn cases" in found.scope and "of which 0 " not in found.scope
    assert "enumeration was skipped: z3 closed the smallest sizes; z3 shows" in found.scope
    hasty = refuted("thm4 blackwell", examples=5, effort=0.0002)
    assert "z3 left" in hasty.scope and "enumeration closed no size" in hasty.scope


def test_corollary_1_needs_one_of_closure_and_the_empty_set():
    found = refuted("cor1 contains-empty downward-closed")
    assert (found.size["concepts"], found.size["attributes"]) == (2, 1)
    assert len(set(found.witness.case.space.weights)) == 2


@premise("anchor-extended")
def anchor_extended(case):
    return fact(case.anchor in case.extended)


def test_theorem_3_needs_an_observed_anchor_only_outside_a_ex():
    case = refuted("thm3 anchor-observed").witness.case
    assert case.anchor not in case.extended
    inside = claim_named("thm3").edited("inside", drop=["anchor-observed"], add=[anchor_extended])
    found = refute(inside, examples=250, effort=0.1)
    assert (found.status, found.cases) == ("not-found", 250)


@premise("varying")
def varying(case):
    """Some potential is not constant."""
    model, anchor = case.model, case.anchor
    return any_of(
        negation(constant(case.space, lambda c: model.potential(c, a, anchor)))  # noqa: B023
        for a in case.observed
    )


def test_a_varying_potential_needs_three_concepts_to_hide_the_anchor():
    found = refute(claim_named("thm2-no-anchor").edited("varying", add=[varying]))
    assert (found.size["concepts"], found.size["attributes"]) == (3, 2)


@pytest.mark.slow
def test_the_audit_reproduces_the_table(tmp_path):
    rows = {f"{r['claim']} {r['premise']}": r for r in audit(*catalogue.CORE[:-1])}
    expected = dict.fromkeys(SINGLE, "needed") | dict.fromkeys(TABLE["still true"], "not-found")
    expected |= dict.fromkeys(TABLE["definitional"], "definitional")
    assert {name: row["status"] for name, row in rows.items()} == expected
    for name, row in rows.items():
        if row["status"] == "needed":
            assert TABLE["false"][name].items() <= row["size"].items(), name
            Witness.from_json(row["witness"]).save(tmp_path / f"{name}.json")
    script = (
        "import sys, pathlib, cmm_props\n"
        "files = pathlib.Path(sys.argv[1]).iterdir()\n"
        "print(sum(cmm_props.verify(file).valid for file in files), 'hypothesis' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True)
    assert done.stdout.split() == [str(list(expected.values()).count("needed")), "False"]
