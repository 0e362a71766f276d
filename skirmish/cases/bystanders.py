"""Measuring many pairs at once when each has its own changes to the other models."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from skirmish.geometry.arrays import Bools, Ints
from skirmish.geometry.tolerances import CLEAR
from skirmish.table.measure import measure_rows
from skirmish.table.position import Table, Target
from skirmish.table.sight import Lineup
from skirmish.table.things import Model
from skirmish.table.verdicts import Measurement

# Between a model's id and the number of its stand-in. No id holds it, and it keeps their alphabetical order.
_MARK = "\0"


def could_matter(model: Model, attacker: Model, target: Target, tolerance: float) -> bool:
    """Whether it could touch a line between the two, or either of them, even once `tolerance` has moved one."""
    ends = attacker.footprint, target.footprint
    start, end, spot = (complex(*footprint.centre) for footprint in (*ends, model.footprint))
    along = min(max(((spot - start) / (end - start)).real, 0), 1) if end != start else 0
    room = max(end.reach for end in ends) + model.footprint.reach + tolerance
    return abs(start + along * (end - start) - spot) <= room + 2 * CLEAR


def measure_among(
    table: Table, pairs: Sequence[tuple[Model, Target]], changed: Sequence[Sequence[Model]]
) -> list[Measurement]:
    """Each pair as if its own `changed` models were on the table.

    All of them join one table as stand-ins, and each pair is told which to overlook. Doubt looks at the whole
    table, so this is only for a tolerance of 0.
    """
    assert not table.conventions.tolerance
    distinct = dict.fromkeys(model for models in changed for model in models)
    stand_ins = {model: replace(model, id=f"{model.id}{_MARK}{number}") for number, model in enumerate(distinct)}
    crowd = _Crowd(table.with_models(*stand_ins.values()), [pair[0] for pair in pairs], [pair[1] for pair in pairs])
    numbers = {thing.id: number for number, thing in enumerate(crowd.scenery.things)}
    crowd.present = np.tile([_MARK not in thing.id for thing in crowd.scenery.things], (len(pairs), 1)).astype(bool)
    for row, models in enumerate(changed):
        for model in models:
            for name, present in ((model.id, False), (stand_ins[model].id, True)):
                if name in numbers:  # one that is out of action is not
                    crowd.present[row, numbers[name]] = present
    rows = np.arange(len(pairs))
    return [
        replace(found, blocked_by=[name.partition(_MARK)[0] for name in found.blocked_by])
        for found in measure_rows(crowd, rows, rows)
    ]


class _Crowd(Lineup):
    """`present` has a row for each target, and a column for each thing of the scenery."""

    present: Bools

    def counts(self, attacker: Ints, target: Ints, thing: Ints) -> Bools:
        return super().counts(attacker, target, thing) & self.present[target, thing]
