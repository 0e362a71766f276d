"""The front arc."""

import numpy as np

from skirmish.geometry.arrays import Floats, Ints, wrapped
from skirmish.geometry.tolerances import LENGTH
from skirmish.table.sight import Lineup


def outside_arc(lineup: Lineup, attacker: Ints, target: Ints) -> Floats:
    """The degrees by which each target's footprint misses the arc; 0 if it so much as touches it."""
    facing = np.radians([model.facing or 0.0 for model in lineup.attackers])
    half_arc = np.radians([180.0 if model.facing is None else model.arc / 2 for model in lineup.attackers])
    first, last = lineup.aims.footprint.grown(LENGTH)[target].view(lineup.sources.footprint.centre[attacker])
    nearest = np.abs(wrapped((first + last) / 2 - facing[attacker])) - (last - first) / 2
    return np.degrees(np.maximum(nearest - half_arc[attacker], 0))
