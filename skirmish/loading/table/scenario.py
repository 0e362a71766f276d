"""One open table's scenario, from its tree to a checked position with its cases and activations."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from skirmish.document.source import Source
from skirmish.document.tree import Node
from skirmish.loading.loaded import Loaded
from skirmish.loading.places import read_place
from skirmish.loading.report import Report
from skirmish.loading.sections import Named, section
from skirmish.loading.table.case_forms import TableForm
from skirmish.loading.table.cases import Case, Script
from skirmish.loading.table.faults import OFF_BOARD, report_fault
from skirmish.loading.table.forms import ChangeForm, ConventionsForm, PlaceForm
from skirmish.loading.table.layout import check_objectives, check_zones
from skirmish.loading.table.limits import check_limits
from skirmish.loading.table.names import Names
from skirmish.loading.table.objectives import build_objectives
from skirmish.loading.table.outlines import Drawing
from skirmish.loading.table.roster import Roster
from skirmish.loading.table.terrain import build_terrain
from skirmish.loading.table.units import wrong_unit
from skirmish.loading.table.warnings import INSPECTORS, Inspection
from skirmish.loading.table.zones import build_zones
from skirmish.loading.values import OUT_OF_RANGE
from skirmish.table.orders import Activation
from skirmish.table.position import Table
from skirmish.table.things import Attack, Board, Conventions, Flamer, Model

_BY_ID = ("terrain", "attacks", "profiles", "models", "zones", "objectives")


@dataclass(frozen=True, kw_only=True)
class LoadedScenario(Loaded):
    """If it has errors, `table` holds what could be built, illegal positions and all, and is only for showing."""

    table: Table
    cases: tuple[Case, ...] = ()
    activations: tuple[Activation, ...] = ()
    roster: Roster = field(repr=False)
    objective_labels: Mapping[str, Node] = field(repr=False)
    entries: Mapping[str, Mapping[str, Any]] = field(repr=False)  # each section's forms by id, with lengths in inches
    drawings: Mapping[str, Drawing] = field(repr=False)  # that the pieces were made from

    def placed(
        self, changes: Mapping[str, Mapping[str, Any]], concerned: Iterable[object] | None = None
    ) -> tuple[Model, ...]:
        """The models that differ from the file's when these keys are overridden, as by a case's `place`.

        A value is a number, a list, or text as it would be typed. Of the models that only turn to face a moved one,
        or lose contact with it, those in `concerned` are included: by default, all. Raises PlaceError.
        """

        def apply(form: PlaceForm, report: Report) -> tuple[Model, ...]:
            place: Named[ChangeForm] = section(form, "place")
            return self.roster.placed(place, self.table.models if concerned is None else concerned, report)

        return read_place(changes, PlaceForm, apply)


def read_table(source: Source, root: Node, report: Report) -> LoadedScenario | None:
    check_limits(root)
    if (form := TableForm.read(root, report)) is None:
        return None
    terrain = build_terrain(form, report)
    names = Names(form, terrain)
    names.check_distinct(report)
    deployment = build_zones(form, report)
    bare_table = Table(
        form.name,
        Board(**form.board.given()) if form.board else None,
        _conventions(form.conventions, report),
        terrain.pieces,
        attacks={name: Attack(name, **attack.given()) for name, attack in section(form, "attacks").readable()},
        zones=deployment.zones | deployment.misshapen,
    )
    bare_table = replace(bare_table, objectives=build_objectives(form, bare_table, names, report))
    check_zones(form, bare_table, deployment.zones.values(), report)
    check_objectives(form, bare_table, report)
    roster = Roster(form, bare_table, names, report)
    _report_faults(roster, report)
    script = Script(source, names, roster, report)
    cases = [script.case(index, case) for index, case in enumerate(form.cases or ()) if case]
    activations = [script.activation(activation) for activation in form.activations or () if activation]
    for inspect in INSPECTORS:
        inspect(Inspection(form, terrain, names, roster, report, source.folder))
    return LoadedScenario(
        source=source,
        root=root,
        table=replace(roster.table, terrain=terrain.pieces | terrain.misshapen) if terrain.misshapen else roster.table,
        cases=tuple(filter(None, cases)),
        activations=tuple(filter(None, activations)),
        roster=roster,
        objective_labels=names.objectives or {},
        entries={name: dict(section(form, name).readable()) for name in _BY_ID},
        drawings=terrain.drawings,
    )


def _conventions(form: ConventionsForm | None, report: Report) -> Conventions:
    if form is None:
        return Conventions()
    flamer = Flamer(**form.flamer.given()) if form.flamer else Flamer()
    if form.flamer and flamer.length < max(flamer.tip, flamer.end):
        message = "the flamer cannot be wider than it is long"
        report.tell(form.node("flamer"), OUT_OF_RANGE, message, "check its 'length', 'tip' and 'end'")
    return Conventions(**{**form.given(), "flamer": flamer})


def _report_faults(roster: Roster, report: Report) -> None:
    faults, table = roster.faults(), roster.table
    roster.arrangement.blamed.update(fault.model for fault in faults)
    off = [fault for fault in faults if fault.kind == "off_board"]
    if table.board and off and (advice := wrong_unit([table.models[fault.model].at for fault in off], table.board)):
        first, more = off[0], f", like {len(off) - 1} more" if len(off) > 1 else ""
        node = roster.listings[first.model].entry.where("at")
        report.tell(node, OFF_BOARD, f"{first}{more}", advice, spot=table.models[first.model].at)
        faults = [fault for fault in faults if fault.kind != "off_board"]
    for fault in faults:
        report_fault(roster.arrangement, fault)
