"""The search for second models, and what it establishes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from flint import fmpq

from cmm_props.arithmetic import linear
from cmm_props.arithmetic.base import Undecidable
from cmm_props.arithmetic.rationals import Matrix
from cmm_props.errors import InputError, Unsupported
from cmm_props.families.interventional import InterventionalGaussian, InterventionalNonGaussian
from cmm_props.model.transitions.structures import traits_of
from cmm_props.rigidity.linear_gaussians import fitting, moves, single_targets, tangents
from cmm_props.rigidity.linear_gaussians.fitting import GROUPS, fitted, smallest_group, support

MAX_NODES = 16
MAX_NODES_WITH_SEVERAL_TARGETS = 8


def require_size(nodes: int, *, several_targets: bool) -> None:
    limit = MAX_NODES_WITH_SEVERAL_TARGETS if several_targets else MAX_NODES
    if nodes > limit:
        when = " where an environment has several targets" if several_targets else ""
        raise InputError(f"the graph has {nodes:,} nodes, and the limit is {limit}{when}")


def rank_of(group: str) -> int:
    """The index of the last of `GROUPS` that lies in this one, or −1 if it has no rescaling."""
    traits = traits_of(group)
    if "blocks" in traits:
        raise Unsupported(f"the group {group!r} needs blocks, which a causal model does not have")
    return (
        -1 if "orthogonal" in traits else 0 if "monomial" in traits else 2 - ("ancestral" in traits)
    )


def _has_several_targets(truth: InterventionalGaussian) -> bool:
    return any(len(changes) > 1 for changes in truth.interventions)


def _kept(rows: Matrix) -> set[int]:
    return {i for nodes in map(support, rows) if len(nodes) == 1 for i in nodes}


@dataclass
class Findings:
    """Three bounds on the candidates: those found, those to first order, and all of them."""

    truth: InterventionalGaussian
    models: list[tuple[InterventionalGaussian, int]] = field(default_factory=list)
    """Second models, each with the index of the first of `GROUPS` that relates it to the truth."""
    unmoved: set[int] = field(default_factory=set)
    """The concepts that every model found has too, up to scale."""
    recovered: set[int] = field(default_factory=set)
    """Those that every candidate has, at least to first order."""
    nearby: int = 0
    """The index of a group that holds every candidate to first order."""
    settled: set[int] = field(default_factory=set)
    """The concepts that every candidate has."""
    bound: int = 0
    """The index of a group that holds every candidate."""

    @property
    def reached(self) -> int:
        return max((rank for _, rank in self.models), default=0)

    def rigid(self, rank: int) -> bool | None:
        return False if self.reached > rank else True if self.nearby <= rank else None

    def _rank(self, rows: Matrix) -> int:
        return GROUPS.index(smallest_group(self.truth.dag, rows))

    def _is_news(self, rows: Matrix) -> bool:
        return not self.unmoved <= _kept(rows) or self._rank(rows) > self.reached

    def _try(self, rows: Matrix) -> bool:
        """Keeps the candidate if it fits, and shows something new."""
        if (other := fitted(self.truth, rows)) is None:
            return False
        rows = linear.inverse(fitting.transition(self.truth, other))
        if news := self._is_news(rows):
            self.models.append((other, self._rank(rows)))
            self.unmoved &= _kept(rows)
        return news

    def steps(self) -> Iterator[None]:
        """Searches, and pauses at each new model. The bounds hold once it has ended."""
        truth = self.truth
        self.unmoved, self.settled = set(range(truth.dim)), set(range(truth.dim))
        for rows in moves.shears(truth):
            if self._is_news(rows) and self._try(rows):
                yield
        # Arrangements ignore the environments with several targets, and then seldom fit.
        several, hopeful = _has_several_targets(truth), True
        for arrangement in single_targets.arrangements(truth):
            rows = arrangement.concepts()
            self.settled &= _kept(rows)
            self.bound = max(self.bound, self._rank(rows))
            # Small weights may cancel an edge that a soft intervention must keep.
            tries = map(arrangement.concepts, (1, 7, 101))
            if hopeful and self._is_news(rows):
                if any(map(self._try, tries)):
                    yield
                else:
                    hopeful = not several
        if self.unmoved != self.settled or self.reached != self.bound:
            for rows in moves.turns(truth, self.settled):
                if self._try(rows):
                    yield
        self.recovered, self.nearby = set(self.unmoved), self.reached
        if self.unmoved != self.settled or self.reached != self.bound:
            yield from self._to_first_order()

    def _to_first_order(self) -> Iterator[None]:
        truth, lines = self.truth, fitting.ancestry(self.truth.dag)
        basis, nodes = tangents.solutions(truth), range(truth.dim)
        questions = [(i, [(i, j) for j in nodes]) for i in sorted(self.unmoved - self.settled)]
        unrelated = [(i, j) for i in nodes for j in nodes if j not in lines[i]]
        for node, entries in [
            *questions,
            *([(None, unrelated)] if self.reached < self.bound == 2 else []),
        ]:
            try:
                if (rows := tangents.moving(truth, basis, entries)) is None:
                    continue
            except Undecidable:
                rows = None
            self.recovered -= {node}
            self.nearby = max(self.nearby, 2 if node is None else 1)
            if rows is not None and self._try(rows):
                yield
        self.recovered &= self.unmoved
        self.nearby = max(self.nearby, self.reached)


def _checked(truth: InterventionalGaussian) -> Findings:
    if isinstance(truth, InterventionalNonGaussian):
        raise Unsupported(
            f"the noise is {truth.noise}, and must be Gaussian: two moments do not fix its laws"
        )
    require_size(truth.dim, several_targets=_has_several_targets(truth))
    if (rank := linear.rank(truth.mixing_by_feature)) < truth.dim:
        raise InputError(f"the mixing has rank {rank}, and needs full column rank, {truth.dim}")
    if fault := fitting.mechanism_fault(truth):
        raise InputError(fault)
    return Findings(truth)


def search(truth: InterventionalGaussian) -> Findings:
    found = _checked(truth)
    list(found.steps())
    return found


def is_rigid(truth: InterventionalGaussian, rank: int) -> bool | None:
    """As `search(truth).rigid(rank)`, and quicker where it is False."""
    found = _checked(truth)
    return False if any(found.reached > rank for _ in found.steps()) else found.rigid(rank)


def rescaled(truth: InterventionalGaussian) -> InterventionalGaussian:
    """The model of 2·C."""
    other = fitted(truth, tuple(linear.identity(truth.dim)[i] for i in truth.dag.order), fmpq(2))
    assert other is not None
    return other
