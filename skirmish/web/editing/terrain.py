"""Reshaping pieces, their windows and doors; and copying and deleting zones."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Annotated, Any, Literal

import numpy as np
import shapely
from pydantic import Field, JsonValue

from skirmish.errors import SkirmishError
from skirmish.files.diagnostics import Report
from skirmish.files.schema import dump_form, get_section
from skirmish.files.yaml_edit import Edit, Remove, Set
from skirmish.files.yaml_tree import build_tree
from skirmish.geometry.shapes import Patch, Point, Shape, extent, find_point_in, within
from skirmish.geometry.tolerances import LENGTH
from skirmish.loading.openings import find_spans
from skirmish.loading.schema import FOOTING, PIECE_TRAITS, STOREY_KEYS, PieceForm, TableForm
from skirmish.loading.shapes import Drawing, Ring, is_closed, measure_distances_along
from skirmish.loading.storeys import USUAL_OPENINGS, WINDOW_WIDTH
from skirmish.loading.terrain import Terrain, build_terrain
from skirmish.scenario import Scenario
from skirmish.tabletop.changes import Lift, apply
from skirmish.tabletop.model import Model
from skirmish.tabletop.placement import is_legal
from skirmish.tabletop.position import Table, is_under
from skirmish.text.figures import listed
from skirmish.web.editing.change import FINE_PLACES, Change, ChangeToOne, Edited, make_fresh_id, make_next_id, plan_keys
from skirmish.web.editing.floors import GAP, WAYS, Affine, find_carried, list_levels
from skirmish.web.editing.models import find_family, pin_other_models
from skirmish.web.messages import Mirror, Spot

# Pieces as an edit would leave them, worked out from their forms without writing a text; and spelling out copies.

_NO_COPY = dict.fromkeys(("copy", "mirror", "shift", "rotation"))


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
    if (form := TableForm.read(build_tree(keys), report := Report())) is None:
        return None
    terrain = build_terrain(form, report)
    return None if report.failures else (dict(get_section(form, "terrain").readable()), terrain)


def preview_pieces(scenario: Scenario, name: str, edits: Iterable[Edit]) -> Scenario | None:
    """Returns the scenario with this piece edited, for show; or None if that could affect anything on it."""
    loaded, forms = scenario.loaded, scenario.get_entries("terrain")
    names = _find_linked(forms, name)
    if any(any(find_carried(scenario, it)[:3]) for it in names):
        return None
    if (redrawn := redraw_pieces(scenario, {it: dump_form(forms[it]) for it in forms if it in names}, edits)) is None:
        return None
    new_forms, new = redrawn
    old = {key: it for key, it in loaded.table.terrain.items() if it.entry in names}
    if old.keys() != new.pieces.keys():
        return None
    table = replace(apply(loaded.table, Lift(find_family(scenario, name))), terrain=loaded.table.ground | new.pieces)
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
        floors = [(feet, piece and piece.id) for feet, piece in table.list_floors_under(model)]
        under = table.find_piece_under(model)
        return table.stand(model).feet, under and under.id, floors, table.is_under_a_floor(model)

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
    """Returns the table as it is, but with this piece no longer a copy of another."""
    if name not in scenario.get_entries("terrain"):
        raise SkirmishError(f"there is no piece '{name}'")
    is_copy = scenario.get_entries("terrain")[name].copy_
    return scenario.edit(spell_out_copies(scenario, [name])) if is_copy else scenario


def spell_out_copies(scenario: Scenario, copies: Iterable[str]) -> Iterator[Edit]:
    """Yields the edits that give each copy, as its own, the shape that it had."""
    for copy in copies:
        keys = _collect_inherited(scenario, copy) | _write_shape(scenario, copy)
        keys = {key: it for key, it in keys.items() if key != "hollow" or "storeys" not in keys}
        marks = iter(scenario.loaded.drawings[copy].marks.round(FINE_PLACES).tolist())
        for opening in keys.get("openings", {}).values():
            if "at" in opening:
                opening["at"] = next(marks)
        if "stairs" in keys:
            keys["stairs"] = np.round(scenario.table.terrain[copy].stairs or (), FINE_PLACES).tolist()
        if "stands_on" in keys and not scenario.get_entries("terrain")[copy].stands_on:
            del keys["stands_on"]  # it may be nowhere near that piece
            keys["elevation"] = round(_find_elevation(scenario, copy), FINE_PLACES)
        yield from plan_keys(("terrain", copy), _NO_COPY | keys)


def _collect_inherited(scenario: Scenario, name: str) -> dict[str, Any]:
    form = scenario.get_entries("terrain")[name]
    keys = _collect_inherited(scenario, form.copy_) if form.copy_ else {}
    if form.copy_ and isinstance(openings := keys.get("openings"), dict):
        keys["openings"] = {f"{name}.{it.removeprefix(form.copy_ + '.')}": each for it, each in openings.items()}
    if form.elevation is not None or form.stands_on:
        keys = {key: value for key, value in keys.items() if key not in FOOTING}
    own = (key for key in (*PIECE_TRAITS, *STOREY_KEYS, "openings") if form[key] is not None)
    return keys | {key: dump_form(form[key]) for key in own}


def _write_shape(scenario: Scenario, name: str) -> dict[str, Any]:
    if (drawing := scenario.loaded.drawings.get(name)) is None:
        raise SkirmishError(f"'{name}' is a copy of a piece that crosses itself; mend that first")
    edge, *holes = (ring.round(FINE_PLACES).tolist() for ring in drawing.rings)
    if drawing.form == "line":
        return {"line": edge, "width": drawing.width}
    walls = {"hollow": True, "width": drawing.walls} if drawing.walls else {}
    if drawing.form == "circle":
        return {"circle": {"at": edge[0], "diameter": drawing.width}, **walls}
    original = scenario.get_entries("terrain")[name]
    while original.copy_:
        original = scenario.get_entries("terrain")[original.copy_]
    if box := original.rect or original.oval:
        corners = drawing.rings[0]
        across, up = corners[1] - corners[0] if original.rect else (corners[0] + corners[-1]) / 2 - drawing.middle
        keys = {"at": [round(part, FINE_PLACES) for part in drawing.middle], "size": box.size}
        rotation = round(math.degrees(math.atan2(up, across)), FINE_PLACES) % 180
        return {"rect" if original.rect else "oval": keys | ({"rotation": rotation} if rotation else {}), **walls}
    return {"polygon": edge, **({"holes": holes} if holes else {}), **walls}


def _find_elevation(scenario: Scenario, name: str) -> float:
    """Returns how high a piece's bottom is. A wall that is all door has only its openings to tell by."""
    terrain = scenario.table.terrain
    openings = (it.bottom for it in terrain.values() if it.part_of == name)
    return terrain[name].elevation if name in terrain else min(openings)


