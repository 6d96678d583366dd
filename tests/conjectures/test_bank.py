"""The bank: conjectures that a model wrote from the paper and the manual, without sight of the
builders. The answers are model-labelled, in the docstrings, and are taken off before the search.

`benchmarks/conjectures.py` runs all of them, over many seeds.
"""

from dataclasses import replace
from pathlib import Path

import pytest

from cmm_props import Witness, check, verify
from cmm_props.claims.loading import load_file

BANK = {
    id: (claim, path)
    for path in sorted((Path(__file__).parent / "bank").glob("*.py"))
    for id, claim in load_file(path).items()
}
TRUE, FALSE = (
    [id for id, (claim, _) in BANK.items() if claim.summary.startswith(word)]
    for word in ("True", "False")
)
FAST_TRANSITIONS = ["invertible-contrasts-unmix", "any-k-sparse-shifts-unmix"]
"""Most that bound τ take 10 to 60 s. tests/solving runs some more, on one stage."""


def sample(ids, quick, slow):
    """Every so many, so that no conjecture is chosen for being easy."""
    ids = [id for id in ids if not BANK[id][1].stem.startswith("transitions")]
    more = [
        pytest.param(id, marks=pytest.mark.slow) for id in ids[::slow] if id not in ids[::quick]
    ]
    return [*ids[::quick], *more]


def test_each_has_its_answer_and_the_bank_is_broad():
    assert len(BANK) == sum(len(load_file(path)) for path in {path for _, path in BANK.values()})
    assert len(TRUE) + len(FALSE) == len(BANK)
    assert (len(FALSE) >= 40, len(TRUE) >= 20) == (True, True)
    claims = [claim for claim, _ in BANK.values()]
    assert {claim.expected for claim in claims} == {"holds"}
    assert len({claim.kind for claim in claims}) >= 6
    assert len({family for claim in claims for family in claim.families}) >= 10


@pytest.mark.parametrize("id", [*sample(FALSE, 15, 5), *FAST_TRANSITIONS])
def test_a_false_conjecture_is_refuted(id):
    claim, path = BANK[id]
    found = [result for result in check(replace(claim, summary="")) if result.status == "refuted"]
    assert found
    assert all(verify(Witness.from_json(result.witness), load=path).valid for result in found)


@pytest.mark.parametrize("id", sample(TRUE, 15, 5))
def test_a_true_conjecture_holds(id):
    results = check(replace(BANK[id][0], summary=""), examples=30, effort=0.02)
    assert {result.status for result in results} == {"holds"}
