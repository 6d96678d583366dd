"""Edits that make a case smaller through its values, for one that no choice sequence built."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from flint import fmpq

from cmm_props.arithmetic.rationals import ONE, ZERO
from cmm_props.model.attributes import AttributeSet
from cmm_props.model.cases.kinds import Pair
from cmm_props.model.classes.indexing_classes import ListedIndexings
from cmm_props.model.transitions.base import Diffeomorphism
from cmm_props.solving import edits
from cmm_props.solving.places import Path, mapped, part_at, places, rationals, replaced

Edit = Callable[[Pair], Pair]
"""It may raise one of `REFUSED`."""


def _without(gone: int, case: Pair) -> Pair:
    def kept(rows: Any) -> Any:
        return (*rows[:gone], *rows[gone + 1 :])

    def renamed(attributes: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(a - (a > gone) for a in attributes if a != gone)

    old, classes = case.attributes, case.model_class
    if gone >= old.count or old.phi is not None or type(old) is not AttributeSet:
        return case
    observed = renamed(old.observed)
    (anchor,) = renamed((old.anchor,)) or observed[:1] or (0,)
    model, other = (x.replace(indexing=kept(x.indexing)) for x in (case.model, case.other))
    if classes.indexings.listed is not None:
        classes = classes.replace(indexings=ListedIndexings((model.indexing, other.indexing)))
    attributes = AttributeSet(old.count - 1, observed, renamed(old.extended), anchor, lax=True)
    return case.replace(model_class=classes, attributes=attributes, model=model, other=other)


def _with_tau(change: Callable[[Diffeomorphism], Diffeomorphism], case: Pair) -> Pair:
    if not isinstance(tau := edits.transition_of(case), Diffeomorphism):
        return case
    return edits.refitted(case, case.model, change(tau), edits.fitted_attributes(case))


def _with_laws(change: Callable[[Any], Any], case: Pair) -> Pair:
    model = case.model.replace(indexing=change(case.model.indexing))
    return edits.refitted(case, model, edits.transition_of(case), edits.fitted_attributes(case))


def _without_layer(index: int, tau: Diffeomorphism) -> Diffeomorphism:
    return tau.replace(layers=(*tau.layers[:index], *tau.layers[index + 1 :]))


def _simpler(x: fmpq) -> list[fmpq]:
    return list(
        dict.fromkeys(y for y in (ZERO, ONE, fmpq(x.ceil())) if y.height_bits() < x.height_bits())
    )


def _number_at(path: Path, old: fmpq, new: fmpq, whole: Any) -> Any:
    return replaced(whole, path, new) if part_at(whole, path) == old else whole


def _every_number(old: fmpq, new: fmpq, whole: Any) -> Any:
    """Equal numbers are often so by a tie or a symmetry, and can only change together."""
    return mapped(whole, lambda x: new if type(x.part) is fmpq and x.part == old else x.part)


def smaller(case: Pair) -> Iterator[Edit]:
    """Fewer attributes, a plain K, fewer layers, and then simpler numbers, with M′ refitted.

    A τ with no closed form fits only the laws that it was made for, and is slow to judge. So the
    numbers of such a case stay.
    """
    yield from (partial(_without, a) for a in reversed(range(case.attributes.count)))
    yield partial(edits.with_plain_mixing, keeps_noise=False)
    yield edits.with_plain_mixing
    if isinstance(tau := edits.transition_of(case), Diffeomorphism):
        for index in reversed(range(len(tau.layers))):
            yield partial(_with_tau, partial(_without_layer, index))
    if not edits.has_closed_form(case):
        return
    for apply, whole in ((_with_tau, tau), (_with_laws, case.model.indexing)):
        numbers = rationals(whole)
        for path, x, _ in places(whole):
            for y in _simpler(x) if type(x) is fmpq else ():
                yield partial(apply, partial(_number_at, path, x, y))
        for x in (x for x in dict.fromkeys(numbers) if numbers.count(x) > 1):
            yield from (partial(apply, partial(_every_number, x, y)) for y in _simpler(x))
