"""`identify` on classes whose answers are known, one of each kind of reasoning."""

# ruff: noqa: RUF012

import runpy
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from random import Random

import numpy as np
import pytest

from cmm_props import identify, verify
from cmm_props.arithmetic.base import Undecidable
from cmm_props.conjectures import any_of, equal, positive
from cmm_props.identification import proofs
from cmm_props.identification.deciding import Decision
from cmm_props.identification.problems import Problem
from cmm_props.parametric import (
    Parametric,
    Positive,
    Probability,
    Real,
    Simplex,
    categorical,
    exp,
    gaussian,
    log,
    sqrt,
)
from cmm_props.parametric.declarations import declaration

YES, NO, LOCAL = "identifiable", "not-identifiable", "locally-identifiable"
BANK = [
    row
    for file in sorted(Path(__file__).with_name("bank").glob("*.py"))
    for row in runpy.run_path(str(file))["ANSWERS"]
]
LEFT_OPEN = ("SharedVariance", "Davidson")
"""These are identifiable, and `identify` shows that only locally."""


def declared(features, constraints=None, **body):
    more = {"constraints": constraints} if constraints else {}
    return type("Declared", (Parametric,), {"features": features, **more, **body})


def floats(nested):
    if isinstance(nested, list | tuple | np.ndarray):
        return [x for part in nested for x in floats(part)]
    return [float(nested)]


def assert_is_a_second_model(found, observed):
    """By the class's own methods, in floats, and then by the witness."""
    model, other = found.pair
    assert model != other
    for a in observed:
        assert np.allclose(floats(model.features(a)), floats(other.features(a)), rtol=1e-12)
    assert verify(found.witness.to_json()).valid


@pytest.mark.parametrize(
    ("cls", "asked", "status", "dimension", "determined"),
    [pytest.param(*row, marks=[pytest.mark.slow] * (i % 12 != 3)) for i, row in enumerate(BANK)][
        ::3
    ],
)
def test_a_sample_of_the_bank(cls, asked, status, dimension, determined):
    found = identify(cls, **asked)
    assert found.dimension == dimension
    if cls.__name__ not in LEFT_OPEN or found.status != LOCAL:
        assert (found.status, {a: found.determined[a] for a in determined}) == (status, determined)
    if found.status == NO:
        assert_is_a_second_model(found, asked.get("observed", cls.observed))


def moving_average(m, a):
    return [m.v * (1 + m.t**2), m.v * m.t]


def two_decays(m, t):
    return m.a @ exp(-m.k * t)


def moments(m, j):
    return sum(m.w * m.p**j)


DECAYS = {"a": Positive(2), "k": Positive(2), "observed": range(5)}
COINS = {"w": Simplex(3), "p": Probability(3), "observed": range(1, 6)}
ON_A_SPHERE = (lambda m, a: m.s * m.u, lambda m: equal(m.u @ m.u, 1))
ON_A_FACE = (lambda m, a: [m.x**2, m.p * m.x], lambda m: equal(m.p, 0))
ANSWERS = {
    "a real cube root": (declared(lambda m, a: m.x**3, x=Real()), {}, YES),
    "two square roots": (declared(lambda m, a: m.x**2, x=Real()), {}, NO),
    "a positive root": (declared(lambda m, a: m.x**2, x=Positive()), {}, YES),
    "monotone": (declared(lambda m, a: m.x**3 + m.x, x=Real()), {}, YES),
    "a narrow fold": (declared(lambda m, a: m.x**3 - m.x / 400, x=Real()), {}, NO),
    "a far fold": (declared(lambda m, a: (m.x - 500) ** 2, x=Positive()), {}, NO),
    "a reciprocal": (declared(moving_average, t=Real(), v=Positive()), {}, NO),
    "invertible": (
        declared(moving_average, lambda m: positive(1 - m.t**2), t=Real(), v=Positive()),
        {},
        YES,
    ),
    "labels": (declared(moments, **COINS), {}, NO),
    "relabelled": (declared(moments, **COINS), {"relabel": ["w", "p"]}, YES),
    "ordered": (declared(moments, lambda m: positive(np.diff(m.p)), **COINS), {}, YES),
    "swapped decays": (declared(two_decays, **DECAYS), {}, NO),
    "relabelled decays": (declared(two_decays, **DECAYS), {"relabel": ["a", "k"]}, YES),
    "logarithms": (
        declared(lambda m, a: log(m.x) + log(m.y), x=Positive(), y=Positive()),
        {"of": lambda m: m.x * m.y},
        YES,
    ),
    "a length": (declared(*ON_A_SPHERE, u=Real(2), s=Positive()), {}, YES),
    "a signed length": (declared(*ON_A_SPHERE, u=Real(2), s=Real()), {}, NO),
    "on a face": (declared(*ON_A_FACE, p=Probability(closed=True), x=Real()), {}, NO),
    "positive on a face": (declared(*ON_A_FACE, p=Positive(closed=True), x=Positive()), {}, YES),
    "an anchor": (
        declared(
            lambda m, a: m.w[0] * m.w[1], lambda m: equal(m.w[2], 0), w=Simplex(3, closed=True)
        ),
        {},
        NO,
    ),
    "flat far off": (declared(lambda m, a: m.x - sqrt((m.x - 50) ** 2), x=Real()), {}, NO),
    "two branches": (
        declared(lambda m, a: sum(m.x), lambda m: any_of(equal(x, 0) for x in m.x), x=Real(2)),
        {},
        NO,
    ),
}


