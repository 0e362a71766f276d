"""What to measure with a tape to build a table."""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.errors import SkirmishError
from skirmish.geometry.arrays import Points
from skirmish.geometry.drawing import fine_outline, outline
from skirmish.geometry.shapes import Disc, Footprint, Patch, Shape
from skirmish.tabletop.model import SKY, Board, Objective, Piece, Zone
from skirmish.tabletop.position import Table

# The plainest way to say what a shape is, and the points that put it in its place. Lengths are inches.

Run = tuple[complex, ...]

_ALIKE = 0.012  # shapes that differ by less are the same to a tape
_STRAIGHT = 0.001
_SMOOTH = 0.03  # by so much a curve may leave the corners that are listed for it
_ROUND = 24  # corners, with fewer of which it is no circle


@dataclass(frozen=True)
class Build:
    """A shape as a builder would describe it. What the `runs` of points are depends on the `form`.

    | form | `size` | `runs` |
    |---|---|---|
    | circle | diameter | the centre |
    | oval | length, width | the ends of its length |
    | rectangle | length, width | the ends of a long side, which has the shape on its left |
    | left L, right L | the arms, outside | the outer corner and the long arm's end; the short arm is on that side |
    | line | length | the points along its middle |
    | outline | length, width, over all | the corners of each edge; an edge inside another is a hole |

    An L and a line are so `thick`, and so are the walls of any other form that is hollow.
    """

    form: Literal["circle", "oval", "rectangle", "left L", "right L", "line", "outline"]
    size: tuple[float, ...]
    runs: tuple[Run, ...]
    thick: float = 0.0

    def trace_ground(self) -> BaseGeometry:
        """Returns what somebody who follows it would cover."""
        if self.form == "line":
            return _make_line(self.runs[0]).buffer(self.thick / 2, cap_style="flat", join_style="mitre")
        if self.form in ("left L", "right L"):
            (long, short), thick = self.size, self.thick
            corners = (0, long, long + 1j * thick, thick + 1j * thick, thick + 1j * short, 1j * short)
            return self._lay_out([it if self.form == "left L" else it.conjugate() for it in corners])
        whole = self._trace_filled()
        return whole.difference(whole.buffer(-self.thick, join_style="mitre")) if self.thick else whole

    def list_middles(self) -> list[BaseGeometry]:
        """Returns the lines that could be the middle of its walls."""
        if self.form == "line":
            return [_make_line(self.runs[0])]
        if self.form in ("left L", "right L"):
            return [line.list_middles()[0] for line in _guess_lines(self.trace_ground())]
        if self.thick:
            return [self._trace_filled().buffer(-self.thick / 2, join_style="mitre").boundary]
        if self.form == "rectangle":
            corners = np.array(_list_corners(self._trace_filled().boundary))
            sides = (corners + np.roll(corners, 1)) / 2
            return [_make_line(sides[1::2]), _make_line(sides[::2])]
        return []

    def _trace_filled(self) -> BaseGeometry:
        """Returns what it would cover if it were not hollow."""
        if self.form == "circle":
            centre = self.runs[0][0]
            return fine_outline(Disc((centre.real, centre.imag), self.size[0] / 2))
        if self.form == "oval":
            length, width = self.size
            return self._lay_out([complex(*it) for it in Footprint.oval((length / 2, 0), (length, width), 0).corners])
        if self.form == "rectangle":
            length, width = self.size
            return self._lay_out([0, length, length + 1j * width, 1j * width])
        return shapely.build_area(shapely.MultiLineString([_make_line((*run, run[0])) for run in self.runs]))

    def _lay_out(self, corners: Sequence[complex]) -> shapely.Polygon:
        """Returns the polygon with these corners, if 0 is at its first point and the real axis runs to its second."""
        start, end = self.runs[0]
        heading = cmath.rect(1, cmath.phase(end - start))
        return shapely.Polygon(_make_line([start + it * heading for it in corners]))


def choose_build(shape: Shape) -> Build:
    """Returns the plainest build that a tape could not tell from the shape."""
    if isinstance(shape, Disc):
        return Build("circle", (2 * shape.radius,), ((shape.hub,),))
    ground = shape.core.simplify(_STRAIGHT)
    guesses = _guess_builds(ground) if isinstance(ground, shapely.Polygon) else ()
    return next((it for it in guesses if measure_error(it, ground) <= _ALIKE), None) or _build_outline(ground)


def measure_error(build: Build, ground: BaseGeometry) -> float:
    """Returns how far it is from the ground that it should cover, at the worst."""
    built = build.trace_ground()
    return float(built.hausdorff_distance(ground)) if built.area and built.is_valid else np.inf


