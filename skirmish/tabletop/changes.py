"""Every way that a position can change, and so the one place that says who turns, slides or loses contact."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from skirmish.errors import SkirmishError, format_length
from skirmish.files.io import Where
from skirmish.geometry.collision import measure_overlap
from skirmish.geometry.shapes import Disc, Point, Shapes, bearing, centre_at_gap, gap, step
from skirmish.geometry.tolerances import HAIR, LENGTH
from skirmish.tabletop.model import Model, Spot, Thing
from skirmish.tabletop.placement import LONGEST_SLIDE, is_legal, slide_to_touch
from skirmish.tabletop.position import Table, measure_gap_in_space, measure_shared_height
from skirmish.tabletop.shot import Condition
from skirmish.tabletop.shot_options import ShotOptions

# Setting a model down: at a point or by tape and bearing, facing a way or a model, and touching something.

_TURNS = 50


@dataclass(frozen=True)
class Tape:
    """`distance` is edge to edge from `origin`, a model's id or a point. `bearing` is centre to centre, in degrees."""

    origin: str | Spot
    distance: float
    bearing: float


class Move(NamedTuple):
    """A model's move in play. What is None stays as it is. `facing` is degrees, or the id of a model."""

    model: str
    at: Spot | Tape | None = None
    facing: float | str | None = None
    touching: str | None = None
    stands_on: str | None = None


def move_model(table: Table, move: Move) -> Model:
    """Returns the model after the move, which may not be a legal position. Raises SkirmishError if it cannot touch."""
    model = table.model(move.model)
    if move.stands_on:
        model = replace(model, stands_on=move.stands_on, elevation=None)
    towards = table.model(move.facing).at if isinstance(move.facing, str) else move.facing
    result = set_down(model, move.at or model.at, towards, table.models)
    if isinstance(move.at, tuple) and not move.stands_on:
        result = table.stand_after_move(result, get_feet(move.at))
    else:
        result = stand_at(table, result, move.at, table.models)
    if move.touching is not None:
        thing = table.thing(move.touching)
        if (touching := bring_to_touch(table, result, thing)) is None:
            raise SkirmishError(describe_too_far_to_touch(result, thing))
        result = touching
    elif (result.footprint, result.feet) == (model.footprint, model.feet):
        result = replace(result, touching=model.touching)
    return turn_towards(result, towards) if isinstance(towards, tuple) else result


def stand_at(table: Table, model: Model, at: Spot | Tape | None, others: Mapping[str, Model]) -> Model:
    """Returns the model on its floor. A tape is laid level, so that is the one it starts from, if it reaches so far."""
    if isinstance(at, Tape) and (feet := others[at.origin].feet if isinstance(at.origin, str) else get_feet(at.origin)):
        return table.stand_level_with(model, feet)
    return table.stand(model, get_feet(at))


def get_feet(at: object) -> float | None:
    """Returns a point's third number, if it has one."""
    return at[2] if isinstance(at, tuple) and len(at) == 3 else None


def set_down(model: Model, at: Spot | Tape, facing: float | Point | None, others: Mapping[str, Model]) -> Model:
    """Returns the model moved to the point or the tape's end. `facing` is degrees, or a point to face."""
    if not isinstance(at, Tape):
        at = at[0], at[1]
        return model.moved_to(at, _measure_bearing(at, facing) if isinstance(facing, tuple) else facing)
    origin = others[at.origin].footprint if isinstance(at.origin, str) else Disc(at.origin[:2])
    centre = step(origin.centre, math.radians(at.bearing), at.distance + 1)
    # Where a hull stands depends on which way it points, and that can depend on where it stands.
    for _ in range(_TURNS):
        model = set_down(model, centre, facing, others)
        centre = centre_at_gap(model.footprint, origin, math.radians(at.bearing), at.distance)
        if math.dist(centre, model.at) <= HAIR:
            break
    return model.moved_to(centre)


