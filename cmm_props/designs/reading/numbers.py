"""Levels and doses as exact decimals, and their units."""

import re
from collections.abc import Collection, Iterable
from fractions import Fraction
from functools import lru_cache
from math import prod
from unicodedata import category, normalize

from cmm_props.designs.conditions import Level
from cmm_props.designs.limits import MAX_DIGITS
from cmm_props.designs.reading.words import listed, quoted
from cmm_props.errors import InputError

Dose = tuple[Level, str]
"""A level and its unit, which may be empty."""
Doses = tuple[Dose | None, ...] | None
STEPS_PER_NUMBER = 50
DOSE_DELIMITER = re.compile(r"(?<=[^eE]) ?[+_;:|] ?")
ROUND_THEM = "looks like a rounding error. Read exactly, it can change the verdicts, so round it"
_WORDS = dict.fromkeys(("true", "yes", "on", "present", "+", "high", "wahr", "vrai"), 1)
_WORDS |= dict.fromkeys(("false", "no", "off", "absent", "falsch", "faux"), 0)
_WORDS |= dict.fromkeys(("-", "low"), -1)
# Each is a way to write a factor's two levels that could also be two names.
_MARKS = [{"y": "1", "n": "0"}, {"t": "1", "f": "0"}, {"": "", "x": "1", "✓": "1", "✔": "1"}]
_MARKS += [{"wt": "0", change: "1"} for change in ("ko", "kd", "oe", "mut")]
_NUMERIC = re.compile(r"[+-]?([.,]?\d[\d.,' ]*(e[+-]?\d+|-)?|\d+/\d+|inf(inity)?)|\(\d+[.,]\d+\)")
_JOINED = re.compile(r"[\w)] ?\+ ?(?!\d])[\w(]")  # [Pd+2] is an ion.
_ROUNDED = re.compile(r"(?i)[.,]\d*(0{10}|9{10})\d?[1-9](e|$)")
# M is the decimal mark, and G the mark between groups of thousands.
_DECIMAL = r"(?a)[+-]?((\d+|[1-9]\d{0,2}([G ']\d{3})+)([M]\d*)?|[M]\d+)(e[+-]?\d+)?"
_PATTERNS = {m: re.compile(_DECIMAL.replace("M", m).replace("G", ".,".strip(m))) for m in ".,"}
_POWERS = {"f": -15, "p": -12, "n": -9, "u": -6, "μ": -6, "mc": -6, "m": -3, "c": -2, "d": -1}
_POWERS |= {"": 0, "k": 3, "pico": -12, "nano": -9, "micro": -6, "milli": -3, "kilo": 3}
_SECONDS = {"s": 1, "sec": 1, "min": 60, "h": 3600, "hr": 3600, "hour": 3600, "d": 86400}
_SECONDS |= {"day": 86400, "week": 604800}
_SAME = {"m": "mol/l", "molar": "mol/l", "iu": "u"}
_METRIC = re.compile(rf"({'|'.join(_POWERS)})(m|molar|mol|g|l|gy|i?u)")
_SUFFIX = re.compile(r"(.*\d\.?) ?([^\d\s.,]\D*)")
DOSE = re.compile(r"(?i)[ _@(]{1,3}[\d.]{1,20} ?[pnuμm]?[mg](/\w+)?\)?$")
_AMOUNT = r"(?:\d{1,20}(?:\.\d{0,20})?|\.\d{1,20})(?:e-\d\d?)?"
_UNIT = r" ?(?:(?i:[pnuµμm][mg]|gy|i?u(?=/)|g(?=/))|M|%)(?:/[a-zA-Z]+)?"
_DOSE_FIRST = re.compile(rf"(^|[+,;] ?)({_AMOUNT}{_UNIT})[ _]([^+,;]*[^+,; ])")


def plain(cell: str) -> str:
    if not cell.isascii():
        # Full-width digits are digits, but NFKC would also turn 10² into 102.
        cell = "".join(c if category(c) == "No" else normalize("NFKC", c) for c in cell)
        cell = cell.replace("−", "-").replace("–", "-").replace("’", "'")
    return cell.lower()


def is_number(cell: str) -> bool:
    """Whether a cell is meant as a number or a level, even one that `exact` refuses."""
    number, unit = split_unit(text := plain(cell[: 4 * MAX_DIGITS]))
    # 24h and 5d are more often names than amounts.
    return text in _WORDS or bool(_NUMERIC.fullmatch(text if unit in {*"dhsu"} else number))


def is_joined(cell: str) -> bool:
    """Whether a cell is like A+B, and not like 1e+3 or the doses 1+2."""
    return bool("+" in cell and _JOINED.search(cell) and cell.strip("0123456789.,+-eE "))


