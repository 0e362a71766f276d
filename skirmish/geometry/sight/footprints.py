"""Many footprints at once: bases, hulls and points."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows, half_angle, towards
from skirmish.geometry.shapes import Disc, Footprint
from skirmish.geometry.sight.outlines import Outlines
from skirmish.geometry.tolerances import NOTHING


class Chord(NamedTuple):
    hits: Bools
    enter: Floats
    leave: Floats


class Footprints(Rows):
    """A base has no `corner`. A hull has: half its length + i half its width, before it turns to `heading`.

    `reach` is a base's radius, or the distance to a hull's corners.
    """

    centre: Points
    reach: Floats
    corner: Points
    heading: Points

    @classmethod
    def of(cls, shapes: Iterable[Footprint]) -> Self:
        rows = [
            (*s.centre, s.radius, 0, 0, 0) if isinstance(s, Disc) else (*s.centre, 0, s.length, s.width, s.facing)
            for s in shapes
        ]
        x, y, radius, length, width, facing = np.array(rows, float).reshape(-1, 6).T
        corner = (length + 1j * width) / 2
        return cls(x + 1j * y, radius + np.abs(corner), corner, towards(np.radians(facing)))

    @property
    def hulls(self) -> Ints:
        return self.corner.real.nonzero()[0]

    @property
    def radius(self) -> Floats:
        return np.where(self.corner.real == 0, self.reach, 0)

    @property
    def area(self) -> Floats:
        return np.pi * self.radius**2 + 4 * self.corner.real * self.corner.imag

    def grown(self, by: float, least: float = 0.0) -> Self:
        """Larger all round, or smaller, but never less than `least` from centre to edge."""
        is_hull = self.corner.real != 0
        sides = np.maximum(self.corner.real + by, least) + 1j * np.maximum(self.corner.imag + by, least)
        reach = np.where(is_hull, np.abs(sides), np.maximum(self.reach + by, least))
        return type(self)(self.centre, reach, np.where(is_hull, sides, 0), self.heading)

    def corners(self) -> Points:
        """Four for each footprint, counter-clockwise."""
        corner = self.corner
        return (
            self.centre[:, None] + self.heading[:, None] * np.array([corner, -corner.conj(), -corner, corner.conj()]).T
        )

    def outlines(self) -> Outlines:
        hulls, bases = self.hulls, np.flatnonzero(self.corner.real == 0)
        circles = Outlines.circles(self.centre[bases], self.reach[bases], bases)
        if not len(hulls):
            return circles
        corners = self[hulls].corners()
        edges = Outlines(corners.ravel(), corners[:, [1, 2, 3, 0]].ravel(), np.zeros(corners.size), hulls.repeat(4))
        return Outlines.joined([circles, edges])

    def chord(self, origin: Points, direction: Points, stray: Floats | None = None) -> Chord:
        """Where each line is inside its footprint. One that misses a base enters and leaves it abreast.

        With `stray`, it takes in every line that stays so near to this one.
        """
        centre = (self.centre - origin) * direction.conj()
        aside = centre.imag if stray is None else np.maximum(np.abs(centre.imag) - stray, 0)
        spare = self.reach * self.reach - aside * aside
        half = np.sqrt(np.maximum(spare, 0))
        hits, enter, leave = spare > 0, centre.real - half, centre.real + half
        if len(rows := self.hulls):
            turn, corner = self.heading[rows].conj(), self.corner[rows]
            at, way = (origin[rows] - self.centre[rows]) * turn, direction[rows] * turn
            if stray is not None:
                corner = corner + stray[rows] * (np.abs(way.imag) + 1j * np.abs(way.real))
            ends, sides = _slab(at.real, way.real, corner.real), _slab(at.imag, way.imag, corner.imag)
            within = np.maximum(ends[0], sides[0]), np.minimum(ends[1], sides[1])
            if stray is not None:
                within = np.maximum(within[0], enter[rows]), np.minimum(within[1], leave[rows])
            hits[rows], (enter[rows], leave[rows]) = within[0] < within[1], within
        return Chord(hits, enter, leave)

    def holds(self, point: Points) -> Bools:
        offset = point - self.centre
        inside: Bools = offset.real**2 + offset.imag**2 <= self.reach**2
        if len(rows := self.hulls):
            local, corner = offset[rows] * self.heading[rows].conj(), self.corner[rows]
            inside[rows] = (np.abs(local.real) <= corner.real) & (np.abs(local.imag) <= corner.imag)
        return inside

    def view(self, eye: Points) -> tuple[Floats, Floats]:
        """The first and last angle that each footprint spans from its eye, counter-clockwise."""
        offset = self.centre - eye
        last = half_angle(self.reach, np.abs(offset))
        first = -last
        if len(rows := self.hulls):
            turns = np.angle((self[rows].corners() - eye[rows, None]) * offset[rows, None].conj())
            over_it = self[rows].holds(eye[rows])
            first[rows], last[rows] = np.where(over_it, -np.pi, turns.min(1)), np.where(over_it, np.pi, turns.max(1))
        heading = np.angle(offset)
        return heading + first, heading + last


def _slab(at: Floats, way: Floats, half: Floats) -> tuple[Floats, Floats]:
    """When a moving point comes within `half` of zero, and when it leaves."""
    speed = np.where(way == 0, NOTHING, way)
    middle, spread = -at / speed, half / np.abs(speed)
    return middle - spread, middle + spread
