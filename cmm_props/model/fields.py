"""Converts the fields of a value to their annotated types, and refuses what does not fit."""

import dataclasses
import types
from collections.abc import Callable
from functools import cache
from numbers import Integral
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np
from flint import fmpq

from cmm_props.arithmetic.rationals import rational
from cmm_props.errors import InputError


def _make_converters(cls: Any) -> tuple[tuple[str, Callable[[Any], Any]], ...]:
    hints = get_type_hints(cls)
    return tuple((field.name, _converter(hints[field.name])) for field in dataclasses.fields(cls))


converters: Callable[[Any], tuple[tuple[str, Callable[[Any], Any]], ...]] = cache(_make_converters)


def _converter(hint: Any) -> Callable[[Any], Any]:
    if hint is fmpq:
        return rational
    if get_origin(hint) is tuple:
        return _tuple_converter(get_args(hint))
    if get_origin(hint) in (Union, types.UnionType):
        return _union_converter(get_args(hint))

    def convert(field: Any) -> Any:
        if type(field) is hint or (hint is not int and isinstance(field, hint)):
            return field
        if hint is int and isinstance(field, Integral) and not isinstance(field, bool):
            return int(field)
        raise InputError(f"expected {hint.__name__}, got {field!r:.60}")

    return convert


def _tuple_converter(hints: tuple[Any, ...]) -> Callable[[Any], Any]:
    items = [_converter(hint) for hint in hints if hint is not Ellipsis]
    plain = {hints[0]} if hints[-1] is Ellipsis else None  # items that need no conversion

    def convert(field: Any) -> Any:
        if type(field) is tuple and {*map(type, field)} == plain:
            return field
        if not isinstance(field, tuple | list | range) and np.ndim(field) == 0:
            raise InputError(f"expected a sequence, got {field!r:.60}")
        if hints[-1] is Ellipsis:
            return tuple(map(items[0], field))
        if len(field) != len(items):
            raise InputError(f"expected {len(items)} items, got {field!r:.60}")
        return tuple(item(part) for item, part in zip(items, field, strict=True))

    return convert


def _union_converter(hints: tuple[Any, ...]) -> Callable[[Any], Any]:
    classes: tuple[Any, ...] = tuple(
        hint
        for hint in hints
        if hint is types.NoneType or (get_origin(hint) is None and hasattr(hint, "__post_init__"))
    )
    others = [_converter(hint) for hint in hints if hint not in classes] or [_converter(hints[0])]

    def convert(field: Any) -> Any:
        if isinstance(field, classes):
            return field
        for other in others[:-1]:
            try:
                return other(field)
            except InputError:
                continue
        return others[-1](field)

    return convert
