"""Every way to give the attributes their roles: A_o, A_ex, a₀, and φ or H.

Enumeration and the solver both range over these, as fields of a case.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, permutations, product
from typing import Any, TypeAlias

from flint import fmpq

from cmm_props.model.attributes import AttributeSet, InteractionFamily

Fields: TypeAlias = dict[str, Any]


def subsets(items: Sequence[Any]) -> Iterator[tuple[Any, ...]]:
    """The smallest first."""
    return (part for size in range(len(items) + 1) for part in combinations(items, size))


def of_attributes(
    count: int,
    values: Sequence[tuple[int, ...]] = ((),),
    *,
    any_extended: bool,
    any_anchor: bool,
    relabelled: bool,
) -> Iterator[Fields]:
    """Each attribute is observed or not, is extended or not, and has one of the `values`.

    A value is empty, or holds φ, or φ and φ′. Where they are not to be any, A_ex is A and a₀ is 0.
    Of the choices that differ only by the names of the attributes, `relabelled` keeps one.
    """
    sets = [(True, True), (False, True), (False, False), (True, False)]
    options = [(*role, *value) for role in sets[: 4 if any_extended else 2] for value in values]
    choices: Iterator[tuple[int, Sequence[tuple[int, ...]]]]
    if not relabelled:
        anchors = range(count if any_anchor else 1)
        choices = ((a, roles) for roles in product(options, repeat=count) for a in anchors)
    elif any_anchor:
        rests = combinations_with_replacement(options, count - 1)
        choices = ((0, (first, *rest)) for rest in rests for first in options)
    else:
        choices = ((0, roles) for roles in combinations_with_replacement(options, count))
    for anchor, roles in choices:
        columns = list(zip(*roles, strict=True))
        observed, extended = (tuple(a for a in range(count) if x[a]) for x in columns[:2])
        phis = [tuple((fmpq(x),) for x in column) for column in columns[2:]]
        attributes = AttributeSet(count, observed, extended, anchor, next(iter(phis), None), True)
        yield {"attributes": attributes} | ({"other_phi": phis[1]} if phis[1:] else {})


def of_factors(
    factors: int,
    extended: Sequence[tuple[int, ...]],
    *,
    any_observed: bool,
    any_anchor: bool,
    relabelled: bool = False,
) -> Iterator[Fields]:
    """Each H, with each of these as A_ex. Where they are not to be any, A_o is H and a₀ is ∅.

    Of the H that differ only by the names of the factors, `relabelled` keeps one.
    """
    every = range(1 << factors)
    _, *families = subsets(every)
    renamings = [
        [sum(1 << order[i] for i in InteractionFamily.subset(s)) for s in every]
        for order in (permutations(range(factors)) if relabelled else ())
    ]
    for members in families:
        if any(tuple(sorted(new[s] for s in members)) < members for new in renamings):
            continue
        family = InteractionFamily.of_attributes(factors, members)
        for observed, targets, anchor in product(
            [*families, ()] if any_observed else [members], extended, every if any_anchor else [0]
        ):
            attributes = AttributeSet(len(every), observed, targets, anchor, None, True)
            yield {"attributes": attributes, "interactions": family}
