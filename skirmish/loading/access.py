"""Whether every side can reach every objective. It takes routes, so only a thorough reading asks."""

import math
from dataclasses import replace

import numpy as np

from skirmish.analysis.deployment import MOST_SPOTS, STANDARD_MODEL, list_side_spots, list_sides_with_zones
from skirmish.errors import Check
from skirmish.files.diagnostics import Report, quoted
from skirmish.geometry.arrays import Floats, Points
from skirmish.loading.table import LoadedScenario
from skirmish.tabletop.movement import find_way_from_any
from skirmish.tabletop.placement import find_footholds, has_room_for
from skirmish.tabletop.position import Table

UNREACHABLE_OBJECTIVE = Check(
    "unreachable-objective",
    "A standard model has no route to the objective from any zone of a side, with the doors as the file has them and "
    "no other models. Only `validate` looks for this, and only in a scenario that has no errors.",
    topic="zones",
    level="warning",
    wrong="terrain: {vault: {kind: wall, rect: {at: [18, 12], size: [6, 6]}, hollow: true}}\n"
    "zones: {camp: {side: red, circle: {at: [5, 5], diameter: 6}}}\n"
    "objectives: {safe: {at: [18, 12]}}",
    mend=("{at: [18, 12]}", "{at: [18, 7]}"),
)


def check_access(loaded: LoadedScenario, report: Report) -> None:
    table, labels = replace(loaded.table, models={}), loaded.objective_labels
    starts = {side: _list_starts(table, side) for side in list_sides_with_zones(table)} if labels else {}
    for name, objective in table.objectives.items():
        if cut_off := [
            quoted(side)
            for side, (spots, feet) in starts.items()
            if len(spots) and find_way_from_any(table, STANDARD_MODEL, spots, feet, objective) is None
        ]:
            message = f"{' and '.join(cut_off)} {'have' if cut_off[1:] else 'has'} no route to {quoted(name)}"
            advice = "move it, or open a way for a 25mm base"
            report.tell(labels[name], UNREACHABLE_OBJECTIVE, message, advice, spot=objective.at)


def _list_starts(table: Table, side: str) -> tuple[Points, Floats]:
    """Returns the side's spots, and its footholds too, as a narrow zone or a table with no board has no spots."""
    zones = [zone for zone in table.zones.values() if zone.side == side]
    found = [foothold for zone in zones for foothold in find_footholds(table, zone, STANDARD_MODEL)]
    spots, feet = np.array([complex(*at) for at, _ in found]), np.array([height for _, height in found])
    free = has_room_for(table, STANDARD_MODEL, spots, feet)
    if table.board is None:
        return spots[free], feet[free]
    area = sum((east - west) * (north - south) for west, south, east, north in (it.shape.bounds for it in zones))
    more, their_feet = list_side_spots(table, side, max(1.0, math.sqrt(area / MOST_SPOTS)))
    return np.append(spots[free], more), np.append(feet[free], their_feet)
