"""The things that lines can meet, made ready once for any number of lines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Self

import numpy as np
import shapely

from skirmish.geometry.arrays import Bools, Floats, Ints, Points, runs
from skirmish.geometry.shapes import Index, Patch, Shape, Shapes
from skirmish.geometry.sight.outlines import Outlines
from skirmish.geometry.tolerances import TOUCH, WOODS_SEAM


@dataclass(frozen=True)
class Obstacles:
    """So many `solids`, and after them the woods. Each lies within `reach` of its `centre`."""

    shapes: Shapes
    outlines: Outlines
    centre: Points
    reach: Floats
    solids: int

    @classmethod
    def solid(cls, shapes: Sequence[Shape], growth: float = TOUCH) -> Self:
        many = Shapes.of(shapes)
        outlines = Outlines.of(many, growth)
        return cls(many, outlines, *_bounding_circles(outlines, len(shapes)), solids=len(shapes))

    @classmethod
    def woods(cls, shapes: Sequence[Shape]) -> Self:
        """Merged, so that they have no inner seams. Circles stay true, and may still overlap other woods."""
        union = shapely.disjoint_subset_union_all([shape.core for shape in shapes if not shape.is_round])
        merged = [*map(Patch, shapely.get_parts(union)), *(shape for shape in shapes if shape.is_round)]
        return replace(cls.solid(merged, WOODS_SEAM), solids=0)

    @classmethod
    def joined(cls, *parts: Self) -> Self:
        """Numbered on from one part to the next. Any woods come last."""
        starts = accumulate(map(len, parts), initial=0)
        outlines = [replace(it.outlines, thing=it.outlines.thing + at) for it, at in zip(parts, starts, strict=False)]
        centre, reach = np.concatenate([it.centre for it in parts]), np.concatenate([it.reach for it in parts])
        shapes = Shapes.joined([part.shapes for part in parts])
        return cls(shapes, Outlines.joined(outlines), centre, reach, sum(part.solids for part in parts))

    def __len__(self) -> int:
        return len(self.centre)

    def is_solid(self, thing: Ints) -> Bools:
        return thing < self.solids

    @cached_property
    def sizes(self) -> Ints:
        """How many outlines each thing has."""
        return np.bincount(self.outlines.thing, minlength=len(self))

    def outlines_of(self, thing: Ints) -> tuple[Ints, Outlines]:
        """The outlines of these things, after the place of each in `thing`."""
        stops = self.sizes.cumsum()[thing]
        place, row = runs(stops - self.sizes[thing], stops)
        return place, self.outlines[row]

    @cached_property
    def index(self) -> Index:
        """Of the shapes as they were before they grew."""
        return Index(self.shapes)

    @cached_property
    def joints(self) -> tuple[Ints, Points]:
        """Where a round wood's outline crosses another wood's, after the round one's number."""
        circles = self.outlines[~self.is_solid(self.outlines.thing) & (self.outlines.radius > 0)]
        circle, other = self.index.within(self.shapes[circles.thing], TOUCH)
        place, outlines = self.outlines_of(other)
        woods = ~self.is_solid(outlines.thing) & (outlines.radius >= 0)
        rows, points = outlines[woods].meetings(crossed := circles[circle[place[woods]]])
        order = crossed.thing[rows].argsort(kind="stable")
        return crossed.thing[rows[order]], points[order]


def _bounding_circles(outlines: Outlines, count: int) -> tuple[Points, Floats]:
    starts = outlines.thing.searchsorted(np.arange(count))
    x, y = (
        (np.minimum.reduceat(v, starts) + np.maximum.reduceat(v, starts)) / 2
        for v in (outlines.a.real, outlines.a.imag)
    )
    centre = x + 1j * y
    return centre, np.maximum.reduceat(np.abs(outlines.a - centre[outlines.thing]) + outlines.radius, starts)
