"""False: Theorem 4 with the linear span of φ(A_o) in place of its affine hull.

Potentials are linear in the contrasts φ(a) − φ(a₀), and a combination of the φ(a) is the same
combination of contrasts only if its weights sum to 1.
"""

from cmm_props.arithmetic.statements import Statement, for_each, in_hull
from cmm_props.claims.theorem_4 import THM4
from cmm_props.model.cases.kinds import AffineExtrapolation
from cmm_props.properties.claim import REFUTED, premise


@premise("linear-span")
def linear_span(case: AffineExtrapolation) -> Statement:
    """φ(A_ex) lies in the linear span of φ(A_o)."""
    seen = [case.phi[a] for a in case.observed]
    return for_each(case.attributes.targets, lambda a: in_hull(case.phi[a], seen, "linear"))


THM4_LINEAR_SPAN = THM4.edited(
    "thm4-linear-span",
    brief="thm4 with the linear span for the hull",
    summary="Potentials affine in φ extend from A_o to the linear span of φ(A_o)",
    symmetric=True,
    drop=["hull"],
    add=[linear_span],
    regions=(),
    families=("finite", "gaussian", "tilt"),
    expected=REFUTED,
)
