"""Numbers that are kept as matrices agree with the same numbers expanded as polynomials."""

from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from cmm_props.arithmetic.base import Point
from cmm_props.arithmetic.exact import ExactArithmetic
from cmm_props.arithmetic.quadratics import Quadratic
from cmm_props.arithmetic.symbolic import Symbolic
from cmm_props.model.laws.gaussians import Gaussian
from cmm_props.model.transitions.layers import Affine

DIM = 2
entries = st.builds(fmpq, st.integers(-3, 3), st.integers(1, 3))
vectors = st.tuples(*[entries] * DIM)
nonzero = entries.filter(bool)
lower = st.builds(lambda a, b, c: ((a, fmpq(0)), (b, c)), nonzero, entries, nonzero)
upper = lower.map(lambda matrix: tuple(zip(*matrix, strict=True)))
laws = st.builds(Gaussian.from_factor, vectors, lower)
maps = st.builds(Affine, lower | upper, vectors)


def expanded(number):
    return Symbolic(number.ar, number.top, None, number.logs)


def gap(law, other, first, second, point):
    """log p(second(first(c))) + log |det| − log p′(c)."""
    there = law.log_density(second.moved(first.moved(point)))
    return there + first.log_abs_det(point) + second.log_abs_det(point) - other.log_density(point)


@given(laws, laws, maps, maps, st.sampled_from(["image", "one layer short", "unrelated"]))
def test_a_matrix_and_its_polynomial_decide_alike(other, unrelated, first, second, relation):
    law = {
        "image": other.image(first).image(second),
        "one layer short": other.image(first),
        "unrelated": unrelated,
    }[relation]
    ar = ExactArithmetic()
    point = ar.generic_point(DIM)
    kept = gap(law, other, first, second, point)
    plain = Point(ar, point.coordinates)
    written_out = gap(law, other, first, second, plain)
    assert type(kept) is Quadratic and type(written_out) is Symbolic
    assert (expanded(kept) - written_out).is_zero()
    assert kept.is_zero() == written_out.is_zero() == (law == other.image(first).image(second))
    here = other.log_density(point)
    assert (kept + here).is_plainly(here) == kept.is_zero()
    assert kept.largest_coefficient() == written_out.largest_coefficient()


@given(laws, nonzero)
def test_a_constant_factor_is_not_lost(law, factor):
    ar = ExactArithmetic()
    density = law.log_density(ar.generic_point(DIM))
    scaled = density + ar.affine_in_logs(fmpq(0), ((fmpq(1), factor),))
    assert (scaled - density).is_zero() == (abs(factor) == 1)
    assert scaled.is_plainly(density) == (abs(factor) == 1)
    assert not (density + ar.affine_in_logs(factor, ())).is_plainly(density)
    turned = density + ar.affine_in_logs(fmpq(0), ((factor, None),))
    assert (turned - density).is_zero() is None  # log 2π is opaque
    assert not turned.is_plainly(density)


@given(laws)
def test_two_generic_points_are_not_confused(law):
    ar = ExactArithmetic()
    here, there = (law.log_density(ar.generic_point(DIM)) for _ in range(2))
    assert (here - there).is_zero() is False
    assert not here.is_plainly(there)
