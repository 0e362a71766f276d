"""Reading a spreadsheet's rows as a scenario's cases."""

import csv
import io
import json
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import islice
from typing import Any, NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from skirmish.errors import Problem, SkirmishError, find_nearest, list_first
from skirmish.files.diagnostics import Report, quoted
from skirmish.files.io import MOST_BYTES, Source, decode
from skirmish.files.schema import DUPLICATE_KEY, MISSING_KEY, UNKNOWN_KEY, WRONG_TYPE, report_mistake
from skirmish.files.values import DEGREES, INCHES_IN, UNKNOWN_UNIT
from skirmish.files.yaml_parser import NOT_TEXT, Mistake, warn_of_encoding
from skirmish.files.yaml_tree import MappingNode, Node, Pair, Scalar, SequenceNode, Unreadable, as_id, as_word
from skirmish.loading.read import read_scenario
from skirmish.loading.table import LoadedScenario
from skirmish.tabletop.model import COVERS

# CSV as cells that know where they are in the text, which the standard library's reader does not tell.

SEPARATORS = ",;\t|"


class Cell(NamedTuple):
    """`text` is without its quotes or the spaces round it. `start` and `end` take in the quotes."""

    start: int
    end: int
    text: str

    @property
    def node(self) -> Node:
        return Node(self.start, self.end)


Row = list[Cell]


def split_rows(text: str, separator: str, start: int = 0) -> Iterator[Row]:
    """Yields the rows of cells. A quote that does not wrap a whole cell is a character like any other, as in 6"."""
    mark, space = re.escape(separator), "[ ]*+"
    cell = re.compile(rf'{space}(?:("(?:[^"]++|"")*+"){space}|([^{mark}\r\n]*+))({mark}|\r\n?|\n|\Z)')
    row: Row = []
    for found in cell.finditer(text, start):
        wrapped, bare, ending = found.groups()
        if wrapped:
            row.append(Cell(*found.span(1), wrapped[1:-1].replace('""', '"').strip()))
        else:
            at = found.start(2)
            row.append(Cell(at, at + len(bare.rstrip()), bare.strip()))
        if ending != separator:
            yield row
            row = []


# A sheet's columns, and the words that spreadsheets put in them.

ASKING = ("from", "to", "name", "attack")
KEYS = ("facing", "height", "elevation", "stands_on")  # of either model, besides where it is
PLACING = tuple(f"{who}_{key}" for who in ("from", "to") for key in ("x", "y", *KEYS))
EXPECTING = (
    *("visible", "in_arc", "cover", "distance", "woods", "in_range", "outcome"),
    *("doubtful", "line", "blocked_by", "showing", "cover_from", "close_calls", "rise", "line_heights"),
    *("leans", "silhouette", "between", "from_rear"),
)
COLUMNS = {as_word(name): name for name in (*ASKING, *PLACING, *EXPECTING)}

LENGTHS = frozenset({"distance", "woods", "rise", *(it for it in PLACING if not it.endswith(("facing", "stands_on")))})
SHARES = frozenset({"showing", "silhouette"})
NUMBERS = LENGTHS | SHARES | {"from_facing", "to_facing"}
TRUTHS = frozenset({"visible", "in_arc", "in_range", "doubtful", "leans", "from_rear"})
LISTS = frozenset({"blocked_by", "cover_from", "close_calls"})

# Headings that people try, and the column that they want.
MISTAKEN = {
    **dict.fromkeys(["attacker", "shooter"], "from"),
    **dict.fromkeys(["los", "lineofsight", "sight", "sees", "seen", "cansee"], "visible"),
    **{"target": "to", "weapon": "attack", "arc": "in_arc", "range": "distance", "result": "outcome"},
    **{"x": "from_x", "y": "from_y", "facing": "from_facing"},
}

# A spreadsheet saves TRUE and FALSE in its own language. No word here is a yes in one and a no in another.
_YES_AND_NO = """
    true/false yes/no y/n 1/0 t/f on/off wahr/falsch vrai/faux verdadero/falso vero/falso verdadeiro/falso
    waar/onwaar sant/falskt sand/falsk sann/usann tosi/epätosi prawda/fałsz pravda/nepravda igaz/hamis
    истина/ложь doğru/yanlış ja/nein ja/nee ja/nej ja/nei oui/non sí/no si/no sì/no sim/não ✓/✗ ✔/✘ ☑/☐
"""
YES_AND_NO = [(yes, no) for yes, _, no in (pair.partition("/") for pair in _YES_AND_NO.split())]
_TRUTH = {word.upper(): word == yes for yes, no in YES_AND_NO for word in (yes, no)}
_DRESSED_TRUTH = re.compile(r"=?(\w+?)(?:\(\)|[.,]0+)")

