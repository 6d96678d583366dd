"""The verdicts of `extrapolate`, for a terminal and for a spreadsheet."""

import csv
import io
import re
import shlex
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import islice

from rich.cells import cell_len

from cmm_props.designs import Answer, Target
from cmm_props.designs.answers import Functional
from cmm_props.designs.extrapolation import targets_of
from cmm_props.designs.reading.options import CAPITALS, LETTERS, SEPARATORS, SITES
from cmm_props.designs.unseen import Unseen
from cmm_props.errors import counted, printable

_SHOWN = 8  # Items of a list, or terms of a sum, before the rest is counted.
_WIDTH = 100
_UNWRITTEN = {LETTERS: "letters", CAPITALS: CAPITALS, SITES: SITES}
_SIZES = ("control", "single", "pair", "triple")
_FLAGS = re.compile(r"--[a-z]+ ('[^']*'|\S+)|\[[^][]{1,40}]")
# What a spreadsheet would turn into a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"[=+\-@'＝＋－＠]|[\d.,:/%$() -]+(e[+-]?\d+)?$|(true|false)$"
    r"|(\d+[- ]?)?(jan|feb|marc?h?|apr|may|jun|jul|aug|sept?|oct|nov|dec)[- ]?\d*$(?<=\d)",
    re.IGNORECASE,
)


def as_text(result: Answer, verdicts: bool = True) -> str:
    """How the table was read, the verdicts, what to run next, and the assumptions."""
    rank = (
        f"Rank {result.rank:,} of {result.dimension:,} at order {result.order} "
        f"(deficit {result.deficit:,})."
    )
    listing = _summary if result.design.targets is None else _verdicts
    sections = [
        _reading(result),
        [f"warning: {message}" for message in result.warnings],
        [rank],
        listing(result) if verdicts else [],
        _losses(result),
        _plan(result),
        ["Assumptions", *(f"  - {text}" for text in result.assumptions)],
    ]
    return "\n".join("".join(map(_wrapped, lines)) for lines in sections if lines)


