"""Taking out any wall that runs under a door, which could otherwise never be opened."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely

from skirmish.importing.lines import THICKNESS, Plan, Segment, Span, chained, part
from skirmish.importing.neighbours import pairs_within


def with_doorways_cut(plan: Plan) -> tuple[Plan, int]:
    """The plan, and how many doors had a wall under them."""
    segments = [segment for wall in plan.walls for segment in pairwise(wall)]
    if not (segments and plan.doors):
        return plan, 0
    doors = [(door.line[0], door.line[-1]) for door in plan.doors]
    near = pairs_within(THICKNESS, *(np.asarray(shapely.linestrings(some)) for some in (doors, segments)))
    covered: defaultdict[Segment, list[Span]] = defaultdict(list)
    cut = set()
    for door, segment in near.T.tolist():
        if span := _span_under(doors[door], segments[segment]):
            covered[segments[segment]].append(span)
            cut.add(door)
    walls = [
        kept
        for wall in plan.walls
        for kept in chained(
            rest for it in pairwise(wall) for rest in (_rest(it, covered[it]) if it in covered else [it])
        )
    ]
    return plan._replace(walls=walls), len(cut)


def _span_under(door: Segment, wall: Segment) -> Span | None:
    """The stretch of the wall that is alongside the door, if the two overlap all along it."""
    origin, long = complex(*door[0]), math.dist(*door)
    # With the door along the real axis, from 0 to `long`.
    start, end = ((complex(*point) - origin) * long / (complex(*door[1]) - origin) for point in wall)
    if abs((end - start).real) <= abs((end - start).imag):
        return None
    first, last = sorted(min(1.0, max(0.0, (at - start.real) / (end - start).real)) for at in (0, long))
    aside = max(abs((start + (end - start) * share).imag) for share in (first, last))
    return (first, last) if aside <= THICKNESS and (last - first) * math.dist(*wall) > THICKNESS else None


def _rest(wall: Segment, covered: list[Span]) -> Iterator[Segment]:
    reached = 0.0
    for first, last in [*sorted(covered), (1.0, 1.0)]:
        if first > reached:
            yield part(wall, (reached, first))
        reached = max(reached, last)
