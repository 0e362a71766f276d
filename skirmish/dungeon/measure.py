"""Distance and sight between two models or spaces."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from skirmish.document.spelling import as_id
from skirmish.dungeon.barring import BarredWay, barred_way
from skirmish.dungeon.board import NO_ROUTE, Barrier
from skirmish.dungeon.grid import CHOOSE_FLOOR, Grid, square_named
from skirmish.dungeon.position import Position
from skirmish.problems import SkirmishError, suggestion


@dataclass(frozen=True)
class Measuring:
    """The evidence, for the words and the picture. It is no part of the API."""

    position: Position
    ends: tuple[str, str]
    route: Sequence[str]
    barred: BarredWay | None
    barriers: Sequence[Barrier]


@dataclass(frozen=True)
class SpaceMeasurement:
    """`distance` is None if there is no route. `off_table` holds `from` or `to` for a model that has left the board."""

    from_: str
    to: str
    distance: int | None
    adjacent: bool
    visible: bool
    off_table: list[str]
    working: Measuring = field(repr=False, compare=False)


def measure(position: Position, from_: str, to: str) -> SpaceMeasurement:
    board, models = position.board, position.models
    names = {"from": _named(position, from_), "to": _named(position, to)}
    start, goal = (models[name].at if name in models else name for name in names.values())
    route = board.shortest_route(start, goal)
    return SpaceMeasurement(
        from_=names["from"],
        to=names["to"],
        distance=len(route) - 1 if route else None,
        adjacent=board.adjacent(start, goal),
        visible=board.sees(start, goal),
        off_table=[end for end, name in names.items() if name in models and models[name].off_board],
        working=Measuring(
            position, (start, goal), route, barred_way(board, start, goal, NO_ROUTE), board.barriers(start, goal)
        ),
    )


def _named(position: Position, text: str) -> str:
    """A model's id comes before a space's name."""
    board, name = position.board, as_id(text)
    if name in position.models:
        return name
    if board.spelt(name) in board.spaces:
        return board.spelt(name)
    if not isinstance(board, Grid):
        advice = suggestion(name, [*position.models, *board.spaces])
    elif board.is_wall(name):
        raise SkirmishError(f"{board.spelt(name)} is a wall; {CHOOSE_FLOOR}")
    else:
        advice = f"the squares run from {board.extent}" if square_named(name) else suggestion(name, position.models)
    raise SkirmishError(f"there is no model or space '{name}'; {advice}")
