"""From the `zones` and `objectives` sections to what they describe, checked."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from skirmish.analysis.deployment import MOST_SPOTS, STANDARD_MODEL, list_side_spots, list_sides_with_zones
from skirmish.errors import Check, format_length
from skirmish.files.diagnostics import Report, quoted
from skirmish.files.schema import CONFLICTING_KEYS, MISSING_KEY, Named, get_section, is_whole
from skirmish.files.yaml_tree import Node
from skirmish.geometry.arrays import Floats, Points
from skirmish.geometry.shapes import Disc, Index, Shapes, find_point_in
from skirmish.loading.models import IN_TERRAIN, OFF_BOARD, check_third_number, report_not_underfoot
from skirmish.loading.names import Names
from skirmish.loading.schema import ObjectiveForm, TableForm, ZoneForm
from skirmish.loading.shapes import Drafter, Drawing, make_rectangle
from skirmish.loading.values import guess_wrong_unit
from skirmish.tabletop import placement
from skirmish.tabletop.model import SKY, Objective, Zone
from skirmish.tabletop.position import Table, is_under


def build_zones(scenario: TableForm, report: Report) -> tuple[dict[str, Zone], dict[str, Zone]]:
    """Returns the sound zones, in the file's order; and the misshapen ones, which are only to be shown."""
    forms: Named[ZoneForm] = get_section(scenario, "zones")
    drafter = Drafter(scenario, forms, "zone", report)
    zones, misshapen, drawings = dict[str, Zone](), dict[str, Zone](), dict[str, Drawing]()
    for name, form in drafter.sort_originals_first():
        original = zones.get(form.copy_ or "")
        drawing = _draw_zone(name, form, drafter, drawings.get(form.copy_ or ""))
        side = original.side if original and form.side is None else form.side
        if side is None:
            continue
        if drawing and (shape := drafter.build_shape(name, drawing)):
            zones[name], drawings[name] = Zone(name, side, shape), drawing
        elif likeness := drafter.likenesses.get(name):
            misshapen[name] = Zone(name, side, likeness)
    return {name: zones[name] for name in forms if name in zones}, misshapen


def _draw_zone(name: str, form: ZoneForm, drafter: Drafter[ZoneForm], original: Drawing | None) -> Drawing | None:
    report, failures = drafter.report, drafter.report.failures
    if not drafter.check_one_shape(name, form, "side", f", as in {form.example}"):
        return None
    if form.copy_:
        drawing = drafter.draw_copy(form, original)
    else:
        strip = _draw_edge_strip(name, form, drafter.scenario, report) if form.edge else None
        drawing = drafter.draw(name, form, strip)
    if drawing is None or report.failures > failures:
        return None
    return drawing if drafter.check_within_limits(name, drawing) else None


def _draw_edge_strip(name: str, form: ZoneForm, scenario: TableForm, report: Report) -> Drawing | None:
    if form.depth is None and form.width is None:
        report.tell(form.key("edge"), MISSING_KEY, f"with 'edge', {quoted(name)} needs a 'depth' too")
    if scenario.board is None and is_whole(scenario, "board"):
        report.tell(form.node("edge"), MISSING_KEY, "with no board there is no edge", "add a 'board', or use 'rect'")
    if (board := scenario.board) is None or (depth := form.depth) is None:
        return None
    size = (board.width, depth) if form.edge in ("north", "south") else (depth, board.depth)
    corner = (board.width - depth if form.edge == "east" else 0, board.depth - depth if form.edge == "north" else 0)
    return make_rectangle(corner, size, 0, by_corner=True)


def build_objectives(scenario: TableForm, table: Table, names: Names, report: Report) -> dict[str, Objective]:
    """Returns the objectives, each on what is under it; even one badly placed, so that it can be shown and moved."""
    forms: Named[ObjectiveForm] = get_section(scenario, "objectives")
    return {name: _build_objective(name, form, table, names, report) for name, form in forms.readable()}


