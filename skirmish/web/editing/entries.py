"""Copying, deleting and renaming anything, with all else left as it stands."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Literal

import shapely

from skirmish.errors import SkirmishError
from skirmish.files.schema import dump_form
from skirmish.files.yaml_edit import Edit, Remove, Set, inline
from skirmish.files.yaml_merge import Keys
from skirmish.files.yaml_tree import MappingNode, Node, Scalar, SequenceNode, as_id, as_word
from skirmish.geometry.shapes import Point, extent
from skirmish.loading.rewriting import is_json
from skirmish.loading.values import COMPASS
from skirmish.scenario import Scenario
from skirmish.tabletop.model import Model
from skirmish.tabletop.placement import is_legal
from skirmish.tabletop.position import Table
from skirmish.web.editing.cases import set_aside_spoilt
from skirmish.web.editing.change import FINE_PLACES, ChangeToOne, Edited, make_next_id
from skirmish.web.editing.models import find_family, pin_other_models, plan_profile_deletion
from skirmish.web.editing.terrain import (
    add_opening,
    copy_objective,
    copy_zone,
    plan_zone_deletion,
    spell_out_copies,
    with_own_shape,
    with_own_wall,
)
from skirmish.web.messages import Mirror

# Copies and mirror images of models and pieces; and giving a copy a shape of its own.

_GAP = 0.5  # inches between a thing and its copy
_WAYS = [(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)]


class Copy(ChangeToOne):
    do: Literal["copy"]
    mirror: Mirror | None = None

    def apply(self, scenario: Scenario) -> Edited:
        if self.section in ("attacks", "profiles"):
            name = make_next_id(self.id, scenario.get_entries(self.section))
            return Edited(
                scenario.edit([Set((self.section, name), scenario.get_typed_keys(self.section, self.id))]), name
            )
        if self.mirror and scenario.table.board is None:
            raise SkirmishError("a mirror works through the board's centre; give the board a size under Table")
        if self.section == "zones":
            return copy_zone(scenario, self.id, self.mirror)
        if self.id in scenario.table.objectives:
            return copy_objective(scenario, self.id, self.mirror)
        if self.id in scenario.table.models:
            return _copy_model(scenario, scenario.table.models[self.id], self.mirror)
        if self.id in scenario.get_entries("terrain"):
            return _copy_piece(scenario, self.id, self.mirror)
        opening = scenario.table.thing(self.id)
        wall = getattr(opening, "part_of", "")
        if self.mirror:
            raise SkirmishError(f"'{self.id}' is part of '{wall}'; mirror that")
        scenario = with_own_shape(scenario, wall)
        keys = dump_form(scenario.get_entries("terrain")[wall].openings)[self.id]
        return add_opening(scenario, wall, make_next_id(self.id, scenario.ids), keys)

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


def _copy_model(scenario: Scenario, model: Model, mirror: Mirror | None) -> Edited:
    name, table = make_next_id(model.id, scenario.ids), scenario.table
    typed = scenario.get_typed_keys("models", model.id)
    keys = {key: it for key, it in typed.items() if key not in ("touching", "stands_on")}
    at, facing = _mirror_model(table, model, mirror) if mirror else (_find_room_beside(table, model), model.facing)
    keys["at"] = [round(part, FINE_PLACES) for part in at]
    if facing is not None and (mirror or model.faces):
        keys["facing"] = round(facing % 360, 6)
    return Edited(scenario.edit([Set(("models", name), keys)]), name)


def _mirror_model(table: Table, model: Model, mirror: Mirror) -> tuple[Point, float | None]:
    assert table.board
    (x, y), facing = model.at, model.facing
    if mirror != "y":
        x, facing = table.board.width - x, None if facing is None else 180 - facing
    if mirror != "x":
        y, facing = table.board.depth - y, None if facing is None else -facing
    return (x, y), facing


def _find_room_beside(table: Table, model: Model) -> Point:
    """Returns the nearest of a few spots where there is room, or else the first of them."""
    west, south, east, north = extent([model.footprint])
    across, up = east - west + _GAP, north - south + _GAP
    spots = [
        (round(model.at[0] + x * far * across, 2), round(model.at[1] + y * far * up, 2))
        for far, (x, y) in product((1, 2, 3), _WAYS)
    ]
    twin = Model("", model.footprint, model.body, height=model.height, elevation=model.elevation)
    return next((at for at in spots if is_legal(table, table.stand(twin.moved_to(at)))), spots[0])


def _copy_piece(scenario: Scenario, original: str, mirror: Mirror | None) -> Edited:
    """Returns the table with a copy. A mirror image follows its original, for fairness; a plain copy is free."""
    name = make_next_id(original, scenario.ids)
    if mirror:
        notice = f"{name} mirrors {original}, and follows it when that changes."
        return Edited(scenario.edit([Set(("terrain", name), {"copy": original, "mirror": mirror})]), name, notice)
    copied = scenario.edit(
        [Set(("terrain", name), {"copy": original, "shift": _find_clear_shift(scenario.table, original)})]
    )
    return Edited(with_own_shape(copied, name), name)


def _find_clear_shift(table: Table, name: str) -> Point:
    """Returns the shift that keeps the piece's copy on the board, over the fewest models and other pieces."""
    west, south, east, north = extent([it.shape for it in table.terrain.values() if name in (it.id, it.part_of)])

    def measure_crowding(by: Point) -> list[int]:
        box = shapely.box(west + by[0], south + by[1], east + by[0], north + by[1])
        is_off = table.board is not None and not shapely.box(*table.extent()).covers(box)
        groups = table.in_play, table.terrain.values()
        return [is_off, *(sum(box.distance(it.shape.core) <= it.shape.radius for it in group) for group in groups)]

    shifts = [(round(x * (east - west + _GAP), 2), round(y * (north - south + _GAP), 2)) for x, y in _WAYS]
    return min(shifts, key=measure_crowding)


