"""`cmm-props prove`: proofs, refutations, and the honest `unknown`."""

import json
import shlex
import signal
from fractions import Fraction
from numbers import Rational

import pytest
from flint import fmpq

from cmm_props import Claim, InputError, premise, prove
from cmm_props.arithmetic import statements as s
from cmm_props.arithmetic.base import Undecidable
from cmm_props.claims.catalogue import claim_named
from cmm_props.cli import main
from cmm_props.conjectures import feature_equivalent
from cmm_props.model.cases.kinds import AffineExtrapolation, Interaction, Pair, Transport
from cmm_props.smt.instances import Size
from cmm_props.smt.prover import Prover
from cmm_props.smt.solver import Solver


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: (main(shlex.split(line)), *capsys.readouterr())


@pytest.mark.parametrize(
    ("claim", "concepts", "attributes"),
    [
        ("prop1", 3, 1),
        ("thm1", 3, 2),
        ("thm1-covering", 2, 2),
        ("thm2", 4, 4),
        ("thm3", 3, 3),
        ("thm4", 2, 2),
        ("cor1", 3, 2),
        ("unrestricted-indexing", 2, 1),
        pytest.param("thm2", 8, 8, marks=pytest.mark.slow),
        pytest.param("thm4", 3, 3, marks=pytest.mark.slow),
        pytest.param("cor1", 3, 3, marks=pytest.mark.slow),
    ],
)
def test_the_theorems_are_proved(claim, concepts, attributes):
    proof = prove(claim, concepts=concepts, attributes=attributes)
    assert (proof.status, proof.witness) == ("proved", None)
    assert proof.scope.startswith(f"{concepts} concepts")


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "thm2-no-anchor",
        "thm2-no-jacobian",
        "thm4 --drop hull",
        "unrestricted-indexing --concepts 2 --attributes 2",
        "thm4-linear-span --concepts 2",
        "prop1 --drop group --attributes 1",
        "thm1 --drop blackwell",
        "thm1 --drop common-support --concepts 2",
        "thm1-covering --drop dominated --concepts 2",
        "thm3 --drop blackwell",
        "thm3 --drop mixing-related",
        "cor1 --drop blackwell --concepts 2 --attributes 2",
        "cor1 --drop contains-empty --drop downward-closed --concepts 2 --attributes 1",
    ],
)
def test_a_model_becomes_a_witness_that_verifies(run, line):
    status, out, _ = run(f"prove {line} --out witness.json --json")
    assert (status, json.loads(out)["status"]) == (0, "refuted")
    assert run("verify witness.json")[0] == 0


def mass(case):
    return case.model.masses(0)[0]


def conjecture(conclusion, *premises, kind=Pair):
    return Claim(id="mine", kind=kind, premises=premises, conclusion=conclusion)


def test_contradictory_premises_prove_nothing():
    impossible = premise("impossible")(lambda case: s.positive(mass(case) * mass(case) - 1))
    proof = prove(conjecture(lambda case: s.fact(False), impossible), concepts=2, attributes=1)
    assert proof.status == "unknown"
    assert "no case in this scope meets the premises" in proof.reason


def test_a_conclusion_that_never_has_a_meaning_is_not_proved():
    zero = premise("zero")(lambda case: s.equal(mass(case), 0))
    claim = conjecture(lambda case: s.equal(1 / mass(case), 2 / mass(case)), zero)
    proof = prove(claim, concepts=2, attributes=1)
    assert proof.status == "unknown"
    assert "divides by zero" in proof.reason


def test_a_model_that_divides_by_zero_hides_no_counterexample():
    def conclusion(case):
        x, y = mass(case), case.other.masses(0)[0]
        return s.positive((x * 100 - 1) / (x * y))

    assert prove(conjecture(conclusion), concepts=2, attributes=1).status == "refuted"


def test_a_premise_may_assume_those_before_it():
    first = premise("first")(lambda case: s.fact(case.observed[0] == case.anchor))
    claim = conjecture(
        lambda case: s.fact(case.anchor in case.observed), "observed-nonempty", first
    )
    assert prove(claim, concepts=1, attributes=2).status == "proved"


