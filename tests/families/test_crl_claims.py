"""The causal claims can fail: without a premise, and when a fault is seeded."""

import pytest

import cmm_props
from cmm_props.arithmetic import linear
from cmm_props.claims.causal import proposition_5, proposition_6
from cmm_props.families.causal import linear as structures
from cmm_props.families.causal.markov import MarkovModulation
from cmm_props.families.causal.readings import Reading
from cmm_props.families.gaussian_crl import GaussianCrlModulation
from cmm_props.families.linear_crl.laws import LinearCausalLaw
from cmm_props.model.choices import Choices, SeededSource
from cmm_props.model.graphs import Dag
from cmm_props.model.laws.gaussians import Gaussian
from cmm_props.model.transitions.base import Diffeomorphism
from cmm_props.properties.judgements import FAILS
from cmm_props.runner.cells import select
from cmm_props.runner.options import Options
from cmm_props.runner.search.trials import examine


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claim", "premise", "family", "size"),
    [
        ("prop4", "all-nodes", None, {"dim": 2}),
        ("prop4", "full-rank", None, {"dim": 2, "features": 1}),
        ("prop4", "fixed-scale", None, {"dim": 1}),
        ("prop5", "all-nodes", None, {"dim": 2}),
        ("prop6", "pair-per-node", None, {"dim": 2}),
        ("prop6", "candidate-coupled", None, {"dim": 2}),
        ("prop7", "pair-per-node", None, {"concepts": 4}),
        ("prop7", "pair-per-node", "nonparametric-crl", {"dim": 2}),
        ("prop7", "nondegenerate-ratio", None, {"concepts": 6}),
        ("composite", "candidate-disjoint", None, {"concepts": 4}),
        ("composite", "anchor-observed", None, {"concepts": 2}),
        ("composite", "common-support", None, {"concepts": 4}),
    ],
)
def test_each_premise_is_needed(claim, premise, family, size, tmp_path):
    found = cmm_props.refute(claim, premise, family=family)
    assert found.status == "refuted"
    assert size.items() <= found.size.items()
    found.witness.save(tmp_path / "witness.json")
    assert cmm_props.verify(tmp_path / "witness.json").valid


def _no_determinant(law, ar):
    return law.noise.log_normaliser(ar) * law.dim


def _transposed_covariance(law):
    inverse = linear.inverse(law.factor)
    return (0,) * law.dim, linear.multiply(linear.transpose(inverse), inverse)


def _one_shift_only(modulation, modulator):
    factor, shifts = structures.factor_of(modulator), structures.shift_of(modulator)
    node = max(range(len(factor)), key=lambda i: abs(shifts[i]))
    return Gaussian.from_natural([shifts[node] * x for x in factor[node]], structures.gram(factor))


def _transposed_jacobian(tau, c, jacobian=Diffeomorphism.jacobian):
    return tuple(zip(*jacobian(tau, c), strict=True))


def _inverse_relabelling(graph, names, relabelled=Dag.relabelled):
    return relabelled(graph, [list(names).index(i) for i in range(len(names))])


def _kernel_for_density(modulation, mechanism, c):
    return mechanism.log_kernel(c)


FAULTS = {
    "no log det": ("thm2", "linear-crl", LinearCausalLaw, "log_normaliser", _no_determinant),
    "covariance transposed": (
        "prop4",
        "linear-crl",
        LinearCausalLaw,
        "moments",
        _transposed_covariance,
    ),
    "one shift only": (
        "composite",
        "gaussian-crl",
        GaussianCrlModulation,
        "law",
        _one_shift_only,
    ),
    "refit accepts all": (
        "prop5",
        "gaussian-crl",
        proposition_5,
        "fits_perfect_interventions",
        lambda anchor, others: True,
    ),
    "graph relabelled backwards": (
        "prop5",
        "gaussian-crl",
        Dag,
        "relabelled",
        _inverse_relabelling,
    ),
    "no derivative of the reading": (
        "thm2",
        "score-crl",
        Reading,
        "log_stretch",
        lambda reading, c, node: c[node] * 0,
    ),
    "Jacobian transposed": ("prop6", "score-crl", Diffeomorphism, "jacobian", _transposed_jacobian),
    "any vector is sparse": (
        "prop7",
        "nonparametric-crl",
        proposition_6,
        "one_sparse",
        lambda vector: proposition_6.fact(True),
    ),
    "ratio without normalisers": (
        "prop7",
        "nonparametric-crl",
        MarkovModulation,
        "local_log_density",
        _kernel_for_density,
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_seeded_fault_is_caught(fault, monkeypatch):
    claim, family, owner, name, broken = FAULTS[fault]
    (cell,), options = select([claim], [family]), Options()
    request = options.request(cell.claim)
    monkeypatch.setattr(owner, name, broken)
    cases = (cell.builder(Choices(SeededSource(seed)), request) for seed in range(100))
    assert any(examine(cell, case, options).outcome == FAILS for case in cases)
