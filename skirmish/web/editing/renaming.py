"""Giving a model, a piece, an attack or a profile another id, wherever the text names it."""

from collections.abc import Iterator
from typing import Literal

from skirmish.document.notation import inline
from skirmish.document.spelling import as_id, as_word
from skirmish.document.tree import Mapping, Node, Scalar, Sequence
from skirmish.loading.table.rewriting import is_json
from skirmish.loading.table.values import COMPASS
from skirmish.problems import SkirmishError
from skirmish.scenario import Scenario
from skirmish.web.editing.change import ChangeToOne, Edited
from skirmish.web.editing.models import family
from skirmish.web.editing.pieces import with_own_wall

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
        if (
            self.section == "things"
            and old in scenario.get_entries("terrain")
            and scenario.get_entries("terrain")[old].copy_
        ):
            names |= {it: new + it.removeprefix(old) for it in family(scenario, old) if it.startswith(f"{old}.")}
        if self.section == "things" and (wall := scenario.table.terrain.get(old)) and wall.part_of:
            copies = family(scenario, wall.part_of) & scenario.get_entries("terrain").keys() - {wall.part_of}
            own = [it.removeprefix(f"{wall.part_of}.") for it in (old, new)]
            names |= {f"{copy}.{own[0]}": f"{copy}.{own[1]}" for copy in copies}
        text = scenario.text
        mentions = {node.start: node for node in _mentions(scenario.loaded.root, "", self.section, is_root=True)}
        for _, node in sorted(mentions.items(), reverse=True):
            if (name := names.get(as_id(node.text))) and not text.startswith(("&", "*"), node.start):
                text = text[: node.start] + inline(name, is_json(scenario.loaded)) + text[node.end :]
        _check(scenario, renamed := Scenario(text), new)
        return Edited(renamed, new)

    def describe(self, before: Scenario, edited: Edited) -> str:
        return f"renamed {self.id} as {edited.made}"


def _mentions(node: Node, key: str, section: str, *, is_root: bool = False) -> Iterator[Scalar]:
    if isinstance(node, Scalar):
        is_direction = key == "facing" and (as_word(node.text) in COMPASS or not node.text[:1].isalpha())
        if key in _NAMING[section] and not is_direction:
            yield node
    elif isinstance(node, Sequence) and key not in ("from", "to", "route"):  # those would be points
        for item in node.items:
            yield from _mentions(item, key, section)
    elif isinstance(node, Mapping):
        for label, value in node.entries():
            if is_root and (as_word(label.text) == "zones") != (section == "zones"):
                continue  # a zone's ids are its own, and so is what its `copy` names
            if key in _BY_ID[section]:
                yield label
            yield from _mentions(value, "" if key in _ALL_BY_ID else as_word(label.text), section)


def _check(before: Scenario, after: Scenario, new: str) -> None:
    """A name such as `north` would turn whoever faced it."""
    if len(after.file.errors) > len(before.file.errors):
        raise SkirmishError(f"it cannot be called '{new}' here: {after.file.errors[0].message}")
    if [it.facing for it in before.table.models.values()] != [it.facing for it in after.table.models.values()]:
        raise SkirmishError(f"'{new}' would be read as a direction by the models that face it; choose another name")
