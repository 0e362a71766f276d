"""Sight on a table with heights, by branch and bound over tubes of lines."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from skirmish.geometry import arrays
from skirmish.geometry.arrays import BATCH, Bools, Floats, Ints, Points, Rows
from skirmish.geometry.tolerances import INTERIOR, LEEWAY, LENGTH, NOTHING, POINT, START, TOUCH, WOODS_RIM
from skirmish.geometry.visibility.beams import Beams, BestLines, Thinnest, find_thinnest_rows, round_showing
from skirmish.geometry.visibility.culling import find_barred, find_outlines_in_lane, find_things_along
from skirmish.geometry.visibility.obstacles import Chord, Footprints, Outlines, Pairs
from skirmish.geometry.visibility.sight_volume import is_sealed_by_floor
from skirmish.geometry.visibility.vertical_sections import Blocks, Cut, Rects, Slices, Slopes

# Tubes of lines as seen from above, and what each surely runs into: its own slice, and a bound on all its others.

CLOSE = 1.5  # times the two ends' reach; any nearer, and lines run every way
_HAIR = 1e-5  # of the width of a target


class Tubes(Rows):
    """The lines that pass within `first` of `start` and within `last` of `end`, measured `across`."""

    pair: Ints
    start: Points
    end: Points
    across: Points
    first: Floats
    last: Floats

    @classmethod
    def holding(cls, pairs: Pairs, from_base: bool) -> Self:
        """Returns a tube that holds all of each pair's lines, or for a close pair four, one to each quarter."""
        source, target = pairs.sources.core.reach[pairs.source] * from_base, pairs.targets.core.reach[pairs.target]
        target, length = target * (target > POINT), np.abs(pairs.aim - pairs.eye)
        close = length < CLOSE * (source + target)
        pair = np.arange(len(pairs)).repeat(np.where(close, 4, 1))
        source, target, length, close = source[pair], target[pair], length[pair], close[pair]
        start, end, quarter = pairs.eye[pair], pairs.aim[pair], np.arange(len(pair)) - pair.searchsorted(pair)
        heading = np.where(length > 0, arrays.unit(end - start), 1) * np.array([1, 1j, -1, -1j])[quarter]
        slant = 1 / np.sqrt(1 - np.where(close, 0.5, ((source + target) / np.maximum(length, NOTHING)) ** 2))
        beyond = np.where(close, 2 * (source + target + length), np.maximum(length, START))
        # Every line to a point must pass through it, so there the tube is narrow at that end.
        backwards = close & (target == 0)
        start = np.where(backwards, end - heading * beyond, start)
        end = np.where(backwards, end, start + heading * beyond)
        first = np.where(backwards, beyond, source * slant)
        return cls(pair, start, end, 1j * heading, first, np.where(close, beyond + first, target * slant) * ~backwards)

    def quarter(self, parent: Ints) -> "Tubes":
        """Returns these tubes halved at both ends, or quartered at one if the other is a point."""
        tubes = self[parent.repeat(4)]
        fourth, halves = np.tile([-0.75, -0.25, 0.25, 0.75], len(parent)), (tubes.first > 0) & (tubes.last > 0)
        at_start = np.where(halves, np.sign(fourth) / 2, fourth)
        at_end = np.where(halves, np.tile([-0.5, 0.5], 2 * len(parent)), fourth)
        start = tubes.start + tubes.across * tubes.first * at_start
        end = tubes.end + tubes.across * tubes.last * at_end
        share = np.where(halves, 0.5, 0.25)
        return Tubes(tubes.pair, start, end, tubes.across, tubes.first * share, tubes.last * share)

    def measure_girth(self, less: float = 0.0) -> "Girth":
        """Returns how far its lines stray from the middle one, if both ends are narrower by so much."""
        run = self.end - self.start
        length, lean = np.abs(run), arrays.unit(run) * self.across.conj()
        first, last = np.maximum(self.first - less, 0), np.maximum(self.last - less, 0)
        # The ends are not square to a middle line that leans, which widens the tube a little.
        scale = np.abs(lean.imag) / (1 - (first + last) * np.abs(lean.real) / length)
        return Girth(first * scale, last * scale, 1 / length)


