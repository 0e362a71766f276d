"""The shortest way to a goal, with its climbs in the best places."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, count
from typing import Any

import numpy as np
import shapely

from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows, expand_ranges
from skirmish.geometry.pathfinding.astar import LevelCache, Mark, Search, Stops, Way
from skirmish.geometry.pathfinding.chokepoints import is_sealed
from skirmish.geometry.pathfinding.obstacles import Level, ObstacleCourse, as_pairs, as_points, grow_shapes
from skirmish.geometry.shapes import Disc, Patch, Point, Shape
from skirmish.geometry.tolerances import LENGTH, STRAY

# The edges of the ground on which a way can climb, or can end. A shortest way need do either nowhere else.

_SHARP = 0.3  # radians; where a rim turns by more, two curves meet


class Samples(Rows):
    rim: Ints
    along: Floats

    def sort(self) -> "Samples":
        return self[np.unique(self.rim + 1j * self.along.round(7), return_index=True)[1]]


class Rims:
    """`outlines` bound the ground on which a way may end. Only the stretches that are `of_use` are kept."""

    def __init__(self, course: ObstacleCourse, outlines: Sequence[Any], of_use: Callable[[Points], Bools]) -> None:
        floors = grow_shapes(course.shapes[course.is_floor], course.radius + STRAY)
        areas = np.array([*floors, *outlines], object)
        self.lines: Any = areas[:0]
        if len(areas) or course.aloft:
            self.lines = self._trace_lines(course, areas, of_use)
        self.lengths: Floats = shapely.length(self.lines)

    @staticmethod
    def _trace_lines(course: ObstacleCourse, areas: Any, of_use: Callable[[Points], Bools]) -> Any:
        if not course.aloft:  # then nothing matters but what is beside a floor or an end
            near = shapely.STRtree(areas).query(course.shapes.core, "dwithin", course.shapes.radius + course.radius)
            course = course[np.unique(near[0])]
        board = [shapely.box(*course.bounds)] if course.bounds and len(areas) else []
        curves = shapely.boundary(
            np.array([*areas, *grow_shapes(course.shapes, course.clearance + STRAY), *board], object)
        )
        # Where one curve crosses another, what can be done on it may change; and nowhere else.
        stretches = shapely.get_parts(shapely.union_all(curves))
        stretches = stretches[shapely.length(stretches) > 0]
        middles = as_points(shapely.line_interpolate_point(stretches, 0.5, normalized=True))
        return shapely.get_parts(shapely.line_merge(shapely.multilinestrings(stretches[of_use(middles)])))

    def sample(self, spacing: float) -> Samples:
        """Returns points along the rims at about this spacing, with every end and corner."""
        steps = np.ceil(self.lengths / spacing).astype(np.intp)
        rim, step = expand_ranges(0 * steps, steps + 1)
        pairs, line = shapely.get_coordinates(self.lines, return_index=True)
        sides = np.diff(pairs.view(complex).ravel())
        is_sharp = np.abs(np.angle(sides[1:] * sides[:-1].conj())) > _SHARP
        corners = np.flatnonzero(is_sharp & (line[2:] == line[:-2])) + 1
        even = Samples(rim, self.lengths[rim] * step / steps[rim])
        return Samples.joined([even, self._locate(line[corners], shapely.points(pairs[corners]))]).sort()

    def sample_around(self, samples: Samples, reach: float, steps: int) -> Samples:
        rim = samples.rim.repeat(2 * steps + 1)
        along = (samples.along[:, None] + np.linspace(-reach, reach, 2 * steps + 1)).ravel()
        return Samples(rim, along.clip(0, self.lengths[rim]))

    def find_crossings(self, starts: Points, ends: Points) -> Samples:
        cuts = shapely.MultiLineString(list(as_pairs(np.stack([starts, ends], 1))))
        near = np.flatnonzero(shapely.intersects(cuts, self.lines)) if len(starts) else np.zeros(0, np.intp)
        pairs, which = shapely.get_coordinates(shapely.intersection(self.lines[near], cuts), return_index=True)
        return self._locate(near[which], shapely.points(pairs))

    def points(self, samples: Samples) -> Points:
        return as_points(shapely.line_interpolate_point(self.lines[samples.rim], samples.along))

    def _locate(self, rim: Ints, points: Any) -> Samples:
        return Samples(rim, shapely.line_locate_point(self.lines[rim], points))


# The shortest way to a goal: ever farther afield, and then ever more finely along the rims where it climbs or ends.

_SPACING = 0.4  # inches between the first stops on a rim
_SLACK = 1.5  # spacings, by which a way through stops may be longer than the one near it that is not
_FINER = 5  # times, with each closer look
_LOOKS = (16, 6, 3)  # how many stops each looks round
_SPREAD_SPACING = 0.15


@dataclass(frozen=True)
class Goal:
    """A point, with its `feet`. Or ground within `reach` of the shape: `accepts` says which, within its `outlines`."""

    shape: Shape
    feet: float = 0.0
    reach: float = 0.0
    outlines: Sequence[Any] = ()
    accepts: Callable[[Points, float], Bools] | None = None

    @property
    def points(self) -> list[complex]:
        return [] if self.accepts else [self.shape.hub]

    def to_go(self, points: Points) -> Floats:
        if self.shape.is_round:
            return (np.abs(points - self.shape.hub) - self.shape.radius - self.reach).clip(0)
        return (shapely.distance(self.shape.core, shapely.points(as_pairs(points))) - self.reach).clip(0)


class Starts(Rows):
    """A way may begin at any of these."""

    at: Points
    feet: Floats

    @classmethod
    def one(cls, at: Point, feet: float) -> "Starts":
        return cls(np.array([complex(*at)]), np.array([feet], float))

    def shape(self) -> Shape:
        """Returns a shape that holds them all."""
        if len(self) == 1:
            return Disc((float(self.at[0].real), float(self.at[0].imag)))
        return Patch(shapely.MultiPoint(as_pairs(self.at)).convex_hull.buffer(STRAY, quad_segs=1))


def find_shortest_way(course: ObstacleCourse, starts: Starts, goal: Goal, longest: float = math.inf) -> Way | None:
    """Returns the shortest way; None if there is none, or none that is no longer than `longest`."""
    course = replace(course, also=(*np.unique(starts.feet).tolist(), goal.feet))
    to_go = goal.to_go(starts.at) + (0 if goal.accepts else np.abs(goal.feet - starts.feet))
    least, start, feet = float(to_go.min()), complex(starts.at[to_go.argmin()]), float(starts.feet[to_go.argmin()])
    if goal.points and abs(goal.feet - feet) <= LENGTH and least <= longest:
        level = Level(course.near(Disc((start.real, start.imag)), goal.shape, least), feet)
        if level.is_clear(np.array([start]), np.array(goal.points))[0]:
            return Way.to(Mark(least, goal.shape.hub, 0, feet, Mark(0, start, 0, feet)))
    farthest = longest + _SLACK * _SPACING  # it may yet be shortened
    for attempt in count():
        if (bound := min(least + 2 * 4**attempt, farthest)) < least:
            break
        near = starts[to_go <= bound]
        nearby = course.near(near.shape(), goal.shape, bound + goal.reach + _SLACK * _SPACING)
        bound = farthest if (len(nearby.top), len(near)) == (len(course.top), len(starts)) else bound
        if end := _Finder(nearby, near, goal).find_best(bound):
            return Way.to(end) if end.length <= longest else None
        if attempt == 0 and bound < farthest and goal.accepts and not _has_an_end(course, near, goal):
            break
        if bound >= farthest or (attempt == 1 and is_sealed(course, starts.at, goal.shape, goal.reach)):
            break
    return None


def _has_an_end(course: ObstacleCourse, starts: Starts, goal: Goal) -> bool:
    """Returns whether a way could end anywhere, whether or not that can be reached."""
    finder = _Finder(course.near(goal.shape, goal.shape, 2 * (goal.reach + course.radius)), starts, goal)
    return bool(finder.make_stops(finder.rims.points(finder.rims.sample(_SPACING))).is_end.any())


def measure_ways_to(course: ObstacleCourse, start: Starts, spots: Points, heights: Floats, longest: float) -> Floats:
    """Returns the length to each spot; infinite beyond `longest`. One that climbs may be 0.1" over the shortest."""
    here, feet = start.shape(), float(start.feet[0])
    course = replace(course, also=(feet, *np.unique(heights).tolist())).near(here, here, 2 * longest)
    finder = _Finder(course, start, Goal(here, feet))
    stops = finder.make_stops(finder.rims.points(finder.rims.sample(_SPREAD_SPACING)))
    stops.is_end[:] = False
    level = course.level_at(heights)
    is_end = level[:, None] == np.arange(len(course.heights))
    stands, firm, shaft = course.find_footing(spots)
    # From the air, a way may come down anywhere.
    ends = Stops(spots, stands if course.aloft else stands & is_end, firm, shaft, stands & is_end)
    search = Search(finder.levels, Stops.joined([stops, ends]), lambda points: 0 * points.real, longest, math.inf)
    search.run(finder.first)
    found = np.minimum(search.walked, search.climbed)[len(stops) + np.arange(len(spots)), level]
    return np.where(found <= longest, found, np.inf)


