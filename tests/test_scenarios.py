from pathlib import Path

import pytest

from skirmish.loading import load_either

SHIPPED = sorted((Path(__file__).parent.parent / "scenarios").glob("*.yaml"))


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_a_shipped_scenario_has_cases_and_no_warnings(path):
    loaded = load_either(path)
    assert loaded.warnings == []
    assert loaded.cases
    assert all(case.expect for case in loaded.cases)
