"""Closing the joints that a map's maker meant to meet.

A joint is closed by a short bridge from a line's end. Nothing is moved, so closing one never opens another.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from skirmish.geometry.shapes import Point
from skirmish.geometry.tolerances import LENGTH
from skirmish.importing.bands import is_faithful
from skirmish.importing.lines import PLACES, ROUNDING, THICKNESS, Door, FloorPlan, Segment, rounded
from skirmish.importing.neighbours import Shapes, pairs_within


class End(NamedTuple):
    """`line` counts through the plan's lines, and `segment` through all of their segments."""

    point: Point
    line: int
    segment: int


def with_joints_closed(plan: FloorPlan, board: Point, reach: float) -> tuple[FloorPlan, list[Segment]]:
    """The plan with a bridge over each miss of under `reach`, and those bridges."""
    walls, objects, doors = list(plan.walls), list(plan.objects), list(plan.doors)
    first_door = len(walls) + len(objects)
    bridges = list(_bridges(plan, reach)) if plan.lines else []
    for line, bridge in bridges:
        if line < len(plan.walls):
            walls.append(bridge)
        elif line < first_door:
            objects.append(bridge)
        elif wider := _widened(doors[line - first_door], bridge):
            doors[line - first_door] = wider
        else:
            walls.append(bridge)
    to_edge = list(_bridges_to_the_edge(FloorPlan(walls, objects, doors), board, reach))
    return FloorPlan(walls + to_edge, objects, doors), [bridge for _, bridge in bridges] + to_edge


def _bridges_to_the_edge(plan: FloorPlan, board: Point, reach: float) -> Iterator[Segment]:
    """A wall that stops just short of the board's edge, and meets nothing else there, was meant to reach it."""
    (width, depth), lines = board, shapely.STRtree([shapely.LineString(line) for line in plan.lines])
    for x, y in (wall[end] for wall in plan.walls if wall[0] != wall[-1] for end in (0, -1)):
        miss, edge = min((x, (0.0, y)), (y, (x, 0.0)), (width - x, (width, y)), (depth - y, (x, depth)))
        if 0 < miss < reach - LENGTH and len(lines.query(shapely.Point(x, y), "dwithin", ROUNDING)) == 1:
            yield (x, y), edge


def _widened(door: Door, bridge: Segment) -> Door | None:
    """A bridge of wall between double doors would be a post in the doorway when they are open."""
    if door.is_thick:
        return None
    start, end = bridge
    line = (end, *door.line) if start == door.line[0] else (*door.line, end)
    return Door(line, door.closed) if start in (door.line[0], door.line[-1]) and is_faithful(line, line) else None


def _bridges(plan: FloorPlan, reach: float) -> Iterator[tuple[int, Segment]]:
    """The narrowest misses come first, as closing one of them often closes a wider one beside it."""
    segments: list[Segment] = []
    ends: list[End] = []
    thick: dict[int, int] = {}  # for each side of a thick door, its line
    for index, line in enumerate(plan.lines):
        if line[0] != line[-1]:
            ends += [End(line[0], index, len(segments)), End(line[-1], index, len(segments) + len(line) - 2)]
        elif index >= len(plan.walls) + len(plan.objects):
            thick |= dict.fromkeys(range(len(segments), len(segments) + len(line) - 1), index)
        segments += pairwise(line)
    shapes = np.asarray(shapely.linestrings(segments))
    ends += _nearest_spots(thick, shapes, reach)
    if not ends:
        return
    tips = np.asarray(shapely.points([end.point for end in ends]))
    tip, segment = pairs_within(reach - LENGTH, tips, shapes)
    misses = np.round(shapely.distance(tips[tip], shapes[segment]), PLACES + 2)
    candidates = sorted(zip(misses.tolist(), tip.tolist(), segment.tolist(), strict=True))
    meets = _meetings(shapes, np.unique(segment))
    around: defaultdict[int, set[int]] = defaultdict(set)
    for _, index, other in candidates:
        around[index].add(other)
    joined: dict[int, set[int]] = {}
    for _, index, other in candidates:
        end = ends[index]
        if other not in joined.get(index, ()):
            joined[index] = _joined(end.segment, around[index], meets)
        if other not in joined[index]:
            meets[end.segment].add(other)
            meets[other].add(end.segment)
            yield end.line, (end.point, _landing(end.point, segments[other]))


def _nearest_spots(sides: dict[int, int], shapes: Shapes, reach: float) -> Iterator[End]:
    """A thick door has no ends, so it is joined from wherever it comes nearest to something else."""
    indices = np.array(list(sides), np.intp)
    near, others = pairs_within(reach, shapes[indices], shapes)
    for side, other in zip(indices[near].tolist(), others.tolist(), strict=True):
        if sides.get(other) != sides[side]:
            yield End(rounded(*shapely.shortest_line(shapes[side], shapes[other]).coords[0]), sides[side], side)


def _meetings(shapes: Shapes, wanted: NDArray[np.intp]) -> defaultdict[int, set[int]]:
    """For each wanted segment, the others that it meets. Its end may be a hair from their side, but not their end."""
    first, second = wanted[pairs_within(ROUNDING, shapes[wanted], shapes[wanted])]
    meet = shapely.intersects(shapes[first], shapes[second])
    sides = shapely.buffer(shapes[second[~meet]], ROUNDING, cap_style="flat")
    meet[~meet] = shapely.intersects(shapes[first[~meet]], sides)
    meets: defaultdict[int, set[int]] = defaultdict(set)
    for one, other in zip(first[meet].tolist(), second[meet].tolist(), strict=True):
        meets[one].add(other)
        meets[other].add(one)
    return meets


def _joined(start: int, around: set[int], meets: defaultdict[int, set[int]]) -> set[int]:
    """Those around an end that it is joined to on the spot. Being joined the long way round a room does not count."""
    found, waiting = {start}, [start]
    while waiting:
        more = (meets[waiting.pop()] & around) - found
        found |= more
        waiting += more
    return found


def _landing(point: Point, segment: Segment) -> Point:
    """The segment's nearest point; or its end if that is close by, as rounding could step off a flat end."""
    nearest = rounded(*shapely.shortest_line(shapely.Point(point), shapely.LineString(segment)).coords[1])
    corner = min(segment, key=lambda end: math.dist(end, nearest))
    return corner if math.dist(corner, nearest) < THICKNESS or nearest == point else nearest
