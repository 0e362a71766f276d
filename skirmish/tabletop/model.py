"""What stands on the table, and the conventions that it is played by. Lengths are inches."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Self

from skirmish.geometry.shapes import Disc, Footprint, Point, Shape
from skirmish.geometry.tolerances import LENGTH, MILLIMETRE

Spot = Point | tuple[float, float, float]  # a third number is its feet
Sight = Literal["blocks", "obscures", "clear", "crests"]
Cover = Literal["none", "soft", "hard"]
Movement = Literal["clear", "rough", "blocks"]
SightFrom = Literal["eye", "base"]
AttackType = Literal["ranged", "melee", "presence"]
DamageDie = Literal["D3", "D6"]
Climb = Literal["anywhere", "ladders"]
TemplateKind = Literal["blast3", "blast5", "flamer"]

COVERS: tuple[Cover, ...] = ("none", "soft", "hard")  # weakest first


class Effects(NamedTuple):
    """What a piece does to sight, to cover and to movement."""

    sight: Sight
    cover: Cover
    movement: Movement


KINDS = {
    "building": Effects("blocks", "hard", "blocks"),
    "wall": Effects("blocks", "hard", "blocks"),
    "woods": Effects("obscures", "soft", "rough"),
    "hedge": Effects("obscures", "soft", "clear"),
    "barricade": Effects("clear", "hard", "clear"),
    "ruin": Effects("clear", "hard", "rough"),
    "fence": Effects("clear", "soft", "clear"),
    "hill": Effects("crests", "none", "clear"),
    "open": Effects("clear", "none", "clear"),
    "floor": Effects("blocks", "hard", "blocks"),
    "rough": Effects("clear", "none", "rough"),
    "water": Effects("clear", "none", "rough"),
    "impassable": Effects("clear", "none", "blocks"),
    "smoke": Effects("blocks", "none", "clear"),
    "ladder": Effects("clear", "none", "clear"),
}
POSTURES = ("knocked_down", "prone")  # written among the statuses, but no roll is the worse for them
LYING = frozenset({*POSTURES, "stunned"})
LYING_SHARE = 1 / 3  # of its height

STANDARD_BASE = 25 * MILLIMETRE
STANDARD_HEIGHT = 1.25
USUAL_MOVE = 6.0
FLOOR_THICKNESS = 0.1
SKY = 1e6  # higher than anything in a file can be
NEARLY_TOUCHING = 0.25  # a model this near to cover was probably meant to touch it


def get_usual_effects(kind: str, *, has_height: bool, is_a_wall: bool) -> Effects:
    """Returns what a piece of this kind does. A ruined wall is a wall, and a hill with a height is solid."""
    if kind == "hill" and has_height:
        return Effects("blocks", "none", "blocks")
    return KINDS["wall" if kind == "ruin" and is_a_wall else kind]


@dataclass(frozen=True)
class Piece:
    """A piece of terrain. An opening is a piece of kind `window` or `door`, cut out of the piece `part_of`.

    With no `height` it has no top and no bottom. `remains` are what is left of a wall above and below its openings.
    The floors, the roof and the parapet of a building with storeys name it as their `building`.
    """

    id: str
    kind: str
    shape: Shape
    sight: Sight
    cover: Cover
    movement: Movement
    part_of: str | None = None
    height: float | None = None
    elevation: float = 0.0
    stands_on: str | None = None
    remains: tuple["Piece", ...] = ()
    when_closed: Effects | None = field(default=None, compare=False)  # a door's, which are its wall's
    building: str | None = None
    storeys: int | None = None
    stairs: Point | None = None
    is_lenient: bool = False  # solid, but a saved file may have models in it, as glass and ruins once let them in

    @property
    def bottom(self) -> float:
        return -math.inf if self.height is None else self.elevation

    @property
    def top(self) -> float:
        return math.inf if self.height is None else self.elevation + self.height

    @property
    def parts(self) -> tuple["Piece", ...]:
        """Itself and its remains. Each is one shape between two heights, and has the id of the whole."""
        return self, *self.remains

    @property
    def entry(self) -> str:
        """The id under `terrain` that it comes from: its own, or that of its wall or its building."""
        return self.part_of or self.building or self.id

    @property
    def effects(self) -> Effects:
        return Effects(self.sight, self.cover, self.movement)

    @property
    def is_solid(self) -> bool:
        """Whether it has a top to stand on and a side to shelter behind. Impassable ground only keeps models out."""
        return self.movement == "blocks" and self.kind != "impassable"

    @property
    def is_smoke(self) -> bool:
        """Whether it blocks sight, though models may stand in it."""
        return self.sight == "blocks" and self.movement != "blocks"

    @property
    def is_open(self) -> bool:
        return self.when_closed is not None and self.effects == KINDS["open"]

    def swing(self, is_open: bool) -> Self:
        """Returns the door, open or closed."""
        assert self.when_closed
        return replace(self, **(KINDS["open"] if is_open else self.when_closed)._asdict())

    def alter(self, **keys: Any) -> Self:
        """Returns it with these fields changed in each of its parts."""
        return replace(self, remains=tuple(replace(part, **keys) for part in self.remains), **keys)


@dataclass(frozen=True)
class Attack:
    """`status` holds all that a hit gives. `for_players` are the effects on its card that are not ruled on here."""

    id: str
    type: AttackType
    strike: int
    range: float = 0.0
    strikes: int = 1
    damage: int | DamageDie = 1
    status: tuple[str, ...] = ()
    template: TemplateKind | None = None
    can_aim: bool = True
    for_players: tuple[str, ...] = ()

    @property
    def is_helped_by_aiming(self) -> bool:
        return self.type == "ranged" and self.can_aim

    @property
    def counts_as(self) -> Literal["ranged", "melee"]:
        """Its type, for an activation's limits."""
        return "melee" if self.type == "melee" else "ranged"


