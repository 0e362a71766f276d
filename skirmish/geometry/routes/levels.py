"""One level of a course: which straight lines and arcs are clear on it, and where a taut way could bend."""

import math
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from skirmish.geometry.arrays import Bools, Floats, Points, Rows
from skirmish.geometry.routes.course import ObstacleCourse, as_pairs, grown
from skirmish.geometry.tolerances import ANGLE, NOTHING, STRAY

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
            self._floor = shapely.union_all(grown(course.shapes[course.floors_at(height)], course.radius + 3 * STRAY))
        shapely.prepare([self._floor, *(wall for wall, _ in self._walls)])

    @cached_property
    def bends(self) -> Bends:
        """Round the corners that stick out, and round things, either way; and at the notches in a floor's edge."""
        corners, polygon = _corners(self._polygons, outward=True)
        corners = Bends(corners.centre, self._clearance[polygon], corners.before, corners.after)
        one_way = Bends.joined([corners, Bends.round(self._hubs, self._radii)])
        other_way = Bends(one_way.centre, -one_way.radius, one_way.before, one_way.after)
        notches = _corners(np.array([] if self._floor is None else [self._floor], object), outward=False)[0]
        return Bends.joined([one_way, other_way, Bends.round(notches.centre)])

    def clear(self, starts: Points, ends: Points) -> Bools:
        """Each line must begin somewhere that is clear."""
        is_clear = self._clear_of_round_things(starts, ends)
        for share in _TRIED_FIRST if self._floor is not None and len(starts) > len(_TRIED_FIRST) else ():
            rows = np.flatnonzero(is_clear)
            between = starts[rows] + share * (ends[rows] - starts[rows])
            is_clear[rows] = shapely.intersects_xy(self._floor, between.real, between.imag)
        if len(rows := np.flatnonzero(is_clear & (starts != ends))) and (self._walls or self._floor is not None):
            is_clear[rows] = self._clear_of_the_rest(shapely.linestrings(as_pairs(np.stack([starts, ends], 1)[rows])))
        return is_clear

    def is_clear_along(self, points: Points) -> bool:
        if not self._clear_of_round_things(points[:-1], points[1:]).all():
            return False
        return bool(self._clear_of_the_rest(shapely.linestrings(as_pairs(points)[None]))[0])

    def _clear_of_round_things(self, starts: Points, ends: Points) -> Bools:
        is_clear = self.course.is_within_bounds(ends)
        if len(self._hubs):
            along, to_hubs = (ends - starts)[:, None], self._hubs - starts[:, None]
            share = ((to_hubs * along.conj()).real / (np.abs(along) ** 2 + NOTHING)).clip(0, 1)
            is_clear &= (np.abs(to_hubs - share * along) >= self._radii - STRAY).all(axis=1)
        return is_clear

    def _clear_of_the_rest(self, lines: Any) -> Bools:
        is_clear = np.ones(len(lines), bool) if self._floor is None else shapely.covers(self._floor, lines)
        for wall, clearance in self._walls:
            is_clear[is_clear] = ~shapely.dwithin(wall, lines[is_clear], clearance - STRAY)
        return is_clear


def arc(centre: complex, start: complex, sweep: float) -> Points:
    """Counter-clockwise by `sweep`, as chords that stray from it by less than half of what is allowed."""
    steps = math.ceil(abs(sweep) * math.sqrt(abs(start - centre) / STRAY) / 1.9) + 1
    return np.asarray(centre + (start - centre) * np.exp(1j * np.linspace(0, sweep, steps + 1)))


def _corners(polygons: Any, *, outward: bool) -> tuple[Bends, Any]:
    """With the polygon that each is of."""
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
