"""Rulings for many attackers against many targets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from skirmish.geometry.arrays import BATCH, Bools, batches
from skirmish.geometry.shapes import Disc
from skirmish.table.arc import outside_arc
from skirmish.table.cover import Covers
from skirmish.table.measure import measure_rows
from skirmish.table.position import Table, Target
from skirmish.table.rulings import Measurement, Verdicts
from skirmish.table.sight import Lineup
from skirmish.table.things import COVERS, Model


@dataclass(frozen=True)
class Matrix(Verdicts):
    """Every model in play against every other, in the order of `ids`. A row is the attacker."""

    ids: list[str]
    _table: Table = field(repr=False)

    def measurements(self) -> list[Measurement]:
        """Every pair with all its evidence, row by row. This is worked out when it is asked for."""
        return list(measurements(self._table, ~np.eye(len(self.ids), dtype=bool)))


def matrix(table: Table) -> Matrix:
    models = table.in_play
    found = verdicts(everyone(table), ~np.eye(len(models), dtype=bool))
    return Matrix(found.visible, found.in_arc, found.distance, found.cover, [model.id for model in models], table)


def everyone(table: Table) -> Lineup:
    return Lineup(table, table.in_play, [Target.of(model) for model in table.in_play])


def verdicts(lineup: Lineup, wanted: Bools) -> Verdicts:
    """For the wanted pairs. The others are false, 0 and `none`."""
    visible, in_arc = np.zeros(wanted.shape, bool), np.zeros(wanted.shape, bool)
    distance, cover = np.zeros(wanted.shape), np.zeros(wanted.shape, np.int8)
    for pairs in _blocks(wanted):
        visible[pairs] = lineup.visible(*pairs)
        in_arc[pairs] = outside_arc(lineup, *pairs) == 0
        distance[pairs] = lineup.distance(*pairs)
        cover[pairs] = Covers(lineup, *pairs).level
    return Verdicts(visible, in_arc, distance, np.array(COVERS)[cover])


def measurements(table: Table, wanted: Bools) -> Iterator[Measurement]:
    """The wanted pairs of the models in play, row by row, a block at a time."""
    lineup = everyone(table)
    for pairs in _blocks(wanted):
        yield from measure_rows(lineup, *pairs)


def verdicts_at(table: Table, attackers: Sequence[Model], spots: NDArray[np.float64], radius: float) -> Verdicts:
    """As if a model with a base of this radius stood at each spot."""
    bases = [Disc((x, y), radius) for x, y in spots.tolist()]
    lineup = Lineup(table, attackers, [Target(base, base) for base in bases])
    return verdicts(lineup, np.ones((len(attackers), len(bases)), bool))


def _blocks(wanted: Bools) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    for some in batches(wanted.sum(1), BATCH):
        attacker, target = wanted[some].nonzero()
        if len(attacker):
            yield attacker + some.start, target
