"""What rests on what. A house takes along all that is in it, and whatever loses its floor comes down."""

import cmath
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.files.yaml_edit import Edit, Remove, Set
from skirmish.geometry.arrays import Floats
from skirmish.geometry.drawing import outline
from skirmish.geometry.shapes import Point, extent, within
from skirmish.geometry.tolerances import LENGTH, START
from skirmish.loading.rewriting import ModelEdits
from skirmish.loading.shapes import Drawing, is_closed, is_flat
from skirmish.scenario import Scenario
from skirmish.tabletop.changes import PLACES, Lift, apply
from skirmish.tabletop.model import SKY, Model, Objective, Piece
from skirmish.tabletop.placement import is_legal
from skirmish.tabletop.position import Table, is_under
from skirmish.text.figures import listed
from skirmish.web.editing.change import FINE_PLACES, Edited, plan_keys
from skirmish.web.messages import Mirror

GAP = 0.5  # inches between a thing and its copy
WAYS = [(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)]
_MOSTLY = 0.5  # of a piece's ground; a roof may have eaves, and a bridge to the next house is of neither


class Affine(NamedTuple):
    """Takes the point z, as a complex number, to `turn` * z + `flip` * its conjugate + `shift`."""

    turn: complex
    flip: complex
    shift: complex

    @classmethod
    def mirror(cls, table: Table, way: Mirror) -> "Affine":
        assert table.board
        right, up = table.board.width, table.board.depth * 1j
        return {"point": cls(-1, 0, right + up), "x": cls(0, -1, right), "y": cls(0, 1, up)}[way]

    @classmethod
    def fit(cls, old: Drawing, new: Drawing) -> "Affine | None":
        """Returns the one that takes one drawing to the other; None if there is none, as when one corner has moved."""
        before, after = _list_anchors(old), _list_anchors(new)
        if len(before) != len(after):
            return None
        terms = np.column_stack([before, before.conj(), np.ones(len(before))])
        factors = np.linalg.lstsq(terms, after)[0]
        return cls(*factors.tolist()) if np.abs(terms @ factors - after).max() <= 100 * START else None

    @property
    def is_rigid(self) -> bool:
        return abs(abs(self.turn) - 1) + abs(self.flip) <= START

    def move(self, point: Sequence[float]) -> Point:
        at = self.turn * complex(*point[:2]) + self.flip * complex(point[0], -point[1]) + self.shift
        return round(at.real, PLACES) + 0.0, round(at.imag, PLACES) + 0.0

    def rotate(self, degrees: float) -> float:
        way = cmath.rect(1, math.radians(degrees))
        return round(math.degrees(cmath.phase(self.turn * way + self.flip * way.conjugate())), 4) % 360

    def carry(self, model: Model) -> Model:
        """Returns the model moved and turned with it."""
        return model.moved_to(self.move(model.at), None if model.facing is None else self.rotate(model.facing))


