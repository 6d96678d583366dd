"""A short hash of a value, by which a run counts its distinct cases."""

import marshal
from collections.abc import Iterable
from hashlib import blake2b
from typing import Any

from flint import fmpq

from cmm_props.model.values import Value


def _spelt(items: Iterable[Any]) -> list[object]:
    """In the types that `marshal` writes: a list for a tuple, a pair for a rational or value."""
    found: list[object] = []
    for item in items:
        if (kind := type(item)) is fmpq:
            item = (int(item.p), int(item.q))
        elif kind is tuple:
            item = _spelt(item)
        elif kind is not int and isinstance(item, Value):
            if "_spelt" not in (state := item.__dict__):  # a class holds its models' laws
                state["_spelt"] = (kind.__name__, _spelt(item.identity()))
            item = state["_spelt"]
        found.append(item)
    return found


def fingerprint(value: Value) -> int:
    """64 bits that tell values apart, the same in every process."""
    return int.from_bytes(blake2b(marshal.dumps(_spelt([value]), 2), digest_size=8).digest(), "big")
