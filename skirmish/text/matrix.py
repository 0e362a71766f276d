"""Who sees whom, as CSV or as a grid."""

import csv
import io
import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len, set_cell_size
from rich.table import Table as Columns
from rich.text import Text

from skirmish.analysis.matrix import Selection
from skirmish.records import to_plain
from skirmish.tabletop.measurement import Measurement, Verdicts
from skirmish.text import terminal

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
_UNITS = {"am", "pm", "kr", "zł", "chf"}
_IN_A_VALUE = {month[:letters] for month in _MONTHS.split() for letters in range(3, 11)} | _UNITS
_MARKS = re.compile(r"(?<=\d) ?(?:[et](?=[-+]?\d)|[apz]$)")  # as in 1e5, 2024-01-02T03:04Z and 1 p


def print_csv(measurements: Iterable[Measurement]) -> None:
    """Prints a row for each pair, and a column for each key of the JSON."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    writer = csv.writer(sys.stdout, lineterminator="\n")
    keys = [field.name.rstrip("_") for field in fields(Measurement) if field.name != "off_table"]  # all are in play
    writer.writerow(keys)
    writer.writerows([_format_cell(key, row[key]) for key in keys] for row in map(to_plain, measurements))


def escape_for_spreadsheet(text: str) -> str:
    """Returns the text, behind an apostrophe if need be, so that a spreadsheet keeps it as it is."""
    text = terminal.safe(text)
    return f"'{text}" if _NOT_KEPT.match(text) or _looks_like_a_value(text.lower()) else text


@lru_cache(maxsize=4096)
def _looks_like_a_value(text: str) -> bool:
    words = re.findall(r"[^\W\d_¼-¾⅐-⅞]+", _MARKS.sub("", text))
    return any(map(str.isnumeric, text)) and _IN_A_VALUE.issuperset(words) and not _WHOLE_NUMBER.fullmatch(text)


def _format_cell(key: str, value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list):
        if key in ("line", "line_heights", "between") or any(";" in name or name.startswith("[") for name in value):
            return json.dumps(value)  # so that nothing in an id is taken for a divider
        return escape_for_spreadsheet("; ".join(value))
    return escape_for_spreadsheet(value) if isinstance(value, str) else value


# The letters alone tell the cells apart; colour only helps.
MARKS = {
    "O": ("in the open", "bold green"),
    "S": ("in soft cover", "bold cyan"),
    "H": ("in hard cover", "bold blue"),
    "-": ("in sight but out of arc", "yellow"),
    ".": ("hidden", "dim"),
    "?": ("in doubt", "bold magenta"),
}
LONGEST_NAME = 24


def print_grid(chosen: Selection) -> None:
    """Prints who sees whom as a grid, with totals by side."""
    console = terminal.make_console()
    if not chosen.pairs.any():
        terminal.say("No pair of models is " + ("in play." if chosen.within is None else f'within {chosen.within:g}".'))
        return
    found = chosen.compute_verdicts()
    when = [~chosen.pairs, chosen.find_doubtful(), ~found.visible, ~found.in_arc]
    marks = np.select([*when, found.cover == "hard", found.cover == "soft"], [" ", "?", ".", "-", "H", "S"], "O")
    within = "" if chosen.within is None else f' within {chosen.within:g}"'
    seen = f"{int(found.visible.sum()):,} of {int(chosen.pairs.sum()):,} pairs{within}"
    console.print(f"{seen} are in sight, from the {chosen.table.conventions.sight_from}.", style="bold")
    console.print("A row is the attacker, and a column its target.\n")
    for line in _build_grid(chosen, marks, console.width):
        console.print(line if console.is_terminal else line.plain, soft_wrap=True)
    legend = [Text.assemble((mark, style), f" {meaning}") for mark, (meaning, style) in MARKS.items() if mark in marks]
    console.print(Text("\n").join([*legend, Text()]))
    console.print(_build_totals(chosen, found))


def _build_grid(chosen: Selection, marks: NDArray[np.str_], width: int) -> Iterator[Text]:
    """Yields the grid's lines. Columns are headed by name if that fits, or else by number, in panels that do."""
    rows, columns = np.flatnonzero(chosen.pairs.any(1)).tolist(), np.flatnonzero(chosen.pairs.any(0)).tolist()
    names = [terminal.safe(model.id) for model in chosen.models]
    margin = max(cell_len(names[row]) for row in rows)
    if margin + sum(cell_len(names[column]) + 2 for column in columns) <= width:
        labels = {row: set_cell_size(names[row], margin) for row in rows}
        yield from _build_panel(labels, {column: f"  {names[column]}" for column in columns}, marks)
        return

    digits, margin = len(str(len(names))), min(margin, LONGEST_NAME)
    labels = {row: f"{row + 1:>{digits}} {_shorten_name(names[row], margin)}" for row in rows}
    panels = -(-len(columns) // max((width - margin - digits - 1) // (digits + 1), 1))
    for some in np.array_split(np.array(columns), panels):
        yield from _build_panel(labels, {column: f" {column + 1:>{digits}}" for column in some.tolist()}, marks)
    if unlisted := [n for n in sorted({*rows, *columns}) if n not in labels or cell_len(names[n]) > margin]:
        yield from (Text(f"{number + 1:>{digits}} {names[number]}") for number in unlisted)
        yield Text()


def _shorten_name(name: str, room: int) -> str:
    return set_cell_size(name, room) if cell_len(name) <= room else set_cell_size(name, room - 3) + "..."


def _build_panel(labels: dict[int, str], headings: dict[int, str], marks: NDArray[np.str_]) -> Iterator[Text]:
    yield Text(" " * cell_len(next(iter(labels.values()))) + "".join(headings.values()), "bold")
    widths = [cell_len(heading) for heading in headings.values()]
    for row, label in labels.items():
        cells = zip(marks[row, list(headings)].tolist(), widths, strict=True)
        parts = [(mark.rjust(width), MARKS[mark][1] if mark in MARKS else "") for mark, width in cells]
        line = Text.assemble(label, *parts)
        line.rstrip()
        yield line
    yield Text()


def _build_totals(chosen: Selection, found: Verdicts) -> Columns:
    totals = Columns("From", "To", box=None, pad_edge=False)
    for heading in ("Pairs", "In sight", "And in arc", "And in cover"):
        totals.add_column(heading, justify="right")
    ahead = found.visible & found.in_arc
    counted = [chosen.pairs, found.visible, ahead, ahead & (found.cover != "none")]
    sides: dict[str | None, list[int]] = {}
    for number, model in enumerate(chosen.models):
        sides.setdefault(model.side, []).append(number)

    def add_total(names: Sequence[str], rows: Sequence[int], columns: Sequence[int]) -> None:
        counts = [int(each[np.ix_(rows, columns)].sum()) for each in counted]
        if counts[0]:
            totals.add_row(*(Text(terminal.safe(name)) for name in names), *(f"{count:,}" for count in counts))

    if set(sides) != {None}:
        for (attackers, rows), (targets, columns) in product(sides.items(), repeat=2):
            add_total([attackers or "(no side)", targets or "(no side)"], rows, columns)
    if totals.row_count != 1:
        add_total(["(all)", "(all)"], range(len(chosen.models)), range(len(chosen.models)))
    return totals
