"""Sight on a flat table, by sweeping round the eye or round points of the base."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from skirmish.geometry import arrays
from skirmish.geometry.arrays import BATCH, Bools, Floats, Ints, Points, Rows
from skirmish.geometry.tolerances import CLEAR, GRAZE, NOTHING, WOODS_RIM
from skirmish.geometry.visibility import culling
from skirmish.geometry.visibility.beams import Beams, Marks, Sweep, Thinnest, find_rim_crossings
from skirmish.geometry.visibility.culling import Lanes, Sectors
from skirmish.geometry.visibility.obstacles import Ends, Obstacles, Outlines, Pairs

# Lines from the eye. Most things simply cast a shadow, and only the rest need their beams cut into cells.


class Shadows(Rows):
    """Outlines that every line crosses between the footprints, from `first` to `last` of the view (0 to 1)."""

    pair: Ints
    thing: Ints
    first: Floats
    last: Floats


class InView(NamedTuple):
    """What is in each pair's view. A thing that meets a footprint is `tangled`: where it counts depends on the line."""

    first: Floats
    last: Floats
    shadows: Shadows
    tangled_pair: Ints
    tangled_thing: Ints


def find_in_view(pairs: Pairs, *, hidden_too: bool = True) -> InView:
    """Returns what is in each view. Unless `hidden_too`, a pair that one solid's face hides gets only that shadow."""
    used, eye = arrays.renumber_rows(pairs.source, len(pairs.sources))
    sources = pairs.sources.footprint[used]
    beside_eye, beside_thing = pairs.obstacles.index.within(pairs.sources.shape[used], CLEAR)
    sectors, faces, distance = _project_faces(pairs, sources.centre, beside_eye, beside_thing)

    first, last = pairs.view()
    width, eyes, aim, reach = last - first, pairs.eye, pairs.aim, pairs.targets.footprint.reach[pairs.target]
    pair, face = Sectors(eye, first, width).overlaps(sectors)
    near = np.flatnonzero(distance[face] <= (np.abs(aim - eyes) + reach)[pair])
    pair, face = pair[near], face[near]
    if not hidden_too:
        beyond = np.maximum(*(np.abs(end - sources.centre[sectors.eye]) for end in (faces.a, faces.b)))
        beyond[~pairs.obstacles.is_solid(faces.thing)] = np.inf
        rows = np.flatnonzero((beyond[face] < (np.abs(aim - eyes) - reach)[pair]) & (sectors.width[face] > width[pair]))
        start = arrays.wrap_angles(sectors.first[face[rows]] - first[pair[rows]])
        rows = rows[(start < 0) & (start + sectors.width[face[rows]] > width[pair[rows]])]
        rows = rows[pairs.in_play(pair[rows], faces.thing[face[rows]])]
        hider = np.full(len(pairs), -1)
        hider[pair[rows]] = rows
        kept = np.flatnonzero((hider[pair] < 0) | arrays.mark_rows(hider[hider >= 0], len(pair)))
        pair, face = pair[kept], face[kept]
    in_play = np.flatnonzero(pairs.in_play(pair, faces.thing[face]))
    pair, face = pair[in_play], face[in_play]

    # If a straight line parts the outline from the target, whichever is on the eye's side of it comes first.
    outlines, aim, reach = faces[face], aim[pair], reach[pair]
    away = outlines.foot(aim) - aim
    parted = np.abs(away) + outlines.radius > reach
    in_front = np.flatnonzero(parted & (((eyes[pair] - aim) * away.conj()).real > reach * np.abs(away)))
    shaded, caster = pair[in_front], face[in_front]
    start, scale = arrays.wrap_angles(sectors.first[caster] - first[shaded]), 1 / np.maximum(width, NOTHING)[shaded]
    shadows = Shadows(shaded, faces.thing[caster], start * scale, (start + sectors.width[caster]) * scale)

    beside_pair, row = arrays.list_members(beside_eye, eye, len(used))
    beside = pairs.in_play(beside_pair, beside_thing[row])
    tangled_pair = np.concatenate([pair[~parted], beside_pair[beside]])
    tangled_thing = np.concatenate([outlines.thing[~parted], beside_thing[row][beside]])
    return InView(first, last, shadows[(shadows.first < 1) & (shadows.last > 0)], tangled_pair, tangled_thing)


