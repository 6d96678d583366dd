"""Deciding a claim for every finite case of one size.

Every case of the size becomes one of the instances once its B, class and φ are replaced, and any
A_ex, anchor and 𝔊 that are not varied. If the claim reads none of these on the instance, it has the
same verdict on the case. So the instances vary each part that the claim turns out to read, and
where they cannot, nothing is proved.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import perm
from typing import TypeVar

from flint import fmpq

from cmm_props.arithmetic.base import Undecidable
from cmm_props.errors import Unsupported
from cmm_props.properties.claim import Claim, Premise
from cmm_props.properties.judgements import AGREES, FAILS, Judgement
from cmm_props.properties.judging import certify
from cmm_props.properties.reading import INDEXING, MIXING, MODULATION
from cmm_props.smt.formulas import FALSE, numeral
from cmm_props.smt.instances import (
    VARIED,
    Frame,
    Instance,
    Size,
    instances,
    is_ours,
    typical_instances,
)
from cmm_props.smt.paths import hidden_path
from cmm_props.smt.problems import CLASS, PHIS, Known, Problem
from cmm_props.smt.scope import fixed_text
from cmm_props.smt.solver import SAT, UNKNOWN, UNSAT, Answer, Solver, on_grid

T = TypeVar("T")

ROUNDS = (1.0, 1.0, 10.0, float("inf"))
"""Each call's limit, round by round, so that one hard instance hides no easy refutation."""
MOST_FOR_MINORS = 5
MOST_MINOR_TERMS = 2000
_USELESS = "useless"
"""The solver has a model, which is no counterexample that can be checked."""


def _guesses(frame: Frame) -> list[str]:
    """Constraints under which a solution is easy to find. They never serve a proof."""

    def fixed(table: Iterable[tuple[str, ...]], *, uniform: bool = False) -> str:
        return " ".join(
            f"(assert (= {name} {numeral(fmpq(1, len(row)) if uniform else fmpq(i == j))}))"
            for i, row in enumerate(table)
            for j, name in enumerate(row)
        )

    wide = frame.size.features >= frame.size.concepts
    halves = [name for table in frame.kernels[wide:] for row in table for name in row]
    plain = fixed(frame.kernels[0]) * wide + " ".join(on_grid(halves, 2))
    if frame.modulators:
        return [plain + fixed(frame.modulation[: frame.size.concepts]), plain]
    guesses = [plain + fixed(frame.laws[0], uniform=True), plain]
    if frame.size.features == frame.size.concepts + 1:  # K = I would leave one feature unused
        ones = (name for i, row in enumerate(frame.kernels[0]) for name in (row[i], row[-1]))
        spread = " ".join(f"(assert (= {name} 0.5))" for name in ones)
        guesses[0] = spread + " ".join(on_grid(halves, 2)) + fixed(frame.laws[0], uniform=True)
    return guesses


class _Widened(Exception):
    """The claim read a part that the instances so far did not vary."""


