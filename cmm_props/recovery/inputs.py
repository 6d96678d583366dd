"""The arrays that users hand to a recovery check."""

from typing import Any

import numpy as np

from cmm_props.arithmetic.batched import Array
from cmm_props.errors import InputError


def matrix(name: str, value: Any) -> Array:
    """A copy in float64, from NumPy, lists, or a tensor of PyTorch or JAX."""
    if hasattr(value, "detach"):
        value = value.detach().cpu()
    try:
        array = np.asarray(value)
    except (ValueError, TypeError) as error:
        raise InputError(f"the {name} is not an array of numbers: {error}") from None
    if array.dtype.kind not in "fiub":
        raise InputError(f"the {name} must hold real numbers, and has dtype {array.dtype}")
    if array.ndim != 2 or not array.size:
        raise InputError(f"the {name} must be a non-empty 2-D array, and has shape {array.shape}")
    if len(places := np.argwhere(~np.isfinite(array))):
        row, column = places[0]
        what = "NaN" if np.isnan(array[row, column]) else "an infinite value"
        raise InputError(f"the {name} has {what} at row {row}, column {column}")
    return np.array(array, dtype=np.float64)


def alike(truth: Any, estimate: Any) -> tuple[Array, Array]:
    first, second = matrix("truth", truth), matrix("estimate", estimate)
    if first.shape != second.shape:
        hint = ". Is it transposed?" if first.shape == second.shape[::-1] else ""
        raise InputError(
            f"the estimate has shape {second.shape}, and the truth {first.shape}{hint}"
        )
    return first, second
