"""From the `objectives` section to objectives, each standing on what is under it."""

from skirmish.geometry.shapes import Disc
from skirmish.loading.report import Report, quoted
from skirmish.loading.sections import Named, section
from skirmish.loading.table.case_forms import TableForm
from skirmish.loading.table.forms import ObjectiveForm
from skirmish.loading.table.names import Names
from skirmish.table.position import Table
from skirmish.table.standing import is_under
from skirmish.table.things import Model, Objective


def build_objectives(scenario: TableForm, table: Table, names: Names, report: Report) -> dict[str, Objective]:
    """One that is badly placed is among them, so that it can be shown and moved."""
    forms: Named[ObjectiveForm] = section(scenario, "objectives")
    return {name: _objective(name, form, table, names, report) for name, form in forms.readable()}


def _objective(name: str, form: ObjectiveForm, table: Table, names: Names, report: Report) -> Objective:
    at = form.at[:2]
    as_a_point = Objective(name, at, table.point(*form.at).feet)
    if form.stands_on is None:
        return as_a_point
    node = form.node("stands_on")
    if form.at[2:]:
        message = "the third number of 'at' and 'stands_on' both say how high it is"
        report.error(form.key("stands_on"), "conflicting-keys", message, "keep one")
    elif names.support(node, form.stands_on, report) and (piece := table.terrain.get(form.stands_on)):
        if is_under(piece, Model(name, Disc(at), Disc(at))):
            return Objective(name, at, piece.top)
        why, advice = f"is not under {quoted(name)}", "move the objective onto it, or delete 'stands_on'"
        if piece.height is None:
            why, advice = "has no top to stand on", "give it a 'height'"
        report.error(node, "not-underfoot", f"{quoted(piece.id)} {why}", advice, spot=at)
    return as_a_point
