"""The cases of one size, as finitely many instances whose weights are unknowns.

An instance fixes what is discrete: the null atoms, τ, 𝔊, the roles of the attributes, φ and H. Its
class is the two or three models' own kernels, and its B is the identity, so Q carries the laws.
Under the premise `unrestricted` the class has every Q, so there the rows of B carry them.
A claim that reads B or Q is also tried with both as unknowns. A_ex, the anchor and 𝔊 are `varied`
only for a claim that reads them.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain, combinations, permutations, product

from flint import fmpq

from cmm_props.arithmetic import linear
from cmm_props.arithmetic.base import Number, Undecidable
from cmm_props.arithmetic.rationals import ZERO, hashable
from cmm_props.claims import library  # noqa: F401 (it says which premises are shared)
from cmm_props.claims.catalogue import is_built_in, is_symmetric
from cmm_props.errors import Unsupported
from cmm_props.families.registry import first_with
from cmm_props.model.attributes import AttributeSet, InteractionFamily
from cmm_props.model.cases import roles
from cmm_props.model.cases.finite_cases import KINDS, assemble, models_in
from cmm_props.model.cases.kinds import (
    AffineExtrapolation,
    Case,
    Extrapolation,
    Interaction,
    Transport,
    Triple,
)
from cmm_props.model.cases.roles import Fields
from cmm_props.model.classes.mixing_classes import automorphisms
from cmm_props.model.spaces import Atoms
from cmm_props.model.transitions.base import Permutation, versions
from cmm_props.model.transitions.groups import ListedGroup
from cmm_props.properties.claim import HOLDS, Claim, premises_for
from cmm_props.properties.reading import ANCHOR, EXTENDED, GROUP
from cmm_props.smt.terms import WEIGHT, Term

PHI = (0, 1, -1, 2)
MOST_FACTORS, MOST_IN_GROUP, MOST_IN_SET = 4, 4, 3
VARIED = frozenset([EXTENDED, ANCHOR, GROUP])

Names = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Size:
    concepts: int
    attributes: int
    features: int


@dataclass(frozen=True)
class Frame:
    """The unknowns of the instances that have these atoms of positive weight."""

    size: Size
    carrier: tuple[int, ...]
    models: int
    count: int
    """Of attributes."""
    unrestricted: bool = False
    modulators: int = 0
    """If there are any, B and Q are both unknowns."""

    @cached_property
    def weights(self) -> dict[int, str]:
        return {c: f"{WEIGHT}{c}" for c in self.carrier}

    @cached_property
    def laws(self) -> list[Names]:
        width = self.modulators or self.size.concepts
        return [self._table(f"p{i}", self.count, width) for i in range(self.models)]

    @cached_property
    def modulation(self) -> Names:
        return self._table("b", self.modulators, self.size.concepts)

    @cached_property
    def kernels(self) -> list[Names]:
        size = self.size
        return [self._table(f"r{i}", size.concepts, size.features) for i in range(self.models)]

    @staticmethod
    def _table(prefix: str, height: int, width: int) -> Names:
        return tuple(tuple(f"{prefix}_{i}_{j}" for j in range(width)) for i in range(height))

    def parts(self, value: Callable[[str], Number], *, checked: bool) -> Fields:
        """The class and its models, with `value(name)` for each unknown."""
        concepts = range(self.size.concepts)
        weights = tuple(value(self.weights[c]) if c in self.carrier else ZERO for c in concepts)
        space = Atoms(weights) if checked else Atoms.unchecked(weights=weights)
        indexings, kernels = (
            [tuple(tuple(map(value, row)) for row in table) for table in tables]
            for tables in (self.laws, self.kernels)
        )
        rows = linear.identity(len(weights))
        if self.modulators:
            rows = tuple(tuple(map(value, row)) for row in self.modulation)
        elif self.unrestricted:
            rows = tuple(chain(*indexings))
            picks = linear.identity(len(rows))
            indexings = [picks[i : i + self.count] for i in range(0, len(rows), self.count)]
        listed = not self.unrestricted
        return assemble(self.models, space, rows, indexings, listed, kernels, checked=checked)

    @cached_property
    def unknown_parts(self) -> Fields:
        return self.parts(Term.unknown, checked=False)


@dataclass(frozen=True)
class Instance:
    kind: type[Case]
    frame: Frame
    fields: Fields
    """The discrete ones."""

    def case(self, value: Callable[[str], fmpq] | None = None) -> Case:
        """The case with these values, or else with unknowns."""
        if value is None:
            return self.kind.unchecked(**self.frame.unknown_parts, **self.fields)
        return self.kind(**self.frame.parts(value, checked=True), **self.fields)


def _partitions(total: int, largest: int) -> Iterator[tuple[int, ...]]:
    if total == 0:
        yield ()
    for first in range(min(total, largest), 0, -1):
        yield from ((first, *rest) for rest in _partitions(total - first, first))


def _transitions(frame: Frame, symmetric: bool) -> Iterator[Permutation]:
    """Aut_ν, or with symmetry one permutation of each cycle type."""
    carrier, concepts = frame.carrier, range(frame.size.concepts)
    if not symmetric:
        for images in permutations(carrier):
            move = dict(zip(carrier, images, strict=True))
            yield Permutation(tuple(move.get(c, c) for c in concepts))
        return
    for lengths in _partitions(len(carrier), len(carrier)):
        cycles: list[int] = []
        for length in lengths:
            cycles += [len(cycles) + (i + 1) % length for i in range(length)]
        yield Permutation((*cycles, *concepts[len(cycles) :]))


def _maps(claim: Claim, frame: Frame) -> Iterable[Permutation]:
    """Every τ that the claim can tell from the others, automorphisms or not."""
    concepts = range(frame.size.concepts)
    moves = _transitions(frame, is_symmetric(claim))
    if not keeps(claim, "automorphism"):
        return map(Permutation.almost, product(concepts, repeat=len(concepts)))
    # Our own claims read τ at a null atom only to move the mass that a law has there.
    if is_ours(claim) and (keeps(claim, "common-support") or keeps(claim, "dominated")):
        return moves
    space = Atoms(tuple(fmpq(c in frame.carrier) for c in concepts))
    return (version for tau in moves for version in versions(tau, space))


@cache
def _groups(concepts: int, carrier: tuple[int, ...], closed: bool) -> list[ListedGroup]:
    """The groups of permutations of the carrier, or all sets of them that hold the identity."""
    if len(carrier) > (most := MOST_IN_GROUP if closed else MOST_IN_SET):
        raise Undecidable(f"the sets 𝔊 are listed for at most {most} concepts")
    identity, *others = automorphisms(Atoms(tuple(fmpq(c in carrier) for c in range(concepts))))
    if not closed:
        return [ListedGroup((identity, *rest)) for rest in roles.subsets(others)]
    found = {frozenset([identity]): [identity]}
    for members in (queue := list(found.values())):
        for extra in others:
            grown = list(dict.fromkeys([*members, extra]))
            for tau in grown:
                grown += [x for x in (tau @ y for y in (*members, extra)) if x not in grown]
            if found.setdefault(frozenset(grown), grown) is grown:
                queue.append(grown)
    return [ListedGroup(tuple(members)) for members in reversed(found.values())]


@lru_cache(maxsize=16)
def _up_to_affine_maps(count: int, **flags: bool) -> Iterable[Fields]:
    """One of the choices of roles whose φ differ by a shift and a non-zero scale."""
    found = {}
    for fields in roles.of_attributes(count, [(x, x) for x in PHI], **flags):
        chosen = fields["attributes"]
        offsets = [x - chosen.phi[0][0] for (x,) in chosen.phi]
        unit = next(filter(None, offsets), 1)
        scaled = hashable(tuple(x / unit for x in offsets))
        found[chosen.anchor, chosen.observed, chosen.extended, scaled] = fields
    return found.values()


def _roles(claim: Claim, size: int, varied: Collection[str]) -> Iterable[Fields]:
    any_extended, any_anchor = EXTENDED in varied, ANCHOR in varied
    if claim.kind is Interaction:
        every = tuple(range(1 << size))
        # Our own claims speak of each member of A_ex alone, so a counterexample needs only one.
        sets = [(s,) for s in every] if is_ours(claim) else [*roles.subsets(every)][::-1]
        return roles.of_factors(
            size,
            sets if any_extended else [every],
            any_observed=not keeps(claim, "all-observed"),
            any_anchor=any_anchor,
            relabelled=is_symmetric(claim),
        )
    affine, shared = claim.kind is AffineExtrapolation, keeps(claim, "shared-phi")
    values: list[tuple[int, ...]] = [(x, y) for x in PHI for y in PHI if x == y or not shared]
    flags = {"any_extended": any_extended, "any_anchor": any_anchor}
    flags["relabelled"] = is_symmetric(claim)
    if affine and shared and is_ours(claim) and claim.expected == HOLDS:
        # Our theorems read φ only by its affine relations, which an affine map of φ keeps.
        return _up_to_affine_maps(size, **flags)
    return roles.of_attributes(size, values if affine else [()], **flags)


@lru_cache(maxsize=256)
def keeps(claim: Claim, id: str) -> bool:
    """Whether it has our premise of this id. A user's own of that id may mean anything."""
    ours = premises_for(claim.kind).get(id)
    return ours is not None and any(premise.statement is ours.statement for premise in claim.kept)


