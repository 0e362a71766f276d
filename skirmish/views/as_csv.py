"""Measurements as CSV: a row for each pair, and a column for each key of the JSON."""

import csv
import io
import json
import re
import sys
from collections.abc import Iterable
from dataclasses import fields
from functools import lru_cache

from skirmish.records import to_plain
from skirmish.table.verdicts import Measurement
from skirmish.views import terminal

# What a spreadsheet would run as a formula, or turn into a truth value.
_NOT_KEPT = re.compile(r"[=+\-@'\s＝＋－＠]|(?i:true|false)$")
_WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,14}")
# Among digits, these words make a date, a time or a sum of money in some language. Any other word keeps it text.
_MONTHS = """
    january february march april may june july august september october november december januar februar märz mrz mai
    juni juli oktober dezember janvier février mars avril juin juillet août septembre octobre novembre décembre enero
    febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre gennaio maggio giugno luglio
    settembre ottobre januari maart mrt mei janeiro fevereiro março maio setembro outubro dezembro maj
"""
_IN_A_VALUE = {month[:letters] for month in _MONTHS.split() for letters in range(3, 11)} | {
    "am",
    "pm",
    "kr",
    "zł",
    "chf",
}
_MARKS = re.compile(r"(?<=\d) ?(?:[et](?=[-+]?\d)|[apz]$)")  # as in 1e5, 2024-01-02T03:04Z and 1 p


def print_csv(measurements: Iterable[Measurement]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    writer = csv.writer(sys.stdout, lineterminator="\n")
    keys = [field.name.rstrip("_") for field in fields(Measurement) if field.name != "off_table"]  # all are in play
    writer.writerow(keys)
    writer.writerows([_cell(key, row[key]) for key in keys] for row in map(to_plain, measurements))


def as_text(text: str) -> str:
    """Behind an apostrophe if need be, so that a spreadsheet keeps it as it is."""
    text = terminal.safe(text)
    return f"'{text}" if _NOT_KEPT.match(text) or _looks_like_a_value(text.lower()) else text


@lru_cache(maxsize=4096)
def _looks_like_a_value(text: str) -> bool:
    words = re.findall(r"[^\W\d_¼-¾⅐-⅞]+", _MARKS.sub("", text))
    return any(map(str.isnumeric, text)) and _IN_A_VALUE.issuperset(words) and not _WHOLE_NUMBER.fullmatch(text)


def _cell(key: str, value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list):
        if key.startswith("line") or any(";" in name or name.startswith("[") for name in value):
            return json.dumps(value)  # so that nothing in an id is taken for a divider
        return as_text("; ".join(value))
    return as_text(value) if isinstance(value, str) else value
