"""Finding the few things and outlines that each pair's lines can meet, without trying them all."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows, half_angle, runs, unit
from skirmish.geometry.outlines import Outlines
from skirmish.geometry.pairs import Pairs
from skirmish.geometry.tolerances import ANGLE, TOUCH

TURN = 2 * np.pi


@dataclass(frozen=True)
class Sectors(Rows):
    """Angles seen from numbered eyes: from `first`, counter-clockwise through `width`."""

    eye: Ints
    first: Floats
    width: Floats

    def overlaps(self, other: "Sectors") -> tuple[Ints, Ints]:
        """The rows of the two that share an eye and an angle: one of them starts inside the other."""
        mine, others = self._holding(other, inclusive=True)
        more_others, more_mine = other._holding(self, inclusive=False)
        return np.concatenate([mine, more_mine]), np.concatenate([others, more_others])

    def _keys(self) -> Floats:
        # Three turns to an eye leave room for a sector that runs past a full turn.
        return self.eye * (3 * TURN) + (self.first - TURN * np.floor(self.first / TURN))

    def _holding(self, other: "Sectors", inclusive: bool) -> tuple[Ints, Ints]:
        starts = other._keys()
        starts = np.concatenate([starts, starts + TURN])
        order = starts.argsort()
        starts, first = starts[order], self._keys()
        low = starts.searchsorted(first, "left" if inclusive else "right")
        row, place = runs(low, np.maximum(starts.searchsorted(first + self.width + ANGLE), low))
        return row, (order % max(len(other), 1))[place]


def things_along(pairs: Pairs) -> tuple[Ints, Ints]:
    """Each pair with the things in play that come near the strip from footprint to footprint; some twice."""
    obstacles, sources = pairs.obstacles, pairs.sources.footprint
    used, eye = np.unique(pairs.source, return_inverse=True)
    # A thing meets the strip only if, grown by the source's reach, it meets the view from the eye.
    offset = (obstacles.centre - sources.centre[used, None]).ravel()
    radius = (obstacles.reach + sources.reach[used, None]).ravel() + TOUCH
    half = half_angle(radius, np.abs(offset))
    things = Sectors(np.arange(len(used)).repeat(len(obstacles)), np.angle(offset) - half, 2 * half)
    first, last = pairs.view()
    pair, seen = Sectors(eye, first, last - first).overlaps(things)

    far = np.abs(pairs.aim - pairs.eye) + pairs.targets.footprint.reach[pairs.target]
    near = np.flatnonzero((np.abs(offset) - radius)[seen] <= far[pair])
    pair, thing = pair[near], seen[near] % max(len(obstacles), 1)
    in_play = pairs.in_play(pair, thing)
    return pair[in_play], thing[in_play]


@dataclass(frozen=True)
class Lanes(Rows):
    """A bound on each pair's lines, which widens beyond the two ends like an hourglass."""

    eye: Points
    turn: Points
    length: Floats
    source_reach: Floats
    target_reach: Floats
    overhang: Floats
    slant: Floats  # how much wider than a circle's diameter its lines can be, measured across the lane

    @classmethod
    def of(cls, pairs: Pairs, from_base: bool) -> "Lanes":
        eye, run = pairs.eye, pairs.aim - pairs.eye
        source, target = pairs.sources.core.reach[pairs.source] * from_base, pairs.targets.core.reach[pairs.target]
        length = np.maximum(np.abs(run), TOUCH)
        # When the two ends' circles meet, lines run every way and the lane is as good as boundless.
        slant = 1 / np.sqrt(np.maximum(1 - ((source + target) / length) ** 2, ANGLE**4))
        overhang = np.maximum(source, pairs.targets.footprint.reach[pairs.target]) + TOUCH
        return cls(eye, unit(run).conj(), length, source, target, overhang, slant)

    def side(self, point: Points, radius: Floats | float = 0.0) -> Ints:
        """1 for a point or circle left of all the lane's lines, -1 for one right of them, and otherwise 0."""
        at = (point - self.eye) * self.turn
        share = at.real / self.length
        half = (self.source_reach * np.abs(1 - share) + self.target_reach * np.abs(share) + radius + TOUCH) * self.slant
        return (at.imag > half).astype(np.intp) - (at.imag < -half)

    def holds(self, point: Points) -> Bools:
        """Whether the point is among the lane's lines, and not beyond either end."""
        along = ((point - self.eye) * self.turn).real
        return (self.side(point) == 0) & (along >= -self.overhang) & (along <= self.length + self.overhang)


class InLane(NamedTuple):
    """Outlines that a lane's lines may cross. `spans` marks the edges that they all do."""

    place: Ints
    outlines: Outlines
    spans: Bools


def outlines_in_lane(pairs: Pairs, pair: Ints, thing: Ints, from_base: bool) -> InLane:
    """The outlines of these things that their pairs' lines may cross, after the place of each in `thing`."""
    place, outlines = pairs.obstacles.outlines_of(thing)
    lanes, radius = Lanes.of(pairs[pair], from_base)[place], np.abs(outlines.radius)
    a, b = lanes.side(outlines.a, radius), lanes.side(outlines.b, radius)
    rows = np.flatnonzero(a * b <= 0)
    return InLane(place[rows], outlines[rows], (a * b < 0)[rows])
