"""Shapes, one at a time. Each is a shapely `core` grown by a `radius`, so that circles stay true."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import shapely

Point = tuple[float, float]


@dataclass(frozen=True)
class Disc:
    """A true circle, or a point when it has no radius."""

    centre: Point
    radius: float = 0.0

    @property
    def area(self) -> float:
        return math.pi * self.radius**2

    @cached_property
    def core(self) -> shapely.Point:
        return shapely.Point(self.centre)

    def moved_to(self, centre: Point) -> Self:
        return replace(self, centre=centre)

    def rim_distance(self, angle: float) -> float:
        """How far the outline is from the centre, at this angle in radians."""
        return self.radius


@dataclass(frozen=True)
class Hull:
    """A rectangle with its length along `facing`, in degrees."""

    centre: Point
    length: float
    width: float
    facing: float

    @property
    def radius(self) -> float:
        return 0.0

    @property
    def area(self) -> float:
        return self.length * self.width

    @cached_property
    def core(self) -> shapely.Polygon:
        return shapely.Polygon(self.corners)

    @property
    def corners(self) -> list[Point]:
        """Counter-clockwise from the front left."""
        cos, sin = math.cos(math.radians(self.facing)), math.sin(math.radians(self.facing))
        (x, y), ahead, aside = self.centre, self.length / 2, self.width / 2
        offsets = ((ahead, aside), (-ahead, aside), (-ahead, -aside), (ahead, -aside))
        return [(x + a * cos - b * sin, y + a * sin + b * cos) for a, b in offsets]

    def moved_to(self, centre: Point) -> Self:
        return replace(self, centre=centre)

    def rim_distance(self, angle: float) -> float:
        """How far the outline is from the centre, at this angle in radians."""
        turn = angle - math.radians(self.facing)
        return 0.5 / max(abs(math.cos(turn)) / self.length, abs(math.sin(turn)) / self.width)


@dataclass(frozen=True)
class Patch:
    """Ground with straight edges. It may have holes, or several parts, and must be valid."""

    core: shapely.Polygon | shapely.MultiPolygon

    @property
    def radius(self) -> float:
        return 0.0

    @property
    def area(self) -> float:
        return self.core.area

    @cached_property
    def edge(self) -> shapely.Geometry:
        """The outline, indexed so that its nearest point is found without visiting every corner."""
        edge = self.core.boundary
        shapely.prepare(edge)
        return edge


Footprint = Disc | Hull
Shape = Disc | Hull | Patch


def gap(first: Shape, second: Shape) -> float:
    """The distance from edge to edge, which is 0 for shapes that meet."""
    if isinstance(first, Disc) and isinstance(second, Disc):
        apart = math.dist(first.centre, second.centre)
    else:
        apart = first.core.distance(second.core)
    return max(0.0, apart - first.radius - second.radius)


def shortest_line(first: Shape, second: Shape) -> tuple[Point, Point]:
    """The nearest points of two shapes. They are one point when the shapes meet."""
    (ax, ay), (bx, by) = shapely.shortest_line(first.core, second.core).coords
    apart = math.hypot(bx - ax, by - ay)
    if apart == 0:
        return (ax, ay), (ax, ay)
    start = min(first.radius / apart, 1.0)
    end = max(1 - second.radius / apart, start)
    return (ax + (bx - ax) * start, ay + (by - ay) * start), (ax + (bx - ax) * end, ay + (by - ay) * end)


def bearing(start: Point, end: Point) -> float:
    """Radians counter-clockwise from +x."""
    return math.atan2(end[1] - start[1], end[0] - start[0])


def step(start: Point, angle: float, distance: float) -> Point:
    return start[0] + distance * math.cos(angle), start[1] + distance * math.sin(angle)
