"""The chance to hit from each of many places. It asks each rule as the strike action would, but keeps no evidence."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import shapely

from skirmish.analysis.candidates import Candidates, Roaming
from skirmish.geometry.arrays import Bools, Floats, Ints, as_pairs, split_into_batches, wrap_angles
from skirmish.geometry.drawing import fine_outline
from skirmish.geometry.shapes import Disc, Point, Shapes, as_points, bearing, gap, step
from skirmish.geometry.tolerances import LENGTH
from skirmish.tabletop.attack import REACH_ACROSS, Strikes, check_range, compute_chance, find_caught_by
from skirmish.tabletop.changes import Lift, apply
from skirmish.tabletop.cover import Covers
from skirmish.tabletop.line_of_sight import Lineup, measure_outside_arc
from skirmish.tabletop.measurement import measure_rows
from skirmish.tabletop.model import COVERS, Attack, Model, is_foe
from skirmish.tabletop.position import Target, find_surfaces
from skirmish.tabletop.shot_options import ShotOptions
from skirmish.tabletop.templates import BLAST_DIAMETERS, Template, place_blast

_AT_ONCE = 4000  # candidates, so that memory stays flat
_FEW = 250  # of them, where the first that will do is enough
_AIM_SPACINGS = (1.2, 0.25)  # inches between the points round a target at which a blast is aimed, in turn
_FINEST_AIMS = 0.03  # the same, from where the model stands
_WIDE_ARC = 10  # degrees; with this much, a facing need have no decimals


class HitChanceEvaluator:
    """One attack, from many candidates. Its chance is on the target; or at terrain or a point, the likeliest foe."""

    def __init__(self, roaming: Roaming, to: str | Sequence[float], attack: Attack) -> None:
        self.roaming, self.model, self.attack = roaming, roaming.model, attack
        self.table = apply(roaming.table, Lift([self.model.id]))
        self.target = self.table.target(self.model, to)
        self.shape = self.target.piece.shape if self.target.piece else self.target.footprint
        self.parts = [it.shape for it in self.target.piece.parts] if self.target.piece else [self.shape]
        self.aims: list[Target] = []  # by their numbers, as candidates have them
        self._odds: dict[str, Floats] = {}
        self._caught: dict[Template, list[Model]] = {}

    @cached_property
    def reach(self) -> float:
        """The longest that the attack can be, from its centre to the target's edge. It only spares some asking."""
        attack, conventions = self.attack, self.table.conventions
        if attack.template == "flamer":
            length = max(conventions.flamer.length, conventions.flamer.end)
        else:
            blast = BLAST_DIAMETERS[attack.template] / 2 + self.target.footprint.reach if attack.template else 0.0
            length = (attack.range or max(REACH_ACROSS, conventions.contact)) + blast
        return length + self.model.footprint.reach + 2 * LENGTH

    def may_reach(self, candidates: Candidates) -> Bools:
        centres = Shapes.discs(candidates.at)
        return np.asarray(np.min([gap(centres, part) for part in self.parts], axis=0) <= self.reach)

    @cached_property
    def ceiling(self) -> float:
        """The chance that no candidate can beat."""
        return float(self._compute_odds(self.target.model).max()) if self.target.model else 1.0

    def evaluate(self, candidates: Candidates, least: float = 0.0) -> Candidates:
        """Returns each candidate with a facing and its chance. A chance of less than `least` counts as none."""
        found = replace(candidates[np.arange(len(candidates))], chance=np.full(len(candidates), np.nan))
        near = np.flatnonzero(self.may_reach(candidates))
        rule = self._try_head_on if self.model.turns_on_the_spot else self._try_facings
        for some in split_into_batches(np.ones(len(near), np.intp), _AT_ONCE):
            rows = near[some]
            ruled = rule(candidates[rows], least)
            found.facing[rows], found.chance[rows] = ruled.facing, ruled.chance
            if self.attack.template and self.target.model and len(rows := rows[np.isnan(ruled.chance)]):
                ruled = self._aim_beside(candidates[rows], least)
                found.facing[rows], found.chance[rows], found.aim[rows] = ruled.facing, ruled.chance, ruled.aim
        return found

    def is_in_doubt(self, candidates: Candidates) -> bool:
        """Returns whether the attack could be made from any of these, if the doubt roll were won."""
        candidates = self._turn_to_target(candidates[self.may_reach(candidates)])
        for some in split_into_batches(np.ones(len(candidates), np.intp), _FEW):
            lineup = self._line_up(self.roaming.copy_models(tried := candidates[some]))
            rows = np.array(list(self._find_all_struck(lineup, np.arange(len(tried)))), np.intp)
            rows = rows[self.roaming.has_room(tried)[rows]]
            if any(it.doubtful for it in measure_rows(lineup, rows, self._get_aims(rows))):
                return True
        return False

    def add_cover(self, candidates: Candidates) -> Candidates:
        """Returns each candidate with the cover that the mover has there from the target."""
        cover = np.zeros(len(candidates), np.intp)
        if not (self.target.model and len(candidates)):
            return replace(candidates, cover=cover)
        for some in split_into_batches(np.ones(len(candidates), np.intp), _AT_ONCE):
            movers = [Target.of(it) for it in self.roaming.copy_models(candidates[some])]
            rows = np.arange(len(movers))
            cover[some] = Covers(Lineup(self.table, [self.target.model], movers), 0 * rows, rows).level
        return replace(candidates, cover=cover)

    def _measure_bearings(self, candidates: Candidates) -> Floats:
        aims = np.array([complex(*self.target.footprint.centre)])
        if self.target.piece:
            aims = as_points(shapely.shortest_line(self.shape.core, Shapes.discs(candidates.at).core))[::2]
        return np.asarray(np.angle(aims - candidates.at, deg=True))

    def _round_facings(self, degrees: Floats) -> Floats:
        return np.asarray((degrees % 360).round(0 if self.model.arc >= _WIDE_ARC else 4) % 360)

    def _turn_to_target(self, candidates: Candidates) -> Candidates:
        """Returns each facing the target, unless it has a facing already or the model needs none."""
        if self.model.facing is None:
            return candidates
        towards = self._round_facings(self._measure_bearings(candidates))
        return replace(candidates, facing=np.where(np.isnan(candidates.facing), towards, candidates.facing))

    def _try_head_on(self, candidates: Candidates, least: float) -> Candidates:
        candidates = self._turn_to_target(candidates)
        return replace(candidates, chance=self._compute_chances(candidates, np.full(len(candidates), least)))

    def _aim_beside(self, candidates: Candidates, least: float) -> Candidates:
        """Returns each with its chance and its aim, if a template aimed at something else catches the target."""
        may_turn = np.isnan(candidates.facing) & self.model.turns_on_the_spot & (self.model.facing is not None)
        found = replace(self._turn_to_target(candidates), chance=np.full(len(candidates), np.nan))
        models = self.roaming.copy_models(found)
        chances = self._look_up_odds(self._line_up(models), np.arange(len(found)))
        is_left = (chances >= least) & (True if self.model.turns_on_the_spot else self.roaming.has_room(found))
        for aims, row, aim in self._generate_aims(models, is_left):
            lineup = Lineup(self.table, models, aims)
            is_near = (lineup.measure_distance(row, aim) <= self.attack.range) | (self.attack.template == "flamer")
            is_tried = is_near & (may_turn[row] | (measure_outside_arc(lineup, row, aim) == 0))
            is_tried[is_tried] = lineup.is_visible(row[is_tried], aim[is_tried]) if is_tried.any() else False
            catches: dict[int, bool] = {}
            for one, other in zip(row[is_tried].tolist(), aim[is_tried].tolist(), strict=True):
                if is_left[one] and other not in catches:
                    catches[other] = self._catches_target(models[one], aims[other])
                if is_left[one] and catches[other]:
                    is_left[one], found.chance[one], found.aim[one] = False, chances[one], len(self.aims) + other
                    if may_turn[one]:
                        angle = bearing(models[one].at, aims[other].shape.centre)
                        found.facing[one] = round(math.degrees(angle), 2) % 360
            self.aims += aims
        return found

    def _generate_aims(self, models: Sequence[Model], is_left: Bools) -> Iterator[tuple[list[Target], Ints, Ints]]:
        """Yields things to aim at, with each candidate that is still left paired with each that is worth trying."""
        table, target, rows = self.table, self.target, np.flatnonzero(is_left)
        if self.attack.template == "flamer":  # it is laid the same, however near the point that it is aimed at
            left = [models[row] for row in rows.tolist()]
            rims = (step(it.at, bearing(it.at, target.shape.centre), it.footprint.inradius) for it in left)
            if aims := [*map(self._make_point, rims, (it.feet for it in left))]:
                yield aims, rows, np.arange(len(rows))
            return
        assert self.attack.template
        radius = BLAST_DIAMETERS[self.attack.template] / 2
        others = [Target.of(it) for it in table.in_play if it.id not in (self.model.id, target.name)]
        pieces = (it for it in table.terrain.values() if gap(it.shape, target.shape) <= radius)
        others += [table.find_nearest_on(it, self.model) for it in pieces]
        for spacing in (*_AIM_SPACINGS, *([_FINEST_AIMS] if len(models) <= 2 else [])):
            if not len(rows := np.flatnonzero(is_left)):
                return
            rings = [fine_outline(target.shape, (radius - 0.02) * it).boundary for it in (0.2, 0.6, 1)]
            steps = 3 * spacing, 3 * spacing, spacing
            along = [it.interpolate(np.arange(0, it.length, apart)) for it, apart in zip(rings, steps, strict=True)]
            spots = as_points(np.concatenate(along))
            spot, feet = find_surfaces(table.ground, spots, 2 * LENGTH)
            aims = [*map(self._make_point, as_pairs(spots[spot]).tolist(), feet.tolist()), *others]
            aims = [it for it in aims if place_blast(self.attack.template, it.shape.centre, it.feet).covers(target)]
            others = []
            if aims:
                yield aims, rows.repeat(len(aims)), np.tile(np.arange(len(aims)), len(rows))

    def _make_point(self, at: Point, feet: float) -> Target:
        return self.table.point(round(at[0], 2) + 0.0, round(at[1], 2) + 0.0, feet if self.table.has_heights else None)

    def _catches_target(self, model: Model, aim: Target) -> bool:
        template = check_range(self.table, model, aim, self.attack).template
        assert template and self.target.model
        return template.covers(self.target) and not template.find_shields(self.table, [self.target.model])[0]

    def _try_facings(self, candidates: Candidates, least: float) -> Candidates:
        """Returns each with its best facing and chance, trying one after another until no other could do better."""
        facing, chances = candidates.facing.copy(), np.full(len(candidates), np.nan)
        hope, bearings = self._bound_chances(candidates), self._measure_bearings(candidates)
        for turned, is_allowed in self._generate_facings(candidates, bearings):
            to_match = np.fmax(least, np.nextafter(chances, 2))
            if len(rows := np.flatnonzero(is_allowed & (hope >= to_match))):
                found = self._compute_chances(replace(candidates, facing=turned)[rows], to_match[rows])
                better = rows[~np.isnan(found)]
                facing[better], chances[better] = turned[better], found[~np.isnan(found)]
        return replace(candidates, facing=facing, chance=chances)

    def _generate_facings(self, candidates: Candidates, bearings: Floats) -> Iterator[tuple[Floats, Bools]]:
        """Yields the facing that it is given; or head on, corner on for the longest reach, and then every way."""

        def nose_first(facing: Floats | float) -> Floats:
            is_away = np.abs(wrap_angles(np.radians(bearings - facing))) > np.pi / 2
            return np.asarray(np.where(is_away, (facing + 180) % 360, facing).round(6))

        is_free, corner = np.isnan(candidates.facing), np.angle(complex(*self.model.footprint.core_size), deg=True)
        yield candidates.facing, ~is_free
        yield nose_first(candidates.facing), ~is_free
        yield from ((self._round_facings(bearings + turn), is_free) for turn in (0, corner, -corner))
        yield from ((nose_first(facing), is_free) for facing in self.roaming.facings)

    def _bound_chances(self, candidates: Candidates) -> Floats:
        """Returns chances that no facing beats. A circle round it sees most; that or one inside meets least cover."""
        rows, hope = np.arange(len(candidates)), np.full(len(candidates), -1.0)

        def as_round(radius: float, some: Candidates) -> Lineup:
            base = Disc(self.model.at, radius)
            return self._line_up(self.roaming.copy_models(some, replace(self.model, footprint=base, body=base)))

        outer = as_round(self.model.footprint.reach, candidates)
        is_too_near = outer.measure_distance(rows, self._get_aims(rows)) <= LENGTH
        hope[is_too_near], rows = self.ceiling, rows[~is_too_near]
        rows = rows[outer.is_visible(rows, self._get_aims(rows))] if len(rows) else rows
        hope[rows] = self.ceiling
        if self.target.model and len(rows):
            hope[rows] = self._look_up_odds(outer, rows)
            if outer.from_base:
                inner = as_round(self.model.footprint.inradius, candidates[rows])
                hope[rows] = np.maximum(hope[rows], self._look_up_odds(inner, np.arange(len(rows))))
        return hope

    def _line_up(self, models: Sequence[Model]) -> Lineup:
        piece = self.target.piece
        targets = [self.table.find_nearest_on(piece, it) for it in models] if piece else [self.target]
        return Lineup(self.table, models, targets)

    def _get_aims(self, rows: Ints) -> Ints:
        """Returns each row's target in the line-up. A piece has another nearest point for each candidate."""
        return rows if self.target.piece else 0 * rows

    def _look_up_odds(self, lineup: Lineup, rows: Ints) -> Floats:
        """Returns the chance on the target in the cover that it has from each of these rows."""
        assert self.target.model
        return self._compute_odds(self.target.model)[Covers(lineup, rows, 0 * rows).level]

    def _compute_chances(self, candidates: Candidates, least: Floats) -> Floats:
        """Returns the chance from each. The cheapest questions come first, each put only to those that are left."""
        lineup, rows = self._line_up(self.roaming.copy_models(candidates)), np.arange(len(candidates))
        chances = np.zeros(len(rows))
        if self.target.model:
            chances = self._look_up_odds(lineup, rows)
            rows = rows[chances >= least]
        rows = rows[measure_outside_arc(lineup, rows, self._get_aims(rows)) == 0] if len(rows) else rows
        rows = rows[lineup.is_visible(rows, self._get_aims(rows))] if len(rows) else rows
        struck = self._find_all_struck(lineup, rows)
        rows = np.array(list(struck), np.intp)
        rows = rows[self.roaming.has_room(candidates[rows])] if len(rows) and not self.model.turns_on_the_spot else rows
        if len(rows) and self.table.conventions.tolerance:
            rows = rows[[not it.doubtful for it in measure_rows(lineup, rows, self._get_aims(rows))]]
        if not self.target.model and (pairs := [(row, foe) for row in rows.tolist() for foe in struck[row]]):
            levels = Covers(*Lineup.of(self.table, [(lineup.attackers[row], Target.of(it)) for row, it in pairs])).level
            for (row, foe), level in zip(pairs, levels.tolist(), strict=True):
                chances[row] = max(chances[row], self._compute_odds(foe)[level])
        found = np.full(len(candidates), np.nan)
        found[rows] = chances[rows]
        return np.where(found >= least, found, np.nan)

    def _find_all_struck(self, lineup: Lineup, rows: Ints) -> dict[int, list[Model]]:
        """Returns those that are struck from each of these rows whose attack gets to its target."""
        aims = zip(rows.tolist(), self._get_aims(rows).tolist(), strict=True)
        each = ((row, self._find_struck(lineup.attackers[row], lineup.targets[aim])) for row, aim in aims)
        return {row: struck for row, struck in each if struck is not None}

    def _find_struck(self, model: Model, target: Target) -> list[Model] | None:
        """Returns those that the chance is about, or None if the attack does not get to its target."""
        is_on_top = abs(complex(*model.at) - complex(*target.footprint.centre)) <= LENGTH
        if is_on_top and self.attack.template == "flamer" and model.facing is None:  # it has no direction
            return None
        reached = check_range(self.table, model, target, self.attack)
        if not (template := reached.template):
            return [target.model] if target.model and reached.in_range else None
        if not (template.covers(target.model) if target.model else reached.in_range):
            return None
        if target.model and not (self.table.conventions.walls_stop_templates or self.table.ground.floors):
            return [target.model]
        if template not in self._caught:
            self._caught[template] = find_caught_by(self.table, template, model, target)[0]
        if target.model:
            return [it for it in self._caught[template] if it.id == target.model.id] or None
        return [it for it in self._caught[template] if is_foe(model, it)]

    def _compute_odds(self, defender: Model) -> Floats:
        """Returns the chance to hit the defender in each of COVERS."""
        if defender.id not in self._odds:
            strikes = Strikes(self.attack, ShotOptions(), self.table.conventions)
            contests = (strikes.make_contest(self.model, defender, it) for it in COVERS)
            self._odds[defender.id] = np.array([float(compute_chance(it)) for it in contests])
        return self._odds[defender.id]