def with_own_wall(scenario: Scenario, name: str) -> Scenario:
    """Returns the scenario, in which any wall that this is a window or a door of is no longer a copy."""
    if (piece := scenario.table.terrain.get(name)) is None or piece.part_of is None:
        return scenario
    scenario = with_own_shape(scenario, piece.part_of)
    if name not in (scenario.get_entries("terrain")[piece.part_of].openings or ()):
        raise SkirmishError(f"'{name}' comes with {piece.part_of}; to place windows yourself, untick its Windows")
    return scenario


# Windows and doors: finding room for a new one, sliding one along its wall, and holding them while a wall changes.

_USUAL_WIDTHS = {"window": WINDOW_WIDTH, "door": 1.5}
OUTLINE_KEYS = ("rect", "circle", "oval", "polygon", "holes", "line")
_SHAPING = ("kind", *OUTLINE_KEYS, "hollow", "width", "storeys")
_CURVED = ("circle", "oval")
_OPENING_PLACES = 6
_NARROWEST = 0.1


class AddHouse(Change):
    """A building of this shape, with its storeys, windows, stairs in the middle and an open door."""

    do: Literal["add_house"]
    shape: dict[Literal["rect", "circle", "oval", "polygon"], JsonValue]
    storeys: int

    def apply(self, scenario: Scenario) -> Edited:
        path = "terrain", (name := make_fresh_id("house", scenario.ids))
        keys = {"kind": "building", **dict[str, Any](self.shape.items()), "storeys": self.storeys, "windows": True}
        if (built := scenario.edit([Set(path, keys)])).broken:
            raise SkirmishError(built.broken.what)
        walls = built.loaded.drawings[name]
        stairs = [round(part, 2) for part in find_point_in(Patch(walls.inside(walls.walls)))]  # type: ignore[arg-type]
        doorway = {"kind": "door", "width": _USUAL_WIDTHS["door"], "open": True}
        door = plan_opening(built, name, make_fresh_id("door", built.ids), doorway)
        return Edited(built.edit([Set((*path, "stairs"), stairs), door]), name)


