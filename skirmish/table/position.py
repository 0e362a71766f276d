"""The table at one moment, and what a model on it can aim at."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self, cast

from skirmish.geometry.shapes import Box, Disc, Footprint, Point, Shape, extent, shortest_line, within
from skirmish.geometry.tolerances import LENGTH
from skirmish.problems import SkirmishError, suggestion
from skirmish.table.ground import Ground, Scenery
from skirmish.table.heights import on_one_level
from skirmish.table.standing import held_at, settled, surfaces_at, underfoot
from skirmish.table.things import (
    STANDARD_HEIGHT,
    Attack,
    Board,
    Conventions,
    Model,
    Objective,
    Piece,
    Spot,
    Thing,
    Zone,
)

FARTHEST = 100_000  # inches from the origin; beyond it, rounding would outgrow the tolerances
_BARE_TABLE = (0.0, 0.0, 24.0, 12.0)


@dataclass(frozen=True)
class Target:
    """A model, a piece of terrain's nearest point, or a point on the ground."""

    footprint: Footprint
    body: Footprint
    model: Model | None = None
    piece: Piece | None = None
    feet: float = 0.0
    bottom: float = 0.0
    top: float = STANDARD_HEIGHT
    stated_feet: bool = False  # by a point's third number

    @property
    def shape(self) -> Footprint:
        return self.footprint

    @classmethod
    def of(cls, model: Model) -> Self:
        return cls(model.footprint, model.body, model, None, model.feet, model.feet, model.top)

    def moved_to(self, at: Point) -> Self:
        """It keeps its heights, and any contact that the file states."""
        footprint, body = self.footprint.moved_to(at), self.body.moved_to(at)
        model = self.model and replace(self.model, footprint=footprint, body=body)
        return replace(self, footprint=footprint, body=body, model=model)

    @property
    def name(self) -> str | Spot:
        if named := self.model or self.piece:
            return named.id
        return (*self.footprint.centre, self.feet) if self.stated_feet else self.footprint.centre

    def is_said_to_touch(self, other: Model) -> bool:
        """Contact that the file states is certain, whatever the tape's tolerance."""
        return self.model is not None and (other.touching == self.model.id or self.model.touching == other.id)


