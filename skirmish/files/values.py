"""The values that any game's file holds, as people type them."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Annotated, TypeVar

from skirmish.errors import Check
from skirmish.files.diagnostics import Report, quoted
from skirmish.files.schema import Form, Json, Named, Needs, Reads, report_mistake
from skirmish.files.yaml_parser import Mistake
from skirmish.files.yaml_tree import Node, Scalar, SequenceNode, as_id, as_word
from skirmish.geometry.tolerances import MILLIMETRE

# Numbers as people type them: `010`, `2,5`, `1 1/2"`, `½"`, `32 mm`, `90°`.

INCHES_IN = {
    **dict.fromkeys(["in", "inch", "inches", "ins", '"'], 1.0),
    **dict.fromkeys(["mm", "millimetre", "millimetres", "millimeter", "millimeters"], MILLIMETRE),
    **dict.fromkeys(["cm", "centimetre", "centimetres", "centimeter", "centimeters"], 10 * MILLIMETRE),
    **dict.fromkeys(["ft", "foot", "feet", "'"], 12.0),
}
DEGREES = frozenset({"", "°", "deg", "degs", "degree", "degrees"})

_PLAIN = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]*)?").fullmatch
_SIGNS = str.maketrans(
    {**dict.fromkeys("“”„″", '"'), **dict.fromkeys("‘’′´", "'"), **dict.fromkeys("−–‐‑", "-"), "º": "°", "˚": "°"}
)
VULGAR = re.compile("[¼-¾⅐-⅞]")
_QUANTITY = re.compile(
    r"""(?P<sign>[-+]?)\ ?
    (?: (?:(?P<whole>\d+)(?:\ +|-))? (?P<top>\d+)\ ?[/⁄]\ ?(?P<bottom>\d+)
      | (?P<decimal>(?:\d+(?:\.\d*|,\d+)?|\.\d+)(?:e[-+]?\d+)?) )
    \ *(?P<unit>[^\W\d_]+|["'°%])?\.?""",
    re.VERBOSE,
)
_FEET_AND_INCHES = re.compile(r"(\d+) ?(?:'|ft) ?(\d.*(?:\"|in))")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_ENDLESS = re.compile(r"[-+]?(?:\.?inf|infinity|infinite|\.?nan|∞)")


def read_quantity(node: Scalar) -> tuple[float, str] | None:
    """Returns the number and whatever unit follows it, in lower case; None if the text is no number."""
    if _PLAIN(node.text):
        return float(node.text), ""
    return _parse_quantity(node, _normalise_number(node.text)) if len(node.text) < 400 else None


def _normalise_number(text: str) -> str:
    text = VULGAR.sub(lambda found: f" {unicodedata.normalize('NFKD', found[0])} ", as_id(text))
    return " ".join(text.translate(_SIGNS).replace("''", '"').lower().split())


NOT_FINITE = Check(
    "not-finite",
    "A number is infinite, or is NaN. For a weapon that reaches anywhere, give a range longer than the table.",
    topic="keys",
    example="attacks: {gun: {type: ranged, range: «.inf→999», strike: 7}}\n"
    "models: {spy: {at: [4, 12], attacks: [gun]}}",
)
AMBIGUOUS_NUMBER = Check(
    "ambiguous-number",
    "A comma could divide two numbers, mark a decimal or mark thousands, and nothing shows which.",
    topic="keys",
    example="models: {spy: {at: [«12,5→12.5», 3]}}",
)


def _parse_quantity(node: Scalar, text: str) -> tuple[float, str] | None:
    if (feet := _FEET_AND_INCHES.fullmatch(text)) and (rest := _parse_quantity(node, feet[2])):
        return 12 * float(feet[1]) + rest[0], rest[1]
    found = _QUANTITY.fullmatch(text)
    if found is None and not _ENDLESS.fullmatch(text):
        return None
    if found is None or not math.isfinite(value := _read_magnitude(node, found)):
        raise Mistake(node, NOT_FINITE, f"{quoted(node.text)} is no number that can be measured", "give a real one")
    return -value if found["sign"] == "-" else value, found["unit"] or ""


def _read_magnitude(node: Scalar, found: re.Match[str]) -> float:
    if decimal := found["decimal"]:
        if _THOUSANDS.fullmatch(decimal):
            readings = f"{decimal.replace(',', '')} or {decimal.replace(',', '.')}"
            raise Mistake(node, AMBIGUOUS_NUMBER, f"{decimal} could be {readings}", "write the one that you mean")
        return float(decimal.replace(",", "."))
    bottom = float(found["bottom"])
    return float(found["whole"] or 0) + (float(found["top"]) / bottom if bottom else math.inf)


UNKNOWN_UNIT = Check(
    "unknown-unit",
    "The units of length are `mm`, `cm`, `in` or `\"`, and `ft` or `'`. Angles are degrees.",
    topic="keys",
    example="board: {width: «1 yd→3 ft», depth: 2 ft}",
)


def in_inches(node: Scalar, value: float, unit: str) -> float:
    """Returns the length in inches. Raises Mistake at the node if the unit is unknown."""
    if unit not in INCHES_IN:
        raise Mistake(node, UNKNOWN_UNIT, f"{quoted(unit)} is no unit of length here", 'use mm, cm, in, " or ft')
    # Dividing keeps 25.4 mm exactly an inch.
    return value / round(1 / INCHES_IN[unit], 2) if INCHES_IN[unit] < 1 else value * INCHES_IN[unit]


# Text, ids, keywords, yes or no, and whole numbers.

T = TypeVar("T")
Reader = Callable[[Node, Report], T]

FORMAT = 1
LARGEST_NUMBER = 1_000_000

# An editor reads `007` as a number, and an old one reads `no` as false.
TEXT_SCHEMA: Json = {"type": ["string", "number", "boolean"]}

_BOOLEANS = dict.fromkeys(["true", "yes", "y", "on", "1"], True)
_BOOLEANS |= dict.fromkeys(["false", "no", "n", "off", "0"], False)


def require_scalar(node: Node, what: str) -> Scalar:
    """Returns the node if it is text that is not empty. Otherwise raises Needs, with `what`."""
    if isinstance(node, Scalar) and node.text:
        return node
    raise Needs(node, what)


def read_text(node: Node, report: Report) -> str:
    return as_id(require_scalar(node, "text (in quotes, if it has brackets)").text)


def read_id(node: Node, report: Report) -> str:
    return as_id(require_scalar(node, "an id").text)


def read_boolean(node: Node, report: Report) -> bool:
    if (value := _BOOLEANS.get(as_id(require_scalar(node, "true or false").text).lower())) is None:
        raise Needs(node, "true or false")
    return value


OUT_OF_RANGE = Check(
    "out-of-range",
    "A size is 0 or less, a length is negative, or a number is outside what its key allows.",
    topic="keys",
    example="models: {spy: {at: [4, 12], base: «-→»32}}",
)
TOO_MANY = Check(
    "too-many",
    "There are too many models, vertices or dice.",
    topic="limits",
    example="attacks: {fist: {type: melee, strike: 7}}\n"
    "models: {spy: {at: [4, 12], attacks: [fist]}, guard: {at: [5, 12]}}\n"
    "cases: [{from: spy, to: guard, attack: fist, strike_dice: «21→2»}]",
)


def whole(least: int = -LARGEST_NUMBER, most: int = LARGEST_NUMBER) -> Reads:
    """Returns a reader of whole numbers between these bounds."""

    def read(node: Node, report: Report) -> int:
        text = require_scalar(node, "a whole number")
        found = read_quantity(text)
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
    example="terrain: {hut: {kind: «biulding→building», rect: {at: [5, 5], size: [4, 4]}}}",
)


