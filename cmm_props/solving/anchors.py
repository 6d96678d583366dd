"""Plain anchors, as a paper's counterexamples have them, and the edits from one to the next.

Most numbers are 0 or 1. Few distinct numbers make many ties, and ties make symmetries. Nothing is
known here of what a number means: an edit is tried, and the constructors refuse it or not.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

from flint import fmpq

from cmm_props.arithmetic.rationals import HALF, ONE, ZERO
from cmm_props.model.modulations import Modulation, Modulator
from cmm_props.solving.corpus import Corpus
from cmm_props.solving.places import Path, Place, is_list_of_values, part_at, places, with_mirror
from cmm_props.solving.search import REFUSED

_NUMBERS = (ZERO, ONE, ONE, -ONE, fmpq(2), HALF)


class Anchor(NamedTuple):
    """What makes one law. A path into it starts with 0 or 1."""

    modulator: Modulator
    modulation: Modulation

    def places(self) -> list[Place]:
        return [x for i, whole in enumerate(self) for x in places(whole, (i,))]

    def part_at(self, path: Path) -> Any:
        return part_at(tuple(self), path)

    def tried(self, path: Path, part: Any) -> "Anchor":
        """With this part, or as it was if that is refused."""
        with suppress(*REFUSED):
            if self.part_at(path) not in (None, part):
                edited = Anchor(*with_mirror(tuple(self), path, part))
                edited.modulation.check(edited.modulator)
                return edited
        return self

    def cut(self, chosen: Iterable[Place]) -> "Anchor":
        """With each of these numbers at 0, and each of these lists empty, wherever it may be."""
        found = self
        for path, part, _ in chosen:
            if type(part) is fmpq or is_list_of_values(part):
                found = found.tried(path, ZERO if type(part) is fmpq else ())
        return found


def _numbers(anchor: Anchor, inside: Path) -> list[Place]:
    return [x for x in anchor.places() if type(x.part) is fmpq and x.path[: len(inside)] == inside]


def _plain(anchor: Anchor, inside: Path, rng: Random) -> Anchor:
    """The numbers under a path become 0 or else ±1. Those of one field often go the same way."""
    zeros, numbers = rng.choice((0.3, 0.6, 0.8, 1)), _numbers(anchor, inside)
    shares = {x.field: rng.choice((zeros, rng.random() < zeros)) for x in numbers}
    anchor = anchor.cut(x for x in numbers if rng.random() < shares[x.field])
    for path, x, _ in _numbers(anchor, inside):
        for new in (ONE, -ONE, HALF) if x else ():
            if (anchor := anchor.tried(path, new)).part_at(path) == new:
                break
    return anchor


def _alike(anchor: Anchor, rng: Random) -> Anchor:
    """With one coordinate's part in the place of the others'."""
    dim = anchor.modulation.space.dim
    for path, part, _ in anchor.places():
        if is_list_of_values(part) and len(part) == dim:
            return anchor.tried(path, (rng.choice(part),) * dim)
    return anchor


def _with_a_new_part(anchor: Anchor, corpus: Corpus, rng: Random) -> Anchor:
    """Another number, another word throughout, or a value from another draw."""
    options: list[tuple[Place, Sequence[Any]]] = []
    dim, every = anchor.modulation.space.dim, anchor.places()
    for place in every:
        if type(place.part) is fmpq and corpus.may_vary(place):
            options.append((place, _NUMBERS))
        elif type(place.part) is str and corpus.words[place.field]:
            options += [(place, corpus.words[place.field])] * 2
        elif others := corpus.parts.get((dim, place.path[1:])):
            options += [(place, others)] * 2
    if not options:
        return anchor
    place, parts = rng.choice(options)
    new = rng.choice(parts)
    if type(new) is str and rng.random() < 0.7:
        for other in every:
            anchor = anchor.tried(other.path, new) if other.field == place.field else anchor
    edited = anchor.tried(place.path, new)
    return edited if type(new) in (str, fmpq) else _plain(edited, place.path, rng)


def made_plain(drawn: Anchor, rng: Random) -> Anchor:
    anchor = _plain(_plain(drawn, (1,), rng), (0,), rng)
    return _alike(anchor, rng) if rng.random() < 0.5 else anchor


def with_a_drawn_modulator(anchor: Anchor, corpus: Corpus, rng: Random) -> Anchor:
    drawn = rng.choice(corpus.modulators[anchor.modulation.space.dim] or [anchor.modulator])
    return _plain(anchor.tried((0,), drawn), (0,), rng)


def edited(anchor: Anchor, corpus: Corpus, rng: Random) -> Anchor:
    if (found := _with_a_new_part(anchor, corpus, rng)) != anchor and rng.random() < 0.75:
        return found
    return _alike(found, rng)
