import pickle
import runpy
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from cmm_props import InputError
from cmm_props import strategies as cst
from cmm_props.model.serialisation import from_json, to_json

HARD = ("cancelling-paths", "integer-dtypes", "tiny-units", "far-means", "near-singular")
REACH = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "reach.py"))
MEEK = REACH["GRAPHS"]["a collider with a child (Meek 1)"]


def simulated_moments(truth, environment):
    """Runs the structural equations node by node, on one unit of each noise."""
    weights = truth.weights(environment, rows="parents")
    runs = np.vstack([truth.noise_means(environment), np.diag(truth.noise_deviations(environment))])
    for i in truth.dag.order:
        runs[:, i] += runs @ weights[:, i]
    return runs[0], runs[1:].T @ runs[1:]


def effects(truth, environment=0):
    return np.linalg.inv(np.eye(truth.dim) - truth.weights(environment, rows="parents"))


def cancels(truth):
    return (np.abs(effects(truth)) < 1e-12)[truth.dag.reachability(rows="parents")].any()


@given(cst.dags(nodes=st.integers(1, 9)))
def test_dags(dag):
    adjacency = dag.adjacency(rows="parents")
    assert sorted(map(tuple, np.argwhere(adjacency))) == list(dag.edges)
    assert not np.tril(adjacency[np.ix_(dag.order, dag.order)]).any()
    assert (dag.adjacency(rows="children") == adjacency.T).all()
    walks = sum(np.linalg.matrix_power(adjacency, n) for n in range(1, dag.nodes + 1))
    assert (dag.reachability(rows="parents") == (walks > 0)).all()


@pytest.mark.parametrize("hard", [(), *HARD])
@given(data=st.data())
def test_moments_follow_the_structural_equations(hard, data):
    truth = data.draw(cst.linear_gaussians(max_targets=3, hard=hard))
    assert pickle.loads(pickle.dumps(truth)) == truth == from_json(to_json(truth))
    mixing = truth.mixing_matrix(rows="features")
    for e in truth.environments:
        mean, covariance = simulated_moments(truth, e)
        spread = np.sqrt(np.diag(covariance))
        ours = truth.model.concept_moments(e)
        assert np.all(np.abs(ours[0] - mean) <= 1e-9 * (spread + np.abs(mean).max()))
        assert np.all(np.abs(ours[1] - covariance) <= 1e-9 * np.outer(spread, spread))
        features = mixing @ covariance @ mixing.T
        found = truth.model.feature_moments(e)[1]
        np.testing.assert_allclose(found, features, atol=1e-9 * np.abs(features).max())


@given(cst.linear_gaussians(dim=st.sampled_from([1, 3, 4, 7]), max_targets=2))
def test_ordinary_draws_are_benign(truth):
    assert not cancels(truth)
    assert np.linalg.cond(truth.mixing_matrix(rows="features")) <= 20.001
    assert {i for e in truth.environments for i in truth.targets(e)} == set(range(truth.dim))
    for e in truth.environments:
        assert np.linalg.cond(truth.model.concept_moments(e)[1]) <= 400.001
        weights = truth.weights(e, rows="children")
        assert weights.dtype == np.float64
        assert ((np.abs(weights.sum(axis=1)) > 1e-12) == weights.any(axis=1)).all()


@given(cst.linear_gaussians(max_targets=3))
def test_each_kind_changes_what_it_says(truth):
    def mechanism(e, i):
        row = truth.weights(e, rows="children")[i].tolist()
        return row, truth.noise_means(e)[i], truth.noise_variances(e)[i]

    for e in truth.environments:
        kinds = {change.node: change.kind for change in truth.intervened(e)}
        for i in range(truth.dim):
            old, new = mechanism(0, i), mechanism(e, i)
            changed = [x != y for x, y in zip(old, new, strict=True)]
            assert {
                None: old == new,
                "shift": changed == [False, True, False],
                "hard": not any(new[0]) and changed[2],
                "soft": np.flatnonzero(old[0]).tolist() == np.flatnonzero(new[0]).tolist()
                and changed[2],
            }[kinds.get(i)]


