"""Campaigns from the command line: budgets, resuming, and what goes wrong in the middle."""

import json
import os
import pty
import signal
import time
from contextlib import suppress

import pytest

import cmm_props
from cmm_props import pool
from cmm_props.cli import main
from cmm_props.conjectures import Pair, fact
from cmm_props.runner import checking
from cmm_props.runner.runs import run_files
from cmm_props.runner.search import shards

THM2 = "thm2 --family finite"


def wait_for(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def test_jobs_change_no_result(check, monkeypatch):
    monkeypatch.setattr(pool, "LIFE", 2)
    one, two = (check(f"unrestricted-indexing {THM2} --jobs {jobs}") for jobs in (1, 2))
    for _, results, _ in (one, two):
        for result in results.values():
            del result["seconds"]
    assert one == two
    assert one[1]["unrestricted-indexing"]["status"] == "refuted"


def test_a_budget_is_spent_beyond_the_minimum_and_saved_unasked(check, folder):
    assert check("mine.py:steady --save run.json --examples 30")[0] == 0
    status, results, gaps = check("--resume run.json --load mine.py --for 1s --jobs 2")
    assert (status, gaps) == (0, [])
    assert results["steady"]["cases"] > run_files.load("run.json").invocations[0].cases
    check("mine.py:steady --for 0.1s")
    (path,) = (folder / ".cmm-props").glob("*.json")
    assert run_files.load(path).invocations[0].budget == 0.1


def test_a_budget_too_short_for_the_minimum_is_no_success(check):
    status, results, gaps = check(f"{THM2} --examples 900000 --for 0.3s --jobs 1 --save run.json")
    assert (status, results["thm2"]["status"]) == (1, "undecided")
    assert results["thm2"]["cases"] + results["thm2"]["missing"] == 900_000
    assert gaps == [f"1 cell lacks {results['thm2']['missing']:,} cases"]


@pytest.mark.slow
def test_invocations_add_new_cases_to_the_cells_named(check):
    check("thm2 thm3 --family finite --examples 120 --seed 5 --jobs 1 --save run.json")
    line = "--resume run.json thm2 --examples 240 --evaluator exact --jobs 1"
    status, results, _ = check(line)
    run = run_files.load("run.json")
    assert (status, results["thm2"]["cases"], results["thm3"]["cases"]) == (0, 240, 120)
    assert results["thm2"]["distinct"] > 180
    assert run.cells[0].tally.evaluators == {"both": 120, "exact": 120}
    assert run.invocations[1].command == f"cmm-props check {line} --json"
    assert [(s.options.seed, s.options.evaluator) for s in run.invocations] == [
        (5, "both"),
        (5, "exact"),
    ]
    assert set(check("--resume run.json prop1 --family finite")[1]) == {"thm2", "thm3", "prop1"}


def test_a_resumed_cell_must_reach_the_regions_that_its_claim_has_now(check, folder):
    assert check("mine.py:steady --examples 30 --jobs 1 --save run.json")[0] == 0
    with (folder / "mine.py").open("a") as source:
        source.write("from cmm_props.properties.claim import Region\n")
        source.write("STEADY = STEADY.edited('steady', regions=[Region('new', lambda j: False)])")
    status, results, _ = check("--resume run.json --load mine.py --jobs 1 --evaluator exact")
    assert (status, results["steady"]["status"]) == (1, "vacuous")


@pytest.mark.slow
def test_a_killed_worker_loses_only_its_shard(check, folder):
    (folder / "die").touch()
    status, results, gaps = check("mine.py --examples 1500 --evaluator exact --jobs 2")
    assert (status, gaps) == (1, ["1 shard was lost", "1 cell lacks 750 cases"])
    assert [(r["status"], r["cases"]) for r in results.values()] == [
        ("undecided", 750),
        ("holds", 1500),
    ]
    assert "signal 9" in results["fickle"]["reason"]
    # A plain check that falls short is saved, and the lost shard is all that is left to run.
    (path,) = (folder / ".cmm-props").glob("*.json")
    status, results, gaps = check(f"--resume {path} --load mine.py")
    assert (status, gaps, results["fickle"]["cases"]) == (0, [], 1500)
    first, second = run_files.load(path).invocations
    assert (second.shards, len(first.notes)) == (1, 1)


def test_the_python_function_reports_a_dead_worker_too(folder):
    (folder / "die").touch()
    results = cmm_props.check("mine.py", examples=40, jobs=2)
    assert [(result.ok, result.missing) for result in results] == [(False, 40), (True, None)]


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_error_ends_a_plain_check_and_stays_in_a_saved_run(jobs, cli, check, folder):
    (folder / "raise").touch()
    status, output = cli(f"check mine.py --jobs {jobs}")
    assert status == 2
    assert "mine.py, line 24: KeyError: 'three concepts'" in output
    for line in ("mine.py --save run.json", "--resume run.json --load mine.py"):
        status, results, _ = check(f"{line} --jobs {jobs}")
        assert (status, results["steady"]["status"]) == (1, "holds")
        assert "KeyError: 'three concepts'" in results["fickle"]["reason"]
    (folder / "raise").unlink()
    assert check("--resume run.json --load mine.py")[0] == 0


def test_a_failure_stands_until_its_case_passes(cli, check, folder):
    (folder / "fail").touch()
    status, output = cli("check mine.py:fickle --save run.json --digits 60")
    replay = next(line for line in output.splitlines() if "replay:" in line).split("cmm-props ")[1]
    assert status == 1
    assert replay.endswith("--digits 60 --load mine.py")
    assert cli(replay)[0] == 1
    assert check("--resume run.json --load mine.py --for 1s")[1]["fickle"]["status"] == "refuted"
    (folder / "fail").unlink()
    status, results, _ = check("--resume run.json --load mine.py")
    assert (status, results["fickle"]["cases"]) == (0, 100)
    assert "no longer fails" in run_files.load("run.json").invocations[-1].notes[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "number"),
    [("--examples 1000000 --jobs 2", signal.SIGINT), ("--for 1h --jobs 1", signal.SIGTERM)],
)
def test_an_interrupt_keeps_the_cases_so_far(flags, number, start, folder):
    process = start("-m", "cmm_props", "check", "mine.py:fickle", "--json", *flags.split())
    started = folder / "started"  # each worker leaves a mark there
    wait_for(lambda: started.exists() and len(started.read_text()) == int(flags[-1]))
    os.killpg(process.pid, number)
    data = json.loads(process.communicate(timeout=120)[0])
    run = run_files.load(data["saved"])
    assert (process.returncode, data["gaps"][0]) == (1, "the run was interrupted")
    assert run.invocations[0].cases == data["results"][0]["cases"] >= 10
    assert run.cells[0].lost == []


