"""What the messages from a page are made of."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, create_model

from skirmish.scenario import Scenario
from skirmish.tabletop.position import FARTHEST
from skirmish.tabletop.shot_options import MODIFIERS, ShotOptions

Coordinate = Annotated[float, Field(ge=-FARTHEST, le=FARTHEST)]
Spot = tuple[Coordinate, Coordinate]
Path = tuple[str | int, ...]
Section = Literal["things", "attacks", "profiles", "zones"]  # models, pieces and objectives share their ids
Mirror = Literal["point", "x", "y"]
Zoom = Annotated[float, Field(ge=0.001, le=100_000)]
Pixels = Annotated[float, Field(ge=1, le=100_000)]


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


if TYPE_CHECKING:
    Modifiers = Message
else:
    Modifiers = create_model("Modifiers", __base__=Message, **{it.name: (it.type, it.default) for it in MODIFIERS})


class Dispute(Modifiers):
    """Who attacks what. With no `attack` it is a measurement, and with no `dice` or `seed` nothing is rolled."""

    attacker: str | None = None
    target: str | Spot | None = None
    attack: str | Literal[True] | None = True  # True leaves the choice to the server
    dice: tuple[int, ...] | None = None
    seed: int | None = None

    def options(self) -> ShotOptions:
        choices = self.model_dump(exclude={"attacker", "target", "attack", "dice", "seed"})
        return ShotOptions(attack=self.attack if isinstance(self.attack, str) else None, **choices)

    def follow_renaming(self, section: Section, old: str, new: str) -> "Dispute":
        """Returns it with the new id in the place of the old."""
        keys = {"things": ("attacker", "target"), "attacks": ("attack",)}.get(section, ())
        return self.model_copy(update={key: new for key in keys if getattr(self, key) == old})


class Query(Message):
    """A question about the scenario that a page showed. `revision` is that at which its text last changed."""

    revision: int

    def answer(self, scenario: Scenario) -> dict[str, object]:
        """Returns what the page is sent."""
        raise NotImplementedError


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
