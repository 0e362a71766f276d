"""The search for a spot to attack from: candidate positions, and the chance to hit from each."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from numbers import Integral

import numpy as np
import shapely

from skirmish.analysis.sight_map import space_spots_along, trace_contact_rings
from skirmish.errors import SkirmishError, format_length
from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows, split_into_batches, wrap_angles
from skirmish.geometry.pathfinding import Way
from skirmish.geometry.shapes import Box, Disc, Point, Shape, Shapes, gap
from skirmish.geometry.tolerances import LENGTH
from skirmish.tabletop.attack import (
    LOW_KINDS,
    REACH_ACROSS,
    Strikes,
    check_range,
    compute_chance,
    find_caught_by,
    shoot,
)
from skirmish.tabletop.changes import Lift, Place, apply
from skirmish.tabletop.cover import Covers, find_covers
from skirmish.tabletop.line_of_sight import Lineup, measure_outside_arc
from skirmish.tabletop.measurement import measure, measure_rows
from skirmish.tabletop.model import COVERS, SKY, Attack, Cover, Model
from skirmish.tabletop.movement import GRACE, find_way_to, get_move, is_foe, measure_lengths_to
from skirmish.tabletop.placement import has_room_for, is_legal
from skirmish.tabletop.position import FARTHEST, Table, Target, lower_head
from skirmish.tabletop.shot import Reason, Shot
from skirmish.tabletop.shot_options import ShotOptions
from skirmish.tabletop.templates import BLAST_DIAMETERS, Template

# The places that a search tries for a model: on a lattice or in contact, on every floor, and within its moves.

MOST_MOVES = 1000
CONTACT_SPACING = 0.25
_CLIMBING_SLACK = 0.1  # by which `measure_lengths_to` may be over
_ROUNDING = 0.008  # the most that two decimals move a spot
_TURN = 15  # degrees between the facings that a model tries, if it needs room to turn
_MOST_WALLS = 6  # that it tries to lie along


class Candidates(Rows):
    """A `facing` that is not a number is yet to be chosen, and such a `chance` is of an attack that cannot be made.

    `length` is never more than the route's until that is measured. `cover` is the mover's, as its place in COVERS.
    """

    at: Points
    feet: Floats
    facing: Floats
    length: Floats
    chance: Floats
    cover: Ints

    def drop_repeats(self) -> "Candidates":
        """Returns the first at each place."""
        places = np.column_stack([self.at.real, self.at.imag, self.feet])
        return self[np.unique(places, axis=0, return_index=True)[1]]


def check_moves(moves: object) -> int:
    if isinstance(moves, bool) or not isinstance(moves, Integral) or not 0 <= int(moves) <= MOST_MOVES:
        raise SkirmishError(f"the number of moves must be a whole number from 0 to {MOST_MOVES}, and not {moves!r}")
    return int(moves)


class Roaming:
    """A model that may make so many moves."""

    def __init__(self, table: Table, model: Model, moves: int) -> None:
        self.table, self.model, self.start = table, model, complex(*model.at)
        self.longest = moves * get_move(table, model) + GRACE
        self.farthest = self.longest + (_CLIMBING_SLACK if table.has_heights else 0)  # worth asking the exact router
        self.radius = model.footprint.width / 2

    def area(self, near: Shape | None = None, reach: float = 0.0) -> Box:
        """Returns the box that its centre could get to, or the part within reach of a shape. It may be inside out."""
        board = self.table.board
        boxes = [np.add(Disc(self.model.at).bounds, np.array([-1, -1, 1, 1]) * self.longest)]
        boxes.append(np.array((0, 0, board.width, board.depth) if board else Disc((0, 0), FARTHEST).bounds))
        if near:
            boxes.append(np.add(near.bounds, np.array([-1, -1, 1, 1]) * reach))
        (west, south, _, _), (_, _, east, north) = np.max(boxes, axis=0).tolist(), np.min(boxes, axis=0).tolist()
        return west, south, east, north

    def count(self, area: Box, spacing: float) -> float:
        """Returns about how many spots its lattice has on one floor."""
        west, south, east, north = area
        return min(max(east - west, 0) * max(north - south, 0), math.pi * self.longest**2) / spacing**2

    def lay_lattice(self, area: Box, spacing: float) -> Candidates:
        xs, ys = (np.arange(math.ceil(area[it] / spacing), math.floor(area[it + 2] / spacing) + 1) for it in (0, 1))
        return self._stand_on_each_floor(np.asarray((xs + 1j * ys[:, None]) * spacing, complex).ravel().round(2))

    def lay_lattice_around(self, seeds: Candidates, reach: float, spacing: float) -> Candidates:
        """Returns a finer lattice, on the seeds' floors and within reach of any of them."""
        steps = np.arange(-(most := math.ceil(reach / spacing)), most + 1)
        offsets = (steps + 1j * steps[:, None]).ravel()
        spots = (seeds.at / spacing).round()[:, None] + offsets
        is_near = np.abs(spots * spacing - seeds.at[:, None]) <= reach
        found = self._stand_on_each_floor((np.unique(spots[is_near]) * spacing).round(2))
        return found[np.isin(found.feet, seeds.feet)]

    def here(self, facing: float = math.nan) -> Candidates:
        return self._make_candidates(np.array([self.start]), np.array([self.model.feet]), np.array([facing]))

    def find_contact_spots(self, shapes: Sequence[Shape], area: Box) -> Candidates:
        """Returns the spots in contact. A model that needs room to turn touches with its side, or with its end."""
        # Half way into the gap that is still contact, a spot can be written with two decimals.
        spare = _ROUNDING if self.table.conventions.contact > 2.5 * _ROUNDING else 0.0
        side_and_end = [(self.radius, 90.0), (self.model.footprint.length / 2, 180.0)]
        ways = [(self.radius, math.nan)] if self.model.turns_on_the_spot else side_and_end
        spots, facings = [np.zeros(0, complex)], [np.zeros(0)]
        for radius, turn in ways:
            for at, away in _generate_contact_spots(shapes, radius + spare, area):
                spots.append(at)
                facings.append(np.angle(away, deg=True) + turn)
        at, facing = np.concatenate(spots), np.concatenate(facings) % 360
        return self._stand_on_each_floor(*((at.round(2), facing.round(2)) if spare else (at, facing)))

    def _stand_on_each_floor(self, spots: Points, facing: Floats | None = None) -> Candidates:
        """Returns the spots on the table, at the height at which it flies, and on every top under any of its base."""
        rows = np.flatnonzero(np.abs(spots - self.start) <= self.longest)
        pairs = [rows + 1j * height for height in {0.0, self.model.elevation or 0.0}]
        if self.table.ground.has_heights:
            walls = self.table.ground.standing_room
            row, wall = walls.index.within(Shapes.discs(spots[rows]), self.radius)
            pairs.append((rows[row] + 1j * walls.top[wall].clip(max=SKY))[walls.top[wall] < SKY])
        each = np.unique(np.concatenate(pairs))
        rows, feet = each.real.astype(np.intp), each.imag.astype(float)
        found = self._make_candidates(spots[rows], feet, np.full(len(rows), np.nan) if facing is None else facing[rows])
        return found[found.length <= self.longest]

    def _make_candidates(self, at: Points, feet: Floats, facing: Floats) -> Candidates:
        as_the_crow_flies = np.abs(at - self.start) + np.abs(feet - self.model.feet)
        return Candidates(at, feet, facing, as_the_crow_flies, np.full(len(at), np.nan), np.zeros(len(at), np.intp))

    def keep_reachable(self, candidates: Candidates, longest: float = math.inf) -> Candidates:
        """Returns those that it gets to, with their lengths. It has room there, unless that depends on its facing."""
        longest = min(longest, self.farthest)
        candidates = candidates[candidates.length <= longest]
        length, away = candidates.length.copy(), candidates.length > 0
        if away.any():
            length[away] = measure_lengths_to(
                self.table, self.model, candidates.at[away], candidates.feet[away], longest
            )
        candidates = replace(candidates, length=length)[length <= longest]
        return candidates[self.has_room(candidates)] if self.model.turns_on_the_spot else candidates

    def has_room(self, candidates: Candidates) -> Bools:
        if self.model.turns_on_the_spot:
            return has_room_for(self.table, self.model, candidates.at, candidates.feet)
        room = np.zeros(len(candidates), bool)
        for facing in np.unique(candidates.facing % 180).tolist():
            rows, turned = candidates.facing % 180 == facing, self.model.moved_to(self.model.at, facing)
            room[rows] = has_room_for(self.table, turned, candidates.at[rows], candidates.feet[rows])
        return room

    @cached_property
    def facings(self) -> list[float]:
        """The facings to try: as it is, along the longest walls near by, then all round. Each is its opposite too."""
        near = self.table.ground.standing_room.near(self.area(), self.model.footprint.reach)
        outlines = np.array([it.shape.core for it in near if not it.shape.is_round], object)
        rings = shapely.get_rings(shapely.get_parts(outlines))
        corners, ring = shapely.get_coordinates(rings, return_index=True)
        sides = np.diff(corners.view(complex).ravel())[ring[1:] == ring[:-1]]
        along = dict.fromkeys((np.angle(sides[np.argsort(-np.abs(sides))], deg=True).round(1) % 180).round(1).tolist())
        all_round = map(float, range(0, 180, _TURN))
        return list(dict.fromkeys([(self.model.facing or 0.0) % 180, *list(along)[:_MOST_WALLS], *all_round]))

    def copy_models(self, candidates: Candidates, like: Model | None = None) -> list[Model]:
        """Returns a quick copy of the model at each, which knows how high it stands but not on what."""
        model, ground, contact = like or self.model, self.table.ground, self.table.conventions.contact
        keys, models = vars(replace(model, touching=None, stoop=0.0)), []
        for at, feet, facing in zip(
            *(it.tolist() for it in (candidates.at, candidates.feet, candidates.facing)), strict=True
        ):
            centre, facing = (at.real, at.imag), None if math.isnan(facing) else facing
            footprint = model.footprint.moved_to(centre, facing)
            body = footprint if model.body is model.footprint else model.body.moved_to(centre, facing)
            keys.update(footprint=footprint, body=body, facing=facing, feet=feet)
            moved = Model(**keys)
            must_stoop = ground.has_heights and ground.has_ceiling_at(moved.top, contact + LENGTH)
            models.append(lower_head(ground, moved, contact) if must_stoop else moved)
        return models


