"""What players find a place or follow a route by: the corner, end or side of whatever is near it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from typing import Literal, NamedTuple

import shapely

from skirmish.geometry.pathfinding import Way
from skirmish.geometry.shapes import Disc, Point, bearing, gap, shortest_line
from skirmish.geometry.tolerances import LENGTH
from skirmish.tabletop.climbing import find_ladder_or_stairs
from skirmish.tabletop.model import WINDS, Model, Piece, Thing
from skirmish.tabletop.position import Table

_AROUND_A_CORNER = 0.75  # inches; what a piece looks like within this is what its corner is called by
_THICKEST_END = 0.7
_NEAR = 3.0
_ON_AN_EDGE = 0.02
_ONE_TURN = 0.75  # inches; corners that are nearer together are passed in one turn
_LONG_TURN = 2.0  # a longer one is a stretch of its own
_HUGS = 0.02
_STRAIGHT = 0.001


class Part(NamedTuple):
    """As in the north-east corner of the shed."""

    wind: str
    kind: Literal["side", "end", "corner"]
    id: str


class Landmark(NamedTuple):
    """`wind` is the way to it from the base, and `touched` is where the base touches it, if it does."""

    id: str
    distance: float
    wind: str
    touched: Part | None


class Climb(NamedTuple):
    """It ends so many `feet` up, on that piece if there is one. It may be `by` a ladder, or a house's stairs."""

    length: float
    is_up: bool
    feet: float
    piece: Piece | None
    by: Piece | None


class Stretch(NamedTuple):
    """It ends at `to`. If it goes `round` a thing or ends in passing it, `part` is that, or None for a floor's edge."""

    length: float
    wind: str
    to: Point
    manner: Literal["straight", "round", "passing"]
    part: Part | None


def find_wind(start: Point, end: Point) -> str:
    """Returns the nearest of the eight points of the compass."""
    return WINDS[round(math.degrees(bearing(start, end)) / 45) % len(WINDS)]


def find_part(thing: Thing, beside: Point) -> Part:
    """Returns the corner, end or side of the thing that is nearest to a point outside it."""
    core = thing.shape.core
    if thing.shape.is_round:
        return Part(find_wind((core.centroid.x, core.centroid.y), beside), "side", thing.id)
    x, y = shapely.shortest_line(core.boundary, shapely.Point(beside)).coords[0]
    at = x, y
    around = shapely.Point(at).buffer(_AROUND_A_CORNER)
    inside, arms = (core & around).centroid, shapely.line_merge(core & around.boundary)
    outwards, facing = find_wind((inside.x, inside.y), at), find_wind(at, beside)
    facing = outwards if math.dist(at, beside) <= _ON_AN_EDGE else facing
    is_at_a_corner = shapely.extract_unique_points(core).distance(shapely.Point(at)) <= _ON_AN_EDGE
    if shapely.get_num_geometries(arms) == 1 and arms.length < _THICKEST_END and (is_at_a_corner or outwards == facing):
        return Part(outwards, "end", thing.id)
    if is_at_a_corner and arms.length < 0.8 * math.pi * _AROUND_A_CORNER:
        return Part(outwards, "corner", thing.id)
    return Part(facing, "side", thing.id)


def find_opening(table: Table, wall: str, at: Point) -> Piece | None:
    """Returns the window or open door of this wall that the point is in, or on the edge of."""
    openings = (it for it in table.terrain.values() if it.part_of == wall and not it.is_solid)
    return next((it for it in openings if gap(Disc(at), it.shape) <= _ON_AN_EDGE), None)


def is_on_the_rim(floor: Piece, model: Model) -> bool:
    """Returns whether the model's centre is off the floor that it stands on."""
    return gap(Disc(model.at), floor.shape) > _ON_AN_EDGE


def find_landmark(table: Table, model: Model) -> Landmark | None:
    """Returns the nearest thing on its level that it is not in, unless the board's edges would be of more use."""
    things: list[Thing] = [piece for piece in table.terrain.values() if piece.kind not in ("open", "floor")]
    things += [other for other in table.in_play if other.id != model.id]
    centre = shapely.Point(model.at)
    level = [it for it in things if it.top > model.feet and it.bottom < model.top]
    apart = [(gap(model.shape, it.shape), it) for it in level if it.shape.core.distance(centre) > it.shape.radius]
    if not apart:
        return None
    far, thing = min(apart, key=lambda each: each[0])
    touched = find_part(thing, model.at) if far <= table.conventions.widest_contact else None
    if not touched and table.board and far > _NEAR:
        return None
    return Landmark(thing.id, far, find_wind(*shortest_line(model.shape, thing.shape)), touched)


