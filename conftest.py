"""Turns on the plug-in's profiles and table."""

import gc
import os
from unittest import mock

import pytest

from cmm_props import plugin

pytest_plugins = ["cmm_props.plugin", "pytester"]

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the cores go to xdist's workers
plugin.register_profiles(prefix="")  # so that --hypothesis-profile takes the same names here


def pytest_configure(config):
    plugin.use_profile(config, "quick")


def pytest_collection_finish():
    """The collector need not look again and again at every module and every test."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def _own_environment():
    """The command line sets variables for its process, which a later test must not inherit."""
    with mock.patch.dict(os.environ):
        yield


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and plugin.profile(item.config) == "quick":
        pytest.skip("slow: run with --cmm-profile ci")


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    """The thorough profile takes every core, unless -n or --tx says otherwise."""
    named = config.getoption("--cmm-profile") or config.getoption("--hypothesis-profile", None)
    unset = config.getoption("numprocesses", 0) is None and not config.getoption("tx")
    if named == "thorough" and unset and not hasattr(config, "workerinput"):
        config.option.numprocesses = "auto"
