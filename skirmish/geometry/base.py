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
    Floats,
    Ints,
    Points,
    Rows,
    batches,
    distinct,
    half_angle,
    marked,
    members,
    runs,
)
from skirmish.geometry.beams import Beams, Marks, Sweep, rim_crossings
from skirmish.geometry.footprints import Footprints
from skirmish.geometry.lanes import among_lines, least_possible, outlines_in_lane
from skirmish.geometry.nearby import things_along
from skirmish.geometry.obstacles import Obstacles
from skirmish.geometry.outlines import Outlines
from skirmish.geometry.pairs import Pairs
from skirmish.geometry.tolerances import GRAZE, WOODS_RIM
from skirmish.geometry.woods import Thinnest

# Between the fan through a base's centre and the one along its edge, its rim bulges by this much of its radius.
BULGE = np.sqrt(2) - 1


@dataclass(frozen=True)
class Fans(Rows):
    """All the lines that pass `offset` to the left of `pivot`."""

    pair: Ints
    pivot: Points
    offset: Floats

    @classmethod
    def through(cls, pair: Ints, point: Points) -> Self:
        return cls(pair, point, np.zeros(len(pair)))

    @classmethod
    def either_side(cls, pair: Ints, centre: Points, radius: Floats) -> Self:
        return cls.joined([cls(pair, centre, radius + GRAZE), cls(pair, centre, -radius - GRAZE)])


@dataclass(frozen=True)
class Corridors:
    """The outlines that each pair's lines may cross, in order of `pair`."""

    pairs: Pairs
    pair: Ints
    outlines: Outlines

    def sweeps(self, fans: Fans) -> Iterator[Sweep]:
        """The lines of the fans that join the two ends, in batches."""
        sizes = np.bincount(self.pair, minlength=len(self.pairs)) + 1
        for some in batches(sizes[fans.pair], BATCH) if len(fans) else ():
            yield Sweep.of(self.pairs, _joining(self.pairs, fans[some]), self.pair, self.outlines)

    def features(self) -> Fans:
        """A fan for each corner, circle and crossing of outlines that lies among a pair's lines."""
        pairs, obstacles = self.pairs, self.pairs.obstacles
        fans = []
        for kind in (obstacles.is_solid(self.outlines.thing), ~obstacles.is_solid(self.outlines.thing)):
            pair, outlines = self.pair[kind], self.outlines[kind]
            spots = [(pair[outlines.radius == 0], outlines.a[outlines.radius == 0])]
            spots += [rim_crossings(footprints, pair, outlines) for footprints in pairs.footprints]
            fans.append(Fans.joined([Fans.through(*spot) for spot in spots]))
        solid, woods = fans

        round_ones = self.outlines.radius > 0
        pair, circles = self.pair[round_ones], self.outlines[round_ones]
        owner, joint = obstacles.joints
        circle, row = members(owner, circles.thing, len(obstacles))
        woods = Fans.joined([woods, Fans.through(pair[circle], joint[row])])
        solid, woods = (each[among_lines(pairs, each.pair, each.pivot)] for each in (solid, woods))
        beside = Fans.either_side(solid.pair, solid.pivot, solid.offset)
        return Fans.joined([beside, woods, Fans.either_side(pair, circles.a, circles.radius)])


def improve(pairs: Pairs, thinnest: Thinnest) -> Corridors:
    """Search the base's lines for better than `thinnest` has found from the eye."""
    wanted = np.flatnonzero(thinnest.goal > 0)
    owner, thing = distinct(*things_along(pairs[wanted]))
    in_lane = outlines_in_lane(pairs, wanted[owner], thing, from_base=True)
    hopeful = least_possible(pairs, in_lane) < thinnest.goal
    corridors, wanted = Corridors(pairs, *in_lane.only(hopeful[in_lane.owner])[:2]), np.flatnonzero(hopeful)
    radii = [_radius_in_woods(pairs.obstacles, footprints, wanted) for footprints in pairs.footprints]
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
    fans = [Fans.through(wanted, pairs.aim[wanted])]
    for cores in pairs[wanted].cores:
        inner = cores.grown(-GRAZE)
        bases, hulls = np.flatnonzero(inner.radius), inner.hulls
        fans += [Fans(wanted[bases], inner.centre[bases], side * inner.reach[bases]) for side in (1, -1)]
        fans.append(Fans.through(wanted[hulls].repeat(4), inner[hulls].corners().ravel()))
    return Fans.joined(fans)


def _radius_in_woods(obstacles: Obstacles, footprints: Footprints, wanted: Ints) -> Floats:
    """The radius of each wanted base that meets woods, and 0 for every other footprint."""
    row, _ = obstacles.within(footprints[wanted], 0, woods_only=True)
    return footprints.radius * marked(wanted[row], len(footprints))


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
