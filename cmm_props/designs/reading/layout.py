"""Which columns of a table say what the conditions are."""

import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

from cmm_props.designs.reading import words
from cmm_props.designs.reading.joiners import Cutter
from cmm_props.designs.reading.numbers import exact, is_joined, is_missing, is_number
from cmm_props.designs.reading.options import Settings
from cmm_props.designs.reading.sheet import Sheet
from cmm_props.designs.reading.words import key, listed, quoted, tokens
from cmm_props.errors import InputError

_SAMPLE = 2_000
_SPLIT_VALUES = words.TRAIN | words.TEST


@dataclass(frozen=True)
class Layout:
    """Either columns of labels, perhaps with their doses, or a column for each named factor."""

    labels: Sequence[int] = ()
    doses: Sequence[int] = ()
    factors: Sequence[int] = ()
    names: Sequence[str] = ()


def table_layout(
    sheet: Sheet, split: int | None, asked: Collection[str], settings: Settings
) -> Layout:
    """The layout of the observed table. `asked` are the headings of the targets, if any."""
    if settings.factors:
        return _by_factor(sheet, sheet.require(settings.factors, "--factors"))
    columns = _Columns(sheet, split, settings)
    doses = sheet.require(settings.doses or (), "--doses")
    labels = sheet.require(settings.column or (), "--column") or columns.labels(asked)
    if not labels:
        return _by_factor(sheet, columns.factors(asked))
    if not doses:
        columns.warn_of_doses(labels)
    return Layout(labels, doses)


def side_layout(sheet: Sheet, table: Sheet | None, known: Layout, settings: Settings) -> Layout:
    """The layout of targets or candidates: the table's where it fits, and else their own."""
    columns = _Columns(sheet, None, settings)
    if known.names and not sheet.header_line and not columns.texts:
        if len(columns.numbers) == len(known.names):
            order = [name for _, name in sorted(zip(known.factors, known.names, strict=True))]
            return Layout(factors=columns.numbers, names=order)
        if table and len(sheet.headings) == len(table.headings):
            return known
        raise InputError(
            f"{sheet.name} has {len(columns.numbers)} columns and no header, and the table has "
            f"{len(known.names)} factors: {listed(known.names)}. Add a header that names them"
        )
    if known.names and sheet.header_line:
        found = {i: n for n in known.names if not n.isdigit() and (i := sheet.find(n)) is not None}
        if found:
            return _shared_factors(sheet, found, table, known, columns)
    if table and known.labels and sheet.header_line:
        labels = _same_columns(sheet, table, known.labels)
        if labels:
            return Layout(labels, _same_columns(sheet, table, known.doses))
    labels = columns.labels(())
    return Layout(labels) if labels else _by_factor(sheet, columns.factors(()))


def _same_columns(sheet: Sheet, table: Sheet, columns: Sequence[int]) -> list[int]:
    found = [sheet.find(table.headings[i]) if table.headings[i] else None for i in columns]
    return [] if None in found else [i for i in found if i is not None]


def _shared_factors(
    sheet: Sheet, found: dict[int, str], table: Sheet | None, known: Layout, columns: "_Columns"
) -> Layout:
    if absent := [name for name in known.names if name not in found.values()]:
        columns.settings.warn(
            f"{sheet.name} has no column {listed(absent)}, so that factor is absent from its "
            "rows. If it is not a factor, name those that are with --factors"
        )
    unused = {key(heading) for heading in table.headings} if table else set()
    for i in columns.candidates():
        if i not in found and key(sheet.headings[i]) not in unused and not columns.settings.factors:
            found[i] = sheet.headings[i]
    return Layout(factors=list(found), names=list(found.values()))


def _by_factor(sheet: Sheet, columns: list[int]) -> Layout:
    names = [sheet.headings[i] or f"x{i + 1}" for i in columns]
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise InputError(f"{sheet.name} has two columns named {quoted(twice)}. Rename one")
    return Layout(factors=columns, names=names)


