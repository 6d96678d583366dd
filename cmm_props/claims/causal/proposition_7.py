"""Proposition 7: paired perfect interventions identify nodes and graph (von Kügelgen et al.)."""

from typing import Any

from cmm_props.arithmetic.base import Number
from cmm_props.arithmetic.statements import (
    Statement,
    all_of,
    almost_everywhere,
    deferred,
    equal,
    fact,
    implies,
    named,
)
from cmm_props.claims import premises as p
from cmm_props.claims.causal import shared
from cmm_props.claims.causal.proposition_6 import GROUP, candidate_is_refuted
from cmm_props.families.causal import paired_ratios
from cmm_props.families.causal.cases import Environments
from cmm_props.families.causal.grids import GridModulation, ratio
from cmm_props.properties.claim import Claim, premise


@premise("nondegenerate-ratio")
def nondegenerate_ratio(case: Environments) -> Statement:
    """On a grid each pair's ratio is injective. On ℝ its derivative is almost nowhere zero."""
    if not isinstance(case.model_class.modulation, GridModulation):
        return fact(True, "sufficient: the two densities of a pair are analytic, and differ")
    environments = case.ours.environments
    ratios = (
        ratio(*(environments[e].members[i] for e in pair)) for pair, i in case.ours.pairs().items()
    )
    return fact(all(len(set(values)) == len(values) for values in ratios))


def log_rho(model: Any, pair: tuple[int, int], node: int, c: Any) -> Number:
    """log ρ(c_node), from the two mechanisms of that node alone."""
    local = model.modulation.local_log_density
    first, second = (local(model.indexing[e].members[node], c) for e in pair)
    return first - second


def ratio_equations(case: Environments, tau: Any, z: Any) -> Statement:
    """R′(z) = ρ′_j(z_j) = ρ_i(τ_i(z)), for each pair with the targets i in M and j in M′."""
    parts, theirs = [], case.theirs.pairs()
    for pair, i in case.ours.pairs().items():
        if pair not in theirs:
            continue
        candidate = log_rho(case.other, pair, theirs[pair], z)
        parts.append(equal(case.other.potential(z, *pair), candidate))
        parts.append(equal(candidate, log_rho(case.model, pair, i, tau(z))))
    return all_of(parts)


def no_other_permutation(case: Environments) -> Statement:
    """On a small grid, only componentwise permutations keep each ratio on one node."""
    grid = case.model_class.modulation
    if not isinstance(grid, GridModulation) or len(grid.cells) > paired_ratios.MAX_CELLS:
        return fact(True)
    # A permutation that passes is not yet a counterexample, so this speaks only of the full claim.
    ratios = nondegenerate_ratio(case)
    left = paired_ratios.outside_group(grid, case.ours) if case.ours.pair_all_nodes() else ()
    return implies(ratios, fact(len(left) == 0, f"{len(left)} other permutations do"))


def identity(case: Environments, tau: Any) -> Statement:
    equations = almost_everywhere(case.space, lambda z: ratio_equations(case, tau, z))
    return named("the ratio equations", equations)


def identifiable(case: Environments) -> Statement:
    def about(tau: Any) -> Statement:
        return all_of(identity(case, tau), shared.identified(case, tau, GROUP))

    return all_of(
        shared.for_the_transition(case, about),
        candidate_is_refuted(case),
        deferred(lambda: no_other_permutation(case)),
    )


PROP7 = Claim(
    id="prop7",
    brief="nonparametric CRL finds the concepts and the graph",
    summary="Nonparametric CRL: one-dimensional ratio equations, a componentwise τ, and the same "
    "graph",
    kind=Environments,
    families=("finite", "nonparametric-crl"),
    given=(
        p.in_class,
        p.blackwell,
        p.common_support,
        p.anchor_observed,
        p.feature_equivalent,
        shared.candidate_coupled,
    ),
    premises=(shared.pair_per_node, nondegenerate_ratio),
    conclusion=identifiable,
    regions=(*shared.graph_regions(2), *shared.candidate_regions(2)),
    route=f"enumerate: every permutation of a grid of up to {paired_ratios.MAX_CELLS} cells; "
    "refit on ℝᵏ: under a drawn shear, linear map, quadratic bend or twist, some ratio depends on "
    "two nodes, unless the map is componentwise",
)

PROP7_IDENTITY = Claim(
    id="prop7-identity",
    brief="prop7's ratio equation holds for any pair",
    summary="Nonparametric CRL: the ratio equation holds for any pair that both models have",
    kind=Environments,
    families=("nonparametric-crl",),
    given=(p.in_class, p.blackwell, p.common_support, p.anchor_observed, p.feature_equivalent),
    conclusion=lambda case: shared.for_the_transition(case, lambda tau: identity(case, tau)),
    regions=(shared.SHEARED_PAIR,),
)
