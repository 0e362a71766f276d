"""A map's doors: one for each doorway, however many portals draw it, with no wall under it to keep it shut."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple, Self

import numpy as np
import shapely

from skirmish.geometry.shapes import Point
from skirmish.importers.walls import (
    REACH,
    ROUNDING,
    THICKNESS,
    Door,
    FloorPlan,
    Line,
    Segment,
    Span,
    chain_segments,
    cut_part,
    find_alongside,
    find_pairs_within,
    length,
    round_point,
)

# In squares. Nobody could stand between two portals that are so close, or inside an outline that is so thin.
_SIDE_BY_SIDE, _THICKEST = 0.25, 0.5
_WAYS = 20  # in which a slab is tried

Link = tuple[int, int]
Side = frozenset[Point]


class Slab(NamedTuple):
    """The narrowest rectangle round some segments that lies along one of them."""

    middle: Segment
    width: float
    outline: Line

    @classmethod
    def around(cls, segments: Sequence[Line]) -> Self:
        ends = np.array([[complex(*point) for point in segment] for segment in segments])
        ways = np.array(sorted(ends[:, 1] - ends[:, 0], key=abs)[-_WAYS:])
        way = min(ways / abs(ways), key=lambda way: np.ptp((ends / way).imag))
        (first, last), (left, right) = ((it.min(), it.max()) for it in ((ends / way).real, (ends / way).imag))

        def at(along: float, across: float) -> Point:
            point = complex(along, across) * complex(way)
            return round_point(point.real, point.imag)

        middle = at(first, (left + right) / 2), at(last, (left + right) / 2)
        outline = at(first, left), at(last, left), at(last, right), at(first, right), at(first, left)
        return cls(middle, float(right - left), outline)


def join_doors(portals: list[Door], square: float) -> tuple[list[Door], int]:
    """Returns one door for each doorway, and how many were several portals. Such a door blocks all that they did."""
    if not portals:
        return [], 0
    segments = [(portal.line[0], portal.line[1]) for portal in portals]
    links = list(_link_side_by_side(segments, square))
    links += list(_link_outlines(segments, square, {index for link in links for index in link}))
    groups = defaultdict(list)
    for portal, first in zip(portals, _union_find(len(portals), links), strict=True):
        groups[first].append(portal)
    doors, joined = [], 0
    for group in groups.values():
        if group[1:] and (slab := Slab.around([portal.line for portal in group])).width <= _THICKEST * square:
            line = slab.outline if slab.width > THICKNESS else slab.middle
            doors.append(Door(line, any(portal.closed for portal in group)))
            joined += 1
        else:
            doors += group
    return doors, joined


def _link_side_by_side(segments: list[Segment], square: float) -> Iterator[Link]:
    """Yields the portals that are one door drawn twice. A double door's leaves may overlap a little, and are two."""
    shapes, apart = np.asarray(shapely.linestrings(segments)), _SIDE_BY_SIDE * square
    for one, other in find_pairs_within(apart, shapes, shapes).T.tolist():
        span = one != other and find_alongside(segments[one], segments[other], apart)
        if span and length(cut_part(segments[other], span)) > length(segments[other]) / 2:
            yield one, other


def _link_outlines(segments: list[Segment], square: float, linked: set[int]) -> Iterator[Link]:
    """Yields the portals that run end to end round something thin. Ends that nearly meet count as one corner."""
    ends = [end for segment in segments for end in segment]
    tips = np.asarray(shapely.points(ends))
    near = find_pairs_within(REACH * square, tips, tips).T.tolist()
    corners = [ends[first] for first in _union_find(len(ends), near)]
    between = [frozenset(corners[2 * index : 2 * index + 2]) for index in range(len(segments))]
    sides = {pair: index for index, pair in enumerate(between) if len(pair) == 2}
    missing = _find_missing_sides(sides, _THICKEST * square)
    lines = [shapely.LineString(np.array(sorted(pair))) for pair in (*sides, *missing)]
    for face in shapely.get_parts(shapely.polygonize(lines)):
        ring = [sides[side] for pair in pairwise(face.exterior.coords) if (side := frozenset(pair)) in sides]
        drawn = [segments[index] for index in ring]
        goes_round = sum(map(length, drawn)) > face.exterior.length * 2 / 3
        if goes_round and Slab.around(drawn).width <= _THICKEST * square:
            yield from pairwise(ring)
            linked.update(ring)
    # The end of a very thin door is so short that it lies within one corner.
    door_at = {corner: index for index in sorted(linked) for corner in between[index]}
    for index, (corner, *other) in enumerate(between):
        if not other and corner in door_at:
            yield index, door_at[corner]


