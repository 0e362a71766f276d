"""What the kernel can be asked: whether a line passes, which is the best, and what an eye sees."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from skirmish.geometry import arrays
from skirmish.geometry.arrays import Bools, Couples, Floats, Ints, Points, Rows
from skirmish.geometry.tolerances import ANGLE, HAIR, INTERIOR, LENGTH, NOTHING, POINT, START, TOUCH, WOODS_DEPTH
from skirmish.geometry.visibility import angular_sweep, branch_and_bound
from skirmish.geometry.visibility.angular_sweep import Corridors, Fans
from skirmish.geometry.visibility.beams import Beams, BestLines, Sweep, Thinnest, find_passing, round_showing
from skirmish.geometry.visibility.culling import Lanes, Sectors, find_outlines_in_lane, find_things_along
from skirmish.geometry.visibility.obstacles import Footprints, Obstacles, Pairs
from skirmish.geometry.visibility.sight_volume import find_touched_in_space, is_across_in_space, judge_from_above
from skirmish.geometry.visibility.vertical_sections import Cut, Slopes

CROWDED = 40  # outlines in one beam, beyond which its cells would cost more than tubes


def is_visible(pairs: Pairs, limit: float, from_base: bool) -> Bools:
    """Returns whether some line touches no solid and has less than `limit` of woods."""
    if pairs.towers:
        return branch_and_bound.is_visible_in_space(pairs, limit, from_base)
    thinnest, sweep = Thinnest(len(pairs), limit), angular_sweep.sweep_openings(pairs)
    pair = sweep.beams.pair
    crowded = arrays.mark_rows(pair[np.bincount(sweep.beam, minlength=len(pair)) > CROWDED], len(pairs))
    thinnest.search(sweep.only(~crowded[pair]))
    seen = thinnest.woods < limit
    if len(rows := np.flatnonzero(~seen & (crowded | from_base))):
        seen[rows], unsure = branch_and_bound.sift_pairs(pairs[rows], limit, from_base)
        if len(rows := rows[unsure]):
            seen[rows] = _is_exactly_visible(pairs[rows], crowded[rows], limit, from_base)
    return seen


def _is_exactly_visible(pairs: Pairs, crowded: Bools, limit: float, from_base: bool) -> Bools:
    """Returns the exact method's verdicts. Only the crowded ones have not been searched from the eye."""
    thinnest = Thinnest(len(pairs), limit)
    if crowded.any():
        thinnest.search(angular_sweep.sweep_openings(pairs))
    if from_base:
        angular_sweep.improve_from_base(pairs, thinnest)
    return thinnest.woods < limit


def find_best_lines(pairs: Pairs, limit: float, from_base: bool, ceiling: float) -> BestLines:
    """Returns each pair's best line. Its woods are the least, for pairs with less than the limit or the ceiling."""
    if pairs.towers:
        return branch_and_bound.find_best_lines_in_space(pairs, limit, from_base, ceiling)
    thinnest = Thinnest(len(pairs), limit, WOODS_DEPTH, ceiling)
    first, last = pairs.view()
    open_cells = angular_sweep.sweep_openings(pairs).generate_open_cells()
    openings = Beams.joined([_find_best_of_fan(cells, thinnest, last - first) for cells in open_cells])
    widths = openings.last - openings.first + 2 * pairs.hair[openings.pair]
    showing = round_showing(np.bincount(openings.pair, widths, len(pairs)) / (last - first), thinnest.woods < limit)

    woods, start, end = thinnest.woods.copy(), pairs.eye, _find_ends(pairs, thinnest)[1]
    if from_base:
        corridors = angular_sweep.improve_from_base(pairs, thinnest)
        better = (thinnest.woods + WOODS_DEPTH < woods) | ((thinnest.woods < limit) & (woods >= limit))
        # Such a line skims something. Swinging it about one end and then the other brings it into the clear.
        rows = np.flatnonzero(better & (thinnest.woods < limit))
        for side in (1, 0):
            for sweep in corridors.generate_sweeps(Fans.past(rows, _find_ends(pairs, thinnest)[side][rows])):
                for cells in sweep.generate_open_cells():
                    _find_best_of_fan(cells, thinnest, last - first)
        woods[better] = thinnest.woods[better]
        start[better], end[better] = (points[better] for points in _find_ends(pairs, thinnest))
    heads = pairs.sources.top[pairs.source], pairs.targets.top[pairs.target]
    return BestLines(woods, start, end, *heads, openings, showing)


