"""From the keys of a shape to its outline, for pieces and zones alike."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Generic, Literal, Self, TypeVar

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from skirmish.errors import Check, format_length
from skirmish.files.diagnostics import LOOP, Report, format_loop, quoted, sort_topologically
from skirmish.files.schema import CONFLICTING_KEYS, MISSING_KEY, Named, is_whole, report_mistake
from skirmish.files.yaml_parser import Mistake
from skirmish.geometry.drawing import fine_outline
from skirmish.geometry.shapes import Disc, Footprint, Patch, Point, Shape
from skirmish.geometry.tolerances import LENGTH, START
from skirmish.loading.schema import RectForm, ShapeForm, TableForm
from skirmish.loading.values import MOST_VERTICES, TOO_FAR, make_vertex_limit_mistake
from skirmish.tabletop.position import FARTHEST

Ring = NDArray[np.float64]
Outline = shapely.Polygon | shapely.MultiPolygon

LINE_WIDTH = 0.25
MOST_CROSSINGS = 5_000  # of one line
_UNTANGLED = 500
_SAMPLE = 40


@dataclass(frozen=True, eq=False)
class Drawing:
    """A circle's centre, a line's points, or a polygon's edge and then its holes. `width` is across the first two.

    An oval is a polygon of many sides. A hollow one has `walls` so thick. `marks` are points that go wherever it goes.
    """

    form: Literal["circle", "line", "oval", "polygon"]
    rings: tuple[Ring, ...]
    width: float = 0.0
    walls: float = 0.0
    marks: Ring = field(default_factory=lambda: np.empty((0, 2)))

    @property
    def middle(self) -> Point:
        x, y = (self.rings[0].min(axis=0) + self.rings[0].max(axis=0)) / 2
        return float(x), float(y)

    @property
    def vertices(self) -> int:
        return sum(map(len, self.rings))

    def mirror(self, signs: Point, about: Point) -> Self:
        return self._transform(lambda ring: (ring - about) * signs + about)

    def turn(self, degrees: float, about: Point) -> Self:
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        if degrees % 90 == 0:
            cos, sin = round(cos), round(sin)  # so that a quarter turn keeps a piece on its grid
        matrix = np.array([[cos, sin], [-sin, cos]])
        return self._transform(lambda ring: (ring - about) @ matrix + about) if degrees else self

    def shift(self, by: Point) -> Self:
        return self._transform(lambda ring: ring + by)

    def _transform(self, move: Callable[[Ring], Ring]) -> Self:
        return replace(self, rings=tuple(map(move, self.rings)), marks=move(self.marks))

    def shape(self) -> Shape:
        if not self.walls:
            return self._make_solid()
        return Patch(remove_slivers(self.inside(0) - self.inside(self.walls), self.walls))

    def inside(self, depth: float) -> BaseGeometry:
        """Returns what is at least so far inside the outline."""
        whole = self._make_solid()
        if whole.is_round:
            return fine_outline(whole, -min(depth, whole.radius))
        return whole.core.buffer(-depth, join_style="mitre") if depth else whole.core

    @property
    def tracks(self) -> list[Ring]:
        """The middle of each wall."""
        if not self.walls:
            return [self.rings[0]]
        return list(map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(self.inside(self.walls / 2)))))

    def _make_solid(self) -> Shape:
        if self.form == "circle":
            return Disc(self.middle, self.width / 2)
        if self.form == "line":
            return Patch(_make_band(self.rings[0], self.width))
        return Patch(shapely.Polygon(self.rings[0], self.rings[1:]))


def make_rectangle(anchor: Point, size: Point, rotation: float, *, by_corner: bool) -> Drawing:
    corners = (np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) - (0 if by_corner else 0.5)) * size + anchor
    return Drawing("polygon", (corners,)).turn(rotation, anchor)


def _make_band(points: Ring, width: float) -> Outline:
    line = shapely.LinearRing(points[:-1]) if is_closed(points) else shapely.LineString(points)
    return line.buffer(width / 2, cap_style="flat", join_style="mitre")


def is_flat(ring: Ring) -> bool:
    """Returns whether the points all lie on one line."""
    return len(ring) < 3 or shapely.LineString(ring).convex_hull.area <= LENGTH * float(np.ptp(ring, 0).max())


def find_flaw(outline: shapely.Geometry) -> Point | None:
    """Returns where GEOS finds a polygon invalid; None if it is valid."""
    found = re.fullmatch(r".*\[(\S+) (\S+)\]", shapely.is_valid_reason(outline))
    return (float(found[1]), float(found[2])) if found else None


def make_likeness(rings: list[Ring]) -> Outline:
    """Returns a valid outline like an invalid polygon; or for a scribble, which would take minutes, its hull."""
    if estimate_crossings(*rings) > _UNTANGLED:
        return remove_slivers(shapely.LineString(rings[0]).convex_hull, 1.0)
    return remove_slivers(shapely.make_valid(shapely.Polygon(rings[0], rings[1:]), method="structure"), 1.0)


def estimate_crossings(*lines: Ring) -> int:
    """Returns about how often the lines cross, judged from a sample; or 0, if they are too short for it to matter."""
    if sum(map(len, lines)) < _SAMPLE:
        return 0
    stretches = np.asarray(shapely.linestrings(np.concatenate([np.stack([it[:-1], it[1:]], 1) for it in lines])))
    sample = stretches[:: max(1, len(stretches) // _SAMPLE)]
    return int(shapely.STRtree(stretches).query(sample, "crosses").shape[1]) * len(stretches) // len(sample) // 2


def measure_distances_along(points: Ring) -> Ring:
    return np.concatenate([[0], np.hypot(*np.diff(points, axis=0).T).cumsum()])


def is_closed(points: Ring) -> bool:
    return len(points) > 3 and math.dist(points[0], points[-1]) <= LENGTH


def cut_out(wall: Drawing, whole: Outline, spans: list[tuple[Ring, float, float]]) -> tuple[Outline, list[Outline]]:
    """Returns the rest of the wall, and the part for each span of a track. One edge cuts both, so no seam opens."""
    cutters, width = [], wall.walls or wall.width
    for points, start, end in spans:
        if is_closed(points) and end > measure_distances_along(points)[-1] + LENGTH:
            points = np.concatenate([points, points[1:]])
        along = measure_distances_along(points)
        first, last = (np.column_stack([np.interp([at], along, axis) for axis in points.T]) for at in (start, end))
        between = points[(along > start + LENGTH) & (along < end - LENGTH)]
        # The sides of a round wall are not quite parallel to its track.
        margin = START if wall.walls else LENGTH
        cutters.append(_make_band(np.concatenate([first, between, last]), width + 2 * margin))
    rest = remove_slivers(whole.difference(shapely.union_all(cutters)), width)
    return rest, [remove_slivers(whole.intersection(cutter), width) for cutter in cutters]


def remove_slivers(outline: shapely.Geometry, width: float) -> Outline:
    """Returns the outline without the films that rounding leaves where a cut meets the line's end or another cut."""
    parts = [part for part in shapely.get_parts(outline) if part.area > LENGTH * width / 2]
    return parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts)


