"""Every finite case of one size with small denominators, without a builder.

A case is filled in one part at a time. Reading a part that is not there yet raises, so a verdict
on a partial case holds for all its completions. One false premise, or a true conclusion, rules them
all out. Likewise a check is not decided again for cases that differ only in what it did not read.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import product
from math import factorial
from typing import Any, TypeAlias

from flint import fmpq

from cmm_props.arithmetic.evaluators.rigorous import ExactEvaluator
from cmm_props.arithmetic.rationals import Matrix, Vector
from cmm_props.arithmetic.statements import Statement, negation
from cmm_props.arithmetic.verdicts import Verdict
from cmm_props.model.cases import roles
from cmm_props.model.cases.finite_cases import assemble, models_in, one_modulator_each
from cmm_props.model.cases.kinds import AffineExtrapolation, Case, Interaction, Transport, Triple
from cmm_props.model.classes.mixing_classes import automorphisms
from cmm_props.model.spaces import Atoms
from cmm_props.model.transitions.base import versions
from cmm_props.model.transitions.groups import ListedGroup, deciding
from cmm_props.properties import reading
from cmm_props.properties.claim import Claim
from cmm_props.properties.judgements import FAILS, UNCLEAR
from cmm_props.properties.judging import certify

DENOMINATORS = 4
COORDINATES = (0, 1, 2)
"""The values of φ, which has one coordinate."""

_TABLES = ("space", "rows", "indexings", "listed", "mixings")
_OWN_FIELDS = ("attributes", "tau", "group", "other_phi", "interactions")
_OF_LAWS = (reading.MODULATION, reading.INDEXING, reading.LAWS)
_OF_MIXINGS = (reading.MIXING, reading.MIXINGS)
_FILLED = frozenset(
    (
        *(*_OF_LAWS, *_OF_MIXINGS, reading.INDEXINGS, reading.ATTRIBUTES),
        *(reading.TAU, reading.GROUP, reading.OTHER_PHI, reading.INTERACTIONS),
    )
)
"""What cannot be read of a partial case until it has been filled in."""

Part: TypeAlias = dict[str, Any]
"""Tables and fields of a case, with a value for each of `_FILLED` that they fill in."""
Check: TypeAlias = Callable[[Any], Statement]
Options: TypeAlias = list[tuple[Part, frozenset[int]]]
"""Values of a part, each with the checks that it leaves open."""


class Unsettled(Exception):
    """The budget ran out, or a case was undecided. Nothing is established of this size."""


@cache
def distributions(size: int, denominators: int) -> tuple[Vector, ...]:
    """Every probability vector whose entries have denominators up to this, the simplest first."""
    values = sorted({fmpq(p, q) for q in range(1, denominators + 1) for p in range(q + 1)})
    starts: list[Vector] = [()]
    for _ in range(size - 1):
        starts = [(*row, x) for row in starts for x in values if sum(row) + x <= 1]
    rows = [(*row, last) for row in starts if (last := fmpq(1) - sum(row)).q <= denominators]
    return tuple(sorted(rows, key=lambda row: (max(x.q for x in row), [-x for x in row])))


def _representations(count: int) -> Iterator[Matrix]:
    return product([(fmpq(x),) for x in COORDINATES], repeat=count)


def _discrete(fields: roles.Fields) -> Part:
    return fields | reading.discrete_parts(fields)


def _roles(kind: type[Case], size: int, relabelled: bool) -> Iterator[roles.Fields]:
    if kind is Interaction:
        return roles.of_factors(size, [tuple(range(1 << size))], any_observed=True, any_anchor=True)
    values: list[tuple[int, ...]] = [(x,) for x in COORDINATES]
    return roles.of_attributes(
        size,
        values if kind is AffineExtrapolation else [()],
        any_extended=kind is not Triple,  # triples are compared on A_o alone
        any_anchor=True,
        relabelled=relabelled,
    )


def _laws(space: Atoms, count: int, models: int, denominators: int) -> Iterator[Part]:
    kernels = product(distributions(space.dim, denominators), repeat=count)
    for index, (rows, qs) in enumerate(map(one_modulator_each, product(kernels, repeat=models))):
        yield {"space": space, "rows": rows, "indexings": qs} | dict.fromkeys(_OF_LAWS, index)


def _classes(law: Part) -> list[Part]:
    """𝒬 is every kernel, or else the models' own."""
    return [{"listed": x, reading.INDEXINGS: (law[reading.LAWS], x)} for x in (False, True)]


