"""Drawing a model that is set down near something into exact contact with it."""

import math
from dataclasses import replace

from skirmish.geometry.overlaps import overlap
from skirmish.geometry.shapes import Shapes, gap
from skirmish.geometry.tolerances import HAIR, LENGTH
from skirmish.table.heights import shared_height
from skirmish.table.moving import brought_to_touch
from skirmish.table.placement import is_legal
from skirmish.table.position import Table
from skirmish.table.things import Model, Thing

PLACES = 7  # short enough to write down, and near enough that no sight leaks between bases that touch
_NEAREST = 4  # things that are tried
_SLIDES = 60  # back and forth between the two sides of a corner


def snapped(table: Table, model: Model, reach: float) -> Model:
    """The model, moved by at most `reach` to a legal spot where it touches one thing or two; or else as it was."""
    if reach <= 0:
        return model
    touches = [(thing, slid) for thing in _near(table, model, reach) if (slid := _slid(table, model, thing, reach))]
    touches.sort(key=lambda touch: math.dist(touch[1].at, model.at))
    spots = [slid for _, slid in touches]
    if len(touches) > 1 and (cornered := _cornered(table, spots[0], touches[0][0], touches[1][0])):
        spots.insert(0, cornered)
    for spot in spots:
        if math.dist(spot.at, model.at) <= reach and is_legal(table, spot):
            return replace(
                spot.moved_to((round(spot.at[0], PLACES), round(spot.at[1], PLACES))), touching=spot.touching
            )
    return model


def _near(table: Table, model: Model, reach: float) -> list[Thing]:
    pieces = [it for it in table.terrain.values() if it.sight == "blocks" or it.cover != "none"]
    things: list[Thing] = [*pieces, *(other for other in table.in_play if other.id != model.id)]
    things = [thing for thing in things if shared_height(model, thing) > table.conventions.widest_contact]
    gaps = gap(Shapes.of([thing.shape for thing in things]), model.footprint)
    return [things[it] for it in gaps.argsort(kind="stable")[:_NEAREST] if gaps[it] <= reach]


def _slid(table: Table, model: Model, thing: Thing, reach: float) -> Model | None:
    """Standing in terrain is contact already, and needs no help."""
    if (slid := brought_to_touch(table, model, thing)) is None:
        return None
    return None if overlap(slid.footprint, thing.shape) > LENGTH else slid


def _cornered(table: Table, model: Model, first: Thing, second: Thing) -> Model | None:
    for _ in range(_SLIDES):
        across = brought_to_touch(table, model, second)
        back = across and brought_to_touch(table, across, first)
        if across is None or back is None:
            return None
        if math.dist(across.at, back.at) <= LENGTH:
            return back
        if math.dist(model.at, back.at) <= HAIR:
            return None  # they are side by side, with room to spare
        model = back
    return None
