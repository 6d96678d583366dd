"""What `extrapolate` returns, and its JSON form."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from itertools import islice
from typing import Any, Literal, NamedTuple

from cmm_props.designs.conditions import Design, Term
from cmm_props.designs.unseen import Unseen, dimension
from cmm_props.display import MOST_ROWS, html_table, html_text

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


class Face(NamedTuple):
    """The `observed` conditions on a target's least face: for sets of factors, its subsets.

    For doses, `boundary` is 0 on the face, and positive at each other observed condition or target
    that adds no factor to this one. A factor with a negative level does not count as added.
    """

    observed: tuple[str, ...]
    boundary: Functional | None


class Plan(NamedTuple):
    """Conditions to run next, which bring inside every target that is not `unreachable`."""

    conditions: tuple[str, ...]
    method: Literal["smallest", "smallest-of-targets", "greedy"]
    unreachable: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False)
class Answer:
    """Which targets Theorem 4 covers, given the observed conditions of a design.

    With `allow_zeros`, `lost` maps each target that loses its guarantee to its verdict without
    zeros. Its functional is then 0 only on the observed conditions of its entry in `faces`.
    """

    order: int
    rank: int
    targets: tuple[Target, ...]
    next: Plan
    design: Design = field(repr=False)
    allow_zeros: bool = False
    lost: Mapping[str, Target] = field(default_factory=dict)
    faces: Mapping[str, Face] = field(default_factory=dict, repr=False)

    @property
    def dimension(self) -> int:
        """The rank of a design that determines every combination of the observed factors."""
        return dimension(self.design, self.order)

    @property
    def deficit(self) -> int:
        return self.dimension - self.rank

    @property
    def warnings(self) -> tuple[str, ...]:
        found = list(self.design.warnings)
        if self.design.targets is None:
            found += Unseen(self.design, self.order).warnings()
        if leaning := [label for label in self.faces if label not in self.lost]:
            found.append(
                f"{leaning[0]!r:.80}{f' and {len(leaning) - 1:,} more' * (len(leaning) > 1)} lies "
                "beyond the observed doses. It is inside only because the model is taken to hold "
                "out to the other targets, and would lose its guarantee if asked about alone"
            )
        return tuple(found)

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
            *([self._zeros] if self.allow_zeros else []),
        )

    @property
    def _zeros(self) -> str:
        if self.design.reading.levels == "doses":
            return (
                "There are finitely many states, and each has positive probability on one face of "
                "the convex hull of φ over the observed conditions and the targets "
                "(thm4-faces-per-target). So none vanishes part of the way along a range of doses."
            )
        low = " The level -1 is absence." if self.design.reading.levels == "-1/+1" else ""
        if self.design.reading.categories:
            low += " Each level of a category counts as a factor."
        return (
            "There are finitely many states. A factor or an interaction may wipe one out, and "
            f"adding a factor never brings one back (cor1-zeros-subsets).{low}"
        )

    @property
    def _headline(self) -> str:
        inside = sum(target.inside for target in self.targets)
        rank = f"rank {self.rank:,} of {self.dimension:,} at order {self.order}"
        return f"{rank}, {inside:,} of {len(self.targets):,} targets inside the hull"

    def __repr__(self) -> str:
        return f"<Answer: {self._headline}>"

    def _repr_html_(self) -> str:
        rows = [("target", "verdict", "weights of the observed conditions")]
        for target in self.targets[:MOST_ROWS]:
            weights = ", ".join(f"{w} [{a}]" for a, w in islice((target.weights or {}).items(), 9))
            more = ", …" if len(target.weights or ()) > 9 else ""
            rows.append((target.label, "inside" if target.inside else "outside", weights + more))
        notes = [f"Warning: {warning}" for warning in self.warnings]
        if len(self.targets) > MOST_ROWS:
            notes.insert(0, f"… and {len(self.targets) - MOST_ROWS:,} more, in `targets`")
        if plan := self.next.conditions:
            notes.append(f"Run next ({len(plan):,}): {', '.join(plan[:MOST_ROWS])}")
        paragraphs = map(html_text, [*notes, *self.assumptions])
        return "".join([html_text(self._headline, "h4"), html_table(rows), *paragraphs])

    def to_json(self) -> dict[str, Any]:
        """Plain data. Targets share functionals, so each is listed once and cited by index."""
        functionals = {id(t.functional): t.functional for t in self.targets if t.functional}
        index = {key: i for i, key in enumerate(functionals)}
        design = self.design
        sizes = Counter(map(design.size, design.observed))
        inside = sum(target.inside for target in self.targets)
        return {
            "reading": {
                **{
                    k: list(v) if isinstance(v, tuple) else v
                    for k, v in asdict(design.reading).items()
                },
                "categories": {c: list(levels) for c, levels in design.reading.categories.items()},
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
            "allow_zeros": self.allow_zeros,
            "lost": sum(target.label in self.lost for target in self.targets),
            "inside": inside,
            "outside": len(self.targets) - inside,
            "targets": [
                {
                    "label": t.label,
                    "inside": t.inside,
                    "observed": t.observed,
                    "weights": _weights_json(t),
                    "functional": index.get(id(t.functional)),
                    "value": None if t.value is None else str(t.value),
                    **(self._zeros_json(t.label) if self.allow_zeros else {}),
                }
                for t in self.targets
            ],
            "functionals": list(map(_functional_json, functionals.values())),
            "next": {
                "conditions": list(self.next.conditions),
                "method": self.next.method,
                "unreachable": list(self.next.unreachable),
            },
        }

    def _zeros_json(self, label: str) -> dict[str, Any]:
        face, before = self.faces.get(label), self.lost.get(label)
        boundary = None if not face or face.boundary is None else _functional_json(face.boundary)
        return {
            "lost": before is not None,
            "weights_without_zeros": before and _weights_json(before),
            "face": face and {"observed": list(face.observed), "boundary": boundary},
        }


def _weights_json(target: Target) -> dict[str, str] | None:
    return None if target.weights is None else {a: str(w) for a, w in target.weights.items()}


def _functional_json(functional: Functional) -> list[dict[str, Any]]:
    return [{"term": list(term), "coefficient": str(x)} for term, x in functional.items()]
