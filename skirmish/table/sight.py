"""The rules of sight: what stops a line for whom, and how much woods is too much."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from skirmish.geometry import sight as kernel
from skirmish.geometry.arrays import BATCH, Bools, Floats, Ints, batches
from skirmish.geometry.shapes import Disc, Point, gap
from skirmish.geometry.sight.footprints import Footprints
from skirmish.geometry.sight.obstacles import Obstacles
from skirmish.geometry.sight.pairs import Ends, Pairs
from skirmish.geometry.tolerances import AREA, CLEAR, INTERIOR, LENGTH, POINT, START
from skirmish.table.position import Table, Target
from skirmish.table.things import Model, Piece

WOODS_LIMIT = 3.0
PASSING = WOODS_LIMIT - LENGTH  # a line passes with less than this, as exactly 3" blocks


class Scenery:
    """A table's things in the forms that the kernel takes, each made when it is first needed."""

    def __init__(self, table: Table) -> None:
        pieces, models = table.terrain.values(), table.in_play
        self.blockers = [piece for piece in pieces if piece.sight in ("blocks", "crests")]
        self.woods = [piece for piece in pieces if piece.sight == "obscures"]
        self.cover = [piece for piece in pieces if piece.cover != "none"]
        self.stoppers = [*(piece.shape for piece in self.blockers), *(model.footprint for model in models)]
        self.ids = [thing.id for things in (self.blockers, models, self.woods) for thing in things]
        self.number = {name: number for number, name in enumerate(self.ids)}
        self.hills = [number for number, piece in enumerate(self.blockers) if piece.sight == "crests"]
        self.screens = slice(len(self.blockers), len(self.stoppers))
        self.size = np.full(len(self.ids), np.inf)
        self.size[self.screens] = [model.footprint.area for model in models]

    @cached_property
    def for_sight(self) -> Obstacles:
        return Obstacles(self.stoppers, [piece.shape for piece in self.woods])

    @cached_property
    def one_by_one(self) -> Obstacles:
        return Obstacles([*self.stoppers, *(piece.shape for piece in self.woods)])

    @cached_property
    def for_cover(self) -> Obstacles:
        return Obstacles([piece.shape for piece in self.cover], growth=-INTERIOR)


_SCENERY: WeakKeyDictionary[Table, Scenery] = WeakKeyDictionary()


def _scenery_of(table: Table) -> Scenery:
    if table not in _SCENERY:
        _SCENERY[table] = Scenery(table)
    return _SCENERY[table]