# Taking anything away, and leaving all else as it stands.


class Delete(ChangeToOne):
    do: Literal["delete"]

    def apply(self, scenario: Scenario) -> Edited:
        scenario = with_own_wall(scenario, self.id) if self.section == "things" else scenario
        plans = {
            "things": _plan_thing_deletion,
            "attacks": _plan_attack_deletion,
            "profiles": plan_profile_deletion,
            "zones": plan_zone_deletion,
        }
        return set_aside_spoilt(scenario, scenario.edit(plans[self.section](scenario, self.id)))

    def describe(self, before: Scenario, edited: Edited) -> str:
        return f"deleted {self.id}"


def _plan_thing_deletion(scenario: Scenario, name: str) -> Iterable[Edit]:
    copies = [other for other, form in scenario.get_entries("terrain").items() if form.copy_ == name]
    return [
        *pin_other_models(scenario, name, going=True),
        *spell_out_copies(scenario, copies),
        *_release_supported(scenario, name),
        Remove(_locate_entry(scenario, name)),
    ]


def _plan_attack_deletion(scenario: Scenario, name: str) -> Iterable[Edit]:
    """Returns the edits that delete an attack. The models and profiles that had it lose it."""
    if name not in scenario.table.attacks:
        raise SkirmishError(f"there is no attack '{name}' to delete")
    edits: list[Edit] = [
        Set((holders, holder, "attacks"), [other for other in form.attacks if other != name])
        for holders in ("profiles", "models")
        for holder, form in scenario.get_entries(holders).items()
        if name in (form.attacks or ())
    ]
    return [*edits, Remove(("attacks", name))]


def _locate_entry(scenario: Scenario, name: str) -> tuple[str, ...]:
    if name in scenario.loaded.roster.listings:
        return "models", name
    if name in scenario.table.objectives:
        return "objectives", name
    if name in scenario.get_entries("terrain"):
        return "terrain", name
    for wall, form in scenario.get_entries("terrain").items():
        if name in (form.openings or ()):
            return "terrain", wall, "openings", name
    raise SkirmishError(f"'{name}' has no entry of its own to delete")


def _release_supported(scenario: Scenario, name: str) -> Iterator[Edit]:
    """Yields the edits by which the pieces that stood on it stay as high as they are, and objectives come down."""
    objectives = scenario.get_entries("objectives").items()
    yield from (Remove(("objectives", other, "stands_on")) for other, form in objectives if form.stands_on == name)
    for other, form in scenario.get_entries("terrain").items():
        if form.stands_on == name and other in scenario.table.terrain:
            yield Remove(("terrain", other, "stands_on"))
            yield Set(("terrain", other, "elevation"), round(scenario.table.terrain[other].elevation, FINE_PLACES))