def _find_ends(pairs: Pairs, thinnest: Thinnest) -> tuple[Points, Points]:
    start, end = pairs.find_judged(thinnest.origin, thinnest.direction)
    found = np.isfinite(thinnest.woods)
    return thinnest.origin + thinnest.direction * start * found, thinnest.origin + thinnest.direction * end * found


def _find_best_of_fan(cells: Sweep, thinnest: Thinnest, view: Floats) -> Beams:
    """Returns the openings, and gives `thinnest` the middle of the widest one that has the least woods."""
    hair, beams = cells.pairs.hair, cells.beams
    thinnest.search_cells(cells)
    openings = _merge_beams(find_passing(cells, thinnest.limit, view), hair)
    choices = Beams.joined([openings, _merge_beams(beams[cells.measure_woods(cells.trace(beams.middle)) == 0], hair)])

    choice, cell = arrays.list_members(beams.pair, choices.pair, len(cells.pairs))
    angle = np.clip(choices.middle[choice], beams.first[cell], beams.last[cell])
    holds = np.flatnonzero(np.abs(angle - choices.middle[choice]) <= 4 * hair[beams.pair[cell]])
    lines = cells.narrow(cell[holds], angle[holds], angle[holds])
    woods, pair = lines.measure_woods(lines.trace(angle[holds])), lines.beams.pair

    equal = np.flatnonzero((woods <= thinnest.woods[pair] + LENGTH) & (woods < thinnest.limit))
    width = np.rint((choices.last - choices.first) / view[choices.pair] / LENGTH)[choice[holds]]
    equal = equal[np.lexsort((-width[equal], pair[equal]))]
    widest = equal[np.diff(pair[equal], prepend=-1) != 0]
    thinnest.keep_lines(lines.beams[widest], angle[holds][widest], woods[widest])
    return openings


def _merge_beams(beams: Beams, hair: Floats) -> Beams:
    """Returns the beams with neighbours joined, where the gap is too narrow for any solid's shadow."""
    beams = beams[np.lexsort((beams.first, beams.pair))]
    apart = (np.diff(beams.pair) != 0) | (beams.first[1:] - beams.last[:-1] > hair[beams.pair[1:]] * TOUCH / HAIR / 4)
    starts, stops = arrays.find_chain_ends(apart, len(beams))
    return beams.narrow(starts, beams.first[starts], beams.last[stops])


def find_touched(pairs: Pairs, from_base: bool, through: bool = False) -> tuple[Ints, Ints]:
    """Returns each pair and solid that some line touches between the footprints, whatever else is on that line.

    With `through`, a line that has no length between the footprints touches nothing.
    """
    if pairs.towers:
        return find_touched_in_space(pairs, from_base)
    seen = angular_sweep.find_in_view(pairs)
    found = arrays.list_distinct_pairs(seen.shadows.pair, seen.shadows.thing)

    def add_touched(pair: Ints, thing: Ints, from_base: bool) -> tuple[Ints, Ints]:
        """Returns what is found so far, with each of these things that would stop a line by itself."""
        new = ~Couples(*found).contains(pair, thing)
        pair, thing = pair[new], thing[new]
        each, rows = pairs[pair], np.arange(len(pair))
        in_lane = find_outlines_in_lane(each, rows, thing, from_base)
        if from_base:
            fans = angular_sweep.build_edge_fans(each, np.flatnonzero(np.bincount(in_lane.owner)))
            sweeps = Corridors(each, in_lane.owner, in_lane.outlines).generate_sweeps(fans)
        else:
            views = Beams.from_the_eye(each, rows, seen.first[pair], seen.last[pair])
            sweeps = iter([Sweep(each, views, in_lane.owner, in_lane.outlines)])
        stops = _find_stopped(sweeps, len(rows), through)
        pair, thing = np.concatenate([found[0], pair[stops]]), np.concatenate([found[1], thing[stops]])
        return arrays.list_distinct_pairs(pair, thing)

    found = add_touched(*arrays.list_distinct_pairs(seen.tangled_pair, seen.tangled_thing), from_base=False)
    return add_touched(*find_things_along(pairs), from_base=True) if from_base else found


