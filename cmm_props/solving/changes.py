"""Rules that make the modulators of other attributes from the anchor's.

Each changes some coordinates and keeps the rest, which is how interventions, shifts and changes of
one source all look. A rule names no number of the anchor, so it serves in any dimension and after
any edit of the anchor.
"""

from contextlib import suppress
from dataclasses import dataclass, fields, replace
from itertools import product
from random import Random

from flint import fmpq

from cmm_props.model.modulations import Modulator
from cmm_props.solving import anchors
from cmm_props.solving.anchors import Anchor
from cmm_props.solving.corpus import Corpus
from cmm_props.solving.places import Place
from cmm_props.solving.search import REFUSED

SCALE, SHIFT, CUT, DRAW = "scale", "shift", "cut", "draw"
_MOST_AXES = 6


@dataclass(frozen=True)
class Change:
    rule: str
    """`CUT` sets to 0 what it may, as a hard intervention does, and then scales."""
    field: int | None
    """Which of the modulator's fields it changes, if not all. This and `number` go round."""
    number: int
    """Which number of a coordinate is shifted, or which drawn part takes its place."""
    first: int
    count: int
    """So many coordinates change, from the `first` on. At 0 or below, all but so many."""
    together: bool
    """Or else each at an attribute of its own."""
    times: int
    """By so many amounts, which lie on a line. Below 0, so many for each coordinate."""
    moves_on: bool
    """Whether each time shifts the next number instead, so that the changes are independent."""
    blends: bool
    """Whether the line is that of B's `blend`, on which the potentials are multiples of one."""
    weights: tuple[int, ...]
    """Of the amount, by coordinate."""
    power: int
    """Of a factor, since the same law may be written by its variance or by its precision."""

    @classmethod
    def drawn(cls, rng: Random) -> "Change":
        weights = rng.choices((1, 1, 2, 3), k=_MOST_AXES)
        return cls(
            rule=rng.choice((SCALE, SCALE, SCALE, SHIFT, SHIFT, SHIFT, CUT, CUT, DRAW)),
            field=rng.choice((None, rng.randrange(60))),
            number=rng.randrange(60),
            first=rng.choice((0, rng.randrange(12))),
            count=rng.choice((0, 0, 0, 0, 1, 1, -1, 2)),
            together=rng.random() < 0.5,
            times=rng.choice((1, 1, 1, 2, 2, -1, -2)),
            moves_on=rng.random() < 0.3,
            blends=rng.random() < 0.3,
            weights=tuple(rng.choice((weights, [1], [1], [weights[0]], [-1]))),
            power=rng.choice((1, 1, -1, 2)),
        )

    def edited(self, rng: Random) -> "Change":
        other, names = self.drawn(rng), rng.sample([x.name for x in fields(self)], 2)
        return replace(self, **{name: getattr(other, name) for name in names})

    def modulators(self, anchor: Anchor, corpus: Corpus, dim: int) -> list[Modulator]:
        """`dim` counts the coordinates, and the first index in a path tells which one it is of."""
        by_axis: list[list[Place]] = [[] for _ in range(dim)]
        for place in anchor.places():
            side, *steps = (x for x in place.path if isinstance(x, int))
            if not side and steps and corpus.may_differ(place):
                by_axis[steps[0] % dim].append(place)
        count = min(self.count, dim) if self.count > 0 else dim + self.count
        axes = [(self.first + i) % dim for i in range(count)]
        times = self.times if self.times > 0 else -self.times * dim
        if (self.rule == DRAW and self.together) or not any(by_axis):
            seeds = (Random(self.number + 60 * n) for n in range(times))
            return [anchors.with_a_drawn_modulator(anchor, corpus, x).modulator for x in seeds]
        found = []
        for n, group in product(range(times, 0, -1), [axes] if self.together else zip(axes)):
            changed = anchor
            for axis in group:
                weight = self.weights[axis % len(self.weights)]
                changed = self._at(changed, by_axis[axis], corpus, n, weight)
            found.append(changed.modulator)
        if self.blends:
            ends, share = found[: len(found) // times], fmpq(1, times)
            with suppress(*REFUSED):
                found = ends + [
                    anchor.modulation.blend([1 - n * share, n * share], [anchor.modulator, end])
                    for n, end in product(range(1, times), ends)
                ]
        return found

    def _at(self, anchor: Anchor, here: list[Place], corpus: Corpus, n: int, weight: int) -> Anchor:
        amount = n * weight
        if self.rule == DRAW and here:
            path = here[0].path
            if not (others := corpus.parts.get((anchor.modulation.space.dim, path[1:]))):
                return anchor
            return anchor.tried(path, others[(self.number + amount) % len(others)])
        numbers = [x for x in here if type(x.part) is fmpq and corpus.may_vary(x)]
        if self.field is not None and (names := list(dict.fromkeys(x.field for x in numbers))):
            numbers = [x for x in numbers if x.field == names[self.field % len(names)]]
        if self.rule == SHIFT and numbers:
            path, x, _ = numbers[(self.number + (n if self.moves_on else 0)) % len(numbers)]
            raised = anchor.tried(path, x + amount)
            return anchor.tried(path, x - amount) if raised is anchor else raised
        if self.rule == CUT:
            anchor = anchor.cut(here)
        factor = fmpq(1 + abs(amount)) ** self.power
        for path, x, _ in numbers:
            anchor = anchor.tried(path, x * factor) if anchor.part_at(path) == x else anchor
        return anchor
