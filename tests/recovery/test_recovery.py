import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from cmm_props import InputError, align, assert_recovered
from cmm_props import strategies as cst
from cmm_props.model.graphs import Dag
from cmm_props.model.transitions.structures import GROUPS

AFFINE = [name for name, traits in GROUPS.items() if "affine" in traits]
SCALING = ["scaled-permutation", "linear", "affine", "componentwise", "triangular", "block-affine"]
UNITS = np.array([1e-150, 1, 1e-9, 1e150])
Z = np.random.default_rng(0).standard_normal((300, 4))


@pytest.mark.slow
@pytest.mark.parametrize("group", [*AFFINE, "componentwise"])
@given(data=st.data())
def test_samples_pass_inside_the_group_and_fail_outside(group, data):
    tau = data.draw(cst.transitions(dim=4, group=group))
    truth, estimate = tau(Z), Z.copy()
    found = align(truth, estimate, up_to=group)
    assert found.residual < 1e-10 and np.array_equal(estimate, Z)
    np.testing.assert_allclose(found.aligned, truth, atol=1e-10)
    if found.matrix is not None:
        np.testing.assert_allclose(found.matrix, tau.jacobian(np.zeros(4)), atol=1e-10)
        np.testing.assert_allclose(found.shift, tau(np.zeros(4)), atol=1e-10)
    if found.signs is not None:
        slopes = tau.jacobian(np.zeros(4))[range(4), found.permutation]
        assert np.sign(slopes).tolist() == list(found.signs)
    assert_recovered(truth.astype(np.float32), estimate.astype(np.float32), up_to=group)
    wrong = data.draw(cst.transitions(dim=4, outside=group))(Z)
    with pytest.raises(AssertionError, match=f"not recovered up to {group}"):
        assert_recovered(Z, wrong, up_to=group, tolerance=0.02)


@pytest.mark.parametrize("group", AFFINE)
@given(data=st.data())
def test_mixing_matrices_pass_inside_the_group_and_fail_outside(group, data):
    truth = data.draw(cst.mixing_matrices(dim=3, features=st.integers(4, 6), max_condition=3))
    matrix = data.draw(cst.transitions(dim=3, group=group)).jacobian(np.zeros(3))
    found = align(truth, truth @ matrix, up_to=group, kind="mixing")
    assert found.residual < 1e-10
    np.testing.assert_allclose(found.matrix, matrix, atol=1e-9)
    if group in ("linear", "affine"):
        wrong = truth + np.linalg.svd(truth)[0][:, -1:]
    else:
        outside = cst.transitions(dim=3, group="linear", outside=group)
        wrong = truth @ data.draw(outside).jacobian(np.zeros(3))
    rows = np.geomspace(1, data.draw(st.sampled_from([1, 1e-9])), len(truth))[:, None]
    assert align(truth, wrong, up_to=group, kind="mixing").residual > 0.01
    assert_recovered(rows * truth, rows * truth @ matrix, up_to=group, kind="mixing")


@given(st.data(), cst.dags(nodes=4))
def test_groups_follow_the_users_dag_and_blocks(data, dag):
    for shape in (
        {"group": "triangular", "dag": dag},
        {"group": "block-affine", "blocks": (1, 2, 1)},
    ):
        inside = data.draw(cst.transitions(**shape))
        group = shape.pop("group")
        outside = data.draw(cst.transitions(group="linear", outside=group, **shape))
        assert_recovered(Z, inside(Z), up_to=group, **shape)
        assert align(Z, outside(Z), up_to=group, **shape).residual > 0.02


@pytest.mark.parametrize("kind", ["samples", "mixing"])
@pytest.mark.parametrize("group", [*AFFINE, "componentwise"])
def test_residuals_do_not_depend_on_units(normal, group, kind):
    estimate = Z + 0.1 * normal(300, 4, seed=1)
    expected = align(Z, estimate, up_to=group, kind=kind).residuals
    assert 0.05 < expected.max() < 0.2
    for left, right in [(1e-200, 1e-200), (1e200, 1e200), (UNITS, UNITS[::-1])][
        : 2 + (group in SCALING)
    ]:
        found = align(Z * left, estimate * right, up_to=group, kind=kind).residuals
        np.testing.assert_allclose(found, expected, rtol=1e-6)


