"""What is shown of a case, as lines of formulas and tables. Text and LaTeX both lay them out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq

from cmm_props.arithmetic import linear
from cmm_props.arithmetic.base import Undecidable
from cmm_props.arithmetic.evaluators.rigorous import is_true
from cmm_props.errors import InputError
from cmm_props.model.attributes import InteractionFamily, LabelledAttributeSet
from cmm_props.model.cases.kinds import Case, Interaction, Pair, Tables, Transport
from cmm_props.model.classes.indexing_classes import AffineIndexings
from cmm_props.model.classes.mixing_classes import ChannelMixings
from cmm_props.model.laws.base import Categorical
from cmm_props.model.mixings.base import Mixing, StochasticMixing
from cmm_props.model.mixings.embeddings import Embedding
from cmm_props.model.mixings.folded import Folded
from cmm_props.model.models import Model
from cmm_props.model.modulations import Indexing, StochasticModulation
from cmm_props.model.notation import range_text, set_text, subscript, text
from cmm_props.model.spaces import Atoms
from cmm_props.model.transitions.base import Transition

MOST = 16
"""Rows, columns, attributes or members that are shown. The witness file has them all."""
_IDENTITY = "K′ = K T_τ for τ = id"


class Dependence(NamedTuple):
    """Whether a failure depends on K, on Q itself beyond the laws BQ, and on M′."""

    mixing: bool = True
    indexing: bool = True
    other: bool = True


@dataclass(frozen=True)
class Table:
    label: str
    rows: tuple[tuple[str, ...], ...]


Line: TypeAlias = list[str | Table]
Block: TypeAlias = tuple[str, list[Line]]
"""A heading, and its lines."""

_SYMBOLS = {
    "tau": "τ",
    "rival": "candidate",
    "group": "𝔊",
    "phi": "φ",
    "other_phi": "φ′",
    "effects": "W",
    "other_effects": "W′",
}


def _cut(items: Sequence[Any], rest: Any) -> list[Any]:
    return [*items[: MOST - 1], rest] if len(items) > MOST else list(items)


def _is_matrix(value: object) -> bool:
    return (
        isinstance(value, tuple)
        and all(
            isinstance(row, tuple) and all(type(x) in (fmpq, str) for x in row) for row in value
        )
        and len(set(map(len, value))) == 1
        and len(value[0]) > 0
    )


def _entry(label: str, value: Any) -> str | Table:
    if not _is_matrix(value):
        return f"{label} = {text(value)}"
    rows = [tuple(map(text, _cut(row, "…"))) for row in value[: MOST + 1]]
    return Table(label, tuple(_cut(rows, ("⋮",) * len(rows[0]))))


def attribute_name(case: Case, a: int) -> str:
    """Its number, or its set of factors where attributes are sets."""
    return set_text(InteractionFamily.subset(a)) if isinstance(case, Interaction) else str(a)


def attribute_label(case: Case, a: int) -> str:
    """The condition of an experiment that it stands for, in quotes, or nothing."""
    attributes = case.attributes
    if isinstance(attributes, LabelledAttributeSet) and 0 <= a < attributes.count:
        return f'"{attributes.labels[a]}"'
    return ""


def _shown(case: Case) -> list[int]:
    """The first attributes. An experiment's target comes last, and is what its witness is about."""
    count = case.attributes.count
    if count > MOST and isinstance(case.attributes, LabelledAttributeSet):
        return [*range(MOST - 1), count - 1]
    return list(range(min(count, MOST)))


def prime(index: int) -> str:
    return ("", "′", "″")[index] if index < 3 else subscript(index)


def _roles(case: Case) -> Line:
    def attributes(chosen: Sequence[int]) -> str:
        return set_text(_cut([attribute_name(case, a) for a in chosen], "…"))

    count, sets = case.attributes.count, isinstance(case, Interaction)
    line: Line = [
        f"A = {attributes(range(count)) if sets else range_text(count)}",
        f"A_o = {attributes(case.observed)}",
        f"A_ex = {attributes(case.extended)}",
        f"a₀ = {attribute_name(case, case.anchor)}",
    ]
    if isinstance(case, Interaction):
        line.append(f"H = {attributes(case.interactions.attributes)}")
    return line


def _given(case: Case) -> Iterator[Line]:
    """What the case has besides its models and their class."""
    if isinstance(case.attributes, LabelledAttributeSet):
        yield [f"{attribute_name(case, a)} = {attribute_label(case, a)}" for a in _shown(case)]
    fields = {"phi": case.attributes.phi} | case.chosen_fields()
    fields.pop("interactions", None)
    if fields.get("other_phi") == fields["phi"]:
        fields.pop("other_phi", None)
    if fields.get("rival", "none") == fields.get("tau"):
        fields["rival"] = "τ"
    for name, value in sorted(fields.items(), key=lambda field: "phi" not in field[0]):
        parts = value if isinstance(value, tuple) and value else (value,)
        shown = all(any(part is model for model in case.models) for part in parts)
        if not (shown or value is None or name in ("model_class", "attributes")):
            yield [_entry(_SYMBOLS.get(name, name.replace("_", " ")), value)]