def is_across_the_view(pairs: Pairs, thing: Ints, from_base: bool, inset: float) -> Bools:
    """Returns whether a line between points so far inside each pair's two ends passes through its own thing."""
    sources, targets = (replace(it, core=it.footprint.grow(-inset, POINT)) for it in (pairs.sources, pairs.targets))
    pairs = replace(pairs, sources=sources, targets=targets)
    # Most parts of a house are well to one side.
    near: Bools = Lanes.of(pairs, from_base).side(pairs.obstacles.centre[thing], pairs.obstacles.reach[thing]) == 0
    if len(rows := np.flatnonzero(near)):
        near[rows] = _is_across(pairs[rows], thing[rows], from_base, inset)
    return near


def _is_across(pairs: Pairs, thing: Ints, from_base: bool, inset: float) -> Bools:
    found = judge_from_above(pairs, thing, from_base)
    if pairs.towers:
        return is_across_in_space(pairs, thing, from_base, inset, found)
    if len(rows := np.flatnonzero(found.unsure)):
        each, wanted = pairs[rows], thing[rows]
        own = replace(each, sources=each.sources[each.source], source=np.arange(len(rows)))
        pair, _ = find_touched(replace(own, counts=lambda who, _, which: which == wanted[who]), from_base, through=True)
        found.sure[rows[pair]] = True
    return found.sure


def _find_stopped(sweeps: Iterable[Sweep], count: int, through: bool) -> Bools:
    """Returns whether each pair has a line that is stopped."""
    any_stopped = np.zeros(count, bool)
    for cells in (cells for sweep in sweeps if len(sweep.beams) for cells in sweep.generate_cells()):
        beams = cells.beams
        stopped = beams[cells.is_stopped(cells.trace(beams.middle))]
        if through:
            each = cells.pairs[stopped.pair]
            sides = [each.find_judged(*stopped.line(angle)) for angle in (stopped.first, stopped.last)]
            stopped = stopped[np.maximum(*(end - start for start, end in sides)) > INTERIOR]
        any_stopped |= arrays.mark_rows(stopped.pair, count)
    return any_stopped


# How far single lines get, from which a picture's shadows are drawn.


def cast_light(eye: complex, angles: Floats, things: Obstacles, ends: Footprints, limit: float, far: float) -> Points:
    """Returns where lines all round the eye are stopped: at these angles, and at each side of every solid's corners.

    As in a ruling, nothing counts within the first of the two `ends`, and no woods within the second.
    """
    outlines = things.outlines
    sectors = Sectors.spanned_by(outlines, np.zeros(len(outlines), np.intp), np.full(len(outlines), eye))
    solid = sectors[things.is_solid(outlines.thing)]
    edges = np.concatenate([solid.first, solid.first + solid.width])
    every = np.concatenate([angles, edges - INTERIOR, edges + INTERIOR])
    steps = np.sort(np.rint(every % (2 * np.pi) / INTERIOR))
    angles = steps[np.diff(steps, prepend=-1) > 0] * INTERIOR  # np.unique would import all of numpy.ma
    lines, origin, direction = np.arange(len(angles)), np.full(len(angles), eye), arrays.towards(angles)

    line, row = arrays.list_distinct_pairs(*Sectors(0 * lines, angles, 0 * angles).overlaps(sectors))
    crosses, distance, enters = outlines[row].crossing(origin[line], direction[line])
    ahead = crosses & (distance > 0)
    line, distance, steps = line[ahead], distance[ahead], np.where(enters, 1, -1)[ahead]
    is_solid = things.is_solid(outlines.thing[row[ahead]])

    # Each line is cut into stretches, at its crossings and at the two ends.
    source, target = (ends[np.full(len(lines), end)].chord(origin, direction) for end in (0, 1))
    start = np.maximum(source.leave * source.hits, START)
    cuts = [0 * start, start, np.maximum(target.enter, 0), np.maximum(target.leave, 0)]
    whose, near = np.concatenate([np.tile(lines, len(cuts)), line]), np.concatenate([*cuts, distance])
    order = np.lexsort((near, whose))
    whose, near = whose[order], near[order]
    length = np.maximum(np.diff(near, append=0), 0) * (np.diff(whose, append=-1) == 0)

    def measure_inside(changes: Floats) -> Floats:
        """Returns how much of each stretch is inside. A line ends outside everything, which tells what it starts in."""
        at_first = -np.bincount(line, changes, len(lines))
        counts = np.concatenate([at_first, np.zeros((len(cuts) - 1) * len(lines)), changes])[order].cumsum()
        return np.asarray(length * (counts > 0) * (near >= start[whose]))

    in_target = target.hits[whose] & (near >= target.enter[whose]) & (near < target.leave[whose])
    woods = measure_inside(steps * ~is_solid) * ~in_target
    before = woods.cumsum() - woods
    left = limit - (before - before[whose.searchsorted(whose)])
    by_woods = np.where((woods >= left) & (left > 0), near + left, far)
    stop = np.where(measure_inside(steps * is_solid) > 0, near, by_woods)
    reach = np.full(len(lines), far)
    np.minimum.at(reach, whose, stop)
    stops: Points = origin + direction * reach
    return stops