def _mixings(
    concepts: int, features: int, models: int, denominators: int, relabelled: bool
) -> Iterator[Part]:
    """𝒦 is the models' own kernels. If features are `relabelled`, the columns are sorted."""
    tables = product(distributions(features, denominators), repeat=concepts * models)
    for index, rows in enumerate(tables):
        columns = list(zip(*rows, strict=True))
        if not relabelled or columns == sorted(columns, reverse=True):
            kernels = [rows[i * concepts : (i + 1) * concepts] for i in range(models)]
            yield {"mixings": kernels} | dict.fromkeys(_OF_MIXINGS, index)


def _last_parts(kind: type[Case], space: Atoms, count: int) -> Iterator[Part]:
    """𝔊 and φ′, which most statements never read."""
    identity, *others = automorphisms(space)
    groups = [ListedGroup((identity, *rest)) for rest in roles.subsets(others)]
    for group in groups if kind is Triple else [None, *groups]:
        if kind is AffineExtrapolation:
            yield from ({"group": group, "other_phi": phi} for phi in _representations(count))
        else:
            yield {"group": group}


def _assembled(kind: type[Case], parts: Part, *, checked: bool = False) -> Any:
    tables, own = ({x: parts[x] for x in names if x in parts} for names in (_TABLES, _OWN_FIELDS))
    make = kind if checked else kind.unchecked
    return make(**assemble(models_in(kind), **tables, checked=checked), **own)


