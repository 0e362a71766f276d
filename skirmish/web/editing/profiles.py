"""Making a profile from a model, giving a model one, and taking one away."""

from collections.abc import Iterator

from skirmish.document.splice import Edit, Remove, Set
from skirmish.loading.table.roster import DISPLACES
from skirmish.problems import SkirmishError
from skirmish.web.draft import Draft
from skirmish.web.editing.edited import Edited, fresh_id
from skirmish.web.editing.models import standing_still

# What a model is, as against whose it is, where it stands and what has befallen it.
_NUMBERS = ("base", "hull", "body", "arc", "defence", "health", "attacks", "height", "cover", "move")
_ITS_OWN = ("side", "facing", "statuses", "elevation")


def made_profile(draft: Draft, model: str) -> Edited:
    """The model's numbers move into a new profile, and it stays as it is."""
    name = fresh_id("profile", draft.forms("profiles"))
    keys = _inherited(draft, model) | draft.written("models", model)
    edits: list[Edit] = [Set(("profiles", name), {key: keys[key] for key in _NUMBERS if key in keys})]
    edits += _kept(draft, model, *_ITS_OWN)
    edits += [Set(("models", model, "profile"), name), *(Remove(("models", model, key)) for key in _NUMBERS)]
    return Edited(draft.spliced(edits), notice=f"{model} now has the profile {name}. Rename it under Table.")


def with_profile(draft: Draft, model: str, profile: str | None) -> Edited:
    """The model's own numbers give way to the profile's. With none, it keeps all that its last one gave it."""
    if profile is None:
        return Edited(draft.spliced(_freed(draft, model)))
    given = draft.written("profiles", profile)
    gone = [key for key in _NUMBERS if key in given or DISPLACES.get(key) in given]
    edits: list[Edit] = [*standing_still(draft, model), Set(("models", model, "profile"), profile)]
    edits += _kept(draft, model, *(key for key in _ITS_OWN if key not in given))
    edits += [Remove(("models", model, key)) for key in gone]
    if "hull" in given and "facing" not in given and draft.table.model(model).facing is None:
        edits.append(Set(("models", model, "facing"), 0))
    return Edited(draft.spliced(edits))


def without_profile(draft: Draft, name: str) -> Iterator[Edit]:
    """Its models keep what it gave them."""
    if name not in draft.forms("profiles"):
        raise SkirmishError(f"there is no profile '{name}' to delete")
    for model, form in draft.forms("models").items():
        if form.profile == name:
            yield from _freed(draft, model)
    yield Remove(("profiles", name))


def _freed(draft: Draft, model: str) -> Iterator[Edit]:
    yield from _kept(draft, model, *_NUMBERS, *_ITS_OWN)
    yield Remove(("models", model, "profile"))


def _kept(draft: Draft, model: str, *keys: str) -> Iterator[Edit]:
    """These of its profile's keys, written as its own."""
    return (Set(("models", model, key), value) for key, value in _inherited(draft, model).items() if key in keys)


def _inherited(draft: Draft, model: str) -> dict[str, object]:
    own = draft.written("models", model)
    profile = draft.loaded.roster.listings[model].values.get("profile")
    given = draft.written("profiles", profile) if profile else {}
    return {key: value for key, value in given.items() if key not in own and DISPLACES.get(key) not in own}