def split_into_legs(table: Table, model: Model, way: Way) -> Iterator[Climb | Stretch]:
    """Yields the route from one turn or climb to the next."""
    last = way.points[0][2]
    for feet, level in groupby(way.points, key=lambda it: it[2]):
        points = [(x, y) for x, y, _ in level]
        if points[1:]:  # it goes straight on through the edge of rough ground as often as not
            points = [(x, y) for x, y in shapely.LineString(points).simplify(_STRAIGHT).coords]
        there = replace(model.moved_to(points[0]), feet=feet, stands_on=None)
        if feet != last:
            # A climb is made with the base barely over the edge, so a slightly wider one is asked what it is on.
            wider = replace(there, footprint=Disc(there.at, there.footprint.reach + _HUGS))
            by = find_ladder_or_stairs(table, model, points[0])
            yield Climb(abs(feet - last), feet > last, feet, table.find_piece_under(wider), by)
        yield from _split_into_stretches(table, there, points)
        last = feet


def _split_into_stretches(table: Table, model: Model, points: Sequence[Point]) -> Iterator[Stretch]:
    along, start = list(accumulate((math.dist(*ends) for ends in pairwise(points)), initial=0.0)), 0

    def make_stretch(end: int, manner: Literal["straight", "round", "passing"], part: Part | None = None) -> Stretch:
        return Stretch(along[end] - along[start], find_wind(points[start], points[end]), points[end], manner, part)

    for first, last, thing in _find_turns(table, model, points):
        middle = (first + last) // 2
        passed = _find_part_passed(table, thing, points[middle]) if thing else None
        if along[last] - along[first] > _LONG_TURN:
            yield make_stretch(first, "straight")
            start = first
            yield make_stretch(last, "round", passed)
            start = last
        elif min(along[middle] - along[start], along[-1] - along[middle]) > 10 * _HUGS:
            yield make_stretch(middle, "passing", passed)
            start = middle
    if along[-1] - along[start] > LENGTH:
        yield make_stretch(len(points) - 1, "straight")


def _find_turns(table: Table, model: Model, points: Sequence[Point]) -> list[tuple[int, int, Thing | None]]:
    """Returns the first and last point of each, and what it goes round, unless that is the edge of its floor."""
    turns: list[tuple[int, int, Thing | None]] = []
    for index in range(1, len(points) - 1):
        thing = _find_thing_skirted(table, model, points[index])
        if turns and turns[-1][2] is thing and math.dist(points[index - 1], points[index]) < _ONE_TURN:
            turns[-1] = (turns[-1][0], index, thing)
        else:
            turns.append((index, index, thing))
    return turns


def _find_thing_skirted(table: Table, model: Model, at: Point) -> Thing | None:
    reach, contact = model.footprint.reach + _HUGS, table.conventions.contact
    near = [it for it in table.scenery.for_standing.near((*at, *at), reach) if it.id != model.id]
    level = [it for it in near if it.top > model.feet + contact and it.bottom < model.top - contact]
    solid = [it for it in level if not (isinstance(it, Model) and it.side is not None and it.side == model.side)]
    apart, thing = min(((gap(Disc(at), it.shape), it) for it in solid), key=lambda it: it[0], default=(math.inf, None))
    rough = (it for it in table.terrain.values() if it.movement == "rough" and gap(Disc(at), it.shape) <= _HUGS)
    return thing if apart <= reach else next(rough, None)


def _find_part_passed(table: Table, thing: Thing, at: Point) -> Part:
    """Returns the part of the thing that is passed there, or the side of the opening that is gone through."""
    jamb, _ = shortest_line(thing.shape, Disc(at))
    if (through := find_opening(table, thing.id, jamb)) is None:
        return find_part(thing, at)
    middle = through.shape.core.centroid
    return Part(find_wind((middle.x, middle.y), jamb), "side", through.id)
