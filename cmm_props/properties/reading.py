"""Which parts of a case a statement reads.

A statement is Python, so the way to find out is to run it on a stand-in for the case, which notes
each part that it is asked for. If a part was not read, the verdict is the same whatever that part
is. Proofs, enumeration, Lean files and the printing of a witness all rest on that.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from typing import Any, Generic, Self, TypeVar, cast

from cmm_props.arithmetic.evaluators.rigorous import ExactEvaluator
from cmm_props.arithmetic.rationals import hashable
from cmm_props.arithmetic.statements import Statement, deferred
from cmm_props.model.attributes import AttributeSet
from cmm_props.model.cases.kinds import Case
from cmm_props.model.classes.base import ModelClass
from cmm_props.model.fields import converters
from cmm_props.model.models import Model
from cmm_props.model.transitions.groups import deciding

SomeCase = TypeVar("SomeCase", bound=Case)
T = TypeVar("T")

INDEXING, MODULATION, MIXING, LAWS = "Q", "B", "K", "BQ"
INDEXINGS, MIXINGS = "𝒬", "𝒦"
ATTRIBUTES, EXTENDED, ANCHOR, PHI, OTHER_PHI = "A", "A_ex", "a₀", "φ", "φ′"
OTHER, TAU, GROUP, INTERACTIONS = "M′", "τ", "𝔊", "H"

_PARTS: dict[type, dict[str, tuple[str, ...]]] = {
    Case: {
        "attributes": (ATTRIBUTES,),
        "other": (OTHER,),
        "tau": (TAU,),
        "group": (GROUP,),
        "other_phi": (OTHER_PHI,),
        "interactions": (INTERACTIONS,),
    },
    AttributeSet: {
        "extended": (EXTENDED,),
        "anchor": (ANCHOR,),
        "phi": (PHI,),
        "lax": (EXTENDED, ANCHOR),
    },
    ModelClass: {
        "indexings": (INDEXINGS,),
        "modulation": (MODULATION,),
        "mixings": (MIXINGS,),
        "space": (),
    },
    Model: {
        "indexing": (INDEXING,),
        "modulation": (MODULATION,),
        "mixing": (MIXING,),
        "laws": (LAWS,),
        "law": (LAWS,),
        "space": (),
    },
}
"""The parts that each attribute gives away. The space and the laws are worked out from B and Q, and
give away neither.
"""
_WATCHED = tuple(_PARTS)


class Hidden(Exception):
    """A statement read a part of its case that is not to be read."""

    def __init__(self, part: str) -> None:
        super().__init__(f"it reads {part}")
        self.part = part


class Reading:
    """Notes in `parts` what is read of the cases that it watches.

    Reading a `hidden` part raises `Hidden`, so the case need not have it. A statement might catch
    that, so as a context manager the reading raises it again at the end, whatever happened between.
    """

    def __init__(self, hidden: Collection[str] = ()) -> None:
        self.hidden, self.parts = hidden, set[str]()
        self._missed: str | None = None

    def watch(self, case: SomeCase) -> SomeCase:
        """A stand-in for the case, which may be unchecked."""
        return cast(SomeCase, self._wrapped(case))

    def __enter__(self) -> Self:
        self._missed = None
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._missed is not None and isinstance(error, Exception | None):
            raise Hidden(self._missed) from None

    def _wrapped(self, value: Any) -> Any:
        if type(value) is tuple and value and isinstance(value[0], Model):
            return tuple(map(self._wrapped, value))
        if (kind := _stand_in(cast(Any, type(value)))) is None:
            return value
        return kind.unchecked(_plain=value, _reading=self)


def _noted(name: str, parts: tuple[str, ...]) -> property:
    def read(self: Any) -> Any:
        state = self.__dict__
        reading = state["_reading"]
        for part in parts:
            reading.parts.add(part)
            if part in reading.hidden:
                reading._missed = part
                raise Hidden(part)
        if name not in state:
            state[name] = reading._wrapped(getattr(state["_plain"], name))
        return state[name]

    return property(read)


class _StandIn:
    def __init_subclass__(cls) -> None:
        """Keeps the subclass out of the registry of values."""


@cache
def _stand_in(kind: type) -> Any:
    """A subclass whose fields are those of another instance, or None for a type without parts."""
    if not issubclass(kind, _WATCHED):
        return None
    parts = next(parts for base, parts in _PARTS.items() if issubclass(kind, base))
    names = {name for name, _ in converters(kind)} | {x for x in parts if hasattr(kind, x)}
    return type(kind.__name__, (_StandIn, kind), {x: _noted(x, parts.get(x, ())) for x in names})


def discrete_parts(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The value of each part that these fields of a case hold, in a form that is quick to hash."""
    values = {_PARTS[Case][name][0]: hashable(field) for name, field in fields.items()}
    if (roles := fields.get("attributes")) is not None:
        values[ATTRIBUTES], values[EXTENDED] = (roles.count, roles.observed), roles.extended
        values[ANCHOR], values[PHI] = roles.anchor, hashable(roles.phi)
    return values


class Memory(Generic[T]):
    """What came of one statement on some cases, each kept by just the parts that it read.

    It would come again on any case that has the same values there. The cases must agree on all that
    is no part, such as ν. Each needs its own `Reading`, since a stand-in keeps what it derives.
    """

    def __init__(self) -> None:
        self._found: dict[tuple[str, ...], dict[tuple[Any, ...], T]] = {}

    def keep(self, values: Mapping[str, Any], read: Iterable[str], result: T) -> T:
        parts = tuple(sorted(read))
        self._found.setdefault(parts, {})[tuple([values.get(x, ...) for x in parts])] = result
        return result

    def recall(self, values: Mapping[str, Any]) -> T | None:
        for parts, found in self._found.items():
            if (result := found.get(tuple([values.get(x, ...) for x in parts]))) is not None:
                return result
        return None


def parts_read(statements: Iterable[Callable[[Any], Statement]], case: Case) -> set[str]:
    """The parts on which the exact verdicts of these premises or conclusions depend."""
    reading = Reading()
    watched = reading.watch(case)
    with deciding(case):
        for statement in statements:
            ExactEvaluator().decide(deferred(lambda: statement(watched)))  # noqa: B023
    return reading.parts
