"""The table at one moment: its ground, what each model stands on, and what it can aim at."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Generic, Self, TypeVar, cast

import numpy as np

from skirmish.errors import SkirmishError, suggest_name
from skirmish.geometry import shapes
from skirmish.geometry.arrays import Bools, Floats, Ints, Points, list_members, mark_rows
from skirmish.geometry.collision import measure_overlap, runs_through
from skirmish.geometry.shapes import Box, Disc, Footprint, Index, Point, Prism, Shape, Shapes, gap, within
from skirmish.geometry.tolerances import INTERIOR, LENGTH, START
from skirmish.geometry.visibility import Obstacles
from skirmish.tabletop.model import SKY, Attack, Board, Conventions, Model, Objective, Piece, Spot, Thing, Zone

# How things lie above and below each other.

ONE_LEVEL = 1.0  # feet that differ by less than this are on one level
KERB = 0.25  # how far a piece must rise above a model's feet to give it cover


def on_one_level(*feet: Floats | float) -> Bools:
    each = np.broadcast_arrays(*feet)
    return np.asarray(np.maximum.reduce(each) - np.minimum.reduce(each) < ONE_LEVEL - LENGTH)


def is_a_kerb(top: Floats | float, feet: Floats | float) -> Bools:
    return np.asarray(top - feet < KERB - LENGTH)


def measure_shared_height(first: Prism, second: Prism) -> float:
    """Returns how far each reaches into the other's heights, which is less than 0 if one is above the other."""
    return min(first.top - second.bottom, second.top - first.bottom)


def is_level_with(model: Prism, thing: Prism, allowed: float) -> bool:
    """Returns whether they share more height than is allowed. What lies flat on the table meets all feet there."""
    return measure_shared_height(model, thing) > allowed or thing.top == model.bottom == 0


def measure_gap_in_space(prism: Prism, thing: Thing) -> float:
    gaps = ((gap(prism.shape, it.shape), max(0.0, -measure_shared_height(prism, it))) for it in thing.parts)
    return min(math.hypot(across, up) for across, up in gaps)


# What lines and bases can run into: the terrain, which is prepared once, and the models of one position on it.


class Ground(dict[str, Piece]):
    """The pieces by id. Every position on it shares what is made of them, each part when it is first needed."""

    def __init__(self, pieces: Mapping[str, Piece]) -> None:
        super().__init__(pieces)
        self.parts = parts = [part for piece in pieces.values() for part in piece.parts]
        self.barriers = [_lay_flat(part) for part in parts if part.movement == "blocks"]
        self.blockers = [part for part in parts if part.sight in ("blocks", "crests")]
        self.woods = [part for part in parts if part.sight == "obscures"]
        self.cover = [part for part in parts if part.cover != "none"]
        self.has_heights = any(part.height is not None for part in parts)
        self._swung: dict[frozenset[str], Ground] = {}

    def __hash__(self) -> int:  # type: ignore[override]
        """It never changes, so what is worked out from it can be cached."""
        return id(self)

    @cached_property
    def doors(self) -> dict[str, Piece]:
        return {name: piece for name, piece in self.items() if piece.when_closed}

    def with_doors(self, doors: Mapping[str, bool]) -> "Ground":
        """Returns the ground with each of these open, if true, or else closed. All who ask for the same share one."""
        swung = frozenset(name for name, is_open in doors.items() if self[name].is_open != is_open)
        if swung and swung not in self._swung:
            self._swung[swung] = Ground(self | {name: self[name].swing(doors[name]) for name in swung})
        return self._swung[swung] if swung else self

    def find_support(self, name: str | None) -> Piece | None:
        """Returns the piece that `stands_on` means by this name. For a building with storeys that is its roof."""
        roof = self.get(f"{name}.roof")
        return roof if roof and roof.building == name else self.get(name or "")

    @cached_property
    def wholes(self) -> dict[str, list[Piece]]:
        """The parts that stop sight, of each piece and its openings together."""
        found = defaultdict(list)
        for part in self.blockers:
            found[get_whole_id(part)].append(part)
        return found

    @cached_property
    def shields(self) -> "Ground":
        """The solid pieces alone, each stopping every line, as even glass stops a blast."""
        return Ground({name: piece.alter(sight="blocks") for name, piece in self.items() if piece.is_solid})

    @cached_property
    def floors(self) -> "Ground":
        """The floors among its `shields`."""
        return Ground({name: piece for name, piece in self.shields.items() if piece.kind == "floor"})

    @cached_property
    def lenient(self) -> "Ground":
        """The ground with its lenient pieces not solid; itself if it has none."""
        opened = {name: it.alter(movement="clear") for name, it in self.items() if it.is_lenient and it.is_solid}
        return Ground(self | opened) if opened else self

    @cached_property
    def standing_room(self) -> "Solids[Piece]":
        return Solids.of(self.barriers)

    def has_ceiling_at(self, head: float, slack: float) -> bool:
        """Returns whether anything anywhere is just so low."""
        depths = head - self.standing_room.bottom
        return bool(((depths > 0) & (depths <= slack)).any())

    @cached_property
    def blocking(self) -> Obstacles:
        return Obstacles.solid(self.blockers)

    @cached_property
    def merged_woods(self) -> Obstacles:
        return Obstacles.woods(self.woods)

    @cached_property
    def each_wood(self) -> Obstacles:
        return Obstacles.solid(self.woods)

    @cached_property
    def covering(self) -> Obstacles:
        return Obstacles.solid(self.cover, -INTERIOR)


