"""Who an attack strikes, in what order, and with what cover. All are settled before the first roll."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from skirmish.geometry.shapes import gap
from skirmish.geometry.tolerances import LENGTH
from skirmish.table.cover import covers
from skirmish.table.position import Table, Target
from skirmish.table.sight import shielding
from skirmish.table.templates import BURSTS_AT, Template
from skirmish.table.things import Cover, Model
from skirmish.table.verdicts import Measurement


@dataclass(frozen=True)
class Defender:
    model: Model
    cover: Cover
    cover_from: list[str]


def caught_by(table: Table, template: Template, attacker: Model, target: Target) -> tuple[list[Model], list[Model]]:
    """The models under the template, nearest first: those that it strikes, and those that a wall shields."""
    # The two may be moved copies, which stand in for their namesakes.
    models = {model.id: model for model in (*table.in_play, attacker, target.model) if model}
    if template.kind == "flamer":
        del models[attacker.id]
    under = _nearest_first(attacker, [model for model in models.values() if template.covers(model)])
    if not (under and table.conventions.walls_stop_templates):
        return under, []
    shields = list(zip(under, shielding(table, template.origin, under, template.feet + BURSTS_AT), strict=True))
    return [model for model, walls in shields if not walls], [model for model, walls in shields if walls]


def with_cover(table: Table, attacker: Model, models: Sequence[Model], measurement: Measurement) -> list[Defender]:
    """Each has the cover that it has against the attacker, who has none."""
    known: dict[object, tuple[Cover, list[str]]] = {
        attacker.id: ("none", []),
        measurement.to: (measurement.cover, measurement.cover_from),
    }
    if others := [model for model in models if model.id not in known]:
        found = covers(table, [(attacker, Target.of(model)) for model in others])
        known.update(zip((model.id for model in others), found, strict=True))
    return [Defender(model, *known[model.id]) for model in models]


def _nearest_first(attacker: Model, models: Sequence[Model]) -> list[Model]:
    """By distance and then by id, where distances that differ only by rounding are equal."""
    distances = {model.id: math.hypot(gap(attacker.shape, model.shape), model.feet - attacker.feet) for model in models}
    level = 0.0
    for name in sorted(distances, key=distances.__getitem__):
        if distances[name] > level + LENGTH:
            level = distances[name]
        distances[name] = level
    return sorted(models, key=lambda model: (distances[model.id], model.id))
