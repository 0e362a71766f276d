"""Rulings for many attackers against many targets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from skirmish.geometry.arrays import BATCH, Bools, Ints, split_into_batches
from skirmish.geometry.tolerances import LENGTH
from skirmish.tabletop.cover import Covers
from skirmish.tabletop.line_of_sight import Lineup, measure_outside_arc
from skirmish.tabletop.measurement import Measurement, Verdicts, measure_rows
from skirmish.tabletop.model import COVERS, Model
from skirmish.tabletop.position import Table, Target


class Selection:
    """Some of the ordered pairs of the models in play: `pairs` has a row for each attacker."""

    def __init__(
        self, table: Table, from_side: str | None = None, to_side: str | None = None, within: float | None = None
    ) -> None:
        self.table, self.models, self.within = table, table.in_play, within
        self._lineup = Lineup(table, self.models, [Target.of(model) for model in self.models])
        attackers, targets = ({model.id for model in table.side(side)} for side in (from_side, to_side))
        are_chosen = (np.array([it.id in side for it in self.models], bool) for side in (attackers, targets))
        self.pairs = np.logical_and.outer(*are_chosen)
        np.fill_diagonal(self.pairs, False)
        if within is not None:
            for rows in _split_into_blocks(self.pairs.copy()):
                self.pairs[rows] = self._lineup.measure_distance(*rows) <= within + LENGTH

    def compute_verdicts(self) -> Verdicts:
        return _compute_verdicts(self._lineup, self.pairs)

    def measurements(self) -> Iterator[Measurement]:
        """Yields each pair's measurement, row by row. They are worked out a block at a time."""
        for rows in _split_into_blocks(self.pairs):
            yield from measure_rows(self._lineup, *rows)

    def find_doubtful(self) -> Bools:
        doubtful = np.zeros(self.pairs.shape, bool)
        if self.table.conventions.tolerance:
            doubtful[self.pairs] = [measurement.doubtful for measurement in self.measurements()]
        return doubtful


@dataclass(frozen=True, eq=False)
class Matrix(Verdicts):
    """Every model in play against every other, in the order of `ids`. A row is the attacker."""

    ids: list[str]
    _selection: Selection = field(repr=False)

    def measurements(self) -> list[Measurement]:
        """Returns every pair with all its evidence, row by row. This is worked out when it is asked for."""
        return list(self._selection.measurements())


def compute_matrix(table: Table) -> Matrix:
    everyone = Selection(table)
    return Matrix(**vars(everyone.compute_verdicts()), ids=[model.id for model in everyone.models], _selection=everyone)


def _compute_verdicts(lineup: Lineup, wanted: Bools) -> Verdicts:
    """Returns the verdicts for the wanted pairs. The others are false, 0 and `none`."""
    visible, in_arc = np.zeros(wanted.shape, bool), np.zeros(wanted.shape, bool)
    distance, cover = np.zeros(wanted.shape), np.zeros(wanted.shape, np.int8)
    for pairs in _split_into_blocks(wanted):
        visible[pairs] = lineup.is_visible(*pairs)
        in_arc[pairs] = measure_outside_arc(lineup, *pairs) == 0
        distance[pairs] = lineup.measure_distance(*pairs)
        cover[pairs] = Covers(lineup, *pairs).level
    return Verdicts(visible, in_arc, distance, np.array(COVERS)[cover])


def compute_verdicts(table: Table, attackers: Sequence[Model], targets: Sequence[Target]) -> Verdicts:
    """Returns each attacker's verdict on each target. Any may be a model of the table, tried out somewhere else."""
    return _compute_verdicts(Lineup(table, attackers, targets), np.ones((len(attackers), len(targets)), bool))


def _split_into_blocks(wanted: Bools) -> Iterator[tuple[Ints, Ints]]:
    for some in split_into_batches(wanted.sum(1), BATCH):
        attacker, target = wanted[some].nonzero()
        if len(attacker):
            yield attacker + some.start, target