is_error = re.compile(r"#(N/A|[A-Z/0]+[!?])|Err:\d+").fullmatch  # what a spreadsheet shows for a broken formula
_REMARK = re.compile(r"#.*|(notes?|comments?|remarks?)\b.*", re.IGNORECASE | re.DOTALL)
_WITH_UNIT = re.compile(r"(.*?)\s*[(\[]([^()\[\]]*)[)\]]", re.DOTALL)
_AS_TEXT = re.compile(r"""'(\s*[-=+@'\d].*)|="(.*)\"""", re.DOTALL)


def read_truth(text: str) -> bool | None:
    """Returns the yes or no that a cell says, also as `=TRUE()` or `1.0`; None if it says neither."""
    dressed = _DRESSED_TRUTH.fullmatch(text)
    return _TRUTH.get((dressed[1] if dressed else text).upper())


def split_heading(heading: str) -> tuple[str | None, str]:
    """Returns the column that the heading names, and what follows in brackets, as in `Distance (cm)`."""
    with_unit = _WITH_UNIT.fullmatch(heading[:100])
    name, unit = with_unit.groups() if with_unit else (heading[:100], "")
    return COLUMNS.get(as_word(name.strip("?:*'"))), unit.strip().lower()


def unescape_text(text: str) -> str:
    """Returns the text without the apostrophe or `="..."` that stops a spreadsheet reading a formula or a number."""
    found = _AS_TEXT.fullmatch(text) if text.startswith(("'", "=")) else None
    return (found[1] or found[2] or "").strip() if found else text


# Opening a sheet: its encoding, its separator, and which row and columns are the headings.

ROWS_ABOVE = 200  # the most that a title and its notes may take

_WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0", b"<?xml")  # how they start: .xlsx, .ods and .numbers; .xls; .fods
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
    is_workbook: bool

    def cells_in(self, place: int) -> Iterator[Cell]:
        return (row[place] for row in self.rows if place < len(row) and row[place].text)

    @cached_property
    def decimal_comma(self) -> bool:
        places = [column.place for name, column in self.columns.items() if name in NUMBERS]
        numbers = " ".join(cell.text for place in places for cell in self.cells_in(place))
        return bool(_DECIMAL_COMMA.search(numbers)) or (self.separator == ";" and not _DECIMAL_POINT.search(numbers))


def parse_sheet(data: bytes, file: str) -> tuple[Sheet | None, list[Problem]]:
    """Returns the sheet and its problems. With an error in the headings it is None, as no row can be read."""
    if len(data) > MOST_BYTES:
        raise SkirmishError(f"{file} is over 10 MB; split it into several sheets")
    is_workbook, report = data.startswith(_WORKBOOKS), Report()
    source = decode(file, _find_tab_of_cases(data, file) if is_workbook else data)
    sheet = _build_sheet(source, is_workbook, report)
    problems = sorted([*warn_of_encoding(source), *report.problems(source)], key=lambda it: (it.line, it.column))
    return None if report.failures else sheet, problems


def _find_tab_of_cases(workbook: bytes, file: str) -> str:
    """Returns as CSV the one tab that has headings; or else the first, to be told that it lacks them."""
    tabs = _read_tabs(workbook, file)
    tops = {name: _format_csv(tab, file, ROWS_ABOVE) for name, tab in tabs.items()}
    headed = [name for name, text in tops.items() if {"from", "to"} <= _list_columns(_find_headings(text)[1])]
    if len(headed) > 1:
        raise SkirmishError(f"{file} has cases on several tabs ({list_first(headed)}); save each as a file of its own")
    return _format_csv(tabs[headed[0]], file) if headed else next(iter(tops.values()), "")


def _list_columns(row: Row) -> set[str | None]:
    return {split_heading(cell.text)[0] for cell in row if cell.text} - {None}


