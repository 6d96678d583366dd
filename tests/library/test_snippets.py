"""The snippets that users start from. `.ci/installed` runs the example from an installed copy."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given

ROOT = Path(__file__).resolve().parents[2]
DESIGN = ROOT.parent / "shared" / "design.md"


def run_tests(namespace):
    tests = [test for name, test in namespace.items() if name.startswith("test_")]
    assert len(tests) >= 2
    for test in tests:
        test()


def test_first_steps():
    run_tests(runpy.run_path(str(ROOT / "examples" / "library" / "test_first_steps.py")))


@pytest.mark.skipif(not DESIGN.exists(), reason="the design is not beside this checkout")
def test_the_snippets_of_the_design(tmp_path):
    blocks = re.findall(r"^```python\n(.*?)^```$", DESIGN.read_text("utf-8"), re.M | re.S)
    (tmp_path / "snippets.py").write_text("\n".join(blocks), "utf-8")
    rng = np.random.default_rng(0)
    names = {"given": given, "rng": rng, "z": rng.standard_normal((50, 3))}
    run_tests(runpy.run_path(str(tmp_path / "snippets.py"), names))
