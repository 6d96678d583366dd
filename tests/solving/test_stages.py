"""The stages that propose cases: what they find, what they keep to, and what a pass then says."""

from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from random import Random

import pytest
from flint import fmpq

from cmm_props import Witness, audit, check, verify
from cmm_props import conjectures as cj
from cmm_props.arithmetic.evaluators.numeric import NumericEvaluator
from cmm_props.claims.loading import load_file
from cmm_props.errors import Unsupported
from cmm_props.families.causal.markov import MarkovLaw
from cmm_props.model.laws.gaussians import Gaussian
from cmm_props.model.transitions.layers import Affine
from cmm_props.properties.judgements import FAILS, REJECTED, UNCLEAR
from cmm_props.properties.judging import certify, judge
from cmm_props.runner.cells import select
from cmm_props.runner.options import Options
from cmm_props.runner.search import stages as turns
from cmm_props.runner.tallies import Step, Tally
from cmm_props.shrinking.reducer import cost
from cmm_props.shrinking.shrinker import shrink
from cmm_props.solving import edits, flows, untried
from cmm_props.solving.places import places
from cmm_props.solving.residuals import Residuals
from cmm_props.solving.search import Search
from cmm_props.solving.stages import STAGES
from cmm_props.solving.swapping import swapped
from cmm_props.solving.unknowns import MODEL, TAU, Unknowns
from cmm_props.solving.walks import Walker

FILE = Path(__file__).parent / "second_models.py"
GUMBEL = Path(__file__).parents[2] / "examples" / "gumbel_family.py"
CLAIMS = load_file(FILE)
RELATED = ["anchor-observed", "blackwell", "mixing-related", "laws-transported"]


def search_of(claim, family=None, work=10**5, seed=0, **sizes):
    """Its budget is the number of times that it asks, so no result depends on the machine."""
    cell, asked = select([claim], [family] if family else [])[0], count()
    request = Options(**sizes).request(claim)
    return Search(
        claim, cell.family, cell.builder, request, Random(seed), lambda: next(asked) > work
    )


def first_failure(stage, search):
    found = STAGES[stage].proposals(search)
    return next((case for case in found if certify(search.claim, case).outcome == FAILS), None)


def componentwise(case):
    return cj.in_group(case.tau, "componentwise")


@cj.premise("two-laws")
def two_laws(case):
    return cj.fact(len({case.model.law(a) for a in case.observed}) > 1)


@pytest.mark.parametrize("family", ["finite", "gaussian", "warped", "linear-crl", "tilt"])
def test_residuals_agree_with_the_evaluators(family):
    def preserved(case):
        return cj.potentials_preserved(case.model, case.other, case.tau, case.observed, case.anchor)

    def narrower(case):
        return cj.almost_everywhere(
            case.space,
            lambda c: cj.at_most(case.model.log_density(c, 0), case.model.log_density(c, 0) + 1),
        )

    def transported(case):
        return cj.laws_transported(case.model, case.other, case.tau, case.observed)

    seen = set()
    for conclusion in (preserved, narrower, transported):
        claim = cj.conjecture(cj.Transport, ["anchor-observed", "common-support"])(conclusion)
        search = search_of(claim, family)
        search.request = replace(search.request, usual=True)
        for case in islice(search.draws(), 10):
            truth = judge(claim, case, NumericEvaluator()).conclusion.truth
            holds, fails = (Residuals().of((conclusion, x), case).holds for x in (True, False))
            assert (holds, fails) == (truth, not truth)
            seen.add(truth)
    assert seen == {True, False}


@pytest.mark.parametrize("family", ["finite", "warped", "perturbation", "score-crl"])
def test_a_swapped_case_meets_the_same_symmetric_premises(family):
    claim = cj.conjecture(cj.Transport, RELATED)(lambda case: cj.fact(True))
    for case in islice(search_of(claim, family).draws(), 6):
        other = swapped(case)
        assert (other.model, other.other) == (case.other, case.model)
        assert judge(claim, other, NumericEvaluator()).outcome != REJECTED


