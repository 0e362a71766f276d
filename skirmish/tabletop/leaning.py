"""Firing positions: a window, a doorway, a low wall or an edge, from which a model may lean out to see."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from skirmish.geometry.arrays import Bools, Ints, mark_rows
from skirmish.geometry.drawing import fine_outline
from skirmish.geometry.shapes import gap
from skirmish.geometry.tolerances import CLEAR, LENGTH
from skirmish.geometry.visibility import Ends
from skirmish.tabletop.model import SKY, Model, Piece
from skirmish.tabletop.position import ONE_LEVEL, Ground, Solids


class FiringPosition(NamedTuple):
    """The window, door or low piece that the model touches; or None, if it is at the edge of a drop."""

    piece: Piece | None


def has_firing_position(ground: Ground, models: Ends, contact: float) -> Bools:
    """Returns whether each model may lean."""
    return mark_rows(_find_ledges(ground, models, contact)[0], len(models)) | _is_at_a_drop(ground, models, contact)


def find_firing_position(ground: Ground, model: Model, contact: float) -> FiringPosition | None:
    """Returns what lets the model lean, if anything does. An opening comes before the wall that is under it."""
    one = Ends.of([model.as_seen])
    ledges = (ground[_prepare_ledges(ground).things[it].id] for it in _find_ledges(ground, one, contact)[1])
    piece = min(ledges, key=lambda it: it.is_solid, default=None)
    return FiringPosition(piece) if piece or _is_at_a_drop(ground, one, contact)[0] else None


@lru_cache(maxsize=8)
def _prepare_ledges(ground: Ground) -> Solids[Piece]:
    """Returns the windows, the open doors, and the solid pieces that have a top."""
    return Solids.of([it for it in ground.parts if it.kind == "window" or it.is_open or (it.is_solid and it.top < SKY)])


def _find_ledges(ground: Ground, models: Ends, contact: float) -> tuple[Ints, Ints]:
    """Returns each model with each opening that it touches, and each solid whose top is between its feet and eye."""
    if not (ledges := _prepare_ledges(ground)).things:
        return np.zeros(0, np.intp), np.zeros(0, np.intp)
    model, ledge = ledges.index.within(models.shape, contact + LENGTH)
    feet, eye, bottom, top = models.feet[model], models.top[model], ledges.bottom[ledge], ledges.top[ledge]
    apart = np.hypot(gap(ledges.index.shapes[ledge], models.shape[model]), np.maximum(bottom - eye, feet - top).clip(0))
    is_low = (feet + LENGTH < top) & (top < eye - LENGTH)
    is_an_opening = ~ledges.is_surface[ledge]
    found = (apart <= contact + LENGTH) & (is_low | is_an_opening)
    return model[found], ledge[found]


def _is_at_a_drop(ground: Ground, models: Ends, contact: float) -> Bools:
    """Returns whether each model's base is within contact of ground that is a level or more below its feet."""
    found, walls = models.feet >= ONE_LEVEL - LENGTH, ground.standing_room
    if not len(raised := np.flatnonzero(found)):
        return found
    place, wall = walls.index.within(models.shape[raised], contact + LENGTH)
    feet, is_solid = models.feet[raised[place]], walls.is_surface | (walls.top >= SKY)
    # There is no drop onto a floor at about that height, nor where a wall rises beside it.
    holds = is_solid[wall] & (walls.top[wall] > feet - ONE_LEVEL + LENGTH) & (walls.bottom[wall] <= feet + LENGTH)
    for height in set(feet[holds].tolist()):
        rows, under = raised[models.feet[raised] == height], set(wall[holds & (feet == height)].tolist())
        # Grown a little, so that the seam between two floors is no drop.
        outlines = [fine_outline(walls.things[it].shape) for it in under]
        grown = shapely.buffer(outlines, CLEAR, join_style="mitre") if outlines[1:] else outlines
        footing = shapely.union_all(grown)
        cores, reach = models.shape.core[rows], models.shape.radius[rows] + contact + LENGTH + CLEAR
        found[rows] = (shapely.distance(footing.boundary, cores) <= reach) | ~shapely.intersects(footing, cores)
    return found
