"""Playing activations, and the record of a played game."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal

from skirmish.dice import Dice, make_dice
from skirmish.errors import Problem, ScenarioError, SkirmishError
from skirmish.geometry.pathfinding import Way
from skirmish.geometry.shapes import Point
from skirmish.tabletop import changes, movement
from skirmish.tabletop.attack import find_declared_attack, get_condition, shoot
from skirmish.tabletop.model import Attack, Model, Spot
from skirmish.tabletop.movement import Journey
from skirmish.tabletop.placement import find_faults
from skirmish.tabletop.position import FARTHEST, Table, is_under
from skirmish.tabletop.shot import Condition, Limit, Limits, Shot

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

    `length`, `cost` and `route` are of the cheapest route, even if that is too far. They are None if there is none, or
    if the move was refused before one was sought.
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
    length: float | None = None
    cost: float | None = None
    route: list[tuple[float, float, float]] | None = field(default=None, hash=False)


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
    first_json_keys: ClassVar = ("model", "type")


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
    order: changes.Action
    so_far: SoFar
    before: Table
    after: Table
    result: Result
    obstacle: str | None = None  # why a move could not end where it was told to
    ends: Model | None = None  # where a move that was routed ends, or would have
    way: Way | None = None
    breaches: tuple[Breach, ...] = ()  # which refuse any move but an unlimited one

    @property
    def unrolled(self) -> bool:
        """Whether it wanted dice and had none, so that play went on as if it had no effect."""
        return isinstance(self.result, Attacked) and self.result.is_unrolled

    @property
    def drew_on_shared_dice(self) -> bool:
        order, shot = self.order, self.result
        if not (isinstance(order, changes.AttackAction) and isinstance(shot, Attacked)):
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


def play(
    table: Table,
    activations: Iterable[changes.Activation],
    dice: Dice | None,
    watch: Callable[[Entry], None] | None = None,
) -> Game:
    """Returns the game as played. `dice` serve attacks with none of their own; `watch` sees each action as it ends."""
    log = []
    for number, activation in enumerate(activations, 1):
        so_far = SoFar()
        for order in activation.actions:
            entry = _Actor(number, order, so_far, table, table.model(activation.model)).act(dice)
            table, so_far = entry.after, _record_action(so_far, entry.result, table)
            log.append(entry)
            if watch:
                watch(entry)
    models = {name: get_condition(model) for name, model in table.models.items()}
    return Game([entry.result for entry in log], models, dice.left_over if dice else [], log, table)


def count_actions_allowed(table: Table, model: Model) -> int:
    return 1 if "weakened" in model.statuses else table.conventions.actions


def _record_action(so_far: SoFar, result: Result, table: Table) -> SoFar:
    """Returns `so_far` with this action. A refused one leaves an aim standing; only a lost doubt roll is kept."""
    if isinstance(result, Attacked) and result.reason == "lost_doubt_roll":
        return replace(so_far, lost_doubt_rolls=so_far.lost_doubt_rolls | {result.to})
    if not result.action_spent:
        return so_far
    made = {table.attacks[result.attack].counts_as} if isinstance(result, Attacked) else set()
    return replace(so_far, spent=so_far.spent + 1, aiming=isinstance(result, Aimed), attacks=so_far.attacks | made)


@dataclass(frozen=True)
class _Actor:
    """A model about to take one action."""

    activation: int
    order: changes.Action
    so_far: SoFar
    table: Table
    model: Model

    def act(self, dice: Dice | None) -> Entry:
        match self.order:
            case changes.AimAction():
                bar = self.find_bar()
                aimed = Aimed(self.model.id, "aim", "refused" if bar else "done", bar, not bar)
                return self.make_entry(aimed, self.table)
            case changes.MoveAction():
                return self.move(self.order)
            case changes.RecoverAction():
                return self.recover(self.order.status)
            case changes.AttackAction():
                try:
                    return self.attack(self.order, dice)
                except SkirmishError as error:
                    raise ScenarioError([Problem(*self.order.where, "error", "cannot-rule", str(error))]) from None

    def make_entry(self, result: Result, after: Table, obstacle: str | None = None) -> Entry:
        return Entry(self.activation, self.order, self.so_far, self.table, after, result, obstacle)

    def find_bar(self) -> Bar | None:
        """Returns what stops any action at all. A model weakened by its own attack loses its next action at once."""
        if self.model.out_of_action:
            return "out_of_action"
        return "no_actions_left" if self.so_far.spent >= count_actions_allowed(self.table, self.model) else None

    def move(self, order: changes.MoveAction) -> Entry:
        model, table = self.model, self.table
        stays = Moved(model.id, "move", "refused", self.find_bar(), False, model.at, model.facing, 0.0, model.feet)
        if stays.reason:
            return self.make_entry(stays, table)
        must_obey = movement.get_stated_move(table, model) != math.inf
        breaches: list[Breach] = [*movement.list_holding_statuses(model)]
        if must_obey and breaches:
            return self.make_entry(replace(stays, reason=breaches[0]), table)
        move, way = order.move, None
        try:
            if move.touching is not None and move.at is None and move.stands_on is None:
                turned = changes.move_model(table, changes.Move(move.model, facing=move.facing))
                if (way := Journey(table, turned, move.touching).way) is None and must_obey:
                    return replace(self.make_entry(replace(stays, reason="no_route"), table), breaches=("no_route",))
                move = move._replace(at=way.points[-1]) if way and way.length else move
            after = changes.apply(table, move)
        except SkirmishError as error:
            return self.make_entry(replace(stays, reason="too_far_to_touch"), table, str(error))
        if way and _find_obstacle(table, after.models[model.id]):  # the last hair of the gap has no room
            after = changes.apply(table, move._replace(touching=None))
        ends, support = after.models[model.id], move.stands_on
        not_underfoot = support and not is_under(table.ground.find_support(support) or table.terrain[support], ends)
        if obstacle := f"no top of '{support}' is under '{model.id}'" if not_underfoot else _find_obstacle(table, ends):
            return self.make_entry(replace(stays, reason="illegal_position"), table, obstacle)

        way = way or movement.find_way_to(table, model, ends)
        if way is None or movement.count_moves(way, movement.get_move(table, model)) > 1:
            breaches.append("too_far" if way else "no_route")
        if must_obey and breaches:
            result, after = replace(stays, reason=breaches[0]), table
        else:
            distance = math.dist((*model.at, model.feet), (*ends.at, ends.feet))
            result = Moved(model.id, "move", "done", None, True, ends.at, ends.facing, distance, ends.feet)
        result = replace(result, length=way.length, cost=way.cost, route=way.points) if way else result
        return replace(self.make_entry(result, after), ends=ends, way=way, breaches=tuple(breaches))

    def recover(self, status: str) -> Entry:
        model, table = self.model, self.table
        if (bar := self.find_bar()) or status not in model.statuses:
            result = Recovered(model.id, "recover", "refused", bar or "no_such_status", False, status)
            return self.make_entry(result, table)
        result = Recovered(model.id, "recover", "done", None, True, status)
        return self.make_entry(result, changes.apply(table, changes.Recover(model.id, status)))

    def attack(self, order: changes.AttackAction, shared: Dice | None) -> Entry:
        model, table = self.model, self.table
        own = make_dice(order.dice, order.seed)
        attack, target = find_declared_attack(table, model, order.options.attack), table.target(model, order.to)
        options = replace(order.options, aim=order.options.aim or self.so_far.aiming)
        limits = Limits(self.find_limit(attack, order.card), target.name in self.so_far.lost_doubt_rolls)
        shot = shoot(table, model, target, options, own or shared, limits=limits)
        # What is left of the shared dice is for the actions to come.
        shot = replace(shot, unused_dice=own.left_over if own else [])
        result = Attacked(**vars(shot), model=model.id, type="attack")
        return self.make_entry(result, changes.apply(table, changes.Hurt(shot.after)) if shot.hits else table)

    def find_limit(self, attack: Attack, card: bool) -> Limit | None:
        """Returns any limit that forbids this attack. A card frees its own action, and gives no extra action."""
        if self.find_bar() == "no_actions_left":
            return "no_actions_left"
        made = frozenset() if card else self.so_far.attacks
        if made - {attack.counts_as}:
            return "mixed_attacks"
        return "second_ranged_action" if "ranged" in made else None


def _find_obstacle(table: Table, model: Model) -> str | None:
    """Returns why the model may not stand where it is, if it may not."""
    if max(map(abs, model.at)) > FARTHEST:
        return f"'{model.id}' is beyond {FARTHEST:,}\", off any table"
    return next(map(str, find_faults(table, model)), None)