def one_of(
    what: str, words: Iterable[str], mistaken: dict[str, str] | None = None, advice: dict[str, str] | None = None
) -> Reads:
    """Returns a reader of keywords. `mistaken` maps words that people try to the one to offer, `advice` to advice."""
    by_word = {as_word(word): word for word in words}

    def read(node: Node, report: Report) -> str:
        text = require_scalar(node, f"one of {', '.join(by_word.values())}").text
        if (word := as_word(text)) in by_word:
            return by_word[word]
        offer = (advice or {}).get(word) or report.offer((mistaken or {}).get(word, text), by_word.values())
        raise Mistake(node, UNKNOWN_WORD, f"{quoted(text)} is no {what}", offer)

    return Reads(read, {"enum": list(by_word.values())})


def list_items(node: Node) -> list[Node]:
    """Returns a list's entries. One entry needs no brackets, and nor do several with commas between them."""
    if isinstance(node, SequenceNode):
        return node.items
    return list(split(node, ",")) if isinstance(node, Scalar) else [node]


def split(node: Scalar, divider: str) -> list[Scalar]:
    """Returns the parts of some text, each located as nearly as it can be."""
    located = node.end - node.start == len(node.text) and node.original is None
    parts, at = [], node.start
    for index, part in enumerate(re.split(f"({divider})", node.text)):
        if index % 2 == 0:
            start = at + len(part) - len(part.lstrip())
            span = (start, start + len(part.strip())) if located else (node.start, node.end)
            parts.append(Scalar(*span, part.strip()))
        at += len(part)
    return parts


