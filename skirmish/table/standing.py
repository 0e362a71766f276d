"""What a model stands on, and so how high its feet are."""

from dataclasses import replace

import numpy as np

from skirmish.geometry.arrays import Floats, Ints, Points, marked, members
from skirmish.geometry.overlaps import overlap
from skirmish.geometry.shapes import Disc, Point, Shapes, within
from skirmish.geometry.tolerances import LENGTH
from skirmish.table.ground import Ground
from skirmish.table.things import SKY, STANDARD_HEIGHT, Model, Piece


def surfaces(ground: Ground, spots: Points, room: float) -> tuple[Ints, Floats]:
    """Each spot with the height of each surface under it that has this much room above it, the lowest first."""
    walls, table = ground.standing_room, np.arange(len(spots))
    spot, wall = walls.index.within(Shapes.discs(spots), LENGTH) if ground.has_heights else (table[:0], table[:0])
    tops = walls.top[wall] < SKY
    whose, feet = np.concatenate([table, spot[tops]]), np.concatenate([np.zeros(len(spots)), walls.top[wall[tops]]])
    surface, row = members(spot, whose, len(spots))
    in_the_way = (walls.bottom[wall[row]] < feet[surface] + room - LENGTH) & (
        walls.top[wall[row]] > feet[surface] + LENGTH
    )
    order = np.lexsort((feet, whose))
    order = order[~marked(surface[in_the_way], len(feet))[order]]
    fresh = (np.diff(whose[order], prepend=-1) != 0) | (np.diff(feet[order], prepend=0) > LENGTH)
    return whose[order[fresh]], feet[order[fresh]]


def surfaces_at(ground: Ground, at: Point, contact: float, height: float = STANDARD_HEIGHT) -> list[float]:
    """Where there is no room on any, as in a wall with no top, it is the table."""
    if not (ground.has_heights and ground.standing_room.near((*at, *at), LENGTH)):
        return [0.0]
    feet: list[float] = surfaces(ground, np.array([complex(*at)]), height - contact)[1].tolist()
    return feet or [0.0]


def is_under(piece: Piece, model: Model) -> bool:
    """Whether the piece has a top, with some of the model's base over it."""
    return any(_is_top(part, piece.top) and within(part.shape, model.shape, LENGTH) for part in piece.parts)


def _is_top(part: Piece, height: float) -> bool:
    return abs(part.top - height) <= LENGTH if part.height is not None else False


def underfoot(ground: Ground, model: Model) -> Piece | None:
    """The piece that it stands on; None on the table, or in the air."""
    if model.stands_on and model.stands_on in ground:
        return ground[model.stands_on]
    near = (it for it in ground.standing_room.near(model.shape.bounds, LENGTH) if isinstance(it, Piece))
    tops = (it for it in near if _is_top(it, model.feet) and within(it.shape, model.shape, LENGTH))
    return max(tops, key=lambda part: within(part.shape, Disc(model.at), LENGTH), default=None)


def settled(ground: Ground, model: Model, contact: float) -> Model:
    """With its feet and its head where it now stands. It keeps a `stands_on` only while that is under its base."""
    if not (ground.has_heights or model.has_heights or model.feet):
        return model
    support = ground.get(model.stands_on or "")
    if model.elevation is not None:
        model = replace(model, feet=model.elevation)
    elif support and is_under(support, model):
        model = replace(model, feet=support.top)
    else:
        model = replace(model, stands_on=None, feet=surfaces_at(ground, model.at, contact, model.height)[0])
    return stooped(ground, model, contact)


def stooped(ground: Ground, model: Model, contact: float) -> Model:
    """A head that is just into a ceiling is lowered to it."""
    head, near = model.feet + model.height, ground.standing_room.near(model.shape.bounds, 0)
    low = (it for it in near if 0 < head - it.bottom <= contact + LENGTH and overlap(model.shape, it.shape) > LENGTH)
    stoop = max((head - ceiling.bottom for ceiling in low), default=0.0)
    return model if stoop == model.stoop else replace(model, stoop=stoop)


def held_at(ground: Ground, model: Model, feet: float, contact: float) -> Model:
    """With its feet at this height: on whatever is there, or else in the air."""
    free = settled(ground, replace(model, stands_on=None, elevation=None), contact)
    if abs(free.feet - feet) <= LENGTH:
        return free
    support = next((it for it in ground.values() if _is_top(it, feet) and is_under(it, model)), None)
    return settled(ground, replace(free, stands_on=support.id) if support else replace(free, elevation=feet), contact)