@pytest.mark.slow
def test_a_second_interrupt_stops_a_case_that_hangs(start, folder):
    (folder / "hang").touch()
    process = start("-m", "cmm_props", "check", "mine.py:fickle", "--jobs", "2")
    wait_for((folder / "started").exists)
    for _ in range(2):
        os.killpg(process.pid, signal.SIGINT)
        time.sleep(0.8)
    output = process.communicate(timeout=30)[0]
    assert process.returncode == 1
    assert "INCOMPLETE: the run was interrupted; 1 shard was lost" in output
    assert "resume: cmm-props check --resume .cmm-props/run-" in output


@pytest.mark.slow
def test_a_killed_run_has_been_saving_and_showing_progress(start, cli, folder):
    ours, theirs = pty.openpty()
    os.set_blocking(ours, False)
    line = "-m cmm_props check mine.py:steady --for 1h --jobs 2 --save run.json"
    process, screen = start(*line.split(), stderr=theirs), []

    def has_saved():
        with suppress(BlockingIOError):
            screen.append(os.read(ours, 1 << 16))
        return (folder / "run.json").exists() and run_files.load("run.json").invocations[0].cases

    wait_for(has_saved)
    assert "run.json is in use" in cli("check --resume run.json --load mine.py")[1]
    process.kill()
    process.communicate(timeout=60)  # it returns once the workers have closed the pipe too
    for end in (ours, theirs):
        os.close(end)
    assert b"a second, 0:59:" in b"".join(screen)
    assert run_files.load("run.json").gaps() == ["the run was killed, or is still going"]
    assert cli("check --resume run.json --load mine.py --for 0.1s")[0] == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--save mine.py", "mine.py: it exists"),
        ("--save nowhere/run.json", "cannot write nowhere/run.json"),
        ("--resume gone.json", "no such file"),
        ("--resume mine.py", "not a saved run"),
        ("--resume run.json --save new.json", "drop --save"),
        ("--resume run.json", "name its file with --load"),
        ("--resume run.json --load mine.py --family tilt", "no cell of the saved run is on tilt"),
        ("--spend cheaply", "needs --for"),
        ("--for 10", "a time and its unit"),
        ("--for 1s --jobs 0", "jobs must be"),
    ],
)
def test_bad_input_changes_no_file(line, message, cli, folder):
    cli("check mine.py:steady --examples 1 --save run.json --jobs 1")
    before = {path: path.read_bytes() for path in folder.glob("[!.]*") if path.is_file()}
    status, output = cli(f"check {line}")
    assert (status, message in output) == (2, True), output
    assert {path: path.read_bytes() for path in folder.glob("[!.]*") if path.is_file()} == before


