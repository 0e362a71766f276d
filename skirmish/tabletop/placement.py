"""Where a model, a zone or an objective may be."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.errors import format_length
from skirmish.geometry.arrays import Bools, Floats, Points, mark_rows
from skirmish.geometry.collision import cuts_in_two, find_way_out, measure_overlap, runs_through
from skirmish.geometry.drawing import fine_outline, unite_areas
from skirmish.geometry.shapes import Disc, Patch, Point, Prism, Shape, Shapes, extent, gap, shortest_line, within
from skirmish.geometry.tolerances import LENGTH, STRAY
from skirmish.tabletop.model import SKY, Board, Model, Objective, Piece, Thing, Zone
from skirmish.tabletop.position import Table, is_level_with, measure_shared_height

LONGEST_SLIDE = 1.0


class Fault(NamedTuple):
    """Why `model` may not stand where it does. `other` is the model or the piece in its way."""

    kind: Literal["off_board", "in_terrain", "in_ceiling", "sunk", "cut_in_two", "on_model", "wall_between"]
    model: str
    other: str | None = None
    depth: float = 0.0
    wall: str | None = None  # the piece between `model` and `other`

    def __str__(self) -> str:
        depth = format_length(self.depth)
        return {
            "off_board": f"'{self.model}' is {depth} over the edge of the board",
            "in_terrain": f"'{self.model}' is {depth} into '{self.other}', which blocks",
            "in_ceiling": f"'{self.model}' is {depth} too tall to stand under '{self.other}'",
            "sunk": f"'{self.model}' has its feet {depth} below the top of '{self.other}'",
            "cut_in_two": f"'{self.other}' runs through '{self.model}' and cuts its footprint in two",
            "on_model": f"'{self.model}' overlaps '{self.other}' by {depth}",
            "wall_between": f"'{self.model}' and '{self.other}' meet through '{self.wall}'",
        }[self.kind]


def is_legal(table: Table, model: Model, moved: Collection[Model] = ()) -> bool:
    return next(find_faults(table, model, moved), None) is None


def has_room_for(table: Table, model: Model, spots: Points, feet: Floats | None = None) -> Bools:
    """Returns whether the model may stand at each spot, with its feet so high. Only near fits are judged one by one."""
    footprint, solids, allowed = model.footprint, table.scenery.for_standing, table.conventions.widest_contact
    around, index = Shapes.discs(spots, footprint.reach), solids.index
    feet = np.zeros(len(spots)) if feet is None else feet
    spot, thing = index.within(around, LENGTH)
    level = np.minimum(solids.top[thing] - feet[spot], feet[spot] + model.height - solids.bottom[thing]) > allowed
    level |= (solids.top[thing] == 0) & (feet[spot] == 0)
    others = level & np.array([each.id != model.id for each in solids.things], bool)[thing]
    spot, thing = spot[others], thing[others]
    spare = footprint.inradius - allowed
    surely_not = within(index.shapes[thing], Shapes.discs(spots[spot]), spare - LENGTH) & (spare > LENGTH)
    legal, unsure = ~mark_rows(spot[surely_not], len(spots)), mark_rows(spot, len(spots))
    if board := table.board:
        over = np.maximum(-around.bounds[:, :2], around.bounds[:, 2:] - (board.width, board.depth)).max(axis=1)
        legal &= over - footprint.reach + spare <= LENGTH
        unsure |= over > 0
    rows = np.flatnonzero(legal & unsure)
    tried = zip(spots[rows].tolist(), feet[rows].tolist(), strict=True)
    legal[rows] = [is_legal(table, replace(model.moved_to((at.real, at.imag)), feet=height)) for at, height in tried]
    return legal


def is_half_on_a_surface(table: Table, radius: float, spots: Points, feet: Floats) -> Bools:
    """Returns whether at least half of a round base is on the table or on tops, at each spot with its feet so high."""
    found, walls = np.asarray(feet == 0), table.ground.standing_room
    for height in np.unique(feet[~found]).tolist():
        rows = np.flatnonzero(feet == height)
        bases = Shapes.discs(spots[rows], radius)
        near = np.array(walls.index.near((*bases.bounds.min(axis=0)[:2], *bases.bounds.max(axis=0)[2:]), 0), np.intp)
        tops = near[walls.is_surface[near] & (np.abs(walls.top[near] - height) <= LENGTH)]
        shapely.prepare(top := shapely.union_all([fine_outline(walls.things[it].shape) for it in tops]))
        found[rows] = shapely.intersects(top, bases.core)
        if (at_the_edge := shapely.dwithin(shapely.boundary(top), bases.core, radius)).any():
            discs = shapely.buffer(bases.core[at_the_edge], radius)
            found[rows[at_the_edge]] = shapely.area(shapely.intersection(discs, top)) >= shapely.area(discs) / 2
    return found


def find_faults(table: Table, model: Model, moved: Collection[Model] = ()) -> Iterator[Fault]:
    """Yields what is wrong with the model standing here: the board's edge, terrain, then models in the file's order.

    It, and any others in `moved`, replace their namesakes.
    """
    if model.out_of_action:
        return
    allowed = table.conventions.widest_contact
    box = left, bottom, right, top = model.footprint.bounds
    if table.board and (over := max(-left, -bottom, right - table.board.width, top - table.board.depth)) > allowed:
        yield Fault("off_board", model.id, depth=over)
    solids = table.scenery.for_standing
    walls = (it for it in table.ground.standing_room.near(box, LENGTH) if it.id not in model.stands_in)
    if pieces := [it for it in walls if is_level_with(model, it, allowed)]:
        yield from _find_terrain_faults(model, pieces, allowed)
    # Lazily, since in a heap of models the first fault is all that is asked for.
    replaced = {other.id for other in moved}
    near = (solids.things[number] for number in solids.index.near(box, LENGTH))
    others = chain((it for it in near if isinstance(it, Model) and it.id not in replaced), moved)
    for other in others:
        if other.id != model.id and not other.out_of_action and measure_shared_height(model, other) > allowed:
            if (depth := measure_overlap(model.footprint, other.footprint)) > allowed:
                yield Fault("on_model", model.id, other.id, depth)
            elif gap(model.footprint, other.footprint) <= LENGTH and (wall := _find_wall_between(table, model, other)):
                yield Fault("wall_between", model.id, other.id, depth, wall.id)


def _find_terrain_faults(model: Model, pieces: list[Piece], allowed: float) -> Iterator[Fault]:
    grazed = []
    for piece in pieces:
        if (depth := measure_overlap(model.footprint, piece.shape)) > allowed:
            if piece.bottom > model.feet and (too_tall := model.top - piece.bottom) < depth:
                yield Fault("in_ceiling", model.id, piece.id, too_tall)
            elif model.feet > 0 and (too_low := piece.top - model.feet) < min(depth, model.height):
                yield Fault("sunk", model.id, piece.id, too_low)
            else:
                yield Fault("in_terrain", model.id, piece.id, depth)
        elif depth > LENGTH and isinstance(piece.shape, Patch):
            grazed.append((depth, piece.id, piece.shape.core))
    if grazed and cuts_in_two(model.footprint, [outline for *_, outline in grazed]):
        depth, deepest, _ = max(grazed, key=lambda it: it[0])
        yield Fault("cut_in_two", model.id, deepest, depth)


def _find_wall_between(table: Table, first: Model, second: Model) -> Thing | None:
    for piece in table.ground.standing_room.near(extent([Disc(first.at), Disc(second.at)]), LENGTH):
        is_level = all(measure_shared_height(it, piece) > table.conventions.widest_contact for it in (first, second))
        is_wall = is_level and piece.id not in first.stands_in + second.stands_in
        if is_wall and runs_through(first.at, second.at, piece.shape):
            return piece
    return None


def slide_to_touch(table: Table, model: Model, thing: Thing) -> Point | None:
    """Returns where the model's centre goes to touch the thing; None if it cannot, within LONGEST_SLIDE."""
    footprint, allowed = model.footprint, table.conventions.widest_contact
    in_reach = [part for part in thing.parts if measure_shared_height(model, part) >= -allowed]
    if not in_reach:
        return None
    beside = [part for part in in_reach if measure_shared_height(model, part) > allowed]
    shape = merge_parts(beside or in_reach)
    (x, y), ((from_x, from_y), (to_x, to_y)) = footprint.centre, shortest_line(footprint, shape)
    if (apart := math.hypot(to_x - from_x, to_y - from_y)) > LENGTH:
        return (x + to_x - from_x, y + to_y - from_y) if apart <= LONGEST_SLIDE + LENGTH else None
    if not beside or measure_overlap(footprint, shape) <= LENGTH or _may_stay_in(table, model, thing):
        return footprint.centre
    return find_way_out(footprint, shape, LONGEST_SLIDE)