class _Finder:
    def __init__(self, course: ObstacleCourse, starts: Starts, goal: Goal) -> None:
        self.course, self.starts, self.goal, self.levels = course, starts, goal, LevelCache(course)
        self.first = np.column_stack([np.arange(len(starts)), course.level_at(starts.feet)]).tolist()
        self.fixed = np.append(starts.at, goal.points)
        self.rims = Rims(course, goal.outlines, self._is_of_use)

    def _is_of_use(self, points: Points) -> Bools:
        stops = self._make_plain_stops(points)
        return stops.is_end.any(axis=1) | stops.can_climb(self.course)

    def _make_plain_stops(self, points: Points) -> Stops:
        stands, firm, shaft = self.course.find_footing(points)
        is_end = np.zeros_like(stands)
        if accepts := self.goal.accepts:
            near = stands & (self.goal.to_go(points) <= LENGTH)[:, None]
            for level in np.flatnonzero(near.any(axis=0)).tolist():
                is_end[near[:, level], level] = accepts(points[near[:, level]], float(self.course.heights[level]))
        return Stops(points, stands, firm, shaft, is_end)

    def make_stops(self, points: Points) -> Stops:
        """Returns stops at the starts and a point goal, either of which may be in the air, and then at these points."""
        stops = self._make_plain_stops(np.concatenate([self.fixed, points]))
        stops.stands[tuple(zip(*self.first, strict=True))] = True
        if self.goal.points:
            level = self.course.level_at(self.goal.feet)
            stops.stands[len(self.starts), level] = stops.is_end[len(self.starts), level] = True
        return stops

    def find_best(self, bound: float) -> Mark | None:
        spacing, samples = _SPACING, self.rims.sample(_SPACING)
        search = self._search(samples, bound + _SLACK * spacing, _SLACK * spacing)
        if (best := search.best) is None or best.length > bound:
            return None
        for most in _LOOKS:
            if not len(promising := self._choose_promising(search, samples, most)):
                break
            closer = self.rims.sample_around(samples[promising], spacing, _FINER)
            spacing, samples = spacing / _FINER, Samples.joined([closer, self._find_straighter(best)]).sort()
            search = self._search(samples, best.length + _SLACK * spacing, _SLACK * spacing)
            best = search.best if search.best and search.best.length < best.length else best
        return best

    def _search(self, samples: Samples, bound: float, slack: float) -> Search:
        stops = self.make_stops(self.rims.points(samples))
        search = Search(self.levels, stops, self.goal.to_go, bound, slack if len(samples) else 0)
        search.run(self.first)
        return search

    def _choose_promising(self, search: Search, samples: Samples, most: int) -> Ints:
        """Returns the samples on the best way, then those better than their neighbours, then the rest near it."""
        stops, fixed = search.stops, len(self.fixed)
        through = np.where(stops.is_end, np.minimum(search.walked, search.climbed), np.inf)
        if search.best is None or not len(samples):
            return np.zeros(0, np.intp)
        to_go = self.goal.to_go(stops.at)[:, None] + search.to_climb
        if (search.climbed + to_go <= search.bound)[fixed:].any():
            home = np.zeros_like(stops.is_end)
            home[tuple(zip(*self.first, strict=True))] = True
            to_start = Goal(self.starts.shape()).to_go
            back = Search(self.levels, replace(stops, is_end=home), to_start, search.bound, math.inf)
            back.run(np.argwhere(through <= search.bound).tolist())
            through = np.minimum(through, search.climbed + back.walked)
        length = through.min(axis=1)[fixed:]
        apart = np.diff(samples.rim) != 0
        is_least = np.append(True, apart | (length[1:] < length[:-1])) & np.append(
            apart | (length[:-1] <= length[1:]), True
        )
        is_on_the_way = np.isin(np.arange(len(samples)) + fixed, [mark.stop for mark in search.best.list_trail()])
        order = np.lexsort((length, ~is_least, ~is_on_the_way))
        return np.asarray(order[(is_on_the_way | (length <= search.bound))[order]][: most + is_on_the_way.sum()])

    def _find_straighter(self, end: Mark) -> Samples:
        """Returns where the way would cross the rims, if it did not bend to climb."""
        lines, run = [], [end.list_trail()[0].at]
        for mark in end.list_trail()[1:]:
            run.append(mark.at)
            if mark.last and mark.last.radius:
                run = [mark.left, mark.at]
            if mark.stop < 0 or mark is end:
                lines += [pair for pair in combinations(dict.fromkeys(run), 2) if len(set(run)) > 2]
                run = [mark.at]
        starts, ends = np.array(lines, complex).reshape(-1, 2).T
        return self.rims.find_crossings(starts, ends)
