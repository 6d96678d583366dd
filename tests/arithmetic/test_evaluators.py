"""What each evaluator may and may not conclude."""

import operator

import mpmath
import pytest
from flint import ctx, fmpq
from hypothesis import given
from hypothesis import strategies as st
from mpmath import libmp

from cmm_props import InputError
from cmm_props.arithmetic import statements as s
from cmm_props.arithmetic.approximate.precise import PreciseArithmetic
from cmm_props.arithmetic.evaluators.numeric import NumericEvaluator
from cmm_props.arithmetic.evaluators.rigorous import CertifyingEvaluator, ExactEvaluator
from cmm_props.arithmetic.ratios import LogRatio
from cmm_props.model.laws.gaussians import Gaussian
from cmm_props.model.spaces import Atoms, Euclidean

LINE = Euclidean(1)
EVALUATORS = [NumericEvaluator, ExactEvaluator, CertifyingEvaluator]


def on_line(left, right):
    return s.almost_everywhere(LINE, lambda c: s.equal(left(c.ar, c[0]), right(c.ar, c[0])))


def same_density(gap):
    first, second = Gaussian((1,), ((2,),)), Gaussian((1 + gap,), ((2,),))
    return s.almost_everywhere(LINE, lambda c: s.equal(first.log_density(c), second.log_density(c)))


@pytest.mark.parametrize(("digits", "places"), [(50, 30), (50, 49), (200, 150), (1000, 990)])
def test_a_tiny_difference_is_seen(digits, places):
    gap = fmpq(1, 10**places)
    assert NumericEvaluator(digits).decide(same_density(gap)).truth is False
    assert NumericEvaluator(digits).decide(s.equal(fmpq(1, 3), fmpq(1, 3) + gap)).truth is False
    assert NumericEvaluator(digits).decide(same_density(0)).truth is True


def test_a_difference_below_the_digits_is_seen_only_by_exact_arithmetic():
    statement = same_density(fmpq(1, 10**150))
    verdicts = [evaluator().decide(statement) for evaluator in (NumericEvaluator, ExactEvaluator)]
    assert [(v.truth, v.grade) for v in verdicts] == [(True, "numeric"), (False, "exact")]


def test_large_terms_do_not_hide_a_small_difference_or_invent_one():
    big, small = fmpq(10**90, 7), fmpq(1, 10**30)

    def padded(gap):
        return lambda ar, x: (x + ar.number(big) + ar.number(gap)) - ar.number(big)

    assert NumericEvaluator().decide(on_line(padded(fmpq(0)), lambda ar, x: x)).truth is True
    assert NumericEvaluator().decide(on_line(padded(small), lambda ar, x: x)).truth is False


@pytest.mark.parametrize("value", ["nan", "inf"])
def test_nan_and_infinity_are_never_agreement(value):
    def broken(ar, x):
        return ar.context.mpf(value)

    assert NumericEvaluator().decide(on_line(broken, broken)).truth is None


def test_an_undecided_verdict_has_no_truth_value():
    with pytest.raises(ValueError, match="undecided"):
        bool(ExactEvaluator().decide(s.fact(None, "unknown")))


def test_balls_refute_an_equality_and_never_confirm_one():
    true = on_line(lambda ar, x: ar.exp(x) * ar.exp(x), lambda ar, x: ar.exp(x + x))
    false = on_line(lambda ar, x: ar.exp(x), lambda ar, x: ar.sinh(x))
    assert NumericEvaluator().decide(true).truth is True
    assert CertifyingEvaluator().decide(true).truth is None
    assert ExactEvaluator().decide(false).truth is None
    verdict = CertifyingEvaluator().decide(false)
    assert (verdict.truth, verdict.grade) == (False, "certified")


def test_exact_arithmetic_cancels_logarithms():
    product = on_line(lambda ar, x: ar.log(x * x * 6), lambda ar, x: ar.log(x * 2) + ar.log(x * 3))
    other = on_line(lambda ar, x: ar.log(x * x * 5), lambda ar, x: ar.log(x * 2) + ar.log(x * 3))
    assert ExactEvaluator().decide(product).truth is True
    assert ExactEvaluator().decide(other).truth is False