@pytest.mark.parametrize(
    "fields",
    [
        {"kind": Interaction, "conclusion": lambda case: s.fact(bool(case.observed))},
        {"kind": Pair, "symmetric": True, "conclusion": lambda case: s.fact(bool(case.extended))},
        {
            "kind": Pair,
            "premises": ["group-of-automorphisms"],
            "conclusion": lambda case: s.fact(case.group is None),
        },
        {
            "kind": AffineExtrapolation,
            "premises": [premise("shared-phi")(lambda case: s.fact(True))],
            "conclusion": lambda case: s.equal(case.phi, case.other_phi),
        },
    ],
    ids=["empty-observed", "extended", "group", "borrowed-id"],
)
def test_a_conjecture_meets_every_choice_that_its_premises_allow(fields):
    assert prove(Claim(id="mine", **fields), concepts=2, attributes=1).status == "refuted"


def test_a_hull_of_unknowns_may_be_the_conclusion():
    def inside(hull):
        return lambda case: s.in_hull(case.other.masses(0), case.model.mixing.rows, hull)

    sizes = {"concepts": 2, "attributes": 1}
    full = premise("full")(lambda case: s.has_rank(case.model.mixing.rows, 2))
    assert prove(conjecture(inside("affine"), full), **sizes).status == "proved"
    assert prove(conjecture(inside("convex"), full), **sizes).status == "refuted"


def test_an_error_in_a_file_is_given_with_its_line(run, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from cmm_props.conjectures import *\n"
        "@conjecture(Pair)\n"
        "def mine(case): return positive(case.model.masses(0)[7])\n"
    )
    status, _, error = run("prove mine.py")
    assert status == 2
    assert "mine.py, line 3: IndexError" in error


@pytest.mark.parametrize(
    ("conclusion", "reason"),
    [
        (lambda case: s.positive(mass(case) ** 1000), "a power above"),
        (lambda case: s.positive(case.model.log_density(0, 0) * 10**12), "a degree above"),
        (lambda case: s.has_rank(case.model.mixing.rows, 5), "the time limit"),
    ],
)
def test_a_huge_formula_is_given_up(conclusion, reason):
    proof = prove(conjecture(conclusion), concepts=5, attributes=1, features=80, timeout=0.5)
    assert proof.status == "unknown"
    assert reason in proof.reason


def test_an_irrational_counterexample_is_unknown():
    claim = conjecture(lambda case: s.negation(s.equal(2 * mass(case) ** 2, 1)))
    proof = prove(claim, concepts=2, attributes=1)
    assert proof.status == "unknown"
    assert "irrational" in proof.reason


def test_an_irrational_model_is_tried_again_on_a_grid():
    def off_circle(case):
        x, y = mass(case), case.other.masses(0)[0]
        return s.negation(s.all_of(s.equal(x * x + y * y, 1), s.positive(x * y)))

    proof = prove(conjecture(off_circle), concepts=2, attributes=1)
    assert proof.status == "refuted"


def test_relabelling_is_used_only_where_it_is_declared():
    """Of the two 3-cycles, symmetry would look at only one."""
    claim = conjecture(lambda case: s.fact(case.tau.images != (2, 0, 1)), kind=Transport)
    assert prove(claim, attributes=1).status == "refuted"
    assert "relabelling" not in prove(claim, attributes=1).scope
    assert "up to relabelling" in prove("thm2", attributes=1).scope
    assert not claim_named("thm2").edited("mine", conclusion=claim.conclusion).symmetric


@pytest.mark.parametrize(
    ("conclusion", "cause"),
    [
        (lambda case: s.fact(bool(mass(case) == 0)), "branches on a number"),
        (lambda case: s.positive(max(case.model.masses(0))), "branches on a number"),
        (lambda case: s.computed(lambda ar: s.positive(ar.exp(mass(case)))), "uses exp"),
        (lambda case: s.positive(mass(case) ** 0.5), "to the power 0.5"),
        (lambda case: s.positive(2 ** mass(case)), "unknown in an exponent"),
        (lambda case: s.positive(round(mass(case))), "branches on a number"),
        (lambda case: s.fact(len({str(m.masses(0)) for m in case.models}) == 2), "into text"),
        (lambda case: s.fact(f"{mass(case)}" != "1/2"), "into text"),
        (lambda case: s.fact(not isinstance(mass(case), fmpq)), "the type of a number"),
        (lambda case: s.fact(not isinstance(2 * mass(case), Rational)), "the type of a number"),
        (lambda case: case.model_class.is_blackwell_reducible(), "assumed, but not tested"),
    ],
)
def test_what_is_not_polynomial_is_named(conclusion, cause):
    with pytest.raises(InputError, match=f"the conclusion is not polynomial: .*{cause}"):
        prove(conjecture(conclusion), concepts=2, attributes=1)


