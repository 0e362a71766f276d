"""Changing values in a file's text, and nothing else: its comments, layout and other values stay as they are."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

from skirmish.document.documents import read_documents
from skirmish.document.notation import inline
from skirmish.document.patches import Container, Patcher, Replacement, children
from skirmish.document.source import Source
from skirmish.document.spelling import ID_SECTIONS, as_id, as_key, as_word
from skirmish.document.tree import Mapping, Node, Scalar, Sequence, is_merge, walk
from skirmish.problems import ScenarioError

Path = tuple[str | int, ...]


@dataclass(frozen=True)
class Set:
    """Gives the path this plain value, adding any keys that are missing. The index after a list's last appends."""

    path: Path
    value: object
    document: int = 0


@dataclass(frozen=True)
class Remove:
    """Takes out the key or the list's entry, if it is there."""

    path: Path
    document: int = 0


Edit = Set | Remove


def splice(text: str, edits: Iterable[Edit], root: Node | None = None) -> str:
    """The text with the edits made in order. Keys match in any spelling that the loader reads, and ids exactly.

    Whatever shares a changed value through an anchor keeps the old one. `Source.encoded` gives the bytes to save.
    `root` saves parsing again a text that is known to be one sound document.
    """
    waiting = list(edits)
    if root and waiting:
        text, waiting = _one_round(Source("scenario", text), [root], waiting)
    while waiting:
        source = Source("scenario", text)
        documents = read_documents(source)
        if problems := [problem for document in documents for problem in document.problems]:
            raise ScenarioError(problems)
        if documents:
            text, waiting = _one_round(source, [it.root for it in documents if it.root], waiting)
        else:
            text, waiting = _begun(source, waiting)
    return text


def _begun(source: Source, edits: list[Edit]) -> tuple[str, list[Edit]]:
    """A file with nothing in it gets its first key."""
    if isinstance(edits[0], Remove):
        return source.text, edits[1:]
    gap = source.newline if source.text and not source.text.endswith(("\n", "\r")) else ""
    return f"{source.text}{gap}{inline(edits[0].path[0])}:{source.newline}", edits


@dataclass
class _Step:
    """What an edit does to the text as it now stands: `patches` inside the path `within`; `then` is what is left."""

    within: Path
    patches: list[Replacement] = field(default_factory=list)
    then: list[Edit] = field(default_factory=list)
    is_slight: bool = False  # one number for another, which cannot get in the way of an entry beside it


def _one_round(source: Source, roots: list[Node], edits: list[Edit]) -> tuple[str, list[Edit]]:
    """Make every edit that is clear of those before it, so that thousands need the text parsed only a few times."""
    planners = [_Planner(Patcher(source, root)) for root in roots]
    claimed: set[Path] = set()
    above_claimed: set[Path] = set()
    above_reshaped: set[Path] = set()
    patches, later, queue = [], [], deque(edits)

    def is_free(path: Path, above: set[Path] = above_claimed) -> bool:
        return path not in above and not any(path[:depth] in claimed for depth in range(len(path)))

    while queue:
        edit = queue.popleft()
        path = (edit.document, *(as_word(part) if isinstance(part, str) else part for part in edit.path))
        step = planners[edit.document].plan(edit) if is_free(path) else None
        within = path[: len(step.within) + 1] if step else path[:-1]
        if step and not step.patches:
            queue.extendleft(reversed(step.then))
            continue
        if step and is_free(within, above_claimed if step.then else above_reshaped):
            patches += step.patches
            later += step.then
        else:
            later.append(edit)
        claimed.add(within)
        above_claimed.update(above := [within[: depth + 1] for depth in range(len(within))])
        if not (step and step.is_slight):
            above_reshaped.update(above)
    parts, at = [], 0
    for patch in sorted(patches, key=lambda patch: patch[:2]):
        parts += [source.text[at : patch.start], patch.text]
        at = patch.end
    return "".join(parts) + source.text[at:], later


