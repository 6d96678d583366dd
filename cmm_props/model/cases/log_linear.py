"""Finite laws that are log-linear in the attributes where they are not zero.

Each concept has mass on a closed set of attributes, and there p(c | a) = exp⟨θ_c, v(a)⟩ / Z(a).
Face models and the product form differ only in the vectors v, and in which sets are closed.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations, product
from typing import Any, TypeAlias

from flint import fmpq

from cmm_props.arithmetic import cones, linear
from cmm_props.arithmetic.rationals import ONE, ZERO, Matrix, hashable
from cmm_props.arithmetic.ratios import LogRatio
from cmm_props.arithmetic.statements import (
    Statement,
    all_of,
    any_of,
    deferred,
    equal,
    fact,
    positive,
)
from cmm_props.model.attributes import InteractionFamily
from cmm_props.model.classes.base import ModelClass
from cmm_props.model.laws.base import Categorical, Law

Attributes: TypeAlias = frozenset[int]


@dataclass(frozen=True)
class LogLinear:
    """A form of the concept laws at the attributes in `scope`."""

    vectors: Matrix
    scope: tuple[int, ...]
    generators: tuple[Attributes, ...]
    """The closed sets are the intersections of these, and the whole scope."""

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((hashable(self.vectors), self.scope))

    def closure(self, attributes: Iterable[int]) -> Attributes:
        """Where a concept must have mass, if it has mass at these attributes."""
        given = frozenset(attributes)
        return frozenset(self.scope).intersection(*(x for x in self.generators if given <= x))

    def relations(self, attributes: Collection[int]) -> list[dict[int, int]]:
        """A basis of the relations Σ α(a)·v(a) = 0 among these attributes."""
        order = sorted(attributes)
        found = linear.dependencies([self.vectors[a] for a in order]) if order else []
        return [{order[i]: n for i, n in relation.items()} for relation in found]

    def holds_of(self, laws: Sequence[Law]) -> Statement:
        """The laws have this form, on the atoms of positive weight."""
        tables: Any = laws
        assert isinstance(tables[0], Categorical)
        weights = tables[0].space.weights
        columns = [{a: tables[a].masses[c] for a in self.scope} for c in range(len(weights))]
        options = list(map(self._supports, weights, columns))
        if not all(options):
            return fact(False, f"concept {options.index([])} has zeros that the form cannot have")

        def with_supports(chosen: Sequence[tuple[Attributes, Statement]]) -> Statement:
            supports = tuple(support for support, _ in chosen)
            return all_of(
                (condition for _, condition in chosen),
                deferred(lambda: self._is_log_linear(laws, supports)),
            )

        return any_of(map(with_supports, product(*options)))

    def holds_of_parametric(self, classes: ModelClass) -> Statement:
        """Every member of a class that is no list has this form."""
        if not self.relations(self.scope) and all(
            self.closure(rest) == rest for rest in (frozenset(self.scope) - {a} for a in self.scope)
        ):
            return fact(True, "any laws have the form")
        if not self.relations(self.scope):
            return any_of(classes.has_common_support(), fact(None, "𝒬 has laws with zeros"))
        return classes.indexings.has_affine_potentials(classes.modulation, self.vectors)

    def _supports(self, weight: Any, masses: dict[int, Any]) -> list[tuple[Attributes, Statement]]:
        """The closed sets on which a concept may have its mass, each with the statement that it
        does. Rationals leave at most one, and a solver's terms leave them all.
        """
        null = [(frozenset[int](), equal(weight, 0))]
        if type(weight) is fmpq and not weight:
            return null
        sure = frozenset(a for a, x in masses.items() if type(x) is fmpq and x)
        unknown = [a for a, x in masses.items() if type(x) is not fmpq]
        sets = (sure.union(x) for n in range(len(unknown) + 1) for x in combinations(unknown, n))

        def exactly(support: Attributes) -> Statement:
            signs = (positive(masses[a]) if a in support else equal(masses[a], 0) for a in unknown)
            return all_of(positive(weight), signs)

        closed = [(x, exactly(x)) for x in sets if self.closure(x) == x]
        return closed if type(weight) is fmpq else closed + null

    def _is_log_linear(self, laws: Sequence[Law], supports: tuple[Attributes, ...]) -> Statement:
        nothing = LogRatio(ONE, ONE)
        return all_of(
            equal(sum((laws[a].log_density(c) * n for c, a, n in terms), nothing), nothing)
            for terms in _invariants(self, supports)
        )


@lru_cache(maxsize=1024)
def _invariants(
    form: LogLinear, supports: tuple[Attributes, ...]
) -> list[list[tuple[int, int, int]]]:
    """Sums Σ n·log p(c | a), as terms (c, a, n), that all vanish just when some Z fits.

    Each relation α on a concept's support asks that Σ α(a)·(log p(c | a) + log Z(a)) = 0. These
    linear equations in log Z have a solution if every combination that cancels log Z holds.
    """
    found = [(c, alpha) for c, support in enumerate(supports) for alpha in form.relations(support)]
    rows = [[fmpq(alpha.get(a, 0)) for a in form.scope] for _, alpha in found]
    return [
        [
            (found[i][0], a, times * n)
            for i, times in weights.items()
            for a, n in found[i][1].items()
        ]
        for weights in (linear.dependencies(rows) if rows else ())
    ]


@lru_cache(maxsize=256)
def face_form(phi: Matrix, scope: tuple[int, ...]) -> LogLinear:
    """Face models: exp of an affine function of φ on a face of conv φ(scope), and 0 off it."""
    vectors = linear.lifted(phi)
    relations = LogLinear(vectors, scope, ()).relations(scope)
    equations = [tuple(fmpq(alpha.get(a, 0)) for a in scope) for alpha in relations]
    # The affine functions that are ≥ 0 on the polytope form a cone, with a ray for each facet.
    facets = (
        frozenset(a for a, value in zip(scope, ray, strict=True) if value == ZERO)
        for ray in cones.extreme_rays(equations, len(scope))
    )
    return LogLinear(vectors, scope, tuple(facets))


@lru_cache(maxsize=256)
def product_form(family: InteractionFamily) -> LogLinear:
    """Π w_T(c) over the T ∈ H with T ⊆ S. Where w_T(c) = 0, c is left at the S that lack T."""
    subsets = tuple(range(1 << family.factors))
    lacking = (frozenset(s for s in subsets if t & s != t) for t in family.attributes)
    return LogLinear(family.phi, subsets, tuple(lacking))
