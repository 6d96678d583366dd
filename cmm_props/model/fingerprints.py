"""A short hash of a value, by which a run counts its distinct cases.

Saved runs hold these hashes, and a witness is verified at points that its hash selects, so a value
must keep the hash that it has.
"""

import marshal
from collections.abc import Iterable
from hashlib import blake2b
from typing import Any

from flint import fmpq, fmpq_poly

from cmm_props.model.values import Value

_PLACE, _CHUNK = fmpq(2**61 - 1), 48
"""FLINT reads a value's rationals so many at a time, as a polynomial that it evaluates here."""
_RATIONALS, _WHOLE = {fmpq}, {int}


def _spell(items: Iterable[Any], shape: list[object], numbers: list[fmpq]) -> None:
    """Append the structure of the items to `shape`, and their rationals to `numbers`."""
    for item in items:
        if (kind := type(item)) is tuple:
            if (kinds := {*map(type, item)}) <= _WHOLE:
                shape.append(item)
            elif kinds == _RATIONALS:
                shape.append(len(item))
                numbers += item
            else:
                shape.append(-len(item))
                _spell(item, shape, numbers)
        elif kind is fmpq:
            numbers.append(item)
        elif isinstance(item, Value):
            state = item.__dict__
            if (spelt := state.get("_spelt")) is None:  # a class holds its models' laws
                spelt = state["_spelt"] = list[object]([kind.__name__]), list[fmpq]()
                _spell(item.identity(), *spelt)
            shape += spelt[0]
            numbers += spelt[1]
        else:
            shape.append(item)


def fingerprint(value: Value) -> int:
    """64 bits that tell values apart, the same in every process."""
    shape: list[object] = []
    numbers: list[fmpq] = []
    _spell((value,), shape, numbers)
    for start in range(0, len(numbers), _CHUNK):
        total = fmpq_poly(numbers[start : start + _CHUNK])(_PLACE)
        shape += (int(total.p), int(total.q))
    return int.from_bytes(blake2b(marshal.dumps(shape, 2), digest_size=8).digest(), "big")
