"""A change to the scenario's text as a deed: what it is about, and what the log calls it."""

import math
from collections.abc import Iterable
from dataclasses import replace

from skirmish.document.merging import Keys, differences, merged
from skirmish.document.spelling import as_word
from skirmish.loading.table.forms import SHAPE_KEYS
from skirmish.problems import SkirmishError
from skirmish.table.ruling import Ruling
from skirmish.views.words.figures import inches, listed, point
from skirmish.views.words.rolls import status_name
from skirmish.web.desks import remembered
from skirmish.web.dispute import following
from skirmish.web.draft import Draft
from skirmish.web.editing import changed
from skirmish.web.editing.keeping import with_case
from skirmish.web.editing.settling import applied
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
from skirmish.web.shared.records import Deed, Moment, Renaming
from skirmish.web.shared.requests import Pick, Retype
from skirmish.web.shared.shooting import CLEARED, afresh, has_dice, outlasting, with_pick

_SECTIONS = {"models": "things", "terrain": "things", "attacks": "attacks", "profiles": "profiles"}
_SECTIONS |= {"zones": "zones", "objectives": "things"}
_MOST_SUBJECTS = 20


def with_text(moment: Moment, text: str, words: str, subjects: Iterable[Keys] = ()) -> Deed:
    dispute = outlasting(moment.dispute, remembered(moment.text), remembered(text))
    lost = has_dice(moment.dispute) and not has_dice(dispute)
    return Deed(replace(moment, text=text, dispute=dispute), words, list(subjects), [CLEARED] * lost)


def altered(moment: Moment, change: Alteration, run_from: Moment | None = None) -> Deed:
    """`run_from` is where a run of small changes began, which the words then sum up."""
    before = remembered(moment.text)
    if isinstance(change, SetValues) and not before.broken:
        _check_is_there(before, tuple(map(str, change.path)))
    edited = changed(before, change)
    after = remembered(edited.text)
    words = _words(change, remembered(run_from.text) if run_from else before, after, edited.made)
    deed = with_text(moment, edited.text, words, _subjects(change, before, after, edited.made))
    if isinstance(change, Rename) and edited.made:
        renamed = replace(deed.after, dispute=following(moment.dispute, change, edited.made))
        deed = replace(deed, after=renamed, details=(), renaming=Renaming(change.section, change.id, edited.made))
    if isinstance(change, AddModel) and edited.made:
        dispute = with_pick(deed.after.dispute, Pick(do="either", id=edited.made), after)
        deed = replace(deed, after=replace(deed.after, dispute=dispute))
    return replace(deed, made=edited.made, notice=" ".join(filter(None, [edited.notice, *deed.details])) or None)


def result_applied(moment: Moment, ruling: Ruling) -> Deed:
    edited = applied(remembered(moment.text), ruling)
    assert ruling.shot and edited.notice
    dispute, target = afresh(moment.dispute), ruling.shot.after.get(str(moment.dispute.target))
    if target and not target.health:  # so that the next tap is the next target
        dispute = dispute.model_copy(update={"target": None})
    return Deed(
        replace(moment, text=edited.text, dispute=dispute),
        f"applied {ruling.attacker.id}'s hit on {listed(ruling.shot.hits, 4)}",
        [("models", name) for name in ruling.shot.hits],
        [edited.notice.removeprefix("Applied: ")],
        edited.notice,
    )


def case_kept(moment: Moment, case: dict[str, object]) -> Deed:
    edited = with_case(remembered(moment.text), case)
    return Deed(replace(moment, text=edited.text), "kept the ruling as a case", notice=edited.notice)


def retyped(moment: Moment, typed: Retype) -> Deed:
    """A mistake stays in the typist's box, where it stops nobody else, unless the table is being mended."""
    was_sound, draft = not remembered(moment.text).broken, remembered(typed.text)
    if any(error.code == "empty-file" for error in draft.file.errors):
        raise SkirmishError("the text is empty; for an empty table, choose that in the menu")
    if was_sound and draft.broken:
        raise SkirmishError(f"line {draft.broken.line} of the text: {draft.broken.message}")
    text = merged(typed.base, typed.text, moment.text, ours_win=True).text
    if was_sound and (error := remembered(text).broken):
        raise SkirmishError(f"the table has changed since that was typed, and now {error.message}")
    subjects = [it for it in dict.fromkeys(keys[:2] for keys in differences(moment.text, text)) if it]
    names = [keys[-1] if keys[0] in _SECTIONS else keys[0] for keys in subjects]
    words = f"changed {listed(list(dict.fromkeys(names)), 4)} in the text" if names else "changed the text"
    return with_text(moment, text, words, subjects[:_MOST_SUBJECTS])


def under_its_new_name(change: Alteration, renaming: Renaming) -> Alteration:
    """For a change that was made before its page had heard of the renaming."""
    section, old, new = renaming
    if isinstance(change, SetValues):
        is_named = _SECTIONS.get(str(change.path[0])) == section if change.path else False
        path = tuple(new if is_named and depth in (1, 3) and it == old else it for depth, it in enumerate(change.path))
        return change.model_copy(update={"path": path})
    is_named = getattr(change, "id", None) == old and getattr(change, "section", "things") == section
    return change.model_copy(update={"id": new}) if is_named else change


