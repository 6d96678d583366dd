"""What a route is asked about: a model of any family, or a few formulas."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import TypeAlias

from flint import fmpq

from cmm_props.arithmetic import interop
from cmm_props.arithmetic.base import Number, Point
from cmm_props.arithmetic.rationals import ZERO
from cmm_props.errors import InputError, Unsupported, counted
from cmm_props.model.models import Model
from cmm_props.model.spaces import Atoms

Formula: TypeAlias = Callable[[Point], Number]


@dataclass(frozen=True)
class LogLinear:
    """A model, and as its class all that differ from it by ⟨θ(a), statistics(c)⟩, for any θ.

    `log_kernels` has a function for each observed attribute: log p(c | a), up to a constant.
    """

    dim: int
    log_kernels: Sequence[Formula]
    statistics: Callable[[Point], Sequence[Number]]

    def __post_init__(self) -> None:
        whole("dim", self.dim, 1, 60)
        kernels = () if callable(self.log_kernels) else tuple(self.log_kernels)
        if not kernels or not all(map(callable, (*kernels, self.statistics))):
            raise InputError(
                "log_kernels must be a list with a function of c for each attribute, "
                "and statistics one function of c that returns a list"
            )
        object.__setattr__(self, "log_kernels", kernels)


Subject: TypeAlias = Model | LogLinear


@dataclass(frozen=True)
class Observed:
    """One observed law, and the ways in which its class lets it change."""

    log_kernel: Formula
    statistics: Callable[[Point, int | None], Sequence[Number]]


def whole(name: str, value: object, low: int, high: int) -> None:
    if not isinstance(value, Integral) or isinstance(value, bool) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high}, not {value!r:.60}")


def dim_of(subject: Subject) -> int:
    if not isinstance(subject, Model | LogLinear):
        raise InputError(f"expected a Model or a LogLinear, not {subject!r:.60}")
    return subject.dim if isinstance(subject, LogLinear) else subject.space.dim


def attributes_of(subject: Subject, observed: Sequence[int] | None) -> list[int]:
    dim_of(subject)
    count = len(subject.log_kernels if isinstance(subject, LogLinear) else subject.indexing)
    chosen = list(dict.fromkeys(range(count) if observed is None else observed))
    if not chosen:
        raise InputError("at least one attribute must be observed")
    for a in chosen:
        whole("an observed attribute", a, 0, count - 1)
    return chosen


def _evaluated(formulas: Callable[[Point], Sequence[Number]], c: Point) -> list[Number]:
    """The values of a user's formulas, with whole numbers made numbers of the arithmetic."""
    zero = c[0] * 0 + c.ar.number(ZERO)
    try:
        return [
            zero + (c.ar.number(x) if type(x) is fmpq else x) for x in interop.call(formulas, c)
        ]
    except (TypeError, AttributeError, IndexError) as error:
        raise InputError(
            f"a formula could not be evaluated exactly ({error}). Use c[0] to c[{len(c) - 1}], "
            "whole numbers, + - * / **, and functions such as c.ar.log: no floats and no NumPy"
        ) from error


def _kernel(formula: Formula, c: Point) -> Number:
    return _evaluated(lambda x: [formula(x)], c)[0]


def laws_of(
    subject: Subject, observed: Sequence[int] | None, *, first_order: bool = False
) -> list[Observed]:
    chosen = attributes_of(subject, observed)
    if isinstance(subject, LogLinear):
        listed = subject.statistics
        return [
            Observed(partial(_kernel, subject.log_kernels[a]), lambda c, _: _evaluated(listed, c))
            for a in chosen
        ]
    if isinstance(subject.space, Atoms):
        raise Unsupported("this route needs concepts in ℝᵏ: use enumerate_transitions with no grid")
    changes = subject.modulation.tangents if first_order else subject.modulation.statistics

    def statistics(a: int, c: Point, degree: int | None) -> list[Number]:
        return _evaluated(lambda x: changes(subject.indexing[a], x, degree), c)

    return [
        Observed(partial(_kernel, subject.law(a).log_kernel), partial(statistics, a))
        for a in chosen
    ]


def scope_of(count: int) -> str:
    """What every route assumes of the class."""
    return f"{counted(count, 'attribute')}, with the indexing and the mixing unrestricted"
