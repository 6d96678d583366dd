"""The errors that users see, and how their text is quoted."""

import importlib.util
from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The command line prints the message and exits with status 2."""


class Unsupported(InputError):
    """A family, law or kernel was asked for something that it does not have."""


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """The error for an id that does not exist, with the nearest one that does."""
    ids = list(known)
    nearest = get_close_matches(str(name).lower(), ids, n=1)
    hint = f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {', '.join(ids)}."
    return InputError(f"unknown {what} {name!r}. {hint if ids else 'There is none.'}")


def require_whole(name: str, value: object, low: int, high: int) -> None:
    if not isinstance(value, int) or isinstance(value, bool) or not low <= value <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high}, not {value!r}")


def require_matplotlib(what: str) -> None:
    if importlib.util.find_spec("matplotlib") is None:
        raise InputError(
            f"{what} needs matplotlib: in a clone of cmm-props, pip install '.[report]'"
        )


def printable(text: str) -> str:
    """Text from a file, with its line breaks and terminal controls spelled out."""
    if text.isprintable():
        return text
    return "".join(x if x.isprintable() else x.encode("unicode_escape").decode() for x in text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' if number != 1 else ''}"
