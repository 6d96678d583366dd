"""What the instances of a size cover, in words, with all that they fix."""

from cmm_props.certificates.proofs.instances import Size, keeps, reads_extended
from cmm_props.claims.claim import Claim
from cmm_props.model.cases import AffineExtrapolation, Interaction, Transport, Triple

PHI_VALUES = "with values in {−1, 0, 1, 2}"
CLASS = "B is the identity, and the class holds only the models' own kernels"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def attributes_text(claim: Claim, count: int) -> str:
    return counted(count, "factor" if claim.kind is Interaction else "attribute")


def scope_of(claim: Claim, size: Size) -> str:
    kind, up_to = claim.kind, " up to relabelling" * claim.symmetric
    concepts, features = counted(size.concepts, "concept"), counted(size.features, "feature")
    parts = [
        f"{concepts}, {attributes_text(claim, size.attributes)} and {features}",
        "all real weights ν, null atoms included",
        "all real concept laws and mixings K of each model",
    ]
    fixed = CLASS
    if issubclass(kind, Transport):
        parts.append(f"every τ in Aut_ν{up_to}")
    if kind is Triple or keeps(claim, "group"):
        parts.append(f"every {'subgroup' if keeps(claim, 'group') else 'subset'} 𝔊 of Aut_ν")
    if kind is Interaction:
        parts.append("every H" + " and A_o" * (not keeps(claim, "all-observed")))
        fixed += "; A_ex is every subset, and the anchor is the first observed one"
    else:
        parts.append(f"every A_o{', A_ex' * reads_extended(claim)} and anchor{up_to}")
        fixed += "; A_ex is every attribute" * (not reads_extended(claim))
    if kind is AffineExtrapolation:
        other = " and φ′" * (not keeps(claim, "shared-phi"))
        parts.append(f"every scalar φ{other} {PHI_VALUES}")
    return f"{'; '.join(parts)}. Fixed: {fixed}"
