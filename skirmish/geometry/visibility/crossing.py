"""Whether a thing is across the view: whether any line from core to core runs through it between the two ends.

Apart from what is inside the two footprints, those lines fill the four-sided strip between the cores' outer tangents.
"""

from typing import NamedTuple

import numpy as np
import shapely

from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows, mark_rows, towards, unit
from skirmish.geometry.shapes import gap
from skirmish.geometry.tolerances import CLEAR, NOTHING
from skirmish.geometry.visibility.culling import find_outlines_in_lane
from skirmish.geometry.visibility.obstacles import Footprints, Outlines, Pairs

JUST_BEFORE = 0.1  # inches, which is inside most of what a target hugs


class Strips(Rows):
    """Counter-clockwise: the source's right, the target's right, the target's left and the source's left."""

    corners: Points  # four for each

    @classmethod
    def between(cls, source: Footprints, target: Footprints) -> "Strips":
        """Returns the strip between each source and its target, which must be apart."""
        run = target.centre - source.centre
        corners = np.empty((len(run), 4), complex)
        is_angular = (source.sides | target.sides) != 0
        for rows in (np.flatnonzero(~is_angular), np.flatnonzero(is_angular)):  # apart, as round ones are quicker
            if len(rows):
                corners[rows] = _find_tangents(source[rows], target[rows], unit(run[rows]))
        return cls(corners)

    def share_at(self, strip: Ints, points: Points) -> Floats:
        """Returns how far each point is from its strip's source to its target, if those two ends are parallel."""
        start, right, left, _ = self.corners[strip].T
        turn = (left - right).conj()
        share: Floats = ((points - start) * turn).imag / (((right - start) * turn).imag + NOTHING)
        return share

    def clip(self, strip: Ints, a: Points, b: Points) -> tuple[Floats, Floats]:
        """Returns from what share of its way to what share each line from `a` to `b` is inside its strip."""
        first, last, run = np.zeros(len(a)), np.ones(len(a)), b - a
        for start, side in zip(self.corners.T, (np.roll(self.corners, -1, axis=1) - self.corners).T, strict=True):
            turn = side.conj()[strip]
            way = (run * turn).imag + NOTHING
            share = ((start[strip] - a) * turn).imag / way
            first, last = np.maximum(first, share * (way > 0)), np.minimum(last, np.where(way > 0, 1, share))
        return first, last


def _find_tangents(source: Footprints, target: Footprints, ahead: Points) -> Points:
    """Returns where the two outer tangents touch each. Each corner of a core counts as a circle."""
    starts, near, ends, far = source.corners(), source.radius, target.corners(), target.radius
    run = (ends[:, None, :] - starts[:, :, None]) * ahead.conj()[:, None, None]
    bearing, lean = np.angle(run), np.arcsin(np.clip((far - near)[:, None, None] / np.abs(run), -1, 1))
    rows, found = np.arange(len(run)), []
    for side in (-1, 1):
        turns = side * bearing + lean
        start = turns.max(axis=2).argmin(axis=1)
        end = turns[rows, start].argmax(axis=1)
        outward = 1j * side * ahead * towards(side * turns[rows, start, end])
        found += [starts[rows, start] + near * outward, ends[rows, end] + far * outward][::-side]
    return np.column_stack(found)


class Across(NamedTuple):
    """`sure` and `unsure` have a row for each couple. `points` are in the things and the strips, and in neither end."""

    sure: Bools
    unsure: Bools
    couple: Ints
    points: Points
    strips: Strips


