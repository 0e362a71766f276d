"""Taking a model, a piece or an attack away, and leaving all else as it stands."""

from collections.abc import Iterator

import shapely

from skirmish.document.splice import Edit, Remove, Set
from skirmish.geometry.shapes import Disc
from skirmish.loading.report import Report
from skirmish.loading.sections import plain
from skirmish.loading.table.case_forms import TableForm
from skirmish.loading.table.forms import PIECE_TRAITS
from skirmish.loading.table.terrain import Terrain, build_terrain
from skirmish.problems import SkirmishError
from skirmish.web.draft import Draft, remembered
from skirmish.web.editing.edited import Edited
from skirmish.web.editing.models import standing_still
from skirmish.web.editing.settling import set_aside

_PLACES = 9


def deleted(draft: Draft, name: str) -> Edited:
    edits = [*standing_still(draft, name, going=True), *_spelt_out_copies(draft, name), Remove(_entry(draft, name))]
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
        for key, value in (_inherited(draft, copy) | _shape(terrain, copy)).items():
            yield Set(("terrain", copy, key), value)


def _inherited(draft: Draft, name: str) -> dict[str, object]:
    form = draft.pieces[name]
    keys = _inherited(draft, form.copy_) if form.copy_ else {}
    if form.copy_ and isinstance(openings := keys.get("openings"), dict):
        keys["openings"] = {f"{name}.{it.removeprefix(form.copy_ + '.')}": each for it, each in openings.items()}
    return keys | {key: plain(form[key]) for key in (*PIECE_TRAITS, "openings") if form[key] is not None}


def _shape(terrain: Terrain, name: str) -> dict[str, object]:
    if line := terrain.lines.get(name):
        return {"line": line.rings[0].round(_PLACES).tolist(), "width": line.width}
    if name not in terrain.pieces:
        raise SkirmishError(f"'{name}' is a copy of this piece; delete it first")
    shape = terrain.pieces[name].shape
    if isinstance(shape, Disc):
        return {"circle": {"at": [round(part, _PLACES) for part in shape.centre], "diameter": 2 * shape.radius}}
    edge, *holes = (shapely.get_coordinates(it)[:-1].round(_PLACES).tolist() for it in shapely.get_rings(shape.core))
    return {"polygon": edge, **({"holes": holes} if holes else {})}
