"""Every way that a position can change, and so the one place that says who turns, slides or loses contact."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from skirmish.table.moving import Move, in_contact, moved, turned_towards
from skirmish.table.position import Table
from skirmish.table.shots import Condition
from skirmish.table.snapping import snapped
from skirmish.table.things import Model


@dataclass(frozen=True)
class Place:
    """These models, as if the file had said so: whoever faces one turns, and contact stays for as long as it holds."""

    models: Collection[Model]


@dataclass(frozen=True)
class Lift:
    """These models or pieces are picked up, so nothing touches them any more."""

    names: Collection[str]


@dataclass(frozen=True)
class Drag:
    """A model, old or new, is put down by hand, and drawn into contact with anything within `snap` of it.

    It stands with its `feet` so high; or else it keeps to its level, if there is a floor there.
    """

    model: Model
    snap: float = 0.0
    feet: float | None = None


@dataclass(frozen=True)
class Hurt:
    conditions: Mapping[str, Condition]


@dataclass(frozen=True)
class Recover:
    model: str
    status: str


Change = Place | Lift | Drag | Move | Hurt | Recover


def apply(table: Table, change: Change) -> Table:
    """The position that results, on the same ground. Whether it is legal is for `placement` to say."""
    changed = changed_by(table, change, table.models)
    return table.with_models(*changed.values()) if changed else table


def with_only(table: Table, names: Collection[object]) -> Table:
    """Every other model is lifted off. The table is still ruled with heights, even if only they had any."""
    kept = {name: model for name, model in table.models.items() if name in names}
    lifted = Lift(table.models.keys() - kept.keys())
    return replace(table, models=kept | changed_by(table, lifted, kept), raised=table.has_heights)


def changed_by(table: Table, change: Change, bystanders: Iterable[str]) -> dict[str, Model]:
    """The models that the change is about, and then those of the bystanders that it alters."""
    match change:
        case Hurt(conditions):
            return {
                name: replace(table.models[name], health=now.health, statuses=tuple(now.statuses))
                for name, now in conditions.items()
            }
        case Recover(name, status):
            was = table.models[name]
            return {name: replace(was, statuses=tuple(it for it in was.statuses if it != status))}
        case Lift(names):
            touching = (table.models[name] for name in bystanders if table.models[name].touching in names)
            return {model.id: replace(model, touching=None) for model in touching}
        case Move():  # in play, nobody turns to follow it
            model = moved(table, change)
            was = table.models[model.id]
            stayed = (model.footprint, model.feet) == (was.footprint, was.feet)
            return changed_by(table, Lift(() if stayed else [model.id]), bystanders) | {model.id: model}
        case Drag(model, snap, feet):
            left = changed_by(table, Lift([model.id]), others := list(bystanders))
            stood = table.stood_level_with(model, model.feet) if feet is None else table.stood(model, feet)
            return _placed(table, left | {model.id: snapped(table, stood, snap)}, others)
        case Place(models):
            return _placed(table, {model.id: model for model in models}, bystanders)


def _placed(table: Table, placed: dict[str, Model], bystanders: Iterable[str]) -> dict[str, Model]:
    def following(model: Model) -> Model:
        if model.faces and not placed.keys().isdisjoint((model.id, model.faces)):
            faced = placed.get(model.faces) or table.models.get(model.faces)
            model = turned_towards(model, faced.at) if faced else model
        other = placed.get(model.touching or "")
        return replace(model, touching=None) if other and not in_contact(table, model, other) else model

    others = (table.models[name] for name in bystanders if name not in placed)
    altered = {model.id: after for model in others if (after := following(model)) is not model}
    return {name: following(model) for name, model in placed.items()} | altered
