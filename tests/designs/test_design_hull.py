"""Verdicts, certificates and plans, against dense exact rank on a φ that is built here."""

from fractions import Fraction
from itertools import combinations, product
from math import prod

import numpy as np
import pytest
from flint import fmpq, fmpq_mat
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from cmm_props.designs import elimination, extrapolate
from cmm_props.designs.hull import CertificateError
from cmm_props.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::cmm_props.designs.DesignWarning")
DENSE = np.random.default_rng(0).integers(2, size=(60, 60))
seeded = settings(derandomize=True, deadline=None, max_examples=200)


def rank(rows, order):
    dense = [
        [
            fmpq(*Fraction(prod(chosen)).as_integer_ratio())
            for size in range(order + 1)
            for chosen in combinations(row, size)
        ]
        for row in rows
    ]
    return fmpq_mat(dense).rank()


def unspell(label, factors):
    parts = (part.partition("=") for part in label.split("+"))
    levels = {name: Fraction(dose or 1) for name, _, dose in parts}
    return tuple(levels.get(f"x{i + 1}", 0) for i in range(factors))


def monomial(term, row):
    return prod(row[int(name[1:]) - 1] for name in term)


@st.composite
def designs(draw):
    factors = draw(st.integers(1, 7))
    levels = draw(st.sampled_from([(0, 1), (0, 0, 0, 1), (0, 0, 1, 2, Fraction(1, 3), -3)]))
    rows = st.lists(st.tuples(*[st.sampled_from(levels)] * factors), min_size=1, max_size=24)
    return draw(rows), draw(rows), draw(rows), draw(st.integers(1, 3))


@seeded
@given(designs())
def test_verdicts_and_certificates(design):
    observed, targets, _, order = design
    result = extrapolate(observed, targets, order=order)
    factors = len(observed[0])
    terms = [t for n in range(order + 1) for t in combinations(result.design.factors, n)]
    assert result.rank == rank(observed, order)
    assert result.deficit == len(terms) - result.rank
    for row, target in zip(targets, result.targets, strict=True):
        assert target.inside == (rank([*observed, row], order) == result.rank)
        if target.inside:
            weights = {unspell(label, factors): w for label, w in target.weights.items()}
            assert set(weights) <= set(observed)
            for term in terms:
                assert sum(w * monomial(term, a) for a, w in weights.items()) == monomial(term, row)
        else:
            assert set(target.functional) <= set(terms)
            *on_observed, value = (
                sum(x * monomial(term, a) for term, x in target.functional.items())
                for a in (*observed, row)
            )
            assert not any(on_observed)
            assert value == target.value != 0


@seeded
@given(designs())
def test_the_plan_from_targets_is_enough_and_smallest(design):
    observed, targets, _, order = design
    result = extrapolate(observed, targets, order=order)
    added = [unspell(label, len(observed[0])) for label in result.next.conditions]
    assert result.next.method == "smallest"
    assert set(added) <= set(targets)
    full = rank(observed + targets, order)
    assert rank(observed + added, order) == full == result.rank + len(added)


@seeded
@given(designs())
def test_the_plan_from_candidates_is_enough_and_has_no_redundant_member(design):
    observed, targets, candidates, order = design
    plan = extrapolate(observed, targets, order=order, candidates=candidates).next
    added = [unspell(label, len(observed[0])) for label in plan.conditions]

    def inside(extra):
        base = rank(observed + extra, order)
        return {t for t in targets if rank([*observed, *extra, t], order) == base}

    reachable = inside(candidates)
    assert plan.method == "greedy"
    assert set(added) <= set(candidates)
    assert inside(added) == reachable
    assert {unspell(a, len(observed[0])) for a in plan.unreachable} == set(targets) - reachable
    for member in added:
        assert inside([a for a in added if a != member]) < reachable


@pytest.mark.parametrize("size", [2, 3, 5])
def test_larger_designs_that_fill_in(size):
    rng = np.random.default_rng(size)
    rows = [[int(x < size) for x in rng.permutation(40)] for _ in range(70)]
    result = extrapolate(rows[:38], rows[38:])
    assert result.rank == rank(rows[:38], 1)
    expected = [rank([*rows[:38], row], 1) == result.rank for row in rows[38:]]
    assert [target.inside for target in result.targets] == expected


def test_the_budget_stops_long_certificates_and_not_many_short_ones():
    chain = ["ctrl", "G0", *(f"G{i}+G{i + 1}" for i in range(400))]
    with pytest.raises(InputError, match="while certifying 5,000 targets"):
        extrapolate(chain, ["G400"] * 5000, budget=0.03)
    assert len(extrapolate(chain, ["G9"] * 5000, budget=0.03).targets) == 5000