def _modulation(case: Case) -> str | Table:
    modulation = case.model_class.modulation
    if type(modulation) is StochasticModulation:
        return _entry("B", modulation.rows)
    written = text(modulation)
    return written if written.startswith("B(") else f"B = {written}"


def _member_name(case: Case, letter: str, member: Indexing | Mixing) -> str | None:
    for index, model in enumerate(case.models):
        if member in (model.indexing, model.mixing):
            return letter + prime(index)
    return None


def _listed(case: Case, symbol: str, letter: str, members: Sequence[Any]) -> Iterator[Line]:
    names: list[str] = []
    others: Line = []
    for member in list(dict.fromkeys(members))[:MOST]:
        if (name := _member_name(case, letter, member)) is None:
            name = letter + subscript(len(others) + 1)
            others.append(_entry(name, member.rows if type(member) is StochasticMixing else member))
        names.append(name)
    if len(set(members)) > MOST:
        names.append("…")
    yield [f"{symbol} = {set_text(names)}", *others]


def _class(case: Case) -> Iterator[Line]:
    indexings, mixings = case.model_class.indexings, case.model_class.mixings
    yield [_modulation(case)]
    if indexings.listed is not None:
        yield from _listed(case, "𝒬", "Q", indexings.listed)
    elif type(indexings) is AffineIndexings and indexings.phi == case.attributes.phi:
        yield ["𝒬 = every map a ↦ Wφ(a) + b"]
    else:
        yield [f"𝒬 = {text(indexings)}"]
    if mixings.listed is not None:
        yield from _listed(case, "𝒦", "K", mixings.listed)
    elif type(mixings) is ChannelMixings:
        yield ["𝒦 = every one-to-one map into the rows of L", _entry("L", mixings.channel)]
    else:
        yield [f"𝒦 = {text(mixings)}"]


def _finite_model(case: Case, model: Model, mark: str) -> Iterator[Line]:
    q, k, mixing = f"Q{mark}", f"K{mark}", model.mixing
    masses = tuple(map(model.masses, range(len(model.indexing))))
    line = [_entry(f"B{q}", masses)]
    if _is_matrix(model.indexing):
        line.insert(0, _entry(q, model.indexing))
    else:
        for a, modulator in enumerate(model.indexing[:MOST]):
            yield [f"{q}({attribute_name(case, a)}) = {text(modulator)}"]
    if isinstance(mixing, StochasticMixing):
        features = tuple(map(mixing.feature_masses, model.laws))
        line += [_entry(k, mixing.rows), _entry(f"{k}B{q}", features)]
    if type(mixing) is not StochasticMixing:
        line.append(_entry(k, mixing))
    if isinstance(case, Transport) and len(masses) > 1 and all(anchor := masses[case.anchor]):
        ratios = tuple(tuple(x / y for x, y in zip(row, anchor, strict=True)) for row in masses)
        line.append(_entry(f"exp Δ{mark}", ratios))
    yield line


def _model(case: Case, model: Model, mark: str) -> Iterator[Line]:
    if model.modulation != case.model_class.modulation:
        yield [f"B{mark} = {text(model.modulation)}"]
    for name, value in model.chosen_fields().items():
        if name not in ("indexing", "modulation", "mixing"):
            yield [_entry(name.replace("_", " "), value)]
    if isinstance(model.space, Atoms) and isinstance(model.laws[0], Categorical):
        yield from _finite_model(case, model, mark)
        return
    shown = [a for a in _shown(case) if a < len(model.indexing)]
    for a in shown:
        if a and a - 1 not in shown:
            yield ["…"]
        modulator, law = model.indexing[a], model.laws[a]
        name, written = attribute_name(case, a), text(law)
        line: Line = [] if modulator == law else [f"Q{mark}({name}) = {text(modulator)}"]
        if written.startswith("∝"):
            line.append(f"p{mark}(c | {name}) {written}")
        elif not line or "[" not in written:  # a law shown by its fields repeats the modulator
            line.append(f"C | {name} ~ {written}")
        yield line
    if len(model.indexing) - 1 not in shown:
        yield ["…"]
    label = "X" if type(model.mixing) in (Embedding, Folded) else f"K{mark}"
    yield [f"{label} = {text(model.mixing)}"]


def relating_transitions(case: Pair) -> list[Transition]:
    """Each τ with K′ = K T_τ, for a case that gives none. Empty too where that is undecided."""
    ours, theirs = case.model.mixing, case.other.mixing
    try:
        candidates = ours.transitions_to(theirs, case.space)
        return [tau for tau in candidates if is_true(ours.relates_to(theirs, tau, case.space))]
    except (Undecidable, InputError, NotImplementedError):
        return []


