"""Walks among plain models: what the rules make, what a walk reaches, and what it keeps to."""

from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

import pytest
from flint import fmpq

from cmm_props import Witness, verify
from cmm_props import conjectures as cj
from cmm_props.claims.loading import load_file
from cmm_props.properties.judgements import REJECTED
from cmm_props.properties.judging import certify
from cmm_props.runner.cells import select
from cmm_props.runner.options import Options
from cmm_props.runner.search import shards
from cmm_props.runner.tallies import Shard
from cmm_props.solving import anchors
from cmm_props.solving.changes import CUT, SCALE, SHIFT, Change
from cmm_props.solving.corpus import Corpus
from cmm_props.solving.places import places, rationals
from cmm_props.solving.stages import STAGES

from .test_stages import RELATED, componentwise, first_failure, search_of, two_laws

BANK = Path(__file__).resolve().parents[1] / "conjectures" / "bank" / "transitions.py"
EACH_NODE = Change(
    SCALE,
    None,
    0,
    0,
    0,
    together=False,
    times=1,
    moves_on=False,
    blends=False,
    weights=(1,),
    power=1,
)


def drawn_with_corpus(family, dim):
    corpus, claim = Corpus(), cj.conjecture(cj.Transport, RELATED)(componentwise)
    cases = list(islice(search_of(claim, family, dim=dim).draws(), 40))
    for case in cases:
        corpus.add(case)
    return [anchors.Anchor(x.model.indexing[x.anchor], x.model.modulation) for x in cases], corpus


@pytest.mark.parametrize("family", ["gaussian", "ica", "linear-crl", "score-crl", "ivae"])
def test_a_plain_anchor_has_small_numbers_and_is_still_a_law(family):
    drawn, _ = drawn_with_corpus(family, 2)
    plain = [anchors.made_plain(x, Random(n)) for n, x in enumerate(drawn)]
    for modulator, modulation in plain:
        modulation.check(modulator)

    def is_plain(anchor):
        return set(rationals(tuple(anchor))) <= {fmpq(0), fmpq(1), fmpq(-1), fmpq(1, 2)}

    assert sum(map(is_plain, plain)) > 25 > 10 > sum(map(is_plain, drawn))


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        (EACH_NODE, "soft"),
        (replace(EACH_NODE, rule=CUT), "hard"),
        (replace(EACH_NODE, rule=SHIFT, field=1), "shift"),
    ],
)
def test_one_rule_intervenes_on_each_node_in_turn(change, kind):
    drawn, corpus = drawn_with_corpus("gaussian-crl", 3)
    anchor = next(x for x in drawn if x.modulator.graph.edges)
    found = [x.interventions(anchor.modulator) for x in change.modulators(anchor, corpus, 3)]
    assert [list(x) for x in found] == [[0], [1], [2]]
    assert {found[child][child] for _, child in anchor.modulator.graph.edges} == {kind}


@pytest.mark.parametrize(
    "id",
    [
        "known-graph-makes-soft-enough",
        "any-k-sparse-shifts-unmix",
        pytest.param("uneven-variances-unmix-linearly", marks=pytest.mark.slow),
        pytest.param("two-soft-interventions-unmix", marks=pytest.mark.slow),
    ],
)
def test_a_walk_meets_premises_on_both_models_that_few_draws_do(id):
    claim = load_file(BANK)[id]
    case = first_failure("layers", search_of(claim, work=8000))
    assert verify(Witness(id, (), claim.families[0], case), load=BANK).valid


def test_a_walk_keeps_to_what_sets_a_family_apart():
    """Spreads are no rule of score-crl's B, which a larger family shares."""
    claim = cj.conjecture(cj.Transport, [*RELATED, two_laws])(lambda case: cj.fact(False))
    found = list(islice(STAGES["layers"].proposals(search_of(claim, "score-crl")), 12))
    assert sum(certify(claim, case).outcome != REJECTED for case in found) >= 10
    parts = places(tuple(model.indexing for case in found for model in case.models))
    assert not any(x.part for x in parts if x.path[-1:] == ("spread",))


def test_a_proposed_counterexample_is_sought_again_with_fewer_coordinates():
    (cell,) = select([cj.conjecture(cj.Transport, RELATED)(componentwise)], ["gaussian"])
    large = first_failure("layers", search_of(cell.claim, "gaussian", dim=4))
    search = shards.Search(cell, Shard(None, 0, 1, stage="layers", seconds=1), Options())
    search.failure = large, None
    search._lower_dimension()
    assert (large.space.dim, search.failure[0].space.dim) == (4, 2)


def test_filters_come_first_and_count_as_they_would_in_order():
    rare = cj.premise("rare")(lambda case: cj.fact(case.space.dim == 3))
    claim = cj.conjecture(cj.Transport, [*RELATED, two_laws, rare])(lambda case: cj.fact(True))
    (cell,) = select([claim], ["gaussian"])
    quick, ordered = (shards.Search(cell, Shard(None, 0, 8), Options()) for _ in range(2))
    ordered._filters = None
    quick.run(), ordered.run()
    assert quick.tally == ordered.tally and quick.tally.rejected["rare"] > 8


def test_a_filter_may_assume_an_earlier_premise_that_borrows_one_of_our_ids():
    borrowed = cj.premise("anchor-observed")(lambda case: cj.fact(len(case.observed) > 2))
    third = cj.premise("third")(lambda case: cj.fact(case.observed[2] > 2))
    claim = cj.conjecture(cj.Pair, ["blackwell", borrowed, third])(lambda case: cj.fact(True))
    search = shards.Search(select([claim], ["gaussian"])[0], Shard(None, 0, 3), Options())
    search.run()
    assert search.tally.rejected["anchor-observed"] > search.tally.cases >= 3
