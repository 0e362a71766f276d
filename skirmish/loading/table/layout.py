"""Zones and objectives that are badly placed. Each has one error at most, and stays on the table to be moved."""

from collections.abc import Collection

from skirmish.analysis.standard import STANDARD_MODEL
from skirmish.geometry.polygons import outline
from skirmish.geometry.shapes import Disc, Index, Point, Shapes
from skirmish.loading.report import Report, quoted
from skirmish.loading.sections import Named, section
from skirmish.loading.table.case_forms import TableForm
from skirmish.loading.table.faults import IN_TERRAIN, OFF_BOARD
from skirmish.loading.table.forms import ObjectiveForm, ZoneForm
from skirmish.loading.table.units import wrong_unit
from skirmish.problems import Check, inches
from skirmish.table.position import Table
from skirmish.table.things import SKY, Objective, Zone
from skirmish.table.zones import footholds, is_wide_enough, overhang, shared_spot, wall_round

ZONES_OVERLAP = Check(
    "zones-overlap",
    "Zones of different sides overlap by more than `contact`. They may share an edge.",
    topic="zones",
    wrong="board: {width: 36, depth: 24}\n"
    "zones: {south: {side: red, edge: south, depth: 14}, north: {side: blue, copy: south, mirror: y}}",
    mend=("14", "6"),
)


def check_zones(scenario: TableForm, table: Table, zones: Collection[Zone], report: Report) -> None:
    forms: Named[ZoneForm] = section(scenario, "zones")
    blamed: set[str] = set()
    for zone in zones:
        form = forms[zone.id]
        if form and (form.copy_ in blamed or not _has_its_place(zone, form, forms, table, report)):
            blamed.add(zone.id)
    if not (sound := [zone for zone in zones if zone.id not in blamed]):
        return
    index = Index(Shapes.of([zone.shape for zone in sound]))
    for number, zone in enumerate(sound):
        for other in (sound[it] for it in index.near(zone.shape.bounds, 0) if it < number):
            if other.side != zone.side and (spot := shared_spot(table, zone, other)):
                sides = f"{quoted(zone.side)} and {quoted(other.side)}"
                message = f"{quoted(zone.id)} overlaps {quoted(other.id)}, where both {sides} would set up"
                report.tell(forms.ids[zone.id], ZONES_OVERLAP, message, "move one, or make it smaller", spot=spot)
                break


NO_ROOM = Check(
    "no-room",
    "On no surface can a standard model stand with its base wholly in the zone. The models in the file are ignored.",
    topic="zones",
    wrong="zones: {camp: {side: red, circle: {at: [5, 5], diameter: 0.5}}}",
    mend=("0.5", "0.5 ft"),
)


def _has_its_place(zone: Zone, form: ZoneForm, forms: Named[ZoneForm], table: Table, report: Report) -> bool:
    label, name = forms.ids[zone.id], quoted(zone.id)
    over, spot = overhang(table.board, zone.shape) if table.board else (0, (0, 0))
    if over > table.conventions.widest_contact:
        message = f"{'the centre of ' * zone.shape.is_round}{name} is {inches(over)} over the edge of the board"
        advice = "move it in, or make it smaller"
        if form.edge:
            advice = "lessen its 'depth', which is inches unless it has a unit"
        elif form.rect and form.rect.at:
            advice = "move it in, remembering that 'at' is its centre"
        report.tell(label, OFF_BOARD, message, advice, spot=spot)
    elif not is_wide_enough(zone, STANDARD_MODEL):
        report.tell(label, NO_ROOM, f"{name} is too narrow for a 25mm base", "widen it", spot=_middle(zone))
    elif next(footholds(table, zone, STANDARD_MODEL), None) is None:
        message = f"there is nowhere in {name} for a model on a 25mm base to stand"
        report.tell(label, NO_ROOM, message, "enlarge it, or move what is in the way", spot=_middle(zone))
    else:
        return True
    return False


def _middle(zone: Zone) -> Point:
    x, y = outline(zone.shape).point_on_surface().coords[0]
    return x, y


def check_objectives(scenario: TableForm, table: Table, report: Report) -> None:
    forms: Named[ObjectiveForm] = section(scenario, "objectives")
    board, off = table.board, []
    for name, form in forms.readable():
        objective = table.objectives[name]
        if board and (over := overhang(board, Disc(objective.at))[0]) > table.conventions.widest_contact:
            off.append((form.node("at"), objective.at, f"{quoted(name)} is {inches(over)} off the board"))
        elif _is_as_high_as_meant(form, objective, table) and (wall := wall_round(table, objective)):
            advice = "move it out" + (f", or stand it on top with 'stands_on: {wall.id}'" if wall.top < SKY else "")
            message = f"{quoted(name)} is inside {quoted(wall.id)}, which blocks"
            report.tell(form.node("at"), IN_TERRAIN, message, advice, spot=objective.at)
    slip = wrong_unit([at for _, at, _ in off], board) if board and off else None
    for node, at, message in off[:1] if slip else off:
        more = f", like {len(off) - 1} more" if slip and off[1:] else ""
        report.tell(node, OFF_BOARD, message + more, slip or "move it in", spot=at)


def _is_as_high_as_meant(form: ObjectiveForm, objective: Objective, table: Table) -> bool:
    """If not, that is the mistake, and it is told already."""
    support = table.terrain.get(form.stands_on or "")
    return form.stands_on is None or (support is not None and support.top == objective.feet)
