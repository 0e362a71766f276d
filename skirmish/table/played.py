"""The record of a played game: what each action came to, and how things stand at the end."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal

from skirmish.geometry.shapes import Point
from skirmish.table.orders import Action, AttackAction
from skirmish.table.position import Table
from skirmish.table.shots import Condition, Shot
from skirmish.table.things import Model, Spot

Bar = Literal["out_of_action", "no_actions_left"]
Breach = Literal["knocked_down", "stunned", "no_route", "too_far"]  # of the rules for moves


@dataclass(frozen=True)
class Aimed:
    model: str
    type: Literal["aim"]
    outcome: Literal["done", "refused"]
    reason: Bar | None
    action_spent: bool


@dataclass(frozen=True)
class Moved:
    """`at`, `feet` and `facing` are as the model then stands. `distance` is the straight line from centre to centre.

    `length` and `route` are of the shortest route, even if that is too far. They are None if there is none, or if the
    move was refused before one was sought.
    """

    model: str
    type: Literal["move"]
    outcome: Literal["done", "refused"]
    reason: Bar | Breach | Literal["too_far_to_touch", "illegal_position"] | None
    action_spent: bool
    at: Point
    facing: float | None
    distance: float
    feet: float
    length: float | None
    route: list[tuple[float, float, float]] | None = field(hash=False)


@dataclass(frozen=True)
class Recovered:
    model: str
    type: Literal["recover"]
    outcome: Literal["done", "refused"]
    reason: Bar | Literal["no_such_status"] | None
    action_spent: bool
    status: str


@dataclass(frozen=True)
class Attacked(Shot):
    model: str
    type: Literal["attack"]
    leading: ClassVar = ("model", "type")


Result = Aimed | Moved | Recovered | Attacked


@dataclass(frozen=True)
class SoFar:
    """What a model has done in this activation. `attacks` holds the types, melee and ranged, that it has made."""

    spent: int = 0
    aiming: bool = False
    attacks: frozenset[str] = frozenset()
    lost_doubt_rolls: frozenset[str | Spot] = frozenset()


@dataclass(frozen=True)
class Entry:
    """One action, with what the views need to tell of it. `activation` counts from 1."""

    activation: int
    order: Action
    so_far: SoFar
    before: Table
    after: Table
    result: Result
    obstacle: str | None = None  # why a move could not end where it was told to
    ends: Model | None = None  # where a move that was routed ends, or would have
    breaches: tuple[Breach, ...] = ()  # which refuse only the move of a model that has a `move`

    @property
    def unrolled(self) -> bool:
        """Whether it wanted dice and had none, so that play went on as if it had no effect."""
        shot = self.result
        return isinstance(shot, Attacked) and (shot.outcome == "in_doubt" or bool(shot.targets and not shot.rolls))

    @property
    def drew_on_shared_dice(self) -> bool:
        order, shot = self.order, self.result
        if not (isinstance(order, AttackAction) and isinstance(shot, Attacked)):
            return False
        return order.dice is None and order.seed is None and bool(shot.rolls or shot.working.doubt_die)


@dataclass(frozen=True)
class Game:
    """A file's activations, played in order. `log` and `table` are for the views, and no part of the Python API."""

    actions: list[Result]
    models: dict[str, Condition]
    unused_dice: list[str]
    log: list[Entry] = field(repr=False, compare=False)
    table: Table = field(repr=False, compare=False)
