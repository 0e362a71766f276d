"""Lines from any point of the base, reduced to fans like the eye's.

Slide a line sideways, and nothing changes until it meets a corner, a circle, or the edge of either
footprint: no solid starts or stops touching it, and its depth of woods is concave. So if any line
passes, one that touches such a feature passes with no more woods, and each feature's lines are a fan.

The exception is a round base that stands in woods, because its rim curves the other way. Fans at
close steps across that base bound what is lost between them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from skirmish.geometry.arrays import (
    BATCH,
    Bools,
    Floats,
    Ints,
    Points,
    Rows,
    distinct,
    half_angle,
    marked,
    members,
    renumbered,
    runs,
    whole_groups,
)
from skirmish.geometry.sight.beams import Beams, Marks, Sweep, rim_crossings
from skirmish.geometry.sight.lanes import Lanes, among_lines, least_possible, outlines_in_lane
from skirmish.geometry.sight.nearby import things_along
from skirmish.geometry.sight.obstacles import Obstacles
from skirmish.geometry.sight.outlines import Outlines
from skirmish.geometry.sight.pairs import Ends, Pairs
from skirmish.geometry.sight.woods import Thinnest
from skirmish.geometry.tolerances import GRAZE, WOODS_RIM

# Between the fan through a base's centre and the one along its edge, its rim bulges by this much of its radius.
BULGE = np.sqrt(2) - 1


class Fans(Rows):
    """All the lines that pass `offset` to the left of `pivot`."""

    pair: Ints
    pivot: Points
    offset: Floats

    @classmethod
    def past(cls, pair: Ints, point: Points, offset: float = 0.0) -> Self:
        return cls(pair, point, np.full(len(pair), offset))


@dataclass(frozen=True)
class Corridors:
    """The outlines that each pair's lines may cross, in order of `pair`."""

    pairs: Pairs
    pair: Ints
    outlines: Outlines

    def sweeps(self, fans: Fans) -> Iterator[Sweep]:
        """The lines of the fans that join the two ends, in batches."""
        fans = fans[fans.pair.argsort(kind="stable")]
        work = np.bincount(self.pair, minlength=len(self.pairs))[fans.pair] + 1
        for rows in _helpings(fans.pair, work):
            for some in whole_groups(fans.pair[rows], work[rows], BATCH):
                yield Sweep.of(self.pairs, _joining(self.pairs, fans[rows[some]]), self.pair, self.outlines)

    def features(self) -> Fans:
        """A fan for each corner, circle and crossing of outlines that a line of its pair could skim."""
        solid = self.pairs.obstacles.is_solid(self.outlines.thing)
        pair, circles = self.pair[self.outlines.radius > 0], self.outlines[self.outlines.radius > 0]
        points = Fans.joined([*self._corners(solid), *self._on_the_rims(solid), self._joints(pair, circles)])
        tangents = [Fans(pair, circles.a, side * (circles.radius + GRAZE)) for side in (1, -1)]
        return Fans.joined([points[among_lines(self.pairs, points.pair, points.pivot)], *tangents])

    def _on_the_rims(self, solid: Bools) -> Iterator[Fans]:
        """Where an outline crosses either footprint."""
        for footprints in self.pairs.footprints:
            for kind, offsets in ((solid, (GRAZE, -GRAZE)), (~solid, (0.0,))):
                crossings = rim_crossings(footprints, self.pair[kind], self.outlines[kind])
                yield from (Fans.past(*crossings, offset) for offset in offsets)

    def _joints(self, pair: Ints, circles: Outlines) -> Fans:
        """Where a round wood meets another, the two are thinnest."""
        owner, joint = self.pairs.obstacles.joints
        circle, row = members(owner, circles.thing, len(self.pairs.obstacles))
        return Fans.past(pair[circle], joint[row])

    def _corners(self, solid: Bools) -> list[Fans]:
        """A line skims a corner only with both its edges on one side. In woods, an inward corner also matters."""
        pair, outlines = self.pair, self.outlines
        run, before = outlines.b - outlines.a, np.arange(len(pair)) - 1
        follows = (outlines.a == outlines.b[before]) & (pair == pair[before])
        leaving = Lanes.of(self.pairs, from_base=True)[pair].heads(run)
        arriving = leaving[before] * follows
        on_left, on_right = (leaving >= 0) & (arriving <= 0), (leaving <= 0) & (arriving >= 0)
        inward = (run * run[before].conj()).imag < 0
        wanted = ((solid & on_right, GRAZE), (solid & on_left, -GRAZE), (~solid & (on_left | on_right | inward), 0.0))
        corners = [(np.flatnonzero(chosen & (outlines.radius == 0)), offset) for chosen, offset in wanted]
        return [Fans.past(pair[rows], outlines.a[rows], offset) for rows, offset in corners]


