"""The ground that a walker's centre can be on, cut into connected regions, each of one height and one cost."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from skirmish.errors import SkirmishError
from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows, as_pairs, expand_ranges, unit
from skirmish.geometry.pathfinding.obstacles import ObstacleCourse, drop_repeats, find_holders, grow_shapes
from skirmish.geometry.shapes import as_lines
from skirmish.geometry.tolerances import ANGLE, LENGTH, MARGIN, STRAY

MOST_LEVELS, MOST_SHAPES = 500, 10_000
# How far apart the corners of a curve are tried. Leaving it a corner late loses a sixth of this cubed, at most.
_CORNER_SPACING = 0.14
_MOST_TURN = 0.2  # radians between the corners of a curve that are tried at first
_LONG_SIDE = 0.25  # inches; both its ends are corners
_CELL = 0.25


class Vertices(Rows):
    """The vertices of the regions' outlines, ring by ring with the region on their left. Each is `at` a hair inside.

    A way bends only where its `turn` is above 0. Its ring has `count` of them, from row `first`.
    """

    at: Points
    region: Ints
    tangent: Points
    turn: Floats
    along: Floats
    first: Ints
    count: Ints
    perimeter: Floats
    is_corner: Bools


class Regions:
    """Those within an area. Rough and plain regions overlap by a margin, so that a point between is inside both."""

    def __init__(self, course: ObstacleCourse, area: Any, kept: Points) -> None:
        """A ledge that is no more than a seam in a wall is left out, unless one of the points `kept` is on it."""
        if len(course.heights) > MOST_LEVELS or len(course.top) > MOST_SHAPES:
            raise SkirmishError(
                f"this route has {len(course.top):,} things at {len(course.heights):,} heights to find its way among, "
                f"and the most is {MOST_SHAPES:,} at {MOST_LEVELS}; merge some pieces, or round their heights"
            )
        self.course, self.area, self._kept = course, area, shapely.multipoints(as_pairs(kept))
        self.outlines = self.grow_obstacles(slice(None))
        self.supports = np.full(len(course.top), None)
        self.supports[course.is_floor] = grow_shapes(course.shapes[course.is_floor], course.radius + 1.5 * STRAY)
        self._rough: dict[tuple[bytes, int], Any] = {}
        self._tree = shapely.STRtree(self.outlines)
        self.levels = {height: free for height in course.heights.tolist() if (free := self._find_free_ground(height))}
        cuts = [(part, height, cost) for height in self.levels for part, cost in self._cut_by_cost(height)]
        # The last has no ground, and stands for the air.
        polygons, heights, costs = zip(*cuts, (shapely.Polygon(), np.nan, 1.0), strict=True)
        self.polygons, self.height, self.cost = np.array(polygons, object), np.array(heights), np.array(costs)
        shapely.prepare(self.polygons)

    def grow_obstacles(self, rows: Ints | slice, more: float = 0.0) -> Any:
        """Returns the ground that each keeps the centre off. It is a little less, so that an exact fit gets through."""
        return grow_shapes(self.course.shapes[rows], self.course.clearance[rows] - 3 * MARGIN, more=more)

    def grow_rough(self, height: float, margins: int) -> Any:
        """Returns the rough ground at this height, grown by so many margins."""
        if (key := ((rows := self.course.is_rough_at(height)).tobytes(), margins)) not in self._rough:
            self._rough[key] = shapely.union_all(grow_shapes(self.course.rough.shapes[rows], 0, more=margins * MARGIN))
        return self._rough[key]

    def list_near(self, ground: Any) -> Ints:
        """Returns the shapes whose outlines may meet this ground."""
        return np.unique(self._tree.query(shapely.get_parts(ground))[1])

    def _find_free_ground(self, height: float) -> Any:
        course, is_open_air = self.course, self.course.is_open_air(height)
        floors = course.is_floor_at(height)
        ground = self.area if is_open_air else shapely.union_all(drop_repeats(self.supports[floors]))
        near = self.list_near(ground)
        free = ground - shapely.union_all(drop_repeats(self.outlines[near[course.is_in_the_way(height, height, near)]]))
        if is_open_air:
            return free
        parts, under = _list_polygons(free if self.area.contains(free) else free & self.area), course.shapes[floors]
        is_firm = shapely.intersects(parts, self._kept)
        is_firm[shapely.STRtree(parts).query(under.core, "dwithin", under.radius + self.firm_reach)[1]] = True
        return shapely.multipolygons(parts[is_firm]) if is_firm.any() else None

    @property
    def firm_reach(self) -> float:
        """How near a top the centre must be to rest on it. Any farther, and the top is a mere joint in a wall."""
        return self.course.radius - self.course.ankle - 3 * STRAY

    def _cut_by_cost(self, height: float) -> Iterator[tuple[Any, float]]:
        free = self.levels[height]
        if free.intersects(self.grow_rough(height, 3)):
            yield from ((it, self.course.rough_cost) for it in _list_polygons(free & self.grow_rough(height, 3)))
            free -= self.grow_rough(height, 1)
        yield from ((it, 1.0) for it in _list_polygons(free))

    def locate(self, points: Points) -> tuple[Ints, Ints]:
        """Returns each point with each region that it is in, at any height."""
        return find_holders(self.polygons, points)

    def is_clear(self, region: Ints, starts: Points, ends: Points) -> Bools:
        """Returns whether each line stays in its region. Most that leave it are out at one of a few points."""
        rows, is_clear = np.arange(len(region)), np.zeros(len(region), bool)
        for share in (0.5, 0.03, 0.97) if len(rows) > 10 else ():
            at = starts[rows] + share * (ends[rows] - starts[rows])
            rows = rows[shapely.contains_xy(self.polygons[region[rows]], at.real, at.imag)]
        is_clear[rows] = shapely.contains_properly(self.polygons[region[rows]], as_lines(starts[rows], ends[rows]))
        return is_clear

    @cached_property
    def vertices(self) -> Vertices:
        rings, region = shapely.get_rings(shapely.orient_polygons(self.polygons), return_index=True)
        pairs, ring = shapely.get_coordinates(rings, return_index=True)
        points = pairs.view(complex).ravel()
        rows = np.flatnonzero((ring[1:] == ring[:-1]) & (np.abs(np.diff(points)) > LENGTH / 100))
        at, after, ring = points[rows], points[rows + 1] - points[rows], ring[rows]
        first: Ints = np.searchsorted(ring, ring)
        count: Ints = np.bincount(ring)[ring]
        last: Any = first + (np.arange(len(at)) - first - 1) % count
        side = np.abs(after)
        before, after = unit(after[last]), unit(after)
        turn, along = np.angle(before * after.conj()), side.cumsum() - side
        inwards = unit(1j * (before + after) + np.sign(turn) * (before - after))

        is_reflex, shorter = turn > ANGLE, np.minimum(side, side[last])
        steps = np.maximum(np.cbrt(shorter * turn**2) / _CORNER_SPACING, turn / _MOST_TURN) * is_reflex
        is_corner = (np.diff(steps.cumsum().astype(int), prepend=-1) > 0) | (np.maximum(side, side[last]) > _LONG_SIDE)
        is_corner |= ~is_reflex[last]
        is_corner[last[~is_reflex]] = True
        return Vertices(
            *(at + inwards * LENGTH, region[ring], unit(before + after), turn, along - along[first], first, count),
            perimeter=np.bincount(ring, side).astype(float)[ring],
            is_corner=is_corner & is_reflex,
        )

    def list_neighbours(self, rows: Ints, reach: int) -> Ints:
        """Returns these vertices, and those within so many of one along its ring, where a way may bend."""
        first, count = self.vertices.first[rows, None], self.vertices.count[rows, None]
        near: Any = np.unique(first + (rows[:, None] - first + np.arange(-reach, reach + 1)) % count)
        return np.asarray(near[self.vertices.turn[near] > ANGLE])

    def find_nearest_bends(self, points: Points, region: Ints) -> Ints:
        """Returns the vertex nearest to each point that is close to a curve. Such a point may see no other."""
        keys, rows = self._cells
        shifts = np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j]) * _CELL / 2
        wanted = _hash_cells((points[:, None] + shifts).ravel(), region.repeat(4))
        asked, found = expand_ranges(keys.searchsorted(wanted), keys.searchsorted(wanted, "right"))
        point, vertex, least = asked // 4, rows[found], np.full(len(points), _CELL / 2)
        np.minimum.at(least, point, apart := np.abs(self.vertices.at[vertex] - points[point]))
        return np.asarray(vertex[apart == least[point]])

    @cached_property
    def _cells(self) -> tuple[Ints, Ints]:
        rows = np.flatnonzero(self.vertices.turn > ANGLE)
        order = (keys := _hash_cells(self.vertices.at[rows], self.vertices.region[rows])).argsort()
        return keys[order], rows[order]


def _hash_cells(points: Points, region: Ints) -> Ints:
    column, row = (np.floor(it / _CELL).astype(np.intp) & 0xFFFFF for it in (points.real, points.imag))
    return np.asarray(region << 40 | column << 20 | row)


def _list_polygons(ground: Any) -> Any:
    parts = shapely.get_parts(ground)
    return parts[shapely.area(parts) > 0]
