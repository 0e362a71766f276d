"""Tubes of lines as seen from above, and what each surely runs into: its own slice, and a bound on all its others."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows, chain_ends, marked, members, squashed, unit
from skirmish.geometry.sight.footprints import Chord, Footprints
from skirmish.geometry.sight.outlines import Outlines
from skirmish.geometry.sight.pairs import Pairs
from skirmish.geometry.sight.slices import Blocks, Cut, Rects, Slices
from skirmish.geometry.tolerances import INTERIOR, LENGTH, NOTHING, POINT, START, TOUCH

CLOSE = 1.5  # times the two ends' reach; any nearer, and lines run every way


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
        """One that holds all of a pair's lines, or for a close pair four, one to each quarter."""
        source, target = pairs.sources.core.reach[pairs.source] * from_base, pairs.targets.core.reach[pairs.target]
        target, length = target * (target > POINT), np.abs(pairs.aim - pairs.eye)
        close = length < CLOSE * (source + target)
        pair = np.arange(len(pairs)).repeat(np.where(close, 4, 1))
        source, target, length, close = source[pair], target[pair], length[pair], close[pair]
        start, end, quarter = pairs.eye[pair], pairs.aim[pair], np.arange(len(pair)) - pair.searchsorted(pair)
        heading = np.where(length > 0, unit(end - start), 1) * np.array([1, 1j, -1, -1j])[quarter]
        slant = 1 / np.sqrt(1 - np.where(close, 0.5, ((source + target) / np.maximum(length, NOTHING)) ** 2))
        beyond = np.where(close, 2 * (source + target + length), np.maximum(length, START))
        # Every line to a point must pass through it, so there the tube is narrow at that end.
        backwards = close & (target == 0)
        start, end = (
            np.where(backwards, end - heading * beyond, start),
            np.where(backwards, end, start + heading * beyond),
        )
        first = np.where(backwards, beyond, source * slant)
        return cls(pair, start, end, 1j * heading, first, np.where(close, beyond + first, target * slant) * ~backwards)

    @classmethod
    def lines(cls, pair: Ints, start: Points, direction: Points) -> Self:
        return cls(pair, start, start + direction, 1j * direction, np.zeros(len(pair)), np.zeros(len(pair)))

    def quartered(self, parent: Ints) -> "Tubes":
        """Halved at both ends, or quartered at one if the other is a point."""
        tubes = self[parent.repeat(4)]
        fourth, halves = np.tile([-0.75, -0.25, 0.25, 0.75], len(parent)), (tubes.first > 0) & (tubes.last > 0)
        shifts = (
            np.where(halves, np.sign(fourth) / 2, fourth),
            np.where(halves, np.tile([-0.5, 0.5], 2 * len(parent)), fourth),
        )
        start, end = (
            tubes.start + tubes.across * tubes.first * shifts[0],
            tubes.end + tubes.across * tubes.last * shifts[1],
        )
        share = np.where(halves, 0.5, 0.25)
        return Tubes(tubes.pair, start, end, tubes.across, tubes.first * share, tubes.last * share)

    def girth(self, less: float = 0.0) -> "Girth":
        """How far its lines stray from the middle one, if both ends are narrower by so much."""
        run = self.end - self.start
        length, lean = np.abs(run), unit(run) * self.across.conj()
        first, last = np.maximum(self.first - less, 0), np.maximum(self.last - less, 0)
        # The ends are not square to a middle line that leans, which widens the tube a little.
        scale = np.abs(lean.imag) / (1 - (first + last) * np.abs(lean.real) / length)
        return Girth(first * scale, last * scale, 1 / length)