def _project_faces(pairs: Pairs, eyes: Points, skip_eye: Ints, skip_thing: Ints) -> tuple[Sectors, Outlines, Floats]:
    """Returns how the outlines that face each eye look from it: their angles, themselves, and how near they come."""
    outlines = pairs.obstacles.outlines
    outlines = outlines[outlines.radius <= 0]
    apart = np.ones((len(eyes), len(pairs.obstacles)), bool)
    apart[skip_eye, skip_thing] = False
    facing = ((outlines.a - eyes[:, None]) * (outlines.b - outlines.a).conj()).imag > 0
    eye, row = np.nonzero((facing | (outlines.radius < 0)) & apart[:, outlines.thing])

    faces, at = outlines[row], eyes[eye]
    return Sectors.spanned_by(faces, eye, at), faces, np.abs(faces.foot(at) - at) + faces.radius


def sweep_openings(pairs: Pairs) -> Sweep:
    """Returns the beams between the solids' shadows, each with the woods and the tangled things still to be judged."""
    found = find_in_view(pairs, hidden_too=False)
    solid = pairs.obstacles.is_solid(found.shadows.thing)
    pair, start, stop = _find_gaps(found.shadows[solid], len(pairs))
    first, width = found.first[pair], (found.last - found.first)[pair]
    beams = Beams.from_the_eye(pairs, pair, first + start * width, first + stop * width)
    beams = beams[beams.last - beams.first > 2 * pairs.hair[pair]]

    owner = np.concatenate([found.tangled_pair, found.shadows.pair[~solid]])
    thing = np.concatenate([found.tangled_thing, found.shadows.thing[~solid]])
    still_open = arrays.mark_rows(beams.pair, len(pairs))[owner]
    owner, thing = arrays.list_distinct_pairs(owner[still_open], thing[still_open])
    in_lane = culling.find_outlines_in_lane(pairs, owner, thing, from_base=False)
    return Sweep.of(pairs, beams, in_lane.owner, in_lane.outlines)


def _find_gaps(shadows: Shadows, count: int) -> tuple[Ints, Floats, Floats]:
    """Returns the parts of each view that no shadow covers, in order."""
    dark = arrays.mark_rows(shadows.pair[(shadows.first <= 0) & (shadows.last >= 1)], count)
    shadows, lit = shadows[~dark[shadows.pair]], np.flatnonzero(~dark)
    # A shadow of no width at either end of each view marks it off.
    edges = np.arange(2.0).repeat(len(lit))
    pair = np.concatenate([lit, lit, shadows.pair])
    starts = np.concatenate([edges, np.maximum(shadows.first, 0)])
    stops = np.concatenate([edges, np.minimum(shadows.last, 1)])
    order = (2 * pair + starts).argsort()
    pair, starts, stops = pair[order], starts[order], stops[order]

    reach = 2 * pair + stops
    farthest = np.maximum.accumulate(np.arange(len(pair)) * (reach == np.maximum.accumulate(reach)))
    covered = stops[farthest][:-1]
    gaps = np.flatnonzero((starts[1:] > covered) & (pair[1:] == pair[:-1]))
    return pair[gaps], covered[gaps], starts[1:][gaps]


