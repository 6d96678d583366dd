"""Proposes flows that keep some laws, as layers. Floats choose them, and prove nothing.

A `LevelFlow` keeps the laws if it conserves their potentials. It conserves k − 1 functions, one of
which tends to ∞. So up to k − 2 independent potentials leave room for any such function, and k − 1
need one that depends on them alone. If there is none, a `LocalFlow` may follow some closed curves.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations_with_replacement, islice, product
from typing import TypeAlias

import numpy as np
from flint import fmpq

from cmm_props.arithmetic import dual, linear, polynomials
from cmm_props.arithmetic.approximate.batched import Array, batch, floats
from cmm_props.arithmetic.approximate.odes import moves
from cmm_props.arithmetic.base import Undecidable
from cmm_props.arithmetic.evaluators.points import probe
from cmm_props.arithmetic.exact import ExactArithmetic
from cmm_props.arithmetic.polynomials import Polynomial
from cmm_props.arithmetic.rationals import ONE
from cmm_props.arithmetic.smoothness import is_plainly_smooth
from cmm_props.arithmetic.symbolic import Symbolic
from cmm_props.errors import InputError, Unsupported
from cmm_props.model.implicit import LocalFlow, local_flows
from cmm_props.model.implicit.flows import MAX_DIM, LevelFlow, is_coercive
from cmm_props.model.laws.base import Law

Conserved: TypeAlias = Polynomial | Law
"""A law stands for its potential."""

_POINTS = 32
_STEP = 1 / 16
"""The most that a flow's time is, over the time in which its field changes."""
_DAMPINGS = (ONE, fmpq(1, 4), fmpq(4), fmpq(16), fmpq(1, 64))
_WEIGHTS, _COMBINATIONS = (1, -1, 0, 2, -2, 4, -4, 16, -16), 800


def _axis(dim: int, i: int) -> Polynomial:
    return ((polynomials.monomial(dim, i), ONE),)


def _scaled(terms: Polynomial, factor: fmpq) -> Polynomial:
    return tuple((powers, x * factor) for powers, x in terms)


def _bowl(weights: Sequence[int], centre: Sequence[int]) -> Polynomial:
    axes = zip(polynomials.ring(len(centre)).gens(), weights, centre, strict=True)
    first, *rest = (w * (x - m) ** 2 for x, w, m in axes)
    return polynomials.from_flint(sum(rest, first))


def _probes(dim: int) -> Array:
    return floats([probe(dim, i) for i in range(3)]) / 2


@lru_cache(maxsize=256)
def _probed_scores(law: Law) -> Array:
    return law.scores(_probes(law.dim))


class _Gradients:
    """The gradients of conserved functions, at a few points."""

    def __init__(self, anchor: Law) -> None:
        self.anchor, self._known = anchor, dict[Conserved, Array]()
        self._points = _probes(anchor.dim)

    def of(self, function: Conserved) -> Array:
        if function not in self._known:
            if isinstance(function, Law):
                rows = _probed_scores(function) - _probed_scores(self.anchor)
            else:
                ar, c = batch(self._points, self.anchor.dim)
                rows = ar.gather(dual.gradient(lambda x: x.polynomial(function), c))
            with np.errstate(all="ignore"):
                self._known[function] = np.nan_to_num(rows / np.abs(rows).max(1, keepdims=True))
        return self._known[function]

    def independent(self, functions: Iterable[Conserved]) -> list[Conserved]:
        """Those that are no functions of earlier ones."""
        kept: list[Conserved] = []
        for function in functions:
            rows = np.stack([self.of(x) for x in (*kept, function)], axis=1)
            if np.linalg.matrix_rank(rows, 1e-10).max() > len(kept):
                kept.append(function)
        return kept

    def simplest(self, law: Law) -> Conserved:
        """What to conserve for its potential: the one coordinate that it reads, or a polynomial."""
        dim = law.dim
        if len(read := np.flatnonzero(np.abs(self.of(law)).max(0) > 1e-13)) == 1:
            return _axis(dim, int(read[0]))
        with suppress(Undecidable):
            c = (ar := ExactArithmetic()).generic_point(dim)
            value = law.log_kernel(c) - self.anchor.log_kernel(c)
            rest = value - Symbolic(ar, value.top)
            if value.bottom is None and not ar.has_atoms(value.top) and rest.is_constant():
                terms = ((tuple(map(int, n[:dim])), x) for n, x in value.top.terms())
                return polynomials.without_constant(tuple(sorted(terms)))
        return law


