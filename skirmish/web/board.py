"""The table as plain data, for the page to draw and to fill its forms with. Lengths are inches."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

import shapely

from skirmish.files.schema import Form, dump_form, list_keywords
from skirmish.geometry.shapes import Disc, Footprint, Shape, find_point_in, step
from skirmish.geometry.tolerances import MILLIMETRE
from skirmish.loading.schema import MODEL_TRAITS, PIECE_TRAITS
from skirmish.loading.values import RULED_STATUSES, format_base, format_move
from skirmish.scenario import Scenario
from skirmish.svg import looks
from skirmish.svg.elements import define_patterns, markup
from skirmish.tabletop.model import FLOOR_THICKNESS, KINDS, POSTURES, SKY, USUAL_MOVE, Model, Piece, Thing
from skirmish.text.figures import number
from skirmish.text.measurement import label_with_height
from skirmish.web.editing.floors import list_levels
from skirmish.web.editing.models import list_overrides

Json = dict[str, object]

_MARKER = 0.5  # inches of radius, with which an objective is drawn
_FIELDS = {
    whose: [{"key": key, "about": about.description, "choices": list_keywords(about)} for key, about in traits.items()]
    for whose, traits in (("model", MODEL_TRAITS), ("piece", PIECE_TRAITS))
}


def serialise_table(scenario: Scenario, order_of_sides: Sequence[str] = ()) -> Json:
    """Returns all but the terrain, which most changes leave as it was."""
    table, attacks = scenario.table, scenario.get_entries("attacks")
    sides = looks.of_sides(table, order_of_sides)
    styles = [*sides.values(), *map(looks.of_piece, table.terrain.values())]
    return {
        "name": table.name,
        "board": table.board and asdict(table.board),
        "extent": table.extent(),
        "conventions": asdict(table.conventions) | {"move": format_move(table.conventions.move)},
        "attacks": [asdict(it) | {"written": dump_form(attacks[name])} for name, it in table.attacks.items()],
        "profiles": {
            name: dump_form(form)
            | ({"base": format_base(form.base)} if form.base else {})
            | ({"move": format_move(form.move)} if form.move else {})
            for name, form in scenario.get_entries("profiles").items()
        },
        "kinds": list(KINDS),
        "postures": POSTURES,
        "statuses": RULED_STATUSES,
        "usual_move": format_move(table.conventions.move or USUAL_MOVE),
        "floor_thickness": FLOOR_THICKNESS,
        "fields": _FIELDS,
        "sides": [{"name": side, "coats": style.list_coats(1)} for side, style in sides.items()],
        "patterns": markup(define_patterns(styles)),
        "plans": _serialise_zones_and_objectives(scenario),
        "models": [_serialise_cached(scenario, model, _serialise_model) for model in table.models.values()],
    }


def _serialise_cached(scenario: Scenario, thing: Thing, afresh: Callable[[Scenario, Any], Json]) -> Json:
    """Returns the thing as it was last drawn, if it is the very same one, as most are in a step of a drag."""
    drawn = scenario.cache.setdefault("drawn", {})
    if thing.id not in drawn or drawn[thing.id][0] is not thing:
        drawn[thing.id] = thing, afresh(scenario, thing)
    found: Json = drawn[thing.id][1]
    return found


def _serialise_model(scenario: Scenario, model: Model) -> Json:
    assert scenario.loaded_if_any, "there are no models without one"
    roster, footprint = scenario.loaded_if_any.roster, model.footprint
    floors = scenario.table.list_floors_under(model) if scenario.table.has_heights else ()
    return {
        "id": model.id,
        "at": model.at,
        **_serialise_footprint(footprint.moved_to((0, 0), 0), model.is_vehicle),
        "body": model.body.radius if model.body != footprint else None,
        "profile": roster.listings[model.id].values.get("profile"),
        "overrides": list_overrides(scenario, model.id),
        "illegal": model.id in roster.arrangement.blamed,
        **{key: getattr(model, key) for key in (*MODEL_TRAITS, "touching", "facing", "faces", "feet", "is_vehicle")},
        "move": format_move(model.move),
        "is_lying": model.is_lying,
        "is_under_a_floor": scenario.table.is_under_a_floor(model),
        "floors": [{"feet": feet, "piece": piece and piece.id} for feet, piece in floors],
    }


@lru_cache
def _serialise_footprint(footprint: Footprint, is_vehicle: bool) -> Json:
    """Returns a footprint that lies at the origin, facing east, with its handles and the key that gives its size."""
    length, width, corners = footprint.length, footprint.width, footprint.corners
    size: Json = {"key": "hull", "lengths": [length, width], "labels": ["Length", "Width"], "least": 0.1, "places": 2}
    if not is_vehicle:
        form = "round" if footprint.is_round else "square" if footprint.sides == 4 else "oval"
        labels = ["Base (mm)"] if footprint.is_round else ["Length (mm)", "Width (mm)"]
        lengths = [length / MILLIMETRE, width / MILLIMETRE][: len(labels)]
        size = {"key": "base", "form": form, "lengths": lengths, "labels": labels, "least": 10, "places": 0}
    rear_right = step(min(corners, key=sum), math.radians(225), footprint.radius)
    return {
        **{key: getattr(footprint, key) for key in ("radius", "length", "width", "reach")},
        "core": corners,
        "outline": _write_path(footprint),
        "handles": {"turn": [length / 2, 0], "size": rear_right},
        "size": size,
    }


def _serialise_zones_and_objectives(scenario: Scenario) -> list[Json]:
    """Returns zones and objectives in the form of pieces. A zone's id starts with a space, lest a piece share it."""
    table, found = scenario.table, list[Json]()
    for zone in table.zones.values():
        plan = _serialise_shape(zone.shape, scenario.get_entries("zones").get(zone.id))
        plan["written"] |= {"side": zone.side}
        found.append({"id": f" {zone.id}", "owner": f" {zone.id}", "kind": "zone", **plan})
    for objective in table.objectives.values():
        plan = _serialise_shape(Disc(objective.at, _MARKER), scenario.get_entries("objectives").get(objective.id))
        found.append({"id": objective.id, "owner": objective.id, "kind": "objective", **plan})
    return found


