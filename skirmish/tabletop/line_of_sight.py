"""The rules of the front arc and of sight."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from skirmish.geometry import visibility as kernel
from skirmish.geometry.arrays import BATCH, Bools, Couples, Floats, Ints, mark_rows, split_into_batches, wrap_angles
from skirmish.geometry.shapes import Shapes, gap, within
from skirmish.geometry.tolerances import AREA, CLEAR, LENGTH
from skirmish.geometry.visibility import Ends, Obstacles, Pairs
from skirmish.tabletop.leaning import has_firing_position
from skirmish.tabletop.model import Model, SightFrom
from skirmish.tabletop.position import Table, Target, get_whole_id, on_one_level

WOODS_LIMIT = 3.0
PASSING = WOODS_LIMIT - LENGTH  # a line passes with less than this, as exactly 3" blocks
FIRST = np.zeros(1, np.intp)  # the rows of a line-up of one pair


class SightLines(NamedTuple):
    """Each pair's best line, and whether the attacker is leaning, so that it is judged from the base."""

    lines: kernel.BestLines
    leaning: Bools


class Lineup:
    """Attackers and targets on a table. Its questions take a pair from each row of `attacker` and `target`.

    Any of them may be a moved copy of one of the table's models, which is then ignored for that pair. Given a
    `sight_from`, lines start just there, and nobody leans.
    """

    def __init__(
        self, table: Table, attackers: Sequence[Model], targets: Sequence[Target], sight_from: SightFrom | None = None
    ) -> None:
        self.table, self.attackers, self.targets = table, attackers, targets
        self.scenery = table.scenery
        self.from_base = (sight_from or table.conventions.sight_from) == "base"
        self.has_heights = table.has_heights or any(target.stated_feet for target in targets)
        self.may_lean = table.conventions.lean and not (sight_from or self.from_base)
        self.sources = Ends.of([attacker.as_seen for attacker in attackers])
        self.aims = Ends.of(targets, [target.body for target in targets])
        self._target_feet: Floats = np.array([target.feet for target in targets])

    @classmethod
    def of(cls, table: Table, pairs: Sequence[tuple[Model, Target]]) -> tuple["Lineup", Ints, Ints]:
        """Returns a line-up of these pairs, and their rows in it. Pairs in a row with one attacker share its view."""
        runs = [list(run) for _, run in groupby((attacker for attacker, _ in pairs), key=id)]
        rows = np.array([row for row, run in enumerate(runs) for _ in run], np.intp)
        return cls(table, [run[0] for run in runs], [target for _, target in pairs]), rows, np.arange(len(pairs))

    def measure_distance(self, attacker: Ints, target: Ints) -> Floats:
        apart = gap(self.sources.shape[attacker], self.aims.shape[target])
        return np.hypot(apart, self.measure_rise(attacker, target)) if self.has_heights else apart

    def measure_rise(self, attacker: Ints, target: Ints) -> Floats:
        return self._target_feet[target] - self.sources.feet[attacker]

    @cached_property
    def has_firing_position(self) -> Bools:
        """Whether each attacker leans when it has to."""
        if not self.may_lean:
            return np.zeros(len(self.attackers), bool)
        return has_firing_position(self.table.ground, self.sources, self.table.conventions.contact)

    def is_visible(self, attacker: Ints, target: Ints) -> Bools:
        """Returns whether each attacker sees its target, by leaning if need be."""
        pairs = self.make_pairs(self.scenery.for_sight, attacker, target)
        able = np.flatnonzero(self.has_firing_position[attacker])
        seen, unscreened = np.split(_is_visible(self._repeat_unscreened(pairs, able), self.from_base), [len(pairs)])
        leaning = able[~(seen[able] | unscreened)]
        seen[leaning] = _is_visible(pairs[leaning], from_base=True)
        return seen

    def find_sight(self, attacker: Ints, target: Ints, ceiling: float = 0.0) -> SightLines:
        """Returns each pair's best line. Its woods are the least for visible targets, and others up to `ceiling`."""
        pairs = self.make_pairs(self.scenery.for_sight, attacker, target)
        lines = _find_best_lines(pairs, self.from_base, ceiling)
        rows = np.flatnonzero((lines.woods >= PASSING) & self.has_firing_position[attacker])
        if len(rows := rows[~_is_visible(self._repeat_unscreened(pairs, rows)[len(pairs) :], from_base=False)]):
            lines = lines.with_lines_of(_find_best_lines(pairs[rows], True, ceiling), rows)
        return SightLines(lines, mark_rows(rows, len(pairs)))

    def _repeat_unscreened(self, pairs: Pairs, rows: Ints) -> Pairs:
        """Returns the pairs, and then these rows again with no models in the way, to be asked about in one go."""
        if not len(rows):
            return pairs
        count, towers = len(self.sources), pairs.towers

        def counts(attacker: Ints, target: Ints, thing: Ints) -> Bools:
            is_lifted = (attacker >= count) & self.scenery.is_screen(thing)
            return self.can_stop(attacker % count, target, thing) & ~is_lifted

        source = np.append(pairs.source, pairs.source[rows] + count)
        target = np.append(pairs.target, pairs.target[rows])
        towers_again = towers and (lambda attacker, target, thing: towers(attacker % count, target, thing))
        return Pairs(pairs.obstacles, counts, Ends.joined([self.sources] * 2), self.aims, source, target, towers_again)

    def measure_silhouettes(self, attacker: Ints, target: Ints, lines: kernel.BestLines) -> Floats:
        """Returns the share of each target's outline, by area, that shows from the eye."""
        if not self.has_heights:
            return lines.showing
        return kernel.measure_silhouettes(self.make_pairs(self.scenery.for_sight, attacker, target), lines, PASSING)

    def find_touched(self, pairs: Pairs, leaning: Bools) -> tuple[Ints, Ints]:
        """Returns each pair with each of its obstacles that some sight line touches, whatever else is on that line."""
        found, from_base = [(pairs.source[:0], pairs.source[:0])], leaning | self.from_base
        for rows in (np.flatnonzero(from_base), np.flatnonzero(~from_base)):
            for start, block in split_into_blocks(pairs[rows]) if len(rows) else ():
                pair, thing = kernel.find_touched(block, bool(from_base[rows[0]]))
                found.append((rows[start + pair], thing))
        return np.concatenate([pair for pair, _ in found]), np.concatenate([thing for _, thing in found])

    def list_in_the_way(self, attacker: Ints, target: Ints, leaning: Bools) -> list[list[str]]:
        """Returns every blocker, screen and obscuring piece that some sight line touches, nearest first."""
        names: list[list[str]] = [[] for _ in attacker]
        if not names:
            return names
        obstacles, ids = self.scenery.one_by_one, [thing.id for thing in self.scenery.things]
        pair, thing = self.find_touched(self.make_pairs(obstacles, attacker, target), leaning)
        distance = np.rint(measure_gaps(self.sources.shape, attacker[pair], obstacles.shapes, thing) / LENGTH)
        order = np.lexsort((np.argsort(np.argsort(np.array(ids, object)))[thing], distance, pair))
        for row, number in zip(pair[order].tolist(), thing[order].tolist(), strict=True):
            names[row].append(ids[number])
        return [list(dict.fromkeys(each)) for each in names] if self.has_heights else names

    def can_stop(self, attacker: Ints, target: Ints, thing: Ints) -> Bools:
        """Returns whether each thing can stop the pair's lines. A model never hides behind a smaller one."""
        attackers, targets, smallest = self._numbers_and_sizes
        aside: Bools = (self.scenery.whole[thing] == targets[target]) & ~self._in_front.contains(target, thing)
        aside |= (thing == attackers[attacker]) | (self.scenery.size[thing] < smallest[target])
        for rows, underfoot in zip((attacker, target), self._underfoot, strict=True):
            aside |= underfoot.contains(rows, thing)
        if self.scenery.smoke:
            rows = np.flatnonzero(np.isin(thing, self.scenery.smoke))
            aside[rows] |= self._are_touching(attacker[rows], target[rows])
        return ~aside

    def _are_touching(self, attacker: Ints, target: Ints) -> Bools:
        """Returns whether each pair is of two models in contact, which smoke does not hide from each other."""
        sources, aims = self.sources, self.aims
        above = np.maximum(sources.feet[attacker] - aims.top[target], aims.feet[target] - sources.top[attacker]).clip(0)
        apart = np.hypot(gap(sources.shape[attacker], aims.shape[target]), above)
        touching: Bools = (apart <= self.table.conventions.widest_contact) & (aims.footprint.reach[target] > 0)
        return touching

    def make_pairs(self, obstacles: Obstacles, attacker: Ints, target: Ints) -> Pairs:
        towers = self._is_unbounded if self.has_heights else None
        return Pairs(obstacles, self.can_stop, self.sources, self.aims, attacker, target, towers)

    def _is_unbounded(self, attacker: Ints, target: Ints, thing: Ints) -> Bools:
        """Returns whether each thing has no top, as a screen on one level with both: only its base counts then."""
        feet = self.scenery.feet.take(thing, mode="clip")
        is_level = on_one_level(self.sources.feet[attacker], self._target_feet[target], feet)
        return is_level & self.scenery.is_screen(thing)

    @cached_property
    def _numbers_and_sizes(self) -> tuple[Ints, Ints, Floats]:
        """The number of each attacker and of each target among the things, and the least area that screens it."""
        wholes, things = self.scenery.wholes, (target.model or target.piece for target in self.targets)
        attackers = np.array([wholes.get(model.id, -1) for model in self.attackers], np.intp)
        targets = np.array([wholes.get(get_whole_id(thing), -1) if thing else -1 for thing in things], np.intp)
        return attackers, targets, np.array([it.footprint.area for it in self.targets]) * (1 - AREA)

    @cached_property
    def _in_front(self) -> Couples:
        """Each target that is a piece, with the parts of its own wall that are in front of it, as a house's are."""
        behind = [(row, part) for row, target in enumerate(self.targets) for part in target.behind]
        numbers = {id(part): number for number, part in enumerate(self.scenery.things)} if behind else {}
        found = [(row, numbers[id(part)]) for row, part in behind if id(part) in numbers]
        return Couples(*np.array(found, np.intp).reshape(-1, 2).T)

    @cached_property
    def _underfoot(self) -> tuple[Couples, Couples]:
        return self._find_underfoot(self.sources), self._find_underfoot(self.aims)

    def _find_underfoot(self, ends: Ends) -> Couples:
        """Returns each end with the hills that its centre is on; and each point with any model that stands on it."""
        scenery, is_point = self.scenery, ends.footprint.reach == 0
        if not len(rows := np.flatnonzero(is_point | bool(scenery.hills))):
            return Couples(rows, rows)
        obstacles = scenery.for_sight
        place, thing = obstacles.index.within(Shapes.discs(ends.footprint.centre[rows]), CLEAR)
        row = rows[place]
        on_it = is_point[row] & scenery.is_screen(thing) & within(obstacles.shapes[thing], ends.shape[row], LENGTH)
        on_it &= (obstacles.bottom[thing] - LENGTH <= ends.feet[row]) & (ends.feet[row] <= obstacles.top[thing])
        chosen = on_it | np.isin(thing, scenery.hills)
        return Couples(row[chosen], thing[chosen])


