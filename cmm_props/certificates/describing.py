"""A judged case as text: its sizes, its tables, each premise, and what fails."""

from cmm_props.arithmetic.rationals import show
from cmm_props.certificates.verifying import Verification
from cmm_props.claims.judging import Judgement
from cmm_props.model.cases import Case, Transport
from cmm_props.model.mixings import StochasticMixing
from cmm_props.model.spaces import Atoms
from cmm_props.model.transitions import Permutation

_NAMES = ("M", "M′", "M″")


def size_text(size: dict[str, int]) -> str:
    """Such as "2 concepts, 1 attribute"."""

    def counted(noun: str) -> str:
        return f"{size[noun]} {noun.removesuffix('s') if size[noun] == 1 else noun}"

    first = f"dimension {size['dim']}" if "dim" in size else counted("concepts")
    return f"{first}, {counted('attributes')}"


def case_lines(case: Case) -> list[str]:
    finite = isinstance(case.space, Atoms)
    lines = [
        size_text(case.size()),
        f"A_o = {show(case.observed)}, A_ex = {show(case.extended)}, a₀ = {case.anchor}",
        f"ν = {show(case.space.weights)}" if finite else f"B = {case.model_class.modulation!r}",
    ]
    if isinstance(case, Transport):
        tau = case.tau
        lines.append(f"τ = {show(tau.images) if isinstance(tau, Permutation) else repr(tau)}")
    for name, model in zip(_NAMES, case.models, strict=False):
        mixing = model.mixing
        kernel = show(mixing.rows) if isinstance(mixing, StochasticMixing) else repr(mixing)
        lines.append(f"{name}: K = {kernel}")
        for a, modulator in enumerate(model.indexing):
            lines.append(f"  attribute {a}: {show(model.masses(a) if finite else modulator)}")
    return lines


def describe(judgement: Judgement) -> str:
    lines = case_lines(judgement.case)
    lines += [f"{id}: {verdict}" for id, verdict in judgement.premises.items()]
    if judgement.conclusion is not None:
        lines.append(f"conclusion: {judgement.conclusion}")
    return "\n".join(lines)


def report(verification: Verification) -> str:
    word = "valid" if verification.valid else "not valid"
    return f"{describe(verification.judgement)}\n\n{word}: {verification.reason}"
