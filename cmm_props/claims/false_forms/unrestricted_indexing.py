"""False: agreement on A_o extends to A_ex whatever the indexing map (§4).

Without a structure that ties unseen attributes to observed ones, nothing constrains them. This is
why Theorem 4 asks for affine potentials.
"""

from cmm_props.arithmetic.statements import named
from cmm_props.claims import premises as p
from cmm_props.claims.theorem_3 import features_agree
from cmm_props.model.cases.kinds import Pair
from cmm_props.properties.claim import REFUTED, Claim

UNRESTRICTED_INDEXING = Claim(
    id="unrestricted-indexing",
    brief="any indexing extrapolates",
    summary="With any indexing map allowed, agreement on A_o extends to A_ex",
    symmetric=True,
    kind=Pair,
    given=(p.in_class, p.unrestricted, p.observed_nonempty, p.feature_equivalent),
    premises=(p.common_support, p.blackwell, p.observed_subset),
    conclusion=lambda case: named("features agree on A_ex", features_agree(case)),
    families=("finite", "gaussian", "tilt", "warped"),
    expected=REFUTED,
)
