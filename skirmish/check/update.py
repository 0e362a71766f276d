"""Making the cases expect what the rulings are, with the rest of the file left as it is."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from skirmish.check.results import ABSENT, Mismatch, Result, Suite, compare_case, round_as_expected
from skirmish.check.spreadsheet import EXPECTING, TRUTHS, YES_AND_NO, Row, Sheet, load_cases, parse_sheet
from skirmish.errors import SkirmishError
from skirmish.files.io import Source, decode, read_bytes, write_whole
from skirmish.files.values import INCHES_IN
from skirmish.files.yaml_edit import Edit, Remove, Replacement, Set, apply_replacements, splice
from skirmish.loading.read import AnyScenario, LoadedFile, read_text
from skirmish.loading.table import LoadedScenario

Changes = list[Mismatch]
Rewritten = tuple[bytes, Sequence[AnyScenario]]  # a file's new content, and what that reads back as


def update_file(suite: Suite, loaded: LoadedFile) -> None:
    """Writes the rulings into the scenario's own cases, or adds to the suite why it cannot."""
    changes = [_list_changes(result, result.answer.essentials) for result in suite.results]

    def rewrite() -> Rewritten:
        edits = (edit for pair in zip(suite.results, changes, strict=True) for edit in _plan_edits(*pair))
        data = loaded.source.encode(splice(loaded.source.text, edits))
        return data, read_text(data, suite.file).scenarios

    _save_update(suite, loaded.source, changes, rewrite)


def _list_changes(result: Result, essentials: Iterable[str]) -> Changes:
    """Returns what is to be written, as each mismatch's `actual`. A case with no `expect` is given the essentials."""
    if result.case.expect is None:
        return [Mismatch((key,), ABSENT, round_as_expected(result.answer.actual[key])) for key in essentials]
    return [it._replace(actual=round_as_expected(it.actual, like=it.expected)) for it in result.mismatches]


def _plan_edits(result: Result, changes: Changes) -> list[Edit]:
    expect, document = ("cases", result.case.index, "expect"), result.document
    if result.case.expect is None:
        return [Set(expect, {change.path[0]: change.actual for change in changes}, document)]
    values = {(*expect, *change.path): change.actual for change in changes}
    return [Remove(path, document) if it is ABSENT else Set(path, it, document) for path, it in values.items()]


def _save_update(suite: Suite, source: Source, changes: Sequence[Changes], rewrite: Callable[[], Rewritten]) -> None:
    """Writes the file that `rewrite` gives, if every case passes in what that reads back as; or else refuses."""
    if not any(changes):
        return
    try:
        if any(error.code != "cannot-rule" for error in suite.errors):
            raise SkirmishError(f"{suite.file} is not updated, as it has errors; mend those first")
        data, scenarios = rewrite()
        results = _read_back(suite, changes, scenarios)
        if decode(suite.file, read_bytes(suite.file)).text != source.text:
            raise SkirmishError(f"{suite.file} is not updated, as it changed while it was being checked; try again")
        write_whole(suite.file, data)
        suite.results = results
    except SkirmishError as error:
        suite.refuse(error)


def _read_back(suite: Suite, changes: Sequence[Changes], scenarios: Sequence[AnyScenario]) -> list[Result]:
    """Returns the results with their rewritten cases. Raises SkirmishError if one is not as it was meant to be."""
    cases = {(scenario.document, case.index): case for scenario in scenarios for case in scenario.cases}
    results = []
    for result, changed in zip(suite.results, changes, strict=True):
        case = cases.get((result.document, result.case.index))
        if case is None or compare_case(case, result.answer) or (case.expect == result.case.expect) == bool(changed):
            why = f"the case on line {result.case.where.line} cannot be rewritten faithfully; correct that one by hand"
            raise SkirmishError(f"{suite.file} is not updated, as {why}")
        results.append(replace(result, case=case, mismatches=(), changes=changed))
    return results


# Writing rulings into a sheet's cells, in the sheet's own style. No other character of it changes.


