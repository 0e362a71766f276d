"""Where a model can move to make an attack: the nearest spot, and the best."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from skirmish.analysis.position_search import (
    COARSE,
    FINE,
    MOST_CANDIDATES,
    Candidates,
    FiringSpot,
    SpotSearch,
    check_moves,
    find_cover_at,
    find_sight_line_at,
    find_way_there,
    make_too_wide_error,
    place_at,
    score_all_alike,
    score_by_chance_then_cover,
)
from skirmish.geometry.pathfinding import Way
from skirmish.geometry.shapes import Point
from skirmish.tabletop.attack import find_declared_attack
from skirmish.tabletop.model import COVERS, Model, Spot
from skirmish.tabletop.movement import find_pieces_crossed, get_move, get_stated_move
from skirmish.tabletop.position import Table
from skirmish.tabletop.ruling import Ruling
from skirmish.tabletop.shot_options import ShotOptions

__all__ = ["FiringSpot", "Vantage", "VantageSearch"]

_MOST_FINE = 10_000


@dataclass(frozen=True)
class Vantage:
    """`nearest` has the shortest route, and `best` the best chance and then the most cover."""

    from_: str
    to: str | Spot
    attack: str
    nearest: FiringSpot | None
    best: FiringSpot | None


class VantageSearch:
    """`to` is a model, a piece or a point. Raises SkirmishError if the question makes no sense, or is too wide.

    `reachable` are the spots of a lattice, `spacing` apart, that it can get to. Each has its feet, and its chance if
    the attack can be made from there. There are none with no moves, or where there is a `bar`.
    """

    def __init__(
        self, table: Table, model: Model, to: str | Sequence[float], attack: str | None = None, moves: int = 1
    ) -> None:
        self.table, self.model, self.target, self.moves = table, model, table.target(model, to), check_moves(moves)
        self.attack = find_declared_attack(table, model, attack)
        self.move, self.is_move_stated = get_move(table, model), get_stated_move(table, model) is not None
        self._search = search = SpotSearch(table, model, to, self.attack, self.moves)
        self.bar, roaming = search.bar, search.roaming
        self.spacing = FINE if roaming.count(roaming.area(), FINE) <= _MOST_FINE else COARSE
        if self.bar or not self.moves:
            lattice, nearest, best = search.found, (staying := search.try_staying()), staying
        else:
            lattice, (nearest, best) = self._survey(), self._choose_winners()
        self.reachable, self.reachable_feet, self.chances = lattice.at, lattice.feet, lattice.chance
        self.vantage = Vantage(model.id, self.target.name, self.attack.id, nearest, best)

    def _survey(self) -> Candidates:
        search, roaming = self._search, self._search.roaming
        if roaming.count(roaming.area(), self.spacing) > MOST_CANDIDATES:
            raise make_too_wide_error(self.model, roaming.longest)
        search.attempt(search.list_on_the_spot(), with_cover=True)
        lattice = roaming.lay_lattice(roaming.area(), self.spacing)
        ruled = search.attempt(
            roaming.keep_reachable(Candidates.joined([lattice, search.list_in_contact()])), with_cover=True
        )
        is_on_it = (ruled.at == ((ruled.at / self.spacing).round() * self.spacing).round(2)).astype(bool)
        return ruled[is_on_it & (ruled.length <= roaming.longest)].drop_repeats()

    def _choose_winners(self) -> tuple[FiringSpot | None, FiringSpot | None]:
        search = self._search
        search.look_closer(score_all_alike, self.spacing, any_chance=True, with_cover=True)
        if not search.is_nearest_the_best(score_by_chance_then_cover):
            search.look_closer(score_by_chance_then_cover, self.spacing, with_cover=True)
        # The exact router has the last word on which is nearer.
        spots = [
            spot for merit in (score_all_alike, score_by_chance_then_cover) if (spot := search.choose_winner(merit))
        ]
        nearest = min(spots, key=lambda it: (it.length, -it.chance, -COVERS.index(it.cover)), default=None)
        return nearest, min(spots, key=lambda it: (-it.chance, -COVERS.index(it.cover), it.length), default=None)

    def place_mover(self, spot: FiringSpot) -> Model:
        return place_at(self.table, self.model, spot.at, spot.feet, spot.facing)

    def find_way(self, spot: FiringSpot) -> Way:
        way = self._search.ways.get((spot.at, spot.feet)) or find_way_there(
            self.table, self.model, self.place_mover(spot)
        )
        assert way
        return way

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

    def find_sight_line(self, spot: FiringSpot) -> tuple[Point, Point] | None:
        there = self.place_mover(spot)
        return find_sight_line_at(self.table, there, self.table.target(there, self.vantage.to))

    def find_pieces_crossed(self, spot: FiringSpot) -> dict[str, float]:
        """Returns how far the way there goes through each piece."""
        return find_pieces_crossed(self.table, self.model, self.find_way(spot))
