"""Taking a model, a piece or an attack away, and leaving all else as it stands."""

from collections.abc import Iterator
from typing import Any

from skirmish.document.splice import Edit, Remove, Set
from skirmish.loading.report import Report
from skirmish.loading.sections import plain
from skirmish.loading.table.case_forms import TableForm
from skirmish.loading.table.forms import FOOTING, PIECE_TRAITS
from skirmish.loading.table.terrain import Terrain, build_terrain
from skirmish.problems import SkirmishError
from skirmish.web.draft import Draft, remembered
from skirmish.web.editing.edited import Edited
from skirmish.web.editing.models import standing_still
from skirmish.web.editing.settling import set_aside

_PLACES = 9


def deleted(draft: Draft, name: str) -> Edited:
    edits = [
        *standing_still(draft, name, going=True),
        *_spelt_out_copies(draft, name),
        *_held_up(draft, name),
        Remove(_entry(draft, name)),
    ]
    return _after(draft, edits)


def without_attack(draft: Draft, name: str) -> Edited:
    """The models and profiles that had it lose it."""
    if name not in draft.table.attacks:
        raise SkirmishError(f"there is no attack '{name}' to delete")
    edits: list[Edit] = [
        Set((holders, holder, "attacks"), [other for other in form.attacks if other != name])
        for holders in ("profiles", "models")
        for holder, form in draft.forms(holders).items()
        if name in (form.attacks or ())
    ]
    return _after(draft, [*edits, Remove(("attacks", name))])


def _after(draft: Draft, edits: list[Edit]) -> Edited:
    after = remembered(text := draft.spliced(edits))
    had_stale_cases = len(draft.file.errors) > len(draft.table_errors)
    return Edited(text) if had_stale_cases or after.scenario is None else set_aside(after)


def _entry(draft: Draft, name: str) -> tuple[str, ...]:
    if name in draft.loaded.roster.listings:
        return "models", name
    if name in draft.pieces:
        return "terrain", name
    for wall, form in draft.pieces.items():
        if name in (form.openings or ()):
            return "terrain", wall, "openings", name
    raise SkirmishError(f"'{name}' has no entry of its own to delete")


def _spelt_out_copies(draft: Draft, name: str) -> Iterator[Edit]:
    """Each copy of the piece gets the shape that it had."""
    copies = [other for other, form in draft.pieces.items() if form.copy_ == name]
    form = TableForm.read(draft.loaded.root, Report()) if copies else None
    terrain = build_terrain(form, Report()) if form else Terrain()
    for copy in copies:
        for key in ("copy", "mirror", "shift", "rotation"):
            yield Remove(("terrain", copy, key))
        keys = _inherited(draft, copy) | _shape(terrain, copy)
        marks = iter(terrain.drawings[copy].marks.round(_PLACES).tolist())
        for opening in keys.get("openings", {}).values():
            opening.update({"at": next(marks)} if "at" in opening else {})
        if "stands_on" in keys and not draft.pieces[copy].stands_on:  # it may be nowhere near that piece
            del keys["stands_on"]
            keys["elevation"] = round(terrain.pieces[copy].elevation, _PLACES)
        for key, value in keys.items():
            yield Set(("terrain", copy, key), value)


def _inherited(draft: Draft, name: str) -> dict[str, Any]:
    form = draft.pieces[name]
    keys = _inherited(draft, form.copy_) if form.copy_ else {}
    if form.copy_ and isinstance(openings := keys.get("openings"), dict):
        keys["openings"] = {f"{name}.{it.removeprefix(form.copy_ + '.')}": each for it, each in openings.items()}
    if form.elevation is not None or form.stands_on:
        keys = {key: value for key, value in keys.items() if key not in FOOTING}
    return keys | {key: plain(form[key]) for key in (*PIECE_TRAITS, "openings") if form[key] is not None}


def _shape(terrain: Terrain, name: str) -> dict[str, Any]:
    if (drawing := terrain.drawings.get(name)) is None:
        raise SkirmishError(f"'{name}' is a copy of this piece; delete it first")
    edge, *holes = (ring.round(_PLACES).tolist() for ring in drawing.rings)
    if drawing.form == "line":
        return {"line": edge, "width": drawing.width}
    walls = {"hollow": True, "width": drawing.walls} if drawing.walls else {}
    if drawing.form == "circle":
        return {"circle": {"at": edge[0], "diameter": drawing.width}, **walls}
    return {"polygon": edge, **({"holes": holes} if holes else {}), **walls}


def _held_up(draft: Draft, name: str) -> Iterator[Edit]:
    """The pieces that stood on it stay as high as they are."""
    for other, form in draft.pieces.items():
        if form.stands_on == name and other in draft.table.terrain:
            yield Remove(("terrain", other, "stands_on"))
            yield Set(("terrain", other, "elevation"), round(draft.table.terrain[other].elevation, _PLACES))
