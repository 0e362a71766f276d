"""Branch and bound over tubes: try a tube's middle slice, drop it if no slice of it could do better, or quarter it."""

from collections.abc import Iterator

import numpy as np

from skirmish.geometry.arrays import BATCH, Bools, Ints, batches, distinct, marked, whole_groups
from skirmish.geometry.sight.lanes import barred, outlines_in_lane
from skirmish.geometry.sight.nearby import things_along
from skirmish.geometry.sight.pairs import Pairs
from skirmish.geometry.sight.tubes import CLOSE, Bundle, Standing, Tubes
from skirmish.geometry.tolerances import TOUCH, WOODS_RIM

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
    walls = np.flatnonzero(level & (bottom <= lowest[pair]) & pairs.obstacles.is_solid(thing))
    hopeless = marked(barred(pairs, pair[walls], thing[walls], top[walls], from_base), len(pairs))
    wanted = level & ~hopeless[pair]
    tubes = Tubes.holding(pairs, from_base)
    return Bundle.of(
        pairs, from_base, standing(pairs, pair[wanted], thing[wanted], from_base), tubes[~hopeless[tubes.pair]]
    )


def standing(pairs: Pairs, pair: Ints, thing: Ints, from_base: bool) -> Standing:
    in_lane = outlines_in_lane(pairs, pair, thing, from_base, CLOSE)
    it, owner = in_lane.outlines, in_lane.owner
    return Standing(it.a, it.b, it.radius, it.thing, owner, *pairs.heights_of(owner, it.thing))


def in_lots(bundle: Bundle, whole_pairs: bool = True) -> Iterator[Bundle]:
    """So many tubes at a time that memory stays flat."""
    weights = 4 + np.bincount(bundle.tube, minlength=len(bundle.tubes))
    for some in whole_groups(bundle.tubes.pair, weights, BATCH) if whole_pairs else batches(weights, BATCH):
        if some.stop > some.start:
            yield bundle.part(some)


def sift(pairs: Pairs, limit: float, from_base: bool) -> tuple[Bools, Bools]:
    """On a flat table, the pairs that are plainly visible, and those that it takes the exact method to tell."""
    seen, unsure = np.zeros(len(pairs), bool), np.zeros(len(pairs), bool)
    lots = [(lot, 0) for lot in in_lots(bundled(pairs, from_base))]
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
        lots += ((lot, quarterings + 1) for lot in in_lots(bundle.quartered(~(seen | unsure)[pair])))
    return seen, unsure & ~seen
