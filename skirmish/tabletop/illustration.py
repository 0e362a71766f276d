"""A ruling in heights, in shadows, from the side and through the eye. These illustrate it, and never decide it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry import visibility as kernel
from skirmish.geometry.arrays import Floats, as_pairs, towards
from skirmish.geometry.collision import measure_overlap
from skirmish.geometry.drawing import Camera, fine_outline, outline, unite_areas
from skirmish.geometry.shapes import Box, Disc, Footprint, Point, Prism, Shape, bearing, extent, step, within
from skirmish.geometry.tolerances import LENGTH
from skirmish.geometry.visibility import Footprints, Obstacles, cast_light
from skirmish.tabletop.line_of_sight import FIRST, PASSING, Lineup
from skirmish.tabletop.model import Model, Piece, Thing
from skirmish.tabletop.position import Table, Target

# What heights have to do with one ruling, in figures that a tape can check.

COLUMNS = 96  # across the body, besides those in each opening
MOST_GROWTH = 1.0  # a target that would have to be taller by more than this is simply hidden
_IN_AN_OPENING = np.array([0, 1e-6, 0.25, 0.5, 0.75, 1 - 1e-6, 1])
TAPE = 0.01  # the finest that anybody reads one


class Course(NamedTuple):
    """A line in space."""

    start: Point
    end: Point
    heights: tuple[float, float]

    def find_stretches_over(self, shape: Shape) -> list[tuple[float, float]]:
        """Returns each stretch of it that is over the shape, as inches from its start when seen from above."""
        line = shapely.LineString([self.start, self.end])
        parts = shapely.get_parts(shapely.line_merge(line.intersection(fine_outline(shape)))) if line.length else ()
        along = (np.hypot(*(shapely.get_coordinates(part) - self.start).T) for part in parts)
        return sorted((float(it.min()), float(it.max())) for it in along if np.ptp(it) > LENGTH)

    def find_heights_over(self, shape: Shape) -> list[tuple[float, float]]:
        """Returns its lowest and its highest in each of those stretches."""
        length = math.dist(self.start, self.end)
        ends = (np.interp(it, (0, length), self.heights) for it in self.find_stretches_over(shape))
        return [(float(it.min()), float(it.max())) for it in ends]

    def meets(self, part: Prism) -> bool:
        if math.dist(self.start, self.end) <= LENGTH:
            return within(part.shape, Disc(self.start), 0)
        return any(low <= part.top + LENGTH and high >= part.bottom for low, high in self.find_heights_over(part.shape))


class Showing(NamedTuple):
    """The target shows from `bottom` to `top` above its feet, `over` one thing and `under` another."""

    bottom: float
    top: float
    over: Thing | None
    under: Thing | None


@dataclass
class Levels:
    """What heights have to do with one ruling.

    `viewer` is the attacker, or the part of its base that sees. `openings` are its passing lines, from above.
    """

    table: Table
    attacker: Model
    target: Target
    viewer: Model
    openings: list[tuple[float, float]]

    def list_edges_underfoot(self, names: list[str]) -> list[str]:
        """Returns those of these pieces that one of the two stands on, and that the other is not beneath."""
        ends = (self.attacker, self.target.shape), (self.target.model, self.attacker.shape)
        under = ((self.table.find_piece_under(model), Disc(other.centre)) for model, other in ends)
        return [it.id for it, other in under if it and it.id in names and not within(it.shape, other, 0)]

    def find_parts_on(self, ground: BaseGeometry) -> Iterator[tuple[Thing, list[Thing]]]:
        """Yields all that reaches this ground, but for the two, each with those of its parts that do."""
        others = [it.as_seen for it in self.table.in_play if it.id not in (self.attacker.id, self.target.name)]
        things: list[Thing] = [*self.table.terrain.values(), *others]
        for thing in things:
            if parts := [it for it in thing.parts if ground.distance(it.shape.core) <= it.shape.radius]:
                yield thing, parts

    @cached_property
    def _lineup(self) -> Lineup:
        return Lineup(self.table, [self.viewer], [self.target], "eye")

    @cached_property
    def angles(self) -> Floats:
        """The edges of the columns, none of which is partly in an opening."""
        (first,), (last,) = self._lineup.aims.core.view(np.array([complex(*self.viewer.at)]))
        rounded = (1 - np.cos(np.linspace(0, math.pi, COLUMNS + 1))) / 2  # closer where the outline runs away
        in_openings = (a + (b - a) * _IN_AN_OPENING for a, b in self.openings)
        edges = np.concatenate([first + (last - first) * rounded, *in_openings])
        return np.unique(edges.clip(first, last))

    @cached_property
    def bands(self) -> kernel.Bands:
        return self.find_bands_at((self.angles[:-1] + self.angles[1:]) / 2)

    def find_bands_at(self, angles: Floats) -> kernel.Bands:
        return kernel.find_bands(self._lineup.make_pairs(self._lineup.scenery.for_sight, FIRST, FIRST), angles, PASSING)

    @cached_property
    def showing(self) -> Showing | None:
        """The heights that show. None if none do, or if some shows at its very feet and some at its very top."""
        if not (self.target.model and self.bands.passes.any()):
            return None
        bands, target, rows = self.bands, self.target, np.flatnonzero(self.bands.passes)
        lowest, highest = rows[bands.bottom[rows].argmin()], rows[bands.top[rows].argmax()]
        over = self._find_stopper(lowest, -1) if bands.bottom[lowest] > target.bottom + TAPE / 2 else None
        under = self._find_stopper(highest, 1) if bands.top[highest] < target.top - TAPE / 2 else None
        heights = float(bands.bottom[lowest]) - target.feet, float(bands.top[highest]) - target.feet
        return Showing(*heights, over, under) if over or under else None

    def _find_stopper(self, row: int, way: int) -> Thing | None:
        """Returns what stops the next band of lines down or up."""
        bands, scenery, beyond = self.bands, self.table.scenery, row + way
        if not 0 <= beyond < len(bands) or bands.column[beyond] != bands.column[row]:
            return None
        if (number := int(bands.thing[beyond])) < scenery.screens.stop:
            return scenery.things[number]
        middle = float(self.angles[bands.column[row]])
        run = math.dist(self.viewer.at, self.target.shape.centre)
        end = step(self.viewer.at, middle, run)
        slope = (bands.low[beyond] + bands.high[beyond]) / 2
        line = Course(self.viewer.at, end, (self.viewer.top, self.viewer.top + slope * run))
        return next(filter(line.meets, self.table.ground.woods), None)

    def find_clearances(self, line: Course) -> list[tuple[Piece, float]]:
        """Returns the blockers that the line passes over, each with the room to spare, or under, with less than 0."""
        stood_on = self.table.find_piece_under(self.attacker), self.table.find_piece_under(self.target.model)
        rooms: dict[str, list[float]] = {}
        for part in self.table.ground.standing_room.near(extent([Disc(line.start), Disc(line.end)]), 0):
            for low, high in line.find_heights_over(part.shape) if is_opaque(part) and part not in stood_on else ():
                if low > part.top or high < part.bottom:
                    rooms.setdefault(part.id, []).append(low - part.top if low > part.top else high - part.bottom)
        aside = (name for name, its in rooms.items() if min(its) * max(its) > 0)  # and not through an opening
        return [(self.table.terrain[name], min(rooms[name], key=abs)) for name in aside]

    @cached_property
    def growth(self) -> float | None:
        """How much taller a hidden target would have to be to show, if it has room to be."""
        if (model := self.target.model) is None:
            return None
        near = self.table.scenery.for_standing.near(model.shape.bounds, 0)
        above = (it for it in near if it.bottom >= model.top - LENGTH)
        ceilings = (it for it in above if measure_overlap(model.shape, it.shape) > LENGTH)
        most = int(min([MOST_GROWTH, *(it.bottom - model.top + LENGTH for it in ceilings)]) / TAPE)
        hidden, shown = 0, most + 1
        while shown - hidden > 1:
            tries = np.unique(np.linspace(hidden + 1, shown - 1, 18).astype(int)).tolist()
            taller = [replace(self.target, top=model.top + it * TAPE) for it in tries]
            rows = np.arange(len(tries))
            seen = Lineup(self.table, [self.attacker], taller).is_visible(np.zeros_like(rows), rows).tolist()
            shown = min([shown, *(it for it, is_seen in zip(tries, seen, strict=True) if is_seen)])
            hidden = max([hidden, *(it for it in tries if it < shown)])
        return shown * TAPE if shown <= most else None


# What the attacker sees and does not see, as shapes on the board.

LINES = 720  # all round, for the curves between corners; a third as many again go across the target
VIEWPOINTS = 16  # round a base that sees from anywhere


def sample_near_side(eye: Point, body: Footprint, first: float, last: float) -> list[Point]:
    """Returns points along the side of the body that faces the eye, from one angle to another."""
    one, origin = Footprints.of([body]), complex(*eye)
    if body.is_round:  # closer together at the ends, where the outline runs away from the eye
        angles = first + (last - first) * (1 - np.cos(np.linspace(0, math.pi, 49))) / 2
    else:
        corners = first + (np.angle(one.corners()[0] - origin) - first) % math.tau
        angles = np.sort([first, last, *corners[corners < last]])
    lengths = one[np.zeros(len(angles), np.intp)].chord(np.full(len(angles), origin), towards(angles)).enter
    return [(x, y) for x, y in as_pairs(origin + towards(angles) * lengths).tolist()]


def outline_wedge(eye: Point, side: Sequence[Point]) -> BaseGeometry:
    """Returns all the lines from the eye to these points; a line, if they are one."""
    shape = shapely.Polygon([eye, *side])
    return shape if shape.is_valid and shape.area else shapely.LineString([eye, side[len(side) // 2]])


def sample_viewpoints(footprint: Footprint, target: Point) -> list[Point]:
    """Returns points round a footprint, with those that see farthest round either side of something at the target."""
    if footprint.is_round:
        angles = bearing(footprint.centre, target) + np.linspace(0, math.tau, VIEWPOINTS, endpoint=False)
        rim = as_pairs(footprint.hub + footprint.radius * towards(angles))
    else:
        rim = shapely.get_coordinates(footprint.core.segmentize(footprint.reach * 2 / 3))
    return [(x, y) for x, y in rim.tolist()]


def find_lit_ground(
    eyes: Sequence[Point], things: Sequence[Thing], attacker: Footprint, target: Footprint, far: float
) -> BaseGeometry:
    """Returns the ground that a line from any of the eyes reaches past these things, up to `far` away."""
    woods = {thing.id: thing for thing in things if obscures(thing)}
    solids = Obstacles.solid([thing for thing in things if thing.id not in woods])
    obstacles, ends = Obstacles.joined(solids, Obstacles.woods(list(woods.values()))), Footprints.of([attacker, target])
    lines, lit = LINES if len(eyes) == 1 else LINES // 4, []
    for eye in eyes:
        origin, (first, last) = complex(*eye), ends[1:].view(np.array([complex(*eye)]))
        across = np.linspace(1.5 * first[0] - last[0] / 2, 1.5 * last[0] - first[0] / 2, lines // 3)
        angles = np.concatenate([np.linspace(0, math.tau, lines), across])
        lit.append(shapely.Polygon(as_pairs(cast_light(origin, angles, obstacles, ends, PASSING, far))))
    return unite_areas(*lit)


def obscures(thing: Thing) -> bool:
    return isinstance(thing, Piece) and thing.sight == "obscures"


# The table cut along a sight line, and seen from the side. x is inches from the eye, from above, and y is height.

_BEYOND = 1.0  # inches that are shown past each of the two, and half as much above them


@dataclass
class SideView:
    """The table cut along `line`, the verdict's. With none, the cut goes through the target's centre."""

    levels: Levels
    line: Course | None

    @cached_property
    def _angle(self) -> float:
        eye, aim = self.levels.viewer.at, self.levels.target.shape.centre
        return bearing(eye, aim if self.line is None or math.dist(eye, self.line.end) <= LENGTH else self.line.end)

    def _locate(self, along: float) -> Point:
        return step(self.levels.viewer.at, self._angle, along)

    def _measure_along(self, point: Point) -> float:
        """Returns how far along the cut the point is from the eye."""
        (x, y), (eye_x, eye_y) = point, self.levels.viewer.at
        return (x - eye_x) * math.cos(self._angle) + (y - eye_y) * math.sin(self._angle)

    @cached_property
    def bounds(self) -> Box:
        ends = self.levels.attacker, self.levels.target
        reaches = [(self._measure_along(it.shape.centre), it.shape.reach + _BEYOND) for it in ends]
        west, east = min(at - reach for at, reach in reaches), max(at + reach for at, reach in reaches)
        lowest = min(it.bottom for it in ends)
        south = 0.0 if lowest < (east - west) / 2 else lowest - _BEYOND
        return west, south, east, max(it.top for it in ends) + _BEYOND / 2

    def _cut(self, prism: Prism, endless: bool = False) -> BaseGeometry:
        """Returns the prism's section, as far as any picture goes."""
        west, _, east, north = self.bounds
        spare = 4 * (east - west + north)
        course = Course(self._locate(west - spare), self._locate(east + spare), (0, 0))
        bottom, top = (0, spare) if endless else (max(prism.bottom, 0), min(prism.top, spare))
        stretches = course.find_stretches_over(prism.shape) if bottom < top else ()
        boxes = (shapely.box(near + west - spare, bottom, far + west - spare, top) for near, far in stretches)
        return unite_areas(*boxes)

    @cached_property
    def things(self) -> list[tuple[Thing, BaseGeometry]]:
        """All that the cut goes through, but for the two."""
        west, _, east, _ = self.bounds
        line = shapely.LineString([self._locate(2 * west - east), self._locate(2 * east - west)])
        cuts = ((thing, unite_areas(*map(self._cut, parts))) for thing, parts in self.levels.find_parts_on(line))
        return [(thing, cut) for thing, cut in cuts if cut.area]

    def outline_unbounded(self, screen: Thing) -> BaseGeometry:
        """Returns what a screen stops when it is on one level with the two."""
        return self._cut(screen, endless=True)

    @property
    def attacker(self) -> BaseGeometry:
        return self._cut_figure(self.levels.attacker)

    @property
    def target(self) -> BaseGeometry:
        target = self.levels.target
        if target.model:
            return self._cut_figure(target.model)
        return shapely.Point(self._measure_along(target.shape.centre), target.top)

    def _cut_figure(self, model: Model) -> BaseGeometry:
        """Returns the model's section. One that only grazes it would not look like a model, so has its whole length."""
        at, ahead = self._measure_along(model.at), model.shape.rim_distance(self._angle)
        cut = self._cut(model)
        return cut if cut.area > ahead * model.height else shapely.box(at - ahead, model.feet, at + ahead, model.top)

    @property
    def eye(self) -> Point:
        return 0.0, self.levels.viewer.top

    @property
    def sight_line(self) -> BaseGeometry | None:
        line = self.line
        return line and shapely.LineString(list(zip(map(self._measure_along, line[:2]), line.heights, strict=True)))

    def outline_lines(self, passing: bool) -> list[BaseGeometry]:
        """Returns the fans of lines from the eye to the target that pass, or that are stopped."""
        levels, target = self.levels, self.target
        if levels.target.model is None:
            return [] if passing or self.line else [shapely.LineString([self.eye, *target.coords])]
        bands = levels.find_bands_at(np.array([self._angle]))
        far, fans = 2 * self.bounds[2] + self.bounds[3], []
        for low, high in zip(bands.low[bands.passes == passing], bands.high[bands.passes == passing], strict=True):
            angles = np.linspace(math.atan(low), math.atan(high), 5)
            fans.append(shapely.Polygon([self.eye, *(step(self.eye, angle, far) for angle in angles)]))
        before = shapely.GeometryCollection([shapely.Point(self.eye), target]).convex_hull.difference(target)
        return [unite_areas(unite_areas(*fans).intersection(before))]