# What one eye sees of a body on a table with heights, a column at a time, for the words and pictures of a ruling.

NO_THING = -1
_BODIES = 100  # whose silhouettes are measured at once, so that memory stays flat
_COLUMNS = 50  # across each, so that nothing wider than the 0.02 that the rules allow falls between two
_JUMP = 0.2  # in the share that shows, from one column to the next
_IN_WOODS = 24  # bands between two corners, where there are enough woods to stop a line


class Bands(Rows):
    """Each column's lines from the eye to the body, from the lowest up, between the slopes `low` and `high`.

    They pass, or else a `thing` stops them. They would meet the target between the heights `bottom` and `top`.
    """

    column: Ints
    low: Floats
    high: Floats
    bottom: Floats
    top: Floats
    passes: Bools
    thing: Ints


def find_bands(pairs: Pairs, angles: Floats, limit: float) -> Bands:
    """Returns the bands of a single pair, with a column at each of the angles."""
    outlines = branch_and_bound.find_standing_outlines(pairs, *find_things_along(pairs, False), from_base=False)
    hits, cut = branch_and_bound.build_columns(pairs, outlines, np.zeros(len(angles), np.intp), angles).cut_middle()
    column, low, high = _split_between_corners(cut, hits, limit)
    passes, thing = _trace_lines(cut, _aim_from_eye(cut, column, (low + high) / 2), limit)
    differs = (np.diff(column) != 0) | (np.diff(thing) != 0) | (passes[1:] != passes[:-1])
    first, last = arrays.find_chain_ends(differs, len(column))
    column, low, high, target = column[first], low[first], high[last], cut.slices.target[column[first]]
    heights = (_aim_from_eye(cut, column, slope).height_at(target.near.clip(LENGTH)) for slope in (low, high))
    bottom, top = (np.clip(it, target.bottom, target.top) for it in heights)
    return Bands(column, low, high, bottom, top, passes[first], thing[first])


def measure_silhouettes(pairs: Pairs, lines: BestLines, limit: float) -> Floats:
    """Returns the share of each body, by solid angle, that passing lines from the eye reach. `lines` are its best."""
    shares = (lines.showing > 0).astype(float)
    wanted = np.flatnonzero((lines.showing > 0) & (pairs.targets.core.reach[pairs.target] > POINT))
    for start in range(0, len(wanted), _BODIES):
        some = wanted[start : start + _BODIES]
        row, opening = arrays.list_members(lines.openings.pair, some, len(pairs))
        shares[some] = _measure_shares(pairs[some], replace(lines.openings[opening], pair=row), limit)
    return round_showing(shares, lines.showing > 0)


