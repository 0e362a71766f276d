"""A document as nodes that know where they stand in its text. A scalar stays text until its place gives it a type."""

from collections.abc import Callable, Iterator
from copy import copy
from typing import Self

from skirmish.document.spelling import as_id, as_word

_NULLS = frozenset({"", "~", "null", "Null", "NULL"})


class Node:
    """`start` and `end` are offsets in the text.

    An alias is a twin of its `original`, with the offsets of the `*name`; what is inside it is shared.
    """

    __slots__ = ("end", "original", "start")
    start: int
    end: int
    original: "Node | None"

    def __init__(self, start: int, end: int) -> None:
        self.start, self.end, self.original = start, end, None

    @property
    def empty(self) -> bool:
        return False

    def alias_at(self, start: int, end: int) -> Self:
        twin = copy(self)
        twin.start, twin.end, twin.original = start, end, self
        return twin


class Unreadable(Node):
    """Stands for text whose mistake is already reported."""

    __slots__ = ()


class Scalar(Node):
    """`style` is empty for plain text, or else the quote or the block sign."""

    __slots__ = ("style", "text")

    def __init__(self, start: int, end: int, text: str, style: str = "") -> None:
        self.start, self.end, self.original, self.text, self.style = start, end, None, text, style

    @property
    def empty(self) -> bool:
        return self.text in _NULLS and not (self.style and self.text)


class Sequence(Node):
    __slots__ = ("flow", "items")

    def __init__(self, start: int, end: int, items: list[Node], flow: bool = True) -> None:
        self.start, self.end, self.original, self.items, self.flow = start, end, None, items, flow


Pair = tuple[Scalar, Node]


class Mapping(Node):
    """`pairs` are as written, with any `<<` and any repeats. `merged` holds the mappings that `<<` brings in."""

    __slots__ = ("flow", "merged", "pairs")

    def __init__(self, start: int, end: int, pairs: list[Pair], flow: bool = True) -> None:
        self.start, self.end, self.original, self.pairs, self.flow = start, end, None, pairs, flow
        self.merged: tuple[Mapping, ...] = ()

    def entries(self, same: Callable[[str], str] = as_id) -> list[Pair]:
        """The merged pairs that nothing overrides, and then its own. `same` tells which keys are one key."""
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


def under(node: Node, *keys: str) -> list[Node]:
    """The values of these keys, in any spelling, if the node is a mapping."""
    return [value for key, value in node.entries() if as_word(key.text) in keys] if isinstance(node, Mapping) else []


def walk(node: Node) -> Iterator[Node]:
    """The node and every key and value written inside it. An alias has nothing written inside it."""
    yield node
    if node.original is None and isinstance(node, Sequence):
        for item in node.items:
            yield from walk(item)
    elif node.original is None and isinstance(node, Mapping):
        for key, value in node.pairs:
            yield key
            yield from walk(value)


def tree_of(value: object) -> Node:
    """Plain values as if they had been typed, so that they can be read and checked like a file's."""
    if isinstance(value, dict):
        return Mapping(0, 0, [(Scalar(0, 0, str(key), '"'), tree_of(item)) for key, item in value.items()])
    if isinstance(value, list | tuple):
        return Sequence(0, 0, [tree_of(item) for item in value])
    text = "" if value is None else str(value)
    return Scalar(0, 0, text, '"' if text in _NULLS else "")  # the word null is still a word
