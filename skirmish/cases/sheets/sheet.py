"""Opening a sheet: its encoding, its separator, and which row and columns are the headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from skirmish.cases.results import Suite
from skirmish.cases.sheets import words
from skirmish.cases.sheets.cells import SEPARATORS, Cell, Row, rows_of
from skirmish.cases.sheets.workbooks import WORKBOOKS, read_tabs, write_csv
from skirmish.document.documents import NOT_TEXT, encoding_warnings
from skirmish.document.source import MOST_BYTES, Source, decode, read_bytes
from skirmish.document.spelling import as_word
from skirmish.loading.keys import DUPLICATE_KEY, MISSING_KEY, UNKNOWN_KEY
from skirmish.loading.numbers import DEGREES, INCHES_IN, UNKNOWN_UNIT
from skirmish.loading.report import quoted
from skirmish.problems import Check, Problem, SkirmishError, find_nearest, list_first
from skirmish.table.things import COVERS

ROWS_ABOVE = 200  # the most that a title and its notes may take

_NO_ROUTES = "a sheet cannot hold routes", "list them under the scenario's 'cases', as in {from: spy, route: [4, 12]}"
_SEP_LINE = re.compile(r'"?sep=([^\w\r\n"])[^\r\n]*', re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"\d,(?!\d{3}(?!\d))\d|(?<!\d)0,\d")  # and not one that could mark thousands
_DECIMAL_POINT = re.compile(r"\d\.\d")


class Column(NamedTuple):
    """`unit` is that of its bare numbers, if the heading gives one."""

    place: int
    unit: str = ""


@dataclass(frozen=True)
class Sheet:
    """`rows` are those under the headings that hold a case."""

    source: Source
    separator: str
    headings: Row
    columns: dict[str, Column]
    rows: list[Row]
    is_workbook: bool = False

    def cells_in(self, place: int) -> Iterator[Cell]:
        return (row[place] for row in self.rows if place < len(row) and row[place].text)

    @cached_property
    def decimal_comma(self) -> bool:
        places = [column.place for name, column in self.columns.items() if name in words.NUMBERS]
        numbers = " ".join(cell.text for place in places for cell in self.cells_in(place))
        return bool(_DECIMAL_COMMA.search(numbers)) or (self.separator == ";" and not _DECIMAL_POINT.search(numbers))


def read_sheet(file: str) -> tuple[Sheet | None, list[Problem]]:
    try:
        return sheet_from(read_bytes(file), file)
    except SkirmishError as error:
        return None, Suite(file).refuse(error).problems


def sheet_from(data: bytes, file: str) -> tuple[Sheet | None, list[Problem]]:
    """With an error in the headings there is no sheet, as nobody knows what its rows mean."""
    if len(data) > MOST_BYTES:
        raise SkirmishError(f"{file} is over 10 MB; split it into several sheets")
    is_workbook = data.startswith(WORKBOOKS)
    reader = _Reader(decode(file, _tab_of_cases(data, file) if is_workbook else data))
    sheet = (found := reader.read()) and replace(found, is_workbook=is_workbook)
    problems = sorted(reader.problems, key=lambda problem: (problem.line, problem.column))
    return None if any(problem.level == "error" for problem in problems) else sheet, problems


def _tab_of_cases(workbook: bytes, file: str) -> str:
    """The one tab that has headings; or else the first, to be told that it lacks them."""
    tabs = read_tabs(workbook, file)
    tops = {name: write_csv(tab, file, ROWS_ABOVE) for name, tab in tabs.items()}
    headed = [name for name, text in tops.items() if {"from", "to"} <= _columns_in(_find_headings(text)[1])]
    if len(headed) > 1:
        raise SkirmishError(f"{file} has cases on several tabs ({list_first(headed)}); save each as a file of its own")
    return write_csv(tabs[headed[0]], file) if headed else next(iter(tops.values()), "")


def _columns_in(row: Row) -> set[str | None]:
    return {words.heading_parts(cell.text)[0] for cell in row if cell.text} - {None}


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.problems = list(encoding_warnings(source))

    def tell(self, cell: Cell, check: Check, what: str, advice: str = "") -> None:
        self.problems.append(self.source.problem(cell.start, cell.end, check.level, check.code, what, advice))

    def read(self) -> Sheet | None:
        text = self.source.text.removesuffix("\x1a")
        if (odd := text.find("\0")) >= 0:
            self.tell(Cell(odd, odd + 1, ""), NOT_TEXT, "this is not text", "save the sheet again as CSV in UTF-8")
            return None
        separator, headings = _find_headings(text)
        columns = self.columns(headings)
        if "to" not in columns and (route := next(filter(_asks_for_routes, headings), None)):
            self.tell(route, UNKNOWN_KEY, *_NO_ROUTES)
            return None
        if missing := [name for name in ("from", "to") if name not in columns]:
            needs = f"a sheet needs a row of headings with {' and '.join(map(quoted, missing))} in it"
            self.tell(headings[0], MISSING_KEY, f"{needs}, above its cases, as in: from,to,visible")
            return None
        below = islice(rows_of(text, separator, headings[0].start), 1, None)
        sheet = Sheet(
            self.source, separator, headings, columns, [row for row in below if _is_case(row, headings, columns)]
        )
        self.check_other_columns(sheet)
        return sheet

    def columns(self, headings: Row) -> dict[str, Column]:
        columns: dict[str, Column] = {}
        for place, cell in enumerate(headings):
            name, unit = words.heading_parts(cell.text)
            if name is None:
                continue
            if name in columns:
                self.tell(cell, DUPLICATE_KEY, f"there are two columns '{name}'", "keep one of them")
            if name in words.NUMBERS and unit and unit not in _units_for(name):
                self.tell(cell, UNKNOWN_UNIT, f"{quoted(unit)} is no unit for '{name}'", "delete it from the heading")
            columns[name] = Column(place, unit if name in words.LENGTHS or unit == "%" else "")
        return columns

    def check_other_columns(self, sheet: Sheet) -> None:
        """One that looks as if it was meant to be checked is an error, or a slip in a heading would pass every case."""
        for place, heading in enumerate(sheet.headings):
            if words.heading_parts(heading.text)[0] or words.is_remark(heading.text):
                continue
            cells, name = list(sheet.cells_in(place)), quoted(heading.text)
            keep = "to keep it as a remark, start its heading with #"
            if words.is_error(heading.text):
                self.tell(heading, UNKNOWN_KEY, f"this heading is the error {name}", "type the column's name again")
            elif _asks_for_routes(heading):
                self.tell(heading, UNKNOWN_KEY.as_warning, f"{name} is not checked, as {_NO_ROUTES[0]}", _NO_ROUTES[1])
            elif meant := _meant(heading.text, sheet):
                self.tell(heading, UNKNOWN_KEY, f"a sheet has no column {name}", f"did you mean '{meant}'? Or {keep}")
            elif _are_rulings({cell.text for cell in cells}) and (heading.text or place):
                what = f"the column {name}" if heading.text else "this column, which has no heading,"
                advice = f"head it with one of {', '.join(words.EXPECTING[:7])}; or {keep}"
                self.tell(heading, UNKNOWN_KEY, f"{what} seems to hold rulings, but cannot be checked", advice)
            elif heading.text:
                self.tell(heading, UNKNOWN_KEY.as_warning, f"the column {name} is not checked", keep)
            elif cells:
                self.tell(cells[0], UNKNOWN_KEY.as_warning, "this column has no heading, so it is not checked", keep)


def _find_headings(text: str) -> tuple[str, Row]:
    """The first row with `from` and `to` in it, by whichever separator; or else the likeliest, to be blamed."""
    stated = _SEP_LINE.match(text)
    best: tuple[tuple[int, int], str, Row] = ((0, 0), ",", [Cell(0, 0, "")])
    for separator in (stated[1] if stated else "") + SEPARATORS:
        for row in islice(rows_of(text, separator), ROWS_ABOVE):
            names = _columns_in(row)
            rank = (len(words.COLUMNS) if {"from", "to"} <= names else len(names), -row[0].start)
            if rank > best[0]:
                best = rank, separator, row
    return best[1:]


def _is_case(row: Row, headings: Row, columns: dict[str, Column]) -> bool:
    """Not an empty row, a subheading or a remark, nor the headings over again."""
    filled = [cell.text for cell in row if cell.text]
    if not filled or (len(filled) == 1 and filled[0].startswith("#") and not words.is_error(filled[0])):
        return False
    if filled[0] == next(cell.text for cell in headings if cell.text) and filled == [
        it.text for it in headings if it.text
    ]:
        return False
    if len(filled) == 1 and any(filled[0].count(mark) > 1 for mark in SEPARATORS):
        return True  # a whole row in one cell, which must not pass for a subheading
    asked = (place < len(row) and row[place].text for name, (place, _) in columns.items() if name != "name")
    return any(asked) or any(cell.text for cell in row[len(headings) :])


def _units_for(name: str) -> frozenset[str]:
    return frozenset(INCHES_IN) if name in words.LENGTHS else frozenset("%") if name == "showing" else DEGREES


def _meant(heading: str, sheet: Sheet) -> str | None:
    word = as_word(heading[:100])
    free = {spelling: name for spelling, name in words.COLUMNS.items() if name not in sheet.columns}
    if words.MISTAKEN.get(word) in free.values():
        return words.MISTAKEN[word]
    near = find_nearest(word, free, cutoff=0.76) or word.removeprefix("expected")
    return free.get(near)


def _asks_for_routes(heading: Cell) -> bool:
    return as_word(heading.text[:100]) == "route"


def _are_rulings(cells: set[str]) -> bool:
    """Ones with no zero among them may as well number a table or a round."""
    return bool(cells - {"1"}) and all(words.truth(text) is not None or as_word(text) in COVERS for text in cells)
