"""Copying, deleting and renaming anything, with all else left as it stands."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from skirmish.errors import SkirmishError
from skirmish.files.schema import dump_form
from skirmish.files.yaml_edit import Edit, Remove, Set, inline
from skirmish.files.yaml_merge import Keys
from skirmish.files.yaml_tree import MappingNode, Node, Scalar, SequenceNode, as_id, as_word
from skirmish.loading.rewriting import is_json
from skirmish.loading.values import COMPASS
from skirmish.scenario import Scenario
from skirmish.tabletop.model import Model, Objective
from skirmish.text.figures import inches
from skirmish.web.editing import terrain
from skirmish.web.editing.cases import set_aside_spoilt
from skirmish.web.editing.change import FINE_PLACES, ChangeToOne, Edited, find_entry, make_next_id
from skirmish.web.editing.floors import Affine, find_carried, find_room_beside
from skirmish.web.editing.models import find_family, pin_other_models, plan_profile_deletion
from skirmish.web.messages import Mirror

_ASIDE = 2  # inches from an objective to its copy


class Copy(ChangeToOne):
    do: Literal["copy"]
    mirror: Mirror | None = None

    def apply(self, scenario: Scenario) -> Edited:
        if self.section in ("attacks", "profiles"):
            name = make_next_id(self.id, scenario.get_entries(self.section))
            keys = scenario.get_typed_keys(self.section, self.id)
            return Edited(scenario.edit([Set((self.section, name), keys)]), name)
        table = scenario.table
        if self.mirror and table.board is None:
            raise SkirmishError("a mirror works through the board's centre; give the board a size under Table")
        if self.section == "zones":
            return terrain.copy_zone(scenario, self.id, self.mirror)
        if self.id in table.objectives:
            return _copy_objective(scenario, table.objectives[self.id], self.mirror)
        if model := table.models.get(self.id):
            twin = replace(model, id=make_next_id(model.id, scenario.ids), stands_on=None)
            twin = Affine.mirror(table, self.mirror).carry(twin) if self.mirror else find_room_beside(table, twin)
            return Edited(scenario.edit([_plan_model_copy(scenario, model, twin)]), twin.id)
        if self.id in scenario.get_entries("terrain"):
            return _copy_piece(scenario, self.id, self.mirror)
        opening = table.thing(self.id)
        wall = getattr(opening, "entry", "")
        if self.mirror or getattr(opening, "building", None):
            raise SkirmishError(f"'{self.id}' is part of '{wall}'; {'mirror' if self.mirror else 'copy'} that")
        scenario, name = terrain.with_own_wall(scenario, self.id), make_next_id(self.id, scenario.ids)
        keys = dump_form(scenario.get_entries("terrain")[wall].openings)[self.id]
        return Edited(scenario.edit([terrain.plan_opening(scenario, wall, name, keys)]), name)

    def list_subjects(self, before: Scenario, edited: Edited) -> list[Keys]:
        return [self.locate(edited.made or "", before, edited.scenario)]

    def describe(self, before: Scenario, edited: Edited) -> str:
        return f"{'mirrored' if self.mirror else 'copied'} {self.id} as {edited.made}"


class OwnShape(ChangeToOne):
    """A piece that is a copy gets a shape of its own."""

    do: Literal["own_shape"]
    logged_as = "gave {id} a shape of its own"

    def apply(self, scenario: Scenario) -> Edited:
        return Edited(terrain.with_own_shape(scenario, self.id))


def _plan_model_copy(scenario: Scenario, model: Model, twin: Model) -> Edit:
    """Returns the edit that adds a model's copy, which stands on the same level if there is a floor there."""
    typed = scenario.get_typed_keys("models", model.id)
    keys = {key: it for key, it in typed.items() if key not in ("touching", "stands_on")}
    keys["at"] = [round(part, FINE_PLACES) for part in twin.at]
    if twin.facing is not None and (twin.facing != model.facing or model.faces):
        keys["facing"] = round(twin.facing % 360, 6)
    if support := scenario.table.stand_level_with(replace(twin, stands_on=None), model.feet).stands_on:
        keys["stands_on"] = support
    return Set(("models", twin.id), keys)


def _copy_objective(scenario: Scenario, objective: Objective, mirror: Mirror | None) -> Edited:
    table, name = scenario.table, make_next_id(objective.id, scenario.ids)
    aside = _ASIDE if table.board is None or objective.at[0] < table.board.width / 2 else -_ASIDE
    at = (Affine.mirror(table, mirror) if mirror else Affine(1, 0, aside)).move(objective.at)
    support = table.find_piece_under(replace(objective.marker.moved_to(at), feet=objective.feet))
    has_fallen = objective.feet and not support
    notice = f"There is nothing {inches(objective.feet)} up to stand {name} on." if has_fallen else None
    keys = {"at": at, **({"stands_on": support.id} if support else {})}
    return Edited(scenario.edit([Set(("objectives", name), keys)]), name, notice)


