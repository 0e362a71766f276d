"""Ladders and stairs: which pieces are climbed only by them, and where they lead."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from skirmish.geometry.arrays import Bools
from skirmish.geometry.drawing import fine_outline
from skirmish.geometry.pathfinding import Prisms, Stairs
from skirmish.geometry.shapes import Disc, Point, within
from skirmish.geometry.tolerances import LENGTH
from skirmish.tabletop.model import Conventions, Model, Piece
from skirmish.tabletop.position import Ground, Table

STEP = 1.0  # the most that needs no ladder, and how far a ladder reaches past its ends
_HIGHEST_PARAPET = 2.0  # any higher, and it is a storey


class Climbing(NamedTuple):
    """`is_sheer` marks the ground's barriers that are climbed only by `ladders` or `stairs`."""

    is_sheer: Bools
    ladders: list[Piece]
    stairs: list[Stairs]

    def find_ladder_zones(self, radius: float) -> Prisms:
        """Returns where the centre is of a base that is at each ladder, and the heights between which that leads."""
        ladders = Prisms.of(self.ladders)
        grown = replace(ladders.shapes, radius=ladders.shapes.radius + radius)
        return Prisms(grown, ladders.bottom - STEP, ladders.top + STEP)


@lru_cache(maxsize=8)
def find_climbing(ground: Ground, conventions: Conventions) -> Climbing:
    """Returns the ladders and the stairs, and which barriers are climbed only by them."""
    ladders, houses = [it for it in ground.values() if it.kind == "ladder"], [it for it in ground.values() if it.stairs]
    leant_on = [(ladder, it) for ladder in ladders for it in _list_leant_on(ground, ladder, conventions.widest_contact)]
    sheer = {it.entry for _, it in leant_on} | {it.id for it in houses}
    # Whoever comes up a ladder must be able to get down inside the parapet.
    parapets = {it.id for it in ground.values() if it.building and it.kind == "wall"}
    parapets |= {it.id for ladder, it in leant_on if _is_a_parapet(ground[it.id], max(ladder.bottom, 0))}
    free = parapets | {it.id for it in ground.values() if it.kind == "hill"}
    is_sheer = [it.id not in free and (conventions.climb == "ladders" or it.entry in sheer) for it in ground.barriers]
    return Climbing(np.array(is_sheer, bool), ladders, [_make_stairs(ground, it) for it in houses])


def _is_a_parapet(piece: Piece, foot: float) -> bool:
    """Returns whether it is a low wall that stands well above the foot of a ladder."""
    return piece.kind == "wall" and piece.bottom > foot + STEP and piece.top - piece.bottom < _HIGHEST_PARAPET


def _list_leant_on(ground: Ground, ladder: Piece, contact: float) -> list[Piece]:
    """Returns the pieces whose sides it touches, but for the one that it stands on."""
    near = ground.standing_room.near(ladder.shape.bounds, contact)
    level = (it for it in near if it.top > ladder.bottom + LENGTH and it.bottom < ladder.top + STEP)
    own, under = fine_outline(ladder.shape), ground.find_support(ladder.stands_on)
    touched = (it for it in level if shapely.dwithin(fine_outline(it.shape).boundary, own, contact))
    return [it for it in touched if not (under and under.entry == it.entry)]


def _make_stairs(ground: Ground, house: Piece) -> Stairs:
    assert house.stairs
    floors = (it.top for it in ground.values() if it.building == house.id and it.kind == "floor")
    return Stairs(complex(*house.stairs), sorted([house.bottom, *floors]))


def find_ladder_or_stairs(table: Table, model: Model, at: Point) -> Piece | None:
    """Returns the ladder, or the house with stairs, by which the model would climb with its centre there."""
    reach = model.footprint.inradius + table.conventions.widest_contact
    houses = (it for it in table.terrain.values() if it.stairs == at)
    ladders = (it for it in table.terrain.values() if it.kind == "ladder" and within(it.shape, Disc(at), reach))
    return next(houses, None) or next(ladders, None)
