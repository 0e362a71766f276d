"""The ground that a walker's centre can be on, in regions of one height and one cost, and the gates between them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from skirmish.errors import SkirmishError
from skirmish.geometry import arrays
from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows
from skirmish.geometry.pathfinding.obstacles import ObstacleCourse, drop_repeats, find_holders, grow_shapes
from skirmish.geometry.shapes import Shapes, as_lines, as_points, gap, list_edges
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
            has = f"this route has {len(course.top):,} things at {len(course.heights):,} heights to find its way among"
            advice = "merge some pieces, or round their heights"
            raise SkirmishError(f"{has}, and the most is {MOST_SHAPES:,} at {MOST_LEVELS}; {advice}")
        self.course, self.area, self._kept = course, area, shapely.multipoints(arrays.as_pairs(kept))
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
        starts, ends, ring = list_edges(rings)
        rows = np.flatnonzero(np.abs(runs := ends - starts) > LENGTH / 100)
        at, after, ring = starts[rows], runs[rows], ring[rows]
        first: Ints = np.searchsorted(ring, ring)
        count: Ints = np.bincount(ring)[ring]
        last: Any = first + (np.arange(len(at)) - first - 1) % count
        side = np.abs(after)
        before, after = arrays.unit(after[last]), arrays.unit(after)
        turn, along = np.angle(before * after.conj()), side.cumsum() - side
        inwards = arrays.unit(1j * (before + after) + np.sign(turn) * (before - after))

        is_reflex, shorter = turn > ANGLE, np.minimum(side, side[last])
        steps = np.maximum(np.cbrt(shorter * turn**2) / _CORNER_SPACING, turn / _MOST_TURN) * is_reflex
        is_corner = (np.diff(steps.cumsum().astype(int), prepend=-1) > 0) | (np.maximum(side, side[last]) > _LONG_SIDE)
        is_corner |= ~is_reflex[last]
        is_corner[last[~is_reflex]] = True
        at, perimeter = at + inwards * LENGTH, np.bincount(ring, side).astype(float)[ring]
        tangent, along = arrays.unit(before + after), along - along[first]
        return Vertices(at, region[ring], tangent, turn, along, first, count, perimeter, is_corner & is_reflex)

    def list_neighbours(self, rows: Ints, reach: int) -> Ints:
        """Returns these vertices, and those within so many of one along its ring, where a way may bend."""
        first, count = self.vertices.first[rows, None], self.vertices.count[rows, None]
        near: Any = np.unique(first + (rows[:, None] - first + np.arange(-reach, reach + 1)) % count)
        return np.asarray(near[self.vertices.turn[near] > ANGLE])

    def find_nearest_bends(self, points: Points, region: Ints) -> Ints:
        """Returns the vertex nearest to each point that is close to a curve. Such a point may see no other."""
        keys, rows = self._bends_by_cell
        shifts = np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j]) * _CELL / 2
        wanted = _hash_cells((points[:, None] + shifts).ravel(), region.repeat(4))
        asked, found = arrays.expand_ranges(keys.searchsorted(wanted), keys.searchsorted(wanted, "right"))
        point, vertex, least = asked // 4, rows[found], np.full(len(points), _CELL / 2)
        np.minimum.at(least, point, apart := np.abs(self.vertices.at[vertex] - points[point]))
        return np.asarray(vertex[apart == least[point]])

    @cached_property
    def _bends_by_cell(self) -> tuple[Ints, Ints]:
        rows = np.flatnonzero(self.vertices.turn > ANGLE)
        order = (keys := _hash_cells(self.vertices.at[rows], self.vertices.region[rows])).argsort()
        return keys[order], rows[order]


def _hash_cells(points: Points, region: Ints) -> Ints:
    column, row = (np.floor(it / _CELL).astype(np.intp) & 0xFFFFF for it in (points.real, points.imag))
    return np.asarray(region << 40 | column << 20 | row)


def _list_polygons(ground: Any) -> Any:
    parts = shapely.get_parts(ground)
    return parts[shapely.area(parts) > 0]


# The lines at which a way can climb, meet rough ground or end. A cheapest way need do none of these elsewhere.

_SHARP = 0.3  # radians; where a line turns by more, two curves meet
_MOST_SAMPLES = 60_000


class Gates:
    """`ends` are the outlines of the ground on which a way may end."""

    def __init__(self, regions: Regions, ends: Sequence[Any]) -> None:
        course, lines = regions.course, [it for height in regions.levels for it in _trace_lines(regions, height, ends)]
        self.lines: Any = np.zeros(0, object)
        if lines := [it for it in shapely.get_parts(lines) if it.length] if lines else []:
            # What can be done on a line changes only where it crosses another outline, so each stretch gets a sample.
            others = shapely.boundary([*regions.outlines[~course.is_floor], *grow_shapes(course.ladders.shapes, 0)])
            whole = shapely.line_merge(shapely.union_all(list(dict.fromkeys(shapely.normalize(lines)))))
            cut = whole - shapely.multilinestrings(shapely.get_parts(others)) if len(others) else whole
            self.lines = shapely.get_parts(cut)
        self.lengths: Floats = shapely.length(self.lines)
        self._tree = shapely.STRtree(self.lines)

    def sample(self, spacing: float) -> Points:
        """Returns points along them at about this spacing, with every end and corner."""
        steps = np.ceil(self.lengths / max(spacing, self.lengths.sum() / _MOST_SAMPLES)).astype(np.intp).clip(2)
        line, step = arrays.expand_ranges(0 * steps, steps + 1)
        pairs, whose = shapely.get_coordinates(self.lines, return_index=True)
        sides = np.diff(points := pairs.view(complex).ravel())
        is_sharp = (np.abs(np.angle(sides[1:] * sides[:-1].conj())) > _SHARP) & (whose[2:] == whose[:-2])
        return np.append(self._interpolate(line, self.lengths[line] * step / steps[line]), points[1:-1][is_sharp])

    def sample_near(self, points: Points, reach: float, steps: int) -> Points:
        """Returns so many points on either side of each of these, on every line that is within reach."""
        spots: Any = shapely.points(arrays.as_pairs(points))
        spot, line = self._tree.query(spots, "dwithin", reach)
        along: Any = shapely.line_locate_point(self.lines[line], spots[spot])
        along = (along[:, None] + np.arange(-steps, steps + 1) * reach / max(steps, 1)).ravel()
        line = line.repeat(2 * steps + 1)
        return self._interpolate(line, np.where(shapely.is_closed(self.lines)[line], along % self.lengths[line], along))

    def find_crossings(self, starts: Points, ends: Points) -> Points:
        cuts = as_lines(starts, ends)
        cut, line = self._tree.query(cuts, "intersects")
        return as_points(shapely.intersection(cuts[cut], self.lines[line]))

    def _interpolate(self, line: Ints, along: Floats) -> Points:
        """Returns the points so far along. A line's very ends are on the edge of a region, and so not in it."""
        inset = np.minimum(10 * MARGIN, self.lengths[line] / 2)
        along = along.clip(inset, self.lengths[line] - inset)
        return as_points(shapely.line_interpolate_point(self.lines[line], along))


