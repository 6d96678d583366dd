"""Proposition 4: linear CRL is identifiable up to a relabelling of the graph (Squires et al.)."""

from typing import Any

from cmm_props.arithmetic import linear
from cmm_props.arithmetic.rationals import ONE, Matrix, rational
from cmm_props.arithmetic.statements import (
    Statement,
    all_of,
    deferred,
    equal,
    fact,
    for_each,
    has_rank,
    named,
)
from cmm_props.claims import premises as p
from cmm_props.claims.causal import shared
from cmm_props.errors import InputError
from cmm_props.families.causal.cases import Environments
from cmm_props.families.causal.linear import factor_of, gram, leading
from cmm_props.families.linear_crl import LinearCrlModulation
from cmm_props.families.linear_crl.recovery import recover_linear_crl
from cmm_props.model.laws.gaussians import Gaussian
from cmm_props.model.mixings.embeddings import Embedding
from cmm_props.model.transitions.base import Diffeomorphism
from cmm_props.model.transitions.layers import Affine
from cmm_props.properties.claim import Claim, Region, premise


def _matrix(model: Any) -> Matrix:
    """G."""
    matrix: Matrix = model.mixing.as_affine[0]
    return matrix


def _congruent(outer: Matrix, inner: Matrix) -> Matrix:
    return linear.multiply(outer, inner, linear.transpose(outer))


@premise("linear-mixing")
def linear_mixing(case: Environments) -> Statement:
    """In both models X = GZ, with no shift and no noise."""
    maps = [
        isinstance(mixing, Embedding) and mixing.noise is None and mixing.as_affine
        for mixing in (case.model.mixing, case.other.mixing)
    ]
    ours = isinstance(case.model_class.modulation, LinearCrlModulation)
    return fact(ours and all(affine and not any(affine[1]) for affine in maps))


@premise("perfect")
def perfect(case: Environments) -> Statement:
    """In both models, every intervention is perfect."""
    return fact(case.ours.are_perfect() and case.theirs.are_perfect())


@premise("full-rank")
def full_rank(case: Environments) -> Statement:
    """G and G̃ have full column rank."""
    return all_of(has_rank(_matrix(model), case.space.dim) for model in case.models)


@premise("fixed-scale")
def fixed_scale(case: Environments) -> Statement:
    """In each row of H = G† and of H̃, the first entry of largest size is 1."""
    rows = [row for model in case.models for row in linear.pseudoinverse(_matrix(model))]
    return equal(tuple(map(leading, rows)), (ONE,) * len(rows))


def pseudo_precision(model: Any, k: int) -> Matrix:
    """Θ_k = Cov(X)†, from the observed covariance."""
    return linear.pseudoinverse(_congruent(_matrix(model), model.law(k).moments()[1]))


def displayed(case: Environments, t: Matrix, thetas: dict[int, Matrix]) -> Statement:
    """G̃ = GT, Cov(Z) = T·Cov(Z̃)·Tᵀ, and Θ_k = HᵀB_kᵀB_kH = H̃ᵀB̃_kᵀB̃_kH̃."""
    laws: Any = [model.laws for model in case.models]
    unmixings = [linear.transpose(linear.pseudoinverse(_matrix(model))) for model in case.models]

    def factorised(k: int) -> Statement:
        return all_of(
            equal(thetas[k], _congruent(h, gram(factor_of(model.indexing[k]))))
            for h, model in zip(unmixings, case.models, strict=True)
        )

    def transported(k: int) -> Statement:
        return equal(laws[0][k].moments()[1], _congruent(t, laws[1][k].moments()[1]))

    return all_of(
        named("G̃ = GT", equal(_matrix(case.other), linear.multiply(_matrix(case.model), t))),
        named("T transports the covariances", for_each(case.observed, transported)),
        named("the pseudo-precisions factorise", for_each(case.observed, factorised)),
    )


def recovered(case: Environments, thetas: dict[int, Matrix]) -> Statement:
    """The Θ_k alone give back H, the graph and the targets of M, under some numbering."""
    if not case.ours.reach_all_nodes():
        return fact(True, "recovery needs an intervention on each node")
    try:
        found = recover_linear_crl([thetas[k] for k in (case.anchor, *case.ours.targets)])
    except InputError as error:
        return fact(False, str(error))
    rows = [tuple(map(rational, row)) for row in found.unmixing]
    truth = [
        tuple(x / leading(row) for x in row) for row in linear.pseudoinverse(_matrix(case.model))
    ]
    if sorted(rows) != sorted(truth):
        return equal(sorted(rows), sorted(truth))
    names = [truth.index(row) for row in rows]
    targets = [() if node is None else (names[node],) for node in found.targets[1:]]
    return all_of(
        fact(found.graph.relabelled(names) == case.ours.anchor.graph, "the graph is recovered"),
        fact(targets == list(case.ours.targets.values()), "the targets are recovered"),
    )


def _transition(case: Environments) -> tuple[Matrix, Statement]:
    """T = G†G̃, and that it is invertible."""
    t = linear.multiply(linear.pseudoinverse(_matrix(case.model)), _matrix(case.other))
    return t, named("T = G†G̃ is invertible", has_rank(t, case.space.dim))


def identities(case: Environments) -> Statement:
    t, invertible = _transition(case)
    thetas = {k: pseudo_precision(case.model, k) for k in case.observed}
    return all_of(invertible, displayed(case, t, thetas))


def identifiable(case: Environments) -> Statement:
    dim, (t, invertible) = case.space.dim, _transition(case)

    def given_invertible() -> Statement:
        thetas = {k: pseudo_precision(case.model, k) for k in case.observed}
        return all_of(
            displayed(case, t, thetas),
            shared.identified(case, Diffeomorphism(dim, (Affine.linear(t),)), "permutation"),
            named("M is recovered from the Θ_k", deferred(lambda: recovered(case, thetas))),
        )

    return all_of(invertible, deferred(given_invertible))


PROP4 = Claim(
    id="prop4",
    brief="linear CRL is identifiable up to relabelling",
    summary="Linear CRL: equal pseudo-precisions leave only a relabelling of the graph",
    kind=Environments,
    families=("linear-crl",),
    given=(
        p.in_class,
        linear_mixing,
        p.anchor_observed,
        shared.single_node,
        perfect,
        p.feature_equivalent,
    ),
    premises=(shared.all_nodes, full_rank, fixed_scale),
    conclusion=identifiable,
    # With one node and a fixed scale τ = id, and such a case counts toward no region.
    regions=(
        *shared.graph_regions(1),
        Region(
            "more-features",
            lambda j: j.case.models[0].mixing.features > j.case.space.dim,
            least_dim=2,
        ),
        Region(
            "non-gaussian",
            lambda j: not isinstance(j.case.models[0].laws[0], Gaussian),
            least_dim=2,
        ),
    ),
    route="recover: H, the graph and the targets are rebuilt exactly from the pseudo-precisions "
    "of each model drawn, with no knowledge of its mixing",
)

PROP4_IDENTITIES = Claim(
    id="prop4-identities",
    brief="prop4's identities hold for any interventions",
    summary="Linear CRL: G̃ = GT, transported covariances and equal pseudo-precisions, for any "
    "interventions",
    kind=Environments,
    families=("linear-crl",),
    given=(p.in_class, linear_mixing, p.feature_equivalent),
    premises=(full_rank,),
    conclusion=identities,
    regions=(shared.SHEARED,),
)
