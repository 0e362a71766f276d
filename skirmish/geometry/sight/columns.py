"""What one eye sees of a body on a table with heights, a column at a time, for the words and pictures of a ruling."""

import numpy as np

from skirmish.geometry.arrays import Bools, Floats, Ints, Rows, chain_ends, distinct, members, towards
from skirmish.geometry.sight.nearby import things_along
from skirmish.geometry.sight.pairs import Pairs
from skirmish.geometry.sight.search import standing
from skirmish.geometry.sight.slices import Cut, Slopes
from skirmish.geometry.sight.tubes import Bundle, Tubes
from skirmish.geometry.tolerances import LENGTH

NO_THING = -1
_IN_WOODS = 24  # bands between two corners, as the depth of woods changes there too


class Bands(Rows):
    """Each column's lines from the eye to the body, from the lowest up, between the slopes `low` and `high`.

    They pass, or else a `thing` stops them. They would meet the target between the heights `bottom` and `top`.
    """

    column: Ints
    low: Floats
    high: Floats
    bottom: Floats
    top: Floats
    passes: Bools
    thing: Ints


def bands(pairs: Pairs, angles: Floats, limit: float) -> Bands:
    """For a single pair, with a column at each of the angles."""
    outlines, only = standing(pairs, *distinct(*things_along(pairs, False)), False), np.zeros(len(angles), np.intp)
    hits, cut = Bundle.of(pairs, False, outlines, Tubes.lines(only, pairs.eye[only], towards(angles))).middle()
    column, low, high = _between_corners(cut, hits)
    passes, thing = _fates(cut, _lines(cut, column, (low + high) / 2), limit)
    first, last = chain_ends((np.diff(column) != 0) | (np.diff(thing) != 0) | (passes[1:] != passes[:-1]), len(column))
    column, low, high, target = column[first], low[first], high[last], cut.slices.target[column[first]]
    bottom, top = (
        np.clip(_lines(cut, column, slope).height_at(target.near.clip(LENGTH)), target.bottom, target.top)
        for slope in (low, high)
    )
    return Bands(column, low, high, bottom, top, passes[first], thing[first])


def _lines(cut: Cut, column: Ints, slope: Floats) -> Slopes:
    eye = cut.slices.start[column]
    return Slopes(column, eye.near, eye.top, slope)


def _between_corners(cut: Cut, hits: Bools) -> tuple[Ints, Floats, Floats]:
    """Solids treat all the lines between two corners alike."""
    lines = cut.resting_lines()
    lines = lines[np.lexsort((lines.slope, lines.slice))]
    rows = np.flatnonzero((np.diff(lines.slice) == 0) & (np.diff(lines.slope) > 0) & hits[lines.slice[1:]])
    parts = 1 if cut.blocks.is_solid.all() else _IN_WOODS
    edges = np.linspace(lines.slope[rows], lines.slope[rows + 1], parts + 1, axis=1)
    return lines.slice[rows].repeat(parts), edges[:, :-1].ravel(), edges[:, 1:].ravel()


def _fates(cut: Cut, lines: Slopes, limit: float) -> tuple[Bools, Ints]:
    """Whether each line passes, and if not, the nearest solid on it, or else its woods."""
    line, row = members(cut.blocks.slice, lines.slice, len(cut.slices))
    (enter, leave), (first, last) = lines[line].inside(cut.blocks[row]), cut.slices.judged(lines)
    met = np.flatnonzero(np.maximum(enter, first[line]) <= np.minimum(leave, last[line]))
    met = met[np.lexsort((-enter[met], cut.blocks.is_solid[row[met]]))]  # so that the one wanted is written last
    thing, passes = np.full(len(lines), NO_THING), cut.woods_on(lines) < limit
    thing[line[met]] = cut.blocks.thing[row[met]]
    return passes, np.where(passes, NO_THING, thing)
