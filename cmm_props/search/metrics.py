"""Tests of a user's recovery score: does it see exactly the differences that it should?"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from numbers import Integral, Real
from random import Random
from typing import Any, TypeAlias

import numpy as np
from hypothesis import Phase, Verbosity, find, settings
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument, NoSuchExample

from cmm_props import strategies as cst
from cmm_props.arithmetic.batched import Array, floats
from cmm_props.arithmetic.rationals import show
from cmm_props.errors import unknown
from cmm_props.model.graphs import Dag, as_dag
from cmm_props.model.structures import GROUPS, block_sizes
from cmm_props.model.transitions import Diffeomorphism

Metric: TypeAlias = Callable[[Array, Array], Any]

DIMS = (2, 3, 4)
_SLIGHT = 0.05
_NOISES = 3


class _Bench:
    """One truth in one dimension, and the scores that others are compared with."""

    def __init__(self, metric: Metric, kind: str, shape: tuple[int, int], seed: int) -> None:
        self.metric, self.kind = metric, kind
        rng = np.random.default_rng(seed)
        self.truth = rng.standard_normal(shape)
        if kind == "mixing":  # near to orthonormal columns, so that it is well conditioned
            self.truth = np.linalg.qr(self.truth)[0] @ (np.eye(shape[1]) + 0.5 / shape[1])
        noises = rng.standard_normal((_NOISES, *shape)) * self.truth.std()
        self.perfect = self.score(self.truth, "the truth itself")
        self.slight = self.score(self.truth + _SLIGHT * noises[0], "the truth with a little noise")
        self.noise = float(np.median([self.score(noise, "pure noise") for noise in noises]))

    def score(self, estimate: Array, what: str) -> float:
        given = self.truth.copy(), estimate.copy()
        value = self.metric(*given)
        for name, after, before in zip(
            ("truth", "estimate"), given, (self.truth, estimate), strict=True
        ):
            if not np.array_equal(after, before):
                raise AssertionError(f"the metric changes its input: it wrote to the {name}")
        plain = value.detach() if hasattr(value, "detach") else value
        number = np.asarray(None if isinstance(value, tuple | list) else plain)
        if number.size != 1 or number.dtype.kind not in "fiub":
            raise InvalidArgument(f"metric must return one number, and it returned {value!r:.80}")
        if not np.isfinite(number.item()):
            raise AssertionError(f"the metric gives {number.item()} for {what}")
        return float(number.item())

    def moved(self, tau: Diffeomorphism) -> float:
        what = f"the estimate that this map makes:\n{_described(tau)}"
        if self.kind == "mixing":
            return self.score(self.truth @ tau.jacobian(np.zeros(tau.dim)), what)
        return self.score(tau(self.truth), what)

    def loss(self, score: float) -> float:
        """0 for the truth and 1 for noise, whether the metric is a similarity or a distance."""
        return (score - self.perfect) / (self.noise - self.perfect)

    def require_sensitive_to_noise(self, tolerance: float) -> None:
        floor = tolerance * max(abs(self.perfect), abs(self.noise), 1e-6)
        if abs(self.noise - self.perfect) <= floor or self.loss(self.slight) > 1 + tolerance:
            raise AssertionError(
                f"the metric is not sensitive to pure noise: in dimension {self.truth.shape[1]} it "
                f"gives {self.noise:.6g} for noise, {self.slight:.6g} for a nearly right estimate "
                f"and {self.perfect:.6g} for the truth"
            )


def _described(tau: Diffeomorphism) -> str:
    if (affine := tau.as_affine()) is None:
        return repr(tau)
    shift = f" + {show(affine.shift)}" if any(affine.shift) else ""
    return f"c ↦ M·c{shift}, with M =\n{floats(affine.matrix)}"


def _maps(dims: Sequence[int], **request: Any) -> st.SearchStrategy[Diffeomorphism]:
    """The maps in each dimension that has any."""
    found = []
    for dim in dims:
        with suppress(InvalidArgument):
            found.append(cst.transitions(dim=dim, **request))
    return st.one_of(found)


def _smallest(maps: Any, is_fault: Callable[[Any], bool], examples: int, seed: int) -> Any:
    if maps.is_empty:
        return None
    options = settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=(Phase.generate, Phase.shrink),
        verbosity=Verbosity.quiet,
    )
    try:
        return find(maps, is_fault, settings=options, random=Random(seed))
    except NoSuchExample:
        return None


def check_metric(
    metric: Metric,
    *,
    invariant_to: str,
    within: str | None = None,
    kind: str = "samples",
    dim: int | None = None,
    dag: Dag | Sequence[tuple[int, int]] | None = None,
    blocks: Sequence[int] | None = None,
    samples: int = 500,
    examples: int = 100,
    tolerance: float = 1e-6,
    seed: int = 0,
) -> None:
    """Raise `AssertionError`, with the simplest map found, if `metric(truth, estimate)` is faulty.

    It must keep its value under `invariant_to`, get worse under the other maps of the group
    `within` and for pure noise, and leave its inputs alone. `tolerance` is a share of the distance
    between its values for the truth and for noise.
    """
    __tracebackhide__ = True
    if not callable(metric):
        raise InvalidArgument(f"metric={metric!r:.80}: expected a function of (truth, estimate)")
    within = within or ("linear" if kind == "mixing" else "diffeomorphism")
    for name, value, known in (
        ("invariant_to", invariant_to, GROUPS),
        ("within", within, GROUPS),
        ("kind", kind, ("samples", "mixing")),
    ):
        if not isinstance(value, str) or value not in known:
            raise InvalidArgument(f"{name}={value!r:.80}: {unknown('name', value, known)}")
    if kind == "mixing" and not all("affine" in GROUPS[name] for name in (invariant_to, within)):
        raise InvalidArgument("kind='mixing': only groups of affine maps act on a mixing matrix")
    for name, number, least in (
        ("samples", samples, 50),
        ("examples", examples, 1),
        ("seed", seed, 0),
    ):
        if not isinstance(number, Integral) or number < least:
            raise InvalidArgument(f"{name}={number!r:.80}: expected a whole number ≥ {least}")
    if not isinstance(tolerance, Real) or not 0 <= float(tolerance) < 1:
        raise InvalidArgument(f"tolerance={tolerance!r:.80}: expected a number from 0 to below 1")
    shaping: dict[str, Any] = {"dag": dag, "blocks": blocks}
    cst.transitions(dim=dim, group=invariant_to, **shaping)  # reports the other bad arguments
    dim = sum(block_sizes(blocks)) if blocks else as_dag(dag, dim).nodes if dag else dim
    dims = DIMS if dim is None else (dim,)

    benches = {
        k: _Bench(metric, kind, (samples if kind == "samples" else k, k), seed) for k in dims
    }
    for bench in benches.values():
        bench.require_sensitive_to_noise(tolerance)

    def loss(tau: Diffeomorphism) -> float:
        return benches[tau.dim].loss(benches[tau.dim].moved(tau))

    def report(fault: str, tau: Diffeomorphism) -> AssertionError:
        bench, estimate = benches[tau.dim], "τ(truth)" if kind == "samples" else "truth @ M"
        return AssertionError(
            f"the metric is {fault}: it gives {bench.perfect:.9g} for the truth, and "
            f"{bench.moved(tau):.9g} for {estimate}, where τ is\n{_described(tau)}"
        )

    inside = _maps(dims, group=invariant_to, **shaping)
    if tau := _smallest(inside, lambda tau: abs(loss(tau)) > tolerance, examples, seed):
        raise report(f"not invariant to {invariant_to} maps", tau)
    outside = _maps(dims, group=within, outside=invariant_to, **shaping)
    if tau := _smallest(outside, lambda tau: loss(tau) <= tolerance, examples, seed):
        raise report(f"not sensitive to a map that is not {invariant_to}", tau)
