"""Why a hostile could not attack a hero from anywhere that it could end."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from skirmish.dungeon.barring import BarredAttack, barred_attack
from skirmish.dungeon.board import NO_ROUTE
from skirmish.dungeon.position import Position
from skirmish.dungeon.routes import Going, Route
from skirmish.dungeon.things import Hero, Hostile

Hindrance = Literal[
    "no_route",  # a melee weapon, and no route at all
    "too_far",  # a melee weapon, and too few steps even on an empty board
    "no_sight",  # no space within its steps sees the hero
    "too_close",  # a ranged weapon, and those that do are adjacent
    "surrounded",  # a melee weapon, and no space beside the hero has room
    "no_room",  # the spaces within its steps that allow the attack are full
    "heroes_in_the_way",  # some are free, and every short enough route enters a hero's space
    "no_room_between_moves",  # or has nowhere to end an earlier Move
    "halted",  # or enters a space beside a hero too soon
]


@dataclass(frozen=True)
class PassedOver:
    """`spaces` are those that would have allowed the attack, and `filled_by` whoever leaves no room in them."""

    hero: str
    why: Hindrance
    spaces: Sequence[str] = ()
    filled_by: Sequence[str] = ()
    barred: BarredAttack | None = None


@dataclass
class Hindrances:
    """Finds the reason by starting from an empty board, and putting back one rule of movement at a time."""

    position: Position
    going: Going
    hostile: Hostile
    moves: int

    def passed_over(self, hero: Hero) -> PassedOver:
        board, weapon = self.position.board, self.hostile.weapon
        distance = board.distance(self.hostile.at, hero.at)
        if weapon.type == "melee" and distance - 1 > self._allowance:
            return PassedOver(hero.id, "no_route" if distance == NO_ROUTE else "too_far")
        if weapon.type == "melee" and (beside := set(board.neighbours[hero.at])) == self.going.full(beside):
            return self._full(hero, "surrounded", beside)
        spaces = self.position.attacking_from(weapon, self._on_an_empty_board.keys(), hero)
        if not spaces:
            barred = barred_attack(self.position, weapon, self._on_an_empty_board.keys(), hero)
            return PassedOver(hero.id, "too_close" if distance - 1 <= self._allowance else "no_sight", barred=barred)
        if not (free := board.in_order(spaces - self.going.full(spaces))):
            return self._full(hero, "no_room", spaces)
        if self._in_one_long_move.keys().isdisjoint(free):
            return PassedOver(hero.id, "heroes_in_the_way", free)
        return PassedOver(
            hero.id, "no_room_between_moves" if self._unhalted.keys().isdisjoint(free) else "halted", free
        )

    def _full(self, hero: Hero, why: Hindrance, full: Iterable[str]) -> PassedOver:
        spaces = self.position.board.in_order(full)
        return PassedOver(hero.id, why, spaces, [model.id for space in spaces for model in self.going.others[space]])

    @property
    def _allowance(self) -> int:
        return self.hostile.move * self.moves

    @cached_property
    def _on_an_empty_board(self) -> dict[str, int]:
        return self.position.board.within(self.hostile.at, self._allowance)

    @cached_property
    def _in_one_long_move(self) -> dict[str, Route]:
        return replace(self.going, halting=set()).reach(self.hostile.at, self._allowance, 1)

    @cached_property
    def _unhalted(self) -> dict[str, Route]:
        return replace(self.going, halting=set()).reach(self.hostile.at, self.hostile.move, self.moves)
