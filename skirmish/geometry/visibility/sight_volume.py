"""All the room that a pair's lines take up, on a table with heights, and what reaches into it.

A share of the way along, the lines fill a blend of the two ends. So between two heights they cover, as seen from
above, the convex hull of two such blends.
"""

import numpy as np
import shapely
from numpy.typing import NDArray

from skirmish.geometry.arrays import (
    BATCH,
    Bools,
    Floats,
    Ints,
    Points,
    list_distinct_pairs,
    mark_rows,
    renumber_rows,
    towards,
)
from skirmish.geometry.shapes import Shapes, within
from skirmish.geometry.tolerances import AREA, LENGTH, NOTHING, START, TOUCH
from skirmish.geometry.visibility.crossing import Across
from skirmish.geometry.visibility.culling import find_things_along
from skirmish.geometry.visibility.obstacles import Pairs

Span = tuple[Floats, Floats]  # from bottom to top, or from one share of the way to another

SIDES = 128  # for a round base; they stay within a third of the leeway that the rules give
FARTHEST_ON = 10  # inches; any more would magnify the error of those sides beyond it
_WAYS = towards(np.linspace(0, 2 * np.pi, SIDES, endpoint=False))
_ROUGH_WAYS = _WAYS[::8]


def find_touched_in_space(pairs: Pairs, from_base: bool) -> tuple[Ints, Ints]:
    """Returns each pair and thing that some line meets. What the two stand on does not count for that alone."""
    pair, thing = list_distinct_pairs(*find_things_along(pairs, from_base))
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
    sure = mark_rows(couple[even[couple] & (first[couple] < share) & (share < last[couple])], len(pairs))

    unsure = ~sure & (first < last)
    aside = np.flatnonzero(unsure & ~from_above.sure & ~from_above.unsure)
    unsure[aside] = _is_over_or_under_an_end(pairs[aside], thing[aside], from_base, inset)
    rows = np.flatnonzero(unsure)
    around = _blend_footprints(pairs[rows], from_base, first[rows], last[rows], _circumscribe(_ROUGH_WAYS))
    unsure[rows] = within(obstacles.shapes[thing[rows]], Shapes.angular(_make_polygons(np.hstack(around))), 0)
    for ways in (_ROUGH_WAYS, _WAYS):  # rough outlines are quick, and whatever they find is there
        if len(rows := np.flatnonzero(unsure & ~sure)):
            sure[rows] = _runs_through_volume(
                pairs[rows], thing[rows], from_base, inset, (span[0][rows], span[1][rows]), ways
            )
    return sure


def _is_over_or_under_an_end(pairs: Pairs, thing: Ints, from_base: bool, inset: float) -> Bools:
    """Returns whether each thing reaches into a footprint, above or below its model, where lines can pass."""
    shapes, bottom, top = pairs.obstacles.shapes[thing], pairs.obstacles.bottom[thing], pairs.obstacles.top[thing]
    found, others = np.zeros(len(pairs), bool), _find_heights(pairs, from_base, inset, inset)[::-1]
    for ends, rows, (low, high) in zip(
        (pairs.sources, pairs.targets), (pairs.source, pairs.target), others, strict=True
    ):
        beyond = (np.maximum(low, bottom) < ends.feet[rows]) | (np.minimum(high, top) > ends.top[rows])
        found[beyond] |= within(shapes[beyond], ends.shape[rows[beyond]].shrink(START), 0)
    return found


def _runs_through_volume(pairs: Pairs, thing: Ints, from_base: bool, inset: float, span: Span, ways: Points) -> Bools:
    """Returns whether each thing is in its pair's volume, tried by levels in which the same footprints do not count."""
    silhouettes = _find_heights(pairs, True, 0, 0)
    cuts = np.sort([*span, *(np.clip(it, *span) for heights in silhouettes for it in heights)], axis=0)
    shapes, found = pairs.obstacles.shapes[thing], np.zeros(len(pairs), bool)
    pieces = shapes.core.copy()
    pieces[shapes.is_round] = shapely.buffer(
        pieces[shapes.is_round], shapes.radius[shapes.is_round], quad_segs=len(ways)
    )
    for bottom, top in zip(cuts, cuts[1:], strict=False):  # noqa: RUF007
        first, last = _find_shares(*_find_heights(pairs, from_base, inset, inset), (bottom, top))
        if not len(rows := np.flatnonzero(~found & (first < last) & (top > bottom))):
            continue
        ground = shapely.intersection(
            _outline_volume(pairs[rows], from_base, first[rows], last[rows], ways), pieces[rows]
        )
        rows, ground = rows[met := shapely.area(ground) > 0], ground[met]
        for ends, end in ((pairs.targets, pairs.target[rows]), (pairs.sources, pairs.source[rows])):
            level = (ends.feet[end] <= bottom[rows]) & (top[rows] <= ends.top[end])
            level &= shapely.distance(ground, ends.shape.core[end]) <= ends.shape.radius[end] + START
            used, place = renumber_rows(end[level], len(ends))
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
    return np.asarray(shapely.convex_hull(shapely.linestrings(np.stack([corners.real, corners.imag], -1))), object)
