"""Any other statement, written out for one case by running it on Lean terms in place of numbers."""

from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from cmm_props.arithmetic import statements as s
from cmm_props.arithmetic.rationals import rational
from cmm_props.arithmetic.ratios import LogRatio
from cmm_props.certificates.lean.data import Data, literal, model_name
from cmm_props.certificates.lean.statements import NotStated, Proposition
from cmm_props.model.cases import AffineExtrapolation, Case
from cmm_props.model.laws import Categorical
from cmm_props.model.mixings import StochasticMixing
from cmm_props.model.models import Model
from cmm_props.model.spaces import Atoms
from cmm_props.model.values import Value

MAX_LENGTH = 20_000

_BRANCHES = "it is decided in Python, by looking at the numbers"


def _bounded(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise NotStated("it is too long to write out")
    return text


def _code(number: Any) -> str:
    return number.code if isinstance(number, Term) else f"({rational(number)} : Rat)"


def _operator(sign: str, *, reflected: bool = False) -> Callable[["Term", Any], "Term"]:
    def apply(term: "Term", other: Any) -> "Term":
        if sign in "+*" and not isinstance(other, Term) and rational(other) == int(sign == "*"):
            return term
        left, right = (other, term) if reflected else (term, other)
        return Term(f"({_code(left)} {sign} {_code(right)})")

    return apply


class Term:
    """A rational of the Lean file. Code that asks for its value cannot be stated."""

    def __init__(self, code: str) -> None:
        self.code = _bounded(code)

    __add__, __radd__ = _operator("+"), _operator("+", reflected=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", reflected=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", reflected=True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", reflected=True)

    def __neg__(self) -> "Term":
        return Term(f"(-{self.code})")

    def __pow__(self, power: int) -> "Term":
        return Term(f"({self.code} ^ ({int(power):d} : Int))")

    def _refuse(self, *_: object) -> NoReturn:
        raise NotStated(_BRANCHES)

    __bool__ = __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = __str__ = _refuse


def _vector(name: str, size: int) -> tuple[Term, ...]:
    return tuple(Term(f"entry {name} {i}") for i in range(size))


def _matrix(name: str, rows: Any) -> tuple[tuple[Term, ...], ...]:
    return tuple(_vector(f"(row {name} {i})", len(row)) for i, row in enumerate(rows))


class _Hidden:
    """Stands for a part of the case that the Lean file does not define."""

    def __getattr__(self, name: str) -> NoReturn:
        raise NotStated("it is about a part of the case that has no definition in Lean")


def _with(value: Value, **fields: object) -> Any:
    return type(value).unchecked(**(value.fields() | fields))


def _on_terms(data: Data) -> Case:
    case, hidden = data.case, _Hidden()
    space = Atoms.unchecked(weights=_vector("ν", data.space.dim))
    modulation: Any = hidden
    if data.has_matrix:
        rows = _matrix("B", data.modulation.fields()["rows"])
        modulation = _with(data.modulation, atoms=space, rows=rows)
    else:
        modulation = _Hidden()
        modulation.__dict__["space"] = space
    models = {}
    for index, model in enumerate(case.models):
        name = model_name(index)
        traced = models[id(model)] = Model.unchecked(
            indexing=_matrix(f"{name}.Q", model.indexing) if data.has_matrix else hidden,
            modulation=modulation,
            mixing=StochasticMixing.unchecked(rows=_matrix(f"{name}.K", data.k(model.mixing))),
        )
        traced.__dict__["laws"] = tuple(
            Categorical.unchecked(space=space, masses=_vector(f"(law {name}.Q {a})", space.dim))
            for a in range(case.attributes.count)
        )

    def traced_field(name: str, field: Any) -> Any:
        if name in ("tau", "group", "interactions") or field is None:
            return field
        if isinstance(field, tuple) and field and all(id(part) in models for part in field):
            return tuple(models[id(part)] for part in field)
        return models.get(id(field), hidden)

    fields = {name: traced_field(name, field) for name, field in case.fields().items()}
    phi = case.attributes.phi
    fields["attributes"] = _with(case.attributes, phi=phi and _matrix("φ", phi))
    fields["model_class"] = _with(
        case.model_class, modulation=modulation, indexings=hidden, mixings=hidden
    )
    if isinstance(case, AffineExtrapolation):
        fields["other_phi"] = _matrix("φ'", case.other_phi)
    return type(case).unchecked(**fields)


def _joined(sign: str, parts: Iterable[str], empty: str) -> str:
    found = list(parts)
    if len(found) < 2:
        return found[0] if found else empty
    return _bounded("(" + f" {sign}\n    ".join(found) + ")")


def _all(parts: Iterable[str]) -> str:
    return _joined("∧", parts, "True")


def _equation(left: Any, right: Any) -> str:
    if isinstance(left, tuple | list) and isinstance(right, tuple | list):
        return _all(map(_equation, left, right)) if len(left) == len(right) else "False"
    if isinstance(left, LogRatio) or isinstance(right, LogRatio):
        left, right = (
            Term(_code(x.top)) / x.bottom if isinstance(x, LogRatio) else 1 for x in (left, right)
        )
    return f"{_code(left)} = {_code(right)}"


def _rows(rows: Any) -> str:
    return literal([[_code(x) for x in row] for row in rows])


def _written(statement: s.Statement, concepts: range) -> str:
    def each(parts: Iterable[s.Statement]) -> list[str]:
        return [_written(part, concepts) for part in parts]

    match statement:
        case s.Equal(left, right):
            return _equation(left, right)
        case s.Positive(value):
            return f"0 < {_code(value)}"
        case s.AllOf(parts):
            return _all(each(parts))
        case s.ForEach(by_attribute):
            return _all(each(by_attribute.values()))
        case s.AnyOf(parts):
            return _joined("∨", each(parts), "False")
        case s.Negation(part):
            return f"¬({_written(part, concepts)})"
        case s.Iff(parts):
            return _all(
                f"({x} ↔ {y})" for x, y in zip(each(parts[:-1]), each(parts[1:]), strict=True)
            )
        case s.Named(_, part):
            return _written(part, concepts)
        case s.Deferred(build):
            return _written(build(), concepts)
        case s.AlmostEverywhere(domain, body) if _is_ours(domain):
            return _all(f"({c} ∈ support → {_written(body(c), concepts)})" for c in concepts)
        case s.Constant(domain, value_at) if _is_ours(domain):
            return _all(
                f"({c} ∈ support → {d} ∈ support → {_equation(value_at(c), value_at(d))})"
                for d in concepts
                for c in range(d)
            )
        case s.HasRank(rows, rank):
            return f"rank {_rows(rows)} = {rank:d}"
        case s.InHull(point, points, hull) if hull != "convex":
            rows = [[1, *row] if hull == "affine" else row for row in (point, *points)]
            return f"InSpan {literal(list(map(_code, rows[0])))} {_rows(rows[1:])}"
        case s.Fact():
            raise NotStated("it rests on a fact(...) that Python decides")
    raise NotStated("it uses a primitive that has no definition in Lean")


def _is_ours(domain: s.Domain) -> bool:
    return domain.weights is not None and all(isinstance(x, Term) for x in domain.weights)


def traced(part: Callable[[Any], s.Statement], data: Data) -> Proposition:
    try:
        text = _written(part(_on_terms(data)), range(data.space.dim))
    except NotStated:
        raise
    except Exception as error:  # it ran on the real case, so it is the terms that it cannot take
        raise NotStated(_BRANCHES) from error
    return Proposition(text, remark="Written out for the attributes and transitions of this case.")
