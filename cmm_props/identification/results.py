"""`identify`, and what it returns."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from numbers import Real
from typing import Any

from flint import fmpq

from cmm_props import display
from cmm_props.arithmetic.base import Undecidable
from cmm_props.errors import InputError, counted, printable, require_whole
from cmm_props.identification.deciding import Decision
from cmm_props.identification.exact import case_of
from cmm_props.identification.problems import Problem
from cmm_props.model.transitions.base import Diffeomorphism, Permutation, Transition
from cmm_props.model.transitions.layers import Affine
from cmm_props.parametric.declarations import declaration
from cmm_props.parametric.members import Parametric
from cmm_props.parametric.second_models import ALGEBRAIC, ENCLOSED, RATIONAL, SAMPLED
from cmm_props.printing import description, html, layout
from cmm_props.progress import progress_line
from cmm_props.witnesses.second_models import DETERMINED
from cmm_props.witnesses.witness import CONSTRUCTED, Witness

IDENTIFIABLE, NOT_IDENTIFIABLE = "identifiable", "not-identifiable"
LOCALLY_IDENTIFIABLE, UNDECIDED = "locally-identifiable", "undecided"
MAX_EFFORT = 1_000
_MOST_LISTED = 12
_WORDS = {True: "determined", False: "not determined", None: "open"}
_FORMS = {
    RATIONAL: "checked exactly",
    ALGEBRAIC: "checked exactly, in algebraic numbers",
    ENCLOSED: "enclosed by Krawczyk's test",
}


def _listed(items: Sequence[str]) -> str:
    rest = len(items) - _MOST_LISTED
    return ", ".join(items[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


class Identification:
    """Whether the observed features determine a declared model. `print` it for the reasons."""

    status: str
    """identifiable, not-identifiable, locally-identifiable or undecided."""
    dimension: int | None
    """Of a generic fibre. None only if no generic member was found."""
    determined: dict[Hashable, bool | None]
    """For each unseen attribute, whether its features are determined. None is open."""
    parameters: dict[str, bool | None]
    """The same for each parameter, up to the relabelling if there is one."""
    chance: float
    """At most the chance that an unlucky random point made some True wrong."""
    witness: Witness | None
    """The second model, for `verify` and `export`."""

    def __init__(self, problem: Problem, decision: Decision | None, why: str = "") -> None:
        self._problem, self._decision, self._why = problem, decision, why
        answers = decision.answers if decision else {}
        self.determined = {a: answers.get(x) for a, x in problem.by_attribute.items()}
        self.parameters = {name: answers.get(x) for name, x in problem.by_parameter.items()}
        self.dimension = problem.count - decision.local.rank if decision else None
        self.chance = decision.chance if decision else 0.0
        self.status, self.witness, self._case = UNDECIDED, None, None
        if decision is None:
            return
        if decision.solution is not None:
            case = case_of(problem, decision.solution)
            if all(truth for truth, _ in case.truths):  # from its own formulas, as `verify` will
                self.status, self._case = NOT_IDENTIFIABLE, case
                self.witness = Witness(
                    DETERMINED.id, (), problem.space.name, case, CONSTRUCTED, "by identify"
                )
        elif answers.get(problem.main):
            self.status = IDENTIFIABLE
        elif problem.main in decision.local.fixed and not decision.is_seen:
            self.status = LOCALLY_IDENTIFIABLE

    @property
    def _found_at(self) -> int:
        """How many truths had a second model in floats."""
        return len(self._decision.truths_with_one) if self._decision else 0

    @property
    def form(self) -> str | None:
        """Of the second model: rational, algebraic or enclosed."""
        return None if self._case is None else self._case.form

    @cached_property
    def pair(self) -> tuple[Parametric, Parametric] | None:
        """The truth and the second model. An enclosed number is a rational within 10⁻³⁰ of it."""
        if self._case is None:
            return None
        space, point = self._problem.space, self._case.point
        return space.member(point[space.count :]), space.member(point[: space.count])

    @cached_property
    def tau(self) -> Transition | None:
        """For a CMM, the τ from the second model's concepts to the truth's. It may be rounded."""
        if self._case is None or self.pair is None or not self._problem.space.is_cmm:
            return None
        if (matrix := self._case.tau()) is not None:
            rows = [
                [x if isinstance(x, fmpq) else fmpq(*float(x).as_integer_ratio()) for x in row]
                for row in matrix
            ]
            return Diffeomorphism(len(rows), (Affine.linear(tuple(map(tuple, rows))),))
        ours, theirs = ([tuple(map(float, row)) for row in m.mixing()] for m in self.pair)
        if (
            sorted(ours) == sorted(theirs)
            and len({*ours}) == len(ours)
            and hasattr(self.pair[0].concepts(self._problem.observed[0]), "masses")
        ):
            return Permutation(tuple(map(ours.index, theirs)))
        return None

    @cached_property
    def _additions(self) -> tuple[list[Hashable], bool] | None:
        return self._decision.additions() if self._decision else None

    @property
    def add(self) -> list[Hashable] | None:
        """A least set of unseen attributes that would identify the model, if one is found."""
        return None if self._additions is None else self._additions[0]

    @property
    def reason(self) -> str:
        """Why the status is what it is."""
        problem, decision = self._problem, self._decision
        if decision is None:
            return self._why
        is_generic, tried = problem.at is None, decision.truths
        if self.status == IDENTIFIABLE:
            where = "at generic parameters" if is_generic else "at this member"
            if decision.by_z3:
                return f"globally, {where}, by z3 over the real numbers"
            if is_generic and decision.is_sampled:
                members = counted(len(decision.local.samples), "random member")
                where = f"on the components of the class that {members} lie on"
            chance = f"The chance of error is below {max(self.chance * 1.5, 1e-300):.0e}"
            return f"globally, {where}, by a Gröbner basis. {chance}"
        if self._case is not None:
            found = f"a second model, {_FORMS[self._case.form]}"
            if self._case.is_sampled:
                found += f", where {SAMPLED}"
            if problem.main in decision.local.moving:
                return f"{found}. It is one of a continuous family"
            if not is_generic or self._found_at == tried:
                return found
            some = (
                f"One was found at {self._found_at} of the {counted(tried, 'random truth')} tried"
            )
            return f"{found}. {some}" + (
                ", and this one was solved for" if not self._found_at else ""
            )
        if problem.main in decision.local.moving:
            return (
                "the rank shows a continuous family of second models, but none was verified"
                + self._more
            )
        if decision.is_seen:
            return "a second model was found numerically, but was not verified" + self._more
        if self.status == UNDECIDED:
            return (
                "the rank does not decide it here, and no second model was found or ruled out"
                + self._more
            )
        searched = f" at {counted(tried, 'truth')}" if is_generic else ""
        has_pieces = problem.has_equations or any(x[0] == "sqrt" for x in problem.features.steps)
        where = " through the members tried" if has_pieces and is_generic else ""
        local = f"no continuous family of second models exists{where}"
        lead = f"{local}, and a search{searched} found none"
        if not decision.effort:
            return f"{local}. An isolated one was not looked for"
        if not problem.features.is_rational:
            return f"{lead}. With exp, log or sqrt, an isolated one is not ruled out"
        if decision.is_basis_complete:
            return f"{lead}. There are complex ones, and at other truths some may be admissible"
        return f"{lead}. An isolated one is not ruled out{self._more}"

    _more = ": more effort may settle it"

    @property
    def _heading(self) -> str:
        problem = self._problem
        assert problem.main.equivalence is not None
        return f"{problem.space.name}: {self.status} ({problem.main.equivalence.as_text()})"

    def _rows(self) -> list[tuple[str, str]]:
        def grouped(answers: Mapping[Any, bool | None], name: Callable[[Any], str]) -> str:
            groups = {
                word: [name(k) for k in answers if answers[k] is x] for x, word in _WORDS.items()
            }
            return "; ".join(f"{word}: {_listed(names)}" for word, names in groups.items() if names)

        rows = [("why", self.reason)]
        if self.dimension is not None:
            total = counted(self._problem.count, "parameter")
            rows.append(("fibre", f"dimension {self.dimension}, in {total}"))
            rows.append(("parameters", grouped(self.parameters, str)))
        if self.determined and self._decision:
            rows.append(("unseen", grouped(self.determined, repr)))
            if self._additions is None:
                rows.append(("add", "no set of the unseen attributes was seen to be enough"))
            elif self.add:
                least = "no fewer would do" if self._additions[1] else "fewer may do"
                rows.append(
                    ("add", f"{_listed(list(map(repr, self.add)))} would identify it; {least}")
                )
        return rows

    def _blocks(self) -> list[layout.Block]:
        return layout.blocks(self._case) if self._case else []

    def __str__(self) -> str:
        rows = display.wrapped(f"  {label}: {text}" for label, text in self._rows())
        tables = map(printable, description.block_lines(self._blocks()))
        return "\n".join([display.wrapped([self._heading]), rows, *tables])

    def __repr__(self) -> str:
        return f"<Identification of {self._heading}>"

    def _repr_html_(self) -> str:
        table = display.html_table(self._rows(), headings=False)
        second = html.tables("A second model", self._blocks()) if self._case else ""
        return display.html_text(self._heading, "h4") + table + second

    def to_json(self) -> dict[str, Any]:
        """Attributes are written by `repr`, unless they are text."""

        def name(a: Hashable) -> str:
            return a if isinstance(a, str) else repr(a)

        return {
            "model": self._problem.space.name,
            "status": self.status,
            "identifiable": {IDENTIFIABLE: True, NOT_IDENTIFIABLE: False}.get(self.status),
            "reason": self.reason,
            "dimension": self.dimension,
            "chance": self.chance,
            "observed": list(map(name, self._problem.observed)),
            "determined": {name(a): x for a, x in self.determined.items()},
            "parameters": self.parameters,
            "add": None if self.add is None else list(map(name, self.add)),
            "form": self.form,
            "pair": self.pair
            and [{k: _texts(x) for k, x in m.fields().items()} for m in self.pair],
        }


def _texts(nested: Any) -> Any:
    if isinstance(nested, tuple):
        return list(map(_texts, nested))
    return str(nested) if isinstance(nested, fmpq) else repr(float(nested))


def identify(
    cls: type[Parametric],
    *,
    up_to: str | None = None,
    relabel: Sequence[str] | Mapping[str, int | Sequence[int]] | None = None,
    of: Callable[[Any], Any] | None = None,
    observed: Iterable[Hashable] | None = None,
    unseen: Iterable[Hashable] | None = None,
    at: Parametric | None = None,
    seed: int = 0,
    effort: float = 1,
) -> Identification:
    """Whether the observed features determine a member of a declared class.

    By default they must determine every parameter. `relabel` allows these arrays to be permuted
    together, `of` asks only for some quantities, and `up_to` allows a CMM a group of τ. `at` asks
    at one member. `effort` scales every budget, and 0 gives the local verdict alone.
    """
    require_whole("seed", seed, 0, 2**64)
    if (
        isinstance(effort, bool)
        or not isinstance(effort, Real)
        or not 0 <= float(effort) <= MAX_EFFORT
    ):
        raise InputError(f"effort must be a number from 0 to {MAX_EFFORT:,}, not {effort!r:.60}")
    problem = Problem(
        declaration(cls), observed, unseen, up_to=up_to, relabel=relabel, of=of, at=at
    )
    try:
        decision = Decision(problem, seed, float(effort))
    except Undecidable as error:
        return Identification(problem, None, str(error))
    with progress_line(f"identify {problem.space.name}") as show:
        decision.run(show)
    return Identification(problem, decision)
