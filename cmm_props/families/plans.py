"""The two halves of a builder: a plan for the kind of case, and a setting for the family."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from flint import fmpq

from cmm_props.arithmetic.linear import Weights
from cmm_props.arithmetic.rationals import Matrix
from cmm_props.model.attributes import AttributeSet
from cmm_props.model.cases import Pair, Transport
from cmm_props.model.choices import Choices
from cmm_props.model.embeddings import Embedding
from cmm_props.model.indexing_classes import AnyIndexing, IndexingClass
from cmm_props.model.modulations import Indexing, Modulation, Modulator
from cmm_props.model.transitions import Diffeomorphism, Transition

Ties: TypeAlias = Mapping[int, Weights]
"""For each dependent attribute, its log-density as a combination of those at free attributes."""


@dataclass(frozen=True)
class Plan:
    """How two models are to be related, in any family. The case keeps no trace of it."""

    kind: type[Pair]
    attributes: AttributeSet
    fitted: tuple[int, ...]
    """Where M′ is fitted to M. Elsewhere each model follows its own ties, or is drawn freely."""
    ties: Ties = field(default_factory=dict)
    other_ties: Ties = field(default_factory=dict)
    structured: bool = False
    """Whether every member of the class must follow the ties."""
    phi: Matrix | None = None
    """If set, the ties are all the affine relations of this φ."""
    nudge: tuple[int, fmpq] | None = None
    """An attribute at which M′ is then moved, and how far."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """The fields that only this kind of case has."""

    def case(self, tau: Transition, **fields: Any) -> Pair:
        if issubclass(self.kind, Transport):
            fields["tau"] = tau
        return self.kind(attributes=self.attributes, **fields, **self.extra)


@dataclass(frozen=True)
class Setting:
    """What a family on ℝᵏ draws for one case. The builders for every kind of case follow."""

    modulation: Modulation
    tau: Diffeomorphism
    """A transition that `modulation.pull` absorbs for every modulator drawn."""
    modulator: Callable[[Choices, int], Modulator]
    """Draws the modulator of M at an attribute."""
    group: str = "diffeomorphism"
    """A named group that holds τ."""
    nudge: Callable[[Any, fmpq], Modulator] | None = None
    """Moves a modulator by about ε. Give one if, and only if, the modulation has no `blend`."""
    mixing: Callable[[Choices], Embedding] | None = None
    """Draws K. By default, a polynomial embedding with or without noise."""
    affine_mixing: bool = False
    """Whether the parametric mixing class holds only affine maps."""
    indexings: IndexingClass = field(default_factory=AnyIndexing)
    """The parametric indexing class."""
    gaussian: bool = False
    """Whether the laws are `Gaussian`, so that features can be compared without injectivity."""
    settle: Callable[["Setting", Plan, list[Indexing]], tuple["Setting", list[Indexing]]] | None = (
        None
    )
    """Brings the drawn Q, Q′, … into a class that ties attributes together, with its τ and 𝒬."""
