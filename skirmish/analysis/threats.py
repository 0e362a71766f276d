"""Who can attack a model, from where they stand or after moving."""

from dataclasses import dataclass
from fractions import Fraction

from skirmish.analysis.candidates import check_moves
from skirmish.analysis.position_search import MOST_CANDIDATES, FiringSpot, SpotSearch, score_by_chance
from skirmish.errors import SkirmishError
from skirmish.geometry.shapes import Point
from skirmish.tabletop.model import Model, Spot, is_foe
from skirmish.tabletop.position import Table

_MOST_IN_ALL = 15 * MOST_CANDIDATES


@dataclass(frozen=True)
class Threat:
    """A foe's likeliest attack, and the nearest spot from which it has that chance. The rest is as for a FiringSpot."""

    from_: str
    attack: str
    at: Point
    feet: float
    facing: float | None
    length: float
    cost: float
    chance: Fraction
    aim: str | Spot | None = None


@dataclass(frozen=True)
class Threats:
    """The likeliest first, then the nearest, then in the file's order. Those `in_doubt` must win a doubt roll."""

    to: str
    threats: list[Threat]
    in_doubt: list[str]


class ThreatSearch:
    """Raises SkirmishError if the question makes no sense, or is too wide.

    `harmless` foes have no spot. The `barred` cannot strike, for the strike action's reason or for having `no_attacks`.
    """

    def __init__(self, table: Table, model: Model, moves: int = 0) -> None:
        self.table, self.model, self.moves = table, model, check_moves(moves)
        if model.out_of_action:
            raise SkirmishError(f"'{model.id}' is out of action and has left the table; name a model that is in play")
        self.barred: dict[str, str] = {}
        self.searches: dict[str, list[SpotSearch]] = {}
        for foe in (it for it in table.models.values() if is_foe(model, it)):
            each = [
                SpotSearch(table, foe, model.id, table.attacks[it], self.moves) for it in dict.fromkeys(foe.attacks)
            ]
            if bar := each[0].bar if each else "out_of_action" if foe.out_of_action else "no_attacks":
                self.barred[foe.id] = bar
            else:
                self.searches[foe.id] = each
        _check_size([search for each in self.searches.values() for search in each])
        self._found = {name: found for name, each in self.searches.items() if (found := _find_worst_threat(each))}
        threats = [
            Threat(name, search.attack.id, it.at, it.feet, it.facing, it.length, it.cost, it.chance, it.aim)
            for name, (search, it) in self._found.items()
        ]
        safe = [name for name in self.searches if name not in self._found]
        in_doubt = [name for name in safe if any(it.is_in_doubt for it in self.searches[name])]
        self.harmless = [name for name in safe if name not in in_doubt]
        self.threats = Threats(model.id, sorted(threats, key=lambda it: (-it.chance, it.cost)), in_doubt)

    def get_search(self, threat: Threat) -> SpotSearch:
        return self._found[threat.from_][0]

    def get_spot(self, threat: Threat) -> FiringSpot:
        return self._found[threat.from_][1]


def _check_size(searches: list[SpotSearch]) -> None:
    counts = {it: it.roaming.count(it.in_reach, it.spacing) for it in searches}
    if widest := max(counts, key=counts.__getitem__, default=None):
        widest.check_size(widest.in_reach, 0 if sum(counts.values()) > _MOST_IN_ALL else MOST_CANDIDATES)


def _find_worst_threat(searches: list[SpotSearch]) -> tuple[SpotSearch, FiringSpot] | None:
    """Returns the likeliest of one foe's attacks, and its spot."""
    worst: tuple[SpotSearch, FiringSpot] | None = None
    for search in sorted(searches, key=lambda it: -it.evaluator.ceiling):
        if worst and (search.evaluator.ceiling, 0) <= (float(worst[1].chance), -worst[1].cost):
            continue
        search.survey(search.in_reach, float(worst[1].chance) if worst else 0.0, is_thorough=False)
        search.look_closer(score_by_chance)
        spot = search.choose_winner(score_by_chance)
        if spot and (worst is None or (spot.chance, -spot.cost) > (worst[1].chance, -worst[1].cost)):
            worst = search, spot
    return worst
