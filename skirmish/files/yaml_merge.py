"""Two sets of changes to one text, made into one: value by value, with the comments and layout of both."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from skirmish.errors import SkirmishError
from skirmish.files.io import Source
from skirmish.files.yaml_edit import Edit, Remove, Set, choose_key_matcher, inline, splice
from skirmish.files.yaml_parser import read_documents
from skirmish.files.yaml_tree import MappingNode, Node, SequenceNode

Keys = tuple[str, ...]

_QUOTE_OR_COMMENT = re.compile(r"""(?<!\w)"(?:\\.|[^"\\])*"|(?<!\w)'[^']*'|(?<!\S)#.*""")


class Merged(NamedTuple):
    """The joined text. `clashes` are where the two changed one value in different ways."""

    text: str
    clashes: list[Keys]


def merge_texts(base: str, ours: str, theirs: str, *, ours_win: bool, only: Collection[Keys] | None = None) -> Merged:
    """Returns `base` with both sides' changes, or raises SkirmishError. With `only`, ours count just under its keys."""
    if only is None and (theirs == base or ours in (base, theirs)):
        return Merged(ours if theirs == base else theirs, [])
    lines, is_clean = _merge_line_by_line(base, ours, theirs)
    old, mine, yours = map(_read_values, (base, ours, theirs))
    if old is None or mine is None or yours is None:
        if is_clean and only is None:
            return Merged(lines, [])
        raise SkirmishError("the same lines have been changed twice, and they have mistakes in them")
    merger = _Merger(ours_win, only)
    wanted = merger.merge(old, mine, yours, ())
    start, found = (lines, values) if (values := _read_values(lines)) is not None else (ours, mine)
    return Merged(splice(start, _plan_edits(found, wanted or {}, ())), merger.clashes)


def find_differences(first: str, second: str) -> list[Keys]:
    """Returns the keys at which two texts' values differ. If either cannot be read, that is everywhere."""
    one, other = _read_values(first), _read_values(second)
    return [()] if one is None or other is None else list(_find_differences(one, other, ()))


def do_keys_overlap(first: Keys, second: Keys) -> bool:
    """Returns whether one of them is the other, or is inside it."""
    return first[: len(second)] == second[: len(first)]


@dataclass(frozen=True)
class _Key:
    same: str
    written: str = field(compare=False)


@dataclass(frozen=True)
class _Leaf:
    spelling: str
    node: Node = field(compare=False)


_Value = _Leaf | dict[_Key, "_Value"]


class _Entries(dict[_Key, _Value]):
    """A section that is a list, as `cases` is. An entry is known by all that it says."""


@lru_cache(maxsize=4)
def _read_values(text: str) -> dict[_Key, _Value] | None:
    """Returns the text's values as nested dicts, or None unless it is one sound mapping."""
    documents = read_documents(Source("scenario", text))
    if len(documents) != 1 or documents[0].problems or not isinstance(root := documents[0].root, MappingNode):
        return None
    return _read_contents(root, ())


def _read_contents(node: MappingNode, keys: Keys) -> dict[_Key, _Value]:
    same = choose_key_matcher(keys, len(keys))
    found = {_Key(same(key.text), key.text): _read_value(it, (*keys, same(key.text))) for key, it in node.entries(same)}
    return {key: value for key, value in found.items() if value or not _is_section((*keys, key.same))}


def _read_value(node: Node, keys: Keys) -> _Value:
    if isinstance(node, MappingNode):
        return _read_contents(node, keys)
    if node.empty and _is_section(keys):
        return {}
    if len(keys) == 1 and isinstance(node, SequenceNode) and all(isinstance(it, MappingNode) for it in node.items):
        entries = _Entries()
        for item in node.items:
            name = spelling = inline(item)
            while _Key(name, name) in entries:
                name += " again"
            entries[_Key(name, name)] = _Leaf(spelling, item)
        return entries
    return _Leaf(inline(node), node)


def _is_section(keys: Keys) -> bool:
    """Returns whether these keys lead to a section, of which an empty one says no more than none."""
    return len(keys) <= 1 or keys[2:] == ("openings",)


def _split_into_entries(keys: Keys, *values: _Value | None) -> list[dict[_Key, _Value]] | None:
    """Returns the values as dicts, if they can be compared entry by entry."""
    filled = [{} if value is None and _is_section(keys) else value for value in values]
    parts = [value for value in filled if isinstance(value, dict)]
    return parts if len(parts) == len(values) and len({type(it) for it in parts if it}) < 2 else None


def _find_differences(first: _Value | None, second: _Value | None, keys: Keys) -> Iterator[Keys]:
    if first == second:
        return
    if (parts := _split_into_entries(keys, first, second)) is None:
        yield keys
        return
    for key in parts[0] | parts[1]:
        yield from _find_differences(parts[0].get(key), parts[1].get(key), (*keys, key.same))


