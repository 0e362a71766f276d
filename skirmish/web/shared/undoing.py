"""Taking back one player's change, from a table that others may have changed since."""

import math
from dataclasses import replace

from skirmish.document.merging import Keys, differences, merged, overlap
from skirmish.document.splice import Edit, Remove, Set
from skirmish.geometry.tolerances import LENGTH
from skirmish.problems import SkirmishError
from skirmish.scenario import Scenario
from skirmish.web.editing.renaming import Rename
from skirmish.web.shared.altering import altered, with_scenario
from skirmish.web.shared.records import ANOTHER, EVERYTHING, Deed, FileCopy, Moment, Renaming, Stride
from skirmish.web.shared.shooting import bears_on, has_dice

_PLACES = 9


class Overtaken(SkirmishError):
    """Taking it back would take back somebody else's change too."""


def is_only_the_shots(stride: Stride) -> bool:
    return replace(stride.before, dispute=stride.after.dispute) == stride.after


def taken_back(moment: Moment, stride: Stride) -> Deed:
    before, after = stride.before, stride.after
    if moment.begun != after.begun:
        raise Overtaken("another table has been opened since")
    if before.begun != after.begun:
        if moment.text != after.text:
            raise Overtaken("that table has been changed since, and those changes must be undone first")
        return Deed(replace(before, origin=_origin(moment, stride)))
    if is_only_the_shots(stride):
        if moment.dispute != after.dispute or bears_on(after.dispute, after.scenario, moment.scenario):
            raise Overtaken("the shot has changed since")
        return Deed(replace(moment, dispute=before.dispute))
    if stride.renaming:
        return _renamed_back(moment, stride.renaming)
    deed = with_scenario(moment, _merge_back(moment, stride), "", stride.subjects)
    if (result := replace(deed.after, origin=_origin(moment, stride))) == moment:
        raise Overtaken("it has been changed since")
    # The dice come back with the table that they were rolled for.
    same_table = not bears_on(before.dispute, before.scenario, result.scenario)
    if before.dispute != after.dispute == moment.dispute and same_table and not has_dice(moment.dispute):
        result = replace(result, dispute=before.dispute)
    return replace(deed, after=result)


def _origin(moment: Moment, stride: Stride) -> FileCopy:
    """A table that no longer has what the file brought to it must ask before it overwrites that."""
    if stride.before.origin == stride.after.origin:
        return moment.origin
    return stride.before.origin if moment.origin == stride.after.origin else moment.origin._replace(stamp=ANOTHER)


def _renamed_back(moment: Moment, renaming: Renaming) -> Deed:
    try:
        if renaming.section == "things" and renaming.new not in moment.scenario.ids:
            raise SkirmishError(f"there is no {renaming.new} now")
        return altered(moment, Rename(do="rename", section=renaming.section, id=renaming.new, to=renaming.old))
    except SkirmishError as error:
        raise Overtaken(str(error)) from None


def _merge_back(moment: Moment, stride: Stride) -> Scenario:
    """What the change did by the way, such as giving a new table its attacks, stays if others now depend on it."""
    before, after = stride.before.text, stride.after.text
    if moment.text == after:
        return stride.before.scenario
    others, subjects = differences(after, moment.text), stride.subjects or [EVERYTHING]
    # A piece's shape and its openings make sense only together.
    clashes = [it for it in subjects if it[:1] == ("terrain",) and any(overlap(it, other) for other in others)]
    for only in (None, subjects):
        try:
            text, found = merged(after, before, moment.text, ours_win=False, only=only)
        except SkirmishError as error:
            raise Overtaken(str(error)) from None
        if clash := next((it or one for it in subjects for one in clashes + found if overlap(it, one)), None):
            raise Overtaken(f"{_called(clash)} has been changed since")
        if not (scenario := Scenario(text)).broken:
            return _with_all_in_place(scenario, moment, stride)
    raise Overtaken("a later change depends on it")


def _called(keys: Keys) -> str:
    return keys[:2][-1] if len(keys) > 1 else f"the {keys[0]}"


def _with_all_in_place(scenario: Scenario, moment: Moment, stride: Stride) -> Scenario:
    """A model that is placed from another, or touches it, must not be dragged along."""
    before, after, now = (it.scenario.table.models for it in (stride.before, stride.after, moment))
    edits: list[Edit] = []
    for name, model in scenario.table.models.items():
        goes_back = name in before and (name not in now or (name in after and after[name].at == now[name].at))
        wanted = (before if goes_back else now).get(name, model)
        is_stretched = model.touching and name in scenario.loaded.roster.arrangement.blamed
        if math.dist(model.at, wanted.at) > LENGTH or is_stretched:
            at = [round(part, _PLACES) for part in wanted.at]
            edits += [Set(("models", name, "at"), at), Remove(("models", name, "touching"))]
    return scenario.edit(edits) if edits else scenario
