"""Hairline gaps between blocking pieces."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from skirmish.geometry.shapes import Disc, Patch, Point, Shapes, shortest_line, within
from skirmish.geometry.tolerances import LENGTH, TOUCH
from skirmish.loading.table.outlines import Drawing
from skirmish.table.heights import shared_height
from skirmish.table.things import Piece

HAIRLINE = 0.05
SEAM = 2 * TOUCH  # a gap that the growth of both its sides closes
_EFFORT, _EFFORT_FOR_EACH = 100_000, 60  # allowed for a table, and for each piece on it
_COSTLY = 15  # the effort of comparing two outlines in full

Crossing = tuple[Point, Point]


class Slit(NamedTuple):
    between: tuple[str, str]
    width: float
    spot: Point


def find_slits(
    blockers: Sequence[Piece], lines: Mapping[str, Drawing], on_giving_up: Callable[[str], None] | None = None
) -> Iterator[Slit]:
    """At most one for each pair of pieces, and one for each line whose end nearly meets the rest of it.

    In a heap of hundreds each piece is near every other, so the search stops, and says at which piece.
    """
    search = _Search(blockers)
    for index, piece in enumerate(search.pieces):
        if search.effort > _EFFORT + _EFFORT_FOR_EACH * len(blockers):
            if on_giving_up:
                on_giving_up(piece.id)
            return
        if piece.id in lines:
            yield from search.first_open((piece.id, piece.id), _loose_ends(lines[piece.id]))
        yield from search.with_larger(index)


class _Search:
    """`pieces` run from small to large. `effort` counts the work so far, in boxes found."""

    def __init__(self, blockers: Sequence[Piece]) -> None:
        self.pieces = sorted(blockers, key=lambda piece: math.dist(*np.reshape(piece.shape.bounds, (2, 2))))
        self.shapes = shapes = Shapes.of([piece.shape for piece in self.pieces])
        self.sides, self.is_patch = shapes.bounds, ~shapes.is_round
        self.convex = np.isclose(shapely.area(shapes.core), shapely.area(shapely.convex_hull(shapes.core)), atol=0)
        self.boxes = shapely.STRtree(np.asarray(shapely.box(*self.sides.T)))
        self.effort = 0

    def with_larger(self, index: int) -> Iterator[Slit]:
        small = self.pieces[index]
        near = self.boxes.query(shapely.box(*self.sides[index] + np.array([-1, -1, 1, 1]) * HAIRLINE))
        self.effort += len(near)
        if not len(near := np.sort(near[near > index])):
            return
        near = near[within(self.shapes[near], small.shape, HAIRLINE)]
        near = near[np.array([shared_height(small, self.pieces[it]) > 0 for it in near], bool)]
        meeting = within(self.shapes[near], small.shape, SEAM)
        for large in (self.pieces[it] for it in near[~meeting]):
            yield from self.first_open((small.id, large.id), [shortest_line(small.shape, large.shape)])
        # Two that meet in one place may still leave a slit in another, unless both are convex.
        bent = near[meeting & self.is_patch[index] & self.is_patch[near] & ~(self.convex[index] & self.convex[near])]
        self.effort += _COSTLY * len(bent)
        halo = small.shape.core.buffer(HAIRLINE, quad_segs=2) if len(bent) else None
        for large in (self.pieces[it] for it in bent):
            parts = (Patch(part) for part in shapely.get_parts(large.shape.core.intersection(halo)) if part.area)
            yield from self.first_open((small.id, large.id), (shortest_line(small.shape, part) for part in parts))

    def first_open(self, between: tuple[str, str], crossings: Iterable[Crossing]) -> Iterator[Slit]:
        for start, end in crossings:
            width, middle = math.dist(start, end), Disc(((start[0] + end[0]) / 2, (start[1] + end[1]) / 2))
            if SEAM < width < HAIRLINE - LENGTH:
                plugs = self.boxes.query(middle.core)
                self.effort += _COSTLY + len(plugs)
                if not within(self.shapes[plugs], middle, TOUCH).any():
                    yield Slit(between, width, middle.centre)
                    return


def _loose_ends(line: Drawing) -> Iterator[Crossing]:
    """From one end of a line to the other, and from each end's stretch to the stretches that it does not adjoin."""
    points = line.rings[0]
    if len(points) < 4 or math.dist(points[0], points[-1]) <= LENGTH:
        return
    yield tuple(points[0]), tuple(points[-1])
    for ordered in (points, points[::-1]):
        end, rest = (replace(line, rings=(part,)).shape() for part in (ordered[:2], ordered[2:]))
        if end.area and rest.area:
            yield shortest_line(end, rest)
