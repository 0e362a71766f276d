"""Upright slices of the table. In one, everything is a rectangle, and the best line is found exactly.

Along a slice, `near` and `far` are distances as seen from above. A line that passes can be raised until it rests
against two corners, so only such lines need trying.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from skirmish.geometry.arrays import BATCH, Bools, Floats, Ints, Rows, batches, marked, members, runs
from skirmish.geometry.sight.woods import length_inside, thinnest_rows
from skirmish.geometry.tolerances import INTERIOR, LENGTH, NOTHING, ROUNDING


@dataclass(frozen=True)
class Rects(Rows):
    """`near` may be beyond `far`: that stops a line which is within its heights both before `far` and after `near`."""

    near: Floats
    far: Floats
    bottom: Floats
    top: Floats


@dataclass(frozen=True)
class Blocks(Rects):
    """What is in the slices, in order of `slice`."""

    slice: Ints
    thing: Ints
    is_solid: Bools


@dataclass(frozen=True)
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
        """From where to where each is between these heights."""
        run = 1 / (self.slope + NOTHING)
        one, other = (bottom - ROUNDING - self.height) * run, (top + ROUNDING - self.height) * run
        return self.at + np.minimum(one, other), self.at + np.maximum(one, other)

    def inside(self, rects: Rects) -> tuple[Floats, Floats]:
        enter, leave = self.between(rects.bottom, rects.top)
        return np.maximum(enter, rects.near), np.minimum(leave, rects.far)


@dataclass(frozen=True)
class Slices(Rows):
    """Lines run from `start`, in the `source`, to the `body`, in the `target`. From the eye, `start` is a point."""

    start: Rects
    source: Rects
    body: Rects
    target: Rects

    def apart(self) -> Bools:
        return self.source.far < self.target.near

    def head_to_head(self) -> Slopes:
        start, body = self.start, self.body
        return Slopes.through(np.arange(len(self)), _inner(start)[1], start.top, _inner(body)[0], body.top)

    def highest(self) -> Slopes:
        return self._tangent(self.start.top, self.body.top, self.body.top >= self.start.top)

    def lowest(self) -> Slopes:
        return self._tangent(self.start.bottom, self.body.bottom, self.body.bottom <= self.start.bottom)

    def _tangent(self, height: Floats, to_height: Floats, near_corners: Bools) -> Slopes:
        at, to = (np.where(near_corners, rects.near, rects.far) for rects in (self.start, self.body))
        return Slopes.through(np.arange(len(self)), at, height, to, to_height)

    def joins(self, lines: Slopes) -> Bools:
        """Whether each line passes through the start and then the body."""
        (first, leave), (enter, last) = lines.inside(self.start[lines.slice]), lines.inside(self.body[lines.slice])
        return (first <= leave + ROUNDING) & (enter <= last + ROUNDING) & (first <= last)

    def judged(self, lines: Slopes) -> tuple[Floats, Floats]:
        """Where each line leaves the source, and where it meets the target."""
        return lines.inside(self.source[lines.slice])[1], lines.inside(self.target[lines.slice])[0]


def _inner(rects: Rects) -> tuple[Floats, Floats]:
    """Just inside each end, so that a line through a corner surely meets the rectangle."""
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

    def level(self) -> Floats:
        """The woods in each slice of a flat table, which is infinite where a solid stops the line."""
        blocks, start, end = self.blocks, self.slices.source.far, self.slices.target.near
        return self._woods(blocks.slice, blocks, start[blocks.slice], end[blocks.slice], start, end)

    def woods_on(self, lines: Slopes) -> Floats:
        line, row = members(self.blocks.slice, lines.slice, len(self.slices))
        blocks, (start, end) = self.blocks[row], self.slices.judged(lines)
        enter, leave = lines[line].between(blocks.bottom, blocks.top)
        footprints = self.slices.source.far[lines.slice], self.slices.target.near[lines.slice]
        return self._woods(line, blocks, np.maximum(enter, start[line]), np.minimum(leave, end[line]), *footprints)

    def floor(self) -> Floats:
        """No line has less than the highest does, of what is between the footprints and cannot be passed under."""
        blocks, slices = self.blocks, self.slices
        start, end = slices.source.far, slices.target.near
        mine, lowest = blocks.slice, self._lowest[blocks.slice]
        ends = (np.minimum(np.maximum(it, start[mine]), end[mine]) for it in (blocks.near, blocks.far))
        grounded = blocks.bottom <= np.minimum(*map(lowest.height_at, ends))
        enter, leave = self._highest[mine].between(np.full(len(mine), -np.inf), blocks.top)
        leave = np.where(grounded, np.minimum(leave, end[mine]), -np.inf)
        return self._woods(mine, blocks, np.maximum(enter, start[mine]), leave, start, end)

    @staticmethod
    def _woods(line: Ints, blocks: Blocks, enter: Floats, leave: Floats, start: Floats, end: Floats) -> Floats:
        """Each line is within the heights of each of its blocks from `enter` to `leave`."""
        met = (enter <= leave) & (blocks.near <= leave) & (blocks.far >= enter)
        stopped = marked(line[met & blocks.is_solid], len(start))
        rows = np.flatnonzero(met & ~stopped[line] & (blocks.near < blocks.far))
        ends = np.concatenate([np.maximum(blocks.near, enter)[rows], np.minimum(blocks.far, leave)[rows]])
        entering = np.arange(len(ends)) < len(rows)
        return np.where(stopped, np.inf, length_inside(np.tile(line[rows], 2), ends, entering, start, end))

    @cached_property
    def _highest(self) -> Slopes:
        return self.slices.highest()

    @cached_property
    def _lowest(self) -> Slopes:
        return self.slices.lowest()

    def best(self, goal: Floats, enough: Floats | float = 0.0) -> tuple[Floats, Slopes]:
        """Each slice's least woods, and that line. Any will do that is under `enough`, or if none is under `goal`."""
        lines = self.slices.head_to_head()
        woods = np.where(self.slices.apart(), self.woods_on(lines), np.inf)
        unsure = (woods > 0) & (woods >= enough)
        if unsure.any():
            unsure &= self.floor() < np.minimum(goal, woods - LENGTH)
        if unsure.any():
            rows, cut = np.flatnonzero(unsure), self.only(unsure)
            tries = cut.resting_lines()
            found = cut.woods_on(tries)
            better = thinnest_rows(tries.slice, found, woods[rows])
            chosen, tries = rows[tries.slice[better]], tries[better]
            woods[chosen], lines.at[chosen] = found[better], tries.at
            lines.height[chosen], lines.slope[chosen] = tries.height, tries.slope
        return woods, lines

    def resting_lines(self) -> Slopes:
        """The lines through two corners that join the two ends, in order of slice."""
        slices, (owner, along, height, from_above) = self.slices, self.corners()
        if (slices.start.top == slices.start.bottom).all():
            lines = Slopes.through(owner, slices.start.near[owner], slices.start.top[owner], along, height)
            return lines[slices.joins(lines)]
        # Woods overhead are crossed more by a higher line, so the best may rest on anything.
        overhead = ~self.blocks.is_solid & (self.blocks.bottom > slices.start.bottom[self.blocks.slice])
        from_above |= (marked(self.blocks.slice[overhead], len(slices)) | ~slices.apart())[owner]
        after, stops, found = np.arange(1, len(owner) + 1), owner.searchsorted(owner, "right"), []
        for some in batches(stops - after, BATCH):
            first, second = runs(after[some], stops[some])
            wanted = from_above[first + some.start] | from_above[second]
            first, second = first[wanted] + some.start, second[wanted]
            lines = Slopes.through(owner[first], along[first], height[first], along[second], height[second])
            found.append(lines[slices.joins(lines)])
        return Slopes.joined(found)

    def corners(self) -> tuple[Ints, Floats, Floats, Bools]:
        """Those that lines can reach, in order along each slice, and whether a line rests against each from below."""
        slices, every = self.slices, np.arange(len(self.slices))
        found = [
            (every, along, height, np.full(len(every), height is rects.top))
            for rects in (slices.start, slices.body)
            for along in _inner(rects)
            for height in (rects.top, rects.bottom)
        ]
        owner, along, height, from_above = (np.concatenate(it) for it in zip(*self._corners_of_blocks(), strict=True))
        start, body, apart = slices.start[owner], slices.body[owner], slices.apart()[owner]
        in_reach = (along >= start.near) & (along <= body.far)
        in_reach &= (height >= np.minimum(start.bottom, body.bottom)) & (height <= np.maximum(start.top, body.top))
        low, high = (line[owner].height_at(along) for line in (self._lowest, self._highest))
        in_reach &= ~apart | ((height >= low) & (height <= high))
        found.append((owner[in_reach], along[in_reach], height[in_reach], from_above[in_reach]))
        owner, along, height, from_above = (np.concatenate(it) for it in zip(*found, strict=True))
        order = np.lexsort((along, owner))
        return owner[order], along[order], height[order], from_above[order]

    def _corners_of_blocks(self) -> list[tuple[Ints, Floats, Floats, Bools]]:
        """Just outside each block: its own corners, and those that the two ends cut in it."""
        blocks, found = self.blocks, []
        source, target = self.slices.source[blocks.slice], self.slices.target[blocks.slice]
        near, far, bottom, top = blocks.near - LENGTH, blocks.far + LENGTH, blocks.bottom - LENGTH, blocks.top + LENGTH

        def add(along: Floats, height: Floats, chosen: Bools) -> None:
            found.append(
                (blocks.slice[chosen], along[chosen], height[chosen], np.full(chosen.sum(), height is not top))
            )

        for height in (bottom, top):
            add(near, height, np.isfinite(height))
            add(far, height, np.isfinite(height))
            for side in (source.far, target.near):
                add(side, height, (near < side) & (side < far) & np.isfinite(height))
        for along, end in ((far, source), (near, target)):
            over = (end.near < along) & (along < end.far)
            for height in (end.bottom, end.top):
                add(along, height, over & (bottom < height) & (height < top))
        return found
