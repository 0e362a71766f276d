"""How a footprint runs into another shape: how deep, whether it is cut through, and the way out."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from skirmish.geometry.shapes import Disc, Footprint, Hull, Point, Shape, bearing, shortest_line, step
from skirmish.geometry.tolerances import LENGTH

Outline = shapely.Polygon | shapely.MultiPolygon


def overlap(footprint: Footprint, other: Shape) -> float:
    """How deep one reaches into the other, which is 0 for shapes that touch or are apart."""
    if not isinstance(footprint, Hull) or other.is_round:
        return _overlap_with_disc(*((footprint, other) if footprint.is_round else (other, footprint)))
    return _hulls_overlap(footprint, other) if isinstance(other, Hull) else _hull_overlap(footprint, other)


def _overlap_with_disc(disc: Shape, other: Shape) -> float:
    if other.is_round:
        return max(0.0, disc.radius + other.radius - abs(disc.hub - other.hub))
    edge = other.edge
    if not shapely.dwithin(other.core, disc.core, max(0.0, disc.radius - LENGTH)):
        return 0.0
    from_edge: float = shapely.shortest_line(edge, disc.core).length
    return max(0.0, disc.radius + (from_edge if other.core.contains(disc.core) else -from_edge))


def _hulls_overlap(first: Hull, second: Hull) -> float:
    """The least push that parts two rectangles is square to a side of one of them."""

    def reach(hull: Hull, axis: float) -> float:
        turn = math.radians(hull.facing - axis)
        return (hull.length * abs(math.cos(turn)) + hull.width * abs(math.sin(turn))) / 2

    apart, towards = math.dist(first.centre, second.centre), bearing(first.centre, second.centre)
    axes = (first.facing, first.facing + 90, second.facing, second.facing + 90)
    pushes = (reach(first, a) + reach(second, a) - apart * abs(math.cos(towards - math.radians(a))) for a in axes)
    return max(0.0, min(pushes))


def _hull_overlap(hull: Hull, patch: Shape) -> float:
    """The deeper of the outline's reach into the hull, and a corner's reach into the outline."""
    outline = patch.core

    def reaches(depth: float) -> bool:
        return outline.intersects(Hull(hull.centre, hull.length - 2 * depth, hull.width - 2 * depth, hull.facing).core)

    shapely.prepare(outline)
    if not outline.intersects(hull.core):
        return 0.0
    shallow, deep = 0.0, min(hull.length, hull.width) / 2 if reaches(LENGTH) else 0.0
    while deep - shallow > LENGTH:
        middle = (shallow + deep) / 2
        shallow, deep = (middle, deep) if reaches(middle) else (shallow, middle)
    return max([shallow, *(_overlap_with_disc(Disc(corner), patch) for corner in hull.corners)])


def cuts_in_two(footprint: Footprint, outlines: Sequence[Outline]) -> bool:
    """Whether the outlines, between them, leave the footprint in more than one part."""
    cutter = shapely.union_all(shapely.intersection(outlines, _surroundings(footprint, 1.0)))
    whole = footprint.core if isinstance(footprint, Hull) else _stand_in(footprint, cutter)
    return bool((shapely.area(shapely.get_parts(whole.difference(cutter))) > LENGTH**2).sum() > 1)


def _stand_in(disc: Disc, cutter: shapely.Geometry) -> shapely.Polygon:
    """A polygon that the cutter divides just as it does the circle, having a corner wherever the two could differ."""
    starts, ends = (points - disc.centre for points in _edges(cutter))
    normals = np.arctan2(*(ends - starts).T[::-1]) + math.pi / 2
    reaches = starts[:, 0] * np.cos(normals) + starts[:, 1] * np.sin(normals)
    spreads = np.arccos(np.clip(reaches / disc.radius, -1, 1))
    corners, rim = np.arctan2(*starts.T[::-1]), np.linspace(0, math.tau, 16, endpoint=False)
    angles = np.concatenate([rim, corners, normals, normals + math.pi, normals + spreads, normals - spreads])
    angles = np.unique(np.round(angles % math.tau / LENGTH)) * LENGTH
    return shapely.Polygon(disc.centre + disc.radius * np.column_stack([np.cos(angles), np.sin(angles)]))


def _edges(outline: shapely.Geometry) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    points, ring = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(outline)), return_index=True)
    joined = ring[:-1] == ring[1:]
    return points[:-1][joined], points[1:][joined]


def _surroundings(footprint: Footprint, margin: float) -> shapely.Polygon:
    left, bottom, right, top = footprint.bounds
    return shapely.box(left - margin, bottom - margin, right + margin, top + margin)


def runs_through(start: Point, end: Point, shape: Shape) -> bool:
    """Whether the line between two points enters the shape, and does more than touch it."""
    line = shapely.LineString([start, end])
    if shape.is_round:
        return line.distance(shape.core) < shape.radius - LENGTH
    return shape.core.intersects(line) and shape.core.intersection(line).length > LENGTH


def way_out(footprint: Footprint, other: Shape, within: float) -> Point | None:
    """The nearest centre at which an overlapping footprint only touches `other`; None if it is beyond `within`."""
    centre: Point | None
    if isinstance(footprint, Hull) and isinstance(other, Disc):
        pushed = way_out(other, footprint, within)
        centre = pushed and step(footprint.centre, bearing(pushed, other.centre), math.dist(pushed, other.centre))
    elif isinstance(other, Disc):
        centre = step(other.centre, bearing(other.centre, footprint.centre), footprint.radius + other.radius)
    else:
        centre = _way_out_of(other, footprint, within)
    return centre if centre and math.dist(centre, footprint.centre) <= within + LENGTH else None


def _way_out_of(other: Shape, footprint: Footprint, within: float) -> Point | None:
    if isinstance(footprint, Disc) and not other.core.intersects(footprint.core):
        pushed = _pushed_clear(footprint, other)
        if overlap(pushed, other) <= LENGTH:
            return pushed.centre
    # The centres at which the two overlap make a region, and the way out is to its edge.
    nearby = other.core.intersection(_surroundings(footprint, 2 * within))
    region: shapely.Geometry
    if isinstance(footprint, Disc):
        region = nearby.buffer(footprint.radius, quad_segs=256)
    else:
        corners = np.array(footprint.corners) - footprint.centre
        swept = np.concatenate([points[:, None] + corners for points in _edges(nearby)], axis=1)
        region = shapely.union_all([nearby, *(shapely.MultiPoint(edge).convex_hull for edge in swept)])
    x, y = shapely.shortest_line(shapely.Point(footprint.centre), region.boundary).coords[1]
    if math.dist((x, y), footprint.centre) > within + LENGTH:
        return None
    return _pushed_clear(footprint.moved_to((x, y)), other).centre if isinstance(footprint, Disc) else (x, y)


def _pushed_clear(disc: Disc, other: Shape) -> Disc:
    nearest = shortest_line(Disc(disc.centre), other)[1]
    return disc.moved_to(step(nearest, bearing(nearest, disc.centre), disc.radius))
