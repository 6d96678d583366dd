"""Concept spaces with their reference measure ν."""

from typing import TypeAlias

from flint import fmpq

from cmm_props.arithmetic import linear
from cmm_props.arithmetic.base import Point
from cmm_props.arithmetic.rationals import ZERO, Matrix, Vector, show
from cmm_props.errors import InputError
from cmm_props.model.caching import cached_property
from cmm_props.model.notation import euclidean_text, range_text, text
from cmm_props.model.values import Value

Concept: TypeAlias = int | Point
"""What `almost_everywhere` ranges over: the index of an atom, or a point of ℝᵏ."""


class Atoms(Value):
    """A finite set of concepts 0, 1, …, with a weight each. An atom of weight 0 is null."""

    weights: Vector

    def validate(self) -> None:
        if not any(self.weights) or min(self.weights) < 0:
            raise InputError(f"ν = {show(self.weights)} needs weights ≥ 0, not all of them 0")

    @property
    def dim(self) -> int:
        return len(self.weights)

    @cached_property
    def carrier(self) -> tuple[int, ...]:
        """The atoms of positive weight. A solver's unknown weight is positive."""
        return tuple([c for c, x in enumerate(self.weights) if type(x) is not fmpq or x])

    def as_text(self) -> str:
        return f"{range_text(self.dim)} with ν = {text(self.weights)}"

    @property
    def null_atoms(self) -> list[int]:
        """Those of weight 0. A solver's term is never among them."""
        return [c for c, weight in enumerate(self.weights) if type(weight) is fmpq and not weight]


class Euclidean(Value):
    """ℝ^dim with Lebesgue measure."""

    dim: int

    def validate(self) -> None:
        if self.dim < 1:
            raise InputError(f"the dimension must be at least 1, not {self.dim}")

    @property
    def weights(self) -> None:
        return None

    def as_text(self) -> str:
        return euclidean_text(self.dim)


Space: TypeAlias = Atoms | Euclidean


def require_stochastic(rows: Matrix, name: str, width: int | None = None) -> None:
    height, found = linear.shape(rows, name)
    if height == 0:
        raise InputError(f"the {name} has no rows")
    if width is not None and found != width:
        raise InputError(f"the {name} has rows of {found} entries, where {width} are needed")
    for row in rows:
        masses = [x for x in row if x]
        if sum(masses, ZERO) != 1 or min(masses) < 0:
            fault = f"sums to {sum(row)}" if sum(row) != 1 else "has a negative entry"
            raise InputError(f"the {name} is not stochastic: its row {show(row):.200} {fault}")
