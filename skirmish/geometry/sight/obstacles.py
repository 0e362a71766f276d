"""The things that lines can meet, made ready once for any number of lines."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Self

import numpy as np
import shapely

from skirmish.geometry.arrays import Bools, Floats, Ints, Points, chain_ends, marked, runs
from skirmish.geometry.shapes import Index, Patch, Prism, Shapes, Upright
from skirmish.geometry.sight.outlines import Outlines
from skirmish.geometry.tolerances import TOUCH, WOODS_SEAM


@dataclass(frozen=True)
class Obstacles:
    """So many `solids`, and after them the woods. Each lies within `reach` of its `centre`."""

    shapes: Shapes
    outlines: Outlines
    centre: Points
    reach: Floats
    bottom: Floats
    top: Floats
    solids: int

    @classmethod
    def solid(cls, prisms: Sequence[Prism], growth: float = TOUCH) -> Self:
        shapes, heights = Shapes.of([it.shape for it in prisms]), np.array([(it.bottom, it.top) for it in prisms])
        outlines, (bottom, top) = Outlines.of(shapes, growth), heights.reshape(-1, 2).T
        return cls(shapes, outlines, *_bounding_circles(outlines, len(prisms)), bottom, top, solids=len(prisms))

    @classmethod
    def woods(cls, prisms: Sequence[Prism]) -> Self:
        """Those of one height are merged, so that they have no inner seams. Circles stay true, and may overlap."""
        alike = defaultdict(list)
        for prism in prisms:
            if not prism.shape.is_round:
                alike[prism.bottom, prism.top].append(prism.shape.core)
        merged: list[Prism] = [
            Upright(Patch(part), *heights)
            for heights, cores in alike.items()
            for part in shapely.get_parts(shapely.disjoint_subset_union_all(cores))
        ]
        return replace(cls.solid([*merged, *(it for it in prisms if it.shape.is_round)], WOODS_SEAM), solids=0)

    @classmethod
    def joined(cls, *parts: Self) -> Self:
        """Numbered on from one part to the next. Any woods come last."""
        starts = accumulate(map(len, parts), initial=0)
        outlines = [replace(it.outlines, thing=it.outlines.thing + at) for it, at in zip(parts, starts, strict=False)]
        columns = zip(*((it.centre, it.reach, it.bottom, it.top) for it in parts), strict=True)
        centre, reach, bottom, top = map(np.concatenate, columns)
        shapes, solids = Shapes.joined([it.shapes for it in parts]), sum(it.solids for it in parts)
        return cls(shapes, Outlines.joined(outlines), centre, reach, bottom, top, solids)

    def __len__(self) -> int:
        return len(self.centre)

    def is_solid(self, thing: Ints) -> Bools:
        return thing < self.solids

    @cached_property
    def sizes(self) -> Ints:
        """How many outlines each thing has."""
        return np.bincount(self.outlines.thing, minlength=len(self))

    def rows_of(self, thing: Ints) -> tuple[Ints, Ints]:
        """The rows of these things' outlines, after the place of each in `thing`."""
        stops = self.sizes.cumsum()[thing]
        return runs(stops - self.sizes[thing], stops)

    @cached_property
    def onward(self) -> Ints:
        """How many rows on is the outline that starts where each one ends."""
        a, b, thing = self.outlines.a, self.outlines.b, self.outlines.thing
        first, last = chain_ends((b[:-1] != a[1:]) | (thing[:-1] != thing[1:]), len(a))
        steps = np.ones(len(a), np.intp)
        steps[last] = first - last
        return steps

    @cached_property
    def bars(self) -> tuple[Points, Points]:
        """The ends of two long lines in each thing: a box's diagonals, or the longest edge and that most across it."""
        outlines, stops = self.outlines, self.sizes.cumsum()
        run = outlines.b - outlines.a
        first = np.lexsort((np.abs(run), outlines.thing))[stops - 1]
        across = np.abs((run * run[first].conj()[outlines.thing]).imag)
        longest = np.array([first, np.lexsort((across, outlines.thing))[stops - 1]])
        inward = (run[np.arange(len(run)) + self.onward] * run.conj()).imag < 0
        boxes = (self.sizes == 4) & ~marked(outlines.thing[inward], len(self))
        corners = outlines.a[(stops - self.sizes + np.arange(4)[:, None] * boxes)]
        return np.where(boxes, corners[:2], outlines.a[longest]), np.where(boxes, corners[2:], outlines.b[longest])

    @cached_property
    def index(self) -> Index:
        """Of the shapes as they were before they grew."""
        return Index(self.shapes)

    @cached_property
    def joints(self) -> tuple[Ints, Points]:
        """Where a round wood's outline crosses another wood's, after the round one's number."""
        circles = self.outlines[~self.is_solid(self.outlines.thing) & (self.outlines.radius > 0)]
        circle, other = self.index.within(self.shapes[circles.thing], TOUCH)
        place, row = self.rows_of(other)
        outlines = self.outlines[row]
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
