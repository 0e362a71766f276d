"""Depth of woods over all the lines of open cells, by branch and bound."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skirmish.geometry.arrays import Bools, Floats, Ints
from skirmish.geometry.sight.beams import Beams, Line, Sweep
from skirmish.geometry.tolerances import NOTHING, ROUNDING, SHOWING

BRANCHES = 8


def depth(cells: Sweep, line: Line) -> Floats:
    """The length of each line that is in at least one wood."""
    return length_inside(cells.beam, line.crossing.distance, line.crossing.enters, line.start, line.end)


def length_inside(cell: Ints, distance: Floats, enters: Bools, start: Floats, end: Floats) -> Floats:
    """For each cell, how much of the way from start to end has more entries than exits before it."""
    length = np.maximum(end - start, 0)[cell]
    along = np.minimum(np.maximum(distance - start[cell], 0), length)
    order = (cell + along / (2 * length + NOTHING)).argsort(kind="stable")  # the quickest on rows nearly in order
    along, inside = along[order], (2 * enters[order] - 1).cumsum() > 0
    return np.bincount(cell[order[1:]], (along[1:] - along[:-1]) * inside[:-1], len(start)).astype(float, copy=False)


def thinnest_rows(owner: Ints, woods: Floats, to_beat: Floats) -> Ints:
    """Each owner's first row with the least woods, rounding aside, if that beats what it has."""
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
        self.first, self.last = (depth(cells, side) for side in self._sides)

    @cached_property
    def floor(self) -> Floats:
        """With the latest entries and the earliest exits."""
        return self._bound(np.maximum, np.minimum)

    @cached_property
    def ceiling(self) -> Floats:
        return self._bound(np.minimum, np.maximum)

    def _bound(self, entry: np.ufunc, exit: np.ufunc) -> Floats:
        one, other = self._sides
        both, enters = (one.crossing.distance, other.crossing.distance), one.crossing.enters
        distance = np.where(enters, entry(*both), exit(*both))
        return length_inside(self._cell, distance, enters, entry(one.start, other.start), exit(one.end, other.end))


def _branches(cells: Sweep, chosen: Bools) -> Sweep:
    beams = cells.beams
    parent = np.flatnonzero(chosen & (beams.last - beams.first > cells.pairs.hair[beams.pair]))
    sides = np.linspace(beams.first[parent], beams.last[parent], BRANCHES + 1, axis=1)
    return cells.narrowed(parent.repeat(BRANCHES), sides[:, :-1].ravel(), sides[:, 1:].ravel())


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

    def take(self, beams: Beams, angle: Floats, woods: Floats) -> None:
        pair = beams.pair
        self.woods[pair] = woods
        self.origin[pair], self.direction[pair] = beams.line(angle)

    def offer(self, beams: Beams, angle: Floats, woods: Floats) -> None:
        """Keep each pair's thinnest line."""
        best = thinnest_rows(beams.pair, woods, self.woods)
        self.take(beams[best], angle[best], woods[best])

    def search(self, sweep: Sweep, slack: Floats | float = 0.0) -> None:
        """Go through all the sweep's lines. With `slack`, also learn whether any comes within that of the goal."""
        # One line through each beam settles most pairs.
        lines = sweep.only(self.goal[sweep.beams.pair] > 0).middles().unstopped()
        self.offer(lines.beams, lines.beams.first, depth(lines, lines.trace(lines.beams.first)))
        sweep = sweep.only(self.goal[sweep.beams.pair] > 0)
        if len(sweep.beams):
            for cells in sweep.open_cells():
                self.narrow_down(cells, slack)

    def narrow_down(self, cells: Sweep, slack: Floats | float = 0.0) -> None:
        while len(beams := cells.beams):
            depths = Depths(cells)
            self.offer(beams, beams.first, depths.first)
            self.offer(beams, beams.last, depths.last)
            goal = self.goal
            goal = np.where(self.woods < goal + slack, goal, (goal + slack) * (goal > 0))
            cells = _branches(cells, depths.floor < goal[beams.pair])


def passing(cells: Sweep, limit: float, view: Floats) -> Beams:
    """The parts of the cells with less woods than the limit, right to within SHOWING of each pair's view."""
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
        found.append(
            beams.narrowed(rows, np.where(starts, beams.first, edge)[rows], np.where(ends, beams.last, edge)[rows])
        )
        cells = _branches(cells, deeper)
    return Beams.joined(found)
