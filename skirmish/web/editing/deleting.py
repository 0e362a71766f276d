"""Taking anything away, and leaving all else as it stands."""

from collections.abc import Iterable, Iterator
from typing import Literal

from skirmish.document.splice import Edit, Remove, Set
from skirmish.problems import SkirmishError
from skirmish.scenario import Scenario
from skirmish.web.editing.change import ChangeToOne, Edited
from skirmish.web.editing.models import standing_still
from skirmish.web.editing.pieces import spelt_out, with_own_wall
from skirmish.web.editing.plans import without_zone
from skirmish.web.editing.profiles import without_profile
from skirmish.web.editing.settling import tidied

_PLACES = 9


class Delete(ChangeToOne):
    do: Literal["delete"]

    def apply(self, scenario: Scenario) -> Edited:
        scenario = with_own_wall(scenario, self.id) if self.section == "things" else scenario
        plans = {
            "things": _without_thing,
            "attacks": _without_attack,
            "profiles": without_profile,
            "zones": without_zone,
        }
        return tidied(scenario, scenario.edit(plans[self.section](scenario, self.id)))

    def describe(self, before: Scenario, edited: Edited) -> str:
        return f"deleted {self.id}"


def _without_thing(scenario: Scenario, name: str) -> Iterable[Edit]:
    return [
        *standing_still(scenario, name, going=True),
        *spelt_out(scenario, [other for other, form in scenario.get_entries("terrain").items() if form.copy_ == name]),
        *_held_up(scenario, name),
        Remove(_entry(scenario, name)),
    ]


def _without_attack(scenario: Scenario, name: str) -> Iterable[Edit]:
    """The models and profiles that had it lose it."""
    if name not in scenario.table.attacks:
        raise SkirmishError(f"there is no attack '{name}' to delete")
    edits: list[Edit] = [
        Set((holders, holder, "attacks"), [other for other in form.attacks if other != name])
        for holders in ("profiles", "models")
        for holder, form in scenario.get_entries(holders).items()
        if name in (form.attacks or ())
    ]
    return [*edits, Remove(("attacks", name))]


def _entry(scenario: Scenario, name: str) -> tuple[str, ...]:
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


def _held_up(scenario: Scenario, name: str) -> Iterator[Edit]:
    """The pieces that stood on it stay as high as they are, and the objectives come down."""
    objectives = scenario.get_entries("objectives").items()
    yield from (Remove(("objectives", other, "stands_on")) for other, form in objectives if form.stands_on == name)
    for other, form in scenario.get_entries("terrain").items():
        if form.stands_on == name and other in scenario.table.terrain:
            yield Remove(("terrain", other, "stands_on"))
            yield Set(("terrain", other, "elevation"), round(scenario.table.terrain[other].elevation, _PLACES))