class _Planner:
    def __init__(self, patcher: Patcher) -> None:
        self.patcher = patcher
        # The aliases of each anchored node, and for one that is merged, the mapping that it is merged into.
        self.aliases: dict[Node, list[Node]] = defaultdict(list)
        self.merged_into: dict[Node, Mapping] = {}
        self.indexes: dict[Mapping, dict[str, int]] = {}
        for node in walk(patcher.root) if "*" in patcher.source.text else ():
            if node.original:
                self.aliases[node.original].append(node)
            elif isinstance(node, Mapping):
                self.merged_into.update(dict.fromkeys(node.merged, node))

    def plan(self, edit: Edit) -> _Step:
        trail = self.trail(edit.path)
        found, depth = trail[-1], len(trail) - 1
        there = depth == len(edit.path)
        if (there and _is_already(found, edit.value)) if isinstance(edit, Set) else not there:
            return _Step(())
        for depth, node in enumerate(trail[: len(edit.path)]):
            if step := self.made_its_own(edit, depth, node):
                return step
        if there:
            return self.change(edit, trail[-2], found)
        assert isinstance(edit, Set)
        return self.add(edit, trail)

    def trail(self, path: Path) -> list[Node]:
        """The root, and the nodes along as much of the path as exists."""
        trail = [self.patcher.root]
        for depth, part in enumerate(path):
            node, same = trail[-1], sameness(path, depth)
            if (index := self.index(node, path, depth)) is not None:
                trail.append(node.pairs[index][1] if isinstance(node, Mapping) else children(node)[index])  # type: ignore[arg-type]
            elif isinstance(node, Mapping) and (inherited := _values(node, same, part) if node.merged else None):
                trail.append(inherited[0])
            else:
                break
        return trail

    def index(self, node: Node, path: Path, depth: int) -> int | None:
        """Where the path's next part is among the node's own entries."""
        part, same = path[depth], sameness(path, depth)
        if isinstance(node, Sequence):
            return part if isinstance(part, int) and 0 <= part < len(node.items) else None
        if not isinstance(node, Mapping):
            return None
        if node not in self.indexes:
            self.indexes[node] = {same(key.text): index for index, (key, _) in enumerate(node.pairs)}
        return self.indexes[node].get(same(str(part)))

    def made_its_own(self, edit: Edit, depth: int, node: Node) -> _Step | None:
        """What must be done first, if the node or the entry that is to change in it is shared with others."""
        here, part, same = edit.path[:depth], edit.path[depth], sameness(edit.path, depth)
        if node.original:
            return _Step(here, [_spelt_out(node)], [edit])
        if sharers := [alias for alias in self.aliases.get(node, ()) if not self.overrides(alias, same, part)]:
            return _Step((), [_spelt_out(alias) for alias in sharers], [edit])
        if not isinstance(node, Mapping) or not any(_values(source, same, part) for source in node.merged):
            return None
        last = depth == len(edit.path) - 1
        if isinstance(edit, Remove) and last:
            index = next(index for index, (key, _) in enumerate(node.pairs) if is_merge(key))
            own = {key for key, _ in node.pairs}
            pairs = [pair for pair in node.entries(same) if pair[0] not in own]
            patches = self.patcher.spell_out(node, index, pairs) if pairs else self.patcher.remove(node, index)
            return self.unshared(edit, node.pairs[index][1]) or _Step(here, patches, [edit])
        if self.index(node, edit.path, depth) is None:
            return _Step(here, self.patcher.add(node, str(part), _values(node, same, part)[0]), [edit])
        return None

    def overrides(self, alias: Node, same: Callable[[str], str], part: str | int) -> bool:
        mapping = self.merged_into.get(alias)
        return mapping is not None and any(same(key.text) == same(str(part)) for key, _ in mapping.pairs)

    def unshared(self, edit: Edit, *going: Node) -> _Step | None:
        """Spell out the aliases of anything in the nodes that are about to go."""
        inside = (inner for node in going for inner in walk(node)) if self.aliases else ()
        patches = [_spelt_out(alias) for inner in inside for alias in self.aliases.get(inner, ())]
        return _Step((), patches, [edit]) if patches else None

    def change(self, edit: Edit, parent: Node, node: Node) -> _Step:
        index = self.index(parent, edit.path, len(edit.path) - 1)
        assert index is not None and isinstance(parent, Container)
        if isinstance(edit, Remove):
            going = parent.pairs[index] if isinstance(parent, Mapping) else [node]
            # The key may have shielded its mapping from a change to one that is merged in, anywhere in the text.
            within = () if isinstance(parent, Mapping) and parent.merged else edit.path[:-1]
            return self.unshared(edit, *going) or _Step(within, self.patcher.remove(parent, index))
        if (parts := _in_parts(edit, node)) is not None:
            return _Step((), [], parts)
        is_slight = isinstance(edit.value, int | float) and isinstance(node, Scalar) and _is_number(node)
        patches = self.patcher.replace(parent, index, edit.value)
        return self.unshared(edit, node) or _Step(edit.path, patches, is_slight=is_slight)

    def add(self, edit: Set, trail: list[Node]) -> _Step:
        node, depth = trail[-1], len(trail) - 1
        here, part = edit.path[:depth], edit.path[depth]
        value = _nested(edit.path[depth + 1 :], edit.value)
        if isinstance(node, Mapping) and isinstance(part, str) and (node.pairs or not here):
            return _Step(here, self.patcher.add(node, part, value))
        if isinstance(node, Sequence) and node.items and isinstance(part, int):
            if part != len(node.items):
                raise IndexError(f"{edit.path} is beyond the end of its list")
            return _Step(here, self.patcher.add(node, None, value))
        if not here:
            raise TypeError(f"{edit.path} does not fit a document that is no mapping")
        index = self.index(trail[-2], here, depth - 1)
        assert index is not None and isinstance(trail[-2], Container)
        return self.unshared(edit, node) or _Step(here, self.patcher.replace(trail[-2], index, _nested((part,), value)))


