"""Strategies for DAGs, and for linear-Gaussian models under interventions."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st

from cmm_props.arithmetic import linear
from cmm_props.families.interventional import KINDS, InterventionalGaussian
from cmm_props.model.choices import Choices
from cmm_props.model.graphs import Dag

from . import arguments, maps, matrices, mechanisms
from .arguments import Part
from .drawing import built

HARD = ("cancelling-paths", "integer-dtypes", "tiny-units", "far-means", "near-singular")
MAX_ENVIRONMENTS = 129
LEAST_CONDITION = 5
"""Noise deviations are drawn from 1/2 to 2, which alone can give a condition number of 4."""


@arguments.drawable
def dags(*, nodes: Part[int] | None = None) -> st.SearchStrategy[Dag]:
    """DAGs in any order of the nodes, some with isolated ones. They shrink toward no edges."""
    count = arguments.whole("nodes", nodes)
    return built(lambda choices: mechanisms.graph(choices, count or 1 + choices.below(5)))


def _vector(name: str, value: Any) -> Any:
    return None if value is None else arguments.rationals(name, value, 1)


def _targets(targets: Any) -> list[tuple[int, ...]]:
    groups = list(targets) if isinstance(targets, Iterable) else [targets]
    found = []
    for group in groups:
        nodes = list(group) if isinstance(group, Iterable) else [group]
        if not nodes or any(node is None for node in nodes):
            raise arguments.invalid("targets", targets, "each intervention needs a node")
        found.append(tuple(sorted({arguments.whole("targets", i, 0) or 0 for i in nodes})))
    return found


@arguments.drawable
def linear_gaussians(
    *,
    dim: Part[int] | None = None,
    features: Part[int] | None = None,
    environments: Part[int] | None = None,
    interventions: Part[Iterable[str]] = KINDS,
    max_targets: Part[int] = 1,
    targets: Part[Sequence[int | Sequence[int]]] | None = None,
    dag: Part[Dag | Sequence[tuple[int, int]]] | None = None,
    weights_by_parent: Any = None,
    noise_means: Any = None,
    noise_variances: Any = None,
    mixing: Any = None,
    max_condition: Part[float] = matrices.MAX_CONDITION,
    hard: Part[Iterable[str]] = (),
) -> st.SearchStrategy[InterventionalGaussian]:
    """Linear-Gaussian models with a linear mixing, observed and then under interventions.

    Unless `environments` or `targets` is given, each node is the first target of one intervention,
    which has up to `max_targets`. `max_condition` bounds the mixing matrix and the square root of
    each concept covariance. A part that is passed in is used as it is.
    """
    cases = arguments.names("hard", hard, HARD)
    if {"integer-dtypes", "tiny-units"} <= set(cases):
        raise arguments.invalid("hard", hard, "whole numbers cannot have tiny units")
    arguments.left_open(cases, "cancelling-paths", weights_by_parent=weights_by_parent)
    arguments.left_open(cases, "far-means", noise_means=noise_means)
    arguments.left_open(cases, "near-singular", mixing=mixing)
    given = {
        "weights_by_parent": weights_by_parent,
        "noise_means": noise_means,
        "noise_variances": noise_variances,
    }
    arguments.left_open(cases, "tiny-units", **given)
    kinds = arguments.names("interventions", interventions, KINDS)
    bound = arguments.condition_bound(max_condition, LEAST_CONDITION)
    most = arguments.whole("max_targets", max_targets) or 1
    aimed = None if targets is None else _targets(targets)
    count = arguments.whole("environments", environments, 1, MAX_ENVIRONMENTS)
    if aimed is not None and count not in (None, 1 + len(aimed)):
        raise arguments.invalid("environments", count, f"targets= makes {1 + len(aimed)}")
    if not kinds and (aimed or (count or 1) > 1):
        raise arguments.invalid("interventions", interventions, "name at least one kind")

    means, variances = (
        _vector("noise_means", noise_means),
        _vector("noise_variances", noise_variances),
    )
    if variances is not None and min(variances) <= 0:
        raise arguments.invalid("noise_variances", noise_variances, "each must be positive")
    matrix = None if mixing is None else arguments.mixing_matrix(mixing)
    size = arguments.agreed(
        "dim",
        arguments.whole("dim", dim),
        noise_means=means and len(means),
        noise_variances=variances and len(variances),
        mixing=len(matrix[0]) if matrix else None,
    )
    weights, graph = None, None
    if weights_by_parent is not None:
        if dag is not None:
            raise arguments.invalid("dag", dag, "weights_by_parent= already fixes the graph")
        rows = arguments.rationals("weights_by_parent", weights_by_parent, 2)
        size = arguments.agreed("dim", size, weights_by_parent=len(rows))
        if len(rows[0]) != size:
            raise arguments.invalid("weights_by_parent", weights_by_parent, "it must be square")
        weights = linear.transpose(rows)
        with arguments.blaming("weights_by_parent", weights_by_parent):
            graph = Dag(tuple(tuple(j for j, w in enumerate(row) if w) for row in weights))
    elif dag is not None:
        graph = arguments.graph(dag, size)
        size = graph.nodes

    needs = [1, 2 * ("near-singular" in cases), 3 * ("cancelling-paths" in cases)]
    if size is not None and size < max(needs):
        raise arguments.invalid("hard", hard, f"it needs dim ≥ {max(needs)}, not {size}")
    cancel = "cancelling-paths" in cases
    if cancel and graph is not None and max(map(len, graph.parents)) < 2:
        raise arguments.invalid("hard", hard, "it needs a node with two parents")
    least = max(*needs, *(1 + group[-1] for group in aimed or ()))
    if size is not None and size < least:
        raise arguments.invalid("targets", targets, f"the nodes are 0 to {size - 1}")
    width = arguments.whole("features", features, size or least, 4 * arguments.MAX_DIM)
    width = arguments.agreed("features", width, mixing=len(matrix) if matrix else None)
    parts = {"weights": weights, "means": means, "variances": variances, "mixing": matrix}
    if "integer-dtypes" in cases:
        for (name, value), part in zip(
            (given | {"mixing": mixing}).items(), parts.values(), strict=True
        ):
            if part is not None and any(x.q != 1 for x in np.array(part, dtype=object).flat):
                raise arguments.invalid(name, value, "hard='integer-dtypes' needs whole numbers")

    def build(choices: Choices) -> InterventionalGaussian:
        height, nodes = maps.shape(choices.part("shape"), size, width, least)
        drawn = graph or mechanisms.graph(choices.part("graph"), nodes, collider=cancel)
        groups = aimed
        if groups is None:
            number = (nodes if count is None else count - 1) if kinds else 0
            groups = mechanisms.targets(choices.part("targets"), nodes, number, most)
        return mechanisms.system(choices, drawn, height, groups, kinds, bound, cases, parts)

    return built(build)
