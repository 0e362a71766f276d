"""What is in a walker's way, level by level."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely

from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows
from skirmish.geometry.shapes import Box, Index, Shape, Shapes, gap
from skirmish.geometry.tolerances import ANGLE, LENGTH, NOTHING, STRAY


@dataclass(frozen=True, eq=False)
class ObstacleCourse:
    """The walker's centre keeps each shape's `clearance` from it, and stays within `bounds`.

    A shape is in the way if it is between `ankle` and `brow` above the walker's feet. The walker stands on the ground,
    at the height `aloft`, or on the top of any shape that is a floor and is within its `radius`.
    """

    shapes: Shapes
    bottom: Floats
    top: Floats
    clearance: Floats
    is_floor: Bools
    radius: float
    ankle: float
    brow: float
    bounds: Box | None = None
    aloft: float = 0.0
    steepest: float = math.inf  # the most that it climbs at once
    also: tuple[float, ...] = ()  # other heights at which it begins or ends

    def __getitem__(self, rows: Ints | Bools) -> Self:
        columns: dict[str, Any] = {it: getattr(self, it)[rows] for it in ("bottom", "top", "clearance", "is_floor")}
        return replace(self, shapes=self.shapes[rows], **columns)

    def near(self, start: Shape, end: Shape, length: float) -> Self:
        """Returns the course with only what a way of this length, from the start to the end, could meet."""
        if math.isinf(length):
            return self
        reach, (west, south, east, north) = length + 2 * self.radius + 0.1, self.shapes.bounds.T

        def apart(box: Box) -> Floats:
            across, up = np.maximum(west - box[2], box[0] - east), np.maximum(south - box[3], box[1] - north)
            return np.asarray(np.hypot(across.clip(0), up.clip(0)))

        rows = np.flatnonzero(apart(start.bounds) + apart(end.bounds) <= reach)
        shapes = self.shapes[rows]
        return self[rows[gap(shapes, start) + gap(shapes, end) <= reach]]

    @cached_property
    def heights(self) -> Floats:
        """The heights of its levels, the lowest first."""
        each = np.sort(np.concatenate([[0, self.aloft, *self.also], self.top[self.is_floor]]))
        return np.asarray(each[np.diff(each, prepend=-1) > LENGTH])

    def level_at(self, feet: Floats | float) -> Ints:
        return np.asarray(np.searchsorted(self.heights, np.asarray(feet) - 2 * LENGTH))

    def is_open_air(self, height: Floats | float) -> Bools:
        """Returns whether it needs no floor there."""
        return np.asarray((np.abs(height) <= LENGTH) | (np.abs(height - np.float64(self.aloft)) <= LENGTH))

    def in_the_way(self, low: Floats | float, high: Floats | float) -> Bools:
        """Returns whether each shape is in the way of feet anywhere between these heights. Many give a row each."""
        low, high = np.asarray(low)[..., None], np.asarray(high)[..., None]
        return (self.top > low + self.ankle + LENGTH) & (self.bottom < high + self.brow - LENGTH)

    def floors_at(self, height: Floats | float) -> Bools:
        return np.asarray(self.is_floor & (np.abs(self.top - np.asarray(height)[..., None]) <= LENGTH))

    def is_within_bounds(self, points: Points) -> Bools:
        if self.bounds is None:
            return np.ones(len(points), bool)
        (west, south, east, north), x, y = self.bounds, points.real, points.imag
        return (x >= west - STRAY) & (x <= east + STRAY) & (y >= south - STRAY) & (y <= north + STRAY)

    @cached_property
    def _index(self) -> Index:
        return Index(self.shapes)

    def find_footing(self, points: Points) -> tuple[Bools, Bools, Ints]:
        """Returns, for each point and level, whether it stands, whether it may go up, and which clear shaft it is in.

        One that cannot make every climb does not rest on a ledge that is no more than a seam in a wall.
        """
        heights, spots = self.heights, Shapes.discs(points)
        spot, shape = self._index.within(spots, self.radius + 2 * STRAY)
        apart = gap(self.shapes[shape], spots[spot])
        too_near = apart < self.clearance[shape] - STRAY

        def any_of(marks: Bools, rows: Bools | slice) -> Bools:
            found = np.zeros((len(points), len(marks)), bool)
            np.logical_or.at(found, spot[rows], marks.T[shape[rows]])
            return found

        held = any_of(self.floors_at(heights), slice(None)) | self.is_open_air(heights)
        stands = held & ~any_of(self.in_the_way(heights, heights), too_near) & self.is_within_bounds(points)[:, None]
        below = np.concatenate([heights[:1], heights[:-1]])
        firm = any_of(self.floors_at(heights), apart < self.radius - self.ankle - 3 * STRAY) | self.is_open_air(heights)
        return (
            stands,
            firm | math.isinf(self.steepest),
            any_of(self.in_the_way(below, heights), too_near).cumsum(axis=1),
        )


def grow_shapes(shapes: Shapes, by: Floats | float, stray: float = STRAY) -> Any:
    """Returns the grown shapes as polygons whose sides are at most `stray` inside the true curves."""
    reach = np.broadcast_to(shapes.radius + by, len(shapes))
    sides = (math.ceil(0.9 * math.sqrt(max(it, 0) / stray)) + 1 for it in reach.tolist())
    return np.array(
        [core.buffer(it, quad_segs=n) for core, it, n in zip(shapes.core, reach, sides, strict=True)], object
    )


def as_points(geometry: Any) -> Points:
    return shapely.get_coordinates(geometry).view(complex).ravel()


def as_pairs(points: Points) -> Floats:
    return np.stack([points.real, points.imag], axis=-1)


# One level of a course: which straight lines and arcs are clear on it, and where a taut way could bend.

# Shares of a line's length. Most lines that leave a floor are off it at one of these, which is quick to learn.
_TRIED_FIRST = (0.5, 0.25, 0.75, 0.12, 0.88, 0.38, 0.62)


class Bends(Rows):
    """Circles to go round: counter-clockwise if the `radius` is above 0, and clockwise if it is below.

    At a corner, the way touches the circle only between the outline's directions `before` and `after` it.
    """

    centre: Points
    radius: Floats
    before: Points
    after: Points

    @classmethod
    def round(cls, centres: Points, radius: Floats | float = 0.0) -> "Bends":
        return cls(centres, np.zeros(len(centres)) + radius, 0 * centres, 0 * centres)


class Level:
    def __init__(self, course: ObstacleCourse, height: float) -> None:
        self.course, self.height = course, height
        rows = course.in_the_way(height, height)
        shapes, clearance = course.shapes[rows], course.clearance[rows]
        is_round = shapes.is_round
        self._hubs, self._radii = shapes.hub[is_round], (shapes.radius + clearance)[is_round]
        self._polygons, self._clearance = shapes.core[~is_round], clearance[~is_round]
        self._walls: list[tuple[Any, float]] = [
            (shapely.multilinestrings(shapely.get_parts(shapely.boundary(self._polygons[self._clearance == it]))), it)
            for it in set(self._clearance.tolist())
        ]
        self._floor: Any = None
        if not course.is_open_air(height):
            self._floor = shapely.union_all(
                grow_shapes(course.shapes[course.floors_at(height)], course.radius + 3 * STRAY)
            )
        shapely.prepare([self._floor, *(wall for wall, _ in self._walls)])

    @cached_property
    def bends(self) -> Bends:
        """Where a way may bend: either way round outward corners and round things, and at a floor's notches."""
        corners, polygon = _find_corners(self._polygons, outward=True)
        corners = Bends(corners.centre, self._clearance[polygon], corners.before, corners.after)
        one_way = Bends.joined([corners, Bends.round(self._hubs, self._radii)])
        other_way = Bends(one_way.centre, -one_way.radius, one_way.before, one_way.after)
        notches = _find_corners(np.array([] if self._floor is None else [self._floor], object), outward=False)[0]
        return Bends.joined([one_way, other_way, Bends.round(notches.centre)])

    def is_clear(self, starts: Points, ends: Points) -> Bools:
        """Returns whether each line is clear. Each must begin somewhere that is."""
        is_clear = self._is_clear_of_round_things(starts, ends)
        for share in _TRIED_FIRST if self._floor is not None and len(starts) > len(_TRIED_FIRST) else ():
            rows = np.flatnonzero(is_clear)
            between = starts[rows] + share * (ends[rows] - starts[rows])
            is_clear[rows] = shapely.intersects_xy(self._floor, between.real, between.imag)
        if len(rows := np.flatnonzero(is_clear & (starts != ends))) and (self._walls or self._floor is not None):
            lines = shapely.linestrings(as_pairs(np.stack([starts, ends], 1)[rows]))
            is_clear[rows] = self._is_clear_of_the_rest(lines)
        return is_clear

    def is_clear_along(self, points: Points) -> bool:
        if not self._is_clear_of_round_things(points[:-1], points[1:]).all():
            return False
        return bool(self._is_clear_of_the_rest(shapely.linestrings(as_pairs(points)[None]))[0])

    def _is_clear_of_round_things(self, starts: Points, ends: Points) -> Bools:
        is_clear = self.course.is_within_bounds(ends)
        if len(self._hubs):
            along, to_hubs = (ends - starts)[:, None], self._hubs - starts[:, None]
            share = ((to_hubs * along.conj()).real / (np.abs(along) ** 2 + NOTHING)).clip(0, 1)
            is_clear &= (np.abs(to_hubs - share * along) >= self._radii - STRAY).all(axis=1)
        return is_clear

    def _is_clear_of_the_rest(self, lines: Any) -> Bools:
        is_clear = np.ones(len(lines), bool) if self._floor is None else shapely.covers(self._floor, lines)
        for wall, clearance in self._walls:
            is_clear[is_clear] = ~shapely.dwithin(wall, lines[is_clear], clearance - STRAY)
        return is_clear


