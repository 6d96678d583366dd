"""What the drawn cases of a family have shown of it, which is all that a stage knows of it."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any

from flint import fmpq

from cmm_props.arithmetic.evaluators.rigorous import is_true
from cmm_props.model.cases.kinds import Pair
from cmm_props.model.classes.indexing_classes import IndexingClass
from cmm_props.model.classes.mixing_classes import MixingClass
from cmm_props.model.models import Model
from cmm_props.model.modulations import Modulator
from cmm_props.model.values import Value
from cmm_props.solving.edits import rebuilt, with_plain_mixing
from cmm_props.solving.places import Field, Path, Place, mapped, part_at, places, rationals
from cmm_props.solving.search import REFUSED

MOST_CASES = 150
"""No more are taken apart, since little that is new comes after them."""
_MOST_CLASSES = 20
_LEAST, _MOST = fmpq(1, 50), fmpq(50)


def is_moderate(whole: Any) -> bool:
    """Whether floats at points near the origin can tell such values apart."""
    return all(not x or (_LEAST < abs(x) < _MOST and x.q < 10**4) for x in rationals(whole))


class Corpus:
    def __init__(self) -> None:
        self.words: dict[Field, list[str]] = defaultdict(list)
        self.parts: dict[tuple[int, Path], list[Value]] = defaultdict(list)
        """Of moderate size, by the dimension and by the path inside a modulator or inside B."""
        self.modulators: dict[int, list[Modulator]] = defaultdict(list)
        self._used: set[Field] = set()
        self._differing: set[Field] = set()
        self._indexings: dict[int, dict[IndexingClass, None]] = defaultdict(dict)
        """By the number of attributes, in the order of their last draw."""
        self._mixings: MixingClass | None = None
        self._count = 0

    def add(self, case: Pair) -> None:
        classes = case.model_class
        if classes.indexings.listed is None:
            known = self._indexings[case.attributes.count]
            known[classes.indexings] = known.pop(classes.indexings, None)
        if classes.mixings.listed is None:
            self._mixings = classes.mixings
        self._count += 1
        if self._count > MOST_CASES:
            return
        first, last = case.model.indexing[0], case.model.indexing[-1]
        self.modulators[case.space.dim].append(last)
        self._differing.update(x.field for x in places(first) if x.part != part_at(last, x.path))
        for whole in (classes.modulation, case.model.indexing[-1], case.other.indexing[0]):
            moderate = is_moderate(whole)
            for path, part, field in places(whole):
                if type(part) is fmpq and part:
                    self._used.add(field)
                elif type(part) is str and part not in self.words[field]:
                    self.words[field].append(part)
                elif moderate and isinstance(part, Value) and path:
                    self.parts[case.space.dim, path].append(part)

    def may_vary(self, place: Place) -> bool:
        """A field that is 0 in every draw may be what sets the family apart from a larger one."""
        return bool(place.part) or place.field in self._used

    def may_differ(self, place: Place) -> bool:
        """Whether two attributes of a drawn model have differed in this field."""
        return place.field in self._differing

    def class_of(self, model: Model, usual: IndexingClass) -> IndexingClass:
        """`usual`, unless it has another number of attributes and some drawn class holds this Q."""
        count = len(model.indexing)
        with suppress(*REFUSED):
            usual.check(model.modulation, count)
            return usual
        for other in list(self._indexings[count])[-_MOST_CLASSES:]:
            with suppress(*REFUSED):
                other.check(model.modulation, count)
                if is_true(other.contains(model.modulation, model.indexing)):
                    return other
        return usual

    def opened(self, case: Pair) -> Pair | None:
        """The case in the family's parametric classes, or None if it has none for this case.

        A listed class would hold any edit of its members, and only the others say which edits
        stay in the family. A list of mixings is kept if the family showed no other class, or if
        the case is not of that one. It must then not be edited.
        """
        classes, found = case.model_class, case
        with suppress(*REFUSED):
            if classes.indexings.listed is not None:
                if (wider := next(reversed(self._indexings[case.attributes.count]), None)) is None:
                    return None
                found = case.replace(model_class=classes.replace(indexings=wider))
                if not all(is_true(wider.contains(m.modulation, m.indexing)) for m in case.models):
                    return None
            if classes.mixings.listed is None or self._mixings is None:
                return found
            wide = found.replace(model_class=found.model_class.replace(mixings=self._mixings))
            return found if (plain := with_plain_mixing(wide)) is wide else plain
        return None


class _Simplifier:
    """Each rule is taken, or not, for all the laws of a case at once."""

    def __init__(self, corpus: Corpus, dim: int, rng: Random, share: float) -> None:
        self._corpus, self._dim, self._rng = corpus, dim, rng
        self._share = share
        self._choices: dict[object, Any] = {}

    def _once(self, key: object, choose: Callable[[], Any]) -> Any:
        if key not in self._choices:
            self._choices[key] = choose()
        return self._choices[key]

    def _takes(self, rule: str, field: Field, share: float = 1) -> bool:
        return bool(self._once((rule, field), lambda: self._rng.random() < self._share * share))

    def __call__(self, place: Place) -> Any:
        path, part, field = place
        if type(part) is str and field is not None and self._takes("word", field):
            return self._once(
                field[1], partial(self._rng.choice, self._corpus.words[field] or [part])
            )
        if not isinstance(part, Value):
            return part
        for each in dataclasses.fields(part):  # type: ignore[arg-type]
            is_optional = each.default is None or each.default == () or each.default == 0
            share = 1 if each.default is None else 0.7
            if is_optional and self._takes("default", (type(part), each.name), share):
                with suppress(*REFUSED):
                    part = part.replace(**{each.name: each.default})
        holds_values = any(
            isinstance(x, tuple) and any(isinstance(y, Value) for y in x)
            for x in part.fields().values()
        )
        others = self._corpus.parts.get((self._dim, path))
        if not others or holds_values or not self._takes("smaller", field):
            return part
        least = self._once(path, lambda: min(len(rationals(x)) for x in others))
        if len(rationals(part)) <= least:
            return part
        smallest = [x for x in others if len(rationals(x)) == least]
        return self._once(
            (path, repr(part)), lambda: mapped(self._rng.choice(smallest), self, path, field)
        )


def simplified(case: Pair, corpus: Corpus, rng: Random, share: float) -> Pair:
    """With one shape throughout, optional fields left out, and parts that have fewer numbers.

    M′ is then seldom fitted to M.
    """
    change = _Simplifier(corpus, case.space.dim, rng, share)
    modulation = mapped(case.model.modulation, change)
    model, other = (
        Model(tuple(mapped(x, change) for x in each.indexing), modulation, each.mixing)
        for each in (case.model, case.other)
    )
    return rebuilt(case, model, other)
