"""Maps of ℝᵏ with closed forms, of every kind, for a stage to put into a τ."""

from random import Random

from flint import fmpq

from cmm_props.arithmetic import linear, polynomials
from cmm_props.arithmetic.rationals import ONE, ZERO
from cmm_props.model.transitions.base import Diffeomorphism
from cmm_props.model.transitions.layers import Affine, Componentwise, Layer, Shear, Twist

_NUMBERS = (ONE, -ONE, fmpq(2), fmpq(1, 2))
_ROTATION = ((fmpq(3, 5), fmpq(-4, 5)), (fmpq(4, 5), fmpq(3, 5)))
_BLOCKS = (
    _ROTATION,
    _ROTATION,
    ((ZERO, ONE), (ONE, ZERO)),
    ((ONE, ONE), (ZERO, ONE)),
    ((ONE, -ONE), (ZERO, ONE)),
)
"""A rotation, an exchange and shears of a plane."""


def affine(rng: Random, dim: int) -> Affine:
    """It moves one plane, or stretches, reflects or shifts one coordinate."""
    matrix, shift = [list(row) for row in linear.identity(dim)], [ZERO] * dim
    if dim > 1 and rng.random() < 0.6:
        plane = rng.sample(range(dim), 2)
        for i, row in zip(plane, rng.choice(_BLOCKS), strict=True):
            matrix[i][plane[0]], matrix[i][plane[1]] = row
    elif rng.random() < 0.6:
        i = rng.randrange(dim)
        matrix[i][i] = rng.choice(_NUMBERS[1:])
    else:
        shift[rng.randrange(dim)] = rng.choice(_NUMBERS)
    return Affine(tuple(map(tuple, matrix)), tuple(shift))


def curved(rng: Random, dim: int) -> Layer:
    """A bend of one coordinate, a quadratic shear or a twist."""
    if dim == 1 or rng.random() < 0.3:
        bent, name = rng.randrange(dim), rng.choice(("sinh", "asinh"))
        return Componentwise(tuple(name if i == bent else "identity" for i in range(dim)))
    i, j = rng.sample(range(dim), 2)
    if rng.random() < 0.5:
        other = rng.choice([n for n in range(dim) if n != i])
        return Shear(i, ((polynomials.monomial(dim, j, other), rng.choice(_NUMBERS)),))
    return Twist(min(i, j), max(i, j), rng.choice(_NUMBERS))


def drawn(rng: Random, dim: int, copies: int = 1) -> Diffeomorphism:
    """One layer. Where a concept is several `copies` of a part, it moves each alike."""
    if copies == 1:
        return Diffeomorphism(dim, (rng.choice((affine, curved))(rng, dim),))
    return on_each_copy(affine(rng, dim // copies), copies)


def on_each_copy(part: Affine, copies: int) -> Diffeomorphism:
    whole = Affine(linear.block_diagonal([part.matrix] * copies), part.shift * copies)
    return Diffeomorphism(len(whole.shift), (whole,))


def chart(rng: Random, dim: int, copies: int = 1) -> Diffeomorphism:
    """Other coordinates: mostly the same ones, with one or all of them bent and perhaps shifted."""
    if copies > 1 or rng.random() < 0.3:
        return drawn(rng, dim, copies)
    bent, name = rng.sample(range(dim), rng.choice((1, dim))), rng.choice(("sinh", "asinh"))
    names = tuple(name if i in bent else "identity" for i in range(dim))
    shift = Affine(linear.identity(dim), tuple(ONE if i in bent else ZERO for i in range(dim)))
    return Diffeomorphism(dim, (Componentwise(names), shift)[: rng.choice((1, 1, 2))])


def word(rng: Random, dim: int, copies: int = 1) -> Diffeomorphism:
    """Mostly one layer, and else two, or one in other coordinates."""

    def one() -> Diffeomorphism:
        if copies == 1 and rng.random() < 0.4:
            return Diffeomorphism(dim, (affine(rng, dim),))
        return drawn(rng, dim, copies)

    chance = rng.random()
    if chance < 0.65:
        return one()
    if chance < 0.85:
        return one() @ one()
    outer = chart(rng, dim, copies)
    return outer @ one() @ outer.inverse()
