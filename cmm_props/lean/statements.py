"""The names that the catalogue's claims and their parts have in the Lean development.

A part is known by what it is and never by its id, which a user's claim may reuse.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from cmm_props.claims.catalogue import claims
from cmm_props.lean.development import homes
from cmm_props.properties.claim import Claim, Premise

CONCLUSIONS = {
    "prop1": "equivalence_relation",
    "thm1": "identifiable",
    "thm1-covering": "identifiable",
    "thm2": "three_conditions_agree",
    "thm2-no-anchor": "laws_agree",
    "thm2-no-jacobian": "laws_iff_densities_without_r",
    "thm3": "features_iff_potentials",
    "unrestricted-indexing": "features_agree",
    "thm4": "potentials_agree",
    "thm4-linear-span": "potentials_agree",
    "cor1": "agree_on_every_subset",
    "cor1-no-closure": "agree_on_every_subset",
    "thm2-dominated": "laws_iff_densities",
    "thm2-mixture-anchor": "laws_iff_mixture_anchor",
    "thm2-extended-ratios": "laws_iff_extended_ratios",
    "thm3-covering": "features_iff_observed_ratios",
    "thm3-one-anchor": "features_iff_anchor_ratios",
    "thm4-zeros": "laws_agree_on_targets",
    "thm4-faces": "laws_agree_on_targets",
    "thm4-faces-per-target": "laws_agree_in_face_hull",
    "cor1-zeros": "agree_on_every_subset",
    "cor1-zeros-subsets": "features_agree",
    "cor1-zeros-hull": "features_agree",
    "do-composition": "agree_at_the_combination",
    "do-composition-shared": "agree_at_the_combination",
}
"""The claims that Lean states for all sizes."""


class NotStated(Exception):
    """Lean cannot be given this statement, for the reason in the message."""


@dataclass(frozen=True)
class Proposition:
    """A statement about one case."""

    text: str
    verdict: str = ""
    """A term of type `Verdict (text)`. Without one, the statement is decidable."""
    remark: str = ""
    written_out: bool = False
    """Python wrote it out for this case, so Lean sees neither its loops nor its branches."""

    def proof(self, truth: bool) -> str:
        if not self.verdict:
            return "by decide +kernel"
        return f"({self.verdict}).{'holds' if truth else 'fails'} (by decide +kernel)"


def _underscored(id: str) -> str:
    return id.replace("-", "_")


@cache
def _names() -> list[tuple[object, str]]:
    found: list[tuple[object, str]] = []
    for id, conclusion in CONCLUSIONS.items():
        found.append((claims()[id].conclusion, conclusion))
        found += [(premise, _underscored(premise.id)) for premise in claims()[id].kept]
    return found


def part_name(part: object) -> str | None:
    return next((name for known, name in _names() if known is part), None)


def is_stated(claim: Claim) -> bool:
    """Whether this is one of Lean's claims, with at most some premises dropped."""
    return claim.id in CONCLUSIONS and claim.comes_from(claims()[claim.id])


def strings(ids: Iterable[str]) -> str:
    return "[" + ", ".join(f'"{id}"' for id in ids) + "]"


def is_causal(part: object) -> bool:
    """Whether Lean states this part of a `CausalCase`, which has mechanisms besides."""
    return homes().get(part_name(part) or "") == "ClaimsCausal"


def claim_name(claim: Claim) -> str:
    assert is_stated(claim)
    return _underscored(claim.id)


def dropping(claim: Claim, term: str) -> str:
    return f"{term}.without {strings(claim.dropped)}" if claim.dropped else term


def claim_term(claim: Claim, field: str) -> str:
    term = dropping(claim, claim_name(claim))
    return f"({term} : {'Causal' if is_causal(claim.conclusion) else ''}Claim {field})"


def same_parts(claim: Claim) -> str:
    """Has Lean confirm that its claim has just the premises and the conclusion of this one."""
    lifted = [x for x in claim.kept if is_causal(claim.conclusion) and not is_causal(x)]
    premises = ", ".join(f"{part_name(x)}{' (F := F)' if x in lifted else ''}" for x in claim.kept)
    return (
        f"example {{F : Type}} [OrderedField F] : {claim_term(claim, 'F')} =\n"
        f"    ⟨[{premises}], {part_name(claim.conclusion)}⟩ := rfl"
    )


def stated(part: object, case: str) -> Proposition | None:
    """A premise or a conclusion of Lean's claims, on the Lean case of this name."""
    if (name := part_name(part)) is None:
        return None
    subject, given = [f"{case}.causal"] * 2 if is_causal(part) else (case, f"{case}.certificate")
    holds = ".holds" if isinstance(part, Premise) else ""
    return Proposition(f"{name}{holds} {subject}", f"Check.{name} {given}")


def well_formed(case: str, *, causal: bool) -> Proposition:
    text, verdict = f"{case}.WellFormed", f"Check.well_formed {case}.certificate"
    if causal:
        text += f" ∧ {case}.causal.IsCausal"
        verdict = f"Verdict.and ({verdict}) (Check.is_causal {case}.causal)"
    return Proposition(text, verdict)
