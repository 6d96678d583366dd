"""From rows of cells to a table: which row is the header, and which rows are not data."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from cmm_props.designs.limits import MAX_CELLS, within
from cmm_props.designs.reading import words
from cmm_props.designs.reading.grid import Grid, usual_width
from cmm_props.designs.reading.numbers import exact, is_joined, is_missing, is_number
from cmm_props.designs.reading.options import Settings
from cmm_props.designs.reading.words import is_heading, key, listed, quoted, tidy
from cmm_props.errors import InputError, unknown

_TOP = 40  # The header is among this many rows.
_SAMPLE = 120
_PARTS = words.CONDITION_HEADINGS | words.NAME_HEADINGS


@dataclass(frozen=True)
class Sheet:
    """Data rows of one width. `headings` are empty strings where there are none."""

    grid: Grid
    header_line: int | None
    headings: list[str]
    rows: list[list[str]]
    lines: list[int]
    skipped: list[int]
    _columns: dict[int, list[str]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.grid.name

    def column(self, i: int) -> list[str]:
        if i not in self._columns:
            cells = [row[i] for row in self.rows]
            if not words.is_plain("".join(cells)):
                tidied = {cell: tidy(cell) for cell in set(cells)}
                cells = [tidied[cell] for cell in cells]
            self._columns[i] = cells
        return self._columns[i]

    def title(self, i: int) -> str:
        """A column as options name it: by heading, or else by position from 1."""
        return self.headings[i] or str(i + 1)

    def find(self, name: str) -> int | None:
        name = tidy(name)
        for same in (str, str.casefold):
            found = [i for i, heading in enumerate(self.headings) if same(heading) == same(name)]
            if len(found) > 1 and name:
                raise InputError(
                    f"{self.name} has {len(found)} columns named {quoted(name)}. "
                    f"Name one by its position, such as {found[0] + 1}"
                )
            if found:
                return found[0]
        if re.fullmatch("[0-9]{1,9}", name) and 1 <= int(name) <= len(self.headings):
            return int(name) - 1
        return None

    def require(self, names: Sequence[str], option: str) -> list[int]:
        """The columns that an option names, where one value may hold several with commas."""
        found = []
        for given in names:
            for name in [given] if self.find(given) is not None else given.split(","):
                i = self.find(name)
                if i is None:
                    titles = [quoted(self.title(i))[1:-1] for i in range(len(self.headings))]
                    problem = unknown(f"{option} column", name, titles[:50])
                    hint = "" if self.header_line else " No header was found: see --header."
                    raise InputError(f"{self.name}: {problem}{hint}")
                found.append(i)
        return list(dict.fromkeys(found))

    def locate(self, columns: Sequence[int], cell: str) -> str:
        """Where a cell first occurs in some columns."""
        row, i = min((self.column(i).index(cell), i) for i in columns if cell in self.column(i))
        return f"{self.name}, line {self.lines[row]}, column {quoted(self.title(i))}"


def read_sheet(
    grid: Grid, header: bool | None, names: Collection[str], settings: Settings
) -> Sheet:
    """`header` forces the first row's role. `names` are headings that are known to exist."""
    settings.budget.spend(10 * len(grid.rows))
    top = _Top(grid, {key(name) for name in names if not name.isdigit()} - {""})
    if header is None and not any(names) and top.is_dose_grid():
        raise InputError(
            f"{grid.name} looks like a grid, with one drug's doses across and another's down. "
            "Save it with a row for each pair of doses. If each row is a condition, pass --header"
        )
    at = top.header() if header is None else 0 if header else None
    if at is not None:
        start = at + 1 + top.is_units(at + 1)
    else:
        start = 0 if header is False else top.titles(settings)
    stop = len(grid.rows)
    while stop > start + 2 and _is_total(grid.rows[stop - 1]):
        stop -= 1
    rows, lines = grid.rows[start:stop], grid.lines[start:stop]
    again = []
    if (
        at is not None and header is None and grid.rows[at] in rows
    ):  # Files that were joined end to end.
        again = [line for row, line in zip(rows, lines, strict=True) if row == grid.rows[at]]
        lines = sorted(set(lines).difference(again))
        rows = [row for row in rows if row != grid.rows[at]]
    if not rows:
        raise InputError(
            f"{grid.name} has a header, {listed(filter(None, top.rows[at or 0]))}, and no rows. "
            "If that line is a condition, pass --no-header"
        )
    headings = [] if at is None else top.headings(at)
    width = max(len(headings), *map(len, rows))
    within(width * len(rows), MAX_CELLS + len(rows), f"cells in {grid.name}")
    for row, line in zip(rows, lines, strict=True):
        if headings and len(row) > len(headings) and tidy("".join(row[len(headings) :])):
            raise InputError(
                f"{grid.name}, line {line}: {len(row)} cells under a header of {len(headings)}. "
                f"Put quotes round a cell that contains {grid.separator!r}, or set --separator, "
                "or --skip if a title was taken for the header"
            )
    header_line = None if at is None else grid.lines[at]
    skipped = {*grid.comments, *grid.lines[:start], *grid.lines[stop:], *again}
    return Sheet(
        grid,
        header_line,
        headings + [""] * (width - len(headings)),
        [row if len(row) == width else row + [""] * (width - len(row)) for row in rows],
        lines,
        sorted(line for line in skipped if line != header_line),
    )