@dataclass(frozen=True, eq=False)
class Table:
    """A checked position. It never changes: a move or a wound makes a new one."""

    name: str | None = None
    board: Board | None = None
    conventions: Conventions = field(default_factory=Conventions)
    terrain: Mapping[str, Piece] = field(default_factory=dict)
    models: Mapping[str, Model] = field(default_factory=dict)
    attacks: Mapping[str, Attack] = field(default_factory=dict)
    raised: bool = False  # ruled with heights, even if nothing on it has one
    zones: Mapping[str, Zone] = field(default_factory=dict)
    objectives: Mapping[str, Objective] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.terrain, Ground):
            object.__setattr__(self, "terrain", Ground(self.terrain))

    @property
    def ground(self) -> Ground:
        return cast("Ground", self.terrain)

    @cached_property
    def has_heights(self) -> bool:
        return self.raised or self.ground.has_heights or any(model.has_heights for model in self.models.values())

    @cached_property
    def scenery(self) -> Scenery:
        return Scenery(self.ground, self.in_play)

    @property
    def in_play(self) -> list[Model]:
        """The models on the table, in the file's order. Those that are out of action have left it."""
        return [model for model in self.models.values() if not model.out_of_action]

    def extent(self, also: Iterable[Shape] = ()) -> Box:
        """The board and any model that is off it; or with no board, everything and a little more."""
        shapes = [*(model.footprint for model in self.in_play), *also]
        if self.board:
            return extent([Disc((0, 0)), Disc((self.board.width, self.board.depth)), *shapes])
        shapes += [piece.shape for piece in self.terrain.values()]
        if not shapes:
            return _BARE_TABLE
        west, south, east, north = extent(shapes)
        spare = max(2.0, 0.06 * max(east - west, north - south))
        return west - spare, south - spare, east + spare, north + spare

    def side(self, name: str | None) -> list[Model]:
        """The models in play of that side, or of every side."""
        sides = dict.fromkeys(model.side for model in self.models.values() if model.side is not None)
        if name is not None and name not in sides:
            hint = suggestion(name, sides) if sides else "give the models a 'side' in the file"
            raise SkirmishError(f"there is no side '{name}'; {hint}")
        return [model for model in self.in_play if name in (None, model.side)]

    def with_models(self, *changed: Model) -> Self:
        return replace(self, models={**self.models, **{model.id: model for model in changed}})

    def with_doors(self, doors: Mapping[str, bool]) -> Self:
        """With each of these open, if true, or else closed. Nobody is moved by it."""
        ground = self.ground.with_doors(doors)
        return self if ground is self.ground else replace(self, terrain=ground)

    def stood(self, model: Model, feet: float | None = None) -> Model:
        """The model on what is under it, or with its feet at this height."""
        contact = self.conventions.contact
        return settled(self.ground, model, contact) if feet is None else held_at(self.ground, model, feet, contact)

    def stood_level_with(self, model: Model, feet: float) -> Model:
        """On a floor that is on one level with these feet, if one is under it and nothing else holds it up."""
        stood = self.stood(model)
        if stood.stands_on or stood.elevation is not None or on_one_level(stood.feet, feet):
            return stood
        return self.stood(stood, next((it for it, _ in self.floors_under(model) if on_one_level(it, feet)), None))

    def under(self, model: Model | None) -> Piece | None:
        """The piece that it stands on; None on the table, or in the air."""
        return underfoot(self.ground, model) if model and model.feet else None

    def floors_under(self, model: Model) -> list[tuple[float, Piece | None]]:
        """Each surface at its centre that has room for it, with the piece whose top that is, the lowest first."""
        heights = surfaces_at(self.ground, model.at, self.conventions.contact, model.height)
        return [(feet, self.under(replace(model, feet=feet, stands_on=None)) if feet else None) for feet in heights]

    def is_under_a_floor(self, model: Model) -> bool:
        """Or under anything else that blocks."""
        near = self.ground.standing_room.near((*model.at, *model.at), 0) if self.ground.has_heights else ()
        return any(it.bottom >= model.top - LENGTH and within(it.shape, Disc(model.at), 0) for it in near)

    def model(self, name: str) -> Model:
        if not isinstance(name, str):
            raise SkirmishError(f"an id is text, such as '7', and not {name!r}")
        if name in self.terrain:
            raise SkirmishError(f"'{name}' is terrain, and a model is needed; {suggestion(name, self.models)}")
        if name not in self.models:
            raise SkirmishError(f"there is no model '{name}'; {suggestion(name, self.models)}")
        return self.models[name]

    def thing(self, name: str) -> Thing:
        return self.terrain.get(name) or self.model(name)

    def target(self, attacker: Model, to: str | Sequence[float]) -> Target:
        """What `to` names: a model, a piece of terrain, or a point on the board."""
        if not isinstance(to, str):
            return self.point(*self._spot(to))
        if to in self.terrain:
            return self.nearest_on(self.terrain[to], attacker)
        if to not in self.models:
            choices = suggestion(to, [*self.models, *self.terrain])
            raise SkirmishError(f"there is no model or piece of terrain '{to}'; {choices}")
        if to == attacker.id:
            raise SkirmishError(f"'{to}' cannot be its own target; name another model, a piece of terrain or a point")
        return Target.of(self.models[to])

    def point(self, x: float, y: float, feet: float | None = None) -> Target:
        """It lies just above the surface where a standard model would stand."""
        spot, contact = Disc((x, y)), self.conventions.contact
        level = surfaces_at(self.ground, (x, y), contact)[0] if feet is None else feet
        return Target(spot, spot, None, None, level, level + contact, level + contact, stated_feet=feet is not None)

    def nearest_on(self, piece: Piece, attacker: Model) -> Target:
        """Its nearest point to the eye, at the height nearest to the attacker's feet, but just above its bottom."""

        def on(part: Piece) -> Target:
            spot, feet = (
                Disc(shortest_line(Disc(attacker.at), part.shape)[1]),
                min(max(attacker.feet, part.bottom), part.top),
            )
            height = min(max(feet, part.bottom + self.conventions.contact), part.top)
            return Target(spot, spot, None, piece, feet, height, height)

        return min(
            map(on, piece.parts),
            key=lambda it: (round(math.dist(it.shape.centre, attacker.at) / LENGTH), abs(it.feet - attacker.feet)),
        )

    def _spot(self, to: Sequence[float]) -> list[float]:
        try:
            numbers = list(map(float, to))
        except (TypeError, ValueError):
            numbers = []
        if len(numbers) not in (2, 3):
            raise SkirmishError(f"a point is two numbers, such as (10, 5), or three with its height, and not {to!r}")
        if not all(math.fabs(number) <= FARTHEST for number in numbers) or min(numbers[2:], default=0) < 0:
            typed = ",".join(f"{number:g}" for number in numbers)
            raise SkirmishError(f"the point {typed} is not on any table; give inches, up to {FARTHEST:,}")
        return numbers
