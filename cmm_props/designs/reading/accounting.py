"""Whether a reading of a table accounts for every column, and if not, which other readings do.

A column that is not read must be plainly a measurement, a number of the run or a description of
the condition, by its values as well as its heading. One that is read must look set by hand. Each
doubt lists whole layouts, and a layout's flags fix every column's role, so they give that reading.
"""

import re
from collections import Counter
from itertools import takewhile

from cmm_props.designs.reading import columns, words
from cmm_props.designs.reading.columns import FEW, SAMPLE, ZEROS, Column, Layout, records, titles
from cmm_props.designs.reading.numbers import DOSE, DOSE_DELIMITER, exact, is_joined, is_number
from cmm_props.designs.reading.options import CATEGORIES, DOSES, FACTORS, LABELS, having
from cmm_props.designs.reading.table import Table
from cmm_props.designs.reading.words import is_control, is_missing, listed

_AS = {LABELS: "labels", DOSES: "doses", FACTORS: "amounts", CATEGORIES: "categories"}
_LIKELIEST, _NONE = "likeliest", ""  # Besides the roles, for a column whose own is in doubt.
_PAIR = re.compile(r"[A-Z][A-Z\d-]{2,}([_;|:&,]+[A-Z][A-Z\d-]{2,})+")
_RUN_NAME = re.compile(r"(run|sample|exp|experiment|trial)\d+")
_NO_RUN = re.compile(r"[^\W\d]{2,}|-\d+|\d*[.,]\d*[1-9]")