class Girth(Rows):
    first: Floats
    last: Floats
    per_inch: Floats

    def at(self, along: Floats, reach: Floats | float = 0.0) -> Floats:
        """Returns the most that the girth is anywhere within `reach` of this far along."""
        share = along * self.per_inch
        there = self.first * np.abs(1 - share) + self.last * np.abs(share)
        return there + (self.first + self.last) * (reach * self.per_inch)


class Standing(Outlines):
    """Outlines with the heights that their things have for one pair."""

    pair: Ints
    bottom: Floats
    top: Floats


@dataclass(frozen=True)
class Bundle:
    """Tubes, with every outline that their lines could cross. `tube` is sorted, and `row` is among `outlines`."""

    pairs: Pairs
    from_base: bool
    outlines: Standing
    tubes: Tubes
    tube: Ints
    row: Ints

    @classmethod
    def of(cls, pairs: Pairs, from_base: bool, outlines: Standing, tubes: Tubes) -> Self:
        return cls(pairs, from_base, outlines, tubes, *arrays.list_members(outlines.pair, tubes.pair, len(pairs)))

    def only(self, chosen: Bools) -> "Bundle":
        if chosen.all():
            return self
        return self._keep(chosen[self.tube], tubes=self.tubes[chosen], tube=(chosen.cumsum() - 1)[self.tube])

    def _keep(self, kept: Bools, tubes: Tubes, tube: Ints) -> "Bundle":
        """Returns the bundle with only these of its outlines, whose ends are not worked out again."""
        bundle, rows = replace(self, tubes=tubes, tube=tube[kept], row=self.row[kept]), np.flatnonzero(kept)
        if "_ends" in vars(self):
            vars(bundle)["_ends"] = self._ends[0][rows], self._ends[1][rows]
        return bundle

    def part(self, some: slice) -> "Bundle":
        if some.stop - some.start == len(self.tubes):
            return self
        rows = slice(*self.tube.searchsorted([some.start, some.stop]))
        return replace(self, tubes=self.tubes[some], tube=self.tube[rows] - some.start, row=self.row[rows])

    def quarter(self, chosen: Bools) -> "Bundle":
        parent = np.flatnonzero(chosen)
        tube, row = arrays.list_members(self.tube, parent.repeat(4), len(self.tubes))
        return replace(self, tubes=self.tubes.quarter(parent), tube=tube, row=self.row[row]).trim()

    def trim(self) -> "Bundle":
        """Returns the bundle without the outlines that lie wholly to one side."""
        (a, b), girth = self._ends, self.tubes.measure_girth()[self.tube]
        radius = np.abs(self.outlines.radius[self.row])
        wide_a, wide_b = (girth.at(end.real, radius) + radius + INTERIOR for end in (a, b))
        kept = ((a.imag <= wide_a) | (b.imag <= wide_b)) & ((a.imag >= -wide_a) | (b.imag >= -wide_b))
        return self._keep(kept, self.tubes, self.tube)

    @cached_property
    def direction(self) -> Points:
        return arrays.unit(self.tubes.end - self.tubes.start)

    @cached_property
    def _ends(self) -> tuple[Points, Points]:
        """The ends of each outline, along its tube's middle line and to the left of it."""
        start, turn = self.tubes.start[self.tube], self.direction.conj()[self.tube]
        return (self.outlines.a[self.row] - start) * turn, (self.outlines.b[self.row] - start) * turn

    @cached_property
    def _crossings(self) -> tuple[Ints, Floats, Ints]:
        """The outlines that the middle line crosses, where, and 1 for an entry or -1 for an exit."""
        local = Outlines(*self._ends, self.outlines.radius[self.row], self.row)
        crosses, distance, enters = local.crossing_the_axis()
        rows = np.flatnonzero(crosses)
        return rows, distance[rows], 2 * enters[rows] - 1

    def cut_middle(self) -> tuple[Bools, Cut]:
        """Returns whether each middle line joins the two ends, and its slice."""
        hits, slices = self._make_slices(None)
        return hits, Cut(slices, self._make_blocks(*self._find_inside(*self._crossings), TOUCH))

    def cut_bound(self, slack: float, taller: float) -> tuple[Bools, Cut]:
        """Returns whether any line could join the two ends, and a slice easier to pass than any of the tube's.

        Or than they would be, were everything wider by `slack` and `taller` at top and bottom.
        """
        hits, slices = self._make_slices(self.tubes.measure_girth())
        near, far, in_tube, fences = self._find_stretches(self.tubes.measure_girth(slack)[self.tube])
        # Where no outline of a thing is, the tube is as wholly inside it as its middle line is.
        (crossed, distance, steps), rows = self._crossings, np.flatnonzero(in_tube)
        if self.pairs.towers is None:  # with no heights, a solid's fences say enough
            woods = ~self.pairs.obstacles.is_solid(self.outlines.thing[self.row])
            kept = woods[crossed]
            crossed, distance, steps, rows = crossed[kept], distance[kept], steps[kept], rows[woods[rows]]
        gaps = np.ones(len(rows), np.intp)
        along = np.concatenate([distance, near[rows] - INTERIOR, far[rows] + INTERIOR])
        inside = self._find_inside(np.concatenate([crossed, rows, rows]), along, np.concatenate([steps, -gaps, gaps]))
        is_filled = arrays.mark_rows(self._group[inside[0]], len(self.row) + 1)
        adds = ~is_filled[self._group[fences[0]]]  # a fence adds little where its thing is filled in
        row = np.append(inside[0], fences[0][adds])
        near, far = np.append(inside[1], fences[1][adds]), np.append(inside[2], fences[2][adds])
        order = row.argsort(kind="stable")
        return hits, Cut(slices, self._make_blocks(row[order], near[order], far[order], taller))

    def _find_stretches(self, girth: Girth) -> tuple[Floats, Floats, Bools, tuple[Ints, Floats, Floats]]:
        """Returns from where to where each outline is in its tube, whether it is at all, and the solids' fences."""
        (a, b), signed = self._ends, self.outlines.radius[self.row]
        radius = np.abs(signed)
        wide_a, wide_b = girth.at(a.real, radius), girth.at(b.real, radius)
        side_a = np.sign(a.imag) * (np.abs(a.imag) > wide_a + radius)
        side_b = np.sign(b.imag) * (np.abs(b.imag) > wide_b + radius)
        shares = []
        for side in (1, -1):
            from_side, to_side = a.imag - side * wide_a, b.imag - side * wide_b
            share = from_side / (from_side - to_side + (from_side == to_side))
            shares.append((share * (side_a == side), 1 - (1 - share) * (side_b == side)))
        first, last = np.maximum(shares[0][0], shares[1][0]), np.minimum(shares[0][1], shares[1][1])
        aside = np.abs(a.imag)
        offsets = np.maximum(aside - wide_a, 0), aside + wide_a
        arcs = [np.copysign(np.sqrt(np.maximum(radius * radius - it * it, 0)), signed) for it in offsets]
        one, other = a.real + (b.real - a.real) * first + arcs[0], a.real + (b.real - a.real) * last + arcs[1]
        near, far, in_tube = np.minimum(one, other), np.maximum(one, other), side_a * side_b <= 0

        # A fence is half a circle, or a chain of edges, that runs from one side of the tube to the other.
        rows = np.flatnonzero(in_tube & self.pairs.obstacles.is_solid(self.outlines.thing[self.row]))
        joined = (side_a[rows[1:]] == 0) & (a[rows[1:]] == b[rows[:-1]]) & (radius[rows[1:]] == 0)
        starts, stops = arrays.find_chain_ends(~joined | (np.diff(self._group[rows]) != 0), len(rows))
        start, stop = rows[starts], rows[stops]
        spans = (side_a[start] * side_b[stop] < 0) | ((aside + wide_a)[start] < radius[start])
        latest, earliest = np.maximum.reduceat(far[rows], starts), np.minimum.reduceat(near[rows], starts)
        return near, far, in_tube, (start[spans], latest[spans], earliest[spans])

    @cached_property
    def _group(self) -> Ints:
        """A number for each thing in each tube."""
        keys = self.tube * len(self.pairs.obstacles) + self.outlines.thing[self.row]
        return np.cumsum(np.diff(keys, prepend=-1) != 0)

    def _find_inside(self, rows: Ints, along: Floats, steps: Ints) -> tuple[Ints, Floats, Floats]:
        """Returns the stretches with more entries than exits before them, each after a row of its thing."""
        order = (self._group[rows] + arrays.squash_lengths(along)).argsort()
        inside = np.flatnonzero(steps[order].cumsum() > 0)
        return rows[order[inside]], along[order[inside]], along[order[inside + 1]]

    def _make_blocks(self, rows: Ints, near: Floats, far: Floats, taller: float) -> Blocks:
        row, outlines = self.row[rows], self.outlines
        thing, heights = outlines.thing[row], (outlines.bottom[row] - taller, outlines.top[row] + taller)
        return Blocks(near, far, *heights, self.tube[rows], thing, self.pairs.obstacles.is_solid(thing))

    def _make_slices(self, girth: Girth | None) -> tuple[Bools, Slices]:
        pairs = self.pairs[self.tubes.pair]
        sources, targets = pairs.sources, pairs.targets
        near, far = (self._find_chord(it, girth) for it in pairs.footprints)
        core = self._find_chord(targets.core[pairs.target], girth)
        source = Rects(near.enter, near.leave, sources.feet[pairs.source], sources.top[pairs.source])
        # A point is given a little length, so that a line can come straight down on it.
        spare = 2 * LENGTH * (targets.core.reach[pairs.target] <= POINT)
        heights = targets.feet[pairs.target], targets.top[pairs.target]
        body = Rects(core.enter - spare, core.leave + spare, *heights)
        target = Rects(np.minimum(far.enter, body.near), np.maximum(far.leave, body.far), *heights)
        start = source if self.from_base else Rects(0 * near.enter, 0 * near.enter, source.top, source.top)
        return near.hits & core.hits & (start.near < body.far), Slices(start, source, body, target)

    def _find_chord(self, footprints: Footprints, girth: Girth | None) -> Chord:
        if girth is None:
            return footprints.chord(self.tubes.start, self.direction)
        along = ((footprints.centre - self.tubes.start) * self.direction.conj()).real
        return footprints.chord(self.tubes.start, self.direction, girth.at(along, footprints.reach))


