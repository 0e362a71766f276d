"""The changes that a page can make to a scenario's text, so that its comments and layout stay. Each is one class."""

from skirmish.errors import SkirmishError
from skirmish.scenario import Scenario
from skirmish.web.editing.cases import SetAside
from skirmish.web.editing.change import Change, Edited
from skirmish.web.editing.entries import Copy, Delete, OwnShape, Rename
from skirmish.web.editing.floors import keep_footing, list_lost_parts
from skirmish.web.editing.models import AddCast, AddModel, MakeProfile, MoveModel, SetProfile, pin_other_models
from skirmish.web.editing.terrain import AddHouse, AddOpening, Slide, Swing
from skirmish.web.editing.values import Add, SetValues, Tick

AnyChange = (AddModel | MoveModel | Add | SetValues | Tick | Delete | Rename | Copy | OwnShape) | (
    AddCast | AddHouse | AddOpening | Slide | Swing | SetProfile | MakeProfile | SetAside
)


def apply_change(scenario: Scenario, change: Change) -> Edited:
    """Returns the result, even if it is an illegal position. A value that cannot be read raises SkirmishError."""
    if scenario.broken:
        raise SkirmishError(f"mend line {scenario.broken.line} under Text first: {scenario.broken.message}")
    edited = change.apply(scenario)
    if lost := list_lost_parts(scenario, edited.scenario):
        edited = change.apply(scenario.edit(list(pin_other_models(scenario, *lost))))
    edited = keep_footing(scenario, edited)
    if error := edited.scenario.broken:
        raise SkirmishError(error.message)
    return edited
