"""How things lie above and below each other."""

import math

import numpy as np

from skirmish.geometry.arrays import Bools, Floats
from skirmish.geometry.shapes import Prism, gap
from skirmish.geometry.tolerances import LENGTH
from skirmish.table.things import Thing

ONE_LEVEL = 1.0  # feet that differ by less than this are on one level
KERB = 0.25  # how far a piece must rise above a model's feet to give it cover


def on_one_level(*feet: Floats | float) -> Bools:
    each = np.broadcast_arrays(*feet)
    return np.asarray(np.maximum.reduce(each) - np.minimum.reduce(each) < ONE_LEVEL - LENGTH)


def is_a_kerb(top: Floats | float, feet: Floats | float) -> Bools:
    return np.asarray(top - feet < KERB - LENGTH)


def shared_height(first: Prism, second: Prism) -> float:
    """How far each reaches into the other's heights, which is less than 0 if one is above the other."""
    return min(first.top - second.bottom, second.top - first.bottom)


def gap_in_space(prism: Prism, thing: Thing) -> float:
    return min(math.hypot(gap(prism.shape, it.shape), max(0.0, -shared_height(prism, it))) for it in thing.parts)
