"""Writing down a shot's result, and setting aside the cases that no longer fit."""

from skirmish.document.tree import Sequence
from skirmish.loading.table.model_edits import ModelEdits
from skirmish.loading.table.rewriting import is_json, without
from skirmish.problems import SkirmishError
from skirmish.table.changes import Hurt, apply
from skirmish.table.ruling import Ruling
from skirmish.views.words.figures import counted, listed
from skirmish.views.words.rolls import effects_step
from skirmish.web.desks import remembered
from skirmish.web.draft import SCRIPTS, Draft
from skirmish.web.editing.edited import Edited


def applied(draft: Draft, ruling: Ruling) -> Edited:
    shot = ruling.shot
    if shot is None or ruling.attack is None or not shot.hits:
        raise SkirmishError("nothing has been hit, so there is no result to apply")
    hurt = apply(draft.table, Hurt(shot.after))
    result = tidied(draft, draft.spliced(ModelEdits(draft.loaded.roster, hurt, 0).edits()))
    step = effects_step(shot, ruling.attack)
    return Edited(result.text, notice=" ".join(["Applied:", step.finding, *step.details, result.notice or ""]).strip())


def tidied(before: Draft, text: str) -> Edited:
    """The cases that a change has spoilt are set aside, unless some did not fit before it."""
    after = remembered(text)
    had_stale_cases = len(before.file.errors) > len(before.table_errors)
    return Edited(text) if had_stale_cases or after.scenario is None else set_aside(after)


def set_aside(draft: Draft) -> Edited:
    """Cases and activations with errors in them become comments at the end."""
    loaded = draft.loaded
    stale = [
        (name, index)
        for name in SCRIPTS
        if isinstance(node := draft.section(name), Sequence)
        for index, item in enumerate(node.items)
        if any(loaded.holds(item, error) for error in draft.file.errors)
    ]
    if not stale:
        return Edited(draft.text)
    kinds = [name for name, _ in stale]
    what = listed([counted(kinds.count(name), name.removesuffix("s")) for name in dict.fromkeys(kinds)])
    where = "in the text's note" if is_json(loaded) else "as comments in the text"
    notice = f"Set aside {what} that no longer fitted, {where}."
    return Edited(without(loaded, loaded.source.text, stale), notice=notice)
