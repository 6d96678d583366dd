"""One case, put to each evaluator that applies."""

from dataclasses import dataclass, replace
from functools import cache

from cmm_props.arithmetic.base import Undecidable
from cmm_props.arithmetic.evaluators.numeric import NumericEvaluator
from cmm_props.arithmetic.evaluators.points import Points
from cmm_props.arithmetic.statements import fact
from cmm_props.claims import catalogue
from cmm_props.families.registry import constructed
from cmm_props.model.cases.kinds import Case
from cmm_props.properties.claim import Premise, Region, premises_for
from cmm_props.properties.judgements import FAILS, REJECTED, UNCLEAR, Judgement
from cmm_props.properties.judging import certify, judge
from cmm_props.properties.user_files import blamed
from cmm_props.runner.cells import Cell
from cmm_props.runner.options import Options
from cmm_props.solving.edits import has_closed_form

BUG = "a bug in the harness"


@dataclass(slots=True)
class Trial:
    outcome: str
    """`FAILS` only for a certified counterexample."""
    judgement: Judgement
    """The strongest one."""
    numeric: Judgement | None = None
    problem: str = ""
    """Why the outcome is `UNCLEAR`."""

    @property
    def is_bug(self) -> bool:
        return BUG in self.problem

    def release(self) -> None:
        for judgement in filter(None, (self.judgement, self.numeric)):
            judgement.evaluator.release()

    def lies_in(self, region: Region) -> bool:
        try:
            return bool(region.test(self.numeric or self.judgement))
        except Undecidable:
            return False
        except Exception as error:
            if (theirs := blamed(error, region.test)) is None:
                raise
            raise theirs from error


def _disagreement(numeric: Judgement, rigorous: Judgement) -> str | None:
    ours, theirs = (
        {**j.premises, **j.evaluator.named, "the conclusion": j.conclusion}
        for j in (numeric, rigorous)
    )
    for name, verdict in ours.items():
        other = theirs.get(name)
        if (
            verdict is not None
            and other is not None
            and {verdict.truth, other.truth} == {True, False}
        ):
            return (
                f"the evaluators disagree on {name}, which is {BUG}: "
                f"mpmath finds it {verdict}, and exact arithmetic {other}"
            )
    return None


def examine(cell: Cell, case: Case, options: Options) -> Trial:
    claim, numeric, rigorous = cell.claim, None, None
    if options.evaluator != "exact":
        numeric = judge(claim, case, NumericEvaluator(options.digits))
    if numeric is None:
        rigorous = certify(claim, case)
    elif (
        numeric.outcome == FAILS
        or (options.evaluator == "both" and "exact" in cell.family.has)
        # mpmath may want more digits than a flow is followed to.
        or (
            numeric.outcome == UNCLEAR
            and (options.evaluator == "both" or not has_closed_form(case))
        )
    ):
        # Balls start where mpmath found a failure, and repeat its search only after one.
        points = Points(case, numeric.points, thorough=numeric.outcome in (FAILS, UNCLEAR))
        rigorous = certify(claim, case, points)
    if numeric and rigorous and (problem := _disagreement(numeric, rigorous)):
        return Trial(UNCLEAR, rigorous, numeric, problem)
    if rigorous is not None and rigorous.outcome != UNCLEAR:
        return Trial(
            rigorous.outcome, rigorous, numeric if numeric and numeric.outcome != UNCLEAR else None
        )
    best = numeric or rigorous
    assert best is not None
    if best.outcome == FAILS and rigorous is not None:
        problem = f"it fails numerically, but that is not certified: {rigorous.reason}"
        return Trial(UNCLEAR, best, numeric, problem)
    return Trial(best.outcome, best, numeric, best.reason if best.outcome == UNCLEAR else "")


@cache
def _our_premises() -> dict[str, set[object]]:
    found: dict[str, set[object]] = {}
    for claim in catalogue.claims().values():
        for premise in (*claim.kept, *premises_for(claim.kind).values()):
            found.setdefault(premise.id, set()).add(premise.statement)
    return found


def _is_constructed(premise: Premise, cell: Cell) -> bool:
    """A user's own premise may borrow one of our ids, and mean anything."""
    meant = premise.statement in _our_premises().get(premise.id, [premise.statement])
    return meant and premise.id in constructed(cell.family.id)


def examine_drawn(cell: Cell, case: Case, options: Options) -> Trial:
    """For a case as its builder made it. To drop one that misses a constructed premise would hide
    a fault of the builder or of an evaluator.
    """
    trial = examine(cell, case, options)
    if trial.outcome == REJECTED:
        missed = cell.claim.kept[len(trial.judgement.premises) - 1]
        if _is_constructed(missed, cell):
            problem = f"{missed.id} was constructed, and yet {trial.judgement.reason}: {BUG}"
            return Trial(UNCLEAR, trial.judgement, trial.numeric, problem)
    return trial


def filters_of(cell: Cell) -> Cell | None:
    """The cell with only the premises that its builder does not construct, if it has both kinds.

    Those are mostly far cheaper than the others, which they may assume of a drawn case.
    """
    claim = cell.claim
    filters = [x for x in claim.kept if not _is_constructed(x, cell)]
    if not 0 < len(filters) < len(claim.kept):
        return None
    alone = replace(claim, given=(), premises=filters, conclusion=lambda case: fact(True))
    return replace(cell, claim=alone)
