"""Dividing lines into pieces that keep their shape when a scenario thickens them.

A piece that covers its own middle line seals whatever that line sealed, at any angle to the next piece.
"""

import cmath
import math
from collections.abc import Iterable, Iterator

import numpy as np
import shapely

from skirmish.geometry.shapes import Point
from skirmish.geometry.tolerances import LENGTH
from skirmish.importing.lines import THICKNESS, Line, either_way, part, without_repeats
from skirmish.loading.table.outlines import Drawing

SHARPEST = math.radians(119)  # after a turn of 120°, a mitre's point is a whole thickness from the corner
FARTHEST_OUT = 1.25 * THICKNESS  # that any part of a piece may be from the line that the map has
MOST_POINTS = 500  # in one piece, as thickening a long scribble takes far more than linear time
_TIP = THICKNESS / 10  # taken off a sharp corner, which the piece's thickness still covers


def as_pieces(lines: Iterable[Line]) -> list[Line]:
    """Lines that meet end to end become one, and part again only where they must."""
    once = shapely.MultiLineString(sorted({either_way(line) for line in lines}))
    merged = [tuple((x, y) for x, y in line.coords) for line in shapely.get_parts(shapely.line_merge(once))]
    return list(dict.fromkeys(either_way(piece) for line in merged for piece in _faithful_parts(line)))


def drawing(line: Line) -> Drawing:
    return Drawing("line", (np.array(line),), THICKNESS)


def is_faithful(piece: Line, original: Line) -> bool:
    """Whether the piece, once thickened, covers all of the original line and strays nowhere from it."""
    if len(piece) <= 2:
        return piece == original
    if _sharp_turns(piece):
        return False
    middle, band = shapely.LineString(original), drawing(piece).shape().core
    shapely.prepare(middle)
    return (
        band.is_valid
        and band.buffer(LENGTH, join_style="mitre").covers(middle)
        and bool(shapely.dwithin(middle, shapely.points(shapely.get_coordinates(band)), FARTHEST_OUT).all())
    )


def _faithful_parts(line: Line) -> Iterator[Line]:
    if len(line) <= MOST_POINTS and is_faithful(piece := _blunted(line), line):
        yield piece
        return
    turns = [index for index in _sharp_turns(line) if index] or [len(line) // 2]
    parting = turns[len(turns) // 2]
    yield from _faithful_parts(line[: parting + 1])
    yield from _faithful_parts(line[parting:])


def _blunted(line: Line) -> Line:
    """With the tip off each sharp corner, where a mitre would stick far out."""

    def towards(corner: Point, neighbour: Point) -> Point:
        return part((corner, neighbour), (0, min(_TIP / math.dist(corner, neighbour), 1 / 3)))[1]

    sharp, points = set(_sharp_turns(line)), []
    for index, point in enumerate(line[:-1]):
        points += (
            [towards(point, line[index - 1 if index else -2]), towards(point, line[index + 1])]
            if index in sharp
            else [point]
        )
    return without_repeats([*points, points[0] if line[0] == line[-1] else line[-1]])


def _is_sharp(before: Point, corner: Point, after: Point) -> bool:
    turn = cmath.phase((complex(*after) - complex(*corner)) / (complex(*corner) - complex(*before)))
    return abs(turn) > SHARPEST


def _sharp_turns(line: Line) -> list[int]:
    """A ring also turns at its start."""
    at_start = [0] if line[0] == line[-1] and _is_sharp(line[-2], *line[:2]) else []
    return at_start + [index for index in range(1, len(line) - 1) if _is_sharp(*line[index - 1 : index + 2])]