def _generate_contact_spots(shapes: Sequence[Shape], radius: float, area: Box) -> Iterator[tuple[Points, Points]]:
    west, south, east, north = area
    for shape in shapes if west < east and south < north else ():
        for line in shapely.get_parts(shapely.clip_by_rect(trace_contact_rings(shape, radius), *area)):
            if line.length > LENGTH:
                yield space_spots_along(line, math.ceil(line.length / CONTACT_SPACING), shape, radius)


# The evaluator asks each rule as the strike action would, but keeps no evidence.

_AT_ONCE = 4000  # candidates, so that memory stays flat
_WIDE_ARC = 10  # degrees; with this much, a facing need have no decimals


class HitChanceEvaluator:
    """One attack, from many candidates. Its chance is on the target; or at terrain or a point, the likeliest foe."""

    def __init__(self, roaming: Roaming, to: str | Sequence[float], attack: Attack) -> None:
        self.roaming, self.model, self.attack = roaming, roaming.model, attack
        self.table = apply(roaming.table, Lift([self.model.id]))
        self.target = self.table.target(self.model, to)
        self.shape = self.target.piece.shape if self.target.piece else self.target.footprint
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
        parts = [it.shape for it in self.target.piece.parts] if self.target.piece else [self.shape]
        centres = Shapes.discs(candidates.at)
        return np.asarray(np.min([gap(centres, part) for part in parts], axis=0) <= self.reach)

    @cached_property
    def ceiling(self) -> float:
        """The chance that no candidate can beat."""
        return float(self._compute_odds(self.target.model).max()) if self.target.model else 1.0

    def evaluate(self, candidates: Candidates, least: float = 0.0) -> Candidates:
        """Returns each candidate with a facing and its chance. A chance of less than `least` counts as none."""
        found = replace(candidates, facing=candidates.facing.copy(), chance=np.full(len(candidates), np.nan))
        near = np.flatnonzero(self.may_reach(candidates))
        rule = self._face_the_target if self.model.turns_on_the_spot else self._try_facings
        for some in split_into_batches(np.ones(len(near), np.intp), _AT_ONCE):
            rows = near[some]
            ruled = rule(candidates[rows], least)
            found.facing[rows], found.chance[rows] = ruled.facing, ruled.chance
        return found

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
            lines = shapely.shortest_line(self.shape.core, Shapes.discs(candidates.at).core)
            aims = shapely.get_coordinates(lines).view(complex).ravel()[::2]
        return np.asarray(np.angle(aims - candidates.at, deg=True))

    def _round_facings(self, degrees: Floats) -> Floats:
        return np.asarray((degrees % 360).round(0 if self.model.arc >= _WIDE_ARC else 4) % 360)

    def _face_the_target(self, candidates: Candidates, least: float) -> Candidates:
        if self.model.facing is not None:
            facing = np.where(
                np.isnan(candidates.facing), self._round_facings(self._measure_bearings(candidates)), candidates.facing
            )
            candidates = replace(candidates, facing=facing)
        return replace(candidates, chance=self._compute_chances(candidates, np.full(len(candidates), least)))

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
            hope[rows] = self._rate_target(outer, rows)
            if outer.from_base:
                inner = as_round(self.model.footprint.inradius, candidates[rows])
                hope[rows] = np.maximum(hope[rows], self._rate_target(inner, np.arange(len(rows))))
        return hope

    def _line_up(self, models: Sequence[Model]) -> Lineup:
        piece = self.target.piece
        return Lineup(
            self.table, models, [self.table.find_nearest_on(piece, it) for it in models] if piece else [self.target]
        )

    def _get_aims(self, rows: Ints) -> Ints:
        """Returns each row's target in the line-up. A piece has another nearest point for each candidate."""
        return rows if self.target.piece else 0 * rows

    def _rate_target(self, lineup: Lineup, rows: Ints) -> Floats:
        assert self.target.model
        return self._compute_odds(self.target.model)[Covers(lineup, rows, 0 * rows).level]

    def _compute_chances(self, candidates: Candidates, least: Floats) -> Floats:
        """Returns the chance from each. The cheapest questions come first, each put only to those that are left."""
        lineup, rows = self._line_up(self.roaming.copy_models(candidates)), np.arange(len(candidates))
        chances, struck = np.zeros(len(rows)), dict[int, list[Model] | None]()
        if self.target.model:
            chances = self._rate_target(lineup, rows)

        def is_struck(rows: Ints) -> list[bool]:
            aims = zip(rows.tolist(), self._get_aims(rows).tolist(), strict=True)
            struck.update((row, self._find_struck(lineup.attackers[row], lineup.targets[aim])) for row, aim in aims)
            return [struck[row] is not None for row in rows.tolist()]

        def is_certain(rows: Ints) -> list[bool]:
            return [not it.doubtful for it in measure_rows(lineup, rows, self._get_aims(rows))]

        rows = rows[chances >= least] if self.target.model else rows
        rows = rows[measure_outside_arc(lineup, rows, self._get_aims(rows)) == 0] if len(rows) else rows
        rows = rows[lineup.is_visible(rows, self._get_aims(rows))] if len(rows) else rows
        rows = rows[is_struck(rows)] if len(rows) else rows
        rows = rows[self.roaming.has_room(candidates[rows])] if len(rows) and not self.model.turns_on_the_spot else rows
        rows = rows[is_certain(rows)] if len(rows) and self.table.conventions.tolerance else rows
        if not self.target.model and (pairs := [(row, foe) for row in rows.tolist() for foe in struck[row] or ()]):
            levels = Covers(*Lineup.of(self.table, [(lineup.attackers[row], Target.of(it)) for row, it in pairs])).level
            for (row, foe), level in zip(pairs, levels.tolist(), strict=True):
                chances[row] = max(chances[row], self._compute_odds(foe)[level])
        found = np.full(len(candidates), np.nan)
        found[rows] = chances[rows]
        return np.where(found >= least, found, np.nan)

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
        if target.model and not self.table.conventions.walls_stop_templates:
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
            self._odds[defender.id] = np.array(
                [float(compute_chance(strikes.make_contest(self.model, defender, it))) for it in COVERS]
            )
        return self._odds[defender.id]


