"""A grid's rows, from the text that draws them."""

import re
from collections import Counter
from typing import NamedTuple

from skirmish.document.parser import Mistake
from skirmish.document.source import LINE_END, Source
from skirmish.document.tree import Node, Scalar, Sequence, Unreadable
from skirmish.dungeon.grid import FLOOR, WALL, Grid, square_name
from skirmish.loading.dungeon.limits import MOST_SPACES
from skirmish.loading.forms import Needs
from skirmish.loading.report import Report, quoted
from skirmish.loading.values import TOO_MANY
from skirmish.problems import Check

_ELLIPSIS = "…"  # what a phone makes of three full stops
_STRANGER = re.compile(f"[^{FLOOR}{WALL}{_ELLIPSIS}]")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_ROW_AS_COMMENT = re.compile(rf"\s*?[\r\n]*[ \t]*({WALL}[{FLOOR}{WALL}]*)[ \t]*(?=[\r\n]|$)")
_USE_A_BLOCK = "write 'grid: |' and then the rows, each indented alike, on the lines below"


class _Row(NamedTuple):
    """`located` says whether `node` spans just this text, so that a single square can be pointed at."""

    text: str
    node: Node
    located: bool = False

    @property
    def squares(self) -> str:
        return self.text.replace(_ELLIPSIS, FLOOR * 3)


def read_grid(source: Source, key: Node, node: Node, report: Report) -> Grid | None:
    failures = report.failures
    try:
        rows = _rows(source, key, node.original or node)
    except Mistake as mistake:
        report.add(mistake)
        return None
    except Needs as needs:
        needs.tell(report, "grid")
        return None
    _check_characters(rows, report)
    if report.failures == failures:
        _check_widths(rows, report)
    if report.failures > failures:
        return None
    _check_no_row_is_lost(source, node, len(rows[0].squares), report)
    return Grid([row.squares for row in rows]) if report.failures == failures else None


GRID_LAYOUT = Check(
    "grid-layout",
    "A grid's rows go under `grid: |`. Without the bar YAML runs them together, and takes a row that begins with a "
    "wall for a comment. So it does with such a row that is indented too little.",
    topic="spaces",
    wrong="grid:\n  #..#",
    mend=("grid:", "grid: |"),
)


def _rows(source: Source, key: Node, node: Node) -> list[_Row]:
    if isinstance(node, Sequence):
        rows = [_listed_row(item) for item in node.items]
    elif not isinstance(node, Scalar):
        raise Needs(node, "rows of . and #")
    elif node.style == "|":
        rows = _block_rows(source, node)
    elif node.style == ">" or (not node.style and (node.empty or LINE_END.search(source.text, key.end, node.end))):
        # YAML would run these rows together, and drop any that begins with a wall as a comment.
        raise Mistake(key, GRID_LAYOUT, "without a '|' the rows are not kept apart", _USE_A_BLOCK)
    else:
        rows = [_Row(line.strip(), node) for line in node.text.strip().splitlines()]
    if not any(row.text for row in rows):
        raise Mistake(key, GRID_LAYOUT, "this grid has no squares", _USE_A_BLOCK)
    if (count := sum(len(row.squares) or 1 for row in rows)) > MOST_SPACES:
        raise Mistake(key, TOO_MANY, f"a grid has at most {MOST_SPACES:,} squares, and this has {count:,}", "crop it")
    return rows


def _listed_row(item: Node) -> _Row:
    if not isinstance(item, Scalar):
        raise Needs(item, "a row of . and # for each entry")
    if item.empty:
        raise Mistake(item, GRID_LAYOUT, "this row is empty, as a # starts a comment", "put each row in quotes")
    return _Row(item.text.strip(), item)


def _block_rows(source: Source, node: Scalar) -> list[_Row]:
    """The rows that are not blank. Any indentation beyond the first row's stays, to be reported."""
    lines = [line.rstrip() for line in node.text.splitlines() if line.strip()]
    written = list(_LINE.finditer(source.text, source.line_span(node.start)[1], node.end))
    if len(written) != len(lines):
        return [_Row(line, node) for line in lines]
    return [_Row(line, Node(at.end() - len(line), at.end()), True) for line, at in zip(lines, written, strict=True)]


GRID_CHARACTER = Check(
    "grid-character",
    "A grid holds only `.` for floor and `#` for wall.",
    topic="spaces",
    wrong="grid: [.XX.]",
    mend=("XX", "##"),
)


def _check_characters(rows: list[_Row], report: Report) -> None:
    """Each strange character is told once, however often it is used."""
    told = set()
    for number, row in enumerate(rows):
        for found in _STRANGER.finditer(row.text):
            if (sign := found[0]) in told:
                continue
            told.add(sign)
            start = row.node.start + found.start()
            square = square_name(len(_Row(row.text[: found.start()], row.node).squares), number)
            what = "a space" if sign.isspace() else quoted(sign)
            more = ", with nothing before or between them" if sign.isspace() else ""
            more = ", and place models with 'at'" if sign.isalnum() or sign == "@" else more
            message = f"{what} at {square} is no square"
            advice = f"use {FLOOR} for floor and {WALL} for wall{more}"
            report.tell(Node(start, start + 1) if row.located else row.node, GRID_CHARACTER, message, advice)


RAGGED_GRID = Check(
    "ragged-grid",
    "Every row has the same number of squares.",
    topic="spaces",
    wrong="grid: [...., .##]",
    mend=(".##", ".##."),
)


def _check_widths(rows: list[_Row], report: Report) -> None:
    ((usual, _),) = Counter(len(row.squares) for row in rows).most_common(1)
    model = next(number for number, row in enumerate(rows, 1) if len(row.squares) == usual)
    for number, row in enumerate(rows, 1):
        if (width := len(row.squares)) != usual:
            message = f"row {number} is {width} wide, and row {model} is {usual}"
            report.tell(row.node, RAGGED_GRID, message, f"fill the shorter with {WALL} or {FLOOR}")


def _check_no_row_is_lost(source: Source, node: Node, width: int, report: Report) -> None:
    """A row that begins with a wall and is indented too little ends the grid, and passes for a comment."""
    found = _ROW_AS_COMMENT.match(source.text, node.end) if not isinstance(node, Unreadable) else None
    if found and len(found[1]) == width > 1:
        message = "this looks like a row of the grid, but is read as a comment"
        report.tell(Node(*found.span(1)), GRID_LAYOUT, message, _USE_A_BLOCK)
