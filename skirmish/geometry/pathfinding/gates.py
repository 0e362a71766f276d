"""The lines at which a way can climb, meet rough ground or end. A cheapest way need do none of these elsewhere."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from skirmish.geometry.arrays import Bools, Floats, Ints, Points, as_pairs, expand_ranges, list_members, mark_rows
from skirmish.geometry.pathfinding.obstacles import drop_repeats, find_holders, grow_shapes
from skirmish.geometry.pathfinding.regions import Regions
from skirmish.geometry.shapes import Shapes, as_lines, as_points, gap
from skirmish.geometry.tolerances import LENGTH, MARGIN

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
            self.lines = shapely.get_parts(
                whole - shapely.multilinestrings(shapely.get_parts(others)) if len(others) else whole
            )
        self.lengths: Floats = shapely.length(self.lines)
        self._tree = shapely.STRtree(self.lines)

    def sample(self, spacing: float) -> Points:
        """Returns points along them at about this spacing, with every end and corner."""
        steps = np.ceil(self.lengths / max(spacing, self.lengths.sum() / _MOST_SAMPLES)).astype(np.intp).clip(2)
        line, step = expand_ranges(0 * steps, steps + 1)
        pairs, whose = shapely.get_coordinates(self.lines, return_index=True)
        sides = np.diff(points := pairs.view(complex).ravel())
        is_sharp = (np.abs(np.angle(sides[1:] * sides[:-1].conj())) > _SHARP) & (whose[2:] == whose[:-2])
        return np.append(self._interpolate(line, self.lengths[line] * step / steps[line]), points[1:-1][is_sharp])

    def sample_near(self, points: Points, reach: float, steps: int) -> Points:
        """Returns so many points on either side of each of these, on every line that is within reach."""
        spots: Any = shapely.points(as_pairs(points))
        spot, line = self._tree.query(spots, "dwithin", reach)
        along: Any = shapely.line_locate_point(self.lines[line], spots[spot])
        along, line = (
            (along[:, None] + np.arange(-steps, steps + 1) * reach / max(steps, 1)).ravel(),
            line.repeat(2 * steps + 1),
        )
        return self._interpolate(line, np.where(shapely.is_closed(self.lines)[line], along % self.lengths[line], along))

    def find_crossings(self, starts: Points, ends: Points) -> Points:
        cuts = as_lines(starts, ends)
        cut, line = self._tree.query(cuts, "intersects")
        return as_points(shapely.intersection(cuts[cut], self.lines[line]))

    def _interpolate(self, line: Ints, along: Floats) -> Points:
        """Returns the points so far along. A line's very ends are on the edge of a region, and so not in it."""
        inset = np.minimum(10 * MARGIN, self.lengths[line] / 2)
        return as_points(
            shapely.line_interpolate_point(self.lines[line], along.clip(inset, self.lengths[line] - inset))
        )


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
        areas.append(
            shapely.union_all(
                drop_repeats(regions.grow_obstacles(near[hidden | course.is_floor_at(height, near)], MARGIN))
            )
        )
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
        row, member = list_members(spot, point, len(points))
        is_firm = course.is_open_air(height) | _stands_firmly(regions, points[point], height, row, shape[member])
        firm_below = np.maximum.accumulate(np.where(is_firm, rows, 0))[lower]  # past any seams
        extra = (firm_below != lower) & (point[firm_below] == point[upper])
        lower, upper = np.append(lower, firm_below[extra]), np.append(upper, upper[extra])

        climb, member = list_members(spot, point[upper], len(points))
        low, high, top = height[lower], height[upper], course.top[shape[member]]
        passes = course.is_sheer[shape[member]] & (top > low[climb] + LENGTH) & (top <= high[climb] + LENGTH)
        is_free = ~mark_rows(climb[passes], len(upper)) | course.is_open_air(high)
        is_free |= (high - low <= course.step) & is_firm[lower]
        is_free |= _is_on_a_ladder(regions, points[point[upper]], low, high)
        lower, upper = lower[is_free], upper[is_free]

    spot, shape = find_holders(regions.outlines, points)
    climb, member = list_members(spot, point[upper], len(points))
    is_clear = ~mark_rows(
        climb[course.is_in_the_way(height[lower[climb]], height[upper[climb]], shape[member])], len(upper)
    )
    flights = np.array(list(_list_flights(regions, points[point], height)), np.intp).reshape(-1, 2)
    return np.append(lower[is_clear], flights[:, 0]), np.append(upper[is_clear], flights[:, 1])


def _stands_firmly(regions: Regions, at: Points, height: Floats, row: Ints, shape: Ints) -> Bools:
    """Returns whether each has more than a seam under it, among the shapes that each is paired with."""
    is_under = regions.course.is_floor_at(height[row], shape)
    row, shape = row[is_under], shape[is_under]
    return mark_rows(row[gap(regions.course.shapes[shape], Shapes.discs(at[row])) < regions.firm_reach], len(at))


def _is_on_a_ladder(regions: Regions, at: Points, low: Floats, high: Floats) -> Bools:
    ladders = regions.course.ladders
    climb, ladder = find_holders(grow_shapes(ladders.shapes, 0), at)
    reaches = (ladders.bottom[ladder] <= low[climb] + LENGTH) & (ladders.top[ladder] >= high[climb] - LENGTH)
    return mark_rows(climb[reaches], len(at))


def _list_flights(regions: Regions, at: Points, height: Floats) -> Iterator[tuple[int, int]]:
    for stairs in regions.course.stairs:
        rows = np.flatnonzero(at == stairs.at)
        landings = [rows[np.abs(height[rows] - it) <= LENGTH].tolist() for it in stairs.heights]
        yield from ((below[0], above[0]) for below, above in pairwise(landings) if below and above)
