"""Right scores pass, and each well-known fault is found."""

import runpy
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument
from scipy.optimize import linear_sum_assignment
from scipy.stats import rankdata

from cmm_props import align, check_metric
from cmm_props.model.markov_classes import cpdag

CALLS = count()
BANK = runpy.run_path(str(Path(__file__).with_name("score_bank.py")))


def correlations(truth, estimate):
    return np.corrcoef(truth.T, estimate.T)[: truth.shape[1], truth.shape[1] :]


def mcc(truth, estimate, size=np.abs):
    table = size(correlations(truth, estimate))
    return table[linear_sum_assignment(-table)].mean()


def rank_mcc(truth, estimate, size=np.abs):
    return mcc(rankdata(truth, axis=0), rankdata(estimate, axis=0), size)


def inverted_assignment(truth, estimate):
    table = np.abs(correlations(truth, estimate))
    rows, columns = linear_sum_assignment(-table)
    return table[columns, rows].mean()


def r_squared(truth, estimate):
    return pooled_r_squared(
        truth / truth.std(axis=0) - truth.mean(axis=0) / truth.std(axis=0), estimate
    )


def pooled_r_squared(truth, estimate):
    design = np.column_stack([estimate, np.ones(len(estimate))])
    return 1 - np.var(truth - design @ np.linalg.lstsq(design, truth)[0]) / np.var(truth)


def centring_in_place(truth, estimate):
    estimate -= estimate.mean(axis=0)
    return mcc(truth, estimate)


def amari(truth, estimate):
    shares = np.abs(np.linalg.solve(truth, estimate))
    return sum((x / x.max(axis=0)).sum() - len(x) for x in (shares, shares.T))


def residual(group, **options):
    return lambda *x: align(*x, up_to=group, **options).residual


def rewarding_noise(truth, estimate):
    score = r_squared(truth, estimate)
    return 2 if score < 0.1 else score


@pytest.mark.slow
@pytest.mark.parametrize(
    ("metric", "options"),
    [
        (mcc, {"invariant_to": "scaled-permutation"}),
        (lambda *x: 1e-9 * (1 - mcc(*x)), {"invariant_to": "scaled-permutation"}),
        (rank_mcc, {"invariant_to": "componentwise"}),
        (rank_mcc, {"invariant_to": "scaled-permutation", "within": "affine"}),
        (r_squared, {"invariant_to": "affine"}),
        (amari, {"invariant_to": "scaled-permutation", "kind": "mixing"}),
        (
            residual("triangular", dag=[(2, 0)]),
            {"invariant_to": "triangular", "dag": np.array([(2, 0)])},
        ),
        (
            residual("block-affine", blocks=(1, 2)),
            {"invariant_to": "block-affine", "blocks": np.array([1, 2])},
        ),
        (mcc, {"invariant_to": "scaled-permutation", "within": "triangular", "dag": [(2, 0)]}),
        (r_squared, {"invariant_to": "affine", "within": "affine"}),
        (residual("linear", kind="mixing"), {"invariant_to": "linear", "kind": "mixing"}),
        (
            residual("orthogonal", kind="mixing"),
            {"invariant_to": "orthogonal", "kind": "mixing", "within": "affine"},
        ),
    ],
)
def test_right_metrics_pass(metric, options):
    check_metric(metric, examples=10, **options)


