"""Observed conditions, targets and candidates, read so that they agree with each other."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from difflib import get_close_matches
from functools import cache, partial
from typing import Unpack

from cmm_props.designs.categories import levels_seen, with_one_level_each
from cmm_props.designs.conditions import Condition, Design, Levels, indicator, levels_of, spell
from cmm_props.designs.limits import MAX_CONDITIONS, MAX_LABEL, Budget, within
from cmm_props.designs.reading.entries import Entries
from cmm_props.designs.reading.labels import Cutter, Known
from cmm_props.designs.reading.mutations import sites_of
from cmm_props.designs.reading.notation import choose_notation
from cmm_props.designs.reading.options import CATEGORIES, Options, Settings, having
from cmm_props.designs.reading.sources import read_sources
from cmm_props.designs.reading.values import Conditions
from cmm_props.designs.reading.words import is_missing, listed, quoted
from cmm_props.errors import InputError

_COMPARISONS = 300_000  # A near match costs a pass over all the factors.


def read_design(
    observed: Conditions,
    targets: Conditions | None = None,
    candidates: Conditions | None = None,
    *,
    budget: float = 1,
    **options: Unpack[Options],
) -> Design:
    settings = Settings(options, Budget(budget, "reading the conditions"))
    given = {"observed": observed, "targets": targets, "candidates": candidates}
    reading, sides = read_sources(given, settings)
    coded, table = _coded(sides.values(), settings), sides.pop("observed")
    cutter = Cutter(table.name, settings, having(table.factors, CATEGORIES))
    rows, factors = _observed(table, sides.values(), cutter, coded)
    categories = levels_seen(rows, cutter.categories)
    known = dict.fromkeys([*factors, *(indicator(c, x) for c in categories for x in categories[c])])
    units, unitless, dosed, read = settings.units, {*settings.units.bare}, _is_dosed(rows), {}
    controls = tuple(cutter.controls.values()) or tuple(c.label for c in rows if not c.levels)
    for role, side in sides.items():
        found = _conditions(side, cutter, coded, known)
        read[role] = with_one_level_each(found, categories, factors, side.name)
        named = [c.label for c in found if dosed and c.levels and side.rows[0].cells]
        if bare := [label for label in named if "=" not in "".join(cutter.parts(label))]:
            advice = "The table has doses, so write them as in A=0.5+B=2"
            settings.warn(f"{side.name}: {listed(bare, 2)} has each factor at 1. {advice}")
    for factor in sorted(units.first.keys() & (unitless | units.bare & units.mixed))[:5]:
        unit = quoted(units.first[factor])
        settings.warn(f"doses of {quoted(factor)} without a unit were read in {unit}. Write theirs")
    asked = [condition for conditions in read.values() for condition in conditions]
    unknown = _unknown_factors(_factors(asked), known, settings)
    reading = replace(
        reading,
        layout="labels" if table.rows[0].cells else "factors",
        joiners=cutter.delimiters,
        controls=controls,
        levels="doses" if dosed or _is_dosed(asked) else "-1/+1" if coded else "0/1",
        units=units.first,
        categories=categories,
        reference=cutter.reference or None,
    )
    others = read.get("targets"), read.get("candidates"), reading, unknown
    return Design(tuple(factors), rows, *others, tuple(settings.warnings), sites_of(list(factors)))


def _factors(conditions: Iterable[Condition]) -> dict[str, None]:
    return dict.fromkeys(name for condition in conditions for name, _ in condition.levels)


def _is_dosed(conditions: Iterable[Condition]) -> bool:
    return any(level != 1 for condition in conditions for _, level in condition.levels)


def _labels(source: Entries) -> list[str]:
    labels = dict.fromkeys(row.cells for row in source.rows)
    within(len(labels), MAX_CONDITIONS, f"distinct conditions in {source.name}")
    cells = dict.fromkeys(cell for label in labels for cell in label)
    within(max(map(len, cells), default=0), MAX_LABEL, f"characters in a label of {source.name}")
    return [cell for cell in cells if not is_missing(cell)]


def _observed(
    table: Entries, sides: Iterable[Entries], cutter: Cutter, coded: set[str]
) -> tuple[tuple[Condition, ...], dict[str, None]]:
    """The distinct conditions of the table, each under its first label, and its factors."""
    others, control = [cell for side in sides for cell in _labels(side)], cutter.settings.control
    if not table.rows:
        raise InputError(f"{table.name} has no conditions")
    if table.rows[0].cells:
        choose_notation(_labels(table), others, cutter)
        gone = cutter.dropped({row.cells for row in table.rows})
        table = table._replace(rows=[row for row in table.rows if row.cells not in gone])
    first: dict[Levels, Condition] = {}
    for row in _conditions(table, cutter, coded, None):
        first.setdefault(row.levels, row)
    within(len(first), MAX_CONDITIONS, f"distinct conditions in {table.name}")
    rows, prefixes = tuple(first.values()), tuple(f"{f}=" for f in table.factors)
    spelled = [f for f in _factors(rows) if f not in table.factors]
    cutter.review(spelled, named := [f for f in spelled if not f.startswith(prefixes)])
    if table.rows[0].cells and control and not cutter.controls:
        raise InputError(f"{table.name} has no label {listed(control)} for --control")
    for label in (s for s, count in Counter(row.label for row in rows).items() if count > 1):
        raise InputError(f"{table.name}: {quoted(label)} is two conditions. Rename a factor")
    return rows, dict.fromkeys([*named, *table.factors])


def _conditions(side: Entries, cutter: Cutter, coded: set[str], known: Known) -> list[Condition]:
    levels = [{f: x for f, x in r.levels.items() if x != -1 or f not in coded} for r in side.rows]
    dosed = any(level != 1 for row in levels for level in row.values())
    found, read = [], cache(partial(cutter.condition, side.name, known))
    for row, more in zip(side.rows, levels, strict=True):
        label, own = read(row.cells, row.doses) if row.cells else ("", {})
        if more or not label:
            label = (f"{label}+" if label else "") + spell(more.items(), dosed=dosed)
        found.append(Condition(label, levels_of(own | more)))
    return found


def _coded(sources: Iterable[Entries], settings: Settings) -> set[str]:
    """The factors that are −1 or +1 throughout, which are then read as absent or present.

    An affine change of a factor's levels changes neither the hull nor the weights.
    """
    signed, binary, other = dict[str, str](), dict[str, str](), set[str]()
    for name, rows, factors in (source for source in sources if source.factors):
        # Fractions are slow to hash, compare and spell.
        costs = (10 if isinstance(x, int) else 60 for row in rows for x in row.levels.values())
        settings.budget.spend(30 * len(rows) + sum(costs))
        seen = Counter(item for row in rows for item in row.levels.items())
        dosed = {factor for factor, level in seen if level != 1}
        other |= (gaps := {f for f in factors if seen[f, 1] + seen[f, -1] < len(rows)})
        signed |= dict.fromkeys(dosed - gaps, name)
        binary |= dict.fromkeys(gaps - dosed, name)
    for factor in sorted(signed.keys() & binary.keys())[:1]:
        clash = f"{quoted(factor)} is -1/+1 in {signed[factor]} and 0/1 in {binary[factor]}"
        settings.warn(f"{clash}, so 0 is the midpoint. If it means absent, use one coding in both")
    return signed.keys() - other


def _unknown_factors(
    names: Iterable[str], factors: Collection[str], settings: Settings
) -> dict[str, tuple[str, ...]]:
    folded, unknown = {factor.casefold()[:60]: factor for factor in factors}, {}
    for i, name in enumerate(name for name in names if name not in factors):
        text = name.casefold()[:60]
        pool = folded if i < 20 and i * len(folded) < _COMPARISONS else ()
        near = [text] if text in folded else get_close_matches(text, pool, 3, 0.7)
        unknown[name] = tuple(folded[match] for match in near)
        hint = f" Did you mean {' or '.join(map(quoted, unknown[name]))}?" if near else ""
        if i < 20:
            settings.warn(f"factor {quoted(name)} is in no observed condition.{hint}")
    if len(unknown) > 20:
        settings.warn(f"nor is {listed(list(unknown)[20:])}. --json lists them all")
    return unknown
