"""Changing values in a file's text, and nothing else."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from skirmish.errors import ScenarioError
from skirmish.files import yaml_tree
from skirmish.files.io import Source
from skirmish.files.yaml_parser import read_documents
from skirmish.files.yaml_tree import ID_SECTIONS, MappingNode, Node, Pair, Scalar, SequenceNode

_BARE = re.compile(r"\w[\w./\"'°-]*( [\w./\"'°-]+)*").fullmatch
# What some reader of YAML would take for a number, a date, a truth value or nothing.
_NOT_TEXT = re.compile(r"[\d_.-]+(e-?\d+)?|0[xob]\w+|true|false|yes|no|on|off|y|n|null", re.IGNORECASE).fullmatch
_UNSAFE = re.compile("[\x7f-\xa0\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff\ufffe\uffff]")


def inline(value: object, as_json: bool = False) -> str:
    """Returns a plain value or a node as one line of YAML, or of JSON."""
    if isinstance(value, dict):
        return "{" + ", ".join(format_entry(str(key), item, as_json) for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(inline(item, as_json) for item in value) + "]"
    if isinstance(value, Node):
        return _format_as_written(value)
    if isinstance(value, str):
        return value if _BARE(value) and not _NOT_TEXT(value) and not as_json else _quote(value)
    return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value, allow_nan=False)


def format_entry(key: str, value: object, as_json: bool = False) -> str:
    return f"{inline(key, as_json)}: {inline(value, as_json)}"


def format_section(value: object) -> list[str] | None:
    """Returns a line for each thing, if the value is a mapping or a list of things that have keys of their own."""
    if isinstance(value, dict) and value and all(isinstance(item, dict) for item in value.values()):
        return [format_entry(str(key), item) for key, item in value.items()]
    if isinstance(value, list | tuple) and value and all(isinstance(item, dict) for item in value):
        return [f"- {inline(item)}" for item in value]
    return None


def format_list(node: SequenceNode, items: Iterable[str]) -> str:
    """Returns the items in brackets, with the node's own commas: one with no space after it may be a decimal one."""
    commas = ["", *("," if after.start == before.end + 1 else ", " for before, after in pairwise(node.items))]
    return "[" + "".join(comma + item for comma, item in zip(commas, items, strict=False)) + "]"


def _quote(text: str) -> str:
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False))


def _format_as_written(node: Node) -> str:
    """Returns a node on one line in its own spellings, with every alias and merge spelt out."""
    if isinstance(node, MappingNode):
        entries = (f"{_format_as_written(key)}: {_format_as_written(value)}" for key, value in node.entries())
        return "{" + ", ".join(entries) + "}"
    if isinstance(node, SequenceNode):
        return format_list(node, map(_format_as_written, node.items))
    assert isinstance(node, Scalar), "text with mistakes in it is never rewritten"
    if node.style or re.search(r"[\[\]{},:?\n]", node.text):
        return _quote(node.text)
    return node.text or "null"


Container = MappingNode | SequenceNode

_FILLER = r"(?:\s|#[^\r\n]*+)*+"
_COMMA = re.compile(_FILLER + ",")
_DASH = re.compile(rf"(?:{_FILLER}[&!]\S*+)*{_FILLER}-")
_REST_OF_LINE = re.compile(r"[^\S\r\n]*(,?)[^\S\r\n]*(?:#[^\r\n]*)?(?=[\r\n]|\Z)")


class Replacement(NamedTuple):
    start: int
    end: int
    text: str = ""


def apply_replacements(text: str, replacements: Iterable[Replacement]) -> str:
    """Returns the text with them all made. They may not overlap, and those at one place keep their order."""
    parts, at = [], 0
    for start, end, new in sorted(replacements, key=lambda it: (it.start, it.end)):
        parts += [text[at:start], new]
        at = end
    return "".join(parts) + text[at:]


