"""Upright slices of the table. In one, everything is a rectangle, and the best line is found exactly.

Along a slice, `near` and `far` are distances as seen from above. A line that passes can be raised until it rests
against two corners, so only such lines need trying.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from skirmish.geometry import arrays
from skirmish.geometry.arrays import BATCH, Bools, Floats, Ints, Rows
from skirmish.geometry.tolerances import INTERIOR, LENGTH, NOTHING, ROUNDING
from skirmish.geometry.visibility.beams import find_thinnest_rows, measure_length_inside


class Rects(Rows):
    """`near` may be beyond `far`: that stops a line which is within its heights both before `far` and after `near`."""

    near: Floats
    far: Floats
    bottom: Floats
    top: Floats


class Blocks(Rects):
    """What is in the slices, in order of `slice`."""

    slice: Ints
    thing: Ints
    is_solid: Bools


class Slopes(Rows):
    """Lines within slices: each is at `height` where it is `at` along its slice."""

    slice: Ints
    at: Floats
    height: Floats
    slope: Floats

    @classmethod
    def through(cls, slice: Ints, at: Floats, height: Floats, to: Floats, to_height: Floats) -> Self:
        return cls(slice, at, height, (to_height - height) / np.maximum(to - at, LENGTH))

    def height_at(self, along: Floats) -> Floats:
        return self.height + self.slope * (along - self.at)

    def between(self, bottom: Floats, top: Floats) -> tuple[Floats, Floats]:
        """Returns from where to where each is between these heights."""
        run = 1 / (self.slope + NOTHING)
        one, other = (bottom - ROUNDING - self.height) * run, (top + ROUNDING - self.height) * run
        return self.at + np.minimum(one, other), self.at + np.maximum(one, other)

    def inside(self, rects: Rects) -> tuple[Floats, Floats]:
        enter, leave = self.between(rects.bottom, rects.top)
        return np.maximum(enter, rects.near), np.minimum(leave, rects.far)


class Slices(Rows):
    """Lines run from `start`, in the `source`, to the `body`, in the `target`. From the eye, `start` is a point."""

    start: Rects
    source: Rects
    body: Rects
    target: Rects

    def apart(self) -> Bools:
        """Returns whether the source ends before the target begins."""
        return self.source.far < self.target.near

    def head_to_head(self) -> Slopes:
        """Returns the lines from head to head, in arrays of their own, as better lines are written over them."""
        start, body = self.start, self.body
        at, to = _inset_ends(start)[1], _inset_ends(body)[0]
        return Slopes.through(np.arange(len(self)), at, start.top.copy(), to, body.top)

    def find_tangents(self, height: Floats, to_height: Floats, near_corners: Bools) -> Slopes:
        """Returns the lines from the start to the body at these heights, by their near corners or else their far."""
        at, to = (np.where(near_corners, rects.near, rects.far) for rects in (self.start, self.body))
        return Slopes.through(np.arange(len(self)), at, height, to, to_height)

    def joins(self, lines: Slopes) -> Bools:
        """Returns whether each line passes through the start and then the body."""
        (first, leave), (enter, last) = lines.inside(self.start[lines.slice]), lines.inside(self.body[lines.slice])
        return (first <= leave + ROUNDING) & (enter <= last + ROUNDING) & (first <= last)

    def find_judged(self, lines: Slopes) -> tuple[Floats, Floats]:
        """Returns where each line leaves the source, and where it meets the target."""
        return lines.inside(self.source[lines.slice])[1], lines.inside(self.target[lines.slice])[0]


def _inset_ends(rects: Rects) -> tuple[Floats, Floats]:
    """Returns points just inside each end, so that a line through a corner surely meets the rectangle."""
    inset = np.minimum(INTERIOR, (rects.far - rects.near) / 2)
    return rects.near + inset, rects.far - inset


@dataclass(frozen=True)
class Cut:
    """Slices, with what is in them."""

    slices: Slices
    blocks: Blocks

    def only(self, chosen: Bools) -> "Cut":
        blocks = self.blocks[chosen[self.blocks.slice]]
        renumbered = (chosen.cumsum() - 1)[blocks.slice]
        return Cut(self.slices[chosen], Blocks(**vars(blocks) | {"slice": renumbered}))

    def measure_flat_woods(self) -> Floats:
        """Returns the woods in each slice of a flat table, which is infinite where a solid stops the line."""
        blocks, start, end = self.blocks, self.slices.source.far, self.slices.target.near
        return self._sum_woods(blocks.slice, slice(None), start[blocks.slice], end[blocks.slice], start, end)

    def measure_woods(self, lines: Slopes) -> Floats:
        blocks, (start, end) = self.blocks, self.slices.find_judged(lines)
        line, row = arrays.list_members(blocks.slice, lines.slice, len(self.slices))
        run, height, at = 1 / (lines.slope + NOTHING)[line], lines.height[line], lines.at[line]
        one, other = (blocks.bottom[row] - height) * run + at, (blocks.top[row] - height) * run + at
        enter, leave = np.maximum(np.minimum(one, other), start[line]), np.minimum(np.maximum(one, other), end[line])
        between = self.slices.source.far[lines.slice], self.slices.target.near[lines.slice]
        return self._sum_woods(line, row, enter, leave, *between)

    def bound_woods(self) -> Floats:
        """Returns a floor on the woods: the highest line's, of what is between the ends and has no way under it."""
        blocks, slices = self.blocks, self.slices
        start, end = slices.source.far, slices.target.near
        mine, lowest = blocks.slice, self._lowest[blocks.slice]
        ends = (np.minimum(np.maximum(it, start[mine]), end[mine]) for it in (blocks.near, blocks.far))
        grounded = blocks.bottom <= np.minimum(*map(lowest.height_at, ends))
        enter, leave = self._highest[mine].between(np.full(len(mine), -np.inf), blocks.top)
        leave = np.where(grounded, np.minimum(leave, end[mine]), -np.inf)
        return self._sum_woods(mine, slice(None), np.maximum(enter, start[mine]), leave, start, end)

    def _sum_woods(
        self, line: Ints, row: Ints | slice, enter: Floats, leave: Floats, start: Floats, end: Floats
    ) -> Floats:
        """Returns each line's woods, given that it is within the heights of each `row` from `enter` to `leave`."""
        near, far = self.blocks.near[row], self.blocks.far[row]
        met = (enter <= leave) & (near <= leave) & (far >= enter)
        stopped = arrays.mark_rows(line[np.flatnonzero(met & self.blocks.is_solid[row])], len(start))
        if not len(rows := np.flatnonzero(met & ~stopped[line] & (near < far))):
            return np.where(stopped, np.inf, 0.0)
        ends = np.concatenate([np.maximum(near[rows], enter[rows]), np.minimum(far[rows], leave[rows])])
        entering = np.arange(len(ends)) < len(rows)
        woods = measure_length_inside(np.append(line[rows], line[rows]), ends, entering, start, end)
        return np.where(stopped, np.inf, woods)

    @cached_property
    def _highest(self) -> Slopes:
        start, end = self.slices.start.top, self.slices.body.top
        return self.slices.find_tangents(start, end, end >= start)

    @cached_property
    def _lowest(self) -> Slopes:
        start, end = self.slices.start.bottom, self.slices.body.bottom
        return self.slices.find_tangents(start, end, end <= start)

    def find_best(self, goal: Floats, enough: Floats | float = 0.0) -> tuple[Floats, Slopes]:
        """Returns each slice's least woods and its line. Any will do under `enough`, or if none is under `goal`."""
        lines = self.slices.head_to_head()
        woods = np.where(self.slices.apart(), self.measure_woods(lines), np.inf)
        unsure = (woods > 0) & (woods >= enough)
        if unsure.any():
            unsure &= self.bound_woods() < np.minimum(goal, woods - LENGTH)
        if unsure.any():
            rows, cut = np.flatnonzero(unsure), self.only(unsure)
            tries = cut.find_resting_lines()
            found = cut.measure_woods(tries)
            better = find_thinnest_rows(tries.slice, found, woods[rows])
            chosen, tries = rows[tries.slice[better]], tries[better]
            woods[chosen], lines.at[chosen] = found[better], tries.at
            lines.height[chosen], lines.slope[chosen] = tries.height, tries.slope
        return woods, lines

    def find_resting_lines(self) -> Slopes:
        """Returns the lines through two corners that join the two ends, in order of slice."""
        slices, corners = self.slices, self._find_corners()
        if (slices.start.top == slices.start.bottom).all():
            eye = slices.start[corners.slice]
            lines = Slopes.through(corners.slice, eye.near, eye.top, corners.along, corners.height)
            return lines[slices.joins(lines)]
        # Woods overhead are crossed more by a higher line, so the best may rest on anything.
        overhead = ~self.blocks.is_solid & (self.blocks.bottom > slices.start.bottom[self.blocks.slice])
        owner, along, height, lean = corners.slice, corners.along, corners.height, corners.lean
        above = corners.above | (arrays.mark_rows(self.blocks.slice[overhead], len(slices)) | ~slices.apart())[owner]
        after, stops, found = np.arange(1, len(owner) + 1), owner.searchsorted(owner, "right"), []
        for some in arrays.split_into_batches(stops - after, BATCH):
            first, second = arrays.expand_ranges(after[some], stops[some])
            first += some.start
            rise = height[second] - height[first]
            may_rest = (rise * lean[first] >= 0) & (rise * lean[second] >= 0)
            wanted = np.flatnonzero((above[first] | above[second]) & may_rest)
            first, second = first[wanted], second[wanted]
            lines = Slopes.through(owner[first], along[first], height[first], along[second], height[second])
            found.append(lines[slices.joins(lines)])
        return Slopes.joined(found)

    def _find_corners(self) -> "Corners":
        """Returns the corners that lines can reach, in order along each slice."""
        slices, corners = self.slices, Corners.joined(self._find_block_corners())
        owner, along, height = corners.slice, corners.along, corners.height
        start, body = slices.start, slices.body
        in_reach = (along >= start.near[owner]) & (along <= body.far[owner])
        in_reach &= height >= np.minimum(start.bottom, body.bottom)[owner]
        in_reach &= height <= np.maximum(start.top, body.top)[owner]
        corners = corners[in_reach]
        low, high = (line[corners.slice].height_at(corners.along) for line in (self._lowest, self._highest))
        found = [corners[~slices.apart()[corners.slice] | ((corners.height >= low) & (corners.height <= high))]]
        every, ones = np.arange(len(slices)), np.ones(len(slices))
        for rects in (start, body):
            for along, side in zip(_inset_ends(rects), (ones, -ones), strict=True):
                found.append(Corners(every, along, rects.top, side, ones > 0))
                found.append(Corners(every, along, rects.bottom, -side, ones < 0))
        corners = Corners.joined(found)
        return corners[(corners.slice + arrays.squash_lengths(corners.along)).argsort(kind="stable")]

    def _find_block_corners(self) -> list["Corners"]:
        """Returns corners just outside each block: its own, and those that the two ends cut in it."""
        blocks, found = self.blocks, []
        source, target = self.slices.source[blocks.slice], self.slices.target[blocks.slice]
        near, far, bottom, top = blocks.near - LENGTH, blocks.far + LENGTH, blocks.bottom - LENGTH, blocks.top + LENGTH

        def add(along: Floats, height: Floats, lean: int, chosen: Bools) -> None:
            if len(rows := chosen.nonzero()[0]):
                leans, above = lean * blocks.is_solid[rows].astype(float), np.full(len(rows), height is not top)
                found.append(Corners(blocks.slice[rows], along[rows], height[rows], leans, above))

        overhang, low = bottom > np.minimum(source.bottom, target.bottom), top < np.maximum(source.top, target.top)
        for height, lean, in_reach in ((bottom, -1, overhang), (top, 1, low)):
            add(near, height, lean, in_reach)
            add(far, height, -lean, in_reach)
            for side in (source.far, target.near):
                add(side, height, 0, in_reach & (near < side) & (side < far))
        for along, end in ((far, source), (near, target)):
            over = (end.near < along) & (along < end.far)
            for height in (end.bottom, end.top):
                add(along, height, 0, over & (bottom < height) & (height < top))
        return found or [Corners(blocks.slice[:0], near[:0], near[:0], near[:0], overhang[:0])]


class Corners(Rows):
    """A line can rest on one only if it rises, for a `lean` of 1, or falls, for -1. Those `above` keep a line down."""

    slice: Ints
    along: Floats
    height: Floats
    lean: Floats
    above: Bools