def _copy_piece(scenario: Scenario, original: str, mirror: Mirror | None) -> Edited:
    """Returns the table with a copy of it and all on it. A mirror image follows its original; a plain copy is free."""
    carried, table, taken, names = find_carried(scenario, original), scenario.table, scenario.ids, dict[str, str]()
    for name in (original, *carried.pieces, *carried.models):
        taken.add(names.setdefault(name, make_next_id(name, taken)))
    shapes = [it.shape for it in table.terrain.values() if it.entry == original]
    how = {"mirror": mirror} if mirror else {"shift": (shift := terrain.find_clear_shift(table, shapes))}
    motion, edits = Affine.mirror(table, mirror) if mirror else Affine(1, 0, complex(*shift)), []
    for name in (original, *carried.pieces):
        under = table.terrain.get(scenario.get_entries("terrain")[name].stands_on)
        support = under and under.entry in names and under.id.replace(under.entry, names[under.entry], 1)
        rests = {"stands_on": support} if support else {}
        edits.append(Set(("terrain", names[name]), {"copy": name, **how, **rests}))
    copied = scenario.edit(edits)
    if not mirror:
        copied = copied.edit(terrain.spell_out_copies(copied, [names[it] for it in (original, *carried.pieces)]))
    if people := [table.models[it] for it in carried.models if not table.models[it].out_of_action]:
        twins = [_plan_model_copy(copied, it, replace(motion.carry(it), id=names[it.id])) for it in people]
        copied = copied.edit(twins)
    notice = f"{names[original]} mirrors {original}, and follows it when that changes."
    return Edited(copied, names[original], notice if mirror else None)


class Delete(ChangeToOne):
    do: Literal["delete"]
    logged_as = "deleted {id}"

    def apply(self, scenario: Scenario) -> Edited:
        if self.section == "things":
            scenario = terrain.with_own_wall(scenario, self.id)
            edits = _plan_thing_deletion(scenario, self.id)
        elif self.section == "zones":
            edits = terrain.plan_zone_deletion(scenario, self.id)
        elif self.id not in scenario.get_entries(self.section):
            raise SkirmishError(f"there is no {self.section.removesuffix('s')} '{self.id}' to delete")
        elif self.section == "attacks":
            edits = _plan_attack_deletion(scenario, self.id)
        else:
            edits = plan_profile_deletion(scenario, self.id)
        return set_aside_spoilt(scenario, scenario.edit(edits))


def _plan_thing_deletion(scenario: Scenario, name: str) -> Iterable[Edit]:
    """Returns the edits that delete it. A house's floors go with it, but nobody who is in it does."""
    if (entry := find_entry(scenario, name)) is None:
        raise SkirmishError(f"'{name}' has no entry of its own to delete")
    carried = find_carried(scenario, name)
    going = [name, *(carried.pieces if carried.is_a_house else ())]
    copies = [it for it, form in scenario.get_entries("terrain").items() if form.copy_ in going and it not in going]
    kept_as_they_are = [*pin_other_models(scenario, *going, going=True), *terrain.spell_out_copies(scenario, copies)]
    return [*kept_as_they_are, *(Remove(("terrain", it)) for it in going[1:]), Remove(entry)]


def _plan_attack_deletion(scenario: Scenario, name: str) -> Iterator[Edit]:
    """Yields the edits that delete an attack. The models and profiles that had it lose it."""
    for holders in ("profiles", "models"):
        for holder, form in scenario.get_entries(holders).items():
            if name in (form.attacks or ()):
                yield Set((holders, holder, "attacks"), [other for other in form.attacks if other != name])
    yield Remove(("attacks", name))


# Giving a model, a piece, an attack or a profile another id, wherever the text names it.

# The keys whose mappings are by id, and the keys whose values are ids.
_BY_ID = {
    "things": {"models", "terrain", "objectives", "openings", "doors", "place"}
    | {"after", "chances", "chancesout", "chancesifallowed", "crosses", "engaged", "disadvantaged"},
    "attacks": {"attacks"},
    "profiles": {"profiles"},
    "zones": {"zones"},
}
_NAMING = {
    "things": {"facing", "touching", "from", "to", "route", "model", "copy", "standson"}
    | {"target", "id", "blockedby", "coverfrom", "targets", "hits"},
    "attacks": {"attack", "attacks"},
    "profiles": {"profile"},
    "zones": {"copy"},
}
_ALL_BY_ID = set[str]().union(*_BY_ID.values())


class Rename(ChangeToOne):
    do: Literal["rename"]
    to: str
    logged_as = "renamed {id} as {made}"

    def apply(self, scenario: Scenario) -> Edited:
        scenario = terrain.with_own_wall(scenario, self.id) if self.section == "things" else scenario
        old, new = self.id, as_id(self.to)
        if not new:
            raise SkirmishError("a name cannot be empty")
        if new != old and new in (scenario.ids if self.section == "things" else scenario.get_entries(self.section)):
            raise SkirmishError(f"something else is called '{new}'; choose another name")
        names = {old: new}
        pieces = scenario.get_entries("terrain")
        if self.section == "things" and old in pieces:
            unlisted = find_family(scenario, old) - {*pieces, *(pieces[old].openings or ())}
            names |= {it: new + it.removeprefix(old) for it in unlisted if it.startswith(f"{old}.")}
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