def _helpings(pair: Ints, work: Ints) -> Iterator[Ints]:
    """Each pair's first batch of rows, then its second. So a pair gets the same line in any company."""
    helping = (np.arange(len(pair)) - pair.searchsorted(pair)) * work // BATCH
    return (np.flatnonzero(helping == each) for each in np.unique(helping))


def improve(pairs: Pairs, thinnest: Thinnest) -> Corridors:
    """Search the base's lines for better than `thinnest` has found from the eye."""
    wanted = np.flatnonzero(thinnest.goal > 0)
    owner, thing = distinct(*things_along(pairs[wanted]))
    in_lane = outlines_in_lane(pairs, wanted[owner], thing, from_base=True)
    hopeful = least_possible(pairs, in_lane) < thinnest.goal
    in_lane, wanted = in_lane[hopeful[in_lane.owner]], np.flatnonzero(hopeful)
    corridors = Corridors(pairs, in_lane.owner, in_lane.outlines)
    ends = (pairs.sources, pairs.source), (pairs.targets, pairs.target)
    radii = [_radius_in_woods(pairs.obstacles, *end) * hopeful for end in ends]
    slack = BULGE * (radii[0] + radii[1])
    for sweep in corridors.sweeps(Fans.joined([frame(pairs, wanted), corridors.features()])):
        thinnest.search(sweep, slack)

    near_miss = (thinnest.goal > 0) & (thinnest.woods < thinnest.goal + slack)
    across = [_across(ends.centre, radius * near_miss) for ends, radius in zip(pairs.footprints, radii, strict=True)]
    for sweep in corridors.sweeps(Fans.joined(across)):
        thinnest.search(sweep)
    return corridors


def frame(pairs: Pairs, wanted: Ints) -> Fans:
    """Fans along the edges of both ends and through the target's centre. With the eye's, they cover the whole view."""
    fans = [Fans.past(wanted, pairs.aim[wanted])]
    for cores in pairs[wanted].cores:
        inner = cores.grown(-GRAZE)
        bases, angular = np.flatnonzero(inner.radius), inner.angular
        fans += [Fans(wanted[bases], inner.centre[bases], side * inner.reach[bases]) for side in (1, -1)]
        corners = inner[angular].corners()
        fans.append(Fans.past(wanted[angular].repeat(corners.shape[1]), corners.ravel()))
    return Fans.joined(fans)


def _radius_in_woods(obstacles: Obstacles, ends: Ends, rows: Ints) -> Floats:
    """The radius of each base that meets woods, and 0 for every other footprint."""
    used, back = renumbered(rows, len(ends))
    end, thing = obstacles.index.within(ends.shape[used], 0)
    radii: Floats = ends.shape.radius[used] * marked(end[~obstacles.is_solid(thing)], len(used))
    return radii[back]


def _across(centre: Points, radius: Floats) -> Fans:
    """Fans across each base, closer towards its edges. With n steps the rim bulges less than 4r/n² between two."""
    steps = 2 * np.ceil(np.sqrt(radius / WOODS_RIM)).astype(np.intp)
    pair, step = runs(np.minimum(steps, 1), steps)
    turn = np.pi / 2 * np.cos(np.pi * step / steps[pair])
    return Fans(pair, centre[pair], radius[pair] * np.sin(turn))


def _joining(pairs: Pairs, fans: Fans) -> Beams:
    """The beams of each fan's lines that pass through the source and then the target."""
    # Just inside both, or a fan whose pivot is on a rim would end with lines that rounding takes off it.
    source, target = (core.grown(-GRAZE / 2) for core in pairs[fans.pair].cores)
    run = target.centre - source.centre
    heading, spread = np.angle(run), half_angle(source.reach + target.reach, np.abs(run))
    beams = Beams(fans.pair, fans.pivot, fans.offset, heading - spread, heading + spread)
    marks = [Marks.limbs(rims.thing, rims) for rims in (source.outlines(), target.outlines())]
    parent, first, last = beams.split(Marks.joined(marks), pairs.hair)
    beams = beams.narrowed(parent, first, last)
    line = beams.line(beams.middle)
    near, far = source[parent].chord(*line), target[parent].chord(*line)
    return beams[near.hits & far.hits & (near.enter + near.leave < far.enter + far.leave)]
