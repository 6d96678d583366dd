"""The Moore–Penrose inverse of a matrix of rationals."""

from cmm_props.arithmetic import linear
from cmm_props.arithmetic.rationals import Matrix


def pseudoinverse(rows: Matrix) -> Matrix:
    """A† = Rᵀ(CᵀARᵀ)⁻¹Cᵀ, where R and Cᵀ hold bases of the rows and of the columns of A."""
    if not (basis := linear.echelon(rows)):
        return linear.transpose(rows)
    right = linear.to_flint(basis).transpose()
    left = linear.to_flint(linear.echelon(linear.transpose(rows)))
    return linear.from_flint(right * (left * linear.to_flint(rows) * right).inv() * left)
