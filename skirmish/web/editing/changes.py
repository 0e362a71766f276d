"""Each change that the page can ask for, and the check that none of them spoils the scenario."""

from skirmish.document.splice import Edit, Remove, Set
from skirmish.loading.table.forms import SHAPE_KEYS
from skirmish.problems import SkirmishError
from skirmish.web.draft import Draft, remembered
from skirmish.web.editing.deleting import deleted, without_attack
from skirmish.web.editing.edited import Edited, fresh_id
from skirmish.web.editing.models import added, moved, standing_still
from skirmish.web.editing.renaming import renamed
from skirmish.web.editing.settling import applied, kept_as_case, set_aside
from skirmish.web.messages import Add, AddModel, Delete, Dispute, MoveModel, PageChange, Rename, SetValues

# The keys that change the ground that a model or a piece stands on.
_SHIFTING = frozenset(
    {"at", "base", "hull", "facing", "profile", "touching", "height", "elevation", "stands_on", *SHAPE_KEYS}
)


def changed(draft: Draft, change: PageChange, dispute: Dispute) -> Edited:
    """An illegal position is let through, to be shown. A value that cannot be read raises SkirmishError."""
    if draft.broken:
        raise SkirmishError(f"mend line {draft.broken.line} under Text first: {draft.broken.message}")
    edited = _made(draft, change, dispute)
    if error := remembered(edited.text).broken:
        raise SkirmishError(error.message)
    return edited


def _made(draft: Draft, change: PageChange, dispute: Dispute) -> Edited:
    match change:
        case AddModel():
            return added(draft, change)
        case MoveModel():
            return moved(draft, change)
        case Add():
            name = fresh_id(change.stem, {*draft.ids, *draft.table.attacks})
            return Edited(_spliced(draft, [Set((*change.path, name), change.keys)]), name)
        case SetValues():
            return _with_values(draft, change)
        case Delete():
            return (without_attack if change.section == "attacks" else deleted)(draft, change.id)
        case Rename():
            return renamed(draft, change)
    if change.do == "set_aside":
        return set_aside(draft)
    return applied(draft, dispute) if change.do == "apply" else kept_as_case(draft, dispute)


def _with_values(draft: Draft, change: SetValues) -> Edited:
    edits: list[Edit] = []
    if len(change.path) == 2 and change.path[0] in ("models", "terrain"):
        name, keys = str(change.path[1]), {path[0] for path, _ in change.values}
        model = draft.table.models.get(name)
        if model and model.footprint.radius:
            keys.discard("facing")  # a round base turns on the spot
        if keys & _SHIFTING:
            edits += standing_still(draft, name)
    elif len(change.path) == 2 and change.path[0] == "profiles" and _SHIFTING & {path[0] for path, _ in change.values}:
        users = [
            name for name, it in draft.loaded.roster.listings.items() if it.values.get("profile") == change.path[1]
        ]
        edits += standing_still(draft, *users)
    for path, value in change.values:
        edits.append(Remove((*change.path, *path)) if value is None else Set((*change.path, *path), value))
    return Edited(_spliced(draft, edits))


def _spliced(draft: Draft, edits: list[Edit]) -> str:
    try:
        return draft.spliced(edits)
    except (IndexError, TypeError, ValueError):
        raise SkirmishError("that change does not fit the scenario's text; make it under Text") from None
