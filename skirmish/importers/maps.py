"""From a Universal VTT map to a scenario that is known to load."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import PurePath

from skirmish.errors import Problem, SkirmishError
from skirmish.files.io import MOST_BYTES
from skirmish.files.yaml_edit import format_entry, inline
from skirmish.geometry.shapes import Point
from skirmish.importers.doors import cut_doorways, join_doors
from skirmish.importers.uvtt import Export, read_export
from skirmish.importers.walls import (
    REACH,
    THICKNESS,
    Door,
    FloorPlan,
    Line,
    close_joints,
    crop_plan,
    divide_into_pieces,
    drop_repeats,
    find_span_on_board,
    length,
    normalise_direction,
    plug_hairlines,
    refuse_a_tangle,
    round_point,
)
from skirmish.loading.read import read_text
from skirmish.loading.values import MOST_VERTICES
from skirmish.loading.warnings import LONGEST_TABLE
from skirmish.text.figures import listed

_MAP_PLACES = 8  # more than any editor writes, and fewer than show the rounding in taking away the origin
_WINDOWS = "Dungeondraft marks windows as open doors. For a window, write 'kind: window' and delete its 'open'."


def tidy_map(export: Export, board: Point, square: float) -> tuple[FloorPlan, list[str]]:
    """Returns the map's walls and doors as pieces of a board, with notes of all that was changed on the way."""
    plan, blanks = _lay_on_the_board(export, square)
    remarks = [*blanks, *_tell_what_the_crop_takes(plan, board)]
    # A wall just off the board may be what one on it was meant to meet, so the last of the cropping waits.
    plan = crop_plan(plan, board, margin=square)
    if (vertices := sum(map(len, plan.lines))) > MOST_VERTICES:
        raise SkirmishError(f"it has {vertices:,} vertices, and a scenario holds at most {MOST_VERTICES:,}")
    refuse_a_tangle(plan.lines)
    doors, joined = join_doors(plan.doors, square)
    plan, doorways = cut_doorways(plan._replace(doors=doors), REACH * square)
    plan, bridges = close_joints(plan, board, REACH * square)
    walls, objects, doors = crop_plan(plan, board)
    plan = FloorPlan(divide_into_pieces(walls), divide_into_pieces(objects), doors)
    (walls, objects, doors), plugs = plug_hairlines(plan, REACH * square)
    plan = FloorPlan(
        sorted(walls, key=_reading_order),
        sorted(objects, key=_reading_order),
        sorted(doors, key=lambda door: _reading_order(door.line)),
    )
    joints = len(plugs) + sum(find_span_on_board(bridge, board) is not None for bridge in bridges)
    closed = f"Closed {_format_count(joints, 'joint')} that missed by under a tenth of a square."
    remarks += _write_remark("Joined the parts of {} that the map outlines, or draws more than once.", door=joined)
    remarks += _write_remark("Took out the wall that ran under {}.", door=doorways)
    for key, count in export.other_walls.items():
        remarks.append(f"Left out {_format_count(count, 'wall')} under '{key}', which is no part of Universal VTT.")
    if open_doors := [f"door-{number}" for number, door in enumerate(plan.doors, 1) if not door.closed]:
        remarks += [f"Open, so sight and moves pass: {', '.join(open_doors)}.", _WINDOWS]
    if export.picture_name:
        advice = "To use it, put it beside the scenario and make it the board's 'background'."
        remarks += [f"The map does not hold its picture, but only names it: '{export.picture_name}'.", advice]
    return plan, [_summarise_plan(plan), closed if joints else "No joint needed closing.", *remarks]