def _build_sheet(source: Source, is_workbook: bool, report: Report) -> Sheet | None:
    text = source.text.removesuffix("\x1a")
    if (odd := text.find("\0")) >= 0:
        report.tell(Node(odd, odd + 1), NOT_TEXT, "this is not text", "save the sheet again as CSV in UTF-8")
        return None
    separator, headings = _find_headings(text)
    columns = _read_columns(headings, report)
    if "to" not in columns and (route := next(filter(_asks_for_routes, headings), None)):
        report.tell(route.node, UNKNOWN_KEY, *_NO_ROUTES)
        return None
    if missing := [name for name in ("from", "to") if name not in columns]:
        needs = f"a sheet needs a row of headings with {' and '.join(map(quoted, missing))} in it"
        report.tell(headings[0].node, MISSING_KEY, f"{needs}, above its cases, as in: from,to,visible")
        return None
    below = islice(split_rows(text, separator, headings[0].start), 1, None)
    cases = [row for row in below if _is_case(row, headings, columns)]
    sheet = Sheet(source, separator, headings, columns, cases, is_workbook)
    _check_other_columns(sheet, report)
    return sheet


def _read_columns(headings: Row, report: Report) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for place, cell in enumerate(headings):
        name, unit = split_heading(cell.text)
        if name is None:
            continue
        node, units = cell.node, INCHES_IN if name in LENGTHS else {"%"} if name in SHARES else DEGREES
        if name in columns:
            report.tell(node, DUPLICATE_KEY, f"there are two columns '{name}'", "keep one of them")
        if name in NUMBERS and unit and unit not in units:
            report.tell(node, UNKNOWN_UNIT, f"{quoted(unit)} is no unit for '{name}'", "delete it from the heading")
        columns[name] = Column(place, unit if name in LENGTHS or unit == "%" else "")
    return columns


def _check_other_columns(sheet: Sheet, report: Report) -> None:
    """Reports unknown columns: as errors if they seem meant to be checked, or a slip would pass every case."""
    for place, heading in enumerate(sheet.headings):
        is_remark = _REMARK.fullmatch(heading.text) and not is_error(heading.text)
        if is_remark or split_heading(heading.text)[0]:
            continue
        cells, name, node = list(sheet.cells_in(place)), quoted(heading.text), heading.node
        keep = "to keep it as a remark, start its heading with #"
        if is_error(heading.text):
            report.tell(node, UNKNOWN_KEY, f"this heading is the error {name}", "type the column's name again")
        elif _asks_for_routes(heading):
            report.tell(node, UNKNOWN_KEY.as_warning, f"{name} is not checked, as {_NO_ROUTES[0]}", _NO_ROUTES[1])
        elif meant := _guess_column(heading.text, sheet):
            report.tell(node, UNKNOWN_KEY, f"a sheet has no column {name}", f"did you mean '{meant}'? Or {keep}")
        elif _are_rulings({cell.text for cell in cells}) and (heading.text or place):
            what = f"the column {name}" if heading.text else "this column, which has no heading,"
            advice = f"head it with one of {', '.join(EXPECTING[:7])}; or {keep}"
            report.tell(node, UNKNOWN_KEY, f"{what} seems to hold rulings, but cannot be checked", advice)
        elif heading.text:
            report.tell(node, UNKNOWN_KEY.as_warning, f"the column {name} is not checked", keep)
        elif cells:
            report.tell(cells[0].node, UNKNOWN_KEY.as_warning, "this column has no heading, so it is not checked", keep)


def _find_headings(text: str) -> tuple[str, Row]:
    """Returns the separator and the first row with `from` and `to` in it; or else the likeliest, to be blamed."""
    stated = _SEP_LINE.match(text)
    best: tuple[tuple[int, int], str, Row] = ((0, 0), ",", [Cell(0, 0, "")])
    for separator in (stated[1] if stated else "") + SEPARATORS:
        for row in islice(split_rows(text, separator), ROWS_ABOVE):
            names = _list_columns(row)
            rank = (len(COLUMNS) if {"from", "to"} <= names else len(names), -row[0].start)
            if rank > best[0]:
                best = rank, separator, row
    return best[1:]


