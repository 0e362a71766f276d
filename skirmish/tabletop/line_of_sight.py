"""The rules of the front arc and of sight."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from skirmish.geometry import visibility as kernel
from skirmish.geometry.arrays import BATCH, Bools, Couples, Floats, Ints, split_into_batches, wrap_angles
from skirmish.geometry.shapes import Disc, Point, Shapes, gap, within
from skirmish.geometry.tolerances import AREA, CLEAR, LENGTH, START
from skirmish.geometry.visibility import Ends, Obstacles, Pairs
from skirmish.tabletop.model import Model, SightFrom
from skirmish.tabletop.position import Table, Target, get_whole_id, measure_gap_in_space, on_one_level

WOODS_LIMIT = 3.0
PASSING = WOODS_LIMIT - LENGTH  # a line passes with less than this, as exactly 3" blocks
FIRST = np.zeros(1, np.intp)  # the rows of a line-up of one pair


class Lineup:
    """Attackers and targets on a table. Its questions take a pair from each row of `attacker` and `target`.

    Any of them may be a moved copy of one of the table's models, which is then ignored for that pair.
    """

    def __init__(
        self, table: Table, attackers: Sequence[Model], targets: Sequence[Target], sight_from: SightFrom | None = None
    ) -> None:
        self.table, self.attackers, self.targets = table, attackers, targets
        self.scenery = table.scenery
        self.from_base = (sight_from or table.conventions.sight_from) == "base"
        self.has_heights = table.has_heights or any(target.stated_feet for target in targets)
        self.sources = Ends.of(attackers)
        self.aims = Ends.of(targets, [target.body for target in targets])

    @classmethod
    def of(cls, table: Table, pairs: Sequence[tuple[Model, Target]]) -> tuple["Lineup", Ints, Ints]:
        """Returns a line-up of these pairs, and their rows in it. Pairs in a row with one attacker share its view."""
        attackers: list[Model] = []
        rows = []
        for attacker, _ in pairs:
            if not attackers or attacker is not attackers[-1]:
                attackers.append(attacker)
            rows.append(len(attackers) - 1)
        return cls(table, attackers, [target for _, target in pairs]), np.array(rows, np.intp), np.arange(len(pairs))

    def measure_distance(self, attacker: Ints, target: Ints) -> Floats:
        apart = gap(self.sources.shape[attacker], self.aims.shape[target])
        return np.hypot(apart, self.measure_rise(attacker, target)) if self.has_heights else apart

    def measure_rise(self, attacker: Ints, target: Ints) -> Floats:
        return self._feet[target] - self.sources.feet[attacker]

    @cached_property
    def _feet(self) -> Floats:
        return np.array([target.feet for target in self.targets])

    def is_visible(self, attacker: Ints, target: Ints) -> Bools:
        blocks = split_into_blocks(self.make_pairs(self.scenery.for_sight, attacker, target))
        return np.concatenate([kernel.is_visible(pairs, PASSING, self.from_base) for _, pairs in blocks])

    def find_best_lines(self, attacker: Ints, target: Ints, ceiling: float = 0.0) -> kernel.BestLines:
        """Returns each pair's best line. Its woods are the least for visible targets, and others up to `ceiling`."""
        blocks = split_into_blocks(self.make_pairs(self.scenery.for_sight, attacker, target))
        return kernel.BestLines.joined(
            [kernel.find_best_lines(pairs, PASSING, self.from_base, ceiling) for _, pairs in blocks]
        )

    def list_in_the_way(self, attacker: Ints, target: Ints) -> list[list[str]]:
        """Returns every blocker, screen and obscuring piece that some sight line touches, nearest first."""
        names: list[list[str]] = [[] for _ in attacker]
        if not names:
            return names
        obstacles, ids = self.scenery.one_by_one, [thing.id for thing in self.scenery.things]
        alphabetical = np.argsort(np.argsort(np.array(ids, object)))
        for start, pairs in split_into_blocks(self.make_pairs(obstacles, attacker, target)):
            pair, thing = kernel.find_touched(pairs, self.from_base)
            couples, couple = np.unique(pairs.source[pair] * len(ids) + thing, return_inverse=True)
            source, each = np.divmod(couples, max(len(ids), 1))
            distance = np.rint(gap(self.sources.shape[source], obstacles.shapes[each]) / LENGTH)
            order = np.lexsort((alphabetical[thing], distance[couple], pair))
            for row, number in zip((start + pair[order]).tolist(), thing[order].tolist(), strict=True):
                names[row].append(ids[number])
        return [list(dict.fromkeys(each)) for each in names] if self.has_heights else names

    def can_stop(self, attacker: Ints, target: Ints, thing: Ints) -> Bools:
        """Returns whether each thing can stop the pair's lines. A model never hides behind a smaller one."""
        attackers, targets, smallest = self._own
        aside: Bools = (thing == attackers[attacker]) | (self.scenery.whole[thing] == targets[target])
        aside |= self.scenery.size[thing] < smallest[target]
        for rows, underfoot in zip((attacker, target), self._underfoot, strict=True):
            aside |= underfoot.contains(rows, thing)
        return ~aside

    def make_pairs(self, obstacles: Obstacles, attacker: Ints, target: Ints) -> Pairs:
        towers = self._is_unbounded if self.has_heights else None
        return Pairs(obstacles, self.can_stop, self.sources, self.aims, attacker, target, towers)

    def _is_unbounded(self, attacker: Ints, target: Ints, thing: Ints) -> Bools:
        """Returns whether each thing has no top, as a screen on one level with both: only its base counts then."""
        screens = self.scenery.screens
        level = on_one_level(
            self.sources.feet[attacker], self._feet[target], self.scenery.feet.take(thing, mode="clip")
        )
        return level & (thing >= screens.start) & (thing < screens.stop)

    @cached_property
    def _own(self) -> tuple[Ints, Ints, Floats]:
        """The number of each attacker and of each target among the things, and the least area that screens it."""
        wholes, things = self.scenery.wholes, (target.model or target.piece for target in self.targets)
        attackers = np.array([wholes.get(model.id, -1) for model in self.attackers], np.intp)
        targets = np.array([wholes.get(get_whole_id(thing), -1) if thing else -1 for thing in things], np.intp)
        return attackers, targets, np.array([it.footprint.area for it in self.targets]) * (1 - AREA)

    @cached_property
    def _underfoot(self) -> tuple[Couples, Couples]:
        """The hills that each attacker has its centre on; and each target's, with any model that stands on a point."""
        scenery, found = self.scenery, []
        for ends in (self.sources, self.aims):
            is_point = ends.footprint.reach == 0
            rows = np.flatnonzero(is_point | bool(scenery.hills))
            row, thing = rows[:0], rows[:0]
            if len(rows):
                place, thing = scenery.for_sight.index.within(Shapes.discs(ends.footprint.centre[rows]), CLEAR)
                row, is_model = rows[place], (thing >= scenery.screens.start) & (thing < scenery.screens.stop)
                on_it = is_point[row] & is_model & within(scenery.for_sight.shapes[thing], ends.shape[row], LENGTH)
                obstacles, height = scenery.for_sight, ends.feet[row]
                on_it &= (obstacles.bottom[thing] - LENGTH <= height) & (height <= obstacles.top[thing])
                chosen = on_it | np.isin(thing, scenery.hills)
                row, thing = row[chosen], thing[chosen]
            found.append(Couples(row, thing))
        return found[0], found[1]