def _measure_shares(pairs: Pairs, openings: Beams, limit: float) -> Floats:
    """Returns the shares, added up from columns. Those beside an upright edge of something are split again."""
    outlines = branch_and_bound.find_standing_outlines(pairs, *find_things_along(pairs, False), from_base=False)

    def measure(pair: Ints, angles: Floats) -> Floats:
        """Returns two rows: how much of each column shows, and how much there is of it."""
        hits, cut = branch_and_bound.build_columns(pairs, outlines, pair, angles).cut_middle()
        column, low, high = _split_between_corners(cut, hits, limit)
        spans = np.sin(np.arctan(high)) - np.sin(np.arctan(low))
        passes = cut.measure_woods(_aim_from_eye(cut, column, (low + high) / 2)) < limit
        return np.array([np.bincount(column, it, len(pair)) for it in (np.where(passes, spans, 0), spans)], float)

    busy, (first, last) = np.flatnonzero(np.bincount(outlines.pair)), pairs.view()
    evenly = np.linspace(first[busy], last[busy], _COLUMNS + 1, axis=1).ravel()
    pair = np.concatenate([busy.repeat(_COLUMNS + 1), openings.pair, openings.pair])
    edges = np.concatenate([evenly, openings.first, openings.last])
    pair, edges = pair[order := np.lexsort((edges, pair))], edges[order]
    rows = np.flatnonzero((np.diff(pair) == 0) & (np.diff(edges) > ANGLE))
    pair, left, width = pair[rows], edges[rows], np.diff(edges)[rows]
    found = measure(pair, left + width / 2)
    jumps = np.flatnonzero((np.diff(pair) == 0) & (np.abs(np.diff(found[0] / (found[1] + NOTHING))) > _JUMP))
    if len(rows := np.flatnonzero(arrays.mark_rows(np.append(jumps, jumps + 1), len(pair)))):
        closer = left[rows, None] + width[rows, None] * (np.arange(4) + 0.5) / 4
        found[:, rows] = measure(pair[rows].repeat(4), closer.ravel()).reshape(2, -1, 4).mean(axis=2)
    shown, whole = (np.bincount(pair, it * width, len(pairs)) for it in found)
    return np.where(whole > 0, shown / (whole + NOTHING), 1.0)


def _aim_from_eye(cut: Cut, column: Ints, slope: Floats) -> Slopes:
    eye = cut.slices.start[column]
    return Slopes(column, eye.near, eye.top, slope)


def _split_between_corners(cut: Cut, hits: Bools, limit: float) -> tuple[Ints, Floats, Floats]:
    """Returns each column's ranges of slope from corner to corner, within which solids treat all lines alike."""
    lines = cut.find_resting_lines()
    lines = lines[np.lexsort((lines.slope, lines.slice))]
    rows = np.flatnonzero((np.diff(lines.slice) == 0) & (np.diff(lines.slope) > 0) & hits[lines.slice[1:]])
    woods = cut.blocks[~cut.blocks.is_solid]
    depth = (np.minimum(woods.far, cut.slices.target.far[woods.slice]) - woods.near.clip(0)).clip(0)
    parts = np.where(np.bincount(woods.slice, depth, len(hits))[lines.slice[rows]] >= limit, _IN_WOODS, 1)
    band, part = arrays.expand_ranges(0 * parts, parts)
    low, step = lines.slope[rows][band], (np.diff(lines.slope)[rows] / parts)[band]
    return lines.slice[rows][band], low + step * part, low + step * (part + 1)


def _trace_lines(cut: Cut, lines: Slopes, limit: float) -> tuple[Bools, Ints]:
    """Returns whether each line passes, and if not, the nearest solid on it, or else its woods."""
    line, row = arrays.list_members(cut.blocks.slice, lines.slice, len(cut.slices))
    (enter, leave), (first, last) = lines[line].inside(cut.blocks[row]), cut.slices.find_judged(lines)
    met = np.flatnonzero(np.maximum(enter, first[line]) <= np.minimum(leave, last[line]))
    met = met[np.lexsort((-enter[met], cut.blocks.is_solid[row[met]]))]  # so that the one wanted is written last
    thing, passes = np.full(len(lines), NO_THING), cut.measure_woods(lines) < limit
    thing[line[met]] = cut.blocks.thing[row[met]]
    return passes, np.where(passes, NO_THING, thing)
