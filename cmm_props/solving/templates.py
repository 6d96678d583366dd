"""Templates: the small cases that solving starts from.

Most counterexamples need the simplest laws that a family has, such as normal ones, and a builder
seldom draws those throughout. So a drawn case is often simplified first. A premise that is a filter
may be met by few draws, so the cases that got furthest through the premises are kept and edited,
and where that fails too, a walk looks for one.
"""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any

from flint import fmpq

from cmm_props.model.attributes import AttributeSet
from cmm_props.model.cases.kinds import Pair
from cmm_props.model.models import Model
from cmm_props.model.values import Value
from cmm_props.solving import edits
from cmm_props.solving.corpus import Corpus, is_moderate, simplified
from cmm_props.solving.mutations import Mutator
from cmm_props.solving.places import Place, part_at, places, replaced
from cmm_props.solving.residuals import Residuals, parts_of
from cmm_props.solving.search import REFUSED, Search
from cmm_props.solving.swapping import swapped
from cmm_props.solving.walks import Walker

_KEPT, _TRIES, _RARE = 30, 4, 10
_NUDGES = (fmpq(1), fmpq(2), fmpq(1, 2))
_MOST_PARTS = 24
"""Of the dimension times the attributes. A larger case is taken only where smaller ones fail."""


def _normal(case: Pair, corpus: Corpus, rng: Random) -> Pair:
    """Simplified, if it can be, to normal laws: no others have as many symmetries."""
    found = case
    for _ in range(_TRIES):
        with suppress(*REFUSED):
            found = simplified(case, corpus, rng, 1)
            for law in found.model.laws:
                law.gaussian_moments()
            break
    return found


def _components(whole: Any, dim: int) -> list[Place]:
    """The outermost tuples that have an item for each coordinate."""
    rows = [x for x in places(whole) if type(x.part) is tuple and len(x.part) == dim]
    return [x for x in rows if len(x.path) == len(rows[0].path)]


def _with_one_component_of(drawn: Pair, case: Pair, rng: Random) -> Pair:
    """One coordinate gets back its drawn shape: a premise may ask for one that is not normal."""
    index = rng.randrange(case.space.dim)

    def restored(whole: Any, old: Any) -> Any:
        for row in _components(whole, case.space.dim)[:1]:
            if isinstance(part := part_at(old, (*row.path, index)), Value):
                return replaced(whole, (*row.path, index), part)
        return whole

    modulation = restored(case.model.modulation, drawn.model.modulation)
    indexing = tuple(map(restored, case.model.indexing, drawn.model.indexing))
    model, other = (Model(indexing, modulation, x.mixing) for x in (case.model, case.other))
    return edits.rebuilt(case, model, other)


def _all_observed(attributes: AttributeSet) -> AttributeSet:
    every = tuple(range(attributes.count))
    return attributes.replace(observed=every, extended=every)


def _sparse(case: Pair, rng: Random) -> Pair:
    """Each attribute is the anchor but for one component, and they take those in turn.

    That is how interventions, shifts and changes of one source all look. The new component is
    the attribute's own, or is the anchor's with one number changed. M′ is then a copy of M.
    """
    indexing, dim = list(case.model.indexing), case.space.dim
    base, nudges = indexing[case.anchor], rng.random() < 0.5
    if not (rows := _components(base, dim)):
        return case
    row, turn = rng.choice(rows), rng.randrange(99)
    first, others = rng.randrange(dim), [a for a in range(len(indexing)) if a != case.anchor]
    for n, a in enumerate(sorted(others, key=lambda a: a not in case.observed)):
        path = (*row.path, (first + n) % dim)
        old = part_at(base, path)
        options = [
            x
            for x in (part_at(x, path) for x in (indexing[a], *case.model.indexing))
            if x is not None and x != old
        ]
        if nudges or not options:
            options = [old]
            if numbers := [x for x in places(old) if type(x.part) is fmpq]:
                inner, number, _ = numbers[turn % len(numbers)]
                nudge = rng.choice(_NUDGES) + max(_NUDGES) * (n // dim)  # a new one in each turn
                options = [replaced(old, inner, number + nudge)]
        indexing[a] = replaced(base, path, options[0])
    model = case.model.replace(indexing=tuple(indexing))
    return edits.rebuilt(case, model, case.other.replace(indexing=model.indexing))


class Templates:
    """Pairs on ℝᵏ in the family's parametric classes, at which no fact among the premises fails."""

    def __init__(self, search: Search) -> None:
        self._search, self._premises = search, parts_of(search.claim)[:-1]
        self._walker = Walker(search, passes=lambda gap: gap.is_possible)
        self.corpus = self._walker.corpus
        self._furthest, self._kept = 0, list[Pair]()
        """The most premises that any case passed, and the last cases that did."""
        self._misses = 0
        self.was_rare = False
        """Whether the last one took many draws."""
        self._dims: list[int | None] = []
        """What the builder was asked for, when it drew a case that got as far."""

    def __iter__(self) -> Iterator[Pair]:
        search, rng = self._search, self._search.rng
        for drawn in search.draws(lambda: self._dims if self._misses > 2 else []):
            if not isinstance(drawn, Pair) or drawn.space.weights is not None:
                search.skipped = "it takes pairs of models on ℝᵏ"
                return
            self.corpus.add(drawn)
            self._misses += 1
            if drawn.space.dim * drawn.attributes.count > _MOST_PARTS + self._misses // 10:
                continue
            found = self._taken(self.corpus.opened(drawn), fresh=True)
            if found is None and self._kept and rng.random() < 0.25:
                found = self._taken(rng.choice(self._kept), fresh=False)
            if found is None and self._misses > _RARE and rng.random() < 0.25:
                found = self._walker.walk(drawn)
            if found is not None:
                self.was_rare, self._misses = self._misses > _RARE, 0
                yield found

    def _taken(self, case: Pair | None, *, fresh: bool) -> Pair | None:
        if case is None:
            return None
        try:
            case = self._varied(case, fresh)
        except REFUSED:
            return None
        if not is_moderate((case.model.modulation, case.model.indexing, case.other.indexing)):
            return None
        residuals, tau, passed = Residuals(), edits.link_of(case), 0
        for part in self._premises:
            if not residuals.of(part, case, tau).is_possible:
                break
            passed += 1
        if passed > self._furthest:
            self._furthest, self._kept, self._dims = passed, [], []
        if passed == self._furthest:
            self._kept = [*self._kept[1 - _KEPT :], case]
            if fresh:
                self._dims = [*self._dims[1 - _KEPT :], self._search.last_dim]
        return case if passed == len(self._premises) else None

    def _varied(self, case: Pair, fresh: bool) -> Pair:
        rng = self._search.rng
        if fresh and rng.random() < 0.85:
            case = edits.with_plain_mixing(case)
        if rng.random() < 0.2:
            case = swapped(case)
        if not fresh:
            mutator = Mutator(self._search, self.corpus, case)
            for _ in range(rng.choice((0, 1, 1, 2))):
                case = mutator.tied(case)
        drawn, chance = case, rng.random() * (1 if fresh else 2)
        if chance < 0.62:
            case = _normal(case, self.corpus, rng)
            if rng.random() < (0.35 if case.space.dim > 2 else 0.1):
                case = _with_one_component_of(drawn, case, rng)
        elif chance < 0.8:
            case = simplified(case, self.corpus, rng, rng.choice((0.5, 0.9)))
        if rng.random() < 0.4:
            case = case.replace(attributes=_all_observed(case.attributes))
        return _sparse(case, rng) if fresh and rng.random() < 0.4 else case
