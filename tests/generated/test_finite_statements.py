"""Exact arithmetic, mpmath, z3's encoding and its relaxation agree with a plain oracle."""

import re
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest
from finite_statements import COMPARISONS, KINDS, Example, Grammar, example, examples, tables
from hypothesis import given
from solving_at import as_instance, holds_at, relaxed

from cmm_props.arithmetic import statements as s
from cmm_props.arithmetic.base import Undecidable
from cmm_props.arithmetic.evaluators.numeric import NumericEvaluator
from cmm_props.arithmetic.evaluators.rigorous import CertifyingEvaluator
from cmm_props.arithmetic.verdicts import NUMERIC
from cmm_props.conjectures import Claim, Transport
from cmm_props.properties.claim import Premise
from cmm_props.properties.judging import judge
from cmm_props.smt.problems import Problem
from cmm_props.smt.terms import NotPolynomial

LEAVES = ("equal", "at_most", "positive", "log_positive", "log_is_zero")


def verdict(example, evaluator):
    claim = Claim(id="drawn", kind=Transport, conclusion=example.statement)
    return judge(claim, example.case, evaluator).conclusion


def check_evaluators(example):
    exact, numeric = (verdict(example, x()) for x in (CertifyingEvaluator, NumericEvaluator))
    if "tie" in example.met:
        return
    assert exact.truth is numeric.truth
    assert exact.truth is None or exact.grade != NUMERIC
    if example.is_regular:
        assert exact.truth is example.truth
    elif example.truth is not None or "infinite" not in example.met:
        assert exact.truth in (example.truth, None)


def check_solver(example):
    """As a premise the statement can be met just if it is true, and as a conclusion broken just if
    it is false. One that has no value can be either, unless the case is to be decided.
    """
    instance, values = as_instance(example.case)
    truth, exact = example.truth, verdict(example, CertifyingEvaluator()).truth
    if "infinite" in example.met and truth is None:
        truth = exact
        if truth is None and example.tree[0] not in LEAVES:
            return
    # The encoding gives up a whole equivalence or `constant` for one part that has no value.
    plain = "infinite" not in example.met and not re.search("iff|constant", str(example.tree))
    for wanted in (True, False):
        premises = [Premise("drawn", example.statement)] * wanted
        conclusion = (lambda case: s.fact(False)) if wanted else example.statement
        claim = Claim(id="drawn", kind=Transport, premises=premises, conclusion=conclusion)
        try:
            whole, weak = (Problem(claim, instance, premises, weak=x) for x in (False, True))
        except NotPolynomial:
            assert example.met & {"irrational", "definition 3", "infinite"}
            assert not (wanted and example.tree[0] in ("reducible", "shared"))
            continue
        except Undecidable:  # as of the logarithm of a negative constant
            assert "no value" in example.met
            continue
        if "irrational" in example.met:
            continue
        possible = holds_at(whole.exact(failing=True), values)
        if truth in (wanted, None):
            assert possible and holds_at(relaxed(weak), values)
        if example.is_regular:
            assert possible is (truth is wanted)
        if whole.is_partial:
            decided = holds_at(whole.exact(failing=True, decided=True), values)
            assert decided is possible if example.is_regular else truth is wanted or not decided
            assert decided or not (plain and exact is wanted)


def of_kind(check, kind):
    def checked(rng):
        check(example(Random(f"{kind} {rng.random()}"), kind))

    checked.__name__ = f"{check.__name__}-{kind}"
    return checked


def check_three_kernels(rng):
    """Just two of them break Definition 3, and they stand in each pair of places."""
    while True:
        on = tables(rng, concepts=2, features=2)
        kernels = Grammar(rng, on, KINDS).kernels()
        pairs = [Example(on, ("reducible", *two)).truth for two in combinations(kernels, 2)]
        if sorted(pairs) == [False, True, True]:
            break
    for first in range(3):
        turned = Example(on, ("reducible", *kernels[first:], *kernels[:first]))
        check_evaluators(turned)
        check_solver(turned)


def check_equal_products(rng):
    """k·x·y = z·w of positive unknowns, which the relaxation states by their logarithms."""
    on = tables(rng, concepts=3, zeros=1e-9)
    x, y, z, w = (Grammar(rng, on, KINDS).unknown() for _ in range(4))
    left, right = ("multiply", x, y), ("multiply", z, w)
    scale = rng.choice([Grammar(rng, on, KINDS).value(("divide", right, left)), Fraction(1)])
    check_solver(Example(on, ("equal", ("multiply", ("number", scale), left), right)))


def check_degenerate_rows(rng):
    """Unknown vectors that are zero or equal on the case, where a hull or a rank collapses."""
    on = tables(rng)
    grammar, width = Grammar(rng, on, KINDS), rng.randint(1, 2)

    def zero():
        x = grammar.unknown()
        return ("subtract", x, ("number", grammar.value(x)))

    stock = [("vector", *(make() for _ in range(width))) for make in (zero, zero, grammar.unknown)]
    point, *rows = rng.choices(stock, k=rng.randint(2, 3))
    trees = [("in_hull", point, ("vector", *rows), x) for x in ("linear", "affine", "convex")]
    for tree in (*trees, ("has_rank", ("vector", point, *rows), rng.randint(0, 1))):
        check_evaluators(Example(on, tree))
        check_solver(Example(on, tree))


def check_each_power(rng):
    """Of a number whose powers all differ."""
    on = tables(rng)
    grammar = Grammar(rng, on, KINDS)
    base = ("add", grammar.unknown(), ("number", Fraction(rng.choice([2, -5]))))
    for n in range(-2, 4):
        power = ("power", base, n)
        check_solver(Example(on, ("equal", power, ("number", grammar.value(power)))))


CHECKS = {
    check_three_kernels: 3,
    check_equal_products: 20,
    check_degenerate_rows: 12,
    check_each_power: 3,
} | {
    of_kind(check, kind): count * (3 if kind in (*COMPARISONS, "reducible", "convex", "iff") else 1)
    for check, count in ((check_evaluators, 40), (check_solver, 10))
    for kind in KINDS
}


@pytest.mark.parametrize("check", CHECKS)
def test_seeded(check):
    for seed in range(CHECKS[check]):
        check(Random(seed))


@pytest.mark.slow
@pytest.mark.parametrize("check", CHECKS)
def test_further(check):
    for seed in range(CHECKS[check], 5 * CHECKS[check]):
        check(Random(seed))


@given(examples())
def test_any_statement(example):
    check_evaluators(example)
    check_solver(example)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_drawn_true_and_false(kind):
    drawn = [example(Random(seed), kind) for seed in range(40)]
    assert {x.truth for x in drawn if x.is_regular} == {True, False}