def test_the_constructors_tell_which_numbers_move_together():
    claim = cj.conjecture(cj.Transport, RELATED)(componentwise)
    search = search_of(claim, "gaussian", dim=2, attributes=1)
    case = next(iter(Walker(search)))
    case = edits.rebuilt(
        case, *[case.model.replace(indexing=[Gaussian([0, 0], [[1, 0], [0, 2]])])] * 2
    )
    unknowns = Unknowns(case, (Affine([[1, 0], [0, 1]], [0, 0]),), True, {})
    unknowns.case({}, keep=True)
    slots = [i for i, slot in enumerate(unknowns.slots) if slot.owner in (MODEL, TAU)]
    groups = unknowns.movable(slots, lambda case, tau: True, Random(0))
    (pair,) = [group for group in groups if len(group) > 1]
    assert len(groups) == 5 + 6
    assert {unknowns.slots[i].place.path[1:] for i in pair} == {(0, 1), (1, 0)}


slow = pytest.mark.slow


@pytest.mark.parametrize(
    ("id", "family"),
    [
        ("changing-variances-separate-sources", "ica"),
        ("equal-covariances-leave-a-rigid-or-curved-map", "gaussian"),
        ("shifts-identify-the-causal-order", "gaussian-crl"),
        pytest.param("potentials-alone-make-the-map-rigid", "perturbation", marks=slow),
        pytest.param("spanning-tilts-give-a-rigid-or-sparse-map", "tilt", marks=slow),
        pytest.param("the-target-is-a-root-in-both-models-or-neither", "linear-crl", marks=slow),
        pytest.param("isometric-decoders-separate-the-concepts", "gaussian", marks=slow),
    ],
)
def test_solving_finds_a_second_model_and_it_is_reduced(id, family):
    search = search_of(CLAIMS[id], family, dim=2, attributes=2 if "root" in id else 3)
    case = first_failure("solve", search)
    assert case is not None

    def fails(case):
        return certify(search.claim, case).outcome == FAILS

    least = shrink(search.claim, search.builder, search.request, case, fails=fails).case
    assert cost(least) <= cost(case)
    assert verify(Witness(id, (), family, least), load=FILE).valid


@pytest.mark.parametrize("family", ["gaussian", pytest.param("tilt", marks=slow)])
def test_solving_meets_an_equation_with_normalisers(family):
    @cj.conjecture(cj.Transport, ["anchor-observed", "potentials-preserved", two_laws])
    def transported(case):
        return cj.laws_transported(case.model, case.other, case.tau, case.observed)

    assert first_failure("solve", search_of(transported, family, dim=1, attributes=2)) is not None


@pytest.mark.slow
def test_mutation_reaches_numbers_that_no_table_has_in_a_users_family():
    load_file(GUMBEL)

    @cj.conjecture(cj.Transport, RELATED, families=["gumbel"])
    def scales_are_alike(case):
        scales = case.model.law(case.anchor).scales
        return cj.at_most(scales[0], 10**4 * scales[-1])

    drawn = islice(search_of(scales_are_alike).draws(), 50)
    assert all(Residuals().of((scales_are_alike.conclusion, True), x).holds for x in drawn)
    assert first_failure("mutate", search_of(scales_are_alike)) is not None


def test_edits_keep_to_what_sets_a_family_apart():
    """Neither is a rule of the family's B, which a larger family shares."""
    anything = cj.conjecture(cj.Pair, ["anchor-observed"])(lambda case: cj.fact(True))
    for case in islice(STAGES["mutate"].proposals(search_of(anything, "score-crl")), 12):
        parts = places((case.model.indexing, case.other.indexing))
        assert not any(x.part for x in parts if x.path[-1:] == ("spread",))
    for case in islice(STAGES["mutate"].proposals(search_of(anything, "discrete-crl")), 8):
        anchor = case.model.indexing[0].members
        for environment in case.model.indexing:
            changed = (x for x, y in zip(environment.members, anchor, strict=True) if x != y)
            assert all(fmpq(1) in x.rows[0] and not x.parents for x in changed)