class Account:
    """The columns of a table, seen against the conditions that one layout gives its rows."""

    def __init__(self, table: Table, layout: Layout) -> None:
        self.table, self.layout, self.labels = table, layout, having(layout, LABELS)
        self.amounts, self.categories = having(layout, FACTORS), having(layout, CATEGORIES)
        others = {*table.columns} - {*layout, *table.units, *table.of_kind("split")}
        self.unread = sorted(c for c in others if not c.is_constant)
        self.rows, self.doubted = records(layout) if self.unread else [], set[Column]()
        self.controls = {row for row in set(self.rows) if all(map(is_control, row))}
        self.count = len(set(self.rows))
        # Bare labels have no control and no combination to vouch for them.
        self.plain = len(self.labels) == 1 and not self.labels[0].joins()
        self.bare = self.plain and not any(map(is_control, self.labels[0].values))
        free = self.labels and table.settings.roles[DOSES] is None and not having(layout, DOSES)
        dosed = [c for c in table.doses if free and c not in layout and self._holds_doses(c)]
        each = dosed and len(table.doses) == len(self.labels)
        self.dosed = table.doses if each else [c for c in dosed if not c.is_constant]

    def of_doses(self) -> None:
        """What is said even of columns that an option chose."""
        self._doubt(self.dosed, "holds doses, and was not read", _LIKELIEST, CATEGORIES)

    def of_all(self) -> None:
        (self._of_labels if self.labels else self._of_factors)()
        loose = [c for c in self.unread if c not in self.doubted and not self._explains(c)]
        if loose := sorted({*loose, *self.dosed}):
            # Bare labels may be the levels of one more category.
            levels = loose + self.labels * (self.bare and self.labels[0].is_few)
            rivals = [self._recast(loose, _LIKELIEST), self._recast(levels, CATEGORIES)]
            if all(map(self._is_part, loose)):
                rivals.append(self._recast(loose, LABELS))
            self._offer(f"rows that differ in column {titles(loose)} were pooled", rivals)

    def _doubt(self, found: list[Column], doubt: str, *roles: str, alone: bool = False) -> None:
        """Offer each of these roles for the columns, beside those that are read or `alone`."""
        self.doubted.update(found)
        if found := [c for c in found if c not in self.table.given]:
            rivals = [dict.fromkeys(found, r) if alone else self._recast(found, r) for r in roles]
            self._offer(f"column {titles(found)} {doubt}", rivals)

    def _offer(self, problem: str, rivals: list[Layout]) -> None:
        ways = {}
        for rival in (rival for rival in rivals if rival and rival != self.layout):
            new = {r: [c for c in having(rival, r) if self.layout.get(c) != r] for r in _AS}
            read = " and ".join(f"{titles(new[r])} as {_AS[r]}" for r in _AS if new[r])
            gone = titles(c for c in self.layout if c not in rival)
            ways[self.table.flags(rival)] = f"read {read}" if read else f"leave out {gone}"
        others = f"Pass {', or '.join(f'{w} to {ways[w]}' for w in ways)}. " if ways else ""
        keep = self.table.flags(self.layout) + (" --doses none" if self.dosed else "")
        self.table.warn(f"{problem}. {others}If it is right as read, pass {keep}")

    def _recast(self, found: list[Column], role: str) -> Layout:
        """The layout in which these columns have a role. Doses need a column of labels each."""
        roles = {c: self._likeliest(c) if role == _LIKELIEST else role for c in found}
        if len(doses := having(roles, DOSES)) != len(self.labels):
            roles |= dict.fromkeys(doses[len(self.labels) == 1 :], CATEGORIES)
        rival = {c: r for c, r in sorted((self.layout | roles).items()) if r}
        return rival if LABELS in rival.values() or not having(rival, DOSES) else {}

    def _likeliest(self, c: Column) -> str:
        """The role of a column that is to be read. The number of a plate is no dose."""
        if c.kind != "number" or c.says in ("run", "context"):
            return CATEGORIES
        amount = c.says == "dose" or (c.says != "setting" and set() < self._of_control(c) <= ZEROS)
        if not amount or not self.labels or having(self.layout, DOSES):
            return FACTORS if all(map(is_number, set(c.cells))) else CATEGORIES
        # A cell must have a dose for each part of its label.
        for label, cell in set(records([self.labels[0], c])) if len(self.labels) == 1 else ():
            doses, parts = DOSE_DELIMITER.split(cell), re.split(r"[\w)] ?[+;|] ?(?=[\w(])", label)
            fits = len(doses) == len(parts) and all(map(is_number, doses))
            if not (fits or is_control(label) or is_missing(label)):
                return CATEGORIES
        return DOSES

    def _of_control(self, c: Column) -> set[str]:
        """The values that a column has in the rows of the control."""
        return {v for row, v in zip(self.rows, c.cells, strict=False) if row in self.controls}

    def _holds_doses(self, c: Column) -> bool:
        """Whether a column of doses says more than the labels do."""
        doses = set(filter(is_number, "+".join(c.values).replace(" ", "").split("+"))) - ZEROS
        spelled = any(map(DOSE.search, self.labels[0].values)) and c.is_fixed_by(self.labels)
        mixed = (unit := self.table.unit_column(c)) and unit.count > 1
        return len(doses) > (0 if mixed else 1) and not spelled

    def _explains(self, c: Column) -> bool:
        """Whether an unread column is plainly a number of the run, a result or a description."""
        if c.key in words.SETTINGS:
            return False
        pairs, own = Counter(zip(self.rows, c.cells, strict=True)), self._of_control(c)
        groups = Counter(value for _, value in pairs)  # How many conditions have each value.
        splits, few = len(pairs) > self.count, c.is_few and len(groups) > 1
        # A design gives each condition each of its values equally often, and results do not.
        even = splits and len(set(pairs.values())) == 1
        # A column that only describes the factors gives the control a value of its own.
        shared = min((groups[value] for value in own), default=2) != 1 and "" not in groups
        if not self._is_as_headed(c):
            if splits:
                return not self._groups_rows(c, groups, even, own == {"0"} and not shared)
            return not (self._is_part(c) or self._groups_conditions(c, len(groups), few and shared))
        if not (splits and few):
            return True
        if c.says == "run":  # Replicates each hold every condition, and a gene's guides just one.
            return not 1 < max(groups.values()) < self.count
        worded = c.kind == "text" and not c.tokens & words.DISCRETE
        return not (shared and (worded or (even and c.heading not in ("n", "ncells"))))

    def _is_as_headed(self, c: Column) -> bool:
        """Whether the heading is that of runs or results, and the values are of that kind."""
        if c.says not in ("run", "result"):
            return c.heading == "n"
        if words.DISCRETE & {c.key, *c.tokens} or c.count > FEW or not (c.is_few or c.counts()):
            return True
        if c.says == "run":
            coded = any(set(c.values) == set(other.values) for other in self.layout)
            return not (coded or c.is_round() or any(map(_NO_RUN.fullmatch, c.values)))
        many = c.count > 3 or c.height > 4 * self.count
        return c.kind == "text" or many or c.follows(list(self.layout))

    def _groups_rows(self, c: Column, groups: Counter[str], even: bool, amount: bool) -> bool:
        """For a column that tells rows of one condition apart."""
        repeats, few = len(groups) < c.height, len(groups) <= FEW
        if c.kind == "text":
            alike = max(groups.values()) > 1 or (repeats and few)
            return alike or ((self.bare or few) and not c.is_id())
        amount = amount and not any(value[:1] == "-" for value in groups)
        crossed = c.is_few or (even and 2 * c.count <= c.height + 1)
        return crossed or amount or c.counts() or (c.says == "setting" and repeats)

    def _groups_conditions(self, c: Column, groups: int, few: bool) -> bool:
        """For a column with one value for each condition, which may be a setting of its own."""
        if not self.labels:
            return (few or (c.kind == "text" and groups < self.count)) and not self._is_idle(c)
        setting = few and (c.kind == "text" or c.says in ("setting", "context"))
        spelled = (v in row[0] or row[0] in v for row, v in zip(self.rows, c.cells, strict=True))
        return setting and not all(spelled) and not self._is_idle(c)

    def _is_part(self, c: Column) -> bool:
        """Whether a column names, in some row, a further factor of that row's label."""
        pairs = set(records([c, *self.layout])) if c.kind == "text" and self.labels else ()
        found = {cell for cell, *row in pairs if not is_missing(cell) and cell not in " ".join(row)}
        names = (name for label in self.labels for name in label.values if name in found)
        return bool(found) and bool(c.tokens & words.PARTNERS or not all(map(is_control, names)))

    def _is_idle(self, c: Column) -> bool:
        """Whether a column describes a category, counts the rows, or is measured after the rest."""
        last = all(not o.says and o not in self.layout for o in self.table.columns[c.place :])
        last = last and c.height > 7 and c.kind == "number" and c.is_measured()
        return last or (c.place == 0 and c.counts()) or any(map(c.describes, self.categories))

    def _of_labels(self) -> None:
        first, *others = self.labels
        names = set(re.split(" ?[+_\n] ?", "\n".join(first.values))) - {""}
        # These are non-zero only where the label has their name.
        own = [c for c in self.unread if c.heading in names and c.kind == "number"]
        own = [c for c in own if all(c.heading in s for s, x in records([first, c]) if exact(x))]
        if any(c.count > 2 for c in own):
            self._doubt(own, "has the doses of the labels, and was not read", FACTORS, alone=True)
        set_by_hand = list(filter(self._may_be_factor, self.unread))
        self._doubt(set_by_hand, "may be the factor", FACTORS, alone=True)
        long = [c for c in self.unread if self.plain and self._is_long_form(c)]
        self._doubt(long, "has several rows for one value. Write a combination in one row, as A+B")
        if all(c.is_constant for c in self.layout) and not self.dosed:
            self._doubt(self.labels, "has one value, so every row is one condition")
        # Columns such as factor1 and factor2, which always hold one of a few words.
        vague = others and first.tokens & words.VAGUE and all(c.is_few for c in self.labels)
        cells = (cell for c in self.labels for cell in c.cells[:SAMPLE])
        if vague and not any(is_control(cell) or is_missing(cell) for cell in cells):
            self._doubt(self.labels, "may each be a categorical factor", CATEGORIES)
        once = first.count == first.height - first.cells.count("") < first.height
        if others and first.cells[0] and once and all(all(c.cells) for c in others):
            self._doubt([first], "has empty cells. Fill in those merged with the cell above")
        if across := self._conditions_across():
            advice = f"If columns such as {listed(across, 2)} are the conditions, pass --transpose"
            self._doubt([first], f"was read as the labels. {advice}")

    def _is_long_form(self, c: Column) -> bool:
        specimens = set() < c.tokens - {"id"} <= words.SPECIMENS and 2 * c.count > c.height
        return specimens and len({row for row in records([c, *self.layout]) if row[0]}) > c.count

    def _may_be_factor(self, c: Column) -> bool:
        """Whether a column looks set by hand, beside labels that may only name the runs."""
        first, free = self.labels[0], c.kind == "number" and c.says not in ("run", "result")
        if not (free and self.bare and self.count == c.height and c not in self.dosed):
            return False
        weak = first.is_id() or first.says == "run" or first.key in ("name", "label")
        return (weak or words.is_heading(c.heading)) and c.is_designed()

    def _conditions_across(self) -> list[str]:
        """Headings that look like conditions or runs."""
        known = {c.heading for c in self.table.columns if c not in self.layout}
        joined = sorted(h for h in known if is_joined(h) or "_" in h)
        joined = [h for h in joined if known.issuperset(re.split(" ?[+_] ?", h))]
        if joined and self.bare and any(map(is_control, known)):
            return joined
        coded = (c for c in self.table.numbers if c.count <= 2 <= c.height)
        runs = [c.heading for c in coded if _RUN_NAME.fullmatch(c.key)]
        return runs if len(runs) > 2 else []

    def _of_factors(self) -> None:
        """Doubts of the columns that were left out, and then of those that were read."""
        free = [c for c in self.table.numbers if c.says not in words.NO_FACTOR]
        marks, terms = [c for c in self.unread if c.says == "control"], columns.model_terms(free)
        self._doubt(marks, "was taken to mark the control, and not read", FACTORS)
        self._doubt(terms, "was taken for a term of a model, and not read", FACTORS)
        left = [c for c in self.unread if c in free and c not in terms and not self._is_idle(c)]
        if not any(c.is_asked for c in self.table.columns):
            if not all(map(Column.is_measured, left)):
                problem = f"column {titles(left)} may hold a dose or a result"
                raise self.table.error(problem, self.layout, self._recast(left, FACTORS))
            self._doubt(left, "was taken for a result, and not read", _LIKELIEST)
        blank = [c for c in self.table.of_kind("empty") if c.says not in words.NO_FACTOR]
        self._doubt([c for c in blank if c.heading], "holds nothing, and was not read")
        self._of_amounts(self.amounts)
        for c in [c for c in self.unread if c.kind == "text" and not c.is_few][:FEW]:
            if len(self.amounts) > 2 and set(c.values) == {a.heading for a in self.amounts}:
                self._doubt([c], "repeats the headings. If cells are conditions, list the pairs")
            elif c.says != "result" and self._may_be_labels(c):
                self._doubt([c], "was taken for the names of runs", LABELS, alone=True)
        if self.categories:
            self._of_categories(self.categories)

    def _of_amounts(self, read: list[Column]) -> None:
        fewest = min({c.count for c in self.layout} - {0, 1}, default=0)
        varied = [c for c in read if _is_varied(c, fewest)]
        self._doubt(varied, "may be a result, and was read as a dose", _NONE)
        if not varied and (last := self._last_results()):
            rivals = [self._recast(last[n:], _NONE) for n in range(len(last))]
            self._offer(f"column {titles(last)} may be a result, and was read", rivals)
        if (fixed := [c for c in read if c.is_constant and exact("".join(c.values))]) != read:
            fixed = [c for c in fixed if not c.is_asked]
            self._doubt(fixed, "has one value, which was read as a level", _NONE)
        if codes := [c for c in read if c.count <= FEW and c.counts()]:
            codes += [c for c in self.unread if c.counts() and not self._explains(c)]
            self._doubt(sorted(codes), "has small whole numbers, perhaps codes", CATEGORIES, _NONE)
        for group in words.numbered((c.heading for c in read), words.NUMBERED):
            if {exact(value) for i in group for value in read[i].values[:50]} - {-1, 0, 1}:
                self._doubt([read[i] for i in group], "was read as doses, and may be names", LABELS)

    def _last_results(self) -> list[Column]:
        """The last columns, if neither heading nor values show that they were set by hand."""
        order, unknown = list(self.layout), {c for c in self.amounts if not (c.says or c.is_asked)}
        last = sorted(takewhile(unknown.__contains__, order[:0:-1]))[-3:]
        if not last or columns.are_alike(order):
            return []
        if last[-1].is_measured():
            settled = any(c.says == "result" for c in self.table.columns) or last[-1].fills_range()
            return [] if settled else list(filter(Column.is_measured, last))
        # Results follow from columns of which none follows from the rest.
        for c in reversed(last):
            if not c.follows(rest := order[: order.index(c)]):
                break
            if not any(one.follows([o for o in rest if o is not one]) for one in rest[:FEW]):
                return order[len(rest) :] if rest[1:] or c.is_few else []
        return []

    def _may_be_labels(self, c: Column) -> bool:
        """Whether names are like pairs of genes, or the numbers were not plainly set by hand."""
        if c.is_id():
            runs = c.heading and c.says == "run"
            return not (runs or all(map(Column.is_designed, self.amounts)))
        few = all(amount.count <= max(3, c.height / 3) for amount in self.amounts)
        return not few or 2 * sum(map(bool, map(_PAIR.fullmatch, c.values))) > c.height

    def _of_categories(self, read: list[Column]) -> None:
        names = Counter(v for c in read for v in c.values if not is_control(v) and v[1:])
        if len(shared := [c for c in read if sum(names[v] > 1 for v in c.values) > 1]) > 1:
            self._doubt(shared, "share their words, and were read as categorical factors", LABELS)
        # A column may follow from one category, or be uneven words that follow from all the rest.
        implied: list[Column] = []
        for c in reversed(self.layout):
            others = [o for o in self.layout if o is not c and o not in implied]
            uneven = c in read and len(set(Counter(c.cells).values())) > 1
            nested = any(c.is_fixed_by([o]) for o in others if o in read)
            if nested or (uneven and c.is_fixed_by(others)):
                implied.insert(0, c)
        self._doubt(implied, "follows from other columns, and was read as a factor", _NONE)
        # Numbers beside categories may belong to those: a mutation's site, or a drug's dose.
        sites = [c for c in self.amounts if c.key in words.POSITIONS]
        self._doubt(sites, "was read as an amount. Write mutations whole, as K12R", CATEGORIES)
        if len(doses := [c for c in self.amounts if c.says == "dose"]) == len(read) == 1:
            rival = self.layout | {read[0]: LABELS, doses[0]: DOSES}
            self._offer(f"column {titles(doses)} may hold the doses of labels", [rival])


def _is_varied(c: Column, fewest: int) -> bool:
    """Whether a column repeats too seldom for a factor, beside one with the `fewest` levels."""
    odd = {*ZEROS, "-"}.isdisjoint(c.cells) or (fewest == 2 and c.count > max(3, c.height / 2))
    return odd and c.count > max(2, fewest, min(c.height / 2, 5 * fewest))
