"""What the players may choose in a shot. The flags, a case's keys and the page's messages are all made from this."""

from dataclasses import dataclass, field, fields
from numbers import Integral
from typing import Any

from skirmish.dice import MOST_DICE
from skirmish.errors import SkirmishError

LARGEST_MODIFIER = 1000
_MODIFIER, _DICE = (-LARGEST_MODIFIER, LARGEST_MODIFIER), (0, MOST_DICE)


def option(default: object, about: str, **facts: object) -> Any:
    """Returns a field that is also a flag. A number may have `bounds`, and what it is `called` when outside them."""
    return field(default=default, metadata={"about": about, **facts})


@dataclass(frozen=True, kw_only=True)
class ShotOptions:
    """`shown` is how a choice is summed up for the players. Changing one that `orders_dice` clears the dice."""

    attack: str | None = option(None, "Which attack, if the model has several.", orders_dice=True)
    doubt: bool = option(
        False, "The players doubt the arc or the sight: roll for it.", shown="in doubt", orders_dice=True
    )
    aim: bool = option(False, "The attacker has aimed.", shown="aimed")
    strike_mod: int = option(
        0, "Add this to each strike roll.", called="the strike modifier", bounds=_MODIFIER, shown="strike {:+}"
    )
    defence_mod: int = option(
        0, "Add this to each defence roll.", called="the defence modifier", bounds=_MODIFIER, shown="defence {:+}"
    )
    strike_dice: int = option(
        1, "Dice in each strike roll, in all.",
        called="the number of strike dice", bounds=_DICE, shown="{} strike dice", orders_dice=True,
    )  # fmt: skip
    defence_dice: int = option(
        1, "Dice in each defence roll, in all.",
        called="the number of defence dice", bounds=_DICE, shown="{} defence dice", orders_dice=True,
    )  # fmt: skip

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
