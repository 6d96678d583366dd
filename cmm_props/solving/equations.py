"""Solve: take a drawn case as a template, and solve the premises for both models and τ.

A builder picks τ and derives M′ from it, so it makes only the solutions that its author thought of.
Here the rationals of the template are unknowns, and so are those of a τ that has a dense affine
layer. The premises give equations, and the conclusion is pushed toward failure. A solution is then
made rational. Much is left to chance, since no one choice suits every claim: the layers of τ, the
structure of M′, which ties are kept, and how much of M is held still.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, combinations
from math import inf
from random import Random
from typing import Any

import numpy as np

from cmm_props.arithmetic import linear
from cmm_props.arithmetic.approximate.batched import Array
from cmm_props.arithmetic.statements import Statement, all_of, equal, negation
from cmm_props.model.cases.kinds import Pair, Transport
from cmm_props.model.transitions.base import Diffeomorphism
from cmm_props.model.transitions.layers import Affine, Componentwise, Layer
from cmm_props.solving import edits, layers
from cmm_props.solving.corpus import Corpus, is_moderate
from cmm_props.solving.mutations import climbed
from cmm_props.solving.places import rationals
from cmm_props.solving.problems import Problem, exactly, nearest
from cmm_props.solving.residuals import Part, Residuals, parts_of
from cmm_props.solving.rounding import Rounding
from cmm_props.solving.search import REFUSED, Search
from cmm_props.solving.templates import Templates
from cmm_props.solving.unknowns import (
    APART,
    MIXING,
    MODEL,
    MODULATION,
    NUMBERS,
    OTHER,
    TAU,
    VALUES,
    Slot,
    Unknowns,
)
from cmm_props.solving.walks import Walker

_PATIENCE = 80
"""The stage ends after so many templates in a row on which there was nothing to solve."""
_MOST_UNKNOWNS, _SMALL = 120, 18
_EDITED, _WALKS = 5, 2


def _word(search: Search, template: Pair) -> tuple[Layer, ...]:
    rng, dim = search.rng, template.space.dim
    dense, tau = Affine.linear(linear.identity(dim)), edits.transition_of(template)
    if rng.random() < 0.75 or getattr(template.model_class.mixings, "affine", False):
        return (dense,)
    options: list[tuple[Layer, ...]] = [(dense, layers.curved(rng, dim), dense)] * 2
    if isinstance(tau, Diffeomorphism) and tau.as_affine() is None and is_moderate(tau):
        at = rng.randint(0, len(tau.layers))
        options.append((*tau.layers[:at], dense, *tau.layers[at:]))
    if "curved" in search.family.has:
        bend, back = (Componentwise((name,) * dim) for name in ("sinh", "asinh"))
        options += [(back, dense, bend), (dense, back, dense, bend, dense), (dense, bend, dense)]
    return rng.choice(options)


def _with_another_structure(template: Pair, earlier: list[Pair], rng: Random) -> Pair:
    """M′ starts as it is, as M, as M with its attributes reordered, or as another template's M."""
    model, chance = template.model, rng.random()
    indexing = list(model.indexing)
    alike = [
        x.model.indexing
        for x in earlier
        if x.model.modulation == model.modulation and len(x.model.indexing) == len(indexing)
    ]
    if chance < 0.15:
        return template
    if chance < 0.3:
        moved = [a for a in template.observed if a != template.anchor]
        for a, b in zip(moved, rng.sample(moved, len(moved)), strict=True):
            indexing[a] = model.indexing[b]
    elif chance < 0.4 and alike:
        indexing = list(rng.choice(alike))
    return edits.rebuilt(template, model, template.other.replace(indexing=tuple(indexing)))


