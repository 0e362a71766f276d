"""Shapes. Each is a shapely `core` grown by a `radius`, so that circles stay true.

`Shapes` holds many under the same names, so one function measures one couple or a million.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, ClassVar, NamedTuple, Protocol, Self, cast, overload

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows, as_pairs
from skirmish.geometry.tolerances import HAIR, LENGTH, OVAL

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, bottom, right, top


@cache
def regular_polygon(sides: int) -> tuple[tuple[complex, ...], tuple[complex, ...]]:
    """Returns the corners and outward normals, counter-clockwise from +x, of the one that just holds a unit circle."""
    normals = np.exp(1j * math.tau * np.arange(sides) / sides)
    corners = normals * complex(1, math.tan(math.pi / sides))
    # Rounded, so that a square's are whole numbers.
    return tuple(corners.round(14).tolist()), tuple(normals.round(14).tolist())


class _Shape:
    """What all shapes share. One whose core is a point is round, and its `hub` spares making that core."""

    is_round: ClassVar[bool] = False
    core: Any

    @property
    def hub(self) -> complex:
        """The centre of a round shape. Any other shape's is not a number."""
        return complex(math.nan)

    @cached_property
    def edge(self) -> shapely.Geometry:
        """The core's outline, indexed so that its nearest point is found without visiting every corner."""
        edge: shapely.Geometry = self.core.boundary
        shapely.prepare([edge, self.core])
        return edge