@given(st.data())
def test_hard_cases_are_hard(data):
    def drawn(*cases):
        return data.draw(cst.linear_gaussians(hard=cases))

    whole = drawn("integer-dtypes", "near-singular")
    exported = whole.weights(rows="parents"), whole.noise_means(), whole.noise_variances()
    assert {x.dtype for x in (*exported, whole.mixing_matrix(rows="concepts"))} == {
        np.dtype("int64")
    }
    assert np.linalg.cond(whole.mixing_matrix(rows="features")) > 500
    assert drawn("tiny-units").noise_deviations().min() < 1e-3
    assert np.abs(drawn("far-means").noise_means()).min() > 9_000
    truth = drawn("cancelling-paths")
    weights = truth.weights(rows="parents")
    assert cancels(truth) or (weights.any(axis=0) & (np.abs(weights.sum(axis=0)) < 1e-12)).any()


@given(
    cst.linear_gaussians(
        weights_by_parent=[[0, 0.1], [0, 0]],
        noise_variances=st.tuples(st.floats(1, 2), st.just(3)),
        mixing=cst.mixing_matrices(dim=2, features=5),
        targets=[1, (0, 1)],
        interventions="hard",
    )
)
def test_parts_are_kept(truth):
    assert truth.weights(rows="children").tolist() == [[0, 0], [0.1, 0]]
    assert truth.noise_variances()[1] == 3 and truth.features == 5
    assert [truth.targets(e) for e in truth.environments] == [(), (1,), (0, 1)]


def test_reaches(reach):
    def isolated(dag):
        return dag.edges and len({i for edge in dag.edges for i in edge}) < dag.nodes

    reach(cst.dags(), isolated)
    reach(cst.dags(), lambda dag: len({j < i for j, i in dag.edges}) == 2)
    reach(cst.dags(nodes=4), lambda dag: len(dag.edges) == 6)
    reach(
        cst.linear_gaussians(),
        lambda t: t.features > t.dim and len({g[0].kind for g in t.interventions}) == 3,
    )
    reach(cst.linear_gaussians(max_targets=3), lambda t: len(t.targets(1)) == 3)
    reach(cst.linear_gaussians(hard="cancelling-paths"), cancels)


def test_minima(minimal):
    assert minimal(cst.dags()).parents == ((),)
    truth = minimal(cst.linear_gaussians())
    assert (truth.dim, truth.features, truth.noise_variances().tolist()) == (1, 1, [1])
    assert minimal(cst.linear_gaussians(), lambda t: t.dag.edges).weights(
        rows="parents"
    ).tolist() == [[0, 1], [0, 0]]


def test_a_convention_must_be_named(minimal):
    truth = minimal(cst.linear_gaussians())
    with pytest.raises(TypeError, match="rows"):
        truth.weights()
    with pytest.raises(InputError, match="'parents' or 'children'"):
        truth.weights(rows="from")
    with pytest.raises(InputError, match="no environment -1"):
        truth.noise_means(-1)


@given(cst.independent_sources(dim=4, gaussian=1))
def test_sources_have_the_promised_moments(law):
    grid = np.sinh(np.linspace(-7, 7, 4001))
    excesses = []
    for i in range(4):
        density = np.exp(law.log_prob(np.outer(grid, np.eye(4)[i])))
        total, mean, second, fourth = (np.trapezoid(density * grid**n, grid) for n in (0, 1, 2, 4))
        assert abs(mean / total) < 1e-9
        excesses.append(abs(fourth * total / second**2 - 3))
    assert sorted(excesses)[0] < 1e-3 and sorted(excesses)[1] > 0.8


def test_sources_reach_and_shrink(reach, minimal):
    assert [f.shape for f in minimal(cst.independent_sources()).factors] == ["logistic"] * 2
    reach(cst.independent_sources(), lambda law: len(set(map(type, law.factors))) == 3)


@settings(max_examples=4)
@given(st.data(), st.sampled_from([(), "integer-dtypes"]))
def test_a_complete_graph_gets_weights_that_do_not_cancel(data, hard):
    edges = [(j, i) for i in range(16) for j in range(i)]
    truth = data.draw(cst.linear_gaussians(dag=edges, hard=hard))
    assert all(truth.effects(0)[i][j] != 0 for j, i in edges)


@pytest.mark.parametrize("runs", [1, pytest.param(20, marks=pytest.mark.slow)])
@pytest.mark.parametrize("strategy", [cst.dags(), cst.linear_gaussians().map(lambda x: x.dag)])
def test_a_default_run_reaches_a_collider_with_a_child(strategy, runs):
    drawn = [REACH["default_run"](strategy, seed) for seed in range(runs)]
    assert sum(any(map(MEEK, run)) for run in drawn) >= 0.95 * runs
    assert min(len(set(run)) for run in drawn) > 50


