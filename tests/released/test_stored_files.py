"""Files of version 1, as releases wrote them: their galleries of witnesses, and a saved run."""

import json
import shutil
from pathlib import Path

import pytest

import cmm_props
from cmm_props import cli

HERE = Path(__file__).parent
WITHDRAWN = ("thm1-without-common-support-on-finite", "thm1-covering-without-dominated-on-finite")
"""These are no counterexamples, since τ may send a null atom anywhere."""


@pytest.mark.parametrize("path", sorted(HERE.glob("witnesses/*.json")), ids=lambda path: path.stem)
def test_a_witness_opens_whole_and_verifies(path):
    witness = cmm_props.Witness.load(path)
    stored = json.loads(path.read_text(encoding="utf-8"))
    assert witness.to_json() | {"version": 1} == stored
    verification = cmm_props.verify(witness)
    assert verification.valid == (path.stem not in WITHDRAWN)


@pytest.mark.parametrize("name", WITHDRAWN)
def test_a_withdrawn_witness_exits_1_with_the_reason(name, capsys):
    assert cli.main(["verify", str(HERE / "witnesses" / f"{name}.json"), "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["reason"]


def test_a_run_resumes_and_keeps_its_cases(tmp_path, capsys):
    run = shutil.copy(HERE / "run-v1.json", tmp_path)
    assert cli.main(["check", "--resume", run, "--examples=120", "--jobs=1", "--json"]) == 0
    results = {result["claim"]: result for result in json.loads(capsys.readouterr().out)["results"]}
    assert results["unrestricted-indexing"]["status"] == "refuted"
    assert results["thm2"]["cases"] >= 120
    assert results["prop1"]["cases"] >= 120
    assert len(json.loads(Path(run).read_text(encoding="utf-8"))["sittings"]) == 4


def test_a_case_keeps_the_fingerprint_that_saved_runs_know_it_by():
    path = HERE / "witnesses" / "composite-without-anchor-observed-on-finite.json"
    assert cmm_props.Witness.load(path).case.fingerprint == 15665310303578069201
