"""The outlines of many shapes, and the one test of where a line crosses them."""

from typing import NamedTuple, Self

import numpy as np
import shapely
from numpy.typing import NDArray

from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows, chain_ends, unit
from skirmish.geometry.shapes import Shapes
from skirmish.geometry.tolerances import MITRE, NOTHING


class Crossing(NamedTuple):
    crosses: Bools
    distance: Floats
    enters: Bools


class Outlines(Rows):
    """Edges and half circles, each of which a line crosses at most once.

    An edge runs from `a` to `b` with its shape on the left, and has no radius. A circle about
    `a` = `b` is two rows: the half where a line enters it, with the radius negative, and the half
    where it leaves. `thing` numbers the shape that a row belongs to.
    """

    a: Points
    b: Points
    radius: Floats
    thing: Ints

    @classmethod
    def of(cls, shapes: Shapes, growth: float) -> Self:
        """The outlines of the shapes, in order, each moved outwards by the growth."""
        discs = np.flatnonzero(shapes.is_round)
        circles = cls.circles(shapes.hub[discs], shapes.radius[discs] + growth, discs)
        if len(discs) == len(shapes):
            return circles[circles.thing.argsort(kind="stable")]
        both = cls.joined([circles, cls._edges(shapes.core, growth)])
        return both[both.thing.argsort(kind="stable")]

    @classmethod
    def circles(cls, centres: Points, radii: Floats, things: Ints) -> Self:
        twice = np.concatenate([centres, centres])
        return cls(twice, twice, np.concatenate([-radii, radii]), np.concatenate([things, things]))

    @classmethod
    def _edges(cls, cores: NDArray[np.object_], growth: float) -> Self:
        """A circle's core is a point, which has no rings."""
        tidy = shapely.orient_polygons(shapely.remove_repeated_points(cores))
        parts, thing_of_part = shapely.get_parts(tidy, return_index=True)
        rings, part_of_ring = shapely.get_rings(parts, return_index=True)
        xy, ring = shapely.get_coordinates(rings, return_index=True)
        unrepeated = np.flatnonzero(ring[:-1] == ring[1:])
        corners, ring = (xy[:, 0] + 1j * xy[:, 1])[unrepeated], ring[unrepeated]
        corners, source = _grown(corners, _following(ring), growth)
        ring = ring[source]
        return cls(corners, corners[_following(ring)], np.zeros(len(ring)), thing_of_part[part_of_ring[ring]])

    def crossing(self, origin: Points, direction: Points) -> Crossing:
        """Where each line crosses its row, ahead of the origin or behind it.

        A corner on the line counts as right of it for both its edges, so entries and exits always balance.
        """
        turn = direction.conj()
        return Outlines((self.a - origin) * turn, (self.b - origin) * turn, self.radius, self.thing).crossing_the_axis()

    def crossing_the_axis(self) -> Crossing:
        a, b = self.a, self.b
        aside, drop = a.imag, a.imag - b.imag
        spare = self.radius * self.radius - aside * aside
        share = np.minimum(np.maximum(aside / (drop + (drop == 0)), 0), 1)
        distance = a.real + share * (b.real - a.real) + np.copysign(np.sqrt(np.maximum(spare, 0)), self.radius)
        return Crossing(((aside > 0) != (b.imag > 0)) | (spare > 0), distance, (drop > 0) | (self.radius < 0))

    def foot(self, point: Points) -> Points:
        """The nearest point of each edge, or the centre of each circle."""
        run = self.b - self.a
        share = ((point - self.a) * run.conj()).real / np.maximum((run * run.conj()).real, NOTHING)
        return self.a + run * np.minimum(np.maximum(share, 0), 1)

    def passes_within(self, point: Points, reach: Floats) -> Bools:
        distance: Floats = np.abs(np.abs(self.foot(point) - point) - np.abs(self.radius))
        return distance <= reach

    def meetings(self, other: "Outlines") -> tuple[Ints, Points]:
        """The rows that cross the same row of `other`, and where. Half circles count as whole ones."""
        swap = other.radius == 0
        columns = zip(vars(self).values(), vars(other).values(), strict=True)
        first, second = (
            Outlines(*side) for side in zip(*(np.where(swap, (y, x), (x, y)) for x, y in columns), strict=True)
        )
        # Two circles cross on the line of their common chord, which stands in for the first.
        is_circle, apart = first.radius != 0, second.a - first.a
        chord = (1 + (first.radius**2 - second.radius**2) / np.maximum(np.abs(apart) ** 2, NOTHING)) / 2
        origin = first.a + np.where(is_circle & (apart != 0), apart * chord, 0)
        direction = unit(np.where(is_circle, 1j * apart, first.b - first.a))

        rows, points = [], []
        for half in (second, Outlines(second.a, second.b, -second.radius, second.thing)):
            crosses, distance, _ = half.crossing(origin, direction)
            on_first = is_circle | ((distance >= 0) & (distance <= np.abs(first.b - first.a)))
            found = np.flatnonzero(crosses & on_first & (direction != 0))
            rows.append(found)
            points.append((origin + direction * distance)[found])
        return np.concatenate(rows), np.concatenate(points)


def _following(ring: Ints) -> Ints:
    """For each corner, the next one round its ring."""
    first, last = chain_ends(ring[1:] != ring[:-1], len(ring))
    following = np.arange(1, len(ring) + 1)
    following[last] = first
    return following


def _grown(corners: Points, following: Ints, growth: float) -> tuple[Points, Ints]:
    """The corners once each edge has moved outwards, and the corner that each came from.

    A sharp corner is cut off square and becomes two, as its point would reach too far.
    """
    leaving = unit(corners[following] - corners)
    arriving = np.empty_like(leaving)
    arriving[following] = leaving
    mitre = np.tan(np.angle(leaving * arriving.conj()) / 2)
    reach = np.clip(mitre, -MITRE, MITRE)
    both = corners + growth * np.array([arriving * (reach - 1j), leaving * (-reach - 1j)])
    source, half = np.column_stack([np.ones(len(corners), bool), reach != mitre]).nonzero()
    return both[half, source], source