@pytest.mark.slow
def test_a_theorem_whose_premise_no_draw_meets_holds_on_solved_cases():
    claim = CLAIMS["isometric-decoders-make-the-map-rigid"]
    search = search_of(claim, dim=2, attributes=1)
    assert all(
        judge(claim, x, NumericEvaluator()).outcome == REJECTED for x in islice(search.draws(), 20)
    )
    search.wanted = 12
    cases = set(islice(STAGES["solve"].proposals(search), 12))
    assert sum(certify(claim, case).outcome == "agrees" for case in cases) >= 8


def test_solved_cases_stand_in_only_for_draws_that_fail():
    (cell,) = select([CLAIMS["isometric-decoders-make-the-map-rigid"]])
    shard = next(x for _, x in turns.plan(cell, Options()) if x.stage == "solve")
    starved, fed = Tally(cases=1, rejected={"p": 999}), Tally(cases=100, rejected={"p": 999})
    assert turns.timed(shard, Options(), 0, starved).cases >= 30
    assert turns.timed(shard, Options(), 0, fed) == shard


@pytest.fixture
def no_flows(monkeypatch):
    """As for a family whose laws allow none."""

    def refuse(*_):
        raise Unsupported("no flow")

    monkeypatch.setattr(flows, "flows_keeping", refuse)
    monkeypatch.setattr(flows, "transports", lambda *_: iter(()))


def test_a_bound_that_no_stage_could_leave_is_vacuous(no_flows):
    load_file(GUMBEL)
    claim = cj.conjecture(cj.Transport, RELATED, families=["gumbel"])(componentwise)
    (result,) = check(claim, examples=30, dim=2, attributes=1, effort=0.03)
    assert result.status == "vacuous"
    assert "none could be tried, since its laws" in result.reason


@pytest.mark.parametrize(
    ("conclusion", "attributes"), [(lambda case: cj.fact(True), 1), (componentwise, 6)]
)
def test_a_claim_that_no_flow_could_break_is_not(conclusion, attributes):
    @cj.premise("all-differ")
    def all_differ(case):
        return cj.fact(len({case.model.law(a) for a in case.observed}) == attributes)

    load_file(GUMBEL)
    claim = cj.conjecture(cj.Transport, [*RELATED, all_differ], id="x", families=["gumbel"])
    search = search_of(claim(conclusion), work=12, dim=2, attributes=attributes)
    for case in search.draws():
        if certify(search.claim, case).outcome != REJECTED:
            search.cannot(case, "it has no flow")
    assert search.obstacles and untried.unreached(search) == ""


def test_an_obstacle_counts_only_if_its_stage_never_proposed():
    stuck, free = Step(lacks="a quantile"), Step(proposed=3)
    assert turns.lacking(Tally(steps={"flows 0": stuck, "swap 0": free})) == "a quantile"
    assert turns.lacking(Tally(steps={"flows 0": stuck, "flows 1": free})) == ""


@pytest.mark.slow
def test_a_second_model_that_cannot_be_certified_is_reported(monkeypatch):
    claim = CLAIMS["spanning-contrasts-unmix-a-root"]
    case = first_failure("solve", search_of(claim, "score-crl", dim=2, attributes=3))
    assert untried.uncertified(certify(claim, case)) == ""
    monkeypatch.setattr(MarkovLaw, "exponent", property(lambda law: None))
    monkeypatch.setattr(MarkovLaw, "_same_noise", lambda *_: cj.fact(False))
    judgement = certify(claim, case)
    assert judgement.outcome == UNCLEAR
    assert "cannot certify laws-transported" in untried.uncertified(judgement)


def test_audit_calls_a_premise_that_no_case_broke_untested():
    always = cj.premise("always")(lambda case: cj.fact(case.space.dim > 0))
    claim = cj.conjecture(cj.Pair, [always, two_laws], id="mine", families=["gaussian"])
    rows = audit(claim(lambda case: cj.fact(True)), examples=20, effort=0)
    assert [row["status"] for row in rows] == ["untested", "not-found"]
