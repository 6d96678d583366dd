"""A declared class as a family: `check`, `refute`, `audit` and `prove` on claims about it."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from flint import fmpq

from cmm_props import Diffeomorphism, InputError, audit, check, export, prove, refute, verify
from cmm_props.claims.loading import resolve
from cmm_props.cli import main
from cmm_props.conjectures import (
    Extrapolation,
    Pair,
    Transport,
    absolute,
    any_of,
    at_most,
    conjecture,
    equal,
    fact,
    feature_equivalent,
    in_group,
    negation,
    positive,
    premise,
)
from cmm_props.families.registry import families
from cmm_props.model.choices import Choices, SeededSource
from cmm_props.parametric import (
    Parametric,
    Positive,
    Real,
    Simplex,
    categorical,
    exp,
    gaussian,
    linear_gaussian,
)
from cmm_props.properties.judging import certify
from cmm_props.runner.cells import select
from cmm_props.runner.options import Options

PAPERS = Path(__file__).parents[2] / "examples" / "papers"
SAME = "feature-equivalent"


class Dose(Parametric):
    dose, slope = Positive(closed=True), Real()

    def features(self, a):
        return [self.dose, self.dose * self.slope]


class Area(Parametric):
    side = Positive()

    def features(self, a):
        return self.side**2


class Signed(Parametric):
    x = Real()

    def features(self, a):
        return self.x**2


class Logistic(Parametric):
    skill, hardness = Real(2), Real(2)
    observed, unseen = ((0, 0), (0, 1), (1, 1)), ((1, 0),)

    def features(self, a):
        return 1 / (1 + exp(self.hardness[a[1]] - self.skill[a[0]]))


class Scales(Parametric):
    G, v = Real(2, 2), Positive(2)
    observed = ("before", "after")

    def concepts(self, a):
        return gaussian(0, np.diag(self.v if a == "after" else [1, 1]))

    def mixing(self):
        return self.G


class Round(Scales):
    observed = ("before",)


class Shifts(Parametric):
    G, w, shift = Real(2, 2), Real(), Real(2)
    observed, unseen = ((0, 0), (1, 0), (0, 1)), ((1, 1),)

    def concepts(self, a):
        return linear_gaussian([[0, 0], [self.w, 0]], [1, 1], self.shift * a)

    def mixing(self):
        return self.G


class Odds(Parametric):
    r, K = Positive(), Simplex(2, 2)
    observed, unseen = (0, 1), (2,)

    def concepts(self, a):
        return categorical(np.array([1, self.r**a]) / (1 + self.r**a))

    def mixing(self):
        return self.K


def claim(cls, premises, conclusion, kind=Pair):
    named = [x if isinstance(x, str) else premise(f"p{i}")(x) for i, x in enumerate(premises)]
    return conjecture(kind, named, families=[cls], id="mine")(conclusion)


def same(name):
    return lambda case: equal(getattr(case.model, name), getattr(case.other, name))


def extrapolates(case):
    return feature_equivalent(case.model, case.other, case.extended)


def affine(case):
    return in_group(case.tau, "affine")


def unlike(case):
    return negation(equal(*case.model.v))


def monomial(case):
    return in_group(case.tau, "scaled-permutation")


NEEDS_ITS_LAST = {
    "a closed domain": claim(Dose, [SAME, lambda c: positive(c.model.dose)], same("slope")),
    "a sign": claim(Signed, [SAME, lambda c: at_most(0, c.model.x * c.other.x)], same("x")),
    "irrational members": claim(
        Signed, [lambda c: equal(c.model.x**2, 2), SAME], lambda c: equal(c.other.x**4, 4)
    ),
    "exp": claim(Logistic, [SAME], extrapolates),
    "a tie": claim(Scales, ["laws-transported", affine, unlike], monomial, Transport),
    "permutations": claim(
        Odds, ["laws-transported", "mixing-related"], extrapolates, Extrapolation
    ),
    "arrays": claim(
        Odds, [lambda c: at_most(c.model.K, Fraction(1, 2))], lambda c: equal(*c.model.K)
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", NEEDS_ITS_LAST)
def test_a_theorem_is_proved_and_refuted_without_its_last_premise(name, tmp_path):
    stated = NEEDS_ITS_LAST[name]
    assert prove(stated).status == "proved"
    found = prove(stated, stated.premises[-1].id)
    assert found.status == "refuted" and verify(found.witness).valid
    found.witness.save(tmp_path / "w.json")
    assert type(found.witness).load(tmp_path / "w.json").case == found.witness.case


def catches(case):
    try:
        return fact(bool(case.model.side != 1234567))
    except InputError:
        return fact(True)


def asks_the_type(case):
    return fact(not (isinstance(case.model.side, fmpq) and case.model.side == 1234567))


def is_identity(case):
    return fact(case.tau == Diffeomorphism(2))


def is_fractional_or_one(case):
    return any_of(fact(getattr(case.model.side, "q", 1) > 1), equal(case.model.side, 1))


NOT_PROVED = {
    "no value": (claim(Dose, [SAME], lambda c: equal(c.model.dose / c.other.dose, 1)), "no proof"),
    "contradiction": (claim(Area, [lambda c: positive(-c.model.side)], same("side")), "contradict"),
    "unmet filter": (claim(Area, [SAME, lambda c: fact(c.model.side < 0)], same("side")), "meets"),
    "fact": (claim(Area, [SAME], lambda c: fact(c.model.side != 1234567)), "branch"),
    "caught error": (claim(Area, [SAME], catches), "catches"),
    "type": (claim(Area, [SAME], asks_the_type), "isinstance"),
    "τ as a value": (claim(Scales, [affine, is_identity], same("v"), Transport), "No "),
    "another meaning": (
        claim(Area, [is_fractional_or_one], lambda c: equal(c.model.side, 1)),
        "of unknowns",
    ),
    "any τ": (claim(Scales, ["laws-transported", unlike], monomial, Transport), "affine"),
    "singular G": (claim(Scales, ["mixing-related"], affine, Transport), "affine"),
}


@pytest.mark.parametrize("name", NOT_PROVED)
def test_a_proof_has_no_small_print(name):
    stated, why = NOT_PROVED[name]
    found = prove(stated)
    assert found.status != "proved" and found.source is None
    assert found.status == "refuted" or why in found.reason


def test_injective_mixings_make_tau_affine():
    stated = claim(Scales, ["blackwell", "mixing-related"], affine, Transport)
    assert prove(stated).status == "proved"


def test_a_twist_is_drawn_where_no_premise_makes_tau_affine():
    found = refute(claim(Round, ["laws-transported"], affine, Transport))
    assert "twist" in found.witness.case.tau.kinds() and verify(found.witness).valid


def test_a_counterexample_may_be_far_from_any_draw():
    found = refute(claim(Area, [SAME], lambda c: negation(equal(c.model.side, 1234567))))
    assert found.witness.case.other.side == 1234567


def test_an_equation_of_the_user_is_solved():
    ratio = lambda c: equal(7 * c.model.dose, 3 * c.model.slope**2 + 11)  # noqa: E731
    (result,) = check(claim(Dose, [SAME, ratio], same("slope")), examples=40, effort=0)
    assert result.status == "holds" and result.cases >= 40


def test_a_case_has_the_attributes_of_its_class():
    case = refute(claim(Logistic, [SAME], same("skill"))).witness.case
    assert case.observed == Logistic.observed and case.extended[-1] == (1, 0)
    assert "Logistic" not in families()


def test_audit_tells_which_premise_is_needed():
    small = lambda c: at_most(absolute(c.model.slope), Fraction(1, 2))  # noqa: E731
    stated = claim(Dose, [SAME, small, lambda c: positive(c.model.dose)], same("slope"))
    rows = audit(stated, examples=10, effort=0.2)
    assert [row["status"] for row in rows] == ["needed", "not-found", "needed"]


def test_audit_solves_for_cases_that_break_a_premise():
    untied = lambda c: negation(equal(c.model.side, Fraction(17, 13)))  # noqa: E731
    implied = lambda c: positive(c.model.side)  # noqa: E731
    rows = audit(
        claim(Area, [untied, implied], lambda c: positive(c.other.side)), examples=20, effort=0.1
    )
    assert [row["status"] for row in rows] == ["not-found", "untested"]


def test_a_witness_of_members_is_exported_to_lean():
    unread = lambda c: fact(c.model.slope != 77)  # noqa: E731
    witness = refute(claim(Dose, [SAME, unread], same("slope"))).witness
    with pytest.warns(UserWarning) as told:
        source = export(witness, "lean")
    assert "the premise p1" in str(told[-1].message)
    assert "premise2 witness ∧ ¬ conclusion witness" in source and "premise3" not in source


def test_a_witness_must_be_of_the_class():
    ours = claim(Scales, [SAME], extrapolates)
    elsewhere = refute(ours.edited("mine", families=["gaussian"])).witness
    assert verify(elsewhere).valid
    forged = type(elsewhere)("mine", (), "Scales", elsewhere.case, stated=ours)
    assert not verify(forged).valid


@pytest.mark.slow
@pytest.mark.parametrize(
    ("theorem", "cls"), [("thm1", Odds), ("thm2", Shifts), ("thm3", Odds), ("thm4", Shifts)]
)
def test_the_theorems_of_the_paper_hold_of_a_declared_cmm(theorem, cls):
    (result,) = check(theorem, family=cls, examples=30)
    assert result.status == "holds"


def test_theorem_2_is_tried_with_both_sides_true_and_both_false():
    (cell,) = select(["thm2"], [Odds])
    request = Options().request(cell.claim)
    cases = [cell.builder(Choices(SeededSource(seed)), request) for seed in range(16)]
    assert {certify(cell.claim, case).side("(i)").truth for case in cases} == {True, False}


def test_a_theorem_that_does_not_apply_says_why():
    for theorem, cls, why in (("thm1", Area, "no concepts"), ("thm4", Scales, "no unseen")):
        with pytest.raises(InputError, match=why):
            check(theorem, family=cls)


def test_a_class_past_the_limit_is_refused():
    class Large(Parametric):
        x = Real(61)

        def features(self, a):
            return self.x

    with pytest.raises(InputError, match="limit"):
        check(claim(Large, [SAME], same("x")))


def test_the_command_writes_the_proof_or_the_counterexample(tmp_path, capsys):
    file, lean, saved = str(PAPERS / "equal_variances.py"), tmp_path / "p.lean", tmp_path / "w.json"
    assert main(["prove", file, "--out", str(lean), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["status"] == "proved"
    statement = lean.read_text("utf-8").rpartition("theorem proved")[2]
    assert "w_0 * w_1 = 0" in statement and "precision'_0 = precision'_1" in statement
    assert main(["prove", file, "--drop", "acyclic", "--out", str(saved)]) == 0
    assert main(["verify", str(saved), "--load", file]) == 0


@pytest.mark.slow
@pytest.mark.parametrize("file", sorted(x.name for x in PAPERS.glob("*.py")))
def test_each_port_is_proved_and_needs_what_it_says(file):
    stated = resolve(str(PAPERS / file))
    assert prove(stated).source is not None
    for part in stated.premises:
        expected = "proved" if (file, part.id) == ("softmax.py", "diverse") else "refuted"
        assert prove(stated, part.id).status == expected
