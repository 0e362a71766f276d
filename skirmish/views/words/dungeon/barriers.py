"""Walls, thin walls and closed doors in words."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from skirmish.dungeon.barring import BarredAttack, BarredWay
from skirmish.dungeon.board import Barrier, Board, Partition
from skirmish.dungeon.grid import Grid
from skirmish.views.words.dungeon import rules
from skirmish.views.words.explanation import Rule
from skirmish.views.words.figures import counted, either, listed

MOST_NAMED = 6
MOST_BARRED = 3  # sentences in one step


def barriers_text(barriers: Sequence[Barrier]) -> str:
    squares = [it for it in barriers if isinstance(it, str)]
    doors = [it.door for it in barriers if isinstance(it, Partition) and it.door]
    pairs = [it.between for it in barriers if isinstance(it, Partition) and not it.door]
    walls = ["|".join(pair) if pairs[1:] else f"between {listed(pair)}" for pair in pairs]
    kinds = (("the wall", " at", squares), ("the closed door", "", doors), ("the thin wall", "", walls))
    return listed([f"{it}{'s' * (len(names) > 1)}{at} {listed(names, MOST_NAMED)}" for it, at, names in kinds if names])


def barred_sentences(attacks: Mapping[str, BarredAttack], ways: Mapping[str, BarredWay]) -> list[str]:
    """By hero. Those whom the same things shield share a sentence."""
    shielded: dict[BarredAttack, list[str]] = defaultdict(list)
    farther: dict[tuple[Partition, ...], list[str]] = defaultdict(list)
    for hero, attack in attacks.items():
        shielded[attack].append(hero)
    for hero in (hero for hero in ways if hero not in attacks):
        farther[ways[hero].partitions].append(f"{hero} would be {counted(ways[hero].steps, 'space')} away")
    clauses = [
        *(
            (it.partitions, f"it could attack {either(heroes, MOST_NAMED)} from {it.space}")
            for it, heroes in shielded.items()
        ),
        *((partitions, listed(heroes, MOST_NAMED)) for partitions, heroes in farther.items()),
    ]
    return [f"But for {barriers_text(partitions)}, {clause}." for partitions, clause in clauses[:MOST_BARRED]]


def partition_rule(board: Board) -> Rule:
    return rules.GRID_PARTITIONS if isinstance(board, Grid) else rules.NAMED_PARTITIONS


def barring_rules(board: Board, barred: Iterable[BarredAttack | BarredWay]) -> list[Rule]:
    """The rules by which these stand in a hostile's way."""
    partitions = [partition for it in barred for partition in it.partitions]
    return [*[partition_rule(board)] * bool(partitions), *[rules.OPENS_NO_DOORS] * any(it.door for it in partitions)]
