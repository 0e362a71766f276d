"""Copies and mirror images of models and pieces; and giving a copy a shape of its own."""

import math
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

import shapely

from skirmish.document.splice import Edit, Remove, Set
from skirmish.geometry.shapes import Point, extent
from skirmish.loading.sections import plain
from skirmish.loading.table.forms import FOOTING, PIECE_TRAITS
from skirmish.loading.table.terrain import Terrain
from skirmish.problems import SkirmishError
from skirmish.table.placement import is_legal
from skirmish.table.position import Table
from skirmish.table.things import Model
from skirmish.web.desks import remembered
from skirmish.web.draft import Draft
from skirmish.web.editing.edited import Edited, next_id
from skirmish.web.editing.openings import with_opening
from skirmish.web.editing.plans import copied_objective, copied_zone
from skirmish.web.messages import Copy, Mirror

_PLACES = 9
_GAP = 0.5  # inches between a thing and its copy
_WAYS = [(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)]


def copied(draft: Draft, change: Copy) -> Edited:
    if change.section in ("attacks", "profiles"):
        name = next_id(change.id, draft.forms(change.section))
        return Edited(draft.spliced([Set((change.section, name), draft.written(change.section, change.id))]), name)
    if change.mirror and draft.table.board is None:
        raise SkirmishError("a mirror works through the board's centre; give the board a size under Table")
    if change.section == "zones":
        return copied_zone(draft, change.id, change.mirror)
    if change.id in draft.table.objectives:
        return copied_objective(draft, change.id, change.mirror)
    if change.id in draft.table.models:
        return _model(draft, draft.table.models[change.id], change.mirror)
    if change.id in draft.pieces:
        return _piece(draft, change.id, change.mirror)
    opening = draft.table.thing(change.id)
    wall = getattr(opening, "part_of", "")
    if change.mirror:
        raise SkirmishError(f"'{change.id}' is part of '{wall}'; mirror that")
    draft = with_own_shape(draft, wall)
    keys = plain(draft.pieces[wall].openings)[change.id]
    return with_opening(draft, wall, next_id(change.id, draft.ids), keys)


def _model(draft: Draft, model: Model, mirror: Mirror | None) -> Edited:
    name, table = next_id(model.id, draft.ids), draft.table
    keys = {key: it for key, it in draft.written("models", model.id).items() if key not in ("touching", "stands_on")}
    at, facing = _mirrored(table, model, mirror) if mirror else (_beside(table, model), model.facing)
    keys["at"] = [round(part, _PLACES) for part in at]
    if facing is not None and (mirror or model.faces):
        keys["facing"] = round(facing % 360, 6)
    return Edited(draft.spliced([Set(("models", name), keys)]), name)


def _mirrored(table: Table, model: Model, mirror: Mirror) -> tuple[Point, float | None]:
    assert table.board
    (x, y), facing = model.at, model.facing
    if mirror != "y":
        x, facing = table.board.width - x, None if facing is None else 180 - facing
    if mirror != "x":
        y, facing = table.board.depth - y, None if facing is None else -facing
    return (x, y), facing


def _beside(table: Table, model: Model) -> Point:
    """The nearest of a few spots where there is room, or else the first of them."""
    west, south, east, north = extent([model.footprint])
    across, up = east - west + _GAP, north - south + _GAP
    spots = [
        (round(model.at[0] + x * far * across, 2), round(model.at[1] + y * far * up, 2))
        for far, (x, y) in product((1, 2, 3), _WAYS)
    ]
    twin = Model("", model.footprint, model.body, height=model.height, elevation=model.elevation)
    return next((at for at in spots if is_legal(table, table.stood(twin.moved_to(at)))), spots[0])


def _piece(draft: Draft, original: str, mirror: Mirror | None) -> Edited:
    """A mirror image follows its original, which keeps a table fair. A plain copy is free of it."""
    name = next_id(original, draft.ids)
    if mirror:
        notice = f"{name} mirrors {original}, and follows it when that changes."
        return Edited(draft.spliced([Set(("terrain", name), {"copy": original, "mirror": mirror})]), name, notice)
    text = draft.spliced([Set(("terrain", name), {"copy": original, "shift": _clear_shift(draft.table, original)})])
    return Edited(with_own_shape(remembered(text), name).text, name)


