"""Drawing a model that is set down near something into exact contact with it."""

import math

from skirmish.geometry.overlaps import overlap
from skirmish.geometry.shapes import Index, gap
from skirmish.geometry.tolerances import HAIR, LENGTH
from skirmish.table.moving import brought_to_touch
from skirmish.table.placement import is_legal, outline_of
from skirmish.table.position import Table
from skirmish.table.things import Model, Piece

_NEAREST = 4  # things that are tried
_SLIDES = 60  # back and forth between the two sides of a corner


def snapped(table: Table, model: Model, reach: float) -> Model:
    """The model, moved by at most `reach` to a legal spot where it touches one thing or two; or else as it was."""
    touches = [(thing, slid) for thing in _near(table, model, reach) if (slid := _slid(table, model, thing, reach))]
    touches.sort(key=lambda touch: math.dist(touch[1].eye, model.eye))
    spots = [slid for _, slid in touches]
    if len(touches) > 1 and (cornered := _cornered(table, spots[0], touches[0][0], touches[1][0])):
        spots.insert(0, cornered)
    return next((it for it in spots if math.dist(it.eye, model.eye) <= reach and is_legal(table, it)), model)


def _near(table: Table, model: Model, reach: float) -> list[Piece | Model]:
    things: list[Piece | Model] = [it for it in table.terrain.values() if it.sight == "blocks" or it.cover != "none"]
    things += [other for other in table.in_play if other.id != model.id]
    near = [things[index] for index in Index(list(map(outline_of, things))).near(model.footprint.bounds, reach)]
    return sorted(near, key=lambda thing: gap(model.footprint, outline_of(thing)))[:_NEAREST]


def _slid(table: Table, model: Model, thing: Piece | Model, reach: float) -> Model | None:
    """Standing in terrain is contact already, and needs no help."""
    if gap(model.footprint, outline_of(thing)) > reach or (slid := brought_to_touch(table, model, thing)) is None:
        return None
    return None if overlap(slid.footprint, outline_of(thing)) > LENGTH else slid


def _cornered(table: Table, model: Model, first: Piece | Model, second: Piece | Model) -> Model | None:
    for _ in range(_SLIDES):
        across = brought_to_touch(table, model, second)
        back = across and brought_to_touch(table, across, first)
        if across is None or back is None:
            return None
        if math.dist(across.eye, back.eye) <= LENGTH:
            return back
        if math.dist(model.eye, back.eye) <= HAIR:
            return None  # they are side by side, with room to spare
        model = back
    return None
