"""How far a statement is from true, or from false, in floats that vary smoothly with a case.

Negations are pushed to the leaves. An equation gives residuals, at sample points where it is about
almost every concept. An inequality gives a slack, and so does an equation that is to fail. A
conjunction joins its parts, and a disjunction is its nearest part. Nothing here is a verdict: it
steers a search, and the evaluators judge whatever that finds.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from math import inf
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq_mat

from cmm_props.arithmetic import functions, interop
from cmm_props.arithmetic import statements as s
from cmm_props.arithmetic.approximate.batched import Array
from cmm_props.arithmetic.base import Deferring, Point
from cmm_props.arithmetic.evaluators.rigorous import ExactEvaluator
from cmm_props.arithmetic.rationals import rational, to_float
from cmm_props.errors import Unsupported
from cmm_props.model.cases.kinds import Case
from cmm_props.model.cases.relations import SameFeatures, Transported
from cmm_props.model.laws.base import Law
from cmm_props.model.transitions.base import Diffeomorphism
from cmm_props.model.transitions.groups import deciding
from cmm_props.properties.claim import Claim
from cmm_props.solving.floats import FloatArithmetic, Floats

Part = tuple[Callable[[Any], s.Statement], bool]
"""A premise or a conclusion, and whether it is to be true."""

POINTS = 40
NEAR = 1e-9
"""A smaller residual is taken for 0."""
_APART, _ABOVE = 0.2, 0.02
"""The relative gaps at which an inequation and an inequality have a slack of 1."""


class Gap(NamedTuple):
    """The statement holds if each residual is 0 and the slack is positive."""

    residuals: Sequence[Array] = ()
    slack: Any = inf
    """It is −∞ where a fact or a tie rules it out. Inside a quantifier, one for each point."""

    @property
    def is_possible(self) -> bool:
        return not (isinstance(self.slack, float) and self.slack == -inf)

    @property
    def error(self) -> float:
        return float(sum(x @ x for x in self.residuals))

    @property
    def holds(self) -> bool:
        return bool(self.error < NEAR**2 and np.min(self.slack) > 0)


MET, IMPOSSIBLE = Gap(), Gap((), -inf)


def parts_of(claim: Claim) -> list[Part]:
    """What a counterexample makes true, and last the conclusion, which it makes false."""
    return [*((premise.statement, True) for premise in claim.kept), (claim.conclusion, False)]


def _both(gaps: Iterable[Gap]) -> Gap:
    residuals: list[Array] = []
    slack: Any = inf
    for gap in gaps:
        if not gap.is_possible:
            return gap
        residuals += gap.residuals
        if gap.slack is not inf:
            slack = np.minimum(slack, gap.slack)
    return Gap(residuals, slack)


def _either(gaps: Iterable[Gap]) -> Gap:
    slack: Any = -inf
    nearest, least = IMPOSSIBLE, inf
    for gap in gaps:
        if gap.residuals:
            cost = gap.error + min(np.min(gap.slack), 0) ** 2
            if cost < least - 1e-10:  # so that a small step keeps to one of two that both hold
                nearest, least = gap, cost
        elif gap.slack is inf:
            return gap
        else:
            slack = np.maximum(slack, gap.slack)
    if nearest is IMPOSSIBLE or np.min(slack) > 0:
        return Gap((), slack)
    return nearest


def _inequality(value: Any, strict: bool) -> Gap:
    """value > 0, or ≥ 0. A tie is mostly one by structure, which no step would change."""
    value = _first_row(value)
    if np.max(abs(value)) < 1e-13:
        return IMPOSSIBLE if strict else MET
    return Gap((), value / _ABOVE)


def _first_row(value: Any) -> Any:
    """Without the doubled logarithms of `FloatArithmetic`."""
    return value[0] if np.ndim(value) == 2 else value


def _equations(differences: list[Any], wanted: bool) -> Gap:
    if wanted:
        return Gap([np.ravel(x) / np.sqrt(np.size(x)) for x in differences])
    widest = max((np.max(abs(_first_row(x))) for x in differences), default=-inf)
    return IMPOSSIBLE if widest < 100 * NEAR else Gap((), widest / _APART)


def _centred(value: Any) -> Any:
    return value - value.mean(axis=-1, keepdims=True) if np.ndim(value) else 0.0


@cache
def _coordinates(dim: int, depth: int) -> Array:
    return np.random.default_rng(depth).normal(size=(dim, POINTS)) * 1.2


@cache
def _stencil(dim: int) -> Array:
    """Some points, and then the same moved along each axis in turn."""
    points = _coordinates(dim, 0)[:, : POINTS // 2]
    return np.hstack([points, *(points + axis[:, None] / 2 for axis in np.eye(dim))])


class Residuals:
    """Remembers what it has computed by the identity of each value, so that a case which shares
    most of its parts with the last one costs little.
    """

    def __init__(self, splits_logs: bool = False) -> None:
        self._ar = FloatArithmetic(splits_logs)
        self._points: dict[tuple[int, int], Point] = {}
        self._stencils: dict[int, Point] = {}
        self._depth = 0
        self._link: tuple[Any, ...] = (None, None, None)

    def of(self, part: Part, case: Case, tau: Any = None) -> Gap:
        """`tau`, if given, is known to have K′ = K T_τ."""
        self._link = (*(model.mixing for model in case.models[:2]), tau)
        try:
            with np.errstate(all="ignore"), deciding(case):
                statement = s.Deferred(lambda: part[0](case))
                if isinstance(part[0], interop.WithFractions):
                    gap = interop.call(self._gap, statement, part[1])
                else:
                    gap = self._gap(statement, part[1])
                slack = float(np.min(gap.slack))
                return Gap(gap.residuals, slack) if gap.error < inf and slack > -inf else IMPOSSIBLE
        except Exception:  # a user's statement may assume anything that the drawn cases have
            return IMPOSSIBLE

    def _gap(self, statement: s.Statement, wanted: bool) -> Gap:
        every, some = (_both, _either) if wanted else (_either, _both)
        match statement:
            case s.Fact(truth):
                return MET if truth is wanted else IMPOSSIBLE
            case s.Equal(left, right):
                if s.needs_arithmetic(left, right):
                    return self._gap(s.equal(left, right), wanted)
                return _equations(list(self._differences(left, right)), wanted)
            case s.Positive(value):
                size = np.arcsinh(self._float(value))
                return _inequality(size if wanted else -size, strict=wanted)
            case s.AtMost(_, left, right):
                x, y = (_first_row(self._float(side)) for side in (left, right))
                excess = (
                    np.sign(x - y) if np.isinf(x - y).any() else (x - y) / (abs(x) + abs(y) + NEAR)
                )
                return _inequality(-excess if wanted else excess, strict=not wanted)
            case s.Negation(part):
                return self._gap(part, not wanted)
            case s.AllOf(parts):
                return every(self._gap(part, wanted) for part in parts)
            case s.AnyOf(parts):
                return some(self._gap(part, wanted) for part in parts)
            case s.Iff(parts):
                alike = s.any_of(s.all_of(parts), s.all_of(map(s.negation, parts)))
                return self._gap(alike, wanted)
            case s.ForEach(attributes, body):
                return every(self._at(body, a, wanted) for a in attributes)
            case s.Named(_, part) | s.Labelled(part):
                return self._gap(part, wanted)
            case s.Deferred(body):
                return self._gap(body(), wanted)
            case s.Computed(body):
                return self._gap(body(self._ar), wanted)
            case s.AlmostEverywhere(domain, body) if domain.weights is not None:
                return every(self._gap(body(c), wanted) for c, x in enumerate(domain.weights) if x)
            case s.AlmostEverywhere(domain, at):
                gap = self._inside(domain.dim, lambda c: self._gap(at(c), wanted))
                return Gap(gap.residuals, (np.min if wanted else np.max)(gap.slack))
            case s.Constant(domain, body) if domain.weights is not None:
                values = [body(c) for c, x in enumerate(domain.weights) if x]
                return every(self._gap(s.equal(x, values[0]), wanted) for x in values[1:])
            case s.Constant(domain, at):
                found = self._inside(domain.dim, lambda c: list(self._flat(at(c))))
                return _equations([_centred(x) for x in found], wanted)
            case s.HasRank(rows, rank) if rows and rows[0]:
                return self._rank(np.array([list(self._flat(row)) for row in rows]), rank, wanted)
            case s.InHull(point, points, hull) if points and hull != "convex":
                lift = [1.0] if hull == "affine" else []
                *spanning, last = (np.array([*self._flat(x), *lift]) for x in (*points, point))
                basis = np.array(spanning).T
                return _equations([last - basis @ np.linalg.lstsq(basis, last, 1e-7)[0]], wanted)
        return MET if ExactEvaluator().decide(statement).truth is wanted else IMPOSSIBLE

    def _point(self, dim: int) -> Point:
        if (key := (dim, self._depth)) not in self._points:
            self._points[key] = self._ar.point(_coordinates(*key))
        return self._points[key]

    def _inside(self, dim: int, compute: Callable[[Point], Any]) -> Any:
        c = self._point(dim)
        self._depth += 1
        try:
            return compute(c)
        finally:
            self._depth -= 1

    def _at(self, body: Callable[[int], s.Statement], a: int, wanted: bool) -> Gap:
        """Laws are compared by their densities, since their closed forms come and go."""
        if isinstance(body, Transported | SameFeatures):
            ours, theirs, tau = self._link
            if isinstance(body, Transported):
                tau = body.tau
            elif body.model.mixing is not ours or body.other.mixing is not theirs:
                tau = None
            laws = body.model.law(a), body.other.law(a)
            found = self._log_ratio(*laws, tau) if isinstance(tau, Diffeomorphism) else None
            if found is not None:
                return Gap([found]) if wanted else _equations([np.linalg.norm(found)], False)
        return self._gap(body(a), wanted)

    def _log_ratio(self, law: Law, source: Law, tau: Diffeomorphism) -> Array | None:
        """Of the two sides' slopes, which no normaliser enters. None without densities.

        They are whitened, so that nothing is gained by making both laws flat in some direction.
        """
        if not tau.layers and law is source:
            return np.zeros(1)
        if tau.dim not in self._stencils:
            self._stencils[tau.dim] = self._ar.point(_stencil(tau.dim))
        c = self._stencils[tau.dim]

        def slopes(kernel: Floats) -> tuple[Array, Array]:
            values = _first_row(kernel.values).reshape(tau.dim + 1, -1)
            steps = values[1:] - values[0]
            centred = steps - steps.sum(axis=1, keepdims=True) / steps.shape[1]
            return steps, centred @ centred.T

        def pulled() -> tuple[Array, Array]:
            return slopes(law.log_kernel(tau(c)) + tau.log_abs_det(c))

        def whitened() -> Array:
            ours, spread = tau(c).once(law, "pulled", pulled)
            theirs, other_spread = c.once(source, "slopes", lambda: slopes(source.log_kernel(c)))
            return np.linalg.solve(np.linalg.cholesky(spread + other_spread), ours - theirs).ravel()

        try:
            return tau(c).once(source, f"against {id(law)}", whitened)
        except Unsupported:
            return None

    def _rank(self, matrix: Array, rank: int, wanted: bool) -> Gap:
        left, sizes, right = np.linalg.svd(matrix / (1 + abs(matrix).max()), full_matrices=False)
        if not 0 <= rank <= len(sizes):
            return IMPOSSIBLE if wanted else MET

        def at_most(n: int, wanted: bool) -> Gap:
            if not 0 <= n < len(sizes):
                return MET if wanted == (n >= 0) else IMPOSSIBLE
            rest = (left[:, n:] * sizes[n:]) @ right[n:]
            return _equations([rest.ravel() if wanted else sizes[n] * 4], wanted)

        return (_both if wanted else _either)(
            [at_most(rank, wanted), at_most(rank - 1, not wanted)]
        )

    def _differences(self, left: Any, right: Any) -> Iterator[Any]:
        scalars = []
        for x, y in zip(self._flat(left), self._flat(right), strict=True):
            if np.ndim(x) and np.ndim(y):
                yield (x - y) / np.sqrt(np.mean(x * x + y * y) + 0.01)
            elif np.ndim(x) or np.ndim(y):
                yield x - y
            else:
                scalars.append((x - y) / (1 + min(abs(x), abs(y))))
        if scalars:
            yield np.array(scalars)

    def _flat(self, value: Any) -> Iterator[Any]:
        if isinstance(value, fmpq_mat):
            value = value.entries()
        if isinstance(value, tuple | list):
            for part in value:
                yield from self._flat(part)
        else:
            yield self._float(value)

    def _float(self, value: Any) -> Any:
        if isinstance(value, Deferring):
            value = functions.lifted(functions.evaluate(value, self._ar, {}), self._ar)
        if isinstance(value, Floats):
            return value.values
        return value if isinstance(value, float) else to_float(rational(value))
