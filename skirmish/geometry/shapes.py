"""Shapes. Each is a shapely `core` grown by a `radius`, so that circles stay true.

`Shapes` holds many under the same names, so one function measures one couple or a million.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Protocol, Self, cast, overload

import numpy as np
import shapely
from numpy.typing import NDArray

from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, bottom, right, top


@dataclass(frozen=True)
class Disc:
    """A true circle, or a point when it has no radius."""

    centre: Point
    radius: float = 0.0
    is_round: ClassVar[bool] = True

    @property
    def area(self) -> float:
        return math.pi * self.radius**2

    @property
    def reach(self) -> float:
        """From the centre to the farthest point."""
        return self.radius

    @property
    def bounds(self) -> Box:
        (x, y), radius = self.centre, self.radius
        return x - radius, y - radius, x + radius, y + radius

    @property
    def hub(self) -> complex:
        """The centre of a round shape, which spares making its core. Any other shape's is not a number."""
        return complex(*self.centre)

    @cached_property
    def core(self) -> shapely.Point:
        return shapely.Point(self.centre)

    @property
    def edge(self) -> shapely.Geometry:
        return self.core

    def moved_to(self, centre: Point, facing: float | None = None) -> Self:
        return type(self)(centre, self.radius)

    def rim_distance(self, angle: float) -> float:
        """How far the outline is from the centre, at this angle in radians."""
        return self.radius


class _Angular:
    """What shapes with straight edges share."""

    is_round: ClassVar[bool] = False
    radius: ClassVar[float] = 0.0
    hub: ClassVar[complex] = complex(math.nan)
    core: Any

    @cached_property
    def edge(self) -> shapely.Geometry:
        """The core's outline, indexed so that its nearest point is found without visiting every corner."""
        edge: shapely.Geometry = self.core.boundary
        shapely.prepare([edge, self.core])
        return edge


@dataclass(frozen=True)
class Hull(_Angular):
    """A rectangle with its length along `facing`, in degrees."""

    centre: Point
    length: float
    width: float
    facing: float

    @property
    def area(self) -> float:
        return self.length * self.width

    @property
    def reach(self) -> float:
        return math.hypot(self.length, self.width) / 2

    @property
    def bounds(self) -> Box:
        xs, ys = zip(*self.corners, strict=True)
        return min(xs), min(ys), max(xs), max(ys)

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

    def moved_to(self, centre: Point, facing: float | None = None) -> Self:
        return type(self)(centre, self.length, self.width, self.facing if facing is None else facing)

    def rim_distance(self, angle: float) -> float:
        turn = angle - math.radians(self.facing)
        return 0.5 / max(abs(math.cos(turn)) / self.length, abs(math.sin(turn)) / self.width)


@dataclass(frozen=True)
class Patch(_Angular):
    """Ground with straight edges. It may have holes, or several parts, and must be valid."""

    core: shapely.Polygon | shapely.MultiPolygon

    @property
    def area(self) -> float:
        return self.core.area

    @cached_property
    def bounds(self) -> Box:
        return self.core.bounds


Footprint = Disc | Hull
Shape = Disc | Hull | Patch


class Prism(Protocol):
    """A shape between two heights, either of which may be endless."""

    @property
    def shape(self) -> Shape: ...
    @property
    def bottom(self) -> float: ...
    @property
    def top(self) -> float: ...


class Upright(NamedTuple):
    """The plainest prism."""

    shape: Shape
    bottom: float = -math.inf
    top: float = math.inf


