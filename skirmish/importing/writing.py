"""A plan as a scenario that a player can read and change."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from skirmish.document.notation import entry, inline
from skirmish.geometry.shapes import Point
from skirmish.importing.lines import THICKNESS, Door, FloorPlan, Line, length
from skirmish.loading.table.warnings import LONGEST_TABLE

Keys = Mapping[str, object]  # those that every wall has

_COLUMNS = 110
_DOOR_PLACES = 7  # so that a door fills its line, and leaves no sliver of wall


def scenario_text(
    title: str, board: Point, background: str | None, plan: FloorPlan, notes: Sequence[str], height: float | None
) -> str:
    width, depth = (f"{inline(side)} in" if side > LONGEST_TABLE else side for side in board)
    lines = [
        "# Imported from a Universal VTT map. Lengths are inches, from the bottom left corner.",
        *(f"# {note}" for note in notes),
        "format: 1",
        entry("name", title),
        entry("board", {"width": width, "depth": depth} | ({"background": background} if background else {})),
        "",
        "# To add models, take the # off the next three lines, and say where each one stands.",
        "# models:",
        f"#   hero: {{at: {inline([round(board[0] / 4, 1), round(board[1] / 2, 1)])}, facing: east}}",
        f"#   guard: {{at: {inline([round(board[0] * 3 / 4, 1), round(board[1] / 2, 1)])}, facing: hero}}",
        *_terrain(plan, {"kind": "wall", "width": THICKNESS} | ({"height": round(height, 4)} if height else {})),
    ]
    return "\n".join(lines) + "\n"


def _terrain(plan: FloorPlan, keys: Keys) -> Iterator[str]:
    if plan.lines:
        yield from ("", "terrain:")
    if plan.doors:
        yield "  # Doors, from the top of the map down. To open or close one, make its 'open' true or false."
    for number, door in enumerate(plan.doors, 1):
        yield from _door(number, door, keys)
    for heading, word, lines in (("Walls", "wall", plan.walls), ("Outlines of objects", "object", plan.objects)):
        if lines:
            yield f"  # {heading}."
        for number, line in enumerate(lines, 1):
            yield from _wall(f"{word}-{number}", line, keys)


def _wall(name: str, line: Line, keys: Keys) -> Iterable[str]:
    if len(line) < _COLUMNS / len("[0, 0], "):
        row = "  " + entry(name, {**keys, "line": line})
        if len(row) <= _COLUMNS:
            return [row]
    return _spread(name, line, keys)


def _door(number: int, door: Door, keys: Keys) -> Iterator[str]:
    """A wall that is all door, since only an opening can be opened."""
    opening = {"kind": "door", "open": not door.closed, "from": 0, "width": round(length(door.line), _DOOR_PLACES)}
    yield from _spread(f"doorway-{number}", door.line, keys)
    yield "    " + entry("openings", {f"door-{number}": opening})


def _spread(name: str, line: Line, keys: Keys) -> Iterator[str]:
    yield from (f"  {name}:", *(f"    {entry(key, value)}" for key, value in keys.items()))
    row = f"    line: [{inline(line[0])}"
    for point in map(inline, line[1:]):
        if len(row) + len(point) + 3 > _COLUMNS:
            yield row + ","
            row = f"           {point}"
        else:
            row += f", {point}"
    yield row + "]"
