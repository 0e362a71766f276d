"""Copies and mirror images of models and pieces; and giving a copy a shape of its own."""

from itertools import product
from typing import Literal

import shapely

from skirmish.document.merging import Keys
from skirmish.document.splice import Set
from skirmish.geometry.shapes import Point, extent
from skirmish.loading.sections import plain
from skirmish.problems import SkirmishError
from skirmish.scenario import Scenario
from skirmish.table.placement import is_legal
from skirmish.table.position import Table
from skirmish.table.things import Model
from skirmish.web.editing.change import ChangeToOne, Edited, next_id
from skirmish.web.editing.openings import with_opening
from skirmish.web.editing.pieces import with_own_shape
from skirmish.web.editing.plans import copied_objective, copied_zone
from skirmish.web.messages import Mirror

_PLACES = 9
_GAP = 0.5  # inches between a thing and its copy
_WAYS = [(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)]


class Copy(ChangeToOne):
    do: Literal["copy"]
    mirror: Mirror | None = None

    def apply(self, scenario: Scenario) -> Edited:
        if self.section in ("attacks", "profiles"):
            name = next_id(self.id, scenario.get_entries(self.section))
            return Edited(
                scenario.edit([Set((self.section, name), scenario.get_typed_keys(self.section, self.id))]), name
            )
        if self.mirror and scenario.table.board is None:
            raise SkirmishError("a mirror works through the board's centre; give the board a size under Table")
        if self.section == "zones":
            return copied_zone(scenario, self.id, self.mirror)
        if self.id in scenario.table.objectives:
            return copied_objective(scenario, self.id, self.mirror)
        if self.id in scenario.table.models:
            return _model(scenario, scenario.table.models[self.id], self.mirror)
        if self.id in scenario.get_entries("terrain"):
            return _piece(scenario, self.id, self.mirror)
        opening = scenario.table.thing(self.id)
        wall = getattr(opening, "part_of", "")
        if self.mirror:
            raise SkirmishError(f"'{self.id}' is part of '{wall}'; mirror that")
        scenario = with_own_shape(scenario, wall)
        keys = plain(scenario.get_entries("terrain")[wall].openings)[self.id]
        return with_opening(scenario, wall, next_id(self.id, scenario.ids), keys)

    def list_subjects(self, before: Scenario, edited: Edited) -> list[Keys]:
        return [self.locate(edited.made or "", before, edited.scenario)]

    def describe(self, before: Scenario, edited: Edited) -> str:
        return f"{'mirrored' if self.mirror else 'copied'} {self.id} as {edited.made}"


class OwnShape(ChangeToOne):
    """A piece that is a copy gets a shape of its own."""

    do: Literal["own_shape"]

    def apply(self, scenario: Scenario) -> Edited:
        return Edited(with_own_shape(scenario, self.id))

    def describe(self, before: Scenario, edited: Edited) -> str:
        return f"gave {self.id} a shape of its own"


def _model(scenario: Scenario, model: Model, mirror: Mirror | None) -> Edited:
    name, table = next_id(model.id, scenario.ids), scenario.table
    keys = {
        key: it
        for key, it in scenario.get_typed_keys("models", model.id).items()
        if key not in ("touching", "stands_on")
    }
    at, facing = _mirrored(table, model, mirror) if mirror else (_beside(table, model), model.facing)
    keys["at"] = [round(part, _PLACES) for part in at]
    if facing is not None and (mirror or model.faces):
        keys["facing"] = round(facing % 360, 6)
    return Edited(scenario.edit([Set(("models", name), keys)]), name)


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


def _piece(scenario: Scenario, original: str, mirror: Mirror | None) -> Edited:
    """A mirror image follows its original, which keeps a table fair. A plain copy is free of it."""
    name = next_id(original, scenario.ids)
    if mirror:
        notice = f"{name} mirrors {original}, and follows it when that changes."
        return Edited(scenario.edit([Set(("terrain", name), {"copy": original, "mirror": mirror})]), name, notice)
    copied = scenario.edit(
        [Set(("terrain", name), {"copy": original, "shift": _clear_shift(scenario.table, original)})]
    )
    return Edited(with_own_shape(copied, name), name)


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