Shaped = TypeVar("Shaped", bound=ShapeForm)

_SHAPES = ("rect", "circle", "oval", "polygon", "line", "edge", "copy")
_GOES_WITH = {"holes": "polygon", "width": "line", "openings": "line", "depth": "edge"}
_GOES_WITH |= dict.fromkeys(["mirror", "shift", "rotation"], "copy")
_MIRRORS = {"point": (-1.0, -1.0), "x": (-1.0, 1.0), "y": (1.0, -1.0)}

SELF_CROSSING = Check(
    "self-crossing",
    "A polygon's edge crosses or touches itself, most often because two corners are swapped.",
    topic="table",
    example="terrain: {copse: {kind: woods, polygon: [[0, 0], [4, «4], [4, 0→0], [4, 4»], [0, 4]]}}",
)
NO_AREA = Check(
    "no-area",
    "A polygon's corners are all in a row, or a line has no length.",
    topic="table",
    example="terrain: {wall: {kind: wall, «polygon→line»: [[0, 0], [6, 0]]}}",
)
BAD_HOLE = Check(
    "bad-hole",
    "A hole crosses itself, another hole or the polygon's edge, or lies outside it.",
    topic="table",
    example="terrain: {copse: {kind: woods, polygon: [[0, 0], [9, 0], [0, 9]], holes: [[[1, 1], [3, 1], [1, «12→3»]]"
    "]}}",
)


def has_walls(form: ShapeForm) -> bool:
    """Returns whether the shape is hollow, as any with storeys is."""
    return bool(form.hollow or getattr(form, "storeys", None))