def split_into_blocks(pairs: Pairs) -> Iterator[tuple[int, Pairs]]:
    """Yields a few attackers' pairs at a time, each block after its first row, so that memory stays flat."""
    new_eye, outlines = np.diff(pairs.source, prepend=-1) != 0, len(pairs.obstacles.outlines)
    width = pairs.targets.core.reach[pairs.target] / np.maximum(np.abs(pairs.aim - pairs.eye), 1)
    in_view = (outlines * width / 16).astype(np.intp)
    for some in split_into_batches(4 + in_view + new_eye * (outlines // 2), BATCH):
        yield some.start, pairs[some]


def sees(table: Table, attacker: Model, target: Target, sight_from: SightFrom | None = None) -> bool:
    return bool(Lineup(table, [attacker], [target], sight_from).is_visible(FIRST, FIRST)[0])


def find_shields(table: Table, origin: Point, models: Sequence[Model], height: float = 0.0) -> list[list[str]]:
    """Returns the blocking terrain in the way of each model that no line from the origin reaches; for others, none."""
    start, targets = Disc(origin, START), [replace(Target.of(model), body=model.shape) for model in models]
    walls_alone = Table(terrain=table.ground.blockers_alone, raised=table.has_heights)
    lineup = Lineup(walls_alone, [Model("", start, start, height=START, feet=height - START)], targets)
    rows = np.arange(len(models))
    shielded = rows[
        ~lineup.is_visible(0 * rows, rows)
        & np.array([measure_gap_in_space(lineup.attackers[0], it) > 0 for it in models], bool)
    ]
    walls = dict(zip(shielded.tolist(), lineup.list_in_the_way(0 * shielded, shielded), strict=True))
    return [walls.get(row, []) for row in range(len(models))]


def measure_outside_arc(lineup: Lineup, attacker: Ints, target: Ints) -> Floats:
    """Returns the degrees by which each target's footprint misses the arc; 0 if it so much as touches it."""
    first, last = lineup.aims.footprint.grow(LENGTH)[target].view(lineup.sources.footprint.centre[attacker])
    return measure_angles_outside_arc(lineup.attackers, attacker, first, last)


def measure_angles_outside_arc(models: Sequence[Model], attacker: Ints, first: Floats, last: Floats) -> Floats:
    """Returns the degrees by which the radians from `first` counter-clockwise to `last` miss each attacker's arc."""
    facing = np.radians([model.facing or 0.0 for model in models])
    half_arc = np.radians([180.0 if model.facing is None else model.arc / 2 for model in models])
    nearest = np.abs(wrap_angles((first + last) / 2 - facing[attacker])) - (last - first) / 2
    return np.degrees(np.maximum(nearest - half_arc[attacker], 0))