def trace_arc(centre: complex, start: complex, sweep: float) -> Points:
    """Returns an arc counter-clockwise by `sweep`, as chords that stray from it by under half of what is allowed."""
    steps = math.ceil(abs(sweep) * math.sqrt(abs(start - centre) / STRAY) / 1.9) + 1
    return np.asarray(centre + (start - centre) * np.exp(1j * np.linspace(0, sweep, steps + 1)))


def _find_corners(polygons: Any, *, outward: bool) -> tuple[Bends, Any]:
    """Returns the outward corners, or else the inward ones, with the polygon that each is of."""
    parts, polygon = shapely.get_parts(polygons, return_index=True)
    rings, part = shapely.get_rings(shapely.orient_polygons(parts), return_index=True)
    pairs, ring = shapely.get_coordinates(rings, return_index=True)
    points = pairs.view(complex).ravel()
    sides = np.flatnonzero((ring[1:] == ring[:-1]) & (points[1:] != points[:-1]))
    before, ring = points[sides + 1] - points[sides], ring[sides]
    before /= np.abs(before)
    following = np.where(np.diff(ring, append=-1) == 0, np.arange(len(ring)) + 1, np.searchsorted(ring, ring))
    turn = (before[following] * before.conj()).imag * (1 if outward else -1)
    corners = Bends(points[sides + 1], np.zeros(len(sides)), before, before[following])
    return corners[turn > ANGLE], polygon[part[ring[turn > ANGLE]]]
