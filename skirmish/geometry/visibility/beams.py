"""Beams of lines in which every line fares alike, the woods along them, and the best lines found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from skirmish.geometry import arrays
from skirmish.geometry.arrays import BATCH, Bools, Floats, Ints, Points, Rows
from skirmish.geometry.tolerances import HAIR, NOTHING, ROUNDING, SHOWING, TOUCH
from skirmish.geometry.visibility.obstacles import Crossing, Footprints, Outlines, Pairs


class Marks(Rows):
    """Places where something changes for a beam: when its line passes `aside` to the right of `at`."""

    beam: Ints
    at: Points
    aside: Floats

    @classmethod
    def points(cls, beam: Ints, at: Points) -> Self:
        return cls(beam, at, np.zeros(len(beam)))

    @classmethod
    def limbs(cls, beam: Ints, outlines: Outlines) -> Self:
        """Returns corners and tangents. Every corner starts an edge, and each half circle gives one tangent."""
        return cls(beam, outlines.a, outlines.radius)


class Beams(Rows):
    """The lines at angles from `first` to `last` that pass `offset` to the left of `pivot`."""

    pair: Ints
    pivot: Points
    offset: Floats
    first: Floats
    last: Floats

    @classmethod
    def from_the_eye(cls, pairs: Pairs, pair: Ints, first: Floats, last: Floats) -> Self:
        return cls(pair, pairs.eye[pair], np.zeros(len(pair)), first, last)

    @property
    def middle(self) -> Floats:
        return (self.first + self.last) / 2

    def line(self, angle: Floats) -> tuple[Points, Points]:
        """Returns an origin and a direction for each beam."""
        direction = arrays.towards(angle)
        return self.pivot + 1j * self.offset * direction, direction

    def narrow(self, parent: Ints, first: Floats, last: Floats) -> "Beams":
        return Beams(self.pair[parent], self.pivot[parent], self.offset[parent], first, last)

    def split(self, marks: Marks, hair: Floats) -> tuple[Ints, Floats, Floats]:
        """Returns the parent and the angles of each part between marks, less a hair at either side."""
        width = self.last - self.first
        to_mark = (marks.at - self.pivot[marks.beam]) * arrays.towards(-self.middle)[marks.beam]
        aside, distance = self.offset[marks.beam] + marks.aside, np.abs(to_mark)
        # Most marks are too far from the middle line for any of the beam's lines to reach.
        in_reach = np.abs(to_mark.imag - aside) <= distance * width[marks.beam] / 2
        rows = np.flatnonzero(in_reach & (np.abs(aside) < distance))
        beam, lean = marks.beam[rows], np.arcsin(aside[rows] / distance[rows])
        bearing = np.angle(to_mark[rows]) + width[beam] / 2

        parents, turns = [np.arange(len(self))], [np.zeros(len(self))]
        for angle in (bearing - lean, bearing + lean + np.pi):  # the mark may be ahead of the pivot or behind it
            turn = angle - 2 * np.pi * np.floor(angle / (2 * np.pi))
            inside = np.flatnonzero(turn < width[beam])
            parents.append(beam[inside])
            turns.append(turn[inside])
        parent, turn = np.concatenate(parents), np.concatenate(turns)
        order = (parent + turn / np.maximum(2 * width, NOTHING)[parent]).argsort()
        parent, first = parent[order], turn[order] + self.first[parent[order]]

        last = self.last[parent]
        last[:-1] = np.where(parent[1:] == parent[:-1], first[1:], last[:-1])
        margin = hair[self.pair[parent]]
        wide = np.flatnonzero(last - first > 2 * margin)
        return parent[wide], (first + margin)[wide], (last - margin)[wide]


class Line(NamedTuple):
    """One line of each beam: the part of it that is judged, and its crossings with the beam's outlines."""

    start: Floats
    end: Floats
    crossing: Crossing


