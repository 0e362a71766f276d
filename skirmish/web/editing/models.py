"""Adding and moving models, and their profiles. Whatever was measured from one, or touched it, stays where it is."""

import math
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from skirmish.errors import SkirmishError
from skirmish.files.diagnostics import Report
from skirmish.files.io import Source
from skirmish.files.schema import refuse_mistakes
from skirmish.files.yaml_edit import Edit, Remove, Set
from skirmish.files.yaml_merge import Keys
from skirmish.files.yaml_tree import build_tree
from skirmish.geometry.shapes import Footprint, Point
from skirmish.importers.casts import Cast
from skirmish.loading.models import DISPLACES, STANDARD_FOOTPRINT
from skirmish.loading.rewriting import ModelEdits
from skirmish.loading.schema import ProfileForm
from skirmish.loading.table import LoadedScenario
from skirmish.loading.values import read_point
from skirmish.scenario import Scenario
from skirmish.tabletop.changes import PLACES, Drag, Lift, apply
from skirmish.tabletop.model import Model
from skirmish.tabletop.placement import is_legal
from skirmish.tabletop.position import FARTHEST, Table
from skirmish.text.figures import inches, listed, point
from skirmish.web.editing.change import Change, ChangeToOne, Edited, make_fresh_id, plan_keys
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
    """`base` is as a file gives it, or `hull`. `snap` is how far it may be drawn into contact, in inches."""

    do: Literal["add_model"]
    at: Spot
    side: str
    base: float | str = 25
    profile: str | None = None
    snap: float = 0

    def apply(self, scenario: Scenario) -> Edited:
        loaded, profile = scenario.loaded, scenario.get_entries("profiles").get(self.profile or "")
        if self.profile and profile is None:
            raise SkirmishError(f"there is no profile '{self.profile}'")
        stem = self.profile or ("vehicle" if self.base == "hull" else _STEMS.get(self.side, self.side))
        name = make_fresh_id(stem, scenario.ids)
        keys, footprint = _write_new_model(self, profile)
        model = _drag_model(loaded, Model(name, footprint, footprint), self.snap).models[name]
        edits: list[Edit] = [] if loaded.table.attacks or profile else [Set(("attacks",), STARTER_ATTACKS)]
        entry = {"at": model.at, **({"touching": model.touching} if model.touching else {}), **keys}
        if profile is None:  # so that it can shoot and be shot at straight away
            entry |= {**STARTER_MODEL, "attacks": list(loaded.table.attacks or STARTER_ATTACKS)}
        return Edited(scenario.edit([*edits, Set(("models", name), entry)]), name)

    def describe(self, before: Scenario, edited: Edited) -> str:
        return f"added {edited.made} at {point(self.at)}"


def _write_new_model(change: AddModel, profile: ProfileForm | None) -> tuple[dict[str, Any], Footprint]:
    """Returns a new model's keys and its footprint. One that is not round faces east, unless its profile says."""
    keys: dict[str, Any] = {"profile": change.profile} if profile else {}
    keys |= {} if profile and profile.side == change.side else {"side": change.side}
    if profile is None:
        keys |= {"hull": STARTER_HULL} if change.base == "hull" else {"base": change.base}
        if (profile := ProfileForm.read(build_tree(keys), report := Report())) is None or report.failures:
            raise SkirmishError(report.findings[0].message)
    footprint = Footprint.rectangle((0, 0), profile.hull, 0) if profile.hull else profile.base or STANDARD_FOOTPRINT
    facing = profile.facing if isinstance(profile.facing, float) else 0
    return keys | ({} if facing or footprint.is_round else {"facing": 0}), footprint.moved_to(change.at, facing)


class MoveModel(ChangeToOne):
    """Text in `at` is a length as typed, and None is as it was. `feet` chooses among the floors there.

    If it would overlap something by no more than `overshoot`, it stops at that.
    """

    do: Literal["move"]
    at: tuple[Coordinate | str | None, Coordinate | str | None]
    snap: float = 0
    overshoot: float = 0
    feet: Annotated[float, Field(ge=0, le=FARTHEST)] | None = None
    facing: Annotated[float, Field(ge=-360, le=360)] | None = None

    def apply(self, scenario: Scenario) -> Edited:
        return Edited(scenario.edit(ModelEdits(scenario.loaded.roster, self.drag(scenario), 0).edits()))

    def preview(self, scenario: Scenario) -> Scenario | None:
        table = self.drag(scenario)
        return scenario.preview(table=table) if is_legal(scenario.table, table.models[self.id]) else None

    def describe(self, before: Scenario, edited: Edited) -> str:
        old, new = before.table.model(self.id), edited.scenario.table.model(self.id)
        far = inches(math.dist(old.at, new.at))
        return f"moved {self.id} {far} in a straight line to {point(new.at)}: not ruled on"

    def drag(self, scenario: Scenario) -> Table:
        """Returns the table with the model put down."""
        model = scenario.loaded.table.model(self.id)
        x, y = (was if given is None else given for given, was in zip(self.at, model.at, strict=True))
        turned = model if self.facing is None else replace(model, faces=None)
        wanted = turned.moved_to(_read_point((x, y)), self.facing)
        table = _drag_model(scenario.loaded, wanted, self.snap, self.feet)
        if self.overshoot and not is_legal(scenario.table, table.models[self.id]):
            on_board = _bring_on_board(table, wanted, self.overshoot)
            return _drag_model(scenario.loaded, on_board, self.overshoot, self.feet)
        return table


