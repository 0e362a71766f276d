"""The table as plain data, for the page to draw and to fill its forms with. Lengths are inches."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict

import shapely

from skirmish.geometry.shapes import Disc, Hull, Shape, extent
from skirmish.loading.forms import choices_of
from skirmish.loading.sections import plain
from skirmish.loading.table.forms import MODEL_TRAITS, PIECE_TRAITS
from skirmish.table.things import FLOOR_THICKNESS, KINDS, SKY, Model, Piece
from skirmish.table.walking import USUAL_MOVE
from skirmish.views.pictures.styles import patterns
from skirmish.views.pictures.svg import markup, number
from skirmish.views.pictures.table import looks
from skirmish.views.words.heights import marked
from skirmish.web.draft import Draft

Json = dict[str, object]

_MARKER = 0.5  # inches of radius, with which an objective is drawn
_FIELDS = {
    whose: [{"key": key, "about": about.description, "choices": choices_of(about)} for key, about in traits.items()]
    for whose, traits in (("model", MODEL_TRAITS), ("piece", PIECE_TRAITS))
}


def table_json(draft: Draft, order_of_sides: Sequence[str] = ()) -> Json:
    """All but the terrain, which most changes leave as it was."""
    table = draft.table
    sides = looks.of_sides(table, order_of_sides)
    styles = [*sides.values(), *map(looks.of_piece, table.terrain.values())]
    return {
        "name": table.name,
        "board": table.board and asdict(table.board),
        "extent": table.extent(),
        "conventions": asdict(table.conventions),
        "attacks": [asdict(attack) for attack in table.attacks.values()],
        "profiles": {name: plain(form) for name, form in draft.forms("profiles").items()},
        "kinds": list(KINDS),
        "usual_move": USUAL_MOVE if table.conventions.move is None else table.conventions.move,
        "floor_thickness": FLOOR_THICKNESS,
        "fields": _FIELDS,
        "sides": [{"name": side, "coats": style.coats(1)} for side, style in sides.items()],
        "patterns": markup(patterns(styles)),
        "plans": _plans(draft),
        "models": [_model(draft, model) for model in table.models.values()],
    }


def _model(draft: Draft, model: Model) -> Json:
    if model.id not in draft.drawn or draft.drawn[model.id][0] is not model:
        draft.drawn[model.id] = model, _model_afresh(draft, model)
    return draft.drawn[model.id][1]


def _model_afresh(draft: Draft, model: Model) -> Json:
    assert draft.scenario, "there are no models without one"
    roster, footprint = draft.scenario.roster, model.footprint
    floors = draft.table.floors_under(model) if draft.table.has_heights else ()
    return {
        "id": model.id,
        "at": model.at,
        "radius": footprint.radius,
        "hull": [footprint.length, footprint.width] if isinstance(footprint, Hull) else None,
        "body": model.body.radius if model.body != footprint else None,
        "profile": roster.listings[model.id].values.get("profile"),
        "illegal": model.id in roster.arrangement.blamed,
        **{key: getattr(model, key) for key in (*MODEL_TRAITS, "touching", "facing", "faces", "feet")},
        "is_under_a_floor": draft.table.is_under_a_floor(model),
        "floors": [{"feet": feet, "piece": piece and piece.id} for feet, piece in floors],
    }


def _plans(draft: Draft) -> list[Json]:
    """Zones and objectives, in the form of pieces. A zone's id starts with a space, as a piece may have its name."""
    table, found = draft.table, list[Json]()
    zones, objectives = (draft.forms(it) if getattr(table, it) else {} for it in ("zones", "objectives"))
    for name, kind, shape, form in (
        *((f" {it.id}", "zone", it.shape, zones.get(it.id)) for it in table.zones.values()),
        *((it.id, "objective", Disc(it.at, _MARKER), objectives.get(it.id)) for it in table.objectives.values()),
    ):
        west, south, east, north = shape.bounds
        written = plain(form) if form else {}
        found.append(
            {"id": name, "owner": name, "kind": kind, "path": _path(shape), "bounds": shape.bounds}
            | {"middle": [(west + east) / 2, (south + north) / 2], "inside": shape.core.point_on_surface().coords[0]}
            | {"written": written | ({"side": table.zones[name[1:]].side} if kind == "zone" else {})}
        )
    return found


def terrain_stamp(draft: Draft) -> str:
    """The same for two texts only if their terrain is, which an alias or a mistake might reach from elsewhere."""
    section = None if draft.broken else draft.section("terrain")
    written = draft.text[section.start : section.end] if section else "*"
    basis = draft.text if "*" in written else f"{draft.table.board} {written}"
    return hashlib.sha256(basis.encode(errors="replace")).hexdigest()


def terrain(draft: Draft) -> list[Json]:
    """In the order of painting."""
    pieces = sorted(draft.table.terrain.values(), key=_layer)
    insides = shapely.get_coordinates(shapely.point_on_surface([piece.shape.core for piece in pieces])).tolist()
    return [_piece(draft, piece) | {"inside": inside} for piece, inside in zip(pieces, insides, strict=True)]


def _layer(piece: Piece) -> tuple[int, float, float]:
    """As in a picture, but with windows and doors on top."""
    return (len(looks.LAYERS), piece.top, -piece.shape.area) if piece.part_of else looks.layer(piece)


def _piece(draft: Draft, piece: Piece) -> Json:
    owner, style = piece.part_of or piece.id, looks.of_piece(piece)
    form = draft.pieces.get(owner)
    return {
        "id": piece.id,
        "owner": owner,
        "kind": piece.kind,
        "sight": piece.sight,
        "meaning": style.meaning,
        "name": marked(piece),
        "has_top": piece.top < SKY,
        "coats": style.coats(1),
        "path": _path(piece.shape),
        "bounds": (bounds := extent([piece.shape])),
        "middle": [(bounds[0] + bounds[2]) / 2, (bounds[1] + bounds[3]) / 2],
        "is_open": piece.is_open,
        "written": plain(form) if form else {},
    }


def _path(shape: Shape) -> str:
    if isinstance(shape, Disc):
        (x, y), radius = shape.centre, shape.radius
        return f"M{x - radius} {y}" + "".join(f"a{radius} {radius} 0 0 0 {way * 2 * radius} 0" for way in (1, -1)) + "Z"
    is_simple = isinstance(shape.core, shapely.Polygon) and not shapely.get_num_interior_rings(shape.core)
    rings = map(
        shapely.get_coordinates, [shape.core] if is_simple else shapely.get_rings(shapely.get_parts(shape.core))
    )
    return "".join("M" + " ".join(number(value, 4) for value in ring[:-1].ravel().tolist()) + "Z" for ring in rings)
