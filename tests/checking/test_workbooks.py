"""Cases in a spreadsheet's own kind of file."""

from pathlib import Path

import pytest
from click.testing import CliRunner
from openpyxl import Workbook

from skirmish.cli import main
from tests.support.yard import YARD

HEADINGS = ["from", "to", "visible", "distance", "blocked_by"]
ROWS = [[], ["Agreed on Tuesday"], HEADINGS, ["hero", "guard", True, 6], ["hero", "Zoë", False, 9.0, "shed\n"]]


@pytest.fixture
def check_tabs(tmp_path, monkeypatch):
    def check(*flags, **tabs):
        book = Workbook()
        for name, rows in tabs.items():
            tab = book.create_sheet(name)
            for row in rows:
                tab.append(row)
        book.save("book.xlsx")
        return CliRunner().invoke(main, ["check", "yard.yaml", "--cases", "book.xlsx", *flags])

    monkeypatch.chdir(tmp_path)
    Path("yard.yaml").write_text(YARD, encoding="utf-8")
    return check


def test_the_tab_with_headings_is_read_and_a_failure_names_its_row(check_tabs):
    result = check_tabs(notes=[["Bring the dice"]], cases=[*ROWS, ["guard", "hero", True, 6.25]])
    assert "book.xlsx:6: failed" in result.stdout and "expected 6.25, got 6" in result.stdout
    assert "2 passed and 1 failed" in result.stdout


def test_cases_on_two_tabs_are_not_half_checked(check_tabs):
    result = check_tabs(monday=ROWS, tuesday=ROWS)
    assert result.exit_code == 2 and "several tabs (monday, tuesday)" in result.stderr


def test_a_workbook_is_never_rewritten(check_tabs):
    result = check_tabs("--update", cases=[HEADINGS, ["hero", "guard", False]])
    assert result.exit_code == 2 and "save it as CSV" in result.stderr
    assert Path("book.xlsx").read_bytes().startswith(b"PK")
