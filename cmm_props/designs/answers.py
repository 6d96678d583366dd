"""What `extrapolate` returns, and its JSON form."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from cmm_props.designs.conditions import Design, Term, count_terms
from cmm_props.designs.limits import MAX_CONDITIONS

Functional = Mapping[Term, Fraction]
"""λ, by its non-zero coefficients on the terms of φ."""


class Target(NamedTuple):
    """The verdict on one target.

    Inside the hull, φ(target) = Σ weights[a] φ(a) over observed labels a. Outside it,
    ⟨functional, φ⟩ is 0 on every observed condition and `value` ≠ 0 at the target.
    """

    label: str
    inside: bool
    observed: bool
    weights: Mapping[str, Fraction] | None
    functional: Functional | None
    value: Fraction | None


class Plan(NamedTuple):
    """Conditions to run next, which bring inside every target that is not `unreachable`."""

    conditions: tuple[str, ...]
    method: Literal["smallest", "greedy"]
    unreachable: tuple[str, ...] = ()


@dataclass(frozen=True)
class Answer:
    """Which targets Theorem 4 covers, given the observed conditions of a design."""

    order: int
    rank: int
    targets: tuple[Target, ...]
    next: Plan
    design: Design = field(repr=False)

    @property
    def dimension(self) -> int:
        """The rank of a design that determines every combination of the observed factors."""
        return count_terms(len(self.design.factors), self.order)

    @property
    def deficit(self) -> int:
        return self.dimension - self.rank

    @property
    def warnings(self) -> tuple[str, ...]:
        design, wanted = self.design, self.order + 1
        if design.targets is not None or (size := design.unseen_size(self.order)) == wanted:
            return design.warnings
        factors = len(design.factors)
        return (
            *design.warnings,
            f"the {count_terms(factors, wanted):,} combinations of up to {wanted} of the "
            f"{factors:,} factors are past the limit of {MAX_CONDITIONS:,}, so only those of up to "
            f"{size} are the targets. Name the ones that matter with --targets",
        )

    @property
    def assumptions(self) -> tuple[str, ...]:
        effects = (
            "the effects of factors add"
            if self.order == 1
            else f"no more than {self.order} factors interact"
        )
        if self.design.reading.levels == "doses":
            effects += ", and each effect is linear in each dose"
        return (
            f"Every verdict is conditional on the potentials being affine in φ at order "
            f"{self.order}: {effects}. The table cannot show that.",
            "The laws of the observed conditions are taken as known exactly. "
            "The verdicts say nothing of sampling noise, which large weights amplify.",
            "A target inside the hull is determined if it has a law. "
            "Its density can fail to be normalisable.",
        )

    def to_json(self) -> dict[str, Any]:
        """Plain data. Targets share functionals, so each is listed once and cited by index."""
        functionals = {id(t.functional): t.functional for t in self.targets if t.functional}
        index = {key: i for i, key in enumerate(functionals)}
        design = self.design
        sizes = Counter(len(condition.levels) for condition in design.observed)
        inside = sum(target.inside for target in self.targets)
        return {
            "reading": {
                **{
                    k: list(v) if isinstance(v, tuple) else v
                    for k, v in asdict(design.reading).items()
                },
                "conditions": len(design.observed),
                "conditions_by_size": {str(size): sizes[size] for size in sorted(sizes)},
                "factors": list(design.factors),
            },
            "warnings": list(self.warnings),
            "unknown_factors": {name: list(near) for name, near in design.unknown_factors.items()},
            "assumptions": list(self.assumptions),
            "order": self.order,
            "rank": self.rank,
            "dimension": self.dimension,
            "deficit": self.deficit,
            "inside": inside,
            "outside": len(self.targets) - inside,
            "targets": [
                {
                    "label": t.label,
                    "inside": t.inside,
                    "observed": t.observed,
                    "weights": t.weights and {a: str(w) for a, w in t.weights.items()},
                    "functional": index.get(id(t.functional)),
                    "value": None if t.value is None else str(t.value),
                }
                for t in self.targets
            ],
            "functionals": [
                [{"term": list(term), "coefficient": str(x)} for term, x in functional.items()]
                for functional in functionals.values()
            ],
            "next": {
                "conditions": list(self.next.conditions),
                "method": self.next.method,
                "unreachable": list(self.next.unreachable),
            },
        }