@dataclass(frozen=True)
class Model:
    """A model or a vehicle. `body` is what can be seen of it, and shares the footprint's centre.

    `feet` and `stoop` follow from where it stands, and are set by `position.settle_model`.
    """

    id: str
    footprint: Footprint
    body: Footprint
    facing: float | None = None
    arc: float = 180.0
    side: str | None = None
    defence: int | None = None
    health: int = 1
    statuses: tuple[str, ...] = ()
    attacks: tuple[str, ...] = ()
    cover: Cover = "none"
    height: float = STANDARD_HEIGHT
    elevation: float | None = None
    stands_on: str | None = None
    move: float | None = None
    feet: float = 0.0
    stoop: float = 0.0  # by how much a ceiling lowers its head
    touching: str | None = None
    is_vehicle: bool = False
    faces: str | None = field(default=None, compare=False)  # the model that its `facing` names
    stands_in: tuple[str, ...] = field(default=(), compare=False)  # the lenient pieces that its file has it in

    @property
    def at(self) -> Point:
        return self.footprint.centre

    @property
    def bottom(self) -> float:
        return self.feet

    @property
    def top(self) -> float:
        return self.feet + self.height - self.stoop

    @property
    def parts(self) -> tuple[Self]:
        return (self,)

    @property
    def is_lying(self) -> bool:
        return not (self.is_vehicle or LYING.isdisjoint(self.statuses))

    @property
    def as_seen(self) -> Self:
        """The model for sight and cover, in which one that lies down is lower."""
        return replace(self, height=self.height * LYING_SHARE, stoop=0.0, statuses=()) if self.is_lying else self

    @property
    def has_heights(self) -> bool:
        return (self.height, self.elevation, self.stands_on) != (STANDARD_HEIGHT, None, None)

    @property
    def shape(self) -> Footprint:
        """The ground that it covers, under the name that a piece has for its own."""
        return self.footprint

    @property
    def turns_on_the_spot(self) -> bool:
        """Whether it covers the same ground whichever way it faces."""
        return self.footprint.is_round

    @property
    def out_of_action(self) -> bool:
        return self.health <= 0

    @property
    def arc_edges(self) -> tuple[float, float] | None:
        """The two edges of its arc in radians, counter-clockwise; None if everything is in its arc."""
        if self.facing is None or self.arc >= 360:
            return None
        return math.radians(self.facing - self.arc / 2), math.radians(self.facing + self.arc / 2)

    def moved_to(self, at: Point, facing: float | None = None) -> Self:
        """Returns the model somewhere else, where nothing says that it touches anything."""
        footprint, body = self.footprint.moved_to(at, facing), self.body.moved_to(at, facing)
        facing, stands_in = self.facing if facing is None else facing, self.stands_in if at == self.at else ()
        return replace(self, footprint=footprint, body=body, facing=facing, touching=None, stands_in=stands_in)


Thing = Piece | Model


def is_foe(model: Model, other: Model) -> bool:
    """Returns whether the other is an enemy. A model with no side has no friends."""
    return other.id != model.id and (other.side is None or other.side != model.side)


@dataclass(frozen=True)
class Zone:
    """Where a side sets up. It bears on no ruling."""

    id: str
    side: str
    shape: Shape


@dataclass(frozen=True)
class Objective:
    """A point to be reached. It bears on no ruling."""

    id: str
    at: Point
    feet: float = 0.0

    @property
    def marker(self) -> Model:
        """A model with no size, for asking what is under it."""
        return Model(self.id, Disc(self.at), Disc(self.at))


@dataclass(frozen=True)
class Board:
    width: float
    depth: float
    background: str | None = None


@dataclass(frozen=True)
class Flamer:
    """The teardrop's length, and its diameters at the tip and at the far end."""

    length: float = 8.25
    tip: float = 0.25
    end: float = 2.6


@dataclass(frozen=True)
class Conventions:
    sight_from: SightFrom = "eye"
    tolerance: float = 0.0
    contact: float = MILLIMETRE
    cover_within: float | None = None
    lean: bool = True
    walls_stop_templates: bool = False
    flamer: Flamer = Flamer()
    soft_cover: int = 1
    hard_cover: int = 2
    melee_cover: int = 2
    aim: int = 1
    per_status: int = -1
    actions: int = 2
    move: float | None = None
    rough: float = 2.0
    climb: Climb = "anywhere"
    fair_exposure: float = 0.1
    fair_distance: float = 2.0

    @property
    def widest_contact(self) -> float:
        """The widest gap that is contact, and the deepest overlap that is allowed."""
        return self.contact + LENGTH

    @property
    def cover_gap(self) -> float:
        """The widest gap from a target to a piece that gives it cover."""
        return self.contact if self.cover_within is None else self.cover_within

    @property
    def squeeze(self) -> float:
        """By how much a gap may be too small for a moving model. A generous `contact` opens no gaps."""
        return min(self.contact, MILLIMETRE)


# The points of the compass, counter-clockwise. North is the board's far edge.
WINDS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")