def _guess_builds(ground: shapely.Polygon) -> Iterator[Build]:
    """Yields the builds that the ground might be, the plainest first."""
    filled, corners = shapely.Polygon(ground.exterior), _list_corners(shapely.orient_polygons(ground).exterior)
    walls = min((ground.exterior.distance(hole) for hole in ground.interiors), default=0.0)
    if len(corners) >= _ROUND:
        centre = _list_points(shapely.minimum_bounding_circle(filled).centroid)
        yield Build("circle", (2 * float(shapely.minimum_bounding_radius(filled)),), (centre,), walls)
        yield _guess_oval(filled, walls)
    if len(corners) == 4:
        rotations = _list_rotations(corners)
        a, b, c, _ = min(rotations, key=lambda it: (-round(abs(it[1] - it[0]), 3), it[0].imag, it[0].real))
        yield Build("rectangle", (abs(b - a), abs(c - b)), ((a, b),), walls)
    if walls:
        yield _build_outline(filled, walls)
        return
    if len(corners) == 6:
        for a, b, c, _, _, f in _list_rotations(corners):
            if abs(b - a) >= abs(f - a) - _STRAIGHT:
                yield Build("left L", (abs(b - a), abs(f - a)), ((a, b),), abs(c - b))
            else:
                yield Build("right L", (abs(f - a), abs(b - a)), ((a, f),), abs(c - b))
    yield from _guess_lines(ground)


def _guess_oval(ground: shapely.Polygon, walls: float) -> Build:
    """Returns the oval with this centre and area, whose length lies the way that the ground reaches farthest."""
    centre = complex(*ground.centroid.coords[0])
    rim = np.array(_list_corners(ground.exterior)) - centre
    half = cmath.rect(abs(rim).max(), cmath.phase((rim**2).sum()) / 2)
    size = 2 * abs(half), 2 * ground.area / math.pi / abs(half)
    return Build("oval", size, ((centre - half, centre + half),), walls)


def _guess_lines(ground: BaseGeometry) -> Iterator[Build]:
    """Yields the lines that it might be. A band's corners face each other in pairs, from the two at one end."""
    corners = np.array(_list_corners(ground.boundary))
    half = len(corners) // 2
    if len(corners) % 2:
        return
    sides = abs(corners - np.roll(corners, 1))
    thick = sides[:half]
    could_end = (abs(thick - sides[half:]) < _ALIKE) & (abs(thick * (sides.sum() / 2 - thick) / ground.area - 1) < 0.02)
    for start in np.flatnonzero(could_end)[:_ROUND]:
        turned = np.roll(corners, -start)
        middle = _make_line((turned[:half] + turned[: half - 1 : -1]) / 2)
        yield Build("line", (middle.length,), (_list_points(middle),), float(thick[start]))


def _build_outline(ground: BaseGeometry, walls: float = 0.0) -> Build:
    rings = shapely.get_rings(shapely.get_parts(ground if walls else ground.simplify(_SMOOTH)))
    return Build("outline", _measure_size(ground), tuple(map(_list_corners, rings)), walls)


def _measure_size(ground: BaseGeometry) -> tuple[float, ...]:
    """Returns the size of the smallest box round it. A triangle has three; that along its longest side is taken."""
    a, b, c, *_ = _list_points(shapely.oriented_envelope(ground).boundary)
    corners = np.array(_list_corners(ground.convex_hull.boundary))
    longest = max(corners - np.roll(corners, 1), key=abs)
    turned = corners * abs(longest) / longest
    length, width = float(np.ptp(turned.real)), float(np.ptp(turned.imag))
    is_as_small = length * width <= abs(b - a) * abs(c - b) + _ALIKE
    return tuple(sorted((length, width) if is_as_small else (abs(b - a), abs(c - b)), reverse=True))


def _list_rotations(corners: Run) -> Iterator[Run]:
    return (corners[start:] + corners[:start] for start in range(len(corners)))


def _list_points(line: BaseGeometry) -> Run:
    return tuple(complex(x, y) for x, y in shapely.get_coordinates(line))


def _list_corners(ring: BaseGeometry) -> Run:
    return _list_points(ring)[:-1]


def _make_line(points: Sequence[complex] | Points) -> shapely.LineString:
    return shapely.LineString([(it.real, it.imag) for it in points])


# Each thing's size and heights, and its points from the edges.

_STEPS = (0.05, 0.01)  # a tape reads the first; the second is for a piece that rounding would put out
_CLOSE_ENOUGH = 0.07
_SEAM = 1e-4


class Taped(NamedTuple):
    """A point, so far from the west or east edge and from the south or north one. Beyond an edge is less than 0."""

    side: str
    across: float
    end: str
    along: float
    at: complex


@dataclass(frozen=True)
class Setting:
    """One thing, set out. Its `runs` are its build's, and `top` is infinite if it has none.

    An opening in a wall's middle is a line of no thickness: its two ends, and between them its middle if it bends.
    """

    thing: Piece | Zone | Objective
    ground: BaseGeometry
    build: Build
    runs: tuple[tuple[Taped, ...], ...]
    bottom: float = 0.0
    top: float = math.inf


