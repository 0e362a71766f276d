"""From a file to its board, with its thin walls and doors."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from skirmish.dungeon.board import (
    CHOOSE_FLOOR,
    FLOOR,
    WALL,
    Board,
    Grid,
    NamedSpaces,
    Partition,
    SightLine,
    name_square,
)
from skirmish.dungeon.schema import MOST_LINKS, MOST_SPACES, DungeonForm, SightLineForm
from skirmish.errors import Check, list_first
from skirmish.files.diagnostics import SELF_REFERENCE, Report, quoted
from skirmish.files.io import LINE_END, Source
from skirmish.files.schema import (
    CONFLICTING_KEYS,
    MISSING_KEY,
    Needs,
    get_known_ids,
    get_section,
    is_whole,
    report_mistake,
)
from skirmish.files.values import TOO_MANY
from skirmish.files.yaml_parser import Mistake
from skirmish.files.yaml_tree import Node, Scalar, SequenceNode, Unreadable, as_word

# A grid's rows, from the text that draws them.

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
        rows = _read_rows(source, key, node.original or node)
    except (Mistake, Needs) as mistake:
        report_mistake(mistake, report, "grid")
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


def _read_rows(source: Source, key: Node, node: Node) -> list[_Row]:
    if isinstance(node, SequenceNode):
        rows = [_read_listed_row(item) for item in node.items]
    elif not isinstance(node, Scalar):
        raise Needs(node, "rows of . and #")
    elif node.style == "|":
        rows = _read_block_rows(source, node)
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


def _read_listed_row(item: Node) -> _Row:
    if not isinstance(item, Scalar):
        raise Needs(item, "a row of . and # for each entry")
    if item.empty:
        raise Mistake(item, GRID_LAYOUT, "this row is empty, as a # starts a comment", "put each row in quotes")
    return _Row(item.text.strip(), item)


def _read_block_rows(source: Source, node: Scalar) -> list[_Row]:
    """Returns the rows that are not blank. Any indentation beyond the first row's stays, to be reported."""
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
    """Reports each strange character once, however often it is used."""
    told = set()
    for number, row in enumerate(rows):
        for found in _STRANGER.finditer(row.text):
            if (sign := found[0]) in told:
                continue
            told.add(sign)
            start = row.node.start + found.start()
            square = name_square(len(_Row(row.text[: found.start()], row.node).squares), number)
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
    """Reports a row that begins with a wall and is indented too little: it ends the grid, and passes for a comment."""
    found = _ROW_AS_COMMENT.match(source.text, node.end) if not isinstance(node, Unreadable) else None
    if found and len(found[1]) == width > 1:
        message = "this looks like a row of the grid, but is read as a comment"
        report.tell(Node(*found.span(1)), GRID_LAYOUT, message, _USE_A_BLOCK)


# The board that a file describes, and the checks on whatever names one of its spaces.


def read_board(source: Source, form: DungeonForm, report: Report) -> Board | None:
    """Returns the board, or None if a mistake leaves it unknown which spaces there are."""
    written = form.origin.pairs
    if "grid" in written and (form.grid or not form.spaces):
        for key in ("spaces", "sees"):
            if form[key]:
                message = f"a grid says what is adjacent and what is seen, so it takes no '{key}'"
                report.tell(form.key(key), CONFLICTING_KEYS, message, "keep one of the two")
                return None
        return read_grid(source, form.key("grid"), form.node("grid"), report)
    if form.spaces:
        return _build_named_spaces(form, report)
    if is_whole(form, "grid", "spaces"):
        message = "heroes and hostiles need a board"
        advice = f"add a 'grid', or named spaces as in {form.example}"
        report.tell(next(iter(written.values()))[0] if written else form.origin.node, MISSING_KEY, message, advice)
    return None


def _build_named_spaces(form: DungeonForm, report: Report) -> NamedSpaces | None:
    spaces, sees = get_section(form, "spaces"), get_section(form, "sees")
    if None in spaces.values():
        return None
    mentions: dict[str, Scalar] = {}
    for name, others in spaces.readable():
        mentions.setdefault(name, spaces.ids[name])
        for other in others:
            mentions.setdefault(other.text, other)
    links = sum(len(others or ()) for others in [*spaces.values(), *sees.values()])
    if len(mentions) > MOST_SPACES or links > MOST_LINKS:
        message = f"a board has at most {MOST_SPACES:,} spaces, and {MOST_LINKS:,} links and lines of sight"
        report.tell(form.key("spaces"), TOO_MANY, message, "split it")
        return None
    _warn_of_twins(mentions, report)
    linked = {
        name: [other.text for other in others if _check_not_itself(name, other, "spaces", report)]
        for name, others in spaces.readable()
    }
    return NamedSpaces(linked, _read_sight_lines(form, mentions, report))


def _read_sight_lines(form: DungeonForm, known: Mapping[str, object], report: Report) -> Iterator[SightLine]:
    sees, doors = get_section(form, "sees"), get_known_ids(form, "doors")
    for name, entries in sees.readable():
        is_known = _check_known(sees.ids[name], name, known, report)
        for entry in filter(None, entries):
            other, through = (entry.space, entry.through or ()) if isinstance(entry, SightLineForm) else (entry, ())
            named = tuple(door.text for door in through if report.check_id(door, door.text, doors, "door"))
            is_sound = _check_not_itself(name, other, "sees", report) and _check_known(other, other.text, known, report)
            if is_known and is_sound:
                yield SightLine(name, other.text, named)


