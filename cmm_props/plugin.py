"""The pytest plug-in: the fixture `cmm_check`, opt-in profiles, and the table of results.

It loads in every pytest run of the environment, so it imports nothing heavy and changes no setting
until it is asked to.
"""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from cmm_props.claims.claim import Claim
    from cmm_props.search.results import Result

PROFILES = {"quick": (30, 20), "ci": (60, 40), "thorough": (2000, 1000)}
"""Cases in each cell, and examples in each other Hypothesis test."""

_PROPERTY = "cmm-props"
_PROFILE = pytest.StashKey[str]()


def register_profiles() -> None:
    """Define the Hypothesis profiles in full, so that the variable CI changes none of them."""
    from hypothesis import Phase, settings

    for name, (_, examples) in PROFILES.items():
        settings.register_profile(
            name,
            max_examples=examples,
            derandomize=name != "thorough",
            database=None,
            deadline=None,
            phases=tuple(Phase),
            print_blob=True,
            suppress_health_check=(),
        )


def use_profile(config: pytest.Config, default: str) -> None:
    """Load the profile named on the command line, or else `default`."""
    from hypothesis import settings

    theirs = config.getoption("--hypothesis-profile", None)
    name = config.getoption("--cmm-profile") or (theirs if theirs in PROFILES else default)
    config.stash[_PROFILE] = name
    register_profiles()
    if theirs is None or theirs in PROFILES:
        settings.load_profile(name)


def profile(config: pytest.Config) -> str:
    return config.stash.get(_PROFILE, "quick")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("cmm-props")
    group.addoption("--cmm-profile", choices=tuple(PROFILES), help="how many cases to draw")
    group.addoption("--cmm-seed", type=int, default=0, help="the seed of cmm_check (0)")


def pytest_configure(config: pytest.Config) -> None:
    if name := config.getoption("--cmm-profile"):
        use_profile(config, name)


@pytest.fixture
def cmm_check(request: pytest.FixtureRequest) -> Callable[..., list["Result"]]:
    """`cmm_props.check` under the profile. It fills the table, and fails on a surprise."""
    from cmm_props.search import reporting
    from cmm_props.search.checking import check

    config = request.config
    examples = PROFILES[profile(config)][0]
    defaults = {"examples": examples, "seed": config.getoption("--cmm-seed")}

    def run(*claims: "Claim | str", **options: Any) -> list["Result"]:
        results = check(*claims, **(defaults | options))
        for result in results:
            request.node.user_properties.append((_PROPERTY, json.dumps(result.to_json())))
        failures = [reporting.explanation(r, reporting.save(r)) for r in results if not r.ok]
        if failures:
            pytest.fail("\n\n".join(failures), pytrace=False)
        return results

    return run


def pytest_terminal_summary(terminalreporter: Any) -> None:
    rows = [
        json.loads(value)
        for outcome in ("passed", "failed")
        for report in terminalreporter.stats.get(outcome, ())
        for name, value in getattr(report, "user_properties", ())
        if name == _PROPERTY and report.when == "call"
    ]
    if not rows:
        return
    from cmm_props.search import reporting
    from cmm_props.search.results import Result

    terminalreporter.section("cmm-props")
    terminalreporter.write_line(reporting.as_text([Result(**row) for row in rows]))
