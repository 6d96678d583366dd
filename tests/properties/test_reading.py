"""What a statement reads of its case."""

from contextlib import suppress

import pytest

from cmm_props import Witness
from cmm_props.conjectures import equal, fact, feature_equivalent
from cmm_props.properties.reading import Hidden, Memory, Reading, parts_read


@pytest.fixture
def case(sample):
    return Witness.load(sample).case


@pytest.mark.parametrize(
    ("read", "parts"),
    [
        (lambda case: case.space.weights, ""),
        (lambda case: case.observed, "A"),
        (lambda case: case.attributes.targets, "A A_ex"),
        (lambda case: case.anchor, "A a₀"),
        (lambda case: case.attributes.phi, "A φ"),
        (lambda case: case.group, "𝔊"),
        (lambda case: case.model.masses(0), "BQ"),
        (lambda case: case.models[1].feature_masses(0), "M′ BQ K"),
        (lambda case: case.model.indexing, "Q"),
        (lambda case: case.model_class.modulation.rows, "B"),
        (lambda case: case.model_class.is_blackwell_reducible(), "𝒦"),
        (lambda case: case.model == case.other, "M′ Q B K"),
    ],
)
def test_each_part_is_noted_and_no_other(case, read, parts):
    reading = Reading()
    read(reading.watch(case))
    assert reading.parts == set(parts.split())


def test_the_parts_of_a_body_that_runs_later_count(case):
    def agree(case):
        return feature_equivalent(case.model, case.other, [0])

    assert parts_read([agree], case) == {"M′", "BQ", "K"}
    assert parts_read([lambda case: equal(1, 1), lambda case: fact(True)], case) == set()


def test_a_hidden_part_cannot_be_read_by_catching_the_error(case):
    with pytest.raises(Hidden, match="it reads K"), Reading({"K"}) as reading:
        with suppress(Exception):
            reading.watch(case).model.mixing  # noqa: B018
        raise KeyError
    with reading:
        assert reading.watch(case).model.masses(0) is case.model.masses(0)


def test_a_result_is_recalled_just_where_the_parts_read_are_the_same():
    memory = Memory()
    memory.keep({"A": 1, "τ": 1}, {"A"}, "of A")
    memory.keep({"A": 2}, {"A", "𝔊"}, "with 𝔊 missing")
    assert memory.recall({"A": 1, "τ": 2}) == "of A"
    assert memory.recall({"A": 2, "τ": 1}) == "with 𝔊 missing"
    assert memory.recall({"A": 2, "𝔊": None}) is memory.recall({"A": 3, "τ": 1}) is None
