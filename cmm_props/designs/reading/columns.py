"""A column of a table, and the evidence that its values and its heading give of its role."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import filterfalse, islice
from math import gcd, prod
from statistics import fmean

from cmm_props.designs.limits import MAX_CONDITIONS
from cmm_props.designs.reading import words
from cmm_props.designs.reading.mutations import are_mutants, reference_of
from cmm_props.designs.reading.numbers import are_numbers, exact, is_joined
from cmm_props.designs.reading.options import Settings
from cmm_props.designs.reading.words import is_control, is_missing, key, listed, tidy, tokens

Texts = tuple[str, ...]
"""The heading of a column, its unit, and then its cells."""
FEW, SAMPLE = 12, 2_000
ZEROS = frozenset(("0", "0.0", "0,0", "0.00", "0,00", "0.000", ""))


class Column:
    """Its `cells`, the distinct `values` among them, their `kind`, and what its heading `says`."""

    def __init__(self, place: int, texts: Texts, keys: list[str], settings: Settings) -> None:
        """`keys` are those of all the headings of the table."""
        self.place, self.settings, (self.heading, self.unit, *self.raw) = place, settings, texts
        self.key, self.tokens = key(self.heading), set(tokens(self.heading))
        tidied = {cell: tidy(cell) for cell in dict.fromkeys(self.raw)}
        self.cells, seen = list(map(tidied.__getitem__, self.raw)), dict.fromkeys(tidied.values())
        self.values = list(filter(None, seen))
        self.count, self.height = len(self.values), len(self.cells)
        self.kind, self.is_asked = self._kind(len(keys) == 1), False  # Whether the targets have it.
        self.is_constant = self.height > 1 == len(seen)
        if self.kind == "text" and len(seen) < 5:  # Glucose and glucose are one value.
            self.is_constant = self.height > 1 == len(set(map(key, seen)))
        self.is_few = self.count <= FEW and 2 * self.count <= self.height + 1
        self.says = self._says(keys)

    def __lt__(self, other: "Column") -> bool:
        return self.place < other.place

    def title(self) -> str:
        """As options name it: by heading, or else by position from 1."""
        return self.heading or str(self.place + 1)

    def factor(self) -> str:
        return self.heading or f"x{self.place + 1}"

    def _kind(self, alone: bool) -> str:
        sample = list(islice(filterfalse(is_missing, self.values), 50))
        if are_numbers(sample) and not (alone and any(map(is_control, self.values))):
            return "number"
        split = not alone and {*map(key, sample)} <= words.TRAIN | words.TEST
        return "empty" if not sample else "split" if split else "text"

    def _says(self, keys: list[str]) -> str:
        """What the heading says the column is. Values decide growth_rate, growth_factor and y."""
        designed = self.kind == "number" and self.is_designed()
        if re.fullmatch(r"y\d?|n|no|nr|#", self.key):
            return "" if designed or (self.key == "y" and "x" in keys) else "result"
        if designed and self.count <= 2 and self.settings.is_control(self.heading):
            return "control"  # One-hot encoders give it a column, which would shrink the hull.
        if (said := words.meaning(self.heading, self.kind == "number")) != "result?":
            return said
        timed = self.tokens & words.SETTINGS and self.count <= FEW and self.is_round()
        return "" if designed or timed else "result"

    def score(self) -> int:
        """How much it looks like the labels."""
        named = 3 if self.key in words.CONDITION_HEADINGS else 2 * words.is_heading(self.heading)
        control = any(map(is_control, self.values[:SAMPLE] + self.values[-1:]))
        return named + 3 * self.joins() + (control or bool(reference_of(self.values[:SAMPLE])))

    def joins(self) -> bool:
        """Whether some label is made of others, or the labels are in a notation that combines."""
        values, alone = self.values[:SAMPLE], set(self.values)
        cuts = (re.split(cut, value) for value in values for cut in ("_", r" ?[:;,|&/] ?"))
        made = any(len(parts) > 1 and alone.issuperset(parts) for parts in cuts)
        return made or any(map(is_joined, values)) or are_mutants(values)

    def is_id(self) -> bool:
        """Whether its texts have one stem and a number, as the names of runs do."""
        stems = {re.sub(r"\d+", "#", v) for v in self.values[:SAMPLE] if not is_control(v)}
        return len(stems) == 1 and "#" in stems.pop()

    def is_round(self) -> bool:
        """Whether the values are whole steps, such as 0, 6, 24 or 10, 20, 50."""
        whole = [int(v) for v in self.values[:SAMPLE] if re.fullmatch(r"[0-9]{1,9}", v)]
        from_zero = 0 in whole and max(whole) >= self.count
        return len(whole) == self.count and (from_zero or gcd(*whole) > 1)

    def is_measured(self) -> bool:
        """Whether most numbers but 0 are new, and have more digits than anyone would set."""
        cells = [cell for cell in self.cells[:200] if cell not in ZEROS]
        long = [cell for cell in {*cells} if len(re.sub(r"\D", "", cell).strip("0")) > 2]
        return 1.5 * len(long) > len(cells) > 2

    def is_ever_new(self) -> bool:
        """A result has a new value in every row, and a factor returns to its levels."""
        new = self.count == self.height > 2 and not any(map(words.ERROR.fullmatch, self.values))
        return new or (self.is_measured() and ZEROS.isdisjoint(self.values))

    def is_designed(self) -> bool:
        """Whether its numbers look set by hand: few levels, or often 0."""
        cells = self.cells[:SAMPLE]
        sparse = sum(map(ZEROS.__contains__, cells)) >= max(2, len(cells) / 4)
        return 1 < self.count <= max(2, len(cells) / 3) or (sparse and not self.is_measured())

    def counts(self) -> bool:
        """Whether the values are 0, 1, 2, … or 1, 2, 3, …, and the heading names no amount."""
        values = {value.removesuffix(".0") for value in self.values}
        serial = any(values == {*map(str, range(n, self.count + n))} for n in (0, 1))
        return serial and self.count > 2 and self.says not in ("dose", "setting")

    def fills_range(self) -> bool:
        """Whether each equal step of its range has a value, as in a Latin hypercube."""
        if not 10 <= self.height <= MAX_CONDITIONS:  # A few results can be so by chance.
            return False
        low, *inner, high = sorted(map(_size, self.cells))
        step = (high - low) / (self.height - 1)
        return all(abs(x - low - n * step) <= 1.1 * step for n, x in enumerate(inner, 1))

    def is_fixed_by(self, others: Iterable["Column"]) -> bool:
        """Whether rows that agree in the others agree here."""
        self.settings.budget.spend(len(keys := records(others)))
        return bool(keys) and len({*zip(keys, self.cells, strict=True)}) == len({*keys})

    def describes(self, other: "Column") -> bool:
        """Whether it says more of what the other names, as base_smiles does of base."""
        own, named = self.tokens - words.DETAILS, other.tokens - words.DETAILS
        later = other < self or (other is not self and (self.kind == "number" or own != named))
        return later and set() < named <= own and self.is_fixed_by([other])

    def follows(self, others: Sequence["Column"]) -> bool:
        """Whether it behaves as a result of the others, and not as one more factor.

        A factor is changed while the others are held, or has one mean at each of their levels.
        A result is not, though it may differ among the replicates of an even design.
        """
        if not self.is_fixed_by(others):
            rest, whole = Counter(records(others)), Counter(records([*others, self]))
            return len({*rest.values()}) == 1 < len({*whole.values()})
        rank = {cell: n for n, cell in enumerate(sorted(set(self.cells), key=_size))}
        for other in others[:FEW]:
            ranks = defaultdict(list)
            for level, cell in records([other, self]):
                ranks[level].append(rank[cell])
            if len(set(map(fmean, ranks.values()))) > 1:
                return True
        return False


Layout = dict[Column, str]
"""A reading of a table: the role of each column that is read, as the flag that gives that role."""


@lru_cache(maxsize=SAMPLE)
def _size(cell: str) -> float:
    return float(exact(cell) or exact(cell, ",") or 0)


def records(columns: Iterable[Column], most: int | None = None) -> list[tuple[str, ...]]:
    """The cells of some columns, row by row."""
    return list(islice(zip(*(column.cells for column in columns), strict=True), most))


def titles(columns: Iterable[Column]) -> str:
    return listed(map(Column.title, columns))


def are_alike(columns: list[Column]) -> bool:
    """Whether columns are plainly of one kind: x1, x2, …, coded alike, or parts of a whole."""
    headings, levels = [c.heading for c in columns], {frozenset(c.values) for c in columns}
    coded = "".join(headings).isupper() or not {"-1", "-"}.isdisjoint(columns[-1].values)
    if len({re.sub(r"\d+|^.$", "", h) for h in headings}) == 1 or (coded and len(levels) == 1):
        return True
    rows = [list(map(_size, row)) for row in records(columns, 200)]
    alone = {row.index(sum(row)) for row in rows if row.count(0) == len(row) - 1}
    totals = {f"{sum(row):.3g}" for row in rows}
    return len(totals - {"0"}) == 1 or (len(alone) == len(columns) and "0" not in totals)


def model_terms(numbers: list[Column]) -> list[Column]:
    """The interactions of a model matrix, as A:B or AB, and with them its column of ones."""
    named, found = {c.heading: c for c in numbers}, []
    for heading, column in named.items():
        parts = re.split(r" ?[:*×] ?| x ", heading)
        if len(parts := parts if parts[1:] else list(heading)) > 1 and named.keys() >= set(parts):
            rows = set(records([column, *map(named.__getitem__, parts)], SAMPLE))
            levels = ([exact(cell) or 0 for cell in row] for row in rows)
            if all(own == prod(others) for own, *others in levels):
                found.append(column)
    return [c for c in numbers[:1] if found and c.values in (["1"], ["1.0"])] + found