def _is_case(row: Row, headings: Row, columns: dict[str, Column]) -> bool:
    """Returns whether the row is a case, and not empty, a subheading, a remark or the headings over again."""
    filled = [cell.text for cell in row if cell.text]
    is_remark = len(filled) == 1 and filled[0].startswith("#") and not is_error(filled[0])
    if is_remark or filled == [cell.text for cell in headings if cell.text]:
        return False
    if len(filled) == 1 and any(filled[0].count(mark) > 1 for mark in SEPARATORS):
        return True  # a whole row in one cell, which must not pass for a subheading
    asked = (place < len(row) and row[place].text for name, (place, _) in columns.items() if name != "name")
    return any(asked) or any(cell.text for cell in row[len(headings) :])


def _guess_column(heading: str, sheet: Sheet) -> str | None:
    word = as_word(heading[:100])
    free = {spelling: name for spelling, name in COLUMNS.items() if name not in sheet.columns}
    if MISTAKEN.get(word) in free.values():
        return MISTAKEN[word]
    return free.get(find_nearest(word, free, cutoff=0.76) or word.removeprefix("expected"))


def _asks_for_routes(heading: Cell) -> bool:
    return as_word(heading.text[:100]) == "route"


def _are_rulings(cells: set[str]) -> bool:
    """Returns whether the cells look like rulings. Ones with no zero among them may number a table or a round."""
    return bool(cells - {"1"}) and all(read_truth(text) is not None or as_word(text) in COVERS for text in cells)


# A sheet's rows as a scenario's cases.
#
# Each row becomes the tree that the same case would be in a scenario file, located in the sheet. So the loader reads
# its numbers, places its models and finds its mistakes, and a row means just what that case would.

_PLAIN = re.compile(r"[\d.]+").fullmatch
_COMMA_IN_A_NUMBER = re.compile(r"(?<=\d),(?=\d)")
_A_POINT = re.compile(r"[(\[]?\s*[-+.\d].*[,;]")
_DIVIDERS = ";\n|, "
_NUMBER = re.compile(r"-?[\d.]+(?:e[-+]?\d+)?", re.IGNORECASE)
_NOTHING = ("null", "none")


class Value(Scalar):
    """A cell as the loader takes it."""

    __slots__ = ()


def load_cases(sheet: Sheet, scenario: LoadedScenario) -> LoadedScenario:
    """Returns the scenario with the sheet's cases in the place of its own, and only the sheet's problems."""
    assert isinstance(scenario.root, MappingNode)
    report = Report()
    rows = _Rows(sheet, scenario, report)
    kept = [pair for pair in scenario.root.entries(as_word) if as_word(pair[0].text) not in ("cases", "activations")]
    cases = SequenceNode(0, 0, [rows.build_case(row) for row in sheet.rows])
    loaded = read_scenario(sheet.source, MappingNode(0, 0, [*kept, (Scalar(0, 0, "cases"), cases)]), report)
    assert isinstance(loaded, LoadedScenario), "it was read once already"
    # The scenario has no errors of its own, and its warnings have been told.
    report.findings = [it for it in report.findings if it.check.level == "error" or isinstance(it.node, Value)]
    return replace(loaded, table=scenario.table, problems=tuple(report.problems(sheet.source, in_a_file=False)))