def _relating(case: Case) -> Line:
    if not isinstance(case, Pair) or isinstance(case, Transport):
        return []
    taus = _cut(list(map(text, relating_transitions(case))), "…")
    return [f"K′ = K T_τ for τ = {' and for '.join(taus)}"] if taus else []


def own_blocks(tables: Tables) -> list[Block]:
    return [(name, [[_entry(*x) for x in line] for line in lines]) for name, lines in tables]


def blocks(case: Case) -> list[Block]:
    """All of a case."""
    if (tables := case.own_tables()) is not None:
        return own_blocks(tables)
    setting: list[Line] = [[f"C = {text(case.space)}"], _roles(case), *_given(case)]
    found = [("", setting), ("Class", list(_class(case)))]
    for index, model in enumerate(case.models):
        found.append((f"M{prime(index)}", list(_model(case, model, prime(index)))))
    return found + [("Mixings", [line]) for line in [_relating(case)] if line]


def _alike(letter: str, tables: Sequence[Any]) -> Line:
    """A table for each model, or one for all where they are equal. The identity is I."""
    names: dict[Any, list[str]] = {}
    for index, table in enumerate(tables):
        names.setdefault(table, []).append(letter.replace("#", prime(index)))
    return [_entry(" = ".join(labels), _named(table)) for table, labels in names.items()]


def _named(table: Any) -> Any:
    square = _is_matrix(table) and len(table) > 1 and table == linear.identity(len(table))
    return "I" if square else table


def _further_members(case: Case, needs: Dependence) -> Iterator[Line]:
    """A listed class, if it holds more than the models' own kernels."""
    classes = case.model_class
    for symbol, letter, listed in (
        ("𝒬", "Q", classes.indexings.listed if needs.indexing else None),
        ("𝒦", "K", classes.mixings.listed if needs.mixing else None),
    ):
        if listed and not all(_member_name(case, letter, member) for member in listed):
            yield from _listed(case, symbol, letter, listed)


def _needed(case: Case, needs: Dependence) -> Sequence[Model]:
    return case.models if needs.other else case.models[:1]


def _finite_tables(case: Case, needs: Dependence) -> Line:
    models, modulation = _needed(case, needs), case.model_class.modulation
    line: Line = []
    pure = type(modulation) is StochasticModulation and _named(modulation.rows) == "I"
    if needs.indexing and not pure and _is_matrix(models[0].indexing):
        line += [_modulation(case), *_alike("Q#", [model.indexing for model in models])]
    laws = [tuple(map(model.masses, range(case.attributes.count))) for model in models]
    line += ["B = I", *_alike("Q#", laws)] if pure else _alike("BQ#", laws)
    if needs.mixing:
        kernels = [model.mixing.fields()["rows"] for model in models]
        line += _alike("K#", kernels)
        if any(_named(rows) != "I" for rows in kernels) and len(kernels[0][0]) > 1:
            features = [tuple(map(m.feature_masses, range(len(laws[0])))) for m in models]
            line += _alike("K#BQ#", features)
    return line


def _modulators(case: Case, models: Sequence[Model]) -> Iterator[Line]:
    """Those that are more than rows of Q, such as the mechanisms of a causal model."""
    for a in () if _is_matrix(case.models[0].indexing) else _shown(case):
        yield _alike(f"Q#({attribute_name(case, a)})", [m.indexing[a] for m in models])


def brief_blocks(case: Case, needs: Dependence) -> list[Block]:
    """What a failure depends on. Finite models stand side by side."""
    roles = _roles(case)
    if set(case.extended) == set(range(case.attributes.count)):
        roles[0:3] = [f"A_ex = {roles[0]}", roles[1]]
    given = [entry for line in _given(case) for entry in line]
    relating = _relating(case) if needs.mixing and needs.other else []
    plain = all(
        isinstance(model.mixing, StochasticMixing)
        and model.modulation == case.model_class.modulation
        for model in case.models
    )
    if plain and isinstance(case.space, Atoms):
        if len({model.mixing for model in case.models}) == 1 and relating == [_IDENTITY]:
            relating = []
        further = [entry for line in _further_members(case, needs) for entry in line]
        entries = [*given, *_finite_tables(case, needs), *further, *relating]
        words = [entry for entry in entries if isinstance(entry, str)]
        tables: Line = [entry for entry in entries if isinstance(entry, Table)]
        first = [f"ν = {text(case.space.weights)}", *roles, *words]
        return [("", [first, *_modulators(case, _needed(case, needs)), tables])]
    setting: list[Line] = [[f"C = {text(case.space)}", *roles], given, [_modulation(case)]]
    found = [("", [*setting, *_further_members(case, needs)])]
    for index, model in enumerate(_needed(case, needs)):
        lines = list(_model(case, model, prime(index)))
        hide = not needs.mixing and not isinstance(case.space, Atoms)
        found.append((f"M{prime(index)}", lines[:-1] if hide else lines))
    return [*found, ("", [relating])]
