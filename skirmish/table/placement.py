"""Where a model may stand, and how `touching` slides it into contact."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, takewhile
from typing import Literal, cast

import numpy as np

from skirmish.geometry.arrays import Bools, Points, marked
from skirmish.geometry.overlaps import cuts_in_two, overlap, runs_through, way_out
from skirmish.geometry.shapes import Footprint, Patch, Point, Shapes, gap, shortest_line, within
from skirmish.geometry.tolerances import LENGTH
from skirmish.problems import inches
from skirmish.table.position import Table
from skirmish.table.things import Model, Piece, Thing

LONGEST_SLIDE = 1.0


@dataclass(frozen=True)
class Fault:
    """Why `model` may not stand where it does. `other` is the model or the piece in its way."""

    kind: Literal["off_board", "in_terrain", "cut_in_two", "on_model", "wall_between"]
    model: str
    other: str | None = None
    depth: float = 0.0
    wall: str | None = None  # the piece between `model` and `other`

    def __str__(self) -> str:
        depth = inches(self.depth)
        return {
            "off_board": f"'{self.model}' is {depth} over the edge of the board",
            "in_terrain": f"'{self.model}' is {depth} into '{self.other}', which blocks",
            "cut_in_two": f"'{self.other}' runs through '{self.model}' and cuts its footprint in two",
            "on_model": f"'{self.model}' overlaps '{self.other}' by {depth}",
            "wall_between": f"'{self.model}' and '{self.other}' meet through '{self.wall}'",
        }[self.kind]


def is_legal(table: Table, model: Model, moved: Collection[Model] = ()) -> bool:
    return next(each_fault(table, model, moved), None) is None


def room_for(table: Table, model: Model, spots: Points) -> Bools:
    """Whether the model may stand at each spot. Only those where it nearly fits are judged one by one."""
    footprint, index, allowed = model.footprint, table.scenery.for_standing, table.conventions.widest_contact
    around = Shapes.discs(spots, footprint.reach)
    spot, thing = index.within(around, LENGTH)
    others = np.array([each.id != model.id for each in table.scenery.solid_things], bool)[thing]
    spot, thing = spot[others], thing[others]
    spare = min(footprint.rim_distance(math.radians((model.facing or 0) + turn)) for turn in (0, 90)) - allowed
    surely_not = within(index.shapes[thing], Shapes.discs(spots[spot]), spare - LENGTH) & (spare > LENGTH)
    legal, unsure = ~marked(spot[surely_not], len(spots)), marked(spot, len(spots))
    if board := table.board:
        over = np.maximum(-around.bounds[:, :2], around.bounds[:, 2:] - (board.width, board.depth)).max(axis=1)
        legal &= over - footprint.reach + spare <= LENGTH
        unsure |= over > 0
    rows = np.flatnonzero(legal & unsure)
    legal[rows] = [is_legal(table, model.moved_to((at.real, at.imag))) for at in spots[rows].tolist()]
    return legal


def each_fault(table: Table, model: Model, moved: Collection[Model] = ()) -> Iterator[Fault]:
    """What is wrong with the model standing here: the board's edge, then terrain, then models in the file's order.

    It, and any others in `moved`, replace their namesakes.
    """
    if model.out_of_action:
        return
    allowed = table.conventions.widest_contact
    box = left, bottom, right, top = model.footprint.bounds
    if table.board and (over := max(-left, -bottom, right - table.board.width, top - table.board.depth)) > allowed:
        yield Fault("off_board", model.id, depth=over)
    things, boxes = table.scenery.solid_things, table.scenery.for_standing
    near = boxes.near(box, LENGTH)
    if pieces := list(takewhile(lambda thing: isinstance(thing, Piece), map(things.__getitem__, near))):
        yield from _terrain_faults(model, cast("list[Piece]", pieces), allowed)
    replaced = {other.id for other in moved}
    for other in chain((things[index] for index in near if things[index].id not in replaced), moved):
        if isinstance(other, Model) and other.id != model.id and not other.out_of_action:
            if (depth := overlap(model.footprint, other.footprint)) > allowed:
                yield Fault("on_model", model.id, other.id, depth)
            elif gap(model.footprint, other.footprint) <= LENGTH and (wall := _wall_between(table, model, other)):
                yield Fault("wall_between", model.id, other.id, depth, wall.id)


def _terrain_faults(model: Model, pieces: list[Piece], allowed: float) -> Iterator[Fault]:
    grazed = {}
    for piece in pieces:
        if (depth := overlap(model.footprint, piece.shape)) > allowed:
            yield Fault("in_terrain", model.id, piece.id, depth)
        elif depth > LENGTH and isinstance(piece.shape, Patch):
            grazed[piece.id] = (depth, piece.shape.core)
    if grazed and cuts_in_two(model.footprint, [outline for _, outline in grazed.values()]):
        deepest = max(grazed, key=lambda name: grazed[name][0])
        yield Fault("cut_in_two", model.id, deepest, grazed[deepest][0])


def _wall_between(table: Table, first: Model, second: Model) -> Piece | None:
    things, boxes = table.scenery.solid_things, table.scenery.for_standing
    (left, right), (bottom, top) = map(sorted, zip(first.at, second.at, strict=True))
    for index in boxes.near((left, bottom, right, top), LENGTH):
        if isinstance(piece := things[index], Piece) and runs_through(first.at, second.at, piece.shape):
            return piece
    return None


def slid_to_touch(table: Table, footprint: Footprint, thing: Thing) -> Point | None:
    """Where the footprint's centre goes to touch the thing; None if that is farther than LONGEST_SLIDE."""
    shape = thing.shape
    (x, y), ((from_x, from_y), (to_x, to_y)) = footprint.centre, shortest_line(footprint, shape)
    if (apart := math.hypot(to_x - from_x, to_y - from_y)) > LENGTH:
        return (x + to_x - from_x, y + to_y - from_y) if apart <= LONGEST_SLIDE + LENGTH else None
    if overlap(footprint, shape) <= LENGTH or _may_stay_in(table, footprint, thing):
        return footprint.centre
    return way_out(footprint, shape, LONGEST_SLIDE)


def _may_stay_in(table: Table, footprint: Footprint, thing: Thing) -> bool:
    if isinstance(thing, Model) or thing.sight == "blocks":
        return False
    wall = table.terrain.get(thing.part_of or "")
    return not (wall and wall.sight == "blocks" and overlap(footprint, wall.shape) > table.conventions.widest_contact)
