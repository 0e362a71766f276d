"""One YAML document to a tree, from the parser's events: nothing is constructed, so no tag can run code."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import yaml

from skirmish.document.source import MOST_BYTES
from skirmish.document.tree import Mapping, Node, Pair, Scalar, Sequence, Unreadable, is_merge
from skirmish.problems import Check, advising

DEEPEST = 32

_HARMLESS_TAGS = {None, "!", *(f"tag:yaml.org,2002:{name}" for name in "str int float bool null map seq merge".split())}  # noqa: SIM905
_SURROGATES = re.compile(r"\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})", re.IGNORECASE)
_BARE_COLON = re.compile(r"(?<=\w):(?=[,}])")

Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Mistake(Exception):
    """Something wrong at a node."""

    def __init__(self, node: Node, check: Check, what: str, advice: str = "") -> None:
        super().__init__(advising(what, advice))
        self.node, self.check, self.what, self.advice = node, check, what, advice


@dataclass
class Parsed:
    root: Node | None
    mistakes: list[Mistake]


def parse(text: str, offset: int = 0) -> Parsed:
    """Raises YAMLError for broken text, and Mistake at a limit. `offset` is added to every node's."""
    text = _SURROGATES.sub(_one_escape, text)
    try:
        return _Builder(text, text, offset).build()
    except yaml.MarkedYAMLError as error:
        if "nesting" in (error.problem or "") and error.problem_mark:  # the C parser looks ahead, and has its own limit
            raise _too_deep(Node(error.problem_mark.index + offset, error.problem_mark.index + offset + 1)) from None
        # The C parser cannot read `{facing:}`, but to it `{facing }` is the same empty key.
        if error.problem != "found unexpected ':'" or not _BARE_COLON.search(text):
            raise
        return _Builder(_BARE_COLON.sub(" ", text), text, offset).build()


TOO_DEEP = Check(
    "too-deep",
    "Lists and mappings are nested more than 32 deep.",
    topic="limits",
    wrong="note: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]",
    mend=("[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]", "[]"),
)


def _too_deep(node: Node) -> Mistake:
    return Mistake(node, TOO_DEEP, f"this is nested more than {DEEPEST} deep", "look for brackets left open")


def _one_escape(pair: re.Match[str]) -> str:
    """JSON's two escapes for an emoji as YAML's one, padded to the same length by an escaped NUL."""
    high, low = (int(half, 16) & 0x3FF for half in pair.groups())
    return f"\\U{0x10000 + (high << 10) + low:08x}\\0"


MISSING_COLON = Check(
    "missing-colon",
    "A key has a colon and a space after it. Inside `{}` a comma ends a value, so text with a comma in it needs "
    "quotes.",
    topic="text",
    wrong="models: {spy: {at: [4, 12], facing east}}",
    mend=("facing", "facing:"),
)
YAML_SYNTAX = Check(
    "yaml-syntax",
    "Any other text that is not YAML, such as a lost comma, or a colon in text that has no quotes.",
    topic="text",
    wrong="name: Part 2: the raid",
    mend=("Part 2: the raid", '"Part 2: the raid"'),
)
YAML_TAG = Check(
    "yaml-tag",
    "A value starts with `!`. No tag runs code, and only YAML's plain ones, such as `!!str`, are passed over.",
    topic="text",
    wrong="name: !urgent",
    mend=("!urgent", '"!urgent"'),
)
UNKNOWN_ALIAS = Check(
    "unknown-alias",
    "`*name` repeats the value that is marked `&name` earlier in the same scenario.",
    topic="text",
    wrong="board: {width: 36, depth: *side}",
    mend=("36", "&side 36"),
)
TOO_LARGE = Check(
    "too-large",
    "The file is over 10 MB, or would be with its aliases spelt out.",
    topic="limits",
    wrong="note:\n"
    "  - &a [a long line of text that is repeated over and over, and over and over, and over and over again]\n"
    "  - &b [*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a]\n"
    "  - &c [*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b]\n"
    "  - &d [*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c]\n"
    "  - [*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d]",
    mend=("*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d,*d", "*d"),
)