def _list_anchors(drawing: Drawing) -> Any:
    """Returns points that go wherever it goes, at least three of which are not in a row."""
    ring: Floats = drawing.rings[0]
    points = ring @ np.array([1, 1j])
    if drawing.form == "circle":
        return points[0] + np.array([0, 1, 1j]) * drawing.width
    if drawing.form == "oval":  # the ends of its axes
        return (points + np.roll(points, 1))[:: len(points) // 4] / 2
    return np.append(points, points[0] + 1j * (points[-1] - points[0])) if is_flat(ring) else points


class Carried(NamedTuple):
    """The ids of what goes wherever a piece goes, and whether that is itself a house."""

    pieces: list[str]
    models: list[str]
    objectives: list[str]
    is_a_house: bool


def find_carried(scenario: Scenario, name: str) -> Carried:
    """Returns the pieces that stand on this one; and of any house among them, its floors, ladders and people."""
    table, forms, names = scenario.table, scenario.get_entries("terrain"), [name]
    houses: list[tuple[Piece, BaseGeometry]] = []
    for each in names:  # which grows
        if (piece := table.terrain.get(each)) is None:
            continue
        supports = {it: table.terrain.get(form.stands_on) for it, form in forms.items()}
        rests = (it for it, under in supports.items() if under and under.entry == each)
        found, ground = list(rests), _fill_outline(scenario, piece)
        if piece.kind == "building" or list_levels(scenario, piece)[1:] or _has_a_roof(table, piece, found, ground):
            houses.append((piece, ground))
            found += [it.id for it in table.terrain.values() if it.id in forms and _belongs_to(it, piece, ground)]
        names += [it for it in dict.fromkeys(found) if it not in names]

    is_a_house = any(it.id == name for it, _ in houses)
    bearers = names if is_a_house else [it.id for it, _ in houses]

    def is_carried(model: Model) -> bool:
        under, spot = table.find_piece_under(model), shapely.Point(model.at)
        is_inside = any(ground.covers(spot) and it.bottom - LENGTH <= model.feet < it.top for it, ground in houses)
        return is_inside or (under is not None and under.entry in bearers)

    objectives = [it.id for it in table.objectives.values() if is_carried(replace(it.marker, feet=it.feet))]
    models = [it.id for it in table.models.values() if is_carried(it)]
    return Carried(names[1:], models, objectives, is_a_house)


def _fill_outline(scenario: Scenario, piece: Piece) -> BaseGeometry:
    """Returns the ground that it covers or encloses."""
    if (drawing := scenario.loaded.drawings.get(piece.id)) is None:
        return outline(piece.shape)
    if drawing.form == "line" and is_closed(drawing.rings[0]):
        return drawing.inside(0) | shapely.make_valid(shapely.Polygon(drawing.rings[0]))
    return drawing.inside(0)


def _lies_in(piece: Piece, ground: BaseGeometry) -> bool:
    own = outline(piece.shape)
    return ground.intersects(own) and (ground & own).area > _MOSTLY * own.area


def _has_a_roof(table: Table, walls: Piece, resting: Sequence[str], ground: BaseGeometry) -> bool:
    floors = (table.terrain[it] for it in resting if it in table.terrain and table.terrain[it].kind == "floor")
    return any(_lies_in(it, ground) and it.shape.area > _MOSTLY * ground.area for it in floors) and walls.is_solid


def _belongs_to(piece: Piece, house: Piece, ground: BaseGeometry) -> bool:
    """Returns whether it is a ladder against the house, or is in it or on it. Ground that it stands on is not."""
    if piece.kind == "ladder":
        return within(piece.shape, house.shape, GAP / 10) or _lies_in(piece, ground)
    return piece.height is not None and piece.bottom >= house.bottom - LENGTH and _lies_in(piece, ground)


def list_levels(scenario: Scenario, walls: Piece) -> list[float]:
    """Returns how far up its walls each of its floors is, the ground included, but for any roof."""
    if walls.storeys and walls.height:
        return [storey * walls.height / walls.storeys for storey in range(walls.storeys)]
    if walls.part_of or not (walls.height and walls.is_solid) or walls.kind == "floor":
        return [0.0]
    near = scenario.table.ground.standing_room.near(walls.shape.bounds, 0)
    floors = [it for it in near if it.kind == "floor" and walls.bottom < it.top < walls.top]
    ground = _fill_outline(scenario, walls) if floors else shapely.Polygon()
    inside = (it for it in floors if _lies_in(it, ground) and it.shape.area > _MOSTLY**2 * ground.area)
    return sorted({0.0, *(round(it.top - walls.bottom, FINE_PLACES) for it in inside)})


def find_surface_under(table: Table, piece: Piece) -> Piece | None:
    """Returns the highest other piece on whose top this one lies, as seen from above."""
    tops = (it for it in table.terrain.values() if it.is_solid and it.top < SKY and it.entry != piece.id)
    own = outline(piece.shape)
    under = (it for it in tops if not it.part_of and outline(it.shape, GAP / 2).covers(own))
    return max(under, key=lambda it: it.top, default=None)


def find_room_beside(table: Table, model: Model) -> Model:
    """Returns it at the nearest of a few spots with room, on its own level if it can be; or else at the first."""
    west, south, east, north = extent([model.footprint])
    across, up = east - west + GAP, north - south + GAP
    shifts = ((x * far * across, y * far * up) for far, (x, y) in product((1, 2, 3), WAYS))
    spots = (model.moved_to((round(model.at[0] + x, 2), round(model.at[1] + y, 2))) for x, y in shifts)
    tried = [table.stand_level_with(it, model.feet) for it in spots]
    legal = [it for it in tried if is_legal(table, it)]
    return min(legal, key=lambda it: abs(it.feet - model.feet) > LENGTH, default=tried[0])


def list_lost_parts(before: Scenario, after: Scenario) -> list[str]:
    """Returns the touched parts of houses that have gone or been numbered anew, while their house has stayed put."""
    if after.loaded_if_any is None or before.terrain_stamp == after.terrain_stamp:
        return []
    old, new = before.table.terrain, after.table.terrain
    parts = (old[name] for it in before.table.models.values() if (name := it.touching or "") in old and "." in name)
    stayed = (it for it in parts if it.entry in new and new[it.entry].shape.bounds == old[it.entry].shape.bounds)
    pairs = ((it, new.get(it.id)) for it in stayed)
    return [was.id for was, now in pairs if not now or (now.shape, now.bottom) != (was.shape, was.bottom)]


def keep_footing(before: Scenario, edited: Edited) -> Edited:
    """Returns the edit, with all that is on a moved piece taken along, and nothing left on what has gone."""
    after = edited.scenario
    if after.loaded_if_any is None:
        return edited
    if before.terrain_stamp != after.terrain_stamp:
        after = _edit_if_any(after, list(_plan_carrying(before, after)))
        after = _edit_if_any(after, list(_plan_releasing(before, after)))
    fallen: list[str] = []
    after = _edit_if_any(after, list(_plan_coming_down(before, after, fallen)))
    notice = f"Nothing holds up {listed(fallen, 4)} now, so {'they have' if fallen[1:] else 'it has'} come down."
    notices = [edited.notice, notice if fallen else None]
    return replace(edited, scenario=after, notice=" ".join(filter(None, notices)) or None)


def _edit_if_any(scenario: Scenario, edits: Sequence[Edit]) -> Scenario:
    return scenario.edit(edits) if edits and scenario.loaded_if_any else scenario


def _plan_carrying(before: Scenario, after: Scenario) -> Iterator[Edit]:
    """Yields the edits that move whatever is on each piece that has been moved or turned, and not reshaped."""
    old, new, forms = before.loaded.drawings, after.loaded.drawings, before.get_entries("terrain")
    changed = [name for name in old if name in new and not np.array_equal(old[name].rings[0], new[name].rings[0])]
    pieces, models, objectives = dict[str, Affine](), dict[str, Model](), dict[str, Point]()
    for name in changed:
        if (motion := Affine.fit(old[name], new[name])) and motion.is_rigid:
            carried = find_carried(before, name)
            pieces |= {it: motion for it in carried.pieces if it not in changed}
            models |= {it: motion.carry(before.table.models[it]) for it in carried.models}
            objectives |= {it: motion.move(before.table.objectives[it].at) for it in carried.objectives}
    for name, motion in pieces.items():
        if forms[name].copy_ not in pieces:  # a copy follows its original
            yield from _plan_move(("terrain", name), forms[name], old[name], motion)
    for name, at in objectives.items():
        yield from (Set(("objectives", name, "at", axis), it) for axis, it in enumerate(at))
    if models:
        table = apply(before.table, Lift(models)).with_models(*models.values())
        yield from ModelEdits(before.loaded.roster, table, 0).edits()


def _plan_move(path: tuple[str, ...], form: Any, drawing: Drawing, motion: Affine) -> Iterator[Edit]:
    """Yields the edits that move every point that a piece is written with."""
    points = {(key, anchor): form[key][anchor] for key, anchor in _ANCHORS if form[key] and form[key][anchor]}
    openings: Mapping[str, Any] = form.openings or {}
    points |= {("openings", name, "at"): it.at for name, it in openings.items() if it.at}  # type: ignore[misc]
    yield from (Set((*path, *keys), motion.move(at)) for keys, at in points.items())
    yield from (Set((*path, key), list(map(motion.move, form[key]))) for key in ("polygon", "line") if form[key])
    if form.holes:
        yield Set((*path, "holes"), [list(map(motion.move, hole)) for hole in form.holes])
    if form.stairs:
        yield Set((*path, "stairs"), motion.move(form.stairs))
    if form.copy_:
        shift = np.add(form.shift or (0, 0), motion.move(drawing.middle)) - drawing.middle
        yield Set((*path, "shift"), shift.round(PLACES).tolist())
    turned = next((((key,), form[key]) for key in ("rect", "oval") if form[key]), ((), form) if form.copy_ else None)
    if turned and motion.rotate(0):
        yield Set((*path, *turned[0], "rotation"), motion.rotate(turned[1].rotation or 0))


_ANCHORS = (("rect", "at"), ("rect", "corner"), ("circle", "at"), ("oval", "at"))


def _plan_releasing(before: Scenario, after: Scenario) -> Iterator[Edit]:
    """Yields the edits by which a piece whose support has gone stays as high as it was."""
    were, ground = before.get_entries("terrain"), after.table.ground
    for name, form in after.get_entries("terrain").items():
        if form.stands_on and name in were and were[name].stands_on == form.stands_on and name in before.table.terrain:
            under, drawing = ground.find_support(form.stands_on), after.loaded.drawings.get(name)
            unbuilt = after.get_entries("terrain").keys() - ground.keys()
            is_pending = under is None and form.stands_on.partition(".")[0] in unbuilt
            is_held = under and under.height and drawing and within(under.shape, drawing.shape(), LENGTH)
            if not (is_pending or is_held):
                yield Remove(("terrain", name, "stands_on"))
                yield Set(("terrain", name, "elevation"), round(before.table.terrain[name].elevation, FINE_PLACES))


def _plan_coming_down(before: Scenario, after: Scenario, fallen: list[str]) -> Iterator[Edit]:
    """Yields the edits that stand each model and objective that has lost its floor on the next surface down.

    Those that end up lower are added to `fallen`.
    """
    table = after.table
    raised: list[Model | Objective] = [*before.table.models.values(), *before.table.objectives.values()]
    for thing in (it for it in raised if it.feet):
        section, was = ("models", thing) if isinstance(thing, Model) else ("objectives", thing.marker)
        old, form = (it.get_entries(section).get(thing.id) for it in (before, after))
        was, path = replace(was, feet=thing.feet), (section, thing.id)
        if old is None or form is None or before.table.find_piece_under(was) is None:
            continue
        has_feet = isinstance(form.at, tuple) and bool(form.at[2:])
        now = was.moved_to(form.at[:2]) if isinstance(form.at, tuple) and form.at != old.at else was
        now = replace(table.models.get(thing.id, now), feet=thing.feet, stands_on=None, elevation=None)
        if has_feet and form.stands_on:
            yield Set((*path, "at"), now.at)
            continue
        if has_feet:
            is_held = form.at[2:] != tuple(old.at)[2:] or table.find_piece_under(now)
        else:
            support = table.ground.find_support(form.stands_on)
            is_held = not form.stands_on or form.stands_on != old.stands_on or (support and is_under(support, now))
        if not is_held:
            lower = [feet for feet, _ in table.list_floors_under(now) if feet <= thing.feet + LENGTH]
            landed = table.stand(now, max(lower, default=None))
            if section == "models" and not is_legal(table, landed):
                landed = find_room_beside(table, landed)
            table = table.with_models(landed) if section == "models" else table
            if has_feet or landed.at != now.at:
                yield from plan_keys(path, {"at": landed.at, "touching": None})
            yield from plan_keys(path, {"stands_on": landed.stands_on})
            fallen += [thing.id] if landed.feet < thing.feet - LENGTH else []
