"""Sets 𝔊 of transitions, and the statement that a transition belongs to one."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import partial
from itertools import combinations, permutations, product
from typing import Any

import numpy as np

from cmm_props.arithmetic.base import Point
from cmm_props.arithmetic.rationals import show
from cmm_props.arithmetic.statements import (
    Statement,
    all_of,
    almost_everywhere,
    any_of,
    constant,
    deferred,
    equal,
    fact,
    labelled,
)
from cmm_props.errors import InputError
from cmm_props.model.notation import set_text, text
from cmm_props.model.spaces import Atoms, Euclidean, Space
from cmm_props.model.transitions.base import (
    AlmostPermutation,
    Diffeomorphism,
    Permutation,
    Transition,
)
from cmm_props.model.transitions.structures import Structure, traits_of
from cmm_props.model.values import Value

MOST_REORDERED = 7

_case: ContextVar[Any] = ContextVar("case", default=None)


class deciding:
    """Inside this, `in_group` reads τ up to the null atoms of the case, which τ does not know."""

    __slots__ = ("_case", "_token")

    def __init__(self, case: object) -> None:
        self._case = case

    def __enter__(self) -> None:
        self._token = _case.set(self._case)

    def __exit__(self, *error: object) -> None:
        _case.reset(self._token)


class Group(Value):
    def contains(self, tau: Transition, space: Space | None = None) -> Statement:
        """τ ∈ 𝔊. Given a space, that is read up to its null sets."""
        raise NotImplementedError

    def is_closed(self) -> Statement:
        """It is closed under composition and inverse."""
        raise NotImplementedError

    def acts_on(self, space: Space) -> bool:
        raise NotImplementedError


class ListedGroup(Group):
    """Permutations of a finite space, the identity among them. Closure is a premise, not a rule."""

    members: tuple[Permutation, ...]

    def validate(self) -> None:
        if not any(member.is_identity() for member in self.members):
            raise InputError("𝔊 must contain the identity")
        if any(isinstance(member, AlmostPermutation) for member in self.members):
            raise InputError("the members of 𝔊 must be bijections")
        self.normalise(members=tuple(dict.fromkeys(self.members)))  # it is a set

    def contains(self, tau: Transition, space: Space | None = None) -> Statement:
        null = space.null_atoms if isinstance(space, Atoms) else []
        atoms = [c for c in range(len(self.members[0].images)) if c not in null]
        return fact(any(all(x(c) == tau(c) for c in atoms) for x in self.members), "τ ∈ 𝔊")

    def is_closed(self) -> Statement:
        # A finite set of bijections that is closed under composition has its inverses too.
        members = {member.images for member in self.members}
        closed = all(tuple(x[c] for c in y) in members for x in members for y in members)
        return fact(closed, "𝔊 is closed under composition")

    def acts_on(self, space: Space) -> bool:
        return all(member.acts_on(space) for member in self.members)

    def as_text(self) -> str:
        return set_text(map(text, self.members))


def _linear(tau: Diffeomorphism, c: Point) -> Statement:
    # Euler: a map that is differentiable at 0, with τ(c) = J(c)·c, is linear.
    tangent = [c.ar.dot(row, c.coordinates) for row in tau.jacobian(c)]
    return labelled(equal(tau(c).coordinates, tangent), "a coordinate of τ(c)", "that of ∂τ(c)·c")


def _one_input_each(tau: Diffeomorphism, c: Point) -> Statement:
    products = (equal(x * y, 0) for row in tau.jacobian(c) for x, y in combinations(row, 2))
    return labelled(all_of(products), "the product of two entries in one row of ∂τ")


def _orthogonal(tau: Diffeomorphism, c: Point) -> Statement:
    rows = tau.jacobian(c)
    products = (
        equal(c.ar.dot(rows[i], rows[j]), int(i == j)) for i in range(len(c)) for j in range(i + 1)
    )
    return labelled(all_of(products), "an entry of ∂τ·∂τᵀ", "that of I")


def _zeros_and_ones(tau: Diffeomorphism, c: Point) -> Statement:
    squares = (equal(x * x, x) for row in tau.jacobian(c) for x in row)
    return labelled(all_of(squares), "the square of an entry of ∂τ", "that entry")


def _one_block_each(group: Structure, tau: Diffeomorphism, c: Point) -> Statement:
    rows = tau.jacobian(c)
    products = (
        equal(rows[i][m] * rows[j][n], 0)
        for outputs in group.blocks
        for first, second in combinations(group.blocks, 2)
        for i, j, m, n in product(outputs, outputs, first, second)
    )
    return labelled(all_of(products), "the product of two entries of ∂τ that join unlike blocks")


def _reads_only(group: Structure, tau: Diffeomorphism, c: Point) -> Statement:
    """Each output reads only the inputs that the group allows, perhaps once they are reordered."""
    rows, barred = tau.jacobian(c), np.argwhere(~group.reads).tolist()

    def zeros(order: Sequence[int]) -> Statement:
        return labelled(all_of(equal(rows[i][order[j]], 0) for i, j in barred), "an entry of ∂τ")

    if not group.has("relabelled"):
        return zeros(range(group.dim))
    if group.dim > MOST_REORDERED:
        return fact(None, f"inputs are reordered in at most {MOST_REORDERED} dimensions")
    return any_of(deferred(partial(zeros, order)) for order in permutations(range(group.dim)))


def _is_identity(tau: Permutation) -> bool:
    if (case := _case.get()) is None or not tau.acts_on(case.space):
        return tau.is_identity()
    return all(tau(c) == c for c in case.space.carrier)


def in_group(tau: Transition, group: str, *, dag: Any = None, blocks: Any = None) -> Statement:
    """τ belongs to a group that `cst.transitions` knows, such as "affine" or "componentwise".

    Membership is read from the Jacobian, not from how τ is written. `dag` and `blocks` are as in
    `cst.transitions`. A τ of a finite space can be asked about "permutation" and "identity".
    In a claim, where it sends a null atom does not count.
    """
    traits = traits_of(group)
    if isinstance(tau, Permutation):
        if group not in ("permutation", "identity"):
            raise InputError(f"{group!r} is a group of maps of ℝᵏ, and this τ is of a finite space")
        return fact(group == "permutation" or _is_identity(tau), f"τ = {show(tau.images)}")
    if not isinstance(tau, Diffeomorphism):
        raise InputError(f"in_group() takes a transition first, not {tau!r:.60}")
    structure, space = Structure.of(group, tau.dim, dag, blocks), Euclidean(tau.dim)
    tests: dict[str, Callable[[Diffeomorphism, Point], Statement]] = {
        "linear": _linear,
        "orthogonal": _orthogonal,
        "unsigned": _zeros_and_ones,
        "monomial": _one_input_each,
        "blocks": partial(_one_block_each, structure),
        "ancestral": partial(_reads_only, structure),
        "fixed": partial(_reads_only, structure),
    }
    parts = []
    if "affine" in traits and not traits & {"linear", "orthogonal"}:  # each of which implies it
        parts.append(labelled(constant(space, tau.jacobian), "an entry of ∂τ"))
    if asked := [test for trait, test in tests.items() if trait in traits]:
        parts.append(almost_everywhere(space, lambda c: all_of(test(tau, c) for test in asked)))
    return all_of(parts or fact(True, "every word in the layers is a diffeomorphism"))


class NamedGroup(Group):
    """A group of maps of ℝᵏ, by its name in `structures.GROUPS`."""

    name: str

    def validate(self) -> None:
        traits_of(self.name)

    def contains(self, tau: Transition, space: Space | None = None) -> Statement:
        return in_group(tau, self.name)

    def is_closed(self) -> Statement:
        return fact("relabelled" not in traits_of(self.name), f"the {self.name} maps are a group")

    def acts_on(self, space: Space) -> bool:
        return not isinstance(space, Atoms)

    def as_text(self) -> str:
        return f"the {self.name} maps"
