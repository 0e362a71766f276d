"""Writing rulings into a sheet's cells, in the sheet's own style. No other character of it changes."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from skirmish.cases.matching import rounded
from skirmish.cases.results import Suite
from skirmish.cases.sheets import words
from skirmish.cases.sheets.cells import Row, written
from skirmish.cases.sheets.rows import cases_on
from skirmish.cases.sheets.sheet import Sheet, sheet_from
from skirmish.cases.updating import Changes, changes_for, save
from skirmish.loading import LoadedScenario
from skirmish.loading.numbers import INCHES_IN


def update_sheet(suite: Suite, sheet: Sheet, scenario: LoadedScenario) -> None:
    """A row that expects nothing has the sheet's columns filled in. In any other, an empty cell stays empty."""
    if sheet.is_workbook:
        suite.refuse(
            f"--update cannot write {suite.file} without losing its formatting; save it as CSV, and update that"
        )
        return
    expecting = [name for name in sheet.columns if name in words.EXPECTING]
    if not expecting:
        suite.refuse(f"{suite.file} has no column for --update to fill in; add headings such as visible and cover")
        return
    changes = [
        changes_for(result, (name for name in expecting if result.answer.actual.get(name) not in (None, [])))
        for result in suite.results
    ]

    def rewrite() -> tuple[bytes, list[LoadedScenario]]:
        writer, text, parts, at = _Writer(sheet), sheet.source.text, [], 0
        for result, changed in zip(suite.results, changes, strict=True):
            for start, end, cell in writer.patches(sheet.rows[result.case.index], changed, result.answer.actual):
                parts += [text[at:start], cell]
                at = end
        data = sheet.source.encoded("".join(parts) + text[at:])
        again, _ = sheet_from(data, suite.file)
        return data, [cases_on(again, scenario)] if again else []

    save(suite, sheet.source, [error for error in suite.errors if error.code != "cannot-rule"], changes, rewrite)


class _Writer:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.yes_and_no = cache(self._yes_and_no)

    def patches(self, row: Row, changes: Changes, actual: Any) -> Iterator[tuple[int, int, str]]:
        """In the order of the text. A row that stops short of a column is lengthened."""
        sheet, cells = self.sheet, len(row)
        for place, name in sorted({(sheet.columns[str(it.path[0])].place, str(it.path[0])) for it in changes}):
            text = self._text(name, actual[name])
            if place < len(row):
                start, end, _ = row[place]
                yield start, end, written(text, sheet.separator, sheet.source.text.startswith('"', start, end))
            else:
                yield row[-1].end, row[-1].end, sheet.separator * (place + 1 - cells) + written(text, sheet.separator)
                cells = place + 1

    def _text(self, name: str, value: Any) -> str:
        if isinstance(value, bool):
            return self.yes_and_no(name)[not value]
        if isinstance(value, float | int):
            unit = self.sheet.columns[name].unit
            scaled = value * 100 if unit == "%" else value / INCHES_IN.get(unit, 1)
            return self._number(scaled, places=4 if INCHES_IN.get(unit, 1) > 1 else 3)
        # In brackets, no id can be taken for a formula.
        return value if isinstance(value, str) else json.dumps(rounded(value), ensure_ascii=False)

    def _number(self, value: float, places: int) -> str:
        whole, _, decimals = f"{value:z.{places}f}".rstrip("0").partition(".")
        if not decimals:
            return whole
        if not self.sheet.decimal_comma:
            return f"{whole}.{decimals}"
        return f"{whole},{decimals}" + "0" * (len(decimals) == 3)  # 1,234 could be read as thousands

    def _yes_and_no(self, name: str) -> tuple[str, str]:
        """The words that the column has, or else those that another has, in the same letter case."""
        for column in (name, *sorted(words.TRUTHS & self.sheet.columns.keys())):
            if typed := [cell.text for cell in self.sheet.cells_in(self.sheet.columns[column].place)]:
                used = {text.upper() for text in typed}
                yes, no = max(words.YES_AND_NO, key=lambda pair: len(used & {word.upper() for word in pair}))
                case = str.upper if typed[0].isupper() else str.title if typed[0].istitle() else str.lower
                return case(yes), case(no)
        return "true", "false"