def _check_is_there(draft: Draft, path: Keys) -> None:
    """Or setting a key of what another player has deleted would make half of it again."""
    if path[1:] and path[0] in _SECTIONS:
        draft.written(path[0], path[1])
    if path[2:3] == ("openings",) and path[3:] and path[3] not in draft.ids:
        raise SkirmishError(f"there is no window or door '{path[3]}'")


def _subjects(change: Alteration, before: Draft, after: Draft, made: str | None) -> list[Keys]:
    if isinstance(change, SetAside):
        return []
    if isinstance(change, SetValues):
        paths = [change.path] if change.path[1:] else [(*change.path, *path)[:2] for path, _ in change.values]
        return list(dict.fromkeys(map(_as_keys, paths)))
    if isinstance(change, Add):
        return [_as_keys((*change.path, made or ""))]
    section = getattr(change, "section", "things")
    names = [made] if isinstance(change, AddModel | Copy) else [change.id, made]
    return [_keys_of(name, before, after) if section == "things" else (section, name) for name in names if name]


def _as_keys(path: tuple[str | int, ...]) -> Keys:
    return tuple(str(it) if depth % 2 and path[0] in _SECTIONS else as_word(str(it)) for depth, it in enumerate(path))


def _keys_of(name: str, *drafts: Draft) -> Keys:
    for draft in drafts:
        if (piece := draft.table.terrain.get(name)) and piece.part_of:
            is_its_own = not draft.pieces[piece.part_of].copy_
            return ("terrain", piece.part_of, "openings", name)[: 4 if is_its_own else 2]
        if name in draft.table.models:
            return "models", name
        if name in draft.table.objectives:
            return "objectives", name
    return "terrain", name


def _words(change: Alteration, before: Draft, after: Draft, made: str | None) -> str:
    match change:
        case AddModel():
            return f"added {made} at {point(change.at)}"
        case MoveModel():
            old, new = before.table.model(change.id), after.table.model(change.id)
            height = f", {inches(new.feet)} up" if new.feet else ""
            return f"moved {change.id} {inches(math.dist(old.at, new.at))} to {point(new.at)}{height}"
        case Add():
            return f"added {made}"
        case SetValues():
            return _set_words(change, before, after)
        case Tick():
            word = change.word
            if change.key == "statuses":
                return f"marked {change.id} as {'no longer ' * (not change.on)}{status_name(word)}"
            return f"gave {change.id} {word}" if change.on else f"took {word} from {change.id}"
        case Delete():
            return f"deleted {change.id}"
        case Rename():
            return f"renamed {change.id} as {made}"
        case Copy():
            return f"{'mirrored' if change.mirror else 'copied'} {change.id} as {made}"
        case Reshape():
            return f"gave {change.id} {made or 'a shape of its own'}"
        case Slide():
            return f"moved {change.id} along its wall"
        case Swing():
            return f"{'opened' if change.open else 'closed'} {change.id}"
        case SetProfile(do="make_profile"):
            return f"made a profile from {change.id}"
        case SetProfile():
            return f"gave {change.id} {f'the profile {change.profile}' if change.profile else 'no profile'}"
    return "set aside the cases that did not fit"


def _set_words(change: SetValues, before: Draft, after: Draft) -> str:
    owner = str(change.path[-1]) if change.path[1:] else ""
    keys = list(dict.fromkeys(str(path[0] if owner else path[-1]) for path, _ in change.values))
    if change.path[:1] == ("terrain",) and len(change.path) == 2 and set(keys) <= set(SHAPE_KEYS):
        old, new = (draft.table.terrain.get(owner) for draft in (before, after))
        is_alike = old and new and math.isclose(old.shape.area, new.shape.area, rel_tol=1e-4)
        return f"{'moved' if is_alike else 'reshaped'} {owner}"
    if change.path[:1] == ("zones",) and set(keys) <= set(SHAPE_KEYS):
        return f"moved or reshaped {owner}"
    if "at" in keys and change.path[:1] == ("objectives",) and owner in after.table.objectives:
        return f"moved {owner} to {point(after.table.objectives[owner].at)}"
    if "at" in keys and change.path[:1] == ("models",) and owner in after.table.models:
        return f"placed {owner} at {point(after.table.models[owner].at)}"
    whose = f"{owner}'s" if owner else "the board's" if change.path == ("board",) else "the"
    what = f"{whose} {listed([key.replace('_', ' ') for key in keys])}"
    value = change.values[0][1] if len(change.values) == 1 else {}
    if isinstance(value, list) and all(isinstance(it, str) for it in value):
        value = listed([str(it).replace("_", " ") for it in value]) or "none"
    if isinstance(value, bool):
        value = "yes" if value else "no"
    if value is None:
        return f"cleared {what}"
    return f"changed {what}" if isinstance(value, dict | list) else f"set {what} to {value}"
