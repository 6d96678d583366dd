"""`cmm-props identify FILE.py:NAME`: reading its flags, and printing its answer."""

import argparse
import ast
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

from cmm_props import files
from cmm_props.cli.second_models import save_and_print
from cmm_props.errors import InputError, unknown
from cmm_props.identification.results import IDENTIFIABLE, NOT_IDENTIFIABLE, identify
from cmm_props.parametric.declarations import is_declared
from cmm_props.parametric.members import Parametric
from cmm_props.properties.user_files import run_file


def _loaded(spec: str) -> tuple[str, dict[str, Any], type[Parametric]]:
    """The file, its variables, and the class. A file with one class needs no NAME."""
    path, _, name = (spec, "", "") if spec.endswith(".py") else spec.rpartition(":")
    if not path:
        raise InputError(f"expected FILE.py:NAME, not {spec!r:.60}")
    variables = vars(run_file(path))
    classes = {key: x for key, x in variables.items() if is_declared(x)}
    if name in variables and name not in classes:
        raise InputError(f"{name} in {path} is not a subclass of Parametric")
    if not classes:
        raise InputError(f"{path} declares no subclass of Parametric")
    if not name and len(classes) > 1:
        names = ", ".join(classes)
        raise InputError(f"{path} has several classes. Name one as {path}:NAME, from: {names}")
    if name and name not in classes:
        raise unknown(f"class in {path}", name, classes)
    return path, variables, classes[name or next(iter(classes))]


def _attributes(flag: str, text: str | None, cls: type[Parametric]) -> list[Any] | None:
    """A Python list, or else items between commas. One that spells an attribute stands for it."""
    if text is None:
        return None
    spelt = {str(a): a for a in (*cls.observed, *cls.unseen)}
    if all(item.strip() in spelt for item in text.split(",")):
        return [spelt[item.strip()] for item in text.split(",")]
    try:
        return list(ast.literal_eval(text if text.lstrip().startswith("[") else f"[{text}]"))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        if any(mark in text for mark in "[]()'\""):
            raise InputError(
                f"--{flag} takes a list such as '[0, (1, 2)]', not {text!r:.60}"
            ) from None
        return [item.strip() for item in text.split(",")]


def _relabel(text: str) -> dict[str, list[int]]:
    found = {}
    for item in text.split(","):
        name, *axes = item.strip().split(":")
        if not all(axis.removeprefix("-").isdecimal() for axis in axes):
            raise InputError(f"--relabel takes names, or NAME:AXIS, not {item!r:.60}")
        found[name] = [int(axis) for axis in axes] or [0]
    return found


def _quantities(
    text: str, cls: type[Parametric], variables: dict[str, Any]
) -> Callable[[Any], Any]:
    functions = {key: x for key, x in variables.items() if callable(x) and key[0] != "_"}
    names = [name.strip() for name in text.split(",")]
    for name in names:
        if not hasattr(cls, name) and name not in functions:
            raise unknown("parameter, method or function", name, [*cls._parameters, *functions])

    def value(member: Parametric, name: str) -> Any:
        found = getattr(member, name) if hasattr(cls, name) else functions[name](member)
        return found() if callable(found) else found

    return lambda member: [value(member, name) for name in names]


def identify_declared(arguments: argparse.Namespace) -> int:
    """Exits with 1 if the global question is left open."""
    with redirect_stdout(sys.stderr):  # what a user's formulas print must not spoil --json
        path, variables, cls = _loaded(arguments.model)
        if arguments.witness is not None:
            force = arguments.force
            files.require_writable(arguments.witness, files.WITNESS, force=force, inputs=[path])
        members = {key: x for key, x in variables.items() if isinstance(x, Parametric)}
        if arguments.at is not None and arguments.at not in members:
            raise unknown(f"member in {path}", arguments.at, members)
        found = identify(
            cls,
            up_to=arguments.up_to,
            relabel=None if arguments.relabel is None else _relabel(arguments.relabel),
            of=None if arguments.of is None else _quantities(arguments.of, cls, variables),
            observed=_attributes("observed", arguments.observed, cls),
            unseen=_attributes("unseen", arguments.unseen, cls),
            at=members.get(arguments.at),
            seed=arguments.seed or 0,
            effort=1 if arguments.effort is None else arguments.effort,
        )
        data, lines = found.to_json() | {"up_to": arguments.up_to}, [str(found)]
    save_and_print(arguments, data, lines, lambda: found.witness)
    return int(found.status not in (IDENTIFIABLE, NOT_IDENTIFIABLE))
