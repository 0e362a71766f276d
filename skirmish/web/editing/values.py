"""Changes to whatever is at a path in the scenario: a new entry, new values, and a word in a list."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue

from skirmish.errors import SkirmishError
from skirmish.files.yaml_edit import Edit, Remove, Set
from skirmish.files.yaml_merge import Keys
from skirmish.files.yaml_tree import as_word
from skirmish.loading.schema import FOOTING, SHAPE_KEYS
from skirmish.scenario import Scenario
from skirmish.text.figures import listed, point
from skirmish.text.shot import status_name
from skirmish.web.editing.change import Change, ChangeToOne, Edited, make_fresh_id
from skirmish.web.editing.floors import find_surface_under
from skirmish.web.editing.models import drop_starter_values, pin_other_models
from skirmish.web.editing.terrain import OUTLINE_KEYS, hold_openings, preview_pieces, trim_zone
from skirmish.web.messages import Path, Section

# The sections whose entries are by id, and which set of ids each uses.
SECTIONS = {"models": "things", "terrain": "things", "objectives": "things"}
SECTIONS |= {"attacks": "attacks", "profiles": "profiles", "zones": "zones"}
# The keys that change the ground that a model or a piece stands on.
_SHIFTING = frozenset(
    {"at", "base", "hull", "facing", "profile", "touching", "height", "elevation", "stands_on", "storeys", *SHAPE_KEYS}
)


class Add(Change):
    """A new entry in the mapping at `path`, with an id made from `stem`."""

    do: Literal["add"]
    path: Path = Field(min_length=1)
    stem: str
    keys: dict[str, JsonValue]

    def apply(self, scenario: Scenario) -> Edited:
        table, profiles = scenario.table, scenario.get_entries("profiles")
        name = make_fresh_id(self.stem, {*scenario.ids, *table.attacks, *profiles, *table.zones})
        added = _edit_anywhere(scenario, [Set((*self.path, name), self.keys)])
        if self.path == ("zones",):
            return replace(trim_zone(added, name), made=name)
        has_no_footing = "height" in self.keys and self.keys.keys().isdisjoint(FOOTING)
        piece = added.table.terrain.get(name) if has_no_footing else None
        if under := piece and find_surface_under(added.table, piece):  # or it would be buried in that
            raised = added.edit([Set((*self.path, name, "stands_on"), under.id)])
            return Edited(raised, name, f"It stands on {under.id}.")
        return Edited(added, name)

    def list_subjects(self, before: Scenario, edited: Edited) -> list[Keys]:
        return [_normalise_path((*self.path, edited.made or ""))]


class SetValues(Change):
    """Each value goes at its own path under `path`. None takes the key out."""

    do: Literal["set"]
    path: Path
    values: list[tuple[Annotated[Path, Field(min_length=1)], JsonValue]]

    def apply(self, scenario: Scenario) -> Edited:
        self._check_is_there(scenario)
        profile, keys = self._get_id_in("profiles"), [path[0] for path, it in self.values if it is not None]
        dropped, notice = drop_starter_values(scenario, profile, keys) if profile else ([], None)
        edited = _edit_anywhere(scenario, [*self._pin_others(scenario), *self._plan_edits(scenario), *dropped])
        return trim_zone(edited, zone) if (zone := self._get_id_in("zones")) else Edited(edited, notice=notice)

    def preview(self, scenario: Scenario) -> Scenario | None:
        name = self._get_id_in("terrain")
        is_shifted = _SHIFTING.intersection(path[0] for path, _ in self.values)  # or nobody loses contact with it
        if name is None or name not in scenario.get_entries("terrain") or not is_shifted:
            return None
        return preview_pieces(scenario, name, self._plan_edits(scenario))

    def list_subjects(self, before: Scenario, edited: Edited) -> list[Keys]:
        paths = [self.path] if self.path[1:] else [(*self.path, *path)[:2] for path, _ in self.values]
        return list(dict.fromkeys(map(_normalise_path, paths)))

    def describe(self, before: Scenario, edited: Edited) -> str:
        after = edited.scenario
        owner = str(self.path[-1]) if self.path[1:] else ""
        keys = list(dict.fromkeys(str(path[0] if owner else path[-1]) for path, _ in self.values))
        if self.path[:1] == ("terrain",) and len(self.path) == 2 and set(keys) <= set(SHAPE_KEYS):
            old, new = (scenario.table.terrain.get(owner) for scenario in (before, after))
            is_alike = old and new and math.isclose(old.shape.area, new.shape.area, rel_tol=1e-4)
            return f"{'moved' if is_alike else 'reshaped'} {owner}"
        if self.path[:1] == ("zones",) and set(keys) <= set(SHAPE_KEYS):
            return f"moved or reshaped {owner}"
        if "at" in keys and self.path[:1] == ("objectives",) and owner in after.table.objectives:
            return f"moved {owner} to {point(after.table.objectives[owner].at)}"
        if "at" in keys and self.path[:1] == ("models",) and owner in after.table.models:
            return f"placed {owner} at {point(after.table.models[owner].at)}"
        whose = f"{owner}'s" if owner else "the board's" if self.path == ("board",) else "the"
        what = f"{whose} {listed([key.replace('_', ' ') for key in keys])}"
        value = self.values[0][1] if len(self.values) == 1 else {}
        if isinstance(value, list) and all(isinstance(it, str) for it in value):
            value = listed([str(it).replace("_", " ") for it in value]) or "none"
        if isinstance(value, bool):
            value = "yes" if value else "no"
        if value is None:
            return f"cleared {what}"
        return f"changed {what}" if isinstance(value, dict | list) else f"set {what} to {value}"

    def follow_renaming(self, section: Section, old: str, new: str) -> Self:
        if not self.path or SECTIONS.get(str(self.path[0])) != section:
            return self
        path = tuple(new if depth in (1, 3) and it == old else it for depth, it in enumerate(self.path))
        return self.model_copy(update={"path": path})

    def _get_id_in(self, *sections: str) -> str | None:
        """Returns the id of the entry that it changes, if that is in one of these sections."""
        return str(self.path[1]) if len(self.path) == 2 and self.path[0] in sections else None

    def _check_is_there(self, scenario: Scenario) -> None:
        """Raises SkirmishError for what another player has deleted, or setting a key would make half of it again."""
        path = tuple(map(str, self.path))
        if path[1:] and path[0] in SECTIONS:
            scenario.get_typed_keys(path[0], path[1])
        if path[2:3] == ("openings",) and path[3:] and path[3] not in scenario.ids:
            raise SkirmishError(f"there is no window or door '{path[3]}'")

    def _pin_others(self, scenario: Scenario) -> Iterable[Edit]:
        """Returns the edits that leave the other models where they stand."""
        keys = _SHIFTING.intersection(path[0] for path, _ in self.values)
        if (name := self._get_id_in("models", "terrain")) is not None:
            model = scenario.table.models.get(name)
            only_turns = model and model.turns_on_the_spot and keys == {"facing"}
            return pin_other_models(scenario, name) if keys and not only_turns else ()
        if keys and (profile := self._get_id_in("profiles")) is not None:
            return pin_other_models(scenario, *_list_users(scenario, profile))
        return ()

    def _plan_edits(self, scenario: Scenario) -> list[Edit]:
        """Returns its own edits, and those that hold a wall's openings in place unless it says where they go."""
        edits = [Remove((*self.path, *at)) if it is None else Set((*self.path, *at), it) for at, it in self.values]
        keys, wall = {path[0] for path, _ in self.values}, self._get_id_in("terrain")
        if wall is not None and keys.intersection(OUTLINE_KEYS) and "openings" not in keys:
            return [*edits, *hold_openings(scenario, wall, edits)]
        return [*edits, *self._plan_facings(scenario)]

    def _plan_facings(self, scenario: Scenario) -> Iterable[Edit]:
        """Returns the edits that turn east each model that has no facing, if it is to have a base that needs one."""
        sizes = {path[0]: value for path, value in self.values}
        needs_facing = sizes.get("hull") or re.search("[x×]|square|rect", str(sizes.get("base")).lower())
        if "facing" in sizes or not needs_facing:
            return ()
        listings, name = scenario.loaded.roster.listings, self._get_id_in("models", "profiles")
        own = _list_users(scenario, name) if self.path[0] == "profiles" else listings.keys() & {name}
        return [Set(("models", it, "facing"), 0) for it in own if "facing" not in listings[it].values]


