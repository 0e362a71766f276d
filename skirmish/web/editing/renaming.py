"""Giving a model, a piece, an attack or a profile another id, wherever the text names it."""

from collections.abc import Iterator

from skirmish.document.notation import inline
from skirmish.document.spelling import as_id, as_word
from skirmish.document.tree import Mapping, Node, Scalar, Sequence
from skirmish.loading.table.rewriting import is_json
from skirmish.loading.table.values import COMPASS
from skirmish.problems import SkirmishError
from skirmish.web.desks import remembered
from skirmish.web.draft import Draft
from skirmish.web.editing.edited import Edited
from skirmish.web.editing.models import family
from skirmish.web.messages import Rename

# The keys whose mappings are by id, and the keys whose values are ids.
_BY_ID = {
    "things": {"models", "terrain", "objectives", "openings", "doors", "place"}
    | {"after", "chances", "chancesout", "chancesifallowed", "crosses"},
    "attacks": {"attacks"},
    "profiles": {"profiles"},
    "zones": {"zones"},
}
_NAMING = {
    "things": {"facing", "touching", "from", "to", "route", "model", "copy", "standson"}
    | {"target", "blockedby", "coverfrom", "targets", "hits"},
    "attacks": {"attack", "attacks"},
    "profiles": {"profile"},
    "zones": {"copy"},
}
_ALL_BY_ID = set[str]().union(*_BY_ID.values())


def renamed(draft: Draft, change: Rename) -> Edited:
    old, new = change.id, as_id(change.to)
    if not new:
        raise SkirmishError("a name cannot be empty")
    if new != old and new in (draft.ids if change.section == "things" else draft.forms(change.section)):
        raise SkirmishError(f"something else is called '{new}'; choose another name")
    names = {old: new}
    if change.section == "things" and old in draft.pieces and draft.pieces[old].copy_:
        names |= {it: new + it.removeprefix(old) for it in family(draft, old) if it.startswith(f"{old}.")}
    if change.section == "things" and (wall := draft.table.terrain.get(old)) and wall.part_of:
        copies = family(draft, wall.part_of) & draft.pieces.keys() - {wall.part_of}
        own = [it.removeprefix(f"{wall.part_of}.") for it in (old, new)]
        names |= {f"{copy}.{own[0]}": f"{copy}.{own[1]}" for copy in copies}
    text = draft.text
    mentions = {node.start: node for node in _mentions(draft.loaded.root, "", change.section, is_root=True)}
    for _, node in sorted(mentions.items(), reverse=True):
        if (name := names.get(as_id(node.text))) and not text.startswith(("&", "*"), node.start):
            text = text[: node.start] + inline(name, is_json(draft.loaded)) + text[node.end :]
    _check(draft, remembered(text), new)
    return Edited(text, new)


def _mentions(node: Node, key: str, section: str, *, is_root: bool = False) -> Iterator[Scalar]:
    if isinstance(node, Scalar):
        is_direction = key == "facing" and (as_word(node.text) in COMPASS or not node.text[:1].isalpha())
        if key in _NAMING[section] and not is_direction:
            yield node
    elif isinstance(node, Sequence) and key not in ("from", "to", "route"):  # those would be points
        for item in node.items:
            yield from _mentions(item, key, section)
    elif isinstance(node, Mapping):
        for label, value in node.entries():
            if is_root and (as_word(label.text) == "zones") != (section == "zones"):
                continue  # a zone's ids are its own, and so is what its `copy` names
            if key in _BY_ID[section]:
                yield label
            yield from _mentions(value, "" if key in _ALL_BY_ID else as_word(label.text), section)


def _check(before: Draft, after: Draft, new: str) -> None:
    """A name such as `north` would turn whoever faced it."""
    if len(after.file.errors) > len(before.file.errors):
        raise SkirmishError(f"it cannot be called '{new}' here: {after.file.errors[0].message}")
    if [it.facing for it in before.table.models.values()] != [it.facing for it in after.table.models.values()]:
        raise SkirmishError(f"'{new}' would be read as a direction by the models that face it; choose another name")
