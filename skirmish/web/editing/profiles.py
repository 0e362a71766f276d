"""Making a profile from a model, giving a model one, and taking one away."""

from collections.abc import Iterator
from typing import Literal

from skirmish.document.splice import Edit, Remove, Set
from skirmish.loading.table.roster import DISPLACES
from skirmish.problems import SkirmishError
from skirmish.scenario import Scenario
from skirmish.web.editing.change import ChangeToOne, Edited, fresh_id
from skirmish.web.editing.models import standing_still

# What a model is, as against whose it is, where it stands and what has befallen it.
_NUMBERS = ("base", "hull", "body", "arc", "defence", "health", "attacks", "height", "cover", "move")
_ITS_OWN = ("side", "facing", "statuses", "elevation")


class MakeProfile(ChangeToOne):
    """The model's numbers move into a new profile, and it stays as it is."""

    do: Literal["make_profile"]

    def apply(self, scenario: Scenario) -> Edited:
        model, name = self.id, fresh_id("profile", scenario.get_entries("profiles"))
        keys = _inherited(scenario, model) | scenario.get_typed_keys("models", model)
        edits: list[Edit] = [Set(("profiles", name), {key: keys[key] for key in _NUMBERS if key in keys})]
        edits += _kept(scenario, model, *_ITS_OWN)
        edits += [Set(("models", model, "profile"), name), *(Remove(("models", model, key)) for key in _NUMBERS)]
        return Edited(scenario.edit(edits), notice=f"{model} now has the profile {name}. Rename it under Table.")

    def describe(self, before: Scenario, edited: Edited) -> str:
        return f"made a profile from {self.id}"


class SetProfile(ChangeToOne):
    """The model's own numbers give way to the profile's. With none, it keeps all that its last one gave it."""

    do: Literal["set_profile"]
    profile: str | None = None

    def apply(self, scenario: Scenario) -> Edited:
        model, profile = self.id, self.profile
        if profile is None:
            return Edited(scenario.edit(_freed(scenario, model)))
        given = scenario.get_typed_keys("profiles", profile)
        gone = [key for key in _NUMBERS if key in given or DISPLACES.get(key) in given]
        edits: list[Edit] = [*standing_still(scenario, model), Set(("models", model, "profile"), profile)]
        edits += _kept(scenario, model, *(key for key in _ITS_OWN if key not in given))
        edits += [Remove(("models", model, key)) for key in gone]
        if "hull" in given and "facing" not in given and scenario.table.model(model).facing is None:
            edits.append(Set(("models", model, "facing"), 0))
        return Edited(scenario.edit(edits))

    def describe(self, before: Scenario, edited: Edited) -> str:
        return f"gave {self.id} the profile {self.profile}" if self.profile else f"gave {self.id} no profile"


def without_profile(scenario: Scenario, name: str) -> Iterator[Edit]:
    """Its models keep what it gave them."""
    if name not in scenario.get_entries("profiles"):
        raise SkirmishError(f"there is no profile '{name}' to delete")
    for model, form in scenario.get_entries("models").items():
        if form.profile == name:
            yield from _freed(scenario, model)
    yield Remove(("profiles", name))


def _freed(scenario: Scenario, model: str) -> Iterator[Edit]:
    yield from _kept(scenario, model, *_NUMBERS, *_ITS_OWN)
    yield Remove(("models", model, "profile"))


def _kept(scenario: Scenario, model: str, *keys: str) -> Iterator[Edit]:
    """These of its profile's keys, written as its own."""
    return (Set(("models", model, key), value) for key, value in _inherited(scenario, model).items() if key in keys)


def _inherited(scenario: Scenario, model: str) -> dict[str, object]:
    own = scenario.get_typed_keys("models", model)
    profile = scenario.loaded.roster.listings[model].values.get("profile")
    given = scenario.get_typed_keys("profiles", profile) if profile else {}
    return {key: value for key, value in given.items() if key not in own and DISPLACES.get(key) not in own}