def _first_integrals(levels: Sequence[Polynomial], dim: int) -> Iterator[Polynomial]:
    """A coercive quadratic, or sum of powers, that is constant wherever the k − 1 `levels` are."""
    c, axes = ExactArithmetic().generic_point(dim), range(dim)
    tangent = LevelFlow.unchecked(levels=tuple(levels), laws=()).velocity(c)
    top = max(2, *map(polynomials.degree, levels))
    quadratic = [*combinations_with_replacement(axes, 2), *((i,) for i in axes)]
    separable = [(i,) * n for n in range(top, 0, -1) for i in axes]
    for products in (quadratic, separable):
        terms = [((polynomials.monomial(dim, *variables), ONE),) for variables in products]
        slopes = (dual.gradient(lambda x, term=term: x.polynomial(term), c) for term in terms)  # type: ignore[misc]
        rates = [polynomials.from_flint(c.ar.dot(slope, tangent).top) for slope in slopes]
        if not any(rates):
            return
        basis = linear.nullspace(linear.transpose(polynomials.coefficient_rows(rates)))
        for weights in islice(product(_WEIGHTS, repeat=len(basis)), _COMBINATIONS * bool(basis)):
            row = linear.combine(list(map(fmpq, weights)), basis)
            found = tuple(sorted((t[0][0], x) for t, x in zip(terms, row, strict=True) if x))
            if is_coercive(found, dim):
                yield _scaled(found, 1 / max(abs(x) for _, x in found))
                return


