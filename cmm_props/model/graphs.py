"""Directed acyclic graphs on the nodes 0, …, d − 1."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Self

from cmm_props.arithmetic.rationals import show
from cmm_props.errors import InputError
from cmm_props.model.values import Value


class Dag(Value):
    """parents[i] holds each j with an edge j → i. The nodes need not be numbered in order.

    >>> Dag.from_edges(3, [(2, 0), (0, 1)]).order
    (2, 0, 1)
    """

    parents: tuple[tuple[int, ...], ...]

    def validate(self) -> None:
        for i, parents in enumerate(self.parents):
            for j in parents:
                if not 0 <= j < self.nodes:
                    raise InputError(f"the edge {j} → {i} leaves the nodes 0, …, {self.nodes - 1}")
        self.normalise(parents=tuple(tuple(sorted(set(parents))) for parents in self.parents))
        try:
            self.order  # noqa: B018
        except CycleError as error:
            cycle = " → ".join(map(str, error.args[1]))
            raise InputError(f"the graph has the cycle {cycle:.200}") from None

    @classmethod
    def from_edges(cls, nodes: int, edges: Iterable[tuple[int, int]]) -> Self:
        """Each edge is (parent, child)."""
        parents: list[list[int]] = [[] for _ in range(nodes)]
        for j, i in edges:
            if not 0 <= i < nodes:
                raise InputError(f"the edge {j} → {i} leaves the nodes 0, …, {nodes - 1}")
            parents[i].append(j)
        return cls(tuple(map(tuple, parents)))

    @property
    def nodes(self) -> int:
        return len(self.parents)

    @property
    def edges(self) -> tuple[tuple[int, int], ...]:
        """(parent, child) pairs, sorted."""
        return tuple(sorted((j, i) for i, parents in enumerate(self.parents) for j in parents))

    @cached_property
    def order(self) -> tuple[int, ...]:
        """The nodes, each after its parents."""
        return tuple(TopologicalSorter(dict(enumerate(self.parents))).static_order())

    def relabelled(self, names: Sequence[int]) -> Self:
        """The same graph, with node i called names[i]."""
        if sorted(names) != list(range(self.nodes)):
            raise InputError(f"{show(names):.200} is not a permutation of {self.nodes} nodes")
        return self.from_edges(self.nodes, [(names[j], names[i]) for j, i in self.edges])
