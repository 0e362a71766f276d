"""Which of some models can be seen by any of some others, and the longest line by which one is."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from skirmish.geometry.arrays import BATCH, Bools, Ints
from skirmish.table.position import Table, Target
from skirmish.table.sight import Lineup
from skirmish.table.things import Model

_GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True, eq=False)
class Sightings:
    """`longest` is the watcher and the model that it sees, `distance` apart; None if none is exposed."""

    exposed: Bools
    longest: tuple[Model, Model] | None
    distance: float


def sightings(
    table: Table, watchers: Sequence[Model], models: Sequence[Model], progress: Callable[[float], None]
) -> Sightings:
    """Arcs aside. A pair is ruled on unless its model is already exposed and a line as long is already known."""
    lineup = Lineup(table, watchers, [Target.of(model) for model in models])
    exposed, longest, farthest, done = np.zeros(len(models), bool), None, -1.0, 0
    for some in _scattered(len(watchers), max(BATCH // len(models), 1)):
        watcher, model = some.repeat(len(models)), np.tile(np.arange(len(models)), len(some))
        distance = lineup.distance(watcher, model)
        asked = np.flatnonzero(~exposed[model] | (distance > farthest))
        seen = asked[lineup.visible(watcher[asked], model[asked])] if len(asked) else asked
        exposed[model[seen]] = True
        if len(seen) and distance[row := seen[distance[seen].argmax()]] > farthest:
            longest, farthest = (watchers[watcher[row]], models[model[row]]), float(distance[row])
        done += len(some)
        progress(done / len(watchers))
    return Sightings(exposed, longest, farthest)


def _scattered(count: int, most: int) -> Iterator[Ints]:
    """Every number in batches that start small. Neighbours see much the same, so those far apart come first."""
    order, start = np.argsort(np.arange(count) * _GOLDEN % 1), 0
    while start < count:
        size = min(start // 2 + 1, most)
        yield order[start : start + size]
        start += size