@pytest.mark.parametrize(
    ("metric", "group", "words"),
    [
        (inverted_assignment, "permutation", r"(?s)not invariant.*\[\[0\. \d\. \d\.\]\n"),
        (lambda *x: rank_mcc(*x, size=np.asarray), "componentwise", r"(?s)not invariant.*-1"),
        (mcc, "componentwise", r"(?s)not invariant.*sinh"),
        (mcc, "signed-permutation", "not sensitive to a map"),
        (r_squared, "scaled-permutation", "not sensitive to a map"),
        (lambda truth, _: mcc(truth, truth), "affine", "pure noise"),
        (lambda *x: np.linalg.matrix_rank(correlations(*x)), "affine", "pure noise"),
        (pooled_r_squared, "affine", "(?s)lost concept.*'unequal-units'"),
        (lambda *x: mcc(*np.sort(x, axis=1)), "componentwise", "pure noise"),
        (rewarding_noise, "affine", "pure noise"),
        (lambda *x: abs(correlations(*x)).max(axis=0).mean(), "scaled-permutation", "lost concept"),
        (lambda *x: mcc(*x) + next(CALLS) % 2 / 100, "permutation", "not repeatable"),
        (centring_in_place, "scaled-permutation", "wrote to the estimate"),
        (lambda *_: np.nan, "affine", "gives nan"),
    ],
)
def test_faults_are_found(metric, group, words):
    with pytest.raises(AssertionError, match=words):
        check_metric(metric, invariant_to=group)


@pytest.mark.parametrize(
    ("metric", "options", "words"),
    [
        (None, {}, "metric=None"),
        (mcc, {"invariant_to": "perm"}, "invariant_to='perm'"),
        (mcc, {"samples": 3}, "samples=3"),
        (mcc, {"dim": 0}, "dim=0"),
        (mcc, {"dim": st.just(2)}, "dim=just"),
        (mcc, {"seed": True}, "seed=True"),
        (mcc, {"data": "skew"}, "Did you mean 'skewed'"),
        (mcc, {"data": ()}, "at least one"),
        (mcc, {"data": "shifted", "kind": "mixing"}, "data='shifted'"),
        (mcc, {"invariant_to": "markov-equivalence"}, "needs kind='graph'"),
        (mcc, {"kind": "graph"}, "does not keep a graph"),
        (mcc, {"within": ""}, "within=''"),
        (mcc, {"within": "permutation"}, "within='permutation' has no map"),
        (mcc, {"invariant_to": "orthogonal", "within": "rigid", "kind": "mixing"}, "has no map"),
        (mcc, {"dag": [(0, 1)]}, "only to the triangular"),
        (mcc, {"invariant_to": "triangular", "dag": [(0, 3)], "dim": 2}, "dag="),
        (mcc, {"noise_at_most": "low"}, "noise_at_most='low'"),
        (mcc, {"noise_at_most": np.nan}, "noise_at_most=nan"),
        (mcc, {"invariant_to": "identity", "kind": "graph", "data": "cpdag"}, "'cpdag' needs"),
        (mcc, {"tolerance": -1}, "tolerance=-1"),
        (mcc, {"kind": "mixing", "invariant_to": "componentwise"}, "affine maps"),
        (correlations, {}, "one number"),
        (lambda *x: (mcc(*x), "order"), {}, "one number"),
    ],
)
def test_bad_arguments(metric, options, words):
    with pytest.raises(InvalidArgument, match=words):
        check_metric(metric, **({"invariant_to": "affine"} | options))


def test_an_error_in_the_metric_comes_with_its_map():
    def increasing_only(truth, estimate):
        if correlations(truth, estimate).min() < -0.9:
            raise ValueError("negative")
        return mcc(truth, estimate)

    with pytest.raises(ValueError, match=r"(?s)negative.*this map makes.*-1"):
        check_metric(increasing_only, invariant_to="signed-permutation")


def entries(label):
    return [pytest.param(*entry, id=entry[0].__name__) for entry in BANK[label]]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("metric", "options"), entries("FAULTY"))
def test_the_bank_of_faulty_scores_is_caught(metric, options):
    with pytest.raises(AssertionError, match="the metric"):
        check_metric(metric, examples=30, **options)


@pytest.mark.slow
@pytest.mark.parametrize(("metric", "options"), entries("CORRECT"))
def test_the_bank_of_correct_scores_passes(metric, options):
    check_metric(metric, **options)