def merge_parts(parts: Sequence[Prism]) -> Shape:
    """Returns the ground that they cover between them. Only a single part may be round."""
    return Patch(shapely.union_all([part.shape.core for part in parts])) if parts[1:] else parts[0].shape  # type: ignore[arg-type]


def _may_stay_in(table: Table, model: Model, thing: Thing) -> bool:
    if isinstance(thing, Model) or thing.movement == "blocks":
        return False
    wall, allowed = table.terrain.get(thing.part_of or ""), table.conventions.widest_contact
    parts = wall.parts if wall and wall.is_solid else ()
    level = (part for part in parts if measure_shared_height(model, part) > allowed)
    return not any(measure_overlap(model.shape, part.shape) > allowed for part in level)


# Where a zone or an objective may lie.


def measure_overhang(board: Board, shape: Shape) -> tuple[float, Point]:
    """Returns how far over the board's edge it is, and where. Only a circle's centre counts: it may round a corner."""

    def over(point: Point) -> float:
        return max(-point[0], -point[1], point[0] - board.width, point[1] - board.depth)

    farthest = max(((x, y) for x, y in shapely.get_coordinates(shape.core).tolist()), key=over)
    return over(farthest), farthest


def find_shared_spot(table: Table, first: Zone, second: Zone) -> Point | None:
    """Returns a point in both, if they overlap by more than contact."""
    if not within(first.shape, second.shape, 0):
        return None
    both = unite_areas(fine_outline(first.shape) & fine_outline(second.shape))
    return next(_pick_a_point_in_each(both.buffer(-table.conventions.widest_contact / 2)), None)


