"""Levels and doses, read as exact decimals."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from fractions import Fraction

from cmm_props.designs.conditions import Level
from cmm_props.designs.limits import MAX_DIGITS
from cmm_props.designs.reading.options import Settings
from cmm_props.designs.reading.words import MISSING, quoted
from cmm_props.errors import InputError

STEPS_PER_NUMBER = 50
_WORDS = {
    **dict.fromkeys(("true", "yes", "on", "present", "+", "high", "wahr", "vrai"), 1),
    **dict.fromkeys(("false", "no", "off", "absent", "falsch", "faux"), 0),
    **dict.fromkeys(("-", "low"), -1),
}
_NUMERIC = re.compile(
    r"[+-]?([.,]?\d[\d.,' ]*(e[+-]?\d+)?|\d+/\d+|inf|infinity) ?(%|[pnuμm]?(m|g|l|mol)(/\w+)?)?"
)
_ROUNDED = re.compile(r"[.,]\d*(0{10}|9{10})\d?[1-9](e|$)", re.IGNORECASE)


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+"
    return re.compile(rf"[+-]?(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[+-]?\d+)?", re.ASCII)


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def _plain(cell: str) -> str:
    if not cell.isascii():
        # Full-width digits are digits, but NFKC would also turn 10² into 102.
        cell = "".join(
            c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in cell
        )
        cell = cell.replace("−", "-").replace("–", "-").replace("’", "'")
    return cell.lower()


def is_number(cell: str) -> bool:
    """Whether a cell is meant as a number or a level, even one that `read_levels` refuses."""
    text = _plain(cell[: 4 * MAX_DIGITS])
    return text in _WORDS or _NUMERIC.fullmatch(text) is not None


def is_joined(cell: str) -> bool:
    """Whether a cell is like A+B, and not like 1e+3 or the doses 1+2."""
    return "+" in cell and bool(
        re.search(r"[\w)] ?\+ ?[\w(]", cell) and cell.strip("0123456789.,+eE ")
    )


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def exact(cell: str, mark: str = ".") -> Level | None:
    """The number that a cell spells with this decimal mark, if it is one within the limits."""
    text = _plain(cell)
    if len(text) > 2 * MAX_DIGITS:
        return None
    if text in _WORDS:
        return _WORDS[text]
    if _PATTERNS[mark].fullmatch(text):
        text = re.sub(r"[ ',]" if mark == "." else r"[ '.]", "", text).replace(",", ".")
        digits, _, exponent = text.partition("e")
        if sum(map(str.isdigit, digits)) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_DIGITS:
            return None
    elif not re.fullmatch(r"[+-]?\d+/0*[1-9]\d*", text, re.ASCII):
        return None
    value = Fraction(text)
    return value.numerator if value.denominator == 1 else value


def read_levels(
    cells: Collection[str], settings: Settings, separator: str, where: Callable[[str], str]
) -> dict[str, Level]:
    """The value of each distinct cell of one file. `where` locates a cell for a message."""
    settings.budget.spend(STEPS_PER_NUMBER * len(cells))
    mark = settings.decimal or _decimal_mark(cells, separator, where)
    levels: dict[str, Level] = {}
    for cell in cells:
        level = exact(cell, mark)
        if level is None:
            what = quoted(cell) if cell else "an empty cell"
            raise InputError(
                f"{where(cell)}: {what} is not a level. Write a plain number of at most "
                f"{MAX_DIGITS} digits with {mark!r} for --decimal, and 0 where a factor is "
                "absent. If the column is not a factor, name those that are with --factors"
            )
        # A dash is the low level beside a plus, and "nothing" beside doses.
        levels[cell] = 0 if _plain(cell) == "-" and "+" not in cells else level
    warn_of_rounding(cells, settings, where)
    if levels.get("-") == 0 and any(x <= 0 for cell, x in levels.items() if cell != "-"):
        settings.warn(f"{where('-')}: '-' was read as 0. If the level is unknown, drop the row")
    return levels


def warn_of_rounding(cells: Iterable[str], settings: Settings, where: Callable[[str], str]) -> None:
    """A float's error, read exactly, is a new direction of the design and raises its rank."""
    if cell := next((c for c in cells if len(c) > 15 and _ROUNDED.search(c)), None):
        settings.warn(
            f"{where(cell)}: {quoted(cell)} looks like a float's rounding error, and was read "
            "exactly, which can change the verdicts. Round the levels first"
        )


def _decimal_mark(cells: Collection[str], separator: str, where: Callable[[str], str]) -> str:
    only: dict[str, str] = {}
    either = []
    for cell in cells:
        if "," in cell or "." in cell:
            marks = [mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(_plain(cell))]
            if len(marks) == 1:
                only.setdefault(marks[0], cell)
            elif marks and ("," in cell or separator == ";"):
                either.append(cell)
    if len(only) == 2:
        raise InputError(
            f"{where(only[','])}: {quoted(only[','])} has a decimal comma, but "
            f"{quoted(only['.'])} has a decimal point. Use one of them throughout"
        )
    if either and not only:
        raise InputError(
            f"{where(either[0])}: {quoted(either[0])} may have a decimal mark or a thousands "
            "mark. Set --decimal to '.' or ','"
        )
    return next(iter(only), ".")
