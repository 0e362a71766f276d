"""Finding the few things that a pair's lines can meet, and what follows from those without trying a line."""

import numpy as np

from skirmish.geometry import arrays
from skirmish.geometry.arrays import BATCH, Bools, Floats, Ints, Points, Rows
from skirmish.geometry.tolerances import ANGLE, NOTHING, TOUCH
from skirmish.geometry.visibility.beams import measure_length_inside
from skirmish.geometry.visibility.obstacles import Outlines, Pairs

TURN = 2 * np.pi


class Sectors(Rows):
    """Angles seen from numbered eyes: from `first`, counter-clockwise through `width`."""

    eye: Ints
    first: Floats
    width: Floats

    @classmethod
    def spanned_by(cls, outlines: Outlines, eye: Ints, at: Points) -> "Sectors":
        """Returns how each outline looks from its eye. Half a circle spans as much as the whole."""
        a, b = outlines.a - at, outlines.b - at
        half, turn = arrays.half_angle(np.abs(outlines.radius), np.abs(a)), np.angle(a * b.conj())
        return cls(eye, np.angle(np.where(turn < 0, a, b)) - half, np.abs(turn) + 2 * half)

    def overlaps(self, other: "Sectors") -> tuple[Ints, Ints]:
        """Returns the rows of the two that share an eye and an angle: one starts inside the other. Some come twice."""
        (my_row, my_start, my_stop), (their_row, their_start, their_stop) = self._lay_out(), other._lay_out()
        mine, theirs = arrays.expand_ranges(their_start.searchsorted(my_start), their_start.searchsorted(my_stop))
        inside_theirs = my_start.searchsorted(their_start, "right"), my_start.searchsorted(their_stop)
        more_theirs, more_mine = arrays.expand_ranges(*inside_theirs)
        return my_row[np.concatenate([mine, more_mine])], their_row[np.concatenate([theirs, more_theirs])]

    def _lay_out(self) -> tuple[Ints, Floats, Floats]:
        """Returns each row, start and stop, in order on one line for all eyes. One past a full turn comes twice."""
        first = self.first - TURN * np.floor(self.first / TURN)
        again = np.flatnonzero(first + self.width + ANGLE > TURN)
        row = np.concatenate([np.arange(len(self)), again])
        start = self.eye[row] * (4 * TURN) + np.concatenate([first, first[again] - TURN])
        order = start.argsort()
        row, start = row[order], start[order]
        return row, start, start + (self.width + ANGLE)[row]


def find_things_along(pairs: Pairs, from_base: bool = True) -> tuple[Ints, Ints]:
    """Returns each pair with the things in play that come near the strip from footprint to footprint, in order."""
    obstacles, sources = pairs.obstacles, pairs.sources.footprint
    used, eye = arrays.renumber_rows(pairs.source, len(pairs.sources))
    # A thing meets the strip only if, grown by the source's reach, it meets the view from the eye.
    offset = (obstacles.centre - sources.centre[used, None]).ravel()
    radius = (obstacles.reach + sources.reach[used, None] * from_base).ravel() + TOUCH
    half = arrays.half_angle(radius, np.abs(offset))
    things = Sectors(np.arange(len(used)).repeat(len(obstacles)), np.angle(offset) - half, 2 * half)
    first, last = pairs.view()
    pair, seen = Sectors(eye, first, last - first).overlaps(things)

    far = np.abs(pairs.aim - pairs.eye) + pairs.targets.footprint.reach[pairs.target]
    near = np.flatnonzero((np.abs(offset) - radius)[seen] <= far[pair])
    pair, thing = pair[near], seen[near] % max(len(obstacles), 1)
    in_play = pairs.in_play(pair, thing)
    return arrays.list_distinct_pairs(pair[in_play], thing[in_play])


# The lane that holds all of a pair's lines, and what can be told from it without trying any one line.


