"""A ruling's evidence as shapes on the board, worked out once for the drawing and all its close-ups."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.shapes import Point, Shape, bearing
from skirmish.table.placement import outline_of
from skirmish.table.position import Table, Target
from skirmish.table.rulings import Explanation, Measurement
from skirmish.table.shots import Shot
from skirmish.table.sight import stops
from skirmish.table.templates import Template
from skirmish.table.things import Attack, Model, Piece
from skirmish.views.pictures.canvas import fine_outline, ground_in, outline
from skirmish.views.pictures.table import shadows

_WOODS_FAN = math.radians(75)  # to each side of the target, for the shadow of woods


@dataclass
class Evidence:
    """`reach` is how far from the attacker the picture goes."""

    table: Table
    attacker: Model
    target: Target
    ruling: Measurement
    explanation: Explanation
    reach: float = 0.0

    def __post_init__(self) -> None:
        # The two may be moved copies, which stand in for their namesakes.
        self.table = self.table.with_models(self.attacker, *filter(None, [self.target.model]))

    @property
    def shot(self) -> Shot | None:
        return self.ruling if isinstance(self.ruling, Shot) else None

    @property
    def template(self) -> Template | None:
        return self.shot.template if self.shot else None

    @cached_property
    def template_outline(self) -> BaseGeometry:
        circles = self.template.circles if self.template else ()
        return shapely.GeometryCollection([fine_outline(circle) for circle in circles]).convex_hull

    @property
    def attack(self) -> Attack | None:
        return self.table.attacks[self.shot.attack] if self.shot else None

    @property
    def from_base(self) -> bool:
        return self.table.conventions.sight_from == "base"

    @property
    def in_full_view(self) -> bool:
        if not (self.ruling.visible and self.target.model):
            return self.ruling.visible
        return len(self.explanation.openings) == 1 and round(self.ruling.showing, 3) == 1

    @property
    def cover(self) -> list[str]:
        """The pieces that give cover to the target, or to anyone else who is struck."""
        others = self.shot.working.cover_from.values() if self.shot else ()
        return list(dict.fromkeys(name for names in (self.ruling.cover_from, *others) for name in names))

    def thing(self, name: str) -> Piece | Model:
        return self.table.terrain.get(name) or self.table.models[name]

    def shape(self, name: str) -> Shape:
        return outline_of(self.thing(name))

    @cached_property
    def view(self) -> BaseGeometry:
        """Every sight line, passing or not."""
        start = fine_outline(self.attacker.footprint) if self.from_base else shapely.Point(self.attacker.eye)
        return shapely.GeometryCollection([start, fine_outline(self.target.body)]).convex_hull

    @cached_property
    def showing(self) -> list[shadows.Coordinates]:
        """The stretches of the body's outline that passing lines from the eye reach."""
        openings = self.explanation.openings if self.target.model else ()
        return [shadows.near_side(self.attacker.eye, self.target.body, *ends) for ends in openings]

    @cached_property
    def openings(self) -> list[BaseGeometry]:
        return [shadows.wedge(self.attacker.eye, side) for side in self.showing]

    @cached_property
    def shadow(self) -> BaseGeometry:
        """The ground that is hidden by whatever hides some or all of the target."""
        if self.in_full_view:
            return shapely.Polygon()
        things = self._in_the_way
        solid = [outline_of(thing) for thing in things if stops(thing, self.attacker, self.target)]
        woods = ground_in(*(fine_outline(outline_of(thing)) for thing in things if _obscures(thing)))
        # Only woods between the two footprints count.
        woods = woods.difference(ground_in(fine_outline(self.attacker.footprint), fine_outline(self.target.footprint)))
        shade, *others = (self._shadow_from(eye, solid, woods) for eye in self._eyes())
        for other in others:
            shade = ground_in(shade.intersection(other))
        return ground_in(shade.difference(ground_in(*self.openings)))

    @property
    def shadow_is_exact(self) -> bool:
        """The shadow of woods, and any shadow from a whole base, is traced along many lines rather than all."""
        return not self.from_base and not any(map(_obscures, self._in_the_way))

    def _eyes(self) -> list[Point]:
        if not self.from_base:
            return [self.attacker.eye]
        start = self.ruling.line[:1] if self.ruling.line else ()
        return [*shadows.viewpoints(self.attacker.footprint, self.target.body.centre), *start]

    def _shadow_from(self, eye: Point, solid: list[Shape], woods: BaseGeometry) -> BaseGeometry:
        reach = self.reach + math.dist(eye, self.attacker.eye)
        shade = shadows.behind(eye, solid, reach)
        if woods.is_empty:
            return shade
        ahead, (first, last) = bearing(eye, self.target.body.centre), self.explanation.view
        rays = 60 if self.from_base else 240
        turns = np.union1d(
            np.linspace(-1, 1, rays) * max(_WOODS_FAN, last - first), np.linspace(-1, 1, rays) * (last - first)
        )
        return shade.union(shadows.beyond_woods(eye, woods, ahead + turns, reach))

    @cached_property
    def _in_the_way(self) -> list[Piece | Model]:
        things: list[Piece | Model] = [*self.table.terrain.values(), *self.table.in_play]
        if not self.ruling.visible:
            return [thing for thing in things if thing.id in self.explanation.hidden_by]
        between = self.view.difference(outline(self.target.footprint))
        shapes = list(map(outline_of, things))
        met = shapely.distance(between, [shape.core for shape in shapes]) <= np.array([it.radius for it in shapes])
        return [
            thing
            for thing in compress(things, met)
            if thing.id != self.attacker.id and (stops(thing, self.attacker, self.target) or _obscures(thing))
        ]


def arc_edges(model: Model) -> tuple[float, float] | None:
    """In radians, counter-clockwise; None if everything is in its arc."""
    if model.facing is None or model.arc >= 360:
        return None
    return math.radians(model.facing - model.arc / 2), math.radians(model.facing + model.arc / 2)


def _obscures(thing: Piece | Model) -> bool:
    return isinstance(thing, Piece) and thing.sight == "obscures"
