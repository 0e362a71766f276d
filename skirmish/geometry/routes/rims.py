"""The edges of the ground on which a way can climb, or can end. A shortest way need do either nowhere else."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import shapely

from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows, runs
from skirmish.geometry.routes.course import ObstacleCourse, as_pairs, as_points, grown
from skirmish.geometry.tolerances import STRAY

_SHARP = 0.3  # radians; where a rim turns by more, two curves meet


class Samples(Rows):
    rim: Ints
    along: Floats

    def in_order(self) -> "Samples":
        return self[np.unique(self.rim + 1j * self.along.round(7), return_index=True)[1]]


class Rims:
    """`outlines` bound the ground on which a way may end. Only the stretches that are `of_use` are kept."""

    def __init__(self, course: ObstacleCourse, outlines: Sequence[Any], of_use: Callable[[Points], Bools]) -> None:
        floors = grown(course.shapes[course.is_floor], course.radius + STRAY)
        areas = np.array([*floors, *outlines], object)
        self.lines: Any = areas[:0]
        if len(areas) or course.aloft:
            self.lines = self._lines(course, areas, of_use)
        self.lengths: Floats = shapely.length(self.lines)

    @staticmethod
    def _lines(course: ObstacleCourse, areas: Any, of_use: Callable[[Points], Bools]) -> Any:
        if not course.aloft:  # then nothing matters but what is beside a floor or an end
            near = shapely.STRtree(areas).query(course.shapes.core, "dwithin", course.shapes.radius + course.radius)
            course = course[np.unique(near[0])]
        board = [shapely.box(*course.bounds)] if course.bounds and len(areas) else []
        curves = shapely.boundary(np.array([*areas, *grown(course.shapes, course.clearance + STRAY), *board], object))
        # Where one curve crosses another, what can be done on it may change; and nowhere else.
        stretches = shapely.get_parts(shapely.union_all(curves))
        stretches = stretches[shapely.length(stretches) > 0]
        middles = as_points(shapely.line_interpolate_point(stretches, 0.5, normalized=True))
        return shapely.get_parts(shapely.line_merge(shapely.multilinestrings(stretches[of_use(middles)])))

    def samples(self, spacing: float) -> Samples:
        """With every end and corner."""
        steps = np.ceil(self.lengths / spacing).astype(np.intp)
        rim, step = runs(0 * steps, steps + 1)
        pairs, line = shapely.get_coordinates(self.lines, return_index=True)
        sides = np.diff(pairs.view(complex).ravel())
        is_sharp = np.abs(np.angle(sides[1:] * sides[:-1].conj())) > _SHARP
        corners = np.flatnonzero(is_sharp & (line[2:] == line[:-2])) + 1
        even = Samples(rim, self.lengths[rim] * step / steps[rim])
        return Samples.joined([even, self._at(line[corners], shapely.points(pairs[corners]))]).in_order()

    def around(self, samples: Samples, reach: float, steps: int) -> Samples:
        rim = samples.rim.repeat(2 * steps + 1)
        along = (samples.along[:, None] + np.linspace(-reach, reach, 2 * steps + 1)).ravel()
        return Samples(rim, along.clip(0, self.lengths[rim]))

    def crossed_by(self, starts: Points, ends: Points) -> Samples:
        cuts = shapely.MultiLineString(list(as_pairs(np.stack([starts, ends], 1))))
        near = np.flatnonzero(shapely.intersects(cuts, self.lines)) if len(starts) else np.zeros(0, np.intp)
        pairs, which = shapely.get_coordinates(shapely.intersection(self.lines[near], cuts), return_index=True)
        return self._at(near[which], shapely.points(pairs))

    def points(self, samples: Samples) -> Points:
        return as_points(shapely.line_interpolate_point(self.lines[samples.rim], samples.along))

    def _at(self, rim: Ints, points: Any) -> Samples:
        return Samples(rim, shapely.line_locate_point(self.lines[rim], points))