def _trace_lines(regions: Regions, height: float, ends: Sequence[Any]) -> Iterator[Any]:
    """Yields the lines on one level. A climb is made just clear of a side, with the base's rim over its top."""
    course, free = regions.course, regions.levels[height]
    areas = [*ends, regions.grow_rough(height, 2)] if course.is_rough_at(height).any() else [*ends]
    if height and course.is_open_air(height):
        areas += list(drop_repeats(regions.grow_obstacles(slice(None), MARGIN)))
    elif height:
        near = regions.list_near(free)
        near = near[course.is_floor[near] & (course.top[near] <= height + LENGTH)]
        # Those lower down that have no level of their own may stand out by a hair, and so be what is climbed.
        hidden = (course.top[near] > height - course.brow) & ~np.isin(course.top[near], list(regions.levels))
        climbed = near[hidden | course.is_floor_at(height, near)]
        areas.append(shapely.union_all(drop_repeats(regions.grow_obstacles(climbed, MARGIN))))
    shapely.prepare(free)
    for outline in shapely.boundary(areas) if areas else ():
        if shapely.intersects(free, outline):
            yield outline if free.contains_properly(outline) else outline & free


def find_passages(regions: Regions, points: Points, point: Ints, height: Floats) -> tuple[Ints, Ints]:
    """Returns the lower and upper end of each climb, or step into rough ground, that can be made.

    They are rows of `point` and `height`, which list where the walker stands, point by point and the lowest first.
    """
    course, rows = regions.course, np.arange(len(point))
    upper = rows[1:][point[1:] == point[:-1]]
    lower = upper - 1
    if course.is_sheer.any():
        spot, shape = find_holders(regions.supports, points)
        row, member = arrays.list_members(spot, point, len(points))
        is_firm = course.is_open_air(height) | _stands_firmly(regions, points[point], height, row, shape[member])
        firm_below = np.maximum.accumulate(np.where(is_firm, rows, 0))[lower]  # past any seams
        extra = (firm_below != lower) & (point[firm_below] == point[upper])
        lower, upper = np.append(lower, firm_below[extra]), np.append(upper, upper[extra])

        climb, member = arrays.list_members(spot, point[upper], len(points))
        low, high, top = height[lower], height[upper], course.top[shape[member]]
        passes = course.is_sheer[shape[member]] & (top > low[climb] + LENGTH) & (top <= high[climb] + LENGTH)
        is_free = ~arrays.mark_rows(climb[passes], len(upper)) | course.is_open_air(high)
        is_free |= (high - low <= course.step) & is_firm[lower]
        is_free |= _is_on_a_ladder(regions, points[point[upper]], low, high)
        lower, upper = lower[is_free], upper[is_free]

    spot, shape = find_holders(regions.outlines, points)
    climb, member = arrays.list_members(spot, point[upper], len(points))
    is_blocked = course.is_in_the_way(height[lower[climb]], height[upper[climb]], shape[member])
    is_clear = ~arrays.mark_rows(climb[is_blocked], len(upper))
    flights = np.array(list(_list_ends_of_stairs(regions, points[point], height)), np.intp).reshape(-1, 2)
    return np.append(lower[is_clear], flights[:, 0]), np.append(upper[is_clear], flights[:, 1])