def _clear_shift(table: Table, name: str) -> Point:
    """To the side of the piece where its copy stays on the board, and covers the fewest models and other pieces."""
    west, south, east, north = extent([it.shape for it in table.terrain.values() if name in (it.id, it.part_of)])

    def crowding(by: Point) -> list[int]:
        box = shapely.box(west + by[0], south + by[1], east + by[0], north + by[1])
        is_off = table.board is not None and not shapely.box(*table.extent()).covers(box)
        groups = table.in_play, table.terrain.values()
        return [is_off, *(sum(box.distance(it.shape.core) <= it.shape.radius for it in group) for group in groups)]

    shifts = [(round(x * (east - west + _GAP), 2), round(y * (north - south + _GAP), 2)) for x, y in _WAYS]
    return min(shifts, key=crowding)


def with_own_shape(draft: Draft, name: str) -> Draft:
    """The table as it is, but with this piece no longer a copy of another."""
    if name not in draft.pieces:
        raise SkirmishError(f"there is no piece '{name}'")
    return remembered(draft.spliced(spelt_out(draft, [name]))) if draft.pieces[name].copy_ else draft


def spelt_out(draft: Draft, copies: Iterable[str]) -> Iterator[Edit]:
    """Each copy gets the shape that it had."""
    for copy in copies:
        terrain = draft.terrain
        for key in ("copy", "mirror", "shift", "rotation"):
            yield Remove(("terrain", copy, key))
        keys = _inherited(draft, copy) | _shape(draft, terrain, copy)
        marks = iter(terrain.drawings[copy].marks.round(_PLACES).tolist())
        for opening in keys.get("openings", {}).values():
            opening.update({"at": next(marks)} if "at" in opening else {})
        if "stands_on" in keys and not draft.pieces[copy].stands_on:  # it may be nowhere near that piece
            del keys["stands_on"]
            keys["elevation"] = round(terrain.pieces[copy].elevation, _PLACES)
        for key, value in keys.items():
            yield Set(("terrain", copy, key), value)


def _inherited(draft: Draft, name: str) -> dict[str, Any]:
    form = draft.pieces[name]
    keys = _inherited(draft, form.copy_) if form.copy_ else {}
    if form.copy_ and isinstance(openings := keys.get("openings"), dict):
        keys["openings"] = {f"{name}.{it.removeprefix(form.copy_ + '.')}": each for it, each in openings.items()}
    if form.elevation is not None or form.stands_on:
        keys = {key: value for key, value in keys.items() if key not in FOOTING}
    return keys | {key: plain(form[key]) for key in (*PIECE_TRAITS, "openings") if form[key] is not None}


def _shape(draft: Draft, terrain: Terrain, name: str) -> dict[str, Any]:
    if (drawing := terrain.drawings.get(name)) is None:
        raise SkirmishError(f"'{name}' is a copy of a piece that crosses itself; mend that first")
    edge, *holes = (ring.round(_PLACES).tolist() for ring in drawing.rings)
    if drawing.form == "line":
        return {"line": edge, "width": drawing.width}
    walls = {"hollow": True, "width": drawing.walls} if drawing.walls else {}
    if drawing.form == "circle":
        return {"circle": {"at": edge[0], "diameter": drawing.width}, **walls}
    original = draft.pieces[name]
    while original.copy_:
        original = draft.pieces[original.copy_]
    if original.rect:
        across, up = drawing.rings[0][1] - drawing.rings[0][0]
        rect = {"at": [round(part, _PLACES) for part in drawing.middle], "size": original.rect.size}
        rotation = round(math.degrees(math.atan2(up, across)), _PLACES) % 180
        return {"rect": rect | ({"rotation": rotation} if rotation else {}), **walls}
    return {"polygon": edge, **({"holes": holes} if holes else {}), **walls}