class Tick(ChangeToOne):
    """One word goes into a list or out of it, whatever else is there by then."""

    do: Literal["tick"]
    section: Literal["things", "profiles"] = "things"
    key: Literal["statuses", "attacks"]
    word: str
    on: bool

    def apply(self, scenario: Scenario) -> Edited:
        section = "profiles" if self.section == "profiles" else "models"
        scenario.get_typed_keys(section, self.id)  # says so if there is none
        holder = scenario.get_entries(section)[self.id] if section == "profiles" else scenario.table.model(self.id)
        others = [word for word in getattr(holder, self.key) or () if word != self.word]
        dropped, notice = drop_starter_values(scenario, self.id, [self.key]) if section == "profiles" else ([], None)
        words = [*others, self.word] if self.on else others
        return Edited(scenario.edit([Set((section, self.id, self.key), words), *dropped]), notice=notice)

    def describe(self, before: Scenario, edited: Edited) -> str:
        if self.key == "statuses":
            return f"marked {self.id} as {'' if self.on else 'no longer '}{status_name(self.word)}"
        return f"gave {self.id} {self.word}" if self.on else f"took {self.word} from {self.id}"


def _normalise_path(path: Path) -> Keys:
    """Returns it with each key as a bare word, and each id as it is."""
    return tuple(str(it) if depth % 2 and path[0] in SECTIONS else as_word(str(it)) for depth, it in enumerate(path))


def _edit_anywhere(scenario: Scenario, edits: Iterable[Edit]) -> Scenario:
    """Returns the next scenario, by edits whose paths come from the page and so may lead nowhere."""
    try:
        return scenario.edit(edits)
    except (IndexError, TypeError, ValueError):
        raise SkirmishError("that change does not fit the scenario's text; make it under Text") from None


def _list_users(scenario: Scenario, profile: str | None) -> list[str]:
    return [name for name, it in scenario.loaded.roster.listings.items() if it.values.get("profile") == profile]