# Lines from any point of the base, reduced to fans like the eye's.
#
# Slide a line sideways, and nothing changes until it meets a corner, a circle, or the edge of either
# footprint: no solid starts or stops touching it, and its depth of woods is concave. So if any line
# passes, one that touches such a feature passes with no more woods, and each feature's lines are a fan.
#
# The exception is a round base that stands in woods, because its rim curves the other way. Fans at
# close steps across that base bound what is lost between them.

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

    def generate_sweeps(self, fans: Fans) -> Iterator[Sweep]:
        """Yields the lines of the fans that join the two ends, in batches."""
        fans = fans[fans.pair.argsort(kind="stable")]
        work = np.bincount(self.pair, minlength=len(self.pairs))[fans.pair] + 1
        for rows in _interleave_batches(fans.pair, work):
            for some in arrays.split_into_whole_groups(fans.pair[rows], work[rows], BATCH):
                yield Sweep.of(self.pairs, _find_joining_beams(self.pairs, fans[rows[some]]), self.pair, self.outlines)

    def find_features(self) -> Fans:
        """Returns a fan for each corner, circle and crossing of outlines that a line of its pair could skim."""
        solid = self.pairs.obstacles.is_solid(self.outlines.thing)
        pair, circles = self.pair[self.outlines.radius > 0], self.outlines[self.outlines.radius > 0]
        joints = self._find_joint_fans(pair, circles)
        points = Fans.joined([*self._find_corner_fans(solid), *self._generate_rim_fans(solid), joints])
        tangents = [Fans(pair, circles.a, side * (circles.radius + GRAZE)) for side in (1, -1)]
        return Fans.joined([points[culling.is_among_lines(self.pairs, points.pair, points.pivot)], *tangents])

    def _generate_rim_fans(self, solid: Bools) -> Iterator[Fans]:
        """Yields a fan for wherever an outline crosses either footprint."""
        for footprints in self.pairs.footprints:
            for kind, offsets in ((solid, (GRAZE, -GRAZE)), (~solid, (0.0,))):
                crossings = find_rim_crossings(footprints, self.pair[kind], self.outlines[kind])
                yield from (Fans.past(*crossings, offset) for offset in offsets)

    def _find_joint_fans(self, pair: Ints, circles: Outlines) -> Fans:
        """Returns a fan for wherever a round wood meets another, as there the two are thinnest."""
        owner, joint = self.pairs.obstacles.joints
        circle, row = arrays.list_members(owner, circles.thing, len(self.pairs.obstacles))
        return Fans.past(pair[circle], joint[row])

    def _find_corner_fans(self, solid: Bools) -> list[Fans]:
        """Returns fans at corners that a line can skim, with both edges on one side; in woods, inward ones too."""
        pair, outlines = self.pair, self.outlines
        run, before = outlines.b - outlines.a, np.arange(len(pair)) - 1
        follows = (outlines.a == outlines.b[before]) & (pair == pair[before])
        leaving = Lanes.of(self.pairs, from_base=True)[pair].find_side_headed_for(run)
        arriving = leaving[before] * follows
        on_left, on_right = (leaving >= 0) & (arriving <= 0), (leaving <= 0) & (arriving >= 0)
        inward = (run * run[before].conj()).imag < 0
        wanted = ((solid & on_right, GRAZE), (solid & on_left, -GRAZE), (~solid & (on_left | on_right | inward), 0.0))
        corners = [(np.flatnonzero(chosen & (outlines.radius == 0)), offset) for chosen, offset in wanted]
        return [Fans.past(pair[rows], outlines.a[rows], offset) for rows, offset in corners]


def _interleave_batches(pair: Ints, work: Ints) -> Iterator[Ints]:
    """Yields each pair's first batch of rows, then its second, so that a pair gets the same line in any company."""
    batch = (np.arange(len(pair)) - pair.searchsorted(pair)) * work // BATCH
    return (np.flatnonzero(batch == each) for each in np.flatnonzero(np.bincount(batch)))


