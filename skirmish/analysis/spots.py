"""The search for a spot to attack from: a lattice, finer ones round its best, and the real rules for the winner."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from skirmish.analysis.stances import Roaming, Stances
from skirmish.analysis.trials import Trial
from skirmish.geometry.arrays import Floats
from skirmish.geometry.routes import Way
from skirmish.geometry.shapes import Box, Point, Shape
from skirmish.problems import SkirmishError, inches
from skirmish.table.changes import Place, apply
from skirmish.table.cover import covers
from skirmish.table.options import ShotOptions
from skirmish.table.placement import is_legal
from skirmish.table.position import Table, Target
from skirmish.table.reach import LOW_KINDS
from skirmish.table.shots import Reason, Shot
from skirmish.table.strike import shoot
from skirmish.table.things import COVERS, Attack, Cover, Model
from skirmish.table.walking import is_foe, way_to

# Every patch 0.25" in radius holds a spot of either lattice. The widest search covers a 6' x 4' board.
FINE, COARSE = 0.25, 0.3
MOST_STANCES = 40_000
_CLOSER_LOOKS = (0.1, 0.02)
_MOST_REFUSED = 30  # by the real rules, which all but never differ from a trial
_BARS = ("out_of_action", "knocked_down", "stunned", "needs_template")

Merit = Callable[[Stances], Floats]  # the more the better; among equals, the shortest route wins


@dataclass(frozen=True)
class FiringSpot:
    """`length` is that of the route there, and `cover` is what the mover has there from its target."""

    at: Point
    feet: float
    facing: float | None
    length: float
    chance: Fraction
    cover: Cover


def placed_at(table: Table, model: Model, at: Point, feet: float, facing: float | None) -> Model:
    """As `place` would stand it, given these numbers."""
    if (at, feet, facing) == (model.at, model.feet, model.facing):
        return model
    return table.stood(replace(model.moved_to(at, facing), faces=None), feet)


def way_there(table: Table, model: Model, there: Model, longest: float = math.inf) -> Way | None:
    if (there.at, there.feet) == (model.at, model.feet):
        return Way(0.0, [(*model.at, model.feet)])
    return way_to(table, model, there, longest)


def cover_at(table: Table, there: Model, target: Target) -> tuple[Cover, list[str]]:
    """What a model that is placed there has from its target. The ground cannot shoot back."""
    if target.model is None:
        return "none", []
    table = apply(table, Place([there]))
    return covers(table, [(table.models[target.model.id], Target.of(there))])[0]


def too_wide(model: Model, longest: float) -> SkirmishError:
    return SkirmishError(
        f"'{model.id}' could go {inches(round(longest, 1))}, which is too much ground to search; "
        "ask about fewer moves, or give it a shorter 'move'"
    )


class SpotSearch:
    """One model, with one attack at one target. `found` are the stances so far from which it can be made."""

    def __init__(self, table: Table, model: Model, to: str | Sequence[float], attack: Attack, moves: int) -> None:
        self.table, self.model, self.to, self.attack, self.moves = table, model, to, attack, moves
        self.roaming = Roaming(table, model, moves)
        self.trial = Trial(self.roaming, to, attack)
        self.found = self.roaming.here()[:0]
        self.ways: dict[tuple[Point, float], Way | None] = {}

    @cached_property
    def shot(self) -> Shot:
        """From where it stands."""
        return self._shoot(self.table, self.model)

    @property
    def bar(self) -> Reason | None:
        """Why no spot could do."""
        return self.shot.reason if self.shot.reason in _BARS else None

    @cached_property
    def in_reach(self) -> Box:
        """The part of its ground from which the attack might be long enough."""
        shapes = [it.shape for it in self.trial.target.piece.parts] if self.trial.target.piece else [self.trial.shape]
        boxes = np.array([self.roaming.area(shape, self.trial.reach) for shape in shapes])
        (west, south, _, _), (_, _, east, north) = boxes.min(axis=0).tolist(), boxes.max(axis=0).tolist()
        return west, south, east, north

    def staying(self) -> FiringSpot | None:
        """As it stands and faces."""
        return self._spot(self.table, self.model, self.shot, 0.0)

    def in_contact(self) -> Stances:
        """With the target, with cover, and with whatever melee reaches across."""
        pieces = (part for part in self.table.ground.parts if part.cover != "none" or part.kind in LOW_KINDS)
        models = (it for it in self.table.in_play if it.id != self.model.id and it.cover != "none")
        shapes: list[Shape] = [self.trial.shape, *(it.shape for it in pieces), *(it.shape for it in models)]
        (west, south, east, north), margin = self.in_reach, self.model.footprint.reach + 1
        left, bottom, right, top = np.array([shape.bounds for shape in shapes]).T
        is_near = (left < east + margin) & (right > west - margin) & (bottom < north + margin) & (top > south - margin)
        return self.roaming.touching([shapes[row] for row in np.flatnonzero(is_near)], self.in_reach)

    def on_the_spot(self) -> Stances:
        """As it faces, and turned."""
        here = self.roaming.here
        return here() if self.model.facing is None else Stances.joined([here(self.model.facing), here()])

    def attempt(self, reached: Stances, least: float = 0.0, *, with_cover: bool = False) -> Stances:
        """Each with its chance. Those that have one are kept."""
        ruled = self.trial.ruled(reached, least)
        good = ruled[~np.isnan(ruled.chance)]
        self.found = Stances.joined([self.found, self.trial.with_cover(good) if with_cover else good])
        return ruled

    def look_closer(self, merit: Merit, spacing: float, *, any_chance: bool = False, with_cover: bool = False) -> None:
        """For a shorter route to as good a spot.

        Within a diagonal of a lattice from the nearest spot of a patch, that lattice has a spot of the patch. So only
        the ground round those that are within a diagonal of the shortest need be looked at again.
        """
        for finer in _CLOSER_LOOKS if len(self.found) else ():
            best = self.found[merit(self.found) == merit(self.found).max()]
            shortest, diagonal = float(best.length.min()), spacing * math.sqrt(2)
            if shortest == 0:
                return
            closer = self.roaming.around(best[best.length <= shortest + diagonal], diagonal, finer)
            longest = shortest + (finer * math.sqrt(2) if finer != _CLOSER_LOOKS[-1] else 0)
            reached = self.roaming.reached(closer[self.trial.may_reach(closer)], longest)
            self.attempt(reached, 0.0 if any_chance else float(best.chance.min()), with_cover=with_cover)
            spacing = finer

    def is_nearest_the_best(self, merit: Merit) -> bool:
        found = self.found
        return not len(found) or bool(merit(found)[found.length == found.length.min()].max() == merit(found).max())

    def winner(self, merit: Merit) -> FiringSpot | None:
        """The first that the exact router and the strike action confirm."""
        found = self.found
        decimals = np.sum([found.at != found.at.round(places) for places in range(3)], axis=0)
        order = np.lexsort((decimals, -found.cover, -found.chance, found.length.round(6), -merit(found)))
        found, worth = found[order], merit(found)[order]
        # Of those that may be too far, only the nearest two of each merit have any hope.
        place = np.arange(len(found)) - np.searchsorted(-worth, -worth)
        for row in np.flatnonzero((found.length <= self.roaming.longest) | (place < 2))[:_MOST_REFUSED].tolist():
            if spot := self._confirmed(complex(found.at[row]), float(found.feet[row]), float(found.facing[row])):
                return spot
        return None

    def _confirmed(self, at: complex, feet: float, facing: float) -> FiringSpot | None:
        centre = at.real + 0.0, at.imag + 0.0  # never -0.0
        there = placed_at(self.table, self.model, centre, feet, None if math.isnan(facing) else facing)
        if there is self.model:
            return self.staying()
        if not is_legal(self.table, there):
            return None
        if (key := (there.at, there.feet)) not in self.ways:
            self.ways[key] = way_there(self.table, self.model, there, self.roaming.longest)
        if (way := self.ways[key]) is None:
            return None
        table = apply(self.table, Place([there]))
        return self._spot(table, there, self._shoot(table, there), way.length)

    def _shoot(self, table: Table, model: Model) -> Shot:
        return shoot(table, model, table.target(model, self.to), ShotOptions(attack=self.attack.id), None)

    def _spot(self, table: Table, there: Model, shot: Shot, length: float) -> FiringSpot | None:
        target = self.trial.target
        if shot.outcome != "strike" or not (target.model.id in shot.chances if target.model else shot.in_range):
            return None
        on_foes = (it for name, it in shot.chances.items() if is_foe(there, table.models[name]))
        chance = shot.chances[target.model.id] if target.model else max(on_foes, default=Fraction(0))
        return FiringSpot(there.at, there.feet, there.facing, length, chance, cover_at(table, there, target)[0])


def any_spot(stances: Stances) -> Floats:
    return np.zeros(len(stances))


def by_chance(stances: Stances) -> Floats:
    return stances.chance


def by_chance_then_cover(stances: Stances) -> Floats:
    return np.asarray(np.unique(stances.chance, return_inverse=True)[1] * float(len(COVERS)) + stances.cover)
