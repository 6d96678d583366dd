"""The sets of cases that enumeration covers, and their exact description."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from cmm_props.claims.catalogue import is_symmetric
from cmm_props.errors import counted
from cmm_props.model.cases.kinds import AffineExtrapolation, Case, Interaction, Triple
from cmm_props.shrinking.enumeration import COORDINATES, Enumerator, Unsettled

ATTEMPTED = ((1, 1), (1, 2), (2, 1), (2, 2), (3, 1))
"""The sizes that are enumerated, as far as the budget goes, when drawing finds nothing."""


def _up_to(count: int, noun: str) -> str:
    return f"at most {counted(count, noun)}" if count > 1 else counted(count, noun)


@dataclass(frozen=True)
class Scope:
    sizes: Sequence[tuple[int, int]]
    """(concepts, attributes) in order. For each number of concepts, the attributes run from 1."""
    features: int

    def first(self, enumerator: Enumerator) -> Case | None:
        """The first counterexample of the least size, or None. May be `Unsettled`."""
        for size in self.sizes:
            # The costliest first, so that little is spent on a scope that cannot be finished.
            for features in range(self.features, 0, -1):
                if (case := enumerator.first(*size, features)) is not None:
                    return case
        return None

    def require_affordable(self, enumerator: Enumerator) -> None:
        for size in self.sizes:
            enumerator.require_affordable(*size, self.features)

    def text(self, enumerator: Enumerator) -> str:
        kind = enumerator.claim.kind
        noun = "factor" if kind is Interaction else "attribute"
        sizes = " or ".join(
            f"{counted(concepts, 'concept')} and {_up_to(count, noun)}"
            for concepts, count in dict(self.sizes).items()
        )
        parts = [
            sizes,
            _up_to(self.features, "feature"),
            f"denominators up to {enumerator.denominators} in ν (of total 1), Q̄ and K",
            "B made of the laws, 𝒦 of the models' kernels, and 𝒬 of theirs or unrestricted",
        ]
        if kind is AffineExtrapolation:
            parts.append(f"φ and φ′ with one coordinate, in {set(COORDINATES)}")
        if kind in (Triple, Interaction):
            parts.append("A_ex = A")
        if enumerator.relabelled and not is_symmetric(enumerator.claim):
            parts.append("one labelling of each, which is enough if the claim names no index")
        cases = "every case, up to relabelling," if enumerator.relabelled else "every case"
        return f"{cases} with {'; '.join(parts)}"


def below(case: Case) -> list[Scope]:
    """Scopes of the cases with fewer concepts, or as many and fewer attributes. The widest is last.

    The first allows as many attributes and features as the case itself has.
    """
    concepts, attributes, features, *_ = case.size().values()

    def scope(most: int, features: int) -> Scope:
        sizes = [(k, n) for k in range(1, concepts + 1) for n in range(1, most + 1)]
        return Scope([size for size in sizes if size < (concepts, attributes)], features)

    return [scope(attributes, features), scope(max(attributes, 2), max(features, 2))]


def smallest_sizes(enumerator: Enumerator) -> tuple[Case | None, Scope | None]:
    """A counterexample among the smallest cases if one is found, and a scope that holds none."""
    cleared = None
    enumerator.ration()
    for count in range(1, len(ATTEMPTED) + 1):
        scope = Scope(ATTEMPTED[:count], features=2)
        try:
            if (case := scope.first(enumerator)) is not None:
                return case, None
        except Unsettled:
            with suppress(Unsettled):  # one feature is far cheaper, and may yet give a case
                return Scope(scope.sizes, features=1).first(enumerator), cleared
            break
        cleared = scope
    return None, cleared
