"""Cover: a piece that the target touches, and that lies across some of the view of it."""

from collections.abc import Sequence

import numpy as np

from skirmish.geometry import sight as kernel
from skirmish.geometry.arrays import Ints
from skirmish.geometry.sight.pairs import Ends, Pairs
from skirmish.geometry.tolerances import LENGTH, POINT
from skirmish.table.position import Table, Target
from skirmish.table.sight import Lineup, in_blocks
from skirmish.table.things import COVERS, Cover, Model


def across_the_view(lineup: Lineup, attacker: Ints, target: Ints, within: float) -> tuple[Ints, Ints]:
    """Each pair and the pieces, numbered in `scenery.cover`, that are this near its target and across the view."""
    obstacles, footprints = lineup.scenery.for_cover, lineup.aims.footprint
    near = np.zeros((len(footprints), len(obstacles)), bool)
    near[obstacles.within(footprints, within + LENGTH)] = True
    numbers = {piece.id: number for number, piece in enumerate(lineup.scenery.cover)}
    for row, each in enumerate(lineup.targets):
        if each.model and each.model.touching in numbers:
            near[row, numbers[each.model.touching]] = True  # stated contact holds even when `tolerance` moves the model
    rows = np.flatnonzero((near.any(1) & (footprints.reach > 0))[target])
    if not len(rows):
        return rows, rows

    # So that a graze gives nothing, the lines join points that are well inside the footprints.
    contact = lineup.table.conventions.contact
    sources, targets = (Ends(each, each.grown(-contact, POINT)) for each in (lineup.sources.footprint, footprints))
    pairs = Pairs(obstacles, lambda _, whom, piece: near[whom, piece], sources, targets, attacker[rows], target[rows])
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