# Giving a model, a piece, an attack or a profile another id, wherever the text names it.

# The keys whose mappings are by id, and the keys whose values are ids.
_BY_ID = {
    "things": {"models", "terrain", "objectives", "openings", "doors", "place"}
    | {"after", "chances", "chancesout", "chancesifallowed", "crosses"},
    "attacks": {"attacks"},
    "profiles": {"profiles"},
    "zones": {"zones"},
}
_NAMING = {
    "things": {"facing", "touching", "from", "to", "route", "model", "copy", "standson"}
    | {"target", "blockedby", "coverfrom", "targets", "hits"},
    "attacks": {"attack", "attacks"},
    "profiles": {"profile"},
    "zones": {"copy"},
}
_ALL_BY_ID = set[str]().union(*_BY_ID.values())


class Rename(ChangeToOne):
    do: Literal["rename"]
    to: str

    def apply(self, scenario: Scenario) -> Edited:
        scenario = with_own_wall(scenario, self.id) if self.section == "things" else scenario
        old, new = self.id, as_id(self.to)
        if not new:
            raise SkirmishError("a name cannot be empty")
        if new != old and new in (scenario.ids if self.section == "things" else scenario.get_entries(self.section)):
            raise SkirmishError(f"something else is called '{new}'; choose another name")
        names = {old: new}
        pieces = scenario.get_entries("terrain")
        if self.section == "things" and old in pieces and pieces[old].copy_:
            names |= {it: new + it.removeprefix(old) for it in find_family(scenario, old) if it.startswith(f"{old}.")}
        if self.section == "things" and (wall := scenario.table.terrain.get(old)) and wall.part_of:
            copies = find_family(scenario, wall.part_of) & pieces.keys() - {wall.part_of}
            own = [it.removeprefix(f"{wall.part_of}.") for it in (old, new)]
            names |= {f"{copy}.{own[0]}": f"{copy}.{own[1]}" for copy in copies}
        text = scenario.text
        mentions = {node.start: node for node in _find_mentions(scenario.loaded.root, "", self.section, is_root=True)}
        for _, node in sorted(mentions.items(), reverse=True):
            if (name := names.get(as_id(node.text))) and not text.startswith(("&", "*"), node.start):
                text = text[: node.start] + inline(name, is_json(scenario.loaded)) + text[node.end :]
        _check_renaming(scenario, renamed := Scenario(text), new)
        return Edited(renamed, new)

    def describe(self, before: Scenario, edited: Edited) -> str:
        return f"renamed {self.id} as {edited.made}"


def _find_mentions(node: Node, key: str, section: str, *, is_root: bool = False) -> Iterator[Scalar]:
    if isinstance(node, Scalar):
        is_direction = key == "facing" and (as_word(node.text) in COMPASS or not node.text[:1].isalpha())
        if key in _NAMING[section] and not is_direction:
            yield node
    elif isinstance(node, SequenceNode) and key not in ("from", "to", "route"):  # those would be points
        for item in node.items:
            yield from _find_mentions(item, key, section)
    elif isinstance(node, MappingNode):
        for label, value in node.entries():
            if is_root and (as_word(label.text) == "zones") != (section == "zones"):
                continue  # a zone's ids are its own, and so is what its `copy` names
            if key in _BY_ID[section]:
                yield label
            yield from _find_mentions(value, "" if key in _ALL_BY_ID else as_word(label.text), section)


def _check_renaming(before: Scenario, after: Scenario, new: str) -> None:
    """Refuses a new id that spoils the text, such as `north`, which would turn whoever faced it."""
    if len(after.file.errors) > len(before.file.errors):
        raise SkirmishError(f"it cannot be called '{new}' here: {after.file.errors[0].message}")
    if [it.facing for it in before.table.models.values()] != [it.facing for it in after.table.models.values()]:
        raise SkirmishError(f"'{new}' would be read as a direction by the models that face it; choose another name")