def _build_objective(name: str, form: ObjectiveForm, table: Table, names: Names, report: Report) -> Objective:
    at = form.at[:2]
    marker, feet = Objective(name, at).marker, table.point(*form.at).feet
    if form.at[2:] and form.stands_on:
        message = "the third number of 'at' and 'stands_on' both say how high it is"
        report.tell(form.key("stands_on"), CONFLICTING_KEYS, message, "keep one")
    elif form.at[2:]:
        check_third_number(form.node("at"), table.stand(marker, feet), report)
    elif form.stands_on:
        node = form.node("stands_on")
        if names.check_support(node, form.stands_on, report) and (piece := table.ground.find_support(form.stands_on)):
            if is_under(piece, marker):
                return Objective(name, at, piece.top)
            report_not_underfoot(node, piece, marker, "objective", report)
    return Objective(name, at, feet)


# Zones and objectives that are badly placed. Each has one error at most, and stays on the table to be moved.

ZONES_OVERLAP = Check(
    "zones-overlap",
    "Zones of different sides overlap by more than `contact`. They may share an edge.",
    topic="zones",
    example="board: {width: 36, depth: 24}\n"
    "zones: {south: {side: red, edge: south, depth: «14→6»}, north: {side: blue, copy: south, mirror: y}}",
)


def check_zones(scenario: TableForm, table: Table, zones: Collection[Zone], report: Report) -> None:
    forms: Named[ZoneForm] = get_section(scenario, "zones")
    blamed: set[str] = set()
    for zone in zones:
        if (form := forms[zone.id]) and (form.copy_ in blamed or not _check_zone(zone, form, forms, table, report)):
            blamed.add(zone.id)
    if not (sound := [zone for zone in zones if zone.id not in blamed]):
        return
    index = Index(Shapes.of([zone.shape for zone in sound]))
    for number, zone in enumerate(sound):
        for other in (sound[it] for it in index.near(zone.shape.bounds, 0) if it < number):
            if other.side != zone.side and (spot := placement.find_shared_spot(table, zone, other)):
                sides = f"{quoted(zone.side)} and {quoted(other.side)}"
                message = f"{quoted(zone.id)} overlaps {quoted(other.id)}, where both {sides} would set up"
                report.tell(forms.ids[zone.id], ZONES_OVERLAP, message, "move one, or make it smaller", spot=spot)
                break


NO_ROOM = Check(
    "no-room",
    "On no surface can a standard model stand with its base wholly in the zone. The models in the file are ignored.",
    topic="zones",
    example="zones: {camp: {side: red, circle: {at: [5, 5], diameter: 0.5«→ ft»}}}",
)


def _check_zone(zone: Zone, form: ZoneForm, forms: Named[ZoneForm], table: Table, report: Report) -> bool:
    """Returns whether the zone is on the board and has room for a model, and reports it if not."""
    label, name = forms.ids[zone.id], quoted(zone.id)
    over, spot = placement.measure_overhang(table.board, zone.shape) if table.board else (0, (0, 0))
    if over > table.conventions.widest_contact:
        part = f"the centre of {name}" if zone.shape.is_round else name
        message = f"{part} is {format_length(over)} over the edge of the board"
        advice = "move it in, or make it smaller"
        if form.edge:
            advice = "lessen its 'depth', which is inches unless it has a unit"
        elif form.rect and form.rect.at:
            advice = "move it in, remembering that 'at' is its centre"
        report.tell(label, OFF_BOARD, message, advice, spot=spot)
    elif not placement.is_wide_enough(zone, STANDARD_MODEL):
        report.tell(label, NO_ROOM, f"{name} is too narrow for a 25mm base", "widen it", spot=find_point_in(zone.shape))
    elif next(placement.find_footholds(table, zone, STANDARD_MODEL), None) is None:
        message = f"there is nowhere in {name} for a model on a 25mm base to stand"
        report.tell(label, NO_ROOM, message, "enlarge it, or move what is in the way", spot=find_point_in(zone.shape))
    else:
        return True
    return False