# On a flat table the exact method takes over after so many quarterings, or when so little work is left for it.
MOST_QUARTERINGS = 8
FEW = 5000


def bundle_lines(pairs: Pairs, from_base: bool) -> Bundle:
    """Returns all of each pair's lines, with what is near them in plan and in height. Most hidden pairs get no tube."""
    pair, thing = find_things_along(pairs, from_base)
    (bottom, top), sources, targets = pairs.heights_of(pair, thing), pairs.sources, pairs.targets
    lowest = np.minimum((sources.feet if from_base else sources.top)[pairs.source], targets.feet[pairs.target])
    highest = np.maximum(sources.top[pairs.source], targets.top[pairs.target])
    level = (bottom <= highest[pair] + TOUCH) & (top >= lowest[pair] - TOUCH)
    walls = np.flatnonzero(level & (bottom <= lowest[pair]) & pairs.obstacles.is_solid(thing))
    hopeless = arrays.mark_rows(find_barred(pairs, pair[walls], thing[walls], top[walls], from_base), len(pairs))
    wanted = level & ~hopeless[pair]
    tubes = Tubes.holding(pairs, from_base)
    standing = find_standing_outlines(pairs, pair[wanted], thing[wanted], from_base)
    return Bundle.of(pairs, from_base, standing, tubes[~hopeless[tubes.pair]])


