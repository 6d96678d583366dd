"""False: (i) ⇔ (ii) of Theorem 2, with the factor r left out of (ii).

τ moves masses, and a density is a mass divided by ν. So densities move with τ only where τ keeps
ν. The rigid motions of the family `tilt` do, and it has no counterexample.
"""

from cmm_props.arithmetic.statements import (
    Statement,
    almost_everywhere,
    equal,
    for_each,
    iff,
    labelled,
    named,
)
from cmm_props.claims.theorem_2 import THM2, laws
from cmm_props.model.cases.kinds import Transport
from cmm_props.properties.claim import REFUTED


def densities_without_r(case: Transport) -> Statement:
    """p′(c | a) = p(τ(c) | a) for every a in A′ and ν-almost every c."""
    model, other, tau = case.model, case.other, case.tau
    moved = for_each(
        case.observed,
        lambda a: almost_everywhere(
            case.space, lambda c: equal(other.log_density(c, a), model.log_density(tau(c), a))
        ),
    )
    left, right = "p′({c} | {a})", "p(τ({c}) | {a})"
    if case.space.weights is None:
        left, right = f"log {left}", f"log {right}"
    return labelled(moved, left, right, tau=tau)


def equivalent(case: Transport) -> Statement:
    return iff(named("(i)", laws(case)), named("(ii) without r", densities_without_r(case)))


THM2_NO_JACOBIAN = THM2.edited(
    "thm2-no-jacobian",
    brief="thm2 without the Jacobian",
    summary="Transport of laws ⇔ the density identity with r left out",
    symmetric=True,
    conclusion=equivalent,
    regions=(),
    families=("finite", "gaussian", "warped"),
    expected=REFUTED,
)