def test_exact_arithmetic_grows_past_its_first_symbols():
    statement = s.almost_everywhere(
        Euclidean(20), lambda c: s.equal((c[0] + c[19]) * c[19], c[19] * c[19] + c[0] * c[19])
    )
    assert ExactEvaluator().decide(statement).truth is True


@pytest.mark.parametrize("evaluator", EVALUATORS)
def test_a_difference_on_a_null_atom_is_no_difference(evaluator):
    def differs_at_one(space):
        return s.almost_everywhere(space, lambda c: s.equal(int(c == 1), 0))

    assert evaluator().decide(differs_at_one(Atoms((1, 0, 2)))).truth is True
    verdict = evaluator().decide(differs_at_one(Atoms((1, 1, 0))))
    assert (verdict.truth, verdict.evidence.point) == (False, 1)


@pytest.mark.parametrize("evaluator", EVALUATORS)
def test_for_each_has_a_verdict_at_every_attribute(evaluator):
    verdict = evaluator().decide(s.for_each([4, 5, 7], lambda a: s.equal(a % 2, 0)))
    assert verdict.evidence.attribute == 5
    assert {a: part.truth for a, part in verdict.parts.items()} == {4: True, 5: False, 7: False}


def test_rank_is_exact_on_badly_scaled_matrices():
    rows = ((fmpq(1, 10**10), 0), (0, 10**10))
    assert NumericEvaluator().decide(s.has_rank(rows, 2))


@pytest.mark.parametrize(
    ("point", "hulls"),
    [
        (("1/2", "1/2", 0), {"convex", "affine", "linear"}),
        ((2, -1, 0), {"affine", "linear"}),
        ((1, 1, 0), {"linear"}),
        ((0, 0, 1), set()),
    ],
)
def test_hulls(point, hulls):
    def inside(hull):
        return ExactEvaluator().decide(s.in_hull(point, [(1, 0, 0), (0, 1, 0)], hull))

    assert set(filter(inside, ("convex", "affine", "linear"))) == hulls


def test_floats_and_booleans_are_refused():
    with pytest.raises(InputError, match="not an exact rational"):
        ExactEvaluator().decide(s.equal(0.1, fmpq(1, 10)))
    with pytest.raises(InputError, match="expected a statement"):
        s.all_of(fmpq(1) == 1)
    with pytest.raises(TypeError, match="all_of"):
        _ = s.fact(True) and s.fact(False)


@pytest.mark.parametrize("compare", [operator.eq, operator.ne, operator.lt, lambda x, _: bool(x)])
def test_a_comparison_by_python_is_refused_and_not_graded_exact(compare):
    statement = s.almost_everywhere(LINE, lambda c: s.fact(compare(c[0] * 2, c[0] + c[0])))
    with pytest.raises(TypeError, match="equal"):
        CertifyingEvaluator().decide(statement)
    with pytest.raises(TypeError, match="equal"):
        compare(LogRatio(fmpq(1), fmpq(2)), LogRatio(fmpq(1), fmpq(2)))


@pytest.mark.parametrize(("top", "bottom", "truth"), [(0, 0, None), (0, 1, False), (2, 1, True)])
def test_the_sign_of_a_potential(top, bottom, truth):
    assert ExactEvaluator().decide(s.positive(LogRatio(fmpq(top), fmpq(bottom)))).truth is truth


def test_global_precisions_are_left_alone():
    before = (mpmath.mp.prec, ctx.prec)
    false = on_line(lambda ar, x: ar.exp(x), lambda ar, x: ar.sinh(x))
    for evaluator in (NumericEvaluator(300), CertifyingEvaluator()):
        assert evaluator.decide(false).truth is False
    assert (mpmath.mp.prec, ctx.prec) == before


@given(st.integers(-(10**90), 10**90), st.integers(1, 10**90) | st.just(2**70), st.integers(8, 300))
def test_a_rational_is_rounded_as_mpmath_rounds_it(top, bottom, bits):
    number = PreciseArithmetic(bits).number(fmpq(top, bottom))
    assert number._mpf_ == libmp.from_rational(top, bottom, bits, libmp.round_nearest)
