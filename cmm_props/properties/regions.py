"""The regions of an equivalence: both sides true, both false, and the near misses between."""

from collections.abc import Callable, Sequence
from typing import Any

from cmm_props.arithmetic.statements import constant
from cmm_props.model.cases.kinds import Pair, Transport
from cmm_props.model.cases.relations import feature_equivalent
from cmm_props.model.transitions.groups import NamedGroup
from cmm_props.properties.claim import Region
from cmm_props.properties.judgements import Judgement

TINY = 1e-12
"""Below this, a difference is one that floats with an ordinary tolerance would miss."""


def attributes_off(judgement: Judgement, side: str) -> list[int]:
    verdict = judgement.side(side)
    return [] if verdict.truth else [a for a in verdict.parts if verdict.parts[a].truth is False]


def equivalence_regions(side: str, scope: Callable[[Any], Sequence[int]]) -> tuple[Region, ...]:
    """Regions for a claim whose sides agree, read from `side`: a `for_each` that it has named.

    `scope(case)` is the attributes at which that side is free to fail.
    """

    def both_true(judgement: Judgement) -> bool:
        return bool(judgement.side(side)) and bool(scope(judgement.case))

    def tiny_gap(judgement: Judgement) -> bool:
        return are_tiny(judgement, attributes_off(judgement, side))

    def are_tiny(judgement: Judgement, off: list[int]) -> bool:
        parts = judgement.side(side).parts
        gaps = (parts[a].evidence.residual for a in off)
        return bool(off) and all(gap is not None and gap < TINY for gap in gaps)

    def near_miss(judgement: Judgement) -> bool:
        off = attributes_off(judgement, side)
        return len(off) == 1 < len(scope(judgement.case)) or are_tiny(judgement, off)

    def both_false(judgement: Judgement) -> bool:
        return not judgement.side(side) and not near_miss(judgement)

    def curved(judgement: Judgement) -> bool:
        case = judgement.case
        assert isinstance(case, Transport)
        flat = constant(case.space, lambda c: case.tau.log_r(case.space, c))
        return both_true(judgement) and judgement.truth(flat) is False

    return (
        Region("both-true", both_true, share=3),
        Region("both-false", both_false, share=3),
        Region("near-miss", near_miss),
        Region("tiny-gap", tiny_gap),
        Region("curved", curved, share=0, needs="curved"),
    )


def differ_outside(judgement: Judgement, inside: Sequence[int]) -> bool:
    """The features differ at some other attribute, so M′ is no transported copy of M."""
    case = judgement.case
    assert isinstance(case, Pair)
    rest = [a for a in range(case.attributes.count) if a not in inside]
    return judgement.truth(feature_equivalent(case.model, case.other, rest)) is False


def leaves_groups(judgement: Judgement, *groups: str) -> bool:
    """Two observed laws differ, and the τ that relates the mixings is in none of these groups."""
    case = judgement.case
    assert isinstance(case, Pair)
    return len({case.model.indexing[a] for a in case.observed}) > 1 and any(
        all(judgement.truth(NamedGroup(group).contains(tau)) is False for group in groups)
        for tau in case.model.mixing.transitions_to(case.other.mixing, case.space)
    )


TWISTED = Region(
    "twisted",
    lambda j: leaves_groups(j, "affine", "componentwise"),
    least_attributes=2,
    least_dim=3,
)
"""Where an identity is more than a consequence of identifiability, which then fails."""