class Lanes(Rows):
    """A bound on each pair's lines, which widens beyond the two ends like an hourglass."""

    eye: Points
    turn: Points
    length: Floats
    source_reach: Floats
    target_reach: Floats
    slant: Floats  # how much the lines' slope widens a circle, measured straight across the lane

    @classmethod
    def of(cls, pairs: Pairs, from_base: bool, close: float = 1.0) -> "Lanes":
        eye, run = pairs.eye, pairs.aim - pairs.eye
        source, target = pairs.sources.core.reach[pairs.source] * from_base, pairs.targets.core.reach[pairs.target]
        length = np.maximum(np.abs(run), TOUCH)
        # When the two ends are within `close` times their reach, lines run every way and the lane is boundless.
        is_bounded = np.abs(run) >= close * (source + target)
        slant = 1 / np.sqrt(np.maximum((1 - ((source + target) / length) ** 2) * is_bounded, ANGLE**4))
        return cls(eye, (arrays.unit(run) + (run == 0)).conj(), length, source, target, slant)

    def local(self, point: Points) -> Points:
        """Returns how far each point is along its lane, + i how far to the left."""
        return (point - self.eye) * self.turn

    def side(self, point: Points, radius: Floats | float = 0.0) -> Ints:
        """Returns 1 for a point or circle left of all the lane's lines, -1 for one right of them, and otherwise 0."""
        at = self.local(point)
        share = at.real / self.length
        half = (self.source_reach * np.abs(1 - share) + self.target_reach * np.abs(share) + radius + TOUCH) * self.slant
        return (at.imag > half).astype(np.intp) - (at.imag < -half)

    def find_side_headed_for(self, run: Points) -> Ints:
        """Returns 1 for a run that heads left of every line of the lane, -1 for one that heads right, or else 0."""
        aside, doubt = (run * self.turn).imag, np.abs(run) * (self.source_reach + self.target_reach) / self.length
        return (aside > doubt).astype(np.intp) - (aside < -doubt)

    def find_stretches(self, outlines: Outlines) -> tuple[Floats, Floats]:
        """Returns the stretch along the lane over which each outline is within its greatest width between the ends."""
        half = (np.maximum(self.source_reach, self.target_reach) + TOUCH) * self.slant
        a, b, radius = self.local(outlines.a), self.local(outlines.b), outlines.radius
        rise, aside = np.where(a.imag == b.imag, NOTHING, b.imag - a.imag), np.abs(a.imag)
        ends = []
        for side in (half, -half):
            along_edge = (b.real - a.real) * np.minimum(np.maximum((side - a.imag) / rise, 0), 1)
            round_circle = np.sqrt(np.maximum(radius * radius - np.maximum(aside + side, 0) ** 2, 0))
            ends.append(a.real + along_edge + np.copysign(round_circle, radius))
        return np.minimum(*ends), np.maximum(*ends)


class InLane(Rows):
    """Outlines that a lane's lines may cross, in order of `owner`, and the side of the lane where each end lies."""

    owner: Ints
    outlines: Outlines
    a_side: Ints
    b_side: Ints


