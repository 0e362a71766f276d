"""Cover: a piece, or a model with cover of its own, that the target touches and that is across the view."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from skirmish.geometry import sight as kernel
from skirmish.geometry.arrays import Bools, Ints, marked, members
from skirmish.geometry.shapes import Disc, within
from skirmish.geometry.tolerances import LENGTH, POINT
from skirmish.table.position import Table, Target
from skirmish.table.sight import Lineup
from skirmish.table.things import COVERS, Cover, Model


def across_the_view(lineup: Lineup, attacker: Ints, target: Ints, near: float) -> tuple[Ints, Ints]:
    """Each pair and the things, numbered in `scenery.cover`, that are this near its target and across the view."""
    numbers = {thing.id: number for number, thing in enumerate(lineup.scenery.cover)}
    whose, beside = _beside(lineup, np.flatnonzero(marked(target, len(lineup.targets))), near, numbers)
    pair, row = members(whose, target, len(lineup.targets))
    itself = np.array([numbers.get(model.id, -1) for model in lineup.attackers], np.intp)
    wanted = (beside[row] != itself[attacker[pair]]) & (lineup.aims.footprint.reach[target[pair]] > 0)
    if not len(pair := pair[wanted]):
        return pair, pair
    thing = beside[row[wanted]]

    # So that a graze gives nothing, the lines join points that are well inside the footprints.
    contact = lineup.table.conventions.contact
    sources, targets = (replace(it, core=it.footprint.grown(-contact, POINT)) for it in (lineup.sources, lineup.aims))
    pairs = replace(
        lineup.pairs(lineup.scenery.for_cover, attacker[pair], target[pair]), sources=sources, targets=targets
    )
    found = kernel.across_the_view(pairs, thing, lineup.from_base)
    pair, thing = pair[found], thing[found]
    kept = ~shared(lineup, attacker[pair], target[pair], thing)
    return pair[kept], thing[kept]


def _beside(lineup: Lineup, targets: Ints, near: float, numbers: Mapping[str, int]) -> tuple[Ints, Ints]:
    """Each target with each other thing that is this near. Stated contact holds even when `tolerance` moves it."""
    place, thing = lineup.scenery.for_cover.index.within(lineup.aims.shape[targets], near + LENGTH)
    models = {row: model for row in targets.tolist() if (model := lineup.targets[row].model)}
    found = {*zip(targets[place].tolist(), thing.tolist(), strict=True)}
    found.update((row, numbers[model.touching]) for row, model in models.items() if model.touching in numbers)
    for other in lineup.scenery.cover:
        if isinstance(other, Model) and other.touching:
            found.update((row, numbers[other.id]) for row, model in models.items() if model.id == other.touching)
    found.difference_update((row, numbers.get(model.id)) for row, model in models.items())
    whose, thing = np.array(sorted(found), np.intp).reshape(-1, 2).T
    return whose, thing


def shared(lineup: Lineup, attacker: Ints, target: Ints, thing: Ints) -> Bools:
    """Whether the two are in contact with both their centres in the thing, as in a brawl inside a ruin."""
    conventions, distance = lineup.table.conventions, lineup.distance(attacker, target)
    found = np.zeros(len(thing), bool)
    for row in np.flatnonzero(distance <= conventions.widest_contact + conventions.tolerance).tolist():
        model, aim, shape = (
            lineup.attackers[attacker[row]],
            lineup.targets[target[row]],
            lineup.scenery.cover[thing[row]].shape,
        )
        if distance[row] <= conventions.widest_contact or aim.is_said_to_touch(model):
            found[row] = all(within(shape, Disc(it.footprint.centre), LENGTH) for it in (model, aim))
    return found


class Covers:
    """Each pair's cover, as its place in COVERS."""

    def __init__(self, lineup: Lineup, attacker: Ints, target: Ints) -> None:
        self._pieces = lineup.scenery.cover
        self._pair, self._piece = across_the_view(lineup, attacker, target, lineup.table.conventions.contact)
        self._given = np.array([COVERS.index(piece.cover) for piece in self._pieces], np.intp)[self._piece]
        self.level = np.zeros(len(attacker), np.intp)
        np.maximum.at(self.level, self._pair, self._given)

    def with_evidence(self) -> list[tuple[Cover, list[str]]]:
        """Each pair's cover and the pieces that give it. Hard beats soft, so then soft pieces give nothing."""
        found: list[tuple[Cover, list[str]]] = [(COVERS[level], []) for level in self.level.tolist()]
        best = self._given == self.level[self._pair]
        for pair, piece in zip(self._pair[best].tolist(), self._piece[best].tolist(), strict=True):
            found[pair][1].append(self._pieces[piece].id)
        return found


def covers(table: Table, pairs: Sequence[tuple[Model, Target]]) -> list[tuple[Cover, list[str]]]:
    return Covers(*Lineup.of(table, pairs)).with_evidence()
