"""False: models of one class that agree on A_o are related by whichever 𝔊 one names.

Theorem 1 gives a transition, and puts it in 𝔊 only if all the valid ones lie there. A second model
that `identifiability` finds is a counterexample, for its class and its group.
"""

from cmm_props.arithmetic.statements import Statement, fact, named
from cmm_props.claims import premises as p
from cmm_props.model.cases.kinds import Pair
from cmm_props.model.cases.relations import equivalent_up_to
from cmm_props.properties.claim import REFUTED, Claim


def related_by_the_group(case: Pair) -> Statement:
    if case.group is None:
        return fact(True, "the case has no 𝔊")
    return named("M ~𝔊 M′", equivalent_up_to(case.group, case.model, case.other, case.observed))


IDENTIFIABLE = Claim(
    id="identifiable",
    brief="every class is identifiable up to any group",
    summary="Models of one class that agree on A_o are related by 𝔊, whatever the group",
    kind=Pair,
    given=(p.in_class, p.observed_nonempty, p.feature_equivalent, p.group),
    premises=(p.blackwell,),
    conclusion=related_by_the_group,
    families=("gaussian", "tilt", "ica", "perturbation", "concept-conditioned"),
    expected=REFUTED,
)
