"""The search for a smallest counterexample: draw, shrink, reduce, then enumerate."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from cmm_props.certificates.describing import describe, size_text
from cmm_props.certificates.witness import SHRUNK, Witness
from cmm_props.claims.claim import REFUTED, Claim
from cmm_props.claims.judging import certify
from cmm_props.claims.loading import resolve
from cmm_props.search import reducing
from cmm_props.search.cells import Cell, select
from cmm_props.search.hunting import Hunt
from cmm_props.search.options import Options

NOT_FOUND = "not-found"
FINITE_EXAMPLES, OTHER_EXAMPLES = 1000, 200


@dataclass(frozen=True, kw_only=True)
class Refutation:
    """What `refute` found."""

    claim: str
    dropped: tuple[str, ...]
    family: str
    seed: int
    status: str
    """`refuted` or `not-found`."""
    size: dict[str, int] | None = None
    minimality: str | None = None
    grade: str | None = None
    scope: str
    """What establishes the minimality, or what was searched in vain."""
    cases: int
    """Drawn cases that met the premises and were decided."""
    acceptance: float
    seconds: float
    """Of CPU time."""
    witness: Witness | None = field(default=None, repr=False)
    text: str = field(default="", repr=False)

    def to_json(self) -> dict[str, Any]:
        witness = self.witness and self.witness.to_json()
        return vars(self) | {"dropped": list(self.dropped), "witness": witness}


def refute_cell(cell: Cell, options: Options) -> Refutation:
    start, claim, hunt = time.process_time(), cell.claim, Hunt(cell, options)
    hunt.run()
    outcome: dict[str, Any]
    if hunt.found is None:
        reach = f", of up to {size_text(hunt.largest)}" if hunt.cases else ""
        outcome = {"status": NOT_FOUND, "scope": f"{hunt.cases:,} drawn cases{reach}"}
    else:
        case = reducing.reduce(cell.builder, hunt.request, hunt.found, hunt.fails)
        judgement = certify(claim, case)
        outcome = {
            "status": REFUTED,
            "size": case.size(),
            "minimality": SHRUNK,
            "scope": "",
            "grade": judgement.grade,
            "witness": Witness(claim.id, claim.dropped, cell.family.id, case),
            "text": describe(judgement),
        }
    return Refutation(
        claim=claim.id,
        dropped=claim.dropped,
        family=cell.family.id,
        seed=options.seed,
        cases=hunt.cases,
        acceptance=round(hunt.acceptance, 4),
        seconds=round(time.process_time() - start, 3),
        **outcome,
    )


def refute(
    claim: Claim | str,
    drop: Iterable[str] | str = (),
    *,
    family: str | None = None,
    seed: int = 0,
    examples: int | None = None,
    dim: int | None = None,
    attributes: int | None = None,
) -> Refutation:
    """Look for a smallest case that meets the premises, but for `drop`, and breaks the conclusion.

    `claim` is a `Claim`, an id or `FILE.py:NAME`. The family is by default the first that applies.
    """
    weakened = resolve(claim).without(*([drop] if isinstance(drop, str) else drop))
    cell = select([weakened], [] if family is None else [family])[0]
    if examples is None:
        examples = FINITE_EXAMPLES if cell.family.id == "finite" else OTHER_EXAMPLES
    return refute_cell(cell, Options(examples=examples, seed=seed, dim=dim, attributes=attributes))
