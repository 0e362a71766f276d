from pathlib import Path

import pytest
import yaml

from tests.support.commands import run_json

SHIPPED = sorted((Path(__file__).parent.parent / "scenarios").glob("*.yaml"))


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_a_shipped_scenario_has_cases_and_no_warnings(path):
    assert run_json("validate", path) == []
    cases = yaml.load(path.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))["cases"]
    assert cases and all(case["expect"] for case in cases)
