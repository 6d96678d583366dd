"""Attribute sets: A_o ⊆ A_ex ⊆ A, an anchor a₀, a representation φ, and interaction families H."""

from collections.abc import Iterable
from typing import Self

from cmm_props.arithmetic import linear
from cmm_props.arithmetic.rationals import ONE, ZERO, Matrix, show
from cmm_props.errors import InputError
from cmm_props.model.caching import cached_property
from cmm_props.model.values import Value

MAX_FACTORS = 10


class AttributeSet(Value):
    """The attributes 0, …, count − 1, and the roles that they play."""

    count: int
    observed: tuple[int, ...]
    extended: tuple[int, ...]
    anchor: int
    phi: Matrix | None = None
    """A row for each attribute."""
    lax: bool = False
    """Allows a₀ ∉ A_o and A_o ⊄ A_ex, for cases that drop those premises."""

    def validate(self) -> None:
        for a in (self.anchor, *self.observed, *self.extended):
            if not 0 <= a < self.count:
                role = "the anchor" if a == self.anchor else "attribute"
                raise InputError(f"{role} {a} is outside the set 0, …, {self.count - 1}")
        observed, extended = set(self.observed), set(self.extended)
        if not self.lax and self.anchor not in observed:
            raise InputError(
                f"the anchor {self.anchor} is outside the observed set {show(self.observed):.200}"
            )
        if not self.lax and not observed <= extended:
            raise InputError(f"the observed attribute {min(observed - extended)} is not extended")
        if self.phi is not None and linear.shape(self.phi, "representation φ")[0] != self.count:
            raise InputError(f"φ has {len(self.phi)} rows, for {self.count} attributes")
        self.normalise(
            observed=tuple(sorted(observed)),
            extended=tuple(sorted(extended)),
            lax=self.anchor not in observed or not observed <= extended,
        )

    @property
    def targets(self) -> tuple[int, ...]:
        """A_ex ∖ A_o."""
        observed = set(self.observed)
        return tuple(a for a in self.extended if a not in observed)


class LabelledAttributeSet(AttributeSet, kw_only=True):
    """Attributes that are the conditions of an experiment."""

    labels: tuple[str, ...]

    def validate(self) -> None:
        if len(self.labels) != self.count:
            raise InputError(f"there are {len(self.labels)} labels, for {self.count} attributes")
        super().validate()


class InteractionFamily(Value):
    """A non-empty family H of subsets of the factors 0, …, factors − 1.

    The attribute of a subset S is the number Σ 2^i over i ∈ S.
    """

    factors: int
    sets: tuple[tuple[int, ...], ...]

    def validate(self) -> None:
        if not 0 <= self.factors <= MAX_FACTORS:
            raise InputError(f"H needs 0 to {MAX_FACTORS} factors, not {self.factors}")
        if not self.sets:
            raise InputError("H must not be empty")
        for subset in self.sets:
            if not all(0 <= i < self.factors for i in subset):
                raise InputError(f"{show(subset):.60} is not a set of the {self.factors} factors")
        self.normalise(sets=tuple(map(self.subset, self.attributes)))

    @classmethod
    def of_attributes(cls, factors: int, attributes: Iterable[int]) -> Self:
        return cls(factors, tuple(map(cls.subset, attributes)))

    @staticmethod
    def subset(attribute: int) -> tuple[int, ...]:
        return tuple(i for i in range(attribute.bit_length()) if attribute >> i & 1)

    @cached_property
    def attributes(self) -> tuple[int, ...]:
        """The members of H, as attributes."""
        return tuple(sorted({sum(1 << i for i in set(subset)) for subset in self.sets}))

    @cached_property
    def phi(self) -> Matrix:
        """φ_H(S) = (1{T ⊆ S}) over T ∈ H, for every subset S."""
        members = self.attributes
        return tuple(
            tuple(ONE if t & s == t else ZERO for t in members) for s in range(1 << self.factors)
        )

    def is_downward_closed(self) -> bool:
        members = set(self.attributes)
        return all(t ^ (1 << i) in members for t in members for i in self.subset(t))
