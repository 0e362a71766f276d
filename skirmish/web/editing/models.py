"""Adding and moving models. Whatever was measured from one, or touched it, stays where it stands."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from skirmish.document.parser import Mistake
from skirmish.document.splice import Edit, Remove, Set
from skirmish.document.tree import tree_of
from skirmish.geometry.shapes import Disc, Footprint, Point
from skirmish.geometry.tolerances import MILLIMETRE
from skirmish.loading import LoadedScenario
from skirmish.loading.forms import Needs
from skirmish.loading.report import Report
from skirmish.loading.table.forms import ProfileForm
from skirmish.loading.table.model_edits import ModelEdits
from skirmish.loading.table.values import read_point
from skirmish.problems import SkirmishError
from skirmish.scenario import Scenario
from skirmish.table.changes import Drag, Lift, apply
from skirmish.table.placement import is_legal
from skirmish.table.position import FARTHEST, Table
from skirmish.table.snapping import PLACES
from skirmish.table.things import STANDARD_BASE, Model
from skirmish.views.words.figures import inches, point
from skirmish.web.editing.change import Change, ChangeToOne, Edited, fresh_id
from skirmish.web.messages import Coordinate, Spot

STARTER_ATTACKS = {
    "rifle": {"type": "ranged", "range": 24, "strike": 8},
    "pistol": {"type": "ranged", "range": 12, "strike": 8},
    "grenade": {"type": "ranged", "range": 8, "strike": 8, "template": "blast3"},
    "punch": {"type": "melee", "strike": 7},
}
STARTER_MODEL = {"defence": 8, "health": 2}
STARTER_HULL = (4.5, 2.25)
_STEMS = {"heroes": "hero", "villains": "villain"}


class AddModel(Change):
    """`snap` is how far it may be drawn into contact, in inches."""

    do: Literal["add_model"]
    at: Spot
    side: str
    base: float | Literal["hull"] = 25
    profile: str | None = None
    snap: float = 0

    def apply(self, scenario: Scenario) -> Edited:
        loaded, profile = scenario.loaded, scenario.get_entries("profiles").get(self.profile or "")
        if self.profile and profile is None:
            raise SkirmishError(f"there is no profile '{self.profile}'")
        stem = self.profile or ("vehicle" if self.base == "hull" else _STEMS.get(self.side, self.side))
        name, (keys, footprint) = (
            fresh_id(stem, scenario.ids),
            _of_profile(self, profile) if profile else _starter(self),
        )
        model = _dragged(loaded, Model(name, footprint, footprint), self.snap).models[name]
        edits: list[Edit] = [] if loaded.table.attacks or profile else [Set(("attacks",), STARTER_ATTACKS)]
        entry = {"at": model.at, **({"touching": model.touching} if model.touching else {}), **keys}
        if profile is None:  # so that it can shoot and be shot at straight away
            entry |= {**STARTER_MODEL, "attacks": list(loaded.table.attacks or STARTER_ATTACKS)}
        return Edited(scenario.edit([*edits, Set(("models", name), entry)]), name)

    def describe(self, before: Scenario, edited: Edited) -> str:
        return f"added {edited.made} at {point(self.at)}"


def _starter(change: AddModel) -> tuple[dict[str, Any], Footprint]:
    if change.base == "hull":
        return {"side": change.side, "hull": STARTER_HULL, "facing": 0}, Footprint.rectangle(change.at, STARTER_HULL, 0)
    return {"side": change.side, "base": change.base}, Disc(change.at, max(change.base, 1) * MILLIMETRE / 2)


def _of_profile(change: AddModel, profile: ProfileForm) -> tuple[dict[str, Any], Footprint]:
    keys: dict[str, Any] = {"profile": change.profile} | ({} if profile.side == change.side else {"side": change.side})
    if profile.hull is None:
        return keys, Disc(change.at, (profile.base or STANDARD_BASE) / 2)
    facing = profile.facing if isinstance(profile.facing, float) else 0
    return keys | ({} if facing else {"facing": 0}), Footprint.rectangle(change.at, profile.hull, facing)


class MoveModel(ChangeToOne):
    """Text in `at` is a length as typed, and None is as it was. `feet` chooses among the floors there."""

    do: Literal["move"]
    at: tuple[Coordinate | str | None, Coordinate | str | None]
    snap: float = 0
    feet: Annotated[float, Field(ge=0, le=FARTHEST)] | None = None
    facing: Annotated[float, Field(ge=-360, le=360)] | None = None

    def apply(self, scenario: Scenario) -> Edited:
        return Edited(scenario.edit(ModelEdits(scenario.loaded.roster, self.drag(scenario), 0).edits()))

    def preview(self, scenario: Scenario) -> Scenario | None:
        table = self.drag(scenario)
        is_sound = not scenario.table_errors and is_legal(scenario.table, table.models[self.id])
        return scenario.preview(table=table) if is_sound else None

    def describe(self, before: Scenario, edited: Edited) -> str:
        old, new = before.table.model(self.id), edited.scenario.table.model(self.id)
        height = f", {inches(new.feet)} up" if new.feet else ""
        return f"moved {self.id} {inches(math.dist(old.at, new.at))} to {point(new.at)}{height}"

    def drag(self, scenario: Scenario) -> Table:
        """Returns the table with the model put down."""
        model = scenario.loaded.table.model(self.id)
        x, y = (was if given is None else given for given, was in zip(self.at, model.at, strict=True))
        turned = model if self.facing is None else replace(model, faces=None)
        return _dragged(scenario.loaded, turned.moved_to(_point((x, y)), self.facing), self.snap, self.feet)


def _point(at: tuple[float | str, float | str]) -> Point:
    try:
        return read_point(tree_of(at), Report())
    except Mistake as mistake:
        raise SkirmishError(str(mistake)) from None
    except Needs:
        raise SkirmishError('a position is two lengths, such as 12, 12.5" or 30cm') from None


def _dragged(loaded: LoadedScenario, model: Model, snap: float, feet: float | None = None) -> Table:
    table = apply(loaded.table, Drag(model, snap, feet))
    # `touching` slides to where a later model is written to be, which is not where it ends up if it slides too.
    model, order = table.models[model.id], [*loaded.roster.listings, model.id]
    other = loaded.roster.listings.get(model.touching or "")
    if other and "touching" in other.values and order.index(model.id) < order.index(model.touching or ""):
        return table.with_models(replace(model, touching=None))
    return table


def standing_still(scenario: Scenario, *changing: str, going: bool = False) -> Iterator[Edit]:
    """Edits that leave every other model as it stands when these models or pieces are reshaped, moved or `going`."""
    loaded, names = scenario.loaded, {member for name in changing for member in family(scenario, name)}
    edits = ModelEdits(loaded.roster, apply(loaded.table, Lift(names)), 0)
    for other, entry in loaded.roster.listings.items():
        if changing != (other,) and other in loaded.table.models:
            if entry.origin in names or entry.values.get("touching") in names:
                edits.pinned.add(other)
            if entry.faces in changing and (going or not loaded.table.models[other].turns_on_the_spot):
                yield Set(("models", other, "facing"), round(loaded.table.models[other].facing or 0, PLACES))
    yield from edits.edits()
    for name in changing if going else ():
        profiles = {entry.values.get("profile") for entry in loaded.roster.listings.values() if entry.faces == name}
        yield from (Remove(("profiles", it, "facing")) for it in profiles if it and _profile_faces(loaded, it, name))


def _profile_faces(loaded: LoadedScenario, profile: str, name: str) -> bool:
    users = (it for it in loaded.roster.listings.values() if it.values.get("profile") == profile)
    return any(user.faces == name and "facing" not in user.entry.values for user in users)


def family(scenario: Scenario, name: str) -> set[str]:
    """The model or the piece, with whatever changes when it does: its copies, and all their openings."""
    names = {name}
    while copies := {other for other, form in scenario.get_entries("terrain").items() if form.copy_ in names} - names:
        names |= copies
    return names | {piece.id for piece in scenario.table.terrain.values() if piece.part_of in names}
