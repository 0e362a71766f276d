"""All the room that a pair's lines take up, and whether a thing is across the view by reaching into it.

From above, the lines fill the four-sided strip between the cores' outer tangents. A share of the way along, they fill a
blend of the two ends. So between two heights they cover the convex hull of two such blends.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from skirmish.geometry import arrays
from skirmish.geometry.arrays import BATCH, Bools, Floats, Ints, Points, Rows
from skirmish.geometry.shapes import Shapes, gap, within
from skirmish.geometry.tolerances import AREA, CLEAR, LENGTH, NOTHING, START, TOUCH
from skirmish.geometry.visibility.culling import InLane, find_outlines_in_lane, find_things_along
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
                corners[rows] = _find_tangents(source[rows], target[rows], arrays.unit(run[rows]))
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
        outward = 1j * side * ahead * arrays.towards(side * turns[rows, start, end])
        found += [starts[rows, start] + near * outward, ends[rows, end] + far * outward][::-side]
    return np.column_stack(found)


class Across(NamedTuple):
    """`sure` and `unsure` have a row for each couple. `points` are in the things and the strips, and in neither end."""

    sure: Bools
    unsure: Bools
    couple: Ints
    points: Points
    strips: Strips


def judge_from_above(pairs: Pairs, thing: Ints, from_base: bool) -> Across:
    """Returns whether each pair's thing is across the view from above. Close ends, and a few circles, stay unsure."""
    obstacles, (source, target), (start, core) = pairs.obstacles, pairs.footprints, pairs.cores
    apart = gap(pairs.sources.shape[pairs.source], pairs.targets.shape[pairs.target]) > CLEAR

    # If no outline crosses a strip, the thing is all over it or nowhere on it. Cover is likeliest near the target.
    ahead = arrays.unit(target.centre - source.centre)
    leave, meet = pairs.find_judged(source.centre, ahead)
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
    found.append(_find_on_edges(in_lane[radius == 0], strips, source, target))
    if len(circles := in_lane[radius > 0]):
        met, points = _find_in_circles(circles.owner, circles.outlines, strips, target)
        in_source, in_target = source[met].holds(points), target[met].holds(points)
        found.append((met[clear := ~(in_source | in_target)], points[clear]))
        unsure[met[in_source | (target.radius[met] == 0)]] = True
    couple, points = (np.concatenate(it) for it in zip(*found, strict=True))
    sure = arrays.mark_rows(couple, len(pairs))
    return Across(sure, unsure & ~sure, couple, points, strips)


def _find_on_edges(in_lane: InLane, strips: Strips, source: Footprints, target: Footprints) -> tuple[Ints, Points]:
    """Returns points of the edges that are across the view. For one from end to end, that is its middle."""
    first, last = strips.clip(in_lane.owner, in_lane.outlines.a, in_lane.outlines.b)
    rows = np.flatnonzero(first < last)
    couple, edges, first, last = in_lane.owner[rows], in_lane.outlines[rows], first[rows], last[rows]
    ends, run = (source[couple], target[couple]), edges.b - edges.a
    a, b = edges.a + run * first, edges.a + run * last
    (a_in_source, b_in_source), (a_in_target, b_in_target) = ((end.holds(a), end.holds(b)) for end in ends)
    clear_a, clear_b = ~(a_in_source | a_in_target), ~(b_in_source | b_in_target)
    rows = np.flatnonzero((a_in_source & b_in_target) | (a_in_target & b_in_source))
    way = arrays.unit(b - a)[rows] * np.where(a_in_source[rows], 1, -1)
    between = a[rows] + way * (ends[0][rows].chord(a[rows], way).leave + ends[1][rows].chord(a[rows], way).enter) / 2
    points = np.concatenate([a[clear_a], b[clear_b], between])
    return np.concatenate([couple[clear_a], couple[clear_b], couple[rows]]), points


def _find_in_circles(couple: Ints, circles: Outlines, strips: Strips, target: Footprints) -> tuple[Ints, Points]:
    """Returns points of the circles that are in the strips: the farthest from the target, and each side's ends."""
    corners, centre = strips.corners[couple], circles.a
    farthest = centre + circles.radius * arrays.unit(centre - target.centre[couple])
    first, last = strips.clip(couple, farthest, farthest)
    found = [(couple[first < last], farthest[first < last])]
    for corner in range(4):
        start, run = corners[:, corner], corners[:, (corner + 1) % 4] - corners[:, corner]
        local = (centre - start) * arrays.unit(run).conj()
        half = np.sqrt(np.maximum(circles.radius**2 - local.imag**2, 0))
        enter, leave = np.maximum(local.real - half, 0), np.minimum(local.real + half, np.abs(run))
        found += [(couple[enter < leave], (start + arrays.unit(run) * it)[enter < leave]) for it in (enter, leave)]
    return np.concatenate([it[0] for it in found]), np.concatenate([it[1] for it in found])


Span = tuple[Floats, Floats]  # from bottom to top, or from one share of the way to another

