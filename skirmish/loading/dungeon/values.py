"""The values that only a board of spaces has: dice, damage, actions and behaviour tables."""

import re
import unicodedata
from typing import Annotated, get_args

from skirmish.dice import D12
from skirmish.document.parser import Mistake
from skirmish.document.spelling import as_id, as_word
from skirmish.document.tree import Mapping, Node, Scalar, Sequence
from skirmish.dungeon.things import RESULTS, Part, Result, Size, WeaponType, as_ranges
from skirmish.loading.dungeon.limits import LARGEST_VALUE, MOST_PARTS
from skirmish.loading.forms import WRONG_TYPE, Json, Needs, Reads
from skirmish.loading.numbers import VULGAR
from skirmish.loading.report import Report, quoted
from skirmish.loading.values import (
    ID,
    OUT_OF_RANGE,
    TEXT_SCHEMA,
    TOO_MANY,
    every,
    items_of,
    list_of,
    one_of,
    read_id,
    scalar,
    split,
    whole,
)
from skirmish.problems import Check

_FACES = re.compile(r"(\d{1,9})(?: ?(?:[-‐-―−]|--|\.\.|to) ?(\d{1,9})|(\+))?")
_PRINTED_DAMAGE = "^[0-9]+ */ *[0-9]+$"
_AMOUNT = whole(0, LARGEST_VALUE)
_PART = one_of("part of an action", get_args(Part), {"attack": "weapon", "shoot": "weapon", "strike": "weapon"})
_RESULT = one_of("result", RESULTS, {"miss": "fail", "hit": "success", "crit": "critical", "blank": "fail"})
_D12 = whole(D12[0], D12[-1])


def _amounts(count: int, what: str) -> Reads:
    def read(node: Node, report: Report) -> tuple[object, ...]:
        if len(items := items_of(node)) != count:
            raise Needs(node, what)
        return every(_AMOUNT.read, items, report)

    return Reads(read, {"type": "array", "items": _AMOUNT.schema, "minItems": count, "maxItems": count})


def _read_damage(node: Node, report: Report) -> object:
    """The rulebook prints it as 1/2, which a word processor makes into one character."""
    items = items_of(node)
    if len(items) == 1 and isinstance(printed := items[0], Scalar):
        text = VULGAR.sub(r" \g<0> ", as_id(printed.text))  # or 1½ would become 11/2
        text = unicodedata.normalize("NFKC", text).replace("⁄", "/").strip()
        if re.fullmatch(_PRINTED_DAMAGE, text):
            node = Sequence(node.start, node.end, list(split(Scalar(printed.start, printed.end, text), "/")))
    return _TWO_AMOUNTS.read(node, report)


def _read_between(node: Node, report: Report) -> tuple[Scalar, ...]:
    if len(items := items_of(node)) != 2:
        raise Needs(node, "the two spaces that it lies between, such as [b1, c1]")
    return every(_read_name, items, report)


def _read_parts(node: Node, report: Report) -> tuple[object, ...]:
    if len(items := [] if node.empty else items_of(node)) > MOST_PARTS:
        message = f"an action has at most {MOST_PARTS} Moves and weapon actions"
        raise Mistake(items[MOST_PARTS], TOO_MANY, message, "shorten it")
    return every(_PART.read, items, report)


def _read_names(node: Node, report: Report) -> tuple[Scalar, ...]:
    """Names that keep their place in the file, since what they name is checked later."""
    return every(_read_name, [] if node.empty else items_of(node), report)


def _read_name(node: Node, report: Report) -> Scalar:
    return Scalar(node.start, node.end, read_id(node, report))


def _read_rolled(node: Node, report: Report) -> object:
    return (_D12 if scalar(node, "a D12's number, or a result").text[0].isdigit() else _RESULT).read(node, report)


BEHAVIOUR_GAP = Check(
    "behaviour-gap",
    "Some roll of the D12 has no action.",
    topic="spaces",
    wrong="spaces: {hall: [stair]}\n"
    "hostiles: {rat: {at: hall, size: small, move: 2, weapon: {type: melee, dice: [d6], damage: [1, 2]},\n"
    "  behaviour: {1-8: advance, 10-12: charge}}}",
    mend=("1-8", "1-9"),
)
BEHAVIOUR_OVERLAP = Check(
    "behaviour-overlap",
    "Some roll of the D12 has two actions.",
    topic="spaces",
    wrong="spaces: {hall: [stair]}\n"
    "hostiles: {rat: {at: hall, size: small, move: 2, weapon: {type: melee, dice: [d6], damage: [1, 2]},\n"
    "  behaviour: {1-9: advance, 9-12: charge}}}",
    mend=("1-9", "1-8"),
)