def find_standing_outlines(pairs: Pairs, pair: Ints, thing: Ints, from_base: bool) -> Standing:
    """Returns the outlines of these things that their pairs' lines may cross, with their heights."""
    in_lane = find_outlines_in_lane(pairs, pair, thing, from_base, CLOSE)
    it, owner = in_lane.outlines, in_lane.owner
    return Standing(it.a, it.b, it.radius, it.thing, owner, *pairs.heights_of(owner, it.thing))


def split_into_lots(bundle: Bundle, whole_pairs: bool = True) -> Iterator[Bundle]:
    """Yields the bundle so few tubes at a time that memory stays flat."""
    weights = 4 + np.bincount(bundle.tube, minlength=len(bundle.tubes))
    split = partial(arrays.split_into_whole_groups, bundle.tubes.pair) if whole_pairs else arrays.split_into_batches
    for some in split(weights, BATCH):
        if some.stop > some.start:
            yield bundle.part(some)


def sift_pairs(pairs: Pairs, limit: float, from_base: bool) -> tuple[Bools, Bools]:
    """Returns the pairs on a flat table that are plainly visible, and those that only the exact method can tell."""
    seen, unsure = np.zeros(len(pairs), bool), np.zeros(len(pairs), bool)
    lots = [(lot, 0) for lot in split_into_lots(bundle_lines(pairs, from_base))]
    while lots:
        bundle, quarterings = lots.pop()
        hits, cut = bundle.cut_bound(0, 0)
        bundle = bundle.only(hits & (cut.measure_flat_woods() < limit))
        pair, (hits, cut) = bundle.tubes.pair, bundle.cut_middle()
        seen[pair[hits & cut.slices.apart() & (cut.measure_flat_woods() < limit - 3 * WOODS_RIM)]] = True
        # The exact method's work grows with the square of a pair's outlines, or faster.
        outlines = np.zeros(len(pairs), np.intp)
        np.maximum.at(outlines, pair, (np.bincount(bundle.tube, minlength=len(pair)) + 4) * ~seen[pair])
        is_worth_it = outlines @ outlines > FEW and quarterings < MOST_QUARTERINGS
        has_many_tubes = 4 * np.bincount(pair, minlength=len(pairs)) > outlines * outlines
        unsure |= (outlines > 0) & (has_many_tubes | (not is_worth_it))
        lots += ((lot, quarterings + 1) for lot in split_into_lots(bundle.quarter(~(seen | unsure)[pair])))
    return seen, unsure & ~seen