class _Rows:
    def __init__(self, sheet: Sheet, scenario: LoadedScenario, report: Report) -> None:
        self.sheet, self.report = sheet, report
        self.ids = {*scenario.table.models, *scenario.table.terrain}
        self.attacks = scenario.table.attacks
        self.normalise, self.ids_in = cache(self._normalise), cache(self._read_ids)  # most cells repeat some other

    def build_case(self, row: Row) -> Node:
        try:
            return self._build_mapping(row)
        except Mistake as mistake:
            report_mistake(mistake, self.report)
            return Unreadable(row[0].start, row[-1].end)

    def _build_mapping(self, row: Row) -> MappingNode:
        start, end = row[0].start, row[-1].end
        if stray := next((cell for cell in row[len(self.sheet.headings) :] if cell.text), None):
            advice = f"if a number or a name has '{self.sheet.separator}' in it, put it in \"quotes\""
            raise Mistake(stray.node, UNKNOWN_KEY, "this row has more cells than there are headings", advice)
        cells = {name: row[place] for name, (place, _) in self.sheet.columns.items() if place < len(row)}
        values = {name: self._read_value(name, cell) for name, cell in cells.items() if cell.text}
        if missing := [name for name in ("from", "to") if name not in values]:
            advice = "fill it in, or if the row is a remark, put it in one cell that starts with #"
            raise Mistake(Node(start, end), MISSING_KEY, f"this row has nothing under '{missing[0]}'", advice)
        asking = [self._build_pair(name, values[name]) for name in ASKING if name in values]
        expect = [self._build_pair(name, value) for name, value in values.items() if name in EXPECTING]
        keys = {who: _list_place_keys(who, values) for who in ("from", "to")}
        place = [(values[who], MappingNode(start, end, pairs)) for who, pairs in keys.items() if pairs]
        for key, pairs in (("place", place), ("expect", expect)):
            if pairs:
                asking.append((Scalar(start, end, key), MappingNode(start, end, list(pairs))))
        return MappingNode(start, end, asking)

    def _read_value(self, name: str, cell: Cell) -> Value:
        text = self.normalise(name, cell.text)
        nothing = name in ("woods", "line", "line_heights") and text.lower() in _NOTHING
        value = Value(cell.start, cell.end, "null" if nothing else text, "" if nothing else '"')
        self.report.owners[value] = name  # the sheet's name for it, which may not be the case's
        return value

    def _normalise(self, name: str, typed: str) -> str:
        """Returns a cell of this column as a scenario file would spell it."""
        if name in NUMBERS and _PLAIN(typed) and not name.endswith("facing"):
            return typed + self.sheet.columns[name].unit
        if name in LISTS:
            return typed
        if name in ("from", "to", "attack", "from_stands_on", "to_stands_on"):
            return _match_id(typed, self.attacks if name == "attack" else self.ids)
        if name.endswith("facing") and (model := _match_id(typed, self.ids)) in self.ids:
            return model
        text = unescape_text(typed)
        if name in TRUTHS:
            return {True: "true", False: "false", None: text}[read_truth(as_id(text))]
        if name in NUMBERS:
            text = _COMMA_IN_A_NUMBER.sub(".", text) if self.sheet.decimal_comma else text
            return text + self.sheet.columns[name].unit if text[-1:].isdigit() else text
        return text

    def _build_pair(self, name: str, value: Value) -> Pair:
        node: Node = value
        if name in LISTS:
            node = _make_list(value, self.ids_in(value.text))
        elif name == "to" and value.text not in self.ids and _A_POINT.match(value.text):
            node = _make_list(value, [value.text])
        elif name == "line" and not value.empty:
            if len(numbers := _NUMBER.findall(value.text)) != 4:
                raise Mistake(value, WRONG_TYPE, "'line' needs its two ends, such as [[2, 10], [8.5, 10]]")
            ends: list[Node] = [_make_list(value, numbers[:2]), _make_list(value, numbers[2:])]
            node = SequenceNode(value.start, value.end, ends)
        elif name == "line_heights" and not value.empty:
            node = _make_list(value, _NUMBER.findall(value.text))
        elif name == "between":
            node = self._read_between(value)
        return Scalar(value.start, value.end, name), node

    def _read_between(self, value: Value) -> Node:
        """Returns the pieces, from the JSON that `matrix` writes or from their ids alone."""
        pieces: list[dict[str, object]] = [{"id": name} for name in self._read_ids(value.text)]
        with suppress(ValueError, RecursionError, TypeError):
            pieces = [{**it} for it in json.loads(value.text)]
        at = value.start, value.end
        pairs = ([(Scalar(*at, key), Scalar(*at, str(it), '"')) for key, it in piece.items()] for piece in pieces)
        return SequenceNode(*at, [MappingNode(*at, list(each)) for each in pairs])

    def _read_ids(self, text: str) -> list[str]:
        """Returns the ids in a JSON list, or in text with semicolons, commas or spaces between them."""
        if text.startswith("[") and text not in self.ids:
            with suppress(ValueError, RecursionError):
                return [_match_id(str(item), self.ids) for item in json.loads(text)]
        return [] if text.lower() in _NOTHING and text not in self.ids else self._split_ids(text, _DIVIDERS)

    def _split_ids(self, text: str, dividers: str) -> list[str]:
        """Returns the ids between the dividers. An id may hold any of them, so it is cut no further than it must be."""
        if (name := _match_id(text, self.ids)) in self.ids or not dividers:
            return [name] if name else []
        return [name for part in text.split(dividers[0]) for name in self._split_ids(part, dividers[1:])]


