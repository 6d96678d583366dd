"""A judged case as text: what its failure depends on, or with `verbose`, all of it."""

import re
from collections.abc import Container, Iterator
from itertools import pairwise, zip_longest
from textwrap import wrap

from cmm_props.arithmetic.verdicts import Verdict, weakest
from cmm_props.errors import counted, printable
from cmm_props.model.cases.kinds import Case, Interaction, Pair
from cmm_props.model.cases.quantifiers import AT, SOME
from cmm_props.printing import failures, layout
from cmm_props.printing.layout import Block, Dependence, Line, Table
from cmm_props.properties import reading
from cmm_props.properties.claim import Claim
from cmm_props.properties.judgements import Judgement

WIDTH = 96
_GAP = "    "


def size_text(size: dict[str, int]) -> str:
    """Such as "2 concepts, 1 attribute"."""
    if "parameters" in size:
        return counted(size["parameters"], "parameter")
    first = f"dimension {size['dim']}" if "dim" in size else counted(size["concepts"], "concept")
    return f"{first}, {counted(size['attributes'], 'attribute')}" if "attributes" in size else first


def _box(entry: str | Table) -> list[str]:
    """Lines of one width."""
    if isinstance(entry, str):
        return [entry]
    widths = [max(map(len, column)) for column in zip(*entry.rows, strict=True)]
    rows = ["  ".join(map(str.rjust, row, widths)) for row in entry.rows]
    lead = f"{entry.label} = "
    return [f"{' ' * len(lead) if i else lead}[{row}]" for i, row in enumerate(rows)]


def side_by_side(line: Line, width: int) -> Iterator[Line]:
    """The line, broken where its entries would pass this many characters."""
    part: Line = []
    used = 0
    for entry in line:
        needed = len(_box(entry)[0]) + len(_GAP)
        if part and used + needed > width:
            yield part
            part, used = [], 0
        part.append(entry)
        used += needed
    yield part


def _laid_out(line: Line) -> Iterator[str]:
    for part in side_by_side(line, WIDTH):
        if len(part) == 1 and isinstance(part[0], str):
            yield from wrap(part[0], WIDTH, subsequent_indent=_GAP, break_long_words=False)
            continue
        boxes = list(map(_box, part))
        for row in zip_longest(*boxes, fillvalue=""):
            cells = (cell.ljust(len(box[0])) for cell, box in zip(row, boxes, strict=True))
            yield _GAP.join(cells).rstrip()


def sizes(case: Case) -> str:
    if not isinstance(case, Interaction):
        return size_text(case.size())
    first, factors = size_text(case.size()).partition(",")[0], case.interactions.factors
    return f"{first}, {counted(case.attributes.count, 'attribute')} ({counted(factors, 'factor')})"


def _dependence(judgement: Judgement) -> Dependence:
    claim, case = judgement.claim, judgement.case
    if judgement.conclusion is None:
        return Dependence()
    concluded = reading.parts_read([claim.conclusion], case)
    read = concluded | reading.parts_read((x for x in claim.kept if x.id != "in-class"), case)
    return Dependence(
        bool(read & {reading.MIXING, reading.MIXINGS})
        or bool({"blackwell", "mixing-related"} & {*claim.dropped}),
        reading.INDEXING in concluded,
        reading.OTHER in read or not isinstance(case, Pair) or bool(claim.dropped),
    )


def shown(judgement: Judgement, verbose: bool) -> list[Block]:
    case = judgement.case
    whole = verbose or case.own_tables() is not None
    blocks = layout.blocks(case) if whole else layout.brief_blocks(case, _dependence(judgement))
    return [(heading, list(filter(None, lines))) for heading, lines in blocks]


def block_lines(blocks: list[Block]) -> list[str]:
    lines = []
    for heading, block in blocks:
        lines += [heading] if heading else []
        lines += [f"  {row}" for line in block for row in _laid_out(line)]
    return lines


def verdict_text(verdict: Verdict) -> str:
    if verdict.truth is None:
        return "undecided"
    return f"{'holds' if verdict.truth else 'fails'} ({verdict.grade})"


def premise_rows(judgement: Judgement, claim: Claim | None = None) -> list[tuple[str, str, str]]:
    """The id, the verdict and a remark for each premise. `claim` may have more, as dropped."""
    meanings = {premise.id: premise.meaning for premise in claim.kept} if claim else {}
    rows = []
    for id, verdict in judgement.premises.items():
        reason = verdict.evidence.reason
        if verdict.truth:
            sufficient = f"({reason})" if reason.startswith("sufficient") else ""
            remark = f"{meanings.get(id, '')} {sufficient}".strip()
        else:
            remark = str(verdict.evidence) or meanings.get(id, "")
        rows.append((id, verdict_text(verdict), remark))
    if judgement.conclusion is not None:
        rows += [
            (id, "dropped", why) for id, why in meanings.items() if id not in judgement.premises
        ]
    return rows