@pytest.mark.slow
def test_a_statistical_score_passes_and_is_still_held_to_its_group():
    check_metric(BANK["dci_boosted"], invariant_to="componentwise", dim=2, examples=10)
    with pytest.raises(AssertionError, match="not invariant"):
        check_metric(BANK["dci_boosted"], invariant_to="affine", dim=2)


def test_a_fault_comes_with_the_simplest_data_and_its_inputs():
    metric = BANK["ordinal_ranks"]
    with pytest.raises(AssertionError, match=r"'discrete' data.*\(500, 2\)") as caught:
        check_metric(metric, invariant_to="componentwise", examples=10)
    truth, estimate = caught.value.truth, caught.value.estimate
    assert rank_mcc(truth, estimate) == pytest.approx(1) and metric(truth, estimate) < 0.95


def test_a_score_can_name_its_data_and_is_told_what_noise_gets():
    options = {"invariant_to": "componentwise", "data": ("skewed", "normal"), "examples": 10}
    report = check_metric(BANK["ordinal_ranks"], samples=50, **options)
    assert {name for name, _ in report.noise} == {"normal", "skewed"}
    # Chance correlations of 50 samples are about 0.11 in size, and matching picks the larger.
    assert 0.11 < report.noise["normal", 4] < 0.3 and "skewed" in repr(report)
    assert report.perfect["skewed", 2] == pytest.approx(1)
    check_metric(mcc, invariant_to="scaled-permutation", data="discrete", examples=20)


def test_weighted_graphs_are_tried_on_request():
    def positive_edges(truth, estimate):
        return ((truth > 0) != (estimate > 0)).sum()

    options = {"invariant_to": "identity", "kind": "graph", "dim": 3}
    check_metric(positive_edges, **options)
    check_metric(BANK["structural_hamming"], data="weighted", **options)
    with pytest.raises(AssertionError, match="'weighted' data"):
        check_metric(positive_edges, data=("binary", "weighted"), **options)


def cosines(truth, estimate):
    table = np.abs(truth.T @ estimate) / np.outer(*np.linalg.norm([truth, estimate], axis=1))
    return table[linear_sum_assignment(-table)].mean()


def test_a_cosine_is_no_correlation():
    with pytest.raises(AssertionError, match="'shifted' data"):
        check_metric(cosines, invariant_to="scaled-permutation", dim=2, examples=5)


def test_disentanglement_alone_need_not_mind_a_repeated_column():
    def disentanglement(truth, estimate):
        importance = np.abs(correlations(truth, estimate))
        shares = importance / importance.sum(axis=0)
        purity = 1 + (shares * np.log(shares)).sum(axis=0) / np.log(len(shares))
        return np.average(purity, weights=importance.sum(axis=0))

    options = {"within": "linear", "data": ["normal", "skewed"], "examples": 10}
    check_metric(disentanglement, invariant_to="scaled-permutation", **options)
    with pytest.raises(AssertionError, match="not invariant"):
        check_metric(disentanglement, invariant_to="linear", **options)


def paired_by_squares(truth, estimate):
    with np.errstate(all="ignore"):
        table = np.nan_to_num(correlations(truth**2, estimate**2))
    return np.abs(correlations(truth, estimate))[linear_sum_assignment(-table)].mean()


def counted_labels(truth, estimate):
    if (truth == truth.round()).all():
        np.bincount(truth[:, 0].astype(int))
    return mcc(truth, estimate)


@pytest.mark.parametrize(
    ("metric", "data"), [(paired_by_squares, "signs"), (counted_labels, "signed-discrete")]
)
def test_discrete_data_may_be_negative(metric, data):
    options = {"invariant_to": "signed-permutation", "within": "signed-permutation", "dim": 2}
    with pytest.raises(AssertionError, match=f"'{data}' data"):
        check_metric(metric, examples=5, **options)


MARKOV = {"invariant_to": "markov-equivalence", "kind": "graph", "dim": 3}


@cache
def class_of(rows):
    return cpdag(np.array(rows) != 0)