def _find_missing_sides(sides: Collection[Side], longest: float) -> list[Side]:
    """Returns the sides that would join two loose ends of one run. Arkenforge leaves out an outline's last side."""
    meeting = Counter(corner for side in sides for corner in side)
    number = {corner: index for index, corner in enumerate(meeting)}
    run = _union_find(len(number), ([number[corner] for corner in side] for side in sides))
    loose = [corner for corner, count in meeting.items() if count == 1]
    tips = np.array([shapely.Point(corner) for corner in loose], dtype=object)
    pairs = find_pairs_within(longest, tips, tips).T.tolist()
    near = [(loose[one], loose[other]) for one, other in pairs if one < other]
    return [side for a, b in near if run[number[a]] == run[number[b]] and (side := frozenset((a, b))) not in sides]


def _union_find(count: int, links: Iterable[Sequence[int]]) -> list[int]:
    """Returns, for each of so many things, the first that it is linked to, directly or through others."""
    earlier = list(range(count))

    def find_root(index: int) -> int:
        while earlier[index] != index:
            earlier[index] = earlier[earlier[index]]
            index = earlier[index]
        return index

    for link in links:
        low, high = sorted(map(find_root, link))
        earlier[high] = low
    return [find_root(index) for index in range(count)]


def cut_doorways(plan: FloorPlan, reach: float) -> tuple[FloorPlan, int]:
    """Returns the plan with no wall under a door, and how many had one. A cut leaves its ends within `reach` of it."""
    segments = [segment for line in plan.walls + plan.objects for segment in pairwise(line)]
    if not (segments and plan.doors):
        return plan, 0
    doors = np.array([(shapely.Polygon if it.is_thick else shapely.LineString)(it.line) for it in plan.doors])
    near = defaultdict(list)
    for door, segment in find_pairs_within(reach, doors, np.asarray(shapely.linestrings(segments))).T.tolist():
        near[door].append(segments[segment])
    under = [_find_stretches_under(plan.doors[door], walls, reach) for door, walls in near.items()]
    covered: defaultdict[Segment, list[Span]] = defaultdict(list)
    for spans in under:
        for segment, span in spans.items():
            covered[segment].append(span)

    def cut(lines: list[Line]) -> Iterator[Line]:
        for line in lines:
            parts = (_subtract_spans(it, covered[it]) if it in covered else [it] for it in pairwise(line))
            yield from chain_segments(chain.from_iterable(parts))

    return FloorPlan(list(cut(plan.walls)), list(cut(plan.objects)), plan.doors), sum(map(bool, under))


def _find_stretches_under(door: Door, walls: list[Segment], reach: float) -> dict[Segment, Span]:
    """Returns the stretches that overlap the door; and those that just miss too, if they shut most of the doorway."""
    middle, width, _ = Slab.around(list(pairwise(door.line)))

    def within(miss: float) -> dict[Segment, Span]:
        spans = {wall: find_alongside(middle, wall, width / 2 + miss) for wall in walls}
        return {wall: span for wall, span in spans.items() if span and (span[1] - span[0]) * length(wall) > THICKNESS}

    beside = within(reach - ROUNDING)
    shut = sum(length(cut_part(wall, span)) for wall, span in beside.items())
    return beside if shut > length(middle) / 2 else within(THICKNESS)


def _subtract_spans(wall: Segment, covered: list[Span]) -> Iterator[Segment]:
    reached = 0.0
    for first, last in [*sorted(covered), (1.0, 1.0)]:
        if first > reached:
            yield cut_part(wall, (reached, first))
        reached = max(reached, last)
