"""Mutate: edit a case's own values toward failure, and keep the edits that meet the premises.

A builder takes its numbers from short tables, and makes some choices never. An edit scales a number
or a row, perhaps to an extreme, sets it to 0 or ties it to another, copies a part between
attributes or from another draw, or puts one more layer into τ. M′ is then fitted to M again,
wherever it was before. An edit is kept unless it takes the conclusion further from failing.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from flint import fmpq

from cmm_props.arithmetic.rationals import ONE, ZERO, normalised
from cmm_props.model.cases.kinds import Pair, Transport
from cmm_props.model.models import Model
from cmm_props.model.modulations import Indexing
from cmm_props.model.transitions.base import Diffeomorphism
from cmm_props.model.values import Value
from cmm_props.solving import edits, layers
from cmm_props.solving.corpus import Corpus
from cmm_props.solving.places import (
    Path,
    Place,
    mapped,
    part_at,
    places,
    rationals,
    replaced,
    with_mirror,
)
from cmm_props.solving.residuals import Residuals, parts_of
from cmm_props.solving.search import REFUSED, Search

_FACTORS = tuple(x for n in (2, 2, 4, 10, 10, 1000) for x in (fmpq(n), fmpq(1, n)))
_STEPS, _PATIENCE = 60, 15
"""Edits of one drawn case: at most, and in a row that bring it no nearer to failing."""
_MOST_BITS = 100
_STARTS = 5


class Mutator:
    """The edits of one drawn case, and of what they make of it. Each may raise one of `REFUSED`."""

    def __init__(self, search: Search, corpus: Corpus, case: Pair) -> None:
        self._rng, self._corpus = search.rng, corpus
        self._finite = case.space.weights is not None
        self._free = search.family.tables or not self._finite
        """Whether zeros and ties may be broken. Among tables, they are what a family is made of."""
        self._fitted = edits.fitted_attributes(case)

    def edited(self, case: Pair) -> Pair:
        choices = [self._number] * 4 + [self.tied] * 2 * self._free
        if not self._finite:
            choices += [self._layered] * 2 + [self._number_outside]
        elif self._free:
            choices += [self._number_outside] * 2
        return self._rng.choice(choices)(case)

    def tied(self, case: Pair) -> Pair:
        """A part of a modulator, set to 0 or taken from another attribute or another draw."""
        rng = self._rng

        def edit(indexing: Indexing, a: int) -> Indexing:
            path, part, _ = rng.choice([x for x in places(indexing[a]) if rationals(x.part)])
            options = [part_at(indexing[b], path) for b in range(len(indexing)) if b != a]
            options += [_scaled(part, ZERO)] * 2 if not isinstance(part, Value) else []
            options += self._corpus.parts.get((case.space.dim, path), [])[-len(indexing) :]
            if (new := rng.choice(options or [part])) is None:
                return indexing
            targets = range(len(indexing)) if rng.random() < 0.3 else [a]
            return _set(indexing, targets, path, part, new, everywhere=True)

        return self._in_a_model(case, edit)

    def _number(self, case: Pair) -> Pair:
        def edit(indexing: Indexing, a: int) -> Indexing:
            place = self._place(indexing[a])
            path, old, new = self._moved(indexing[a], place)
            if self._free and self._rng.random() < 0.3:
                return _set(indexing, [a], path, old, new)
            # Attributes that share the enclosing value go on sharing it.
            cut = max((i for i, step in enumerate(path) if isinstance(step, str)), default=0)
            owner = part_at(indexing[a], path[:cut])
            sharing = [b for b, x in enumerate(indexing) if part_at(x, path[:cut]) == owner]
            return _set(indexing, sharing, path, old, new)

        return self._in_a_model(case, edit)

    def _number_outside(self, case: Pair) -> Pair:
        """One of B, of K or of τ."""
        model, tau = case.model, edits.transition_of(case)
        wholes: list[Any] = ([model.modulation] if not self._finite else []) + [
            tau
        ] * self._moves_tau(case)
        if self._finite or case.model_class.mixings.listed is None:
            wholes.append(model.mixing)
        if not (wholes := [x for x in wholes if rationals(x)]):
            return case
        whole = self._rng.choice(wholes)
        path, old, new = self._moved(whole, self._place(whole))
        (changed,) = _set((whole,), [0], path, old, new)
        if whole is tau:
            return edits.refitted(case, model, changed, self._fitted)
        name = "mixing" if whole is model.mixing else "modulation"
        return edits.refitted(case, model.replace(**{name: changed}), tau, self._fitted)

    def _layered(self, case: Pair) -> Pair:
        if not self._moves_tau(case):
            return case
        tau = edits.transition_of(case)
        assert isinstance(tau, Diffeomorphism)
        more = layers.drawn(self._rng, tau.dim, case.model.mixing.copies)
        if len(tau.layers) > 2:
            tau = Diffeomorphism(tau.dim)
        tau = self._rng.choice((tau @ more, more @ tau, more))
        return edits.refitted(case, case.model, tau, self._fitted)

    def _moves_tau(self, case: Pair) -> bool:
        """A listed class of mixings would hold K T_τ for any τ, even one outside the family."""
        if not isinstance(edits.transition_of(case), Diffeomorphism):
            return False
        return isinstance(case, Transport) or edits.link_of(case) is not None

    def _in_a_model(self, case: Pair, edit: Any) -> Pair:
        a = self._rng.randrange(case.attributes.count)
        if not rationals(case.model.indexing[a]) or not rationals(case.other.indexing[a]):
            return case
        if a not in self._fitted and self._rng.random() < 0.35:
            other = case.other.replace(indexing=edit(case.other.indexing, a))
            return edits.rebuilt(case, case.model, other)
        model: Model = case.model.replace(indexing=edit(case.model.indexing, a))
        return edits.refitted(case, model, edits.transition_of(case), self._fitted)

    def _place(self, whole: Any) -> Place:
        """A number, or on ℝᵏ sometimes a vector or a matrix of them."""
        every = list(places(whole))
        tables = [x for x in every if type(x.part) is tuple and rationals(x.part)]
        if tables and not self._finite and self._rng.random() < 0.25:
            return self._rng.choice(tables)
        return self._rng.choice([x for x in every if type(x.part) is fmpq])

    def _moved(self, whole: Any, place: Place) -> tuple[Path, Any, Any]:
        """A path, with its old part and its new one."""
        rng, (path, old, _) = self._rng, place
        new = _scaled(old, rng.choice(_FACTORS))
        if type(old) is fmpq and self._free and (not old or rng.random() < 0.3):
            options = (ZERO, ONE, -ONE, -old, old + 1, old - 1, rng.choice(rationals(whole)))
            new = rng.choice(options) if self._corpus.may_vary(place) else old
        if self._finite:  # a row of a stochastic matrix
            row = part_at(whole, path[:-1])
            return path[:-1], row, normalised(replaced(row, path[-1:], abs(new)))
        return path, old, new


def _scaled(whole: Any, factor: fmpq) -> Any:
    return mapped(whole, lambda x: x.part * factor if type(x.part) is fmpq else x.part)


def _set(
    wholes: tuple[Any, ...], targets: Any, path: Path, old: Any, new: Any, everywhere: bool = False
) -> tuple[Any, ...]:
    def one(whole: Any) -> Any:
        if (now := part_at(whole, path)) is None or not (everywhere or now == old):
            return whole
        return with_mirror(whole, path, new)

    return tuple(one(x) if a in targets else x for a, x in enumerate(wholes))


def _nearness(search: Search, case: Pair) -> float | None:
    """Positive if the case is a counterexample in floats, and None if it misses a premise."""
    residuals, tau = Residuals(), edits.link_of(case)
    *premises, failure = parts_of(search.claim)
    if not all(residuals.of(part, case, tau).holds for part in premises):
        return None
    gap = residuals.of(failure, case, tau)
    return gap.slack if gap.error < 1e-18 else min(gap.slack, 0) - gap.error


def climbed(search: Search, corpus: Corpus, case: Pair, steps: int = _STEPS) -> Pair:
    """Where edits take a case. It stays as it is if it misses a premise."""
    if (best := _nearness(search, case)) is None:
        return case
    mutator, idle = Mutator(search, corpus, case), 0
    for _ in range(steps):
        idle += 1
        if idle > _PATIENCE or best > 0 or search.is_over():
            break
        with suppress(*REFUSED):
            edited = case
            for _ in range(search.rng.choice((1, 1, 2, 3))):
                edited = mutator.edited(edited)
            if edited is case or not _is_short(edited):
                continue
            # Rounding alone must not stop a walk along a conclusion that is an equation.
            if (near := _nearness(search, edited)) is not None and near >= best - 1e-6:
                case, best, idle = edited, near, 0 if near > best + 0.5 else idle
    return case


def _is_short(case: Pair) -> bool:
    numbers = rationals((case.model.indexing, case.other.indexing))
    return all(x.height_bits() <= _MOST_BITS for x in numbers)


def proposals(search: Search) -> Iterator[Pair]:
    if not issubclass(search.claim.kind, Pair):
        search.skipped = "it takes pairs of models"
        return
    corpus, rng = Corpus(), search.rng
    # A filter passes small cases most often, so each size has its own starts and takes its turn.
    starts = defaultdict[int, deque[Pair]](lambda: deque(maxlen=_STARTS))
    for drawn in search.draws():
        assert isinstance(drawn, Pair)
        corpus.add(drawn)
        start = drawn if drawn.space.weights is not None else corpus.opened(drawn)
        if start is not None and rng.random() < 0.7:
            start = edits.with_plain_mixing(start)
        if start is not None and _nearness(search, start) is not None:
            starts[start.space.dim].append(start)
        elif not starts or rng.random() < 0.85:
            continue
        start = rng.choice(rng.choice(list(starts.values())))
        if (case := climbed(search, corpus, start)) is not start:
            yield case
