"""How far single lines get, from which a picture's shadows are drawn."""

import numpy as np

from skirmish.geometry.arrays import Floats, Points, distinct, towards
from skirmish.geometry.sight.footprints import Footprints
from skirmish.geometry.sight.nearby import Sectors
from skirmish.geometry.sight.obstacles import Obstacles
from skirmish.geometry.tolerances import INTERIOR, START


def light_from(
    eye: complex, angles: Floats, obstacles: Obstacles, ends: Footprints, limit: float, far: float
) -> Points:
    """Where lines all round the eye are stopped: at these angles, and at each side of every solid's corners.

    As in a ruling, nothing counts within the first of the two `ends`, and no woods within the second.
    """
    outlines = obstacles.outlines
    sectors = Sectors.spanned_by(outlines, np.zeros(len(outlines), np.intp), np.full(len(outlines), eye))
    solid = sectors[obstacles.is_solid(outlines.thing)]
    edges = np.concatenate([solid.first, solid.first + solid.width])
    every = np.concatenate([angles, edges - INTERIOR, edges + INTERIOR])
    steps = np.sort(np.rint(every % (2 * np.pi) / INTERIOR))
    angles = steps[np.diff(steps, prepend=-1) > 0] * INTERIOR  # np.unique would import all of numpy.ma
    lines, origin, direction = np.arange(len(angles)), np.full(len(angles), eye), towards(angles)

    line, row = distinct(*Sectors(0 * lines, angles, 0 * angles).overlaps(sectors))
    crosses, distance, enters = outlines[row].crossing(origin[line], direction[line])
    ahead = crosses & (distance > 0)
    line, distance, steps = line[ahead], distance[ahead], np.where(enters, 1, -1)[ahead]
    is_solid = obstacles.is_solid(outlines.thing[row[ahead]])

    # Each line is cut into stretches, at its crossings and at the two ends.
    source, target = (ends[np.full(len(lines), end)].chord(origin, direction) for end in (0, 1))
    start = np.maximum(source.leave * source.hits, START)
    cuts = [0 * start, start, np.maximum(target.enter, 0), np.maximum(target.leave, 0)]
    whose, near = np.concatenate([np.tile(lines, len(cuts)), line]), np.concatenate([*cuts, distance])
    order = np.lexsort((near, whose))
    whose, near = whose[order], near[order]
    length = np.maximum(np.diff(near, append=0), 0) * (np.diff(whose, append=-1) == 0)

    def inside(changes: Floats) -> Floats:
        """A line ends outside everything, which tells what it starts in."""
        at_first = -np.bincount(line, changes, len(lines))
        counts = np.concatenate([at_first, np.zeros((len(cuts) - 1) * len(lines)), changes])[order].cumsum()
        return np.asarray(length * (counts > 0) * (near >= start[whose]))

    in_target = target.hits[whose] & (near >= target.enter[whose]) & (near < target.leave[whose])
    woods = inside(steps * ~is_solid) * ~in_target
    before = woods.cumsum() - woods
    left = limit - (before - before[whose.searchsorted(whose)])
    stop = np.where(inside(steps * is_solid) > 0, near, np.where((woods >= left) & (left > 0), near + left, far))
    reach = np.full(len(lines), far)
    np.minimum.at(reach, whose, stop)
    stops: Points = origin + direction * reach
    return stops
