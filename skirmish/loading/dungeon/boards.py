"""The board that a file describes, and the checks on whatever names one of its spaces."""

from collections.abc import Iterator, Mapping

from skirmish.document.source import Source
from skirmish.document.spelling import as_word
from skirmish.document.tree import Scalar
from skirmish.dungeon.board import Board
from skirmish.dungeon.grid import CHOOSE_FLOOR, Grid
from skirmish.dungeon.named_spaces import NamedSpaces, SightLine
from skirmish.loading.dungeon.forms import DungeonForm, SightLineForm
from skirmish.loading.dungeon.grids import read_grid
from skirmish.loading.dungeon.limits import MOST_LINKS, MOST_SPACES
from skirmish.loading.keys import CONFLICTING_KEYS, MISSING_KEY
from skirmish.loading.references import SELF_REFERENCE
from skirmish.loading.report import Report, quoted
from skirmish.loading.sections import is_whole, known_ids, section
from skirmish.loading.values import TOO_MANY
from skirmish.problems import Check


def read_board(source: Source, form: DungeonForm, report: Report) -> Board | None:
    """None if a mistake leaves it unknown which spaces there are."""
    written = form.origin.pairs
    if "grid" in written and (form.grid or not form.spaces):
        for key in ("spaces", "sees"):
            if form[key]:
                message = f"a grid says what is adjacent and what is seen, so it takes no '{key}'"
                report.tell(form.key(key), CONFLICTING_KEYS, message, "keep one of the two")
                return None
        return read_grid(source, form.key("grid"), form.node("grid"), report)
    if form.spaces:
        return _named_spaces(form, report)
    if is_whole(form, "grid", "spaces"):
        message = "heroes and hostiles need a board"
        advice = f"add a 'grid', or named spaces as in {form.example}"
        report.tell(next(iter(written.values()))[0] if written else form.origin.node, MISSING_KEY, message, advice)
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
        report.tell(form.key("spaces"), TOO_MANY, message, "split it")
        return None
    _warn_of_twins(mentions, report)
    linked = {
        name: [other.text for other in others if _is_another(name, other, "spaces", report)]
        for name, others in spaces.readable()
    }
    return NamedSpaces(linked, _sight_lines(form, mentions, report))


def _sight_lines(form: DungeonForm, known: Mapping[str, object], report: Report) -> Iterator[SightLine]:
    sees, doors = section(form, "sees"), known_ids(form, "doors")
    for name, entries in sees.readable():
        is_known = _is_known(sees.ids[name], name, known, report)
        for entry in filter(None, entries):
            other, through = (entry.space, entry.through or ()) if isinstance(entry, SightLineForm) else (entry, ())
            named = tuple(door.text for door in through if report.knows(door, door.text, doors, "door"))
            if _is_another(name, other, "sees", report) and _is_known(other, other.text, known, report) and is_known:
                yield SightLine(name, other.text, named)


def _is_another(name: str, other: Scalar, key: str, report: Report) -> bool:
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
    """Naming a space is all it takes to make one, so a slip in a name makes another."""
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


def _is_known(node: Scalar, name: str, spaces: Mapping[str, object], report: Report) -> bool:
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
    if board.is_wall(name):
        report.tell(node, IN_WALL, f"{name} is a wall", CHOOSE_FLOOR)
    else:
        report.tell(node, UNKNOWN_SPACE, f"there is no square {quoted(node.text)}", f"they run from {board.extent}")
    return None
