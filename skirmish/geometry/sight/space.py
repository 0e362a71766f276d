"""Sight on a table with heights, by branch and bound: try a tube's middle slice, then drop the tube or quarter it."""

from dataclasses import dataclass

import numpy as np

from skirmish.geometry.arrays import Bools, Floats, Ints, chain_ends, marked, towards, wrapped
from skirmish.geometry.sight.beams import Beams
from skirmish.geometry.sight.evidence import BestLines, as_showing
from skirmish.geometry.sight.hulls import floored
from skirmish.geometry.sight.pairs import Pairs
from skirmish.geometry.sight.search import bundled, in_lots
from skirmish.geometry.sight.slices import Cut, Slopes
from skirmish.geometry.sight.tubes import Bundle, Standing, Tubes
from skirmish.geometry.sight.woods import Thinnest, thinnest_rows
from skirmish.geometry.tolerances import LEEWAY, LENGTH, POINT

MANY_TUBES = 500  # for one pair
COLUMNS = 48  # slices across a target, besides one between each two corners, to find what shows
CLOSER_LOOKS = 4  # between two that differ, each a quarter as far apart


def visible(pairs: Pairs, limit: float, from_base: bool) -> Bools:
    thinnest = ThinnestInSpace(len(pairs), limit, spare=LEEWAY[from_base].woods)
    thinnest.explore(bundled(pairs, from_base))
    return thinnest.woods < limit


def best_lines(pairs: Pairs, limit: float, from_base: bool, ceiling: float) -> BestLines:
    """The verdict comes first, by itself, so that it is the one that `visible` gives."""
    thinnest, bundle = ThinnestInSpace(len(pairs), limit, spare=LEEWAY[from_base].woods), bundled(pairs, from_base)
    thinnest.explore(bundle)
    seen = thinnest.woods < limit
    thinnest.accuracy, thinnest.ceiling = thinnest.spare, ceiling
    thinnest.explore(bundle.only((seen | (ceiling > limit))[bundle.tubes.pair]))
    thinnest.woods[~seen] = np.maximum(thinnest.woods[~seen], limit)

    from_the_eye, (first, last) = bundled(pairs, from_base=False) if from_base else bundle, pairs.view()
    outlines, may_show = from_the_eye.outlines, seen & marked(from_the_eye.tubes.pair, len(pairs))
    openings = _openings(pairs, outlines, np.flatnonzero(may_show), np.angle(thinnest.direction), limit)
    widths = np.bincount(openings.pair, openings.last - openings.first, len(pairs))
    all_or_nothing = (last - first >= np.pi) | (pairs.targets.core.reach[pairs.target] <= POINT)
    shows = marked(openings.pair, len(pairs)) | (seen & (not from_base))
    showing = as_showing(np.where(all_or_nothing, 1, widths / (last - first)), shows)

    widest = openings[thinnest_rows(openings.pair, openings.first - openings.last, np.ones(len(pairs)))]
    thinnest.prefer(_columns(pairs, outlines, widest.pair, widest.middle))
    start, end = thinnest.origin, np.asarray(thinnest.origin + thinnest.direction * thinnest.length, complex)
    return BestLines(thinnest.woods, start, end, thinnest.height, thinnest.height + thinnest.rise, openings, showing)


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
        waiting = list(in_lots(whole.only(self.goal[whole.tubes.pair] > 0)))
        tried, hopeless = np.zeros(self.count, np.intp), np.zeros(self.count, bool)
        while waiting:
            bundle = waiting.pop()
            # An upright line is in a slice of every direction, so tubes are slow to close a floor's seams.
            before, tried = tried, tried + np.bincount(bundle.tubes.pair, minlength=self.count)
            for row in np.flatnonzero((before < MANY_TUBES) & (tried >= MANY_TUBES)).tolist():
                things = np.unique(whole.outlines.thing[whole.outlines.pair == row])
                hopeless[row] = floored(whole.pairs[row : row + 1], things, whole.from_base)
            pair, (hits, cut) = bundle.tubes.pair, bundle.middle()
            goal = np.where(hits, self.goal[pair], 0)
            woods, lines = cut.best(goal, self.limit if self.accuracy is None else 0)
            woods[~hits] = np.inf
            self.take_from(bundle, cut, thinnest_rows(pair, woods, self.woods), lines, woods)

            wide = np.maximum(bundle.tubes.first, bundle.tubes.last) > leeway.sideways / 2
            if len((bundle := bundle.only(wide & (self.goal[pair] > 0) & ~hopeless[pair])).tubes):
                hits, cut = bundle.bound(leeway.sideways, leeway.upwards)
                goal = np.where(hits, self.goal[bundle.tubes.pair], 0)
                waiting += in_lots(bundle.quartered(cut.best(goal, goal)[0] < goal), whole_pairs=False)

    def prefer(self, bundle: Bundle) -> None:
        """Take each pair's one slice, if its line is as good as the best."""
        pair, (hits, cut) = bundle.tubes.pair, bundle.middle()
        woods, lines = cut.best(self.woods[pair] + 2 * LENGTH)
        as_good = hits & (woods <= self.woods[pair] + LENGTH) & (woods < self.limit)
        self.take_from(bundle, cut, np.flatnonzero(as_good), lines, woods)


