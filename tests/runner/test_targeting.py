"""Shards with targeting reach what random ones of the same size seldom do."""

import importlib
import random

import pytest
from flint import fmpq

from cmm_props.arithmetic.statements import any_of, equal, fact, named
from cmm_props.model.cases.kinds import Pair
from cmm_props.properties.claim import Claim, Region
from cmm_props.runner.cells import select
from cmm_props.runner.options import Options
from cmm_props.runner.search.shards import run_shard
from cmm_props.runner.tallies import SKETCH, Shard, Tally

OPTIONS = Options(evaluator="exact")


def tally_of(claim, targeting):
    (cell,) = select([claim], ["finite"])
    whole = Tally()
    for index in range(2):
        whole.add(run_shard(cell, Shard(None, index, 300, targeting=targeting), OPTIONS))
    assert whole.cases == 600
    return whole


@pytest.mark.slow
def test_toward_a_rare_region():
    def rare(judgement):
        return (judgement.case.space.dim, judgement.case.attributes.count) == (3, 3)

    regions = (Region("rare", rare), Region("common", lambda judgement: not rare(judgement)))
    claim = Claim(id="any", kind=Pair, conclusion=lambda case: fact(True, ""), regions=regions)
    assert tally_of(claim, True).regions["rare"] > 2 * tally_of(claim, False).regions["rare"]


@pytest.mark.slow
def test_toward_small_margins():
    margins = []

    def conclusion(case):
        mass = case.model.masses(0)[0]
        margins.append(abs(mass - fmpq(37, 101)))
        return any_of(named("on the edge", equal(mass, fmpq(37, 101))), fact(True, ""))

    near = []
    for targeting in (True, False):
        margins.clear()
        tally_of(Claim(id="any", kind=Pair, conclusion=conclusion), targeting)
        near.append(sum(margin < fmpq(1, 50) for margin in margins))
    assert near[0] > 2 * near[1]


def test_distinct_cases_are_counted_from_a_sketch_of_fixed_size():
    rng, whole = random.Random(0), Tally()
    fingerprints = [rng.getrandbits(64) for _ in range(5000)]
    for _ in range(40):
        shard = Tally(cases=1000)
        for fingerprint in rng.sample(fingerprints, 1000):
            shard.count("", fingerprint)
        whole.add(shard)
    assert (whole.cases, whole.distinct()) == (40_000, SKETCH)
    assert 4000 < whole.estimated_distinct() < 6000


def test_constants_in_local_files_change_no_targeted_draw(tmp_path, monkeypatch):
    """Hypothesis tries them, and a clone's files are local where a wheel's are not."""
    (cell,) = select(["thm2"], ["finite"])

    def marks():
        return run_shard(cell, Shard(None, 0, 100, targeting=True), OPTIONS).marks

    before = marks()
    (tmp_path / "local_constants.py").write_text(f"X = {[b'x' * n for n in range(1, 60)]}")
    monkeypatch.syspath_prepend(tmp_path)
    importlib.import_module("local_constants")
    assert marks() == before
