"""Many footprints at once: bases, hulls and points."""

import math
from collections.abc import Iterable
from functools import cache, reduce
from typing import NamedTuple, Self

import numpy as np

from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows, half_angle, towards
from skirmish.geometry.shapes import Footprint, regular_polygon
from skirmish.geometry.sight.outlines import Outlines
from skirmish.geometry.tolerances import NOTHING


class Chord(NamedTuple):
    hits: Bools
    enter: Floats
    leave: Floats


class Footprints(Rows):
    """Each has a core of so many `sides`, or with none is round and has its `reach` for a radius.

    `half` is half the core's length + i half its width, before it turns to `heading`. All is within `reach`.
    """

    centre: Points
    reach: Floats
    half: Points
    heading: Points
    sides: Ints

    @classmethod
    def of(cls, shapes: Iterable[Footprint]) -> Self:
        rows = [(*it.centre, it.radius, *it.core_size, it.facing, it.sides) for it in shapes]
        x, y, radius, length, width, facing, sides = np.array(rows, float).reshape(-1, 7).T
        half = (length + 1j * width) / 2
        return cls(x + 1j * y, radius + np.abs(half), half, towards(np.radians(facing)), sides.astype(np.intp))

    @property
    def angular(self) -> Ints:
        """The rows that are not round."""
        return self.sides.nonzero()[0]

    @property
    def radius(self) -> Floats:
        return np.where(self.sides, 0, self.reach)

    def _by_sides(self) -> list[tuple[Ints, int]]:
        """Returns the rows that are not round, in groups with the same number of sides, and that number."""
        rows = self.angular
        sides = self.sides[rows]
        counts = set(sides.tolist())
        return [(rows if len(counts) == 1 else rows[sides == count], count) for count in counts]

    def grown(self, by: float, least: float = 0.0) -> Self:
        """Larger all round, or smaller, but never less than `least` from centre to edge."""
        half = np.maximum(self.half.real + by, least) + 1j * np.maximum(self.half.imag + by, least)
        reach = np.where(self.sides, np.abs(half), np.maximum(self.reach + by, least))
        sides = np.where(half.real, self.sides, 0)
        return type(self)(self.centre, reach, np.where(sides, half, 0), self.heading, sides)

    def corners(self) -> Points:
        """Returns a row for each core, counter-clockwise. One with fewer corners than the most goes round again."""
        corners = self.centre[:, None].repeat(self.sides.max(initial=1), axis=1)
        for rows, sides in self._by_sides():
            unit = _unit_core(sides)[0].take(np.arange(corners.shape[1]), mode="wrap")
            corners[rows] += (self.heading[rows] * _stretch(unit[:, None], self.half[rows])).T
        return corners

    def farthest(self, ways: Points) -> Points:
        """Returns each one's farthest point in each direction."""
        points: Points = self.centre[:, None] + self.reach[:, None] * ways
        for rows, sides in self._by_sides():
            heading, half = self.heading[rows, None], self.half[rows, None]
            way = _stretch(ways * heading.conj(), half)
            corner = np.floor(np.arctan2(way.imag, way.real) * (sides / math.tau)).astype(np.intp)
            points[rows] = self.centre[rows, None] + heading * _stretch(_unit_core(sides)[0][corner], half)
        return points

    def outlines(self) -> Outlines:
        bases = np.flatnonzero(self.sides == 0)
        found = [Outlines.circles(self.centre[bases], self.reach[bases], bases)]
        for rows, sides in self._by_sides():
            starts = self[rows].corners()
            ends = starts[:, np.arange(1 - sides, 1)]
            found.append(Outlines(starts.ravel(), ends.ravel(), np.zeros(starts.size), rows.repeat(sides)))
        return Outlines.joined(found)

    def _slabs(self, rows: Ints, sides: int) -> tuple[Points, Floats]:
        """Returns `turn`, with a row for each two opposite sides, and `limit`.

        An offset from the centre is between the two if the real part of its product with `turn` is within `limit` of 0.
        """
        half = self.half[rows].view(float).reshape(-1, 2).T
        return _unit_core(sides)[1].dot(half) * self.heading[rows].conj(), half[0] * half[1]

    def chord(self, origin: Points, direction: Points, stray: Floats | None = None) -> Chord:
        """Where each line is inside its footprint. One that misses a base enters and leaves it abreast.

        With `stray`, it takes in every line that stays so near to this one.
        """
        offset = self.centre - origin
        centre = offset * direction.conj()
        aside = centre.imag if stray is None else np.maximum(np.abs(centre.imag) - stray, 0)
        spare = self.reach * self.reach - aside * aside
        half = np.sqrt(np.maximum(spare, 0))
        hits, enter, leave = spare > 0, centre.real - half, centre.real + half
        for rows, sides in self._by_sides():
            turn, limit = self._slabs(rows, sides)
            away, way = (offset[rows] * turn).real, direction[rows] * turn
            if stray is not None:
                limit = limit + stray[rows] * np.abs(way.imag)
            speed = np.where(way.real, way.real, NOTHING)
            middle, spread = away / speed, limit / np.abs(speed)
            within = reduce(np.maximum, middle - spread), reduce(np.minimum, middle + spread)
            if stray is not None:
                within = np.maximum(within[0], enter[rows]), np.minimum(within[1], leave[rows])
            hits[rows], (enter[rows], leave[rows]) = within[0] < within[1], within
        return Chord(hits, enter, leave)

    def holds(self, point: Points) -> Bools:
        offset = point - self.centre
        inside: Bools = offset.real**2 + offset.imag**2 <= self.reach**2
        for rows, sides in self._by_sides():
            turn, limit = self._slabs(rows, sides)
            inside[rows] = reduce(np.maximum, np.abs((offset[rows] * turn).real)) <= limit
        return inside

    def view(self, eye: Points) -> tuple[Floats, Floats]:
        """The first and last angle that each footprint spans from its eye, counter-clockwise."""
        offset = self.centre - eye
        last = half_angle(self.reach, np.abs(offset))
        first = -last
        if len(rows := self.angular):
            angular = self[rows]
            turns = np.angle((angular.corners() - eye[rows, None]) * offset[rows, None].conj())
            over_it = angular.holds(eye[rows])
            first[rows], last[rows] = np.where(over_it, -np.pi, turns.min(1)), np.where(over_it, np.pi, turns.max(1))
        heading = np.angle(offset)
        return heading + first, heading + last


@cache
def _unit_core(sides: int) -> tuple[Points, Points]:
    """Returns its corners before it is stretched, and a matrix with a row for each two opposite sides.

    The matrix takes half a length and half a width to the conjugates of the stretched sides' normals.
    """
    corners, normals = regular_polygon(sides)
    return np.array(corners), np.array([(-1j * it.imag, it.real) for it in normals[: sides // 2]])


def _stretch(points: Points, by: Points) -> Points:
    return points.real * by.real + 1j * (points.imag * by.imag)