def _is_number(node: Scalar) -> bool:
    return not node.style and node.text.removeprefix("-").replace(".", "").isdecimal()


def _spelt_out(alias: Node) -> Replacement:
    return Replacement(alias.start, alias.end, inline(alias))


def _values(mapping: Mapping, same: Callable[[str], str], part: str | int) -> list[Node]:
    return [value for key, value in mapping.entries(same) if same(key.text) == same(str(part))]


def _nested(path: Path, value: object) -> object:
    for part in reversed(path):
        value = [value] if isinstance(part, int) else {part: value}
    return value


def sameness(path: Path, depth: int) -> Callable[[str], str]:
    """How the keys of the mapping at this depth of the path are told apart."""
    ids = False
    for part in path[:depth]:
        ids = not ids and isinstance(part, str) and as_word(part) in ID_SECTIONS
    return as_id if ids else partial(as_key, within=str(path[depth - 1]) if depth else "")


def _is_already(node: Node, value: object) -> bool:
    if isinstance(node, Sequence) and isinstance(value, list | tuple):
        return len(node.items) == len(value) and all(map(_is_already, node.items, value))
    if isinstance(node, Mapping):
        return value == {} and not node.pairs
    if not isinstance(node, Scalar) or isinstance(value, dict | list | tuple):
        return False
    if isinstance(value, str):
        return node.text == value and not node.empty
    return not node.style and node.text in (inline(value), str(value) if isinstance(value, float) else None)


def _in_parts(edit: Set, node: Node) -> list[Edit] | None:
    """The edit as one for each entry, which keeps the comments between them; None if it must be made whole."""
    value, path = edit.value, edit.path
    if isinstance(node, Mapping) and node.pairs and isinstance(value, dict) and value:
        same = sameness(path, len(path))
        kept = {same(str(key)) for key in value}
        wanted = [(str(key), item) for key, item in value.items()]
        gone: list[str] | range = [key.text for key, _ in node.entries(same) if same(key.text) not in kept]
    elif isinstance(node, Sequence) and node.items and isinstance(value, list | tuple) and value:
        if node.flow and len(node.items) != len(value) and all(isinstance(item, Scalar) for item in node.items):
            return None
        wanted, gone = list(enumerate(value)), range(len(node.items) - 1, len(value) - 1, -1)  # type: ignore[arg-type]
    else:
        return None
    sets = [replace(edit, path=(*path, part), value=item) for part, item in wanted]
    return [*sets, *(Remove((*path, part), edit.document) for part in gone)]
