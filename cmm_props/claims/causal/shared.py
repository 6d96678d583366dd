"""What the claims about causal models share: premises, the ambiguity groups, and regions."""

from collections.abc import Callable, Sequence
from typing import Any

from cmm_props.arithmetic.statements import Statement, all_of, any_of, deferred, fact, named
from cmm_props.families.causal.cases import CausalPair, Environments
from cmm_props.families.causal.grids import GridModulation
from cmm_props.families.causal.interventions import OneDag
from cmm_props.model.transitions.base import Diffeomorphism, Permutation
from cmm_props.model.transitions.groups import NamedGroup
from cmm_props.properties.claim import Region, premise
from cmm_props.properties.judgements import Judgement
from cmm_props.properties.regions import leaves_groups

CANDIDATE = "the refit leaves room for a model under the candidate map"

_MEMBERS = {
    "permutation": "a permutation",
    "scaled-permutation": "a scaled permutation",
    "componentwise": "componentwise",
}


@premise("one-dag")
def one_dag(case: CausalPair) -> Statement:
    """Each model has one DAG for all its environments. The two may differ."""
    return all_of(OneDag().contains(model.modulation, model.indexing) for model in case.models)


@premise("single-node")
def single_node(case: CausalPair) -> Statement:
    """In both models, an intervention changes at most one mechanism."""
    return fact(case.ours.are_single_node() and case.theirs.are_single_node())


@premise("all-nodes")
def all_nodes(case: CausalPair) -> Statement:
    """In both models, each node has a perfect intervention that changes its mechanism."""
    return fact(case.ours.reach_all_nodes() and case.theirs.reach_all_nodes())


@premise("each-node")
def each_node(case: CausalPair) -> Statement:
    """In both models, each node has a soft or perfect intervention that changes its mechanism."""
    return fact(case.ours.change_all_nodes() and case.theirs.change_all_nodes())


@premise("pair-per-node")
def pair_per_node(case: CausalPair) -> Statement:
    """In M, each node has a pair of perfect interventions that give it different laws."""
    return fact(case.ours.pair_all_nodes())


@premise("candidate-coupled")
def candidate_coupled(case: CausalPair) -> Statement:
    """Each pair of perfect interventions on one node of M is such a pair in M′ too."""
    return fact(case.ours.pairs().keys() <= case.theirs.pairs().keys())


def for_the_transition(case: CausalPair, body: Callable[[Any], Statement]) -> Statement:
    """`body(τ)`, for the τ = g⁻¹∘g′ that is recovered from the two mixings."""
    return any_of(map(body, case.model.mixing.transitions_to(case.other.mixing, case.space)))


def same_graph(case: CausalPair, sources: Sequence[int] | None) -> Statement:
    """Calling M's node i sources[i] gives the anchor graph of M′, and its targets."""
    if sources is None:
        return fact(None, "the relabelling cannot be read from this form of τ")
    ours, theirs = case.ours, case.theirs
    renamed = ours.anchor.graph.relabelled(sources)
    targets = {a: tuple(sorted(sources[i] for i in nodes)) for a, nodes in ours.targets.items()}
    return all_of(
        fact(renamed == theirs.anchor.graph, f"the edges of M become {renamed.edges}"),
        fact(targets == theirs.targets, "the targets are relabelled alike"),
    )


def identified(case: CausalPair, tau: Diffeomorphism | Permutation, group: str) -> Statement:
    """τ is in the group, and relabels the graph."""
    sources: Sequence[int] | None
    if isinstance(tau, Permutation):
        grid = case.model_class.modulation
        assert isinstance(grid, GridModulation)
        sources = grid.sources(tau)
        inside = fact(sources is not None, "a node of M depends on several nodes of M′")
    else:
        axes = tau.axes()
        sources = None if axes is None else [j for j, _ in axes]
        inside = NamedGroup(group).contains(tau)
    return all_of(
        named(f"τ is {_MEMBERS[group]}", inside),
        named("the graphs agree up to relabelling", deferred(lambda: same_graph(case, sources))),
    )


def _has_edges(judgement: Judgement) -> bool:
    assert isinstance(judgement.case, CausalPair)
    return bool(judgement.case.ours.anchor.graph.edges)


def _relabels(judgement: Judgement) -> bool:
    case = judgement.case
    assert isinstance(case, Environments)
    return case.ours.targets != case.theirs.targets


def graph_regions(per_node: int) -> tuple[Region, ...]:
    """For a claim that needs this many interventions on each node. Both regions need two nodes."""
    return tuple(
        Region(name, test, least_attributes=1 + 2 * per_node, least_dim=2)
        for name, test in (("edges", _has_edges), ("relabelled", _relabels))
    )


def candidate_regions(per_node: int) -> tuple[Region, ...]:
    return (
        Region("rival-fits", lambda j: j.side(CANDIDATE).truth is True, needs="score"),
        Region(
            "rival-refuted",
            lambda j: j.side(CANDIDATE).truth is False,
            needs="score",
            least_attributes=1 + 2 * per_node,
            least_dim=2,
        ),
    )


def _shears_a_pair(judgement: Judgement) -> bool:
    case = judgement.case
    assert isinstance(case, CausalPair)
    shared = case.ours.pairs().keys() & case.theirs.pairs().keys()
    return bool(shared) and leaves_groups(judgement, "componentwise")


SHEARED = Region(
    "sheared", lambda j: leaves_groups(j, "componentwise"), share=2, least_attributes=3, least_dim=2
)
SHEARED_PAIR = Region("sheared", _shears_a_pair, share=4, least_attributes=3, least_dim=2)
