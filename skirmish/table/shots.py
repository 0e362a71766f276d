"""What the players ask of a shot, and the record of what happened."""

from dataclasses import dataclass, field
from fractions import Fraction
from numbers import Integral
from typing import Literal

from skirmish.dice import MOST_DICE
from skirmish.problems import SkirmishError
from skirmish.table.templates import Template
from skirmish.table.things import Cover
from skirmish.table.verdicts import Measurement

Outcome = Literal["strike", "out_of_range", "refused", "in_doubt"]
Reason = Literal[
    "out_of_action",
    "knocked_down",
    "stunned",
    "no_actions_left",
    "mixed_attacks",
    "second_ranged_action",
    "needs_template",
    "out_of_arc",
    "no_sight",
    "lost_doubt_roll",
]

LARGEST_MODIFIER = 1000


@dataclass(frozen=True)
class ShotOptions:
    """The players' choices. `strike_dice` and `defence_dice` are the dice in all, and not the extra ones."""

    attack: str | None = None
    doubt: bool = False
    aim: bool = False
    strike_mod: int = 0
    defence_mod: int = 0
    strike_dice: int = 1
    defence_dice: int = 1

    def __post_init__(self) -> None:
        if self.attack is not None and not isinstance(self.attack, str):
            raise SkirmishError(f"an attack is named by its id, such as 'pistol', and not {self.attack!r}")
        for name, value in (("doubt", self.doubt), ("aim", self.aim)):
            if value not in (True, False):
                raise SkirmishError(f"{name} is true or false, and not {value!r}")
        self._whole_number("strike_mod", "the strike modifier", -LARGEST_MODIFIER, LARGEST_MODIFIER)
        self._whole_number("defence_mod", "the defence modifier", -LARGEST_MODIFIER, LARGEST_MODIFIER)
        self._whole_number("strike_dice", "the number of strike dice", 0, MOST_DICE)
        self._whole_number("defence_dice", "the number of defence dice", 0, MOST_DICE)

    def _whole_number(self, name: str, what: str, least: int, most: int) -> None:
        value = getattr(self, name)
        if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
            raise SkirmishError(f"{what} must be a whole number from {least} to {most}, and not {value!r}")
        object.__setattr__(self, name, int(value))  # numpy's integers would overflow in the odds


@dataclass(frozen=True)
class Limits:
    """What the activation so far forbids. A shot on its own has none."""

    refusal: Literal["no_actions_left", "mixed_attacks", "second_ranged_action"] | None = None
    lost_doubt_roll: bool = False  # against this target


@dataclass(frozen=True)
class Modifier:
    """`source` is the `conventions` key that sets the amount, or `given` for the players' own."""

    source: Literal["soft_cover", "hard_cover", "melee_cover", "aim", "per_status", "given"]
    amount: int
    status: str | None = None


@dataclass(frozen=True)
class Pool:
    """One side of a strike before it is rolled: a profile value, modifiers and a number of dice."""

    value: int
    modifiers: tuple[Modifier, ...]
    dice: int

    @property
    def before_dice(self) -> int:
        return self.value + sum(modifier.amount for modifier in self.modifiers)


@dataclass(frozen=True)
class Contest:
    """Both sides of one strike at one target."""

    cover: Cover
    defence: Pool
    strike: Pool


@dataclass(frozen=True)
class Roll:
    """One strike at one target: the faces, and the totals."""

    target: str
    cover: Cover
    defence_dice: list[int]
    defence_roll: int
    strike_dice: list[int]
    strike_roll: int
    hit: bool


@dataclass(frozen=True)
class Condition:
    health: int
    statuses: list[str]


@dataclass(frozen=True)
class Exchange:
    """A roll, with what went into it and what it did to the target."""

    contest: Contest
    roll: Roll
    before: Condition
    after: Condition


@dataclass(frozen=True)
class Reach:
    """Whether the attack reaches its target, and where its template would land."""

    in_range: bool
    short_by: float = 0.0
    across: str | None = None  # the piece that an attack of range 0 reaches over
    template: Template | None = None


@dataclass(frozen=True)
class Working:
    """How a shot was worked out, for the views. It is no part of the Python API."""

    options: ShotOptions
    limits: Limits
    reach: Reach
    doubt_die: int | None = None
    # Each target's contest as it stands before the first roll, and the pieces that give its cover.
    contests: dict[str, Contest] = field(default_factory=dict)
    cover_from: dict[str, list[str]] = field(default_factory=dict)
    # Under the template, but spared by `walls_stop_templates`.
    shielded: list[str] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)


@dataclass(frozen=True)
class Shot(Measurement):
    """The strike action's ruling. `chances` are for one strike, as things stand before the first roll.

    `chances_out` are that the whole action puts each target out. `chances_if_allowed` would follow a won doubt roll.
    """

    attack: str
    seed: int | None
    outcome: Outcome
    reason: Reason | None
    action_spent: bool
    in_range: bool
    template: Template | None
    targets: list[str]
    chances: dict[str, Fraction]
    chances_out: dict[str, Fraction]
    chances_if_allowed: dict[str, Fraction]
    rolls: list[Roll]
    hits: list[str]
    after: dict[str, Condition]
    unused_dice: list[str]
    working: Working = field(repr=False)
