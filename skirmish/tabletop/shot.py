"""The record of a shot."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from skirmish.tabletop.measurement import Measurement
from skirmish.tabletop.model import Cover
from skirmish.tabletop.shot_options import ShotOptions
from skirmish.tabletop.templates import Template

Outcome = Literal["strike", "out_of_range", "refused", "in_doubt"]
Unable = Literal["out_of_action", "knocked_down", "stunned"]
Limit = Literal["no_actions_left", "mixed_attacks", "second_ranged_action"]  # of an activation
Reason = Literal[Unable, Limit, "needs_template", "out_of_arc", "no_sight", "lost_doubt_roll"]


class Limits(NamedTuple):
    """What the activation so far forbids. A shot on its own has none."""

    refusal: Limit | None = None
    lost_doubt_roll: bool = False  # against this target


class Modifier(NamedTuple):
    """`source` is the `conventions` key that sets the amount, or `given` for the players' own.

    `name` is the status or the option that it comes from, if the words should give that.
    """

    source: Literal["soft_cover", "hard_cover", "melee_cover", "aim", "per_status", "given"]
    amount: int
    name: str | None = None


class Pool(NamedTuple):
    """One side of a strike before it is rolled: a profile value, modifiers and a number of dice."""

    value: int
    modifiers: tuple[Modifier, ...]
    dice: int

    @property
    def before_dice(self) -> int:
        return self.value + sum(modifier.amount for modifier in self.modifiers)


class Contest(NamedTuple):
    """Both sides of one strike at one target."""

    cover: Cover
    defence: Pool
    strike: Pool


@dataclass(frozen=True)
class Roll:
    """One strike at one target: the faces, and the totals. `damage_die` is the face of any that a hit rolls."""

    target: str
    cover: Cover
    defence_dice: list[int]
    defence_roll: int
    strike_dice: list[int]
    strike_roll: int
    hit: bool
    damage_die: int | None = None


@dataclass(frozen=True)
class Condition:
    health: int
    statuses: list[str]


class Exchange(NamedTuple):
    """A roll, with what went into it and what it did to the target."""

    contest: Contest
    roll: Roll
    before: Condition
    after: Condition


class Reach(NamedTuple):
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
    doubt_die: int | None
    # Each target's contest as it stands before the first roll, and the pieces that give its cover.
    contests: dict[str, Contest]
    cover_from: dict[str, list[str]]
    # Those that are under the template but spared, each with the floors or the walls that shield it.
    shielded: dict[str, list[str]]
    exchanges: list[Exchange]
    risks: dict[str, list[str]]  # the attacker's friends that each target touches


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
    engaged: dict[str, list[str]]
    disadvantaged: dict[str, list[str]]
    for_players: list[str]
    unused_dice: list[str]
    working: Working = field(repr=False)

    @property
    def is_unrolled(self) -> bool:
        """Whether it wanted dice and had none."""
        return self.outcome == "in_doubt" or bool(self.targets and not self.rolls)