class Lineup:
    """Attackers and targets on a table. Its questions take a pair from each row of `attacker` and `target`.

    Any of them may be a moved copy of one of the table's models, which is then ignored for that pair.
    """

    def __init__(self, table: Table, attackers: Sequence[Model], targets: Sequence[Target]) -> None:
        self.table, self.attackers, self.targets = table, attackers, targets
        self.scenery = _scenery_of(table)
        self.from_base = table.conventions.sight_from == "base"
        standing = Footprints.of(model.footprint for model in attackers)
        bodies = Footprints.of(target.body for target in targets).grown(0, least=POINT)
        self.sources = Ends(standing, standing)
        self.aims = Ends(Footprints.of(target.footprint for target in targets), bodies)

    @classmethod
    def of(cls, table: Table, pairs: Sequence[tuple[Model, Target]]) -> tuple["Lineup", Ints, Ints]:
        """A line-up of these pairs, and their rows in it. Pairs in a row with one attacker share its view."""
        attackers: list[Model] = []
        rows = []
        for attacker, _ in pairs:
            if not attackers or attacker is not attackers[-1]:
                attackers.append(attacker)
            rows.append(len(attackers) - 1)
        return cls(table, attackers, [target for _, target in pairs]), np.array(rows, np.intp), np.arange(len(pairs))

    def distance(self, attacker: Ints, target: Ints) -> Floats:
        return self.sources.footprint[attacker].gap(self.aims.footprint[target])

    def visible(self, attacker: Ints, target: Ints) -> Bools:
        blocks = in_blocks(self._pairs(self.scenery.for_sight, attacker, target))
        return np.concatenate([kernel.visible(pairs, PASSING, self.from_base) for _, pairs in blocks])

    def evidence(self, attacker: Ints, target: Ints, ceiling: float = 0.0) -> kernel.BestLines:
        """The least woods is right for visible targets, and for others up to `ceiling`."""
        blocks = in_blocks(self._pairs(self.scenery.for_sight, attacker, target))
        return kernel.BestLines.joined(
            [kernel.best_lines(pairs, PASSING, self.from_base, ceiling) for _, pairs in blocks]
        )

    def in_the_way(self, attacker: Ints, target: Ints) -> list[list[str]]:
        """Every blocker, screen and obscuring piece that some sight line touches, nearest first."""
        names: list[list[str]] = [[] for _ in attacker]
        if not names:
            return names
        obstacles, ids = self.scenery.one_by_one, self.scenery.ids
        alphabetical = np.argsort(np.argsort(np.array(ids, object)))
        for start, pairs in in_blocks(self._pairs(obstacles, attacker, target)):
            pair, thing = kernel.touched(pairs, self.from_base)
            couples, couple = np.unique(pairs.source[pair] * len(ids) + thing, return_inverse=True)
            source, each = np.divmod(couples, max(len(ids), 1))
            distance = np.rint(obstacles.gap(self.sources.footprint[source], each) / LENGTH)
            order = np.lexsort((alphabetical[thing], distance[couple], pair))
            for row, number in zip((start + pair[order]).tolist(), thing[order].tolist(), strict=True):
                names[row].append(ids[number])
        return names

    def counts(self, attacker: Ints, target: Ints, thing: Ints) -> Bools:
        """Whether each thing can stop the pair's lines. A model never hides behind a smaller one."""
        for_attacker, for_target = self._standing_aside
        return ~(for_attacker[attacker, thing] | for_target[target, thing])

    def _pairs(self, obstacles: Obstacles, attacker: Ints, target: Ints) -> Pairs:
        return Pairs(obstacles, self.counts, self.sources, self.aims, attacker, target)

    @cached_property
    def _standing_aside(self) -> tuple[Bools, Bools]:
        scenery, footprints = self.scenery, self.aims.footprint
        for_attacker = self._own(self.sources.footprint, self.attackers)
        for_target = self._own(footprints, [target.model or target.piece for target in self.targets])
        for_target |= scenery.size < footprints.area[:, None] * (1 - AREA)
        if len(spots := np.flatnonzero(footprints.reach == 0)):
            spot, thing = scenery.for_sight.within(footprints[spots], LENGTH)
            stands_on_it = (thing >= scenery.screens.start) & (thing < scenery.screens.stop)
            for_target[spots[spot[stands_on_it]], thing[stands_on_it]] = True
        return for_attacker, for_target

    def _own(self, footprints: Footprints, owners: Sequence[Model | Piece | None]) -> Bools:
        """For each owner, itself and the hills that it has its centre on."""
        scenery = self.scenery
        own = np.zeros((len(owners), len(scenery.ids) + 1), bool)
        own[np.arange(len(owners)), [scenery.number.get(owner.id, -1) if owner else -1 for owner in owners]] = True
        if scenery.hills:
            row, thing = scenery.for_sight.within(footprints.centres(), CLEAR)
            on_hill = np.isin(thing, scenery.hills)
            own[row[on_hill], thing[on_hill]] = True
        return own[:, :-1]


def in_blocks(pairs: Pairs) -> Iterator[tuple[int, Pairs]]:
    """A few attackers' pairs at a time, each block after its first row, so that memory stays flat."""
    new_eye = np.diff(pairs.source, prepend=-1) != 0
    for some in batches(4 + new_eye * (len(pairs.obstacles.outlines) // 2), BATCH):
        yield some.start, pairs[some]


def stops(thing: Piece | Model, attacker: Model, target: Target) -> bool:
    """Whether the thing blocks or screens this pair's lines, were it on them."""
    alone = Table(terrain={thing.id: thing}) if isinstance(thing, Piece) else Table(models={thing.id: thing})
    lineup, first = Lineup(alone, [attacker], [target]), np.zeros(1, np.intp)
    return bool(lineup.scenery.stoppers) and bool(lineup.counts(first, first, first)[0])


def reached_from(table: Table, origin: Point, models: Sequence[Model]) -> list[bool]:
    """Whether a line from the origin reaches each footprint without touching blocking terrain."""
    walls = Table(terrain={name: piece for name, piece in table.terrain.items() if piece.sight != "obscures"})
    start = Disc(origin, START)
    lineup = Lineup(walls, [Model("", start, start)], [Target(model.footprint, model.footprint) for model in models])
    clear = lineup.visible(np.zeros(len(models), np.intp), np.arange(len(models)))
    return [bool(line) or gap(start, model.footprint) == 0 for line, model in zip(clear, models, strict=True)]
