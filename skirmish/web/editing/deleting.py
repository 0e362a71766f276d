"""Taking anything away, and leaving all else as it stands."""

from collections.abc import Iterable, Iterator

from skirmish.document.splice import Edit, Remove, Set
from skirmish.problems import SkirmishError
from skirmish.web.draft import Draft
from skirmish.web.editing.copying import spelt_out
from skirmish.web.editing.edited import Edited
from skirmish.web.editing.models import standing_still
from skirmish.web.editing.plans import without_zone
from skirmish.web.editing.profiles import without_profile
from skirmish.web.editing.settling import tidied
from skirmish.web.messages import Delete

_PLACES = 9


def deleted(draft: Draft, change: Delete) -> Edited:
    edits = {"things": _without_thing, "attacks": _without_attack, "profiles": without_profile, "zones": without_zone}
    return tidied(draft, draft.spliced(edits[change.section](draft, change.id)))


def _without_thing(draft: Draft, name: str) -> Iterable[Edit]:
    return [
        *standing_still(draft, name, going=True),
        *spelt_out(draft, [other for other, form in draft.pieces.items() if form.copy_ == name]),
        *_held_up(draft, name),
        Remove(_entry(draft, name)),
    ]


def _without_attack(draft: Draft, name: str) -> Iterable[Edit]:
    """The models and profiles that had it lose it."""
    if name not in draft.table.attacks:
        raise SkirmishError(f"there is no attack '{name}' to delete")
    edits: list[Edit] = [
        Set((holders, holder, "attacks"), [other for other in form.attacks if other != name])
        for holders in ("profiles", "models")
        for holder, form in draft.forms(holders).items()
        if name in (form.attacks or ())
    ]
    return [*edits, Remove(("attacks", name))]


def _entry(draft: Draft, name: str) -> tuple[str, ...]:
    if name in draft.loaded.roster.listings:
        return "models", name
    if name in draft.table.objectives:
        return "objectives", name
    if name in draft.pieces:
        return "terrain", name
    for wall, form in draft.pieces.items():
        if name in (form.openings or ()):
            return "terrain", wall, "openings", name
    raise SkirmishError(f"'{name}' has no entry of its own to delete")


def _held_up(draft: Draft, name: str) -> Iterator[Edit]:
    """The pieces that stood on it stay as high as they are, and the objectives come down."""
    objectives = draft.forms("objectives").items()
    yield from (Remove(("objectives", other, "stands_on")) for other, form in objectives if form.stands_on == name)
    for other, form in draft.pieces.items():
        if form.stands_on == name and other in draft.table.terrain:
            yield Remove(("terrain", other, "stands_on"))
            yield Set(("terrain", other, "elevation"), round(draft.table.terrain[other].elevation, _PLACES))
