"""Conditions as the attributes of a model."""

from collections.abc import Sequence

from flint import fmpq

from cmm_props.arithmetic.rationals import ZERO, Matrix
from cmm_props.designs.conditions import Condition, Term, phi


def representation(
    conditions: Sequence[Condition], order: int, terms: Sequence[Term] | None = None
) -> Matrix:
    """φ, on these terms or else on all that some condition has.

    The constant is left out, as it makes no difference to an affine hull.
    """
    rows = [phi(condition.levels, order) for condition in conditions]
    if terms is None:
        terms = sorted({term for row in rows for term in row}, key=lambda term: (len(term), term))
    terms = [term for term in terms if term]
    return tuple(
        tuple([fmpq(*row[term].as_integer_ratio()) if term in row else ZERO for term in terms])
        for row in rows
    )