@dataclass(frozen=True)
class Patcher:
    """Works out the replacements of text that add, replace or remove one entry of a mapping or a list."""

    source: Source
    root: Node

    @property
    def as_json(self) -> bool:
        root = self.root
        return isinstance(root, MappingNode) and root.flow and all(key.style == '"' for key, _ in root.pairs[:1])

    def replace(self, container: Container, index: int, value: object) -> list[Replacement]:
        node = _get_child(container, index)
        start, end = node.start, self._find_span(container, index)[1]
        text = inline(value, self.as_json)
        if isinstance(container, SequenceNode):
            return [Replacement(start, end, text if node.start < node.end else f" {text}")]
        is_block = isinstance(node, Container) and not node.flow and node.original is None
        section = self._format_as_section(container, value)
        if section or is_block or node.start == node.end:
            return [Replacement(self._find_colon_end(container.pairs[index][0]), end, section or f" {text}")]
        return [Replacement(start, end, text)]

    def add(self, container: Container, key: str | None, value: object) -> list[Replacement]:
        text = inline(value, self.as_json) if key is None else format_entry(key, value, self.as_json)
        if key is not None and (section := self._format_as_section(container, value)):
            text = f"{inline(key)}:{section}"
        if not (count := _count_children(container)):
            return [Replacement(container.end - 1, container.end - 1, text)]
        start, end = self._find_span(container, count - 1)
        rest = _REST_OF_LINE.match(self.source.text, end)
        if not container.flow:
            at = rest.end() if rest else end
            return [Replacement(at, at, self._break_line(start) + ("- " if key is None else "") + text)]
        if not self._starts_line(start):
            return [Replacement(end, end, f", {text}")]
        if rest is None:
            return [Replacement(end, end, f",{self._break_line(start)}{text}")]
        new_line = self._break_line(start) + text + rest[1]
        return [Replacement(end, end, "" if rest[1] else ","), Replacement(rest.end(), rest.end(), new_line)]

    def remove(self, container: Container, index: int) -> list[Replacement]:
        text, count = self.source.text, _count_children(container)
        start, end = self._find_span(container, index)
        if container.flow:
            return self._remove_with_comma(container, index)
        if count == 1:
            nothing = "{}" if isinstance(container, MappingNode) else "[]"
            before = text[: self.source.line_span(start)[0]].rstrip()
            if container is self.root or not self._starts_line(start):
                return [Replacement(start, end, nothing)]
            if before.endswith(":") and "#" not in before[self.source.line_span(len(before) - 1)[0] :]:
                return [Replacement(len(before), end, f" {nothing}")]
            return [Replacement(start, end, f"  {nothing}")]
        if self._starts_line(start):
            return [Replacement(self.source.line_span(start)[0], self.source.line_span(end)[1])]
        following = self._find_span(container, index + 1)[0]  # it is the first, after a dash
        return [Replacement(start, end if "#" in text[end:following] else following)]

    def spell_out(self, mapping: MappingNode, index: int, pairs: list[Pair]) -> list[Replacement]:
        """Returns the replacement that puts these pairs in the place of one."""
        start, end = self._find_span(mapping, index)
        between = ", " if mapping.flow else self._break_line(start)
        return [Replacement(start, end, between.join(f"{inline(key)}: {inline(value)}" for key, value in pairs))]

    def _remove_with_comma(self, container: Container, index: int) -> list[Replacement]:
        text = self.source.text
        start, end = self._find_span(container, index)
        after = _COMMA.match(text, end)
        comma = after or (_COMMA.match(text, self._find_span(container, index - 1)[1]) if index else None)
        patches = [Replacement(comma.end() - 1, comma.end())] if comma else []
        if self._starts_line(start) and (rest := _REST_OF_LINE.match(text, end)):
            lines = Replacement(self.source.line_span(start)[0], self.source.line_span(end)[1])
            return [lines] if rest[1] else [lines, *patches]
        if comma and "#" not in text[min(comma.end(), end) : max(comma.end(), start)]:
            space = text[comma.end() : comma.end() + 2].removesuffix("#") != " " and text.startswith(" ", comma.end())
            if after:
                return [Replacement(start, comma.end() + 1 if space else comma.end())]
            return [Replacement(comma.end() - 1, end)]
        return [Replacement(start, end), *patches]

    def _format_as_section(self, container: Container, value: object) -> str | None:
        """Returns what follows the colon, if the value is a whole section of a file in block style."""
        if container is not self.root or container.flow or not (lines := format_section(value)):
            return None
        indent = self._break_line(self._find_span(container, 0)[0]) + "  "
        return "".join(indent + line for line in lines)

    def _find_span(self, container: Container, index: int) -> tuple[int, int]:
        """Returns the span from an entry's key or dash to the end of its value."""
        node = _get_child(container, index)
        if isinstance(container, MappingNode):
            key = container.pairs[index][0]
            return key.start, self._find_end(node) if node.start < node.end else self._find_colon_end(key)
        if container.flow:
            return node.start, node.end
        dash = _DASH.match(self.source.text, container.items[index - 1].end if index else container.start)
        return dash.end() - 1 if dash else container.start - 1, self._find_end(node)

    def _find_end(self, node: Node) -> int:
        """Returns where the node ends, short of the blank lines that text in a block takes in."""
        end = node.end
        while end > node.start and self.source.text[end - 1].isspace():
            end -= 1
        return end

    def _find_colon_end(self, key: Scalar) -> int:
        return self.source.text.index(":", key.end) + 1

    def _starts_line(self, offset: int) -> bool:
        return self.source.where(offset).column < 200 and not self._get_line_before(offset).strip()

    def _get_line_before(self, offset: int) -> str:
        return self.source.text[self.source.line_span(offset)[0] : offset]

    def _break_line(self, under: int) -> str:
        """Returns a line end, and the indentation that reaches the column of this offset."""
        return self.source.newline + re.sub(r"\S", " ", self._get_line_before(under))


