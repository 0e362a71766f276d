"""Writing a changed position back into its scenario's text, with nothing else disturbed."""

import filecmp
import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skirmish.errors import SkirmishError
from skirmish.files.io import LINE_END
from skirmish.files.values import INCHES_IN, list_items
from skirmish.files.yaml_edit import Edit, Patcher, Remove, Set, inline, splice
from skirmish.files.yaml_tree import MappingNode, Node, Scalar, SequenceNode, as_word, get_values
from skirmish.geometry.tolerances import HAIR
from skirmish.loading.cases import Case
from skirmish.loading.models import DISPLACES, Roster
from skirmish.loading.read import read_text
from skirmish.loading.schema import FOOTING, MODEL_TRAITS
from skirmish.loading.table import LoadedScenario
from skirmish.loading.values import COMPASS
from skirmish.tabletop.changes import turn_towards
from skirmish.tabletop.model import WINDS, Model
from skirmish.tabletop.position import Table

_UNIT = re.compile(r"[\d.¼-¾⅐-⅞]( ?(?:[^\W\d_x]+|[\"'°]))")
_PRIMES = str.maketrans(dict.fromkeys("“”„″", '"') | dict.fromkeys("‘’′´", "'"))
_MOST_PLACES = 17
_NEAT_PLACES = 3


