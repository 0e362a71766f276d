"""Where a model can move to make an attack: the nearest spot, and the best."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from skirmish.analysis.candidates import Candidates
from skirmish.analysis.position_search import (
    FiringSpot,
    SpotSearch,
    find_cover_at,
    score_all_alike,
    score_by_chance_then_cover,
)
from skirmish.tabletop.attack import find_declared_attack
from skirmish.tabletop.model import COVERS, Model, Spot
from skirmish.tabletop.position import Table
from skirmish.tabletop.ruling import Ruling
from skirmish.tabletop.shot_options import ShotOptions

__all__ = ["FiringSpot", "Vantage", "VantageSearch"]


@dataclass(frozen=True)
class Vantage:
    """`nearest` has the cheapest route, and `best` the best chance and then the most cover."""

    from_: str
    to: str | Spot
    attack: str
    nearest: FiringSpot | None
    best: FiringSpot | None


class VantageSearch(SpotSearch):
    """`reachable` are the spots of a lattice, `spacing` apart, that it can get to.

    Each has its feet, and its chance if the attack can be made from there. There are none with no moves, or where there
    is a `bar`.
    """

    def __init__(
        self, table: Table, model: Model, to: str | Sequence[float], attack: str | None = None, moves: int = 1
    ) -> None:
        super().__init__(table, model, to, find_declared_attack(table, model, attack), moves)
        lattice, area = self.found, self.roaming.area()
        if not self.bar:
            self.check_size(area)
            ruled = self.survey(area, is_thorough=True)
            is_on_it = (ruled.at == ((ruled.at / self.spacing).round() * self.spacing).round(2)).astype(bool)
            lattice = ruled[is_on_it & (ruled.cost <= self.roaming.allowance)].drop_repeats()
        self.reachable, self.reachable_feet, self.chances = lattice.at, lattice.feet, lattice.chance
        self.vantage = Vantage(model.id, self.target.name, self.attack.id, *self._choose_winners())

    def _weigh(self, found: Candidates) -> Candidates:
        return self.evaluator.add_cover(found)

    def _choose_winners(self) -> tuple[FiringSpot | None, FiringSpot | None]:
        self.look_closer(score_all_alike, any_chance=True)
        if len(found := self.found):
            merit = score_by_chance_then_cover(found)
            if merit[found.cost == found.cost.min()].max() < merit.max():
                self.look_closer(score_by_chance_then_cover)
        # The exact router has the last word on which is nearer.
        spots = [*filter(None, map(self.choose_winner, (score_all_alike, score_by_chance_then_cover)))]
        nearest = min(spots, key=lambda it: (it.cost, -it.chance, -COVERS.index(it.cover)), default=None)
        return nearest, min(spots, key=lambda it: (-it.chance, -COVERS.index(it.cover), it.cost), default=None)

    def find_cover_from(self, spot: FiringSpot) -> list[str]:
        """Returns what gives the mover its cover there."""
        return find_cover_at(self.table, self.place_mover(spot), self.target)[1]

    @cached_property
    def ruling_in_place(self) -> Ruling:
        """The model and its target measured from where it stands."""
        return Ruling(self.table, self.model, self.target)

    def shoot_in_place(self) -> Ruling:
        """Returns the ruling on the attack from where the model stands, unrolled."""
        return self.ruling_in_place.with_shot(ShotOptions(attack=self.attack.id), None)
