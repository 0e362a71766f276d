"""What stands on the table, and the conventions that it is played by. Lengths are inches."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from skirmish.geometry.shapes import Disc, Footprint, Point, Shape
from skirmish.geometry.tolerances import LENGTH, MILLIMETRE

Spot = Point | tuple[float, float, float]  # a third number is its feet
Sight = Literal["blocks", "obscures", "clear", "crests"]
Cover = Literal["none", "soft", "hard"]
SightFrom = Literal["eye", "base"]
TemplateKind = Literal["blast3", "blast5", "flamer"]

COVERS: tuple[Cover, ...] = ("none", "soft", "hard")  # weakest first

KINDS: dict[str, tuple[Sight, Cover]] = {
    "building": ("blocks", "hard"),
    "wall": ("blocks", "hard"),
    "woods": ("obscures", "soft"),
    "hedge": ("obscures", "soft"),
    "barricade": ("clear", "hard"),
    "ruin": ("clear", "hard"),
    "fence": ("clear", "soft"),
    "hill": ("crests", "none"),
    "open": ("clear", "none"),
    "floor": ("blocks", "hard"),
}

STANDARD_BASE = 25 * MILLIMETRE
STANDARD_HEIGHT = 1.25
USUAL_MOVE = 6.0
FLOOR_THICKNESS = 0.1
SKY = 1e6  # higher than anything in a file can be
NEARLY_TOUCHING = 0.25  # a model this near to cover was probably meant to touch it


@dataclass(frozen=True)
class Piece:
    """A piece of terrain. An opening is a piece of kind `window` or `door`, cut out of the piece `part_of`.

    With no `height` it has no top and no bottom. `remains` are what is left of a wall above and below its openings.
    """

    id: str
    kind: str
    shape: Shape
    sight: Sight
    cover: Cover
    part_of: str | None = None
    height: float | None = None
    elevation: float = 0.0
    stands_on: str | None = None
    remains: tuple["Piece", ...] = ()
    when_closed: tuple[Sight, Cover] | None = field(default=None, compare=False)  # a door's, which are its wall's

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
    def is_open(self) -> bool:
        return self.when_closed is not None and (self.sight, self.cover) == KINDS["open"]

    def swing(self, is_open: bool) -> Self:
        """Returns the door, open or closed."""
        assert self.when_closed
        sight, cover = KINDS["open"] if is_open else self.when_closed
        return replace(self, sight=sight, cover=cover)


@dataclass(frozen=True)
class Attack:
    id: str
    type: Literal["ranged", "melee"]
    strike: int
    range: float = 0.0
    strikes: int = 1
    damage: int = 1
    status: str | None = None
    template: TemplateKind | None = None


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
        return replace(
            self, footprint=footprint, body=body, facing=self.facing if facing is None else facing, touching=None
        )


Thing = Piece | Model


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
    walls_stop_templates: bool = False
    flamer: Flamer = Flamer()
    soft_cover: int = 1
    hard_cover: int = 2
    melee_cover: int = 2
    aim: int = 1
    per_status: int = -1
    actions: int = 2
    move: float | None = None
    fair_exposure: float = 0.1
    fair_distance: float = 2.0

    @property
    def widest_contact(self) -> float:
        """The widest gap that is contact, and the deepest overlap that is allowed."""
        return self.contact + LENGTH


# The points of the compass, counter-clockwise. North is the board's far edge.
WINDS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")
