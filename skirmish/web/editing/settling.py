"""Writing down a shot's result, and setting aside the cases that no longer fit."""

from typing import Literal

from skirmish.document.tree import Sequence
from skirmish.loading.table.model_edits import ModelEdits
from skirmish.loading.table.rewriting import is_json, without
from skirmish.problems import SkirmishError
from skirmish.scenario import SCRIPTS, Scenario
from skirmish.table.changes import Hurt, apply
from skirmish.table.ruling import Ruling
from skirmish.views.words.figures import counted, listed
from skirmish.views.words.rolls import effects_step
from skirmish.web.editing.change import Change, Edited


class SetAside(Change):
    do: Literal["set_aside"]

    def apply(self, scenario: Scenario) -> Edited:
        return set_aside(scenario)

    def describe(self, before: Scenario, edited: Edited) -> str:
        return "set aside the cases that did not fit"


def applied(scenario: Scenario, ruling: Ruling) -> Edited:
    shot = ruling.shot
    if shot is None or ruling.attack is None or not shot.hits:
        raise SkirmishError("nothing has been hit, so there is no result to apply")
    hurt = apply(scenario.table, Hurt(shot.after))
    result = tidied(scenario, scenario.edit(ModelEdits(scenario.loaded.roster, hurt, 0).edits()))
    step = effects_step(shot, ruling.attack)
    return Edited(
        result.scenario, notice=" ".join(["Applied:", step.finding, *step.details, result.notice or ""]).strip()
    )


def tidied(before: Scenario, after: Scenario) -> Edited:
    """The cases that a change has spoilt are set aside, unless some did not fit before it."""
    had_stale_cases = len(before.file.errors) > len(before.table_errors)
    return Edited(after) if had_stale_cases or after.partial is None else set_aside(after)


def set_aside(scenario: Scenario) -> Edited:
    """Cases and activations with errors in them become comments at the end."""
    loaded = scenario.loaded
    stale = [
        (name, index)
        for name in SCRIPTS
        if isinstance(node := scenario.get_section(name), Sequence)
        for index, item in enumerate(node.items)
        if any(loaded.holds(item, error) for error in scenario.file.errors)
    ]
    if not stale:
        return Edited(scenario)
    kinds = [name for name, _ in stale]
    what = listed([counted(kinds.count(name), name.removesuffix("s")) for name in dict.fromkeys(kinds)])
    where = "in the text's note" if is_json(loaded) else "as comments in the text"
    notice = f"Set aside {what} that no longer fitted, {where}."
    return Edited(Scenario(without(loaded, loaded.source.text, stale)), notice=notice)