def _bring_on_board(table: Table, model: Model, overshoot: float) -> Model:
    """Returns the model shifted in from the board's edge, if it is no more than `overshoot` over."""
    if table.board is None:
        return model
    west, south, east, north = model.footprint.bounds
    by = max(-west, 0) - max(east - table.board.width, 0), max(-south, 0) - max(north - table.board.depth, 0)
    at = round(model.at[0] + by[0], PLACES), round(model.at[1] + by[1], PLACES)
    return model.moved_to(at) if math.hypot(*by) <= overshoot else model


def _read_point(at: tuple[float | str, float | str]) -> Point:
    with refuse_mistakes("", 'a position is two lengths, such as 12, 12.5" or 30cm'):
        return read_point(build_tree(at), Report())


def _drag_model(loaded: LoadedScenario, model: Model, snap: float, feet: float | None = None) -> Table:
    table = apply(loaded.table, Drag(model, snap, feet))
    # `touching` slides to where a later model is written to be, which is not where it ends up if it slides too.
    model, order = table.models[model.id], [*loaded.roster.listings, model.id]
    other = loaded.roster.listings.get(model.touching or "")
    if other and "touching" in other.values and order.index(model.id) < order.index(model.touching or ""):
        return table.with_models(replace(model, touching=None))
    return table


def pin_other_models(scenario: Scenario, *changing: str, going: bool = False) -> Iterator[Edit]:
    """Yields edits that leave the other models as they stand when these things are reshaped, moved or `going`."""
    loaded, names = scenario.loaded, {member for name in changing for member in find_family(scenario, name)}
    edits = ModelEdits(loaded.roster, apply(loaded.table, Lift(names)), 0)
    for other, entry in loaded.roster.listings.items():
        if changing != (other,) and other in loaded.table.models:
            if entry.origin in names or entry.values.get("touching") in names:
                edits.pinned.add(other)
            if entry.faces in changing and (going or not loaded.table.models[other].turns_on_the_spot):
                yield Set(("models", other, "facing"), round(loaded.table.models[other].facing or 0, PLACES))
    yield from edits.edits()
    if going:  # nor may a profile go on facing one
        facing_them = (it for it in loaded.roster.listings.values() if it.faces in changing)
        profiles = {it.values.get("profile") for it in facing_them if "facing" not in it.entry.values}
        yield from (Remove(("profiles", it, "facing")) for it in profiles if it)


def find_family(scenario: Scenario, name: str) -> set[str]:
    """Returns the model or the piece, with whatever changes when it does: its copies, and all their parts."""
    names = {name}
    while copies := {other for other, form in scenario.get_entries("terrain").items() if form.copy_ in names} - names:
        names |= copies
    return names | {piece.id for piece in scenario.table.terrain.values() if piece.entry in names}


# What a model is, as against whose it is, where it stands and what has befallen it.
_NUMBERS = ("base", "hull", "body", "arc", "defence", "health", "attacks", "height", "cover", "move")
_ITS_OWN = ("side", "facing", "statuses", "elevation")


class AddCast(Change):
    """The profiles of the cast in the file called `name`."""

    do: Literal["add_cast"]
    text: str
    name: Annotated[str, Field(max_length=255)]
    side: str | None = None
    logged_as = "added the cast {name}"

    def apply(self, scenario: Scenario) -> Edited:
        cast = Cast(Source(self.name, self.text), self.side, scenario.loaded)
        notice = "\n".join([f"Added {cast.sum_up()}. They are under Models.", *cast.remarks])
        return Edited(scenario.edit(cast.plan_edits()), next(iter(cast.profiles), None), notice)

    def list_subjects(self, before: Scenario, edited: Edited) -> list[Keys]:
        old, new = (it.get_entries("profiles") for it in (before, edited.scenario))
        return [("profiles", it) for it in new if it not in old]


