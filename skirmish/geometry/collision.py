"""How a footprint runs into another shape: how deep, whether it is cut through, and the way out."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from skirmish.geometry.arrays import Floats, as_pairs, unit
from skirmish.geometry.shapes import Disc, Footprint, Point, Shape, bearing, list_edges, shortest_line, step
from skirmish.geometry.tolerances import LENGTH


def measure_overlap(footprint: Footprint, other: Shape) -> float:
    """Returns how deep one reaches into the other, which is 0 for shapes that touch or are apart."""
    if footprint.is_round or other.is_round:
        return _measure_overlap_with_disc(*((footprint, other) if footprint.is_round else (other, footprint)))
    if isinstance(other, Footprint):
        return _measure_convex_overlap(footprint, other)
    return _measure_overlap_with_patch(footprint, other)


def _measure_overlap_with_disc(disc: Shape, other: Shape) -> float:
    if other.is_round:
        return max(0.0, disc.radius + other.radius - abs(disc.hub - other.hub))
    edge = other.edge
    if not shapely.dwithin(other.core, disc.core, max(0.0, disc.radius - LENGTH)):
        return 0.0
    from_edge: float = shapely.shortest_line(edge, disc.core).length
    return max(0.0, disc.radius + (from_edge if other.core.contains(disc.core) else -from_edge))


def _measure_convex_overlap(first: Footprint, second: Footprint) -> float:
    """Returns the least push that parts two convex polygons, which is square to a side of one of them."""
    ours, theirs = (np.array(it.corners).view(complex) for it in (first, second))
    least = math.inf
    for corners, others in ((ours, theirs), (theirs, ours)):
        turns = unit(np.roll(corners, -1) - corners).conj()
        least = min(least, float(((others.T - corners) * turns).imag.max(axis=1).min()))
    return max(least, 0.0)


def _measure_overlap_with_patch(footprint: Footprint, patch: Shape) -> float:
    """Returns the deeper of the patch's reach into the footprint, and a corner's reach into the patch."""
    outline = patch.core

    def reaches(depth: float) -> bool:
        inner = replace(footprint, core_size=(footprint.length - 2 * depth, footprint.width - 2 * depth))
        return bool(outline.intersects(inner.core))

    shapely.prepare(outline)
    if not outline.intersects(footprint.core):
        return 0.0
    shallow, deep = 0.0, footprint.inradius if reaches(LENGTH) else 0.0
    while deep - shallow > LENGTH:
        middle = (shallow + deep) / 2
        shallow, deep = (middle, deep) if reaches(middle) else (shallow, middle)
    return max([shallow, *(_measure_overlap_with_disc(Disc(corner), patch) for corner in footprint.corners)])


def sweep_core(footprint: Footprint, ground: Any) -> Any:
    """Returns all that the footprint's core covers as its centre goes all over the ground: their Minkowski sum."""
    if footprint.is_round:
        return ground
    corners = np.array(footprint.corners) - footprint.centre
    edges = _list_edges(ground) if ground.area else [shapely.get_coordinates(ground)]
    clouds = shapely.multipoints(np.concatenate([points[:, None] + corners for points in edges], axis=1))
    return shapely.union_all([ground, *np.asarray(shapely.convex_hull(clouds))])


def cuts_in_two(footprint: Footprint, outlines: Sequence[shapely.Geometry]) -> bool:
    """Returns whether the outlines, between them, leave the footprint in more than one part."""
    cutter = shapely.union_all(shapely.intersection(outlines, _outline_surroundings(footprint, 1.0)))
    whole = _approximate_disc(footprint, cutter) if footprint.is_round else footprint.core
    return bool((shapely.area(shapely.get_parts(whole.difference(cutter))) > LENGTH**2).sum() > 1)


def _approximate_disc(disc: Footprint, cutter: shapely.Geometry) -> shapely.Polygon:
    """Returns a polygon that the cutter divides as it does the circle, with a corner wherever the two could differ."""
    starts, ends = (points - disc.centre for points in _list_edges(cutter))
    normals = np.arctan2(*(ends - starts).T[::-1]) + math.pi / 2
    reaches = starts[:, 0] * np.cos(normals) + starts[:, 1] * np.sin(normals)
    spreads = np.arccos(np.clip(reaches / disc.radius, -1, 1))
    corners, rim = np.arctan2(*starts.T[::-1]), np.linspace(0, math.tau, 16, endpoint=False)
    angles = np.concatenate([rim, corners, normals, normals + math.pi, normals + spreads, normals - spreads])
    angles = np.unique(np.round(angles % math.tau / LENGTH)) * LENGTH
    return shapely.Polygon(disc.centre + disc.radius * np.column_stack([np.cos(angles), np.sin(angles)]))


def _list_edges(outline: shapely.Geometry) -> list[Floats]:
    """Returns the starts and the ends, each with a row of x and y."""
    return [as_pairs(it) for it in list_edges(shapely.get_rings(shapely.get_parts(outline)))[:2]]


def _outline_surroundings(footprint: Footprint, margin: float) -> shapely.Polygon:
    left, bottom, right, top = footprint.bounds
    return shapely.box(left - margin, bottom - margin, right + margin, top + margin)


def runs_through(start: Point, end: Point, shape: Shape) -> bool:
    """Returns whether the line between two points enters the shape, and does more than touch it."""
    line = shapely.LineString([start, end])
    if shape.is_round:
        return line.distance(shape.core) < shape.radius - LENGTH
    return shape.core.intersects(line) and shape.core.intersection(line).length > LENGTH


def find_way_out(footprint: Footprint, other: Shape, within: float) -> Point | None:
    """Returns the nearest centre at which an overlapping footprint only touches `other`; None if beyond `within`."""
    centre: Point | None
    if not footprint.is_round and isinstance(other, Disc):
        pushed = find_way_out(other, footprint, within)
        centre = pushed and step(footprint.centre, bearing(pushed, other.centre), math.dist(pushed, other.centre))
    elif isinstance(other, Disc):
        centre = step(other.centre, bearing(other.centre, footprint.centre), footprint.radius + other.radius)
    else:
        centre = _find_way_out_of(other, footprint, within)
    return centre if centre and math.dist(centre, footprint.centre) <= within + LENGTH else None


def _find_way_out_of(other: Shape, footprint: Footprint, within: float) -> Point | None:
    if footprint.is_round and not other.core.intersects(footprint.core):
        pushed = _push_clear(footprint, other)
        if measure_overlap(pushed, other) <= LENGTH:
            return pushed.centre
    # The centres at which the two overlap make a region, and the way out is to its edge.
    nearby = other.core.intersection(_outline_surroundings(footprint, 2 * within))
    region = nearby.buffer(footprint.radius, quad_segs=256) if footprint.is_round else sweep_core(footprint, nearby)
    x, y = shapely.shortest_line(shapely.Point(footprint.centre), region.boundary).coords[1]
    if math.dist((x, y), footprint.centre) > within + LENGTH:
        return None
    return _push_clear(footprint.moved_to((x, y)), other).centre if footprint.is_round else (x, y)


def _push_clear(disc: Footprint, other: Shape) -> Footprint:
    nearest = shortest_line(Disc(disc.centre), other)[1]
    return disc.moved_to(step(nearest, bearing(nearest, disc.centre), disc.radius))