def _lay_on_the_board(export: Export, square: float) -> tuple[FloorPlan, list[str]]:
    """Returns the plan in inches with y up, less whatever has no length, and remarks on what was dropped."""
    (left, top), (_, depth) = export.origin, export.size

    def place(points: Iterable[Point]) -> Line:
        squares = ((round(x - left, _MAP_PLACES), round(top + depth - y, _MAP_PLACES)) for x, y in points)
        return drop_repeats(round_point(x * square, y * square) for x, y in squares)

    walls, objects = ([place(line) for line in lines] for lines in (export.walls, export.objects))
    repeats = sum(map(len, export.walls + export.objects)) - sum(map(len, walls + objects))
    dots = sum(len(line) < 2 for line in walls + objects)
    unsaid = sum(portal.closed is None for portal in export.portals)
    doors: dict[Line, bool] = {}
    for portal in export.portals:
        if len(line := normalise_direction(place(portal.ends))) == 2:
            doors[line] = doors.get(line, False) or portal.closed is not False
    walls, objects = ([line for line in lines if len(line) > 1] for lines in (walls, objects))
    return FloorPlan(walls, objects, [Door(*door) for door in doors.items()]), [
        *_write_remark("Dropped {}.", repeated_point=repeats),
        *_write_remark("Dropped {} with no length.", line=dots),
        *_write_remark("Dropped {} that had no width or repeated another.", door=len(export.portals) - len(doors)),
        *_write_remark("Shut {} that the map calls neither open nor closed.", door=unsaid),
    ]


def _tell_what_the_crop_takes(plan: FloorPlan, board: Point) -> list[str]:
    walls = [find_span_on_board(segment, board) for line in plan.walls + plan.objects for segment in pairwise(line)]
    doors = [find_span_on_board((door.line[0], door.line[1]), board) for door in plan.doors]
    cut_walls, cut_doors = (sum(span not in (None, (0, 1)) for span in spans) for spans in (walls, doors))
    return [
        *_write_remark("Dropped {} outside the map.", wall_segment=walls.count(None), door=doors.count(None)),
        *_write_remark("Cut {} short at the map's edge.", wall_segment=cut_walls, door=cut_doors),
    ]


def _reading_order(line: Line) -> tuple[float, float, Line]:
    return -max(y for _, y in line), min(x for x, _ in line), line


def _summarise_plan(plan: FloorPlan) -> str:
    closed = sum(door.closed for door in plan.doors)
    counts = {"closed_door": closed, "open_door": len(plan.doors) - closed}
    made = _write_remark("Made {}.", wall=len(plan.walls), object_outline=len(plan.objects), **counts)
    return made[0] if made else "The map has no walls or doors on it, so nothing blocks sight."


def _write_remark(sentence: str, **counts: int) -> list[str]:
    """Returns the sentence about those of the things that there are, if there are any."""
    things = [_format_count(count, thing.replace("_", " ")) for thing, count in counts.items() if count]
    return [sentence.format(listed(things))] if things else []


