"""What one eye sees on a table with heights, a column at a time, for the words and the picture of a ruling."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from skirmish.geometry.arrays import Floats, distinct, members, towards
from skirmish.geometry.sight.nearby import things_along
from skirmish.geometry.sight.pairs import Pairs
from skirmish.geometry.sight.search import standing
from skirmish.geometry.sight.slices import Cut, Slopes
from skirmish.geometry.sight.tubes import Bundle, Tubes
from skirmish.geometry.tolerances import LENGTH

NO_THING = -1


class Band(NamedTuple):
    """Lines from the eye between two slopes. They reach the body, unless a `thing` or its woods stop them first."""

    low: float
    high: float
    passes: bool
    thing: int


class Column(NamedTuple):
    """`bands` are the lines to the body, from the lowest up. `blocks` are (thing, near, far, bottom, top)."""

    angle: float
    body: tuple[float, float] | None
    bands: list[Band]
    blocks: list[tuple[int, float, float, float, float]]


def columns(pairs: Pairs, angles: Floats, beside: float, limit: float) -> list[Column]:
    """For a single pair. Things are found up to so far `beside` the target."""
    wider = replace(pairs, targets=replace(pairs.targets, core=pairs.targets.core.grown(beside)))
    outlines, only = standing(wider, *distinct(*things_along(wider, False)), False), np.zeros(len(angles), np.intp)
    hits, cut = Bundle.of(pairs, False, outlines, Tubes.lines(only, pairs.eye[only], towards(angles))).middle()
    body, blocks = cut.slices.body, cut.blocks
    found = [
        Column(angle, (near, far) if hit else None, [], [])
        for angle, hit, near, far in zip(angles.tolist(), hits, body.near.tolist(), body.far.tolist(), strict=True)
    ]
    for column, *block in zip(
        *(it.tolist() for it in (blocks.slice, blocks.thing, blocks.near, blocks.far, blocks.bottom, blocks.top)),
        strict=True,
    ):
        found[column].blocks.append(tuple(block))
    for column, band in _bands(cut, limit):
        bands = found[column].bands
        if bands and bands[-1][2:] == band[2:]:
            bands[-1] = bands[-1]._replace(high=band.high)
        elif hits[column]:
            bands.append(band)
    return found


def _bands(cut: Cut, limit: float) -> list[tuple[int, Band]]:
    """Between the lines through two corners, solids treat all lines alike. More are tried, for the woods."""
    lines = cut.resting_lines()
    order = np.lexsort((lines.slope, lines.slice))
    owner, slope = lines.slice[order], lines.slope[order]
    rows = np.flatnonzero((np.diff(owner) == 0) & (np.diff(slope) > LENGTH))
    edges = np.linspace(slope[rows], slope[rows + 1], 9, axis=1)
    owner, low, high = owner[rows].repeat(8), edges[:, :-1].ravel(), edges[:, 1:].ravel()
    start = cut.slices.start[owner]
    lines = Slopes(owner, start.near, start.top, (low + high) / 2)

    line, row = members(cut.blocks.slice, owner, len(cut.slices))
    (enter, leave), (first, last) = lines[line].inside(cut.blocks[row]), cut.slices.judged(lines)
    met = np.flatnonzero(np.maximum(enter, first[line]) <= np.minimum(leave, last[line]))
    met = met[np.lexsort((-enter[met], cut.blocks.is_solid[row[met]]))]  # so that the nearest solid is written last
    thing, passes = np.full(len(owner), NO_THING), cut.woods_on(lines) < limit
    thing[line[met]] = cut.blocks.thing[row[met]]
    bands = map(Band, low.tolist(), high.tolist(), passes.tolist(), np.where(passes, NO_THING, thing).tolist())
    return list(zip(owner.tolist(), bands, strict=True))