class AddOpening(ChangeToOne):
    """A piece gets a window or a door, so many floors up. A solid one becomes hollow, or that would lead nowhere."""

    do: Literal["add_window", "add_door"]
    level: Annotated[int, Field(ge=0)] = 0
    logged_as = "gave {id} {made}"

    def apply(self, scenario: Scenario) -> Edited:
        wall, kind, scenario = self.id, self.do.removeprefix("add_"), with_own_shape(scenario, self.id)
        form, notice = scenario.get_entries("terrain")[wall], None
        if not (form.line or form.hollow or form.storeys):
            scenario = scenario.edit([*pin_other_models(scenario, wall), Set(("terrain", wall, "hollow"), True)])
            if scenario.broken:
                raise SkirmishError(scenario.broken.message)
            notice = f"{wall} is now hollow, with room inside{' and no roof' if form.height else ''}."
        levels = list_levels(scenario, scenario.table.terrain[wall]) if wall in scenario.table.terrain else [0]
        (sill, height), level = USUAL_OPENINGS[kind], min(self.level, len(levels) - 1)
        keys, sill = {"kind": kind, "width": _USUAL_WIDTHS[kind]}, round(levels[level] + sill, FINE_PLACES)
        if form.storeys:
            keys |= {"storey": level + 1} if level else {}
        elif (form.height or 0) > sill + height:
            keys |= ({"sill": sill} if sill else {}) | {"height": height}
        elif level:
            keys |= {"sill": levels[level]}
        name = make_fresh_id(kind, scenario.ids)
        return Edited(scenario.edit([plan_opening(scenario, wall, name, keys)]), name, notice)


class Slide(ChangeToOne):
    """A window or a door goes to the nearest place on its wall."""

    do: Literal["slide"]
    at: Spot
    logged_as = "moved {id} along its wall"

    def apply(self, scenario: Scenario) -> Edited:
        scenario = with_own_wall(scenario, self.id)
        return Edited(scenario.edit([*pin_other_models(scenario, self.id), self._plan_edit(scenario)]))

    def preview(self, scenario: Scenario) -> Scenario | None:
        wall = _get_wall_id(scenario, self.id)
        if self.id not in (scenario.get_entries("terrain")[wall].openings or ()):
            return None
        return preview_pieces(scenario, wall, [self._plan_edit(scenario)])

    def _plan_edit(self, scenario: Scenario) -> Edit:
        drawing, openings = _get_wall(scenario, wall := _get_wall_id(scenario, self.id))
        opening = openings[self.id]
        return _place_opening(drawing, wall, self.id, "at" if opening.at else "from", np.array(self.at), opening.width)