is_ours = lru_cache(maxsize=64)(is_built_in)


def instances(
    claim: Claim, size: Size, varied: Collection[str], modulators: int = 0
) -> Iterator[Instance]:
    """Those without null atoms come first."""
    kind, concepts = claim.kind, range(size.concepts)
    if kind not in KINDS or first_with("tables", claim.families) is None:
        raise Unsupported(
            f"{claim.id} is not a claim about finite models, so it has no bounded proof"
        )
    if kind is Interaction and size.attributes > MOST_FACTORS:
        raise Undecidable(f"the families H are listed for at most {MOST_FACTORS} factors")
    count = 1 << size.attributes if kind is Interaction else size.attributes
    unrestricted = keeps(claim, "unrestricted")
    for positive in range(size.concepts, 0, -1):
        for carrier in (
            [tuple(range(positive))] if is_symmetric(claim) else combinations(concepts, positive)
        ):
            frame = Frame(size, carrier, models_in(kind), count, unrestricted, modulators)
            groups: list[ListedGroup | None] = [] if kind is Triple else [None]
            if GROUP in varied:
                # Our own claims read 𝔊 up to null sets, and ask that it lie in Aut_ν.
                moved = carrier if is_ours(claim) else tuple(concepts)
                groups += _groups(size.concepts, moved, keeps(claim, "group"))
            elif kind is Triple:
                groups += _groups(size.concepts, (0,), True)
            for tau in _maps(claim, frame) if issubclass(kind, Transport) else [None]:
                for group in groups:
                    fixed: Fields = {"group": group} | ({} if tau is None else {"tau": tau})
                    for role in _roles(claim, size.attributes, varied):
                        yield Instance(kind, frame, fixed | role)


