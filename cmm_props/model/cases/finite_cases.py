"""How the tables of a finite case are put together, for builders, enumeration and solver alike."""

from collections.abc import Sequence
from typing import Any

from cmm_props.arithmetic import linear
from cmm_props.arithmetic.rationals import Matrix, distinct, hashable
from cmm_props.model.cases import kinds
from cmm_props.model.classes.base import ModelClass
from cmm_props.model.classes.indexing_classes import AnyIndexing, ListedIndexings
from cmm_props.model.classes.mixing_classes import ChannelMixings, ListedMixings
from cmm_props.model.mixings.base import StochasticMixing
from cmm_props.model.models import Model
from cmm_props.model.modulations import StochasticModulation
from cmm_props.model.spaces import Atoms

KINDS = (
    *(kinds.Triple, kinds.Pair, kinds.Transport),
    *(kinds.Extrapolation, kinds.AffineExtrapolation, kinds.Interaction),
)
"""The kinds of case that are nothing but such tables."""


def models_in(kind: type[kinds.Case]) -> int:
    return 3 if kind is kinds.Triple else 2


def one_modulator_each(kernels: Sequence[Sequence[Any]]) -> tuple[Matrix, list[Matrix]]:
    """Q̄ = BQ, where B has a row for each distinct law and so each Q is a map."""
    rows = distinct(law for kernel in kernels for law in kernel)
    unit = dict(zip(map(hashable, rows), linear.identity(len(rows)), strict=True))
    return rows, [tuple(unit[hashable(law)] for law in kernel) for kernel in kernels]


def assemble(
    models: int,
    space: Atoms,
    rows: Matrix | None = None,
    indexings: Sequence[Matrix] = (),
    listed: bool | None = None,
    mixings: Sequence[Matrix] = (),
    channel: Matrix | None = None,
    *,
    checked: bool = True,
) -> dict[str, Any]:
    """The fields of a case that hold its class and its models. `rows` is B.

    The first Qs and Ks are the models' own. 𝒬 is the Qs if `listed`, and else every kernel. 𝒦 is
    the Ks, or the mixings of a `channel`. Unchecked tables may hold a solver's terms, or be left
    out, and then reading them raises.
    """

    def make(cls: Any, **fields: Any) -> Any:
        given = {name: part for name, part in fields.items() if part is not None}
        return cls(**given) if checked else cls.unchecked(**given)

    def members(parts: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(x for i, x in enumerate(parts) if not (checked and x in parts[:i]))

    modulation = make(StochasticModulation, atoms=space, rows=rows)
    kernels = [make(StochasticMixing, rows=table) for table in mixings]
    indexing_class = mixing_class = None
    if listed is not None:
        indexing_class = (
            make(ListedIndexings, members=members(indexings)) if listed else AnyIndexing()
        )
    if channel or kernels:
        mixing_class = (
            ChannelMixings(channel) if channel else make(ListedMixings, members=members(kernels))
        )
    missing: list[Any] = [None] * models
    pairs = zip(indexings or missing, kernels or missing, strict=False)
    held = [make(Model, indexing=q, modulation=modulation, mixing=k) for q, k in [*pairs][:models]]
    classes = make(
        ModelClass, indexings=indexing_class, modulation=modulation, mixings=mixing_class
    )
    own = {"members": tuple(held)} if models == 3 else {"model": held[0], "other": held[1]}
    return {"model_class": classes, **own}
