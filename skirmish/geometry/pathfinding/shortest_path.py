"""The cheapest way to a goal: ever farther afield, and then ever more finely round the best that is found."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import numpy as np
import shapely

from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows, as_pairs, mark_rows
from skirmish.geometry.pathfinding.astar import Graph, Search
from skirmish.geometry.pathfinding.obstacles import ObstacleCourse
from skirmish.geometry.pathfinding.regions import Gates, Regions
from skirmish.geometry.shapes import Point, Shape, as_points, regular_polygon
from skirmish.geometry.tolerances import LENGTH, MARGIN, STRAY

Waypoint = tuple[float, float, float]

_DETOURS = (2.5, 7, 15, 30, 60, math.inf)  # inches over the least conceivable, for which the ground is mapped in turn
_SPACING = 0.5  # inches between the first stops on a gate
_TREE_SPACING = 0.1  # the same, for the costs to many spots, which get no closer look
_SLACK = 0.6  # spacings, by which a way through stops may be dearer than the one near it that is not
_FINER = 5  # times, with each closer look
_LOOKS = (12, 4, 1)  # how many stops each looks round, besides those of the best way
_BETWEEN_CORNERS = 7  # vertices


@dataclass(frozen=True)
class Way:
    """`costs` are of getting to each of its points, and count the `rough` stretches for more. Curves are chords."""

    points: list[Waypoint]
    costs: list[float]
    rough: list[list[Point]] = field(default_factory=list)
    meets_rough: bool = False  # if only along its edge

    @property
    def cost(self) -> float:
        return self.costs[-1]

    @property
    def length(self) -> float:
        """What a tape reads."""
        return sum(math.dist(*ends) for ends in pairwise(self.points)) if self.rough else self.cost

    @property
    def climbs(self) -> list[float]:
        """The height of each climb in turn. One that is down is below 0."""
        return [there[2] - here[2] for here, there in pairwise(self.points) if there[2] != here[2]]


@dataclass(frozen=True)
class Goal:
    """Where a way must end: at a point, with its `feet` so high; or anywhere near the shape that `accepts` allows.

    Such an end is within `reach` of the shape, and `outlines` are the edges of the ground where it may be.
    """

    shape: Shape
    feet: float = 0.0
    reach: float = 0.0
    outlines: Sequence[Any] = ()
    accepts: Callable[[Points, float], Bools] | None = None

    def measure_from(self, points: Points) -> Floats:
        """Returns the least level distance that is left from each point."""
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


def find_cheapest_way(course: ObstacleCourse, starts: Starts, goal: Goal, most: float = math.inf) -> Way | None:
    """Returns the cheapest way; None if there is none, or none that costs at most so much."""
    to_go = goal.measure_from(starts.at) + (0 if goal.accepts else np.abs(goal.feet - starts.feet))
    least, finder = float(to_go.min()), None
    if least > most:
        return None
    if not goal.accepts and (way := _go_straight(course, starts[to_go == least], goal)):
        return way
    whole, farthest = _enclose_everything(course, starts, goal), most + _SLACK * _SPACING  # it may yet be shortened
    detours = _DETOURS if math.isinf(most) else (_DETOURS[0], math.inf)
    for bound in sorted({min(least + detour, farthest) for detour in detours}):
        if finder is None or finder.regions.area is not whole:
            area = whole & _enclose_ways(starts[to_go <= bound], goal, bound + _SPACING) if bound < math.inf else whole
            area = whole if area.area > whole.area / 2 else area
            is_inside = shapely.intersects_xy(area, as_pairs(starts.at)) | (to_go <= bound)
            finder = _WayFinder(course, starts[is_inside], goal, area)
        if way := finder.find_way(bound):
            return way if way.cost <= most else None
        if finder.is_sealed_off(whole - finder.regions.area):
            break
    return None


class ShortestPathTree:
    """Every way from a start that costs at most so much. Through a gate, a cost may be over by that of 0.1"."""

    def __init__(self, course: ObstacleCourse, start: Starts, most: float) -> None:
        area = _clip_to_bounds(course, shapely.Point(as_pairs(start.at[0])).buffer(1.03 * most + 0.1, quad_segs=4))
        self._course, self._most = course.near(area), most
        gates = Gates(regions := Regions(self._course, area, start.at), ())
        stairs = np.array([it.at for it in course.stairs], complex)
        points = [start.at, stairs, gates.sample(_TREE_SPACING), gates.sample_near(start.at, most, 0)]
        graph = Graph(regions, np.flatnonzero(regions.vertices.is_corner), np.concatenate(points), start.feet)
        self._search = Search(graph, graph.fixed, np.zeros(len(graph.nodes), bool), np.zeros(len(graph.nodes)), most)

    def measure_costs_to(self, spots: Points, feet: Floats) -> Floats:
        """Returns the cost to each spot, or infinity."""
        found = self._search.measure_costs_to(spots, feet)
        if self._course.aloft:  # from the air, a way may come down anywhere
            aloft = np.full(len(spots), self._course.aloft)
            by_air = self._search.measure_costs_to(spots, aloft) + np.abs(feet - aloft)
            by_air[~self._course.has_room(spots, np.minimum(feet, aloft), np.maximum(feet, aloft))] = np.inf
            found = np.minimum(found, by_air)
        return np.where(found <= self._most, found, np.inf)