def _primed(name: str) -> str:
    """A claim's M0, M1 and M2, by the names that their tables have."""
    return re.sub(r"\bM([012])\b", lambda found: "M" + layout.prime(int(found[1])), name)


def _subjects(verdict: Verdict, named: Container[str]) -> Iterator[str]:
    """The named parts that lead to the failure, and the τ of each quantifier among them."""
    for outer, name in pairwise(("", *verdict.evidence.names)):
        if name in named:
            yield _primed(name)
        elif name.startswith(AT) and outer == SOME and verdict.truth is False:
            yield f"for every τ, such as {name.removeprefix(AT)}"
        elif name.startswith(AT):
            yield f"for {name}"


def conclusion_lines(judgement: Judgement) -> list[str]:
    """The named parts that hold, then the one that fails, and last its two sides."""
    verdict, case = judgement.conclusion, judgement.case
    if verdict is None or verdict.truth:
        return []
    evidence = verdict.evidence
    named = judgement.evaluator.named
    holding = [_primed(name) for name, part in named.items() if part.truth]
    lines = [f"holds: {'; '.join(holding)}"] if holding else []
    subject = ", ".join(_subjects(verdict, named))
    where = ", ".join(filter(None, [subject, failures.place(case, evidence), evidence.reason]))
    if where:
        lines.append(f"{'undecided' if verdict.truth is None else 'fails'}: {where}")
    return lines


def _predicate(verdict: Verdict) -> str:
    return f"is {verdict_text(verdict)}" if verdict.truth is None else verdict_text(verdict)


def premises_sentence(judgement: Judgement) -> str:
    """Such as "Premises: 9 hold (exact), and hull is dropped", or the first that does not hold."""
    for id, verdict in judgement.premises.items():
        if not verdict.truth:
            why = f": {verdict.evidence}" if str(verdict.evidence) else ""
            return f"The premise {id} {_predicate(verdict)}{why}"
    grade = weakest(verdict.grade for verdict in judgement.premises.values())
    if not (dropped := judgement.claim.dropped):
        return f"Every premise holds ({grade})"
    return f"Every premise holds ({grade}), with {' and '.join(dropped)} dropped"


def failure_sentence(judgement: Judgement) -> str:
    """Such as "The conclusion fails (exact): features agree on A_ex, at attribute 1"."""
    verdict = judgement.conclusion
    assert verdict is not None
    lead = f"The conclusion {_predicate(verdict)}"
    where = [x for x in conclusion_lines(judgement) if not x.startswith("holds: ")]
    # Of an equivalence, the side that holds is part of the failure.
    held = [x for x in verdict.evidence.names if x.endswith(" holds but this fails")]
    sides = [f"though {_primed(x.removesuffix(' but this fails'))}" for x in held]
    return ", ".join([f"{lead}: {where[0].partition(': ')[2]}" if where else lead, *sides])


def failure_lines(judgement: Judgement, verbose: bool = False) -> list[str]:
    """Where the conclusion fails, and indented, its two sides."""
    if (verdict := judgement.conclusion) is None:
        return []
    lines = [x for x in conclusion_lines(judgement) if verbose and x.startswith("holds:")]
    if verdict.truth is False:
        lines.append(failures.both_sides(judgement.case, verdict.evidence))
    return [failure_sentence(judgement), *(f"  {line}" for line in lines if line)]


def describe(judgement: Judgement, claim: Claim | None = None, *, verbose: bool = False) -> str:
    """With the claim, as it was before any drop, verbose premises get their meanings too."""
    lines = [sizes(judgement.case), *block_lines(shown(judgement, verbose))]
    if not verbose:
        lines.append(premises_sentence(judgement))
    elif rows := premise_rows(judgement, claim):
        widths = [max(len(row[i]) for row in rows) for i in (0, 1)]
        lines.append("Premises")
        lines += [f"  {id:{widths[0]}}  {word:{widths[1]}}  {why}" for id, word, why in rows]
    lines += failure_lines(judgement, verbose)
    return "\n".join(printable(line.rstrip()) for line in lines)


def title(claim: str, dropped: tuple[str, ...]) -> str:
    return printable(f"{claim} without {' and '.join(dropped)}" if dropped else claim)
