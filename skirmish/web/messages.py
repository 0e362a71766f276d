"""What the messages from a page are made of."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model

from skirmish.tabletop.position import FARTHEST
from skirmish.tabletop.shot_options import MODIFIERS, ShotOptions

Coordinate = Annotated[float, Field(ge=-FARTHEST, le=FARTHEST)]
Spot = tuple[Coordinate, Coordinate]
Path = tuple[str | int, ...]
Section = Literal["things", "attacks", "profiles", "zones"]  # models, pieces and objectives share their ids
Mirror = Literal["point", "x", "y"]
Zoom = Annotated[float, Field(ge=0.001, le=100_000)]

NO_DICE: dict[str, object] = {"dice": None, "seed": None}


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

    @property
    def attack_id(self) -> str | None:
        return self.attack if isinstance(self.attack, str) else None

    @property
    def has_dice(self) -> bool:
        return bool(self.dice) or self.seed is not None

    def options(self) -> ShotOptions:
        choices = self.model_dump(exclude={"attacker", "target", "attack", "dice", "seed"})
        return ShotOptions(attack=self.attack_id, **choices)

    def follow_renaming(self, section: Section, old: str, new: str) -> "Dispute":
        """Returns it with the new id in the place of the old."""
        keys = {"things": ("attacker", "target"), "attacks": ("attack",)}.get(section, ())
        return self.model_copy(update={key: new for key in keys if getattr(self, key) == old})
