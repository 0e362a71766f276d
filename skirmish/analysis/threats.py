"""Who can attack a model, from where they stand or after moving."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from skirmish.analysis.position_search import (
    COARSE,
    MOST_CANDIDATES,
    Candidates,
    FiringSpot,
    SpotSearch,
    check_moves,
    find_sight_line_at,
    find_way_there,
    make_too_wide_error,
    place_at,
    score_by_chance,
)
from skirmish.errors import SkirmishError
from skirmish.geometry.pathfinding import Way
from skirmish.geometry.shapes import Point
from skirmish.tabletop.model import Model
from skirmish.tabletop.movement import find_pieces_crossed, get_stated_move, is_foe
from skirmish.tabletop.position import Table, Target

_MOST_IN_ALL = 15 * MOST_CANDIDATES
_FIRST_LOOK = 2.0  # inches; each later one goes three times as far


@dataclass(frozen=True)
class Threat:
    """A foe's likeliest attack, and the nearest spot from which it has that chance."""

    from_: str
    attack: str
    at: Point
    feet: float
    facing: float | None
    length: float
    chance: Fraction


@dataclass(frozen=True)
class Threats:
    """The likeliest first, then the nearest, then in the file's order."""

    to: str
    threats: list[Threat]


class ThreatSearch:
    """Raises SkirmishError if the question makes no sense, or is too wide.

    `harmless` foes have no spot, though those of them that are `in_doubt` could attack from where they stand if they
    won the doubt roll. The `barred` cannot strike, for the strike action's reason or else for having `no_attacks`.
    """

    def __init__(self, table: Table, model: Model, moves: int = 0) -> None:
        self.table, self.model, self.moves = table, model, check_moves(moves)
        if model.out_of_action:
            raise SkirmishError(f"'{model.id}' is out of action and has left the table; name a model that is in play")
        self.barred: dict[str, str] = {}
        searches: dict[str, list[SpotSearch]] = {}
        for foe in (it for it in table.models.values() if is_foe(model, it)):
            each = [
                SpotSearch(table, foe, model.id, table.attacks[it], self.moves) for it in dict.fromkeys(foe.attacks)
            ]
            if bar := each[0].bar if each else "out_of_action" if foe.out_of_action else "no_attacks":
                self.barred[foe.id] = bar
            else:
                searches[foe.id] = each
        _check_size([search for each in searches.values() for search in each])
        found = {name: _find_worst_threat(each) for name, each in searches.items()}
        self.threats = Threats(model.id, sorted(filter(None, found.values()), key=lambda it: (-it.chance, it.length)))
        self.harmless = [name for name, threat in found.items() if threat is None]
        self.in_doubt = [
            name for name in self.harmless if any(model.id in it.shot.chances_if_allowed for it in searches[name])
        ]
        self.uses_usual_move = any(get_stated_move(table, table.models[name]) is None for name in searches)
        self._ways = {
            (name, *key): way for name, each in searches.items() for it in each for key, way in it.ways.items()
        }

    def place_mover(self, threat: Threat) -> Model:
        return place_at(self.table, self.table.models[threat.from_], threat.at, threat.feet, threat.facing)

    def find_way(self, threat: Threat) -> Way:
        known = self._ways.get((threat.from_, threat.at, threat.feet))
        way = known or find_way_there(self.table, self.table.models[threat.from_], self.place_mover(threat))
        assert way
        return way

    def find_sight_line(self, spot: Threat) -> tuple[Point, Point] | None:
        there = self.place_mover(spot)
        return find_sight_line_at(self.table, there, Target.of(self.model))

    def find_pieces_crossed(self, spot: Threat) -> dict[str, float]:
        """Returns how far the way there goes through each piece."""
        return find_pieces_crossed(self.table, self.table.models[spot.from_], self.find_way(spot))


def _check_size(searches: list[SpotSearch]) -> None:
    counts = [it.roaming.count(it.in_reach, COARSE) for it in searches]
    if sum(counts) > _MOST_IN_ALL or max(counts, default=0) > MOST_CANDIDATES:
        widest = searches[int(np.argmax(counts))]
        raise make_too_wide_error(widest.model, widest.roaming.longest)


def _find_worst_threat(searches: list[SpotSearch]) -> Threat | None:
    """Returns the worst threat among one foe's attacks."""
    worst: Threat | None = None
    for search in sorted(searches, key=lambda it: -it.trial.ceiling):
        if worst and (search.trial.ceiling, 0) <= (float(worst.chance), -worst.length):
            continue
        spot = _find_likeliest_spot(search, float(worst.chance) if worst else 0.0)
        if spot and (worst is None or (spot.chance, -spot.length) > (worst.chance, -worst.length)):
            worst = Threat(search.model.id, search.attack.id, spot.at, spot.feet, spot.facing, spot.length, spot.chance)
    return worst


def _find_likeliest_spot(search: SpotSearch, least: float) -> FiringSpot | None:
    """Returns the spot with the best chance, looking ever farther until it has one that nothing beats."""
    roaming, trial, staying = search.roaming, search.trial, search.try_staying()
    if not search.moves or (staying and float(staying.chance) == trial.ceiling):
        return staying
    search.attempt(search.list_on_the_spot(), least)
    if trial.ceiling not in search.found.chance:
        left = Candidates.joined([roaming.lay_lattice(search.in_reach, COARSE), search.list_in_contact()])
        left, looked, longest = left[trial.may_reach(left)], 0.0, _FIRST_LOOK
        while looked < roaming.farthest and trial.ceiling not in search.found.chance:
            longest = longest if 1.5 * longest < roaming.farthest else roaming.farthest
            reached = roaming.keep_reachable(left, longest)
            # Those that it has are nearer, so only a better chance is of use.
            to_beat = np.nextafter(search.found.chance.max(initial=-1.0), 2)
            search.attempt(reached[reached.length > looked], max(least, float(to_beat)))
            looked, longest = longest, 3 * longest
        search.look_closer(score_by_chance, COARSE)
    return search.choose_winner(score_by_chance)
