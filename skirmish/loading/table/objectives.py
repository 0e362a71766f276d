"""From the `objectives` section to objectives, each standing on what is under it."""

from skirmish.loading.keys import CONFLICTING_KEYS
from skirmish.loading.report import Report
from skirmish.loading.sections import Named, section
from skirmish.loading.table.arranging import check_third_number, report_not_underfoot
from skirmish.loading.table.case_forms import TableForm
from skirmish.loading.table.forms import ObjectiveForm
from skirmish.loading.table.names import Names
from skirmish.table.position import Table
from skirmish.table.standing import is_under
from skirmish.table.things import Objective


def build_objectives(scenario: TableForm, table: Table, names: Names, report: Report) -> dict[str, Objective]:
    """One that is badly placed is among them, so that it can be shown and moved."""
    forms: Named[ObjectiveForm] = section(scenario, "objectives")
    return {name: _objective(name, form, table, names, report) for name, form in forms.readable()}


def _objective(name: str, form: ObjectiveForm, table: Table, names: Names, report: Report) -> Objective:
    at = form.at[:2]
    marker, feet = Objective(name, at).marker, table.point(*form.at).feet
    if form.at[2:] and form.stands_on:
        message = "the third number of 'at' and 'stands_on' both say how high it is"
        report.tell(form.key("stands_on"), CONFLICTING_KEYS, message, "keep one")
    elif form.at[2:]:
        check_third_number(form.node("at"), table.stood(marker, feet), report)
    elif form.stands_on:
        node = form.node("stands_on")
        if names.support(node, form.stands_on, report) and (piece := table.terrain.get(form.stands_on)):
            if is_under(piece, marker):
                return Objective(name, at, piece.top)
            report_not_underfoot(node, piece, marker, "objective", report)
    return Objective(name, at, feet)
