"""Plugging the hairline gaps that no line's end accounts for, as where a corner just misses a wall."""

import math
from collections.abc import Iterator

import shapely

from skirmish.importing.bands import as_pieces, drawing
from skirmish.importing.lines import FloorPlan, Segment, rounded
from skirmish.loading.table.slits import find_slits
from skirmish.table.things import KINDS, Piece

_ROUNDS = 3  # each finds one gap for a pair of pieces


def with_hairlines_plugged(plan: FloorPlan, reach: float) -> tuple[FloorPlan, list[Segment]]:
    """The plan with a bridge over each gap that `validate` would warn of, if it is under `reach`; and those bridges."""
    plugs: list[Segment] = []
    for _ in range(_ROUNDS):
        if not (more := list(_plugs(plan, reach))):
            break
        plugs += more
        plan = plan._replace(walls=plan.walls + as_pieces(more))
    return plan, plugs


def _plugs(plan: FloorPlan, reach: float) -> Iterator[Segment]:
    """Open doors count as closed, so that the gap that one fills is never plugged."""
    lines, first_door = plan.lines, len(plan.walls) + len(plan.objects)
    pieces = [Piece(str(index), "wall", drawing(line).shape(), *KINDS["wall"]) for index, line in enumerate(lines)]
    for slit in find_slits(pieces, {}):
        spot, between = shapely.Point(slit.spot), [int(name) for name in slit.between]
        start, end = (rounded(*shapely.shortest_line(spot, shapely.LineString(lines[it])).coords[1]) for it in between)
        if 0 < math.dist(start, end) < reach and min(between) < first_door:
            yield start, end