class MakeProfile(ChangeToOne):
    """The model's numbers move into a new profile, and it stays as it is."""

    do: Literal["make_profile"]
    logged_as = "made a profile from {id}"

    def apply(self, scenario: Scenario) -> Edited:
        model, name = self.id, make_fresh_id("profile", scenario.get_entries("profiles"))
        keys = _collect_inherited(scenario, model, _NUMBERS) | scenario.get_typed_keys("models", model)
        removed = dict.fromkeys(_NUMBERS, None)
        own = _collect_inherited(scenario, model, _ITS_OWN) | {"profile": name} | removed
        profile = Set(("profiles", name), {key: keys[key] for key in _NUMBERS if key in keys})
        edits = [profile, *plan_keys(("models", model), own)]
        return Edited(scenario.edit(edits), notice=f"{model} now has the profile {name}. Rename it under Table.")


class SetProfile(ChangeToOne):
    """The model's own numbers give way to the profile's. With none, it keeps all that its last one gave it."""

    do: Literal["set_profile"]
    profile: str | None = None

    def apply(self, scenario: Scenario) -> Edited:
        model, profile = self.id, self.profile
        if profile is None:
            return Edited(scenario.edit(_detach_profile(scenario, model)))
        given = scenario.get_typed_keys("profiles", profile)
        kept = _collect_inherited(scenario, model, [key for key in _ITS_OWN if key not in given])
        gone = dict.fromkeys(key for key in _NUMBERS if key in given or DISPLACES.get(key) in given)
        edits = [*pin_other_models(scenario, model), *plan_keys(("models", model), {"profile": profile} | kept | gone)]
        form = scenario.get_entries("profiles")[profile]
        is_round = not form.hull and (form.base or STANDARD_FOOTPRINT).is_round
        if not is_round and "facing" not in given and scenario.table.model(model).facing is None:
            edits.append(Set(("models", model, "facing"), 0))
        return Edited(scenario.edit(edits))

    def describe(self, before: Scenario, edited: Edited) -> str:
        return f"gave {self.id} the profile {self.profile}" if self.profile else f"gave {self.id} no profile"


def drop_starter_values(scenario: Scenario, profile: str, keys: Collection[object]) -> tuple[list[Edit], str | None]:
    """Returns the edits by which models give up what they began with for keys new to their profile, and a notice."""
    given, attacks = scenario.get_entries("profiles")[profile], tuple(scenario.table.attacks)
    dropped = []
    for model, own in scenario.get_entries("models").items():
        first_attacks = attacks[: max(len(own.attacks or ()), len(STARTER_ATTACKS))]
        for key, starter in (STARTER_MODEL | {"base": STANDARD_FOOTPRINT, "attacks": first_attacks}).items():
            if own.profile == profile and key in keys and given[key] is None and own[key] == starter:
                dropped.append((model, key))
    whose = listed([f"{model}'s {key}" for model, key in dropped], 4)
    return [Remove(("models", *it)) for it in dropped], f"{profile} now gives {whose}." if dropped else None


def list_overrides(scenario: Scenario, model: str) -> list[str]:
    """Returns the keys for which the model has a value of its own in the place of its profile's. A wound is none."""
    own = scenario.get_entries("models")[model]
    if (profile := scenario.get_entries("profiles").get(own.profile or "")) is None:
        return []
    keys = (it for it in _NUMBERS if own[it] is not None and own[it] != profile[it])
    differing = [it for it in keys if profile[it] is not None or (it in DISPLACES and profile[DISPLACES[it]])]
    return [it for it in differing if it != "health" or own.health > profile.health]


def plan_profile_deletion(scenario: Scenario, name: str) -> Iterator[Edit]:
    """Yields the edits that delete a profile. Its models keep what it gave them."""
    for model, form in scenario.get_entries("models").items():
        if form.profile == name:
            yield from _detach_profile(scenario, model)
    yield Remove(("profiles", name))


def _detach_profile(scenario: Scenario, model: str) -> list[Edit]:
    return plan_keys(("models", model), _collect_inherited(scenario, model, _NUMBERS + _ITS_OWN) | {"profile": None})


def _collect_inherited(scenario: Scenario, model: str, keys: Collection[str]) -> dict[str, object]:
    """Returns those of these keys that the model has from its profile, with their values as typed."""
    own = scenario.get_typed_keys("models", model)
    profile = scenario.loaded.roster.listings[model].values.get("profile")
    given = scenario.get_typed_keys("profiles", profile) if profile else {}
    return {key: it for key, it in given.items() if key in keys and key not in own and DISPLACES.get(key) not in own}