@dataclass(frozen=True)
class Sweep:
    """Beams, with the outlines that their lines may cross. `beam` is sorted, and says whose each outline is.

    A thing is listed with every row that a line could cross, however far ahead or behind. So counting
    entries and exits along a line tells what it is inside, with no test of a point against a polygon.
    """

    pairs: Pairs
    beams: Beams
    beam: Ints
    outlines: Outlines

    @classmethod
    def of(cls, pairs: Pairs, beams: Beams, pair: Ints, outlines: Outlines) -> "Sweep":
        """Returns each beam with all its pair's outlines. `pair` is sorted."""
        beam, row = arrays.list_members(pair, beams.pair, len(pairs))
        return cls(pairs, beams, beam, outlines[row])

    @classmethod
    def joined(cls, parts: Sequence["Sweep"]) -> "Sweep":
        starts = np.cumsum([0, *(len(part.beams) for part in parts[:-1])])
        beam = np.concatenate([part.beam + start for part, start in zip(parts, starts, strict=True)])
        beams, outlines = Beams.joined([p.beams for p in parts]), Outlines.joined([p.outlines for p in parts])
        return Sweep(parts[0].pairs, beams, beam, outlines)

    def narrow(self, parent: Ints, first: Floats, last: Floats) -> "Sweep":
        beam, row = arrays.list_members(self.beam, parent, len(self.beams))
        return Sweep(self.pairs, self.beams.narrow(parent, first, last), beam, self.outlines[row])

    def only(self, beams: Bools, outlines: Bools | bool = True) -> "Sweep":
        rows = np.flatnonzero(beams[self.beam] & outlines)
        return Sweep(self.pairs, self.beams[beams], (beams.cumsum() - 1)[self.beam[rows]], self.outlines[rows])

    def trace(self, angle: Floats) -> Line:
        origin, direction = self.beams.line(angle)
        start, end = self.pairs[self.beams.pair].find_judged(origin, direction)
        return Line(start, end, self.outlines.crossing(origin[self.beam], direction[self.beam]))

    def is_stopped(self, line: Line) -> Bools:
        """Returns whether each line has entered a solid by its end that it had not left by its start."""
        crosses, distance, enters = line.crossing
        crosses = crosses & self.pairs.obstacles.is_solid(self.outlines.thing)
        entered = crosses & enters & (distance <= line.end[self.beam])
        left = crosses & ~enters & (distance < line.start[self.beam])
        count = len(self.beams)
        return np.bincount(self.beam[entered], minlength=count) > np.bincount(self.beam[left], minlength=count)

    def measure_woods(self, line: Line) -> Floats:
        """Returns the length of each line that is in at least one wood."""
        return measure_length_inside(self.beam, line.crossing.distance, line.crossing.enters, line.start, line.end)

    def keep_unstopped(self) -> "Sweep":
        """Returns the beams whose middle line no solid stops, with only the woods that it crosses."""
        line = self.trace(self.beams.middle)
        woods = ~self.pairs.obstacles.is_solid(self.outlines.thing)
        return self.only(~self.is_stopped(line), line.crossing.crosses & woods)

    def generate_cells(self) -> Iterator["Sweep"]:
        """Yields the beams, in batches, cut so that all the lines of a cell cross the same outlines.

        Within a cell each crossing of woods, and each end of the judged part, moves only one way along the line.
        """
        parent, first, last = self.beams.split(self._find_marks(), self.pairs.hair)
        # Tracing a batch makes a dozen arrays of its size, and large ones are fetched from the system each time.
        for some in arrays.split_into_batches(np.bincount(self.beam, minlength=len(self.beams))[parent], BATCH // 8):
            yield self.narrow(parent[some], first[some], last[some])

    def generate_open_cells(self) -> Iterator["Sweep"]:
        """Yields the cells that no solid stops, a few pairs at a time: a beam has about as many cells as outlines."""
        outlines = np.bincount(self.beam, minlength=len(self.beams))
        for some in arrays.split_into_whole_groups(self.beams.pair, outlines * outlines, 8 * BATCH):
            rows = slice(*self.beam.searchsorted([some.start, some.stop]))
            lot = Sweep(self.pairs, self.beams[some], self.beam[rows] - some.start, self.outlines[rows])
            yield Sweep.joined([cells.keep_unstopped() for cells in lot.generate_cells()])

    def _find_marks(self) -> Marks:
        busy = np.flatnonzero(arrays.mark_rows(self.beam, len(self.beams)))
        woods = ~self.pairs.obstacles.is_solid(self.outlines.thing)
        ends, count = Footprints.joined(self.pairs[self.beams.pair].footprints), len(self.beams)
        rims = ends[np.concatenate([busy, busy + count])].outlines()
        on_rim, twice = np.concatenate([busy, busy])[rims.thing], Outlines.joined([self.outlines] * 2)
        end, crossings = find_rim_crossings(ends, np.concatenate([self.beam, self.beam + count]), twice)
        limbs = Marks.limbs(np.concatenate([self.beam, on_rim]), Outlines.joined([self.outlines, rims]))
        turning = np.concatenate([self.beam[woods], on_rim]), Outlines.joined([self.outlines[woods], rims])
        return Marks.joined([limbs, self._mark_turns(*turning), Marks.points(end % max(count, 1), crossings)])

    def _mark_turns(self, beam: Ints, outlines: Outlines) -> Marks:
        """Returns where each row is nearest to the pivot, or farthest from it."""
        pivot = self.beams.pivot[beam]
        foot = outlines.foot(pivot)
        return Marks.points(beam, foot + outlines.radius * arrays.unit(foot - pivot))


def find_rim_crossings(footprints: Footprints, owner: Ints, outlines: Outlines) -> tuple[Ints, Points]:
    """Returns where each outline crosses the footprint that `owner` gives it, after that footprint's number."""
    centre = footprints.centre[owner]
    from_centre = np.abs(np.abs(outlines.foot(centre) - centre) - np.abs(outlines.radius))
    rows = np.flatnonzero((from_centre <= footprints.reach[owner] + TOUCH) & (outlines.radius >= 0))
    if not len(rows):
        return rows, outlines.a[rows]
    rims = footprints[owner[rows]].outlines()
    rims = rims[rims.radius >= 0]
    rows = rows[rims.thing]
    found, points = outlines[rows].find_meetings(rims)
    return owner[rows[found]], points


# Depth of woods over all the lines of open cells, by branch and bound.

BRANCHES = 8


def measure_length_inside(cell: Ints, distance: Floats, enters: Bools, start: Floats, end: Floats) -> Floats:
    """Returns, for each cell, how much of the way from start to end has more entries than exits before it."""
    length = np.maximum(end - start, 0)[cell]
    along = np.minimum(np.maximum(distance - start[cell], 0), length)
    order = (cell + along / (2 * length + NOTHING)).argsort(kind="stable")  # the quickest on rows nearly in order
    along, inside = along[order], (2 * enters[order] - 1).cumsum() > 0
    return np.bincount(cell[order[1:]], (along[1:] - along[:-1]) * inside[:-1], len(start)).astype(float, copy=False)


def find_thinnest_rows(owner: Ints, woods: Floats, to_beat: Floats) -> Ints:
    """Returns each owner's first row with the least woods, rounding aside, if that beats what it has."""
    least = to_beat.copy()
    np.minimum.at(least, owner, woods)
    best = np.flatnonzero((woods <= least[owner] + ROUNDING) & (woods + ROUNDING < to_beat[owner]))
    first = np.full(len(to_beat), len(owner))
    np.minimum.at(first, owner[best], best)
    return first[first < len(owner)]


class Depths:
    """The depth at each cell's two sides, and bounds on it in between, where everything moves only one way."""

    def __init__(self, cells: Sweep) -> None:
        self._cell = cells.beam
        self._sides = cells.trace(cells.beams.first), cells.trace(cells.beams.last)
        self.first, self.last = (cells.measure_woods(side) for side in self._sides)

    @cached_property
    def floor(self) -> Floats:
        """The least that a cell's depth could be, with the latest entries and the earliest exits."""
        return self._bound(np.maximum, np.minimum)

    @cached_property
    def ceiling(self) -> Floats:
        return self._bound(np.minimum, np.maximum)

    def _bound(self, entry: np.ufunc, exit: np.ufunc) -> Floats:
        one, other = self._sides
        both, enters = (one.crossing.distance, other.crossing.distance), one.crossing.enters
        distance = np.where(enters, entry(*both), exit(*both))
        start, end = entry(one.start, other.start), exit(one.end, other.end)
        return measure_length_inside(self._cell, distance, enters, start, end)


def _split_cells(cells: Sweep, chosen: Bools) -> Sweep:
    beams = cells.beams
    parent = np.flatnonzero(chosen & (beams.last - beams.first > cells.pairs.hair[beams.pair]))
    sides = np.linspace(beams.first[parent], beams.last[parent], BRANCHES + 1, axis=1)
    return cells.narrow(parent.repeat(BRANCHES), sides[:, :-1].ravel(), sides[:, 1:].ravel())


@dataclass
class Thinnest:
    """For each pair, the least woods found so far on a line that nothing stops, and that line.

    A search goes on until it is certain whether some line has less than `limit`. Given an `accuracy`,
    it also finds the least to within that, for every pair whose least is under `ceiling`.
    """

    count: int
    limit: float
    accuracy: float | None = None
    ceiling: float = 0.0
    spare: float = 0.0  # a line this near to the limit need not be found

    def __post_init__(self) -> None:
        self.woods = np.full(self.count, np.inf)
        self.origin = np.zeros(self.count, complex)
        self.direction = np.ones(self.count, complex)

    @property
    def goal(self) -> Floats:
        """What a line would have to beat, to be worth finding."""
        passing: Floats = np.where(self.woods < self.limit, 0, self.limit - self.spare)
        if self.accuracy is None:
            return passing
        better: Floats = np.minimum(self.woods - self.accuracy, max(self.ceiling, self.limit - self.spare))
        return np.maximum(passing, better)

    def keep_lines(self, beams: Beams, angle: Floats, woods: Floats) -> None:
        pair = beams.pair
        self.woods[pair] = woods
        self.origin[pair], self.direction[pair] = beams.line(angle)

    def keep_thinnest(self, beams: Beams, angle: Floats, woods: Floats) -> None:
        """Keeps each pair's thinnest line, if it beats the one that the pair has."""
        best = find_thinnest_rows(beams.pair, woods, self.woods)
        self.keep_lines(beams[best], angle[best], woods[best])

    def search(self, sweep: Sweep, slack: Floats | float = 0.0) -> None:
        """Goes through all the sweep's lines. With `slack`, it also learns whether any is within that of the goal."""
        # One line through each beam settles most pairs.
        lines = sweep.only(self.goal[sweep.beams.pair] > 0).keep_unstopped()
        middle = lines.beams.middle
        self.keep_thinnest(lines.beams, middle, lines.measure_woods(lines.trace(middle)))
        sweep = sweep.only(self.goal[sweep.beams.pair] > 0)
        if len(sweep.beams):
            for cells in sweep.generate_open_cells():
                self.search_cells(cells, slack)

    def search_cells(self, cells: Sweep, slack: Floats | float = 0.0) -> None:
        while len(beams := cells.beams):
            depths = Depths(cells)
            self.keep_thinnest(beams, beams.first, depths.first)
            self.keep_thinnest(beams, beams.last, depths.last)
            goal = self.goal
            goal = np.where(self.woods < goal + slack, goal, (goal + slack) * (goal > 0))
            cells = _split_cells(cells, depths.floor < goal[beams.pair])


def find_passing(cells: Sweep, limit: float, view: Floats) -> Beams:
    """Returns the parts of the cells with less woods than the limit, right to within SHOWING of each pair's view."""
    found = [cells.beams[:0]]
    while len(beams := cells.beams):
        depths = Depths(cells)
        mixed = (depths.floor < limit) & (depths.ceiling >= limit)
        unsorted = np.bincount(beams.pair, (beams.last - beams.first) * mixed, len(view))
        deeper = mixed & (unsorted > SHOWING * view)[beams.pair]

        # A cell that is left with one side over the limit is parted where an even slope would reach it.
        starts, ends = depths.first < limit, depths.last < limit
        share = (limit - depths.first) / np.where(starts == ends, 1, depths.last - depths.first)
        edge = beams.first + share * (beams.last - beams.first)
        rows = np.flatnonzero(~deeper & (starts | ends))
        first, last = np.where(starts, beams.first, edge), np.where(ends, beams.last, edge)
        found.append(beams.narrow(rows, first[rows], last[rows]))
        cells = _split_cells(cells, deeper)
    return Beams.joined(found)


@dataclass(frozen=True)
class BestLines:
    """Each pair's best line and its woods, which is infinite when solids stop every line.

    `openings` and `showing` are about the passing lines from the eye.
    """

    woods: Floats
    start: Points
    end: Points
    start_height: Floats
    end_height: Floats
    openings: Beams
    showing: Floats

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        starts = np.cumsum([0, *(len(part.woods) for part in parts)])
        openings = [replace(it.openings, pair=it.openings.pair + at) for it, at in zip(parts, starts, strict=False)]
        columns = {key: np.concatenate([vars(it)[key] for it in parts]) for key in vars(parts[0]) if key != "openings"}
        return cls(**columns, openings=Beams.joined(openings))

    def with_lines_of(self, others: Self, rows: Ints) -> Self:
        """Returns them with the others' lines in these rows. What shows from the eye stays as it is."""
        columns = {key: vars(self)[key].copy() for key in ("woods", "start", "end", "start_height", "end_height")}
        for key, column in columns.items():
            column[rows] = vars(others)[key]
        return replace(self, **columns)


def round_showing(share: Floats, visible: Bools) -> Floats:
    """Returns the share that shows, rounded so that all of it is 1, and a sliver is not 0."""
    return np.where(visible, np.clip(np.where(share < SHOWING, share, share.round(4)), HAIR, 1), 0)
