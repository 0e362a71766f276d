"""Why there is no way: what seals the start from the goal, and the gap that comes nearest to letting it through."""

from typing import Any, NamedTuple

import numpy as np
import shapely

from skirmish.geometry.arrays import Points, as_pairs
from skirmish.geometry.pathfinding.obstacles import ObstacleCourse
from skirmish.geometry.shapes import Point, Shape, as_points
from skirmish.geometry.tolerances import STRAY

_SIDES = 24  # to a quarter circle
_PRECISION = 0.002  # of the clearance that just gets through


class Chokepoint(NamedTuple):
    """The gap between two of the course's shapes, or with None, between one and its bounds."""

    between: tuple[int, int | None]
    ends: tuple[Point, Point]
    too_narrow_by: float


def find_chokepoint(
    course: ObstacleCourse, start: Points, heights: list[float], goal: Shape, reach: float
) -> Chokepoint | None:
    """Returns the gap among what is in the way at all these heights; None if that never seals it, or always would."""
    rows = np.flatnonzero(np.all([course.is_in_the_way(it, it) for it in heights], axis=0))
    course = course[rows]
    sealed, passable = 0.0, float(course.clearance.max(initial=0)) - 2 * _PRECISION
    here, way = _find_reachable(course, start, goal, reach, sealed)
    if way is not None or (way := _find_reachable(course, start, goal, reach, passable)[1]) is None:
        return None
    while passable - sealed > _PRECISION:
        less = (sealed + passable) / 2
        here_then, way_then = _find_reachable(course, start, goal, reach, less)
        if way_then is None:
            sealed, here = less, here_then
        else:
            passable, way = less, way_then
    # Of the room that opens up, the largest part is beyond the gap, and is joined on only there.
    beyond = shapely.get_parts(way.difference(here.buffer(4 * _PRECISION)))
    beyond = max(beyond[shapely.dwithin(beyond, goal.core, goal.radius + reach + STRAY)], key=shapely.area, default=way)
    at = shapely.get_point(shapely.shortest_line(beyond, here), 0)
    return _measure_gap(course, rows, at, float(course.clearance.max()) - passable)


def _find_reachable(course: ObstacleCourse, start: Points, goal: Shape, reach: float, less: float) -> tuple[Any, Any]:
    """Returns the ground that it can get to with clearances that are `less`, and that again if the goal is on it."""
    here, shapes = shapely.MultiPoint(as_pairs(start)), course.shapes
    reaches = (shapes.radius + course.clearance - less - STRAY).clip(STRAY)
    blocked = shapely.union_all(shapely.buffer(shapes.core, reaches, quad_segs=_SIDES))
    spare = 1 + reach + goal.radius
    everything = shapely.union_all([blocked.envelope, here, goal.core.envelope]).envelope.buffer(spare)
    ground = shapely.box(*course.bounds).buffer(less + STRAY, join_style="mitre") if course.bounds else everything
    parts = shapely.get_parts(ground.difference(blocked))
    ours = shapely.union_all(parts[shapely.dwithin(parts, here, STRAY)])
    return ours, ours if shapely.dwithin(ours, goal.core, goal.radius + reach + STRAY) else None


def _measure_gap(course: ObstacleCourse, rows: Any, at: Any, clearance: float) -> Chokepoint | None:
    """Returns the gap from the nearest thing to a point in it, to the nearest on its other side."""
    margin = float(course.clearance.max())
    edge = [shapely.box(*course.bounds).buffer(margin, join_style="mitre").boundary] if course.bounds else []
    cores, radii = np.array([*course.shapes.core, *edge], object), np.append(course.shapes.radius, [0] * len(edge))
    around = shapely.buffer(at, radii + clearance + 0.1)
    parts, shape = shapely.get_parts(shapely.intersection(cores, around), return_index=True)
    parts, shape = parts[~shapely.is_empty(parts)], shape[~shapely.is_empty(parts)]
    towards = np.diff(shapely.get_coordinates(shapely.shortest_line(at, parts)).view(complex).reshape(-1, 2))[:, 0]
    order = np.argsort(np.abs(towards) - radii[shape]).tolist()
    second = next((it for it in order if (towards[it] * towards[order[0]].conjugate()).real < 0), None)
    if second is None:
        return None
    pair = sorted([order[0], second], key=lambda it: shape[it])
    first, last = as_points(shapely.shortest_line(*parts[pair])).tolist()
    across = (last - first) / abs(last - first)
    first, last = first + across * radii[shape[pair[0]]], last - across * radii[shape[pair[1]]]
    needed = np.append(course.clearance, margin)[shape[pair]].sum()
    one, other = shape[pair].tolist()
    between = int(rows[one]), int(rows[other]) if other < len(rows) else None
    return Chokepoint(between, ((first.real, first.imag), (last.real, last.imag)), float(needed - abs(last - first)))
