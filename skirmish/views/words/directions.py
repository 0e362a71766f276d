"""A route as directions: from one turn or climb to the next, each told by what it passes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise

from skirmish.geometry.routes import Way
from skirmish.geometry.shapes import Disc, Point, gap, shortest_line
from skirmish.geometry.tolerances import LENGTH
from skirmish.table.position import Table
from skirmish.table.things import Model, Thing
from skirmish.views.words.figures import USUAL_PLACES, inches, point
from skirmish.views.words.landmarks import opening_at, part_of, wind

_ONE_TURN = 0.75  # inches; corners that are nearer together are passed in one turn
_LONG_TURN = 2.0  # a longer one is a stretch of its own
_HUGS = 0.02


def directions(table: Table, model: Model, way: Way) -> list[str]:
    """A sentence for each stretch and climb. Their lengths are rounded so that they add up."""
    legs = list(_legs(table, model, way))
    sums = list(accumulate((length for length, _ in legs), initial=0.0))
    # The route's points cut its arcs short.
    rounded = [round(each * way.length / (sums[-1] or 1), USUAL_PLACES) for each in sums]
    lengths = [after - before for before, after in pairwise(rounded)]
    return [f"{inches(length)} {words}." for length, (_, words) in zip(lengths, legs, strict=True) if length]


def climbing(way: Way) -> str:
    """A clause to follow a length, or nothing if the route is level."""
    up, down = sum(it for it in way.climbs if it > 0), -sum(it for it in way.climbs if it < 0)
    if up and down:
        return f", climbing {inches(up)} up and {inches(down)} down"
    return f", climbing {inches(up or down)}{' down' * bool(down)}" if way.climbs else ""


def _legs(table: Table, model: Model, way: Way) -> Iterator[tuple[float, str]]:
    last = way.points[0][2]
    for feet, level in groupby(way.points, key=lambda it: it[2]):
        points = [(x, y) for x, y, _ in level]
        there = replace(model.moved_to(points[0]), feet=feet, stands_on=None)
        if feet != last:
            yield abs(feet - last), f"{'up' if feet > last else 'down'}, to {_level(table, there)}"
        yield from _stretches(table, there, points)
        last = feet


def _level(table: Table, model: Model) -> str:
    """A climb is made with the base barely over the edge, so a slightly wider one is asked what it is on."""
    if piece := table.under(replace(model, footprint=Disc(model.at, model.footprint.reach + _HUGS))):
        return f"the top of {piece.id}"
    return f"{inches(model.feet)} above the table" if model.feet else "the table"


def _stretches(table: Table, model: Model, points: Sequence[Point]) -> Iterator[tuple[float, str]]:
    along, start = list(accumulate((math.dist(*ends) for ends in pairwise(points)), initial=0.0)), 0

    def to(end: int, words: str) -> tuple[float, str]:
        return along[end] - along[start], f"{wind(points[start], points[end])}, {words}"

    for first, last, thing in _turns(table, model, points):
        middle = (first + last) // 2
        passed = _passed(table, thing, points[middle])
        if along[last] - along[first] > _LONG_TURN:
            yield to(first, f"to {point(points[first])}")
            start = first
            yield to(last, f"round {passed}, to {point(points[last])}")
            start = last
        elif min(along[middle] - along[start], along[-1] - along[middle]) > 10 * _HUGS:
            yield to(middle, f"to pass {passed} at {point(points[middle])}")
            start = middle
    if along[-1] - along[start] > LENGTH:
        yield to(len(points) - 1, f"to {point(points[-1])}")


def _turns(table: Table, model: Model, points: Sequence[Point]) -> list[tuple[int, int, Thing | None]]:
    """The first and last point of each, and what it goes round, unless that is the edge of its floor."""
    turns: list[tuple[int, int, Thing | None]] = []
    for index in range(1, len(points) - 1):
        thing = _hugged(table, model, points[index])
        if turns and turns[-1][2] is thing and math.dist(points[index - 1], points[index]) < _ONE_TURN:
            turns[-1] = (turns[-1][0], index, thing)
        else:
            turns.append((index, index, thing))
    return turns


def _hugged(table: Table, model: Model, at: Point) -> Thing | None:
    reach, contact = model.footprint.reach + _HUGS, table.conventions.contact
    near = [it for it in table.scenery.for_standing.near((*at, *at), reach) if it.id != model.id]
    level = [it for it in near if it.top > model.feet + contact and it.bottom < model.top - contact]
    solid = [it for it in level if not (isinstance(it, Model) and it.side is not None and it.side == model.side)]
    apart, thing = min(((gap(Disc(at), it.shape), it) for it in solid), key=lambda it: it[0], default=(0.0, None))
    return thing if apart <= reach else None


def _passed(table: Table, thing: Thing | None, at: Point) -> str:
    if thing is None:
        return "the edge of its floor"
    jamb, _ = shortest_line(thing.shape, Disc(at))
    if (through := opening_at(table, thing.id, jamb)) is None:
        return part_of(thing, at)
    middle = through.shape.core.centroid
    return f"the {wind((middle.x, middle.y), jamb)} side of {through.id}"
