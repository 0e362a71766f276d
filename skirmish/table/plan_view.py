"""A ruling's lines and shadows as seen from above. It illustrates a ruling, and never decides one."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.polygons import fine_outline, ground_in
from skirmish.geometry.shapes import Disc, Point
from skirmish.table import shadows
from skirmish.table.things import Thing

if TYPE_CHECKING:
    from skirmish.table.ruling import Ruling


@dataclass
class PlanView:
    ruling: "Ruling"

    @cached_property
    def all_lines(self) -> BaseGeometry:
        """The ground that sight lines cross, whether they pass or not."""
        attacker = self.ruling.attacker
        start = fine_outline(attacker.footprint) if self.ruling.from_base else shapely.Point(attacker.at)
        return shapely.GeometryCollection([start, fine_outline(self.ruling.target.body)]).convex_hull

    @cached_property
    def parts_showing(self) -> list[list[Point]]:
        """The stretch of the body's outline that each opening reaches."""
        eye, target = self.ruling.attacker.at, self.ruling.target
        return [shadows.near_side(eye, target.body, *angles) for angles in self.ruling.openings] if target.model else []

    @cached_property
    def passing_lines(self) -> list[BaseGeometry]:
        """The ground that each opening covers."""
        return [shadows.wedge(self.ruling.attacker.at, side) for side in self.parts_showing]

    @property
    def _has_a_shadow(self) -> bool:
        """With heights, what is hidden depends on how tall it is."""
        return not (self.ruling.in_full_view or self.ruling.has_heights)

    @cached_property
    def _hiding(self) -> list[Thing]:
        ruling = self.ruling
        return ruling.in_the_way if ruling.verdict.visible else list(map(ruling.table.thing, ruling.hidden_by))

    @property
    def shadow_is_exact(self) -> bool:
        """The shadow of woods, and any shadow from a whole base, is traced along many lines rather than all."""
        return not (self._has_a_shadow and (self.ruling.from_base or any(map(shadows.obscures, self._hiding))))

    @cached_property
    def shadow(self) -> BaseGeometry:
        """The ground that is hidden by whatever hides some or all of the target, as far as any picture goes."""
        if not self._has_a_shadow:
            return shapely.Polygon()
        ruling = self.ruling
        attacker, target = ruling.attacker.footprint, ruling.target.footprint
        eyes = [attacker.centre]
        if ruling.from_base:
            eyes += [*shadows.viewpoints(attacker, target.centre), *(ruling.verdict.line or ())[:1]]
        west, south, east, north = ruling.table.extent([attacker, target])
        around = Disc(attacker.centre, 2 * math.hypot(east - west, north - south) + 30)
        lit = shadows.lit_from(eyes, self._hiding, attacker, target, 2 * around.radius)
        return ground_in(shapely.box(*around.bounds).difference(ground_in(lit, *self.passing_lines)))