def _go_straight(course: ObstacleCourse, starts: Starts, goal: Goal) -> Way | None:
    """Returns the way in one level line over plain ground, if that is clear."""
    start, end, feet = complex(starts.at[0]), goal.shape.hub, float(starts.feet[0])
    points = list(dict.fromkeys([(start.real, start.imag, feet), (end.real, end.imag, feet)]))
    if abs(goal.feet - feet) > LENGTH:
        return None
    if points[1:]:
        line = shapely.LineString([it[:2] for it in points])
        near = course.near(area := _clip_to_bounds(course, line.buffer(0.01, quad_segs=1)))
        regions = Regions(near[near.is_in_the_way(feet, feet) | near.is_floor_at(feet)], area, np.array([start, end]))
        is_plain = (np.abs(regions.height - feet) <= LENGTH) & (regions.cost == 1)
        if not shapely.contains(regions.polygons[is_plain], line).any():
            return None
    return Way(points, [0.0, abs(end - start)][: len(points)])


def _clip_to_bounds(course: ObstacleCourse, area: Any) -> Any:
    return area & shapely.box(*np.add(course.bounds, np.array([-3, -3, 3, 3]) * MARGIN)) if course.bounds else area


def _enclose_everything(course: ObstacleCourse, starts: Starts, goal: Goal) -> Any:
    ends: list[Any] = [np.tile(as_pairs(starts.at), 2), [goal.shape.bounds]]
    boxes = [course.shapes.bounds, course.rough.shapes.bounds, *ends]
    corners, spare = np.concatenate(boxes), 1 + 2 * course.radius + goal.reach
    return _clip_to_bounds(course, shapely.box(*corners.min(axis=0)[:2] - spare, *corners.max(axis=0)[2:] + spare))


def _enclose_ways(starts: Starts, goal: Goal, length: float) -> Any:
    """Returns a polygon round the ellipse that every way of this length stays in."""
    ends = as_points(goal.shape.core)
    one, other = starts.at.mean(), ends.mean()
    length += np.abs(starts.at - one).max() + np.abs(ends - other).max() + goal.shape.radius + goal.reach
    width, ring = math.sqrt(length**2 - abs(other - one) ** 2), np.array(regular_polygon(16)[0])
    ring = (ring.real * length + 1j * ring.imag * width) * np.exp(1j * np.angle(other - one))
    return shapely.Polygon(as_pairs((one + other + ring) / 2))


class _SearchProblem(NamedTuple):
    """What a `Search` is given. `to_go` is the least that is left from each node."""

    graph: Graph
    starts: Ints
    is_end: Bools
    to_go: Floats


