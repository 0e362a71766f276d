"""A sheet's rows as a scenario's cases.

Each row becomes the tree that the same case would be in a scenario file, located in the sheet. So the loader reads
its numbers, places its models and finds its mistakes, and a row means just what that case would.
"""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import cache

from skirmish.cases.sheets import words
from skirmish.cases.sheets.cells import Cell, Row
from skirmish.cases.sheets.sheet import Sheet
from skirmish.document.parser import Mistake
from skirmish.document.spelling import as_id, as_word
from skirmish.document.tree import Mapping, Node, Pair, Scalar, Sequence, Unreadable
from skirmish.loading import LoadedScenario
from skirmish.loading.either_game import read_scenario
from skirmish.loading.forms import WRONG_TYPE
from skirmish.loading.keys import MISSING_KEY, UNKNOWN_KEY
from skirmish.loading.report import Report

_PLAIN = re.compile(r"[\d.]+").fullmatch
_COMMA_IN_A_NUMBER = re.compile(r"(?<=\d),(?=\d)")
_A_POINT = re.compile(r"[(\[]?\s*[-+.\d].*[,;]")
_DIVIDERS = ";\n|, "
_NUMBER = re.compile(r"-?[\d.]+(?:e[-+]?\d+)?", re.IGNORECASE)
_NOTHING = ("null", "none")


class Value(Scalar):
    """A cell as the loader takes it."""

    __slots__ = ()


def cases_on(sheet: Sheet, scenario: LoadedScenario) -> LoadedScenario:
    """The scenario with the sheet's cases in the place of its own, and only the sheet's problems."""
    assert isinstance(scenario.root, Mapping)
    report = Report()
    rows = _Rows(sheet, scenario, report)
    kept = [pair for pair in scenario.root.entries(as_word) if as_word(pair[0].text) not in ("cases", "activations")]
    cases = Sequence(0, 0, [rows.case(row) for row in sheet.rows])
    loaded = read_scenario(sheet.source, Mapping(0, 0, [*kept, (Scalar(0, 0, "cases"), cases)]), report)
    assert isinstance(loaded, LoadedScenario), "it was read once already"
    # The scenario has no errors of its own, and its warnings have been told.
    report.findings = [it for it in report.findings if it.check.level == "error" or isinstance(it.node, Value)]
    return replace(loaded, table=scenario.table, problems=tuple(report.problems(sheet.source, in_a_file=False)))