def _format_count(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


# A plan as a scenario that a player can read and change.

Keys = Mapping[str, object]  # those that every wall has

_COLUMNS = 110
_DOOR_PLACES = 7  # so that a door fills its line, and leaves no sliver of wall


def _write_terrain(plan: FloorPlan, keys: Keys) -> Iterator[str]:
    if plan.lines:
        yield from ("", "terrain:")
    if plan.doors:
        yield "  # Doors, from the top of the map down. To open or close one, make its 'open' true or false."
    for number, door in enumerate(plan.doors, 1):
        yield from _write_door(number, door, keys)
    for heading, word, lines in (("Walls", "wall", plan.walls), ("Outlines of objects", "object", plan.objects)):
        if lines:
            yield f"  # {heading}."
        for number, line in enumerate(lines, 1):
            yield from _write_wall(f"{word}-{number}", line, keys)


def _write_wall(name: str, line: Line, keys: Keys) -> Iterable[str]:
    if len(line) < _COLUMNS / len("[0, 0], "):
        row = "  " + format_entry(name, {**keys, "line": line})
        if len(row) <= _COLUMNS:
            return [row]
    return _write_on_several_lines(name, line, keys)


def _write_door(number: int, door: Door, keys: Keys) -> Iterator[str]:
    """Yields the lines of a wall that is all door, since only an opening can be opened."""
    opening = {"kind": "door", "open": not door.closed, "from": 0, "width": round(length(door.line), _DOOR_PLACES)}
    yield from _write_on_several_lines(f"doorway-{number}", door.line, keys)
    yield "    " + format_entry("openings", {f"door-{number}": opening})


def _write_on_several_lines(name: str, line: Line, keys: Keys) -> Iterator[str]:
    yield from (f"  {name}:", *(f"    {format_entry(key, value)}" for key, value in keys.items()))
    row = f"    line: [{inline(line[0])}"
    for point in map(inline, line[1:]):
        if len(row) + len(point) + 3 > _COLUMNS:
            yield row + ","
            row = f"           {point}"
        else:
            row += f", {point}"
    yield row + "]"


SMALLEST_SQUARE, LARGEST_SQUARE = 0.25, 12.0
LOWEST_WALL, TALLEST_WALL = 0.1, 12.0
_LONGEST_NAME = 2_000  # bytes kept free for the background's name
_SIMPLIFY = "export a smaller part of the map, or one with simpler walls"


@dataclass(frozen=True)
class ImportedMap:
    """`notes` say what was done, and `warnings` are those that `validate` gives the scenario.

    `picture_suffix` starts with a dot, and is empty if there is no picture.
    """

    title: str
    board: Point
    plan: FloorPlan = field(repr=False)
    picture: bytes | None = field(repr=False)
    picture_suffix: str
    notes: list[str]
    wall_height: float | None
    warnings: tuple[Problem, ...] = ()

    def write_scenario(self, background: str | None) -> str:
        """Returns the scenario. `background` is the name under which the picture is saved beside it, if it is."""
        width, depth = self.board
        sides = [f"{inline(side)} in" if side > LONGEST_TABLE else side for side in self.board]
        board = {"width": sides[0], "depth": sides[1]}
        height = {"height": round(self.wall_height, 4)} if self.wall_height else {}
        lines = [
            "# Imported from a Universal VTT map. Lengths are inches, from the bottom left corner.",
            *(f"# {note}" for note in self.notes),
            "format: 1",
            format_entry("name", self.title),
            format_entry("board", board | ({"background": background} if background else {})),
            "",
            "# To add models, take the # off the next three lines, and say where each one stands.",
            "# models:",
            f"#   hero: {{at: {inline([round(width / 4, 1), round(depth / 2, 1)])}, facing: east}}",
            f"#   guard: {{at: {inline([round(width * 3 / 4, 1), round(depth / 2, 1)])}, facing: hero}}",
            *_write_terrain(self.plan, {"kind": "wall", "width": THICKNESS, **height}),
        ]
        return "\n".join(lines) + "\n"


def read_map(content: bytes, name: str, square: float = 1.0, wall_height: float | None = None) -> ImportedMap:
    """Returns the map as a scenario. `name` is the file's, for messages and the title; `square` is in inches."""
    if not SMALLEST_SQUARE <= square <= LARGEST_SQUARE:
        raise SkirmishError(
            f'a square is from {SMALLEST_SQUARE:g}" to {LARGEST_SQUARE:g}" on the table, and not {square:g}"; '
            "give its size under the models, in inches or with a unit, such as 1 or 25mm"
        )
    if wall_height is not None and not LOWEST_WALL <= wall_height <= TALLEST_WALL:
        raise SkirmishError(
            f'a wall is from {LOWEST_WALL:g}" to {TALLEST_WALL:g}" high on the table, and not {wall_height:g}"; '
            "give its height beside the models, in inches or with a unit, such as 2 or 50mm"
        )
    export = read_export(content, name)
    board = round_point(export.size[0] * square, export.size[1] * square)
    try:
        plan, notes = tidy_map(export, board, square)
    except SkirmishError as error:
        raise SkirmishError(f"{name} cannot be imported: {error}; {_SIMPLIFY}") from None
    title = PurePath(name).stem.encode(errors="replace").decode().strip() or "Imported map"
    imported = ImportedMap(title, board, plan, export.picture, export.picture_suffix, notes, wall_height)
    return replace(imported, warnings=_validate_scenario(imported.write_scenario(None).encode(), name))


def _validate_scenario(text: bytes, name: str) -> tuple[Problem, ...]:
    if len(text) + _LONGEST_NAME > MOST_BYTES:
        raise SkirmishError(f"{name} cannot be imported: its scenario would be over 10 MB; {_SIMPLIFY}")
    loaded = read_text(text, name)
    if loaded.errors:
        raise SkirmishError(f"{name} cannot be imported: {loaded.errors[0].what}; {_SIMPLIFY}")
    return tuple(loaded.warnings)