def find_wall_round(table: Table, objective: Objective) -> Thing | None:
    """Returns the blocking piece that it is more than contact into. The seam where two meet is inside as well."""
    contact, spot = table.conventions.widest_contact, Disc(objective.at)
    near = table.ground.standing_room.near(spot.bounds, contact)
    walls = [it for it in near if it.bottom <= objective.feet + contact < it.top or it.top == objective.feet == 0]
    solid = shapely.union_all([fine_outline(it.shape, LENGTH) for it in walls])
    if solid.covers(fine_outline(spot, contact + LENGTH)):
        return next((it for it in walls if within(it.shape, spot, 2 * LENGTH)), walls[0])
    return None


def is_wide_enough(zone: Zone, model: Model) -> bool:
    return not _find_centres_in(zone.shape, model).is_empty


def find_footholds(table: Table, zone: Zone, model: Model) -> Iterator[tuple[Point, float]]:
    """Yields a point and its feet for each stretch of the zone where a round base may stand, however narrow it is."""
    for ground, feet in find_standing_room(table, zone, model):
        yield from ((point, feet) for point in _pick_a_point_in_each(ground))


def find_standing_room(table: Table, zone: Zone, model: Model) -> Iterator[tuple[BaseGeometry, float]]:
    """Yields the ground on which the centre of a round base may be in the zone, at each height. Models are ignored."""
    room, contact = _find_centres_in(zone.shape, model), table.conventions.widest_contact
    clearance = model.footprint.reach - contact
    if board := table.board:
        room &= shapely.box(0, 0, board.width, board.depth).buffer(-clearance)
    if room.is_empty:
        return
    walls = table.ground.standing_room.near(room.bounds, model.footprint.reach)
    for feet in sorted({0.0, *(it.top for it in walls if it.top < SKY and it.is_solid)}):
        there = replace(model, feet=feet)
        floor = room & shapely.union_all([fine_outline(it.shape) for it in walls if it.top == feet]) if feet else room
        in_the_way = [_grow_shape(it.shape, clearance) for it in walls if is_level_with(there, it, contact)]
        yield unite_areas(floor) - unite_areas(*in_the_way) if in_the_way else floor, feet


def _find_centres_in(shape: Shape, model: Model) -> BaseGeometry:
    """Returns where its base lies wholly in the shape. An exact fit is given a little width, so that it is not lost."""
    return _grow_shape(shape, STRAY - model.footprint.reach)


def _grow_shape(shape: Shape, by: float) -> BaseGeometry:
    return shape.core.buffer(shape.radius + by, quad_segs=32)


def _pick_a_point_in_each(ground: BaseGeometry) -> Iterator[Point]:
    for part in shapely.get_parts(ground):
        if part.area:
            x, y = part.point_on_surface().coords[0]
            yield x, y