def _typical_roles(claim: Claim, size: int) -> Iterator[Fields]:
    if claim.kind is Interaction:
        subsets = tuple(range(1 << size))
        singles = tuple(s for s in subsets if s.bit_count() < 2)
        family = InteractionFamily.of_attributes(size, singles)
        yield {
            "attributes": AttributeSet(len(subsets), singles, subsets, 0),
            "interactions": family,
        }
        return
    every = tuple(range(size))
    observed = every[:-1] if issubclass(claim.kind, Extrapolation) and size > 1 else every
    if claim.kind is not AffineExtrapolation:
        yield {"attributes": AttributeSet(size, observed, every, 0)}
        return
    # The target lies between the observed values, and then beyond them.
    for values in ((*(0, 2, -1)[: size - 1], 1), (*(0, 1, -1)[: size - 1], 2)):
        if len(phi := tuple((fmpq(x),) for x in values)) == size:
            yield {"attributes": AttributeSet(size, observed, every, 0, phi), "other_phi": phi}


def typical_instances(claim: Claim, size: Size) -> Iterator[Instance]:
    """The few that most counterexamples can be put in, where all would be too many to try.

    No atom is null, 𝔊 is all of Aut_ν, and each attribute is observed but for the targets: one, or
    with an H the combinations of single factors.
    """
    kind, carrier = claim.kind, tuple(range(size.concepts))
    count = 1 << size.attributes if kind is Interaction else size.attributes
    frame = Frame(size, carrier, models_in(kind), count, keeps(claim, "unrestricted"))
    group = None
    if kind is Triple or keeps(claim, "group") or keeps(claim, "group-of-automorphisms"):
        group = max(_groups(size.concepts, carrier, True), key=lambda x: len(x.members))
    moves = reversed([*_transitions(frame, True)]) if issubclass(kind, Transport) else [None]
    for tau, role in product(moves, _typical_roles(claim, size.attributes)):
        yield Instance(kind, frame, {"group": group} | ({} if tau is None else {"tau": tau}) | role)