# The target as the attacker's eye sees it, in perspective.

_AROUND = 4.0  # times the target's size, within which things are drawn
_MOST = 60  # things; any more are too small to make out


class Seen(NamedTuple):
    """A thing in perspective. `cap` is the top or underside that faces the eye. `left` is not covered by others."""

    thing: Thing
    whole: BaseGeometry
    cap: BaseGeometry
    left: BaseGeometry


def is_opaque(thing: Thing) -> bool:
    return isinstance(thing, Model) or thing.sight == "blocks"


class _Part(NamedTuple):
    ground: BaseGeometry
    bottom: float
    top: float


@dataclass
class EyeView:
    """The target, a model, in perspective from the eye. Lengths are inches, as measured at its middle."""

    levels: Levels
    model: Model

    @cached_property
    def _camera(self) -> Camera:
        viewer, model = self.levels.viewer, self.model
        return Camera((*viewer.at, viewer.top), (*model.at, (model.feet + model.top) / 2))

    @cached_property
    def body(self) -> BaseGeometry:
        model = self.model
        return self._project(model, [_Part(outline(model.body), model.feet, model.top)]).whole.convex_hull

    @property
    def bounds(self) -> Box:
        """Round the body, or as much of it as anybody takes in at a glance."""
        most = 2 * self._camera.distance
        west, south, east, north = np.clip(self.body.bounds, -most, most).tolist()
        return west, south, east, north

    @cached_property
    def showing(self) -> BaseGeometry:
        """The part of the body that lines pass to."""
        bands, angles, eye = self.levels.bands, self.levels.angles, np.array(self._camera.eye)
        faces = []
        for row in np.flatnonzero(bands.passes):
            turns = angles[bands.column[row] + np.array([0, 1, 1, 0])]
            tilts = np.arctan([bands.low[row], bands.high[row]]).repeat(2)
            ways = np.column_stack([np.cos(turns) * np.cos(tilts), np.sin(turns) * np.cos(tilts), np.sin(tilts)])
            faces.append(self._camera.project_face(eye + ways * self._camera.distance))
        smoothing = math.sqrt(self.body.area) / 400
        return unite_areas(unite_areas(*faces).buffer(smoothing, join_style="mitre").intersection(self.body))

    @property
    def table(self) -> BaseGeometry:
        """As far as the horizon, or nearly."""
        return self._camera.project_cap(outline(self.model.shape, 100 * self._camera.distance), 0)

    @cached_property
    def things(self) -> list[Seen]:
        """What is before the model or beside it, the farthest first."""
        in_view = ((thing, self._crop_to_view(parts)) for thing, parts in self.levels.find_parts_on(self._ground))
        found = [(min(map(self._measure_depth, parts)), thing, parts) for thing, parts in in_view if parts]
        found.sort(key=lambda it: (-it[0], it[1].top))
        seen: list[Seen] = []
        for each in (self._project(thing, parts) for _, thing, parts in found[-_MOST:]):
            if is_opaque(each.thing):
                seen = [it._replace(left=unite_areas(it.left - each.whole)) for it in seen]
            seen.append(each)
        return seen

    def outline_unbounded(self, screen: Thing) -> BaseGeometry:
        """Returns what a screen stops when it is on one level with the two."""
        return self._project(screen, [_Part(outline(screen.shape), 0, self._sky)]).whole

    @property
    def _sky(self) -> float:
        return self.levels.viewer.top + 2 * _AROUND * self._camera.distance

    @cached_property
    def _ground(self) -> BaseGeometry:
        """All that could be in the picture, as far as the model's back."""
        model, eye = self.model, self.levels.viewer
        size = max(model.shape.reach, model.height)
        around = shapely.GeometryCollection([outline(eye.shape, size), outline(model.shape, _AROUND * size)])
        return around.convex_hull.intersection(outline(Disc(eye.at, self._camera.distance + model.shape.reach)))

    def _crop_to_view(self, prisms: Sequence[Prism]) -> list[_Part]:
        ground, sky = self._ground, self._sky
        parts = (_Part(unite_areas(outline(it.shape) & ground), max(it.bottom, 0), min(it.top, sky)) for it in prisms)
        return [part for part in parts if part.ground.area and part.bottom < part.top]

    def _measure_depth(self, part: _Part) -> float:
        """Returns its distance from the eye. What is under both the eye and the model's feet is behind all else."""
        eye = self.levels.viewer
        if part.top <= min(eye.top, self.model.feet + LENGTH):
            return math.inf
        above_or_below = max(part.bottom - eye.top, eye.top - part.top, 0)
        return math.hypot(part.ground.distance(shapely.Point(eye.at)), above_or_below)

    def _project(self, thing: Thing, parts: list[_Part]) -> Seen:
        """Returns the thing in perspective. Only its very top or bottom is a cap, as its walls may hide any other."""
        camera, eye = self._camera, self.levels.viewer.top
        bottom, top = min(part.bottom for part in parts), max(part.top for part in parts)
        capped = [it for it in parts if not it.bottom - LENGTH <= eye <= it.top + LENGTH]
        caps = [(it.ground, it.top if eye > it.top else it.bottom) for it in capped]
        faces = [(camera.project_cap(ground, height), height in (bottom, top)) for ground, height in caps]
        sides = (side for part in parts for side in camera.project_sides(*part))
        whole = unite_areas(*sides, *(face for face, _ in faces)).buffer(LENGTH, join_style="mitre")
        return Seen(thing, whole, unite_areas(*(face for face, is_outermost in faces if is_outermost)), whole)
