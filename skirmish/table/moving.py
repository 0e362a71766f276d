"""Setting a model down: at a point or by tape and bearing, facing a way or a model, and touching something."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from skirmish.geometry.shapes import Disc, Point, bearing, centre_at_gap, step
from skirmish.geometry.tolerances import HAIR
from skirmish.problems import SkirmishError, inches
from skirmish.table.heights import gap_in_space, shared_height
from skirmish.table.placement import LONGEST_SLIDE, slid_to_touch
from skirmish.table.position import Table
from skirmish.table.things import Model, Spot, Thing

_TURNS = 50


@dataclass(frozen=True)
class Tape:
    """`distance` is edge to edge from `origin`, a model's id or a point. `bearing` is centre to centre, in degrees."""

    origin: str | Spot
    distance: float
    bearing: float


@dataclass(frozen=True)
class Move:
    """A model's move in play. What is None stays as it is. `facing` is degrees, or the id of a model."""

    model: str
    at: Spot | Tape | None = None
    facing: float | str | None = None
    touching: str | None = None
    stands_on: str | None = None


def moved(table: Table, move: Move) -> Model:
    """The model after the move, which may not be a legal position. Raises SkirmishError if it cannot touch."""
    model = table.model(move.model)
    if move.stands_on:
        model = replace(model, stands_on=move.stands_on, elevation=None)
    towards = table.model(move.facing).at if isinstance(move.facing, str) else move.facing
    result = stood_at(table, set_down(model, move.at or model.at, towards, table.models), move.at, table.models)
    if move.touching is not None:
        thing = table.thing(move.touching)
        if (touching := brought_to_touch(table, result, thing)) is None:
            raise SkirmishError(too_far_to_touch(result, thing))
        result = touching
    elif (result.footprint, result.feet) == (model.footprint, model.feet):
        result = replace(result, touching=model.touching)
    return turned_towards(result, towards) if isinstance(towards, tuple) else result


def stood_at(table: Table, model: Model, at: Spot | Tape | None, others: Mapping[str, Model]) -> Model:
    """A tape is laid level, so the model is on the floor that the tape starts from, if that reaches so far."""
    if isinstance(at, Tape) and (feet := others[at.origin].feet if isinstance(at.origin, str) else feet_of(at.origin)):
        return table.stood_level_with(model, feet)
    return table.stood(model, feet_of(at))


def feet_of(at: object) -> float | None:
    """A point's third number."""
    return at[2] if isinstance(at, tuple) and len(at) == 3 else None


def set_down(model: Model, at: Spot | Tape, facing: float | Point | None, others: Mapping[str, Model]) -> Model:
    """`facing` is degrees, or a point to face."""
    if not isinstance(at, Tape):
        at = at[0], at[1]
        return model.moved_to(at, _degrees(at, facing) if isinstance(facing, tuple) else facing)
    origin = others[at.origin].footprint if isinstance(at.origin, str) else Disc(at.origin[:2])
    centre = step(origin.centre, math.radians(at.bearing), at.distance + 1)
    # Where a hull stands depends on which way it points, and that can depend on where it stands.
    for _ in range(_TURNS):
        model = set_down(model, centre, facing, others)
        centre = centre_at_gap(model.footprint, origin, math.radians(at.bearing), at.distance)
        if math.dist(centre, model.at) <= HAIR:
            break
    return model.moved_to(centre)


def _degrees(start: Point, end: Point) -> float:
    return math.degrees(bearing(start, end)) % 360


def turned_towards(model: Model, point: Point) -> Model:
    """Returns the model facing the point, unless turning would move it."""
    return replace(model, facing=_degrees(model.at, point)) if model.turns_on_the_spot else model


def brought_to_touch(table: Table, model: Model, thing: Thing) -> Model | None:
    if (centre := slid_to_touch(table, model, thing)) is None:
        return None
    slid = table.stood(replace(model.moved_to(centre), touching=thing.id))
    return slid if slid.feet == model.feet or in_contact(table, slid, thing) else None


def in_contact(table: Table, model: Model, thing: Thing) -> bool:
    return gap_in_space(model, thing) <= table.conventions.widest_contact


def too_far_to_touch(model: Model, thing: Thing) -> str:
    apart = gap_in_space(model, thing)
    if all(shared_height(model, part) < 0 for part in thing.parts):
        where = "above" if model.feet > thing.bottom else "below"
        return f"'{model.id}' is {where} '{thing.id}', and 'touching' slides a model only sideways"
    where = f"{inches(apart)} from '{thing.id}'" if apart else f"deep inside '{thing.id}'"
    return f"'{model.id}' is {where}, and 'touching' slides a model {LONGEST_SLIDE:g}\" at most"
