"""Taking out any wall or outline that runs under a door, which could otherwise never be opened."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely

from skirmish.importing.doors import Slab
from skirmish.importing.lines import (
    ROUNDING,
    THICKNESS,
    Door,
    FloorPlan,
    Line,
    Segment,
    Span,
    alongside,
    chained,
    length,
    part,
)
from skirmish.importing.neighbours import pairs_within


def with_doorways_cut(plan: FloorPlan, reach: float) -> tuple[FloorPlan, int]:
    """The plan, and how many doors had a wall under them. A cut leaves its ends within `reach` of the door."""
    segments = [segment for line in plan.walls + plan.objects for segment in pairwise(line)]
    if not (segments and plan.doors):
        return plan, 0
    doors = np.array([(shapely.Polygon if it.is_thick else shapely.LineString)(it.line) for it in plan.doors])
    near = defaultdict(list)
    for door, segment in pairs_within(reach, doors, np.asarray(shapely.linestrings(segments))).T.tolist():
        near[door].append(segments[segment])
    under = [_under(plan.doors[door], walls, reach) for door, walls in near.items()]
    covered: defaultdict[Segment, list[Span]] = defaultdict(list)
    for spans in under:
        for segment, span in spans.items():
            covered[segment].append(span)

    def cut(lines: list[Line]) -> list[Line]:
        return [
            kept
            for line in lines
            for kept in chained(
                rest for it in pairwise(line) for rest in (_rest(it, covered[it]) if it in covered else [it])
            )
        ]

    return FloorPlan(cut(plan.walls), cut(plan.objects), plan.doors), sum(map(bool, under))


def _under(door: Door, walls: list[Segment], reach: float) -> dict[Segment, Span]:
    """The stretches that overlap the door; and those that just miss it too, if they shut most of the doorway."""
    middle, width, _ = Slab.around(list(pairwise(door.line)))

    def within(miss: float) -> dict[Segment, Span]:
        spans = {wall: alongside(middle, wall, width / 2 + miss) for wall in walls}
        return {wall: span for wall, span in spans.items() if span and (span[1] - span[0]) * length(wall) > THICKNESS}

    beside = within(reach - ROUNDING)
    shut = sum(length(part(wall, span)) for wall, span in beside.items())
    return beside if shut > length(middle) / 2 else within(THICKNESS)


def _rest(wall: Segment, covered: list[Span]) -> Iterator[Segment]:
    reached = 0.0
    for first, last in [*sorted(covered), (1.0, 1.0)]:
        if first > reached:
            yield part(wall, (reached, first))
        reached = max(reached, last)
