"""Proposition 6: coupled hard interventions identify each node and the graph (Varıcı et al.)."""

from collections.abc import Sequence
from itertools import combinations

from cmm_props.arithmetic import dual
from cmm_props.arithmetic.base import Number, Point
from cmm_props.arithmetic.statements import (
    Statement,
    all_of,
    almost_everywhere,
    equal,
    fact,
    iff,
    labelled,
    named,
)
from cmm_props.claims import premises as p
from cmm_props.claims.causal import shared
from cmm_props.families.causal.cases import Environments
from cmm_props.model.models import Model
from cmm_props.model.transitions.base import Diffeomorphism
from cmm_props.model.transitions.groups import NamedGroup
from cmm_props.properties.claim import Claim

GROUP = "componentwise"


def contrast(model: Model, pair: tuple[int, int], c: Point) -> Sequence[Number]:
    """∇Δ(a, ã)(c). The normalisers have no gradient."""
    first, second = map(model.law, pair)
    return c.once(
        model,
        f"contrast {pair}",
        lambda: dual.gradient(lambda x: first.log_kernel(x) - second.log_kernel(x), c),
    )


def one_sparse(vector: Sequence[Number]) -> Statement:
    products = all_of(equal(x * y, 0) for x, y in combinations(vector, 2))
    return labelled(products, "the product of two entries of a score contrast")


def transported(case: Environments, tau: Diffeomorphism, c: Point) -> Statement:
    """∇Δ′(c) = ∂τ(c)ᵀ·∇Δ(τ(c)) for each coupled hard pair."""
    columns = list(zip(*tau.jacobian(c), strict=True))
    return all_of(
        equal(
            contrast(case.other, pair, c),
            [c.ar.dot(column, contrast(case.model, pair, tau(c))) for column in columns],
        )
        for pair in case.ours.pairs()
    )


def sparse(case: Environments, tau: Diffeomorphism, c: Point) -> Statement:
    """In each model that has it as a coupled hard pair, a contrast is zero off the target."""
    parts, theirs = [], case.theirs.pairs()
    for pair, i in case.ours.pairs().items():
        ours, other = contrast(case.model, pair, tau(c)), contrast(case.other, pair, c)
        parts += [equal(x, 0) for node, x in enumerate(ours) if node != i]
        if pair in theirs:
            parts += [equal(x, 0) for node, x in enumerate(other) if node != theirs[pair]]
    return labelled(all_of(parts), "an entry of a score contrast off its target")


def stays_one_sparse(case: Environments, c: Point) -> Statement:
    """The paper says so of each pair of M, whether or not it is a coupled hard pair of M′."""
    others = case.ours.pairs().keys() - case.theirs.pairs().keys()
    return all_of(one_sparse(contrast(case.other, pair, c)) for pair in sorted(others))


def identities(case: Environments, tau: Diffeomorphism) -> Statement:
    return all_of(
        named(
            "the score contrasts are zero off their targets",
            almost_everywhere(case.space, lambda c: sparse(case, tau, c)),
        ),
        named(
            "the score contrasts are transported",
            almost_everywhere(case.space, lambda c: transported(case, tau, c)),
        ),
    )


def candidate_is_refuted(case: Environments) -> Statement:
    """The contrasts stay one-sparse under the candidate only if it is componentwise.

    Any candidate with M's pairs needs them to, whatever its mechanisms and its graph.
    """
    if (candidate := case.rival) is None or not case.ours.pair_all_nodes():
        return fact(True)

    def stays_sparse(c: Point) -> Statement:
        columns = list(zip(*candidate.jacobian(c), strict=True))
        moved = (contrast(case.model, pair, candidate(c)) for pair in case.ours.pairs())
        return all_of(one_sparse([c.ar.dot(column, each) for column in columns]) for each in moved)

    fitted = named(shared.CANDIDATE, almost_everywhere(case.space, stays_sparse))
    return iff(fitted, NamedGroup(GROUP).contains(candidate))


def identifiable(case: Environments) -> Statement:
    def about(tau: Diffeomorphism) -> Statement:
        return all_of(
            named(
                "the score contrasts are one-sparse",
                almost_everywhere(case.space, lambda c: stays_one_sparse(case, c)),
            ),
            identities(case, tau),
            shared.identified(case, tau, GROUP),
        )

    return all_of(shared.for_the_transition(case, about), candidate_is_refuted(case))


PROP6 = Claim(
    id="prop6",
    brief="score-based CRL finds the concepts and the graph",
    summary="Score-based CRL: one-sparse score contrasts, a componentwise τ, and the same graph",
    kind=Environments,
    families=("score-crl",),
    given=(p.in_class, p.blackwell, p.common_support, p.anchor_observed, p.feature_equivalent),
    premises=(shared.pair_per_node, shared.candidate_coupled),
    conclusion=identifiable,
    regions=(*shared.graph_regions(2), *shared.candidate_regions(2)),
    route="refit: under a drawn shear, linear map, quadratic bend or twist, some score contrast is "
    "no longer one-sparse, which rules out every candidate, unless the map is componentwise",
)

PROP6_IDENTITIES = Claim(
    id="prop6-identities",
    brief="a coupled pair's score contrast is one-sparse",
    summary="Score-based CRL: the contrast of any coupled hard pair is transported and one-sparse",
    kind=Environments,
    families=("score-crl",),
    given=PROP6.given,
    conclusion=lambda case: shared.for_the_transition(case, lambda tau: identities(case, tau)),
    regions=(shared.SHEARED_PAIR,),
)
