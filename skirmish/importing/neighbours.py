"""Which segments lie near which."""

import numpy as np
import shapely
from numpy.typing import NDArray

from skirmish.problems import SkirmishError

Shapes = NDArray[np.object_]

MOST_PAIRS = 2_000_000
_AT_ONCE = 25  # few enough that a heap of walls is refused before it fills the memory


class Tangle(SkirmishError):
    """So many walls in one place that comparing each with each would take hours."""


def pairs_within(distance: float, shapes: Shapes, others: Shapes) -> NDArray[np.intp]:
    """Two rows of indices: into the shapes, and into the others."""
    tree, found, count = shapely.STRtree(others), [np.empty((2, 0), np.intp)], 0
    for start in range(0, len(shapes), _AT_ONCE):
        pairs = tree.query(shapes[start : start + _AT_ONCE], "dwithin", distance)
        found.append(pairs + np.array([[start], [0]]))
        if (count := count + pairs.shape[1]) > MOST_PAIRS:
            x, y = shapely.get_coordinates(shapes[start])[0]
            raise Tangle(f"too many walls are heaped on each other, as at [{x:g}, {y:g}] on the board")
    return np.hstack(found)
