"""The places that a search tries for a model: on a lattice or in contact, on every floor, and within its moves."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from numbers import Integral

import numpy as np
import shapely

from skirmish.analysis.sight_map import space_spots_along, trace_contact_rings
from skirmish.errors import SkirmishError
from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows
from skirmish.geometry.drawing import fine_outline
from skirmish.geometry.pathfinding import ShortestPathTree
from skirmish.geometry.shapes import Box, Disc, Shape, Shapes, as_points, gap, list_edges
from skirmish.geometry.tolerances import LENGTH
from skirmish.tabletop.model import SKY, Model
from skirmish.tabletop.movement import GRACE, Walk, get_move
from skirmish.tabletop.placement import has_room_for, is_half_on_a_surface
from skirmish.tabletop.position import FARTHEST, ONE_LEVEL, Table, lower_head

MOST_MOVES = 1000
CONTACT_SPACING = 0.25
_SLACK = 0.1  # inches whose cost a `ShortestPathTree` may be over by
_ROUNDING = 0.008  # the most that two decimals move a spot
_TURN = 15  # degrees between the facings that a model tries, if it needs room to turn
_MOST_WALLS = 6  # that it tries to lie along


class Candidates(Rows):
    """A `facing` that is not a number is yet to be chosen, and such a `chance` is of an attack that cannot be made.

    `cost` is never more than the route's until that is measured. `cover` is the mover's, as its place in COVERS.
    `aim` is the number of what a template is aimed at to catch the target, or -1 for the target itself.
    """

    at: Points
    feet: Floats
    facing: Floats
    cost: Floats
    chance: Floats
    cover: Ints
    aim: Ints

    def drop_repeats(self) -> "Candidates":
        """Returns the first at each place."""
        places = np.column_stack([self.at.real, self.at.imag, self.feet])
        return self[np.unique(places, axis=0, return_index=True)[1]]


def check_moves(moves: object) -> int:
    if isinstance(moves, bool) or not isinstance(moves, Integral) or not 0 <= int(moves) <= MOST_MOVES:
        raise SkirmishError(f"the number of moves must be a whole number from 0 to {MOST_MOVES}, and not {moves!r}")
    return int(moves)


class Roaming:
    """A model that may make so many moves. It looks so many inches `beyond` them, for what is only just within."""

    def __init__(self, table: Table, model: Model, moves: int, beyond: float = 0.0) -> None:
        self.table, self.model, self.start = table, model, complex(*model.at)
        self.allowance = moves * get_move(table, model) + GRACE
        rough = (it for it in table.ground.parts if it.movement == "rough")
        is_slowed = any(gap(model.footprint, it.shape) <= self.allowance for it in rough)
        self.worst_cost_per_inch = table.conventions.rough if is_slowed else 1.0
        self.slack = _SLACK * self.worst_cost_per_inch if is_slowed or table.has_heights else 0.0
        self.farthest = self.allowance + (beyond * self.worst_cost_per_inch + self.slack if beyond and moves else 0)
        self.radius = model.footprint.width / 2

    def area(self, near: Shape | None = None, reach: float = 0.0) -> Box:
        """Returns the box that its centre could get to, or the part within reach of a shape. It may be inside out."""
        board = self.table.board
        boxes = [np.add(Disc(self.model.at).bounds, np.array([-1, -1, 1, 1]) * self.farthest)]
        boxes.append(np.array((0, 0, board.width, board.depth) if board else Disc((0, 0), FARTHEST).bounds))
        if near:
            boxes.append(np.add(near.bounds, np.array([-1, -1, 1, 1]) * reach))
        (west, south, _, _), (_, _, east, north) = np.max(boxes, axis=0).tolist(), np.min(boxes, axis=0).tolist()
        return west, south, east, north

    def count_spots(self, area: Box, spacing: float) -> float:
        """Returns about how many spots its lattice has on one floor."""
        west, south, east, north = area
        return min(max(east - west, 0) * max(north - south, 0), math.pi * self.farthest**2) / spacing**2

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

    def stay_put(self, facing: float = math.nan) -> Candidates:
        return self._make_candidates(np.array([self.start]), np.array([self.model.feet]), np.array([facing]))

    def find_contact_spots(self, shapes: Sequence[Shape], area: Box) -> Candidates:
        """Returns the spots in contact. A model that needs room to turn touches with its side, or with its end."""
        # Half way into the gap that is still contact, a spot can be written with two decimals.
        spare = _ROUNDING if self.table.conventions.contact > 2.5 * _ROUNDING else 0.0
        side_and_end = [(self.radius, 90.0), (self.model.footprint.length / 2, 180.0)]
        ways = [(self.radius, math.nan)] if self.model.turns_on_the_spot else side_and_end
        spots, facings = [np.zeros(0, complex)], [np.zeros(0)]
        west, south, east, north = area
        for (radius, turn), shape in product(ways, shapes if west < east and south < north else ()):
            for line in shapely.get_parts(shapely.clip_by_rect(trace_contact_rings(shape, radius + spare), *area)):
                if line.length > LENGTH:
                    at, away = space_spots_along(line, math.ceil(line.length / CONTACT_SPACING), shape, radius + spare)
                    spots.append(at)
                    facings.append(np.angle(away, deg=True) + turn)
        at, facing = np.concatenate(spots), np.concatenate(facings) % 360
        return self._stand_on_each_floor(*((at.round(2), facing.round(2)) if spare else (at, facing)))

    def _stand_on_each_floor(self, spots: Points, facing: Floats | None = None) -> Candidates:
        """Returns the spots on the table, at the height at which it flies, and on every top under half of its base."""
        rows = np.flatnonzero(np.abs(spots - self.start) <= self.farthest)
        pairs = [rows + 1j * height for height in {0.0, self.model.elevation or 0.0}]
        if self.table.ground.has_heights:
            walls = self.table.ground.standing_room
            row, wall = walls.index.within(Shapes.discs(spots[rows]), self.radius)
            pairs.append((rows[row] + 1j * walls.top[wall].clip(max=SKY))[walls.is_surface[wall]])
        each = np.unique(np.concatenate(pairs))
        rows, feet = each.real.astype(np.intp), each.imag.astype(float)
        found = self._make_candidates(spots[rows], feet, np.full(len(rows), np.nan) if facing is None else facing[rows])
        found = found[found.cost <= self.farthest]
        is_flying = found.feet == self.model.elevation
        return found[is_flying | is_half_on_a_surface(self.table, self.radius, found.at, found.feet)]

    def _make_candidates(self, at: Points, feet: Floats, facing: Floats) -> Candidates:
        as_the_crow_flies = np.abs(at - self.start) + np.abs(feet - self.model.feet)
        zeros = np.zeros(len(at), np.intp)
        return Candidates(at, feet, facing, as_the_crow_flies, np.full(len(at), np.nan), cover=zeros, aim=zeros - 1)

    def find_edge_spots(self, area: Box) -> Candidates:
        """Returns the spots at the edge of each top, from which it leans farthest over a drop."""
        tops = (it for it in self.table.ground.standing_room.near(area, 0) if ONE_LEVEL - LENGTH <= it.top < SKY)
        rims = shapely.boundary([fine_outline(it.shape).buffer(-2 * _ROUNDING) for it in tops] or None)
        lines = shapely.segmentize(shapely.simplify(shapely.clip_by_rect(rims, *area), _ROUNDING), CONTACT_SPACING)
        found = self._stand_on_each_floor(np.unique(as_points(lines).round(2)))
        return found[found.feet > 0]

    def keep_reachable(self, candidates: Candidates, most: float = math.inf) -> Candidates:
        """Returns those that it gets to, with their costs. It has room there, unless that depends on its facing."""
        most = min(most, self.farthest)
        candidates = candidates[candidates.cost <= most]
        cost, away = candidates.cost.copy(), candidates.cost > 0
        if away.any():
            cost[away] = self._ways.measure_costs_to(candidates.at[away], candidates.feet[away])
        candidates = replace(candidates, cost=cost)[cost <= most]
        return candidates[self.has_room(candidates)] if self.model.turns_on_the_spot else candidates

    @cached_property
    def _ways(self) -> ShortestPathTree:
        walk = Walk(self.table, self.model, self.model)
        return ShortestPathTree(walk.course, walk.start, self.farthest)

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
        starts, ends, _ = list_edges(shapely.get_rings(shapely.get_parts(outlines)))
        sides = ends - starts
        along = dict.fromkeys((np.angle(sides[np.argsort(-np.abs(sides))], deg=True).round(1) % 180).round(1).tolist())
        all_round = map(float, range(0, 180, _TURN))
        return list(dict.fromkeys([(self.model.facing or 0.0) % 180, *list(along)[:_MOST_WALLS], *all_round]))

    def copy_models(self, candidates: Candidates, like: Model | None = None) -> list[Model]:
        """Returns a quick copy of the model at each, which knows how high it stands but not on what."""
        model, ground, contact = like or self.model, self.table.ground, self.table.conventions.contact
        keys, models = vars(replace(model, touching=None, stoop=0.0, stands_in=())), []
        columns = (it.tolist() for it in (candidates.at, candidates.feet, candidates.facing))
        for at, feet, facing in zip(*columns, strict=True):
            centre, facing = (at.real, at.imag), None if math.isnan(facing) else facing
            footprint = model.footprint.moved_to(centre, facing)
            body = footprint if model.body is model.footprint else model.body.moved_to(centre, facing)
            keys.update(footprint=footprint, body=body, facing=facing, feet=feet)
            moved = Model(**keys)
            must_stoop = ground.has_heights and ground.has_ceiling_at(moved.top, contact + LENGTH)
            models.append(lower_head(ground, moved, contact) if must_stoop else moved)
        return models
