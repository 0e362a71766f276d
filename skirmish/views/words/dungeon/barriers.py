"""Walls, thin walls and closed doors in words."""

from collections.abc import Sequence

from skirmish.dungeon.barring import BarredAttack
from skirmish.dungeon.board import Barrier, Board, Partition
from skirmish.dungeon.grid import Grid
from skirmish.views.words.dungeon import rules
from skirmish.views.words.explanation import Rule
from skirmish.views.words.figures import listed

MOST_NAMED = 6


def barriers_text(barriers: Sequence[Barrier]) -> str:
    squares = [it for it in barriers if isinstance(it, str)]
    doors = [it.door for it in barriers if isinstance(it, Partition) and it.door]
    pairs = [it.between for it in barriers if isinstance(it, Partition) and not it.door]
    walls = ["|".join(pair) if pairs[1:] else f"between {listed(pair)}" for pair in pairs]
    kinds = (("the wall", " at", squares), ("the closed door", "", doors), ("the thin wall", "", walls))
    return listed([f"{it}{'s' * (len(names) > 1)}{at} {listed(names, MOST_NAMED)}" for it, at, names in kinds if names])


def barred_attack_text(hero: str, barred: BarredAttack) -> str:
    return f"But for {barriers_text(barred.partitions)}, it could attack {hero} from {barred.space}."


def partition_rule(board: Board) -> Rule:
    return rules.GRID_PARTITIONS if isinstance(board, Grid) else rules.NAMED_PARTITIONS


def hostiles_barred(board: Board, partitions: Sequence[Partition]) -> list[Rule]:
    """The rules by which these stand in a hostile's way."""
    return [*[partition_rule(board)] * bool(partitions), *[rules.OPENS_NO_DOORS] * any(it.door for it in partitions)]
