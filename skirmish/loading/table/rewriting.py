"""Writing a changed position back into its scenario's text, with nothing else disturbed."""

import filecmp
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from skirmish.document.notation import inline
from skirmish.document.patches import Patcher
from skirmish.document.source import LINE_END
from skirmish.document.spelling import as_word
from skirmish.document.splice import Edit, Remove, Set, splice
from skirmish.document.tree import Mapping, Node, under
from skirmish.document.tree import Sequence as List
from skirmish.loading.files import read_text
from skirmish.loading.table.cases import Case
from skirmish.loading.table.model_edits import ModelEdits
from skirmish.loading.table.roster import DISPLACES
from skirmish.loading.table.scenario import LoadedScenario
from skirmish.loading.values import items_of
from skirmish.problems import SkirmishError
from skirmish.table.position import Table

_COMMENT = re.compile(r"(?:[ \t]+#[^\r\n]*)?")
_SET_ASIDE = "Set aside, as they do not fit the table as it now stands:"
_PLAYED = "Already played, and kept here for its comments:"


@dataclass(frozen=True)
class Rewritten:
    """`data` is the file as the old one was saved, and `scenario` is what it reads as.

    `set_aside` holds the cases that had become illegal. They are kept as comments, or in JSON in its `note`.
    """

    data: bytes
    scenario: LoadedScenario
    set_aside: Sequence[Case] = ()


def rewritten(
    loaded: LoadedScenario, table: Table, also: Iterable[Edit] = (), remarks: Sequence[str] = ()
) -> Rewritten:
    """The file, with its models placed, facing, touching and hurt as on `table`, and the edits `also` made.

    `remarks` are lines to add as a comment at the end.
    The result is read back and compared. Raises SkirmishError if it has an error, or is not that position.
    """
    others = list(also)
    models = ModelEdits(
        loaded.roster, table, loaded.document, {it.path[1:3] for it in others if it.path[0] == "models"}
    )
    while True:
        text = splice(loaded.source.text, [*others, *models.edits()])
        text += _as_comments(loaded, remarks, text)
        scenario = _read(loaded, text)
        if not models.correct(scenario.table):
            break
    legal = {case.index for case in scenario.cases}
    if illegal := [case for case in loaded.cases if case.index not in legal]:
        text = without(loaded, text, [("cases", case.index) for case in illegal])
        scenario = _read(loaded, text)
    if scenario.errors:
        raise _unwritable(scenario.errors[0].message)
    if wrong := models.differing(scenario.table):
        raise _unwritable(f"'{wrong[0]}' would be read back differently")
    return Rewritten(loaded.source.encoded(text), scenario, illegal)


def without(loaded: LoadedScenario, text: str, entries: Sequence[tuple[str, int]]) -> str:
    """Returns the text with these cases or activations set aside: as comments at the end, or in JSON in its `note`."""
    edits: list[Edit] = [Remove(entry, loaded.document) for entry in reversed(entries)]
    nodes = [items_of(under(loaded.root, section)[0])[index] for section, index in entries]
    if is_json(loaded):
        notes = [it for note in under(loaded.root, "note") for it in (note.items if isinstance(note, List) else [note])]
        edits.append(Set(("note",), [*notes, _SET_ASIDE, *nodes], loaded.document))
    text = splice(text, edits)
    return text + _as_comments(loaded, [_SET_ASIDE, *(line for node in nodes for line in _lines(loaded, node))], text)


def keys_written(loaded: LoadedScenario, name: str, keys: dict[str, object]) -> Iterator[Edit]:
    """A model's new keys as they were given. Where it stands is for `rewritten` to write."""
    for key, value in keys.items():
        if (word := as_word(key)) not in ("at", "touching"):
            yield Set(("models", name, key), value, loaded.document)
        if key in DISPLACES and word != "at":
            yield Remove(("models", name, DISPLACES[key]), loaded.document)


def background_from(loaded: LoadedScenario, out: Path) -> tuple[list[Edit], list[str]]:
    """The edit that lets a file at `out` find the board's picture, and a warning if that has to be copied there."""
    board, home = loaded.table.board, loaded.source.folder
    if board is None or board.background is None or home is None:
        return [], []
    picture = home / board.background
    name = _name_from(out.parent, picture, board.background)
    typed = Path(loaded.source.name).parent / board.background
    lost = [] if name else [f"{out} needs its background beside it; copy {typed} to {out.parent / picture.name}"]
    return [Set(("board", "background"), name or picture.name, loaded.document)], lost


def _name_from(folder: Path, picture: Path, name: str) -> str | None:
    """What a scenario in that folder calls the picture. None if it is outside, where no scenario may look."""
    try:
        home, path, namesake = folder.resolve(), picture.resolve(), folder / name
        if namesake.resolve() == path or (namesake.is_file() and filecmp.cmp(namesake, path, shallow=False)):
            return name
    except (OSError, ValueError, RuntimeError):
        return None
    return path.relative_to(home).as_posix() if path.is_relative_to(home) else None


def played_remarks(loaded: LoadedScenario) -> list[str]:
    """The activations as they were typed, if there are comments among them, which mean little by themselves."""
    text, pairs = loaded.source.text, loaded.root.pairs if isinstance(loaded.root, Mapping) else ()
    for key, value in pairs:
        if as_word(key.text) == "activations":
            first, *rest = LINE_END.split(_with_its_comment(text, key.end, value.end).partition(":")[2])
            if any(re.search(r"(^|\s)#", line) for line in (first, *rest)):
                return [_PLAYED, *([f"  {first.strip()}"] if first.strip() else []), *rest]
    return []


def is_json(loaded: LoadedScenario) -> bool:
    return Patcher(loaded.source, loaded.root).as_json


def case_text(case: Case) -> str:
    return inline(case.node)


def _read(loaded: LoadedScenario, text: str) -> LoadedScenario:
    file = read_text(loaded.source.encoded(text), loaded.source.name, loaded.source.folder)
    for scenario in file.scenarios:
        if isinstance(scenario, LoadedScenario) and scenario.document == loaded.document:
            return scenario
    raise _unwritable(file.errors[0].message)


def _unwritable(why: str) -> SkirmishError:
    return SkirmishError(f"this position cannot be written as a scenario, so nothing is saved: {why}")


def _as_comments(loaded: LoadedScenario, remarks: Sequence[str], text: str) -> str:
    """What to add to the end of the text."""
    if not remarks or is_json(loaded):
        return ""
    lines = ["", *(f"# {line}".rstrip() for line in remarks), ""]
    return loaded.source.newline.join(lines if text.endswith(("\n", "\r")) else ["", *lines])


def _lines(loaded: LoadedScenario, node: Node) -> list[str]:
    """The node as it was typed, as an entry of an indented list."""
    first, *rest = LINE_END.split(_with_its_comment(loaded.source.text, node.start, node.end))
    indent = re.compile(rf"^ {{0,{loaded.source.where(node.start).column - 1}}}")
    return [f"  - {first}", *(indent.sub("    ", line) for line in rest)]


def _with_its_comment(text: str, start: int, end: int) -> str:
    comment = _COMMENT.match(text, end)
    return text[start : comment.end() if comment else end].rstrip()
