"""The snippets that users start from. `.ci/installed` runs the example from an installed copy."""

import re
import runpy
import subprocess
import sys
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


def test_a_first_example_imports_nothing_heavy():
    """An import inside a test's body counts against Hypothesis' deadline."""
    script = """if True:
        import sys
        import numpy as np
        from hypothesis import given, settings
        import cmm_props

        from cmm_props import strategies as cst

        @settings(max_examples=10, derandomize=True, database=None, deadline=None)
        @given(cst.models(family="tilt"), cst.dags(nodes=9))
        def test(model, dag):
            before = set(sys.modules)
            c = model.sample_concepts(0, 20, np.random.default_rng(0))
            model.concept_log_prob(c, 0), model.score(c, 0), model.mix(c)
            for group in ("componentwise", "orthogonal", "block-affine"):
                cmm_props.assert_recovered(c, c, up_to=group)
            cmm_props.align(dag, np.eye(9, k=1), up_to="permutation")
            assert not {name for name in sys.modules.keys() - before if "numpy" not in name}

        test()
    """
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
