"""What every change from a page has in common: making it, what it is about, and what the log calls it."""

import re
from collections.abc import Container
from dataclasses import dataclass
from itertools import count
from typing import Self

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
    def apply(self, scenario: Scenario) -> Edited:
        """Returns the scenario with this change in its text. It may be illegal, or have a mistake."""
        raise NotImplementedError

    def preview(self, scenario: Scenario) -> Scenario | None:
        """Returns what `apply` would show, without the text; or None if only the loader can say."""
        return None

    def list_subjects(self, before: Scenario, edited: Edited) -> list[Keys]:
        """Returns where in the text the things are that it is about. By default, that is what it made."""
        return [locate_thing(edited.made, before, edited.scenario)] if edited.made else []

    def describe(self, before: Scenario, edited: Edited) -> str:
        """Returns the words that follow the player's name in the log."""
        raise NotImplementedError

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


def locate_thing(name: str, *scenarios: Scenario) -> Keys:
    """Returns where in the text a model, a piece, an opening or an objective is, by the first scenario that has it."""
    for scenario in scenarios:
        if (piece := scenario.table.terrain.get(name)) and piece.part_of:
            wall, listed = ("terrain", piece.part_of), scenario.get_entries("terrain")[piece.part_of].openings
            return (*wall, "openings", name) if name in (listed or ()) else wall
        if name in scenario.table.models:
            return "models", name
        if name in scenario.table.objectives:
            return "objectives", name
    return "terrain", name


def make_fresh_id(stem: str, taken: Container[str]) -> str:
    return next(name for number in count(1) if (name := f"{stem}-{number}") not in taken)


def make_next_id(original: str, taken: Container[str]) -> str:
    """Returns an id for a copy: `guard-2` after `guard` or `guard-1`."""
    stem = re.sub(r"-\d+$", "", original)
    return next(name for number in count(2) if (name := f"{stem}-{number}") not in taken)
