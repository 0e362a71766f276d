"""Where a model can attack from, and who can attack it: a lattice, finer ones round its best, and the real rules."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from skirmish.analysis.candidates import Candidates, Roaming, check_moves
from skirmish.analysis.hit_chance import HitChanceEvaluator
from skirmish.errors import SkirmishError, format_length
from skirmish.geometry.arrays import Floats
from skirmish.geometry.pathfinding import Way
from skirmish.geometry.shapes import Box, Point
from skirmish.tabletop.attack import LOW_KINDS, find_declared_attack, shoot
from skirmish.tabletop.changes import Place, apply
from skirmish.tabletop.cover import find_covers
from skirmish.tabletop.measurement import measure
from skirmish.tabletop.model import COVERS, Attack, Cover, Model, Spot, is_foe
from skirmish.tabletop.movement import ROUGH_GRACE, count_moves, find_way_to, get_move
from skirmish.tabletop.placement import is_legal
from skirmish.tabletop.position import Table, Target
from skirmish.tabletop.ruling import Ruling
from skirmish.tabletop.shot import Reason, Shot
from skirmish.tabletop.shot_options import ShotOptions

# Every patch 0.25" in radius holds a spot of either lattice. The widest search covers a 6' x 4' board.
FINE, COARSE = 0.25, 0.3
MOST_CANDIDATES, _MOST_FINE = 40_000, 10_000
_CLOSER_LOOKS = (0.1, 0.02)
_MOST_REFUSED = 30  # by the real rules, which all but never differ from a trial
_FIRST_LOOK = 2.0  # inches; each later one goes three times as far
_BARS = ("out_of_action", "knocked_down", "stunned", "needs_template")

Merit = Callable[[Candidates], Floats]  # the more the better; among equals, the shortest route wins


@dataclass(frozen=True)
class FiringSpot:
    """`length` and `cost` are the route's, and `cover` is what the mover has there from its target.

    `aim` is what a template is aimed at to catch the target, if that is not the target itself.
    """

    at: Point
    feet: float
    facing: float | None
    length: float
    cost: float
    chance: Fraction
    cover: Cover
    aim: str | Spot | None = None


def find_cover_at(table: Table, there: Model, target: Target) -> tuple[Cover, list[str]]:
    """Returns the cover that a model placed there has from its target. The ground cannot shoot back."""
    if target.model is None:
        return "none", []
    table = apply(table, Place([there]))
    return find_covers(table, [(table.models[target.model.id], Target.of(there))])[0]


class SpotSearch:
    """One model, with one attack at one target. `found` are the candidates so far from which it can be made.

    `to` is a model, a piece or a point. Raises SkirmishError if the question makes no sense.
    """

    ranks_by_cover = False

    def __init__(self, table: Table, model: Model, to: str | Sequence[float], attack: Attack, moves: int) -> None:
        self.table, self.model, self.to, self.attack, self.moves = table, model, to, attack, check_moves(moves)
        self.target, self.move = table.target(model, to), get_move(table, model)
        self.total_move = self.moves * self.move
        self.roaming = roaming = Roaming(table, model, self.moves, beyond=COARSE * math.sqrt(2))
        self.spacing = FINE if roaming.count_spots(roaming.area(), FINE) <= _MOST_FINE else COARSE
        self.evaluator = HitChanceEvaluator(roaming, to, attack)
        self.found = self._failed = roaming.stay_put()[:0]
        staying = Way([(*model.at, model.feet)], [0.0])
        self._ways: dict[tuple[Point, float], Way | None] = {(model.at, model.feet): staying}
        self._has_met_doubt = False

    @cached_property
    def bar(self) -> Reason | None:
        """Why no spot could do, as the attack from where it stands shows."""
        reason = self._shoot(self.table, self.model, self.to).reason
        return reason if reason in _BARS else None

    @cached_property
    def in_reach(self) -> Box:
        """The part of its ground from which the attack might be long enough."""
        boxes = np.array([self.roaming.area(shape, self.evaluator.reach) for shape in self.evaluator.parts])
        (west, south, _, _), (_, _, east, north) = boxes.min(axis=0).tolist(), boxes.max(axis=0).tolist()
        return west, south, east, north

    def check_size(self, area: Box, most: float = MOST_CANDIDATES) -> None:
        if self.roaming.count_spots(area, self.spacing) > most:
            why = f"could go {format_length(round(self.roaming.allowance, 1))}, which is too much ground to search"
            raise SkirmishError(f"'{self.model.id}' {why}; ask about fewer moves, or give it a shorter 'move'")

    def survey(self, area: Box, least: float = 0.0, *, is_thorough: bool) -> Candidates:
        """Returns the candidates in the area that it can get to, each with its chance, if that is at least so much.

        Unless it `is_thorough`, it looks ever farther only until it has a chance that nothing beats.
        """
        roaming, evaluator = self.roaming, self.evaluator
        on_the_spot = [roaming.stay_put(self.model.facing)] if self.model.facing is not None else []
        unmoved = [*on_the_spot, roaming.stay_put()] if self.moves else on_the_spot or [roaming.stay_put()]
        ruled = [self._try_candidates(Candidates.joined(unmoved), least)]
        if not self.moves or (not is_thorough and evaluator.ceiling in self.found.chance):
            return ruled[0][:0]
        left = Candidates.joined([roaming.lay_lattice(area, self.spacing), *self._list_in_contact()])
        left = roaming.keep_reachable(left if is_thorough else left[evaluator.may_reach(left)])
        most = math.inf if is_thorough else _FIRST_LOOK
        while len(left) and (is_thorough or evaluator.ceiling not in self.found.chance):
            # Those that it has are nearer, so only a better chance is of use.
            to_beat = 0.0 if is_thorough else float(np.nextafter(self.found.chance.max(initial=-1.0), 2))
            is_near = left.cost <= (most if 1.5 * most < roaming.allowance else math.inf)
            ruled.append(self._try_candidates(left[is_near], max(least, to_beat)))
            left, most = left[~is_near], 3 * most
        return Candidates.joined(ruled[1:] or [left[:0]])

    def _list_in_contact(self) -> list[Candidates]:
        """Returns the firing positions, and the candidates that touch the target, cover or what melee reaches over."""
        (west, south, east, north), margin = self.in_reach, self.model.footprint.reach + 1
        if west >= east or south >= north:
            return []
        parts = self.table.ground.parts
        pieces = (it for it in parts if it.cover != "none" or it.kind in LOW_KINDS or it.is_open or it.is_solid)
        models = (it for it in self.table.in_play if it.id != self.model.id and it.cover != "none")
        shapes = [*dict.fromkeys([self.evaluator.shape, *(it.shape for it in pieces), *(it.shape for it in models)])]
        left, bottom, right, top = np.array([shape.bounds for shape in shapes]).T
        is_near = (left < east + margin) & (right > west - margin) & (bottom < north + margin) & (top > south - margin)
        in_contact = self.roaming.find_contact_spots([shapes[row] for row in np.flatnonzero(is_near)], self.in_reach)
        return [in_contact, self.roaming.find_edge_spots(self.in_reach)]

    def _try_candidates(self, reached: Candidates, least: float = 0.0) -> Candidates:
        """Returns each candidate with its chance, and adds those that have one to `found`."""
        ruled = self.evaluator.evaluate(reached, least)
        found = ruled[~np.isnan(ruled.chance)]
        self.found = Candidates.joined([self.found, self.evaluator.add_cover(found) if self.ranks_by_cover else found])
        self._failed = Candidates.joined([self._failed, reached[np.isnan(ruled.chance)]])
        return ruled

    def look_closer(self, merit: Merit, *, any_chance: bool = False) -> None:
        """Searches finer lattices for a cheaper route to as good a spot, and drops those that stay out of reach.

        Within a diagonal of a lattice from the nearest spot of a patch, that lattice has a spot of the patch. So only
        the ground round those that are within a diagonal of the cheapest need be looked at again.
        """
        roaming = self.roaming
        while len(self.found):
            spacing, known = self.spacing, len(self.found)
            for finer in _CLOSER_LOOKS:
                best = self.found[merit(self.found) == merit(self.found).max()]
                if (cheapest := float(best.cost.min())) == 0:
                    return
                diagonal = spacing * math.sqrt(2)
                seeds = best[best.cost <= cheapest + diagonal * roaming.worst_cost_per_inch]
                closer = roaming.lay_lattice_around(seeds, diagonal, finer)
                spare = finer * math.sqrt(2) * roaming.worst_cost_per_inch if finer != _CLOSER_LOOKS[-1] else 0
                reached = roaming.keep_reachable(closer[self.evaluator.may_reach(closer)], cheapest + spare)
                self._try_candidates(reached, 0.0 if any_chance else float(best.chance.min()))
                spacing = finer
            is_as_good = (worth := merit(self.found)) >= worth[:known].max()
            is_too_far = self.found.cost > roaming.allowance + roaming.slack
            self.found = self.found[~(is_as_good & is_too_far)]  # so each pass looks at a lesser merit, and they end
            if (is_as_good & ~is_too_far).any():
                return

    def choose_winner(self, merit: Merit) -> FiringSpot | None:
        """Returns the best spot found that the exact router and the strike action confirm."""
        found = self.found[self.found.cost <= self.roaming.allowance + self.roaming.slack]
        decimals = np.sum([found.at != found.at.round(places) for places in range(3)], axis=0)
        order = np.lexsort((decimals, found.aim >= 0, -found.cover, -found.chance, found.cost.round(6), -merit(found)))
        found, worth = found[order], merit(found)[order]
        # Of those that may be too far, only the nearest two of each merit have any hope.
        place = np.arange(len(found)) - np.searchsorted(-worth, -worth)
        rows = np.flatnonzero((found.cost <= self.roaming.allowance) | (place < 2))[:_MOST_REFUSED]
        return next(filter(None, (self._confirm_spot(found[row : row + 1]) for row in rows.tolist())), None)

    @cached_property
    def is_in_doubt(self) -> bool:
        """Whether a won doubt roll would let it attack from a spot that has been tried in vain."""
        failed = self._failed[self._failed.cost <= self.roaming.allowance]
        has_tolerance = bool(self.table.conventions.tolerance)
        return self._has_met_doubt or (has_tolerance and self.evaluator.is_in_doubt(failed[failed.cost.argsort()]))

    def _confirm_spot(self, one: Candidates) -> FiringSpot | None:
        at, feet, facing, aim = complex(one.at[0]), float(one.feet[0]), float(one.facing[0]), int(one.aim[0])
        centre = at.real + 0.0, at.imag + 0.0  # never -0.0
        there = self._place_at(centre, feet, None if math.isnan(facing) else facing)
        if there is not self.model and not is_legal(self.table, there):
            return None
        if (key := (there.at, there.feet)) not in self._ways:
            most = self.roaming.allowance + ROUGH_GRACE * self.moves
            self._ways[key] = find_way_to(self.table, self.model, there, most)
        if (way := self._ways[key]) is None or count_moves(way, self.move) > self.moves:
            return None
        table, target = self.table if there is self.model else apply(self.table, Place([there])), self.evaluator.target
        to = self.evaluator.aims[aim].name if aim >= 0 else None
        shot = self._shoot(table, there, to or self.to)
        self._has_met_doubt |= target.name in shot.chances_if_allowed
        if shot.outcome != "strike" or not (target.model.id in shot.chances if target.model else shot.in_range):
            return None
        on_foes = (it for name, it in shot.chances.items() if is_foe(there, table.models[name]))
        chance = shot.chances[target.model.id] if target.model else max(on_foes, default=Fraction(0))
        cover = find_cover_at(table, there, target)[0]
        return FiringSpot(there.at, there.feet, there.facing, way.length, way.cost, chance, cover, to)

    def _shoot(self, table: Table, model: Model, to: str | Sequence[float]) -> Shot:
        return shoot(table, model, table.target(model, to), ShotOptions(attack=self.attack.id), None)

    def _place_at(self, at: Point, feet: float, facing: float | None) -> Model:
        """Returns the model as `place` would stand it, given these numbers."""
        if (at, feet, facing) == (self.model.at, self.model.feet, self.model.facing):
            return self.model
        return self.table.stand(replace(self.model.moved_to(at, facing), faces=None), feet)

    def place_mover(self, spot: FiringSpot) -> Model:
        return self._place_at(spot.at, spot.feet, spot.facing)

    def find_way(self, spot: FiringSpot) -> Way:
        way = self._ways[spot.at, spot.feet]
        assert way
        return way

    def get_aim(self, spot: FiringSpot) -> Target:
        return self.table.target(self.place_mover(spot), spot.aim or self.to)

    def find_sight_line(self, spot: FiringSpot) -> tuple[Point, Point] | None:
        """Returns the sight line from there, since one between the centres may run through a wall."""
        there = self.place_mover(spot)
        return measure(self.table.with_models(there), there, self.get_aim(spot)).line


def score_all_alike(candidates: Candidates) -> Floats:
    return np.zeros(len(candidates))


def score_by_chance(candidates: Candidates) -> Floats:
    return candidates.chance


def score_by_chance_then_cover(candidates: Candidates) -> Floats:
    return np.asarray(np.unique(candidates.chance, return_inverse=True)[1] * float(len(COVERS)) + candidates.cover)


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

    ranks_by_cover = True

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
            attacks = (table.attacks[it] for it in dict.fromkeys(foe.attacks))
            each = [SpotSearch(table, foe, model.id, it, self.moves) for it in attacks]
            if bar := each[0].bar if each else "out_of_action" if foe.out_of_action else "no_attacks":
                self.barred[foe.id] = bar
            else:
                self.searches[foe.id] = each
        counts = {it: it.roaming.count_spots(it.in_reach, it.spacing) for each in self.searches.values() for it in each}
        if widest := max(counts, key=counts.__getitem__, default=None):
            widest.check_size(widest.in_reach, 0 if sum(counts.values()) > _MOST_IN_ALL else MOST_CANDIDATES)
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
