"""The verdicts on one case: on each premise of a claim, and on its conclusion."""

from dataclasses import dataclass
from typing import Any

from cmm_props.arithmetic.base import Undecidable
from cmm_props.arithmetic.evaluators.base import Evaluator
from cmm_props.arithmetic.rationals import Vector
from cmm_props.arithmetic.statements import Statement
from cmm_props.arithmetic.verdicts import Verdict, weakest
from cmm_props.model.cases.kinds import Case

REJECTED, AGREES, FAILS, UNCLEAR = "rejected", "agrees", "fails", "unclear"


@dataclass(slots=True)
class Judgement:
    case: Case
    evaluator: Evaluator
    premises: dict[str, Verdict]
    """In order, up to the first that is false."""
    conclusion: Verdict | None
    """None if a premise is false."""
    claim: Any
    """The `Claim` that was judged."""

    @property
    def outcome(self) -> str:
        if self.conclusion is None:
            return REJECTED
        if None in [verdict.truth for verdict in self.verdicts]:
            return UNCLEAR
        return AGREES if self.conclusion.truth else FAILS

    @property
    def verdicts(self) -> list[Verdict]:
        return [*self.premises.values(), *([] if self.conclusion is None else [self.conclusion])]

    @property
    def grade(self) -> str:
        return weakest([verdict.grade for verdict in self.verdicts])

    @property
    def points(self) -> tuple[Vector, ...]:
        """The points of ℝᵏ at which some part was found false."""
        return tuple(self.evaluator.points.found)

    @property
    def reason(self) -> str:
        """The verdict that settles the outcome."""
        for truth in (False, None):
            for id, verdict in self.premises.items():
                if verdict.truth is truth:
                    return f"the premise {id} is {verdict}"
        return f"the conclusion is {self.conclusion}"

    def side(self, name: str) -> Verdict:
        """The verdict on a statement that the claim has `named`."""
        if name not in self.evaluator.named:
            raise Undecidable(f"{name} was not evaluated")
        return self.evaluator.named[name]

    def truth(self, statement: Statement) -> bool | None:
        """A further statement about the case, for a region."""
        return self.evaluator.decide(statement).truth
