"""The front arc."""

from collections.abc import Sequence

import numpy as np

from skirmish.geometry.arrays import Floats, Ints, wrapped
from skirmish.geometry.tolerances import LENGTH
from skirmish.table.sight import Lineup
from skirmish.table.things import Model


def outside_arc(lineup: Lineup, attacker: Ints, target: Ints) -> Floats:
    """The degrees by which each target's footprint misses the arc; 0 if it so much as touches it."""
    first, last = lineup.aims.footprint.grown(LENGTH)[target].view(lineup.sources.footprint.centre[attacker])
    return angles_outside_arc(lineup.attackers, attacker, first, last)


def angles_outside_arc(models: Sequence[Model], attacker: Ints, first: Floats, last: Floats) -> Floats:
    """The same, for the angles from `first` counter-clockwise to `last`, in radians."""
    facing = np.radians([model.facing or 0.0 for model in models])
    half_arc = np.radians([180.0 if model.facing is None else model.arc / 2 for model in models])
    nearest = np.abs(wrapped((first + last) / 2 - facing[attacker])) - (last - first) / 2
    return np.degrees(np.maximum(nearest - half_arc[attacker], 0))
