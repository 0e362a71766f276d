"""One door for each doorway, where a map draws it twice, draws its frame too, or outlines it with several portals."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import shapely

from skirmish.geometry.shapes import Point
from skirmish.importing.lines import REACH, THICKNESS, Door, Line, Segment, alongside, length, part, rounded
from skirmish.importing.neighbours import pairs_within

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
            return rounded(point.real, point.imag)

        middle = at(first, (left + right) / 2), at(last, (left + right) / 2)
        outline = at(first, left), at(last, left), at(last, right), at(first, right), at(first, left)
        return cls(middle, float(right - left), outline)


def joined_doors(portals: list[Door], square: float) -> tuple[list[Door], int]:
    """The doors, and how many of them were several portals. Such a door blocks all that its portals did."""
    if not portals:
        return [], 0
    segments = [(portal.line[0], portal.line[1]) for portal in portals]
    links = list(_side_by_side(segments, square))
    links += list(_outlines(segments, square, {index for link in links for index in link}))
    groups = defaultdict(list)
    for portal, first in zip(portals, _firsts(len(portals), links), strict=True):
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


def _side_by_side(segments: list[Segment], square: float) -> Iterator[Link]:
    """The leaves of a double door may overlap a little, and are still two doors."""
    shapes, apart = np.asarray(shapely.linestrings(segments)), _SIDE_BY_SIDE * square
    for one, other in pairs_within(apart, shapes, shapes).T.tolist():
        span = one != other and alongside(segments[one], segments[other], apart)
        if span and length(part(segments[other], span)) > length(segments[other]) / 2:
            yield one, other


def _outlines(segments: list[Segment], square: float, linked: set[int]) -> Iterator[Link]:
    """Portals that run end to end round something thin. Ends that nearly meet count as one corner."""
    ends = [end for segment in segments for end in segment]
    tips = np.asarray(shapely.points(ends))
    corners = [ends[first] for first in _firsts(len(ends), pairs_within(REACH * square, tips, tips).T.tolist())]
    between = [frozenset(corners[2 * index : 2 * index + 2]) for index in range(len(segments))]
    sides = {pair: index for index, pair in enumerate(between) if len(pair) == 2}
    lines = [shapely.LineString(np.array(sorted(pair))) for pair in (*sides, *_open_sides(sides, _THICKEST * square))]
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


def _open_sides(sides: Collection[Side], longest: float) -> list[Side]:
    """Arkenforge leaves out the last side of an outline. It would join two loose ends of one run of portals."""
    meeting = Counter(corner for side in sides for corner in side)
    number = {corner: index for index, corner in enumerate(meeting)}
    run = _firsts(len(number), ([number[corner] for corner in side] for side in sides))
    loose = [corner for corner, count in meeting.items() if count == 1]
    tips = np.array([shapely.Point(corner) for corner in loose], dtype=object)
    near = [(loose[one], loose[other]) for one, other in pairs_within(longest, tips, tips).T.tolist() if one < other]
    return [side for a, b in near if run[number[a]] == run[number[b]] and (side := frozenset((a, b))) not in sides]


def _firsts(count: int, links: Iterable[Sequence[int]]) -> list[int]:
    """For each of so many things, the first that it is linked to, directly or through others."""
    earlier = list(range(count))

    def first(index: int) -> int:
        while earlier[index] != index:
            earlier[index] = earlier[earlier[index]]
            index = earlier[index]
        return index

    for link in links:
        low, high = sorted(map(first, link))
        earlier[high] = low
    return [first(index) for index in range(count)]
