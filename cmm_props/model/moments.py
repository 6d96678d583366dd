"""The moments of concepts and features, and Gaussian samples that match them exactly."""

import numpy as np

from cmm_props.arithmetic import linear, polynomials
from cmm_props.arithmetic.batched import Array, floats
from cmm_props.arithmetic.rationals import ZERO, Matrix, Vector, to_float
from cmm_props.errors import Unsupported
from cmm_props.model.arrays import whitened
from cmm_props.model.causal.linear_laws import LinearCausalLaw
from cmm_props.model.embeddings import Embedding
from cmm_props.model.gaussians import Gaussian
from cmm_props.model.laws import Law
from cmm_props.model.marginals import LocationScale
from cmm_props.model.mixings import Mixing
from cmm_props.model.products import Product


def as_gaussian(law: Law) -> Gaussian:
    """The law by its mean and covariance, however its family writes it."""
    if isinstance(law, Gaussian):
        return law
    if isinstance(law, Product):
        normal = [f for f in law.factors if isinstance(f, LocationScale) and f.shape == "normal"]
        if len(normal) == law.dim:
            variances = tuple(f.scale**2 for f in normal)
            return Gaussian(tuple(f.location for f in normal), linear.diagonal(variances))
    if law.exponent is None or polynomials.degree(law.exponent) != 2:
        raise Unsupported(f"exact moments need a Gaussian law, which {law!r:.120} is not")
    terms, axes = dict(law.exponent), range(law.dim)
    precision = tuple(
        tuple(-terms.get(polynomials.monomial(law.dim, i, j), ZERO) * (1 + (i == j)) for j in axes)
        for i in axes
    )
    tilt = tuple(terms.get(polynomials.monomial(law.dim, i), ZERO) for i in axes)
    return Gaussian.from_natural(tilt, precision)


def concept_moments(law: Law) -> tuple[Vector, Matrix]:
    if isinstance(law, LinearCausalLaw):
        return (ZERO,) * law.dim, law.covariance
    gaussian = as_gaussian(law)
    return gaussian.mean, gaussian.covariance


def _affine(mixing: Mixing) -> tuple[Matrix, Vector, float]:
    """The matrix, the shift, and the deviation of the noise."""
    if not isinstance(mixing, Embedding) or mixing.as_affine is None:
        raise Unsupported("exact moments of the features need an affine mixing")
    if mixing.noise is None:
        return *mixing.as_affine, 0.0
    # Uniform noise on ±s has variance s²/3.
    spread = 1.0 if mixing.noise.shape == "gaussian" else 3**-0.5
    return *mixing.as_affine, to_float(mixing.noise.scale) * spread


def feature_moments(law: Law, mixing: Mixing) -> tuple[Array, Array]:
    matrix, shift, deviation = _affine(mixing)
    mean, covariance = concept_moments(law)
    mean = linear.add(linear.apply(matrix, mean), shift)
    covariance = linear.multiply(matrix, covariance, linear.transpose(matrix))
    return floats(mean), floats(covariance) + deviation**2 * np.eye(len(shift))


def matched_concepts(law: Law, count: int, rng: np.random.Generator, ddof: int) -> Array:
    return as_gaussian(law).from_standard(whitened(count, law.dim, rng, ddof))


def matched_features(
    law: Law, mixing: Mixing, count: int, rng: np.random.Generator, ddof: int
) -> Array:
    """The noise is whitened together with the concepts, so that the two are uncorrelated."""
    gaussian, deviation = as_gaussian(law), _affine(mixing)[2]
    if isinstance(mixing, Embedding) and mixing.noise and mixing.noise.shape != "gaussian":
        raise Unsupported(f"samples with exact moments need Gaussian noise, not {mixing.noise!r}")
    standard = whitened(count, law.dim + (mixing.features if deviation else 0), rng, ddof)
    features = mixing.mix(gaussian.from_standard(standard[:, : law.dim]))
    return features + deviation * standard[:, law.dim :] if deviation else features