@dataclass
class _Merger:
    ours_win: bool
    only: Collection[Keys] | None
    clashes: list[Keys] = field(default_factory=list)

    def merge(self, base: _Value | None, ours: _Value | None, theirs: _Value | None, keys: Keys) -> _Value | None:
        if ours in (base, theirs) or (self.only is not None and not any(do_keys_overlap(keys, it) for it in self.only)):
            return theirs
        if parts := _split_into_entries(keys, base, ours, theirs):
            whole = _Entries() if any(isinstance(it, _Entries) for it in parts) else dict[_Key, _Value]()
            for key in parts[2] | parts[1]:
                old, mine, yours = (part.get(key) for part in parts)
                if (value := self.merge(old, mine, yours, (*keys, key.same))) is not None:
                    whole[key] = value
            return whole if whole or not _is_section(keys) else None
        if theirs == base:
            return ours
        self.clashes.append(keys)
        return ours if self.ours_win else theirs


def _plan_edits(found: _Value | None, wanted: _Value | None, keys: Keys) -> Iterator[Edit]:
    """Yields the edits that turn what is found into what is wanted."""
    if found == wanted:
        return
    if wanted is None:
        yield Remove(keys)
    elif isinstance(found, _Entries) and isinstance(wanted, _Entries):
        gone = [index for index, key in enumerate(found) if key not in wanted]
        new = (value for key, value in wanted.items() if key not in found)
        yield from (Set((*keys, index), _to_plain(value)) for index, value in enumerate(new, len(found)))
        yield from (Remove((*keys, index)) for index in reversed(gone))
    elif isinstance(found, dict) and isinstance(wanted, dict) and type(found) is type(wanted):
        for key in wanted | found:
            yield from _plan_edits(found.get(key), wanted.get(key), (*keys, key.written))
    else:
        yield Set(keys, _to_plain(wanted))


def _to_plain(value: _Value) -> object:
    if isinstance(value, _Entries):
        return [_to_plain(it) for it in value.values()]
    return {key.written: _to_plain(it) for key, it in value.items()} if isinstance(value, dict) else value.node


class _Hunk(NamedTuple):
    start: int
    end: int
    lines: list[str]


def _merge_line_by_line(base: str, ours: str, theirs: str) -> tuple[str, bool]:
    """Returns ours, with those of their lines that we left alone; and whether that is all of theirs."""
    lines = base.splitlines(keepends=True)
    mine, yours = (list(_find_hunks(lines, text.splitlines(keepends=True))) for text in (ours, theirs))
    yours = [hunk for hunk in yours if hunk not in mine]
    clear = []
    for hunk in yours:
        if ours_there := next((it for it in mine if hunk.start < it.end and it.start < hunk.end), None):
            _keep_comments(lines[hunk.start : hunk.end], hunk.lines, ours_there.lines)
        else:
            clear.append(hunk)
    for hunk in reversed(sorted([*clear, *mine], key=lambda it: it[:2])):  # noqa: C413, as theirs stay first
        lines[hunk.start : hunk.end] = hunk.lines
    return "".join(lines), len(clear) == len(yours)


def _keep_comments(old: list[str], theirs: list[str], ours: list[str]) -> None:
    """Puts into `ours` the comments that they added to the lines it replaces: at our line's end, or else before it."""
    known = [_find_comment(line) for line in (*old, *ours)]
    for line in reversed(theirs):
        if (comment := _find_comment(line)) and comment not in known:
            if len(ours) == len(old) == 1 and _find_comment(ours[0]) == _find_comment(old[0]):
                content = ours[0].rstrip().removesuffix(_find_comment(ours[0])).rstrip()
                space = line[len(line[: line.rindex(comment)].rstrip()) : line.rindex(comment)] or " "
                ours[0] = f"{content}{space}{comment}{ours[0][len(ours[0].rstrip()) :]}"
            else:
                ours.insert(0, f"{comment}{line[len(line.rstrip()) :] or chr(10)}")


def _find_comment(line: str) -> str:
    return next((found[0].rstrip() for found in _QUOTE_OR_COMMENT.finditer(line) if found[0][0] == "#"), "")


def _find_hunks(old: list[str], new: list[str]) -> Iterator[_Hunk]:
    """Yields the runs of old lines that have changed, each with its new lines; line by line where they pair up."""
    for tag, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        if tag == "replace" and end - start == last - first:
            yield from (_Hunk(at, at + 1, [line]) for at, line in enumerate(new[first:last], start))
        elif tag != "equal":
            yield _Hunk(start, end, new[first:last])
