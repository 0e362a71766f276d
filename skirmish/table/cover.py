"""Cover: a piece that the target touches, and that lies across some of the view of it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from skirmish.geometry import sight as kernel
from skirmish.geometry.arrays import Couples, Ints, marked
from skirmish.geometry.tolerances import LENGTH, POINT
from skirmish.table.position import Table, Target
from skirmish.table.sight import Lineup, in_blocks
from skirmish.table.things import COVERS, Cover, Model


def across_the_view(lineup: Lineup, attacker: Ints, target: Ints, within: float) -> tuple[Ints, Ints]:
    """Each pair and the pieces, numbered in `scenery.cover`, that are this near its target and across the view."""
    obstacles, footprints = lineup.scenery.for_cover, lineup.aims.footprint
    used = np.unique(target)
    place, piece = obstacles.index.within(lineup.aims.shape[used], within + LENGTH)
    # Stated contact holds even when `tolerance` moves the model.
    numbers = {each.id: number for number, each in enumerate(lineup.scenery.cover)}
    touching = ((row, model.touching) for row in used.tolist() if (model := lineup.targets[row].model))
    stated = np.array([(row, numbers[name]) for row, name in touching if name in numbers], np.intp).reshape(-1, 2)
    whose = np.concatenate([used[place], stated[:, 0]])
    near = Couples(whose, np.concatenate([piece, stated[:, 1]]))
    rows = np.flatnonzero((marked(whose, len(footprints)) & (footprints.reach > 0))[target])
    if not len(rows):
        return rows, rows

    # So that a graze gives nothing, the lines join points that are well inside the footprints.
    contact = lineup.table.conventions.contact
    sources, targets = (replace(it, core=it.footprint.grown(-contact, POINT)) for it in (lineup.sources, lineup.aims))
    pairs = kernel.Pairs(
        obstacles, lambda _, whom, piece: near.hold(whom, piece), sources, targets, attacker[rows], target[rows]
    )
    found = [(start, *kernel.touched(block, lineup.from_base, through=True)) for start, block in in_blocks(pairs)]
    return np.concatenate([rows[start + pair] for start, pair, _ in found]), np.concatenate([p for _, _, p in found])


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
