"""Proposition 5: Gaussian CRL is identifiable up to permutation and scaling (Buchholz et al.).

The paper prints this one with the inverse transition, σ = f̃⁻¹∘f.
"""

from typing import Any

from flint import fmpq

from cmm_props.arithmetic import linear
from cmm_props.arithmetic.base import Number, Point
from cmm_props.arithmetic.rationals import HALF
from cmm_props.arithmetic.statements import (
    Statement,
    all_of,
    almost_everywhere,
    constant,
    deferred,
    equal,
    fact,
    for_each,
    iff,
    named,
)
from cmm_props.claims import premises as p
from cmm_props.claims.causal import shared
from cmm_props.families.causal.cases import Environments
from cmm_props.families.causal.interventions import Interventions
from cmm_props.families.causal.linear import factor_of, gram, shift_of
from cmm_props.families.gaussian_crl import GaussianCrlModulation
from cmm_props.model.laws.gaussians import Gaussian
from cmm_props.model.transitions.base import Diffeomorphism
from cmm_props.model.transitions.groups import NamedGroup
from cmm_props.properties.claim import Claim, Region, premise
from cmm_props.properties.regions import TWISTED
from cmm_props.rigidity.perfect_fits import fits_perfect_interventions

GROUP = "scaled-permutation"


@premise("centred")
def centred(case: Environments) -> Statement:
    """In both models the laws are Gaussian, and η⁽⁰⁾ = 0."""
    if not isinstance(case.model_class.modulation, GaussianCrlModulation):
        return fact(False, "the models are not of Gaussian CRL")
    return fact(not any(shift_of(case.ours.anchor) + shift_of(case.theirs.anchor)))


@premise("soft")
def soft(case: Environments) -> Statement:
    """In M, no intervention cuts a node off from all its parents."""
    ours = case.ours
    return fact(
        all(
            ours.environments[a].members[i].parents or not ours.anchor.members[i].parents
            for a, nodes in ours.targets.items()
            for i in nodes
        )
    )


class Quadratic:
    """c ↦ cᵀ(Θ⁽ⁱ⁾ − Θ⁽⁰⁾)c / 2 − η⁽ⁱ⁾·⟨r⁽ⁱ⁾, c⟩, where r⁽ⁱ⁾ is the target's row of B⁽ⁱ⁾."""

    def __init__(self, model: Interventions, i: int) -> None:
        factor = factor_of(model.environments[i])
        self.change = tuple(map(linear.subtract, gram(factor), gram(factor_of(model.anchor))))
        self.tilt = linear.combine(shift_of(model.environments[i]), factor)

    def __call__(self, c: Point) -> Number:
        ar, x = c.ar, c.coordinates
        square = ar.dot([ar.dot(ar.numbers(row), x) for row in self.change], x)
        return square * ar.number(HALF) - ar.dot(ar.numbers(self.tilt), x)


def quadratic_identity(case: Environments, sigma: Diffeomorphism, i: int) -> Statement:
    """The displayed identity. The paper allows it a constant b⁽ⁱ⁾, and this asks for b⁽ⁱ⁾ = 0."""
    ours, theirs = Quadratic(case.ours, i), Quadratic(case.theirs, i)
    return almost_everywhere(case.space, lambda c: equal(ours(c), theirs(sigma(c))))


def _all_gaussian(case: Environments, candidate: Diffeomorphism) -> Statement:
    """Along each line through 0, each transported log-density has no third difference."""

    def quadratic(c: Point) -> Statement:
        line = [
            Point(c.ar, [x * c.ar.number(fmpq(n)) for x in c.coordinates]) for n in range(-1, 3)
        ]
        parts = []
        for a in case.observed:
            f = [
                case.model.law(a).log_kernel(candidate(x)) + candidate.log_abs_det(x) for x in line
            ]
            parts.append(equal(f[3] - f[0], (f[2] - f[1]) * 3))
        return all_of(parts)

    return almost_everywhere(case.space, quadratic)