SIDES = 128  # for a round base; they stay within a third of the leeway that the rules give
FARTHEST_ON = 10  # inches; any more would magnify the error of those sides beyond it
_WAYS = arrays.towards(np.linspace(0, 2 * np.pi, SIDES, endpoint=False))
_ROUGH_WAYS = _WAYS[::8]


def find_touched_in_space(pairs: Pairs, from_base: bool) -> tuple[Ints, Ints]:
    """Returns each pair and thing that some line meets. What the two stand on does not count for that alone."""
    pair, thing = find_things_along(pairs, from_base)
    each, (bottom, top) = pairs[pair], pairs.heights_of(pair, thing)
    first, last = _find_shares(*_find_heights(each, from_base, START, 0), (bottom - TOUCH, top + TOUCH))
    rows, found = np.flatnonzero(first <= last), [pair[:0]]
    for some in np.array_split(rows, 1 + len(rows) * SIDES // (4 * BATCH)):
        ground = _outline_volume(each[some], from_base, first[some], last[some], _WAYS)
        found.append(some[within(pairs.obstacles.shapes[thing[some]], Shapes.angular(ground), TOUCH)])
    return pair[np.concatenate(found)], thing[np.concatenate(found)]


def is_sealed_by_floor(pair: Pairs, things: Ints, from_base: bool) -> bool:
    """Returns whether these things surely stop all the lines of one pair, which has one end above the other.

    Level by level from each end in turn, it keeps the ground where a line could still be.
    """
    silhouettes = [(float(feet[0]), float(head[0])) for feet, head in _find_heights(pair, True, 0, 0)]
    ceiling, floor = min(head for _, head in silhouettes), max(feet for feet, _ in silhouettes)
    if ceiling > floor + LENGTH:
        return False
    things = things[pair.obstacles.is_solid(things)]
    shapes, (bottom, top) = pair.obstacles.shapes[things], pair.heights_of(0 * things, things)
    outlines = shapely.buffer(shapes.core, shapes.radius + TOUCH, quad_segs=SIDES // 4)
    levels = np.unique(np.clip([bottom, top], ceiling, floor)).tolist()
    for end, heights in zip(pair.cores, silhouettes, strict=True):
        left, before = shapely.Polygon(), heights[0]
        for level in sorted(levels, key=lambda it: abs(it - heights[0])):
            first, last = _find_shares(*_find_heights(pair, from_base, 0, 0), (level - LENGTH, level + LENGTH))
            ground = _outline_volume(pair, from_base, first, last, _WAYS)[0]
            onward = [abs(level - before) / (abs(before - it) + NOTHING) for it in heights]
            if not left.is_empty and max(onward) * end.reach[0] < FARTHEST_ON:
                ground &= _project_through(left, end.farthest(_WAYS)[0], onward)
            there = shapely.union_all(outlines[(bottom - LENGTH <= level) & (level <= top + LENGTH)])
            if (left := ground - there).is_empty:
                return True
            before = level
    return False


def _project_through(through: shapely.Geometry, origins: Points, onward: list[float]) -> shapely.Geometry:
    """Returns where lines from the origins through this ground can be, having gone so many times as far again."""
    corners = (shapely.get_coordinates(shapely.convex_hull(through)) @ np.array([1, 1j]))[:, None]
    return _make_polygons(np.ravel([corners + (corners - origins) * it for it in onward])[None])[0]  # type: ignore[no-any-return]


def is_across_in_space(pairs: Pairs, thing: Ints, from_base: bool, inset: float, from_above: Across) -> Bools:
    """Returns whether each pair's thing is across the view. Most are settled by what was found from above."""
    obstacles, span = pairs.obstacles, (pairs.obstacles.bottom[thing] + START, pairs.obstacles.top[thing] - START)
    first, last = _find_shares(*_find_heights(pairs, from_base, inset, inset), span)
    couple, (source, target) = from_above.couple, pairs.footprints
    share = from_above.strips.share_at(couple, from_above.points)
    even = ((source.radius > 0) & (target.radius > 0)) | (not from_base)  # only then are a strip's ends parallel
    sure = arrays.mark_rows(couple[even[couple] & (first[couple] < share) & (share < last[couple])], len(pairs))

    unsure = ~sure & (first < last)
    aside = np.flatnonzero(unsure & ~from_above.sure & ~from_above.unsure)
    unsure[aside] = _is_over_or_under_an_end(pairs[aside], thing[aside], from_base, inset)
    rows = np.flatnonzero(unsure)
    around = _blend_footprints(pairs[rows], from_base, first[rows], last[rows], _circumscribe(_ROUGH_WAYS))
    unsure[rows] = within(obstacles.shapes[thing[rows]], Shapes.angular(_make_polygons(np.hstack(around))), 0)
    for ways in (_ROUGH_WAYS, _WAYS):  # rough outlines are quick, and whatever they find is there
        if len(rows := np.flatnonzero(unsure & ~sure)):
            heights = span[0][rows], span[1][rows]
            sure[rows] = _runs_through_volume(pairs[rows], thing[rows], from_base, inset, heights, ways)
    return sure


def _is_over_or_under_an_end(pairs: Pairs, thing: Ints, from_base: bool, inset: float) -> Bools:
    """Returns whether each thing reaches into a footprint, above or below its model, where lines can pass."""
    shapes, bottom, top = pairs.obstacles.shapes[thing], pairs.obstacles.bottom[thing], pairs.obstacles.top[thing]
    found, others = np.zeros(len(pairs), bool), _find_heights(pairs, from_base, inset, inset)[::-1]
    for ends, rows, (low, high) in ((pairs.sources, pairs.source, others[0]), (pairs.targets, pairs.target, others[1])):
        beyond = (np.maximum(low, bottom) < ends.feet[rows]) | (np.minimum(high, top) > ends.top[rows])
        found[beyond] |= within(shapes[beyond], ends.shape[rows[beyond]].shrink(START), 0)
    return found


def _runs_through_volume(pairs: Pairs, thing: Ints, from_base: bool, inset: float, span: Span, ways: Points) -> Bools:
    """Returns whether each thing is in its pair's volume, tried by levels in which the same footprints do not count."""
    silhouettes = _find_heights(pairs, True, 0, 0)
    cuts = np.sort([*span, *(np.clip(it, *span) for heights in silhouettes for it in heights)], axis=0)
    shapes, found = pairs.obstacles.shapes[thing], np.zeros(len(pairs), bool)
    pieces = shapes.core.copy()
    is_round = shapes.is_round
    pieces[is_round] = shapely.buffer(pieces[is_round], shapes.radius[is_round], quad_segs=len(ways))
    for bottom, top in pairwise(cuts):
        first, last = _find_shares(*_find_heights(pairs, from_base, inset, inset), (bottom, top))
        if not len(rows := np.flatnonzero(~found & (first < last) & (top > bottom))):
            continue
        volume = _outline_volume(pairs[rows], from_base, first[rows], last[rows], ways)
        ground = shapely.intersection(volume, pieces[rows])
        rows, ground = rows[met := shapely.area(ground) > 0], ground[met]
        for ends, end in ((pairs.targets, pairs.target[rows]), (pairs.sources, pairs.source[rows])):
            level = (ends.feet[end] <= bottom[rows]) & (top[rows] <= ends.top[end])
            level &= shapely.distance(ground, ends.shape.core[end]) <= ends.shape.radius[end] + START
            used, place = arrays.renumber_rows(end[level], len(ends))
            outlines = _make_polygons(ends.footprint[used].grow(START / 2).farthest(_circumscribe(ways)))
            ground[level] = shapely.difference(ground[level], outlines[place])
        found[rows] = shapely.area(ground) > AREA
    return found


def _find_heights(pairs: Pairs, from_base: bool, above_feet: float, below_top: float) -> tuple[Span, Span]:
    """Returns the heights that lines start between, and those that they end between."""
    spans = []
    for ends, rows in ((pairs.sources, pairs.source), (pairs.targets, pairs.target)):
        feet, top = ends.feet[rows], ends.top[rows]
        spans.append((np.minimum(feet + above_feet, (feet + top) / 2), np.maximum(top - below_top, (feet + top) / 2)))
    eye = pairs.sources.top[pairs.source]
    return spans[0] if from_base else (eye, eye), spans[1]


def _find_shares(start: Span, end: Span, span: Span) -> Span:
    """Returns from what share of the way to what share the lines reach into these heights."""
    first, last = np.zeros(len(start[0])), np.ones(len(start[0]))
    for room, gain in ((span[1] - start[0], start[0] - end[0]), (start[1] - span[0], end[1] - start[1])):
        share = -room / (gain + NOTHING)
        first = np.where(gain >= 0, np.maximum(first, share), first)
        last = np.where(gain < 0, np.minimum(last, share), last)
    return first, last


def _outline_volume(pairs: Pairs, from_base: bool, first: Floats, last: Floats, ways: Points) -> NDArray[np.object_]:
    near, far = _blend_footprints(pairs, from_base, first, last, ways)
    return _make_polygons(np.where(((far - near) * ways.conj()).real > 0, far, near))


def _blend_footprints(pairs: Pairs, from_base: bool, first: Floats, last: Floats, ways: Points) -> list[Points]:
    source, target = pairs.cores
    starts, ends = source.farthest(ways) if from_base else source.centre[:, None], target.farthest(ways)
    return [starts + (ends - starts) * share[:, None] for share in (first, last)]


def _circumscribe(ways: Points) -> Points:
    """Returns the directions, long enough that a polygon with these corners holds the circle."""
    longer: Points = ways / np.cos(np.pi / len(ways))
    return longer


def _make_polygons(corners: Points) -> NDArray[np.object_]:
    """Returns each row's convex hull, as corners that repeat or stand in a line would make a polygon invalid."""
    return np.asarray(shapely.convex_hull(shapely.linestrings(arrays.as_pairs(corners))), object)