def test_a_feature_in_tiny_units_still_counts(normal):
    truth, rows = normal(3, 3), np.array([[1], [1], [1e-12]])
    wrong = truth + np.outer([0, 0, 1], [1, 0, 0])
    assert (
        align(rows * truth, rows * wrong, up_to="scaled-permutation", kind="mixing").residual > 0.1
    )


@pytest.mark.parametrize("group", AFFINE)
def test_the_units_of_features_do_not_matter(normal, group):
    for seed in range(5):
        truth = normal(4, 3, seed=seed)
        estimate = truth + 0.1 * normal(4, 3, seed=9)
        rows = np.roll([1, 1e-12, 1e-4, 1e-12], seed)[:, None]
        expected = align(truth, estimate, up_to=group, kind="mixing").residuals
        found = align(rows * truth, rows * estimate, up_to=group, kind="mixing").residuals
        np.testing.assert_allclose(found, expected, rtol=1e-5)


@pytest.mark.parametrize("group", ["permutation", "orthogonal"])
def test_an_isometry_sees_a_tiny_feature_of_a_diagonal_mixing(group):
    rows = np.array([[1], [1e-12]])
    found = align(rows * np.eye(2), rows * np.tri(2), up_to=group, kind="mixing")
    assert found.residual > 0.3


@pytest.mark.parametrize("group", AFFINE)
def test_sparse_mixings_survive_rounding(normal, group):
    for truth in (np.tri(3), np.tri(40, 3), np.eye(5, 3), np.tri(3) + 1e-17):
        assert_recovered(truth, truth + 1e-12 * normal(*truth.shape), up_to=group, kind="mixing")


@pytest.mark.parametrize("group", ["orthogonal", "rigid"])
def test_a_rotation_is_found_among_columns_in_mixed_units(normal, group):
    turn = np.eye(4)
    turn[:2, :2] = [[0.6, -0.8], [0.8, 0.6]]
    truth = Z @ normal(4, 4) * [1e-14, 1e-14, 1, 1e-8]
    for order in itertools.permutations(range(4)):
        found = align(truth[:, order], truth @ turn, up_to=group)
        assert found.residual < 1e-9
        np.testing.assert_allclose(found.matrix @ found.matrix.T, np.eye(4), atol=1e-12)
    assert align(truth, truth * [2, 1, 1, 1], up_to=group).residual > 0.1


def test_other_forms_of_a_matrix_are_read():
    chain, thirds = np.eye(3, k=1), [[Fraction(1, 3), 0], [1, 2]]
    assert_recovered(chain, csr_array(chain.T), up_to="permutation", kind="graph")
    assert_recovered(thirds, [[0, 1 / 3], [2, 1]], up_to="permutation", kind="mixing")
    for dtype in (np.float16, np.longdouble, np.int8, np.uint8, np.ma.MaskedArray):
        whole = np.rint(10 * Z + 60)
        estimate = whole.view(dtype) if dtype is np.ma.MaskedArray else whole.astype(dtype)
        assert_recovered(whole, estimate, up_to="permutation")


@pytest.mark.parametrize("group", [*AFFINE, "componentwise"])
def test_useless_estimates_fail(normal, group):
    for estimate in (normal(300, 4, seed=1), np.zeros_like(Z), Z[:, [0, 0, 2, 3]], Z[::-1]):
        assert align(Z, estimate, up_to=group).residual > 0.6
    far = 1e8 + Z
    assert align(far, 1e8 + normal(300, 4, seed=1), up_to=group).residual > 0.6
    assert_recovered(far, far, up_to=group)


def test_a_lost_direction_is_seen_when_the_truth_is_nearly_singular():
    truth = np.column_stack([Z[:, 0], Z[:, 0] + 1e-6 * Z[:, 1]])
    assert_recovered(truth, Z[:, :2], up_to="affine")
    assert align(truth, Z[:, [0, 2]], up_to="affine").residual > 0.9


def test_an_offset_counts_unless_it_is_allowed():
    with pytest.raises(AssertionError, match="offset=True"):
        assert_recovered(Z, 2 * Z + 1, up_to="scaled-permutation")
    found = align(Z, 2 * Z + 1, up_to="scaled-permutation", offset=True)
    assert found.residual < 1e-12
    np.testing.assert_allclose(found.shift, -0.5)


