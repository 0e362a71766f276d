"""Lines from the eye. Most things simply cast a shadow, and only the rest need their beams cut into cells."""

from typing import NamedTuple

import numpy as np

from skirmish.geometry.arrays import Floats, Ints, Points, Rows, distinct, marked, members, renumbered, wrapped
from skirmish.geometry.sight.beams import Beams, Sweep
from skirmish.geometry.sight.lanes import outlines_in_lane
from skirmish.geometry.sight.nearby import Sectors
from skirmish.geometry.sight.outlines import Outlines
from skirmish.geometry.sight.pairs import Pairs
from skirmish.geometry.tolerances import CLEAR, NOTHING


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


def in_view(pairs: Pairs, *, hidden_too: bool = True) -> InView:
    """Unless `hidden_too`, a pair that one solid's face plainly hides gets that shadow and no other."""
    used, eye = renumbered(pairs.source, len(pairs.sources))
    sources = pairs.sources.footprint[used]
    beside_eye, beside_thing = pairs.obstacles.index.within(pairs.sources.shape[used], CLEAR)
    sectors, faces, distance = _faces(pairs, sources.centre, beside_eye, beside_thing)

    first, last = pairs.view()
    width, eyes, aim, reach = last - first, pairs.eye, pairs.aim, pairs.targets.footprint.reach[pairs.target]
    pair, face = Sectors(eye, first, width).overlaps(sectors)
    near = np.flatnonzero(distance[face] <= (np.abs(aim - eyes) + reach)[pair])
    pair, face = pair[near], face[near]
    if not hidden_too:
        beyond = np.maximum(*(np.abs(end - sources.centre[sectors.eye]) for end in (faces.a, faces.b)))
        beyond[~pairs.obstacles.is_solid(faces.thing)] = np.inf
        rows = np.flatnonzero((beyond[face] < (np.abs(aim - eyes) - reach)[pair]) & (sectors.width[face] > width[pair]))
        start = wrapped(sectors.first[face[rows]] - first[pair[rows]])
        rows = rows[(start < 0) & (start + sectors.width[face[rows]] > width[pair[rows]])]
        rows = rows[pairs.in_play(pair[rows], faces.thing[face[rows]])]
        hider = np.full(len(pairs), -1)
        hider[pair[rows]] = rows
        kept = np.flatnonzero((hider[pair] < 0) | marked(hider[hider >= 0], len(pair)))
        pair, face = pair[kept], face[kept]
    in_play = np.flatnonzero(pairs.in_play(pair, faces.thing[face]))
    pair, face = pair[in_play], face[in_play]

    # If a straight line parts the outline from the target, whichever is on the eye's side of it comes first.
    outlines, aim, reach = faces[face], aim[pair], reach[pair]
    away = outlines.foot(aim) - aim
    parted = np.abs(away) + outlines.radius > reach
    in_front = np.flatnonzero(parted & (((eyes[pair] - aim) * away.conj()).real > reach * np.abs(away)))
    shaded, caster = pair[in_front], face[in_front]
    start, scale = wrapped(sectors.first[caster] - first[shaded]), 1 / np.maximum(width, NOTHING)[shaded]
    shadows = Shadows(shaded, faces.thing[caster], start * scale, (start + sectors.width[caster]) * scale)

    beside_pair, row = members(beside_eye, eye, len(used))
    beside = pairs.in_play(beside_pair, beside_thing[row])
    tangled_pair = np.concatenate([pair[~parted], beside_pair[beside]])
    tangled_thing = np.concatenate([outlines.thing[~parted], beside_thing[row][beside]])
    return InView(first, last, shadows[(shadows.first < 1) & (shadows.last > 0)], tangled_pair, tangled_thing)


def _faces(pairs: Pairs, eyes: Points, skip_eye: Ints, skip_thing: Ints) -> tuple[Sectors, Outlines, Floats]:
    """How the outlines that face each eye look from it: their angles, themselves, and how near they come."""
    outlines = pairs.obstacles.outlines
    outlines = outlines[outlines.radius <= 0]
    apart = np.ones((len(eyes), len(pairs.obstacles)), bool)
    apart[skip_eye, skip_thing] = False
    facing = ((outlines.a - eyes[:, None]) * (outlines.b - outlines.a).conj()).imag > 0
    eye, row = np.nonzero((facing | (outlines.radius < 0)) & apart[:, outlines.thing])

    faces, at = outlines[row], eyes[eye]
    return Sectors.spanned_by(faces, eye, at), faces, np.abs(faces.foot(at) - at) + faces.radius


def openings(pairs: Pairs) -> Sweep:
    """The beams between the solids' shadows, each with the woods and the tangled things still to be judged."""
    found = in_view(pairs, hidden_too=False)
    solid = pairs.obstacles.is_solid(found.shadows.thing)
    pair, start, stop = _gaps(found.shadows[solid], len(pairs))
    first, width = found.first[pair], (found.last - found.first)[pair]
    beams = Beams(pair, pairs.eye[pair], np.zeros(len(pair)), first + start * width, first + stop * width)
    beams = beams[beams.last - beams.first > 2 * pairs.hair[pair]]

    owner = np.concatenate([found.tangled_pair, found.shadows.pair[~solid]])
    thing = np.concatenate([found.tangled_thing, found.shadows.thing[~solid]])
    still_open = marked(beams.pair, len(pairs))[owner]
    in_lane = outlines_in_lane(pairs, *distinct(owner[still_open], thing[still_open]), from_base=False)
    return Sweep.of(pairs, beams, in_lane.owner, in_lane.outlines)


def _gaps(shadows: Shadows, count: int) -> tuple[Ints, Floats, Floats]:
    """The parts of each view that no shadow covers, in order."""
    dark = marked(shadows.pair[(shadows.first <= 0) & (shadows.last >= 1)], count)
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