def improve_from_base(pairs: Pairs, thinnest: Thinnest) -> Corridors:
    """Searches the base's lines for better than `thinnest` has from the eye, and returns their corridors."""
    wanted = np.flatnonzero(thinnest.goal > 0)
    owner, thing = culling.find_things_along(pairs[wanted])
    in_lane = culling.find_outlines_in_lane(pairs, wanted[owner], thing, from_base=True)
    hopeful = culling.bound_woods_below(pairs, in_lane) < thinnest.goal
    in_lane, wanted = in_lane[hopeful[in_lane.owner]], np.flatnonzero(hopeful)
    corridors = Corridors(pairs, in_lane.owner, in_lane.outlines)
    ends = (pairs.sources, pairs.source), (pairs.targets, pairs.target)
    radii = [_find_radius_in_woods(pairs.obstacles, *end) * hopeful for end in ends]
    slack = BULGE * (radii[0] + radii[1])
    for sweep in corridors.generate_sweeps(Fans.joined([build_edge_fans(pairs, wanted), corridors.find_features()])):
        thinnest.search(sweep, slack)

    near_miss = (thinnest.goal > 0) & (thinnest.woods < thinnest.goal + slack)
    across = [_build_base_fans(it.centre, radii[end] * near_miss) for end, it in enumerate(pairs.footprints)]
    for sweep in corridors.generate_sweeps(Fans.joined(across)):
        thinnest.search(sweep)
    return corridors


def build_edge_fans(pairs: Pairs, wanted: Ints) -> Fans:
    """Returns fans along both ends' edges and through the target's centre. With the eye's, they cover the view."""
    fans = [Fans.past(wanted, pairs.aim[wanted])]
    for cores in pairs[wanted].cores:
        inner = cores.grow(-GRAZE)
        bases, angular = np.flatnonzero(inner.radius), inner.angular
        fans += [Fans(wanted[bases], inner.centre[bases], side * inner.reach[bases]) for side in (1, -1)]
        corners = inner[angular].corners()
        fans.append(Fans.past(wanted[angular].repeat(corners.shape[1]), corners.ravel()))
    return Fans.joined(fans)


def _find_radius_in_woods(obstacles: Obstacles, ends: Ends, rows: Ints) -> Floats:
    """Returns the radius of each base that meets woods, and 0 for every other footprint."""
    used, back = arrays.renumber_rows(rows, len(ends))
    end, thing = obstacles.index.within(ends.shape[used], 0)
    radii: Floats = ends.shape.radius[used] * arrays.mark_rows(end[~obstacles.is_solid(thing)], len(used))
    return radii[back]


def _build_base_fans(centre: Points, radius: Floats) -> Fans:
    """Returns fans across each base, closer at its edges. With n steps the rim bulges under 4r/n² between two."""
    steps = 2 * np.ceil(np.sqrt(radius / WOODS_RIM)).astype(np.intp)
    pair, step = arrays.expand_ranges(np.minimum(steps, 1), steps)
    turn = np.pi / 2 * np.cos(np.pi * step / steps[pair])
    return Fans(pair, centre[pair], radius[pair] * np.sin(turn))


def _find_joining_beams(pairs: Pairs, fans: Fans) -> Beams:
    """Returns the beams of each fan's lines that pass through the source and then the target."""
    # Just inside both, or a fan whose pivot is on a rim would end with lines that rounding takes off it.
    source, target = (core.grow(-GRAZE / 2) for core in pairs[fans.pair].cores)
    run = target.centre - source.centre
    heading, spread = np.angle(run), arrays.half_angle(source.reach + target.reach, np.abs(run))
    beams = Beams(fans.pair, fans.pivot, fans.offset, heading - spread, heading + spread)
    marks = [Marks.limbs(rims.thing, rims) for rims in (source.outlines(), target.outlines())]
    parent, first, last = beams.split(Marks.joined(marks), pairs.hair)
    beams = beams.narrow(parent, first, last)
    line = beams.line(beams.middle)
    near, far = source[parent].chord(*line), target[parent].chord(*line)
    return beams[near.hits & far.hits & (near.enter + near.leave < far.enter + far.leave)]
