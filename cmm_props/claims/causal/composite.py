"""§5: agreement on interventions with disjoint targets extends to their composite."""

from typing import Any

from cmm_props.arithmetic.statements import Statement, all_of, almost_everywhere, equal, fact, named
from cmm_props.claims import premises as p
from cmm_props.claims.causal import shared
from cmm_props.errors import InputError
from cmm_props.families.causal.cases import Composition
from cmm_props.model.cases import relations
from cmm_props.model.models import Model
from cmm_props.properties.claim import Claim, Region, premise


@premise("composed")
def composed(case: Composition) -> Statement:
    """In each model, a_J has the mechanisms of the a_j at their targets, and else the anchor's."""
    try:
        wanted = [each.composite(case.parts) for each in (case.ours, case.theirs)]
    except InputError as error:
        return fact(False, str(error))
    return fact(wanted == [model.indexing[case.composite] for model in case.models])


@premise("disjoint-targets")
def disjoint_targets(case: Composition) -> Statement:
    """In M, the targets of the a_j are pairwise disjoint."""
    return fact(case.ours.are_disjoint(case.parts))


@premise("candidate-disjoint")
def candidate_disjoint(case: Composition) -> Statement:
    """In M′ too. Where they overlap, a_J takes the later intervention."""
    return fact(case.theirs.are_disjoint(case.parts))


def additive(case: Composition, model: Model, c: Any) -> Statement:
    """Δ(a_J, a₀) = Σ Δ(a_j, a₀)."""
    whole, *parts = (model.potential(c, a, case.anchor) for a in (case.composite, *case.parts))
    return equal(whole, sum(parts))


def extrapolates(case: Composition) -> Statement:
    model, other, target = case.model, case.other, [case.composite]

    def about(tau: Any) -> Statement:
        def both(c: Any) -> Statement:
            return all_of(additive(case, model, tau(c)), additive(case, other, c))

        return all_of(
            named("the potentials add", almost_everywhere(case.space, both)),
            named(
                "the potential of a_J is transported",
                relations.potentials_preserved(model, other, tau, target, case.anchor),
            ),
        )

    features = named("features agree at a_J", relations.feature_equivalent(model, other, target))
    # Potentials against an unobserved anchor may differ while a_J is still determined.
    if case.anchor not in case.observed:
        return features
    return all_of(features, shared.for_the_transition(case, about))


def _is_new(case: Any) -> bool:
    """At least two of the parts change something, so no observed environment is a_J."""
    return sum(bool(case.ours.targets[a]) for a in case.parts) > 1


def _has_multi_node_part(case: Any) -> bool:
    return _is_new(case) and any(len(case.ours.targets[a]) > 1 for a in case.parts)


def _graphs_differ(case: Any) -> bool:
    edges = [len(each.anchor.graph.edges) for each in (case.ours, case.theirs)]
    return _is_new(case) and edges[0] != edges[1]


COMPOSITE = Claim(
    id="composite",
    brief="interventions on disjoint targets compose",
    summary="Agreement on interventions with disjoint targets extends to their composite (§5)",
    kind=Composition,
    families=("finite", "gaussian-crl", "score-crl", "nonparametric-crl"),
    given=(p.in_class, p.blackwell, p.feature_equivalent, composed),
    premises=(
        shared.one_dag,
        disjoint_targets,
        candidate_disjoint,
        p.anchor_observed,
        p.common_support,
    ),
    definitional=("one-dag", "disjoint-targets"),
    conclusion=extrapolates,
    regions=(
        Region(
            "unseen", lambda judgement: _is_new(judgement.case), least_attributes=4, least_dim=2
        ),
        Region(
            "multi-node", lambda j: _has_multi_node_part(j.case), least_attributes=4, least_dim=3
        ),
        Region("graphs-differ", lambda j: _graphs_differ(j.case), least_attributes=4, least_dim=2),
    ),
)