def _wrapped(line: str) -> str:
    """A line within the width. Later lines are indented, and a flag stays beside its value."""
    line = printable(line)
    if len(line) <= _WIDTH:
        return line + "\n"
    cells = list(re.finditer(r"  +(?=\S)", line[: _WIDTH // 2]))
    indent = " " * max(cells[-1].end() if cells else 0, 4 if line.startswith("  - ") else 2)
    glued = _FLAGS.sub(lambda flags: flags[0].replace(" ", "\0"), line)
    lines = textwrap.wrap(
        glued, _WIDTH, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False
    )
    return "".join(text.replace("\0", " ") + "\n" for text in lines)


def warnings(result: Answer) -> str:
    return "".join(_wrapped(f"warning: {message}") for message in result.warnings)


def witness_note(saved: dict[str, str] | None) -> str:
    if saved is None:
        return "\nNo witness was saved, as no target is outside the hull.\n"
    target, file = printable(saved["target"]), printable(shlex.quote(saved["file"]))
    said = f"Saved two models that agree on every observed condition and differ at {target}."
    return f"\n{_wrapped(said)}Check them with: cmm-props verify {file}\n"


def as_csv(result: Answer) -> str:
    """A row per target. A long functional is written once, and cited by its number after that."""
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    header = [
        "label",
        "inside",
        "observed",
        "weights",
        "functional",
        "value",
        "run_next",
        "assumes",
    ]
    writer.writerow(header + ["lost", "weights_without_zeros", "face"] * result.allow_zeros)
    numbers: dict[int, int] = {}
    run_next = set(result.next.conditions)
    assumes = f"potentials affine in phi at order {result.order}; no sampling noise"
    if result.allow_zeros:
        assumes += "; zeros allowed"
    for target in result.targets:
        functional = ""
        if target.functional:
            new = id(target.functional) not in numbers
            functional = f"f{numbers.setdefault(id(target.functional), len(numbers) + 1)}"
            if new or len(target.functional) <= _SHOWN:
                functional += f": {_functional(target.functional, None)}"
        writer.writerow(
            [
                _cell(target.label),
                str(target.inside).lower(),
                str(target.observed).lower(),
                _cell(_weights(target, None)),
                _cell(functional),
                _number(target.value),
                str(target.label in run_next).lower(),
                assumes,
                *(_loss_cells(result, target.label) if result.allow_zeros else ()),
            ]
        )
    return stream.getvalue()


def _loss_cells(result: Answer, label: str) -> tuple[str, str, str]:
    before, face = result.lost.get(label), result.faces.get(label)
    weights = _weights(before, None) if before else ""
    usable = " ".join(f"[{name}]" for name in face.observed) if face else ""
    return str(before is not None).lower(), _cell(weights), _cell(usable)


def _cell(text: str) -> str:
    text = printable(text)
    return f"'{text}" if _NOT_TEXT.match(text) else text


def _number(value: Fraction | None) -> str:
    """A spreadsheet keeps a short integer, but reads 1/2 as a date."""
    if value is None:
        return ""
    return str(value) if value.denominator == 1 and abs(value) < 10**11 else f"'{value}"


def _some(items: Sequence[object], most: int = _SHOWN) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [min(48, max(map(cell_len, column))) for column in zip(*rows, strict=True)]
    return [
        "".join(
            f"  {cell}{' ' * (width - cell_len(cell))}"
            for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]


def _reading(result: Answer) -> list[str]:
    design, reading = result.design, result.design.reading
    names = {separator: name for name, separator in SEPARATORS.items()}
    separator = reading.separator and names.get(reading.separator, repr(reading.separator))
    form = [
        reading.encoding,
        f"sheet {reading.sheet!r}" if reading.sheet else "",
        f"{separator}-separated" if separator else "" if reading.sheet else "one column",
        f"header on line {reading.header_line}" if reading.header_line else "no header",
        f"skipped line {_some(reading.skipped_lines)}" if reading.skipped_lines else "",
    ]
    sizes = Counter(map(design.size, design.observed))
    kinds = ", ".join(
        counted(n, _SIZES[size]) if size < len(_SIZES) else f"{n:,} of {size} factors"
        for size, n in sorted(sizes.items())
    )
    columns, mixed = _some(reading.columns), len(design.factors) > len(reading.categories)
    categories = [f"{name} ({_some(levels, 4)})" for name, levels in reading.categories.items()]
    rows = [
        ("column", columns if reading.layout == "labels" else f"one per factor: {columns}"),
        ("doses", _some(reading.dose_columns)),
        ("categories", _some(categories)),
        ("mutants of", textwrap.shorten(" ".join(reading.reference or ""), 140).replace(" ", "")),
        ("units", _some([f"{factor} in {unit}" for factor, unit in reading.units.items()])),
        ("split", reading.split or ""),
        ("not read", _some(reading.unused_columns, 6)),
        ("delimiter", " and ".join(_UNWRITTEN.get(d, repr(d)) for d in reading.joiners) or "none"),
        (
            "levels",
            reading.levels * (mixed and (reading.layout == "factors" or reading.levels != "0/1")),
        ),
        ("control", (_some(reading.controls) if sizes[0] else "not observed") * mixed),
        ("counts", f"{counted(reading.rows, 'row')}, {counted(len(design.factors), 'factor')}"),
        (
            "observed",
            f"{counted(len(design.observed), 'condition')}" + (f": {kinds}" if mixed else ""),
        ),
    ]
    how = ", ".join(filter(None, form))
    room = max(_WIDTH - len(how) - len("Read … ()"), 30)
    title = f"Read {'…' * (len(reading.source) > room)}{reading.source[-room:]} ({how})"
    return [title, *_table([row for row in rows if row[1]])]


def _sum(terms: Iterable[tuple[str, Fraction]], count: int, most: int | None) -> str:
    text = ""
    for name, x in islice(terms, most):
        size = "" if abs(x) == 1 and name else f"{abs(x)} "
        text += f" {'-' if x < 0 else '+'} {size}{name}".rstrip()
    more = f" ... ({count:,} terms)" if most and count > most else ""
    return text.removeprefix(" +").strip() + more


def _weights(target: Target, most: int | None) -> str:
    """As in [A] + [B] - [control]. Labels are bracketed, since they have signs of their own."""
    weights = sorted((target.weights or {}).items(), key=lambda item: item[1].numerator < 0)
    return _sum(((f"[{label}]", w) for label, w in weights), len(weights), most)


def _functional(functional: Functional, most: int | None) -> str:
    """A polynomial in the levels, where x(A) is the level of factor A."""
    terms = (("*".join(f"x({name})" for name in term), x) for term, x in functional.items())
    return _sum(terms, len(functional), most)


def _rows(result: Answer, targets: Sequence[Target]) -> list[str]:
    rows = [("target", "verdict", "certificate")]
    for target in targets:
        if target.functional:
            functional = _functional(target.functional, _SHOWN)
            verdict = "lost" if target.label in result.lost else "outside"
            rows.append((target.label, verdict, f"{functional} is {target.value} here"))
        else:
            verdict = "observed" if target.observed else "inside"
            rows.append((target.label, verdict, f"= {_weights(target, _SHOWN)}"))
    notes = []
    if not all(target.inside for target in targets):
        notes.append("Each functional is 0 on every observed condition; x(A) is the level of A.")
    if any(target.label in result.lost for target in targets):
        notes.append("That of a lost target need be 0 only on those that can be used, as below.")
    if any(len(target.weights or target.functional or ()) > _SHOWN for target in targets):
        notes.append("--json and --csv give long certificates in full.")
    return _table(rows) + notes


def _verdicts(result: Answer) -> list[str]:
    inside, count = sum(target.inside for target in result.targets), len(result.targets)
    title = f"{counted(count, 'target')}: {inside:,} inside the hull, {count - inside:,} outside."
    return [title, *_rows(result, result.targets)]


def _summary(result: Answer) -> list[str]:
    design = result.design
    scope = f"combinations of up to {counted(Unseen(design, result.order).size, 'factor')}"
    if design.reading.levels == "doses":
        scope += ", each at its highest dose"
    mixed = len(design.factors) > len(design.reading.categories)
    if design.reading.categories:
        scope = f"{scope}, with the categories' levels" if mixed else "combinations of levels"
    if not result.targets:
        return [f"No {scope} are unseen."]
    sizes = (design.size(c) if mixed else len(c.levels) for c in targets_of(design, result.order))
    counts = Counter(zip(sizes, (target.inside for target in result.targets), strict=True))
    rows = [
        (str(size), *(f"{n:,}" for n in (counts[size, True], counts[size, False])))
        for size in sorted({size for size, _ in counts})
    ]
    examples = [
        target
        for inside in (True, False)
        for target in islice((t for t in result.targets if t.inside == inside), _SHOWN // 2)
    ]
    rest = len(result.targets) - len(examples)
    return [
        f"Unseen {scope}: {len(result.targets):,}.",
        *_table([("factors", "inside", "outside"), *rows]),
        "",
        *_rows(result, examples),
        *([f"--json and --csv list the other {rest:,} too."] if rest else []),
    ]


def _losses(result: Answer) -> list[str]:
    if not result.lost:
        return ["With zeros allowed, no target loses its guarantee."] * result.allow_zeros
    dosed = result.design.reading.levels == "doses"
    usable = "on its least face" if dosed else "that add no factor to it"
    rows = [
        (label, _some(result.faces[label].observed) or "none", f"= {_weights(before, _SHOWN)}")
        for label, before in islice(result.lost.items(), 5 * _SHOWN)
    ]
    rest = len(result.lost) - len(rows)
    return [
        f"With zeros allowed, the guarantee is lost for {counted(len(result.lost), 'target')}.",
        f"A target can use only the observed conditions {usable}.",
        *_table([("target", "can use", "without zeros"), *rows]),
        *([f"--json and --csv list the other {rest:,} too."] if rest else []),
    ]


def _plan(result: Answer) -> list[str]:
    plan = result.next
    lines = []
    if plan.conditions:
        how = {
            "smallest": "A smallest set, chosen from the targets",
            "smallest-of-targets": "A smallest set of the targets. Fewer other conditions may do",
            "greedy": "A greedy choice from the candidates: none is redundant, but fewer may do",
        }[plan.method]
        which = "every target that the candidates can reach" if plan.unreachable else "all targets"
        lines += [
            f"Run next: {counted(len(plan.conditions), 'condition')}, to bring {which} inside.",
            f"  {how}.",
            *(f"    {label}" for label in plan.conditions[: 5 * _SHOWN]),
        ]
        if len(plan.conditions) > 5 * _SHOWN:
            lines.append(f"    and {len(plan.conditions) - 5 * _SHOWN:,} more, which --json lists")
    if plan.unreachable:
        lines.append(f"No choice of candidates brings inside: {_some(plan.unreachable)}")
    return lines or ["Run next: nothing, as no target is outside."]
