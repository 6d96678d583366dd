"""Theorem 4 and Corollary 1, tested on the conditions of a design."""

from dataclasses import replace

import pytest

from cmm_props import InputError, check, extrapolate
from cmm_props.claims.corollary_1 import COR1
from cmm_props.claims.theorem_4 import THM4
from cmm_props.families import registry

SCREEN = ["ctrl", "A", "B", "C", "A+B", "D+E"]


@pytest.mark.parametrize(("claim", "family"), [("thm4", "finite"), ("cor1", "gaussian")])
def test_the_claims_hold(claim, family):
    (result,) = check(claim, family=family, design=SCREEN, examples=30)
    assert (result.status, result.grade) == ("holds", "exact")
    assert result.regions["unseen-target"] >= 5


def test_without_the_hull_the_search_fails_at_a_target_that_is_outside():
    answer = extrapolate(SCREEN, ["A+C", "A+D"])
    (result,) = check(THM4.without("hull"), family="tilt", design=answer)
    assert result.status == "refuted"
    assert result.witness["case"]["attributes"]["labels"] == [*SCREEN, "A+C", "A+D"]


def test_corollary_1_needs_its_form_on_a_design_too():
    (result,) = check(COR1.without("interaction-form"), family="tilt", design=SCREEN)
    assert result.status == "refuted"


def test_a_design_that_determines_nothing_is_vacuous():
    (result,) = check("thm4", family="tilt", design=["ctrl", "A+B"], dim=1, examples=30)
    assert (result.status, result.regions) == ("vacuous", {"unseen-target": 0})


def test_a_builder_that_ignores_the_design_is_refused(monkeypatch):
    real = registry.builder_for

    def ignoring(kind, family):
        return lambda choices, request: real(kind, family)(choices, replace(request, design=None))

    monkeypatch.setattr(registry, "builder_for", ignoring)
    with pytest.raises(InputError, match="'tilt' cannot draw on a design"):
        check("thm4", family="tilt", design=SCREEN)


@pytest.mark.parametrize(
    ("claim", "design", "options", "message"),
    [
        ("thm2", SCREEN, {}, "Theorem 4 and Corollary 1, not to 'transport'"),
        ("cor1", ["A", "B"], {}, "needs the control"),
        ("cor1", ["ctrl", "A=2"], {}, "has doses"),
        ("cor1", SCREEN, {"attributes": 4}, "1 to 3 factors of this design, not 4"),
        ("thm4", [], {}, "no conditions"),
    ],
)
def test_refusals(claim, design, options, message):
    with pytest.raises(InputError, match=message):
        check(claim, design=design, **options)
