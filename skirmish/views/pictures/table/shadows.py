"""Where lines from the attacker stop. These shapes illustrate a ruling, and never decide one."""

import math
from collections.abc import Iterable

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.shapes import Disc, Footprint, Point, Shape, bearing, step
from skirmish.geometry.tolerances import WOODS_DEPTH
from skirmish.table.sight import WOODS_LIMIT
from skirmish.views.pictures.canvas import fine_outline, ground_in

Angles = NDArray[np.float64]
Coordinates = NDArray[np.float64]

_RAYS_AT_ONCE = 32  # each is held against every side of the woods


def near_side(eye: Point, body: Footprint, first: float, last: float) -> Coordinates:
    """Points along the side of the body that faces the eye, from one angle to another."""
    # Closer together at the ends, where the outline runs away from the eye.
    angles = first + (last - first) * (1 - np.cos(np.linspace(0, math.pi, 49))) / 2
    if isinstance(body, Disc):
        apart, turns = math.dist(eye, body.centre), angles - bearing(eye, body.centre)
        lengths = apart * np.cos(turns) - np.sqrt(np.maximum(0, body.radius**2 - (apart * np.sin(turns)) ** 2))
    else:
        corners = first + (np.array([bearing(eye, corner) for corner in body.corners]) - first) % math.tau
        angles = np.sort(np.concatenate([[first, last], corners[corners < last]]))
        lengths = np.array([_to_hull(eye, angle, body.core) for angle in angles])
    return np.asarray(eye + _ways(angles) * lengths[:, None])


def _to_hull(eye: Point, angle: float, hull: shapely.Polygon) -> float:
    """A line that grazes a corner may miss it by rounding, and then ends at its nearest point."""
    start = shapely.Point(eye)
    ray = shapely.LineString([eye, step(eye, angle, start.distance(hull) + hull.length)])
    met = ray.intersection(hull)
    return ray.project(shapely.get_point(shapely.shortest_line(ray, hull), 0)) if met.is_empty else start.distance(met)


def wedge(eye: Point, side: Coordinates) -> BaseGeometry:
    """All the lines from the eye to these points; a line, if they are one."""
    shape = shapely.Polygon([eye, *side])
    return shape if shape.is_valid and shape.area else shapely.LineString([eye, side[len(side) // 2]])


def viewpoints(footprint: Footprint, towards: Point) -> list[Point]:
    """Points round a footprint, with those that see farthest round either side of something in that direction."""
    if not isinstance(footprint, Disc):
        return [footprint.centre, *map(tuple, shapely.get_coordinates(footprint.core.segmentize(footprint.length / 3)))]
    angles = bearing(footprint.centre, towards) + np.linspace(0, math.tau, 16, endpoint=False)
    return [footprint.centre, *(step(footprint.centre, angle, footprint.radius) for angle in angles)]


def behind(eye: Point, shapes: Iterable[Shape], reach: float) -> BaseGeometry:
    """The ground that these shapes hide from the eye, themselves included, to at least `reach` from it."""
    parts: list[BaseGeometry] = []
    for shape in shapes:
        edges = _edges(eye, shape) - eye
        edges = edges[np.linalg.norm(edges, axis=2).all(axis=1)]
        lengths = np.linalg.norm(edges, axis=2, keepdims=True)
        ways = edges / lengths
        # An edge may fill nearly half the view, so its shadow's far side is bent round in two halves.
        halfway = ways.sum(axis=1, keepdims=True)
        spread = np.linalg.norm(halfway, axis=2, keepdims=True)
        ways = np.concatenate([ways[:, 1:], halfway / np.where(spread, spread, 1), ways[:, :1]], axis=1)
        far = ways * 1.5 * max(reach, lengths.max())
        strips = np.asarray(shapely.polygons(np.concatenate([edges, far], axis=1) + eye))
        parts += [fine_outline(shape), *strips[shapely.is_valid(strips)]]
    return ground_in(*parts)


def _edges(eye: Point, shape: Shape) -> Coordinates:
    """Lines that cast the same shadow as the shape: its sides, or for a circle the chord between its tangents."""
    if isinstance(shape, Disc):
        turn = math.acos(shape.radius / max(shape.radius, math.dist(eye, shape.centre)))
        return np.array(
            [[step(shape.centre, bearing(shape.centre, eye) + side, shape.radius) for side in (-turn, turn)]]
        )
    return _sides(shape.core)


def _sides(ground: BaseGeometry) -> Coordinates:
    rings = map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(ground)))
    return np.concatenate([np.stack([ring[:-1], ring[1:]], axis=1) for ring in rings])


def beyond_woods(eye: Point, woods: BaseGeometry, angles: Angles, reach: float) -> BaseGeometry:
    """The ground beyond the limit's depth of woods, from lines at these angles."""
    ways = _ways(angles)
    far = eye + ways * reach
    sides = _sides(woods) - eye
    stops = np.concatenate([_limits(sides, some) for some in np.array_split(ways, 1 + len(ways) // _RAYS_AT_ONCE)])
    stopped = np.flatnonzero(stops < reach)
    runs = np.split(stopped, np.flatnonzero(np.diff(stopped) > 1) + 1)
    near = eye + ways * np.minimum(stops, reach)[:, None]
    shades = [shapely.Polygon([*near[run], *far[run[::-1]]]) for run in runs if len(run) > 1]
    return ground_in(*shades)


def _limits(sides: Coordinates, ways: Coordinates) -> NDArray[np.float64]:
    """How far from the origin each line has been through as much woods as blocks it."""
    # How far each end of each side is to the left of each line. A whole line crosses an even number of sides.
    across = ways[:, 0, None, None] * sides[..., 1] - ways[:, 1, None, None] * sides[..., 0]
    line, side = np.nonzero((across[..., 0] > 0) != (across[..., 1] > 0))
    (first, last), ends = across[line, side].T, (sides[side] * ways[line, None]).sum(axis=2).T
    along = np.maximum(0, (ends[1] * first - ends[0] * last) / (first - last))
    order = np.lexsort((along, line))
    line, entry, leaving = line[order][::2], along[order][::2], along[order][1::2]
    before = np.cumsum(leaving - entry) - (leaving - entry)
    left = WOODS_LIMIT - (before - before[np.searchsorted(line, line)])
    blocks = leaving - entry >= left - WOODS_DEPTH
    limits = np.full(len(ways), math.inf)
    np.minimum.at(limits, line[blocks], (entry + np.maximum(left, 0))[blocks])
    return limits


def _ways(angles: Angles) -> Coordinates:
    return np.column_stack([np.cos(angles), np.sin(angles)])
