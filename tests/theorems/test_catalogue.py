"""One test for each claim and family. `-k thm2` selects a claim, and `-k tilt` a family."""

import pytest

from cmm_props.search.cells import select

CELLS = [(cell.claim.id, cell.family.id) for cell in select(everything=True)]


@pytest.mark.parametrize(("claim", "family"), CELLS)
def test_claim(claim, family, cmm_check):
    (result,) = cmm_check(claim, family=family)
    assert result.status == result.expected
