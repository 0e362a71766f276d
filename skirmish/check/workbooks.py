"""A spreadsheet's own kind of file, as the CSV that it would be saved as."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

from skirmish.errors import SkirmishError
from skirmish.files.io import MOST_BYTES

MOST_UNPACKED = 20 * MOST_BYTES
LONGEST_GAP = 10_000  # empty rows, after which a cell is a stray one

Tab = dict[tuple[int, int], str]  # the cells that hold anything, by row and column from 0

_STRICT = b"http://purl.oclc.org/ooxml/"
_NOT_CALCULATED = "(a formula with no result; open the workbook and save it)"
_OFFICE, _TABLE, _STYLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("office", "table", "style", "text")
)


def read_tabs(workbook: bytes, file: str) -> dict[str, Tab]:
    """Returns the tabs that are not hidden. A cell that shows an error holds that error, as it would in a CSV."""
    try:
        if workbook.startswith(b"\xd0\xcf"):
            return dict(_read_xls(workbook))
        archive = ZipFile(io.BytesIO(workbook))
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
            raise OverflowError
        if "content.xml" in archive.namelist():
            return dict(_read_ods(archive.read("content.xml")))
        return dict(_read_xlsx(_make_transitional(archive) or workbook))
    except OverflowError:
        raise SkirmishError(f"{file} has too many cells; split it into several workbooks") from None
    except Exception:  # the readers have no error of their own for a damaged file
        why = "cannot be read as an .xlsx, .xls or .ods workbook"
        raise SkirmishError(f"{file} {why}; open it, and save it as one of those or as CSV, with no password") from None


def write_csv(tab: Tab, file: str, most_rows: int | None = None) -> str:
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


def _make_transitional(archive: ZipFile) -> bytes | None:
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
