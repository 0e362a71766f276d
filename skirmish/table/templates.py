"""Where a blast or a flamer lands, and who is under it."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.polygons import fine_outline
from skirmish.geometry.shapes import Disc, Footprint, Patch, Point, Shape, bearing, gap, step
from skirmish.geometry.tolerances import LENGTH
from skirmish.problems import SkirmishError
from skirmish.table.position import Target
from skirmish.table.things import Flamer, Model, TemplateKind

BLAST_DIAMETERS = {"blast3": 3.0, "blast5": 5.0}


@dataclass(frozen=True)
class Template:
    """The convex hull of `circles`. `origin` is a blast's centre or a flamer's tip."""

    kind: TemplateKind
    centre: Point
    circles: tuple[Disc, ...] = field(repr=False)
    origin: Point = field(repr=False)

    def covers(self, footprint: Footprint) -> bool:
        """Whether any of the footprint is under the template, or touches it."""
        return gap(self._bounds, footprint) <= LENGTH and self.gap_to(footprint) <= LENGTH

    def gap_to(self, footprint: Footprint) -> float:
        return min(gap(part, footprint) for part in self._parts)

    @cached_property
    def outline(self) -> BaseGeometry:
        return shapely.GeometryCollection([fine_outline(circle) for circle in self.circles]).convex_hull

    @cached_property
    def _bounds(self) -> Disc:
        """A circle round it all, which rules out most models cheaply."""
        (x0, y0), (x1, y1) = self.circles[0].centre, self.circles[-1].centre
        middle = (x0 + x1) / 2, (y0 + y1) / 2
        return Disc(middle, max(math.dist(middle, circle.centre) + circle.radius for circle in self.circles))

    @cached_property
    def _parts(self) -> list[Shape]:
        """The circles, and for a flamer the four-sided piece between their outer tangents."""
        near, far = self.circles[0], self.circles[-1]
        apart = math.dist(near.centre, far.centre)
        if apart <= abs(far.radius - near.radius):
            return list(self.circles)
        ahead = bearing(near.centre, far.centre)
        aside = math.acos((near.radius - far.radius) / apart)
        tangents = ((near, -aside), (far, -aside), (far, aside), (near, aside))
        corners = [step(circle.centre, ahead + turn, circle.radius) for circle, turn in tangents]
        return [near, far, Patch(shapely.Polygon(corners))]


def blast(kind: TemplateKind, centre: Point) -> Template:
    return Template(kind, centre, (Disc(centre, BLAST_DIAMETERS[kind] / 2),), centre)


def falling_short(attacker: Model, target: Target, reach: float) -> Point:
    """The point on the line to the target that is `reach` beyond the attacker's footprint."""
    angle = bearing(attacker.at, target.footprint.centre)
    return step(attacker.at, angle, attacker.footprint.rim_distance(angle) + reach)


def flame(attacker: Model, target: Target, size: Flamer) -> Template:
    """The teardrop, with its tip where the line to the target's centre leaves the attacker's footprint."""
    angle = _nozzle(attacker, target)
    tip = step(attacker.at, angle, attacker.footprint.rim_distance(angle))
    near = Disc(step(tip, angle, size.tip / 2), size.tip / 2)
    far = Disc(step(tip, angle, size.length - size.end / 2), size.end / 2)
    return Template("flamer", far.centre, (near, far), tip)


def _nozzle(attacker: Model, target: Target) -> float:
    if math.dist(attacker.at, target.footprint.centre) > LENGTH:
        return bearing(attacker.at, target.footprint.centre)
    # The nearest point of woods that the bearer stands in is under its own feet.
    if attacker.facing is None:
        raise SkirmishError(f"the target is right under '{attacker.id}', so the flamer has no direction; aim at X,Y")
    return math.radians(attacker.facing)
