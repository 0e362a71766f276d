"""A spreadsheet's own kind of file, as the CSV that it would be saved as."""

import csv
import io

from python_calamine import CalamineError, CalamineWorkbook

from skirmish.problems import SkirmishError

WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0", b"<?xml")  # .xlsx, .ods and .numbers; .xls; .fods


def tabs_as_csv(workbook: bytes, file: str) -> dict[str, str]:
    """Each row is one line, so that a mistake's line is its row."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(workbook))
        tabs = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names}
    except CalamineError:
        why = "cannot be read as an .xlsx, .xls or .ods workbook"
        raise SkirmishError(f"{file} {why}; open it, and save it as one of those or as CSV, with no password") from None
    texts = {}
    for name, rows in tabs.items():
        csv.writer(text := io.StringIO()).writerows(map(_as_typed, row) for row in rows)
        texts[name] = text.getvalue()
    return texts


def _as_typed(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return "; ".join(str(cell).splitlines())
