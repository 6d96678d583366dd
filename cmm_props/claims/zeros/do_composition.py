"""Causal models on finite values: do-interventions at single nodes determine their combinations.

This is `cor1-zeros` with w = 1{c_i = v} / p(c_i | parents), which needs a positive observational
law. Without one, a combination can reach values of the parents that no experiment has reached.
"""

from typing import Any

from cmm_props.arithmetic.statements import Statement, all_of, fact, named
from cmm_props.claims import premises as p
from cmm_props.claims.causal import shared
from cmm_props.claims.causal.composite import candidate_disjoint, composed, disjoint_targets
from cmm_props.claims.zeros.regions import support
from cmm_props.families.causal.cases import Composition
from cmm_props.families.discrete_crl import do_of
from cmm_props.model.cases import relations
from cmm_props.properties.claim import REFUTED, Claim, Region, premise
from cmm_props.properties.judgements import Judgement


@premise("do-interventions")
def do_interventions(case: Composition) -> Statement:
    """In each model, each a_j changes the mechanism of one node, to a point mass."""
    return fact(all(do_of(each, a) for each in (case.ours, case.theirs) for a in case.parts))


@premise("positive-anchor")
def positive_anchor(case: Composition) -> Statement:
    """In each model, the observational law is positive."""
    return all_of(model.law(case.anchor).has_full_support() for model in case.models)


@premise("shared-interventions")
def shared_interventions(case: Composition) -> Statement:
    """The models have the same mixing, and each a_j sets the same node to the same value."""
    same = all(do_of(case.ours, a) == do_of(case.theirs, a) for a in case.parts)
    return fact(same and case.model.mixing == case.other.mixing)


def agree_at_the_combination(case: Composition) -> Statement:
    agree = relations.feature_equivalent(case.model, case.other, [case.composite])
    return named("features agree at a_J", agree)


def _unseen(judgement: Judgement) -> bool:
    """Several nodes are set, and another is left to vary."""
    case: Any = judgement.case
    return len(case.parts) > 1 and len(support(case, case.composite)) > 1


def _not_conditioning(judgement: Judgement) -> bool:
    """A node that is set has a parent that is not, so setting it is not conditioning on it."""
    case: Any = judgement.case
    nodes = {node for a in case.parts for node in case.ours.targets[a]}
    parents = {j for node in nodes for j in case.ours.anchor.members[node].parents}
    return _unseen(judgement) and bool(parents - nodes)


def _graphs_differ(judgement: Judgement) -> bool:
    """By more than the names of the nodes."""
    case: Any = judgement.case
    ours, theirs = (len(each.anchor.graph.edges) for each in (case.ours, case.theirs))
    return _unseen(judgement) and ours != theirs


DO_COMPOSITION = Claim(
    id="do-composition",
    brief="do-interventions on distinct nodes compose",
    summary="Agreement on do-interventions at distinct single nodes extends to their combination",
    kind=Composition,
    families=("discrete-crl",),
    given=(p.in_class, p.feature_equivalent, composed, do_interventions),
    premises=(
        p.blackwell,
        shared.one_dag,
        disjoint_targets,
        candidate_disjoint,
        p.anchor_observed,
        positive_anchor,
    ),
    definitional=("one-dag", "disjoint-targets"),
    conclusion=agree_at_the_combination,
    regions=(
        Region("unseen", _unseen, least_attributes=4, least_dim=8),
        Region("not-conditioning", _not_conditioning, share=2, least_attributes=4, least_dim=8),
        Region("graphs-differ", _graphs_differ, share=2, least_attributes=4, least_dim=8),
    ),
)

DO_COMPOSITION_SHARED = DO_COMPOSITION.edited(
    "do-composition-shared",
    brief="do-interventions compose without positivity",
    summary="Do-interventions combine without positivity, given one mixing, targets and values",
    drop=["positive-anchor"],
    add=[shared_interventions],
    regions=DO_COMPOSITION.regions[:1],
    expected=REFUTED,
)