# The search for a spot to attack from: a lattice, finer ones round its best, and the real rules for the winner.

# Every patch 0.25" in radius holds a spot of either lattice. The widest search covers a 6' x 4' board.
FINE, COARSE = 0.25, 0.3
MOST_CANDIDATES = 40_000
_CLOSER_LOOKS = (0.1, 0.02)
_MOST_REFUSED = 30  # by the real rules, which all but never differ from a trial
_BARS = ("out_of_action", "knocked_down", "stunned", "needs_template")

Merit = Callable[[Candidates], Floats]  # the more the better; among equals, the shortest route wins


@dataclass(frozen=True)
class FiringSpot:
    """`length` is that of the route there, and `cover` is what the mover has there from its target."""

    at: Point
    feet: float
    facing: float | None
    length: float
    chance: Fraction
    cover: Cover


def place_at(table: Table, model: Model, at: Point, feet: float, facing: float | None) -> Model:
    """Returns the model as `place` would stand it, given these numbers."""
    if (at, feet, facing) == (model.at, model.feet, model.facing):
        return model
    return table.stand(replace(model.moved_to(at, facing), faces=None), feet)


def find_way_there(table: Table, model: Model, there: Model, longest: float = math.inf) -> Way | None:
    if (there.at, there.feet) == (model.at, model.feet):
        return Way(0.0, [(*model.at, model.feet)])
    return find_way_to(table, model, there, longest)