def read_each(read: Reader[T], nodes: Iterable[Node], report: Report) -> tuple[T, ...]:
    """Returns what `read` makes of each node. Each mistake is reported, and then the whole is given up."""
    values, last = [], None
    for node in nodes:
        try:
            values.append(read(node, report))
        except (Mistake, Needs) as mistake:
            if last is not None:
                report_mistake(last, report)
            last = mistake
    if last is not None:
        raise last
    return tuple(values)


def list_of(item: Reads) -> Reads:
    schema = {"anyOf": [{"type": "array", "items": item.schema}, item.schema]}
    return Reads(lambda node, report: read_each(item.read, list_items(node), report), schema)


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


# What the cases of any game share: an `expect` that could fail, and exact chances.

EMPTY_EXPECT = Check(
    "empty-expect",
    "An `expect` with nothing in it could never fail.",
    topic="cases",
    example="models: {spy: {at: [4, 12]}}\ncases: [{from: spy, to: [9, 12], expect: {«→visible: true»}}]",
)


def check_expects_something(case: Form, report: Report) -> None:
    if "expect" in case.origin.pairs:
        for label in _find_empty_keys(case.key("expect"), case["expect"]):
            advice = "give it what the ruling should have, or delete it"
            report.tell(label, EMPTY_EXPECT, "this expects nothing", advice)


def _find_empty_keys(label: Node, value: object) -> Iterator[Node]:
    """Yields the keys, at any depth, that hold nothing to compare and so could never fail."""
    if isinstance(value, Form):
        origin = value.origin
        if not origin.pairs:
            yield label
        for key, (inner, _) in origin.pairs.items():
            if not (key in value.nullable and value[key] is None):
                yield from _find_empty_keys(inner, value[key])
    elif isinstance(value, Named):
        yield from (inner for name, entry in value.readable() for inner in _find_empty_keys(value.ids[name], entry))
    elif isinstance(value, list):
        # A roll may be `{}`, which says that there was one.
        yield from (inner for roll in value if roll.origin.pairs for inner in _find_empty_keys(label, roll))
    elif value is None:
        yield label


def _read_chance(node: Node, report: Report) -> str:
    what = "an exact chance, such as 7/12"
    text = as_id(require_scalar(node, what).text).replace(" ", "")
    if not re.fullmatch(r"\d{1,4000}(/0*[1-9]\d{0,4000}|\.\d{1,99})?", text) or Fraction(text) > 1:
        raise Needs(node, what)
    return str(Fraction(text))


Chance = Annotated[str, Reads(_read_chance, {"type": ["number", "string"], "minimum": 0, "maximum": 1})]
