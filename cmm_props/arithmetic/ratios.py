"""Logarithms on finite spaces, kept as ratios so that they stay rational."""

from typing import Any

from cmm_props.arithmetic.base import Number, refuse_branch


class LogRatio:
    """log(top / bottom). Adds, subtracts and scales by whole numbers as a logarithm does."""

    __slots__ = ("bottom", "top")

    def __init__(self, top: Number, bottom: Number) -> None:
        self.top, self.bottom = top, bottom

    def __add__(self, other: Any) -> "LogRatio":
        if isinstance(other, LogRatio):
            return LogRatio(self.top * other.top, self.bottom * other.bottom)
        if isinstance(other, int) and other == 0:  # the start of a sum()
            return self
        raise TypeError(f"on a finite space a logarithm adds only to another, not to {other!r}")

    __radd__ = __add__

    def __neg__(self) -> "LogRatio":
        return LogRatio(self.bottom, self.top)

    def __sub__(self, other: Any) -> "LogRatio":
        return self.__add__(-other)

    def __mul__(self, times: int) -> "LogRatio":
        if not isinstance(times, int):
            raise TypeError(f"on a finite space a logarithm scales by whole numbers, not {times!r}")
        if times < 0:
            return -self * -times
        if times <= 1:
            return self if times else LogRatio(1, 1)
        half = self * (times // 2)
        return half + half + self * (times % 2)

    __rmul__ = __mul__
    __bool__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = refuse_branch
