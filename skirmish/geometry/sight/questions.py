"""The sight kernel's questions: does a line pass, which is the best, and what do the lines touch or cross?"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from skirmish.geometry.arrays import Bools, Couples, Floats, Ints, Points, chain_ends, distinct, marked, members
from skirmish.geometry.sight import eye, fans, hulls, space
from skirmish.geometry.sight.beams import Beams, Sweep
from skirmish.geometry.sight.crossing import across
from skirmish.geometry.sight.evidence import BestLines, as_showing
from skirmish.geometry.sight.lanes import outlines_in_lane
from skirmish.geometry.sight.nearby import things_along
from skirmish.geometry.sight.pairs import Pairs
from skirmish.geometry.sight.search import sift
from skirmish.geometry.sight.woods import Thinnest, depth, passing
from skirmish.geometry.tolerances import HAIR, INTERIOR, LENGTH, POINT, TOUCH, WOODS_DEPTH

CROWDED = 40  # outlines in one beam, beyond which its cells would cost more than tubes


def visible(pairs: Pairs, limit: float, from_base: bool) -> Bools:
    """Whether some line touches no solid and has less than `limit` of woods."""
    if pairs.towers:
        return space.visible(pairs, limit, from_base)
    thinnest, beams = Thinnest(len(pairs), limit), eye.openings(pairs)
    crowded = marked(beams.beams.pair[np.bincount(beams.beam, minlength=len(beams.beams)) > CROWDED], len(pairs))
    thinnest.search(beams.only(~crowded[beams.beams.pair]))
    seen = thinnest.woods < limit
    if len(rows := np.flatnonzero(~seen & (crowded | from_base))):
        seen[rows], unsure = sift(pairs[rows], limit, from_base)
        if len(rows := rows[unsure]):
            seen[rows] = _exactly_visible(pairs[rows], crowded[rows], limit, from_base)
    return seen


def _exactly_visible(pairs: Pairs, crowded: Bools, limit: float, from_base: bool) -> Bools:
    """Only the crowded ones have not been searched from the eye."""
    thinnest = Thinnest(len(pairs), limit)
    if crowded.any():
        thinnest.search(eye.openings(pairs))
    if from_base:
        fans.improve(pairs, thinnest)
    return thinnest.woods < limit


def best_lines(pairs: Pairs, limit: float, from_base: bool, ceiling: float = 0.0) -> BestLines:
    """The woods are the least on any line, for pairs that have less than the limit or the ceiling."""
    if pairs.towers:
        return space.best_lines(pairs, limit, from_base, ceiling)
    thinnest = Thinnest(len(pairs), limit, WOODS_DEPTH, ceiling)
    first, last = pairs.view()
    openings = Beams.joined([_best_of_fan(cells, thinnest, last - first) for cells in eye.openings(pairs).open_cells()])
    widths = openings.last - openings.first + 2 * pairs.hair[openings.pair]
    showing = as_showing(np.bincount(openings.pair, widths, len(pairs)) / (last - first), thinnest.woods < limit)

    woods, start, end = thinnest.woods.copy(), pairs.eye, _ends(pairs, thinnest)[1]
    if from_base:
        corridors = fans.improve(pairs, thinnest)
        better = (thinnest.woods + WOODS_DEPTH < woods) | ((thinnest.woods < limit) & (woods >= limit))
        # Such a line skims something. Swinging it about one end and then the other brings it into the clear.
        rows = np.flatnonzero(better & (thinnest.woods < limit))
        for side in (1, 0):
            for sweep in corridors.sweeps(fans.Fans.past(rows, _ends(pairs, thinnest)[side][rows])):
                for cells in sweep.open_cells():
                    _best_of_fan(cells, thinnest, last - first)
        woods[better] = thinnest.woods[better]
        start[better], end[better] = (points[better] for points in _ends(pairs, thinnest))
    return BestLines(
        woods, start, end, pairs.sources.top[pairs.source], pairs.targets.top[pairs.target], openings, showing
    )


def _ends(pairs: Pairs, thinnest: Thinnest) -> tuple[Points, Points]:
    start, end = pairs.between(thinnest.origin, thinnest.direction)
    found = np.isfinite(thinnest.woods)
    return thinnest.origin + thinnest.direction * start * found, thinnest.origin + thinnest.direction * end * found


def _best_of_fan(cells: Sweep, thinnest: Thinnest, view: Floats) -> Beams:
    """Find the least woods, prefer the middle of the widest opening that equals it, and return the openings."""
    hair, beams = cells.pairs.hair, cells.beams
    thinnest.narrow_down(cells)
    openings = _merged(passing(cells, thinnest.limit, view), hair)
    choices = Beams.joined([openings, _merged(beams[depth(cells, cells.trace(beams.middle)) == 0], hair)])

    choice, cell = members(beams.pair, choices.pair, len(cells.pairs))
    angle = np.clip(choices.middle[choice], beams.first[cell], beams.last[cell])
    holds = np.flatnonzero(np.abs(angle - choices.middle[choice]) <= 4 * hair[beams.pair[cell]])
    lines = cells.narrowed(cell[holds], angle[holds], angle[holds])
    woods, pair = depth(lines, lines.trace(angle[holds])), lines.beams.pair

    equal = np.flatnonzero((woods <= thinnest.woods[pair] + LENGTH) & (woods < thinnest.limit))
    width = np.rint((choices.last - choices.first) / view[choices.pair] / LENGTH)[choice[holds]]
    equal = equal[np.lexsort((-width[equal], pair[equal]))]
    widest = equal[np.diff(pair[equal], prepend=-1) != 0]
    thinnest.take(lines.beams[widest], angle[holds][widest], woods[widest])
    return openings


def _merged(beams: Beams, hair: Floats) -> Beams:
    """Neighbours joined, where the gap is too narrow for any solid's shadow."""
    beams = beams[np.lexsort((beams.first, beams.pair))]
    apart = (np.diff(beams.pair) != 0) | (beams.first[1:] - beams.last[:-1] > hair[beams.pair[1:]] * TOUCH / HAIR / 4)
    starts, stops = chain_ends(apart, len(beams))
    return beams.narrowed(starts, beams.first[starts], beams.last[stops])