def _get_child(container: Container, index: int) -> Node:
    return container.items[index] if isinstance(container, SequenceNode) else container.pairs[index][1]


def _count_children(container: Container) -> int:
    return len(container.items if isinstance(container, SequenceNode) else container.pairs)


# Edits by path. The text's comments, layout and other values stay as they are.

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
    """Returns the text with the edits made in order. Keys match in any spelling that the loader reads, ids exactly.

    Whatever shares a changed value through an anchor keeps the old one. `Source.encode` gives the bytes to save.
    `root` saves parsing again a text that is known to be one sound document.
    """
    waiting = list(edits)
    if root and waiting:
        text, waiting = _splice_one_round(Source("scenario", text), [root], waiting)
    while waiting:
        source = Source("scenario", text)
        documents = read_documents(source)
        if problems := [problem for document in documents for problem in document.problems]:
            raise ScenarioError(problems)
        if documents:
            text, waiting = _splice_one_round(source, [it.root for it in documents if it.root], waiting)
        else:
            text, waiting = _add_first_key(source, waiting)
    return text


def _add_first_key(source: Source, edits: list[Edit]) -> tuple[str, list[Edit]]:
    """Returns an empty file's text with the first key that the edits need, and the edits that are left."""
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


def _splice_one_round(source: Source, roots: list[Node], edits: list[Edit]) -> tuple[str, list[Edit]]:
    """Returns the text with each edit made that is clear of earlier ones, and the rest. Thousands need few parses."""
    planners = [_Planner(Patcher(source, root)) for root in roots]
    claimed: set[Path] = set()
    above_claimed: set[Path] = set()
    above_reshaped: set[Path] = set()
    patches, later, queue = [], [], deque(edits)

    def is_free(path: Path, above: set[Path] = above_claimed) -> bool:
        return path not in above and not any(path[:depth] in claimed for depth in range(len(path)))

    while queue:
        edit = queue.popleft()
        path = (edit.document, *(yaml_tree.as_word(part) if isinstance(part, str) else part for part in edit.path))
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
    return apply_replacements(source.text, patches), later