class Swing(ChangeToOne):
    """A door is opened or closed, and no copy of it is."""

    do: Literal["swing"]
    open: bool

    def apply(self, scenario: Scenario) -> Edited:
        scenario = with_own_wall(scenario, self.id)
        wall, notice = _get_wall_id(scenario, self.id), None
        pieces = scenario.get_entries("terrain").items()
        if copies := [name for name, form in pieces if form.copy_ == wall and not form.openings]:
            scenario = scenario.edit(spell_out_copies(scenario, copies))
            notice = f"So that each door is its own, {listed(copies)} will no longer follow {wall}."
        door = Set(("terrain", wall, "openings", self.id, "open"), self.open)
        return Edited(scenario.edit([*pin_other_models(scenario, self.id), door]), notice=notice)

    def describe(self, before: Scenario, edited: Edited) -> str:
        return f"{'opened' if self.open else 'closed'} {self.id}"


def _get_wall_id(scenario: Scenario, opening: str) -> str:
    if (piece := scenario.table.terrain.get(opening)) is None or piece.part_of is None:
        raise SkirmishError(f"there is no window or door '{opening}'")
    return piece.part_of


def plan_opening(scenario: Scenario, wall: str, name: str, keys: dict[str, Any]) -> Edit:
    """Returns the edit that adds an opening, amid its longest free straight stretch; of equals, the southernmost."""
    drawing, openings = _get_wall(scenario, wall)
    spans, free = list(find_spans(drawing, openings)), []
    for number, track in enumerate(drawing.tracks):
        length = measure_distances_along(track)[-1]
        taken = [(it.start - lap, it.end - lap) for it in spans if it.track == number for lap in (0, length)]
        ends = sorted([*_list_corners(drawing, track), *(at for span in taken for at in span if 0 < at < length)])
        for start, end in pairwise(ends):
            middle = (start + end) / 2
            if not any(first < middle < last for first, last in taken):
                free.append((round(end - start, 2), -_find_point(track, middle)[1], number, middle))
    room, _, number, middle = max(free, default=(0, 0, 0, 0))
    if (width := round(min(keys["width"], room / 2), 2)) < _NARROWEST:
        raise SkirmishError(f"there is no room left in '{wall}' for another {keys['kind']}")
    key = "at" if drawing.walls or any(it.at for it in openings.values()) else "from"
    rest = {key: value for key, value in keys.items() if key not in ("at", "from", "width")}
    place = _write_opening_place(key, drawing.tracks[number], middle, width)
    return Set(("terrain", wall, "openings", name), {"kind": keys["kind"], key: place, "width": width} | rest)


def hold_openings(scenario: Scenario, wall: str, reshaping: list[Edit]) -> Iterator[Edit]:
    """Yields edits that keep each opening on its own stretch of wall, and as far from any end that stays put.

    Stairs stay in the same part of their building.
    """
    form = scenario.get_entries("terrain").get(wall)
    if form is None or not (form.openings or form.stairs) or wall not in scenario.loaded.drawings:
        return
    shape = {key: dump_form(form[key]) for key in _SHAPING if form[key] is not None}
    redrawn = redraw_pieces(scenario, {wall: shape}, [it for it in reshaping if it.path[2] in _SHAPING])
    if redrawn is None or (new := redrawn[1].drawings.get(wall)) is None:
        return
    old, openings = _get_wall(scenario, wall)
    if form.stairs:
        motion, room = Affine.fit(old, new), new.inside(new.walls)
        stairs = motion.move(form.stairs) if motion else form.stairs
        inside = shapely.Point(stairs) if room.contains(shapely.Point(stairs)) else room.point_on_surface()
        yield Set(("terrain", wall, "stairs"), np.round(inside.coords[0], _OPENING_PLACES).tolist())
    for span in find_spans(old, openings):
        opening = openings[span.name]
        middle = np.array(opening.at or _find_point(old.tracks[span.track], (span.start + span.end) / 2))
        key, (to, is_rigid) = "at" if opening.at else "from", _carry_to_new_wall(old, new, middle, opening.width)
        if is_rigid and opening.at:
            yield Set(("terrain", wall, "openings", span.name, "at"), to.round(_OPENING_PLACES).tolist())
        elif not is_rigid or opening.from_ is not None:
            yield _place_opening(new, wall, span.name, key, to, opening.width, may_turn_corners=is_rigid)


