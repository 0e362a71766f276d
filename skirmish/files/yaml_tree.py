"""A document as nodes that know their places, and when two spellings are the same word."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

# Under these keys, a mapping's own keys are ids, in which every letter counts.
ID_SECTIONS = frozenset({
    "terrain", "openings", "zones", "objectives", "attacks", "profiles", "models", "place", "doors", "after",
    "chances", "chancesout", "chancesifallowed", "crosses",
    "spaces", "sees", "heroes", "hostiles", "actions",
})  # fmt: skip

_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015\u2212]+")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_CURLY_QUOTED = re.compile("[“”„«](.*)[”“»]|[‘’‚](.*)[’‘]", re.DOTALL)
_OTHER_SPELLINGS = {"defense": "defence", "center": "centre", "behavior": "behaviour"}
_SECOND_NAMES = {("board", "height"): "depth", ("rect", "centre"): "at", ("circle", "centre"): "at"}
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})


def as_id(text: str) -> str:
    """Returns the text without what cannot be seen in it, or the curly quotes that a phone puts round it."""
    if text.isascii():
        return text.strip()
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).strip()
    quoted = _CURLY_QUOTED.fullmatch(text)
    return text[1:-1].strip() if quoted else text


def as_snake(text: str) -> str:
    """Returns the text in snake case: `Knocked down` as `knocked_down`."""
    return _SEPARATORS.sub("_", unicodedata.normalize("NFKC", as_id(text)).casefold())


@lru_cache(maxsize=4096)
def as_word(text: str) -> str:
    """Returns a key or a keyword in lower case and British spelling, without spaces, hyphens or underscores."""
    word = as_snake(text).replace("_", "")
    for other, ours in _OTHER_SPELLINGS.items():
        word = word.replace(other, ours)
    return word


def as_key(text: str, within: str = "") -> str:
    """Returns `as_word` of a key, or its first name if this is a second name that it has under the key `within`."""
    word = as_word(text)
    return _SECOND_NAMES.get((within, word), word)


@dataclass(eq=False, repr=False, slots=True)
class Node:
    """A part of a document. `start` and `end` are offsets in the text.

    An alias is a twin of its `original`, with the offsets of the `*name`; what is inside it is shared.
    """

    start: int
    end: int
    original: "Node | None" = field(default=None, init=False)

    @property
    def empty(self) -> bool:
        return False

    def alias_at(self, start: int, end: int) -> Self:
        twin = copy(self)
        twin.start, twin.end, twin.original = start, end, self
        return twin


@dataclass(eq=False, repr=False, slots=True)
class Unreadable(Node):
    """Stands for text whose mistake is already reported."""


@dataclass(eq=False, repr=False, slots=True)
class Scalar(Node):
    """It stays text until its place gives it a type. `style` is empty if plain, or else the quote or block sign."""

    text: str
    style: str = ""

    @property
    def empty(self) -> bool:
        return self.text in _NULLS and not (self.style and self.text)


@dataclass(eq=False, repr=False, slots=True)
class SequenceNode(Node):
    items: list[Node]
    flow: bool = True


Pair = tuple[Scalar, Node]


@dataclass(eq=False, repr=False, slots=True)
class MappingNode(Node):
    """`pairs` are as written, with any `<<` and any repeats. `merged` holds the mappings that `<<` brings in."""

    pairs: list[Pair]
    flow: bool = True
    merged: "tuple[MappingNode, ...]" = ()

    def entries(self, same: Callable[[str], str] = as_id) -> list[Pair]:
        """Returns the merged pairs that nothing overrides, and then its own. `same` tells which keys are one key."""
        if not self.merged:
            return self.pairs
        own = [pair for pair in self.pairs if not is_merge(pair[0])]
        taken = {same(key.text) for key, _ in own}
        inherited: list[Pair] = []
        for mapping in self.merged:
            fresh = [pair for pair in mapping.entries(same) if same(pair[0].text) not in taken]
            taken.update(same(key.text) for key, _ in fresh)
            inherited += fresh
        return inherited + own


def is_merge(key: Scalar) -> bool:
    return key.text == "<<" and not key.style


def get_values(node: Node, *keys: str) -> list[Node]:
    """Returns the values of these keys, in any spelling, if the node is a mapping."""
    if not isinstance(node, MappingNode):
        return []
    return [value for key, value in node.entries() if as_word(key.text) in keys]


def walk(node: Node) -> Iterator[Node]:
    """Yields the node and every key and value written inside it. An alias has nothing written inside it."""
    yield node
    if node.original is None and isinstance(node, SequenceNode):
        for item in node.items:
            yield from walk(item)
    elif node.original is None and isinstance(node, MappingNode):
        for key, value in node.pairs:
            yield key
            yield from walk(value)


def build_tree(value: object) -> Node:
    """Returns plain values as if they had been typed, so that they can be read and checked like a file's."""
    if isinstance(value, dict):
        return MappingNode(0, 0, [(Scalar(0, 0, str(key), '"'), build_tree(item)) for key, item in value.items()])
    if isinstance(value, list | tuple):
        return SequenceNode(0, 0, [build_tree(item) for item in value])
    text = "" if value is None else str(value)
    return Scalar(0, 0, text, '"' if text in _NULLS else "")  # the word null is still a word