class _Planner:
    """Turns edits of one document into steps, first spelling out whatever an edit would change through an anchor."""

    def __init__(self, patcher: Patcher) -> None:
        self.patcher = patcher
        # The aliases of each anchored node, and for one that is merged, the mapping that it is merged into.
        self.aliases: dict[Node, list[Node]] = defaultdict(list)
        self.merged_into: dict[Node, MappingNode] = {}
        self.indexes: dict[MappingNode, dict[str, int]] = {}
        for node in yaml_tree.walk(patcher.root) if "*" in patcher.source.text else ():
            if node.original:
                self.aliases[node.original].append(node)
            elif isinstance(node, MappingNode):
                self.merged_into.update(dict.fromkeys(node.merged, node))

    def plan(self, edit: Edit) -> _Step:
        """Returns the next step towards making the edit, which is an empty one if it is made already."""
        trail = self.follow_path(edit.path)
        found, depth = trail[-1], len(trail) - 1
        there = depth == len(edit.path)
        if (there and _has_value(found, edit.value)) if isinstance(edit, Set) else not there:
            return _Step(())
        for depth, node in enumerate(trail[: len(edit.path)]):
            if step := self.plan_own_copy(edit, depth, node):
                return step
        if there:
            return self.plan_change(edit, trail)
        assert isinstance(edit, Set)
        return self.plan_addition(edit, trail)

    def follow_path(self, path: Path) -> list[Node]:
        """Returns the root, and the nodes along as much of the path as exists."""
        trail = [self.patcher.root]
        for depth, part in enumerate(path):
            node, same = trail[-1], choose_key_matcher(path, depth)
            if isinstance(node, Container) and (index := self.find_index(node, path, depth)) is not None:
                trail.append(_get_child(node, index))
            elif isinstance(node, MappingNode) and node.merged and (inherited := _list_values(node, same, part)):
                trail.append(inherited[0])
            else:
                break
        return trail

    def find_index(self, node: Container, path: Path, depth: int) -> int | None:
        """Returns where the path's next part is among the node's own entries."""
        part, same = path[depth], choose_key_matcher(path, depth)
        if isinstance(node, SequenceNode):
            return part if isinstance(part, int) and 0 <= part < len(node.items) else None
        if node not in self.indexes:
            self.indexes[node] = {same(key.text): index for index, (key, _) in enumerate(node.pairs)}
        return self.indexes[node].get(same(str(part)))

    def plan_own_copy(self, edit: Edit, depth: int, node: Node) -> _Step | None:
        """Returns what must be done first, if the node or the entry that is to change in it is shared with others."""
        here, part, same = edit.path[:depth], edit.path[depth], choose_key_matcher(edit.path, depth)
        if node.original:
            return _Step(here, [_spell_out_alias(node)], [edit])
        if sharers := [alias for alias in self.aliases.get(node, ()) if not self.overrides(alias, same, part)]:
            return _Step((), [_spell_out_alias(alias) for alias in sharers], [edit])
        if not isinstance(node, MappingNode) or not any(_list_values(source, same, part) for source in node.merged):
            return None
        last = depth == len(edit.path) - 1
        if isinstance(edit, Remove) and last:
            index = next(index for index, (key, _) in enumerate(node.pairs) if yaml_tree.is_merge(key))
            own = {key for key, _ in node.pairs}
            pairs = [pair for pair in node.entries(same) if pair[0] not in own]
            patches = self.patcher.spell_out(node, index, pairs) if pairs else self.patcher.remove(node, index)
            return self.plan_unsharing(edit, node.pairs[index][1]) or _Step(here, patches, [edit])
        if self.find_index(node, edit.path, depth) is None:
            return _Step(here, self.patcher.add(node, str(part), _list_values(node, same, part)[0]), [edit])
        return None

    def overrides(self, alias: Node, same: Callable[[str], str], part: str | int) -> bool:
        """Returns whether the alias is merged into a mapping that has this key of its own."""
        mapping = self.merged_into.get(alias)
        return mapping is not None and any(same(key.text) == same(str(part)) for key, _ in mapping.pairs)

    def plan_unsharing(self, edit: Edit, *going: Node) -> _Step | None:
        """Returns the step that spells out the aliases of anything in the nodes that are about to go, if any."""
        inside = (inner for node in going for inner in yaml_tree.walk(node)) if self.aliases else ()
        patches = [_spell_out_alias(alias) for inner in inside for alias in self.aliases.get(inner, ())]
        return _Step((), patches, [edit]) if patches else None

    def find_in_parent(self, path: Path, trail: list[Node]) -> tuple[Container, int]:
        """Returns what holds the trail's last node as an entry of its own, and that entry's index."""
        parent = trail[-2]
        assert isinstance(parent, Container)
        index = self.find_index(parent, path, len(trail) - 2)
        assert index is not None
        return parent, index

    def plan_change(self, edit: Edit, trail: list[Node]) -> _Step:
        parent, index = self.find_in_parent(edit.path, trail)
        node = trail[-1]
        if isinstance(edit, Remove):
            going = parent.pairs[index] if isinstance(parent, MappingNode) else [node]
            # The key may have shielded its mapping from a change to one that is merged in, anywhere in the text.
            within = () if isinstance(parent, MappingNode) and parent.merged else edit.path[:-1]
            return self.plan_unsharing(edit, *going) or _Step(within, self.patcher.remove(parent, index))
        if (parts := _split_by_entry(edit, node)) is not None:
            return _Step((), [], parts)
        is_slight = isinstance(edit.value, int | float) and isinstance(node, Scalar) and _is_number(node)
        patches = self.patcher.replace(parent, index, edit.value)
        return self.plan_unsharing(edit, node) or _Step(edit.path, patches, is_slight=is_slight)

    def plan_addition(self, edit: Set, trail: list[Node]) -> _Step:
        node, depth = trail[-1], len(trail) - 1
        here, part = edit.path[:depth], edit.path[depth]
        value = _nest_value(edit.path[depth + 1 :], edit.value)
        if isinstance(node, MappingNode) and isinstance(part, str) and (node.pairs or not here):
            return _Step(here, self.patcher.add(node, part, value))
        if isinstance(node, SequenceNode) and node.items and isinstance(part, int):
            if part != len(node.items):
                raise IndexError(f"{edit.path} is beyond the end of its list")
            return _Step(here, self.patcher.add(node, None, value))
        if not here:
            raise TypeError(f"{edit.path} does not fit a document that is no mapping")
        patches = self.patcher.replace(*self.find_in_parent(here, trail), _nest_value((part,), value))
        return self.plan_unsharing(edit, node) or _Step(here, patches)