def refits(case: Environments, candidate: Diffeomorphism) -> Statement:
    """Some model with perfect interventions on all nodes has the laws of candidate⁻¹(C)."""
    affine = candidate.inverse().as_affine()
    if affine is None:
        return all_of(
            _all_gaussian(case, candidate), fact(None, "the candidate is not written as affine")
        )
    laws: Any = [case.model.law(a) for a in (case.anchor, *case.ours.targets)]
    anchor, *others = (Gaussian(*law.moments_under(affine.matrix, affine.shift)) for law in laws)
    return fact(fits_perfect_interventions(anchor, others))


def identifiable(case: Environments) -> Statement:
    perfect = case.ours.are_perfect()

    def about(tau: Diffeomorphism) -> Statement:
        sigma = tau.inverse()
        identity = for_each(case.ours.targets, lambda i: quadratic_identity(case, sigma, i))
        parts = [named("the quadratic identity, with b = 0", identity)]
        if perfect and case.theirs.are_perfect():
            return all_of(*parts, shared.identified(case, tau, GROUP))
        return all_of(*parts, named("τ is linear", NamedGroup("linear").contains(tau)))

    parts = [shared.for_the_transition(case, about)]
    if (candidate := case.rival) is not None and perfect and case.ours.reach_all_nodes():
        fitted = named(shared.CANDIDATE, deferred(lambda: refits(case, candidate)))
        parts.append(iff(fitted, NamedGroup(GROUP).contains(candidate)))
    return all_of(parts)


def _has_soft(case: Any) -> bool:
    return not case.ours.are_perfect()


PROP5 = Claim(
    id="prop5",
    brief="Gaussian CRL is identifiable from interventions",
    summary="Gaussian CRL: the quadratic identity, a linear τ, and with perfect interventions "
    "a scaled permutation",
    kind=Environments,
    families=("gaussian-crl",),
    given=(
        p.in_class,
        p.blackwell,
        p.anchor_observed,
        centred,
        shared.one_dag,
        shared.single_node,
        p.feature_equivalent,
    ),
    premises=(shared.all_nodes,),
    conclusion=identifiable,
    regions=(
        *shared.graph_regions(1),
        Region("soft", lambda j: _has_soft(j.case), least_attributes=4, least_dim=2),
        *shared.candidate_regions(1),
    ),
    route="refit: under a drawn shear, shift, linear map, quadratic bend or twist, no model on any "
    "DAG has the transported laws, unless the map is a scaled permutation",
)


def identity(case: Environments) -> Statement:
    """For each intervention, the two sides of the display differ by some constant b⁽ⁱ⁾."""

    def displayed(sigma: Diffeomorphism, i: int) -> Statement:
        ours, theirs = Quadratic(case.ours, i), Quadratic(case.theirs, i)
        return constant(case.space, lambda c: ours(c) - theirs(sigma(c)))

    def about(tau: Diffeomorphism) -> Statement:
        return for_each(case.ours.targets, lambda i: displayed(tau.inverse(), i))

    return named("the quadratic identity", shared.for_the_transition(case, about))


PROP5_IDENTITY = Claim(
    id="prop5-identity",
    brief="prop5's identity holds for any targets",
    summary="Gaussian CRL: the quadratic identity holds whichever nodes are intervened on",
    kind=Environments,
    families=("gaussian-crl",),
    given=PROP5.given,
    conclusion=identity,
    regions=(shared.SHEARED, TWISTED),
)


def linear_transition(case: Environments) -> Statement:
    """τ is linear, and no candidate but an affine one leaves every law Gaussian."""
    parts = [named("τ is linear", shared.for_the_transition(case, NamedGroup("linear").contains))]
    if (candidate := case.rival) is not None:
        gaussian = named(shared.CANDIDATE, _all_gaussian(case, candidate))
        parts.append(iff(gaussian, NamedGroup("affine").contains(candidate)))
    return all_of(parts)


PROP5_SOFT = Claim(
    id="prop5-soft",
    brief="soft interventions on all nodes make τ linear",
    summary="Gaussian CRL: soft interventions on every node are enough for a linear τ",
    kind=Environments,
    families=("gaussian-crl",),
    given=(*PROP5.given, soft),
    premises=(shared.each_node,),
    conclusion=linear_transition,
    regions=(shared.graph_regions(1)[0], shared.SHEARED, *shared.candidate_regions(1)),
    route="refit: under a drawn quadratic bend or twist, some transported law is not Gaussian",
)
