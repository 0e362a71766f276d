"""Each change that the page can ask for, and the check that none of them spoils the scenario."""

from collections.abc import Iterable, Iterator
from itertools import chain

from skirmish.document.splice import Edit, Remove, Set
from skirmish.loading.table.forms import SHAPE_KEYS
from skirmish.problems import SkirmishError
from skirmish.web.desks import remembered
from skirmish.web.draft import Draft
from skirmish.web.editing.copying import copied, with_own_shape
from skirmish.web.editing.deleting import deleted
from skirmish.web.editing.edited import Edited, fresh_id
from skirmish.web.editing.models import added, moved, standing_still
from skirmish.web.editing.openings import OUTLINE_KEYS, added_opening, held, slid
from skirmish.web.editing.plans import with_objectives_held
from skirmish.web.editing.profiles import made_profile, with_profile
from skirmish.web.editing.renaming import renamed
from skirmish.web.editing.settling import set_aside
from skirmish.web.messages import (
    Add,
    AddModel,
    Alteration,
    Copy,
    Delete,
    MoveModel,
    Rename,
    Reshape,
    SetAside,
    SetProfile,
    SetValues,
    Slide,
    Swing,
    Tick,
)

# The keys that change the ground that a model or a piece stands on.
_SHIFTING = frozenset(
    {"at", "base", "hull", "facing", "profile", "touching", "height", "elevation", "stands_on", *SHAPE_KEYS}
)


def changed(draft: Draft, change: Alteration) -> Edited:
    """An illegal position is let through, to be shown. A value that cannot be read raises SkirmishError."""
    if draft.broken:
        raise SkirmishError(f"mend line {draft.broken.line} under Text first: {draft.broken.message}")
    if isinstance(change, Slide | Swing | Delete | Rename) and (piece := draft.table.terrain.get(change.id)):
        is_a_thing = getattr(change, "section", "things") == "things"
        draft = with_own_shape(draft, piece.part_of) if piece.part_of and is_a_thing else draft
    edited = with_objectives_held(draft, _made(draft, change))
    if error := remembered(edited.text).broken:
        raise SkirmishError(error.message)
    return edited


def _made(draft: Draft, change: Alteration) -> Edited:
    match change:
        case AddModel():
            return added(draft, change)
        case MoveModel():
            return moved(draft, change)
        case Add():
            name = fresh_id(
                change.stem, {*draft.ids, *draft.table.attacks, *draft.forms("profiles"), *draft.table.zones}
            )
            return Edited(_spliced(draft, [Set((*change.path, name), change.keys)]), name)
        case SetValues():
            return _with_values(draft, change)
        case Tick():
            return _ticked(draft, change)
        case Delete():
            return deleted(draft, change)
        case Copy():
            return copied(draft, change)
        case Reshape(do="own_shape"):
            return Edited(with_own_shape(draft, change.id).text)
        case Reshape():
            return added_opening(with_own_shape(draft, change.id), change.id, change.do.removeprefix("add_"))
        case Slide():
            return slid(draft, _wall_of(draft, change.id), change.id, change.at)
        case Swing():
            door = ("terrain", _wall_of(draft, change.id), "openings", change.id, "open")
            return Edited(draft.spliced([*standing_still(draft, change.id), Set(door, change.open)]))
        case SetProfile(do="make_profile"):
            return made_profile(draft, change.id)
        case SetProfile():
            return with_profile(draft, change.id, change.profile)
        case Rename():
            return renamed(draft, change)
        case SetAside():
            return set_aside(draft)


def _ticked(draft: Draft, tick: Tick) -> Edited:
    section = "profiles" if tick.section == "profiles" else "models"
    draft.written(section, tick.id)  # says so if there is none
    holder = draft.forms(section)[tick.id] if section == "profiles" else draft.table.model(tick.id)
    others = [word for word in getattr(holder, tick.key) or () if word != tick.word]
    return Edited(draft.spliced([Set((section, tick.id, tick.key), [*others, tick.word] if tick.on else others)]))


def _wall_of(draft: Draft, opening: str) -> str:
    if (piece := draft.table.terrain.get(opening)) is None or piece.part_of is None:
        raise SkirmishError(f"there is no window or door '{opening}'")
    return piece.part_of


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
    return Edited(_spliced(draft, chain(edits, _given(draft, change))))


def _given(draft: Draft, change: SetValues) -> Iterator[Edit]:
    """A wall's openings are held in place, unless the change itself says where they go."""
    edits = [Remove((*change.path, *at)) if it is None else Set((*change.path, *at), it) for at, it in change.values]
    yield from edits
    keys = {path[0] for path, _ in change.values}
    if len(change.path) == 2 and change.path[0] == "terrain" and keys.intersection(OUTLINE_KEYS):
        yield from () if "openings" in keys else held(draft, str(change.path[1]), edits)


def _spliced(draft: Draft, edits: Iterable[Edit]) -> str:
    try:
        return draft.spliced(edits)
    except (IndexError, TypeError, ValueError):
        raise SkirmishError("that change does not fit the scenario's text; make it under Text") from None
