"""`attribute_sets` and `interaction_families` on a design: valid, reaching, and minimal."""

import pytest
from flint import fmpq_mat
from hypothesis import find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from cmm_props import extrapolate
from cmm_props import strategies as cst

SCREEN = ["ctrl", "A", "B", "C", "A+B", "D+E"]
LARGE = ["ctrl", *(f"G{i}" for i in range(300))]
seeded = settings(derandomize=True, deadline=None, max_examples=25, database=None)


def rank(attributes, chosen):
    return fmpq_mat([[1, *attributes.phi[a]] for a in chosen]).rank()


def labels(attributes, chosen):
    return [attributes.labels[a] for a in chosen]


@seeded
@given(cst.attribute_sets(design=SCREEN))
def test_the_observed_set_is_the_design_and_the_extended_set_is_in_its_hull(attributes):
    assert labels(attributes, attributes.observed) == SCREEN
    assert attributes.targets
    for label, row in zip(attributes.labels, attributes.phi, strict=True):
        assert list(row) == [int(factor in label.split("+")) for factor in "ABCDE"]
    assert rank(attributes, attributes.extended) == rank(attributes, attributes.observed) == 5
    for a in range(len(attributes.extended), attributes.count):
        assert rank(attributes, [*attributes.observed, a]) == 6


def test_the_simplest_has_one_target_and_others_are_reached():
    drawn = cst.attribute_sets(design=SCREEN)
    assert find(drawn, bool, settings=seeded).labels == (*SCREEN, "A+C")
    assert find(drawn, lambda a: a.count > len(a.extended) and a.anchor, settings=seeded)


@settings(seeded, max_examples=5)
@given(cst.attribute_sets(design=extrapolate(LARGE, ["G0+G299", "G280+G290"])))
def test_a_sample_of_a_large_design_keeps_what_its_targets_need(attributes):
    seen = labels(attributes, attributes.observed)
    assert len(set(seen)) == 256
    for target in labels(attributes, attributes.targets):
        assert {"ctrl", *target.split("+")} <= set(seen)


@seeded
@given(st.data(), st.sampled_from([1, 2]))
def test_a_full_design_holds_one_condition_out(data, order):
    full = ["ctrl", "A", "B", "A+B"]
    attributes = data.draw(cst.attribute_sets(design=extrapolate(full, order=order)))
    assert sorted(attributes.labels) == sorted(full)
    assert (len(attributes.observed), len(attributes.targets)) == (3, int(order == 1))


@seeded
@given(cst.interaction_families(design=extrapolate([*SCREEN, "C+F"], order=2), factors=3))
def test_h_holds_the_sets_that_were_observed_with_their_subsets(family):
    assert family.is_downward_closed()
    assert sorted(map(len, family.sets)) == [0, 1, 1, 1, 2]


def test_a_bad_design_is_an_invalid_argument(tmp_path):
    with pytest.raises(InvalidArgument, match=r"design=.*No such file"):
        cst.attribute_sets(design=tmp_path / "absent.csv")