@pytest.mark.parametrize("name", ANSWERS)
def test_domains_constraints_and_functions_count(name):
    cls, asked, status = ANSWERS[name]
    found = identify(cls, **asked)
    assert found.status == status
    assert found.chance <= 2e-3
    if status == NO:
        assert_is_a_second_model(found, cls.observed)


FALSE = [
    *(row[:2] for row in BANK if row[2] == NO),
    *(x[:2] for x in ANSWERS.values() if x[2] == NO),
]


@pytest.mark.slow
@pytest.mark.parametrize(("cls", "asked"), FALSE)
def test_no_proof_shows_what_is_false(cls, asked):
    """In `identify` the search comes first, and would hide an unsound proof."""
    problem = Problem(declaration(cls), **asked)
    decision = Decision(problem, seed=1, effort=1)
    proof = proofs.by_groebner(problem, decision.local, [problem.main], decision.rng, 0.3)
    assert not proof.determined
    with suppress(Undecidable):
        if problem.count <= 3:
            assert None not in proofs.by_z3(problem, problem.main, decision.rng, 0.2)


class Sources(Parametric):
    G = Real(2, 2)
    v = Positive(3, 2)
    observed = [0]
    unseen = [1, 2]

    def concepts(self, a):
        return gaussian(0, np.diag(self.v[a]))

    def mixing(self):
        return self.G


def test_a_cmm_gets_its_transition_and_what_to_add():
    found = identify(Sources, up_to="scaled-permutation")
    model, other = found.pair
    assert (found.status, found.determined, found.add) == (NO, {1: False, 2: False}, [1])
    tau = found.tau(np.eye(2)).T
    assert np.allclose(model.G.astype(float) @ tau, other.G.astype(float))
    assert np.count_nonzero(tau) > 2
    assert identify(Sources, up_to="linear").status == YES
    assert "τ = " in str(found) and "<table>" in found._repr_html_()


@pytest.mark.parametrize(("last", "status"), [(4, NO), (5, YES)])
def test_a_special_member_differs_from_the_generic(last, status):
    member = Sources(G=[[1, 2], [3, -1]], v=[[1, 2], [2, last], [1, 1]])
    found = identify(Sources, up_to="scaled-permutation", observed=[0, 1], at=member)
    assert found.status == status
    assert status == YES or found.pair[0] == member


def test_a_finite_cmm_is_not_pinned_by_two_documents():
    class Topics(Parametric):
        K = Simplex(2, 3)
        q = Simplex(2, 2)
        observed = [0, 1]

        def concepts(self, a):
            return categorical(self.q[a])

        def mixing(self):
            return self.K

    assert identify(Topics, up_to="permutation").status == NO


def test_the_rank_alone_never_says_determined():
    signs = declared(lambda m, a: (m.u @ a) ** 2, u=Real(2), observed=[(1, 0), (0, 1)])
    asked = {"unseen": [(1, 1), (2, 0)]}
    local = identify(signs, effort=0, **asked)
    assert (local.status, local.determined) == (LOCAL, {(1, 1): None, (2, 0): None})
    assert identify(signs, **asked).determined == {(1, 1): False, (2, 0): True}


@pytest.mark.parametrize("effort", [1e-5, 1e-3, 1e-2])
def test_running_out_is_never_wrong(effort):
    cls = declared(moments, **COINS)
    assert identify(cls, effort=effort).status != YES
    assert identify(cls, relabel=["w", "p"], effort=effort).status != NO


def test_a_twin_that_only_some_truths_have_is_counted():
    found = identify(declared(lambda m, a: m.x**3 - m.x * Fraction(1, 2), x=Real()))
    assert found.status == NO and "random truths tried" in found.reason


def test_an_overdetermined_family_with_exp_is_enclosed():
    cls = declared(lambda m, t: m.a * exp(m.b + m.c * t), a=Positive(), b=Real(), c=Real())
    found = identify(cls, observed=range(4))
    assert (found.status, found.parameters) == (NO, {"a": False, "b": False, "c": True})
    checked = verify(found.witness)
    assert checked.to_json()["grade"] == "probable"
    assert "random points" in found.reason and "random points" in checked.reason
    assert_is_a_second_model(found, range(4))


def test_z3_is_not_asked_about_an_interior_that_the_class_never_enters():
    cls = declared(
        lambda m, a: [m.x**2, *m.p],
        lambda m: equal(m.p[0] * m.p[1], 0),
        p=Positive(2, closed=True),
        x=Real(),
    )
    problem = Problem(declaration(cls))
    assert next(proofs.by_z3(problem, problem.main, Random(0), 5)) is not None


@pytest.mark.parametrize("tiny", [lambda: Fraction(1, 10**250), lambda: exp(-700)])
def test_a_tiny_term_beside_exp_is_not_taken_for_zero(tiny):
    class Faint(Parametric):
        a, b, unused = Real(), Real(), Real()

        def features(self, attribute):
            return [exp(self.a + self.b), exp(self.a + self.b) + tiny() * self.a]

    found = identify(Faint, effort=0.2)
    assert found.dimension == 1
    assert [name for name, x in found.parameters.items() if x is False] == ["unused"]