class _Columns:
    """The evidence that each column gives of its role."""

    def __init__(self, sheet: Sheet, split: int | None, settings: Settings) -> None:
        self.sheet, self.settings = sheet, settings
        self._is_control = Cutter(settings).is_control
        self.values: dict[int, list[str]] = {}
        self.numbers: list[int] = []
        self.texts: list[int] = []
        self.empty: list[int] = []
        for i in range(len(sheet.headings)):
            if i == split:
                continue
            self.values[i] = values = [v for v in dict.fromkeys(sheet.column(i)) if v]
            sample = list(islice((v for v in values if not is_missing(v)), 50))
            if not sample:
                self.empty.append(i)
            elif 2 * sum(map(is_number, sample)) >= len(sample) and not self._is_labels(i, sample):
                self.numbers.append(i)
            elif len(sheet.headings) > 1 and all(key(v) in _SPLIT_VALUES for v in sample):
                if split is None and len({key(v) in words.TRAIN for v in sample}) > 1:
                    settings.warn(
                        f"{sheet.name}: every row was read, whatever column "
                        f"{quoted(sheet.title(i))} says. To take observed and target conditions "
                        f"from one table, pass --split {self._option([i])}"
                    )
            else:
                self.texts.append(i)

    def _is_labels(self, i: int, sample: list[str]) -> bool:
        """Factors can have numbers for names."""
        return any(map(is_joined, sample)) or (
            len(self.sheet.headings) == 1 and self._has_control(i)
        )

    def labels(self, asked: Collection[str]) -> list[int]:
        """The columns of labels, or none if the table has a column per factor."""
        sheet = self.sheet
        texts = self.texts
        parts = words.numbered(sheet.headings, words.CONDITION_HEADINGS | words.NAME_HEADINGS)
        scores = {i: self._score(i) for i in texts}
        if parts and set(parts) <= {*texts, *self.empty} and not any(map(self._joins, texts)):
            return parts
        if not texts:
            return []
        best = max(texts, key=scores.__getitem__)
        designed = [i for i in self.candidates() if self._is_designed(i)]
        if not self._joins(best) and designed:
            if not scores[best] or any(key(sheet.headings[i]) in asked for i in designed):
                if len(designed) > 1 or scores[best] or self._is_id(best):
                    return []
            elif len(designed) > 1:
                if not self._has_control(best) and self._is_id(best):
                    return []
                raise InputError(
                    f"{sheet.name} may name its conditions in column {quoted(sheet.title(best))}, "
                    f"or have a column per factor. Pass --column {self._option([best])} or "
                    f"--factors {self._option(designed)}"
                )
        elif not scores[best] and len(self.candidates()) > 1 and self._is_id(best):
            return []
        rivals = [
            i for i in texts if scores[i] == scores[best] and sheet.column(i) != sheet.column(best)
        ]
        if rivals and len(sheet.rows) == 1 and not sheet.header_line:
            raise InputError(
                f"{sheet.name} has one row, {listed(sheet.rows[0])}. If that is a header, no "
                "conditions follow it. If it is a condition, name its labels with --column"
            )
        if rivals and (scores[best] or sheet.headings[best] or not sheet.header_line):
            raise InputError(
                f"{sheet.name}: the labels may be in column "
                f"{listed(sheet.title(i) for i in (best, *rivals))}. Choose with --column, and "
                "repeat it if each column holds one factor of a combination"
            )
        return [best]

    def factors(self, asked: Collection[str]) -> list[int]:
        sheet = self.sheet
        candidates = self.candidates()
        if not candidates:
            raise InputError(
                f"{sheet.name} has no column of labels or of factors among "
                f"{listed(map(sheet.title, range(len(sheet.headings))), 10)}. "
                "Name them with --column or --factors"
            )
        if marks := [i for i in self.numbers if self._marks_control(i)]:
            self.settings.warn(
                f"{sheet.name}: column {listed(map(sheet.title, marks))} was taken to mark the "
                "control, and not read. If it is a factor, name all the factors with --factors"
            )
        # A result has a new value in every row, and a factor returns to its levels.
        unclear = [i for i in candidates if len(self.values[i]) == len(sheet.rows) > 2]
        clear = [i for i in candidates if i not in unclear]
        if any(key(sheet.headings[i]) in asked for i in candidates):
            candidates = [i for i in candidates if i in clear or key(sheet.headings[i]) in asked]
        elif clear and unclear:
            raise InputError(
                f"{sheet.name}: column {listed(map(sheet.title, unclear))} may hold a dose or a "
                f"result. Name the factors, as in --factors {self._option(clear)}"
            )
        varied = [i for i in candidates if len(self.values[i]) > max(3, len(sheet.rows) / 2)]
        if varied and any(len(self.values[i]) == 2 for i in candidates):
            self.settings.warn(
                f"{sheet.name}: column {listed(map(sheet.title, varied))} was read as a dose. "
                "If it is a result, name the factors with --factors"
            )
        named = [i for i in self.empty if sheet.headings[i]]
        texts = [i for i in self.texts if not self._is_id(i)]
        if left := [i for i in texts + named if not self._is_bookkeeping(i)]:
            self.settings.warn(
                f"{sheet.name}: column {listed(map(sheet.title, left))} holds no numbers and was "
                "not read. If it is a factor, give it a 0/1 column for each level. "
                "Name the factors with --factors"
            )
        return candidates

    def candidates(self) -> list[int]:
        """Numeric columns that neither number the runs nor hold results, by their headings."""
        return [
            i for i in self.numbers if not self._is_bookkeeping(i) and not self._marks_control(i)
        ]

    def _marks_control(self, i: int) -> bool:
        """One-hot encoders give the control a column, which as a factor would shrink the hull."""
        return len(self.values[i]) <= 2 and self._is_control(self.sheet.headings[i])

    def warn_of_doses(self, labels: list[int]) -> None:
        sheet = self.sheet
        doses = [
            i
            for i, values in self.values.items()
            if i not in labels
            and words.DOSE_HEADINGS.intersection(tokens(sheet.headings[i]))
            and len({part for value in values for part in value.split("+")} - {"0", "0.0"}) > 1
        ]
        if doses:
            self.settings.warn(
                f"{sheet.name}: the doses in column {listed(map(sheet.title, doses))} were not "
                f"read, so a factor is only present or absent. Pass --doses {self._option(doses)}"
            )
        names = {part for v in self.values.get(labels[0], []) for part in re.split(" ?[+_] ?", v)}
        own = [
            i for i in self.numbers if sheet.headings[i] in names and self._follows(i, labels[0])
        ]
        if any(len(self.values[i]) > 2 for i in own):
            self.settings.warn(
                f"{sheet.name}: the labels were read, and not the doses in the factors' own "
                f"columns. To read those, pass --factors {self._option(own)}"
            )

    def _follows(self, i: int, labels: int) -> bool:
        """Whether column i is non-zero only where the label has that column's name."""
        pairs = zip(self.sheet.column(i), self.sheet.column(labels), strict=True)
        return all(self.sheet.headings[i] in label or not exact(cell) for cell, label in pairs)

    def _score(self, i: int) -> int:
        heading = self.sheet.headings[i]
        if key(heading) in words.CONDITION_HEADINGS:
            named = 3
        else:
            named = 2 if words.is_heading(heading) else 0
        return named + 3 * self._joins(i) + self._has_control(i)

    def _joins(self, i: int) -> bool:
        """Whether some label is made of others, or shares a factor with another."""
        values = self.values[i][:_SAMPLE]
        alone = set(self.values[i])
        return any(map(is_joined, values)) or any(
            "_" in value and alone.issuperset(value.split("_")) for value in values
        )

    def _has_control(self, i: int) -> bool:
        return any(key(v) in words.CONTROLS for v in self.values[i][:_SAMPLE] + self.values[i][-1:])

    def _is_id(self, i: int) -> bool:
        """Whether a text column names runs: by its heading, or as one stem and a number."""
        values = [value for value in self.values[i][:_SAMPLE] if key(value) not in words.CONTROLS]
        stems = {re.sub(r"\d+", "#", value) for value in values}
        return self._is_bookkeeping(i) or (len(stems) == 1 and "#" in stems.pop())

    def _is_designed(self, i: int) -> bool:
        """Whether a numeric column looks set by hand: few levels, or often 0."""
        cells = self.sheet.column(i)[:_SAMPLE]
        zeros = sum(cells.count(zero) for zero in ("0", "0.0", "0,0", "0.00", ""))
        return zeros >= max(2, len(cells) / 4) or 1 < len(self.values[i]) <= max(2, len(cells) / 3)

    def _is_bookkeeping(self, i: int) -> bool:
        heading = self.sheet.headings[i]
        if not heading:
            return self.sheet.header_line is not None
        if re.fullmatch(r"y\d?|n|no|nr|#", key(heading)):
            # These name factors too, as in x, y, z or N, P, K.
            others = {key(other) for other in self.sheet.headings}
            return not self._is_designed(i) and not (key(heading) == "y" and "x" in others)
        parts = {part for part in tokens(heading) if not part.isdigit()} - words.MODIFIERS
        if key(heading) in words.BOOKKEEPING or (parts and parts <= words.BOOKKEEPING):
            return True
        # The rest goes by its values: growth_rate is a result, and growth_factor is a factor.
        resembles = parts & words.BOOKKEEPING and not parts & words.DOSE_HEADINGS
        return bool(resembles) and not self._is_designed(i)

    def _option(self, columns: list[int]) -> str:
        names = ",".join(quoted(self.sheet.title(i))[1:-1] for i in columns[:12])
        return shlex.quote(names) + (",..." if len(columns) > 12 else "")
