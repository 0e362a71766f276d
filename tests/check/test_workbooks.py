"""Cases in a spreadsheet's own kind of file."""

import re
from datetime import timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest
from openpyxl import Workbook, load_workbook

from tests.support.commands import run
from tests.support.yard import YARD

HEADINGS = ["from", "to", "visible", "distance", "blocked_by"]
ROWS = [[], ["Agreed on Tuesday"], HEADINGS, ["hero", "guard", True, 6], ["hero", "Zoë", False, 9.0, "shed\n"]]


@pytest.fixture
def check_tabs(tmp_path, monkeypatch):
    def check(*flags, cells=(), **tabs):
        book = Workbook()
        for name, rows in tabs.items():
            tab = book.create_sheet(name)
            tab.sheet_state = "hidden" if name == "hidden" else "visible"
            for row in rows:
                tab.append(row)
            for place, value in dict(cells).items():
                tab[place] = value
        book.save("book.xlsx")
        return run("check", "yard.yaml", "--cases", "book.xlsx", *flags)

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


def test_a_hidden_tab_is_ignored(check_tabs):
    assert check_tabs(hidden=[HEADINGS, ["hero", "guard", False]], cases=ROWS).stdout == "2 passed.\n"


@pytest.mark.parametrize(("cell", "shown"), [("#N/A", "'#N/A'"), ("#DIV/0!", "'#DIV/0!'"), ("=3+3", "no result")])
@pytest.mark.parametrize("column", ["visible", "distance", "to_x", "to_height", "attack", "blocked_by"])
def test_a_cell_with_an_error_or_no_result_never_passes(check_tabs, column, cell, shown):
    result = check_tabs(cases=[["from", "to", "in_arc", column], ["hero", "guard", True, cell]])
    assert result.exit_code == 2 and "book.xlsx:2:17: error" in result.stderr
    assert column == "to_x" or shown in result.stderr


def test_a_far_cell_is_named_and_on_another_tab_does_no_harm(check_tabs):
    assert "stray cell at ZZ900000" in check_tabs(cases=ROWS, cells={"ZZ900000": "x"}).stderr
    assert check_tabs(cases=ROWS, notes=[{"XFD": "x"}, *[[]] * 20_000, ["x"]]).stdout == "2 passed.\n"


def test_a_duration_too_long_for_python_is_a_cell_like_any_other(check_tabs):
    check_tabs(cases=[["from", "to", "visible", "notes"], ["hero", "guard", True, timedelta(1)]])
    book = load_workbook("book.xlsx")
    book["cases"]["D2"] = 1e15
    book.save("book.xlsx")
    assert run("check yard.yaml --cases book.xlsx").stdout == "1 passed.\n"


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_each_kind_that_libreoffice_saves_is_read_as_its_csv(check_tabs, suffix):
    """The workbook has a hidden tab of wrong cases, and then these, under `from, to, visible, distance, showing (%)`.

    hero, guard, =TRUE(), =2*3, 100%   |   hero, guard, yes, ="", (nothing)   |   hero, guard, yes, =1/0, (nothing)
    """
    result = run("check", "yard.yaml", "--cases", Path(__file__).with_name(f"formulas{suffix}"))
    assert result.stdout == "2 passed and 1 error.\n"
    assert ":4:16: error: 'distance'" in result.stderr and "'#DIV/0!'" in result.stderr


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_a_workbook_that_is_cut_short_is_refused_by_name(check_tabs, suffix):
    Path("half").write_bytes(Path(__file__).with_name(f"formulas{suffix}").read_bytes()[:2000])
    assert "half cannot be read as" in run("check yard.yaml --cases half").stderr


def test_a_heading_or_a_whole_row_that_is_an_error_is_no_remark(check_tabs):
    assert "heading is the error '#REF!'" in check_tabs(cases=[["from", "to", "#REF!"], ["hero", "guard", 5]]).stderr
    assert check_tabs(cases=[*ROWS, ["#N/A"]]).exit_code == 2


def test_a_percent_sign_that_is_only_for_show_multiplies_nothing(check_tabs):
    check_tabs(cases=[["from", "to", "showing (%)"], ["hero", "guard", 100]])
    book = load_workbook("book.xlsx")
    book["cases"]["C2"].number_format = '0" %"'
    book.save("book.xlsx")
    assert run("check yard.yaml --cases book.xlsx").stdout == "1 passed.\n"


def test_strict_open_xml_is_read(check_tabs):
    check_tabs(cases=ROWS)
    with ZipFile("book.xlsx") as usual, ZipFile("strict.xlsx", "w") as strict:
        for name in usual.namelist():
            namespace = rb"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/"
            strict.writestr(name, re.sub(namespace, rb"http://purl.oclc.org/ooxml/\1/", usual.read(name)))
    assert run("check yard.yaml --cases strict.xlsx").stdout == "2 passed.\n"
