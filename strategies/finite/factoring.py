"""Factoring given concept laws as Q̄ = BQ, and choosing the indexing class."""

from collections.abc import Sequence

from flint import fmpq

from cmm_props.arithmetic import linear
from cmm_props.arithmetic.rationals import ZERO, Vector
from cmm_props.model.choices import Choices, Request
from cmm_props.model.indexing_classes import AnyIndexing, IndexingClass, ListedIndexings
from cmm_props.model.modulations import Indexing, StochasticModulation
from cmm_props.model.spaces import Atoms


def factored(
    choices: Choices,
    request: Request,
    space: Atoms,
    kernels: Sequence[Sequence[Vector]],
    *,
    listed: bool,
) -> tuple[StochasticModulation, list[Indexing], IndexingClass]:
    """B, a Q for each concept kernel, and a class of them that keeps the enforced support."""
    laws = [law for kernel in kernels for law in kernel]
    positive = all(
        bool(x) == bool(nu) for law in laws for x, nu in zip(law, space.weights, strict=True)
    )
    if "covering" in request.enforce and not positive and "unrestricted" not in request.enforce:
        listed = True
    style = choices.pick(("pure", "distinct", "smoothed"))
    if (
        style == "pure"
        and not listed
        and request.enforce & {"common-support", "covering", "dominated"}
    ):
        style = "distinct"
    indexings: list[Indexing]
    if style == "pure":  # Λ = C, so Q carries the laws
        rows, indexings = linear.identity(space.dim), [tuple(kernel) for kernel in kernels]
    elif style == "smoothed" and positive:  # Q and B are both stochastic, and B is closed under τ
        floor = fmpq(1, int((1 / min(x for law in laws for x in law if x)).floor()) + 1)
        rest = 1 - floor * len(space.carrier)
        rows = tuple(
            tuple(floor + rest * (c == top) if nu else ZERO for c, nu in enumerate(space.weights))
            for top in space.carrier
        )
        indexings = [
            tuple(tuple((law[c] - floor) / rest for c in space.carrier) for law in kernel)
            for kernel in kernels
        ]
    else:  # a modulator for each law, so Q is a map
        rows = tuple(dict.fromkeys(laws))
        unit = linear.identity(len(rows))
        indexings = [tuple(unit[rows.index(law)] for law in kernel) for kernel in kernels]
    chosen = ListedIndexings(tuple(dict.fromkeys(indexings))) if listed else AnyIndexing()
    return StochasticModulation(space, rows), indexings, chosen
