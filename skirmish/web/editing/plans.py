"""Copying and deleting zones and objectives, and keeping an objective on something."""

from collections.abc import Iterator
from dataclasses import replace

import shapely

from skirmish.document.splice import Edit, Remove, Set
from skirmish.geometry.shapes import Shape
from skirmish.problems import SkirmishError
from skirmish.scenario import Scenario
from skirmish.table.position import Table
from skirmish.table.standing import is_under
from skirmish.table.things import Objective
from skirmish.views.words.figures import inches
from skirmish.web.editing.change import Edited, next_id
from skirmish.web.messages import Mirror

_PLACES = 9
_ASIDE = 2  # inches from an objective to its copy


def copied_zone(scenario: Scenario, original: str, mirror: Mirror | None) -> Edited:
    """A mirror image is the other side's."""
    zone, name = scenario.table.zones.get(original), next_id(original, scenario.get_entries("zones"))
    if zone is None:
        raise SkirmishError(f"there is no zone '{original}'")
    sides = [*(it.side for it in scenario.table.zones.values()), *(it.side for it in scenario.table.models.values())]
    sides += ["heroes", "villains"]
    other = next(side for side in sides if side not in (None, zone.side))
    keys = (
        {"side": other, "copy": original, "mirror": mirror} if mirror else {"side": zone.side, **_written(zone.shape)}
    )
    return Edited(scenario.edit([Set(("zones", name), keys)]), name)


def copied_objective(scenario: Scenario, original: str, mirror: Mirror | None) -> Edited:
    (x, y), board, name = scenario.table.objectives[original].at, scenario.table.board, next_id(original, scenario.ids)
    at = [x + (_ASIDE if board is None or x < board.width / 2 else -_ASIDE), y]
    if mirror and board:
        at = [x if mirror == "y" else board.width - x, y if mirror == "x" else board.depth - y]
    keys: dict[str, object] = {"at": [round(it, _PLACES) for it in at]}
    copy, notice = replace(scenario.table.objectives[original], at=(at[0], at[1])), None
    if copy.feet and (support := _support(scenario.table, copy)):
        keys["stands_on"] = support
    elif copy.feet:
        notice = f"There is nothing {inches(copy.feet)} up to stand {name} on."
    return Edited(scenario.edit([Set(("objectives", name), keys)]), name, notice)


def with_objectives_held(before: Scenario, edited: Edited) -> Edited:
    """One that has lost what it stood on goes on another piece as high, or comes down."""
    if not (raised := [it for it in before.table.objectives.values() if it.feet and _support(before.table, it)]):
        return edited
    after, edits, fallen = edited.scenario, list[Edit](), []
    were, are = before.get_entries("objectives"), after.get_entries("objectives")
    for objective in raised:
        was, form, path = were.get(objective.id), are.get(objective.id), ("objectives", objective.id)
        if was is None or form is None:
            continue
        moved, piece = replace(objective, at=form.at[:2]), after.table.terrain.get(form.stands_on or "")
        if form.at[2:] and form.stands_on:
            edits.append(Set((*path, "at"), list(moved.at)))
        elif form.at[2:] and form.at[2:] == was.at[2:] and not _support(after.table, moved):
            edits.append(Set((*path, "at"), list(moved.at)))
            fallen.append(objective.id)
        elif form.stands_on and form.stands_on == was.stands_on and not (piece and is_under(piece, moved.marker)):
            support = _support(after.table, moved)
            edits.append(Set((*path, "stands_on"), support) if support else Remove((*path, "stands_on")))
            fallen += [] if support else [objective.id]
    if not edits:
        return edited
    notices = [edited.notice, *(f"Nothing holds {it} up there now, so it has come down." for it in fallen)]
    return replace(edited, scenario=after.edit(edits), notice=" ".join(filter(None, notices)) or None)


def _support(table: Table, objective: Objective) -> str | None:
    level = (it for it in table.terrain.values() if abs(it.top - objective.feet) <= table.conventions.widest_contact)
    return next((it.id for it in level if not it.part_of and is_under(it, objective.marker)), None)


def without_zone(scenario: Scenario, name: str) -> Iterator[Edit]:
    """Its copies get shapes of their own."""
    scenario.get_typed_keys("zones", name)  # says so if there is none
    for other, form in scenario.get_entries("zones").items():
        if form.copy_ == name:
            yield from (Remove(("zones", other, key)) for key in ("copy", "mirror", "shift", "rotation"))
            keys = {"side": (zone := scenario.table.zones[other]).side, **_written(zone.shape)}
            yield from (Set(("zones", other, key), value) for key, value in keys.items())
    yield Remove(("zones", name))


def _written(shape: Shape) -> dict[str, object]:
    if shape.is_round:
        return {"circle": {"at": [shape.hub.real, shape.hub.imag], "diameter": 2 * shape.radius}}
    rings = shapely.get_rings(shapely.get_parts(shape.core)[0])
    edge, *holes = (shapely.get_coordinates(ring)[:-1].round(_PLACES).tolist() for ring in rings)
    return {"polygon": edge, **({"holes": holes} if holes else {})}