# Sight on a table with heights, by branch and bound: try a tube's middle slice, then drop the tube or quarter it.

MANY_TUBES = 500  # for one pair
COLUMNS = 48  # slices across a target, besides one between each two corners, to find what shows
CLOSER_LOOKS = 4  # between two that differ, each a quarter as far apart


def is_visible_in_space(pairs: Pairs, limit: float, from_base: bool) -> Bools:
    thinnest = ThinnestInSpace(len(pairs), limit, spare=LEEWAY[from_base].woods)
    thinnest.explore(bundle_lines(pairs, from_base))
    return thinnest.woods < limit


def find_best_lines_in_space(pairs: Pairs, limit: float, from_base: bool, ceiling: float) -> BestLines:
    """Returns each pair's best line. The verdict is found first, by itself, so that it is what `is_visible` gives."""
    thinnest, bundle = ThinnestInSpace(len(pairs), limit, spare=LEEWAY[from_base].woods), bundle_lines(pairs, from_base)
    thinnest.explore(bundle)
    seen = thinnest.woods < limit
    thinnest.accuracy, thinnest.ceiling = thinnest.spare, ceiling
    thinnest.explore(bundle.only((seen | (ceiling > limit))[bundle.tubes.pair]))
    thinnest.woods[~seen] = np.maximum(thinnest.woods[~seen], limit)

    from_the_eye, (first, last) = bundle_lines(pairs, from_base=False) if from_base else bundle, pairs.view()
    outlines, may_show = from_the_eye.outlines, seen & arrays.mark_rows(from_the_eye.tubes.pair, len(pairs))
    openings = _find_openings(pairs, outlines, np.flatnonzero(may_show), np.angle(thinnest.direction), limit)
    widths = np.bincount(openings.pair, openings.last - openings.first, len(pairs))
    all_or_nothing = (last - first >= np.pi) | (pairs.targets.core.reach[pairs.target] <= POINT)
    shows = arrays.mark_rows(openings.pair, len(pairs)) | (seen & (not from_base))
    showing = round_showing(np.where(all_or_nothing, 1, widths / (last - first)), shows)

    if len(wooded := np.flatnonzero(may_show & (thinnest.woods > 0))):  # woods may thin fast at the target's very edge
        for edge in (first + (last - first) * _HAIR, last - (last - first) * _HAIR):
            thinnest.prefer_slices(build_columns(pairs, outlines, wooded, edge[wooded]), better_by=thinnest.spare)
    widest = openings[find_thinnest_rows(openings.pair, openings.first - openings.last, np.ones(len(pairs)))]
    thinnest.prefer_slices(build_columns(pairs, outlines, widest.pair, widest.middle))
    start, end = thinnest.origin, np.asarray(thinnest.origin + thinnest.direction * thinnest.length, complex)
    return BestLines(thinnest.woods, start, end, thinnest.height, thinnest.height + thinnest.rise, openings, showing)


