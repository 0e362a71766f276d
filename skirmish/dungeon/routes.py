"""Where a run of Moves can end, and the most direct way there."""

from collections.abc import Set
from dataclasses import dataclass
from typing import NamedTuple, Self

from skirmish.dungeon.board import Board
from skirmish.dungeon.position import Model, Position, fit_together
from skirmish.dungeon.things import Hero, Hostile


class Route(NamedTuple):
    """The last step of a route, which leads back to all the others. `move` says which Move takes it, from 1."""

    end: str
    steps: int = 0
    move: int = 0
    before: "Route | None" = None

    def legs(self) -> list[list[str]]:
        """The spaces entered in each Move that takes a step."""
        legs: dict[int, list[str]] = {}
        step = self
        while step.before is not None:
            legs.setdefault(step.move, []).append(step.end)
            step = step.before
        return [leg[::-1] for leg in reversed(legs.values())]


@dataclass(frozen=True)
class Going:
    """The board as one hostile finds it. `others` holds everyone else, by space."""

    board: Board
    hostile: Hostile
    holds: int
    others: dict[str, list[Model]]
    barred: Set[str]  # it cannot enter these
    halting: Set[str]  # entering one of these ends a Move

    @classmethod
    def of(cls, position: Position, hostile: Hostile) -> Self:
        board, others = position.board, position.occupants()
        others[hostile.at] = [model for model in others[hostile.at] if model.id != hostile.id]
        barred = {hero.at for hero in position.in_action}
        holds, stops = position.conventions.space_holds, position.conventions.stop_beside_heroes
        halting = {beside for space in barred for beside in board.neighbours[space]} if stops else set()
        return cls(board, hostile, holds, others, barred, halting)

    def full(self, spaces: Set[str]) -> set[str]:
        """Those of the spaces where it cannot end a Move."""
        return {
            space
            for space in self.others.keys() & spaces
            if space in self.barred or not fit_together([self.hostile, *self.others[space]], self.holds)
        }

    def small_hostiles(self, space: str) -> list[str]:
        return [it.id for it in self.others.get(space, ()) if not isinstance(it, Hero) and it.size == "small"]

    def reach(self, start: str, move: int, moves: int) -> dict[str, Route]:
        """Every space where so many Moves in a row could end, `start` included, each by its fewest steps."""
        ends = {start: Route(start)}
        for number in range(1, moves + 1):
            ends = self._one_move(ends, move, number)
            for space in self.full(ends.keys()):
                del ends[space]
        return ends

    def _one_move(self, starts: dict[str, Route], move: int, number: int) -> dict[str, Route]:
        """A space is entered again only by fewer steps in all, since the earlier visit had more of the Move left."""
        neighbours, best, walking = self.board.neighbours, dict(starts), list(starts.values())
        for _ in range(move):
            entered = {}
            for route in walking:
                steps = route.steps + 1
                for space in neighbours[route.end]:
                    known = best.get(space)
                    if (known is None or steps < known.steps) and space not in self.barred:
                        best[space] = entered[space] = Route(space, steps, number, route)
            if not (walking := [route for space, route in entered.items() if space not in self.halting]):
                break
        return best
