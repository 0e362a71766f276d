"""The board that a file describes, and the checks on whatever names one of its spaces."""

from collections.abc import Mapping, Sequence

from skirmish.document.source import Source
from skirmish.document.spelling import as_word
from skirmish.document.tree import Scalar
from skirmish.dungeon.board import Board, Grid, NamedSpaces, square_name, square_named
from skirmish.loading.dungeon.forms import DungeonForm
from skirmish.loading.dungeon.grids import read_grid
from skirmish.loading.dungeon.limits import MOST_LINKS, MOST_SPACES
from skirmish.loading.report import Report, quoted
from skirmish.loading.sections import is_whole, section

Links = Mapping[str, Sequence[str]]


def read_board(source: Source, form: DungeonForm, report: Report) -> Board | None:
    """None if a mistake leaves it unknown which spaces there are."""
    written = form.origin.pairs
    if "grid" in written and (form.grid or not form.spaces):
        for key in ("spaces", "sees"):
            if form[key]:
                message = f"a grid says what is adjacent and what is seen, so it takes no '{key}'"
                report.error(form.key(key), "conflicting-keys", message, "keep one of the two")
                return None
        return read_grid(source, form.key("grid"), form.node("grid"), report)
    if form.spaces:
        return _named_spaces(form, report)
    if is_whole(form, "grid", "spaces"):
        message = "heroes and hostiles need a board"
        advice = f"add a 'grid', or named spaces as in {form.example}"
        report.error(next(iter(written.values()))[0] if written else form.origin.node, "missing-key", message, advice)
    return None


def _named_spaces(form: DungeonForm, report: Report) -> NamedSpaces | None:
    spaces, sees = section(form, "spaces"), section(form, "sees")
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
        report.error(form.key("spaces"), "too-many", message, "split it")
        return None
    _warn_of_twins(mentions, report)
    return NamedSpaces(_links(form, "spaces", mentions, report), _links(form, "sees", mentions, report))


def _links(form: DungeonForm, key: str, known: Mapping[str, object], report: Report) -> Links:
    entries, links = section(form, key), {}
    for name, others in entries.readable():
        for other in others:
            if other.text == name:
                report.error(other, "self-reference", f"{quoted(name)} cannot name itself in '{key}'", "name another")
        sound = [other.text for other in others if other.text != name and _is_known(other, other.text, known, report)]
        if _is_known(entries.ids[name], name, known, report):
            links[name] = sound
    return links


def _warn_of_twins(mentions: Mapping[str, Scalar], report: Report) -> None:
    """Naming a space is all it takes to make one, so a slip in a name makes another."""
    first: dict[str, str] = {}
    for name, node in mentions.items():
        if (twin := first.setdefault(as_word(name), name)) != name:
            message = f"{quoted(name)} and {quoted(twin)} are two different spaces"
            report.warning(node, "similar-spaces", message, "if they are one, spell them alike")


def _is_known(node: Scalar, name: str, spaces: Mapping[str, object], report: Report) -> bool:
    if name not in spaces:
        report.error(node, "unknown-space", f"there is no space {quoted(name)}", report.offer(name, spaces))
    return name in spaces


def space_named(board: Board | None, node: Scalar, report: Report) -> str | None:
    """The space as the board spells it, or None."""
    if board is None:
        report.failures += 1
        return None
    name = board.spelt(node.text)
    if not isinstance(board, Grid):
        return name if _is_known(node, name, board.spaces, report) else None
    if name in board.spaces:
        return name
    if is_wall(board, name):
        report.error(node, "in-wall", f"{name} is a wall", "choose a floor square, counting from a1 at the top left")
    else:
        corners = f"a1 at the top left to {square_name(board.width - 1, board.height - 1)} at the bottom right"
        report.error(node, "unknown-space", f"there is no square {quoted(node.text)}", f"they run from {corners}")
    return None


def is_wall(board: Board | None, name: str) -> bool:
    square = square_named(name)
    if not isinstance(board, Grid) or square is None:
        return False
    return square[0] < board.width and 0 <= square[1] < board.height and board.spelt(name) not in board.spaces