def touched(pairs: Pairs, from_base: bool, through: bool = False) -> tuple[Ints, Ints]:
    """Each pair and solid that some line touches between the footprints, whatever else is on that line.

    With `through`, a line that has no length between the footprints touches nothing.
    """
    if pairs.towers:
        return hulls.touched(pairs, from_base)
    seen = eye.in_view(pairs)
    found = distinct(seen.shadows.pair, seen.shadows.thing)

    pair, thing = _besides(found, seen.tangled_pair, seen.tangled_thing)
    each, rows = pairs[pair], np.arange(len(pair))
    in_lane = outlines_in_lane(each, rows, thing, from_base=False)
    views = Beams(rows, each.eye, np.zeros(len(rows)), seen.first[pair], seen.last[pair])
    found = _adding(
        found, pair, thing, _stopping([Sweep(each, views, in_lane.owner, in_lane.outlines)], len(rows), through)
    )
    if from_base:
        pair, thing = _besides(found, *things_along(pairs))
        each, rows = pairs[pair], np.arange(len(pair))
        in_lane = outlines_in_lane(each, rows, thing, from_base=True)
        corridors = fans.Corridors(each, in_lane.owner, in_lane.outlines)
        sweeps = corridors.sweeps(fans.frame(each, np.unique(corridors.pair)))
        found = _adding(found, pair, thing, _stopping(sweeps, len(rows), through))
    return found


def across_the_view(pairs: Pairs, thing: Ints, from_base: bool, inset: float) -> Bools:
    """For each pair and its own thing, whether a line between points so far inside the two ends passes through it."""
    sources, targets = (replace(it, core=it.footprint.grown(-inset, POINT)) for it in (pairs.sources, pairs.targets))
    pairs = replace(pairs, sources=sources, targets=targets)
    found = across(pairs, thing, from_base)
    if pairs.towers:
        return hulls.across_the_view(pairs, thing, from_base, inset, found)
    if len(rows := np.flatnonzero(found.unsure)):
        each, wanted = pairs[rows], thing[rows]
        own = replace(each, sources=each.sources[each.source], source=np.arange(len(rows)))
        pair, _ = touched(replace(own, counts=lambda who, _, which: which == wanted[who]), from_base, through=True)
        found.sure[rows[pair]] = True
    return found.sure


def _stopping(sweeps: Iterable[Sweep], count: int, through: bool) -> Bools:
    """The pairs that have a line stopped."""
    any_stopped = np.zeros(count, bool)
    for cells in (cells for sweep in sweeps if len(sweep.beams) for cells in sweep.cells()):
        beams = cells.beams
        stopped = beams[cells.stopped(cells.trace(beams.middle))]
        if through:
            each = cells.pairs[stopped.pair]
            sides = [each.between(*stopped.line(angle)) for angle in (stopped.first, stopped.last)]
            stopped = stopped[np.maximum(*(end - start for start, end in sides)) > INTERIOR]
        any_stopped |= marked(stopped.pair, count)
    return any_stopped


def _besides(known: tuple[Ints, Ints], pair: Ints, thing: Ints) -> tuple[Ints, Ints]:
    pair, thing = distinct(pair, thing)
    new = ~Couples(*known).hold(pair, thing)
    return pair[new], thing[new]


def _adding(known: tuple[Ints, Ints], pair: Ints, thing: Ints, chosen: Bools) -> tuple[Ints, Ints]:
    return distinct(np.concatenate([known[0], pair[chosen]]), np.concatenate([known[1], thing[chosen]]))
