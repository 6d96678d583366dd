"""What a route reports."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Symmetries:
    """The transitions that keep a model in its class, among those that one route can see."""

    route: str
    """`enumerate`, `linearise` or `refit`."""
    scope: str
    """What was searched. Nothing is claimed beyond it."""
    grade: str
    """`exact` or `certified`. It is `undecided` if the scope may hold more than was found."""
    group: str | None
    members: tuple[Any, ...] = field(repr=False)
    """Valid permutations, a basis of the valid vector fields, or the transitions that fit."""
    outside: tuple[Any, ...] = field(repr=False)
    """The members that are not in the group. With no group, none is."""
    undecided: tuple[Any, ...] = field(default=(), repr=False)
    """Transitions that `refit` could neither fit nor rule out."""

    @property
    def found(self) -> int:
        return len(self.members)

    @property
    def inside(self) -> int:
        return len(self.members) - len(self.outside)

    @property
    def rigid(self) -> bool | None:
        """Whether the scope holds nothing valid outside the group. None if that is not decided."""
        if self.outside:
            return False
        return None if self.group is None or self.grade == UNDECIDED else True

    def __str__(self) -> str:
        found = f"dimension {self.found}" if self.route == "linearise" else f"{self.found} valid"
        if self.group is not None:
            found += f", of which {self.inside} {self.group}"
        if self.undecided:
            found += f", and {len(self.undecided)} undecided"
        return f"{self.route}: {found} ({self.grade})\nscope: {self.scope}"


UNDECIDED = "undecided"