def _measure_bearing(start: Point, end: Point) -> float:
    return math.degrees(bearing(start, end)) % 360


def turn_towards(model: Model, point: Point) -> Model:
    """Returns the model facing the point, unless turning would move it."""
    return replace(model, facing=_measure_bearing(model.at, point)) if model.turns_on_the_spot else model


def bring_to_touch(table: Table, model: Model, thing: Thing) -> Model | None:
    """Returns the model slid into contact with the thing, or None if it cannot be."""
    if (centre := slide_to_touch(table, model, thing)) is None:
        return None
    slid = table.stand(replace(model.moved_to(centre), touching=thing.id))
    return slid if slid.feet == model.feet or in_contact(table, slid, thing) else None


def in_contact(table: Table, model: Model, thing: Thing) -> bool:
    return measure_gap_in_space(model, thing) <= table.conventions.widest_contact


def describe_too_far_to_touch(model: Model, thing: Thing) -> str:
    apart = measure_gap_in_space(model, thing)
    if all(measure_shared_height(model, part) < 0 for part in thing.parts):
        where = "above" if model.feet > thing.bottom else "below"
        return f"'{model.id}' is {where} '{thing.id}', and 'touching' slides a model only sideways"
    where = f"{format_length(apart)} from '{thing.id}'" if apart else f"deep inside '{thing.id}'"
    return f"'{model.id}' is {where}, and 'touching' slides a model {LONGEST_SLIDE:g}\" at most"


# Drawing a model that is set down near something into exact contact with it.

PLACES = 7  # short enough to write down, and near enough that no sight leaks between bases that touch
_NEAREST = 4  # things that are tried
_SLIDES = 60  # back and forth between the two sides of a corner


def snap_model(table: Table, model: Model, reach: float) -> Model:
    """Returns the model moved at most `reach` to a legal spot where it touches one thing or two; or else as it was."""
    if reach <= 0:
        return model
    slides = ((thing, bring_to_touch(table, model, thing)) for thing in _find_near_things(table, model, reach))
    # A thing that it stands in is left out, as that is contact already.
    touches = [(it, slid) for it, slid in slides if slid and measure_overlap(slid.footprint, it.shape) <= LENGTH]
    touches.sort(key=lambda touch: math.dist(touch[1].at, model.at))
    spots = [slid for _, slid in touches]
    if len(touches) > 1 and (cornered := _slide_into_corner(table, spots[0], touches[0][0], touches[1][0])):
        spots.insert(0, cornered)
    for spot in spots:
        if math.dist(spot.at, model.at) <= reach and is_legal(table, spot):
            at = round(spot.at[0], PLACES), round(spot.at[1], PLACES)
            return replace(spot.moved_to(at), touching=spot.touching)
    return model


def _find_near_things(table: Table, model: Model, reach: float) -> list[Thing]:
    pieces = [it for it in table.terrain.values() if it.is_solid or it.cover != "none"]
    things: list[Thing] = [*pieces, *(other for other in table.in_play if other.id != model.id)]
    things = [thing for thing in things if measure_shared_height(model, thing) > table.conventions.widest_contact]
    gaps = gap(Shapes.of([thing.shape for thing in things]), model.footprint)
    return [things[it] for it in gaps.argsort(kind="stable")[:_NEAREST] if gaps[it] <= reach]


def _slide_into_corner(table: Table, model: Model, first: Thing, second: Thing) -> Model | None:
    for _ in range(_SLIDES):
        across = bring_to_touch(table, model, second)
        back = across and bring_to_touch(table, across, first)
        if across is None or back is None:
            return None
        if math.dist(across.at, back.at) <= LENGTH:
            return back
        if math.dist(model.at, back.at) <= HAIR:
            return None  # they are side by side, with room to spare
        model = back
    return None


class Place(NamedTuple):
    """These models, as if the file had said so: whoever faces one turns, and contact stays for as long as it holds."""

    models: Collection[Model]


