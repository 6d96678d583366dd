"""Conditions as one source gives them, before labels and codings are given a meaning."""

from dataclasses import dataclass
from typing import NamedTuple

from cmm_props.designs.conditions import Level


class Label(NamedTuple):
    """The cells that name a condition, and the doses of their factors in order, if given."""

    cells: tuple[str, ...]
    doses: tuple[Level | None, ...] | None = None


@dataclass(frozen=True)
class Labelled:
    name: str
    rows: list[Label]


@dataclass(frozen=True)
class Levelled:
    """Each row has the non-zero levels of its factors."""

    name: str
    rows: list[dict[str, Level]]
    factors: list[str]


Entries = Labelled | Levelled