@dataclass(frozen=True)
class Footprint(_Shape):
    """The ground that a model covers: a convex core, grown by a radius.

    The core is a regular polygon, stretched to a length along `facing`, in degrees, and to a width. Its `sides` are a
    multiple of 4. With none it is a point, and only then is there a radius.
    """

    centre: Point
    radius: float = 0.0
    core_size: Point = (0.0, 0.0)
    facing: float = 0.0
    sides: int = 0

    @staticmethod
    def rectangle(centre: Point, size: Point, facing: float) -> "Footprint":
        return Footprint(centre, 0.0, size, facing, 4)

    @staticmethod
    def oval(centre: Point, size: Point, facing: float) -> "Footprint":
        """Returns the polygon that just holds such an ellipse, with enough sides to stay within OVAL of it."""
        quarter = math.pi / 4 / math.acos(max(size) / (max(size) + 2 * OVAL))
        return Footprint(centre, 0.0, size, facing, 4 * max(math.ceil(quarter), 2))

    @property
    def length(self) -> float:
        return self.core_size[0] + 2 * self.radius

    @property
    def width(self) -> float:
        return self.core_size[1] + 2 * self.radius

    @property
    def reach(self) -> float:
        """The radius of a circle that holds it, whichever way it faces."""
        return math.hypot(*self.core_size) / 2 + self.radius

    @property
    def inradius(self) -> float:
        """The radius of the largest circle that it holds."""
        return min(self.core_size) / 2 + self.radius

    @property
    def area(self) -> float:
        return self.length * self.width * self.sides * regular_polygon(self.sides)[0][0].imag / 4

    @property
    def bounds(self) -> Box:
        xs, ys = zip(*self.corners, strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    @cached_property
    def core(self) -> Any:
        return shapely.Polygon(self.corners)

    @property
    def corners(self) -> list[Point]:
        """The core's corners, counter-clockwise from the front left."""
        cos, sin = math.cos(math.radians(self.facing)), math.sin(math.radians(self.facing))
        (x, y), ahead, aside = self.centre, self.length / 2, self.width / 2
        offsets = [(it.real * ahead, it.imag * aside) for it in regular_polygon(self.sides)[0]]
        return [(x + a * cos - b * sin, y + a * sin + b * cos) for a, b in offsets]

    def moved_to(self, centre: Point, facing: float | None = None) -> "Footprint":
        return Footprint(centre, self.radius, self.core_size, self.facing if facing is None else facing, self.sides)

    def rim_distance(self, angle: float) -> float:
        """Returns how far the outline is from the centre, at this angle in radians."""
        turn = angle - math.radians(self.facing)
        ahead, aside = math.cos(turn) / self.length, math.sin(turn) / self.width
        return 0.5 / max(ahead * it.real + aside * it.imag for it in regular_polygon(self.sides)[1])


class Disc(Footprint):
    """A true circle, or a point when it has no radius. Its core is its centre, so it takes short cuts."""

    is_round = True

    @property
    def hub(self) -> complex:
        return complex(*self.centre)

    @property
    def area(self) -> float:
        return math.pi * self.radius**2

    @property
    def bounds(self) -> Box:
        (x, y), radius = self.centre, self.radius
        return x - radius, y - radius, x + radius, y + radius

    @cached_property
    def core(self) -> shapely.Point:
        return shapely.Point(self.centre)

    @property
    def corners(self) -> list[Point]:
        return [self.centre]

    def moved_to(self, centre: Point, facing: float | None = None) -> "Disc":
        return Disc(centre, self.radius)

    def rim_distance(self, angle: float) -> float:
        return self.radius


@dataclass(frozen=True)
class Patch(_Shape):
    """Ground with straight edges. It may have holes, or several parts, and must be valid."""

    core: shapely.Polygon | shapely.MultiPolygon
    radius: ClassVar[float] = 0.0

    @property
    def area(self) -> float:
        return self.core.area

    @cached_property
    def bounds(self) -> Box:
        return self.core.bounds


Shape = Footprint | Patch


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

    def shrink(self, by: float) -> Self:
        """Returns the shapes with the round ones smaller by so much."""
        return replace(self, radius=np.maximum(self.radius - by, 0))

    @property
    def is_round(self) -> Bools:
        return ~np.isnan(self.hub)


@overload
def gap(first: Shape, second: Shape) -> float: ...
@overload
def gap(first: Shapes, second: Shape | Shapes) -> Floats: ...
def gap(first: Shape | Shapes, second: Shape | Shapes) -> float | Floats:
    """Returns the distance from edge to edge, which is 0 for shapes that meet. Many are taken row by row."""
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
    """Returns whether their gap is no wider than this, without visiting every corner of the first."""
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
        """Returns the numbers of those whose bounds come this near the box, in order. It costs a few microseconds."""
        left, bottom, right, top = box
        limits = np.array((right + margin, top + margin, margin - left, margin - bottom))
        found: list[int] = np.logical_and.reduce(self._sides <= limits[:, None]).nonzero()[0].tolist()
        return found

    def within(self, others: Shapes, distance: float) -> tuple[Ints, Ints]:
        """Returns each of the others, with each shape that is no farther from it than this, in order."""
        found = self._boxes.query(shapely.box(*(others.bounds + np.array([-2, -2, 2, 2]) * distance).T))
        other, shape = found[:, np.lexsort(found[::-1])]
        close = within(self.shapes[shape], others[other], distance)
        return other[close], shape[close]


def extent(shapes: Iterable[Shape]) -> Box:
    wests, souths, easts, norths = zip(*(shape.bounds for shape in shapes), strict=True)
    return min(wests), min(souths), max(easts), max(norths)


def find_point_in(shape: Shape) -> Point:
    """Returns a point well inside the shape, even one that is bent or hollow."""
    x, y = shape.core.point_on_surface().coords[0]
    return x, y


def shortest_line(first: Shape, second: Shape) -> tuple[Point, Point]:
    """Returns the nearest points of two shapes. They are one point when the shapes meet."""
    (ax, ay), (bx, by) = shapely.shortest_line(first.core, second.core).coords
    apart = math.hypot(bx - ax, by - ay)
    if apart == 0:
        return (ax, ay), (ax, ay)
    start = min(first.radius / apart, 1.0)
    end = max(1 - second.radius / apart, start)
    return (ax + (bx - ax) * start, ay + (by - ay) * start), (ax + (bx - ax) * end, ay + (by - ay) * end)


def shortest_lines(first: Footprint, second: Footprint) -> BaseGeometry:
    """Returns the shortest line; or for straight sides that are parallel, the whole strip of equally short ones."""
    start, end = shortest_line(first, second)
    if first.is_round or second.is_round:
        return shapely.LineString([start, end])
    dx, dy = end[0] - start[0], end[1] - start[1]
    starts = first.core.intersection(translate(second.core, -dx, -dy).buffer(LENGTH))
    return shapely.GeometryCollection([starts, translate(starts, dx, dy)]).convex_hull


def centre_at_gap(footprint: Footprint, origin: Footprint, angle: float, distance: float) -> Point:
    """Returns the centre, at this angle in radians from the origin's, that leaves such a gap between the two."""
    if footprint.is_round and origin.is_round:
        return step(origin.centre, angle, origin.radius + distance + footprint.radius)
    near, far = 0.0, origin.reach + distance + footprint.reach + 1
    while far - near > HAIR / 10:
        middle = (near + far) / 2
        beyond = gap(origin, footprint.moved_to(step(origin.centre, angle, middle))) > distance
        near, far = (near, middle) if beyond else (middle, far)
    return step(origin.centre, angle, near)


def bearing(start: Point, end: Point) -> float:
    """Returns the direction from start to end, in radians counter-clockwise from +x."""
    return math.atan2(end[1] - start[1], end[0] - start[0])


def step(start: Point, angle: float, distance: float) -> Point:
    return start[0] + distance * math.cos(angle), start[1] + distance * math.sin(angle)


def as_points(geometry: Any) -> Points:
    """Returns the vertices of a shapely geometry, or of an array of them."""
    return shapely.get_coordinates(geometry).view(complex).ravel()


def as_lines(starts: Points, ends: Points) -> Any:
    """Returns a shapely line from each start to its end."""
    return shapely.linestrings(as_pairs(np.stack([starts, ends], 1)))


def list_edges(lines: Any) -> tuple[Points, Points, Ints]:
    """Returns the start and end of each straight edge of these rings or lines, and the number of the one it is in."""
    pairs, line = shapely.get_coordinates(lines, return_index=True)
    points, rows = pairs.view(complex).ravel(), np.flatnonzero(line[:-1] == line[1:])
    return points[rows], points[rows + 1], line[rows]