def _is_total(row: list[str]) -> bool:
    cells = [cell for cell in map(tidy, row) if cell]
    texts = [cell for cell in cells if not is_number(cell)]
    return len(row) > 1 and len(texts) == 1 and key(texts[0]).rstrip(":") in words.TOTALS


def _is_series(cells: list[str]) -> bool:
    levels = [level for cell in cells[:_SAMPLE] if (level := exact(cell)) is not None]
    ordered = sorted(set(levels))
    return len(levels) == len(cells) > 2 and levels in (ordered, ordered[::-1])


class _Top:
    """The first rows of a grid, seen against the shape of the rows below them."""

    def __init__(self, grid: Grid, names: set[str]) -> None:
        self.grid, self.names = grid, names
        self.width = max(map(len, grid.rows[:_SAMPLE]))
        sample = grid.rows[: max(4, min(_SAMPLE, 200_000 // self.width))]
        self.rows = [[*map(tidy, row), *[""] * (self.width - len(row))] for row in sample]
        lower = self.rows[len(self.rows) // 2 :]
        columns = [[cell for cell in column if cell] for column in zip(*lower, strict=True)]
        usual = usual_width(sample)
        self.used = [i for i, cells in enumerate(columns[:usual]) if cells]
        self.numeric = {
            i
            for i in self.used
            if 2 * sum(map(is_number, columns[i])) >= len(columns[i])
            and not any(map(is_joined, columns[i]))
        }
        if len(self.used) == 1 and any(
            key(row[self.used[0]]) in words.CONTROLS for row in self.rows
        ):
            self.numeric = set()

    def header(self) -> int | None:
        best: tuple[bool, bool, int] | None = None
        at = None
        for i, row in enumerate(self.rows[:_TOP]):
            if self._is_header(i):
                score = self._is_named(i), self._after_gap(i), len(set(row) - {""})
                if best is None or score > best:
                    best, at = score, i
            elif self._is_data(i) and not self._is_preamble(i, named=best is not None):
                break
        return at

    def headings(self, at: int) -> list[str]:
        cells = self.rows[at][: len(self.grid.rows[at])]
        return ["", *cells] if self._lacks_row_names(at) else cells

    def is_dose_grid(self) -> bool:
        """Whether doses run along the top and down the side. pandas has 0, 1, 2, … there."""
        corner, *across = self.rows[0]
        if is_number(corner) or across == list(map(str, range(len(across)))):
            return False
        return all(map(_is_series, (across, [row[0] for row in self.rows[1:]])))

    def is_units(self, i: int) -> bool:
        """Whether row i, just below the header, gives the units of the numeric columns."""
        if i + 1 >= len(self.rows) or not self.numeric:
            return False
        row = self.rows[i]
        units = [row[c] for c in self.numeric if not is_missing(row[c]) and row[c] != "-"]
        others = [row[c] for c in self.used if c not in self.numeric]
        blank = all(cell in ("", "-") or cell[0] in "([" for cell in others)
        if units:
            return blank and not any(map(is_number, units))
        # Dashes say "no unit", unless they are how this table writes a level.
        below = {other[c] for other in self.rows[i + 1 :] for c in self.numeric}
        written = any((level := exact(cell)) is not None and level <= 0 for cell in below)
        return blank and set(row) <= {"", "-"} and "-" not in below and (written or bool(others))

    def titles(self, settings: Settings) -> int:
        """How many rows are titles, in a file without a header."""
        count = 0
        for i in range(min(_TOP, len(self.rows) - 1)):
            cells = [cell for cell in self.rows[i] if cell]
            if len(cells) > 1 or self._is_data(i) or self._recurs(i, cells[0]):
                break
            spaced = any(" " in cell for row in self.rows[i + 1 :] for cell in row)
            prose = len(cells[0].split()) > 1 + spaced or cells[0].endswith(":")
            if len(self.used) > 1 or (prose and self._after_gap(i + 1)):
                count = i + 1
        if count:
            settings.warn(
                f"{self.grid.name}: {listed(''.join(row) for row in self.rows[:count])} was "
                "skipped as a title. Set this with --skip N and --header or --no-header"
            )
        elif len(self.rows) > 2 and (cell := self._stranger()):
            settings.warn(
                f"{self.grid.name}, line {self.grid.lines[0]}: {quoted(cell)} was read as data. "
                "If it is a heading, pass --header"
            )
        return count

    def _stranger(self) -> str | None:
        """A cell of the first row that is unlike every cell below it."""
        if self._is_data(0):
            return None
        for c in self.used:
            cell, below = self.rows[0][c], [row[c] for row in self.rows[1:]]
            below = [other for other in below if key(other) not in words.CONTROLS]
            if cell and not self._recurs(0, cell):
                spaced = " " in cell and not any(" " in other for other in below)
                lower = cell[1:].islower() and all(other == other.upper() for other in below)
                if spaced or lower or (len(set(below)) <= len(below) / 2):
                    return cell
        return None

    def _is_header(self, i: int) -> bool:
        row = self.headings(i)
        row += [""] * (self.width - len(row))
        if [row[c] for c in self.used] == ["", *map(str, range(len(self.used) - 1))]:
            return i == 0  # pandas numbers the columns that have no name.
        empty = sum(not row[c] for c in self.used[1:])
        if 4 * empty > len(self.used) or self._has_label(row):
            return False
        # Above digits, a word such as NO is a name and not a level.
        if any(
            is_number(row[c]) and not (row[c].isalpha() and self.rows[-1][c][-1:].isdigit())
            for c in self.numeric
        ):
            return False
        if self._is_named(i):
            return True
        if len(self.used) == 1 and not self.numeric:
            # R and pandas give an unnamed vector these headings.
            return i == 0 and row[self.used[0]] in ("x", "V1", "0") and self._is_placeholder(row)
        return any(not is_missing(row[c]) for c in self.numeric) or (i == 0 and not row[0])

    def _is_placeholder(self, row: list[str]) -> bool:
        cell = row[self.used[0]]
        lookalikes = any(len(other[self.used[0]]) <= len(cell) for other in self.rows[1:])
        return len(self.rows) > 1 and not lookalikes and not self._recurs(0, cell)

    def _is_named(self, i: int) -> bool:
        row = self.rows[i]
        known = [c for c in row if key(c) in self.names or is_heading(c)]
        known += [row[c] for group in words.numbered(row, _PARTS) for c in group]
        return any(not self._recurs(i, cell) for cell in known[:5])

    def _has_label(self, row: list[str]) -> bool:
        """Whether a text column has a condition here. A column of its own may be named control."""
        texts = [row[c] for c in self.used if c not in self.numeric]
        if len(texts) > 1 and any(map(is_heading, texts[:1])):
            return False
        return any(key(cell) in words.CONTROLS or is_joined(cell) for cell in texts)

    def _is_data(self, i: int) -> bool:
        row = self.rows[i]
        prose = sum(map(bool, row)) == 1 and len("".join(row).split()) > 3
        return not prose and (self._has_label(row) or any(is_number(row[c]) for c in self.numeric))

    def _is_preamble(self, i: int, named: bool) -> bool:
        """Whether row i may be a detail such as "Rows, 12" above a gap and a header."""
        if sum(map(bool, self.rows[i])) > 2 or self._has_label(self.rows[i]):
            return False
        later = filter(self._after_gap, range(i + 1, min(_TOP, len(self.rows))))
        return any(self._is_header(j) and (not named or self._is_named(j)) for j in later)

    def _after_gap(self, i: int) -> bool:
        return i > 0 and self.grid.lines[i] > self.grid.lines[i - 1] + 1

    def _recurs(self, i: int, cell: str) -> bool:
        """Whether a cell is also a label, or part of one, further down."""
        below = (other for row in self._below(i) for other in row if cell in other)
        return any(cell == o or cell in re.split(r" ?[+_,;|] ?", o) for o in below)

    def _below(self, i: int) -> list[list[str]]:
        """A header that comes again is no sign that it is a label. In a list, it may be one."""
        again = self.rows[i] if len(self.used) > 1 or is_heading(self.rows[i][0]) else None
        return [row for row in self.rows[i + 1 :] if row != again]

    def _lacks_row_names(self, i: int) -> bool:
        """R's write.table gives the column of row names no heading, not even an empty one."""
        below = self.grid.rows[i + 1 : _SAMPLE]
        cells = len(self.grid.rows[i])
        if i or not below or any(len(row) != cells + 1 or not row[-1].strip() for row in below):
            return False
        names = [row[0] for row in below]
        counted = names == [str(n) for n in range(1, len(names) + 1)]
        texts = len(set(names)) == len(names) and not any(map(is_number, names))
        return (cells > 1 and (counted or texts)) or (counted and self._is_named(i))
