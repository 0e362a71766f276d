"""What is in a walker's way, what slows it, and what it climbs by."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
import shapely

from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows, as_pairs, mark_rows
from skirmish.geometry.shapes import Box, Index, Prism, Shapes, gap
from skirmish.geometry.tolerances import LENGTH, STRAY


class Prisms(Rows):
    shapes: Shapes
    bottom: Floats
    top: Floats

    @classmethod
    def of(cls, prisms: Sequence[Prism]) -> Self:
        bottom, top = np.array([(it.bottom, it.top) for it in prisms]).reshape(-1, 2).T
        return cls(Shapes.of([it.shape for it in prisms]), bottom, top)


class Stairs(NamedTuple):
    """They lead from each of these heights to the next."""

    at: complex
    heights: Sequence[float]


@dataclass(frozen=True, eq=False)
class ObstacleCourse:
    """The walker's centre keeps each shape's `clearance` from it, and stays within `bounds`.

    A shape is in the way if it is between `ankle` and `brow` above the walker's feet. The walker stands on the ground,
    at the height `aloft`, or on the top of any shape that is a floor and is within its `radius`. It climbs a shape that
    `is_sheer` by no more than a `step`, unless it is on `stairs` or its centre is in one of the `ladders`.
    """

    shapes: Shapes
    bottom: Floats
    top: Floats
    clearance: Floats
    is_floor: Bools
    is_sheer: Bools
    radius: float
    ankle: float
    brow: float
    bounds: Box | None
    aloft: float
    step: float
    ladders: Prisms
    stairs: Sequence[Stairs]
    rough: Prisms
    rough_cost: float  # of an inch

    def __getitem__(self, rows: Ints | Bools) -> Self:
        names = "shapes", "bottom", "top", "clearance", "is_floor", "is_sheer"
        return replace(self, **{it: getattr(self, it)[rows] for it in names})

    def near(self, area: Any) -> Self:
        """Returns the course with only what a walker whose centre is in the area could meet."""
        reach = self.radius + 0.01
        solid, rough = (shapely.distance(area, it.core) <= it.radius + reach for it in (self.shapes, self.rough.shapes))
        return replace(self[solid], rough=self.rough[rough])

    @cached_property
    def heights(self) -> Floats:
        """The heights of its levels, the lowest first."""
        each = np.sort(np.concatenate([[0, self.aloft], self.top[self.is_floor]]))
        return np.asarray(each[np.diff(each, prepend=-1) > LENGTH])

    def is_open_air(self, height: Floats | float) -> Bools:
        """Returns whether it needs no floor there."""
        return np.asarray((np.abs(height) <= LENGTH) | (np.abs(height - np.float64(self.aloft)) <= LENGTH))

    def is_in_the_way(self, low: Floats | float, high: Floats | float, rows: Ints | slice = slice(None)) -> Bools:
        """Returns whether each shape is in the way of feet anywhere between these heights."""
        top, bottom = self.top[rows], self.bottom[rows]
        is_high_enough = (top > low + self.ankle + LENGTH) | ((top == 0) & (low == 0))
        return np.asarray(is_high_enough & (bottom < high + self.brow - LENGTH))

    def is_floor_at(self, height: Floats | float, rows: Ints | slice = slice(None)) -> Bools:
        return np.asarray(self.is_floor[rows] & (np.abs(self.top[rows] - height) <= LENGTH))

    def is_rough_at(self, height: float) -> Bools:
        """Returns whether each rough shape slows feet at this height. One with no top lies on the ground."""
        bottom, top = self.rough.bottom, self.rough.top
        return np.where(np.isinf(top), height <= LENGTH, (bottom < height + self.brow) & (top > height + LENGTH))

    def has_room(self, points: Points, low: Floats, high: Floats) -> Bools:
        """Returns whether nothing is in the way at each point, for feet between its two heights."""
        has_room = ~mark_rows(self._find_overlaps(points, low, high)[0], len(points))
        is_on_board = shapely.intersects_xy(shapely.box(*self.bounds), as_pairs(points)) if self.bounds else True
        return has_room & is_on_board

    def loosen(self, points: Points, feet: Floats) -> Self:
        """Returns the course with just so much less clearance that there is room at each of these points."""
        _, shape, apart = self._find_overlaps(points, feet, feet)
        np.minimum.at(clearance := self.clearance.copy(), shape, apart.clip(10 * STRAY))
        bounds = self.bounds and shapely.box(*self.bounds).union(shapely.MultiPoint(as_pairs(points))).bounds
        return replace(self, clearance=clearance, bounds=bounds)

    def _find_overlaps(self, points: Points, low: Floats, high: Floats) -> tuple[Ints, Ints, Floats]:
        """Returns each point with each shape that is in its way, and how far apart they are."""
        spots = Shapes.discs(points)
        spot, shape = Index(self.shapes).within(spots, self.radius)
        apart = gap(self.shapes[shape], spots[spot])
        rows = (apart < self.clearance[shape]) & self.is_in_the_way(low[spot], high[spot], shape)
        return spot[rows], shape[rows], apart[rows]


def grow_shapes(shapes: Shapes, by: Floats | float, stray: float = STRAY, more: float = 0.0) -> Any:
    """Returns the grown shapes as polygons whose sides are at most `stray` inside the true curves.

    Those that are grown a little `more` have as many sides, and so hold the others.
    """
    reach = np.broadcast_to(shapes.radius + by, len(shapes)).tolist()
    sides = (math.ceil(0.9 * math.sqrt(max(it, 0) / stray)) + 1 for it in reach)
    return np.array([*map(_grow_core, shapely.to_wkb(shapes.core), np.add(reach, more), sides)], object)


@lru_cache(maxsize=2048)
def _grow_core(core: bytes, by: float, sides: int) -> Any:
    """Returns the same object for the same shape, as the floors of a house are."""
    return shapely.from_wkb(core).buffer(by, quad_segs=sides, join_style="round" if sides > 1 else "mitre")


def drop_repeats(geometries: Any) -> Any:
    """Returns each of these objects once, by identity."""
    return np.array(list({id(it): it for it in geometries}.values()), object)


def find_holders(polygons: Any, points: Points) -> tuple[Ints, Ints]:
    """Returns each point with each polygon that it is inside, in the order of the points."""
    point, polygon = shapely.STRtree(polygons).query(shapely.points(as_pairs(points)))
    shapely.prepare(polygons)
    is_inside = shapely.contains_xy(polygons[polygon], points.real[point], points.imag[point])
    return point[is_inside], polygon[is_inside]