@dataclass
class _Builder:
    text: str
    as_typed: str
    offset: int
    mistakes: list[Mistake] = field(default_factory=list)
    # Each anchor's node, with the size and the depth that it has once its own aliases are spelt out.
    anchors: dict[str, tuple[Node, int, int]] = field(default_factory=dict)
    aliased: int = 0
    deepest: int = 0

    def build(self) -> Parsed:
        self.next_event: Callable[[], Any] = Loader(self.text).get_event
        self.next_event()
        if isinstance(self.next_event(), yaml.StreamEndEvent):
            return Parsed(None, [])
        root = self.node(self.next_event(), 1)
        self.next_event()
        self.next_event()  # complains of anything after the document's end
        return Parsed(root, self.mistakes)

    def node(self, event: Any, depth: int) -> Node:
        if type(event) is yaml.AliasEvent:
            return self.alias(event, depth)
        if event.anchor is None and event.tag is None:
            return self.content(event, depth)
        aliased, deepest, self.deepest = self.aliased, self.deepest, depth - 1
        node = self.content(event, depth)
        if event.tag not in _HARMLESS_TAGS:
            node = Unreadable(node.start, node.end)
            message = "a tag such as '!name' means nothing in a scenario"
            self.mistakes.append(Mistake(node, YAML_TAG, message, "delete it, or put the text in quotes"))
        if event.anchor is not None:
            self.anchors[event.anchor] = node, node.end - node.start + self.aliased - aliased, self.deepest - depth + 1
        self.deepest = max(self.deepest, deepest)
        return node

    def content(self, event: Any, depth: int) -> Node:
        offset, next_event = self.offset, self.next_event
        start = event.start_mark.index + offset
        if hasattr(event, "value"):
            return Scalar(start, event.end_mark.index + offset, event.value.replace("\0", ""), event.style or "")
        if depth > self.deepest:
            self.descend(Node(start, start + 1), depth)
        children: list[Node] = []
        while (kind := type(inner := next_event())) is not yaml.MappingEndEvent and kind is not yaml.SequenceEndEvent:
            if kind is yaml.ScalarEvent and not (inner.style or inner.anchor or inner.tag):  # most of any file
                children.append(Scalar(inner.start_mark.index + offset, inner.end_mark.index + offset, inner.value))
            else:
                children.append(self.node(inner, depth + 1))
        # A block's own end mark lies beyond the comments that follow it.
        end = inner.end_mark.index + offset if event.flow_style else children[-1].end
        if kind is yaml.SequenceEndEvent:
            return Sequence(start, end, children, bool(event.flow_style))
        return self.mapping(Mapping(start, end, [], bool(event.flow_style)), children)

    def descend(self, node: Node, depth: int) -> None:
        if depth > DEEPEST:
            raise _too_deep(node)
        self.deepest = max(self.deepest, depth)

    def alias(self, event: Any, depth: int) -> Node:
        here = Unreadable(event.start_mark.index + self.offset, event.end_mark.index + self.offset)
        if event.anchor not in self.anchors:
            message = f"nothing above is marked '&{event.anchor}'"
            advice = "mark the value to repeat, or put this text in quotes"
            self.mistakes.append(Mistake(here, UNKNOWN_ALIAS, message, advice))
            return here
        node, size, height = self.anchors[event.anchor]
        self.descend(here, depth + height - 1)
        self.aliased += size
        if len(self.text) + self.aliased > MOST_BYTES:
            raise Mistake(here, TOO_LARGE, "with its aliases spelt out the file is over 10 MB", "repeat less")
        return node.alias_at(here.start, here.end)

    def mapping(self, mapping: Mapping, children: list[Node]) -> Node:
        pairs = mapping.pairs
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key, Scalar):
                return self.refuse(key, YAML_SYNTAX, "a key is a word and a colon", "look for a bracket too many")
            if value.start == value.end and mapping.flow and not self.has_colon(key):
                if not _join_decimal(pairs, key):
                    return self.refuse(key, MISSING_COLON, *_no_colon(pairs, key))
            elif key.text == "<<" and is_merge(key):
                sources = value.items if isinstance(value, Sequence) else [value]
                for source in sources:
                    if not isinstance(source, Mapping):
                        return self.refuse(source, YAML_SYNTAX, "'<<' takes keys from a mapping, as in '<<: *name'")
                    mapping.merged += (source,)
                pairs += [(key, value)] if sources else []
            else:
                pairs.append((key, value))
        return mapping

    def has_colon(self, key: Scalar) -> bool:
        after = key.end - self.offset
        return self.as_typed[after : after + 80].lstrip().startswith(":")

    def refuse(self, node: Node, check: Check, what: str, advice: str = "") -> Unreadable:
        if not isinstance(node, Unreadable):
            self.mistakes.append(Mistake(node, check, what, advice))
        return Unreadable(node.start, node.end)


def _join_decimal(pairs: list[Pair], key: Scalar) -> bool:
    """In `{range: 12,5}` YAML sees a key `5`, which can only be the rest of the value before it."""
    value = pairs[-1][1] if pairs else None
    if not isinstance(value, Scalar) or value.style or value.original or key.start != value.end + 1:
        return False
    if joined := value.text[-1:].isdigit() and key.text[:1].isdigit():
        value.text, value.end = f"{value.text},{key.text}", key.end
    return joined


def _no_colon(pairs: list[Pair], key: Scalar) -> tuple[str, str]:
    word, *rest = re.split(r"[:\s]+", key.text[:60], maxsplit=1)
    if ":" in key.text and rest:
        return "a colon needs a space after it", f"write '{word}: {rest[0]}'"
    if pairs and isinstance(value := pairs[-1][1], Scalar) and not value.style:
        return (
            f"'{key.text[:60]}' has no colon",
            f"write 'key: value', or if it belongs to '{pairs[-1][0].text[:60]}', "
            "put a list in [brackets] and text in quotes",
        )
    return f"'{word}' has no colon after it", f"write '{word}: {rest[0] if rest else '...'}'"