def _carry_to_new_wall(old: Drawing, new: Drawing, point: Ring, width: float) -> tuple[Ring, bool]:
    """Returns where a point of the old wall is on the new one, and whether its stretch is as long as it was."""
    if old.form in _CURVED and (motion := Affine.fit(old, new)):
        return np.array(motion.move(point.tolist())), motion.is_rigid
    before, after = _list_stretches(old), _list_stretches(new)
    index = int(shapely.distance(shapely.linestrings(before), shapely.Point(point)).argmin())
    if len(before) != len(after):
        return point, bool((np.abs(after - before[index]).max(axis=(1, 2)) <= LENGTH).any())
    (start, end), (first, last) = (map(lambda it: complex(*it), each[index]) for each in (before, after))  # noqa: C417
    was, now = abs(end - start), abs(last - first)
    if min(was, now) <= LENGTH:
        return point, False
    offset = (complex(*point) - start) / (end - start) * was
    along = offset.real * now / was
    if abs(first - start) <= LENGTH or abs(last - end) <= LENGTH:
        along = offset.real if abs(first - start) <= LENGTH else offset.real + now - was
    if not (is_rigid := abs(now - was) <= 10 ** (1 - _OPENING_PLACES)):
        along = _clamp_opening(along, 0, now, width)
    there = first + complex(along, offset.imag) * (last - first) / now
    return np.array([there.real, there.imag]), is_rigid


def _list_stretches(drawing: Drawing) -> Ring:
    rings = [np.concatenate([ring, ring[:1]]) if drawing.form == "polygon" else ring for ring in drawing.rings]
    return np.concatenate([np.stack([ring[:-1], ring[1:]], 1) for ring in rings])


def _place_opening(
    drawing: Drawing, wall: str, name: str, key: str, near: Ring, width: float, *, may_turn_corners: bool = False
) -> Edit:
    """Returns the edit that puts the opening nearest to `near`, all on one straight stretch if that has room."""
    point, lines = shapely.Point(near), [shapely.LineString(it) for it in drawing.tracks]
    track = drawing.tracks[number := int(shapely.distance(lines, point).argmin())]
    middle, corners = lines[number].project(point), _list_corners(drawing, track)
    start, end = next((it for it in pairwise(corners) if middle <= it[1]), corners[-2:])
    if end - start >= width and not may_turn_corners and drawing.form not in _CURVED:
        middle = _clamp_opening(middle, start, end, width)
    if key == "from" or not is_closed(track):
        middle = _clamp_opening(middle, 0, corners[-1], width)
    return Set(("terrain", wall, "openings", name, key), _write_opening_place(key, track, middle, width))


def _clamp_opening(middle: float, start: float, end: float, width: float) -> float:
    return (start + end) / 2 if end - start < width else min(max(middle, start + width / 2), end - width / 2)


def _list_corners(drawing: Drawing, track: Ring) -> list[float]:
    """Returns how far along the track each corner is. A round wall has only its two ends."""
    along: list[float] = measure_distances_along(track).tolist()
    return [0, along[-1]] if drawing.form in _CURVED else along


def _find_point(track: Ring, along: float) -> Point:
    x, y = (round(float(np.interp(along, measure_distances_along(track), axis)), _OPENING_PLACES) for axis in track.T)
    return x, y


def _write_opening_place(key: str, track: Ring, middle: float, width: float) -> object:
    return _find_point(track, middle) if key == "at" else max(0, round(float(middle) - width / 2, _OPENING_PLACES + 1))


def _get_wall(scenario: Scenario, name: str) -> tuple[Drawing, dict[str, Any]]:
    if name not in scenario.loaded.drawings:
        raise SkirmishError(f"'{name}' crosses itself; mend that first")
    openings = get_section(scenario.get_entries("terrain")[name], "openings")
    return scenario.loaded.drawings[name], dict(openings.readable())


