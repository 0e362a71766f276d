"""Copying and deleting zones and objectives."""

from collections.abc import Iterator

import shapely

from skirmish.document.splice import Edit, Remove, Set
from skirmish.geometry.shapes import Shape
from skirmish.problems import SkirmishError
from skirmish.web.draft import Draft
from skirmish.web.editing.edited import Edited, next_id
from skirmish.web.messages import Mirror

_PLACES = 9
_ASIDE = 2  # inches from an objective to its copy


def copied_zone(draft: Draft, original: str, mirror: Mirror | None) -> Edited:
    """A mirror image is the other side's."""
    zone, name = draft.table.zones.get(original), next_id(original, draft.forms("zones"))
    if zone is None:
        raise SkirmishError(f"there is no zone '{original}'")
    sides = [*(it.side for it in draft.table.zones.values()), *(it.side for it in draft.table.models.values())]
    sides += ["heroes", "villains"]
    other = next(side for side in sides if side not in (None, zone.side))
    keys = (
        {"side": other, "copy": original, "mirror": mirror} if mirror else {"side": zone.side, **_written(zone.shape)}
    )
    return Edited(draft.spliced([Set(("zones", name), keys)]), name)


def copied_objective(draft: Draft, original: str, mirror: Mirror | None) -> Edited:
    (x, y), board, name = draft.table.objectives[original].at, draft.table.board, next_id(original, draft.ids)
    at = [x + (_ASIDE if board is None or x < board.width / 2 else -_ASIDE), y]
    if mirror and board:
        at = [x if mirror == "y" else board.width - x, y if mirror == "x" else board.depth - y]
    return Edited(draft.spliced([Set(("objectives", name), {"at": [round(it, _PLACES) for it in at]})]), name)


def without_zone(draft: Draft, name: str) -> Iterator[Edit]:
    """Its copies get shapes of their own."""
    draft.written("zones", name)  # says so if there is none
    for other, form in draft.forms("zones").items():
        if form.copy_ == name:
            yield from (Remove(("zones", other, key)) for key in ("copy", "mirror", "shift", "rotation"))
            keys = {"side": (zone := draft.table.zones[other]).side, **_written(zone.shape)}
            yield from (Set(("zones", other, key), value) for key, value in keys.items())
    yield Remove(("zones", name))


def _written(shape: Shape) -> dict[str, object]:
    if shape.is_round:
        return {"circle": {"at": [shape.hub.real, shape.hub.imag], "diameter": 2 * shape.radius}}
    rings = shapely.get_rings(shapely.get_parts(shape.core)[0])
    edge, *holes = (shapely.get_coordinates(ring)[:-1].round(_PLACES).tolist() for ring in rings)
    return {"polygon": edge, **({"holes": holes} if holes else {})}
