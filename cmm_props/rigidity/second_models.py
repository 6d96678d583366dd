"""Second models in a family: simple transitions are tried, and those that fit are kept."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import Any

from cmm_props.arithmetic import linear, polynomials
from cmm_props.arithmetic.base import Number, Point, Undecidable
from cmm_props.arithmetic.evaluators.rigorous import is_true
from cmm_props.arithmetic.rationals import ONE, ZERO, rational
from cmm_props.errors import InputError, Unsupported
from cmm_props.model.laws.base import Law
from cmm_props.model.models import Model
from cmm_props.model.transitions.base import Diffeomorphism
from cmm_props.model.transitions.groups import NamedGroup
from cmm_props.model.transitions.layers import Affine, Componentwise, Layer, Shear, Twist
from cmm_props.rigidity.level_flows import flows_keeping
from cmm_props.rigidity.refitting import refit
from cmm_props.rigidity.subjects import LogLinear, Observed, Subject, dim_of, laws_of
from cmm_props.rigidity.transports import transports


def _steps(field: Sequence[dict[Any, Any]], dim: int) -> Iterator[Layer]:
    """Along an affine field: a straight step, and Cayley's, which keeps a quadratic form too.

    Along any other field, the shears by those of its components that allow one.
    """
    terms = [tuple((powers, rational(x)) for powers, x in part.items()) for part in field]
    if (affine := polynomials.as_affine(terms, dim)) is None:
        for i, part in enumerate(terms):
            if part and not any(powers[i] for powers, _ in part):
                yield Shear(i, part)
        return
    one = linear.to_flint(linear.identity(dim + 1))
    step = linear.bordered(*affine) / (2 * max(abs(x) for part in terms for _, x in part))
    step[dim, dim] = ZERO
    for back in (one, one - step):
        if back.det() and (matrix := (one + step) * back.inv()).det():
            yield Affine(*linear.unbordered(matrix))


def _words(subject: Subject, fields: Sequence[Any]) -> Iterator[tuple[Layer, ...]]:
    dim = dim_of(subject)
    axes, pairs = linear.identity(dim), list(combinations(range(dim), 2))
    yield from ((layer,) for field in fields for layer in _steps(field, dim))
    for i in range(dim):
        yield (Affine.linear(linear.diagonal(tuple(ONE - 2 * x for x in axes[i]))),)
    for i, j in pairs:
        yield (Affine.linear(tuple(axes[{i: j, j: i}.get(k, k)] for k in range(dim))),)
    for function in ("sinh", "asinh"):
        yield (Componentwise((function, *["identity"] * (dim - 1))),)
    centre = (ZERO,) * dim
    if isinstance(subject, Model):
        with suppress(Unsupported):
            centre = subject.law(0).moments()[0]
    there, back = Affine(axes, tuple(-x for x in centre)), Affine(axes, centre)
    yield from ((there, Twist(i, j, ONE), back) for i, j in pairs)


def _transported(law: Observed, tau: Diffeomorphism, c: Point) -> Number:
    return law.log_kernel(tau(c)) + tau.log_abs_det(c)


def _second(subject: Subject, tau: Diffeomorphism) -> Subject | None:
    if isinstance(subject, LogLinear):
        kernels = [partial(_transported, law, tau) for law in laws_of(subject, None)]
        fits = refit(subject, tau).members
        return LogLinear(subject.dim, kernels, subject.statistics) if fits else None
    indexing = []
    for modulator in subject.indexing:
        if (pulled := subject.modulation.pull(modulator, tau)) is None:
            return None
        indexing.append(pulled)
    return Model(tuple(indexing), subject.modulation, subject.mixing.after(tau))


class _Formula(Law):
    """A law of a `LogLinear`, for a flow to hold."""

    size: int
    formula: object

    @property
    def dim(self) -> int:
        return self.size

    def log_kernel(self, c: Point) -> Number:
        return self.formula(c)  # type: ignore[operator]

    def as_text(self) -> str:
        return "a given formula"


def _with_no_closed_form(subject: Subject) -> Iterator[tuple[Subject, Diffeomorphism]]:
    """Second models by flows, which keep every law, and then by transports of quantiles."""
    dim = dim_of(subject)
    laws: Sequence[Law] = (
        subject.laws
        if isinstance(subject, Model)
        else [_Formula(dim, law.log_kernel) for law in laws_of(subject, None)]
    )

    def after(tau: Diffeomorphism, **changes: Any) -> tuple[Subject, Diffeomorphism]:
        if isinstance(subject, LogLinear):  # which has no mixing
            return subject, tau
        return subject.replace(mixing=subject.mixing.after(tau), **changes), tau

    with suppress(Unsupported):
        for flow in flows_keeping(laws):
            with suppress(Undecidable):
                if all(flow.carry(law) is law for law in laws):
                    yield after(Diffeomorphism(dim, (flow,)))
    if isinstance(subject, Model):
        for indexing, tau in transports(subject, range(len(laws))):
            yield after(tau, indexing=indexing)


def second_model(
    subject: Subject, group: str, fields: Sequence[Any]
) -> tuple[Subject, Diffeomorphism] | None:
    """A model of the class with the same feature laws, and the τ outside the group that gives it.

    It tries steps along `fields`, reflections, swaps, bends and twists, and then maps with no
    closed form.
    """
    for layers in _words(subject, fields):
        tau = Diffeomorphism(dim_of(subject), layers)
        # A family may be unable to tell, or to write the law down.
        with suppress(Undecidable, InputError):
            if not is_true(NamedGroup(group).contains(tau)) and (other := _second(subject, tau)):
                return other, tau
    if group != "diffeomorphism":
        for other, tau in _with_no_closed_form(subject):
            with suppress(Undecidable):
                if not is_true(NamedGroup(group).contains(tau)):
                    return other, tau
    return None
