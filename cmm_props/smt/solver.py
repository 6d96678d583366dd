"""The calls to z3. Each has a limit, and `unknown` is never taken for an answer."""

import re
import signal
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import z3
from flint import fmpq

from cmm_props.arithmetic.base import Undecidable
from cmm_props.smt.formulas import Formula, numeral

SAT, UNSAT, UNKNOWN = "sat", "unsat", "unknown"
DENOMINATORS = (4, 6, 10, 12, 60)

RESOURCES = 1_000_000
"""z3's own count of resources in a unit of work, which takes about a second."""
STATEMENT, CALL, CHARACTER = 3e-5, 1.5e-3, 3e-7
"""The work of encoding a statement, of calling z3, and of each character that it reads."""
LOOK_EVERY = CALL
"""The work between two looks at the limits."""
LONG_CALL = 20.0
POLL = 0.1
"""Seconds between looks at the processor time of a counted call."""


class Expired(Undecidable):
    """The time or the work is used up."""


@dataclass
class Answer:
    status: str
    values: dict[str, fmpq] | None = None
    """For `SAT`: a solution in rationals, if one was asked for and found."""


class Solver:
    """Its `budget` is in seconds on the clock or, if `counted`, in units of work.

    Counted work gives the same answers on a busy machine. Some algebra escapes the count, so half
    as many seconds again of processor time end it too.
    """

    def __init__(
        self, budget: float, *, counted: bool = False, stop: Callable[[], bool] = lambda: False
    ) -> None:
        self.budget, self.work, self._counted, self._stop = budget, 0.0, counted, stop
        self._started, self._cpu = time.monotonic(), time.process_time()
        self._next_look = 0.0
        self._context, self._resources = z3.Context(), 0
        self._flags: list[Any] = []

    @property
    def left(self) -> float:
        if not self._counted:
            return self.budget - (time.monotonic() - self._started)
        if self._is_overdue():
            self.work = max(self.work, self.budget)
        return self.budget - self.work

    def _is_overdue(self) -> bool:
        return self._counted and time.process_time() - self._cpu > 1.5 * self.budget + 0.5

    def _decide(self, solver: Any) -> str:
        """z3's own timeout is by the clock, so a thread watches the processor time."""
        done = threading.Event()

        def watch() -> None:
            while not done.wait(POLL):
                if self._is_overdue():
                    solver.interrupt()

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            return str(solver.check())
        finally:
            done.set()
            watcher.join()

    def expired(self) -> Expired:
        return Expired(f"the {'resource' if self._counted else 'time'} limit ran out")

    def spend(self, work: float = STATEMENT) -> None:
        self.work += work
        if self.work < self._next_look:  # reading the clock costs as much as a statement
            return
        self._next_look = min(self.work + LOOK_EVERY, self.budget)
        if self.left <= 0 or self._stop():
            raise self.expired()

    def _check(
        self, text: str, limit: float, *, linear: bool, assumed: Sequence[Any] = ()
    ) -> tuple[str, Any]:
        self.spend(CALL + CHARACTER * len(text))
        context, seconds = self._context, max(min(limit, self.left), 1e-3)
        solver = z3.SimpleSolver(context) if linear else z3.SolverFor("QF_NRA", context)
        if self._counted:
            solver.set(rlimit=min(int(RESOURCES * seconds), 2**31 - 1))
            seconds = 10 + 20 * seconds
        # z3 loses a Ctrl-C that comes as it finishes, so a short call leaves that to Python.
        ours = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        long = ours and not self._counted and seconds > LONG_CALL
        solver.set(timeout=min(int(1000 * seconds), 2**31 - 1), ctrl_c=long)
        solver.from_string(text)
        status = (
            self._decide(solver) if self._counted and not linear else str(solver.check(*assumed))
        )
        if long and status == UNKNOWN and self.left > 1 and seconds < limit:
            reason = solver.reason_unknown()
            if "cancel" in reason or "keyboard" in reason:
                raise KeyboardInterrupt
        used = solver.statistics().get_key_value("rlimit count")
        self.work, self._resources = self.work + (used - self._resources) % 2**32 / RESOURCES, used
        return status, solver

    def linear_core(self, text: str, goal: Sequence[Formula]) -> list[Formula] | None:
        """Some formulas of the goal that have no solution along with the text, if z3 finds any."""
        flags = self._flags
        flags += [z3.Bool(f"g{i}", self._context) for i in range(len(flags), len(goal))]
        lines = (f"(declare-const g{i} Bool) (assert (=> g{i} {x}))" for i, x in enumerate(goal))
        text = "\n".join([text, *lines])
        status, solver = self._check(text, self.left, linear=True, assumed=flags[: len(goal)])
        if status != UNSAT:
            return None
        return [goal[int(i)] for i in re.findall(r"g(\d+)", solver.unsat_core().sexpr())] or [*goal]

    def solve(
        self, text: str, unknowns: Sequence[str], seconds: float, *, linear: bool = False
    ) -> Answer:
        """An irrational solution is tried again on grids of bounded denominator."""
        status, solver = self._check(text, seconds, linear=linear)
        if status != SAT:
            return Answer(status)
        values = self._rationals(solver.model(), unknowns)
        for denominator in DENOMINATORS if values is None else ():
            grid = "\n".join([text, *on_grid(unknowns, denominator)])
            status, solver = self._check(grid, seconds, linear=False)
            if status == SAT:
                return Answer(SAT, self._rationals(solver.model(), unknowns))
        return Answer(SAT, values)

    def _rationals(self, model: Any, unknowns: Sequence[str]) -> dict[str, fmpq] | None:
        found = {x: model.eval(z3.Real(x, self._context), model_completion=True) for x in unknowns}
        if not all(map(z3.is_rational_value, found.values())):
            return None
        return {x: fmpq(y.numerator_as_long(), y.denominator_as_long()) for x, y in found.items()}


def on_grid(unknowns: Sequence[str], denominator: int) -> Iterable[str]:
    steps = [numeral(fmpq(i, denominator)) for i in range(denominator + 1)]
    return (f"(assert (or {' '.join(f'(= {x} {step})' for step in steps)}))" for x in unknowns)
