"""Which columns of a table say what the conditions are.

A table has few readings: a column of labels, a column for each part of a label, or a column for
each factor. The likeliest is taken, and `accounting` must then explain every other column.
"""

from collections.abc import Mapping

from cmm_props.designs.reading import words
from cmm_props.designs.reading.accounting import Account
from cmm_props.designs.reading.columns import Column, Layout, model_terms, records, titles
from cmm_props.designs.reading.mutations import are_mutants
from cmm_props.designs.reading.numbers import exact
from cmm_props.designs.reading.options import CATEGORIES, DOSES, FACTORS, LABELS, having
from cmm_props.designs.reading.table import Table
from cmm_props.designs.reading.words import is_control, is_missing, key, listed

_MOST_LEVELS = 60  # More words than this are a list of labels.
_PLAIN = ("", "dose", "setting")  # What the heading of a factor or of labels may say.


def table_layout(table: Table) -> Layout:
    """The layout of the observed table."""
    roles, given = table.settings.roles, table.given
    given |= {c: role for role, names in roles.items() for c in table.require(names or (), role)}
    given |= {c: CATEGORIES for c in having(given, FACTORS) if c.kind == "text"}
    if not roles[LABELS] and roles[FACTORS] is None:
        Account(table, layout := _likeliest(table)).of_all()
        return layout
    if not given:
        raise table.error("--factors none leaves nothing to read. Give --categories too")
    Account(table, given).of_doses()
    return given


def side_layout(side: Table, known: Layout, old: list[Column], roles: Mapping[str, str]) -> Layout:
    """For targets or candidates: the `known` layout of the `old` columns where it fits."""
    filled = side.of_kind("number", "text")
    levels = not side.texts or (CATEGORIES in roles.values() and len(filled) > 1)
    if roles and levels and not side.header_line:
        order = [c.factor() for c in sorted(known)] or list(roles)
        if len(filled) != len(order) and len(side.columns) != len(old):
            advice = f"Add one that names the factors, {listed(roles)}"
            raise side.error(f"it has {len(filled)} columns and no header. {advice}")
        same = (side.columns[c.place] for c in sorted(known))
        for column, name in zip(filled if len(filled) == len(order) else same, order, strict=True):
            column.heading = name
    layout: Layout = {}
    for role in (LABELS, DOSES):
        if not all(labels := [c.heading and side.find(c.heading) for c in having(known, role)]):
            break
        layout |= {c: role for c in labels if isinstance(c, Column)}
    if found := {c: name for name in roles if not name.isdigit() and (c := side.find(name))}:
        for column, name in found.items():
            column.heading, layout[column] = name, roles[name]
        if absent := [name for name in roles if name not in found.values()]:
            side.warn(f"there is no column {listed(absent)}, so that factor is absent. Add it")
        keys, new = {c.key for c in old}, [] if side.settings.roles[FACTORS] else _amounts(side)
        layout |= {c: FACTORS for c in new if c.key not in keys and c not in layout}
    return layout or _likeliest(side)


def _likeliest(table: Table) -> Layout:
    given, dosed = table.given, DOSES in table.given.values()
    texts = [c for c in table.texts if c not in given and c not in table.units]
    numbers, names = _amounts(table), _categories(table, texts)
    designed = [c for c in numbers if not dosed and c.is_designed()]
    if parts := _parts(table, texts):
        return parts | given
    # A column of one value tells no conditions apart if others do, but it may have doses.
    varied = [c for c in texts if not c.is_constant]
    telling = any(c.score() or not (dosed or table.doses or c.says) for c in varied)
    if telling or CATEGORIES in given.values() or not set(designed) <= set(table.doses):
        texts = varied
    if best := max(texts, key=_rank, default=None):
        runs = _names_runs(table, best, numbers, [*names, *having(given, CATEGORIES)])
        if dosed or best.joins() or not runs:
            return {_contest(table, best, texts, designed): LABELS} | given
    if dosed or not (numbers or names or given):
        every = listed(map(Column.title, table.columns), 10)
        raise table.error(f"{every} hold no labels or factors. Name them by --column or --factors")
    return _by_factor(numbers, dict.fromkeys(names, CATEGORIES) | given)


def _amounts(table: Table) -> list[Column]:
    """Numeric columns that may be factors. `accounting` asks about the rest, if values differ."""
    found = [c for c in table.numbers if c.says not in words.NO_FACTOR and c not in table.given]
    index = any(c.place == 0 and c.count == c.height > 3 and c.counts() for c in found[:1])
    return found[1:] if index and any(map(Column.is_designed, found[1:])) else found