def _read_behaviour(node: Node, report: Report) -> tuple[Scalar, ...]:
    """The name of the action for each face of the D12."""
    if not isinstance(node, Mapping):
        raise Needs(node, "a table for a D12, such as {1-8: advance, 9-12: charge}")
    rows = [(key, action) for key, action in node.entries() if as_word(key.text) != "note"]
    ranges = every(_read_faces, [key for key, _ in rows], report)
    report.owners.update({action: key.text for key, action in rows})
    actions = every(_read_name, [action for _, action in rows], report)
    row_of: dict[int, int] = {}
    mistakes, beside_overlaps = [], set()
    for row, faces in enumerate(ranges):
        if shared := [face for face in faces if face in row_of]:
            other = rows[row_of[shared[0]]][0].text
            message = f"a roll of {shared[0]} is also in {quoted(other)}"
            advice = "give each number from 1 to 12 one action"
            mistakes.append(Mistake(rows[row][0], BEHAVIOUR_OVERLAP, message, advice))
            beside_overlaps |= {end for each in (faces, ranges[row_of[shared[0]]]) for end in (each[0] - 1, each.stop)}
        row_of.update(dict.fromkeys(faces, row))
    # A row that is out by one overlaps at one end and leaves a gap at the other, and that is one mistake.
    if (missing := [face for face in D12 if face not in row_of]) and beside_overlaps.isdisjoint(missing):
        message = f"this has no action for a roll of {as_ranges(missing)}"
        mistakes.append(Mistake(node, BEHAVIOUR_GAP, message, "give each number from 1 to 12 one action"))
    for mistake in mistakes[1:]:
        report.add(mistake)
    if mistakes:
        raise mistakes[0]
    return tuple(actions[row_of[face]] for face in D12)


def _read_faces(node: Node, report: Report) -> range:
    text = scalar(node, "a roll").text
    if (found := _FACES.fullmatch(" ".join(as_id(text).lower().split()))) is None:
        raise Mistake(node, WRONG_TYPE, f"{quoted(text)} is no roll of a D12", "write one as 12, or several as 1-3")
    first, last = int(found[1]), D12[-1] if found[3] else int(found[2] or found[1])
    if first not in D12 or last not in D12:
        raise Mistake(node, OUT_OF_RANGE, f"{quoted(text)} is out of range", "a D12 shows 1 to 12")
    if first > last:
        raise Mistake(node, OUT_OF_RANGE, f"{quoted(text)} runs backwards", f"write {last}-{first}")
    return range(first, last + 1)


_TWO_AMOUNTS = _amounts(2, "two numbers, for a success and a critical, such as 1/2 or [1, 2]")
_PRINTED_DAMAGE_SCHEMA: Json = {"type": "string", "pattern": _PRINTED_DAMAGE}
_BETWEEN_SCHEMA: Json = {"type": "array", "items": TEXT_SCHEMA, "minItems": 2, "maxItems": 2}
_NAMES_SCHEMA: Json = {"anyOf": [*list_of(ID).schema["anyOf"], {"type": "null"}]}
_BEHAVIOUR_SCHEMA: Json = {
    "type": "object",
    "properties": {"note": {}},
    "additionalProperties": TEXT_SCHEMA,
    "examples": [{"1-8": "advance", "9-12": "charge"}],
}
_GRID_SCHEMA: Json = {
    "anyOf": [
        {"type": "string", "pattern": r"^[.#\s]+$"},
        {"type": "array", "items": {"type": "string", "pattern": "^[.#]+$"}},
    ]
}

SizeWord = Annotated[Size, one_of("size", get_args(Size), {"big": "large", "giant": "huge"})]
WeaponWord = Annotated[WeaponType, one_of("type of weapon", get_args(WeaponType), {"both": "dual"})]
ResultWord = Annotated[Result, _RESULT]
Results = Annotated[tuple[Result, ...], list_of(_RESULT)]
Amount = Annotated[int, _AMOUNT]
Capacity = Annotated[int, whole(1, LARGEST_VALUE)]
BehaviourRoll = Annotated[int, _D12]
Damage = Annotated[tuple[int, int], Reads(_read_damage, {"anyOf": [_TWO_AMOUNTS.schema, _PRINTED_DAMAGE_SCHEMA]})]
Sides = Annotated[tuple[int, int, int], _amounts(3, "its sides that fail, succeed and are critical, such as [4, 1, 1]")]
Parts = Annotated[tuple[Part, ...], Reads(_read_parts, {"anyOf": [*list_of(_PART).schema["anyOf"], {"type": "null"}]})]
NAME = Reads(_read_name, TEXT_SCHEMA)
Name = Annotated[Scalar, NAME]
Names = Annotated[tuple[Scalar, ...], Reads(_read_names, _NAMES_SCHEMA)]
Between = Annotated[tuple[Scalar, Scalar], Reads(_read_between, _BETWEEN_SCHEMA)]
Rolled = Annotated[tuple[int | str, ...], list_of(Reads(_read_rolled, {"anyOf": [_D12.schema, _RESULT.schema]}))]
Behaviour = Annotated[tuple[Scalar, ...], Reads(_read_behaviour, _BEHAVIOUR_SCHEMA)]
# Left as it is written, because its mistakes are located in the file's own text.
GridText = Annotated[Node, Reads(lambda node, report: node, _GRID_SCHEMA)]
