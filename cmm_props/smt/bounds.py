"""z3 at growing sizes: a counterexample, or the sizes at which none exists over the reals."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product

from cmm_props.arithmetic.base import Undecidable
from cmm_props.claims.catalogue import is_built_in
from cmm_props.errors import InputError, counted
from cmm_props.model.cases.kinds import AffineExtrapolation, Case, Interaction
from cmm_props.properties.claim import Claim
from cmm_props.properties.judgements import Judgement
from cmm_props.smt.instances import Size
from cmm_props.smt.prover import Prover
from cmm_props.smt.scope import attributes_text, fixed_text
from cmm_props.smt.solver import Expired, Solver

WORK, CATALOGUE_WORK, WITNESS_WORK = 9.0, 60.0, 4.0
"""For a conjecture, for one of our claims without a premise, and for the sizes below a witness."""
TYPICAL_WORK = 4.0
"""For the typical instances of a conjecture, at all sizes together."""
GLANCE_WORK = 0.1
"""For a size at which the reducer would otherwise draw, which takes about as long."""
MOST_CONCEPTS, MOST_ATTRIBUTES = 6, 4
_RAISE = ", which --effort raises"

Sizes = list[tuple[int, int]]
"""Numbers of concepts and of attributes."""
Fixed = tuple[int | None, int | None]
Decide = Callable[[Prover], Judgement | None]


@dataclass
class Bounds:
    claim: Claim
    closed: Sizes = field(default_factory=list)
    case: Case | None = None
    obstacle: str = ""
    """Why the first size that stayed open did so."""
    skipped: bool = False

    def reach(self, concepts: int) -> int:
        """The number of attributes up to which this many concepts are closed."""
        return next(n for n in range(len(self.closed) + 1) if (concepts, n + 1) not in self.closed)

    def box(self) -> tuple[int, int]:
        """The largest size up to which every size is closed."""
        sizes = range(1, MOST_CONCEPTS + 1)
        boxes = [(k, min(map(self.reach, sizes[:k]))) for k in sizes]
        return max(boxes, key=lambda box: (box[0] * box[1], box[0]))

    def __str__(self) -> str:
        claim, parts = self.claim, []
        for k in sorted({k for k, _ in self.closed}):
            reach = self.reach(k)
            counts = [f"up to {attributes_text(claim, reach)}"] if reach else []
            counts += [attributes_text(claim, n) for j, n in self.closed if j == k and n > reach]
            parts.append(f"{counted(k, 'concept')} with {' or '.join(counts)}")
        found = f"z3 shows that none exists over the reals at {', or '.join(parts)}, {terms(claim)}"
        return "; ".join(filter(None, [found * bool(parts), self.obstacle]))


def _sizes(claim: Claim, concepts: int, attributes: int) -> list[Size]:
    """Two features a concept allow K and K′ no row in common, which few conjectures can afford.

    One more than there are concepts lets their rows span different spaces.
    """
    features = [2 * concepts] if is_built_in(claim) else [concepts, concepts + 1]
    return [Size(concepts, attributes, count) for count in features]


def terms(claim: Claim) -> str:
    if is_built_in(claim):
        return f"where there are at most two features for each concept; {fixed_text(claim)}"
    return "where there are as many features as concepts or one more"


def _first(
    claim: Claim, concepts: int, attributes: int, solver: Solver, decide: Decide
) -> Case | None:
    """A counterexample at some number of features. One number will do if the claim ignores K."""
    unsettled = None
    for size in _sizes(claim, concepts, attributes):
        prover = Prover(claim, size, solver)
        try:
            if (found := decide(prover)) is not None:
                return found.case
        except Undecidable as error:
            unsettled = unsettled or error
        if not prover.reads_mixing:
            break
    if unsettled is not None:
        raise unsettled
    return None


def _expected_cost(costs: dict[tuple[int, int], float], concepts: int, attributes: int) -> float:
    """The work of a size, if one more attribute multiplies it as it did with a concept fewer.

    With one concept the work is that of listing the roles, whose growth at most halves.
    """
    last = costs.get((concepts, attributes - 1), 0.0)
    if concepts == 1 and attributes > 2:
        return last * last / (2 * before) if (before := costs.get((1, attributes - 2))) else 0.0
    if min(concepts, attributes) < 3:  # smaller sizes are too cheap to tell
        return 0.0
    fewer, before = (costs.get((concepts - 1, n), 0.0) for n in (attributes, attributes - 1))
    return last * fewer / before if before else 0.0


def _close(
    claim: Claim,
    sizes: Iterable[tuple[int, int]],
    work: float,
    stop: Callable[[], bool],
    decide: Decide = Prover.counterexample,
) -> Bounds:
    bounds, left, settled, refusals = Bounds(claim), work, False, []
    costs: dict[tuple[int, int], float] = {}
    for k, n in sizes:
        words = f"{counted(k, 'concept')} and {attributes_text(claim, n)}"
        # A hard size leaves work for the next, which may have an easy counterexample.
        share = min(left, work * (0.6 if is_built_in(claim) else 0.2))
        hopeless = is_built_in(claim) and _expected_cost(costs, k, n) > share
        if left < work / 50 or hopeless or stop():
            ended = f"z3 left {words} open: the resource limit ran out{_RAISE}"
            bounds.obstacle = bounds.obstacle or ended
            continue
        solver = Solver(share, counted=True, stop=stop)
        try:
            if (case := _first(claim, k, n, solver, decide)) is not None:
                bounds.case = case
                break
            settled = True
            bounds.closed.append((k, n))
        except Undecidable as error:
            why = f"{error}{_RAISE * isinstance(error, Expired)}"
            bounds.obstacle = bounds.obstacle or f"z3 left {words} open: {why}"
        except InputError as error:
            refusals.append(error)
            bounds.obstacle = bounds.obstacle or f"z3 cannot take {words}: {error}"
            if "not polynomial" in str(error):
                break
        left, costs[k, n] = left - solver.work, solver.work
    if refusals and not settled and bounds.case is None:
        bounds.skipped, bounds.obstacle = True, f"z3 was skipped: {refusals[-1]}"
    return bounds


def _in_order(concepts: int, attributes: int, fixed: Fixed) -> Sizes:
    grid = product(range(1, concepts + 1), range(1, attributes + 1))
    sizes = {(fixed[0] or k, fixed[1] or n) for k, n in grid}
    return sorted(sizes, key=lambda size: (sum(size), max(size), -size[0]))


def search(
    claim: Claim,
    effort: float = 1.0,
    fixed: Fixed = (None, None),
    stop: Callable[[], bool] = lambda: False,
) -> Bounds:
    """The sizes in order, but for a number of concepts or of attributes that is `fixed`."""
    concepts, attributes, work = MOST_CONCEPTS, MOST_ATTRIBUTES, WORK
    if is_built_in(claim):
        concepts = 2 if claim.kind is AffineExtrapolation else 3  # φ multiplies the instances
        attributes, work = 2 if claim.kind is Interaction else 3, CATALOGUE_WORK
    return _close(claim, _in_order(concepts, attributes, fixed), work * effort, stop)


def typical(claim: Claim, effort: float, fixed: Fixed, stop: Callable[[], bool]) -> Case | None:
    """A counterexample in a few instances of each size. It reaches further than `search`."""
    sizes = _in_order(MOST_CONCEPTS, MOST_ATTRIBUTES, fixed)
    if claim.kind is Interaction:  # each factor doubles the attributes
        sizes = [(k, n) for k, n in sizes if n < MOST_ATTRIBUTES]
    return _close(claim, sizes, TYPICAL_WORK * effort, stop, Prover.typical_counterexample).case


def below(claim: Claim, concepts: int, attributes: int) -> Bounds:
    """The sizes that come before a witness of this one."""
    grid = product(range(1, concepts + 1), range(1, attributes + 1))
    sizes = [size for size in grid if size < (concepts, attributes)]
    return _close(claim, sizes, WITNESS_WORK, lambda: False)


def is_plainly_closed(claim: Claim, concepts: int, attributes: int) -> bool:
    """Whether z3 shows at once that one of our claims has no counterexample of this small size."""
    if not is_built_in(claim) or concepts + attributes > 4 or min(concepts, attributes) > 1:
        return False
    return bool(_close(claim, [(concepts, attributes)], GLANCE_WORK, lambda: False).closed)


def can_be_met(claim: Claim, concepts: int, attributes: int) -> bool:
    """Whether some case of this size is known to meet the premises."""
    for size in _sizes(claim, concepts, attributes):
        with suppress(Undecidable, InputError):
            Prover(claim, size, Solver(WITNESS_WORK, counted=True)).require_satisfiable()
            return True
    return False