class ThinnestInSpace(Thinnest):
    """Its lines have heights. Each runs from `origin` and `height` for `length`, and rises by `rise` on the way."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.length, self.height, self.rise = np.zeros((3, self.count))

    def keep_lines_of(self, bundle: Bundle, cut: Cut, rows: Ints, lines: Slopes, woods: Floats) -> None:
        lines, pair, direction = lines[rows], bundle.tubes.pair[rows], bundle.direction[rows]
        start, end = cut.slices.find_judged(lines)
        start = np.minimum(start, end) * bundle.from_base
        end = np.maximum(start, end)
        self.woods[pair], self.length[pair], self.height[pair] = woods[rows], end - start, lines.height_at(start)
        self.origin[pair], self.direction[pair] = bundle.tubes.start[rows] + direction * start, direction
        self.rise[pair] = lines.slope * (end - start)

    def explore(self, whole: Bundle) -> None:
        """Searches the tubes. A pair's own is likeliest to be settled by its middle, and a part of it by its bound."""
        tried, hopeless = np.zeros(self.count, np.intp), np.zeros(self.count, bool)
        waiting = [(lot, False) for lot in split_into_lots(whole.only(self.goal[whole.tubes.pair] > 0))]
        while waiting:
            bundle, bound_first = waiting.pop()
            # An upright line is in a slice of every direction, so tubes are slow to close a floor's seams.
            before, tried = tried, tried + np.bincount(bundle.tubes.pair, minlength=self.count)
            for row in np.flatnonzero((before < MANY_TUBES) & (tried >= MANY_TUBES)).tolist():
                things = np.unique(whole.outlines.thing[whole.outlines.pair == row])
                hopeless[row] = is_sealed_by_floor(whole.pairs[row : row + 1], things, whole.from_base)
            least = self._bound_woods(bundle) if bound_first else np.zeros(len(bundle.tubes))
            is_hopeful = least < self.goal[bundle.tubes.pair] + self.spare
            bundle, least = bundle.only(is_hopeful), least[is_hopeful]
            pair, (hits, cut) = bundle.tubes.pair, bundle.cut_middle()
            woods, lines = cut.find_best(np.where(hits, self.goal[pair], 0), self.limit if self.accuracy is None else 0)
            woods[~hits] = np.inf
            self.keep_lines_of(bundle, cut, find_thinnest_rows(pair, woods, self.woods), lines, woods)
            wide = np.maximum(bundle.tubes.first, bundle.tubes.last) > LEEWAY[whole.from_base].sideways / 2
            if len((bundle := bundle.only(wide & (least < self.goal[pair]) & ~hopeless[pair])).tubes):
                least = np.zeros(len(bundle.tubes)) if bound_first else self._bound_woods(bundle)
                parts = bundle.quarter(least < self.goal[bundle.tubes.pair])
                # A bound holds only for the goal that it was found for, which a search for the least keeps lowering.
                waiting += ((lot, self.accuracy is None) for lot in split_into_lots(parts, whole_pairs=False))

    def _bound_woods(self, bundle: Bundle) -> Floats:
        """Returns a floor on the woods of each tube's lines, if that is anywhere near its pair's goal."""
        leeway = LEEWAY[bundle.from_base]
        hits, cut = bundle.cut_bound(leeway.sideways, leeway.upwards)
        goal = np.where(hits, self.goal[bundle.tubes.pair], 0)
        return np.where(hits, cut.find_best(goal + self.spare, goal)[0], np.inf)

    def prefer_slices(self, bundle: Bundle, better_by: float = -LENGTH) -> None:
        """Takes each pair's one slice, if its line is as good as the best, or better by so much."""
        pair, (hits, cut) = bundle.tubes.pair, bundle.cut_middle()
        woods, lines = cut.find_best(self.woods[pair] + 2 * LENGTH)
        as_good = hits & (woods <= self.woods[pair] - better_by) & (woods < self.limit)
        self.keep_lines_of(bundle, cut, np.flatnonzero(as_good), lines, woods)


