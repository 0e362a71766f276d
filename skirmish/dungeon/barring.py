"""What thin walls and closed doors have to do with a ruling, found by asking again without them.

Doors are tried first and alone, since they are what the players can change.
"""

from collections.abc import Iterable, Set
from dataclasses import dataclass, replace
from itertools import pairwise

from skirmish.dungeon.board import Board, Partition
from skirmish.dungeon.position import Position
from skirmish.dungeon.things import Hero, Weapon


@dataclass(frozen=True)
class BarredWay:
    """But for the `partitions`, the way would be only so many steps."""

    steps: int
    partitions: tuple[Partition, ...]


@dataclass(frozen=True)
class BarredAttack:
    """But for the `partitions`, the hero could be attacked from this space."""

    space: str
    partitions: tuple[Partition, ...]


def barred_way(board: Board, start: str, goal: str, at_most: float) -> BarredWay | None:
    """A way that is shorter than the shortest there is, and no longer than `at_most`."""
    for unbarred in board.unbarred:
        if (steps := unbarred.distance(start, goal)) < board.distance(start, goal) and steps <= at_most:
            return BarredWay(int(steps), _partitions(board, pairwise(unbarred.shortest_route(start, goal, board))))
    return None


def barred_attack(position: Position, weapon: Weapon, spaces: Set[str], hero: Hero) -> BarredAttack | None:
    """For a hero whom the weapon can attack from none of the spaces."""
    board, attack = position.board, None
    # The barest board first: what fails there fails on the other too, and most spaces do.
    for unbarred in reversed(board.unbarred):
        if spaces := replace(position, board=unbarred).attacking_from(weapon, spaces, hero):
            space = board.in_order(spaces)[0]
            attack = BarredAttack(space, _partitions(board, [(space, hero.at)]))
    return attack


def _partitions(board: Board, lines: Iterable[tuple[str, str]]) -> tuple[Partition, ...]:
    return tuple(dict.fromkeys(it for line in lines for it in board.barriers(*line) if isinstance(it, Partition)))
