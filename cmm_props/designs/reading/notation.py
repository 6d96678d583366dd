"""Which notation a set of labels is in: what joins their factors, and what gives those doses.

The test of a choice is what it yields. If a factor still holds other factors, or a part of a label
may be no factor, a message names the other reading and its flag.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from glob import escape
from string import digits

from cmm_props.designs.reading.labels import Cutter
from cmm_props.designs.reading.mutations import MUTATION, hgvs_parts, reference_of, run_together
from cmm_props.designs.reading.numbers import DOSE, dosed_terms, is_number
from cmm_props.designs.reading.options import CAPITALS, DOSES, LETTERS, SITES
from cmm_props.designs.reading.words import flags, listed, quoted
from cmm_props.errors import InputError

# Any mark may be a delimiter. Those that names often have are tried last, and need more evidence.
_WORD = re.compile(r"__|[ _](?:x|and|plus|with)[ _]|(?<=[A-Z\d])x(?=[A-Z])")
_IN_NAMES = ("-", ".", " ", CAPITALS, LETTERS)
_SAMPLE = 5_000  # Most names can be cut at capitals, and cutting them all would use up the budget.
_NEVER = {*"+_=>?!%'\"()[]{}", *_IN_NAMES}
# Words that qualify a factor, and so are part of its name.
_QUALIFIER = re.compile(
    r"(?i)only|alone|ko|kd|oe|mut|wt|hi|high|lo|low|neg|pos|(g|sg|guide|rep|r|v|day|d)?\d+"
    r"|[\d.]+ ?([pnuµμm]?[mg]|h|hr|d|x)"
)


def choose_notation(labels: Sequence[str], others: Sequence[str], cutter: Cutter) -> None:
    """Teach `cutter` the observed `labels`. The `others`, such as targets, add evidence."""
    names, given = [s for s in labels if not cutter.is_control(s)], cutter.settings.joiner
    if marks := _dose_marks(names[:_SAMPLE], others[:_SAMPLE], cutter):
        bare = {s: "+".join(dict(dosed_terms(s, marks))) or s for s in (*labels, *others)}
        labels, others = [bare[s] for s in labels], [bare[s] for s in others]
    alone = {part for label in (*labels, *others) for part in cutter.parts(label, "+")}
    underscore, chosen = _Evidence(labels, "_", alone, cutter), list(given or ())
    if given is None:
        chosen = _sequences(names, cutter) or _delimiters(labels, underscore, cutter)
    if SITES in chosen:
        cutter.read_sequences(labels)
    elif given is None:
        _warn_of_uncut(labels, chosen, alone, cutter)
    elif "_" in chosen and (odd := underscore.qualifiers):
        cutter.warn(f"{listed(odd)} became factors. To drop them: {_ignoring(odd)}")
    cutter.delimiters, cutter.dose_marks = tuple(chosen), marks
    if marks:
        cutter.parts.cache_clear()


def _dose_marks(names: Sequence[str], others: Sequence[str], cutter: Cutter) -> str:
    """The marks after which a bare number is a dose, or none if the labels hold no doses."""
    if cutter.settings.roles[DOSES] is not None or cutter.settings.joiner == ():
        return "=|@:_ " if cutter.settings.doses_in_labels else ""
    for mark in "=|@:_ ":
        every = all(dosed_terms(name, "=" + mark) for name in names)
        rows = [dosed_terms(s, "=" + mark) for s in (*names, *others) if every or mark == "="]
        terms = {term for row in rows for term in row if term[1]}
        doses, series = {dose for _, dose in terms}, len(dict(terms)) < len(terms)
        if mark == "=" and doses and (every or series):
            return mark
        # Numbers without a unit may as well number a gene's guides.
        serial = doses == set(map(str, range(1, len(doses) + 1)))
        ladder = not serial and any(re.fullmatch(r".*\..*|\d+00|[2-9]\d*[05]", x) for x in doses)
        if (series or any(row[1:] for row in rows)) if mark in "|@" else (series and ladder):
            advice = "If they are, pass --doses labels. If they are part of the names, --doses none"
            if serial or mark not in "|@":
                cutter.warn(f"the numbers after {mark!r} in labels were read as doses. {advice}")
            return "=" + mark
    return ""


def _sequences(names: Sequence[str], cutter: Cutter) -> list[str]:
    """Whole sequences are mutants of one if they are long and alike, or keep to its letters."""
    if not (reference := reference_of(names)) or _is_yates(names, False):
        return []
    alike = [name for name in names[:_SAMPLE] if len(name) == len(reference)]
    places = [Counter(letters) for letters in zip(*alike, strict=True)]
    kept = [2 * places[i][letter] >= len(alike) for i, letter in enumerate(reference)]
    long, dense = len(reference) > 7, sum(map(len, places)) <= len(alike)
    advice = "If they are mutants, pass --joiner sites. If each is one factor, --joiner none"
    if (long and 2 * sum(kept) >= len(kept)) or (all(kept) and len(alike) == len(names) > 3):
        return [SITES]
    if dense or all(kept):
        read = "share no factor" if long or not dense else f"were read as mutants of {reference}"
        cutter.warn(f"{listed(alike, 2)} {read}. {advice}")
    return [SITES] if dense and not long else []


def _delimiters(labels: Sequence[str], underscore: "_Evidence", cutter: Cutter) -> list[str]:
    if plus := [s for s in labels if len(cutter.parts(s, "+")) > 1 and not hgvs_parts(s)]:
        if both := underscore.complete and listed([plus[0], underscore.complete[0]]):
            advice = "Pass --joiner + or --joiner _ or --joiner + --joiner _"
            raise InputError(f"{cutter.name} joins labels in two ways, as in {both}. {advice}")
        return ["+"]
    if any(map(hgvs_parts, labels)):
        return [";"]
    if _is_yates([label for label in labels if not cutter.is_control(label)], "(1)" in labels):
        return [LETTERS]
    found = [_Evidence(labels, mark, underscore.alone, cutter) for mark in _marks(labels)]
    chosen = [e.mark for e in (*found, underscore) if e.mutations]
    sure = [] if underscore.complete else list(filter(_Evidence.is_sure, found))
    return chosen or ([sure[0].mark] if sure else ["_"] * _underscore_joins(underscore, cutter))


def _warn_of_uncut(labels: Sequence[str], cuts: list[str], alone: set[str], cutter: Cutter) -> None:
    factors = dict.fromkeys(part for label in labels for part in cutter.parts(label, *cuts))
    for mark in [m for m in _marks(factors) + (["_"] if cuts else []) if m not in cuts]:
        if uncut := _Evidence(factors, mark, alone | set(factors), cutter).suspects(not cuts):
            *named, extra = (delimiter or "letters" for delimiter in (*cuts, mark))
            advice = " or ".join(flags("--joiner", d or ["none"]) for d in ([*named, extra], named))
            cutter.warn(f"{listed(uncut, 2)} was not cut at {extra!r}. Pass {advice}")


def _marks(labels: Collection[str]) -> list[str]:
    text = "\n".join(labels)
    marks = sorted(c for c in set(text) - _NEVER if not f"a{c}".isidentifier() and c != "\n")
    marks = [*sorted(set(_WORD.findall(text))), *marks[:20], *(c for c in "-. " if c in text)]
    return [*marks, CAPITALS] + ([LETTERS] if sum(len(label) == 1 for label in labels) > 1 else [])


def _ignoring(parts: list[str]) -> str:
    """The options that drop these parts. Many ids are dropped by their stems."""
    stems = (re.sub(r"\d.*", "[0-9]*", escape(p)) if len(parts) > 12 else escape(p) for p in parts)
    return flags("--ignore", list(dict.fromkeys(stems))[:20])


def _is_yates(labels: Sequence[str], marked: bool) -> bool:
    """Whether labels are like a, b, ab: sets of letters, `marked` by (1) or of few letters."""
    letters, sets = set("".join(labels)), {frozenset(s) for s in labels if len(set(s)) == len(s)}
    distinct = "".join(letters).isalpha() and len(sets) == len(labels) and letters != set(labels)
    few = len(letters) <= len(labels) and len(set(map(str.isupper, letters))) == 1
    return distinct and (marked or few)


def _underscore_joins(evidence: "_Evidence", cutter: Cutter) -> bool:
    """An underscore joins factors in some tables, and words of one name in others."""
    joined, odd = evidence.joined, evidence.qualifiers
    such = f"labels such as {quoted(max(joined, key=lambda s: len(joined[s]), default=''))}"
    cutting = f"--joiner _ {_ignoring(odd)}".strip()
    advice = f"Pass {cutting} if it joins factors, or --joiner none if each label is one factor"
    ambiguous = not evidence.linked and not odd and 2 * len(joined) > evidence.count
    if ambiguous or (evidence.linked and odd):
        problem = f"but {listed(odd)} do not look like factors" if odd else "which is ambiguous"
        raise InputError(f"{cutter.name}: {such} have '_', {problem}. {advice}")
    if joined and not evidence.linked:
        cutter.warn(f"{such} were not cut at '_'. {advice}")
    elif 2 * len(evidence.complete) < len(joined) < evidence.count / 2:
        cutter.warn(f"{such} were cut at '_', though most parts never occur alone. {advice}")
    return bool(evidence.linked)


class _Evidence:
    """What the labels look like when they are cut at one delimiter."""

    def __init__(self, labels: Collection[str], mark: str, alone: set[str], cutter: Cutter) -> None:
        self.mark, self.count = mark, len(labels) - sum(map(cutter.is_control, labels))
        held = [s for s in labels if (run_together(s)[1:] if mark == CAPITALS else mark in s)]
        held = held[:_SAMPLE] if mark in (CAPITALS, LETTERS) else held
        cuts = {s: cutter.parts(s, mark) for s in held if not (is_number(s) or hgvs_parts(s))}
        self.joined = {s: parts for s, parts in cuts.items() if self._is_joined(s, parts)}
        self.alone = alone | {parts[0] for parts in cuts.values() if len(parts) == 1}
        self.rows, self._is_control = list(self.joined.values()), cutter.is_control
        self.complete = [s for s, parts in self.joined.items() if self.alone.issuperset(parts)]
        mutants = sum(all(map(MUTATION.fullmatch, row)) for row in self.rows)
        self.mutations, self.qualifiers = 2 * mutants > len(self.rows), self._qualifiers()
        # A part acts as a factor if it changes its place, stands alone, or pads a pair.
        seen = {(part, len(row), i) for row in self.rows for i, part in enumerate(row)}
        places = Counter(place[:2] for place in seen)
        moving = {part for (part, _), count in places.items() if count > 1}
        acting = moving | self.alone | {p for p, n in places if n == 2 and self._is_control(p)}
        self.moves = 2 * sum(map(moving.isdisjoint, self.rows)) < len(self.rows)
        self.linked = sum(not acting.isdisjoint(row) for row in self.rows)

    def _is_joined(self, label: str, parts: list[str]) -> bool:
        """One name with its dose or its mutation is not: A_5nM, KRAS G12D, H:K12R."""
        if len(parts) != 2:
            return len(parts) > 2
        changed = self.mark in (" ", ":") and MUTATION.fullmatch(parts[1])
        dosed = self.mark in ("_", " ") and DOSE.search(label)
        return not (dosed or (changed and not MUTATION.match(parts[0])))

    def _qualifiers(self) -> list[str]:
        """Serial numbers, affixes of every label, and words that begin no label."""
        rows, last = self.rows, {row[-1] for row in self.rows}
        counts = Counter(part for parts in rows for part in dict.fromkeys(parts))
        serial = len(rows) == self.count > 3 and max(map(len, rows)) > 2
        odd = last if serial and set(map(counts.get, last)) == {1} else set()
        odd |= {part for part in counts if counts[part] == self.count > 2}
        stems = {r[0].rstrip(digits) for r in rows if not re.fullmatch(r"\d+x", r[0])}
        odd |= {p for p in filter(_QUALIFIER.fullmatch, counts) if p.rstrip(digits) not in stems}
        return sorted(part for part in odd - self.alone if not self._is_control(part))

    def is_sure(self) -> bool:
        """Whether most joined labels are made of others, or have parts that act as factors."""
        pairs = self.mark == "__" and 2 * len(self.joined) > self.count
        padded = sum(any(map(self._is_control, row)) for row in self.rows) > 1
        acting = (self.moves or pairs or padded) and self.mark not in _IN_NAMES
        return (acting and not self.qualifiers) or 2 * len(self.complete) > len(self.joined)

    def suspects(self, apart: bool) -> list[str]:
        """Labels that may be combinations. They are `apart` if no two share a factor so far."""
        joined, parts = list(self.joined), set().union(*self.rows)
        if self.mark == "_":
            return joined * (self.moves and not self.qualifiers)
        if self.complete or self.mutations or self.mark == LETTERS:
            return self.complete or joined * self.mutations
        if self.mark == CAPITALS:
            return joined * (self.moves and len(parts) <= len(joined) + 1)
        words = self.mark in "-." and all(re.match(r"[^\W\d].{2}", part) for part in parts)
        every = len(joined) == self.count and (self.linked or (words and self.count > 1))
        return joined if apart and (self.mark in "|;&" or every) else self._named(apart)

    def _named(self, apart: bool) -> list[str]:
        named = [s for s, p in self.joined.items() if all(re.search(r"[^\W\d]", x) for x in p)]
        if self.mark not in _IN_NAMES:
            return named if apart or self.linked else []
        symbols = all(map(str.isupper, named)) and 2 * len(named) > self.count
        # Words that come again in every place are crossed, as in: old coin, old key, new key.
        places = list(zip(*self.rows, strict=False))
        crossed = len(named) == self.count and all(1 < len({*p}) < len(p) for p in places)
        likely = symbols or crossed or 2 * self.linked >= len(self.joined) > 1
        return named if apart and likely and not self.qualifiers else []
