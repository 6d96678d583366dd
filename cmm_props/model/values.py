"""The base of all models: frozen data that compares, hashes, pickles and has a `repr`."""

import dataclasses
import re
from collections.abc import Callable
from typing import Any, Self, dataclass_transform

from flint import fmpq

from cmm_props.errors import InputError
from cmm_props.model.fields import converters
from cmm_props.model.notation import text

VALUE_TYPES: dict[str, type["Value"]] = {}
"""Every kind of value, by name. It is also the namespace in which a `repr` evaluates."""


@dataclass_transform(frozen_default=True)
class Value:
    """A subclass is a frozen dataclass whose fields are converted to their annotated types.

    Fields hold `fmpq`, `int`, `bool`, `str`, other values, tuples of these, and unions of them.
    """

    def __init_subclass__(cls, *, kw_only: bool = False) -> None:
        taken = VALUE_TYPES.get(cls.__name__)
        if (
            taken
            and taken.__module__.startswith("cmm_props.")
            and taken.__module__ != cls.__module__
        ):
            raise InputError(f"the name {cls.__name__!r} is taken by {taken.__module__}")
        dataclasses.dataclass(cls, frozen=True, repr=False, kw_only=kw_only)
        VALUE_TYPES[cls.__name__] = cls

    def __post_init__(self) -> None:
        state = self.__dict__
        for name, convert in converters(type(self)):
            try:
                state[name] = convert(state[name])
            except InputError as error:
                raise InputError(f"{type(self).__name__}.{name}: {error}") from None
        self.validate()

    def validate(self) -> None:
        """Raise `InputError` for parameters that mean nothing. May call `normalise`."""

    def normalise(self, **fields: object) -> None:
        """Put fields in canonical form. Only for `validate`."""
        self.__dict__.update(fields)

    @classmethod
    def unchecked(cls, **fields: object) -> Self:
        """An instance whose fields are taken as they come, such as a solver's terms."""
        value = object.__new__(cls)
        object.__setattr__(value, "__dict__", fields)
        return value

    def replace(self, **fields: object) -> Self:
        return type(self)(**(self.fields() | fields))

    def fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name, _ in converters(type(self))}

    def identity(self) -> list[Any]:
        """What tells this value from others of its class, for `fingerprint`: its fields."""
        return [getattr(self, name) for name, _ in converters(type(self))]

    @classmethod
    def _header(cls) -> dict[str, str]:
        """The keys by which JSON names the class."""
        return {"type": cls.__name__}

    @classmethod
    def _named_by(cls, header: dict[str, Any]) -> type["Value"] | None:
        """The subclass that JSON names, if it has further keys for that. It checks its fields."""
        return None

    def __getstate__(self) -> dict[str, Any]:
        return self.fields()  # leaves out cached FLINT matrices, which do not pickle

    def __repr__(self) -> str:
        return _source(self)

    def chosen_fields(self) -> dict[str, Any]:
        """The fields that are not at their defaults."""
        defaults = {field.name: field.default for field in dataclasses.fields(self)}  # type: ignore[arg-type]
        return {name: part for name, part in self.fields().items() if part != defaults[name]}

    def as_text(self) -> str:
        """The value as a paper would write it, on one line. By default, its name and fields."""
        words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(self).__name__).lower()
        parts = [f"{k.replace('_', ' ')} = {text(v)}" for k, v in self.chosen_fields().items()]
        if len(self.fields()) == len(parts) == 1:
            (only,) = self.fields().values()
            if isinstance(only, tuple) and only and all(isinstance(part, Value) for part in only):
                parts = list(map(text, only))
        return f"{words} [{'; '.join(parts)}]" if parts else words

    @property
    def _repr_pretty_(self) -> Callable[[Any, bool], None]:
        """A property, since Hypothesis would call a method on the class too, to print that."""
        return self._print

    def _print(self, printer: Any, cycle: bool) -> None:
        """How Hypothesis prints a falsifying example: code that needs only the usual import."""
        with printer.group(4, f"{_NAMESPACE}{type(self).__name__}(", ")"):
            for name, field in self.fields().items():
                printer.break_()
                printer.text(f"{name}={_source(field, _NAMESPACE)},")


_NAMESPACE = "cst.values."


def _source(field: object, namespace: str = "") -> str:
    if isinstance(field, fmpq):
        return str(field) if field.q == 1 and field.height_bits() < 64 else f"'{field}'"
    if isinstance(field, tuple):
        return f"({', '.join(_source(x, namespace) for x in field)}{',' * (len(field) == 1)})"
    if isinstance(field, Value):
        fields = (f"{name}={_source(x, namespace)}" for name, x in field.fields().items())
        return f"{namespace}{type(field).__name__}({', '.join(fields)})"
    return repr(field)


def leaves(field: object) -> list[Any]:
    """Every number, string and flag inside a value, in order."""
    found: list[Any] = []

    def visit(part: object) -> None:
        for item in part.fields().values() if isinstance(part, Value) else part:  # type: ignore[attr-defined]
            if type(item) is not fmpq and isinstance(item, tuple | Value):
                visit(item)
            else:
                found.append(item)

    visit((field,))
    return found