def _serialise_shape(shape: Shape, form: Form | None) -> dict[str, Any]:
    """Returns the outline of a piece, a zone or an objective, with the form in which it is written."""
    west, south, east, north = shape.bounds
    return {
        "path": _write_path(shape),
        "bounds": shape.bounds,
        "middle": [(west + east) / 2, (south + north) / 2],
        "inside": find_point_in(shape),
        "written": dump_form(form) if form else {},
    }


def serialise_terrain(scenario: Scenario) -> list[Json]:
    """Returns the pieces in the order of painting. A building with storeys stands for its floors and its parapet."""
    pieces = sorted((it for it in scenario.table.terrain.values() if not it.building), key=_rank_layer)
    return [_serialise_cached(scenario, piece, _serialise_piece) for piece in pieces]


def _rank_layer(piece: Piece) -> tuple[int, float, float]:
    """Returns the piece's place in the order of painting: as in a picture, but with windows and doors on top."""
    return (len(looks.LAYERS), piece.top, -piece.shape.area) if piece.part_of else looks.layer(piece)


def _serialise_piece(scenario: Scenario, piece: Piece) -> Json:
    owner, style = piece.entry, looks.of_piece(piece)
    floors = [it for it in scenario.table.terrain.values() if it.building == piece.id] if piece.storeys else []
    floors = [it for it in floors if it.kind == "floor"]
    return {
        "id": piece.id,
        "owner": owner,
        "kind": piece.kind,
        "sight": piece.sight,
        "meaning": style.meaning,
        "name": label_with_height(piece),
        "has_top": piece.top < SKY,
        "tops": [it.id for it in floors or [piece] if it.top < SKY and not it.part_of],
        "levels": list_levels(scenario, piece),
        "floor": {"path": _write_path(floors[0].shape), "coats": looks.FLOOR.list_coats(1)} if floors else None,
        "stairs": piece.stairs,
        "coats": style.list_coats(1),
        "is_open": piece.is_open,
        **_serialise_shape(piece.shape, scenario.get_entries("terrain").get(owner)),
    }


def _write_path(shape: Shape) -> str:
    if isinstance(shape, Disc):
        (x, y), radius = shape.centre, shape.radius
        return f"M{x - radius} {y}" + "".join(f"a{radius} {radius} 0 0 0 {way * 2 * radius} 0" for way in (1, -1)) + "Z"
    is_simple = isinstance(shape.core, shapely.Polygon) and not shapely.get_num_interior_rings(shape.core)
    outlines = [shape.core] if is_simple else shapely.get_rings(shapely.get_parts(shape.core))
    rings = map(shapely.get_coordinates, outlines)
    return "".join("M" + " ".join(number(value, 4) for value in ring[:-1].ravel().tolist()) + "Z" for ring in rings)
