"""Strategies for whole cases, and for the models and classes in them."""

from collections.abc import Iterable
from typing import Any

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from cmm_props.errors import InputError
from cmm_props.families.registry import builder_for
from cmm_props.model.cases import Extrapolation
from cmm_props.model.choices import Request
from cmm_props.model.classes import ModelClass
from cmm_props.model.models import Model

from .drawing import built, load_families

EQUIVALENT = (
    "anchor-observed",
    "blackwell",
    "common-support",
    "feature-equivalent",
    "laws-transported",
    "mixing-related",
    "observed-subset",
)


def cases(
    kind: str,
    *,
    family: str = "finite",
    enforce: Iterable[str] = (),
    dim: int | None = None,
    attributes: int | None = None,
) -> st.SearchStrategy[Any]:
    """Cases of one kind, built to meet the premises in `enforce`. All else is drawn freely."""
    load_families()
    try:
        builder = builder_for(kind, family)
    except InputError as error:
        raise InvalidArgument(str(error)) from None
    request = Request(frozenset(enforce), dim=dim, attributes=attributes)
    return built(lambda choices: builder(choices, request))


def equivalent_pairs(
    *, family: str = "gaussian", dim: int | None = None, attributes: int | None = None
) -> st.SearchStrategy[Extrapolation]:
    """Two models of one class that τ relates on the observed attributes."""
    return cases(
        Extrapolation.kind, family=family, enforce=EQUIVALENT, dim=dim, attributes=attributes
    )


def models(
    *, family: str = "gaussian", dim: int | None = None, attributes: int | None = None
) -> st.SearchStrategy[Model]:
    pairs = equivalent_pairs(family=family, dim=dim, attributes=attributes)
    return pairs.map(lambda pair: pair.model)


def model_classes(
    *, family: str = "gaussian", dim: int | None = None, attributes: int | None = None
) -> st.SearchStrategy[ModelClass]:
    pairs = equivalent_pairs(family=family, dim=dim, attributes=attributes)
    return pairs.map(lambda pair: pair.model_class)
