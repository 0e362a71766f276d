"""Beams of lines, cut into cells in which every line fares alike, so that one line decides for all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from skirmish.geometry.arrays import (
    BATCH,
    Bools,
    Floats,
    Ints,
    Points,
    Rows,
    batches,
    marked,
    members,
    towards,
    unit,
    whole_groups,
)
from skirmish.geometry.sight.footprints import Footprints
from skirmish.geometry.sight.outlines import Crossing, Outlines
from skirmish.geometry.sight.pairs import Pairs
from skirmish.geometry.tolerances import NOTHING, TOUCH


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
        """Corners and tangents. Every corner starts an edge, and each half circle gives one tangent."""
        return cls(beam, outlines.a, outlines.radius)


class Beams(Rows):
    """The lines at angles from `first` to `last` that pass `offset` to the left of `pivot`.

    From the eye, the pivot is the eye and there is no offset.
    """

    pair: Ints
    pivot: Points
    offset: Floats
    first: Floats
    last: Floats

    @property
    def middle(self) -> Floats:
        return (self.first + self.last) / 2

    def line(self, angle: Floats) -> tuple[Points, Points]:
        """An origin and a direction for each beam."""
        direction = towards(angle)
        return self.pivot + 1j * self.offset * direction, direction

    def narrowed(self, parent: Ints, first: Floats, last: Floats) -> "Beams":
        return Beams(self.pair[parent], self.pivot[parent], self.offset[parent], first, last)

    def split(self, marks: Marks, hair: Floats) -> tuple[Ints, Floats, Floats]:
        """The parent and the angles of each part between marks, less a hair at either side."""
        width = self.last - self.first
        to_mark = (marks.at - self.pivot[marks.beam]) * towards(-self.middle)[marks.beam]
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
        """Each beam with all its pair's outlines. `pair` is sorted."""
        beam, row = members(pair, beams.pair, len(pairs))
        return cls(pairs, beams, beam, outlines[row])

    @classmethod
    def joined(cls, parts: Sequence["Sweep"]) -> "Sweep":
        starts = np.cumsum([0, *(len(part.beams) for part in parts[:-1])])
        beam = np.concatenate([part.beam + start for part, start in zip(parts, starts, strict=True)])
        beams, outlines = Beams.joined([p.beams for p in parts]), Outlines.joined([p.outlines for p in parts])
        return Sweep(parts[0].pairs, beams, beam, outlines)

    def narrowed(self, parent: Ints, first: Floats, last: Floats) -> "Sweep":
        beam, row = members(self.beam, parent, len(self.beams))
        return Sweep(self.pairs, self.beams.narrowed(parent, first, last), beam, self.outlines[row])

    def only(self, beams: Bools, outlines: Bools | bool = True) -> "Sweep":
        rows = np.flatnonzero(beams[self.beam] & outlines)
        return Sweep(self.pairs, self.beams[beams], (beams.cumsum() - 1)[self.beam[rows]], self.outlines[rows])

    def middles(self) -> "Sweep":
        middle = self.beams.middle
        return replace(self, beams=replace(self.beams, first=middle, last=middle))

    def trace(self, angle: Floats) -> Line:
        origin, direction = self.beams.line(angle)
        start, end = self.pairs[self.beams.pair].between(origin, direction)
        return Line(start, end, self.outlines.crossing(origin[self.beam], direction[self.beam]))

    def stopped(self, line: Line) -> Bools:
        """Whether each line has entered a solid by its end that it had not left by its start."""
        crosses, distance, enters = line.crossing
        crosses = crosses & self.pairs.obstacles.is_solid(self.outlines.thing)
        entered = crosses & enters & (distance <= line.end[self.beam])
        left = crosses & ~enters & (distance < line.start[self.beam])
        count = len(self.beams)
        return np.bincount(self.beam[entered], minlength=count) > np.bincount(self.beam[left], minlength=count)

    def unstopped(self) -> "Sweep":
        """The beams whose middle line no solid stops, with only the woods that it crosses."""
        line = self.trace(self.beams.middle)
        woods = ~self.pairs.obstacles.is_solid(self.outlines.thing)
        return self.only(~self.stopped(line), line.crossing.crosses & woods)

    def cells(self) -> Iterator["Sweep"]:
        """The beams, in batches, cut so that all the lines of a cell cross the same outlines.

        Within a cell each crossing of woods, and each end of the judged part, moves only one way along the line.
        """
        parent, first, last = self.beams.split(self._marks(), self.pairs.hair)
        # Tracing a batch makes a dozen arrays of its size, and large ones are fetched from the system each time.
        for some in batches(np.bincount(self.beam, minlength=len(self.beams))[parent], BATCH // 8):
            yield self.narrowed(parent[some], first[some], last[some])

    def open_cells(self) -> Iterator["Sweep"]:
        """The cells that no solid stops, for a few pairs at a time: a beam has about as many cells as outlines."""
        outlines = np.bincount(self.beam, minlength=len(self.beams))
        for some in whole_groups(self.beams.pair, outlines * outlines, 8 * BATCH):
            rows = slice(*self.beam.searchsorted([some.start, some.stop]))
            lot = Sweep(self.pairs, self.beams[some], self.beam[rows] - some.start, self.outlines[rows])
            yield Sweep.joined([cells.unstopped() for cells in lot.cells()])

    def _marks(self) -> Marks:
        busy = np.flatnonzero(marked(self.beam, len(self.beams)))
        woods = ~self.pairs.obstacles.is_solid(self.outlines.thing)
        ends, count = Footprints.joined(self.pairs[self.beams.pair].footprints), len(self.beams)
        rims = ends[np.concatenate([busy, busy + count])].outlines()
        on_rim, twice = np.concatenate([busy, busy])[rims.thing], Outlines.joined([self.outlines] * 2)
        end, crossings = rim_crossings(ends, np.concatenate([self.beam, self.beam + count]), twice)
        marks = [
            Marks.limbs(np.concatenate([self.beam, on_rim]), Outlines.joined([self.outlines, rims])),
            self._turns(np.concatenate([self.beam[woods], on_rim]), Outlines.joined([self.outlines[woods], rims])),
            Marks.points(end % max(count, 1), crossings),
        ]
        return Marks.joined(marks)

    def _turns(self, beam: Ints, outlines: Outlines) -> Marks:
        """Where each row is nearest to the pivot, or farthest from it."""
        pivot = self.beams.pivot[beam]
        foot = outlines.foot(pivot)
        return Marks.points(beam, foot + outlines.radius * unit(foot - pivot))


def rim_crossings(footprints: Footprints, owner: Ints, outlines: Outlines) -> tuple[Ints, Points]:
    """Where each outline crosses the footprint that `owner` gives it, after that footprint's number."""
    close = outlines.passes_within(footprints.centre[owner], footprints.reach[owner] + TOUCH)
    rows = np.flatnonzero(close & (outlines.radius >= 0))
    if not len(rows):
        return rows, outlines.a[rows]
    rims = footprints[owner[rows]].outlines()
    rims = rims[rims.radius >= 0]
    rows = rows[rims.thing]
    found, points = outlines[rows].meetings(rims)
    return owner[rows[found]], points
