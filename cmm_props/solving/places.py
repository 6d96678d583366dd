"""The parts of a value, by their paths, and the value with one of them changed."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq

from cmm_props.errors import InputError
from cmm_props.model.values import Value, leaves

Path: TypeAlias = tuple[int | str, ...]
Field: TypeAlias = tuple[type, str] | None
"""A class of values, and the name of one of its fields."""


class Place(NamedTuple):
    path: Path
    part: Any
    field: Field
    """The innermost field that holds the part."""


def places(whole: Any, path: Path = (), field: Field = None) -> Iterator[Place]:
    """The whole, and then everything inside it."""
    yield Place(path, whole, field)
    if isinstance(whole, Value):
        for name, part in whole.fields().items():
            yield from places(part, (*path, name), (type(whole), name))
    elif type(whole) is tuple:
        for index, part in enumerate(whole):
            yield from places(part, (*path, index), field)


def part_at(whole: Any, path: Path) -> Any:
    """None if there is no such part."""
    for step in path:
        if isinstance(step, str):
            whole = getattr(whole, step, None)
        else:
            whole = whole[step] if type(whole) is tuple and step < len(whole) else None
    return whole


def replaced(whole: Any, path: Path, part: Any) -> Any:
    """Each constructor on the way runs again, and may refuse."""
    if not path:
        return part
    step, inner = path[0], replaced(part_at(whole, path[:1]), path[1:], part)
    if isinstance(step, str):
        return whole.replace(**{step: inner})
    return (*whole[:step], inner, *whole[step + 1 :])


def with_mirror(whole: Any, path: Path, part: Any) -> Any:
    """As `replaced`, but an entry of a symmetric matrix goes with its mirror image."""
    try:
        return replaced(whole, path, part)
    except InputError:
        mirror = (*path[:-2], *path[:-3:-1])
        if len(path) < 2 or mirror == path or part_at(whole, mirror) != part_at(whole, path):
            raise
        matrix = replaced(part_at(whole, path[:-2]), path[-2:], part)
        return replaced(whole, path[:-2], replaced(matrix, mirror[-2:], part))


def mapped(whole: Any, change: Callable[[Place], Any], path: Path = (), field: Field = None) -> Any:
    """With `change` applied to every part, from the inside out."""
    if isinstance(whole, Value):
        before = whole.fields()
        after = {k: mapped(x, change, (*path, k), (type(whole), k)) for k, x in before.items()}
        if any(after[name] is not part for name, part in before.items()):
            whole = type(whole)(**after)
    elif type(whole) is tuple:
        parts = tuple(mapped(x, change, (*path, i), field) for i, x in enumerate(whole))
        if any(new is not old for new, old in zip(parts, whole, strict=True)):
            whole = parts
    return change(Place(path, whole, field))


def rationals(whole: Any) -> list[fmpq]:
    return [x for x in leaves(whole) if type(x) is fmpq]


def is_list_of_values(part: Any) -> bool:
    return type(part) is tuple and bool(part) and isinstance(part[0], Value)