@pytest.mark.parametrize("two", [2, fmpq(2), Fraction(2)])
def test_any_rational_may_stand_before_an_unknown(two):
    claim = conjecture(lambda case: s.positive(two + two * mass(case) + two / (two - mass(case))))
    assert prove(claim, concepts=2, attributes=1).status == "proved"


def test_running_out_of_time_is_unknown(run):
    status, out, _ = run("prove thm2 --concepts 20 --attributes 20 --timeout 0.2 --json")
    assert (status, json.loads(out)["status"]) == (1, "unknown")


def test_the_time_limit_holds_while_a_formula_is_built():
    def endless(case):
        while True:
            pass

    proof = prove(conjecture(endless), timeout=0.2)
    assert (proof.status, proof.reason) == ("unknown", "the time limit ran out")


def test_an_interrupt_is_not_swallowed(run, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import os, signal, time\n"
        "from cmm_props.conjectures import *\n"
        "@conjecture(Pair)\n"
        "def mine(case): return fact(os.kill(os.getppid(), signal.SIGINT) or time.sleep(600))\n"
    )
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert run("prove mine.py") == (1, "", "cmm-props: interrupted\n")
    finally:
        signal.signal(signal.SIGINT, before)


def test_a_witness_is_reduced():
    witness = prove("thm2-no-anchor", concepts=4, attributes=3).witness
    assert list(witness.case.size().values())[:2] == [2, 1]
    assert witness.minimality == "locally-minimal"


def test_b_and_q_are_freed_for_a_claim_that_reads_them():
    same = premise("same")(lambda case: s.equal(case.model.masses(0), case.other.masses(0)))
    claim = conjecture(lambda case: s.equal(case.model.indexing, case.other.indexing), same)
    assert prove(claim, concepts=2, attributes=1).status == "refuted"


@pytest.mark.parametrize(
    ("conclusion", "part"),
    [
        (lambda case: s.fact(len(case.model.modulation.rows) < 99), "B"),
        (lambda case: s.fact(len(case.models[1].indexing[0]) < 99), "Q"),
        (lambda case: s.fact(len(case.model_class.mixings.listed or ()) < 99), "𝒦"),
        (lambda case: s.fact(len(case.model_class.indexings.listed or ()) < 99), "𝒬"),
        (lambda case: s.fact(case.attributes.phi != (("rare",),)), "φ"),
    ],
)
def test_nothing_is_proved_of_a_part_that_is_fixed(conclusion, part):
    with pytest.raises(Undecidable, match=f"reads {part},"):
        Prover(conjecture(conclusion), Size(2, 1, 2), Solver(60)).counterexample()


def test_a_conjecture_about_laws_and_mixings_is_still_proved():
    claim = conjecture(
        lambda case: feature_equivalent(case.model, case.other, case.observed),
        *("in-class", "dominated", "mixing-related", "laws-transported"),
        kind=Transport,
    )
    assert prove(claim, concepts=2, attributes=1).status == "proved"


def test_a_conjecture_may_ask_which_atoms_are_null():
    def charged(case):
        return s.fact(all(w != 0 for w in case.space.weights))

    assert 0 in prove(conjecture(charged), concepts=2).witness.case.space.weights


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("thm2 --concepts 0", "not 0"),
        ("thm2 --timeout nan", "not nan"),
        ("thm4 --drop hul", "Did you mean 'hull'?"),
        ("prop8", "not a claim about finite models"),
    ],
)
def test_bad_input(run, line, message):
    status, _, error = run(f"prove {line}")
    assert status == 2
    assert message in error