def _is_number(node: Scalar) -> bool:
    return not node.style and node.text.removeprefix("-").replace(".", "").isdecimal()


def _spell_out_alias(alias: Node) -> Replacement:
    return Replacement(alias.start, alias.end, inline(alias))


def _list_values(mapping: MappingNode, same: Callable[[str], str], part: str | int) -> list[Node]:
    return [value for key, value in mapping.entries(same) if same(key.text) == same(str(part))]


def _nest_value(path: Path, value: object) -> object:
    for part in reversed(path):
        value = [value] if isinstance(part, int) else {part: value}
    return value


def choose_key_matcher(path: Path, depth: int) -> Callable[[str], str]:
    """Returns the function by which the keys of the mapping at this depth of the path are told apart."""
    ids = False
    for part in path[:depth]:
        ids = not ids and isinstance(part, str) and yaml_tree.as_word(part) in ID_SECTIONS
    return yaml_tree.as_id if ids else partial(yaml_tree.as_key, within=str(path[depth - 1]) if depth else "")


def _has_value(node: Node, value: object) -> bool:
    if isinstance(node, SequenceNode) and isinstance(value, list | tuple):
        return len(node.items) == len(value) and all(map(_has_value, node.items, value))
    if isinstance(node, MappingNode):
        return value == {} and not node.pairs
    if not isinstance(node, Scalar) or isinstance(value, dict | list | tuple):
        return False
    if isinstance(value, str):
        return node.text == value and not node.empty
    return not node.style and node.text in (inline(value), str(value) if isinstance(value, float) else None)


def _split_by_entry(edit: Set, node: Node) -> list[Edit] | None:
    """Returns the edit as one for each entry, which keeps the comments between them; None if it must be made whole."""
    value, path = edit.value, edit.path
    if isinstance(node, MappingNode) and node.pairs and isinstance(value, dict) and value:
        same = choose_key_matcher(path, len(path))
        kept = {same(str(key)) for key in value}
        wanted = [(str(key), item) for key, item in value.items()]
        gone: list[str] | range = [key.text for key, _ in node.entries(same) if same(key.text) not in kept]
    elif isinstance(node, SequenceNode) and node.items and isinstance(value, list | tuple) and value:
        if node.flow and len(node.items) != len(value) and all(isinstance(item, Scalar) for item in node.items):
            return None
        wanted, gone = list(enumerate(value)), range(len(node.items) - 1, len(value) - 1, -1)  # type: ignore[arg-type]
    else:
        return None
    sets = [replace(edit, path=(*path, part), value=item) for part, item in wanted]
    return [*sets, *(Remove((*path, part), edit.document) for part in gone)]