def test_resuming_finishes_a_reduction_that_was_cut_short(check, monkeypatch):
    line = "unrestricted-indexing --family finite --jobs 1"
    whole = check(line)[1]["unrestricted-indexing"]
    shrink = shards.shrink

    def interrupted(*failure, **options):
        os.kill(os.getpid(), signal.SIGTERM)
        return shrink(*failure, **options)

    with monkeypatch.context() as patch:
        patch.setattr(shards, "shrink", interrupted)
        cut = check(f"{line} --save run.json")[1]["unrestricted-indexing"]
    assert cut["witness"] != whole["witness"] and "--resume finishes" in cut["text"]
    status, results, gaps = check("--resume run.json --jobs 2")
    assert (status, gaps) == (0, [])
    for key in ("witness", "text", "cases"):
        assert results["unrestricted-indexing"][key] == whole[key]


def test_a_cell_that_was_never_reached_has_no_rate_of_acceptance(cli):
    status, output = cli(
        "check thm2 thm3 --family finite --examples 9000 --for 0.01s --jobs 1 --verbose"
    )
    assert status == 1 and "INCOMPLETE" in output and "on 0 cases, 9,000 missing\n" in output


def test_a_budget_stops_a_case_that_never_ends_even_with_one_job(check, folder, monkeypatch):
    monkeypatch.setattr(checking, "OVERTIME", (0, 0))
    monkeypatch.setattr(checking.Campaign, "_is_late", lambda *_: (folder / "started").exists())
    (folder / "hang").touch()
    status, results, gaps = check("mine.py:fickle --for 1h --jobs 1")
    assert (status, gaps[0]) == (1, "1 shard was lost")
    assert "stopped in the middle of a case" in results["fickle"]["reason"]


@pytest.mark.slow
def test_spawned_workers_find_a_users_claim_again(check, folder, monkeypatch):
    monkeypatch.setattr(pool, "START_METHOD", "spawn")
    (folder / "die").touch()  # this would end the tests, were the work done here
    _, results, gaps = check("mine.py thm2 --family finite --jobs 2")
    assert [result["status"] for result in results.values()] == ["undecided", "holds", "holds"]
    assert gaps[0] == "1 shard was lost"


TALKS = """
from cmm_props.conjectures import *

@conjecture(Pair, families=["finite"])
def talks(case):
    print("a case")
    return fact(True)
"""


@pytest.mark.parametrize(
    ("method", "jobs"), [("fork", 1), pytest.param("spawn", 2, marks=pytest.mark.slow)]
)
def test_what_a_claim_prints_is_kept_out_of_the_json(method, jobs, folder, capfd, monkeypatch):
    monkeypatch.setattr(pool, "START_METHOD", method)
    (folder / "talks.py").write_text(TALKS)
    main(f"check talks.py --examples 1 --jobs {jobs} --json".split())
    out, err = capfd.readouterr()
    assert json.loads(out)["results"] and "a case" in err


def test_a_claim_that_no_spawned_worker_can_find_is_checked_here(monkeypatch):
    monkeypatch.setattr(pool, "START_METHOD", "spawn")
    processes = set()
    claim = cmm_props.Claim(
        id="local", kind=Pair, conclusion=lambda case: fact(not processes.add(os.getpid()))
    )
    assert cmm_props.check(claim, family="finite", jobs=2, effort=0)[0].ok
    assert processes == {os.getpid()}
