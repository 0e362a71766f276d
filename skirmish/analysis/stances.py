"""The places that a search tries for a model: on a lattice or in contact, on every floor, and within its moves."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from numbers import Integral

import numpy as np
import shapely

from skirmish.analysis.contacts import rings_round, spots_along
from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows
from skirmish.geometry.shapes import Box, Disc, Shape, Shapes
from skirmish.geometry.tolerances import LENGTH
from skirmish.problems import SkirmishError
from skirmish.table.placement import room_for
from skirmish.table.position import FARTHEST, Table
from skirmish.table.standing import stooped
from skirmish.table.things import SKY, Model
from skirmish.table.walking import GRACE, lengths_to, move_of

MOST_MOVES = 1000
CONTACT_SPACING = 0.25
_CLIMBING_SLACK = 0.1  # by which `lengths_to` may be over
_ROUNDING = 0.008  # the most that two decimals move a spot
_TURN = 15  # degrees between the facings that a model tries, if it needs room to turn
_MOST_WALLS = 6  # that it tries to lie along


class Stances(Rows):
    """A `facing` that is not a number is yet to be chosen, and such a `chance` is of an attack that cannot be made.

    `length` is never more than the route's until that is measured. `cover` is the mover's, as its place in COVERS.
    """

    at: Points
    feet: Floats
    facing: Floats
    length: Floats
    chance: Floats
    cover: Ints

    def each_once(self) -> "Stances":
        """The first at each place."""
        places = np.column_stack([self.at.real, self.at.imag, self.feet])
        return self[np.unique(places, axis=0, return_index=True)[1]]


def checked_moves(moves: object) -> int:
    if isinstance(moves, bool) or not isinstance(moves, Integral) or not 0 <= int(moves) <= MOST_MOVES:
        raise SkirmishError(f"the number of moves must be a whole number from 0 to {MOST_MOVES}, and not {moves!r}")
    return int(moves)


class Roaming:
    """A model that may make so many moves."""

    def __init__(self, table: Table, model: Model, moves: int) -> None:
        self.table, self.model, self.start = table, model, complex(*model.at)
        self.longest = moves * move_of(table, model) + GRACE
        self.farthest = self.longest + _CLIMBING_SLACK * table.has_heights  # that is worth asking the exact router
        self.radius = model.footprint.width / 2

    def area(self, near: Shape | None = None, reach: float = 0.0) -> Box:
        """All that its centre could get to, or the part of that within reach of a shape. It may be inside out."""
        board = self.table.board
        boxes = [np.add(Disc(self.model.at).bounds, np.array([-1, -1, 1, 1]) * self.longest)]
        boxes.append(np.array((0, 0, board.width, board.depth) if board else Disc((0, 0), FARTHEST).bounds))
        boxes += [np.add(near.bounds, np.array([-1, -1, 1, 1]) * reach)] if near else []
        (west, south, _, _), (_, _, east, north) = np.max(boxes, axis=0).tolist(), np.min(boxes, axis=0).tolist()
        return west, south, east, north

    def count(self, area: Box, spacing: float) -> float:
        """About how many spots its lattice has on one floor."""
        west, south, east, north = area
        return min(max(east - west, 0) * max(north - south, 0), math.pi * self.longest**2) / spacing**2

    def lattice(self, area: Box, spacing: float) -> Stances:
        xs, ys = (np.arange(math.ceil(area[it] / spacing), math.floor(area[it + 2] / spacing) + 1) for it in (0, 1))
        return self._on_each_floor(np.asarray((xs + 1j * ys[:, None]) * spacing, complex).ravel().round(2))

    def around(self, seeds: Stances, reach: float, spacing: float) -> Stances:
        """A finer lattice, on their floors and within reach of any of them."""
        steps = np.arange(-(most := math.ceil(reach / spacing)), most + 1)
        offsets = (steps + 1j * steps[:, None]).ravel()
        spots = (seeds.at / spacing).round()[:, None] + offsets
        is_near = np.abs(spots * spacing - seeds.at[:, None]) <= reach
        found = self._on_each_floor((np.unique(spots[is_near]) * spacing).round(2))
        return found[np.isin(found.feet, seeds.feet)]

    def here(self, facing: float = math.nan) -> Stances:
        return self._stances(np.array([self.start]), np.array([self.model.feet]), np.array([facing]))

    def touching(self, shapes: Sequence[Shape], area: Box) -> Stances:
        """Returns the spots in contact. A model that needs room to turn touches with its side, or with its end."""
        # Half way into the gap that is still contact, a spot can be written with two decimals.
        spare = _ROUNDING if self.table.conventions.contact > 2.5 * _ROUNDING else 0.0
        side_and_end = [(self.radius, 90.0), (self.model.footprint.length / 2, 180.0)]
        ways = [(self.radius, math.nan)] if self.model.turns_on_the_spot else side_and_end
        spots, facings = [np.zeros(0, complex)], [np.zeros(0)]
        for radius, turn in ways:
            for at, away in _all_round(shapes, radius + spare, area):
                spots.append(at)
                facings.append(np.angle(away, deg=True) + turn)
        at, facing = np.concatenate(spots), np.concatenate(facings) % 360
        return self._on_each_floor(*((at.round(2), facing.round(2)) if spare else (at, facing)))

    def _on_each_floor(self, spots: Points, facing: Floats | None = None) -> Stances:
        """The table, the height at which it flies, and every top that is under any of its base."""
        rows = np.flatnonzero(np.abs(spots - self.start) <= self.longest)
        pairs = [rows + 1j * height for height in {0.0, self.model.elevation or 0.0}]
        if self.table.ground.has_heights:
            walls = self.table.ground.standing_room
            row, wall = walls.index.within(Shapes.discs(spots[rows]), self.radius)
            pairs.append((rows[row] + 1j * walls.top[wall].clip(max=SKY))[walls.top[wall] < SKY])
        each = np.unique(np.concatenate(pairs))
        rows, feet = each.real.astype(np.intp), each.imag.astype(float)
        found = self._stances(spots[rows], feet, np.full(len(rows), np.nan) if facing is None else facing[rows])
        return found[found.length <= self.longest]

    def _stances(self, at: Points, feet: Floats, facing: Floats) -> Stances:
        as_the_crow_flies = np.abs(at - self.start) + np.abs(feet - self.model.feet)
        return Stances(at, feet, facing, as_the_crow_flies, np.full(len(at), np.nan), np.zeros(len(at), np.intp))

    def reached(self, stances: Stances, longest: float = math.inf) -> Stances:
        """Those that it gets to, with their lengths. It has room there, unless that depends on its facing."""
        longest = min(longest, self.farthest)
        stances = stances[stances.length <= longest]
        length, away = stances.length.copy(), stances.length > 0
        if away.any():
            length[away] = lengths_to(self.table, self.model, stances.at[away], stances.feet[away], longest)
        stances = replace(stances, length=length)[length <= longest]
        return stances[self.has_room(stances)] if self.model.turns_on_the_spot else stances

    def has_room(self, stances: Stances) -> Bools:
        if self.model.turns_on_the_spot:
            return room_for(self.table, self.model, stances.at, stances.feet)
        room = np.zeros(len(stances), bool)
        for facing in np.unique(stances.facing % 180).tolist():
            rows, turned = stances.facing % 180 == facing, self.model.moved_to(self.model.at, facing)
            room[rows] = room_for(self.table, turned, stances.at[rows], stances.feet[rows])
        return room

    @cached_property
    def facings(self) -> list[float]:
        """As it is, along the longest walls near by, and then all round. Each stands for its opposite too."""
        near = self.table.ground.standing_room.near(self.area(), self.model.footprint.reach)
        outlines = np.array([it.shape.core for it in near if not it.shape.is_round], object)
        rings = shapely.get_rings(shapely.get_parts(outlines))
        corners, ring = shapely.get_coordinates(rings, return_index=True)
        sides = np.diff(corners.view(complex).ravel())[ring[1:] == ring[:-1]]
        along = dict.fromkeys((np.angle(sides[np.argsort(-np.abs(sides))], deg=True).round(1) % 180).round(1).tolist())
        all_round = map(float, range(0, 180, _TURN))
        return list(dict.fromkeys([(self.model.facing or 0.0) % 180, *list(along)[:_MOST_WALLS], *all_round]))

    def models(self, stances: Stances, like: Model | None = None) -> list[Model]:
        """Quick copies, which know how high they stand but not on what."""
        model, ground, contact = like or self.model, self.table.ground, self.table.conventions.contact
        keys, models = vars(replace(model, touching=None, stoop=0.0)), []
        for at, feet, facing in zip(*(it.tolist() for it in (stances.at, stances.feet, stances.facing)), strict=True):
            centre, facing = (at.real, at.imag), None if math.isnan(facing) else facing
            footprint = model.footprint.moved_to(centre, facing)
            body = footprint if model.body is model.footprint else model.body.moved_to(centre, facing)
            keys.update(footprint=footprint, body=body, facing=facing, feet=feet)
            moved = Model(**keys)
            must_stoop = ground.has_heights and ground.has_ceiling_at(moved.top, contact + LENGTH)
            models.append(stooped(ground, moved, contact) if must_stoop else moved)
        return models


def _all_round(shapes: Sequence[Shape], radius: float, area: Box) -> Iterator[tuple[Points, Points]]:
    west, south, east, north = area
    for shape in shapes if west < east and south < north else ():
        for line in shapely.get_parts(shapely.clip_by_rect(rings_round(shape, radius), *area)):
            if line.length > LENGTH:
                yield spots_along(line, math.ceil(line.length / CONTACT_SPACING), shape, radius)