class Enumerator:
    """Searches sizes for a counterexample. `budget` counts the partial cases that it may judge.

    It tries one labelling of each case, which a claim that names an index can tell from the others.
    Without `relabelled`, it tries them all.
    """

    def __init__(
        self,
        claim: Claim,
        budget: int,
        denominators: int = DENOMINATORS,
        *,
        relabelled: bool = True,
    ) -> None:
        self.claim, self.budget, self.denominators = claim, budget, denominators
        self.relabelled = relabelled
        self._bonus = budget // 8
        self._checks: list[Check] = [*claim.kept, lambda case: negation(claim.conclusion(case))]
        self._order = list(range(len(self._checks)))
        self._every = frozenset(self._order)
        self._memories: list[reading.Memory[Verdict]] = []
        self._settled: dict[tuple[int, int, int], Case | None] = {}

    def ration(self) -> None:
        """Keep only a small part of the budget, for work that is a bonus."""
        self.budget = min(self.budget, self._bonus)

    def first(self, concepts: int, attributes: int, features: int) -> Case | None:
        """A counterexample of exactly this size, or None if there is none. May be `Unsettled`."""
        size = (concepts, attributes, features)
        if size not in self._settled:
            found, unclear = None, False
            for case in self.candidates(*size):
                outcome = certify(self.claim, case).outcome
                unclear = unclear or outcome == UNCLEAR
                if outcome == FAILS:
                    found = case
                    break
            if found is None and unclear:
                raise Unsettled
            self._settled[size] = found
        return self._settled[size]

    def require_affordable(self, concepts: int, attributes: int, features: int) -> None:
        """Raise `Unsettled` now if merely listing one part would pass the budget."""
        if (concepts, attributes, features) in self._settled:
            return
        models, count = models_in(self.claim.kind), self._count(attributes)
        self._afford(4 ** max(concepts, features))  # the rows are too many to count
        self._afford(2 ** factorial(concepts))
        self._afford(count * 4**count if self.claim.kind is Interaction else 1)
        self._afford(len(distributions(concepts, self.denominators)) ** (count * models))
        self._afford(len(distributions(features, self.denominators)) ** (concepts * models) // 2)

    def _count(self, attributes: int) -> int:
        return 1 << attributes if self.claim.kind is Interaction else attributes

    def candidates(self, concepts: int, attributes: int, features: int) -> Iterator[Case]:
        """The cases of this size that no partial verdict rules out."""
        self.require_affordable(concepts, attributes, features)
        weights = distributions(concepts, self.denominators)
        if self.relabelled:
            weights = tuple(nu for nu in weights if list(nu) == sorted(nu, reverse=True))
        spaces = list(map(Atoms, weights))
        spaces.sort(key=lambda space: -len(space.carrier))
        for index, space in enumerate(spaces):
            alike = sum(other.carrier == space.carrier for other in spaces[index:])
            for parts in self._on_space(space, attributes, features, alike):
                yield _assembled(self.claim.kind, parts, checked=True)

    def _on_space(self, space: Atoms, attributes: int, features: int, alike: int) -> Iterator[Part]:
        """`alike` spaces, this among them, will cost about as much. That tells when to give up."""
        kind, models, every = self.claim.kind, models_in(self.claim.kind), self._every
        count = self._count(attributes)
        base = {"space": space}
        self._memories = [reading.Memory() for _ in self._checks]
        maps = (tau for bijection in automorphisms(space) for tau in versions(bijection, space))
        taus = [{"tau": tau} for tau in maps] if issubclass(kind, Transport) else [{}]
        fields = (role | tau for role in _roles(kind, attributes, self.relabelled) for tau in taus)
        heads = self._kept(base, every, self._fresh(map(_discrete, fields)))
        if not heads:
            return
        # The laws and the mixings are each sifted alone, and only then paired.
        all_laws = [
            (law, left)
            for law, left in self._kept(
                base, every, self._fresh(_laws(space, count, models, self.denominators))
            )
            if any(self._open(law | form, left) is not None for form in _classes(law))
        ]
        self._afford(alike * len(heads) * len(all_laws))
        all_mixings = None
        last = self._fresh(map(_discrete, _last_parts(kind, space, count)))
        for head, left in heads:
            if not (laws := self._kept(base | head, left, all_laws)):
                continue
            if all_mixings is None:
                kernels = _mixings(space.dim, features, models, self.denominators, self.relabelled)
                all_mixings = self._kept(base, every, self._fresh(kernels))
            mixings = self._kept(base | head, left, all_mixings)
            self._afford(alike * len(laws) * len(mixings))
            for law, after in laws:
                forms = self._fresh(_classes(law))
                yield from self._completions(head | law, after, [mixings, last, forms])

    def _completions(
        self, parts: Part, left: frozenset[int], rest: list[Options]
    ) -> Iterator[Part]:
        if not rest:
            yield parts
            return
        for part, after in self._kept(parts, left, rest[0]):
            yield from self._completions(parts | part, after, rest[1:])

    def _fresh(self, parts: Iterable[Part]) -> Options:
        return [(part, self._every) for part in parts]

    def _afford(self, cases: int) -> None:
        if cases > self.budget:
            raise Unsettled

    def _kept(self, parts: Part, left: frozenset[int], options: Options) -> Options:
        """The options that no open check rules out, once they are added to these parts."""
        self._afford(len(options))
        self.budget -= len(options)
        judged = ((part, self._open(parts | part, left & theirs)) for part, theirs in options)
        return [(part, still) for part, still in judged if still is not None]

    def _open(self, parts: Part, left: frozenset[int]) -> frozenset[int] | None:
        """The checks that are still open on this partial case, or None if one is false."""
        plain, still = None, []
        for index in self._order:
            if index in left:
                if (verdict := self._memories[index].recall(parts)) is None:
                    plain = plain or _assembled(self.claim.kind, parts)
                    verdict = self._decide(index, plain, parts)
                if verdict.truth is False:
                    # The check that ruled out this case is likely to rule out the next.
                    self._order.insert(0, self._order.pop(self._order.index(index)))
                    return None
                if verdict.truth is None:
                    still.append(index)
        return frozenset(still)

    def _decide(self, index: int, plain: Case, parts: Part) -> Verdict:
        partial = reading.Reading(_FILLED.difference(parts))
        try:
            with deciding(plain), partial:
                truth = ExactEvaluator().decide(self._checks[index](partial.watch(plain))).truth
        except Exception:  # a part is missing; any other error comes again from `certify`
            truth = None
        return self._memories[index].keep(parts, partial.parts, Verdict(truth))
