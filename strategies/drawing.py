"""Builders as Hypothesis strategies."""

import hashlib
from collections.abc import Callable
from functools import cache
from itertools import count
from typing import TypeVar

from hypothesis import reject
from hypothesis import strategies as st

from cmm_props.discovery import modules
from cmm_props.model.choices import ByteSource, CallbackSource, Choices, Infeasible, Recipe

T = TypeVar("T")

BLOCK, SEED = 48, 8
"""Bytes drawn for a case. Hypothesis is slow for each byte, and leaves later draws zero in early
examples. So there is one draw: the first choices take a byte each, and its last bytes seed the rest.
"""

_BLOCKS = st.binary(min_size=BLOCK, max_size=BLOCK)


@cache
def load_families() -> None:
    """Register the families that ship with the package."""
    list(modules(f"{__package__}.families"))


@st.composite
def packed(draw: st.DrawFn, build: Callable[[Choices], T]) -> tuple[T, Recipe] | None:
    """A value and its recipe, or None if the choices give none. Quick to draw, slow to shrink."""
    block, refills = draw(_BLOCKS), count()

    def refill() -> bytes:
        index, seed = next(refills), block[-SEED:]
        if index == 0:
            return block[:-SEED]
        return hashlib.shake_128(b"%d" % index + seed).digest(256) if any(seed) else bytes(256)

    choices = Choices(ByteSource(refill, draw))
    try:
        return build(choices), choices.recipe
    except Infeasible:
        return None


@st.composite
def built(draw: st.DrawFn, build: Callable[[Choices], T]) -> T:
    """A value from one draw for each choice, which Hypothesis shrinks well."""
    try:
        return build(Choices(CallbackSource(lambda n: draw(st.sampled_from(range(n))), draw)))
    except Infeasible:
        reject()
