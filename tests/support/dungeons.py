"""Small boards of spaces for tests, built without a file."""

from skirmish.dungeon.board import Grid, NamedSpaces
from skirmish.dungeon.position import Position
from skirmish.dungeon.things import STANDARD_ACTIONS, STANDARD_DICE, Condition, Conventions, Hero, Hostile, Weapon


def weapon(type="melee", dice=("d6",), damage=(1, 2)):
    return Weapon(type, tuple(STANDARD_DICE[name] for name in dice), damage)


def hero(id, at, defence="d8", **condition):
    return Hero(id, at, STANDARD_DICE[defence], Condition(**condition))


def hostile(id, at, size="large", move=2, type="melee", dice=("d6",), damage=(1, 2), actions=None, **keys):
    own = {name: tuple(parts.split()) for name, parts in (actions or {}).items()}
    return Hostile(id, at, size, move, weapon(type, dice, damage), actions=STANDARD_ACTIONS | own, **keys)


def position(board, *models, sees=None, **conventions):
    """`board` is a grid's rows with spaces between them, or the links of named spaces."""
    built = Grid(board.split()) if isinstance(board, str) else NamedSpaces(board, sees or {})
    return Position(built, conventions=Conventions(**conventions)).with_models(*models)
