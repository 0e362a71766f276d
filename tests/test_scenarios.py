from pathlib import Path

import pytest

from skirmish.loading import read_file

SHIPPED = sorted((Path(__file__).parent.parent / "scenarios").glob("*.yaml"))


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_a_shipped_scenario_has_cases_and_no_warnings(path):
    loaded = read_file(path).only()
    assert loaded.warnings == []
    assert loaded.cases
    assert all(case.expect for case in loaded.cases)