def _categories(table: Table, texts: list[Column]) -> list[Column]:
    """Columns of a few words each, which may be categorical factors."""
    found = [c for c in texts if c.says in _PLAIN and 1 < c.count < min(c.height, _MOST_LEVELS)]
    found = [c for c in found if not c.is_constant and table.header_line]
    kept = [c for c in found if not any(map(c.describes, (*found, *table.given)))]
    return kept if table.settings.roles[CATEGORIES] != () else []


def _parts(table: Table, texts: list[Column]) -> Layout:
    """Columns such as gene1 and gene2. Genes go before their guides, as they are fewer."""
    # A heading such as drug1_unit is about a part, and does not name it.
    usable = {c for c in texts + table.of_kind("empty") if not c.tokens & words.ABOUT}
    places = words.numbered(c.heading for c in table.columns)
    groups = list(filter(usable.issuperset, ([table.columns[i] for i in each] for each in places)))
    groups.sort(key=lambda group: len({name for c in group for name in c.values}))
    if not groups or any(map(Column.joins, texts)):
        return {}
    layout, *others = (dict.fromkeys(group, LABELS) for group in groups)
    for other in others[:1]:
        table.warn(f"names came from {titles(layout)}, not from {titles(other)}", layout, other)
    # Each has a column of doses if some part is named at dose 0, as in a checkerboard.
    if table.settings.roles[DOSES] is None and len(table.doses) == len(layout):
        pairs = {pair for both in zip(layout, table.doses, strict=True) for pair in records(both)}
        named = (name for name, cell in pairs if cell[:1] in "0." and exact(cell) == 0)
        if not all(is_missing(name) or is_control(name) for name in named):
            return layout | dict.fromkeys(table.doses, DOSES)
    return layout


def _rank(column: Column) -> tuple[int, bool, bool]:
    return column.score(), column.says in _PLAIN or not column.heading, not column.is_id()


def _names_runs(table: Table, best: Column, numbers: list[Column], names: list[Column]) -> bool:
    """Whether the likeliest labels, which join no factors, give way to a column for each factor."""
    designed, score = list(filter(Column.is_designed, numbers)), best.score()
    several, controls = len(designed) > 1, {*map(key, filter(is_control, best.values))}
    if score and any(c.is_asked for c in designed) and (several or not best.is_asked):
        return True
    # DMSO and None are also a solvent and a ligand.
    if score > 1 or controls - ({"dmso", "none"} if names[1:] else set()):
        return several and not controls and best not in names and best.is_id()
    if several or names[1:]:
        return best not in names or not any("dose" in c.key for c in table.doses)
    ids = best.is_id() or best.says in ("result", "context")
    return ids and best not in names and bool(designed + names + numbers[1:])


def _contest(table: Table, best: Column, texts: list[Column], designed: list[Column]) -> Column:
    """The column of labels, unless another reading has as good a claim."""
    rank, given, unique = _rank(best), table.given, best.count == best.height
    if designed[1:] and not best.joins() and (unique or best.is_fixed_by(designed)):
        ways = [table.flags(w | given) for w in ({best: LABELS}, dict.fromkeys(designed, FACTORS))]
        if any(is_control(c.heading) for c in table.columns):
            ways.append("--transpose")
        raise table.error(f"it has labels, and a column per factor. Pass {' or '.join(ways)}")
    tied = [c for c in texts if c is best or (c.cells != best.cells and not c.describes(best))]
    if len(tied := [c for c in tied if _rank(c) == rank]) < 2 or not any(rank[:2]):
        return best
    if best.height == 1 and not table.header_line:
        row = listed(c.cells[0] for c in table.columns)
        raise table.error(f"its one row is {row}. If that is a header, no conditions follow it")
    each = [{c: LABELS} | given for c in tied[:3]]
    if all(are_mutants(c.values) for c in tied):
        # Changes of the protein go before those of the DNA, as they are fewer.
        best = min(reversed(tied), key=lambda c: c.count)
        table.warn(f"of {titles(tied)}, {titles([best])} was read", *each)
        return best
    roles = [LABELS] if DOSES in given.values() else [LABELS, CATEGORIES]
    problem = f"the labels may be in column {titles(tied)}, or each may hold a part or a category"
    raise table.error(problem, *each, *(dict.fromkeys(tied, role) | given for role in roles))


def _by_factor(numbers: list[Column], categories: Layout) -> Layout:
    idle = model_terms(numbers) + [c for c in numbers if categories and c.is_constant]
    found = [c for c in numbers if c not in idle and not any(map(c.describes, categories))]
    clear = [c for c in found if c.is_asked or not c.is_ever_new()]
    read = dict.fromkeys(clear if clear or categories else found, FACTORS) | categories
    return dict(sorted(read.items()))
