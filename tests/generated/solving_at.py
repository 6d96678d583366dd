"""The solver's text, decided at the values of one case."""

import re

import mpmath
import z3
from flint import fmpq

from cmm_props.smt.formulas import both
from cmm_props.smt.instances import Frame, Instance, Size

CONTEXT = z3.Context()


def as_instance(case):
    """The instance that holds a case's models, and the values of its unknowns."""
    space, count = case.space, case.attributes.count
    size = Size(space.dim, count, case.models[0].mixing.features)
    frame = Frame(size, space.carrier, len(case.models), count)
    values = {name: space.weights[c] for c, name in frame.weights.items()}
    for model, laws, kernel in zip(case.models, frame.laws, frame.kernels, strict=True):
        tables = [*map(model.masses, range(count)), *model.mixing.rows]
        for names, row in zip([*laws, *kernel], tables, strict=True):
            values |= dict(zip(names, row, strict=True))
    held = ("model_class", "model", "other", "members")
    fields = {name: value for name, value in case.fields().items() if name not in held}
    return Instance(type(case), frame, fields), values


def relaxed(problem):
    return f"{problem.relaxed()} (assert {both(problem.goal(failing=True))})"


def logarithm(x):
    """A rational that turns products into sums exactly, and is close enough to keep the order."""
    powers = [(p, sign * n) for part, sign in ((x.p, 1), (x.q, -1)) for p, n in part.factor()]
    return sum((n * fmpq(int(mpmath.log(int(p)) * 2**48)) for p, n in powers), fmpq(0))


def holds_at(text, values):
    """Whether the text has a solution with these values, and with true products and logarithms."""

    def pinned(found):
        if (x := values.get(found[2])) is None:
            return found[0]
        x = logarithm(x) if found[1] and x else x
        return f"(define-fun {found[1]}{found[2]} () Real (/ {x.p}.0 {x.q}.0))"

    text = re.sub(r"\(declare-const (log_|)(\w+) Real\)", pinned, text).replace(
        "(declare-fun times (Real Real) Real)",
        "(define-fun times ((x Real) (y Real)) Real (* x y))",
    )
    solver = z3.SimpleSolver(CONTEXT)
    solver.from_string(text)
    answer = solver.check()
    assert answer != z3.unknown
    return answer == z3.sat
