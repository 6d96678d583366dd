"""What the instances of a size cover, in words."""

from cmm_props.claims.catalogue import is_symmetric
from cmm_props.errors import counted
from cmm_props.model.cases.kinds import AffineExtrapolation, Interaction, Transport, Triple
from cmm_props.properties.claim import Claim
from cmm_props.smt.instances import Size, keeps

SCALAR_PHI = "φ is a scalar with values in {−1, 0, 1, 2}"


def attributes_text(claim: Claim, count: int) -> str:
    return counted(count, "factor" if claim.kind is Interaction else "attribute")


def fixed_text(claim: Claim) -> str:
    """What no instance varies in full, whatever its size."""
    parts = ["B is the identity, and the class holds only the models' own kernels"]
    if keeps(claim, "unrestricted"):
        parts = ["the rows of B are the models' laws, and 𝒦 holds only their own mixings"]
    if claim.kind is AffineExtrapolation:
        parts.append(SCALAR_PHI)
    return "; ".join(parts)


def scope_of(claim: Claim, size: Size) -> str:
    kind, up_to = claim.kind, " up to relabelling" if is_symmetric(claim) else ""
    concepts, features = counted(size.concepts, "concept"), counted(size.features, "feature")
    parts = [
        f"{concepts}, {attributes_text(claim, size.attributes)} and {features}",
        "all real weights ν, null atoms included",
        "all real concept laws and mixings K of each model",
    ]
    if issubclass(kind, Transport):
        parts.append(f"every τ{up_to}")
    if kind is Triple or keeps(claim, "group"):
        parts.append("every 𝔊")
    if kind is Interaction:
        parts.append(f"every H, A_o, A_ex and anchor{up_to}")
    else:
        parts.append(f"every A_o, A_ex and anchor{up_to}")
    return "; ".join(parts)
