"""Hill climbing among plain models, toward one that meets the premises that no builder constructs.

A premise such as "each node has two interventions, in both models" holds in few draws, and in fewer
still that also have a symmetry. So a walk starts from one law, where symmetries are many, and adds
and edits laws. It keeps to cases that meet the constructed premises, and takes any edit after which
more of the others hold. M′ is M pulled back through τ, so only M and τ are ever edited.

Premises tend to speak of different things: one of the graph, another of the targets. So a plan that
met a premise is remembered, and a later walk that lacks this premise borrows parts of that plan.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from cmm_props.families.registry import constructed
from cmm_props.model.cases.kinds import Pair
from cmm_props.solving import edits
from cmm_props.solving.corpus import Corpus
from cmm_props.solving.plans import Plan
from cmm_props.solving.residuals import Gap, Residuals, parts_of
from cmm_props.solving.search import REFUSED, Search

_DIMS = (2, 2, 2, 3, 3, 3, 4)
_PATIENCE = 25
"""Edits in a row that gain nothing."""
_STARTS = 8
"""How many τ a walk tries at first."""
_STUDIED = 10
"""So many draws show the corpus what varies in the family, before the first walk."""
_REMEMBERED = 12


class _Position(NamedTuple):
    plan: Plan
    case: Pair
    missed: list[int]
    """The premises that it does not meet, by their indices."""
    score: int


class Walker:
    """With `moves`, τ is not the identity, and with `refutes` the conclusion is to fail too.
    Otherwise M′ is M, unless a premise forbids that.

    Each premise is to be one that `passes`, and each case on the way one that it `admits`.
    """

    def __init__(
        self,
        search: Search,
        corpus: Corpus | None = None,
        *,
        moves: bool = False,
        refutes: bool = False,
        passes: Callable[[Gap], bool] = lambda gap: gap.holds,
        admits: Callable[[Pair], bool] = lambda case: True,
    ) -> None:
        self.corpus, self._moves = corpus or Corpus(), moves or refutes
        self._search, self._rng = search, search.rng
        self._refutes, self._passes, self._admits = refutes, passes, admits
        *premises, self._failure = parts_of(search.claim)
        built = constructed(search.family.id) | {x.id for x in search.claim.given}
        pairs = list(zip(search.claim.kept, premises, strict=True))
        self._kept = [part for premise, part in pairs if premise.id in built]
        self._wanted = [part for premise, part in pairs if premise.id not in built]
        self._plans: list[list[tuple[int, Plan]]] = [[] for _ in self._wanted]
        """For each premise, some that met it, each with how many others it missed."""
        self._met_in: list[set[int]] = [set() for _ in self._wanted]
        """For each premise, the dimensions in which it was met."""

    def __iter__(self) -> Iterator[Pair]:
        search = self._search
        for count, drawn in enumerate(search.draws(self._dims)):
            if not isinstance(drawn, Pair) or drawn.space.weights is not None:
                search.skipped = "it takes pairs of models on ℝᵏ"
                return
            self.corpus.add(drawn)
            if count >= _STUDIED and (found := self.walk(drawn)) is not None:
                yield found

    def _dims(self) -> list[int | None]:
        """Mostly those in which no premise is known to be harder to meet than in another."""
        likely = [dim for dim in _DIMS if all(dim in dims for dims in self._met_in if dims)]
        return [*_DIMS, *likely * 4]

    def walk(self, drawn: Pair) -> Pair | None:
        """A case that meets all that is asked, in floats, unless this walk ends short of one."""
        with suppress(*REFUSED):
            if (case := self.corpus.opened(drawn)) is None:
                return None
            if self._moves and case.model_class.mixings.listed is not None:
                return None  # the list would hold K T_τ for any τ, even one outside the family
            case = edits.with_plain_mixing(case)
            start = self._start(Plan.of(case, self._search.request, self.corpus, self._rng))
            if start is not None and (end := self._climbed(start)).score == 0:
                return end.case
        return None

    def _start(self, plan: Plan) -> _Position | None:
        least = -len(self._wanted)
        if not self._moves:
            return self._position(plan, least)
        for tries in range(_STARTS):
            if tries == _STARTS // 2 and self._rng.random() < 0.4:
                least = 2 * least - 1  # the conclusion may fail only by laws that come later
            if (found := self._position(plan.with_another_tau(self._rng), least)) is not None:
                return found
        return None

    def _climbed(self, now: _Position) -> _Position:
        rng, idle = self._rng, 0
        steps = rng.choice((0, 0, 3, 9))  # or a claim with no premise to meet would get one law
        while idle < (_PATIENCE if now.score else steps) and not self._search.is_over():
            idle += 1
            with suppress(*REFUSED):
                if (plan := self._edited(now)) == now.plan:
                    continue
                # An edit that gains nothing may lead to one that does, but is dear to check.
                is_idle_tau = plan.tau != now.plan.tau and not self._moves
                must_gain = (now.score < 0 and rng.random() < 0.6) or is_idle_tau
                then = self._position(plan, now.score + 1 if must_gain else now.score)
                if then is not None:
                    now, idle = then, 0 if then.score > now.score else idle
        return now

    def _edited(self, now: _Position) -> Plan:
        rng, chance = self._rng, self._rng.random()
        if chance < 0.3 and now.missed and (known := self._plans[rng.choice(now.missed)]):
            return now.plan.crossed(rng.choice(known)[1], rng)
        if chance > (0.85 if self._moves else 0.95):
            return now.plan.with_another_tau(rng)
        return now.plan.edited(self.corpus, rng)

    def _position(self, plan: Plan, least: int) -> _Position | None:
        """If it scores as much. A missed premise costs 1, and a true conclusion more than all."""
        try:
            if (case := plan.case(self.corpus)) is None:
                return None
        except REFUSED:
            return None
        residuals, tau = Residuals(), edits.link_of(case)
        gaps = (residuals.of(part, case, tau) for part in self._wanted)
        missed = [i for i, gap in enumerate(gaps) if not self._passes(gap)]
        self._remember(plan, missed)
        if (score := -len(missed)) < least:
            return None
        if self._refutes and not residuals.of(self._failure, case, tau).holds:
            score -= len(self._wanted) + 1
        if score < least or not self._admits(case):
            return None
        for index, part in enumerate(self._kept):
            if not residuals.of(part, case, tau).holds:
                self._kept.insert(0, self._kept.pop(index))  # it is the likeliest to fail next
                return None
        return _Position(plan, case, missed, score)

    def _remember(self, plan: Plan, missed: list[int]) -> None:
        for i in (i for i in range(len(self._wanted)) if i not in missed):
            self._met_in[i].add(plan.tau.dim // plan.drawn.model.mixing.copies)
            known = self._plans[i]
            if len(known) < _REMEMBERED:
                known.append((len(missed), plan))
            elif len(missed) <= known[place := self._rng.randrange(_REMEMBERED)][0]:
                known[place] = len(missed), plan


def proposals(search: Search) -> Iterator[Pair]:
    """The stage whose τ is a short word in layers with closed forms."""
    return iter(Walker(search, refutes=True))
