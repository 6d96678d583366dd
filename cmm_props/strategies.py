"""The import path of the top-level folder `strategies/`.

Many users have a `strategies.py` of their own, which would shadow that folder. So it is loaded by
path, and takes this module's name.
"""

import importlib.util
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from strategies import *  # noqa: F403
    from strategies import design_builder as design_builder
    from strategies import load_families as load_families
    from strategies import packed as packed
else:
    _source = Path(__file__).resolve().parent.parent / "strategies" / "__init__.py"
    _spec = importlib.util.spec_from_file_location(__name__, _source)
    sys.modules[__name__] = importlib.util.module_from_spec(_spec)
    _spec.loader.exec_module(sys.modules[__name__])