def find_outlines_in_lane(pairs: Pairs, pair: Ints, thing: Ints, from_base: bool, close: float = 1.0) -> InLane:
    """Returns the outlines of these things that their pairs' lines may cross. `pair` is sorted."""
    lanes, obstacles, found = Lanes.of(pairs, from_base, close), pairs.obstacles, []
    # Most of a large thing is outside any one lane.
    for some in arrays.split_into_batches(obstacles.sizes[thing], BATCH // 4):
        place, row = obstacles.rows_of(thing[some])
        owner = pair[some][place]
        a = lanes[owner].side(obstacles.outlines.a[row], np.abs(obstacles.outlines.radius[row]))
        b = a[np.arange(len(row)) + obstacles.onward[row]]
        kept = np.flatnonzero(a * b <= 0)
        found.append(InLane(owner[kept], obstacles.outlines[row[kept]], a[kept], b[kept]))
    return InLane.joined(found)


def find_barred(pairs: Pairs, pair: Ints, thing: Ints, top: Floats, from_base: bool) -> Ints:
    """Returns the pairs whose whole lane is crossed, between the footprints and high enough, by a bar of these."""
    lanes, (source, target), found = Lanes.of(pairs, from_base)[pair], pairs.footprints, []
    radius = pairs.obstacles.shapes.radius[thing]
    heads = pairs.sources.top[pairs.source], pairs.targets.top[pairs.target]
    diameter = 1j * radius * lanes.turn.conj()  # a circle's bar
    for one, other in zip(*pairs.obstacles.bars, strict=True):
        a, b = one[thing] + diameter, other[thing] - diameter
        rows = np.flatnonzero(lanes.side(a) * lanes.side(b) < 0)
        lane, whose = lanes[rows], pair[rows]
        a, run = lane.local(a[rows]), (b - a)[rows] * lane.turn
        near, far, slope = lane.source_reach, lane.target_reach, run.real / (run.imag + NOTHING)
        along, spread = a.real - a.imag * slope, (np.maximum(near, far) + TOUCH) * lane.slant * np.abs(slope)
        between = (along - spread > source.reach[whose]) & (along + spread < lane.length - target.reach[whose])
        # The highest line crosses it between these shares of its way.
        first = (along - spread - near) / (np.abs(lane.length + far - near) + NOTHING)
        last = (along + spread + near) / (np.abs(lane.length - far + near) + NOTHING)
        start, rise = heads[0][whose], (heads[1] - heads[0])[whose]
        found.append(whose[between & (top[rows] >= start + np.maximum(rise * first, rise * last))])
    return np.concatenate(found)


def is_among_lines(pairs: Pairs, pair: Ints, point: Points) -> Bools:
    """Returns whether each point is in its pair's lane from the base, and not beyond either footprint."""
    lanes, (source, target) = Lanes.of(pairs, from_base=True)[pair], pairs.footprints
    along, overhang = lanes.local(point).real, np.maximum(source.reach, target.reach)[pair] + TOUCH
    among: Bools = (lanes.side(point) == 0) & (along >= -overhang) & (along <= lanes.length + overhang)
    return among


def bound_woods_below(pairs: Pairs, found: InLane) -> Floats:
    """Returns a floor on the woods of every line from each pair's base; infinite where a solid surely bars them."""
    lanes, (source, target) = Lanes.of(pairs, from_base=True), pairs.footprints
    start, end, count = source.reach, lanes.length - target.reach, len(pairs)
    solid = pairs.obstacles.is_solid(found.outlines.thing)
    pair, outlines = found.owner, found.outlines
    lanes = lanes[pair]
    near, far = lanes.find_stretches(outlines)

    # Where no outline is, the lane is as wholly inside a thing as its centre line is.
    crosses, distance, enters = outlines.crossing(lanes.eye, lanes.turn.conj())
    group = pair + count * solid
    groups, events = np.concatenate([group[crosses], group, group]), np.concatenate([distance[crosses], near, far])
    entering = np.concatenate([enters[crosses], np.zeros(len(pair), bool), np.ones(len(pair), bool)])
    woods, solids = measure_length_inside(groups, events, entering, np.tile(start, 2), np.tile(end, 2)).reshape(2, -1)

    between = solid & (near > start[pair]) & (far < end[pair])
    return np.where((solids > TOUCH) | arrays.mark_rows(_find_fenced(found[between]), count), np.inf, woods)


def _find_fenced(found: InLane) -> Ints:
    """Returns the pairs with a chain of edges, all between the footprints, from one side of the lane to the other."""
    owner, outlines, a_side, b_side = found.owner, found.outlines, found.a_side, found.b_side
    breaks = (a_side[1:] != 0) | (outlines.a[1:] != outlines.b[:-1]) | (owner[1:] != owner[:-1])
    first, last = arrays.find_chain_ends(breaks, len(owner))
    return owner[first[a_side[first] * b_side[last] < 0]]