def _lay_flat(part: Piece) -> Piece:
    """Returns impassable ground that has no height as a piece whose top is the table, and any other as it is."""
    return replace(part, elevation=-1.0, height=1.0) if part.height is None and not part.is_solid else part


_Held = TypeVar("_Held", bound=Thing)


@dataclass(frozen=True)
class Solids(Generic[_Held]):
    """What a base cannot stand in."""

    things: Sequence[_Held]
    index: Index
    bottom: Floats
    top: Floats
    is_surface: Bools

    @classmethod
    def of(cls, things: Sequence[_Held]) -> "Solids[_Held]":
        bottom, top = np.array([(it.bottom, it.top) for it in things]).reshape(-1, 2).T
        is_surface = np.array([isinstance(it, Piece) and it.is_solid for it in things], bool) & (top < SKY)
        return cls(things, Index(Shapes.of([it.shape for it in things])), bottom, top, is_surface)

    def near(self, box: Box, margin: float) -> list[_Held]:
        return [self.things[number] for number in self.index.near(box, margin)]


def get_whole_id(thing: Thing) -> str:
    """Returns the id of the wall that an opening is part of, or else the thing's own."""
    return (isinstance(thing, Piece) and thing.part_of) or thing.id


class Scenery:
    """The ground with the models that are in play. Obstacles are numbered as the list that they are made from."""

    def __init__(self, ground: Ground, models: Sequence[Model]) -> None:
        self.ground, self.models = ground, models
        self._seen = seen = [model.as_seen for model in models]
        self.things: list[Thing] = [*ground.blockers, *seen, *ground.woods]
        self.cover: list[Thing] = [*ground.cover, *(model for model in seen if model.cover != "none")]
        # A wall and its openings are one piece to whoever aims at any of them.
        self.wholes = {get_whole_id(thing): number for number, thing in enumerate(self.things)}
        self.whole = np.array([self.wholes[get_whole_id(thing)] for thing in self.things], np.intp)
        self.screens = slice(len(ground.blockers), len(ground.blockers) + len(models))
        self.hills = [number for number, piece in enumerate(ground.blockers) if piece.sight == "crests"]
        self.smoke = [number for number, it in enumerate(ground.blockers) if it.is_smoke]
        self.feet = np.array([*(thing.bottom for thing in self.things), 0.0]).clip(0)
        self.size = np.full(len(self.things), np.inf)
        self.size[self.screens] = [model.footprint.area for model in models]

    def is_screen(self, thing: Ints) -> Bools:
        return (thing >= self.screens.start) & (thing < self.screens.stop)

    @cached_property
    def _screens(self) -> Obstacles:
        return Obstacles.solid(self._seen)

    @cached_property
    def for_sight(self) -> Obstacles:
        return Obstacles.joined(self.ground.blocking, self._screens, self.ground.merged_woods)

    @cached_property
    def one_by_one(self) -> Obstacles:
        return Obstacles.joined(self.ground.blocking, self._screens, self.ground.each_wood)

    @cached_property
    def for_cover(self) -> Obstacles:
        models = self.cover[len(self.ground.cover) :]
        if not models:
            return self.ground.covering
        return Obstacles.joined(self.ground.covering, Obstacles.solid(models, -INTERIOR))

    @cached_property
    def for_standing(self) -> Solids[Thing]:
        walls, models = self.ground.standing_room, Solids.of(self.models)
        index = Index(Shapes.joined([walls.index.shapes, models.index.shapes]))
        bottom, top = np.append(walls.bottom, models.bottom), np.append(walls.top, models.top)
        is_surface = np.append(walls.is_surface, models.is_surface)
        return Solids([*walls.things, *models.things], index, bottom, top, is_surface)