@given(st.data(), st.sampled_from([1, 4, 6, 25]))
def test_graphs_are_relabelled(data, nodes):
    dag = data.draw(cst.dags(nodes=nodes))
    moved = dag.relabelled(data.draw(st.permutations(range(nodes))))
    found = align(dag, -1e-9 * moved.adjacency(rows="parents"), up_to="permutation")
    assert found.residual == 0 and dag.relabelled(found.permutation) == moved
    if moved.edges:
        with pytest.raises(AssertionError, match="edges differ"):
            assert_recovered(dag, Dag.from_edges(nodes, moved.edges[1:]), up_to="permutation")


@given(cst.dags(nodes=4), cst.dags(nodes=4))
def test_the_residual_of_small_graphs_is_the_least(first, second):
    orders = itertools.permutations(range(4))
    least = min(len({*first.relabelled(order).edges} ^ {*second.edges}) for order in orders)
    assert align(first, second, up_to="permutation").residual == least


def test_graphs_that_degrees_cannot_tell_apart():
    def rings(*sizes):
        edges, start = [], 0
        for size in sizes:
            edges += [
                (start + i, 6 + start + (i + step) % size) for i in range(size) for step in (0, 1)
            ]
            start += size
        return Dag.from_edges(12, edges)

    assert align(rings(2, 4), rings(4, 2), up_to="permutation").residual == 0
    assert align(rings(6), rings(3, 3), up_to="permutation").residual > 0


def test_a_triangular_map_keeps_only_the_ancestors():
    chain = Dag.from_edges(3, [(0, 1), (1, 2)])
    assert_recovered(chain, Dag.from_edges(3, [(0, 1), (1, 2), (0, 2)]), up_to="triangular")
    assert align(chain, Dag.from_edges(3, [(0, 1), (0, 2)]), up_to="triangular").residual == 1


def spoiled(value):
    copy = Z.copy()
    copy[7, 2] = value
    return copy


@pytest.mark.parametrize(
    ("truth", "estimate", "options", "words"),
    [
        (Z, spoiled(np.nan), {}, "estimate has NaN at row 7, column 2"),
        (spoiled(np.inf), Z, {}, "truth has an infinite value"),
        (Z, Z.T, {}, "transposed"),
        (Z, Z[:, :3], {}, r"shape \(300, 3\)"),
        (Z, Z[:, 0], {}, "2-D"),
        (Z, None, {}, "real numbers"),
        (Z, [[1], [2, 3]], {}, "not an array"),
        (Z, Z * 1j, {}, "real numbers"),
        (Z[:4], Z[:4], {}, "kind='mixing'"),
        (Z * [1, 0, 1, 1] + 0.1, Z, {}, "column 1 of the truth is constant"),
        (Z, Z, {"up_to": "afine"}, "Did you mean 'affine'"),
        (Z, Z, {"up_to": "diffeomorphism"}, "cannot show"),
        (Z, Z, {"kind": "matrix"}, "kind='matrix'"),
        (Z, Z, {"kind": np.arange(2)}, "kind=array"),
        (Z, Z, {"up_to": None}, "up_to=None"),
        (Z, Z, {"offset": "no"}, "offset='no'"),
        (Z, Z, {"tolerance": True}, "tolerance=True"),
        (Z, Z, {"up_to": "triangular", "dag": [(0, 9)]}, r"dag=\[\(0, 9\)\]"),
        (Z, Z, {"up_to": "block-affine", "blocks": 3}, "blocks=3"),
        (Z[:4], Z[:4], {"up_to": "triangular", "kind": "graph", "dag": [(0, 1)]}, "dag="),
        (Z, np.ma.masked_invalid(spoiled(np.nan)), {}, "masked entry at row 7, column 2"),
        (Z, np.ma.masked_equal(spoiled(5), 5), {}, "masked entry at row 7, column 2"),
        (Z, spoiled(-1e308), {}, "value beyond .* at row 7, column 2"),
        (Z, Z.astype(str), {}, "real numbers"),
        (Z, Z, {"tolerance": np.nan}, "tolerance=nan"),
        (Z, Z, {"dag": [(0, 1)]}, "triangular"),
        (Z, Z, {"up_to": "block-affine", "blocks": (2, 3)}, "add up"),
        (Z.T, Z.T, {"kind": "mixing"}, "transposed"),
        (Z, Z, {"kind": "graph"}, "square"),
        (Z[:4], Z[:4], {"kind": "graph"}, "does not keep a graph"),
    ],
)
def test_bad_input(truth, estimate, options, words):
    with pytest.raises(InputError, match=words):
        assert_recovered(truth, estimate, **({"up_to": "affine"} | options))