class Shapes(Rows):
    """Many shapes. `bounds` has a row for each."""

    core: NDArray[np.object_]
    radius: Floats
    hub: Points
    bounds: Floats

    @classmethod
    def of(cls, shapes: Sequence[Shape]) -> Self:
        hub = np.array([shape.hub for shape in shapes], complex)
        core = np.array([None if shape.is_round else shape.core for shape in shapes], object)
        if len(discs := np.flatnonzero(~np.isnan(hub))):
            core[discs] = shapely.points(hub[discs].view(float).reshape(-1, 2))
        radius = np.array([shape.radius for shape in shapes], float)
        return cls(core, radius, hub, shapely.bounds(core) + radius[:, None] * (-1, -1, 1, 1))

    @classmethod
    def discs(cls, centres: Points, radius: float = 0.0) -> Self:
        core = np.asarray(shapely.points(centres.real, centres.imag), object)
        return cls(core, np.full(len(core), radius), centres, shapely.bounds(core) + radius * np.array([-1, -1, 1, 1]))

    @classmethod
    def angular(cls, cores: NDArray[np.object_]) -> Self:
        return cls(cores, np.zeros(len(cores)), np.full(len(cores), complex(math.nan)), shapely.bounds(cores))

    def shrunk(self, by: float) -> Self:
        """The round ones are smaller by so much."""
        return replace(self, radius=np.maximum(self.radius - by, 0))

    @property
    def is_round(self) -> Bools:
        return ~np.isnan(self.hub)


@overload
def gap(first: Shape, second: Shape) -> float: ...
@overload
def gap(first: Shapes, second: Shape | Shapes) -> Floats: ...
def gap(first: Shape | Shapes, second: Shape | Shapes) -> float | Floats:
    """The distance from edge to edge, which is 0 for shapes that meet. Many are taken row by row."""
    apart = np.asarray(abs(first.hub - second.hub))
    if (angular := np.isnan(apart)).any():
        shapely.distance(first.core, second.core, where=angular, out=apart)
    gaps = np.maximum(apart - first.radius - second.radius, 0)
    return gaps if gaps.ndim else float(gaps)


@overload
def within(first: Shape, second: Shape, distance: float) -> bool: ...
@overload
def within(first: Shapes, second: Shape | Shapes, distance: float) -> Bools: ...
def within(first: Shape | Shapes, second: Shape | Shapes, distance: float) -> bool | Bools:
    """Whether their gap is no wider than this, without visiting every corner of the first."""
    apart, reach = np.asarray(abs(first.hub - second.hub)), cast("Any", distance + first.radius + second.radius)
    near = np.asarray(apart <= reach)
    if (angular := np.isnan(apart)).any():
        shapely.prepare(first.core)
        shapely.dwithin(first.core, second.core, reach, where=angular, out=near)
    return near if near.ndim else bool(near)


class Index:
    """Finds which of some shapes are near others, without trying them all."""

    def __init__(self, shapes: Shapes) -> None:
        self.shapes = shapes
        self._sides = (shapes.bounds * (1, 1, -1, -1)).T.copy()

    @cached_property
    def _boxes(self) -> shapely.STRtree:
        return shapely.STRtree(np.asarray(shapely.box(*self.shapes.bounds.T)))

    def near(self, box: Box, margin: float) -> list[int]:
        """Those whose bounds come this near to the box, in order. It costs a few microseconds."""
        left, bottom, right, top = box
        limits = np.array((right + margin, top + margin, margin - left, margin - bottom))
        found: list[int] = np.logical_and.reduce(self._sides <= limits[:, None]).nonzero()[0].tolist()
        return found

    def within(self, others: Shapes, distance: float) -> tuple[Ints, Ints]:
        """Each of the others, with each shape that is no farther from it than this, in order."""
        found = self._boxes.query(shapely.box(*(others.bounds + np.array([-2, -2, 2, 2]) * distance).T))
        other, shape = found[:, np.lexsort(found[::-1])]
        close = within(self.shapes[shape], others[other], distance)
        return other[close], shape[close]


def extent(shapes: Iterable[Shape]) -> Box:
    wests, souths, easts, norths = zip(*(shape.bounds for shape in shapes), strict=True)
    return min(wests), min(souths), max(easts), max(norths)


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
