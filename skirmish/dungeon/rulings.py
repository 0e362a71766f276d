"""What the hostiles did. Text, JSON and pictures are views of these records."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import ClassVar

from skirmish.dungeon.barring import BarredAttack
from skirmish.dungeon.planner import Plan
from skirmish.dungeon.position import Position
from skirmish.dungeon.things import Condition, Result
from skirmish.dungeon.wounds import Odds


@dataclass(frozen=True)
class Attack:
    """A weapon action that had a target. `chances` and `chance_out` are as they stood before its roll."""

    target: str
    chances: dict[int, Fraction]
    chance_out: Fraction
    weapon_dice: list[Result]
    defence_die: Result | None
    damage: int | None


@dataclass(frozen=True)
class Movement:
    """One run of Moves. `targets` holds, for each legal end, whom a weapon action straight after it could attack.

    `choices` are those ends and targets, as the leader would type them.
    """

    plan: Plan
    start: str
    end: str
    goes_for: str | None
    targets: Mapping[str, Sequence[str]]
    choices: Sequence[str]
    chosen: bool  # by the leader, and not by default


@dataclass(frozen=True)
class WeaponAction:
    """`attack` is None if there was nobody to attack. The hero's condition is `before` it and `after` it."""

    at: str
    targets: Sequence[str]
    choices: Sequence[str] = ()
    attack: Attack | None = None
    chosen: bool = False
    before: Condition = field(default_factory=Condition)
    after: Condition = field(default_factory=Condition)
    # On the first of several in a row against one hero: how many they are, and their odds in all.
    in_a_row: tuple[int, Odds] | None = None
    barred: Mapping[str, BarredAttack] = field(default_factory=dict)  # by hero, if it attacks nobody and has not moved


@dataclass(frozen=True)
class Working:
    """How a turn came about, for the words and the picture. It is no part of the API."""

    before: Position
    after: Position
    deeds: Sequence[Movement | WeaponAction]
    rolled_by: str | None  # the hostile that made the behaviour roll, which may be another of its group
    action_given: bool


@dataclass(frozen=True)
class Turn:
    """One hostile's action.

    `chances` and `chance_out` are for `target`: of the first weapon action together with any that directly follow
    it against the same hero.
    """

    hostile: str
    action: str
    behaviour_roll: int | None
    ends: list[str]
    targets: list[str]
    route: list[str]
    target: str | None
    chances: dict[int, Fraction]
    chance_out: Fraction | None
    attacks: list[Attack]
    damage: int | None
    working: Working = field(repr=False, compare=False)


@dataclass(frozen=True)
class HostileTurns:
    """The turns in the order taken, every hero's condition after them, and the hostiles that are off the board."""

    turns: list[Turn]
    heroes: dict[str, Condition]
    seed: int | None
    unused_dice: list[str]
    slain: list[str] = field(default_factory=list)
    leading: ClassVar = ("turns", "heroes", "slain")