def _problem(search: Search, corpus: Corpus, template: Pair, refutes: bool) -> Problem | None:
    """Without `refutes`, it asks only for a case that meets the premises."""
    rng, parts = search.rng, parts_of(search.claim)
    linked = edits.link_of(template) is not None
    if "mixing-related" in search.request.enforce:
        if not (linked := template.model_class.mixings.listed is None):
            return None
    elif isinstance(template, Transport):
        linked = linked and rng.random() < 0.5
    ties = {
        MODEL: rng.choice((VALUES, VALUES, NUMBERS, APART)),
        OTHER: rng.choice((VALUES, NUMBERS, APART, APART)),
    }
    word = _word(search, template) if linked or isinstance(template, Transport) else ()
    unknowns = Unknowns(template, word, linked, ties)
    given, premises = parts[: len(search.claim.given)], parts[len(search.claim.given) : -1]

    def admits(case: Pair, tau: Any) -> bool:
        residuals = Residuals()
        return all(residuals.of(part, case, tau).is_possible for part in premises) and all(
            residuals.of(part, case, tau).holds for part in given
        )

    if not admits(*unknowns.case({}, keep=True)):
        return None
    owners = {MODEL, OTHER, TAU, *([MODULATION] if rng.random() < 0.75 else [])}
    if _reads_mixing(search, unknowns):
        owners.add(MIXING)
    keeps_zeros = {MODEL: rng.choice((0, 0, 0.7, 1)), OTHER: rng.choice((0, 0, 0, 0, 0, 1))}
    # A τ that mixes one plane has fewer unknowns, and is far more often rational.
    axes = list(range(unknowns.dim))
    if len(axes) > 2 and template.model.mixing.copies == 1 and rng.random() < 0.6:
        axes = rng.sample(axes, 2)
    slots = [
        i
        for i, (owner, _, place) in enumerate(unknowns.slots)
        if place.part or not _is_entry(unknowns.slots[i]) or {*place.path[2:]} <= {*axes}
        if owner in owners and (owner in (TAU, MIXING) or corpus.may_vary(place))
        if place.part or rng.random() >= keeps_zeros.get(owner, 0)
    ]
    if len(slots) > _MOST_UNKNOWNS or not (groups := unknowns.movable(slots, admits, rng)):
        return None
    _scatter(unknowns, groups, axes, rng)
    guides = [_kept_apart(unknowns.case({})[0])] if rng.random() < 0.8 else []
    wanted = parts if refutes else parts[:-1]
    return Problem(search, unknowns, groups, wanted, guides, splits_logs=rng.random() < 0.75)


def _kept_apart(start: Pair) -> Part:
    """Equal laws meet most equations, and a `fact` that they differ gives no slack to steer by."""
    numbers = {a: rationals(start.model.indexing[a]) for a in start.observed}
    pairs = [
        (a, b)
        for a, b in combinations(numbers, 2)
        if len(numbers[a]) == len(numbers[b]) and numbers[a] != numbers[b]
    ]

    def apart(case: Pair) -> Statement:
        now = {a: rationals(case.model.indexing[a]) for a in numbers}
        return all_of(negation(equal(now[a], now[b])) for a, b in pairs)

    return apart, True


def _reads_mixing(search: Search, unknowns: Unknowns) -> bool:
    """Whether a change of K, which K′ follows, changes how far a statement is from holding."""
    slots = [i for i, slot in enumerate(unknowns.slots) if slot.owner == MIXING]
    changes = {i: unknowns.values[i] * exactly(search.rng.uniform(1.1, 1.4)) for i in slots}
    with suppress(*REFUSED):
        before, after = unknowns.case({}), unknowns.case(changes)
        for part in parts_of(search.claim)[len(search.claim.given) :] if slots else ():
            old, new = (Residuals().of(part, *built) for built in (before, after))
            if abs(old.error - new.error) > 1e-9 or (
                old.slack != new.slack and 1e-6 < abs(old.slack - new.slack) < inf
            ):
                return True
    return False


def _is_entry(slot: Slot) -> bool:
    """Of the matrix of an affine layer."""
    return slot.owner == TAU and slot.place.path[1:2] == ("matrix",)


