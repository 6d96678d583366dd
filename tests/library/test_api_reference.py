import inspect
import re
from pathlib import Path

import pytest

import cmm_props
from cmm_props import strategies as cst

PAGE = (Path(__file__).resolve().parents[2] / "docs" / "api.md").read_text(encoding="utf-8")


STRATEGIES = [name for name in cst.__all__ if name != "family_builders"]


@pytest.mark.parametrize("name", [*STRATEGIES, "align", "assert_recovered", "check_metric"])
def test_the_reference_lists_the_true_options(name):
    function = getattr(cst if name in cst.__all__ else cmm_props, name)
    options = inspect.signature(function).parameters.keys() - {"truth", "estimate", "metric"}
    row = re.search(rf"^\| `{name}(?:\(.*?\))?` \|(.*?)\|", PAGE, re.MULTILINE)
    assert set(re.findall(r"`(\w+)`", row[1])) == options