def _check_not_itself(name: str, other: Scalar, key: str, report: Report) -> bool:
    if other.text == name:
        report.tell(other, SELF_REFERENCE, f"{quoted(name)} cannot name itself in '{key}'", "name another")
    return other.text != name


SIMILAR_SPACES = Check(
    "similar-spaces",
    "Naming a space under `spaces` is what makes it, so two spellings make two spaces.",
    topic="spaces",
    level="warning",
    wrong="spaces: {hall: [back yard], Back-yard: [gate]}",
    mend=("Back-yard", "back yard"),
)


def _warn_of_twins(mentions: Mapping[str, Scalar], report: Report) -> None:
    """Warns of two spellings of a name. Naming a space is all it takes to make one, so a slip makes another."""
    first: dict[str, str] = {}
    for name, node in mentions.items():
        if (twin := first.setdefault(as_word(name), name)) != name:
            message = f"{quoted(name)} and {quoted(twin)} are two different spaces"
            report.tell(node, SIMILAR_SPACES, message, "if they are one, spell them alike")


UNKNOWN_SPACE = Check(
    "unknown-space",
    "A square is off the grid, or a name is not under `spaces`.",
    topic="spaces",
    wrong="spaces: {hall: [stair]}\nheroes: {hunter: {at: stairs, defence: d8}}",
    mend=("stairs", "stair"),
    once_per_name=True,
)


def _check_known(node: Scalar, name: str, spaces: Mapping[str, object], report: Report) -> bool:
    if name not in spaces:
        report.tell(node, UNKNOWN_SPACE, f"there is no space {quoted(name)}", report.offer(name, spaces))
    return name in spaces


IN_WALL = Check(
    "in-wall",
    "A model, a thin wall, a door or an expected route names a wall square.",
    topic="spaces",
    wrong="grid: [.##.]\nheroes: {hunter: {at: b1, defence: d8}}",
    mend=("b1", "a1"),
)


def find_space(board: Board | None, node: Scalar, report: Report) -> str | None:
    """Returns the space as the board spells it, or reports why not and returns None."""
    if board is None:
        report.failures += 1
        return None
    name = board.spell(node.text)
    if not isinstance(board, Grid):
        return name if _check_known(node, name, board.spaces, report) else None
    if name in board.spaces:
        return name
    if board.is_wall(name):
        report.tell(node, IN_WALL, f"{name} is a wall", CHOOSE_FLOOR)
    else:
        report.tell(node, UNKNOWN_SPACE, f"there is no square {quoted(node.text)}", f"they run from {board.extent}")
    return None


SPACES_APART = Check(
    "spaces-apart",
    "A thin wall or a door lies between two linked spaces, or two squares that share a side.",
    topic="spaces",
    wrong="grid: [.., ..]\ndoors: {vault: {between: [a1, b2]}}",
    mend=("b2", "b1"),
)
DOUBLED_WALL = Check(
    "doubled-wall",
    "Only one thin wall or door may lie between two spaces.",
    topic="spaces",
    wrong="spaces: {hall: [crypt]}\nwalls: [[hall, crypt]]\ndoors: {vault: {between: [hall, crypt]}}",
    mend=("walls: [[hall, crypt]]\n", ""),
)


def add_partitions(form: DungeonForm, board: Board, report: Report) -> tuple[Board, list[tuple[str, str]]]:
    """Returns the board with its sound thin walls and doors; and the others' spaces, each with what is wrong."""
    walls = [(pair, None, False) for pair in form.walls or () if pair]
    doors = [(door.between, name, bool(door.open)) for name, door in get_section(form, "doors").readable()]
    sound: dict[frozenset[str], Partition] = {}
    trouble = []
    for pair, door, is_open in [*walls, *doors]:
        one, other = (find_space(board, node, report) for node in pair)
        if one is None or other is None:
            continue
        partition = Partition((one, other), door, is_open)
        if not board.touch(one, other):
            message, advice = _explain_apart(board, partition)
            report.tell(pair[1], SPACES_APART, message, advice)
        elif (first := sound.setdefault(frozenset((one, other)), partition)) is not partition:
            message = f"{_name_partition(first)} is between {one} and {other} already"
            advice = "take out the wall, as a door needs none" if door and not first.door else "keep one of the two"
            report.tell(pair[0], DOUBLED_WALL, message, advice)
        else:
            continue
        trouble += [(one, message), (other, message)]
    return board.with_partitions(sound.values()) if sound else board, trouble


def _explain_apart(board: Board, partition: Partition) -> tuple[str, str]:
    """Returns why the partition cannot lie between its two spaces, and advice."""
    one, other = partition.between
    touching = [space for space in board.neighbours[one] if board.touch(one, space)]
    if one == other:
        why = "they are one space"
    elif isinstance(board, Grid):
        why = "they meet only at a corner" if board.adjacent(one, other) else "they share no side"
    else:
        why = "they are not linked under 'spaces'"
    message = f"{_name_partition(partition)} cannot be between {one} and {other}, as {why}"
    return message, f"{one} touches {list_first(touching)}" if touching else "name two spaces that touch"


def _name_partition(partition: Partition) -> str:
    return "a thin wall" if partition.door is None else f"the door {quoted(partition.door)}"
