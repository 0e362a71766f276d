"""Who stands where, who has room, and whom a weapon can attack."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from skirmish.dungeon.board import Board
from skirmish.dungeon.things import Conventions, Hero, Hostile, Weapon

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

    def occupants(self) -> dict[str, list[Model]]:
        """The models in each space that has any, heroes first."""
        return by_space(self.models.values())

    def attacking_from(self, weapon: Weapon, spaces: Set[str], hero: Hero) -> set[str]:
        """Those of the spaces from which the weapon can attack the hero."""
        beside = spaces & set(self.board.neighbours[hero.at])
        afar = set() if weapon.type == "melee" else self.board.seeing(hero.at, spaces) - beside - {hero.at}
        return afar if weapon.type == "ranged" else afar.union(beside)

    def targets(self, weapon: Weapon, space: str) -> list[str]:
        """The heroes that the weapon can attack from this space."""
        return [hero.id for hero in self.in_action if self.attacking_from(weapon, {space}, hero)]


def by_space(models: Iterable[Model]) -> dict[str, list[Model]]:
    """Those that are on the board."""
    found = defaultdict(list)
    for model in models:
        if not model.off_board:
            found[model.at].append(model)
    return dict(found)


def fit_together(models: Iterable[Model], holds: int) -> bool:
    """Whether one space has room for them all."""
    return sum(1 if isinstance(model, Hero) or model.size == "small" else holds for model in models) <= holds
