"""One attack, tried from many stances at once. It asks each rule as the strike action would, but keeps no evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import shapely

from skirmish.analysis.stances import Roaming, Stances
from skirmish.geometry.arrays import Bools, Floats, Ints, batches, wrapped
from skirmish.geometry.shapes import Disc, Shapes, gap
from skirmish.geometry.tolerances import LENGTH
from skirmish.table.arc import outside_arc
from skirmish.table.changes import Lift, apply
from skirmish.table.cover import Covers
from skirmish.table.measure import measure_rows
from skirmish.table.options import ShotOptions
from skirmish.table.position import Target
from skirmish.table.reach import REACH_ACROSS, reach
from skirmish.table.rolls import Strikes, chance
from skirmish.table.sight import Lineup
from skirmish.table.targets import caught_by
from skirmish.table.templates import BLAST_DIAMETERS, Template
from skirmish.table.things import COVERS, Attack, Model
from skirmish.table.walking import is_foe

_AT_ONCE = 4000  # stances, so that memory stays flat
_WIDE_ARC = 10  # degrees; with this much, a facing need have no decimals


class Trial:
    """The chance is of hitting the target; or, at the ground or a piece, of hitting the likeliest foe, if any."""

    def __init__(self, roaming: Roaming, to: str | Sequence[float], attack: Attack) -> None:
        self.roaming, self.model, self.attack = roaming, roaming.model, attack
        self.table = apply(roaming.table, Lift([self.model.id]))
        self.target = self.table.target(self.model, to)
        self.shape = self.target.piece.shape if self.target.piece else self.target.footprint
        self._odds: dict[str, Floats] = {}
        self._caught: dict[Template, list[Model]] = {}

    @cached_property
    def reach(self) -> float:
        """From its centre to the target's edge, no attack is longer. It only spares asking about the rest."""
        attack, conventions = self.attack, self.table.conventions
        if attack.template == "flamer":
            length = max(conventions.flamer.length, conventions.flamer.end)
        else:
            blast = BLAST_DIAMETERS[attack.template] / 2 + self.target.footprint.reach if attack.template else 0.0
            length = (attack.range or max(REACH_ACROSS, conventions.contact)) + blast
        return length + self.model.footprint.reach + 2 * LENGTH

    def may_reach(self, stances: Stances) -> Bools:
        parts = [it.shape for it in self.target.piece.parts] if self.target.piece else [self.shape]
        centres = Shapes.discs(stances.at)
        return np.asarray(np.min([gap(centres, part) for part in parts], axis=0) <= self.reach)

    @cached_property
    def ceiling(self) -> float:
        """No stance has a better chance."""
        return float(self._odds_against(self.target.model).max()) if self.target.model else 1.0

    def ruled(self, stances: Stances, least: float = 0.0) -> Stances:
        """Each with a facing and its chance. A chance of less than `least` counts as none."""
        found = replace(stances, facing=stances.facing.copy(), chance=np.full(len(stances), np.nan))
        near = np.flatnonzero(self.may_reach(stances))
        rule = self._facing_the_target if self.model.turns_on_the_spot else self._try_facings
        for some in batches(np.ones(len(near), np.intp), _AT_ONCE):
            rows = near[some]
            ruled = rule(stances[rows], least)
            found.facing[rows], found.chance[rows] = ruled.facing, ruled.chance
        return found

    def with_cover(self, stances: Stances) -> Stances:
        """The mover's own, from the target."""
        cover = np.zeros(len(stances), np.intp)
        for some in batches(np.ones(len(stances), np.intp), _AT_ONCE) if self.target.model and len(stances) else ():
            assert self.target.model
            movers = [Target.of(it) for it in self.roaming.models(stances[some])]
            rows = np.arange(len(movers))
            cover[some] = Covers(Lineup(self.table, [self.target.model], movers), 0 * rows, rows).level
        return replace(stances, cover=cover)

    def _bearings(self, stances: Stances) -> Floats:
        aims = np.array([complex(*self.target.footprint.centre)])
        if self.target.piece:
            lines = shapely.shortest_line(self.shape.core, Shapes.discs(stances.at).core)
            aims = shapely.get_coordinates(lines).view(complex).ravel()[::2]
        return np.asarray(np.angle(aims - stances.at, deg=True))

    def _tidy(self, degrees: Floats) -> Floats:
        return np.asarray((degrees % 360).round(0 if self.model.arc >= _WIDE_ARC else 4) % 360)

    def _facing_the_target(self, stances: Stances, least: float) -> Stances:
        if self.model.facing is not None:
            facing = np.where(np.isnan(stances.facing), self._tidy(self._bearings(stances)), stances.facing)
            stances = replace(stances, facing=facing)
        return replace(stances, chance=self._chances(stances, np.full(len(stances), least)))

    def _try_facings(self, stances: Stances, least: float) -> Stances:
        """Each tries one facing after another, until no other could do better."""
        facing, chances = stances.facing.copy(), np.full(len(stances), np.nan)
        hope, bearings = self._hopes(stances), self._bearings(stances)
        for turned, is_allowed in self._facings(stances, bearings):
            to_match = np.fmax(least, np.nextafter(chances, 2))
            if len(rows := np.flatnonzero(is_allowed & (hope >= to_match))):
                found = self._chances(replace(stances, facing=turned)[rows], to_match[rows])
                better = rows[~np.isnan(found)]
                facing[better], chances[better] = turned[better], found[~np.isnan(found)]
        return replace(stances, facing=facing, chance=chances)

    def _facings(self, stances: Stances, bearings: Floats) -> Iterator[tuple[Floats, Bools]]:
        """The one that it is given; or head on, corner on for the longest reach, and then every way."""

        def nose_first(facing: Floats | float) -> Floats:
            is_away = np.abs(wrapped(np.radians(bearings - facing))) > np.pi / 2
            return np.asarray(np.where(is_away, (facing + 180) % 360, facing).round(6))

        is_free, corner = np.isnan(stances.facing), np.angle(complex(*self.model.footprint.core_size), deg=True)
        yield stances.facing, ~is_free
        yield nose_first(stances.facing), ~is_free
        yield from ((self._tidy(bearings + turn), is_free) for turn in (0, corner, -corner))
        yield from ((nose_first(facing), is_free) for facing in self.roaming.facings)

    def _hopes(self, stances: Stances) -> Floats:
        """What no facing can beat. A circle round it sees most, and that or one inside it meets least cover."""
        rows, hope = np.arange(len(stances)), np.full(len(stances), -1.0)

        def as_round(radius: float, some: Stances) -> Lineup:
            base = Disc(self.model.at, radius)
            return self._lineup(self.roaming.models(some, replace(self.model, footprint=base, body=base)))

        outer = as_round(self.model.footprint.reach, stances)
        is_too_near = outer.distance(rows, self._aims(rows)) <= LENGTH
        hope[is_too_near], rows = self.ceiling, rows[~is_too_near]
        rows = rows[outer.visible(rows, self._aims(rows))] if len(rows) else rows
        hope[rows] = self.ceiling
        if self.target.model and len(rows):
            hope[rows] = self._at_the_target(outer, rows)
            if outer.from_base:
                inner = as_round(self.model.footprint.inradius, stances[rows])
                hope[rows] = np.maximum(hope[rows], self._at_the_target(inner, np.arange(len(rows))))
        return hope

    def _lineup(self, models: Sequence[Model]) -> Lineup:
        piece = self.target.piece
        return Lineup(
            self.table, models, [self.table.nearest_on(piece, it) for it in models] if piece else [self.target]
        )

    def _aims(self, rows: Ints) -> Ints:
        """A piece has another nearest point for each stance."""
        return rows if self.target.piece else 0 * rows

    def _at_the_target(self, lineup: Lineup, rows: Ints) -> Floats:
        assert self.target.model
        return self._odds_against(self.target.model)[Covers(lineup, rows, 0 * rows).level]

    def _chances(self, stances: Stances, least: Floats) -> Floats:
        """The cheapest questions come first, and each is put only to those that are left."""
        lineup, rows = self._lineup(self.roaming.models(stances)), np.arange(len(stances))
        chances, struck = np.zeros(len(rows)), dict[int, list[Model] | None]()
        if self.target.model:
            chances = self._at_the_target(lineup, rows)

        def is_struck(rows: Ints) -> list[bool]:
            aims = zip(rows.tolist(), self._aims(rows).tolist(), strict=True)
            struck.update((row, self._struck(lineup.attackers[row], lineup.targets[aim])) for row, aim in aims)
            return [struck[row] is not None for row in rows.tolist()]

        def is_certain(rows: Ints) -> list[bool]:
            return [not it.doubtful for it in measure_rows(lineup, rows, self._aims(rows))]

        rows = rows[chances >= least] if self.target.model else rows
        rows = rows[outside_arc(lineup, rows, self._aims(rows)) == 0] if len(rows) else rows
        rows = rows[lineup.visible(rows, self._aims(rows))] if len(rows) else rows
        rows = rows[is_struck(rows)] if len(rows) else rows
        rows = rows[self.roaming.has_room(stances[rows])] if len(rows) and not self.model.turns_on_the_spot else rows
        rows = rows[is_certain(rows)] if len(rows) and self.table.conventions.tolerance else rows
        if not self.target.model and (pairs := [(row, foe) for row in rows.tolist() for foe in struck[row] or ()]):
            levels = Covers(*Lineup.of(self.table, [(lineup.attackers[row], Target.of(it)) for row, it in pairs])).level
            for (row, foe), level in zip(pairs, levels.tolist(), strict=True):
                chances[row] = max(chances[row], self._odds_against(foe)[level])
        found = np.full(len(stances), np.nan)
        found[rows] = chances[rows]
        return np.where(found >= least, found, np.nan)

    def _struck(self, model: Model, target: Target) -> list[Model] | None:
        """Those that the chance is about, or None if the attack does not get to its target."""
        is_on_top = abs(complex(*model.at) - complex(*target.footprint.centre)) <= LENGTH
        if is_on_top and self.attack.template == "flamer" and model.facing is None:  # it has no direction
            return None
        reached = reach(self.table, model, target, self.attack)
        if not (template := reached.template):
            return [target.model] if target.model and reached.in_range else None
        if not (template.covers(target.model) if target.model else reached.in_range):
            return None
        if target.model and not self.table.conventions.walls_stop_templates:
            return [target.model]
        if template not in self._caught:
            self._caught[template] = caught_by(self.table, template, model, target)[0]
        if target.model:
            return [it for it in self._caught[template] if it.id == target.model.id] or None
        return [it for it in self._caught[template] if is_foe(model, it)]

    def _odds_against(self, defender: Model) -> Floats:
        """In each of COVERS."""
        if defender.id not in self._odds:
            strikes = Strikes(self.attack, ShotOptions(), self.table.conventions)
            self._odds[defender.id] = np.array(
                [float(chance(strikes.contest(self.model, defender, it))) for it in COVERS]
            )
        return self._odds[defender.id]