class Girth(Rows):
    first: Floats
    last: Floats
    per_inch: Floats

    def at(self, along: Floats, reach: Floats | float = 0.0) -> Floats:
        """The most that it is anywhere within `reach` of this far along."""
        share = along * self.per_inch
        return (
            self.first * np.abs(1 - share)
            + self.last * np.abs(share)
            + (self.first + self.last) * (reach * self.per_inch)
        )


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
        return cls(pairs, from_base, outlines, tubes, *members(outlines.pair, tubes.pair, len(pairs)))

    def only(self, chosen: Bools) -> "Bundle":
        kept = chosen[self.tube]
        return replace(self, tubes=self.tubes[chosen], tube=(chosen.cumsum() - 1)[self.tube[kept]], row=self.row[kept])

    def part(self, some: slice) -> "Bundle":
        rows = slice(*self.tube.searchsorted([some.start, some.stop]))
        return replace(self, tubes=self.tubes[some], tube=self.tube[rows] - some.start, row=self.row[rows])

    def quartered(self, chosen: Bools) -> "Bundle":
        parent = np.flatnonzero(chosen)
        tube, row = members(self.tube, parent.repeat(4), len(self.tubes))
        return replace(self, tubes=self.tubes.quartered(parent), tube=tube, row=self.row[row]).trimmed()

    def trimmed(self) -> "Bundle":
        """Without the outlines that lie wholly to one side."""
        (a, b), girth = self._ends, self.tubes.girth()[self.tube]
        radius = np.abs(self.outlines.radius[self.row])
        wide_a, wide_b = (girth.at(end.real, radius) + radius + INTERIOR for end in (a, b))
        kept = ((a.imag <= wide_a) | (b.imag <= wide_b)) & ((a.imag >= -wide_a) | (b.imag >= -wide_b))
        return replace(self, tube=self.tube[kept], row=self.row[kept])

    @cached_property
    def direction(self) -> Points:
        return unit(self.tubes.end - self.tubes.start)

    @cached_property
    def _ends(self) -> tuple[Points, Points]:
        """Of each outline, along its tube's middle line and to the left of it."""
        start, turn = self.tubes.start[self.tube], self.direction.conj()[self.tube]
        return (self.outlines.a[self.row] - start) * turn, (self.outlines.b[self.row] - start) * turn

    @cached_property
    def _crossings(self) -> tuple[Ints, Floats, Ints]:
        """The outlines that the middle line crosses, where, and 1 for an entry or -1 for an exit."""
        local = Outlines(*self._ends, self.outlines.radius[self.row], self.row)
        crosses, distance, enters = local.crossing_the_axis()
        rows = np.flatnonzero(crosses)
        return rows, distance[rows], 2 * enters[rows] - 1

    def middle(self) -> tuple[Bools, Cut]:
        """Whether each middle line joins the two ends, and its slice."""
        hits, slices = self._slices(None)
        return hits, Cut(slices, self._blocks(*self._inside(*self._crossings), TOUCH))

    def bound(self, slack: float, taller: float) -> tuple[Bools, Cut]:
        """Whether any line could join the two ends, and a slice that is easier to pass than any of the tube's.

        Or than they would be, were everything wider by `slack` and `taller` at top and bottom.
        """
        hits, slices = self._slices(self.tubes.girth())
        near, far, in_tube, fences = self._stretches(self.tubes.girth(slack)[self.tube])
        # Where no outline of a thing is, the tube is as wholly inside it as its middle line is.
        (crossed, distance, steps), rows = self._crossings, np.flatnonzero(in_tube)
        if self.pairs.towers is None:  # with no heights, a solid's fences say enough
            woods = ~self.pairs.obstacles.is_solid(self.outlines.thing[self.row])
            kept = woods[crossed]
            crossed, distance, steps, rows = crossed[kept], distance[kept], steps[kept], rows[woods[rows]]
        gaps = np.ones(len(rows), np.intp)
        along = np.concatenate([distance, near[rows] - INTERIOR, far[rows] + INTERIOR])
        inside = self._inside(np.concatenate([crossed, rows, rows]), along, np.concatenate([steps, -gaps, gaps]))
        adds = ~marked(self._group[inside[0]], len(self.row) + 1)[self._group[fences[0]]]  # little, where it is filled
        row = np.append(inside[0], fences[0][adds])
        near, far = np.append(inside[1], fences[1][adds]), np.append(inside[2], fences[2][adds])
        order = row.argsort(kind="stable")
        return hits, Cut(slices, self._blocks(row[order], near[order], far[order], taller))

    def _stretches(self, girth: Girth) -> tuple[Floats, Floats, Bools, tuple[Ints, Floats, Floats]]:
        """From where to where each outline is in its tube, whether it is at all, and the solids' fences."""
        (a, b), signed = self._ends, self.outlines.radius[self.row]
        radius = np.abs(signed)
        wide_a, wide_b = girth.at(a.real, radius), girth.at(b.real, radius)
        side_a, side_b = (
            np.sign(it.imag) * (np.abs(it.imag) > wide + radius) for it, wide in ((a, wide_a), (b, wide_b))
        )
        shares = []
        for side in (1, -1):
            from_side, to_side = a.imag - side * wide_a, b.imag - side * wide_b
            share = from_side / (from_side - to_side + (from_side == to_side))
            shares.append((share * (side_a == side), 1 - (1 - share) * (side_b == side)))
        first, last = np.maximum(shares[0][0], shares[1][0]), np.minimum(shares[0][1], shares[1][1])
        aside = np.abs(a.imag)
        arcs = (
            np.sqrt(np.maximum(radius * radius - it * it, 0)) for it in (np.maximum(aside - wide_a, 0), aside + wide_a)
        )
        one, other = (
            a.real + (b.real - a.real) * it + np.copysign(arc, signed)
            for it, arc in zip((first, last), arcs, strict=True)
        )
        near, far, in_tube = np.minimum(one, other), np.maximum(one, other), side_a * side_b <= 0

        # A fence is half a circle, or a chain of edges, that runs from one side of the tube to the other.
        rows = np.flatnonzero(in_tube & self.pairs.obstacles.is_solid(self.outlines.thing[self.row]))
        joined = (side_a[rows[1:]] == 0) & (a[rows[1:]] == b[rows[:-1]]) & (radius[rows[1:]] == 0)
        starts, stops = chain_ends(~joined | (np.diff(self._group[rows]) != 0), len(rows))
        start, stop = rows[starts], rows[stops]
        spans = (side_a[start] * side_b[stop] < 0) | ((aside + wide_a)[start] < radius[start])
        latest, earliest = np.maximum.reduceat(far[rows], starts), np.minimum.reduceat(near[rows], starts)
        return near, far, in_tube, (start[spans], latest[spans], earliest[spans])

    @cached_property
    def _group(self) -> Ints:
        """A number for each thing in each tube."""
        keys = self.tube * len(self.pairs.obstacles) + self.outlines.thing[self.row]
        return np.cumsum(np.diff(keys, prepend=-1) != 0)

    def _inside(self, rows: Ints, along: Floats, steps: Ints) -> tuple[Ints, Floats, Floats]:
        """The stretches with more entries than exits before them, each after a row of its thing."""
        order = (self._group[rows] + squashed(along)).argsort()
        inside = np.flatnonzero(steps[order].cumsum() > 0)
        return rows[order[inside]], along[order[inside]], along[order[inside + 1]]

    def _blocks(self, rows: Ints, near: Floats, far: Floats, taller: float) -> Blocks:
        row, outlines = self.row[rows], self.outlines
        thing, heights = outlines.thing[row], (outlines.bottom[row] - taller, outlines.top[row] + taller)
        return Blocks(near, far, *heights, self.tube[rows], thing, self.pairs.obstacles.is_solid(thing))

    def _slices(self, girth: Girth | None) -> tuple[Bools, Slices]:
        pairs = self.pairs[self.tubes.pair]
        sources, targets = pairs.sources, pairs.targets
        near, far = (self._chord(it, girth) for it in pairs.footprints)
        core = self._chord(targets.core[pairs.target], girth)
        source = Rects(near.enter, near.leave, sources.feet[pairs.source], sources.top[pairs.source])
        # A point is given a little length, so that a line can come straight down on it.
        spare, heights = (
            2 * LENGTH * (targets.core.reach[pairs.target] <= POINT),
            (targets.feet[pairs.target], targets.top[pairs.target]),
        )
        body = Rects(core.enter - spare, core.leave + spare, *heights)
        target = Rects(np.minimum(far.enter, body.near), np.maximum(far.leave, body.far), *heights)
        start = source if self.from_base else Rects(0 * near.enter, 0 * near.enter, source.top, source.top)
        return near.hits & core.hits & (start.near < body.far), Slices(start, source, body, target)

    def _chord(self, footprints: Footprints, girth: Girth | None) -> Chord:
        if girth is None:
            return footprints.chord(self.tubes.start, self.direction)
        along = ((footprints.centre - self.tubes.start) * self.direction.conj()).real
        return footprints.chord(self.tubes.start, self.direction, girth.at(along, footprints.reach))
