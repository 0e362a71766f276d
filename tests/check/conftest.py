import json
from pathlib import Path

import pytest

from tests.support import commands


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write():
    def write(name, content):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Path(name)

    return write


@pytest.fixture
def check():
    """Runs the command. With --json, the run's `found` is what it printed."""

    def check(*arguments):
        run = commands.run("check", *arguments)
        if "--json" in arguments and run.stdout:
            run.found = json.loads(run.stdout)
            run.counts = tuple(run.found[key] for key in ("passed", "failed", "unchecked"))
            run.errors = [(it["file"], it["line"], it["column"], it["code"]) for it in run.found["errors"]]
        return run

    return check
