"""From a Universal VTT map to a scenario that is known to load."""

import base64
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import PurePath, PureWindowsPath
from typing import Any, NamedTuple

from skirmish.errors import Problem, SkirmishError
from skirmish.files.io import MOST_BYTES, decode
from skirmish.files.yaml_edit import format_entry, inline
from skirmish.files.yaml_tree import as_word
from skirmish.geometry.shapes import Point
from skirmish.importers.walls import (
    REACH,
    THICKNESS,
    Door,
    FloorPlan,
    Line,
    close_joints,
    crop_plan,
    cut_doorways,
    divide_into_pieces,
    drop_repeats,
    find_span_on_board,
    join_doors,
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

# What the file holds, checked, in the map's own terms: squares, with y down.

SUFFIXES = (".dd2vtt", ".uvtt", ".df2vtt")
MOST_MAP_BYTES = 250 * 2**20
MOST_SQUARES = 5_000  # along a side
FARTHEST_SQUARE = 1_000_000

_AGAIN = "export the map again as Universal VTT"
_WANTED = f"export the map from its editor as Universal VTT ({', '.join(SUFFIXES)})"
_PICTURES = {".png": rb"\x89PNG\r\n", ".jpg": rb"\xff\xd8\xff", ".webp": rb"(?s)RIFF....WEBP", ".gif": rb"GIF8"}
_NUMBER = re.compile(r"-?\d+(\.\d+)?").fullmatch
_PATH = re.compile(r"(?!data:)(?:.{0,1000}\.[a-z]\w{1,4}(?:\?.*)?|\w+://.{1,1000})", re.IGNORECASE).fullmatch
_TRUTHS = {None: None, True: True, False: False, "true": True, "false": False}  # and so 1 and 0
_UNFINISHED = re.compile(r"[\w.+-]{0,30}\s*").fullmatch  # what is left of a number or a word at the file's end


class Portal(NamedTuple):
    """`closed` is None if the file does not say."""

    ends: list[Point]
    closed: bool | None


@dataclass(frozen=True)
class Export:
    """`picture_name` is that of a file which the map names in place of a picture. It is never opened.

    `other_walls` counts the entries under each key that some converter has added for walls of its own kinds.
    """

    origin: Point
    size: Point
    walls: list[list[Point]]
    objects: list[list[Point]]
    portals: list[Portal]
    picture: bytes | None
    picture_name: str | None
    other_walls: dict[str, int]


def is_map(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def read_export(content: bytes, name: str) -> Export:
    spellings: dict[str, str] = {}
    top = _Value(name, "", _parse_json(content, name, spellings))
    if not (isinstance(top.value, dict) and "resolution" in top.value):
        raise SkirmishError(f"{name} is not a Universal VTT map, as it has no 'resolution'; {_WANTED}")
    resolution = top.require("resolution")
    origin, image = resolution.get("map_origin"), top.get("image").unbox()
    named = _find_file_name(image)
    return Export(
        origin.read_point() if origin.value is not None else (0.0, 0.0),
        _read_size(resolution.require("map_size")),
        [line.read_points() for line in top.require("line_of_sight").items("a list of lines")],
        [line.read_points() for line in top.get("objects_line_of_sight").items("a list of lines")],
        [_read_portal(portal) for portal in top.get("portals").items("a list of doors")],
        None if named else _read_picture(image),
        named,
        {spellings[key]: len(it) for key, it in top.value.items() if "wall" in key and isinstance(it, list) and it},
    )


def _parse_json(content: bytes, name: str, spellings: dict[str, str]) -> object:
    """Returns the JSON with each key as a bare word, and notes in `spellings` how those were written."""

    def build_object(pairs: list[tuple[str, object]]) -> dict[str, object]:
        found = {as_word(key): value for key, value in pairs}
        if "resolution" in found:
            spellings.update((as_word(key), _make_printable(key)) for key, _ in pairs)
        if len(found) < len(pairs):
            [(twice, _)] = Counter(as_word(key) for key, _ in pairs).most_common(1)
            written = next(key for key, _ in pairs if as_word(key) == twice)
            raise SkirmishError(f"{name} has the key '{written[:60]}' twice in one place; delete one, or {_AGAIN}")
        return found

    if len(content) > MOST_MAP_BYTES:
        raise SkirmishError(f"{name} is over {MOST_MAP_BYTES // 2**20} MB; export it with fewer pixels to a square")
    if choose_suffix(content):
        raise SkirmishError(f"{name} is only a picture, with no walls in it; {_WANTED}")
    if name.lower().endswith((".ros", ".rosz")) or re.search(rb'<roster\b|"roster"|^PK.*\.ros', content[:400], re.S):
        raise SkirmishError(f"{name} is an army roster, and rosters are not read; list its models in a scenario file")
    if content.startswith(b"PK\x03\x04"):
        raise SkirmishError(f"{name} is a zip archive; unpack it, and import the map that is inside")
    source = decode(name, content)
    if not (text := source.text.rstrip("\0\x1a \t\r\n")):
        raise SkirmishError(f"{name} is empty; download or {_AGAIN}")
    if not re.match(r"\s*\{", text):
        found = _get_excerpt(text.lstrip(), 0)
        raise SkirmishError(f"{name} is not a Universal VTT map, as it starts with '{found}' and not '{{'; {_WANTED}")
    try:
        return json.loads(text, parse_int=float, object_pairs_hook=build_object, strict=False)
    except RecursionError:
        raise SkirmishError(f"{name} is nested too deeply to be a Universal VTT map; {_WANTED}") from None
    except json.JSONDecodeError as error:
        if error.msg.startswith("Unterminated") or (error.msg != "Extra data" and _UNFINISHED(text, error.pos)):
            line = source.where(len(text)).line
            raise SkirmishError(f"{name} is cut short: it stops in line {line}; download or {_AGAIN}") from None
        _, line, column = source.where(error.pos)
        found = _get_excerpt(text, error.pos)
        spare_comma = found.startswith(("]", "}")) and text[: error.pos].rstrip().endswith(",")
        advice = "delete the comma before it" if spare_comma else _AGAIN
        raise SkirmishError(f"{name}:{line}:{column}: the map's JSON is broken at '{found}'; {advice}") from None


def _get_excerpt(text: str, start: int) -> str:
    return text[start : start + 20].partition("\n")[0].rstrip()


class _Value(NamedTuple):
    """A value, with the way to it from the top of the file."""

    file: str
    path: str
    value: Any

    def make_error(self, what: str, advice: str = f"mend it, or {_AGAIN}") -> SkirmishError:
        return SkirmishError(f"{self.file}: {self.path} {what}; {advice}")

    def make_type_error(self, what: str) -> SkirmishError:
        if isinstance(self.value, list | dict):
            found = f"a list of {len(self.value)}" if isinstance(self.value, list) else "a set of keys"
        else:
            found = json.dumps(self.value[:30] if isinstance(self.value, str) else self.value).removesuffix(".0")
        return self.make_error(f"should be {what}, and is {found}")

    def get(self, key: str) -> "_Value":
        if not isinstance(self.value, dict):
            raise self.make_type_error(f"a set of keys with '{key}' among them")
        return _Value(self.file, f"{self.path}.{key}".lstrip("."), self.value.get(as_word(key)))

    def require(self, key: str) -> "_Value":
        found = self.get(key)
        if as_word(key) not in self.value:
            raise found.make_error("is missing")
        return found

    def items(self, what: str) -> list["_Value"]:
        """Returns the items of a list. Null stands for an empty one."""
        if not isinstance(self.value, list | None):
            raise self.make_type_error(what)
        return [_Value(self.file, f"{self.path}[{index}]", item) for index, item in enumerate(self.value or ())]

    def unbox(self) -> "_Value":
        """Returns the value itself, since some converters write a single one as a list of one."""
        return self._replace(value=self.value[0]) if isinstance(self.value, list) and len(self.value) == 1 else self

    def read_truth(self) -> bool | None:
        value = self.unbox().value
        word = value.lower() if isinstance(value, str) else value
        if isinstance(word, list | dict) or word not in _TRUTHS:
            raise self.make_type_error("true or false")
        return _TRUTHS[word]

    def read_number(self) -> float:
        value = self.unbox().value
        value = float(value) if isinstance(value, str) and _NUMBER(value) else value
        if not (isinstance(value, float) and abs(value) <= FARTHEST_SQUARE):
            raise self.make_type_error(f"a number of squares, up to {FARTHEST_SQUARE:,}")
        return value

    def read_point(self) -> Point:
        return self.require("x").read_number(), self.require("y").read_number()

    def read_points(self) -> list[Point]:
        return [point.read_point() for point in self.items("a list of points")]


def _read_size(size: _Value) -> Point:
    for side in map(size.require, "xy"):
        if not 1 <= side.read_number() <= MOST_SQUARES:
            raise side.make_type_error(f"from 1 to {MOST_SQUARES:,} squares")
    return size.read_point()


def _read_portal(portal: _Value) -> Portal:
    """Returns the portal. Its `position` and `rotation` add nothing to `bounds`, and some editors get them wrong."""
    bounds, closed = portal.require("bounds"), portal.get("closed")
    if len(ends := bounds.read_points()) != 2:
        raise bounds.make_type_error("the two ends of a door")
    return Portal(ends, closed.read_truth())


def _find_file_name(image: _Value) -> str | None:
    """Returns the end of a path or a web address, fit to print. Base64 has neither a dot nor a colon."""
    if not (isinstance(image.value, str) and _PATH(path := image.value.strip())):
        return None
    return _make_printable(PureWindowsPath(path.partition("?")[0]).name or path)


def _make_printable(name: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in name[-100:])


def _read_picture(image: _Value) -> bytes | None:
    if not isinstance(image.value, str | None):
        raise image.make_type_error("a picture in base64")
    if not (text := "".join(re.sub(r"^\s*data:[^,]{0,100},", "", image.value or "").split()).rstrip("=")):
        return None
    advice = f'{_AGAIN}, or make it "" to do without the picture'
    try:
        picture = base64.b64decode(text + "=" * (-len(text) % 4), altchars="-_", validate=True)
    except ValueError:
        stray = re.search(r"[^\w+/-]", text, re.ASCII)
        why = f"its character {stray.start() + 1:,} is '{stray[0]}'" if stray else "it is cut short"
        raise image.make_error(f"is not a picture in base64, as {why}", advice) from None
    if not choose_suffix(picture):
        raise image.make_error("is not a PNG, JPEG, WebP or GIF picture", advice)
    return picture


def choose_suffix(picture: bytes) -> str:
    """Returns the suffix for a picture of this kind, with its dot; or nothing, if it is no picture."""
    return next((suffix for suffix, signature in _PICTURES.items() if re.match(signature, picture)), "")


# A map's walls and doors as the pieces of a board.

_MAP_PLACES = 8  # more than any editor writes, and fewer than show the rounding in taking away the origin
_WINDOWS = "Dungeondraft marks windows as open doors. For a window, write 'kind: window' and delete its 'open'."


def tidy_map(export: Export, board: Point, square: float) -> tuple[FloorPlan, list[str]]:
    """Returns the map's walls and doors as pieces of a board, with notes of all that was changed on the way."""
    plan, remarks = _convert_to_inches(export, square)
    remarks += _describe_cropping(plan, board)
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
    doors = sorted(doors, key=lambda door: _reading_order(door.line))
    plan = FloorPlan(sorted(walls, key=_reading_order), sorted(objects, key=_reading_order), doors)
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
    counts = {"closed_door": len(doors) - len(open_doors), "open_door": len(open_doors)}
    made = _write_remark("Made {}.", wall=len(walls), object_outline=len(objects), **counts)
    made = made or ["The map has no walls or doors on it, so nothing blocks sight."]
    return plan, [*made, closed if joints else "No joint needed closing.", *remarks]


def _convert_to_inches(export: Export, square: float) -> tuple[FloorPlan, list[str]]:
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


def _describe_cropping(plan: FloorPlan, board: Point) -> list[str]:
    walls = [find_span_on_board(segment, board) for line in plan.walls + plan.objects for segment in pairwise(line)]
    doors = [find_span_on_board((door.line[0], door.line[1]), board) for door in plan.doors]
    cut_walls, cut_doors = (sum(span not in (None, (0, 1)) for span in spans) for spans in (walls, doors))
    dropped = _write_remark("Dropped {} outside the map.", wall_segment=walls.count(None), door=doors.count(None))
    return dropped + _write_remark("Cut {} short at the map's edge.", wall_segment=cut_walls, door=cut_doors)


def _reading_order(line: Line) -> tuple[float, float, Line]:
    return -max(y for _, y in line), min(x for x, _ in line), line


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
        # It is a wall that is all door, since only an opening can be opened.
        opening = {"kind": "door", "open": not door.closed, "from": 0, "width": round(length(door.line), _DOOR_PLACES)}
        yield from _write_on_several_lines(f"doorway-{number}", door.line, keys)
        yield "    " + format_entry("openings", {f"door-{number}": opening})
    for heading, word, lines in (("Walls", "wall", plan.walls), ("Outlines of objects", "object", plan.objects)):
        if lines:
            yield f"  # {heading}."
        for number, line in enumerate(lines, 1):
            yield from _write_wall(f"{word}-{number}", line, keys)


def _write_wall(name: str, line: Line, keys: Keys) -> Iterable[str]:
    may_fit = len(line) < _COLUMNS / len("[0, 0], ")
    if may_fit and len(row := "  " + format_entry(name, {**keys, "line": line})) <= _COLUMNS:
        return [row]
    return _write_on_several_lines(name, line, keys)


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


@dataclass(frozen=True)
class ImportedMap:
    """`notes` say what was done, and `warnings` are those that `validate` gives the scenario."""

    title: str
    board: Point
    plan: FloorPlan = field(repr=False)
    picture: bytes | None = field(repr=False)
    notes: list[str]
    wall_height: float | None
    warnings: tuple[Problem, ...] = ()

    def write_scenario(self, background: str | None) -> str:
        """Returns the scenario. `background` is the name under which the picture is saved beside it, if it is."""
        width, depth = self.board
        sides = {"width": width, "depth": depth}
        board = {key: f"{inline(side)} in" if side > LONGEST_TABLE else side for key, side in sides.items()}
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
        what = f'a square is from {SMALLEST_SQUARE:g}" to {LARGEST_SQUARE:g}" on the table, and not {square:g}"'
        raise SkirmishError(f"{what}; give its size under the models, in inches or with a unit, such as 1 or 25mm")
    if wall_height is not None and not LOWEST_WALL <= wall_height <= TALLEST_WALL:
        what = f'a wall is from {LOWEST_WALL:g}" to {TALLEST_WALL:g}" high on the table, and not {wall_height:g}"'
        raise SkirmishError(f"{what}; give its height beside the models, in inches or with a unit, such as 2 or 50mm")
    export = read_export(content, name)
    board = round_point(export.size[0] * square, export.size[1] * square)
    title = PurePath(name).stem.encode(errors="replace").decode().strip() or "Imported map"
    try:
        plan, notes = tidy_map(export, board, square)
        imported = ImportedMap(title, board, plan, export.picture, notes, wall_height)
        if len(text := imported.write_scenario(None).encode()) + _LONGEST_NAME > MOST_BYTES:
            raise SkirmishError("its scenario would be over 10 MB")
        if (loaded := read_text(text, name)).errors:
            raise SkirmishError(loaded.errors[0].what)
    except SkirmishError as error:
        advice = "export a smaller part of the map, or one with simpler walls"
        raise SkirmishError(f"{name} cannot be imported: {error}; {advice}") from None
    return replace(imported, warnings=tuple(loaded.warnings))
