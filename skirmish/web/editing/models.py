"""Adding and moving models. Whatever was measured from one, or touched it, stays where it stands."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from skirmish.document.parser import Mistake
from skirmish.document.splice import Edit, Remove, Set
from skirmish.document.tree import tree_of
from skirmish.geometry.shapes import Disc, Footprint, Hull, Point
from skirmish.geometry.tolerances import MILLIMETRE
from skirmish.loading import LoadedScenario
from skirmish.loading.forms import Needs
from skirmish.loading.report import Report
from skirmish.loading.table.forms import ProfileForm
from skirmish.loading.table.model_edits import ModelEdits
from skirmish.loading.table.values import read_point
from skirmish.problems import SkirmishError
from skirmish.table.changes import Drag, Lift, apply
from skirmish.table.placement import is_legal
from skirmish.table.position import Table
from skirmish.table.snapping import PLACES
from skirmish.table.things import STANDARD_BASE, Model
from skirmish.web.draft import Draft
from skirmish.web.editing.edited import Edited, fresh_id
from skirmish.web.messages import AddModel, MoveModel

STARTER_ATTACKS = {
    "rifle": {"type": "ranged", "range": 24, "strike": 8},
    "pistol": {"type": "ranged", "range": 12, "strike": 8},
    "grenade": {"type": "ranged", "range": 8, "strike": 8, "template": "blast3"},
    "punch": {"type": "melee", "strike": 7},
}
STARTER_MODEL = {"defence": 8, "health": 2}
STARTER_HULL = (4.5, 2.25)
_STEMS = {"heroes": "hero", "villains": "villain"}


def added(draft: Draft, change: AddModel) -> Edited:
    loaded, profile = draft.loaded, draft.forms("profiles").get(change.profile or "")
    if change.profile and profile is None:
        raise SkirmishError(f"there is no profile '{change.profile}'")
    stem = change.profile or ("vehicle" if change.base == "hull" else _STEMS.get(change.side, change.side))
    name, (keys, footprint) = fresh_id(stem, draft.ids), _of_profile(change, profile) if profile else _starter(change)
    model = _dragged(loaded, Model(name, footprint, footprint), change.snap).models[name]
    edits: list[Edit] = [] if loaded.table.attacks or profile else [Set(("attacks",), STARTER_ATTACKS)]
    entry = {"at": model.at, **({"touching": model.touching} if model.touching else {}), **keys}
    if profile is None:  # so that it can shoot and be shot at straight away
        entry |= {**STARTER_MODEL, "attacks": list(loaded.table.attacks or STARTER_ATTACKS)}
    return Edited(draft.spliced([*edits, Set(("models", name), entry)]), name)


def _starter(change: AddModel) -> tuple[dict[str, Any], Footprint]:
    if change.base == "hull":
        return {"side": change.side, "hull": STARTER_HULL, "facing": 0}, Hull(change.at, *STARTER_HULL, 0)
    return {"side": change.side, "base": change.base}, Disc(change.at, max(change.base, 1) * MILLIMETRE / 2)


def _of_profile(change: AddModel, profile: ProfileForm) -> tuple[dict[str, Any], Footprint]:
    keys: dict[str, Any] = {"profile": change.profile} | ({} if profile.side == change.side else {"side": change.side})
    if profile.hull is None:
        return keys, Disc(change.at, (profile.base or STANDARD_BASE) / 2)
    facing = profile.facing if isinstance(profile.facing, float) else 0
    return keys | ({} if facing else {"facing": 0}), Hull(change.at, *profile.hull, facing)


def moved(draft: Draft, change: MoveModel) -> Edited:
    return Edited(draft.spliced(ModelEdits(draft.loaded.roster, dragged_to(draft.loaded, change), 0).edits()))


def glimpsed(draft: Draft, change: MoveModel) -> Draft | None:
    """The table after a move, without writing it and reading it back. None if the loader would have more to say."""
    table = dragged_to(draft.loaded, change)
    if draft.table_errors or not is_legal(draft.table, table.models[change.id]):
        return None
    return replace(draft, file=replace(draft.file, scenarios=(replace(draft.loaded, table=table),)), measured={})


def dragged_to(loaded: LoadedScenario, change: MoveModel) -> Table:
    model = loaded.table.model(change.id)
    x, y = (was if given is None else given for given, was in zip(change.at, model.at, strict=True))
    return _dragged(
        loaded,
        replace(model, faces=model.faces if change.facing is None else None).moved_to(_point((x, y)), change.facing),
        change.snap,
        change.feet,
    )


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


def standing_still(draft: Draft, *changing: str, going: bool = False) -> Iterator[Edit]:
    """Edits that leave every other model as it stands when these models or pieces are reshaped, moved or `going`."""
    loaded, names = draft.loaded, {member for name in changing for member in family(draft, name)}
    edits = ModelEdits(loaded.roster, apply(loaded.table, Lift(names)), 0)
    for other, entry in loaded.roster.listings.items():
        if changing != (other,) and other in loaded.table.models:
            if entry.origin in names or entry.values.get("touching") in names:
                edits.pinned.add(other)
            if entry.faces in changing and (going or "hull" in entry.values):
                yield Set(("models", other, "facing"), round(loaded.table.models[other].facing or 0, PLACES))
    yield from edits.edits()
    for name in changing if going else ():
        profiles = {entry.values.get("profile") for entry in loaded.roster.listings.values() if entry.faces == name}
        yield from (Remove(("profiles", it, "facing")) for it in profiles if it and _profile_faces(loaded, it, name))


def _profile_faces(loaded: LoadedScenario, profile: str, name: str) -> bool:
    users = (it for it in loaded.roster.listings.values() if it.values.get("profile") == profile)
    return any(user.faces == name and "facing" not in user.entry.values for user in users)


def family(draft: Draft, name: str) -> set[str]:
    """The model or the piece, with whatever changes when it does: its copies, and all their openings."""
    names = {name}
    while copies := {other for other, form in draft.pieces.items() if form.copy_ in names} - names:
        names |= copies
    return names | {piece.id for piece in draft.table.terrain.values() if piece.part_of in names}