def find_sight_line_at(table: Table, there: Model, target: Target) -> tuple[Point, Point] | None:
    """Returns the sight line of a model placed there, since one between the centres may run through a wall."""
    return measure(table.with_models(there), there, target).line


def find_cover_at(table: Table, there: Model, target: Target) -> tuple[Cover, list[str]]:
    """Returns the cover that a model placed there has from its target. The ground cannot shoot back."""
    if target.model is None:
        return "none", []
    table = apply(table, Place([there]))
    return find_covers(table, [(table.models[target.model.id], Target.of(there))])[0]


def make_too_wide_error(model: Model, longest: float) -> SkirmishError:
    return SkirmishError(
        f"'{model.id}' could go {format_length(round(longest, 1))}, which is too much ground to search; "
        "ask about fewer moves, or give it a shorter 'move'"
    )


class SpotSearch:
    """One model, with one attack at one target. `found` are the candidates so far from which it can be made."""

    def __init__(self, table: Table, model: Model, to: str | Sequence[float], attack: Attack, moves: int) -> None:
        self.table, self.model, self.to, self.attack, self.moves = table, model, to, attack, moves
        self.roaming = Roaming(table, model, moves)
        self.trial = HitChanceEvaluator(self.roaming, to, attack)
        self.found = self.roaming.here()[:0]
        self.ways: dict[tuple[Point, float], Way | None] = {}

    @cached_property
    def shot(self) -> Shot:
        """The attack from where it stands."""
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

    def try_staying(self) -> FiringSpot | None:
        """Returns the spot where it stands, if it can attack as it faces now."""
        return self._make_spot(self.table, self.model, self.shot, 0.0)

    def list_in_contact(self) -> Candidates:
        """Returns the candidates that touch the target, cover, or whatever melee reaches across."""
        pieces = (part for part in self.table.ground.parts if part.cover != "none" or part.kind in LOW_KINDS)
        models = (it for it in self.table.in_play if it.id != self.model.id and it.cover != "none")
        shapes: list[Shape] = [self.trial.shape, *(it.shape for it in pieces), *(it.shape for it in models)]
        (west, south, east, north), margin = self.in_reach, self.model.footprint.reach + 1
        left, bottom, right, top = np.array([shape.bounds for shape in shapes]).T
        is_near = (left < east + margin) & (right > west - margin) & (bottom < north + margin) & (top > south - margin)
        return self.roaming.find_contact_spots([shapes[row] for row in np.flatnonzero(is_near)], self.in_reach)

    def list_on_the_spot(self) -> Candidates:
        """Returns the candidates where it stands: as it faces, and turned."""
        here = self.roaming.here
        return here() if self.model.facing is None else Candidates.joined([here(self.model.facing), here()])

    def attempt(self, reached: Candidates, least: float = 0.0, *, with_cover: bool = False) -> Candidates:
        """Returns each candidate with its chance, and adds those that have one to `found`."""
        ruled = self.trial.evaluate(reached, least)
        good = ruled[~np.isnan(ruled.chance)]
        self.found = Candidates.joined([self.found, self.trial.add_cover(good) if with_cover else good])
        return ruled

    def look_closer(self, merit: Merit, spacing: float, *, any_chance: bool = False, with_cover: bool = False) -> None:
        """Searches finer lattices for a shorter route to as good a spot.

        Within a diagonal of a lattice from the nearest spot of a patch, that lattice has a spot of the patch. So only
        the ground round those that are within a diagonal of the shortest need be looked at again.
        """
        for finer in _CLOSER_LOOKS if len(self.found) else ():
            best = self.found[merit(self.found) == merit(self.found).max()]
            shortest, diagonal = float(best.length.min()), spacing * math.sqrt(2)
            if shortest == 0:
                return
            closer = self.roaming.lay_lattice_around(best[best.length <= shortest + diagonal], diagonal, finer)
            longest = shortest + (finer * math.sqrt(2) if finer != _CLOSER_LOOKS[-1] else 0)
            reached = self.roaming.keep_reachable(closer[self.trial.may_reach(closer)], longest)
            self.attempt(reached, 0.0 if any_chance else float(best.chance.min()), with_cover=with_cover)
            spacing = finer

    def is_nearest_the_best(self, merit: Merit) -> bool:
        found = self.found
        return not len(found) or bool(merit(found)[found.length == found.length.min()].max() == merit(found).max())

    def choose_winner(self, merit: Merit) -> FiringSpot | None:
        """Returns the best spot found that the exact router and the strike action confirm."""
        found = self.found
        decimals = np.sum([found.at != found.at.round(places) for places in range(3)], axis=0)
        order = np.lexsort((decimals, -found.cover, -found.chance, found.length.round(6), -merit(found)))
        found, worth = found[order], merit(found)[order]
        # Of those that may be too far, only the nearest two of each merit have any hope.
        place = np.arange(len(found)) - np.searchsorted(-worth, -worth)
        for row in np.flatnonzero((found.length <= self.roaming.longest) | (place < 2))[:_MOST_REFUSED].tolist():
            if spot := self._confirm_spot(complex(found.at[row]), float(found.feet[row]), float(found.facing[row])):
                return spot
        return None

    def _confirm_spot(self, at: complex, feet: float, facing: float) -> FiringSpot | None:
        centre = at.real + 0.0, at.imag + 0.0  # never -0.0
        there = place_at(self.table, self.model, centre, feet, None if math.isnan(facing) else facing)
        if there is self.model:
            return self.try_staying()
        if not is_legal(self.table, there):
            return None
        if (key := (there.at, there.feet)) not in self.ways:
            self.ways[key] = find_way_there(self.table, self.model, there, self.roaming.longest)
        if (way := self.ways[key]) is None:
            return None
        table = apply(self.table, Place([there]))
        return self._make_spot(table, there, self._shoot(table, there), way.length)

    def _shoot(self, table: Table, model: Model) -> Shot:
        return shoot(table, model, table.target(model, self.to), ShotOptions(attack=self.attack.id), None)

    def _make_spot(self, table: Table, there: Model, shot: Shot, length: float) -> FiringSpot | None:
        target = self.trial.target
        if shot.outcome != "strike" or not (target.model.id in shot.chances if target.model else shot.in_range):
            return None
        on_foes = (it for name, it in shot.chances.items() if is_foe(there, table.models[name]))
        chance = shot.chances[target.model.id] if target.model else max(on_foes, default=Fraction(0))
        return FiringSpot(there.at, there.feet, there.facing, length, chance, find_cover_at(table, there, target)[0])


def score_all_alike(candidates: Candidates) -> Floats:
    return np.zeros(len(candidates))


def score_by_chance(candidates: Candidates) -> Floats:
    return candidates.chance


def score_by_chance_then_cover(candidates: Candidates) -> Floats:
    return np.asarray(np.unique(candidates.chance, return_inverse=True)[1] * float(len(COVERS)) + candidates.cover)