def find_crossings(pairs: Pairs, thing: Ints, from_base: bool) -> Across:
    """Returns whether each pair's thing is across the view from above. Close ends, and a few circles, stay unsure."""
    obstacles, (source, target), (start, core) = pairs.obstacles, pairs.footprints, pairs.cores
    apart = gap(pairs.sources.shape[pairs.source], pairs.targets.shape[pairs.target]) > CLEAR

    # If no outline crosses a strip, the thing is all over it or nowhere on it. Cover is likeliest near the target.
    ahead = unit(target.centre - source.centre)
    leave, meet = pairs.between(source.centre, ahead)
    shapes, angular = obstacles.shapes[thing], obstacles.shapes.radius[thing] == 0
    shapely.prepare(obstacles.shapes.core)
    tried = source.centre + ahead * np.maximum((leave + meet) / 2, meet - JUST_BEFORE)
    inside = np.abs(tried - shapes.hub) < shapes.radius - CLEAR / 10
    inside[angular] = shapely.contains_xy(shapes.core[angular], tried.real[angular], tried.imag[angular])
    found = [(held := np.flatnonzero(inside & apart), tried[held])]

    rows = np.flatnonzero(apart if pairs.towers else apart & ~inside)  # with heights, one point may not be enough
    corners = np.zeros((len(pairs), 4), complex)
    corners[rows] = Strips.between((start if from_base else start.grow(-np.inf))[rows], core[rows]).corners
    strips, unsure = Strips(corners), ~apart
    in_lane = find_outlines_in_lane(pairs, rows, thing[rows], from_base)
    radius = in_lane.outlines.radius
    edges, circles = in_lane[radius == 0], in_lane[radius > 0]
    found.append(_find_on_edges(edges.owner, edges.outlines, strips, source, target))
    if len(circles):
        met, points = _find_in_circles(circles.owner, circles.outlines, strips, target)
        in_source, in_target = source[met].holds(points), target[met].holds(points)
        found.append((met[clear := ~(in_source | in_target)], points[clear]))
        unsure[met[in_source | (target.radius[met] == 0)]] = True
    couple, points = (np.concatenate(it) for it in zip(*found, strict=True))
    sure = mark_rows(couple, len(pairs))
    return Across(sure, unsure & ~sure, couple, points, strips)


def _find_on_edges(
    couple: Ints, edges: Outlines, strips: Strips, source: Footprints, target: Footprints
) -> tuple[Ints, Points]:
    """Returns points of the edges that are across the view. For one from end to end, that is its middle."""
    first, last = strips.clip(couple, edges.a, edges.b)
    rows = np.flatnonzero(first < last)
    couple, edges, first, last = couple[rows], edges[rows], first[rows], last[rows]
    ends, run = (source[couple], target[couple]), edges.b - edges.a
    a, b = edges.a + run * first, edges.a + run * last
    (a_in_source, b_in_source), (a_in_target, b_in_target) = ((end.holds(a), end.holds(b)) for end in ends)
    clear_a, clear_b = ~(a_in_source | a_in_target), ~(b_in_source | b_in_target)
    rows = np.flatnonzero((a_in_source & b_in_target) | (a_in_target & b_in_source))
    way = unit(b - a)[rows] * np.where(a_in_source[rows], 1, -1)
    between = a[rows] + way * (ends[0][rows].chord(a[rows], way).leave + ends[1][rows].chord(a[rows], way).enter) / 2
    return np.concatenate([couple[clear_a], couple[clear_b], couple[rows]]), np.concatenate(
        [a[clear_a], b[clear_b], between]
    )


def _find_in_circles(couple: Ints, circles: Outlines, strips: Strips, target: Footprints) -> tuple[Ints, Points]:
    """Returns points of the circles that are in the strips: the farthest from the target, and each side's ends."""
    corners, centre = strips.corners[couple], circles.a
    farthest = centre + circles.radius * unit(centre - target.centre[couple])
    first, last = strips.clip(couple, farthest, farthest)
    found = [(couple[first < last], farthest[first < last])]
    for corner in range(4):
        start, run = corners[:, corner], corners[:, (corner + 1) % 4] - corners[:, corner]
        local = (centre - start) * unit(run).conj()
        half = np.sqrt(np.maximum(circles.radius**2 - local.imag**2, 0))
        enter, leave = np.maximum(local.real - half, 0), np.minimum(local.real + half, np.abs(run))
        found += [(couple[enter < leave], (start + unit(run) * it)[enter < leave]) for it in (enter, leave)]
    return np.concatenate([it[0] for it in found]), np.concatenate([it[1] for it in found])
