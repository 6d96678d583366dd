import json

import pytest

from cmm_props.cli import main


@pytest.fixture
def save(tmp_path):
    """Writes text or bytes to a file, and returns its path."""

    def write(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def command(capsys):
    """Runs `cmm-props extrapolate`, and returns its exit status, output and errors."""

    def run(*arguments):
        status = main(["extrapolate", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def answer(command):
    def run(*arguments):
        status, out, err = command(*arguments, "--json")
        assert status == 0, err
        return json.loads(out)

    return run


@pytest.fixture
def refusal(command):
    def run(*arguments):
        status, out, err = command(*arguments)
        assert (status, out) == (2, "")
        return err

    return run
