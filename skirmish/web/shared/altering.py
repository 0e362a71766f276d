"""A change to the scenario's text as a deed: what it is about, and what the log calls it."""

from collections.abc import Iterable
from dataclasses import replace

from skirmish.document.merging import Keys, differences, merged
from skirmish.problems import SkirmishError
from skirmish.scenario import Scenario
from skirmish.table.ruling import Ruling
from skirmish.views.words.figures import listed
from skirmish.web.editing import apply_change
from skirmish.web.editing.change import Change
from skirmish.web.editing.keeping import with_case
from skirmish.web.editing.models import AddModel
from skirmish.web.editing.renaming import Rename
from skirmish.web.editing.settling import applied
from skirmish.web.editing.values import SECTIONS
from skirmish.web.shared.records import Deed, Moment, Renaming
from skirmish.web.shared.requests import Pick, Retype
from skirmish.web.shared.shooting import CLEARED, afresh, has_dice, outlasting, with_pick

_MOST_SUBJECTS = 20


def with_scenario(moment: Moment, scenario: Scenario, words: str, subjects: Iterable[Keys] = ()) -> Deed:
    dispute = outlasting(moment.dispute, moment.scenario, scenario)
    details = [CLEARED] if has_dice(moment.dispute) and not has_dice(dispute) else []
    return Deed(replace(moment, scenario=scenario, dispute=dispute), words, list(subjects), details)


def altered(moment: Moment, change: Change, run_from: Moment | None = None) -> Deed:
    """`run_from` is where a run of small changes began, which the words then sum up."""
    edited = apply_change(moment.scenario, change)
    words = change.describe((run_from or moment).scenario, edited)
    deed = with_scenario(moment, edited.scenario, words, change.list_subjects(moment.scenario, edited))
    if isinstance(change, Rename) and edited.made:
        renaming = Renaming(change.section, change.id, edited.made)
        renamed = replace(deed.after, dispute=moment.dispute.follow_renaming(*renaming))
        deed = replace(deed, after=renamed, details=(), renaming=renaming)
    if isinstance(change, AddModel) and edited.made:
        dispute = with_pick(deed.after.dispute, Pick(do="either", id=edited.made), edited.scenario)
        deed = replace(deed, after=replace(deed.after, dispute=dispute))
    return replace(deed, made=edited.made, notice=" ".join(filter(None, [edited.notice, *deed.details])) or None)


def result_applied(moment: Moment, ruling: Ruling) -> Deed:
    edited = applied(moment.scenario, ruling)
    assert ruling.shot and edited.notice
    dispute, target = afresh(moment.dispute), ruling.shot.after.get(str(moment.dispute.target))
    if target and not target.health:  # so that the next tap is the next target
        dispute = dispute.model_copy(update={"target": None})
    return Deed(
        replace(moment, scenario=edited.scenario, dispute=dispute),
        f"applied {ruling.attacker.id}'s hit on {listed(ruling.shot.hits, 4)}",
        [("models", name) for name in ruling.shot.hits],
        [edited.notice.removeprefix("Applied: ")],
        edited.notice,
    )


def case_kept(moment: Moment, case: dict[str, object]) -> Deed:
    edited = with_case(moment.scenario, case)
    return Deed(replace(moment, scenario=edited.scenario), "kept the ruling as a case", notice=edited.notice)


def retyped(moment: Moment, typed: Retype) -> Deed:
    """A mistake stays in the typist's box, where it stops nobody else, unless the table is being mended."""
    was_sound, scenario = not moment.scenario.broken, Scenario(typed.text)
    if any(error.code == "empty-file" for error in scenario.file.errors):
        raise SkirmishError("the text is empty; for an empty table, choose that in the menu")
    if was_sound and scenario.broken:
        raise SkirmishError(f"line {scenario.broken.line} of the text: {scenario.broken.message}")
    text = merged(typed.base, typed.text, moment.text, ours_win=True).text
    scenario = scenario if text == typed.text else Scenario(text)
    if (error := scenario.broken) and was_sound:
        raise SkirmishError(f"the table has changed since that was typed, and now {error.message}")
    subjects = [it for it in dict.fromkeys(keys[:2] for keys in differences(moment.text, text)) if it]
    names = [keys[-1] if keys[0] in SECTIONS else keys[0] for keys in subjects]
    words = f"changed {listed(list(dict.fromkeys(names)), 4)} in the text" if names else "changed the text"
    return with_scenario(moment, scenario, words, subjects[:_MOST_SUBJECTS])
