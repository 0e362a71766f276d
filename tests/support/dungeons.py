"""Small boards of spaces for tests, built without a file."""

from skirmish.dungeon.board import Partition
from skirmish.dungeon.grid import Grid
from skirmish.dungeon.named_spaces import NamedSpaces, SightLine
from skirmish.dungeon.position import Position
from skirmish.dungeon.things import STANDARD_ACTIONS, STANDARD_DICE, Condition, Conventions, Hero, Hostile, Weapon


def weapon(type="melee", dice=("d6",), damage=(1, 2)):
    return Weapon(type, tuple(STANDARD_DICE[name] for name in dice), damage)


def hero(id, at, defence="d8", **condition):
    return Hero(id, at, STANDARD_DICE[defence], Condition(**condition))


def hostile(id, at, size="large", move=2, type="melee", dice=("d6",), damage=(1, 2), actions=None, **keys):
    own = {name: tuple(parts.split()) for name, parts in (actions or {}).items()}
    return Hostile(id, at, size, move, weapon(type, dice, damage), actions=STANDARD_ACTIONS | own, **keys)


def position(board, *models, sees=None, walls=(), doors=None, **conventions):
    """`board` is a grid's rows with spaces between them, or the links of named spaces.

    An entry of `sees` is a space, or a space and then doors. A door is two spaces, and then whether it is open.
    """
    partitions = [Partition(tuple(pair)) for pair in walls]
    partitions += [Partition((one, other), name, is_open) for name, (one, other, is_open) in (doors or {}).items()]
    entries = ((space, [it] if isinstance(it, str) else it) for space, seen in (sees or {}).items() for it in seen)
    lines = [SightLine(space, other, tuple(through)) for space, (other, *through) in entries]
    built = Grid(board.split(), partitions) if isinstance(board, str) else NamedSpaces(board, lines, partitions)
    return Position(built, conventions=Conventions(**conventions)).with_models(*models)
