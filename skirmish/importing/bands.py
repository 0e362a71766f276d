"""Dividing lines into pieces that keep their shape when a scenario thickens them.

A piece that covers its own middle line seals whatever that line sealed, at any angle to the next piece.
"""

import cmath
import math
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
import shapely

from skirmish.geometry.shapes import Point
from skirmish.geometry.tolerances import LENGTH
from skirmish.importing.lines import THICKNESS, Line, either_way
from skirmish.loading.table.outlines import Drawing

SHARPEST = math.radians(119)  # after a turn of 120°, a mitre's point is a whole thickness from the corner
MOST_POINTS = 500  # in one piece, as thickening a long scribble takes far more than linear time


def as_pieces(lines: Iterable[Line]) -> list[Line]:
    """Lines that meet end to end become one, and part again only where they must."""
    once = shapely.MultiLineString(sorted({either_way(line) for line in lines}))
    merged = [tuple((x, y) for x, y in line.coords) for line in shapely.get_parts(shapely.line_merge(once))]
    pieces = (piece for line in merged for run in _between_sharp_turns(line) for piece in _faithful_parts(run))
    return list(dict.fromkeys(map(either_way, pieces)))


def is_faithful(line: Line) -> bool:
    """Whether the thickened line covers all of the thin one, and strays nowhere from it."""
    if len(line) == 2:
        return True
    if len(line) > MOST_POINTS or _sharp_turns(line) or (line[0] == line[-1] and _is_sharp(line[-2], *line[:2])):
        return False
    middle, band = shapely.LineString(line), Drawing("line", (np.array(line),), THICKNESS).shape().core
    shapely.prepare(middle)
    return (
        band.is_valid
        and band.buffer(LENGTH, join_style="mitre").covers(middle)
        and bool(shapely.dwithin(middle, shapely.points(shapely.get_coordinates(band)), THICKNESS).all())
    )


def _is_sharp(before: Point, corner: Point, after: Point) -> bool:
    turn = cmath.phase((complex(*after) - complex(*corner)) / (complex(*corner) - complex(*before)))
    return abs(turn) > SHARPEST


def _sharp_turns(line: Line) -> list[int]:
    return [index for index in range(1, len(line) - 1) if _is_sharp(*line[index - 1 : index + 2])]


def _between_sharp_turns(line: Line) -> list[Line]:
    if (turns := _sharp_turns(line)) and line[0] == line[-1]:
        line = line[turns[0] :] + line[1 : turns[0] + 1]  # a ring may as well start where it has to part
        turns = _sharp_turns(line)
    return [line[first : last + 1] for first, last in pairwise([0, *turns, len(line) - 1])]


def _faithful_parts(line: Line) -> Iterator[Line]:
    if is_faithful(line):
        yield line
    else:
        yield from _faithful_parts(line[: len(line) // 2 + 1])
        yield from _faithful_parts(line[len(line) // 2 :])
