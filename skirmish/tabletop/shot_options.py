"""What the players may choose in a shot. The flags, a case's keys and the page's messages are all made from this."""

from dataclasses import dataclass, field, fields
from numbers import Integral
from typing import Any

from skirmish.dice import MOST_DICE
from skirmish.errors import SkirmishError

LARGEST_MODIFIER = 1000


def option(default: object, about: str, **facts: object) -> Any:
    """Returns a field that is also a flag. A number may have `bounds`, and what it is `called` when outside them."""
    return field(default=default, metadata={"about": about, **facts})


def _modifier_option(roll: str) -> Any:
    about, bounds = f"Add this to each {roll} roll.", (-LARGEST_MODIFIER, LARGEST_MODIFIER)
    return option(0, about, called=f"the {roll} modifier", bounds=bounds, shown=f"{roll} {{:+}}")


def _dice_option(roll: str) -> Any:
    about, called = f"Dice in each {roll} roll, in all.", f"the number of {roll} dice"
    return option(1, about, called=called, bounds=(0, MOST_DICE), shown=f"{{}} {roll} dice", orders_dice=True)


@dataclass(frozen=True, kw_only=True)
class ShotOptions:
    """`shown` is how a choice is summed up for the players. Changing one that `orders_dice` clears the dice."""

    attack: str | None = option(None, "Which attack, if the model has several.", orders_dice=True)
    doubt: bool = option(
        False, "The players doubt the arc or the sight: roll for it.", shown="in doubt", orders_dice=True
    )
    aim: bool = option(False, "The attacker has aimed.", shown="aimed")
    strike_mod: int = _modifier_option("strike")
    defence_mod: int = _modifier_option("defence")
    strike_dice: int = _dice_option("strike")
    defence_dice: int = _dice_option("defence")

    def __post_init__(self) -> None:
        if self.attack is not None and not isinstance(self.attack, str):
            raise SkirmishError(f"an attack is named by its id, such as 'pistol', and not {self.attack!r}")
        for choice in MODIFIERS:
            value = getattr(self, choice.name)
            if choice.type is bool:
                if value not in (True, False):
                    raise SkirmishError(f"{choice.name} is true or false, and not {value!r}")
                continue
            (least, most), called = choice.metadata["bounds"], choice.metadata["called"]
            if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
                raise SkirmishError(f"{called} must be a whole number from {least} to {most}, and not {value!r}")
            object.__setattr__(self, choice.name, int(value))  # numpy's integers would overflow in the odds


MODIFIERS = [it for it in fields(ShotOptions) if it.name != "attack"]