# What a model stands on, and so how high its feet are.


def find_surfaces(ground: Ground, spots: Points, room: float) -> tuple[Ints, Floats]:
    """Returns each spot with the height of each surface under it that has this much room above, the lowest first."""
    walls, table = ground.standing_room, np.arange(len(spots))
    spot, wall = walls.index.within(Shapes.discs(spots), LENGTH) if ground.has_heights else (table[:0], table[:0])
    tops = walls.is_surface[wall]
    whose, feet = np.concatenate([table, spot[tops]]), np.concatenate([np.zeros(len(spots)), walls.top[wall[tops]]])
    surface, row = list_members(spot, whose, len(spots))
    bottom, top, height = walls.bottom[wall[row]], walls.top[wall[row]], feet[surface]
    in_the_way = (bottom < height + room - LENGTH) & ((top > height + LENGTH) | ((top == 0) & (height == 0)))
    order = np.lexsort((feet, whose))
    order = order[~mark_rows(surface[in_the_way], len(feet))[order]]
    fresh = (np.diff(whose[order], prepend=-1) != 0) | (np.diff(feet[order], prepend=0) > LENGTH)
    return whose[order[fresh]], feet[order[fresh]]


def list_surfaces_under(ground: Ground, model: Model, contact: float) -> list[float]:
    """Returns the height of each surface at its centre with room for it; if none, as in a wall with no top, 0."""
    if not (ground.has_heights and ground.standing_room.near((*model.at, *model.at), LENGTH)):
        return [0.0]
    return find_surfaces(ground, np.array([complex(*model.at)]), model.height - contact)[1].tolist() or [0.0]


def is_under(piece: Piece, model: Model) -> bool:
    """Returns whether the piece has a top, with some of the model's base over it."""
    return any(_is_top(part, piece.top) and within(part.shape, model.shape, LENGTH) for part in piece.parts)


def _is_top(part: Piece, height: float) -> bool:
    return abs(part.top - height) <= LENGTH and part.kind != "impassable"


def settle_model(ground: Ground, model: Model, contact: float) -> Model:
    """Returns the model with its feet and head where it stands. It keeps `stands_on` only while that is under it."""
    if not (ground.has_heights or model.has_heights or model.feet):
        return model
    ground, support = ground.lenient if model.stands_in else ground, ground.find_support(model.stands_on)
    if model.elevation is not None:
        model = replace(model, feet=model.elevation)
    elif support and is_under(support, model):
        model = replace(model, feet=support.top)
    else:
        model = replace(model, stands_on=None, feet=list_surfaces_under(ground, model, contact)[0])
    return lower_head(ground, model, contact)