class Drafter(Generic[Shaped]):
    """Draws the entries of one section, each of which is a `noun`. A drawing is None once its mistake is reported."""

    def __init__(self, scenario: TableForm, forms: Named[Shaped], noun: str, report: Report) -> None:
        self.scenario, self.forms, self.noun, self.report = scenario, forms, noun, report
        self.likenesses: dict[str, Patch] = {}  # of the polygons that are refused, to be shown
        self.vertices = 0

    def sort_originals_first(self) -> Iterator[tuple[str, Shaped]]:
        for name in sort_topologically(self.forms, self.list_originals, self.report_loop):
            if form := self.forms[name]:
                yield name, form

    def list_originals(self, name: str) -> list[str]:
        form = self.forms[name]
        return [form.copy_] if form and form.copy_ and form.copy_ in self.forms else []

    def report_loop(self, names: list[str]) -> None:
        message = f"these are copies of each other: {format_loop(names)}"
        self.report.tell(self.forms.ids[names[0]], LOOP, message, "give one of them a shape of its own")

    def check_one_shape(self, name: str, form: Shaped, needed: str, hint: str) -> bool:
        """Returns whether the entry has just one shape, and reports it if not. All but a copy need the key `needed`."""
        known = [key for key in _SHAPES if form.has_key(key)]
        shapes = [key for key in known if form[key] is not None]
        if len(written := [key for key in form.origin.pairs if key in shapes]) > 1:
            message = f"a {self.noun} has one shape, and this has '{written[0]}' and '{written[1]}'"
            self.report.tell(form.key(written[1]), CONFLICTING_KEYS, message, f"make it two {self.noun}s")
        elif not shapes:
            message = f"{quoted(name)} needs a shape: {', '.join(known[:-2])} or {known[-2]}, as in {form.example}"
            self.report.tell(self.forms.ids[name], MISSING_KEY, message)
        elif shapes == ["copy"] and form.hollow is not None:
            self.report.tell(form.key("hollow"), CONFLICTING_KEYS, "a copy has its original's shape", "delete it")
        elif len(shapes) == 1:
            self.check_keys_fit_shape(form, shapes[0])
        if shapes and form[needed] is None and "copy" not in shapes:
            self.report.tell(self.forms.ids[name], MISSING_KEY, f"{quoted(name)} needs a '{needed}'{hint}")
        return len(shapes) == 1

    def check_keys_fit_shape(self, form: Shaped, own: str) -> None:
        for key in form.given():
            shape = _GOES_WITH.get(key, own)
            if shape != own and not (shape == "line" and has_walls(form) and own != "copy"):
                advice = f"put it inside the {own}" if key == "rotation" and own in ("rect", "oval") else "delete it"
                if shape == "line" and own not in ("copy", "edge"):
                    advice = "add 'hollow: true' to give it walls, or delete it"
                elif (key, own) == ("width", "edge"):
                    advice = "give its 'depth', or use a 'rect' for part of an edge"
                message = f"'{key}' goes with '{shape}', and not beside '{own}'"
                self.report.tell(form.key(key), CONFLICTING_KEYS, message, advice)

    def draw(self, name: str, form: Shaped, drawing: Drawing | None = None) -> Drawing | None:
        """Returns the entry's drawing. `drawing` is its outline, if that comes from keys that only its section has."""
        try:
            if form.rect:
                drawing = self.draw_rectangle(form.rect)
            elif form.circle:
                drawing = Drawing("circle", (np.array([form.circle.at]),), form.circle.diameter)
            elif oval := form.oval:
                drawing = Drawing("oval", (np.array(Footprint.oval(oval.at, oval.size, oval.rotation or 0).corners),))
            elif form.polygon is not None:
                drawing = self.draw_polygon(name, form, [np.array(it) for it in (form.polygon, *(form.holes or ()))])
            elif form.line is not None:
                drawing = self.draw_line(name, form, np.array(form.line))
            return self.hollow_out(name, form, drawing) if drawing and has_walls(form) else drawing
        except Mistake as mistake:
            report_mistake(mistake, self.report)
            return None

    def hollow_out(self, name: str, form: ShapeForm, drawing: Drawing) -> Drawing:
        walls, key = form.width or LINE_WIDTH, "hollow" if form.hollow else "storeys"
        if drawing.form == "line":
            raise Mistake(form.key(key), CONFLICTING_KEYS, "a line has no inside", f"delete '{key}'")
        if not drawing.inside(walls).area:
            message = f"walls {format_length(walls)} thick leave no room inside {quoted(name)}"
            raise Mistake(form.node(key), NO_AREA, message, "give it a smaller 'width'")
        return replace(drawing, walls=walls)

    def draw_rectangle(self, rect: RectForm) -> Drawing:
        if rect.at and rect.corner:
            raise Mistake(rect.key("corner"), CONFLICTING_KEYS, "a rect has 'at' or 'corner'", "keep one of them")
        if anchor := rect.at or rect.corner:
            return make_rectangle(anchor, rect.size, rect.rotation or 0, by_corner=rect.at is None)
        raise Mistake(rect.origin.node, MISSING_KEY, "a rect needs 'at', its centre, or 'corner'")

    def draw_polygon(self, name: str, form: ShapeForm, rings: list[Ring]) -> Drawing:
        for index, ring in enumerate(rings):
            if is_flat(ring):
                what, key = (f"a hole in {quoted(name)}", "holes") if index else (quoted(name), "polygon")
                advice = "give three or more corners that are not in a row, or use 'line'"
                spot = tuple(ring[0]) if len(ring) else None
                raise Mistake(form.node(key), NO_AREA, f"{what} has no area", advice, spot)
        if (found := find_flaw(shapely.Polygon(rings[0], rings[1:]))) is None:
            return Drawing("polygon", tuple(rings))
        if (likeness := make_likeness(rings)).area:
            self.likenesses[name] = Patch(likeness)
        crossing = find_flaw(shapely.Polygon(rings[0]))
        x, y = crossing or found
        if crossing:
            message = f"{quoted(name)} crosses itself at [{x:g}, {y:g}]"
            advice = "list its corners in order round the edge"
            raise Mistake(form.node("polygon"), SELF_CROSSING, message, advice, (x, y))
        advice = f"keep each inside {quoted(name)}, and clear of every edge"
        raise Mistake(form.node("holes"), BAD_HOLE, f"a hole goes wrong at [{x:g}, {y:g}]", advice, (x, y))

    def draw_line(self, name: str, form: ShapeForm, points: Ring) -> Drawing:
        if estimate_crossings(points) > MOST_CROSSINGS:
            message = f"{quoted(name)} crosses itself thousands of times"
            raise Mistake(form.node("line"), SELF_CROSSING, message, "list its points in order along it")
        if len(points) > 1 and np.ptp(points, axis=0).max() > LENGTH:
            return Drawing("line", (points,), form.width or LINE_WIDTH)
        raise Mistake(form.node("line"), NO_AREA, f"{quoted(name)} has no length", "give two different points")

    def draw_copy(self, form: Shaped, drawing: Drawing | None) -> Drawing | None:
        """Returns a copy's drawing: mirrored, turned and shifted. `drawing` is its original's, if that has one."""
        self.report.check_id(form.node("copy"), form.copy_ or "", self.forms.ids, f"{self.noun} to copy called")
        board = self.scenario.board
        if form.mirror and board is None and is_whole(self.scenario, "board"):
            message = "a mirror works through the board's centre"
            self.report.tell(form.node("mirror"), MISSING_KEY, message, "add a 'board', or use 'shift' and 'rotation'")
        if drawing is None or (form.mirror and board is None):
            return None
        if form.mirror and board:
            drawing = drawing.mirror(_MIRRORS[form.mirror], (board.width / 2, board.depth / 2))
        return drawing.turn(form.rotation or 0, drawing.middle).shift(form.shift or (0, 0))

    def check_within_limits(self, name: str, drawing: Drawing, more_vertices: int = 0) -> bool:
        """Returns whether it is near enough, and counts its vertices. Raises Mistake once there are too many."""
        label = self.forms.ids[name]
        self.vertices += drawing.vertices + more_vertices
        if self.vertices > MOST_VERTICES:
            raise make_vertex_limit_mistake(label, self.noun)
        if np.abs(drawing.rings[0]).max() > FARTHEST:
            self.report.tell(label, TOO_FAR, f'{quoted(name)} reaches beyond {FARTHEST:,}"', "move it")
            return False
        return True

    def build_shape(self, name: str, drawing: Drawing) -> Shape | None:
        shape = drawing.shape()
        if shape.is_round or (shape.area > 0 and shape.core.is_valid):
            return shape
        message = f"{quoted(name)} is too small or too thin to have an area"
        self.report.tell(self.forms.ids[name], NO_AREA, message, "enlarge it")
        return None