def are_numbers(cells: Collection[str]) -> bool:
    """Whether a column is numeric. Low and high are words beside medium, and 7 a name in 7+A."""
    numbers = list(filter(is_number, cells))
    spelled = len(numbers) < len(cells) and "".join(numbers).isalpha()
    return 2 * len(numbers) >= len(cells) > 0 and not (spelled or any(map(is_joined, cells)))


def marks_of(cells: Iterable[str]) -> dict[str, str]:
    """The levels that a column of Y/N, T/F, WT/KO or ticks stands for."""
    seen = {cell.strip().lower() for cell in set(cells)}
    return next((marks for marks in _MARKS if any(seen) and seen <= marks.keys()), {})


def decimal_marks(cell: str) -> str:
    """The decimal marks with which a cell is a number."""
    return "".join(mark for mark in ".," if _PATTERNS[mark].fullmatch(plain(cell)))


def exact(cell: str, mark: str = ".") -> Level | None:
    """The number that a cell spells with this decimal mark, if it is one within the limits."""
    if (text := plain(cell)) in _WORDS or len(text) > 2 * MAX_DIGITS:
        return _WORDS.get(text)
    if _PATTERNS[mark].fullmatch(text):
        text = re.sub(r"[ ',]" if mark == "." else r"[ '.]", "", text).replace(",", ".")
        digits, _, exponent = text.partition("e")
        if sum(map(str.isdigit, digits)) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_DIGITS:
            return None
    elif not re.fullmatch(r"[+-]?\d+/0*[1-9]\d*", text, re.ASCII):
        return None
    return value.numerator if (value := Fraction(text)).denominator == 1 else value


def rounded(cells: Iterable[str]) -> list[str]:
    """A float's error, read exactly, is a new direction of the design and raises its rank."""
    return [cell for cell in cells if len(cell) > 15 and _ROUNDED.search(cell)][:1]


@lru_cache(maxsize=1024)
def _size(unit: str) -> tuple[str, Fraction] | None:
    """What a unit measures, and its multiple of the base unit. Tables are careless of case."""
    parts: list[tuple[str, Fraction]] = []
    for part in unit.casefold().replace(" ", "").split("/"):
        if seconds := _SECONDS.get(part) or _SECONDS.get(part.removesuffix("s")):
            parts.append(("s", Fraction(seconds)))
        elif found := _METRIC.fullmatch(part):
            parts.append((_SAME.get(found[2], found[2]), Fraction(10) ** _POWERS[found[1]]))
        else:
            return None
    return "/".join(kind for kind, _ in parts), parts[0][1] / prod(size for _, size in parts[1:])


def is_unit(text: str) -> bool:
    return text == "%" or _size(text) is not None


def split_unit(cell: str) -> tuple[str, str]:
    """`500 nM` as its number and its unit, which is empty if there is none."""
    found = _SUFFIX.fullmatch(cell) if len(cell) < 200 else None
    return (found[1], found[2]) if found and is_unit(found[2]) else (cell, "")


def dosed_terms(label: str, marks: str) -> list[tuple[str, str]]:
    """The names and doses of `A_5nM+B_2uM`, or if a bar is among the `marks`, of `a|1,b|4`."""
    dose = rf"(?:[ _@:|=(\[]{{1,3}}|\b-)({_AMOUNT}{_UNIT}|(?<=[{marks}]){_AMOUNT})[)\]]?"
    *pieces, rest = re.split(dose + r"($| ?[+,;_&/ ] ?)", _DOSE_FIRST.sub(r"\1\3 \2", label))
    if not pieces or not all(pieces[::3]) or (rest and "+" not in pieces[-1]):
        return []
    return [*zip(pieces[::3], pieces[1::3], strict=True)] + ([(rest, "")] if rest else [])


class Units:
    """Each factor's doses are brought to the `first` unit that it is given in."""

    def __init__(self) -> None:
        self.first: dict[str, str] = {}
        self.bare: set[str] = set()  # The factors that have a dose without a unit,
        self.mixed: set[str] = set()  # and those that have doses in several.

    def convert(self, name: str, factor: str, level: Level, unit: str) -> Level:
        if level and not unit:
            self.bare.add(factor)
        if not level or not unit or (first := self.first.setdefault(factor, unit)) == unit:
            return level
        have, want = (_size(u) or (u.casefold(), Fraction(1)) for u in (unit, first))
        if have[0] != want[0]:
            both = f"{quoted(factor)} has doses in {listed([first, unit])}"
            raise InputError(f"{name}: {both}, which cannot be converted. Use one unit")
        self.mixed.add(factor)
        return value.numerator if (value := level * have[1] / want[1]).denominator == 1 else value