def _columns(pairs: Pairs, outlines: Standing, pair: Ints, angle: Floats) -> Bundle:
    return Bundle.of(pairs, False, outlines, Tubes.lines(pair, pairs.eye[pair], towards(angle)))


def _openings(pairs: Pairs, outlines: Standing, wanted: Ints, known: Floats, limit: float) -> Beams:
    """The angles at which some of each wanted target shows from the eye. `known` is one where it may."""
    first, last = pairs.view()
    width, middle = last - first, (first + last) / 2

    def share_of(pair: Ints, angle: Floats) -> Floats:
        return wrapped(angle - middle[pair]) / width[pair] + 0.5

    def passes(pair: Ints, share: Floats) -> Bools:
        found = [np.zeros(0, bool)]
        for start in range(0, len(pair), 4000):
            some = slice(start, start + 4000)
            hits, cut = _columns(
                pairs, outlines, pair[some], first[pair[some]] + share[some] * width[pair[some]]
            ).middle()
            found.append(hits & (cut.best(np.where(hits, limit, 0), limit)[0] < limit))
        return np.concatenate(found)

    corners = outlines[marked(wanted, len(pairs))[outlines.pair]]
    offset = corners.a - pairs.eye[corners.pair]
    lean = np.arcsin(np.clip(corners.radius / np.maximum(np.abs(offset), LENGTH), -1, 1))
    pair = np.concatenate([wanted, wanted, corners.pair])
    marks = np.concatenate(
        [0.0 * wanted, 1.0 + 0 * wanted, np.clip(share_of(corners.pair, np.angle(offset) + lean), 0, 1)]
    )
    pair, marks = _in_order(pair, marks)
    between = np.flatnonzero((np.diff(pair) == 0) & (np.diff(marks) > 0))
    busy = np.flatnonzero(marked(corners.pair, len(pairs)))
    evenly = np.tile(np.linspace(LENGTH, 1 - LENGTH, COLUMNS), len(busy))
    pair, share = _in_order(
        np.concatenate([pair[between], busy.repeat(COLUMNS), wanted]),
        np.concatenate(
            [
                (marks[between] + marks[between + 1]) / 2,
                evenly,
                np.clip(share_of(wanted, known[wanted]), LENGTH, 1 - LENGTH),
            ]
        ),
    )
    passing = passes(pair, share)
    for _ in range(CLOSER_LOOKS):
        differ = np.flatnonzero((np.diff(pair) == 0) & (passing[1:] != passing[:-1]))
        more = np.linspace(share[differ], share[differ + 1], 5, axis=1)[:, 1:-1].ravel()
        at, whose = (differ + 1).repeat(3), pair[differ].repeat(3)
        pair, share, passing = (
            np.insert(pair, at, whose),
            np.insert(share, at, more),
            np.insert(passing, at, passes(whose, more)),
        )

    starts, stops = chain_ends((np.diff(pair) != 0) | (passing[1:] != passing[:-1]), len(pair))
    starts, stops = starts[passing[starts]], stops[passing[starts]]
    is_first, is_last = np.diff(pair, prepend=-1)[starts] != 0, np.diff(pair, append=-1)[stops] != 0
    low, high, pair = np.where(is_first, 0, share[starts]), np.where(is_last, 1, share[stops]), pair[starts]
    return Beams(
        pair, pairs.eye[pair], np.zeros(len(pair)), first[pair] + low * width[pair], first[pair] + high * width[pair]
    )


def _in_order(pair: Ints, share: Floats) -> tuple[Ints, Floats]:
    order = np.lexsort((share, pair))
    return pair[order], share[order]
