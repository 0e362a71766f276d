import json
from pathlib import Path

import pytest
import yaml

from tests.support import commands

ROOT = Path(__file__).parents[2]
FILES = sorted([*ROOT.glob("tests/cases/*.yaml"), *ROOT.glob("scenarios/*.yaml")])
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_every_case_that_we_ship_passes(file):
    written = sum(len(scenario.get("cases", ())) for scenario in yaml.load_all(file.read_bytes(), LOADER))
    assert written
    run = commands.run("check", file, "--json")
    found = json.loads(run.stdout)
    assert [case for case in found["cases"] if not case["passed"]] == []
    assert (run.exit_code, found["errors"], found["passed"]) == (0, [], written)
