"""Measurements as CSV: a row for each pair, and a column for each key of the JSON."""

import csv
import io
import json
import re
import sys
from collections.abc import Iterable
from dataclasses import fields

from skirmish.table.plain import verdict_json
from skirmish.table.verdicts import Measurement
from skirmish.views import terminal

# What a spreadsheet would run as a formula, or turn into a number, a time, a date or a truth value.
_NOT_KEPT = re.compile(r"[=+\-@'\s＝＋－＠]|(?!(0|[1-9]\d{0,14})$)[\d.][\d.,:/%eE+\- ]*$|(?i:true|false)$")


def print_csv(measurements: Iterable[Measurement]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    writer = csv.writer(sys.stdout, lineterminator="\n")
    keys = [field.name.rstrip("_") for field in fields(Measurement) if field.name != "off_table"]  # all are in play
    writer.writerow(keys)
    writer.writerows([_cell(key, row[key]) for key in keys] for row in map(verdict_json, measurements))


def as_text(text: str) -> str:
    """Behind an apostrophe if need be, so that a spreadsheet keeps it as it is."""
    text = terminal.safe(text)
    return f"'{text}" if _NOT_KEPT.match(text) else text


def _cell(key: str, value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list):
        return json.dumps(value) if key == "line" else as_text("; ".join(value))
    return as_text(value) if isinstance(value, str) else value
