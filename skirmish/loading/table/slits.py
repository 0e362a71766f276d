"""Hairline gaps between blocking pieces."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from skirmish.geometry.overlaps import bounds
from skirmish.geometry.shapes import Disc, Patch, Point, Shape, shortest_line
from skirmish.geometry.tolerances import LENGTH, TOUCH
from skirmish.loading.table.outlines import Drawing
from skirmish.table.things import Piece

HAIRLINE = 0.05
SEAM = 2 * TOUCH  # a gap that the growth of both its sides closes
_NEIGHBOURS = 24  # larger pieces compared with each piece, so that a heap of thousands takes linear time

Crossing = tuple[Point, Point]


class Slit(NamedTuple):
    between: tuple[str, str]
    width: float
    spot: Point


def find_slits(blockers: Sequence[Piece], lines: Mapping[str, Drawing]) -> Iterator[Slit]:
    """At most one for each pair of pieces, and one for each line whose ends nearly meet."""
    pieces = sorted(blockers, key=lambda piece: math.dist(*np.reshape(bounds(piece.shape), (2, 2))))
    shapely.prepare([piece.shape.core for piece in pieces])
    boxes = shapely.STRtree([shapely.box(*bounds(piece.shape)) for piece in pieces])

    def first_open(between: tuple[str, str], crossings: Iterator[Crossing]) -> Iterator[Slit]:
        for start, end in crossings:
            width, middle = math.dist(start, end), Disc(((start[0] + end[0]) / 2, (start[1] + end[1]) / 2))
            plugs = (within(pieces[index].shape, middle, TOUCH) for index in boxes.query(middle.core))
            if SEAM < width < HAIRLINE - LENGTH and not any(plugs):
                yield Slit(between, width, middle.centre)
                return

    for index, piece in enumerate(pieces):
        if piece.id in lines and len(points := lines[piece.id].rings[0]) > 3:
            yield from first_open((piece.id, piece.id), iter([(tuple(points[0]), tuple(points[-1]))]))
        near = boxes.query(shapely.box(*np.add(bounds(piece.shape), np.array([-1, -1, 1, 1]) * HAIRLINE)))
        for other in (pieces[larger] for larger in np.sort(near[near > index])[:_NEIGHBOURS]):
            yield from first_open((piece.id, other.id), _crossings(piece.shape, other.shape))


def within(large: Shape, small: Shape, distance: float) -> bool:
    """Quicker than their gap, if the first is prepared."""
    return bool(shapely.dwithin(large.core, small.core, distance + large.radius + small.radius))


def _crossings(small: Shape, large: Shape) -> Iterator[Crossing]:
    """Where two shapes come near. Those that meet in one place may still leave a slit in another."""
    if not within(large, small, HAIRLINE):
        return
    if not within(large, small, SEAM):
        yield shortest_line(small, large)
    elif isinstance(small, Patch) and isinstance(large, Patch) and not (_is_convex(small) and _is_convex(large)):
        parts = shapely.get_parts(large.core.intersection(small.core.buffer(HAIRLINE, quad_segs=2)))
        yield from (shortest_line(small, Patch(part)) for part in parts if part.area)


def _is_convex(patch: Patch) -> bool:
    return math.isclose(patch.area, patch.core.convex_hull.area)