def _timed(flows: Iterable[LevelFlow], typical: Array) -> Iterator[LevelFlow]:
    """Of some flows along the same curves, the first that bends and moves typical concepts well.

    Its time is a power of ten, short enough for one step of Taylor's method at the usual points.
    """
    dim, found = typical.shape[1], []
    usual = np.vstack([typical, floats([probe(dim, i) for i in range(_POINTS)])])
    for flow in flows:
        if len(inside := usual[moves(flow, usual.T)]) < 2:
            continue
        ar, c = batch(inside, dim)
        with np.errstate(all="ignore"):
            speeds = np.abs(ar.gather(flow.velocity(c))).max(1)
            slopes = ar.gather(dual.jacobian(flow.velocity, c))
            fastest, bend = max(np.abs(slopes).sum(2).max(), speeds.max()), np.ptp(slopes, axis=0)
        if 1e-100 < fastest < 1e100 and bend.max() > 1e-6 * fastest:
            time = fmpq(10) ** math.floor(math.log10(_STEP / fastest))
            quartile = np.sort(speeds)[-min(len(usual), len(inside) * 2) // 4]
            reach = quartile / fastest * len(inside)
            found.append((reach, flow.unchecked(**flow.fields() | {"time": time})))
    best = max((reach for reach, _ in found), default=0)
    return islice((flow for reach, flow in found if reach > best / 8), 1)


def _local(
    levels: Sequence[Polynomial], laws: Sequence[Law], typical: Array
) -> Iterator[LocalFlow]:
    """About the values of the conserved functions that are furthest from those on a box."""
    dim, shared = typical.shape[1], {"levels": tuple(levels), "laws": tuple(laws)}
    face = np.array(list(product(np.linspace(-1, 1, 257 if dim == 2 else 25), repeat=dim - 1)))
    surface = np.vstack([np.insert(face, i, x, axis=1) for i in range(dim) for x in (-1, 1)])
    centre = np.median(typical, axis=0).round()
    width = math.ceil(np.median(np.abs(typical - centre), axis=0).max())

    def conserved(points: Array) -> Array:
        ar, c = batch(points, dim)
        return ar.gather(LocalFlow.unchecked(**shared).conserved(c))

    for radius in (4 * width, 2 * width, 12 * width):
        with np.errstate(all="ignore"):
            inner = (conserved(typical[np.abs(typical - centre).max(1) < radius]) * 4).round() / 4
            gaps = np.linalg.norm(inner[:, None] - conserved(centre + radius * surface), axis=2)
        if not gaps.size or not (gap := (gaps := np.nan_to_num(gaps.min(1))).max()) > 0.1:
            continue
        with suppress(InputError, OverflowError):
            yield LocalFlow(
                **shared,  # type: ignore[arg-type]
                time=ONE,
                values=tuple(fmpq(int(4 * x), 4) for x in inner[gaps.argmax()]),
                reach=fmpq(2) ** min(math.floor(math.log2(gap * 0.8)), 2),
                centre=tuple(fmpq(int(x)) for x in centre),
                radius=fmpq(radius),
            )


def _typical(laws: Sequence[Law]) -> Array:
    """Points where the laws have their mass."""
    with suppress(Unsupported):
        count, rng = max(_POINTS // len(laws), 4), np.random.default_rng(0)
        return np.vstack([law.sample(count, rng) for law in laws])
    return floats([probe(laws[0].dim, i) for i in range(_POINTS)]) / 2


def _fall(law: Law, points: Array) -> float:
    """How much its log-density varies. A flow that divides by a wide law has an even speed."""
    ar, c = batch(points, law.dim)
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(np.ptp(ar.gather(law.log_kernel(c))), nan=np.inf))


def leaves_room(laws: Sequence[Law]) -> bool:
    """Whether fewer than k potentials are independent, as any flow that keeps these laws needs."""
    if len(laws) <= (dim := laws[0].dim):
        return True
    with np.errstate(all="ignore"):
        rows = np.stack([_probed_scores(law) - _probed_scores(laws[0]) for law in laws[1:]], axis=1)
        rows = np.nan_to_num(rows / np.abs(rows).max(2, keepdims=True))
    return bool(np.linalg.matrix_rank(rows, 1e-10).max() < dim)


def flows_keeping(laws: Sequence[Law]) -> Iterator[LevelFlow]:
    """Flows that should keep each law, with polynomial fields first. `carry` decides if they do.

    Raises `Unsupported` for laws with no density, or with none that is plainly smooth.
    """
    if not 2 <= (dim := laws[0].dim) <= MAX_DIM:
        return
    typical = _typical(laws := list(dict.fromkeys(laws)))
    anchor, *others = sorted(laws, key=lambda law: _fall(law, typical))
    gradients, axes = _Gradients(anchor), [_axis(dim, i) for i in range(dim)]
    if len(gradients.independent(others)) == dim:
        return
    simple = sorted(map(gradients.simplest, others), key=lambda x: isinstance(x, Law))
    potentials = gradients.independent(simple)
    plain = [x for x in potentials if not isinstance(x, Law)]
    energy = _scaled(anchor.exponent or (), -ONE)
    bowls = [energy] if is_coercive(energy, dim) else []
    if len(potentials) < dim - 1:
        centre = [round(x) for x in np.median(typical, axis=0).clip(-1e9, 1e9)]
        bowls += [_bowl([1] * dim, centre), _bowl(range(1, dim + 1), [x + 1 for x in centre])]
    elif len(plain) == dim - 1:
        bowls += _first_integrals(plain, dim)
    tried = set()
    for turn, bowl in product(range(dim), bowls):
        if len(needed := gradients.independent([bowl, *potentials])) == dim:
            continue
        kept = tuple(gradients.independent([*needed, *axes[turn:], *axes[:turn]])[1 : dim - 1])
        if (key := (bowl, frozenset(kept))) in tried:
            continue
        tried.add(key)
        levels = [x for x in kept if not isinstance(x, Law)]
        read = (anchor, *(x for x in kept if isinstance(x, Law)))
        try:
            flows = [LevelFlow((_scaled(bowl, x), *levels), ONE, read) for x in _DAMPINGS]
        except InputError as error:
            raise Unsupported(str(error)) from None
        if bowl is energy and len(read) == 1:  # then ρ is constant
            flows[0] = LevelFlow((bowl, *levels), ONE)
        yield from _timed(flows, typical)
    is_straight = all(polynomials.degree(x) == 1 for x in plain) and plain == potentials
    if not tried and dim <= local_flows.MAX_DIM and not is_straight:
        read = (anchor, *(x for x in potentials if isinstance(x, Law)))
        if not all(is_plainly_smooth(law.log_kernel, dim) for law in read):
            raise Unsupported("a density is not plainly smooth")
        yield from _timed(_local(plain, read, typical), typical)
