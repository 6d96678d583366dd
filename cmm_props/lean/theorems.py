"""The claims that the Lean development proves for all finite sizes, and a file for each."""

from typing import NamedTuple

from cmm_props.lean.development import comment, standalone
from cmm_props.lean.source import HOW_TO_CHECK
from cmm_props.lean.statements import (
    claim_term,
    is_causal,
    is_stated,
    same_parts,
    stated,
    strings,
    well_formed,
)
from cmm_props.printing.description import title
from cmm_props.properties.claim import Claim


class Theorem(NamedTuple):
    claim: str
    name: str
    unused: tuple[str, ...] = ()
    """The premises that it does without."""
    instance: str = "positive"
    """A case of `Instances*.lean` that meets every premise of the claim."""
    general: str = ""
    """The file of `General/` that proves it on any measurable spaces, under the same name."""


_MIXING = ("blackwell", "mixing-related")
_ROLES = ("anchor-observed", "observed-subset")
_SHAPE_OF_H = ("downward-closed", "contains-empty")

THEOREMS = (
    Theorem("prop1", "prop1_holds", general="Proposition1"),
    Theorem("thm1", "thm1_holds", general="Theorem1"),
    Theorem("thm1-covering", "thm1_covering_holds", ("observed-nonempty",), "patchy", "Theorem1"),
    Theorem("thm2", "thm2_holds", general="Theorem2"),
    Theorem("thm3", "thm3_holds", ("observed-subset",), general="Theorem3"),
    Theorem("thm4", "thm4_holds", _MIXING, general="Theorem4"),
    Theorem("cor1", "cor1_holds", ("contains-empty",), general="Corollary1"),
    Theorem("cor1", "cor1_no_closure_holds", ("downward-closed",), general="Corollary1"),
    Theorem("cor1-no-closure", "cor1_no_closure_holds", general="Corollary1"),
    Theorem("thm2-dominated", "thm2_dominated_holds", (), "patchy"),
    Theorem("thm2-mixture-anchor", "thm2_mixture_anchor_holds", (), "patchy"),
    Theorem("thm3-covering", "thm3_covering_holds", _ROLES, "patchy"),
    Theorem("thm4-faces", "thm4_faces_holds", _MIXING + _ROLES, "doses"),
    Theorem("thm4-faces-per-target", "thm4_faces_per_target_holds", _MIXING + _ROLES, "doses"),
    Theorem("cor1-zeros", "cor1_zeros_holds", ("contains-empty",), "sparse"),
    Theorem("cor1-zeros", "cor1_zeros_without_closure", ("downward-closed",), "sparse"),
    Theorem("cor1-zeros-subsets", "cor1_zeros_subsets_holds", _SHAPE_OF_H, "sparse"),
    Theorem("do-composition", "do_composition_holds", (), "chain"),
)


def theorem_for(claim: Claim) -> Theorem | None:
    """A theorem that gives this very claim, if the development has one."""
    fitting = (x for x in THEOREMS if x.claim == claim.id and {*claim.dropped} <= {*x.unused})
    return next(fitting, None) if is_stated(claim) else None


def holds_term(claim: Claim, found: Theorem) -> str:
    """The claim's proof, from a theorem that may do without more of its premises."""
    if claim.dropped:
        return f"Claim.Holds.keeping (many := {strings(found.unused)}) {found.name} (by decide)"
    if found.unused:
        return f"Claim.Holds.whole (ids := {strings(found.unused)}) {found.name}"
    return found.name


def proof(claim: Claim) -> str:
    found, causal = theorem_for(claim), is_causal(claim.conclusion)
    assert found is not None
    holds, sample = holds_term(claim, found), found.instance
    parts = (stated(premise, sample) for premise in claim.kept)
    met = "".join(f"\n    {part.proof(True)}," for part in parts if part)
    return f"""\
/-! # The theorem -/

-- Its premises and its conclusion, by their names above.
{same_parts(claim)}

theorem has_instance : {claim_term(claim, "Rat")}.HasInstance :=
  ⟨{sample}{".causal" if causal else ""},
    {well_formed(sample, causal=causal).proof(True)},{met}
    trivial⟩

theorem proved :
    (∀ (F : Type) [OrderedField F], {claim_term(claim, "F")}.Holds) ∧
    {claim_term(claim, "Rat")}.HasInstance :=
  ⟨fun _ _ => {holds}, has_instance⟩

#print axioms proved
"""


def theorem_source(claim: Claim) -> str:
    heading = comment(
        f"A proof of {title(claim.id, claim.dropped)}, for all finite sizes and any ordered field.",
        f"The claim: {claim.summary}",
        "",
        "The definitions and the claims come first, and the theorem last. The proofs between them",
        "need no reading.",
        "",
        *HOW_TO_CHECK,
    )
    return standalone(heading, proof(claim))