def _make_list(value: Value, texts: list[str]) -> SequenceNode:
    return SequenceNode(value.start, value.end, [Scalar(value.start, value.end, text, '"') for text in texts])


def _list_place_keys(who: str, values: dict[str, Value]) -> list[Pair]:
    x, y = values.get(f"{who}_x"), values.get(f"{who}_y")
    keys: list[Pair] = [(Scalar(it.start, it.end, key), it) for key in KEYS if (it := values.get(f"{who}_{key}"))]
    if x and y:
        start, end = min(x.start, y.start), max(x.end, y.end)
        return [(Scalar(start, end, "at"), SequenceNode(start, end, [x, y])), *keys]
    if alone := x or y:
        raise Mistake(alone, MISSING_KEY, f"to move a model, give both '{who}_x' and '{who}_y'")
    return keys


def _match_id(typed: str, known: Collection[str]) -> str:
    """Returns the id that a cell means. Spreadsheets add capitals, so case counts only where two ids differ by it."""
    guarded, text = as_id(typed), as_id(unescape_text(typed))
    for spelling in (text, guarded, guarded.removeprefix("'")):
        if spelling in known:
            return spelling
    alike = [name for name in known if name.casefold() == text.casefold()]
    return alike[0] if len(alike) == 1 else text


# A spreadsheet's own kind of file, as the CSV that it would be saved as.

MOST_UNPACKED = 20 * MOST_BYTES
LONGEST_GAP = 10_000  # empty rows, after which a cell is a stray one

Tab = dict[tuple[int, int], str]  # the cells that hold anything, by row and column from 0

_STRICT = b"http://purl.oclc.org/ooxml/"
_NOT_CALCULATED = "(a formula with no result; open the workbook and save it)"
_OFFICE, _TABLE, _STYLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("office", "table", "style", "text")
)


def _read_tabs(workbook: bytes, file: str) -> dict[str, Tab]:
    """Returns the tabs that are not hidden. A cell that shows an error holds that error, as it would in a CSV."""
    try:
        if workbook.startswith(b"\xd0\xcf"):
            return dict(_read_xls(workbook))
        archive = ZipFile(io.BytesIO(workbook))
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
            raise OverflowError
        if "content.xml" in archive.namelist():
            return dict(_read_ods(archive.read("content.xml")))
        return dict(_read_xlsx(_convert_from_strict(archive) or workbook))
    except OverflowError:
        raise SkirmishError(f"{file} has too many cells; split it into several workbooks") from None
    except Exception:  # the readers have no error of their own for a damaged file
        why = "cannot be read as an .xlsx, .xls or .ods workbook"
        raise SkirmishError(f"{file} {why}; open it, and save it as one of those or as CSV, with no password") from None


def _format_csv(tab: Tab, file: str, most_rows: int | None = None) -> str:
    """Returns the tab as CSV, with a line for each row, so that a mistake's line is its row."""
    rows: dict[int, dict[int, str]] = {}
    for (row, column), cell in sorted(tab.items()):
        rows.setdefault(row, {})[column] = "; ".join(cell.splitlines())
    writer, last = csv.writer(text := io.StringIO()), -1
    width = max((column for _, column in tab), default=0) + 1
    for row, cells in rows.items():
        if most_rows is not None and row >= most_rows:
            break
        if row - last > LONGEST_GAP:
            from openpyxl.utils import get_column_letter

            stray = f"{get_column_letter(min(cells) + 1)}{row + 1}"
            raise SkirmishError(f"{file} has a stray cell at {stray}, far below its other rows; delete that row")
        writer.writerows([[]] * (row - last - 1))
        writer.writerow(cells.get(column, "") for column in range(max(min(width, 256), max(cells) + 1)))
        last = row
        if text.tell() > MOST_BYTES:
            raise SkirmishError(f"{file} would be over 10 MB as CSV; split it into several workbooks")
    return text.getvalue()