class Prover:
    def __init__(self, claim: Claim, size: Size, solver: Solver) -> None:
        self.claim, self.size, self.solver = claim, size, solver
        self.order = list(claim.kept)
        self.instances = 0
        self.found: Judgement | None = None
        self.obstacle = ""
        self.reads: set[str] = set()
        """The parts of a case that the claim has read so far."""
        self.progress: Callable[[], None] = lambda: None
        """Called at each instance."""
        self._varied: frozenset[str] = VARIED
        self._known: dict[Frame, Known] = {}

    @property
    def reads_mixing(self) -> bool:
        """Whether the number of features may matter to the instances so far."""
        return MIXING in self.reads or bool(self.reads & CLASS)

    def _over_instances(self, work: Callable[[Iterator[Instance]], T], modulators: int = 0) -> T:
        """`work` on all the instances. It starts again each time that more must be varied."""
        while True:
            self._varied, counted = VARIED & self.reads, self.instances
            try:
                return work(instances(self.claim, self.size, self._varied, modulators))
            except _Widened:
                self.instances = counted

    def _problem(self, instance: Instance, order: Sequence[Premise], *, weak: bool) -> Problem:
        if (known := self._known.get(instance.frame)) is None:
            known = self._known[instance.frame] = Known(instance.frame)
        spend = self.solver.spend
        problem = Problem(self.claim, instance, order, weak=weak, spend=spend, known=known)
        self.reads |= problem.reads
        if not self.reads & VARIED <= self._varied:
            raise _Widened
        return problem

    def _problems(self, chosen: Iterable[Instance]) -> Iterator[Problem]:
        for instance in chosen:
            self.progress()
            try:
                problem = self._problem(instance, self.order, weak=True)
            except (Unsupported, Undecidable):  # a premise may assume those stated before it
                problem = self._problem(instance, self.claim.kept, weak=True)
            if problem.missed is None:
                yield problem
            else:  # most instances miss the same premise as the last, so ask it first
                self.order.sort(key=lambda premise: premise is not problem.missed)

    def _whole(self, problem: Problem) -> Problem:
        return self._problem(problem.instance, self.order, weak=False)

    def _solve(self, problem: Problem, text: str, seconds: float) -> Answer:
        """The nonlinear solver is far slower among many linear alternatives."""
        return self.solver.solve(text, problem.unknowns, seconds, linear=problem.is_linear)

    def _guess(self, problem: Problem, seconds: float, *, failing: bool) -> str:
        size = self.size
        few = perm(size.features, size.concepts) <= MOST_MINOR_TERMS
        if problem.weakened and size.concepts <= MOST_FOR_MINORS and few:
            problem = self._whole(problem)
        for guess in _guesses(problem.instance.frame):
            text = problem.exact(failing=failing, decided=True) + guess
            values = self._solve(problem, text, seconds).values
            if values is not None and self._confirms(problem.instance, values, failing):
                return SAT
        return UNKNOWN

    def _search(self, problem: Problem, seconds: float, *, failing: bool) -> str:
        """Look for a case that meets the premises and, if `failing`, breaks the conclusion.

        `SAT` only for one that the exact evaluator confirms, which is then `self.found`.
        """
        # Once nothing can be proved, only a case that is decided is of any use.
        decided = bool(self.obstacle) or not failing
        goal, cores = problem.goal(failing=failing, decided=decided), problem.known.cores
        if cores.rule_out(goal):
            return UNSAT
        answer = self._solve(problem, problem.exact(failing=failing, decided=decided), seconds)
        if answer.values is not None and self._confirms(problem.instance, answer.values, failing):
            return SAT
        if answer.status == UNSAT:
            cores.add(goal)
            return UNSAT
        if problem.weakened:
            return self._search(self._whole(problem), seconds, failing=failing)
        if answer.status == UNKNOWN:
            return UNKNOWN
        if answer.values is None:
            self.obstacle = (
                "the solver's model is irrational, and none was found on a rational grid"
            )
        elif problem.is_partial and not decided:
            self.obstacle = (
                "in some case that may meet the premises the claim has no value: it divides by "
                "zero, or takes the logarithm of a negative number. A premise can rule that out"
            )
            return self._search(problem, seconds, failing=failing)
        else:
            self.obstacle = self.obstacle or "exact arithmetic does not confirm the solver's model"
        return _USELESS

    def _confirms(self, instance: Instance, values: dict[str, fmpq], failing: bool) -> bool:
        judgement = certify(self.claim, instance.case(values.__getitem__))
        if judgement.outcome == FAILS or (judgement.outcome == AGREES and not failing):
            self.found = judgement
            return True
        return False

    def _exists(self, problems: Iterable[Problem], *, failing: bool) -> bool:
        """Whether one of the problems has a solution. Raises `Undecidable` if that stays open."""
        self.obstacle = ""
        for index, seconds in enumerate(ROUNDS):
            waiting: list[Instance] = []
            for problem in problems:
                status = UNKNOWN
                if index != 1 and seconds < ROUNDS[-1]:
                    status = self._guess(problem, seconds, failing=failing)
                if index and status != SAT:
                    status = self._search(problem, seconds, failing=failing)
                if status == SAT:
                    return True
                waiting += [problem.instance] if status == UNKNOWN else []
            problems = (self._problem(one, self.order, weak=True) for one in waiting)
        if waiting or self.obstacle:
            raise Undecidable(self.obstacle) if self.obstacle else self.solver.expired()
        return False

    def require_polynomial(self) -> None:
        """Raise now for a claim that is plainly not one for the solver."""
        self._over_instances(lambda chosen: next(self._problems(chosen), None))

    def require_satisfiable(self) -> None:
        """Premises that contradict each other would prove anything."""
        if not self._over_instances(lambda x: self._exists(self._problems(x), failing=False)):
            raise Undecidable("no case in this scope meets the premises, so a proof would be empty")

    def _open_problems(self, chosen: Iterable[Instance]) -> Iterator[Problem]:
        """Those that the linear relaxation does not close."""
        for problem in self._problems(chosen):
            self.instances += 1
            if problem.failure == FALSE:
                continue
            goal = problem.goal(failing=True, decided=bool(self.obstacle))
            if problem.known.cores.rule_out(goal):
                continue
            if core := self.solver.linear_core(problem.relaxed(), goal):
                problem.known.cores.add(core)
            else:
                yield problem

    def _has_counterexample(self, chosen: Iterable[Instance]) -> bool:
        return self._exists(self._open_problems(chosen), failing=True)

    def typical_counterexample(self) -> Judgement | None:
        """One among the `typical_instances`. None shows nothing of the others."""
        self._varied = VARIED
        self._has_counterexample(typical_instances(self.claim, self.size))
        return self.found

    def counterexample(self) -> Judgement | None:
        """None if there is none. Raises `Undecidable` if that is not settled.

        Our own claims ask of B and the class only what the models' own kernels decide. If they
        read φ, None speaks of the instances' φ alone, and `reads` tells the caller so.
        """
        claim = self.claim
        if self._over_instances(self._has_counterexample):
            return self.found
        if is_ours(claim):
            return None
        if why := hidden_path([claim.conclusion, *(part.statement for part in claim.kept)]):
            raise Undecidable(why)
        if not (left_out := self.reads & (CLASS | PHIS)):
            return None
        tried = ""
        if left_out & {MODULATION, INDEXING}:
            modulators = self.size.concepts + 1  # enough for the rows of B to be dependent
            if self._over_instances(self._has_counterexample, modulators):
                return self.found
            tried = f", or with any B of {modulators} rows and any Q"
        raise Undecidable(
            f"the claim reads {' and '.join(sorted(left_out))}, over which the solver does not "
            f"range in full. There is no counterexample where {fixed_text(claim)}{tried}"
        )