def check_objectives(scenario: TableForm, table: Table, report: Report) -> None:
    forms: Named[ObjectiveForm] = get_section(scenario, "objectives")
    board, off = table.board, []
    for name, form in forms.readable():
        objective = table.objectives[name]
        over = placement.measure_overhang(board, Disc(objective.at))[0] if board else 0
        if over > table.conventions.widest_contact:
            off.append((form.node("at"), objective.at, f"{quoted(name)} is {format_length(over)} off the board"))
        elif _is_as_high_as_meant(form, objective, table) and (wall := placement.find_wall_round(table, objective)):
            advice = "move it out" + (f", or stand it on top with 'stands_on: {wall.id}'" if wall.top < SKY else "")
            message = f"{quoted(name)} is inside {quoted(wall.id)}, which blocks"
            report.tell(form.node("at"), IN_TERRAIN, message, advice, spot=objective.at)
    slip = guess_wrong_unit([at for _, at, _ in off], board) if board and off else None
    for node, at, message in off[:1] if slip else off:
        more = f", like {len(off) - 1} more" if slip and off[1:] else ""
        report.tell(node, OFF_BOARD, message + more, slip or "move it in", spot=at)


def _is_as_high_as_meant(form: ObjectiveForm, objective: Objective, table: Table) -> bool:
    """Returns whether it is on top of any `stands_on`. If not, that is the mistake, and it is told already."""
    support = table.ground.find_support(form.stands_on)
    return form.stands_on is None or (support is not None and support.top == objective.feet)


UNREACHABLE_OBJECTIVE = Check(
    "unreachable-objective",
    "A standard model has no route to the objective from any zone of a side, with the doors as the file has them and "
    "no other models. Only `validate` looks for this, and only in a scenario that has no errors.",
    topic="zones",
    level="warning",
    example="terrain: {vault: {kind: wall, rect: {at: [18, 12], size: [6, 6]}, hollow: true}}\n"
    "zones: {camp: {side: red, circle: {at: [5, 5], diameter: 6}}}\n"
    "objectives: {safe: {at: [18, «12→7»]}}",
)


def check_access(table: Table, labels: Mapping[str, Node], report: Report) -> None:
    """Warns of an objective that a side cannot reach. It takes routes, so only a thorough reading asks."""
    from skirmish.tabletop.movement import find_way_from_any  # late, to spare other commands the router

    table = replace(table, models={})
    starts = {side: _list_starts(table, side) for side in list_sides_with_zones(table)} if labels else {}
    for name, objective in table.objectives.items():
        ways = {side: find_way_from_any(table, STANDARD_MODEL, *it, objective) for side, it in starts.items()}
        if cut_off := [quoted(side) for side, way in ways.items() if way is None and len(starts[side][0])]:
            message = f"{' and '.join(cut_off)} {'have' if cut_off[1:] else 'has'} no route to {quoted(name)}"
            advice = "move it, or open a way for a 25mm base"
            report.tell(labels[name], UNREACHABLE_OBJECTIVE, message, advice, spot=objective.at)


def _list_starts(table: Table, side: str) -> tuple[Points, Floats]:
    """Returns the side's spots, and its footholds too, as a narrow zone or a table with no board has no spots."""
    zones = [zone for zone in table.zones.values() if zone.side == side]
    found = [foothold for zone in zones for foothold in placement.find_footholds(table, zone, STANDARD_MODEL)]
    spots, feet = np.array([complex(*at) for at, _ in found]), np.array([height for _, height in found])
    free = placement.has_room_for(table, STANDARD_MODEL, spots, feet)
    if table.board is None:
        return spots[free], feet[free]
    area = sum((east - west) * (north - south) for west, south, east, north in (it.shape.bounds for it in zones))
    more, their_feet = list_side_spots(table, side, max(1.0, math.sqrt(area / MOST_SPOTS)))
    return np.append(spots[free], more), np.append(feet[free], their_feet)
