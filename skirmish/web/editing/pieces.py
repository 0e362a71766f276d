"""Pieces as an edit would leave them, worked out from their forms without writing a text; and spelling out copies."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from skirmish.document.splice import Edit, Remove, Set
from skirmish.document.tree import tree_of
from skirmish.geometry.shapes import extent, within
from skirmish.loading.report import Report
from skirmish.loading.sections import plain, section
from skirmish.loading.table.case_forms import TableForm
from skirmish.loading.table.forms import FOOTING, PIECE_TRAITS, PieceForm
from skirmish.loading.table.terrain import Terrain, build_terrain
from skirmish.problems import SkirmishError
from skirmish.scenario import Scenario
from skirmish.table.changes import Lift, apply
from skirmish.table.placement import is_legal
from skirmish.table.position import Table
from skirmish.table.standing import is_under
from skirmish.table.things import Model
from skirmish.web.editing.models import family

_PLACES = 9


def redraw_pieces(
    scenario: Scenario, entries: dict[str, Any], edits: Iterable[Edit]
) -> tuple[dict[str, PieceForm], Terrain] | None:
    """Returns the forms and the terrain of these entries alone, once edited; or None if they then have a mistake."""
    board = scenario.table.board
    keys: dict[str, Any] = {"terrain": entries, "board": board and {"width": board.width, "depth": board.depth}}
    try:
        for edit in edits:
            holder: Any = keys
            for key in edit.path[:-1]:
                holder = holder[key]
            if isinstance(edit, Set):
                holder[edit.path[-1]] = edit.value
            else:
                holder.pop(edit.path[-1], None)
    except (LookupError, TypeError, AttributeError):
        return None
    if (form := TableForm.read(tree_of(keys), report := Report())) is None:
        return None
    terrain = build_terrain(form, report)
    return None if report.failures else (dict(section(form, "terrain").readable()), terrain)


def preview_pieces(scenario: Scenario, name: str, edits: Iterable[Edit]) -> Scenario | None:
    """Returns the scenario with this piece edited, for show; or None if that could affect anything on it."""
    loaded, forms = scenario.loaded, scenario.get_entries("terrain")
    names = _find_linked(forms, name)
    if (redrawn := redraw_pieces(scenario, {it: plain(forms[it]) for it in forms if it in names}, edits)) is None:
        return None
    new_forms, new = redrawn
    old = {key: it for key, it in loaded.table.terrain.items() if (it.part_of or key) in names}
    if old.keys() != new.pieces.keys():
        return None
    table = replace(apply(loaded.table, Lift(family(scenario, name))), terrain={**loaded.table.terrain, **new.pieces})
    if table.has_heights != loaded.table.has_heights:
        return None
    shapes = [it.shape for it in (*old.values(), *new.pieces.values())]
    west, south, east, north = extent(shapes)
    for model in table.in_play:
        left, bottom, right, top = model.footprint.bounds
        is_near = left <= east and right >= west and bottom <= north and top >= south
        if is_near and not _is_unaffected(model, loaded.table, table):
            return None
    if any(within(shape, it.marker.shape, 0) for it in table.objectives.values() for shape in shapes):
        return None
    entries = {**loaded.entries, "terrain": {**forms, **new_forms}}
    return scenario.preview(table=table, entries=entries, drawings={**loaded.drawings, **new.drawings})


def _is_unaffected(model: Model, before: Table, after: Table) -> bool:
    """Returns whether it stands legally, and just as it did."""

    def find_footing(table: Table) -> object:
        floors = [(feet, piece and piece.id) for feet, piece in table.floors_under(model)]
        return (
            table.stood(model).feet,
            (under := table.under(model)) and under.id,
            floors,
            table.is_under_a_floor(model),
        )

    support = after.terrain.get(model.stands_on or "")
    if support and not is_under(support, model):
        return False
    return (not after.has_heights or find_footing(before) == find_footing(after)) and is_legal(after, model)


def _find_linked(forms: Mapping[str, PieceForm], name: str) -> set[str]:
    """Returns the piece with all that are joined to it by `copy` or `stands_on`, either way."""
    links = [{one, other} for one, form in forms.items() for other in (form.copy_, form.stands_on) if other]
    names = {name}
    while more := set[str]().union(*(link for link in links if link & names)) - names:
        names |= more
    return names


def with_own_shape(scenario: Scenario, name: str) -> Scenario:
    """The table as it is, but with this piece no longer a copy of another."""
    if name not in scenario.get_entries("terrain"):
        raise SkirmishError(f"there is no piece '{name}'")
    return scenario.edit(spelt_out(scenario, [name])) if scenario.get_entries("terrain")[name].copy_ else scenario


def spelt_out(scenario: Scenario, copies: Iterable[str]) -> Iterator[Edit]:
    """Each copy gets the shape that it had."""
    for copy in copies:
        for key in ("copy", "mirror", "shift", "rotation"):
            yield Remove(("terrain", copy, key))
        keys = _inherited(scenario, copy) | _shape(scenario, copy)
        marks = iter(scenario.loaded.drawings[copy].marks.round(_PLACES).tolist())
        for opening in keys.get("openings", {}).values():
            opening.update({"at": next(marks)} if "at" in opening else {})
        if (
            "stands_on" in keys and not scenario.get_entries("terrain")[copy].stands_on
        ):  # it may be nowhere near that piece
            del keys["stands_on"]
            keys["elevation"] = round(_find_elevation(scenario, copy), _PLACES)
        for key, value in keys.items():
            yield Set(("terrain", copy, key), value)


def _inherited(scenario: Scenario, name: str) -> dict[str, Any]:
    form = scenario.get_entries("terrain")[name]
    keys = _inherited(scenario, form.copy_) if form.copy_ else {}
    if form.copy_ and isinstance(openings := keys.get("openings"), dict):
        keys["openings"] = {f"{name}.{it.removeprefix(form.copy_ + '.')}": each for it, each in openings.items()}
    if form.elevation is not None or form.stands_on:
        keys = {key: value for key, value in keys.items() if key not in FOOTING}
    return keys | {key: plain(form[key]) for key in (*PIECE_TRAITS, "openings") if form[key] is not None}


def _shape(scenario: Scenario, name: str) -> dict[str, Any]:
    if (drawing := scenario.loaded.drawings.get(name)) is None:
        raise SkirmishError(f"'{name}' is a copy of a piece that crosses itself; mend that first")
    edge, *holes = (ring.round(_PLACES).tolist() for ring in drawing.rings)
    if drawing.form == "line":
        return {"line": edge, "width": drawing.width}
    walls = {"hollow": True, "width": drawing.walls} if drawing.walls else {}
    if drawing.form == "circle":
        return {"circle": {"at": edge[0], "diameter": drawing.width}, **walls}
    original = scenario.get_entries("terrain")[name]
    while original.copy_:
        original = scenario.get_entries("terrain")[original.copy_]
    if original.rect:
        across, up = drawing.rings[0][1] - drawing.rings[0][0]
        rect = {"at": [round(part, _PLACES) for part in drawing.middle], "size": original.rect.size}
        rotation = round(math.degrees(math.atan2(up, across)), _PLACES) % 180
        return {"rect": rect | ({"rotation": rotation} if rotation else {}), **walls}
    return {"polygon": edge, **({"holes": holes} if holes else {}), **walls}


def _find_elevation(scenario: Scenario, name: str) -> float:
    """Returns how high a piece's bottom is. A wall that is all door has only its openings to tell by."""
    terrain = scenario.table.terrain
    return (
        terrain[name].elevation if name in terrain else min(it.bottom for it in terrain.values() if it.part_of == name)
    )


def with_own_wall(scenario: Scenario, name: str) -> Scenario:
    """Returns the scenario, in which any wall that this is a window or a door of is no longer a copy."""
    piece = scenario.table.terrain.get(name)
    return with_own_shape(scenario, piece.part_of) if piece and piece.part_of else scenario
