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
    """Heroes and hostiles are in the file's order. A hero who is out of action is listed, and is not on the board."""

    board: Board
    heroes: Mapping[str, Hero] = field(default_factory=dict)
    hostiles: Mapping[str, Hostile] = field(default_factory=dict)
    conventions: Conventions = field(default_factory=Conventions)
    name: str | None = None

    def with_models(self, *models: Model) -> Self:
        heroes = {model.id: model for model in models if isinstance(model, Hero)}
        hostiles = {model.id: model for model in models if isinstance(model, Hostile)}
        return replace(self, heroes={**self.heroes, **heroes}, hostiles={**self.hostiles, **hostiles})

    @cached_property
    def in_action(self) -> list[Hero]:
        return [hero for hero in self.heroes.values() if not hero.condition.out]

    def occupants(self) -> dict[str, list[Model]]:
        """The models in each space that has any, heroes first."""
        found: dict[str, list[Model]] = defaultdict(list)
        models: list[Model] = [*self.in_action, *self.hostiles.values()]
        for model in models:
            found[model.at].append(model)
        return dict(found)

    def attacking_from(self, weapon: Weapon, spaces: Set[str], hero: Hero) -> set[str]:
        """Those of the spaces from which the weapon can attack the hero."""
        beside = spaces & set(self.board.neighbours[hero.at])
        afar = set() if weapon.type == "melee" else self.board.seeing(hero.at, spaces) - beside - {hero.at}
        return afar if weapon.type == "ranged" else afar.union(beside)

    def targets(self, weapon: Weapon, space: str) -> list[str]:
        """The heroes that the weapon can attack from this space."""
        return [hero.id for hero in self.in_action if self.attacking_from(weapon, {space}, hero)]


def fit_together(models: Iterable[Model], holds: int) -> bool:
    """Whether one space has room for them all."""
    return sum(1 if isinstance(model, Hero) or model.size == "small" else holds for model in models) <= holds