def _stands_firmly(regions: Regions, at: Points, height: Floats, row: Ints, shape: Ints) -> Bools:
    """Returns whether each has more than a seam under it, among the shapes that each is paired with."""
    is_under = regions.course.is_floor_at(height[row], shape)
    row, shape = row[is_under], shape[is_under]
    return arrays.mark_rows(row[gap(regions.course.shapes[shape], Shapes.discs(at[row])) < regions.firm_reach], len(at))


def _is_on_a_ladder(regions: Regions, at: Points, low: Floats, high: Floats) -> Bools:
    ladders = regions.course.ladders
    climb, ladder = find_holders(grow_shapes(ladders.shapes, 0), at)
    reaches = (ladders.bottom[ladder] <= low[climb] + LENGTH) & (ladders.top[ladder] >= high[climb] - LENGTH)
    return arrays.mark_rows(climb[reaches], len(at))


def _list_ends_of_stairs(regions: Regions, at: Points, height: Floats) -> Iterator[tuple[int, int]]:
    for stairs in regions.course.stairs:
        rows = np.flatnonzero(at == stairs.at)
        landings = [rows[np.abs(height[rows] - it) <= LENGTH].tolist() for it in stairs.heights]
        yield from ((below[0], above[0]) for below, above in pairwise(landings) if below and above)