class ModelEdits:
    """The fewest edits that bring a file's models to a new position, in the units and words that the file uses.

    A model is `pinned` when its `at` is written afresh, and `turned` when its `facing` is.
    One that stood still needs that too, if what it was measured from, faced or touched has moved.
    Those in `by_angle` may not name a model to face, as rounding would turn them a little.
    `written` holds the id and the key of each value that the caller writes itself.
    """

    def __init__(
        self, roster: Roster, table: Table, document: int, written: Collection[tuple[object, ...]] = ()
    ) -> None:
        self.written, self.given = written, {name for name, *_ in written}
        self.listings, self.document = roster.listings, document
        self.old, self.new = roster.table.models, dict(table.models)
        pairs = ((self.old[name], it) for name, it in self.new.items())
        moved = {it.id for was, it in pairs if (it.shape, it.feet) != (was.shape, was.feet)}
        self.pinned, self.turned, self.by_angle = set[str](), set[str](), set[str]()
        for name, model in self.new.items():
            old, listing = self.old[name], self.listings[name]
            leans_on = {listing.origin, listing.values.get("touching")}
            has_moved = (*model.at, model.feet) != (*old.at, old.feet)
            if has_moved or model.touching != old.touching or not moved.isdisjoint(leans_on):
                self.pinned.add(name)
            holds = self._is_facing(model, listing.faces) if listing.faces else _is_same_facing(model, old)
            if not holds and (name, "facing") not in written:
                self.turned.add(name)

    def edits(self) -> Iterator[Edit]:
        for name, model in self.new.items():
            if name in self.pinned:
                yield from self._plan_at_edits(model)
                yield self._make_edit(model, "touching", value=model.touching)
            if name in self.turned:
                yield self._make_edit(model, "facing", value=self._format_facing(model))
            # What the old `at` said of the footing goes with it, and is then written under its own key.
            afresh = name in self.pinned and self.listings[name].at_gives_feet(self.old[name])
            for key in MODEL_TRAITS if afresh or model is not self.old[name] else ():
                if afresh and key in FOOTING:
                    yield self._make_edit(model, key, value=getattr(model, key))
                elif name not in self.given or (key in FOOTING and (name, key) not in self.written):
                    yield from self._plan_trait_edits(model, key)

    def widen_edits(self, read: Table) -> bool:
        """Returns whether there is more to try, once the edits are widened to whatever was read back out of place."""
        wrong = [(self.new[name], read.models.get(name)) for name in self.list_differing(read)]
        if any([self._widen(model, found) for model, found in wrong]):  # noqa: C419, as each must be widened
            return True
        # Only an `elevation` of its own can bring a model down from that of its profile.
        aloft = [it for it, found in wrong if found and found.elevation is not None and it.elevation is None]
        self.new.update((model.id, replace(model, elevation=model.feet, stands_on=None)) for model in aloft)
        loose = [model for model, _ in wrong if model.touching and not aloft]
        # Contact across a gap of under a millimetre cannot be stated, since `touching` would close the gap.
        self.new.update((model.id, replace(model, touching=None)) for model in loose)
        return bool(aloft or loose)

    def _widen(self, model: Model, found: Model | None) -> bool:
        """Returns whether an untried remedy was left, and takes it. What it touches may be read before that slides."""
        remedies = [(self.pinned, name) for name in (model.id, model.touching) if name is not None and name in self.new]
        if found and not _is_same_facing(model, found):
            remedies = [(self.turned, model.id), (self.by_angle, model.id), *remedies]
        for names, name in remedies:
            if name not in names:
                names.add(name)
                return True
        return False

    def list_differing(self, read: Table) -> list[str]:
        found = read.models
        return [name for name, it in self.new.items() if name not in found or not _is_same_model(it, found[name])]

    def _make_edit(self, model: Model, *keys: str | int, value: object) -> Edit:
        path = ("models", model.id, *keys)
        return Remove(path, self.document) if value is None else Set(path, value, self.document)

    def _get_written(self, model: Model, key: str) -> Node | None:
        """Returns the value in the model's own entry."""
        pair = self.listings[model.id].entry.form.origin.pairs.get(key)
        return pair[1] if pair else None

    def _plan_at_edits(self, model: Model) -> Iterator[Edit]:
        node, was = self._get_written(model, "at"), self.listings[model.id].values["at"]
        if isinstance(node, MappingNode):
            node = was.node("distance")
        parts = [it for it in (node.items if isinstance(node, SequenceNode) else [node]) if isinstance(it, Scalar)]
        if len(parts) == 2 and not any(";" in part.text for part in parts):
            for axis, part in enumerate(parts):
                if abs(model.at[axis] - was[axis]) > HAIR / 10:
                    yield self._make_edit(model, "at", axis, value=_format_like(model.at[axis], part.text))
        else:
            typed = " ".join(part.text for part in parts)
            yield self._make_edit(model, "at", value=[_format_like(length, typed) for length in model.at])

    def _is_facing(self, model: Model, other: str) -> bool:
        if model.turns_on_the_spot:
            return _is_same_facing(model, turn_towards(model, self.new[other].at))
        have_stayed = all(self.new[name].at == self.old[name].at for name in (model.id, other))
        return have_stayed and _is_same_facing(model, self.old[model.id])

    def _format_facing(self, model: Model) -> float | str | None:
        """Returns degrees if it was so written; otherwise a compass word or a model, if one says it exactly."""
        if model.facing is None:
            return None
        degrees, node = _round_off(model.facing), self._get_written(model, "facing")
        in_degrees = isinstance(node, Scalar) and not node.empty and not node.text[:1].isalpha()
        wind = None if degrees % 45 else WINDS[int(degrees % 360 // 45)]
        if wind and wind not in self.new and not in_degrees:
            return wind
        if degrees != round(degrees, _NEAT_PLACES) and model.turns_on_the_spot and model.id not in self.by_angle:
            for name in self.new:
                if name != model.id and self._is_facing(model, name) and _reads_as_an_id(name):
                    return name
        unit = _get_unit(node.text) if in_degrees and isinstance(node, Scalar) else ""
        return f"{_format_digits(degrees)}{unit}" if unit else degrees

    def _plan_trait_edits(self, model: Model, key: str) -> Iterator[Edit]:
        """Yields the edits for one trait. A list that has only grown is added to, so that it keeps its spellings."""
        old, new = getattr(self.old[model.id], key), getattr(model, key)
        if new == old:
            return
        if old and isinstance(node := self._get_written(model, key), SequenceNode) and new[: len(old)] == old:
            for index, item in enumerate(new[len(old) :], len(node.items)):
                yield self._make_edit(model, key, index, value=item)
        else:
            yield self._make_edit(model, key, value=new)


def _reads_as_an_id(name: str) -> bool:
    """Returns whether the name, as a facing, is read as an id and not as a direction or a number."""
    return name[:1].isalpha() and as_word(name) not in COMPASS


def _get_unit(typed: str) -> str:
    """Returns what follows the last number, with any space before it."""
    units: list[str] = _UNIT.findall(typed.translate(_PRIMES).replace("''", '"'))
    return units[-1] if units else ""


def _format_like(inches: float, like: str) -> float | str:
    """Returns the length, in the unit of the text that it replaces."""
    unit = _get_unit(like)
    if (scale := INCHES_IN.get(unit.strip().lower())) is None:
        return _round_off(inches)
    return f"{_format_digits(_round_off(inches / scale, scale))}{unit}"


def _round_off(value: float, scale: float = 1.0) -> float:
    """Returns the value without its last digits, which are only rounding."""
    tries = (round(value, places) for places in range(_MOST_PLACES))
    return next((it for it in tries if abs(it - value) * scale <= HAIR / 10), value) + 0.0


def _format_digits(value: float) -> str:
    return repr(value).removesuffix(".0")


def _is_same_facing(first: Model, second: Model) -> bool:
    if first.facing is None or second.facing is None:
        return first.facing is second.facing
    return abs(math.remainder(first.facing - second.facing, 360)) <= HAIR


def _is_same_model(wanted: Model, read: Model) -> bool:
    if math.dist(wanted.at, read.at) > HAIR or not _is_same_facing(wanted, read) or wanted.touching != read.touching:
        return False
    return read.moved_to(wanted.at, wanted.facing) == wanted.moved_to(wanted.at, wanted.facing)


_COMMENT = re.compile(r"(?:[ \t]+#[^\r\n]*)?")
_SET_ASIDE = "Set aside, as they do not fit the table as it now stands:"
_PLAYED = "Already played, and kept here for its comments:"


@dataclass(frozen=True)
class Rewritten:
    """`scenario` is what the new text reads as.

    `set_aside` holds the cases that had become illegal. They are kept as comments, or in JSON in its `note`.
    """

    scenario: LoadedScenario
    set_aside: Sequence[Case] = ()


def rewrite_position(
    loaded: LoadedScenario, table: Table, also: Iterable[Edit] = (), remarks: Sequence[str] = ()
) -> Rewritten:
    """Returns the file with its models placed, facing, touching and hurt as on `table`, and the edits `also` made.

    `remarks` are lines to add as a comment at the end.
    The result is read back and compared. Raises SkirmishError if it has an error, or is not that position.
    """
    others = list(also)
    written = {it.path[1:3] for it in others if it.path[0] == "models"}
    models = ModelEdits(loaded.roster, table, loaded.document, written)
    while True:
        text = splice(loaded.source.text, [*others, *models.edits()])
        text += _as_comments(loaded, remarks, text)
        scenario = _read_back(loaded, text)
        if not models.widen_edits(scenario.table):
            break
    legal = {case.index for case in scenario.cases}
    if illegal := [case for case in loaded.cases if case.index not in legal]:
        text = set_aside_entries(loaded, text, [("cases", case.index) for case in illegal])
        scenario = _read_back(loaded, text)
    if scenario.errors:
        raise _make_refusal(scenario.errors[0].message)
    if wrong := models.list_differing(scenario.table):
        raise _make_refusal(f"'{wrong[0]}' would be read back differently")
    return Rewritten(scenario, illegal)


def set_aside_entries(loaded: LoadedScenario, text: str, entries: Sequence[tuple[str, int]]) -> str:
    """Returns the text with these cases or activations set aside: as comments at the end, or in JSON in its `note`."""
    edits: list[Edit] = [Remove(entry, loaded.document) for entry in reversed(entries)]
    nodes = [list_items(get_values(loaded.root, section)[0])[index] for section, index in entries]
    if is_json(loaded):
        written = get_values(loaded.root, "note")
        notes = [it for note in written for it in (note.items if isinstance(note, SequenceNode) else [note])]
        edits.append(Set(("note",), [*notes, _SET_ASIDE, *nodes], loaded.document))
    text = splice(text, edits)
    quoted_lines = (line for node in nodes for line in _quote_entry(loaded, node))
    return text + _as_comments(loaded, [_SET_ASIDE, *quoted_lines], text)


def plan_key_edits(loaded: LoadedScenario, name: str, keys: dict[str, object]) -> Iterator[Edit]:
    """Yields edits that write a model's new keys as they were given. Where it stands is for `rewrite_position`."""
    for key, value in keys.items():
        if (word := as_word(key)) not in ("at", "touching"):
            yield Set(("models", name, key), value, loaded.document)
        if key in DISPLACES and word != "at":
            yield Remove(("models", name, DISPLACES[key]), loaded.document)


def relocate_background(loaded: LoadedScenario, out: Path) -> tuple[list[Edit], list[str]]:
    """Returns the edit that lets a file at `out` find the board's picture, and a warning if that must be copied."""
    board, home = loaded.table.board, loaded.source.folder
    if board is None or board.background is None or home is None:
        return [], []
    picture = home / board.background
    name = _name_picture_from(out.parent, picture, board.background)
    typed = Path(loaded.source.name).parent / board.background
    lost = [] if name else [f"{out} needs its background beside it; copy {typed} to {out.parent / picture.name}"]
    return [Set(("board", "background"), name or picture.name, loaded.document)], lost


def _name_picture_from(folder: Path, picture: Path, name: str) -> str | None:
    """Returns what a scenario in that folder calls the picture; None if it is outside, where no scenario may look."""
    try:
        home, path, namesake = folder.resolve(), picture.resolve(), folder / name
        if namesake.resolve() == path or (namesake.is_file() and filecmp.cmp(namesake, path, shallow=False)):
            return name
    except (OSError, ValueError, RuntimeError):
        return None
    return path.relative_to(home).as_posix() if path.is_relative_to(home) else None


def quote_played_actions(loaded: LoadedScenario) -> list[str]:
    """Returns the activations as they were typed, if there are comments among them, which mean little alone."""
    text, pairs = loaded.source.text, loaded.root.pairs if isinstance(loaded.root, MappingNode) else ()
    for key, value in pairs:
        if as_word(key.text) == "activations":
            first, *rest = LINE_END.split(_cut_with_comment(text, key.end, value.end).partition(":")[2])
            if any(re.search(r"(^|\s)#", line) for line in (first, *rest)):
                return [_PLAYED, *([f"  {first.strip()}"] if first.strip() else []), *rest]
    return []


def is_json(loaded: LoadedScenario) -> bool:
    return Patcher(loaded.source, loaded.root).as_json


def format_case(case: Case) -> str:
    return inline(case.node)


def _read_back(loaded: LoadedScenario, text: str) -> LoadedScenario:
    file = read_text(replace(loaded.source, text=text).data, loaded.source.name, loaded.source.folder)
    for scenario in file.scenarios:
        if isinstance(scenario, LoadedScenario) and scenario.document == loaded.document:
            return scenario
    raise _make_refusal(file.errors[0].message)


def _make_refusal(why: str) -> SkirmishError:
    return SkirmishError(f"this position cannot be written as a scenario, so nothing is saved: {why}")


def _as_comments(loaded: LoadedScenario, remarks: Sequence[str], text: str) -> str:
    """Returns the remarks as comments to add to the end of the text; for JSON, nothing."""
    if not remarks or is_json(loaded):
        return ""
    lines = ["", *(f"# {line}".rstrip() for line in remarks), ""]
    return loaded.source.newline.join(lines if text.endswith(("\n", "\r")) else ["", *lines])


def _quote_entry(loaded: LoadedScenario, node: Node) -> list[str]:
    """Returns the node as it was typed, as an entry of an indented list."""
    first, *rest = LINE_END.split(_cut_with_comment(loaded.source.text, node.start, node.end))
    indent = re.compile(rf"^ {{0,{loaded.source.where(node.start).column - 1}}}")
    return [f"  - {first}", *(indent.sub("    ", line) for line in rest)]


def _cut_with_comment(text: str, start: int, end: int) -> str:
    comment = _COMMENT.match(text, end)
    return text[start : comment.end() if comment else end].rstrip()
