"""Who stands where, whom a weapon can attack, and distance and sight between two models."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

from skirmish.dungeon.board import CHOOSE_FLOOR, NO_ROUTE, Barrier, Board, Grid, Partition, parse_square
from skirmish.dungeon.model import Conventions, Hero, Hostile, Weapon
from skirmish.errors import SkirmishError, suggest_name
from skirmish.files.yaml_tree import as_id

Model = Hero | Hostile


@dataclass(frozen=True)
class Position:
    """Heroes and hostiles are in the file's order. Those that are out of action or slain are listed, off the board."""

    board: Board
    heroes: Mapping[str, Hero] = field(default_factory=dict)
    hostiles: Mapping[str, Hostile] = field(default_factory=dict)
    conventions: Conventions = field(default_factory=Conventions)
    name: str | None = None

    def with_models(self, *models: Model) -> Self:
        heroes = {model.id: model for model in models if isinstance(model, Hero)}
        hostiles = {model.id: model for model in models if isinstance(model, Hostile)}
        return replace(self, heroes={**self.heroes, **heroes}, hostiles={**self.hostiles, **hostiles})

    def with_doors(self, opened: Mapping[str, bool]) -> Self:
        return replace(self, board=self.board.with_doors(opened))

    @cached_property
    def models(self) -> dict[str, Model]:
        return {**self.heroes, **self.hostiles}

    @cached_property
    def in_action(self) -> list[Hero]:
        return [hero for hero in self.heroes.values() if not hero.off_board]

    @property
    def slain(self) -> list[str]:
        return [hostile.id for hostile in self.hostiles.values() if hostile.off_board]

    def filter_attacking(self, weapon: Weapon, spaces: Set[str], hero: Hero) -> set[str]:
        """Returns those of the spaces from which the weapon can attack the hero."""
        beside = {it for it in self.board.neighbours[hero.at] if it in spaces}
        afar = set() if weapon.type == "melee" else self.board.filter_seeing(hero.at, spaces) - beside - {hero.at}
        return afar if weapon.type == "ranged" else afar.union(beside)

    def list_targets(self, weapon: Weapon, space: str) -> list[str]:
        """Returns the heroes that the weapon can attack from this space."""
        return [hero.id for hero in self.in_action if self.filter_attacking(weapon, {space}, hero)]


def group_by_space(models: Iterable[Model]) -> dict[str, list[Model]]:
    """Returns the models that are on the board, by space."""
    found = defaultdict(list)
    for model in models:
        if not model.off_board:
            found[model.at].append(model)
    return dict(found)


def can_fit_together(models: Iterable[Model], holds: int) -> bool:
    """Returns whether one space has room for them all."""
    return sum(1 if isinstance(model, Hero) or model.size == "small" else holds for model in models) <= holds


# What thin walls and closed doors have to do with a ruling, found by asking again without them.
#
# Doors are tried first and alone, since they are what the players can change.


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


def find_barred_way(board: Board, start: str, goal: str, at_most: float) -> BarredWay | None:
    """Returns a way that is shorter than the shortest there is, and no longer than `at_most`."""
    if board.count_fewest_steps(start, goal) > at_most:
        return None
    for unbarred in board.unbarred:
        if (steps := unbarred.distance(start, goal)) < board.distance(start, goal) and steps <= at_most:
            return BarredWay(int(steps), _list_partitions(board, pairwise(unbarred.find_route(start, goal, board))))
    return None


def find_barred_attack(position: Position, weapon: Weapon, spaces: Set[str], hero: Hero) -> BarredAttack | None:
    """Returns an attack that only partitions bar, on a hero whom the weapon can attack from none of the spaces."""
    board, attack = position.board, None
    # The barest board first: what fails there fails on the other too, and most spaces do.
    for unbarred in reversed(board.unbarred):
        if spaces := replace(position, board=unbarred).filter_attacking(weapon, spaces, hero):
            space = board.in_order(spaces)[0]
            attack = BarredAttack(space, _list_partitions(board, [(space, hero.at)]))
    return attack


def _list_partitions(board: Board, lines: Iterable[tuple[str, str]]) -> tuple[Partition, ...]:
    return tuple(dict.fromkeys(it for line in lines for it in board.list_barriers(*line) if isinstance(it, Partition)))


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
    names = {"from": _resolve_name(position, from_), "to": _resolve_name(position, to)}
    start, goal = (models[name].at if name in models else name for name in names.values())
    route = board.find_route(start, goal)
    barred = find_barred_way(board, start, goal, NO_ROUTE)
    return SpaceMeasurement(
        from_=names["from"],
        to=names["to"],
        distance=len(route) - 1 if route else None,
        adjacent=board.adjacent(start, goal),
        visible=board.sees(start, goal),
        off_table=[end for end, name in names.items() if name in models and models[name].off_board],
        working=Measuring(position, (start, goal), route, barred, board.list_barriers(start, goal)),
    )


def _resolve_name(position: Position, text: str) -> str:
    """Returns the model's id or the space's name that the text means. An id comes first."""
    board, name = position.board, as_id(text)
    if name in position.models:
        return name
    if board.spell(name) in board.spaces:
        return board.spell(name)
    if not isinstance(board, Grid):
        advice = suggest_name(name, [*position.models, *board.spaces])
    elif board.is_wall(name):
        raise SkirmishError(f"{board.spell(name)} is a wall; {CHOOSE_FLOOR}")
    else:
        advice = f"the squares run from {board.extent}" if parse_square(name) else suggest_name(name, position.models)
    raise SkirmishError(f"there is no model or space '{name}'; {advice}")
