"""One self-contained Lean 4 file for a finite witness."""

import re

from cmm_props.claims.premises import unrestricted
from cmm_props.errors import Unsupported
from cmm_props.lean import consequences
from cmm_props.lean.certificates import certificate
from cmm_props.lean.conjectures import is_decidable, wrapped
from cmm_props.lean.data import Data
from cmm_props.lean.development import comment, standalone
from cmm_props.lean.statements import (
    NotStated,
    Proposition,
    claim_term,
    is_causal,
    is_stated,
    part_name,
    stated,
    well_formed,
)
from cmm_props.lean.tracing import traced
from cmm_props.lean.translation.interpreter import translated
from cmm_props.model.cases.kinds import Case
from cmm_props.printing.description import size_text, title
from cmm_props.properties.claim import Claim
from cmm_props.witnesses.verification import Verification

HOW_TO_CHECK = (
    "Written by cmm-props. Check it with `lean FILE`, which must report no error, and no axiom",
    "other than propext, Classical.choice and Quot.sound.",
)
_WRITTEN_OUT = "NOT CHECKED: the loops and branches by which Python wrote out {} for this case."


def _name(id: str, taken: dict[str, str]) -> str:
    name = "_".join(["premise", *re.findall(r"[A-Za-z0-9]+", id)])
    while name in taken:
        name += "'"
    return name


def _translated(claim: Claim, part: object, data: Data) -> Proposition | None:
    """The part's statement for all sizes, where Lean can evaluate that on this case."""
    widths = {model.mixing.features for model in data.case.models}
    if not (data.has_matrix and widths == {data.features}):
        return None
    try:
        text = translated(part, claim.kind, [part_name(x) or "" for x in claim.kept]).exact
    except NotStated:
        return None
    text, uses = re.subn(r"\bs\.", "witness.", re.sub(r"\bF\b", "Rat", text))
    if not (uses and is_decidable(text) and type(data.case).__module__ == Case.__module__):
        return None
    return Proposition(wrapped(text), remark="Translated from Python.")


def counterexample(verification: Verification) -> tuple[str, list[str]]:
    """The witness and its theorems, and a line for each thing that they leave unchecked."""
    claim = verification.claim
    # No lemma gives these forms, with zeros, to the class of all kernels.
    listed = any(part_name(premise) in ("face_model", "product_form") for premise in claim.kept)
    data = Data(verification.witness.case, listed=listed)
    try:
        conclusion = (
            stated(claim.conclusion, "witness")
            or consequences.conclusion(claim, verification.judgement, data)
            or _translated(claim, claim.conclusion, data)
            or traced(claim.conclusion, data, truth=False)
        )
    except NotStated as why:
        raise Unsupported(f"Lean cannot be given the conclusion of {claim.id}: {why}") from None
    causal = any(map(is_causal, (*claim.kept, claim.conclusion)))
    sound = well_formed("witness", causal=causal)
    blocks = [f"theorem well_formed : {sound.text} :=\n  {sound.proof(True)}"]
    proved, unchecked = {"well_formed": sound.text}, []
    for premise in claim.kept:
        try:
            if premise is unrestricted and "𝒬" in data.cut_down:
                raise NotStated("its indexing class has no definition in Lean")
            statement = (
                consequences.premise(claim, premise, data)
                or stated(premise, "witness")
                or _translated(claim, premise, data)
                or traced(premise, data, truth=True)
            )
        except NotStated as why:
            unchecked.append(f"NOT CHECKED: the premise {premise.id}, since {why}.")
            continue
        if statement.written_out:
            unchecked.append(_WRITTEN_OUT.format(f"the premise {premise.id}"))
        name = _name(premise.id, proved)
        proved[name] = statement.text
        about = f"{premise.id}: {premise.meaning}".removesuffix(": ")
        blocks.append(
            comment(*filter(None, [about, statement.remark]))
            + f"theorem {name} : {statement.text} :=\n  {statement.proof(True)}"
        )
    blocks.append(
        comment(conclusion.remark or "What the claim concludes.")
        + f"theorem conclusion_fails : ¬ ({conclusion.text}) :=\n  {conclusion.proof(False)}"
    )
    if conclusion.written_out:
        unchecked.append(_WRITTEN_OUT.format("the conclusion"))
    if is_stated(claim):
        met = ",\n    ".join([*proved, "trivial"][1:])
        theorem = f"¬ {claim_term(claim, 'Rat')}.Holds := fun holds =>\n"
        witness = "witness.causal" if causal else "witness"
        theorem += f"  conclusion_fails <| holds {witness} well_formed\n   ⟨{met}⟩"
    else:
        proved["conclusion_fails"] = f"¬ ({conclusion.text})"
        theorem = "\n    " + " ∧\n    ".join(f"({text})" for text in proved.values())
        theorem += " :=\n  ⟨" + ",\n   ".join(proved) + "⟩"
    blocks.append(f"theorem counterexample : {theorem}".replace(" \n", "\n"))
    checks = re.findall(r"\(Check\.(\w+) witness", "".join(blocks))
    if not (data.has_matrix or causal):
        unchecked.append("NOT CHECKED: that these are the family's laws. Q lists them, with B = I.")
    for each in () if is_stated(claim) else data.cut_down:
        unchecked.append(
            f"NOT CHECKED: the rest of {each}, which here has the models' kernels only."
        )
    definitions = [data.definitions("witness"), certificate(data, "witness", checks)]
    if causal:
        definitions.append(data.causal_definition("witness"))
    return "\n\n".join([*definitions, *blocks, "#print axioms counterexample\n"]), unchecked


def lean_source(verification: Verification) -> str:
    claim = verification.claim
    body, unchecked = counterexample(verification)
    size = size_text(verification.witness.case.size())
    heading = comment(
        f"A counterexample to {title(claim.id, claim.dropped)}: {size}.",
        *([f"The claim: {claim.summary}"] if claim.summary else []),
        "",
        *(unchecked or ["Every kept premise is stated and proved below."]),
        "",
        "The definitions and the claims come first, and the witness last. The proofs between them",
        "need no reading.",
        "",
        *HOW_TO_CHECK,
    )
    return standalone(heading, f"/-! # The counterexample -/\n\n{body}")