def _scatter(
    unknowns: Unknowns, groups: list[tuple[int, ...]], axes: list[int], rng: Random
) -> None:
    """Move to a random start: a little in the models, and in τ by a rotation of any size."""
    dim, sizes = unknowns.dim, rng.choice(((0.1, 0.3), (0.1, 0.1), (0.4, 0.3)))
    turns: dict[object, Array] = {}

    def step(slot: Slot, size: float) -> float:
        if _is_entry(slot):
            layer, _, i, j = slot.place.path
            if layer not in turns:
                turns[layer] = _rotation(dim, axes, rng) - np.eye(dim)
            return float(turns[layer][int(i), int(j)]) + rng.gauss(0, size)
        return rng.gauss(0, size) * max(min(abs(float(slot.place.part)), 1), 0.5)

    for is_tau, size in zip((True, False), sizes, strict=True):
        moved = [x for x in groups if (unknowns.slots[x[0]].owner == TAU) == is_tau]
        for share in (1, 1, 0.5, 0.25, 0.1):
            steps = (nearest(step(unknowns.slots[x[0]], size) * share, 4096) for x in moved)
            pairs = zip(moved, steps, strict=True)
            with suppress(*REFUSED):
                unknowns.case({i: unknowns.values[i] + x for g, x in pairs for i in g}, keep=True)
                break


def _rotation(dim: int, axes: list[int], rng: Random) -> Array:
    """Of these axes, perhaps with a reflection."""
    turn, triangle = np.linalg.qr([[rng.gauss(0, 1) for _ in axes] for _ in axes])
    whole = np.eye(dim)
    whole[np.ix_(axes, axes)] = turn * np.sign(np.diag(triangle))
    return whole


def _solutions(problem: Problem) -> Iterator[Pair]:
    rng, unknowns = problem.search.rng, problem.unknowns
    owners = [unknowns.slots[group[0]].owner for group in problem.groups]
    # With all of M free, the nearest solution is often one whose laws are equal.
    share, start = rng.choice((0, 0, 0, 0.2, 0.4, 1)), problem.start
    held = [i for i, owner in enumerate(owners) if owner == MODEL and rng.random() < share]
    pinned = {i: unknowns.slots[problem.groups[i][0]].place.part for i in held}
    start[held] = [float(x) for x in pinned.values()]
    if (near := problem.approached(start, pinned)) is None:
        return
    if (solution := problem.solved(near, pinned)) is None:
        return
    orders = [
        sorted(range(len(owners)), key=lambda i: (owners[i] == last, rng.random()))
        for last in (OTHER, TAU, TAU, MODEL)
    ]
    if (values := Rounding(problem).exact(solution, orders)) is not None:
        yield unknowns.validated(problem.changes(values))


def proposals(search: Search) -> Iterator[Pair]:
    templates = Templates(search)
    walker = Walker(search, templates.corpus, moves=True)
    earlier: list[Pair] = []
    idle, usual, found = 0, float(_SMALL), set[int]()

    def with_edits(case: Pair) -> Iterator[Pair]:
        """Edits make more cases of one that meets the premises, at a small share of its cost."""
        count = _EDITED if len(found) < search.wanted else 0
        edited = (climbed(search, templates.corpus, case, steps=12) for _ in range(count))
        for each in chain([case], edited):
            found.add(each.fingerprint)
            yield each

    for template in templates:
        # Where cases are wanted, a walk is often the quicker way to one.
        for _ in range(_WALKS if len(found) < search.wanted else 0):
            if (walked := walker.walk(template)) is not None:
                yield from with_edits(walked)
        # A large template is slow to solve and seldom rational, so it gets fewer turns.
        laws = (template.model.modulation, *dict.fromkeys(template.model.indexing))
        size = max(len(rationals(laws)) + template.space.dim**2, _SMALL)
        if not templates.was_rare and search.rng.random() > (usual / size) ** 3:
            usual *= 1.03
            continue
        usual = max(0.85 * usual, _SMALL)
        earlier = [*earlier[-20:], template]
        refutes = len(found) >= search.wanted or search.rng.random() < 0.15
        with suppress(*REFUSED, np.linalg.LinAlgError):
            changed = _with_another_structure(template, earlier, search.rng)
            if (problem := _problem(search, templates.corpus, changed, refutes)) is None:
                continue
            if not problem.is_possible:  # as when the conclusion is true by its formula
                if (idle := idle + 1) > _PATIENCE and len(found) >= search.wanted:
                    return
                continue
            idle = 0
            for case in _solutions(problem):
                yield from with_edits(case)
