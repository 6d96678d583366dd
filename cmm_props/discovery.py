"""Finding the modules of a package, so that a new claim, family or command only adds a file."""

import importlib
import pkgutil
from collections.abc import Iterator
from types import ModuleType


def modules(package: str) -> Iterator[ModuleType]:
    """Import each module of `package`, in order of name."""
    folders = importlib.import_module(package).__path__
    for name in sorted(found.name for found in pkgutil.iter_modules(folders)):
        yield importlib.import_module(f"{package}.{name}")
