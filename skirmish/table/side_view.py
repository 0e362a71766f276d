"""The table cut along a sight line, and seen from the side. It illustrates a ruling, and never decides one.

In it, x is inches from the attacker's eye as seen from above, and y is height.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.polygons import ground_in
from skirmish.geometry.shapes import Box, Point, Prism, bearing, step
from skirmish.geometry.tolerances import LENGTH
from skirmish.table.levels import Course, Levels
from skirmish.table.things import Model, Thing

_BEYOND = 1.0  # inches that are shown past each of the two, and half as much above them


@dataclass
class SideView:
    """`line` is the verdict's. With none, the cut goes through the target's centre."""

    levels: Levels
    line: Course | None

    @cached_property
    def _angle(self) -> float:
        eye, aim = self.levels.viewer.at, self.levels.target.shape.centre
        return bearing(eye, aim if self.line is None or math.dist(eye, self.line.end) <= LENGTH else self.line.end)

    def _along(self, point: Point) -> float:
        (x, y), (eye_x, eye_y) = point, self.levels.viewer.at
        return (x - eye_x) * math.cos(self._angle) + (y - eye_y) * math.sin(self._angle)

    @cached_property
    def bounds(self) -> Box:
        ends = self.levels.attacker, self.levels.target
        reaches = [(self._along(it.shape.centre), it.shape.reach + _BEYOND) for it in ends]
        west, east = min(at - reach for at, reach in reaches), max(at + reach for at, reach in reaches)
        lowest = min(it.bottom for it in ends)
        return (
            west,
            0.0 if lowest < (east - west) / 2 else lowest - _BEYOND,
            east,
            max(it.top for it in ends) + _BEYOND / 2,
        )

    def _cut(self, prism: Prism, endless: bool = False) -> BaseGeometry:
        """As far as any picture goes."""
        west, _, east, north = self.bounds
        eye, spare = self.levels.viewer.at, 4 * (east - west + north)
        course = Course(step(eye, self._angle, west - spare), step(eye, self._angle, east + spare), (0, 0))
        bottom, top = (0, spare) if endless else (max(prism.bottom, 0), min(prism.top, spare))
        stretches = course.over(prism.shape) if bottom < top else ()
        return ground_in(
            *(shapely.box(near + west - spare, bottom, far + west - spare, top) for near, far in stretches)
        )

    @cached_property
    def things(self) -> list[tuple[Thing, BaseGeometry]]:
        """All that the cut goes through, but for the two."""
        levels, table = self.levels, self.levels.table
        west, _, east, _ = self.bounds
        reach = shapely.LineString(
            [step(levels.viewer.at, self._angle, it) for it in (2 * west - east, 2 * east - west)]
        )
        others = [it for it in table.in_play if it.id not in (levels.attacker.id, levels.target.name)]
        things: list[Thing] = [*table.terrain.values(), *others]
        met = (
            (it, [part for part in it.parts if reach.distance(part.shape.core) <= part.shape.radius]) for it in things
        )
        cuts = ((thing, ground_in(*map(self._cut, parts))) for thing, parts in met if parts)
        return [(thing, cut) for thing, cut in cuts if cut.area]

    def tower(self, screen: Thing) -> BaseGeometry:
        """What a screen stops when it is on one level with the two."""
        return self._cut(screen, endless=True)

    @property
    def attacker(self) -> BaseGeometry:
        return self._figure(self.levels.attacker)

    @property
    def target(self) -> BaseGeometry:
        target = self.levels.target
        return (
            self._figure(target.model) if target.model else shapely.Point(self._along(target.shape.centre), target.top)
        )

    def _figure(self, model: Model) -> BaseGeometry:
        """A cut that only grazes the model would not look like one, so it has its whole length."""
        at, ahead = self._along(model.at), model.shape.rim_distance(self._angle)
        return (
            cut
            if (cut := self._cut(model)).area > ahead * model.height
            else shapely.box(at - ahead, model.feet, at + ahead, model.top)
        )

    @property
    def eye(self) -> Point:
        return 0.0, self.levels.viewer.top

    @property
    def sight_line(self) -> BaseGeometry | None:
        line = self.line
        return line and shapely.LineString(list(zip(map(self._along, line[:2]), line.heights, strict=True)))

    def lines(self, passing: bool) -> list[BaseGeometry]:
        """The fans of lines from the eye to the target that pass, or that are stopped."""
        levels, target = self.levels, self.target
        if levels.target.model is None:
            return [] if passing or self.line else [shapely.LineString([self.eye, *target.coords])]
        bands = levels.bands_at(np.array([self._angle]))
        far, fans = 2 * self.bounds[2], []
        for low, high in zip(bands.low[bands.passes == passing], bands.high[bands.passes == passing], strict=True):
            ends = (
                step(self.eye, angle, far + self.bounds[3]) for angle in np.linspace(math.atan(low), math.atan(high), 5)
            )
            fans.append(shapely.Polygon([self.eye, *ends]))
        before = shapely.GeometryCollection([shapely.Point(self.eye), target]).convex_hull.difference(target)
        return [ground_in(ground_in(*fans).intersection(before))]
