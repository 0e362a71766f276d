"""Who sees whom, as a grid on the terminal with totals by side."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len, set_cell_size
from rich.table import Table as Columns
from rich.text import Text

from skirmish.analysis.matrix import Selection
from skirmish.table.verdicts import Verdicts
from skirmish.views import terminal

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
    console = terminal.console()
    if not chosen.pairs.any():
        terminal.say("No pair of models is " + ("in play." if chosen.within is None else f'within {chosen.within:g}".'))
        return
    found = chosen.verdicts()
    marks = _marks(found, chosen.doubtful(), chosen.pairs)
    seen, sight_from = int(found.visible.sum()), chosen.table.conventions.sight_from
    within = "" if chosen.within is None else f' within {chosen.within:g}"'
    console.print(
        f"{seen:,} of {int(chosen.pairs.sum()):,} pairs{within} are in sight, from the {sight_from}.", style="bold"
    )
    console.print("A row is the attacker, and a column its target.\n")
    for line in _grid(chosen, marks, console.width):
        console.print(line if console.is_terminal else line.plain, soft_wrap=True)
    legend = [Text.assemble((mark, style), f" {meaning}") for mark, (meaning, style) in MARKS.items() if mark in marks]
    console.print(Text("\n").join([*legend, Text()]))
    console.print(_totals(chosen, found))


def _marks(found: Verdicts, doubtful: NDArray[np.bool_], pairs: NDArray[np.bool_]) -> NDArray[np.str_]:
    when = [~pairs, doubtful, ~found.visible, ~found.in_arc, found.cover == "hard", found.cover == "soft"]
    return np.select(when, [" ", "?", ".", "-", "H", "S"], "O")


def _grid(chosen: Selection, marks: NDArray[np.str_], width: int) -> Iterator[Text]:
    """Columns are headed by name if that fits, and otherwise by number, in as many panels as it takes."""
    rows, columns = np.flatnonzero(chosen.pairs.any(1)).tolist(), np.flatnonzero(chosen.pairs.any(0)).tolist()
    names = [terminal.safe(model.id) for model in chosen.models]
    margin = max(cell_len(names[row]) for row in rows)
    if margin + sum(cell_len(names[column]) + 2 for column in columns) <= width:
        labels = {row: set_cell_size(names[row], margin) for row in rows}
        yield from _panel(labels, {column: f"  {names[column]}" for column in columns}, marks)
        return

    digits, margin = len(str(len(names))), min(margin, LONGEST_NAME)
    labels = {row: f"{row + 1:>{digits}} {_shortened(names[row], margin)}" for row in rows}
    panels = -(-len(columns) // max((width - margin - digits - 1) // (digits + 1), 1))
    for some in np.array_split(np.array(columns), panels):
        yield from _panel(labels, {column: f" {column + 1:>{digits}}" for column in some.tolist()}, marks)
    if unlisted := [n for n in sorted({*rows, *columns}) if n not in labels or cell_len(names[n]) > margin]:
        yield from (Text(f"{number + 1:>{digits}} {names[number]}") for number in unlisted)
        yield Text()


def _shortened(name: str, room: int) -> str:
    return set_cell_size(name, room) if cell_len(name) <= room else set_cell_size(name, room - 3) + "..."


def _panel(labels: dict[int, str], headings: dict[int, str], marks: NDArray[np.str_]) -> Iterator[Text]:
    yield Text(" " * cell_len(next(iter(labels.values()))) + "".join(headings.values()), "bold")
    widths = [cell_len(heading) for heading in headings.values()]
    for row, label in labels.items():
        cells = zip(marks[row, list(headings)].tolist(), widths, strict=True)
        parts = [(mark.rjust(width), MARKS[mark][1] if mark in MARKS else "") for mark, width in cells]
        line = Text.assemble(label, *parts)
        line.rstrip()
        yield line
    yield Text()


def _totals(chosen: Selection, found: Verdicts) -> Columns:
    totals = Columns("From", "To", box=None, pad_edge=False)
    for heading in ("Pairs", "In sight", "And in arc", "And in cover"):
        totals.add_column(heading, justify="right")
    ahead = found.visible & found.in_arc
    counted = [chosen.pairs, found.visible, ahead, ahead & (found.cover != "none")]
    sides: dict[str | None, list[int]] = {}
    for number, model in enumerate(chosen.models):
        sides.setdefault(model.side, []).append(number)

    def add(names: Sequence[str], rows: Sequence[int], columns: Sequence[int]) -> None:
        counts = [int(each[np.ix_(rows, columns)].sum()) for each in counted]
        if counts[0]:
            totals.add_row(*(Text(terminal.safe(name)) for name in names), *(f"{count:,}" for count in counts))

    if set(sides) != {None}:
        for attackers, rows in sides.items():
            for targets, columns in sides.items():
                add([attackers or "(no side)", targets or "(no side)"], rows, columns)
    if totals.row_count != 1:
        add(["(all)", "(all)"], range(len(chosen.models)), range(len(chosen.models)))
    return totals
