"""A* on a visibility graph, many nodes at a time. Its lines are tried only when they are tangent and would help."""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from skirmish.geometry import arrays
from skirmish.geometry.arrays import BATCH, Bools, Floats, Ints, Points, Rows
from skirmish.geometry.pathfinding.regions import Regions, find_passages
from skirmish.geometry.tolerances import HAIR, LENGTH, MARGIN

_AT_ONCE = 24  # nodes
_ASKEW = 0.25  # radians by which a line may miss being tangent, as only some of a curve's vertices are nodes
_SHORT = 0.1  # inches by which it may miss besides
_STRIDES = np.array([1, 3, 8])  # nodes that a way may pass at once along an outline
_ROUNDS = (HAIR, 0.1, 1.0, math.inf)  # by how much the lines that are tried in turn may be dearer than the cheapest


class Nodes(Rows):
    """Each is a `vertex` of a region, or else -1 and a stop: a `point` on a gate, or an end, at one `height`."""

    at: Points
    height: Floats
    region: Ints
    vertex: Ints
    point: Ints


class Links(Rows):
    """Each goes so many `steps` along a region's outline, or with none, through a gate."""

    start: Ints
    end: Ints
    toll: Floats
    steps: Ints


class Graph:
    """The nodes of the search: each of these vertices, and each of these points on every level that has room there.

    `feet` are the heights of the first few points, such as a start, which need a node even in mid-air.
    """

    def __init__(self, regions: Regions, vertices: Ints, points: Points, feet: Floats) -> None:
        self.regions = regions
        point, region = regions.locate(points)
        height = regions.height[region]
        is_fixed = np.abs(height - np.append(feet, np.full(len(points) - len(feet), np.nan))[point]) <= LENGTH
        aloft = np.flatnonzero(~arrays.mark_rows(point[is_fixed], len(feet)))
        point, height = np.append(point, aloft), np.append(height, feet[aloft])
        region = np.append(region, np.full(len(aloft), len(regions.polygons) - 1))
        order = np.lexsort((height, point))
        stops = Nodes(points[point], height, region, 0 * point - 1, point)[order]
        lower, upper = find_passages(regions, points, stops.point, stops.height)
        self.fixed: Ints = np.flatnonzero(np.append(is_fixed, np.ones(len(aloft), bool))[order])

        every = regions.vertices
        vertices = np.union1d(vertices, regions.find_nearest_bends(stops.at, stops.region))
        corner = every[vertices]
        corners = Nodes(corner.at, regions.height[corner.region], corner.region, vertices, 0 * vertices - 1)
        self.nodes = Nodes.joined([stops, corners])
        self.gates = Links(lower, upper, stops.height[upper] - stops.height[lower], 0 * lower)
        self.gates = _add_reverses(self.gates)
        links = Links.joined([self.gates, _add_reverses(self._link_along_outlines(vertices, len(stops)))])
        self.links = links[links.start.argsort(kind="stable")]
        self.first_link = self.links.start.searchsorted(np.arange(len(self.nodes) + 1))

        half = every.turn[vertices] / 2
        self.tangent = np.append(np.zeros(len(stops)), every.tangent[vertices]).conj()
        self.inwards = np.append(np.ones(len(stops)), np.sin(half))
        self.outwards = np.append(np.ones(len(stops)), np.sin((half + _ASKEW).clip(max=math.pi / 2)))

    def _link_along_outlines(self, vertices: Ints, offset: int) -> Links:
        on = self.regions.vertices[vertices]
        first, stop = on.first.searchsorted(on.first), on.first.searchsorted(on.first, "right")
        start = np.arange(len(on)).repeat(len(_STRIDES))
        end = first[start] + (start - first[start] + np.tile(_STRIDES, len(on))) % (stop - first)[start]
        length = (on.along[end] - on.along[start]) % on.perimeter[start]
        steps = (vertices[end] - vertices[start]) % on.count[start]
        return Links(start + offset, end + offset, length * self.regions.cost[on.region[start]], steps)[start != end]

    def measure_tolls_to(self, is_end: Bools) -> Floats:
        """Returns the least that must be climbed from each node to an end, which is endless where none is connected."""
        region, tolls = self.nodes.region, np.full(len(self.regions.polygons), np.inf)
        tolls[region[is_end]] = 0
        start, end = region[self.gates.start], region[self.gates.end]
        rows = np.unique(start + 1j * end, return_index=True)[1]
        start, end, toll = start[rows], end[rows], self.gates.toll[rows]
        while (tolls[end] + toll < tolls[start]).any():
            np.minimum.at(tolls, start, tolls[end] + toll)
        return np.asarray(tolls[region])

    def measure_from_hull(self, some: Ints) -> Floats:
        """Returns how far each node is from the convex hull of these, which no way from any of them beats."""
        at = self.nodes.at
        if len(some) == 1:
            return np.abs(at - at[some])
        hull = shapely.MultiPoint(arrays.as_pairs(at[some])).convex_hull
        return np.asarray(shapely.distance(hull, shapely.points(arrays.as_pairs(at))))

    def is_tangent(self, node: Ints, line: Points, length: Floats) -> Bools:
        """Returns whether each line leaves its node along the outline there, and not into it."""
        aside = (line * self.tangent[node]).imag
        is_outside = aside >= -self.inwards[node] * length - MARGIN
        return np.asarray(is_outside & (aside <= self.outwards[node] * length + _SHORT))