def _convert_from_strict(archive: ZipFile) -> bytes | None:
    """Returns a Strict Open XML workbook as the usual kind, which alone openpyxl reads; or None if it is not one."""
    if _STRICT not in archive.read("_rels/.rels"):
        return None
    with ZipFile(file := io.BytesIO(), "w") as usual:
        for name in archive.namelist():
            part = re.sub(_STRICT + rb"(\w+)/", rb"http://schemas.openxmlformats.org/\1/2006/", archive.read(name))
            usual.writestr(name, part)
    return file.getvalue()


def _read_xlsx(workbook: bytes) -> Iterator[tuple[str, Tab]]:
    from openpyxl import load_workbook

    def read_cells(book: Any, name: str) -> dict[tuple[int, int], Any]:
        book[name].reset_dimensions()  # or every row is filled out to the farthest cell
        return {(it.row - 1, it.column - 1): it for row in book[name].rows for it in row if hasattr(it, "row")}

    with warnings.catch_warnings(action="ignore"):
        typed, calculated = (load_workbook(io.BytesIO(workbook), read_only=True, data_only=it) for it in (False, True))
        for name in (it.title for it in typed.worksheets if it.sheet_state == "visible"):
            cells = read_cells(typed, name)
            results = read_cells(calculated, name) if any(it.data_type == "f" for it in cells.values()) else cells
            tab = {at: _format_cell(it.value, it.number_format) for at, it in results.items() if it.value is not None}
            for at, cell in cells.items():
                if cell.data_type == "f" and at not in tab and results[at].data_type != "str":  # "" is a result
                    tab[at] = _NOT_CALCULATED
            yield name, tab


def _read_xls(workbook: bytes) -> Iterator[tuple[str, Tab]]:
    import xlrd  # type: ignore[import-untyped]

    def format_cell(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        value = bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
        value = xlrd.xldate_as_datetime(value, book.datemode) if cell.ctype == xlrd.XL_CELL_DATE else value
        return _format_cell(value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str)

    book = xlrd.open_workbook(file_contents=workbook, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    for sheet in (it for it in book.sheets() if not it.visibility):
        cells = (((row, column), it) for row in range(sheet.nrows) for column, it in enumerate(sheet.row(row)))
        yield sheet.name, {at: format_cell(cell) for at, cell in cells if cell.value != ""}


def _read_ods(content: bytes) -> Iterator[tuple[str, Tab]]:
    """Yields each visible tab with its name. It is read by hand, as no library tells an error from an empty cell."""
    root = ElementTree.fromstring(content)
    hidden = {it.get(f"{_STYLE}name") for it in root.iterfind(f".//{_STYLE}style/*[@{_TABLE}display='false']/..")}
    for table in (it for it in root.iter(f"{_TABLE}table") if it.get(f"{_TABLE}style-name") not in hidden):
        tab: Tab = {}
        top = 0
        for row in table.iter(f"{_TABLE}table-row"):
            height, left = int(row.get(f"{_TABLE}number-rows-repeated", 1)), 0
            for cell in row:
                width = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                if text := _read_ods_cell(cell):
                    if len(tab) + height * width > MOST_BYTES // 4:
                        raise OverflowError
                    tab.update(((top + y, left + x), text) for y in range(height) for x in range(width))
                left += width
            top += height
        yield table.get(f"{_TABLE}name", ""), tab


def _read_ods_cell(cell: ElementTree.Element) -> str:
    for space in cell.iter(f"{_TEXT}s"):
        space.text = " " * min(int(space.get(f"{_TEXT}c", 1)), 100)
    shown = "\n".join("".join(line.itertext()) for line in cell.iterfind(f"{_TEXT}p"))
    kind = cell.get(f"{_OFFICE}value-type")
    if kind in ("float", "percentage", "currency") and not shown.startswith(("#", "Err:")):
        return _format_cell(float(cell.attrib[f"{_OFFICE}value"]), "%" if kind == "percentage" else "")
    if kind is None and not shown and cell.get(f"{_TABLE}formula") and cell.find(f"{_TEXT}p") is None:
        return _NOT_CALCULATED
    return cell.get(f"{_OFFICE}boolean-value") or shown or cell.get(f"{_OFFICE}string-value", "")


def _format_cell(value: object, number_format: str | None) -> str:
    if isinstance(value, bool) or not isinstance(value, float | int):
        return str(value)
    is_percentage = "%" in re.sub(r'"[^"]*"|\\.', "", number_format or "")
    return f"{100 * value:.15g}%" if is_percentage else f"{value:.15g}"