class _WayFinder:
    """The ways from the starts to the goal within an area."""

    def __init__(self, course: ObstacleCourse, starts: Starts, goal: Goal, area: Any) -> None:
        self.goal, self.count = goal, len(starts)
        end = Starts(np.array([goal.shape.hub]), np.array([goal.feet]))
        self.fixed = starts if goal.accepts else Starts.joined([starts, end])
        self.regions = regions = Regions(course.near(area), area, self.fixed.at)
        self.gates = gates = Gates(regions, goal.outlines)
        ends = np.array([starts.at[goal.measure_from(starts.at).argmin()], as_points(goal.shape.core).mean()])
        straight_across = gates.find_crossings(ends[:1], ends[1:])
        points = [gates.sample(_SPACING), gates.sample_near(ends, 4 * _SPACING, 0), straight_across]
        self.coarse = self._pose_problem(np.flatnonzero(regions.vertices.is_corner), np.concatenate(points))

    def is_sealed_off(self, unmapped: Any) -> bool:
        """Returns whether the ground that leads to the goal has no start on it, and joins none that is unmapped."""
        (graph, starts, is_end, to_go), goal = self.coarse, self.goal
        if np.isfinite(to_go[starts]).any():
            return False
        goal_side = mark_rows(starts, len(is_end)) if self.count > 1 else is_end  # from many, the search goes backwards
        tolls = graph.measure_tolls_to(goal_side)
        ground = self.regions.polygons[np.unique(graph.nodes.region[np.isfinite(tolls)])]
        is_cut = shapely.dwithin(goal.shape.core, unmapped, goal.shape.radius + goal.reach + STRAY)
        return not (is_cut or shapely.dwithin(ground, unmapped, STRAY).any())

    def _pose_problem(self, vertices: Ints, points: Points) -> _SearchProblem:
        """Returns the problem on a graph with these vertices and stops."""
        stairs = [it.at for it in self.regions.course.stairs]
        points = np.concatenate([self.fixed.at, stairs, points[np.unique(points.round(7), return_index=True)[1]]])
        graph = Graph(self.regions, vertices, points, self.fixed.feet)
        nodes, is_start = graph.nodes, graph.nodes.point[graph.fixed] < self.count
        is_end, level = mark_rows(graph.fixed[~is_start], len(nodes)), self.goal.measure_from(nodes.at)
        if accepts := self.goal.accepts:
            for height in np.unique(nodes.height[level <= LENGTH]).tolist():
                rows = np.flatnonzero((level <= LENGTH) & (nodes.height == height) & (nodes.vertex < 0))
                is_end[rows] = accepts(nodes.at[rows], height) if len(rows) else False
        if self.count > 1:  # then it goes backwards, as it is far cheaper to walk to many nodes than from them
            is_end, starts = mark_rows(graph.fixed[is_start], len(nodes)), np.flatnonzero(is_end)
            to_go = graph.measure_from_hull(graph.fixed[is_start]) + graph.measure_tolls_to(is_end)
            return _SearchProblem(graph, starts, is_end, to_go)
        return _SearchProblem(graph, graph.fixed[is_start], is_end, level + graph.measure_tolls_to(is_end))

    def find_way(self, bound: float) -> Way | None:
        """Returns the cheapest way, if a first look finds one within the bound."""
        problem, spacing = self.coarse, _SPACING
        # Only climbs and ends can be so far out at first that another way may prove the better.
        slack = _SLACK * spacing if self.goal.accepts or problem.graph.gates.toll.any() else 0.0
        best = search = Search(*problem, bound + slack, slack)
        if best.best is None or best.cost[best.best] > bound:
            return None
        for most in _LOOKS:
            nodes, trail = search.graph.nodes, np.array(search.list_trail())
            is_hopeful = search.cost + search.to_go <= search.bound
            is_hopeful &= problem.is_end | (nodes.height != nodes.height[trail[0]])
            others = self._find_promising(search, problem, most) if slack and is_hopeful.sum() > 1 else trail
            chosen = nodes[np.union1d(trail, others)]
            stops = chosen.at[chosen.point >= len(self.fixed)]
            bends = self.regions.list_neighbours(nodes.vertex[trail][nodes.vertex[trail] >= 0], _BETWEEN_CORNERS)
            if not (len(stops) or len(bends)):
                break
            points = [stops, self.gates.sample_near(stops, spacing, _FINER), self._cut_corners(search)]
            problem = self._pose_problem(np.union1d(bends, chosen.vertex[chosen.vertex >= 0]), np.concatenate(points))
            spacing, slack = spacing / _FINER, slack / _FINER * bool(len(stops))
            search = Search(*problem, best.cost[best.best] + slack + LENGTH, slack)
            if search.best is None:
                break
            best = search if search.cost[search.best] < best.cost[best.best] else best
            if not len(stops) or (not slack and spacing < _SPACING / _FINER):
                break
        return self._trace_way(best)

    @staticmethod
    def _find_promising(search: Search, problem: _SearchProblem, most: int) -> Ints:
        """Returns the corners on any way that is nearly as cheap as the best, and so many stops, well apart."""
        (graph, starts, is_end, _), cost, gates = problem, search.cost, search.graph.gates
        # Backwards, what is left is known exactly, so only such ways are followed.
        ends = np.flatnonzero(is_end & (cost <= search.bound))
        back = Search(graph, ends, mark_rows(starts, len(cost)), cost, search.bound, math.inf).cost
        through = np.where((graph.nodes.vertex >= 0) | is_end, cost + back, np.inf)
        np.minimum.at(through, gates.start, cost[gates.start] + gates.toll + back[gates.end])
        near = np.flatnonzero(through <= search.bound)
        stops = near[graph.nodes.vertex[near] < 0]
        stops = stops[through[stops].argsort()]
        cells = (graph.nodes.at[stops] / (search.bound - cost[search.best])).round()
        well_apart = np.sort(np.unique(cells, return_index=True)[1])
        return np.append(near[graph.nodes.vertex[near] >= 0], stops[well_apart[:most]])

    def _cut_corners(self, search: Search) -> Points:
        """Returns where the best way would cross the gates, if it did not bend at them."""
        nodes, lines = search.graph.nodes[np.array(search.list_trail())], list[tuple[complex, complex]]()
        for first, last in pairwise([0, *np.flatnonzero(nodes.vertex >= 0).tolist(), len(nodes) - 1]):
            run = list(dict.fromkeys(nodes.at[first : last + 1].tolist()))
            lines += combinations([*run[: -1 : len(run) // 4 + 1], run[-1]], 2) if run[2:] else []
        return self.gates.find_crossings(*np.array(lines, np.complex128).reshape(-1, 2).T)

    def _trace_way(self, search: Search) -> Way:
        nodes, (first, *trail) = search.graph.nodes, search.list_trail()
        start = complex(nodes.at[first])
        points, costs, rough = [(start.real, start.imag, float(nodes.height[first]))], [0.0], list[list[Point]]()
        for node in trail:
            height = points[-1][2] if abs(nodes.height[node] - points[-1][2]) <= LENGTH else float(nodes.height[node])
            rate = float(self.regions.cost[nodes.region[node]]) if height == points[-1][2] else 1.0
            for at in search.trace_step(node).tolist():
                if (point := (at.real, at.imag, height)) != (last := points[-1]):
                    points.append(point)
                    costs.append(costs[-1] + rate * math.dist(last, point))
                    if rate > 1:
                        rough += [] if rough and rough[-1][-1] == last[:2] else [[last[:2]]]
                        rough[-1].append(point[:2])
        shapes, route = self.regions.course.rough.shapes, shapely.multipoints([it[:2] for it in points])
        if self.count > 1:
            points, costs = points[::-1], [costs[-1] - it for it in costs[::-1]]
        return Way(points, costs, rough, bool((shapely.distance(shapes.core, route) <= shapes.radius + STRAY).any()))
