"""Builders of mixings on ℝᵏ."""

from functools import cache

from cmm_props.arithmetic import linear, polynomials
from cmm_props.arithmetic.polynomials import Polynomial
from cmm_props.arithmetic.rationals import ZERO
from cmm_props.model.choices import Choices
from cmm_props.model.embeddings import NOISES, Embedding, Noise
from cmm_props.model.transitions import Diffeomorphism

from . import tables

NOISE_SCALES = tables.table("1 1/2 1/4 1/10")
COEFFICIENTS = tables.table("1 -1 1/2 -1/2 1/4 -1/3")


@cache
def identity(dim: int) -> Embedding:
    return Embedding.affine(linear.identity(dim), (ZERO,) * dim)


def noise(choices: Choices) -> Noise | None:
    shape, scale = choices.pick((None, None, *NOISES)), choices.pick(NOISE_SCALES)
    return None if shape is None else Noise(shape, scale)


def _curve(choices: Choices, dim: int) -> Polynomial:
    """One or two terms of degree 2 or 3."""
    degrees = choices.picks((2, 3) if dim <= 4 else (2,), choices.pick((1, 2)))
    terms = (
        (polynomials.monomial(dim, *choices.picks(range(dim), degree)), choices.pick(COEFFICIENTS))
        for degree in degrees
    )
    return polynomials.canonical(tuple(terms), dim)


def embedding(
    choices: Choices, dim: int, channel: Noise | None = None, *, curved: bool | None = None
) -> Embedding:
    """g(c) = L·(c, p(c)) + b, with L invertible. p is polynomial if `curved`, and else zero."""
    extra, bent = choices.pick((0, 1, 2)), not choices.one_in(3)
    if curved is None:
        curved = bent
    elif curved:
        extra = max(extra, 1)
    features = dim + extra
    graph = [*identity(dim).outer, *(_curve(choices, dim) if curved else () for _ in range(extra))]
    mixer = polynomials.affine(
        tables.invertible(choices.part("matrix"), features), choices.picks(tables.SMALL, features)
    )
    return Embedding(polynomials.compose(mixer, graph, dim), Diffeomorphism(dim), channel)


def any_affine(choices: Choices, dim: int) -> Embedding:
    """An affine map that need not be injective."""
    rows = tuple(choices.picks(tables.SMALL, dim) for _ in range(choices.pick(range(1, dim + 1))))
    return Embedding.affine(rows, (ZERO,) * len(rows))