@pytest.mark.slow
def test_it_shrinks_to_the_least_graph(minimal):
    least = ((), (), (0, 1), (2,))
    assert minimal(cst.dags(), MEEK).parents == least
    assert minimal(cst.linear_gaussians(), lambda truth: MEEK(truth.dag)).dag.parents == least
    assert minimal(cst.dags(min_edges=2)).edges == ((0, 1), (0, 2))


@given(cst.dags(nodes=st.integers(1, 5)))
def test_a_cpdag_is_the_union_of_the_equivalent_dags(dag):
    def colliders(edges):
        pairs = ((a, b, i) for (a, i), (b, k) in permutations(edges, 2) if i == k)
        return {(a, b, i) for a, b, i in pairs if not {(a, b), (b, a)} & {*edges}}

    union = np.zeros((dag.nodes, dag.nodes), dtype=int)
    for order in permutations(range(dag.nodes)):
        edges = [tuple(sorted(edge, key=order.index)) for edge in dag.edges]
        for edge in edges if colliders(edges) == colliders(dag.edges) else ():
            union[edge] = 1
    assert dag.cpdag().tolist() == union.tolist() == dag.cpdag(rows="children").T.tolist()


@settings(max_examples=15)
@given(st.data(), st.integers(0, 25))
def test_the_least_number_of_edges_is_met(data, least):
    assert len(data.draw(cst.dags(min_edges=least)).edges) >= least
    assert len(data.draw(cst.dags(nodes=9, density=0, min_edges=least)).edges) == least
    control = cst.linear_gaussians(min_edges=least, identifiable=False, targets=[0])
    truth = data.draw(control)
    assert len(truth.dag.edges) >= least
    assert not truth.dag.adjacency(rows="parents")[1:].any(axis=1).all()


@pytest.mark.parametrize("density", [0, 0.2, 0.7, 1])
def test_the_density_is_the_chance_of_an_edge(density, reach):
    drawn = REACH["default_run"](cst.dags(nodes=7, density=density), 0)
    assert np.median([len(dag.edges) / 21 for dag in drawn]) == pytest.approx(density, abs=0.08)
    assert len(reach(cst.linear_gaussians(dim=4, density=1), bool).dag.edges) == 6


@settings(max_examples=10)
@given(cst.linear_gaussians(noise=["uniform", "gaussian", "laplace", "uniform"]))
def test_each_node_has_its_own_shape_of_noise(truth):
    assert truth == from_json(to_json(truth))
    c = truth.model.sample_concepts(1, 2000, np.random.default_rng(0))
    weights = truth.weights(1, rows="parents")
    noise, logs = c - c @ weights, 0
    for i, law in enumerate([stats.uniform, stats.norm, stats.laplace, stats.uniform]):
        scale = truth.noise_deviations(1)[i] / law.std()
        own = law(truth.noise_means(1)[i] - scale * law.mean(), scale)
        assert stats.kstest(noise[:, i], own.cdf).pvalue > 1e-5
        logs += own.logpdf(noise[:, i])
    np.testing.assert_allclose(truth.model.concept_log_prob(c, 1), logs, atol=1e-8)
    ahead = truth.model.concept_log_prob(c[0] + 1e-7 * np.eye(4), 1)
    np.testing.assert_allclose(truth.model.score(c[:1], 1)[0], (ahead - logs[0]) / 1e-7, atol=1e-4)


@settings(max_examples=20)
@given(st.data(), st.integers(0, 2), st.sampled_from([{}, {"features": 2}, {"dim": 5}]))
def test_an_ica_problem_has_its_sources_and_their_mixing(data, gaussian, sizes):
    problem = data.draw(cst.ica_problems(gaussian=gaussian, **sizes))
    assert problem == from_json(to_json(problem))
    assert {name: getattr(problem, name) for name in sizes} == sizes
    features, sources = problem.sample(50, np.random.default_rng(0))
    mixing = problem.mixing_matrix(rows="features")
    np.testing.assert_allclose(np.linalg.lstsq(sources, features)[0].T, mixing, atol=1e-9)
    assert np.linalg.cond(mixing) <= 20.001
    assert problem.identifiable_up_to() == ("linear" if gaussian == 2 else "scaled-permutation")
