"""The middle lines of walls and doors, in inches on the board, and how to cut them."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from skirmish.geometry.shapes import Point

THICKNESS = 0.02  # a 25 mm base still fits between walls that are 1" apart
PLACES = 4  # decimal places of an inch that are written
ROUNDING = 2 * 10.0**-PLACES  # how far off a slanting wall a point on it may be, once both are rounded
REACH = 0.1  # of a square; a joint that misses by less was meant to meet

Line = tuple[Point, ...]
Segment = tuple[Point, Point]
Span = tuple[float, float]  # along a segment, from 0 at its start to 1 at its end


class Door(NamedTuple):
    line: Line
    closed: bool

    @property
    def is_thick(self) -> bool:
        """Whether its line goes round it, and not along it."""
        return self.line[0] == self.line[-1]


class FloorPlan(NamedTuple):
    walls: list[Line]
    objects: list[Line]
    doors: list[Door]

    @property
    def lines(self) -> list[Line]:
        return [*self.walls, *self.objects, *(door.line for door in self.doors)]


def rounded(x: float, y: float) -> Point:
    return round(x, PLACES) + 0.0, round(y, PLACES) + 0.0


def without_repeats(points: Iterable[Point]) -> Line:
    return tuple(point for point, _ in groupby(points))


def either_way(line: Line) -> Line:
    """The same for a line and its reverse."""
    return min(line, line[::-1])


def length(line: Line) -> float:
    return sum(math.dist(*segment) for segment in pairwise(line))


def part(segment: Segment, span: Span) -> Segment:
    (x, y), (to_x, to_y) = segment
    first, last = (rounded(x + (to_x - x) * share, y + (to_y - y) * share) for share in span)
    return first, last


def alongside(door: Segment, wall: Segment, within: float) -> Span | None:
    """The stretch of the wall that is beside the door, if it is that near all along."""
    origin, long = complex(*door[0]), math.dist(*door)
    # With the door along the real axis, from 0 to `long`.
    start, end = ((complex(*point) - origin) * long / (complex(*door[1]) - origin) for point in wall)
    if abs((end - start).real) <= abs((end - start).imag):
        return None
    first, last = sorted(min(1.0, max(0.0, (at - start.real) / (end - start).real)) for at in (0, long))
    aside = max(abs((start + (end - start) * share).imag) for share in (first, last))
    return (first, last) if aside <= within else None


def chained(segments: Iterable[Segment]) -> Iterator[Line]:
    """A line for each run of segments that follow on from each other."""
    points: list[Point] = []
    for start, end in segments:
        if start == end:
            continue
        if points and points[-1] != start:
            yield tuple(points)
            points = []
        points += [end] if points else [start, end]
    if points:
        yield tuple(points)


def span_on_board(segment: Segment, board: Point, margin: float = 0.0) -> Span | None:
    """A segment along the edge is on the board, and one that only touches it is not."""
    first, last = 0.0, 1.0
    for start, end, side in zip(*segment, board, strict=True):
        if start != end:
            enters, leaves = sorted((edge - start) / (end - start) for edge in (-margin, side + margin))
            first, last = max(first, enters), min(last, leaves)
        elif not -margin <= start <= side + margin:
            return None
    return (first, last) if first < last else None


def cropped(plan: FloorPlan, board: Point, margin: float = 0.0) -> FloorPlan:
    def crop(line: Line) -> Iterable[Line]:
        if all(-margin <= x <= board[0] + margin and -margin <= y <= board[1] + margin for x, y in line):
            return [line]
        return chained(part(it, span) for it in pairwise(line) if (span := span_on_board(it, board, margin)))

    def crop_door(door: Door) -> Iterable[Line]:
        parts = list(crop(door.line))
        goes_round = parts[1:] and parts[-1][-1] == parts[0][0]
        return [parts[-1] + parts[0][1:], *parts[1:-1]] if goes_round else parts

    return FloorPlan(
        [kept for line in plan.walls for kept in crop(line)],
        [kept for line in plan.objects for kept in crop(line)],
        [Door(kept, door.closed) for door in plan.doors for kept in crop_door(door)],
    )
