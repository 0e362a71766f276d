"""Where a zone or an objective may lie."""

from collections.abc import Iterator
from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.polygons import fine_outline, ground_in
from skirmish.geometry.shapes import Disc, Point, Shape, within
from skirmish.geometry.tolerances import LENGTH, STRAY
from skirmish.table.heights import shared_height
from skirmish.table.position import Table
from skirmish.table.things import SKY, Board, Model, Objective, Thing, Zone


def overhang(board: Board, shape: Shape) -> tuple[float, Point]:
    """How far it is over the board's edge, and where. Only a circle's centre counts, so that one may round a corner."""

    def over(point: Point) -> float:
        return max(-point[0], -point[1], point[0] - board.width, point[1] - board.depth)

    farthest = max(((x, y) for x, y in shapely.get_coordinates(shape.core).tolist()), key=over)
    return over(farthest), farthest


def shared_spot(table: Table, first: Zone, second: Zone) -> Point | None:
    """A point in both, if they overlap by more than contact."""
    if not within(first.shape, second.shape, 0):
        return None
    both = ground_in(fine_outline(first.shape) & fine_outline(second.shape))
    return next(_a_point_in_each(both.buffer(-table.conventions.widest_contact / 2)), None)


def wall_round(table: Table, objective: Objective) -> Thing | None:
    """The blocking piece that it is more than contact into. The seam where two meet is inside as well."""
    contact, spot = table.conventions.widest_contact, Disc(objective.at)
    near = table.ground.standing_room.near(spot.bounds, contact)
    walls = [it for it in near if it.bottom <= objective.feet + contact < it.top]
    if walls and shapely.union_all([fine_outline(it.shape, LENGTH) for it in walls]).covers(
        fine_outline(spot, contact + LENGTH)
    ):
        return next((it for it in walls if within(it.shape, spot, 2 * LENGTH)), walls[0])
    return None


def is_wide_enough(zone: Zone, model: Model) -> bool:
    return not _centres_in(zone.shape, model).is_empty


def footholds(table: Table, zone: Zone, model: Model) -> Iterator[tuple[Point, float]]:
    """A point and its feet for each stretch of the zone where a round base may stand, whatever models are there.

    No lattice is tried, so a stretch is found however narrow it is.
    """
    room, contact = _centres_in(zone.shape, model), table.conventions.widest_contact
    clearance = model.footprint.reach - contact
    if board := table.board:
        room &= shapely.box(0, 0, board.width, board.depth).buffer(-clearance)
    if room.is_empty:
        return
    walls = table.ground.standing_room.near(room.bounds, model.footprint.reach)
    for feet in sorted({0.0, *(it.top for it in walls if it.top < SKY)}):
        there = replace(model, feet=feet)
        floor = room & shapely.union_all([fine_outline(it.shape) for it in walls if it.top == feet]) if feet else room
        in_the_way = [_grown(it.shape, clearance) for it in walls if shared_height(there, it) > contact]
        for point in _a_point_in_each(ground_in(floor) - ground_in(*in_the_way) if in_the_way else floor):
            yield point, feet


def _centres_in(shape: Shape, model: Model) -> BaseGeometry:
    """Where its base lies wholly in the shape. An exact fit is given a little width, so that it is not lost."""
    return _grown(shape, STRAY - model.footprint.reach)


def _grown(shape: Shape, by: float) -> BaseGeometry:
    return shape.core.buffer(shape.radius + by, quad_segs=32)


def _a_point_in_each(ground: BaseGeometry) -> Iterator[Point]:
    for part in shapely.get_parts(ground):
        if part.area:
            x, y = part.point_on_surface().coords[0]
            yield x, y