def _add_reverses(links: Links) -> Links:
    return Links.joined([links, Links(links.end, links.start, links.toll, -links.steps)])


class Search:
    """The `cost` to each node that is on a way of no more than `bound`, or than the best and `slack`.

    `to_go` is never more than what is left from each node. A stop that is reached on foot leads only through its gate,
    since no cheapest way bends in the open.
    """

    def __init__(
        self, graph: Graph, starts: Ints, is_end: Bools, to_go: Floats, bound: float, slack: float = 0.0
    ) -> None:
        self.graph, self.to_go, self.bound = graph, to_go, min(bound, 1e99)
        nodes, gates = graph.nodes, graph.gates
        self.cost = np.full(len(nodes), np.inf)
        self.last, self.link = np.full((2, len(nodes)), -1)
        self._on_foot = np.where((nodes.vertex >= 0) | is_end, to_go, np.inf)
        np.minimum.at(self._on_foot, gates.start, gates.toll + to_go[gates.end])
        self._least = graph.measure_from_hull(starts) + self._on_foot
        self._targets = nodes.region.argsort(kind="stable")

        self.cost[starts], self._is_open, ends = 0, arrays.mark_rows(starts, len(nodes)), np.flatnonzero(is_end)
        while True:
            self.bound = min(self.bound, self.cost[ends].min(initial=np.inf) + slack)
            waiting = np.flatnonzero(self._is_open)
            total = self.cost[waiting] + to_go[waiting]
            if total.min(initial=np.inf) > self.bound:
                break
            batch = waiting[total <= min(self.bound, np.partition(total, most := min(_AT_ONCE, len(total) - 1))[most])]
            self._is_open[batch] = False
            self._follow_links(np.concatenate([batch, *self._walk_from(batch)]))
        self.best = int(ends[self.cost[ends].argmin()]) if np.isfinite(self.cost[ends]).any() else None

    def _walk_from(self, batch: Ints) -> Iterator[Ints]:
        """Yields the nodes to which a straight line from any of these is the cheapest way so far."""
        graph, nodes = self.graph, self.graph.nodes
        # No line from these can help a node that is already on a cheaper way than any of them.
        is_open = self.cost + self.to_go > (self.cost[batch] + self.to_go[batch]).min()
        targets = self._targets[(is_open & (self._least <= self.bound))[self._targets]]
        first, stop = (nodes.region[targets].searchsorted(nodes.region[batch], side) for side in ("left", "right"))
        for some in arrays.split_into_batches(stop - first, BATCH):
            row, target = arrays.expand_ranges(first[some], stop[some])
            start, end = batch[some][row], targets[target]
            most = np.minimum(self.cost - HAIR, self.bound - self._on_foot)
            start, end, cost = self._choose_lines(start, end, nodes.at, most)
            rows = graph.is_tangent(end, line := nodes.at[start] - nodes.at[end], np.abs(line))
            start, end, cost = self._keep_cheapest_clear(start[rows], end[rows], cost[rows], nodes.at)
            self.cost[end], self.last[end], self.link[end], self._is_open[end] = cost, start, -1, nodes.vertex[end] >= 0
            yield end

    def _choose_lines(self, start: Ints, end: Ints, ends_at: Points, most: Floats) -> tuple[Ints, Ints, Floats]:
        """Returns those of these lines that leave their nodes well and cost at most so much, with their costs."""
        graph = self.graph
        length = np.abs(line := ends_at[end] - graph.nodes.at[start])
        cost = self.cost[start] + length * graph.regions.cost[graph.nodes.region[start]]
        rows = np.flatnonzero(cost <= most[end])
        rows = rows[graph.is_tangent(start[rows], line[rows], length[rows])]
        return start[rows], end[rows], cost[rows]

    def _keep_cheapest_clear(self, start: Ints, end: Ints, cost: Floats, ends_at: Points) -> tuple[Ints, Ints, Floats]:
        """Returns the cheapest line to each end that is clear. The cheapest of all usually is, and spares the rest."""
        nodes, left, is_clear = self.graph.nodes, np.arange(len(end)), np.zeros(len(end), bool)
        least, found = np.full((2, len(ends_at)), np.inf)
        np.minimum.at(least, end, cost)
        for dearer in _ROUNDS if len(end) > 100 else _ROUNDS[-1:]:
            is_tried = cost[left] <= least[end[left]] + dearer
            rows, left = left[is_tried], left[~is_tried]
            tried = nodes[start[rows]]
            rows = rows[self.graph.regions.is_clear(tried.region, tried.at, ends_at[end[rows]])]
            is_clear[rows] = True
            np.minimum.at(found, end[rows], cost[rows])
            if not len(left := left[np.isinf(found[end[left]])]):
                break
        is_clear &= cost == found[end]
        return start[is_clear], end[is_clear], cost[is_clear]

    def _follow_links(self, batch: Ints) -> None:
        links, first = self.graph.links, self.graph.first_link
        link = arrays.expand_ranges(first[batch], first[batch + 1])[1]
        cost, end = self.cost[links.start[link]] + links.toll[link], links.end[link]
        rows = np.flatnonzero((cost < self.cost[end] - HAIR) & (cost + self.to_go[end] <= self.bound))
        np.minimum.at(self.cost, end[rows], cost[rows])
        link = link[rows[cost[rows] == self.cost[end[rows]]]]
        end = links.end[link]
        self.last[end], self.link[end], self._is_open[end] = links.start[link], link, True

    def measure_costs_to(self, points: Points, feet: Floats) -> Floats:
        """Returns the cost of walking on to each point, with its feet so high; infinite if that is beyond the bound."""
        nodes, regions = self.graph.nodes, self.graph.regions
        point, region = regions.locate(points)
        is_level = np.abs(regions.height[region] - feet[point]) <= LENGTH
        point, region, found = point[is_level], region[is_level], np.full(len(points), np.inf)
        starts = np.flatnonzero(np.isfinite(self.cost) & ((nodes.vertex >= 0) | (self.link >= 0) | (self.last < 0)))
        starts = starts[nodes.region[starts].argsort(kind="stable")]
        first, stop = (nodes.region[starts].searchsorted(region, side) for side in ("left", "right"))
        for some in arrays.split_into_batches(stop - first, BATCH):
            row, start = arrays.expand_ranges(first[some], stop[some])
            lines = self._choose_lines(starts[start], point[some][row], points, np.minimum(found, self.bound))
            _, end, cost = self._keep_cheapest_clear(*lines, points)
            found[end] = cost
        return found

    def list_trail(self) -> list[int]:
        """Returns the nodes of the best way, from its start."""
        assert self.best is not None
        trail = [self.best]
        while (last := int(self.last[trail[-1]])) >= 0:
            trail.append(last)
        return trail[::-1]

    def trace_step(self, node: int) -> Points:
        """Returns the points that lead to this node from the last one, which is not among them."""
        nodes, every, link = self.graph.nodes, self.graph.regions.vertices, self.link[node]
        if link < 0 or not (steps := self.graph.links.steps[link]):
            return nodes.at[[node]]
        vertex = nodes.vertex[self.last[node]]
        passed = vertex + np.sign(steps) * np.arange(1, abs(steps) + 1)
        return np.asarray(every.at[every.first[vertex] + (passed - every.first[vertex]) % every.count[vertex]])
