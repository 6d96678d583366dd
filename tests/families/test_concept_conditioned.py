import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from scipy import stats
from scipy.special import logsumexp

from cmm_props import InputError, check
from cmm_props import strategies as cst
from cmm_props.arithmetic.base import Undecidable
from cmm_props.arithmetic.batched import floats
from cmm_props.families.concept_conditioned import AtomicConcept, ConceptModulation, Conjunction
from cmm_props.model.layers import Twist
from cmm_props.model.mixtures import GaussianMixture
from cmm_props.model.transitions import Diffeomorphism

FAMILY = "concept-conditioned"
few = settings(max_examples=10, deadline=None, derandomize=True)

BASE = GaussianMixture(((2, 0), (-1, 1)), ((1, "1/2"), ("1/2", 2)), (0, "1/2"))


def table_3(base, modulator, c):
    """log p(c) + Σ log q(⟨a, c⟩ − b), from SciPy."""
    covariance = floats(base.covariance)
    parts = [
        stats.multivariate_normal(mean, covariance).logpdf(c) + weight
        for mean, weight in zip(floats(base.means), floats(base.log_weights), strict=True)
    ]
    return logsumexp(parts, axis=0) + sum(
        stats.norm(float(atom.valuation), float(atom.sharpness) ** -0.5).logpdf(
            c @ floats(atom.direction)
        )
        for atom in modulator.atoms
    )


def grid(dim):
    axis, step = np.linspace(-16, 16, 257, retstep=True)
    return np.stack(np.meshgrid(*[axis] * dim), axis=-1).reshape(-1, dim), step**dim


@few
@given(cst.models(family=FAMILY))
def test_the_density_is_the_base_times_the_noise(model):
    c = np.random.default_rng(0).normal(size=(6, model.space.dim))
    for a, modulator in enumerate(model.indexing):
        gaps = model.concept_log_prob(c, a) - table_3(model.modulation.base, modulator, c)
        assert np.ptp(gaps) < 1e-9


def test_a_direction_off_the_axes_and_a_correlated_base():
    modulator = Conjunction((AtomicConcept((2, -1), 1), AtomicConcept((0, 3), "1/2", "1/4")))
    law, (c, cell) = ConceptModulation(BASE).law(modulator), grid(2)
    expected = table_3(BASE, modulator, c)
    assert np.allclose(law.log_prob(c), expected - logsumexp(expected) - np.log(cell))
    samples = law.sample(40_000, np.random.default_rng(0))
    for power in (1, 2, 3):
        moment = np.exp(law.log_prob(c)) @ c**power * cell
        error = (samples**power).std(axis=0) / 200
        assert (abs((samples**power).mean(axis=0) - moment) < 5 * error).all()


@few
@given(cst.models(family=FAMILY, dim=1) | cst.models(family=FAMILY, dim=2))
def test_the_density_integrates_to_1_and_is_no_gaussian(model):
    c, cell = grid(model.space.dim)
    assert np.exp(model.concept_log_prob(c, 0)).sum() * cell == pytest.approx(1, abs=1e-9)
    assert len(model.law(0).means) > 1


def test_the_density_is_finite_far_from_the_means():
    assert np.isfinite(BASE.log_prob([[1e4, -1e4]])).all()


def test_some_transitions_twist_where_no_concept_looks():
    pair = find(
        cst.equivalent_pairs(family=FAMILY),
        lambda pair: pair.tau.as_affine() is None,
        settings=settings(max_examples=300, phases=[Phase.generate], derandomize=True),
    )
    c = np.random.default_rng(0).normal(size=(6, pair.space.dim))
    for a in pair.observed:
        assert np.allclose(
            pair.other.concept_log_prob(c, a), pair.model.concept_log_prob(pair.tau(c), a)
        )


def test_a_twist_across_the_means_is_not_taken_for_a_symmetry():
    with pytest.raises(Undecidable):
        BASE.image(Diffeomorphism(2, (Twist(0, 1, 1),)))


def test_one_concept_has_one_form():
    twice = Conjunction((AtomicConcept((1, 2), 0), AtomicConcept((-1, -2), -2)))
    assert twice == Conjunction((AtomicConcept((2, 4), 2, "1/2"),))


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (lambda: AtomicConcept((0, 0), 1), "is zero"),
        (lambda: AtomicConcept((1, 0), 1, -1), "cannot be normalised"),
        (lambda: GaussianMixture(((0,), (1,)), ((-1,),), (0, 0)), "not positive definite"),
        (lambda: GaussianMixture(((0,), (0,)), ((1,),), (0, 0)), "same mean"),
        (lambda: GaussianMixture(((0,), (1,)), ((1,),), (0,)), "2 means and 1 weights"),
        (
            lambda: ConceptModulation(BASE).check(Conjunction((AtomicConcept((1,), 0),))),
            "dimension 2",
        ),
        (
            lambda: ConceptModulation(BASE).blend(
                (2, -1), (Conjunction(()), Conjunction((AtomicConcept((1, 0), 0),)))
            ),
            "cannot be normalised",
        ),
    ],
)
def test_bad_parameters_are_refused(build, reason):
    with pytest.raises(InputError, match=reason):
        build()


def test_fault_an_image_that_keeps_its_covariance(monkeypatch):
    honest = GaussianMixture._through

    def through(self, layer):
        return honest(self, layer).replace(covariance=self.covariance)

    monkeypatch.setattr(GaussianMixture, "_through", through)
    assert check("thm2", family=FAMILY, examples=30)[0].status == "refuted"
