"""Branch and bound over tubes: try a tube's middle slice, drop it if no slice of it could do better, or quarter it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from skirmish.geometry.arrays import BATCH, Bools, Floats, Ints, distinct, marked, members, whole_groups
from skirmish.geometry.sight.lanes import barred, outlines_in_lane
from skirmish.geometry.sight.nearby import things_along
from skirmish.geometry.sight.pairs import Pairs
from skirmish.geometry.sight.slices import Cut, Slopes
from skirmish.geometry.sight.tubes import CLOSE, Bundle, Standing, Tubes
from skirmish.geometry.sight.woods import Thinnest, thinnest_rows
from skirmish.geometry.tolerances import LEEWAY, TOUCH, WOODS_RIM

# On a flat table the exact method takes over after so many quarterings, or when so little work is left for it.
MOST_QUARTERINGS = 8
FEW = 5000


def bundled(pairs: Pairs, from_base: bool) -> Bundle:
    """All of each pair's lines, with what is near them in plan and in height. Most hidden pairs get no tube."""
    pair, thing = distinct(*things_along(pairs, from_base))
    (bottom, top), sources, targets = pairs.heights_of(pair, thing), pairs.sources, pairs.targets
    lowest = np.minimum((sources.feet if from_base else sources.top)[pairs.source], targets.feet[pairs.target])
    highest = np.maximum(sources.top[pairs.source], targets.top[pairs.target])
    level = (bottom <= highest[pair] + TOUCH) & (top >= lowest[pair] - TOUCH)
    walls = (bottom <= lowest[pair]) & (top >= highest[pair]) & pairs.obstacles.is_solid(thing)
    walls &= pairs.obstacles.shapes.radius[thing] == 0
    hopeless = marked(barred(pairs, pair[walls], thing[walls], from_base), len(pairs))
    wanted = level & ~hopeless[pair]
    in_lane = outlines_in_lane(pairs, pair[wanted], thing[wanted], from_base, CLOSE)
    heights = pairs.heights_of(in_lane.owner, in_lane.outlines.thing)
    outlines, tubes = in_lane.outlines, Tubes.holding(pairs, from_base)
    standing, tubes = (
        Standing(outlines.a, outlines.b, outlines.radius, outlines.thing, *heights),
        tubes[~hopeless[tubes.pair]],
    )
    return Bundle(pairs, from_base, standing, tubes, *members(in_lane.owner, tubes.pair, len(pairs)))


def _in_lots(bundle: Bundle) -> Iterator[Bundle]:
    """A few pairs' tubes at a time."""
    for some in whole_groups(bundle.tubes.pair, 4 + np.bincount(bundle.tube, minlength=len(bundle.tubes)), BATCH):
        if some.stop > some.start:
            yield bundle.part(some)


def sift(pairs: Pairs, limit: float, from_base: bool) -> tuple[Bools, Bools]:
    """On a flat table, the pairs that are plainly visible, and those that it takes the exact method to tell."""
    seen, unsure = np.zeros(len(pairs), bool), np.zeros(len(pairs), bool)
    lots = [(lot, 0) for lot in _in_lots(bundled(pairs, from_base))]
    while lots:
        bundle, quarterings = lots.pop()
        hits, cut = bundle.bound(0, 0)
        bundle = bundle.only(hits & (cut.level() < limit))
        pair, (hits, cut) = bundle.tubes.pair, bundle.middle()
        seen[pair[hits & cut.slices.apart() & (cut.level() < limit - 3 * WOODS_RIM)]] = True
        # The exact method's work grows with the square of a pair's outlines, or faster.
        outlines = np.zeros(len(pairs), np.intp)
        np.maximum.at(outlines, pair, (np.bincount(bundle.tube, minlength=len(pair)) + 4) * ~seen[pair])
        is_worth_it = outlines @ outlines > FEW and quarterings < MOST_QUARTERINGS
        unsure |= (outlines > 0) & (
            (4 * np.bincount(pair, minlength=len(pairs)) > outlines * outlines) | (not is_worth_it)
        )
        lots += ((lot, quarterings + 1) for lot in _in_lots(bundle.quartered(~(seen | unsure)[pair])))
    return seen, unsure & ~seen


@dataclass
class ThinnestInSpace(Thinnest):
    """Its lines have heights. Each runs from `origin` and `height` for `length`, and rises by `rise` on the way."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.length, self.height, self.rise = np.zeros((3, self.count))

    def take_from(self, bundle: Bundle, cut: Cut, rows: Ints, lines: Slopes, woods: Floats) -> None:
        lines, pair, direction = lines[rows], bundle.tubes.pair[rows], bundle.direction[rows]
        start, end = cut.slices.judged(lines)
        start = np.minimum(start, end) * bundle.from_base
        end = np.maximum(start, end)
        self.woods[pair], self.length[pair], self.height[pair] = woods[rows], end - start, lines.height_at(start)
        self.origin[pair], self.direction[pair] = bundle.tubes.start[rows] + direction * start, direction
        self.rise[pair] = lines.slope * (end - start)

    def explore(self, whole: Bundle) -> None:
        leeway = LEEWAY[whole.from_base]
        waiting = list(_in_lots(whole.only(self.goal[whole.tubes.pair] > 0)))
        while waiting:
            bundle = waiting.pop()
            pair, (hits, cut) = bundle.tubes.pair, bundle.middle()
            goal = self.goal[pair] * hits
            woods, lines = cut.best(goal, self.limit if self.accuracy is None else 0)
            woods[~hits] = np.inf
            self.take_from(bundle, cut, thinnest_rows(pair, woods, self.woods), lines, woods)

            wide = np.maximum(bundle.tubes.first, bundle.tubes.last) > leeway.sideways / 2
            if len((bundle := bundle.only(wide & (self.goal[pair] > 0))).tubes):
                hits, cut = bundle.bound(leeway.sideways, leeway.upwards)
                goal = self.goal[bundle.tubes.pair] * hits
                waiting += _in_lots(bundle.quartered(cut.best(goal, goal)[0] < goal))
