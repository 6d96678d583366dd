"""Output: JSON or tables on standard output, and progress on standard error."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

PIPED_WIDTH = 160


def console() -> Console:
    """Prints text as it is: no markup, and no wrapping to a width that a pipe does not have."""
    width = None if sys.stdout.isatty() else PIPED_WIDTH
    return Console(markup=False, highlight=False, emoji=False, width=width)


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2))


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """A function of (done, total) that draws a bar, if standard error is a terminal."""
    # Refreshing by hand starts no thread, which a fork would leave in a bad state.
    with Progress(
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        disable=not sys.stderr.isatty(),
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