def copy_zone(scenario: Scenario, original: str, mirror: Mirror | None) -> Edited:
    """Returns the scenario with a copy of the zone. A mirror image is the other side's."""
    zone, name = scenario.table.zones.get(original), make_next_id(original, scenario.get_entries("zones"))
    if zone is None:
        raise SkirmishError(f"there is no zone '{original}'")
    sides = [*(it.side for it in scenario.table.zones.values()), *(it.side for it in scenario.table.models.values())]
    sides += ["heroes", "villains"]
    other = next(side for side in sides if side not in (None, zone.side))
    if mirror:
        return Edited(scenario.edit([Set(("zones", name), {"side": other, "copy": original, "mirror": mirror})]), name)
    keys = {"side": zone.side, **_write_zone_shape(zone.shape, find_clear_shift(scenario.table, [zone.shape]))}
    copied = trim_zone(scenario.edit([Set(("zones", name), keys)]), name)
    if len(errors := copied.scenario.table_errors) > len(scenario.table_errors):
        raise SkirmishError(f"there is no room beside {original}, as {errors[-1].what}; mirror it, or draw another")
    return replace(copied, made=name)


def find_clear_shift(table: Table, shapes: list[Shape]) -> Point:
    """Returns the shift that keeps a copy of these shapes on the board, over the fewest models and pieces."""
    west, south, east, north = extent(shapes)

    def measure_crowding(by: Point) -> list[float]:
        box = shapely.box(west + by[0], south + by[1], east + by[0], north + by[1])
        off = round((box - shapely.box(*table.extent())).area, 2) if table.board else 0
        groups = table.in_play, table.terrain.values()
        return [off, *(sum(box.distance(it.shape.core) <= it.shape.radius for it in group) for group in groups)]

    shifts = [(round(x * (east - west + GAP), 2), round(y * (north - south + GAP), 2)) for x, y in WAYS]
    return min(shifts, key=measure_crowding)


def trim_zone(scenario: Scenario, name: str) -> Edited:
    """Returns the scenario without whatever part of a drawn zone is over the edge of the board."""
    table, form = scenario.table, scenario.get_entries("zones").get(name)
    if not (table.board and name in table.zones and form and (form.rect or form.oval or form.polygon)):
        return Edited(scenario)
    whole, board = table.zones[name].shape.core, shapely.box(*table.extent())
    if board.covers(whole) or not isinstance(kept := whole & board, shapely.Polygon) or kept.is_empty:
        return Edited(scenario)
    keys = _write_zone_shape(Patch(shapely.simplify(kept, 0.01)))
    if kept.equals(kept.envelope):
        west, south, east, north = (round(it, FINE_PLACES) for it in kept.bounds)
        keys = {"rect": {"corner": [west, south], "size": np.round([east - west, north - south], 6).tolist()}}
    trimmed = scenario.edit(plan_keys(("zones", name), keys | {key: None for key in OUTLINE_KEYS if key not in keys}))
    return Edited(trimmed, notice=f"{name} was over the edge of the board, and is trimmed to it.")


def plan_zone_deletion(scenario: Scenario, name: str) -> Iterator[Edit]:
    """Yields the edits that delete a zone. Its copies get shapes of their own."""
    scenario.get_typed_keys("zones", name)  # says so if there is none
    for other, form in scenario.get_entries("zones").items():
        if form.copy_ == name:
            zone = scenario.table.zones[other]
            yield from plan_keys(("zones", other), _NO_COPY | {"side": zone.side} | _write_zone_shape(zone.shape))
    yield Remove(("zones", name))


def _write_zone_shape(shape: Shape, by: Point = (0, 0)) -> dict[str, object]:
    if shape.is_round:
        return {"circle": {"at": [shape.hub.real + by[0], shape.hub.imag + by[1]], "diameter": 2 * shape.radius}}
    rings = shapely.get_rings(shapely.get_parts(shape.core)[0])
    edge, *holes = ((shapely.get_coordinates(ring)[:-1] + by).round(FINE_PLACES).tolist() for ring in rings)
    return {"polygon": edge, **({"holes": holes} if holes else {})}
