"""Builders as Hypothesis strategies."""

import hashlib
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from hypothesis import reject
from hypothesis import strategies as st

from cmm_props.discovery import modules
from cmm_props.model.choices import ByteSource, CallbackSource, Choices, Infeasible, Recipe

T = TypeVar("T")

BLOCK = 512
"""Bytes drawn for a case, in one draw: Hypothesis would leave later draws zero in early examples.

A case that needs more derives them from these, so that none overruns Hypothesis' buffer.
"""

_BLOCKS = st.binary(min_size=BLOCK, max_size=BLOCK)


@cache
def load_families() -> None:
    """Register the families that ship with the package."""
    list(modules(f"{__package__}.families"))


@st.composite
def packed(draw: st.DrawFn, build: Callable[[Choices], T]) -> tuple[T, Recipe] | None:
    """A value and its recipe, or None if the choices give none. Quick to draw, slow to shrink."""
    blocks: list[bytes] = []

    def refill() -> bytes:
        blocks.append(hashlib.shake_128(blocks[-1]).digest(BLOCK) if blocks else draw(_BLOCKS))
        return blocks[-1]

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