class _Rows:
    def __init__(self, sheet: Sheet, scenario: LoadedScenario, report: Report) -> None:
        self.sheet, self.report = sheet, report
        self.ids = {*scenario.table.models, *scenario.table.terrain}
        self.attacks = scenario.table.attacks
        self.text, self.ids_in = cache(self._text), cache(self._ids_in)  # most cells are the same as some other

    def case(self, row: Row) -> Node:
        try:
            return self._case(row)
        except Mistake as mistake:
            self.report.add(mistake)
            return Unreadable(row[0].start, row[-1].end)

    def _case(self, row: Row) -> Mapping:
        start, end = row[0].start, row[-1].end
        if stray := next((cell for cell in row[len(self.sheet.headings) :] if cell.text), None):
            advice = f"if a number or a name has '{self.sheet.separator}' in it, put it in \"quotes\""
            raise Mistake(Node(*stray[:2]), UNKNOWN_KEY, "this row has more cells than there are headings", advice)
        values = {
            name: self._value(name, row[place])
            for name, (place, _) in self.sheet.columns.items()
            if place < len(row) and row[place].text
        }
        if missing := [name for name in ("from", "to") if name not in values]:
            advice = "fill it in, or if the row is a remark, put it in one cell that starts with #"
            raise Mistake(Node(start, end), MISSING_KEY, f"this row has nothing under '{missing[0]}'", advice)
        asking = [self._pair(name, values[name]) for name in words.ASKING if name in values]
        expect = [self._pair(name, value) for name, value in values.items() if name in words.EXPECTING]
        place = [(values[who], Mapping(start, end, keys)) for who in ("from", "to") if (keys := _placing(who, values))]
        for key, pairs in (("place", place), ("expect", expect)):
            if pairs:
                asking.append((Scalar(start, end, key), Mapping(start, end, list(pairs))))
        return Mapping(start, end, asking)

    def _value(self, name: str, cell: Cell) -> Value:
        text = self.text(name, cell.text)
        nothing = name in ("woods", "line", "line_heights") and text.lower() in _NOTHING
        value = Value(cell.start, cell.end, "null" if nothing else text, "" if nothing else '"')
        self.report.owners[value] = name  # the sheet's name for it, which may not be the case's
        return value

    def _text(self, name: str, typed: str) -> str:
        if name in words.NUMBERS and _PLAIN(typed) and not name.endswith("facing"):
            return typed + self.sheet.columns[name].unit
        if name in words.LISTS:
            return typed
        if name in ("from", "to", "attack", "from_stands_on", "to_stands_on"):
            return _id(typed, self.attacks if name == "attack" else self.ids)
        if name.endswith("facing") and (model := _id(typed, self.ids)) in self.ids:
            return model
        text = words.unguarded(typed)
        if name in words.TRUTHS:
            return {True: "true", False: "false", None: text}[words.truth(as_id(text))]
        if name in words.NUMBERS:
            text = _COMMA_IN_A_NUMBER.sub(".", text) if self.sheet.decimal_comma else text
            return text + self.sheet.columns[name].unit if text[-1:].isdigit() else text
        return text

    def _pair(self, name: str, value: Value) -> Pair:
        node: Node = value
        if name in words.LISTS:
            node = _listing(value, self.ids_in(value.text))
        elif name == "to" and value.text not in self.ids and _A_POINT.match(value.text):
            node = _listing(value, [value.text])
        elif name == "line" and not value.empty:
            if len(numbers := _NUMBER.findall(value.text)) != 4:
                raise Mistake(value, WRONG_TYPE, "'line' needs its two ends, such as [[2, 10], [8.5, 10]]")
            node = Sequence(value.start, value.end, [_listing(value, numbers[:2]), _listing(value, numbers[2:])])
        elif name == "line_heights" and not value.empty:
            node = _listing(value, _NUMBER.findall(value.text))
        return Scalar(value.start, value.end, name), node

    def _ids_in(self, text: str) -> list[str]:
        """A JSON list, or ids with semicolons, commas or spaces between them."""
        if text.startswith("[") and text not in self.ids:
            with suppress(ValueError, RecursionError):
                return [_id(str(item), self.ids) for item in json.loads(text)]
        return [] if text.lower() in _NOTHING and text not in self.ids else self._split(text, _DIVIDERS)

    def _split(self, text: str, dividers: str) -> list[str]:
        """An id may hold any of the dividers, so the text is cut no further than it must be."""
        if (name := _id(text, self.ids)) in self.ids or not dividers:
            return [name] if name else []
        parts = text.split(dividers[0])
        return [name for part in parts for name in self._split(part, dividers[1:])]


def _listing(value: Value, texts: list[str]) -> Sequence:
    return Sequence(value.start, value.end, [Scalar(value.start, value.end, text, '"') for text in texts])


def _placing(who: str, values: dict[str, Value]) -> list[Pair]:
    x, y = values.get(f"{who}_x"), values.get(f"{who}_y")
    keys: list[Pair] = [(Scalar(it.start, it.end, key), it) for key in words.KEYS if (it := values.get(f"{who}_{key}"))]
    if x and y:
        start, end = min(x.start, y.start), max(x.end, y.end)
        return [(Scalar(start, end, "at"), Sequence(start, end, [x, y])), *keys]
    if alone := x or y:
        raise Mistake(alone, MISSING_KEY, f"to move a model, give both '{who}_x' and '{who}_y'")
    return keys


def _id(typed: str, known: Collection[str]) -> str:
    """Spreadsheets add capitals of their own accord, so letter case counts only where two ids differ by it."""
    guarded, text = as_id(typed), as_id(words.unguarded(typed))
    for spelling in (text, guarded, guarded.removeprefix("'")):
        if spelling in known:
            return spelling
    alike = [name for name in known if name.casefold() == text.casefold()]
    return alike[0] if len(alike) == 1 else text