def update_sheet(suite: Suite, sheet: Sheet, scenario: LoadedScenario) -> None:
    """Writes rulings into the sheet. Only in a row that expects nothing are empty cells filled in."""
    if sheet.is_workbook:
        advice = "save it as CSV, and update that"
        suite.refuse(f"--update cannot write {suite.file} without losing its formatting; {advice}")
        return
    expecting = [name for name in sheet.columns if name in EXPECTING]
    if not expecting:
        suite.refuse(f"{suite.file} has no column for --update to fill in; add headings such as visible and cover")
        return
    filled = ([name for name in expecting if it.answer.actual.get(name) not in (None, [])] for it in suite.results)
    changes = list(map(_list_changes, suite.results, filled))

    def rewrite() -> Rewritten:
        writer, patches = _Writer(sheet), list[Replacement]()
        for result, changed in zip(suite.results, changes, strict=True):
            patches += writer.plan_patches(sheet.rows[result.case.index], changed, result.answer.actual)
        data = sheet.source.encode(apply_replacements(sheet.source.text, patches))
        again, _ = parse_sheet(data, suite.file)
        return data, [load_cases(again, scenario)] if again else []

    _save_update(suite, sheet.source, changes, rewrite)


class _Writer:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.yes_and_no = cache(self._choose_yes_and_no)

    def plan_patches(self, row: Row, changes: Changes, actual: Any) -> Iterator[Replacement]:
        """Yields each changed cell's span and text, in order. A row that stops short of a column is lengthened."""
        sheet, cells = self.sheet, len(row)
        for place, name in sorted({(sheet.columns[str(it.path[0])].place, str(it.path[0])) for it in changes}):
            text = self._format_value(name, actual[name])
            if place < len(row):
                start, end, _ = row[place]
                was_quoted = sheet.source.text.startswith('"', start, end)
                yield Replacement(start, end, _quote_cell(text, sheet.separator, was_quoted))
            else:
                padding = sheet.separator * (place + 1 - cells)
                yield Replacement(row[-1].end, row[-1].end, padding + _quote_cell(text, sheet.separator))
                cells = place + 1

    def _format_value(self, name: str, value: Any) -> str:
        if isinstance(value, bool):
            yes, no = self.yes_and_no(name)
            return yes if value else no
        if isinstance(value, float | int):
            unit = self.sheet.columns[name].unit
            scaled = value * 100 if unit == "%" else value / INCHES_IN.get(unit, 1)
            return self._format_number(scaled, places=4 if INCHES_IN.get(unit, 1) > 1 else 3)
        # In brackets, no id can be taken for a formula.
        return value if isinstance(value, str) else json.dumps(round_as_expected(value), ensure_ascii=False)

    def _format_number(self, value: float, places: int) -> str:
        text = f"{value:z.{places}f}".rstrip("0").rstrip(".")
        whole, _, decimals = text.partition(".")
        if not (decimals and self.sheet.decimal_comma):
            return text
        return f"{whole},{decimals}0" if len(decimals) == 3 else f"{whole},{decimals}"  # 1,234 may be thousands

    def _choose_yes_and_no(self, name: str) -> tuple[str, str]:
        """Returns the words for yes and no that the column has, or else that another has, in the same letter case."""
        for column in (name, *sorted(TRUTHS & self.sheet.columns.keys())):
            if typed := [cell.text for cell in self.sheet.cells_in(self.sheet.columns[column].place)]:
                used = {text.upper() for text in typed}
                yes, no = max(YES_AND_NO, key=lambda pair: len(used & {word.upper() for word in pair}))
                case = str.upper if typed[0].isupper() else str.title if typed[0].istitle() else str.lower
                return case(yes), case(no)
        return "true", "false"


def _quote_cell(text: str, separator: str, quoted: bool = False) -> str:
    """Returns the text as a cell: in quotes if it needs them, or if `quoted`."""
    needs_quotes = any(sign in text for sign in f'{separator}"\r\n')
    return '"' + text.replace('"', '""') + '"' if quoted or needs_quotes else text
