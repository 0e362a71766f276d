"""What is left of an entry that lacks something it must have. Its other keys may hold mistakes of their own."""

from skirmish.loading.table.case_forms import ActivationForm, CaseForm
from skirmish.loading.table.cases import Script
from skirmish.loading.table.drafting import check_anchor
from skirmish.loading.table.forms import ModelForm, ObjectiveForm, OpeningForm, RectForm, TapeForm
from skirmish.loading.table.openings import check_opening


def check_remnants(script: Script) -> None:
    report = script.report
    for form in report.remnants:
        match form:
            case ModelForm():
                script.roster.check_remnant(form, report)
            case TapeForm() if isinstance(form.from_, str):
                script.names.model(form.node("from"), form.from_, report)
            case CaseForm():
                script.case(0, form)
            case ActivationForm():
                script.activation(form)
            case ObjectiveForm() if form.stands_on:
                script.names.support(form.node("stands_on"), form.stands_on, report)
            case RectForm():
                check_anchor(form, report)
            case OpeningForm():
                check_opening(form, report)
