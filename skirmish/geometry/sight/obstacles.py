"""The things that lines can meet, made ready once for any number of lines."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely

from skirmish.geometry.arrays import BATCH, Bools, Floats, Ints, Points, batches, members
from skirmish.geometry.shapes import Disc, Patch, Shape
from skirmish.geometry.sight.footprints import Footprints
from skirmish.geometry.sight.outlines import Outlines
from skirmish.geometry.tolerances import CLEAR, TOUCH, WOODS_SEAM


class Obstacles:
    """Solids, numbered as given, and after them the woods, merged so that they have no inner seams."""

    def __init__(self, solids: Sequence[Shape], woods: Sequence[Shape] = (), growth: float = TOUCH) -> None:
        shapes = [*solids, *_merged(woods)]
        self.solids = len(solids)
        self.outlines = Outlines.of(shapes, np.where(np.arange(len(shapes)) < len(solids), growth, WOODS_SEAM))
        self.radius = np.array([shape.radius for shape in shapes], float)
        self.centre, self.reach = _bounding_circles(self.outlines, len(shapes))
        self._cores = np.array([None if isinstance(shape, Disc) else shape.core for shape in shapes], object)

    def __len__(self) -> int:
        return len(self.centre)

    def is_solid(self, thing: Ints) -> Bools:
        return thing < self.solids

    def outlines_of(self, thing: Ints) -> tuple[Ints, Outlines]:
        """The outlines of these things, after the place of each in `thing`."""
        place, row = members(self.outlines.thing, thing, len(self))
        return place, self.outlines[row]

    def gap(self, footprints: Footprints, thing: Ints) -> Floats:
        """From each footprint to its thing, as it was before it grew."""
        gap: Floats = footprints.distance_to(self.centre[thing]) - self.radius[thing]
        if len(rows := np.flatnonzero(self.radius[thing] == 0)):
            chosen = footprints[rows]
            gap[rows] = shapely.distance(chosen.cores(), self._cores[thing[rows]]) - chosen.radius
        return np.maximum(gap, 0)

    def within(self, footprints: Footprints, distance: float, woods_only: bool = False) -> tuple[Ints, Ints]:
        """Each footprint and thing that are no farther apart than this, in order."""
        first, found = self.solids if woods_only else 0, []
        for some in batches(np.full(len(footprints), len(self) - first), 16 * BATCH):
            apart = np.abs(footprints.centre[some, None] - self.centre[first:]) - self.reach[first:]
            near = np.argwhere(apart <= footprints.reach[some, None] + distance + CLEAR)
            found.append(near + np.array([some.start, first]))
        row, thing = np.concatenate(found).T
        close = self.gap(footprints[row], thing) <= distance
        return row[close], thing[close]

    @cached_property
    def joints(self) -> tuple[Ints, Points]:
        """Where a round wood's outline crosses another wood's, after the round one's number."""
        woods = self.outlines[~self.is_solid(self.outlines.thing) & (self.outlines.radius >= 0)]
        things, points = [np.empty(0, np.intp)], [np.empty(0, complex)]
        for row in np.flatnonzero(woods.radius):
            _, found = woods.meetings(woods[np.full(len(woods), row)])
            things.append(np.full(len(found), woods.thing[row]))
            points.append(found)
        return np.concatenate(things), np.concatenate(points)


def _merged(woods: Sequence[Shape]) -> list[Shape]:
    """Circles stay true, and may still overlap other woods."""
    union = shapely.disjoint_subset_union_all([shape.core for shape in woods if not isinstance(shape, Disc)])
    return [*map(Patch, shapely.get_parts(union)), *(shape for shape in woods if isinstance(shape, Disc))]


def _bounding_circles(outlines: Outlines, count: int) -> tuple[Points, Floats]:
    starts = outlines.thing.searchsorted(np.arange(count))
    x, y = (
        (np.minimum.reduceat(v, starts) + np.maximum.reduceat(v, starts)) / 2
        for v in (outlines.a.real, outlines.a.imag)
    )
    centre = x + 1j * y
    return centre, np.maximum.reduceat(np.abs(outlines.a - centre[outlines.thing]) + outlines.radius, starts)
