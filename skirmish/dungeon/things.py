"""Heroes, hostiles, their weapons and dice, and the conventions that they play by."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

Size = Literal["small", "large", "huge"]
WeaponType = Literal["melee", "ranged", "dual"]
Result = Literal["fail", "success", "critical"]
Part = Literal["move", "weapon"]

RESULTS: tuple[Result, ...] = ("fail", "success", "critical")  # worst first
STANDARD_ACTIONS: dict[str, tuple[Part, ...]] = {"advance": ("move", "weapon"), "charge": ("move", "move", "weapon")}


@dataclass(frozen=True)
class Die:
    """`sides` counts those that show a fail, a success and a critical."""

    name: str
    sides: tuple[int, int, int]

    @property
    def faces(self) -> list[Result]:
        return [result for result, count in zip(RESULTS, self.sides, strict=True) for _ in range(count)]


STANDARD_DICE = {die.name: die for die in (Die("d6", (4, 1, 1)), Die("d8", (4, 2, 2)), Die("d12", (4, 4, 4)))}


@dataclass(frozen=True)
class Conventions:
    space_holds: int = 2
    activation_spaces: int = 4
    stop_beside_heroes: bool = False


@dataclass(frozen=True)
class Weapon:
    """`damage` is that of a success and that of a critical."""

    type: WeaponType
    dice: tuple[Die, ...]
    damage: tuple[int, int]

    def damage_on(self, result: Result) -> int:
        return (0, *self.damage)[RESULTS.index(result)]


@dataclass(frozen=True)
class Condition:
    """A hero's plain wounds, of which there is at most one, and grievous wounds."""

    wounds: int = 0
    grievous: int = 0
    out: bool = False


@dataclass(frozen=True)
class Hero:
    id: str
    at: str
    defence: Die
    condition: Condition = Condition()

    @property
    def off_board(self) -> bool:
        return self.condition.out


@dataclass(frozen=True)
class Hostile:
    """`actions` includes Advance and Charge. `behaviour` is the action for each face of the D12, or empty."""

    id: str
    at: str
    size: Size
    move: int
    weapon: Weapon
    group: str | None = None
    actions: Mapping[str, tuple[Part, ...]] = field(default_factory=STANDARD_ACTIONS.copy)
    behaviour: tuple[str, ...] = ()
    health: int = 1
    hurt: int = 0

    @property
    def off_board(self) -> bool:
        """It is slain."""
        return self.hurt >= self.health


def as_ranges(faces: list[int]) -> str:
    """Faces of the D12 as a behaviour table has them: `1-3, 7`."""
    runs = [[face for _, face in run] for _, run in groupby(enumerate(faces), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
