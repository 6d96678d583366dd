"""Changing the kernels or the τ of a case, with its class and its M′ kept in step."""

from collections.abc import Iterable
from contextlib import suppress
from typing import TypeVar

from cmm_props.arithmetic import linear
from cmm_props.arithmetic.evaluators.rigorous import is_true
from cmm_props.arithmetic.rationals import ZERO
from cmm_props.model.cases.kinds import Case, Pair, Transport
from cmm_props.model.classes.base import ModelClass
from cmm_props.model.classes.indexing_classes import ListedIndexings
from cmm_props.model.classes.mixing_classes import Embeddings, ListedMixings
from cmm_props.model.mixings.embeddings import Embedding
from cmm_props.model.models import Model
from cmm_props.model.modulations import Indexing
from cmm_props.model.transitions.base import Transition
from cmm_props.solving.search import REFUSED

P = TypeVar("P", bound=Pair)


def transition_of(case: Pair) -> Transition | None:
    """The case's τ. A pair has none, so there it is one with K′ = K T_τ, if any is."""
    if isinstance(case, Transport):
        return case.tau
    with suppress(*REFUSED):
        return next(iter(case.model.mixing.transitions_to(case.other.mixing, case.space)), None)
    return None


def has_closed_form(case: Case) -> bool:
    """Whether its τ has one, if it has a τ."""
    tau = transition_of(case) if isinstance(case, Pair) else None
    return tau is None or tau.closed_form


def link_of(case: Pair) -> Transition | None:
    """The case's τ, if K′ is written as K T_τ and is to follow when τ or K changes.

    On ℝᵏ it is not to in a listed class, which would hold even a K′ from outside the family.
    """
    if case.space.weights is None and case.model_class.mixings.listed is not None:
        return None
    with suppress(*REFUSED):
        tau = transition_of(case)
        return tau if tau and case.model.mixing.after(tau) == case.other.mixing else None
    return None


def rebuilt(case: P, model: Model, other: Model, tau: Transition | None = None) -> P:
    """The case with these models, and this τ if it has one. A listed class lists their kernels."""
    classes, changes = case.model_class, dict[str, object](model=model, other=other)
    indexings, mixings = classes.indexings, classes.mixings
    if indexings.listed is not None:
        indexings = ListedIndexings((model.indexing, other.indexing))
    if mixings.listed is not None:
        same = model.mixing == other.mixing
        mixings = ListedMixings((model.mixing,) if same else (model.mixing, other.mixing))
    if tau is not None and isinstance(case, Transport):
        changes["tau"] = tau
    return case.replace(model_class=ModelClass(indexings, model.modulation, mixings), **changes)


def related_by(case: P, tau: Transition) -> P:
    """The case with this τ and K′ = K T_τ."""
    model = case.model
    other = Model(case.other.indexing, model.modulation, model.mixing.after(tau))
    return rebuilt(case, model, other, tau)


def pulled(model: Model, tau: Transition, indexing: Indexing, fitted: Iterable[int]) -> Indexing:
    """`indexing`, with the laws that τ takes to the model's at the `fitted` attributes.

    It is left as it is wherever the family has no such law, or cannot write it.
    """
    found = list(indexing)
    for a in fitted:
        with suppress(*REFUSED):
            found[a] = model.modulation.pull(model.indexing[a], tau) or found[a]
    return tuple(found)


def fitted_attributes(case: Pair) -> list[int]:
    """Where the modulator of M′ is the one that `pull` makes of M's."""
    tau, found = transition_of(case), []
    for a, (ours, theirs) in enumerate(zip(case.model.indexing, case.other.indexing, strict=True)):
        with suppress(*REFUSED):
            if tau is not None and case.model.modulation.pull(ours, tau) == theirs:
                found.append(a)
    return found


def refitted(case: P, model: Model, tau: Transition | None, fitted: Iterable[int]) -> P:
    """The case with this M and τ. Q′ follows at the `fitted` attributes, and K′ if it did."""
    indexing, mixing = case.other.indexing, case.other.mixing
    if tau is not None:
        indexing = pulled(model, tau, indexing, fitted)
        is_same = model.mixing is case.model.mixing and tau == transition_of(case)
        if not is_same and link_of(case) is not None:
            mixing = model.mixing.after(tau)
    return rebuilt(case, model, Model(indexing, model.modulation, mixing), tau)


def with_plain_mixing(case: P, keeps_noise: bool = True) -> P:
    """The case with K = id, but for its noise, if the class holds that. K′ keeps its τ."""
    mixings, mixing, dim = case.model_class.mixings, case.model.mixing, case.space.dim
    if mixings.listed is not None or case.space.weights is not None or mixings.forces_identity:
        return case
    dim //= mixing.copies
    if isinstance(mixings, Embeddings) and not keeps_noise:
        mixings = mixings.replace(noise=None)
    plain = Embedding.affine(linear.identity(dim), (ZERO,) * dim, getattr(mixings, "noise", None))
    with suppress(*REFUSED):
        if isinstance(mixings, Embeddings) or mixing.copies > 1:
            mixings = mixings.replace(features=dim)
        ours = mixing.with_map(plain)
        link = link_of(case) if isinstance(case, Transport) else None
        between = [link] if link else mixing.transitions_to(case.other.mixing, case.space)
        if between and is_true(mixings.contains(ours, case.space)):
            return case.replace(
                model_class=case.model_class.replace(mixings=mixings),
                model=case.model.replace(mixing=ours),
                other=case.other.replace(mixing=ours.after(between[0])),
            )
    return case