def build_columns(pairs: Pairs, outlines: Standing, pair: Ints, angle: Floats) -> Bundle:
    """Returns a tube of no width from each pair's eye, at each angle."""
    eye, direction, no_width = pairs.eye[pair], arrays.towards(angle), np.zeros(len(pair))
    return Bundle.of(pairs, False, outlines, Tubes(pair, eye, eye + direction, 1j * direction, no_width, no_width))


def _find_openings(pairs: Pairs, outlines: Standing, wanted: Ints, known: Floats, limit: float) -> Beams:
    """Returns the angles at which some of each wanted target shows from the eye. `known` is one where it may."""
    first, last = pairs.view()
    width, middle = last - first, (first + last) / 2

    def share_of(pair: Ints, angle: Floats) -> Floats:
        return arrays.wrap_angles(angle - middle[pair]) / width[pair] + 0.5

    def passes(pair: Ints, share: Floats) -> Bools:
        found = [np.zeros(0, bool)]
        for start in range(0, len(pair), 4000):
            some = slice(start, start + 4000)
            angles = first[pair[some]] + share[some] * width[pair[some]]
            hits, cut = build_columns(pairs, outlines, pair[some], angles).cut_middle()
            found.append(hits & (cut.find_best(np.where(hits, limit, 0), limit)[0] < limit))
        return np.concatenate(found)

    corners = outlines[arrays.mark_rows(wanted, len(pairs))[outlines.pair]]
    offset = corners.a - pairs.eye[corners.pair]
    lean = np.arcsin(np.clip(corners.radius / np.maximum(np.abs(offset), LENGTH), -1, 1))
    pair = np.concatenate([wanted, wanted, corners.pair])
    at_corners = np.clip(share_of(corners.pair, np.angle(offset) + lean), 0, 1)
    marks = np.concatenate([np.zeros(len(wanted)), np.ones(len(wanted)), at_corners])
    pair, marks = _sort_by_pair(pair, marks)
    between = np.flatnonzero((np.diff(pair) == 0) & (np.diff(marks) > 0))
    busy = np.flatnonzero(arrays.mark_rows(corners.pair, len(pairs)))
    evenly = np.tile(np.linspace(LENGTH, 1 - LENGTH, COLUMNS), len(busy))
    middles = (marks[between] + marks[between + 1]) / 2
    hopes = np.clip(share_of(wanted, known[wanted]), LENGTH, 1 - LENGTH)
    pair = np.concatenate([pair[between], busy.repeat(COLUMNS), wanted])
    pair, share = _sort_by_pair(pair, np.concatenate([middles, evenly, hopes]))
    passing = passes(pair, share)
    for _ in range(CLOSER_LOOKS):
        differ = np.flatnonzero((np.diff(pair) == 0) & (passing[1:] != passing[:-1]))
        more = np.linspace(share[differ], share[differ + 1], 5, axis=1)[:, 1:-1].ravel()
        at, whose = (differ + 1).repeat(3), pair[differ].repeat(3)
        passing = np.insert(passing, at, passes(whose, more))
        pair, share = np.insert(pair, at, whose), np.insert(share, at, more)

    starts, stops = arrays.find_chain_ends((np.diff(pair) != 0) | (passing[1:] != passing[:-1]), len(pair))
    starts, stops = starts[passing[starts]], stops[passing[starts]]
    is_first, is_last = np.diff(pair, prepend=-1)[starts] != 0, np.diff(pair, append=-1)[stops] != 0
    low, high, pair = np.where(is_first, 0, share[starts]), np.where(is_last, 1, share[stops]), pair[starts]
    return Beams.from_the_eye(pairs, pair, first[pair] + low * width[pair], first[pair] + high * width[pair])


def _sort_by_pair(pair: Ints, share: Floats) -> tuple[Ints, Floats]:
    order = np.lexsort((share, pair))
    return pair[order], share[order]
