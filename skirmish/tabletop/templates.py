"""Where a blast or a flamer lands, and who is under it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from operator import itemgetter

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.errors import SkirmishError
from skirmish.geometry.drawing import fine_outline
from skirmish.geometry.shapes import Disc, Footprint, Patch, Point, Shape, bearing, gap, step, within
from skirmish.geometry.tolerances import LENGTH, START
from skirmish.tabletop.line_of_sight import Lineup
from skirmish.tabletop.model import Flamer, Model, TemplateKind
from skirmish.tabletop.position import ONE_LEVEL, Ground, Table, Target, find_surfaces, measure_gap_in_space

BLAST_DIAMETERS = {"blast3": 3.0, "blast5": 5.0}
BURSTS_AT = 0.5  # how far above its centre or its tip a template's lines start, to be stopped by walls


@dataclass(frozen=True)
class Template:
    """The convex hull of `circles`. `origin` is a blast's centre or a flamer's tip, and `feet` how high that is.

    It strikes only feet that are within `levels`, and no farther from a flamer's `bearer` than its length.
    """

    kind: TemplateKind
    centre: Point
    circles: tuple[Disc, ...] = field(repr=False)
    origin: Point = field(repr=False)
    feet: float = field(repr=False)
    levels: tuple[float, float] = field(repr=False)
    bearer: tuple[Footprint, float] | None = field(default=None, repr=False)

    def covers(self, model: Model | Target) -> bool:
        """Returns whether any of it is under the template, or touches it, at a height that is struck."""
        return gap(self._bounds, model.footprint) <= LENGTH and self.gap_to(model) <= LENGTH

    def gap_from_above(self, footprint: Footprint) -> float:
        return min(gap(part, footprint) for part in self._parts)

    def gap_to(self, model: Model | Target) -> float:
        """Returns by how much it misses: to the side, above or below, or beyond the flame's length along the slope."""
        misses = [self.gap_from_above(model.footprint), self.levels[0] - model.feet, model.feet - self.levels[1]]
        if self.bearer and model.feet != self.feet:
            misses.append(math.hypot(gap(self.bearer[0], model.footprint), model.feet - self.feet) - self.bearer[1])
        return max(misses)

    def find_shields(self, table: Table, models: Sequence[Model]) -> list[list[str]]:
        """Returns what shields each model from it. Walls do so only by a house rule, or for one on another storey."""
        ground = table.ground
        is_walled = [table.conventions.walls_stop_templates or self._is_on_another_storey(ground, it) for it in models]
        by_walls = iter(self.find_in_the_way(table, ground.shields, list(compress(models, is_walled))))
        by_floors = iter(self.find_in_the_way(table, ground.floors, [*compress(models, (not it for it in is_walled))]))
        return [next(by_walls if it else by_floors) for it in is_walled]

    def _is_on_another_storey(self, ground: Ground, model: Model) -> bool:
        (low, _), (high, upper) = sorted([(self.feet, Disc(self.origin)), (model.feet, model.shape)], key=itemgetter(0))
        floors = (it for it in ground.floors.values() if low + ONE_LEVEL - LENGTH <= it.top <= high + LENGTH)
        return any(within(it.shape, upper, LENGTH) for it in floors)

    def find_in_the_way(self, table: Table, shields: Ground, models: Sequence[Model]) -> list[list[str]]:
        """Returns the `shields` in the way of each model that no line from the origin reaches; for others, none."""
        if not (shields and models):
            return [[] for _ in models]
        start, rows = Disc(self.origin, START), np.arange(len(models))
        burst = Model("", start, start, height=START, feet=self.feet + BURSTS_AT - START)
        targets = [replace(Target.of(model), body=model.shape) for model in models]
        lineup = Lineup(Table(terrain=shields, raised=table.has_heights), [burst], targets, "eye")
        is_apart = np.array([measure_gap_in_space(burst, model) > 0 for model in models], bool)
        rows = rows[~lineup.is_visible(0 * rows, rows) & is_apart]
        found = dict(zip(rows.tolist(), lineup.list_in_the_way(0 * rows, rows, np.zeros(len(rows), bool)), strict=True))
        return [found.get(row, []) for row in range(len(models))]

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


def place_blast(kind: TemplateKind, centre: Point, feet: float) -> Template:
    radius = BLAST_DIAMETERS[kind] / 2
    return Template(kind, centre, (Disc(centre, radius),), centre, feet, (feet - radius, feet + radius))


def find_short_landing(table: Table, attacker: Model, target: Target, reach: float) -> tuple[Point, float]:
    """Returns the point `reach` along the slope from the attacker's footprint, and the surface that it lands on."""
    angle = bearing(attacker.at, target.footprint.centre)
    rim, rise = attacker.footprint.rim_distance(angle), target.feet - attacker.feet
    run = max(math.dist(attacker.at, target.footprint.centre) - rim, 0)
    centre = step(attacker.at, angle, rim + (reach * run / math.hypot(run, rise) if rise else reach))
    _, tops = find_surfaces(table.ground, np.array([complex(*centre)]), room=2 * LENGTH)
    return centre, float(tops[tops <= max(attacker.feet, target.feet) + LENGTH].max(initial=0))


def place_flame(attacker: Model, target: Target, size: Flamer) -> Template:
    """Returns the teardrop, with its tip where the line to the target's centre leaves the attacker's footprint."""
    angle = _measure_flame_angle(attacker, target)
    tip = step(attacker.at, angle, attacker.footprint.rim_distance(angle))
    near = Disc(step(tip, angle, size.tip / 2), size.tip / 2)
    far = Disc(step(tip, angle, size.length - size.end / 2), size.end / 2)
    low, high = sorted((attacker.feet, target.feet))
    levels = low - ONE_LEVEL + 3 * LENGTH, high + ONE_LEVEL - 3 * LENGTH  # exactly 1" is another level
    return Template("flamer", far.centre, (near, far), tip, attacker.feet, levels, (attacker.footprint, size.length))


def _measure_flame_angle(attacker: Model, target: Target) -> float:
    if math.dist(attacker.at, target.footprint.centre) > LENGTH:
        return bearing(attacker.at, target.footprint.centre)
    # The nearest point of woods that the bearer stands in is under its own feet.
    if attacker.facing is None:
        why = f"the target is right under or over '{attacker.id}', so the flamer has no direction"
        raise SkirmishError(f"{why}; aim at X,Y")
    return math.radians(attacker.facing)
