"""False: preserved potentials alone give (i) of Theorem 2.

A potential is a ratio of two densities, so it does not see a factor that all the densities share.
The density identity at the anchor is what fixes that factor.
"""

from cmm_props.arithmetic.statements import named
from cmm_props.claims import premises as p
from cmm_props.claims.theorem_2 import THM2, laws
from cmm_props.properties.claim import REFUTED

THM2_NO_ANCHOR = THM2.edited(
    "thm2-no-anchor",
    brief="thm2 without the anchor identity",
    summary="Preserved potentials alone give the transport of laws",
    symmetric=True,
    add=[p.potentials_preserved],
    conclusion=lambda case: named("(i)", laws(case)),
    regions=(),
    families=("finite", "gaussian", "tilt", "warped"),
    expected=REFUTED,
)
