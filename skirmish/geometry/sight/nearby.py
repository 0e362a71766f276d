"""Finding the few things that each pair's lines can meet, without trying them all."""

from typing import Literal, NamedTuple

import numpy as np

from skirmish.geometry.arrays import Floats, Ints, Points, Rows, half_angle, renumbered, runs
from skirmish.geometry.sight.outlines import Outlines
from skirmish.geometry.sight.pairs import Pairs
from skirmish.geometry.tolerances import ANGLE, TOUCH

TURN = 2 * np.pi


class Sectors(Rows):
    """Angles seen from numbered eyes: from `first`, counter-clockwise through `width`."""

    eye: Ints
    first: Floats
    width: Floats

    @classmethod
    def spanned_by(cls, outlines: Outlines, eye: Ints, at: Points) -> "Sectors":
        """How each outline looks from its eye. Half a circle spans as much as the whole."""
        a, b = outlines.a - at, outlines.b - at
        half, turn = half_angle(np.abs(outlines.radius), np.abs(a)), np.angle(a * b.conj())
        return cls(eye, np.angle(np.where(turn < 0, a, b)) - half, np.abs(turn) + 2 * half)

    def overlaps(self, other: "Sectors") -> tuple[Ints, Ints]:
        """The rows of the two that share an eye and an angle: one starts inside the other. Some come twice."""
        mine, theirs = self._laid_out(), other._laid_out()
        my_row, their_row = _starting_inside(mine, theirs, "left")
        more_of_theirs, more_of_mine = _starting_inside(theirs, mine, "right")
        return np.concatenate([my_row, more_of_mine]), np.concatenate([their_row, more_of_theirs])

    def _laid_out(self) -> "_Spans":
        """Every eye's angles on one line, in order. A sector that runs past a full turn is there twice."""
        first = self.first - TURN * np.floor(self.first / TURN)
        again = np.flatnonzero(first + self.width + ANGLE > TURN)
        row = np.concatenate([np.arange(len(self)), again])
        start = self.eye[row] * (4 * TURN) + np.concatenate([first, first[again] - TURN])
        order = start.argsort()
        row, start = row[order], start[order]
        return _Spans(row, start, start + (self.width + ANGLE)[row])


class _Spans(NamedTuple):
    row: Ints
    start: Floats
    stop: Floats


def _starting_inside(outer: _Spans, inner: _Spans, side: Literal["left", "right"]) -> tuple[Ints, Ints]:
    span, place = runs(inner.start.searchsorted(outer.start, side), inner.start.searchsorted(outer.stop))
    return outer.row[span], inner.row[place]


def things_along(pairs: Pairs, from_base: bool = True) -> tuple[Ints, Ints]:
    """Each pair with the things in play that come near the strip from footprint to footprint; some twice."""
    obstacles, sources = pairs.obstacles, pairs.sources.footprint
    used, eye = renumbered(pairs.source, len(pairs.sources))
    # A thing meets the strip only if, grown by the source's reach, it meets the view from the eye.
    offset = (obstacles.centre - sources.centre[used, None]).ravel()
    radius = (obstacles.reach + sources.reach[used, None] * from_base).ravel() + TOUCH
    half = half_angle(radius, np.abs(offset))
    things = Sectors(np.arange(len(used)).repeat(len(obstacles)), np.angle(offset) - half, 2 * half)
    first, last = pairs.view()
    pair, seen = Sectors(eye, first, last - first).overlaps(things)

    far = np.abs(pairs.aim - pairs.eye) + pairs.targets.footprint.reach[pairs.target]
    near = np.flatnonzero((np.abs(offset) - radius)[seen] <= far[pair])
    pair, thing = pair[near], seen[near] % max(len(obstacles), 1)
    in_play = pairs.in_play(pair, thing)
    return pair[in_play], thing[in_play]
