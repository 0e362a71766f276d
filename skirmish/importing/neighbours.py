"""Which segments lie near which. A scribble is refused, as comparing each of its lines with each would take hours."""

from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray

from skirmish.importing.lines import Line
from skirmish.problems import SkirmishError

Shapes = NDArray[np.object_]
Pairs = NDArray[np.intp]  # two rows of indices

MOST_PAIRS = 2_000_000
MOST_CROSSINGS = 20_000
_AT_ONCE = 25  # few enough that a heap of walls is refused before it fills the memory


def pairs_within(distance: float, shapes: Shapes, others: Shapes) -> Pairs:
    tree, fault = shapely.STRtree(others), "too many walls are heaped on each other"
    return _pairs(shapes, lambda some: tree.query(some, "dwithin", distance), MOST_PAIRS, fault)


def refuse_a_tangle(lines: Iterable[Line]) -> None:
    if segments := [segment for line in lines for segment in pairwise(line)]:
        tree = shapely.STRtree(shapes := np.asarray(shapely.linestrings(segments)))
        fault = f"its walls cross each other over {MOST_CROSSINGS:,} times"
        _pairs(shapes, lambda some: tree.query(some, "crosses"), 2 * MOST_CROSSINGS, fault)


def _pairs(shapes: Shapes, query: Callable[[Shapes], Pairs], most: int, fault: str) -> Pairs:
    found, count = [np.empty((2, 0), np.intp)], 0
    for start in range(0, len(shapes), _AT_ONCE):
        pairs = query(shapes[start : start + _AT_ONCE]) + np.array([[start], [0]])
        found.append(pairs)
        if (count := count + pairs.shape[1]) > most:
            x, y = shapely.get_coordinates(shapes[pairs[0, 0]])[0]
            raise SkirmishError(f"{fault}, as near [{x:g}, {y:g}] on the board")
    return np.hstack(found)
