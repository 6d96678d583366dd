"""Paired models are outside Definition 6, whatever ν is. Theorem 1's conclusion survives.

The laws of (U, ρU) for two affine maps ρ are mutually singular, so they have no common support.
Each first half has full support, though, and that is enough to recover g⁻¹∘g′.
"""

from typing import Any

from cmm_props.arithmetic.statements import Statement, equal, fact, for_each, labelled, named
from cmm_props.claims import premises as p
from cmm_props.claims import theorem_1
from cmm_props.claims.theorem_3 import features_agree
from cmm_props.families.group_action import Representations
from cmm_props.model.cases.kinds import Pair
from cmm_props.properties.claim import REFUTED, Claim, Region, premise
from cmm_props.properties.judgements import Judgement
from cmm_props.properties.regions import differ_outside

PAIRED = ("sparse-shift", "group-action")


def same_null_sets(case: Pair) -> Statement:
    """Every law of M lives on the graph that the law at a₀ lives on."""
    laws: Any = case.model.laws
    graphs = [(law.move.matrix, law.move.shift) for law in laws]
    alike = for_each(range(len(graphs)), lambda a: equal(graphs[a], graphs[case.anchor]))
    sides = labelled(alike, "a coefficient of ρ at this attribute", "that of ρ at a₀")
    return named("the laws of M live on one graph of ρ", sides)


PAIRED_COMMON_SUPPORT = Claim(
    id="paired-common-support",
    brief="paired models have common support",
    summary="Some ν gives the laws of a paired model common support (Definition 6)",
    kind=Pair,
    given=(p.in_class,),
    conclusion=same_null_sets,
    families=PAIRED,
    expected=REFUTED,
)

THM1_PAIRED = Claim(
    id="thm1-paired",
    brief="thm1 for paired models",
    summary="Paired models have the transition of Theorem 1, though they lack common support",
    kind=Pair,
    given=(p.in_class, p.observed_nonempty, p.blackwell, p.feature_equivalent),
    conclusion=theorem_1.identifiable,
    regions=(
        Region("several-observed", lambda j: len(j.case.observed) > 1, least_attributes=2),
        Region(
            "differs-unobserved", lambda j: differ_outside(j, j.case.observed), least_attributes=2
        ),
    ),
    families=PAIRED,
)


@premise("generated")
def generated(case: Pair) -> Statement:
    """A_ex lies in the subgroup that A_o generates."""
    group = case.model_class.indexings
    if not isinstance(group, Representations):
        return fact(False, "the attributes are not a group")
    return fact(set(case.extended) <= set(group.generated(case.observed)))


def _new_element(judgement: Judgement) -> bool:
    return any(judgement.case.attributes.targets)  # the identity is 0


GROUP_ACTION_EXTRAPOLATION = Claim(
    id="group-action-extrapolation",
    brief="agreement extends to the generated subgroup",
    summary="Feature equivalence on some group elements extends to the subgroup that they generate",
    kind=Pair,
    given=(p.in_class, p.observed_nonempty, p.blackwell, p.feature_equivalent),
    premises=(generated,),
    conclusion=lambda case: named("features agree on A_ex", features_agree(case)),
    regions=(
        Region("new-element", _new_element, least_attributes=3),
        Region("differs-outside", lambda j: differ_outside(j, j.case.extended), least_attributes=2),
    ),
    families=("group-action",),
)
