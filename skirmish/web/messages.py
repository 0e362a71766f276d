"""What a page may ask about a text, and the changes that it may make to one."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, JsonValue

from skirmish.table.position import FARTHEST
from skirmish.table.shots import ShotOptions

Coordinate = Annotated[float, Field(ge=-FARTHEST, le=FARTHEST)]
Spot = tuple[Coordinate, Coordinate]
Path = tuple[str | int, ...]
Section = Literal["things", "attacks", "profiles", "zones"]  # models, pieces and objectives share their ids
Mirror = Literal["point", "x", "y"]
Zoom = Annotated[float, Field(ge=0.001, le=100_000)]
Pixels = Annotated[float, Field(ge=1, le=100_000)]


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Dispute(Message):
    """Who attacks what. With no `attack` it is a measurement, and with no `dice` or `seed` nothing is rolled."""

    attacker: str | None = None
    target: str | Spot | None = None
    attack: str | Literal[True] | None = True  # True leaves the choice to the server
    doubt: bool = False
    aim: bool = False
    strike_mod: int = 0
    defence_mod: int = 0
    strike_dice: int = 1
    defence_dice: int = 1
    dice: tuple[int, ...] | None = None
    seed: int | None = None

    def options(self) -> ShotOptions:
        choices = self.model_dump(exclude={"attacker", "target", "attack", "dice", "seed"})
        return ShotOptions(self.attack if isinstance(self.attack, str) else None, **choices)


class AddModel(Message):
    """`snap` is how far it may be drawn into contact, in inches."""

    do: Literal["add_model"]
    at: Spot
    side: str
    base: float | Literal["hull"] = 25
    profile: str | None = None
    snap: float = 0


class MoveModel(Message):
    """Text in `at` is a length as typed, and None is as it was. `feet` chooses among the floors there."""

    do: Literal["move"]
    id: str
    at: tuple[Coordinate | str | None, Coordinate | str | None]
    snap: float = 0
    feet: Annotated[float, Field(ge=0, le=FARTHEST)] | None = None
    facing: Annotated[float, Field(ge=-360, le=360)] | None = None


class Add(Message):
    """A new entry in the mapping at `path`, with an id made from `stem`."""

    do: Literal["add"]
    path: Path = Field(min_length=1)
    stem: str
    keys: dict[str, JsonValue]


class SetValues(Message):
    """Each value goes at its own path under `path`. None takes the key out."""

    do: Literal["set"]
    path: Path
    values: list[tuple[Annotated[Path, Field(min_length=1)], JsonValue]]


class Tick(Message):
    """One word goes into a list or out of it, whatever else is there by then."""

    do: Literal["tick"]
    section: Literal["things", "profiles"] = "things"
    id: str
    key: Literal["statuses", "attacks"]
    word: str
    on: bool


class Delete(Message):
    do: Literal["delete"]
    section: Section = "things"
    id: str


class Rename(Message):
    do: Literal["rename"]
    section: Section
    id: str
    to: str


class Copy(Message):
    do: Literal["copy"]
    section: Section = "things"
    id: str
    mirror: Mirror | None = None


class Reshape(Message):
    """Give the piece a window or a door; or, if it is a copy, a shape of its own."""

    do: Literal["add_window", "add_door", "own_shape"]
    id: str


class Slide(Message):
    """A window or a door goes to the nearest place on its wall."""

    do: Literal["slide"]
    id: str
    at: Spot


class Swing(Message):
    do: Literal["swing"]
    id: str
    open: bool


class SetProfile(Message):
    """`make_profile` makes one from the model."""

    do: Literal["set_profile", "make_profile"]
    id: str
    profile: str | None = None


class SetAside(Message):
    """The cases that no longer fit become comments."""

    do: Literal["set_aside"]


Alteration = (
    (AddModel | MoveModel | Add | SetValues | Tick | Delete | Rename | Copy | Reshape | Slide | Swing)
    | SetProfile
    | SetAside
)


class Question(Message):
    """`scale` is the page's pixels to the inch. `picture` is a background that is not on disk yet."""

    text: str
    change: Annotated[Alteration, Field(discriminator="do")] | None = None
    terrain_stamp: str | None = None  # of the terrain that the page has, which is not sent again
    dispute: Dispute = Dispute()
    scale: Zoom = 20
    picture: Base64Bytes | None = None


class Dragging(Message):
    text: str
    change: MoveModel


class Enquiry(Message):
    """About what the model could do, or have done to it, after so many moves."""

    text: str
    model: str
    to: str | Spot | None = None
    attack: str | None = None
    moves: int


class Scrutiny(Message):
    text: str
    step: float = 1


class Photo(Message):
    """`taps` are the corners of something of this `size`, in the upright picture's pixels and in any order.

    `zooms` are the screen's pixels to one of the photo's as each was set, and `screen` is the room for the board.
    """

    picture: Base64Bytes
    taps: tuple[Spot, Spot, Spot, Spot]
    size: tuple[str, str]
    is_board: bool
    swapped: bool = False
    zooms: tuple[Zoom, Zoom, Zoom, Zoom] | None = None
    screen: tuple[Pixels, Pixels] | None = None