def _is_visible(pairs: Pairs, from_base: bool) -> Bools:
    if not len(pairs):
        return np.zeros(0, bool)
    return np.concatenate([kernel.is_visible(block, PASSING, from_base) for _, block in split_into_blocks(pairs)])


def _find_best_lines(pairs: Pairs, from_base: bool, ceiling: float) -> kernel.BestLines:
    found = [kernel.find_best_lines(block, PASSING, from_base, ceiling) for _, block in split_into_blocks(pairs)]
    return kernel.BestLines.joined(found)


def measure_gaps(ours: Shapes, first: Ints, theirs: Shapes, second: Ints) -> Floats:
    """Returns the gap between each of these rows of ours and of theirs. A couple that recurs is measured once."""
    couples, couple = np.unique(first * len(theirs) + second, return_inverse=True)
    one, other = np.divmod(couples, max(len(theirs), 1))
    return gap(ours[one], theirs[other])[couple]


def split_into_blocks(pairs: Pairs) -> Iterator[tuple[int, Pairs]]:
    """Yields a few attackers' pairs at a time, each block after its first row, so that memory stays flat."""
    new_eye, outlines = np.diff(pairs.source, prepend=-1) != 0, len(pairs.obstacles.outlines)
    width = pairs.targets.core.reach[pairs.target] / np.maximum(np.abs(pairs.aim - pairs.eye), 1)
    in_view = (outlines * width / 16).astype(np.intp)
    for some in split_into_batches(4 + in_view + new_eye * (outlines // 2), BATCH):
        yield some.start, pairs[some]


def sees(table: Table, attacker: Model, target: Target, sight_from: SightFrom | None = None) -> bool:
    return bool(Lineup(table, [attacker], [target], sight_from).is_visible(FIRST, FIRST)[0])


def measure_outside_arc(lineup: Lineup, attacker: Ints, target: Ints) -> Floats:
    """Returns the degrees by which each target's footprint misses the arc; 0 if it so much as touches it."""
    first, last = lineup.aims.footprint.grow(LENGTH)[target].view(lineup.sources.footprint.centre[attacker])
    return measure_angles_outside_arc(lineup.attackers, attacker, first, last)


def is_from_the_rear(lineup: Lineup, attacker: Ints, target: Ints) -> Bools:
    """Returns whether each target has a facing, and no part of its attacker's footprint in its arc."""
    first, last = lineup.sources.footprint.grow(LENGTH)[attacker].view(lineup.aims.footprint.centre[target])
    return measure_angles_outside_arc([it.model for it in lineup.targets], target, first, last) > 0


def measure_angles_outside_arc(models: Sequence[Model | None], attacker: Ints, first: Floats, last: Floats) -> Floats:
    """Returns the degrees by which the radians from `first` counter-clockwise to `last` miss each attacker's arc."""
    facing = np.radians([(model and model.facing) or 0.0 for model in models])
    half_arc = np.radians([180.0 if model is None or model.facing is None else model.arc / 2 for model in models])
    nearest = np.abs(wrap_angles((first + last) / 2 - facing[attacker])) - (last - first) / 2
    return np.degrees(np.maximum(nearest - half_arc[attacker], 0))