def set_out(table: Table) -> list[Setting]:
    """Returns the pieces, each followed by its openings, then the zones and the objectives."""
    if (board := table.board) is None:
        advice = "add 'board: {width: 48, depth: 48}'"
        raise SkirmishError(f"a setup sheet measures from the edges, and this table has none; {advice}")
    walls: dict[str, list[Piece]] = defaultdict(list)
    for piece in table.terrain.values():
        walls[piece.entry] += [] if piece.building else [piece]
    found = [setting for pieces in walls.values() for setting in _set_out_wall(pieces, board)]
    found += [_build_setting(zone, zone.shape, choose_build(zone.shape), board) for zone in table.zones.values()]
    for objective in table.objectives.values():
        build = choose_build(point := Disc(objective.at))
        found.append(Setting(objective, point.core, build, _tape_runs(build, board), objective.feet))
    return found


def _set_out_wall(pieces: Sequence[Piece], board: Board) -> Iterator[Setting]:
    """Yields the wall whole, as before it was cut, and then its openings. One that is all door leaves only that."""
    wall = next((piece for piece in pieces if piece.part_of is None), None)
    middles: list[BaseGeometry] = []
    if wall:
        parts = [part for piece in pieces for part in piece.parts]
        whole = _join_parts(parts) if parts[1:] else wall.shape
        build = choose_build(whole)
        middles = build.list_middles() if parts[1:] else []
        yield _add_heights(_build_setting(wall, whole, build, board), parts)
    for opening in pieces:
        if opening is wall or (wall and wall.storeys and opening.kind == "window"):  # a house is put down whole
            continue
        if along := _build_along_wall(opening, middles):
            setting = Setting(opening, opening.shape.core, along, _tape_runs(along, board))
        else:
            setting = _build_setting(opening, opening.shape, choose_build(opening.shape), board)
        yield _add_heights(setting, [opening])


def _join_parts(parts: Sequence[Piece]) -> Shape:
    grown = shapely.union_all([part.shape.core.buffer(_SEAM, join_style="mitre") for part in parts])
    return Patch(grown.buffer(-_SEAM, join_style="mitre"))


def _build_along_wall(opening: Piece, middles: Sequence[BaseGeometry]) -> Build | None:
    """Returns the stretch of its wall's middle that it takes, if that says all about it."""
    ground = opening.shape.core
    for middle in middles:
        stretch = shapely.line_merge(middle.intersection(ground.buffer(_SEAM, join_style="mitre")))
        if isinstance(stretch, shapely.LineString) and stretch.length:
            band = stretch.buffer(ground.area / stretch.length / 2, cap_style="flat", join_style="mitre")
            if band.hausdorff_distance(ground) < _STEPS[1] * 2:
                start, half, end = (complex(*stretch.interpolate(it, normalized=True).coords[0]) for it in (0, 0.5, 1))
                is_straight = abs(half - (start + end) / 2) < _STEPS[1]
                return Build("line", (stretch.length,), ((start, end) if is_straight else (start, half, end),))
    return None


def _add_heights(setting: Setting, parts: Sequence[Piece]) -> Setting:
    top = max(part.top for part in parts)
    return replace(setting, bottom=max(0.0, min(part.bottom for part in parts)), top=top if top < SKY else math.inf)


def _build_setting(thing: Piece | Zone, shape: Shape, build: Build, board: Board) -> Setting:
    build = replace(build, size=tuple(round(it, 2) for it in build.size), thick=round(build.thick, 3))
    ground = outline(shape)
    for step in _STEPS:
        runs = _tape_runs(build, board, step)
        as_taped = replace(build, runs=tuple(tuple(it.at for it in run) for run in runs))
        if measure_error(as_taped, ground) <= _CLOSE_ENOUGH:
            break
    return Setting(thing, ground, build, runs)


def _tape_runs(build: Build, board: Board, step: float = _STEPS[0]) -> tuple[tuple[Taped, ...], ...]:
    """Returns each of its points as measured from the nearer edges, to the nearest step."""

    def tape_from_nearer(at: float, span: float, edges: str) -> tuple[str, float, float]:
        is_far = at > span / 2 + _SEAM
        distance = round(round((span - at if is_far else at) / step) * step, 2)
        return (edges[1], distance, span - distance) if is_far else (edges[0], distance, distance)

    def tape_point(point: complex) -> Taped:
        side, across, x = tape_from_nearer(point.real, board.width, "WE")
        end, along, y = tape_from_nearer(point.imag, board.depth, "SN")
        return Taped(side, across, end, along, complex(x, y))

    return tuple(tuple(map(tape_point, run)) for run in build.runs)