def class_distance(*graphs):
    ours, theirs = (class_of(tuple(map(tuple, graph.tolist()))) for graph in graphs)
    return (ours != theirs).sum()


def found_twice(truth, estimate):
    """Each direction of an undirected edge counts as a true positive."""
    found = (estimate * (truth + truth.T > 0)).sum() / max(np.triu(truth + truth.T > 0).sum(), 1)
    return (found if truth.any() else 1) - class_distance(truth, estimate)


def skeleton_if_undirected(truth, estimate):
    is_dag = not (estimate & estimate.T).any()
    return (class_distance if is_dag else BANK["skeleton_hamming"])(truth, estimate)


def dags_only(truth, estimate):
    assert not (estimate & estimate.T).any() and not (truth & truth.T).any()
    return class_distance(truth, estimate)


@pytest.mark.parametrize(
    ("metric", "words"),
    [(found_twice, "better than perfect: it gives 2"), (skeleton_if_undirected, "not sensitive")],
)
def test_undirected_edges_are_tried(metric, words):
    with pytest.raises(AssertionError, match=words) as caught:
        check_metric(metric, **MARKOV)
    assert "'undirected' data" in str(caught.value)
    assert (caught.value.estimate & caught.value.estimate.T).any()


def test_undirected_edges_are_tried_where_directions_count():
    def rate(truth, estimate):
        either = (estimate * (truth | truth.T)).sum() / max(truth.sum(), 1)
        return either + (not truth.any()) - 0.1 * BANK["structural_hamming"](truth, estimate)

    with pytest.raises(AssertionError, match=r"(?s)better than perfect.*'undirected'"):
        check_metric(rate, invariant_to="identity", kind="graph", dim=2)


def test_the_report_says_whether_a_score_reads_cpdags():
    assert check_metric(class_distance, data="undirected", **MARKOV).reads_cpdags is True
    for metric in (BANK["pattern_distance"], dags_only):
        report = check_metric(metric, data="undirected", **MARKOV)
        assert report.reads_cpdags is False and "for its CPDAG" in repr(report)
    check_metric(BANK["structural_hamming"], data="cpdag", **MARKOV)
    with pytest.raises(AssertionError, match="not sensitive"):
        check_metric(BANK["pattern_distance"], data="cpdag", **MARKOV)


def test_a_poor_mixing_is_reported_and_the_amari_distance_passes():
    options = {"invariant_to": "scaled-permutation", "kind": "mixing", "examples": 5, "dim": 3}
    usual = check_metric(BANK["amari"], **options)
    assert usual.poor_estimate_invariant is False and "not invariant" in repr(usual)
    assert check_metric(BANK["amari_unit_columns"], **options).poor_estimate_invariant is True
    options["invariant_to"] = "linear"
    spans = check_metric(residual("linear", kind="mixing"), within="linear", **options)
    assert spans.poor_estimate_invariant is None


def test_noise_can_be_bounded():
    def generous(truth, estimate):
        return 0.8 + 0.2 * mcc(truth, estimate)

    options = {"invariant_to": "scaled-permutation", "data": "normal", "dim": 2, "examples": 2}
    check_metric(generous, **options)
    check_metric(mcc, noise_at_most=0.2, **options)
    with pytest.raises(AssertionError, match=r"noise 0\.8.*noise_at_most=0\.2"):
        check_metric(generous, noise_at_most=0.2, **options)
    with pytest.raises(InvalidArgument, match="is a distance"):
        check_metric(lambda *x: 1 - mcc(*x), noise_at_most=0.2, **options)
    graphs = {"invariant_to": "identity", "kind": "graph", "dim": 3, "noise_at_most": 0.5}
    check_metric(BANK["edge_f1"], **graphs)
    with pytest.raises(AssertionError, match="noise_at_most"):
        check_metric(lambda *x: 0.8 + 0.2 * BANK["edge_f1"](*x), **graphs)
