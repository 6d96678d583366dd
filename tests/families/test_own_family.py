"""The example of docs/adding-a-family.md. That page's commands run from outside the package."""

import ast
from pathlib import Path

import pytest

import cmm_props
from cmm_props import conjectures
from cmm_props import strategies as cst
from cmm_props.model.choices import Choices, Request, Source

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "gumbel_family.py"


def test_the_example_uses_only_public_names():
    public = {
        "cmm_props": {*dir(cmm_props), "strategies"},
        "cmm_props.conjectures": set(conjectures.__all__),
    }
    for node in ast.walk(ast.parse(EXAMPLE.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("cmm_props"):
            assert {alias.name for alias in node.names} <= public[node.module]
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "cst":
            assert node.attr in cst.__all__


def test_a_strategy_that_returns_no_setting_is_refused():
    build = cst.family_builders(lambda choices, request: None)["pair"]
    with pytest.raises(cmm_props.InputError, match="must return a Setting, not None"):
        build(Choices(Source()), Request())