class Lift(NamedTuple):
    """These models or pieces are picked up, so nothing touches them any more."""

    names: Collection[str]


class Drag(NamedTuple):
    """A model, old or new, is put down by hand, and drawn into contact with anything within `snap` of it.

    It stands with its `feet` so high; or else it keeps to its level, if there is a floor there.
    """

    model: Model
    snap: float = 0.0
    feet: float | None = None


class Hurt(NamedTuple):
    conditions: Mapping[str, Condition]


class Recover(NamedTuple):
    model: str
    status: str


Change = Place | Lift | Drag | Move | Hurt | Recover


def apply(table: Table, change: Change) -> Table:
    """Returns the position that results, on the same ground. Whether it is legal is for `placement` to say."""
    changed = find_changed_models(table, change, table.models)
    return table.with_models(*changed.values()) if changed else table


def with_only(table: Table, names: Collection[object]) -> Table:
    """Returns the table with every other model lifted off, still ruled with heights even if only they had any."""
    kept = {name: model for name, model in table.models.items() if name in names}
    lifted = Lift(table.models.keys() - kept.keys())
    return replace(table, models=kept | find_changed_models(table, lifted, kept), raised=table.has_heights)


def find_changed_models(table: Table, change: Change, bystanders: Iterable[str]) -> dict[str, Model]:
    """Returns the models that the change is about, and then those of the bystanders that it alters."""
    match change:
        case Hurt(conditions):
            hurt = ((table.models[name], now) for name, now in conditions.items())
            return {was.id: replace(was, health=now.health, statuses=tuple(now.statuses)) for was, now in hurt}
        case Recover(name, status):
            was = table.models[name]
            return {name: replace(was, statuses=tuple(it for it in was.statuses if it != status))}
        case Lift(names):
            touching = (table.models[name] for name in bystanders if table.models[name].touching in names)
            return {model.id: replace(model, touching=None) for model in touching}
        case Move():  # in play, nobody turns to follow it
            model = move_model(table, change)
            was = table.models[model.id]
            stayed = (model.footprint, model.feet) == (was.footprint, was.feet)
            return find_changed_models(table, Lift(() if stayed else [model.id]), bystanders) | {model.id: model}
        case Drag(model, snap, feet):
            left = find_changed_models(table, Lift([model.id]), others := list(bystanders))
            stood = table.stand_level_with(model, model.feet) if feet is None else table.stand(model, feet)
            return _place_models(table, left | {model.id: snap_model(table, stood, snap)}, others)
        case Place(models):
            return _place_models(table, {model.id: model for model in models}, bystanders)


def _place_models(table: Table, placed: dict[str, Model], bystanders: Iterable[str]) -> dict[str, Model]:
    def follow(model: Model) -> Model:
        if model.faces and not placed.keys().isdisjoint((model.id, model.faces)):
            faced = placed.get(model.faces) or table.models.get(model.faces)
            model = turn_towards(model, faced.at) if faced else model
        other = placed.get(model.touching or "")
        return replace(model, touching=None) if other and not in_contact(table, model, other) else model

    others = (table.models[name] for name in bystanders if name not in placed)
    altered = {model.id: after for model in others if (after := follow(model)) is not model}
    return {name: follow(model) for name, model in placed.items()} | altered


# What a file's `activations` tell the models to do, and where it says so.


class AimAction(NamedTuple):
    where: Where


class MoveAction(NamedTuple):
    """Whether it ends somewhere legal depends on the game so far."""

    move: Move
    where: Where


class RecoverAction(NamedTuple):
    status: str
    where: Where


class AttackAction(NamedTuple):
    to: str | Spot
    options: ShotOptions
    dice: tuple[int, ...] | None
    seed: int | None
    card: bool
    where: Where


Action = AimAction | MoveAction | RecoverAction | AttackAction


class Activation(NamedTuple):
    model: str
    actions: tuple[Action, ...]
    where: Where