def lower_head(ground: Ground, model: Model, contact: float) -> Model:
    """Returns the model, with a head that is just into a ceiling lowered to it."""
    head, near = model.feet + model.height, ground.standing_room.near(model.shape.bounds, 0)
    low = (it for it in near if 0 < head - it.bottom <= contact + LENGTH)
    low = (it for it in low if measure_overlap(model.shape, it.shape) > LENGTH)
    stoop = max((head - ceiling.bottom for ceiling in low), default=0.0)
    return model if stoop == model.stoop else replace(model, stoop=stoop)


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
    top: float = 0.0
    stated_feet: bool = False  # by a point's third number
    behind: tuple[Piece, ...] = ()  # the parts of its own wall, or the doors in that, which the way to it runs through

    @property
    def shape(self) -> Footprint:
        return self.footprint

    @classmethod
    def of(cls, model: Model) -> Self:
        return cls(model.footprint, model.body, model, None, model.feet, model.feet, model.as_seen.top)

    def moved_to(self, at: Point) -> Self:
        """Returns the target somewhere else. It keeps its heights, and any contact that the file states."""
        footprint, body = self.footprint.moved_to(at), self.body.moved_to(at)
        model = self.model and replace(self.model, footprint=footprint, body=body)
        return replace(self, footprint=footprint, body=body, model=model)

    @property
    def name(self) -> str | Spot:
        if named := self.model or self.piece:
            return named.id
        return (*self.footprint.centre, self.feet) if self.stated_feet else self.footprint.centre

    def is_said_to_touch(self, other: Model) -> bool:
        """Returns whether the file says that the two touch, which is certain whatever the tape's tolerance."""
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
        """Returns the board and any model that is off it; or with no board, everything and a little more."""
        shown = [*(model.footprint for model in self.in_play), *also]
        if self.board:
            return shapes.extent([Disc((0, 0)), Disc((self.board.width, self.board.depth)), *shown])
        shown += [piece.shape for piece in self.terrain.values()]
        if not shown:
            return _BARE_TABLE
        west, south, east, north = shapes.extent(shown)
        spare = max(2.0, 0.06 * max(east - west, north - south))
        return west - spare, south - spare, east + spare, north + spare

    def side(self, name: str | None) -> list[Model]:
        """Returns the models in play of that side, or of every side."""
        sides = dict.fromkeys(model.side for model in self.models.values() if model.side is not None)
        if name is not None and name not in sides:
            hint = suggest_name(name, sides) if sides else "give the models a 'side' in the file"
            raise SkirmishError(f"there is no side '{name}'; {hint}")
        return [model for model in self.in_play if name in (None, model.side)]

    def with_models(self, *changed: Model) -> Self:
        return replace(self, models={**self.models, **{model.id: model for model in changed}})

    def with_doors(self, doors: Mapping[str, bool]) -> Self:
        """Returns the table with each of these open, if true, or else closed. Nobody is moved by it."""
        ground = self.ground.with_doors(doors)
        return self if ground is self.ground else replace(self, terrain=ground)

    @cached_property
    def lenient(self) -> Self:
        """The table with its lenient pieces not solid; itself if it has none."""
        return self if self.ground.lenient is self.ground else replace(self, terrain=self.ground.lenient)

    def stand(self, model: Model, feet: float | None = None) -> Model:
        """Returns the model on what is under it. Given `feet`, it is so high: on whatever is there, or in the air."""
        if feet is None:
            return settle_model(self.ground, model, self.conventions.contact)
        free = self.stand(replace(model, stands_on=None, elevation=None))
        if abs(free.feet - feet) <= LENGTH:
            return free
        supports = (it for it in self.ground.values() if _is_top(it, feet) and is_under(it, model))
        support = max(supports, key=lambda it: bool(it.building), default=None)
        return self.stand(replace(free, stands_on=support.id) if support else replace(free, elevation=feet))

    def stand_after_move(self, model: Model, feet: float | None) -> Model:
        """Returns it with its feet so high. Or else it keeps any `elevation`, or takes the nearest surface."""
        if feet is None and model.elevation is None:
            heights = list_surfaces_under(self.ground, model, self.conventions.contact)
            feet = min(heights, key=lambda it: round(abs(it - model.feet) / LENGTH))
        return self.stand(replace(model, stands_on=None), feet)

    def stand_level_with(self, model: Model, feet: float) -> Model:
        """Returns the model on a floor on one level with these feet, if one is under it and nothing else holds it."""
        stood = self.stand(model)
        if stood.stands_on or stood.elevation is not None or on_one_level(stood.feet, feet):
            return stood
        return self.stand(stood, next((it for it, _ in self.list_floors_under(model) if on_one_level(it, feet)), None))

    def find_piece_under(self, model: Model | None) -> Piece | None:
        """Returns the piece that it stands on; None on the table, or in the air."""
        if not (model and model.feet):
            return None
        if support := self.ground.find_support(model.stands_on):
            return support
        near = self.ground.standing_room.near(model.shape.bounds, LENGTH)
        tops = (it for it in near if _is_top(it, model.feet) and within(it.shape, model.shape, LENGTH))
        return max(tops, key=lambda it: (within(it.shape, Disc(model.at), LENGTH), bool(it.building)), default=None)

    def list_floors_under(self, model: Model) -> list[tuple[float, Piece | None]]:
        """Returns each surface at its centre with room for it, and the piece whose top that is, the lowest first."""
        heights = list_surfaces_under(self.ground, model, self.conventions.contact)
        return [(feet, self.find_piece_under(replace(model, feet=feet, stands_on=None))) for feet in heights]

    def is_under_a_floor(self, model: Model) -> bool:
        """Returns whether a floor, or anything else that blocks, is over its centre."""
        near = self.ground.standing_room.near((*model.at, *model.at), 0) if self.ground.has_heights else ()
        return any(it.bottom >= model.top - LENGTH and within(it.shape, Disc(model.at), 0) for it in near)

    def model(self, name: str) -> Model:
        if not isinstance(name, str):
            raise SkirmishError(f"an id is text, such as '7', and not {name!r}")
        if name in self.terrain:
            raise SkirmishError(f"'{name}' is terrain, and a model is needed; {suggest_name(name, self.models)}")
        if name not in self.models:
            raise SkirmishError(f"there is no model '{name}'; {suggest_name(name, self.models)}")
        return self.models[name]

    def thing(self, name: str) -> Thing:
        return self.terrain.get(name) or self.model(name)

    def target(self, attacker: Model, to: str | Sequence[float]) -> Target:
        """Returns what `to` names: a model, a piece of terrain, or a point on the board."""
        if not isinstance(to, str):
            return self.point(*self._parse_point(to))
        if to in self.terrain:
            return self.find_nearest_on(self.terrain[to], attacker)
        if to not in self.models:
            choices = suggest_name(to, [*self.models, *self.terrain])
            raise SkirmishError(f"there is no model or piece of terrain '{to}'; {choices}")
        if to == attacker.id:
            raise SkirmishError(f"'{to}' cannot be its own target; name another model, a piece of terrain or a point")
        return Target.of(self.models[to])

    def point(self, x: float, y: float, feet: float | None = None) -> Target:
        """Returns a point as a target. It lies just above the surface where a standard model would stand."""
        spot, contact = Disc((x, y)), self.conventions.contact
        level = list_surfaces_under(self.ground, Model("", spot, spot), contact)[0] if feet is None else feet
        return Target(spot, spot, None, None, level, level + contact, level + contact, stated_feet=feet is not None)

    def find_nearest_on(self, piece: Piece, attacker: Model) -> Target:
        """Returns the piece's nearest point to the eye, as level with the attacker's feet as may be, off its bottom."""

        def find_on(part: Piece) -> Target:
            spot = Disc(shapes.shortest_line(Disc(attacker.at), part.shape)[1])
            feet = min(max(attacker.feet, part.bottom), part.top)
            height = min(max(feet, part.bottom + self.conventions.contact), part.top)
            return Target(spot, spot, None, piece, feet, height, height)

        spots = sorted(map(find_on, piece.parts), key=lambda it: abs(it.feet - attacker.feet))
        nearest = min(spots, key=lambda it: round(math.dist(it.shape.centre, attacker.at) / LENGTH))
        others = (it for it in self.ground.wholes.get(get_whole_id(piece), ()) if it.id != piece.id)
        just_short = shapes.step(aim := nearest.shape.centre, shapes.bearing(aim, attacker.at), START)
        return replace(nearest, behind=tuple(it for it in others if runs_through(attacker.at, just_short, it.shape)))

    def _parse_point(self, to: Sequence[float]) -> list[float]:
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