def test_weights_follow_short_paths_in_a_screen_of_pairs():
    pairs = [
        {f"G{i}" for i in pair} for pair in np.random.default_rng(0).integers(600, size=(3100, 2))
    ]
    pairs = [pair for pair in pairs if len(pair) == 2]
    targets = extrapolate([set(), *pairs[100:]], pairs[:100]).targets
    assert np.mean([len(target.weights) for target in targets]) < 12


def test_a_pair_is_its_singles_minus_the_control():
    (target,) = extrapolate(["A+C", "B+C", "C", "ctrl", "A", "B"], ["B+A"]).targets
    assert target.weights == {"A": 1, "B": 1, "ctrl": -1}


def test_the_hull_is_not_the_span():
    (target,) = extrapolate(["A", "B"], ["A+B"]).targets
    assert not target.inside
    assert target.weights is None


def test_a_candidate_that_is_the_target_beats_its_parts():
    result = extrapolate(["ctrl"], ["A+B"], candidates=["A", "B", "A+B"])
    assert result.next.conditions == ("A+B",)


def test_floats_are_the_decimals_that_they_print_as():
    for dtype in (np.float32, np.float64):
        observed = np.array([[0.1, 0.2], [0.2, 0.3]], dtype)
        (target,) = extrapolate(observed, np.array([[0.3, 0.4]], dtype), factors=["a", "b"]).targets
        assert target.weights == {"a=0.1+b=0.2": -1, "a=0.2+b=0.3": 2}


def test_a_half_fraction_determines_main_effects_and_not_interactions():
    cube = np.array(list(product((-1, 1), repeat=3)))
    half, rest = cube[cube.prod(1) == 1], cube[cube.prod(1) == -1]
    for target in extrapolate(half, rest).targets:
        assert sorted(target.weights.values()) == [Fraction(n, 2) for n in (-1, 1, 1, 1)]
    assert not any(target.inside for target in extrapolate(half, rest, order=2).targets)


@pytest.mark.parametrize(
    "observed",
    [
        [set(), {"A"}, {"B"}],
        [(), ("A",), ["B"]],
        [("ctrl",), ("A", "ctrl"), ("ctrl", "B")],
        [{}, {"A": 1, "B": 0}, {"B": True}],
        np.array(["control", "A", "B"]),
        {"control", "A", "B"},
    ],
)
def test_python_values(observed):
    (target,) = extrapolate(observed, [{"A", "B"}]).targets
    assert (target.label, target.weights) == ("A+B", {"control": -1, "A": 1, "B": 1})


def test_a_sparse_array():
    (target,) = extrapolate(csr_array([[0, 0], [1, 0], [0, 1]]), [[1, 1]]).targets
    assert target.weights == {"control": -1, "x1": 1, "x2": 1}


def test_without_targets_the_unseen_combinations_are_listed():
    result = extrapolate(["A", "B", "A+C"])
    assert [target.label for target in result.targets] == ["control", "C", "A+B", "B+C"]


@pytest.mark.parametrize(
    ("method", "fault", "observed"),
    [
        ("weights", lambda row: {i: 2 * x for i, x in row.items()}, ["ctrl", "A", "B"]),
        ("annihilator", lambda row: dict(list(row.items())[1:]), ["A", "B"]),
        ("annihilator", lambda row: {}, ["A", "B"]),
    ],
)
def test_a_wrong_certificate_is_never_returned(monkeypatch, method, fault, observed):
    right = getattr(elimination.Echelon, method)
    monkeypatch.setattr(elimination.Echelon, method, lambda *a: fault(right(*a)))
    with pytest.raises(CertificateError):
        extrapolate(observed, ["A+B"])


@pytest.mark.parametrize(
    ("observed", "options", "message"),
    [
        ([], {}, "no conditions"),
        (3, {}, "not int"),
        (np.array(3), {}, "a row for each condition"),
        (["A", None], {}, r"observed\[1\] is None"),
        (np.array([b"A", b"B"]), {}, "as a label"),
        (["A", ""], {}, "Write 'control'"),
        ([[0, 1], [1]], {}, "a level for each"),
        ([[0, float("nan")]], {}, "'nan' for 'x2'"),
        ([[10**5000]], {}, "at most 40 digits"),
        (["A"], {"order": 0}, "from 1 to 20, not 0"),
        (["A"], {"order": 1.5}, "not 1.5"),
        (["A"], {"budget": float("nan")}, "budget"),
        (["A"], {"joner": "+"}, "Did you mean 'joiner'"),
        (["A"], {"split": "s"}, "columns of a file"),
        (["A" * 3000], {}, "characters in a label"),
        ([[1] * 200], {"targets": [[0] * 200], "order": 10}, "budget .* building φ at order 10"),
        (np.eye(60) + 1, {"budget": 0.001}, "while reading.* --budget 0.01"),
        (DENSE, {"budget": 0.005, "targets": []}, "while eliminating.* --budget 0.05"),
    ],
)
def test_bad_input(observed, options, message):
    with pytest.raises(InputError, match=message):
        extrapolate(observed, **options)
