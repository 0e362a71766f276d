"""The values that any game's file holds: text, ids, keywords, yes or no, and whole numbers."""

import re
from collections.abc import Callable, Iterable
from typing import Annotated, TypeVar

from skirmish.document.parser import Mistake
from skirmish.document.spelling import as_id, as_word
from skirmish.document.tree import Node, Scalar, Sequence
from skirmish.loading.forms import Json, Needs, Reads, tell
from skirmish.loading.numbers import quantity
from skirmish.loading.report import Report, quoted
from skirmish.problems import Check

T = TypeVar("T")
Reader = Callable[[Node, Report], T]

FORMAT = 1
LARGEST_NUMBER = 1_000_000

# An editor reads `007` as a number, and an old one reads `no` as false.
TEXT_SCHEMA: Json = {"type": ["string", "number", "boolean"]}

_BOOLEANS = dict.fromkeys(["true", "yes", "y", "on", "1"], True) | dict.fromkeys(
    ["false", "no", "n", "off", "0"], False
)


def scalar(node: Node, what: str) -> Scalar:
    if isinstance(node, Scalar) and node.text:
        return node
    raise Needs(node, what)


def read_text(node: Node, report: Report) -> str:
    return as_id(scalar(node, "text (in quotes, if it has brackets)").text)


def read_id(node: Node, report: Report) -> str:
    return as_id(scalar(node, "an id").text)


def read_boolean(node: Node, report: Report) -> bool:
    value = _BOOLEANS.get(as_id(scalar(node, "true or false").text).lower())
    if value is None:
        raise Needs(node, "true or false")
    return value


OUT_OF_RANGE = Check(
    "out-of-range",
    "A size is 0 or less, a length is negative, or a number is outside what its key allows.",
    topic="keys",
    wrong="models: {spy: {at: [4, 12], base: -32}}",
    mend=("-32", "32"),
)
TOO_MANY = Check(
    "too-many",
    "There are too many models, vertices or dice.",
    topic="limits",
    wrong="attacks: {fist: {type: melee, strike: 7}}\n"
    "models: {spy: {at: [4, 12], attacks: [fist]}, guard: {at: [5, 12]}}\n"
    "cases: [{from: spy, to: guard, attack: fist, strike_dice: 21}]",
    mend=("21", "2"),
)


def whole(least: int = -LARGEST_NUMBER, most: int = LARGEST_NUMBER) -> Reads:
    def read(node: Node, report: Report) -> int:
        text = scalar(node, "a whole number")
        found = quantity(text)
        if found is None or found[1] or not found[0].is_integer():
            raise Needs(node, "a whole number")
        # A float would round a long seed.
        value = int(text.text) if text.text.isdecimal() else int(found[0])
        if not least <= value <= most:
            bound = f"least is {least:,}" if value < least else f"most is {most:,}"
            raise Mistake(node, OUT_OF_RANGE, f"{quoted(text.text)} is out of range", f"the {bound}")
        return value

    return Reads(read, {"type": "integer", "minimum": least, "maximum": most})


UNKNOWN_WORD = Check(
    "unknown-word",
    "The value is not one of the words that its key takes.",
    topic="keys",
    wrong="terrain: {hut: {kind: biulding, rect: {at: [5, 5], size: [4, 4]}}}",
    mend=("biulding", "building"),
)


def one_of(
    what: str, words: Iterable[str], mistaken: dict[str, str] | None = None, advice: dict[str, str] | None = None
) -> Reads:
    """A keyword. `mistaken` holds words that people try, each with the one to offer; `advice`, those that need more."""
    by_word = {as_word(word): word for word in words}

    def read(node: Node, report: Report) -> str:
        text = scalar(node, f"one of {', '.join(by_word.values())}").text
        if (word := as_word(text)) in by_word:
            return by_word[word]
        offer = (advice or {}).get(word) or report.offer((mistaken or {}).get(word, text), by_word.values())
        raise Mistake(node, UNKNOWN_WORD, f"{quoted(text)} is no {what}", offer)

    return Reads(read, {"enum": list(by_word.values())})


def items_of(node: Node) -> list[Node]:
    """A list's entries. One entry needs no brackets, and nor do several with commas between them."""
    if isinstance(node, Sequence):
        return node.items
    return list(split(node, ",")) if isinstance(node, Scalar) else [node]


def split(node: Scalar, divider: str) -> list[Scalar]:
    """The parts of some text, each located as nearly as it can be."""
    located = node.end - node.start == len(node.text) and node.original is None
    parts, at = [], node.start
    for index, part in enumerate(re.split(f"({divider})", node.text)):
        if index % 2 == 0:
            start = at + len(part) - len(part.lstrip())
            span = (start, start + len(part.strip())) if located else (node.start, node.end)
            parts.append(Scalar(*span, part.strip()))
        at += len(part)
    return parts


def every(read: Reader[T], nodes: Iterable[Node], report: Report) -> tuple[T, ...]:
    """Reads them all. Each mistake is reported, and then the whole is given up."""
    values, last = [], None
    for node in nodes:
        try:
            values.append(read(node, report))
        except (Mistake, Needs) as mistake:
            if last is not None:
                tell(last, report, None)
            last = mistake
    if last is not None:
        raise last
    return tuple(values)


def list_of(item: Reads) -> Reads:
    return Reads(
        lambda node, report: every(item.read, items_of(node), report),
        {"anyOf": [{"type": "array", "items": item.schema}, item.schema]},
    )


ID = Reads(read_id, TEXT_SCHEMA)

Text = Annotated[str, Reads(read_text, TEXT_SCHEMA)]
Id = Annotated[str, ID]
Ids = Annotated[tuple[str, ...], list_of(ID)]
Boolean = Annotated[bool, Reads(read_boolean, {"type": "boolean"})]
DoorState = Annotated[str, one_of("state of a door", ["open", "closed"], {"shut": "closed"})]
Whole = Annotated[int, whole()]
Count = Annotated[int, whole(0)]
Seed = Annotated[int, whole(0, 2**64)]
Format = Annotated[int, whole(1, FORMAT)]
