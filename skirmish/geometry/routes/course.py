"""What is in a walker's way, and at which heights it can stand at a point or climb there."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely

from skirmish.geometry.arrays import Bools, Floats, Ints, Points
from skirmish.geometry.shapes import Box, Index, Shape, Shapes, gap
from skirmish.geometry.tolerances import LENGTH, STRAY


@dataclass(frozen=True, eq=False)
class ObstacleCourse:
    """The walker's centre keeps each shape's `clearance` from it, and stays within `bounds`.

    A shape is in the way if it is between `ankle` and `brow` above the walker's feet. The walker stands on the ground,
    at the height `aloft`, or on the top of any shape that is a floor and is within its `radius`.
    """

    shapes: Shapes
    bottom: Floats
    top: Floats
    clearance: Floats
    is_floor: Bools
    radius: float
    ankle: float
    brow: float
    bounds: Box | None = None
    aloft: float = 0.0
    steepest: float = math.inf  # the most that it climbs at once
    also: tuple[float, ...] = ()  # other heights at which it begins or ends

    def __getitem__(self, rows: Ints | Bools) -> Self:
        columns: dict[str, Any] = {it: getattr(self, it)[rows] for it in ("bottom", "top", "clearance", "is_floor")}
        return replace(self, shapes=self.shapes[rows], **columns)

    def near(self, start: Shape, end: Shape, length: float) -> Self:
        """Only what a way of this length, from the start to the end, could meet."""
        if math.isinf(length):
            return self
        reach, (west, south, east, north) = length + 2 * self.radius + 0.1, self.shapes.bounds.T

        def apart(box: Box) -> Floats:
            across, up = np.maximum(west - box[2], box[0] - east), np.maximum(south - box[3], box[1] - north)
            return np.asarray(np.hypot(across.clip(0), up.clip(0)))

        rows = np.flatnonzero(apart(start.bounds) + apart(end.bounds) <= reach)
        shapes = self.shapes[rows]
        return self[rows[gap(shapes, start) + gap(shapes, end) <= reach]]

    @cached_property
    def heights(self) -> Floats:
        """Of its levels, the lowest first."""
        each = np.sort(np.concatenate([[0, self.aloft, *self.also], self.top[self.is_floor]]))
        return np.asarray(each[np.diff(each, prepend=-1) > LENGTH])

    def level_at(self, feet: Floats | float) -> Ints:
        return np.asarray(np.searchsorted(self.heights, np.asarray(feet) - 2 * LENGTH))

    def is_open_air(self, height: Floats | float) -> Bools:
        """Whether it needs no floor there."""
        return np.asarray((np.abs(height) <= LENGTH) | (np.abs(height - np.float64(self.aloft)) <= LENGTH))

    def in_the_way(self, low: Floats | float, high: Floats | float) -> Bools:
        """Of feet anywhere between these heights. Many heights give a row each."""
        low, high = np.asarray(low)[..., None], np.asarray(high)[..., None]
        return (self.top > low + self.ankle + LENGTH) & (self.bottom < high + self.brow - LENGTH)

    def floors_at(self, height: Floats | float) -> Bools:
        return np.asarray(self.is_floor & (np.abs(self.top - np.asarray(height)[..., None]) <= LENGTH))

    def is_within_bounds(self, points: Points) -> Bools:
        if self.bounds is None:
            return np.ones(len(points), bool)
        (west, south, east, north), x, y = self.bounds, points.real, points.imag
        return (x >= west - STRAY) & (x <= east + STRAY) & (y >= south - STRAY) & (y <= north + STRAY)

    @cached_property
    def _index(self) -> Index:
        return Index(self.shapes)

    def footing(self, points: Points) -> tuple[Bools, Bools, Ints]:
        """For each point and level: whether it stands, whether it may go up from there, and which clear shaft it is in.

        One that cannot make every climb does not rest on a ledge that is no more than a seam in a wall.
        """
        heights, spots = self.heights, Shapes.discs(points)
        spot, shape = self._index.within(spots, self.radius + 2 * STRAY)
        apart = gap(self.shapes[shape], spots[spot])
        too_near = apart < self.clearance[shape] - STRAY

        def any_of(marks: Bools, rows: Bools | slice) -> Bools:
            found = np.zeros((len(points), len(marks)), bool)
            np.logical_or.at(found, spot[rows], marks.T[shape[rows]])
            return found

        held = any_of(self.floors_at(heights), slice(None)) | self.is_open_air(heights)
        stands = held & ~any_of(self.in_the_way(heights, heights), too_near) & self.is_within_bounds(points)[:, None]
        below = np.concatenate([heights[:1], heights[:-1]])
        firm = any_of(self.floors_at(heights), apart < self.radius - self.ankle - 3 * STRAY) | self.is_open_air(heights)
        return (
            stands,
            firm | math.isinf(self.steepest),
            any_of(self.in_the_way(below, heights), too_near).cumsum(axis=1),
        )


def grown(shapes: Shapes, by: Floats | float, stray: float = STRAY) -> Any:
    """As polygons whose sides are at most `stray` inside the true curves."""
    reach = np.broadcast_to(shapes.radius + by, len(shapes))
    sides = (math.ceil(0.9 * math.sqrt(max(it, 0) / stray)) + 1 for it in reach.tolist())
    return np.array(
        [core.buffer(it, quad_segs=n) for core, it, n in zip(shapes.core, reach, sides, strict=True)], object
    )


def as_points(geometry: Any) -> Points:
    return shapely.get_coordinates(geometry).view(complex).ravel()


def as_pairs(points: Points) -> Floats:
    return np.stack([points.real, points.imag], axis=-1)
