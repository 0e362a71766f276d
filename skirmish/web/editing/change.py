"""What every change from a page has in common: making it, what it is about, and what the log calls it."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass
from itertools import count
from typing import ClassVar, Self

from skirmish.files.yaml_edit import Edit, Remove, Set
from skirmish.files.yaml_merge import Keys
from skirmish.scenario import Scenario
from skirmish.web.messages import Message, Section

FINE_PLACES = 9  # decimal places of a length that is written only to keep something just where it is


@dataclass(frozen=True)
class Edited:
    """`made` is the id of anything new or renamed. `notice` tells the players of whatever else had to change."""

    scenario: Scenario
    made: str | None = None
    notice: str | None = None


class Change(Message):
    logged_as: ClassVar[str] = "added {made}"  # with its own fields, and the id of what it made

    def apply(self, scenario: Scenario) -> Edited:
        """Returns the scenario with this change in its text. It may be illegal, or have a mistake."""
        raise NotImplementedError

    def preview(self, scenario: Scenario) -> Scenario | None:
        """Returns what `apply` would show of a legal table, without the text; or None if only the loader can say."""
        return None

    def list_subjects(self, before: Scenario, edited: Edited) -> list[Keys]:
        """Returns where in the text the things are that it is about. By default, that is what it made."""
        return [locate_thing(edited.made, before, edited.scenario)] if edited.made else []

    def describe(self, before: Scenario, edited: Edited) -> str:
        """Returns the words that follow the player's name in the log."""
        return self.logged_as.format(made=edited.made, **vars(self))

    def follow_renaming(self, section: Section, old: str, new: str) -> Self:
        """Returns it as it would be had its page heard of the renaming."""
        return self


class ChangeToOne(Change):
    """A change to the entry with this id."""

    section: Section = "things"
    id: str

    def list_subjects(self, before: Scenario, edited: Edited) -> list[Keys]:
        return [self.locate(name, before, edited.scenario) for name in (self.id, edited.made) if name]

    def locate(self, name: str, *scenarios: Scenario) -> Keys:
        """Returns where in the text the entry of that name is, in this change's section."""
        return locate_thing(name, *scenarios) if self.section == "things" else (self.section, name)

    def follow_renaming(self, section: Section, old: str, new: str) -> Self:
        return self.model_copy(update={"id": new}) if (self.section, self.id) == (section, old) else self


def find_entry(scenario: Scenario, name: str) -> Keys | None:
    """Returns where in the text a model, a piece, an opening or an objective is, if it has an entry of its own."""
    for section in ("models", "objectives", "terrain"):
        if name in scenario.get_entries(section):
            return section, name
    walls = (wall for wall, form in scenario.get_entries("terrain").items() if name in (form.openings or ()))
    return next((("terrain", wall, "openings", name) for wall in walls), None)


def locate_thing(name: str, *scenarios: Scenario) -> Keys:
    """Returns where its entry is, or else that of its wall, by the first scenario that has it."""
    for scenario in scenarios:
        wall = getattr(scenario.table.terrain.get(name), "part_of", None)
        if keys := find_entry(scenario, name) or (wall and ("terrain", wall)):
            return keys
    return "terrain", name


def plan_keys(entry: Keys, keys: Mapping[str, object]) -> list[Edit]:
    """Returns the edits that give the entry these keys, in order. None takes a key out."""
    return [Remove((*entry, key)) if value is None else Set((*entry, key), value) for key, value in keys.items()]


def make_fresh_id(stem: str, taken: Container[str], first: int = 1) -> str:
    return next(name for number in count(first) if (name := f"{stem}-{number}") not in taken)


def make_next_id(original: str, taken: Container[str]) -> str:
    """Returns an id for a copy: `guard-2` after `guard` or `guard-1`."""
    return make_fresh_id(re.sub(r"-\d+$", "", original), taken, first=2)
