"""The shape of a file for a board of spaces."""

import re
import unicodedata
from typing import Annotated, ClassVar, get_args

from skirmish.dice import D12
from skirmish.dungeon.model import RESULTS, Part, Result, Size, WeaponType, format_ranges
from skirmish.errors import Check
from skirmish.files import schema, values
from skirmish.files.diagnostics import Report, quoted
from skirmish.files.schema import Around, Form, Handler, Info, Json, Listed, Named, Needs, Reads, optional, required
from skirmish.files.values import Boolean, Chance, Count, DoorState, Format, Id, Seed, Text
from skirmish.files.yaml_parser import Mistake
from skirmish.files.yaml_tree import MappingNode, Node, Scalar, SequenceNode, as_id, as_word

# How much a board of spaces may hold.

MOST_SPACES = 40_000  # on a grid, walls count
MOST_LINKS = 200_000  # under `spaces` and `sees` together
MOST_HEROES = 100
MOST_HOSTILES = 1_000
MOST_PARTS = 20  # Moves and weapon actions in one action
LARGEST_VALUE = 100  # of a Move, damage, the sides that show one result, `space_holds` and `activation_spaces`


_FACES = re.compile(r"(\d{1,9})(?: ?(?:[-‐-―−]|--|\.\.|to) ?(\d{1,9})|(\+))?")
_PRINTED_DAMAGE = "^[0-9]+ */ *[0-9]+$"
_AMOUNT = values.whole(0, LARGEST_VALUE)
_PART = values.one_of("part of an action", get_args(Part), {"attack": "weapon", "shoot": "weapon", "strike": "weapon"})
_RESULT = values.one_of("result", RESULTS, {"miss": "fail", "hit": "success", "crit": "critical", "blank": "fail"})
_D12 = values.whole(D12[0], D12[-1])


def _tuple_of(item: Reads, count: int, what: str) -> Reads:
    """Returns a reader of a list with just so many entries."""

    def read(node: Node, report: Report) -> tuple[object, ...]:
        if len(items := values.list_items(node)) != count:
            raise Needs(node, what)
        return values.read_each(item.read, items, report)

    return Reads(read, {"type": "array", "items": item.schema, "minItems": count, "maxItems": count})


def _read_damage(node: Node, report: Report) -> object:
    """Returns the two amounts. The rulebook prints them as 1/2, which a word processor makes into one character."""
    items = values.list_items(node)
    if len(items) == 1 and isinstance(printed := items[0], Scalar):
        text = values.VULGAR.sub(r" \g<0> ", as_id(printed.text))  # or 1½ would become 11/2
        text = unicodedata.normalize("NFKC", text).replace("⁄", "/").strip()
        if re.fullmatch(_PRINTED_DAMAGE, text):
            node = SequenceNode(node.start, node.end, list(values.split(Scalar(printed.start, printed.end, text), "/")))
    return _TWO_AMOUNTS.read(node, report)


def _read_parts(node: Node, report: Report) -> tuple[object, ...]:
    if len(items := [] if node.empty else values.list_items(node)) > MOST_PARTS:
        message = f"an action has at most {MOST_PARTS} Moves and weapon actions"
        raise Mistake(items[MOST_PARTS], values.TOO_MANY, message, "shorten it")
    return values.read_each(_PART.read, items, report)


def _read_names(node: Node, report: Report) -> tuple[Scalar, ...]:
    return values.read_each(_read_name, [] if node.empty else values.list_items(node), report)


def _read_name(node: Node, report: Report) -> Scalar:
    """Returns a name that keeps its place in the file, since what it names is checked later."""
    return Scalar(node.start, node.end, values.read_id(node, report))


def _read_roll(node: Node, report: Report) -> object:
    is_number = values.require_scalar(node, "a D12's number, or a result").text[0].isdigit()
    return (_D12 if is_number else _RESULT).read(node, report)


BEHAVIOUR_GAP = Check(
    "behaviour-gap",
    "Some roll of the D12 has no action.",
    topic="spaces",
    example="spaces: {hall: [stair]}\n"
    "hostiles: {rat: {at: hall, size: small, move: 2, weapon: {type: melee, dice: [d6], damage: [1, 2]},\n"
    "  behaviour: {1-«8→9»: advance, 10-12: charge}}}",
)
BEHAVIOUR_OVERLAP = Check(
    "behaviour-overlap",
    "Some roll of the D12 has two actions.",
    topic="spaces",
    example="spaces: {hall: [stair]}\n"
    "hostiles: {rat: {at: hall, size: small, move: 2, weapon: {type: melee, dice: [d6], damage: [1, 2]},\n"
    "  behaviour: {1-«9→8»: advance, 9-12: charge}}}",
)


def _read_behaviour(node: Node, report: Report) -> tuple[Scalar, ...]:
    """Returns the name of the action for each face of the D12."""
    if not isinstance(node, MappingNode):
        raise Needs(node, "a table for a D12, such as {1-8: advance, 9-12: charge}")
    rows = [(key, action) for key, action in node.entries() if as_word(key.text) != "note"]
    ranges = values.read_each(_read_faces, [key for key, _ in rows], report)
    report.owners.update({action: key.text for key, action in rows})
    actions = values.read_each(_read_name, [action for _, action in rows], report)
    row_of: dict[int, int] = {}
    mistakes, beside_overlaps = [], set()
    advice = "give each number from 1 to 12 one action"
    for row, faces in enumerate(ranges):
        if shared := [face for face in faces if face in row_of]:
            other = row_of[shared[0]]
            message = f"a roll of {shared[0]} is also in {quoted(rows[other][0].text)}"
            mistakes.append(Mistake(rows[row][0], BEHAVIOUR_OVERLAP, message, advice))
            beside_overlaps |= {end for each in (faces, ranges[other]) for end in (each[0] - 1, each.stop)}
        row_of.update(dict.fromkeys(faces, row))
    # A row that is out by one overlaps at one end and leaves a gap at the other, and that is one mistake.
    if (missing := [face for face in D12 if face not in row_of]) and beside_overlaps.isdisjoint(missing):
        message = f"this has no action for a roll of {format_ranges(missing)}"
        mistakes.append(Mistake(node, BEHAVIOUR_GAP, message, advice))
    for mistake in mistakes[1:]:
        schema.report_mistake(mistake, report)
    if mistakes:
        raise mistakes[0]
    return tuple(actions[row_of[face]] for face in D12)


def _read_faces(node: Node, report: Report) -> range:
    text = values.require_scalar(node, "a roll").text
    if (found := _FACES.fullmatch(" ".join(as_id(text).lower().split()))) is None:
        raise Mistake(
            node, schema.WRONG_TYPE, f"{quoted(text)} is no roll of a D12", "write one as 12, or several as 1-3"
        )
    first, last = int(found[1]), D12[-1] if found[3] else int(found[2] or found[1])
    if first not in D12 or last not in D12:
        raise Mistake(node, values.OUT_OF_RANGE, f"{quoted(text)} is out of range", "a D12 shows 1 to 12")
    if first > last:
        raise Mistake(node, values.OUT_OF_RANGE, f"{quoted(text)} runs backwards", f"write {last}-{first}")
    return range(first, last + 1)


NAME = Reads(_read_name, values.TEXT_SCHEMA)
_TWO_AMOUNTS = _tuple_of(_AMOUNT, 2, "two numbers, for a success and a critical, such as 1/2 or [1, 2]")
_SIDES = _tuple_of(_AMOUNT, 3, "its sides that fail, succeed and are critical, such as [4, 1, 1]")
_PRINTED_DAMAGE_SCHEMA: Json = {"type": "string", "pattern": _PRINTED_DAMAGE}
_BEHAVIOUR_SCHEMA: Json = {
    "type": "object",
    "properties": {"note": {}},
    "additionalProperties": values.TEXT_SCHEMA,
    "examples": [{"1-8": "advance", "9-12": "charge"}],
}
_ROWS_SCHEMA: Json = {"type": "array", "items": {"type": "string", "pattern": "^[.#]+$"}}
_GRID_SCHEMA: Json = {"anyOf": [{"type": "string", "pattern": r"^[.#\s]+$"}, _ROWS_SCHEMA]}

SizeWord = Annotated[Size, values.one_of("size", get_args(Size), {"big": "large", "giant": "huge"})]
WeaponWord = Annotated[WeaponType, values.one_of("type of weapon", get_args(WeaponType), {"both": "dual"})]
ResultWord = Annotated[Result, _RESULT]
Results = Annotated[tuple[Result, ...], values.list_of(_RESULT)]
Amount = Annotated[int, _AMOUNT]
Capacity = Annotated[int, values.whole(1, LARGEST_VALUE)]
BehaviourRoll = Annotated[int, _D12]
Damage = Annotated[tuple[int, int], Reads(_read_damage, {"anyOf": [_TWO_AMOUNTS.schema, _PRINTED_DAMAGE_SCHEMA]})]
Sides = Annotated[tuple[int, int, int], _SIDES]
Parts = Annotated[
    tuple[Part, ...], Reads(_read_parts, {"anyOf": [*values.list_of(_PART).schema["anyOf"], {"type": "null"}]})
]
Name = Annotated[Scalar, NAME]
Names = Annotated[
    tuple[Scalar, ...], Reads(_read_names, {"anyOf": [*values.list_of(NAME).schema["anyOf"], {"type": "null"}]})
]
Between = Annotated[tuple[Scalar, Scalar], _tuple_of(NAME, 2, "the two spaces that it lies between, such as [b1, c1]")]
Rolled = Annotated[tuple[int | str, ...], values.list_of(Reads(_read_roll, {"anyOf": [_D12.schema, _RESULT.schema]}))]
Behaviour = Annotated[tuple[Scalar, ...], Reads(_read_behaviour, _BEHAVIOUR_SCHEMA)]
# Left as it is written, because its mistakes are located in the file's own text.
GridText = Annotated[Node, Reads(lambda node, report: node, _GRID_SCHEMA)]


_AT = "A square such as c3, or the name of a space."
_PROFILE = "Takes the keys of this profile, except those that it has itself."
_BOARD_SLIPS = {"board": "grid", "map": "grid", "rooms": "spaces", "sight": "sees"}
_SECTION_SLIPS = {"title": "name", "monsters": "hostiles", "enemies": "hostiles", "tests": "cases"}
_SLIPS = {"position": "at", "space": "at", "square": "at", "speed": "move", "movement": "move", "attack": "weapon"}


class DungeonConventionsForm(Form):
    called = "the set of conventions"
    is_section = True
    example = "{space_holds: 2, stop_beside_heroes: true}"

    space_holds: Capacity | None = optional("How many heroes or small hostiles fit in a space. 2 by default.")
    activation_spaces: Capacity | None = optional("How many wounds a hero has room for. 4 by default.")
    stop_beside_heroes: Boolean | None = optional("Whether entering a space beside a hero ends a Move.")
    dice: Named[Sides] | None = optional("For each die, how many sides show a fail, a success and a critical.")


class DoorForm(Form):
    called = "a door"
    example = "{between: [b2, c2], open: false}"
    mistaken: ClassVar = {"at": "between", "from": "between", "spaces": "between", "squares": "between"}

    between: Between = required("Two linked spaces, or two squares that share a side.")
    open: Boolean | None = optional("Whether it is open. It is closed by default.")


class SightLineForm(Form):
    called = "a line of sight"
    example = "{space: crypt, through: [vault]}"
    mistaken: ClassVar = {"door": "through", "doors": "through", "via": "through", "to": "space", "room": "space"}

    space: Name = required("The space that is seen.")
    through: Names | None = optional("It is seen only while all these doors are open.")


def _read_walls(node: Node, handler: Handler, info: Info) -> object:
    """Returns the pairs. Bare names could as well be meant for wall squares, so one pair needs both brackets too."""
    if isinstance(node, SequenceNode):
        bare_names = [item for item in node.items if isinstance(item, Scalar) and len(values.list_items(item)) == 1]
        if not bare_names or bare_names != node.items:
            return handler(node.items)
    needs = "a pair of spaces in brackets of its own for each thin wall, such as [[b1, c1], [b2, c2]]"
    schema.report_mistake(Needs(node, needs), info.context, info.field_name)
    return None


def _read_seen(node: Node, handler: Handler, info: Info) -> object:
    """Returns one entry or several, each a space's name or a line of sight."""
    items = [] if node.empty else values.list_items(node)
    return [handler(item) if isinstance(item, MappingNode) else NAME.validate(item, info) for item in items]


def _build_seen_schema(line: Json) -> Json:
    entry = {"anyOf": [NAME.schema, line]}
    return {"anyOf": [{"type": "array", "items": entry}, entry, {"type": "null"}]}


Walls = Annotated[list[Between | None], Around(_read_walls, dict, list[Between])]
Seen = Annotated[list[Scalar | SightLineForm | None], Around(_read_seen, _build_seen_schema, SightLineForm)]


class WeaponForm(Form):
    called = "a weapon"
    example = "{type: melee, dice: [d6], damage: [1, 2]}"

    type: WeaponWord = required("Melee attacks an adjacent hero, ranged a visible one that is not, and dual either.")
    dice: Names = required("The dice that it rolls, of which the best counts.")
    damage: Damage = required("On a success, and on a critical: 1/2 or [1, 2].")


class HeroKeys(Form):
    defence: Name | None = optional("The die of the defence roll, such as d8.")
    wounds: Count | None = optional("Plain wounds: 0 or 1.")
    grievous: Count | None = optional("Grievous wounds.")
    out: Boolean | None = optional("Whether the hero is out of action, and so off the board.")


class HostileKeys(Form):
    group: Id | None = optional("Hostiles of one group share a behaviour roll.")
    size: SizeWord | None = optional("A large or huge hostile fills a space.")
    move: Amount | None = optional("The steps in one Move.")
    weapon: WeaponForm | None = optional("What it attacks with.")
    actions: Named[Parts] | None = optional("Actions of its own, besides advance and charge: lists of move and weapon.")
    behaviour: Behaviour | None = optional("The action for each roll of a D12.")
    health: Capacity | None = optional("How much damage slays it. 1 by default.")
    hurt: Count | None = optional("The damage that it has taken.")


class DungeonProfileForm(HeroKeys, HostileKeys):
    called = "a profile"
    example = "{size: small, move: 2}"
    mistaken: ClassVar = {"speed": "move", "movement": "move", "attack": "weapon"}


class HeroForm(HeroKeys):
    called = "a hero"
    example = "{at: f1, defence: d8}"
    mistaken: ClassVar = {slip: key for slip, key in _SLIPS.items() if key == "at"}

    at: Name = required(_AT)
    profile: Name | None = optional(_PROFILE)


class HostileForm(HostileKeys):
    called = "a hostile"
    example = "{at: a1, size: small, move: 2, weapon: {type: melee, dice: [d6], damage: [1, 2]}}"
    mistaken: ClassVar = _SLIPS | {"hp": "health", "damage": "hurt", "wounds": "hurt"}

    at: Name = required(_AT)
    profile: Name | None = optional(_PROFILE)


class DungeonChangeForm(HeroKeys, HostileKeys):
    called = "a change to a hero or a hostile"
    example = "{at: c3}"
    mistaken: ClassVar = _SLIPS

    at: Name | None = optional(_AT)
    profile: Name | None = optional(_PROFILE)


class DungeonPlaceForm(Form):
    called = "a place"
    is_section = True
    example = "{place: {hunter: {at: c3}}}"

    place: Named[DungeonChangeForm] | None = None


class WoundsForm(Form):
    called = "an expected condition"
    example = "{wounds: 1, grievous: 0, out: false}"

    wounds: Count | None = None
    grievous: Count | None = None
    out: Boolean | None = None


class OddsForm(Form):
    target: Name | None = optional("The hero that is attacked; null if there is none.")
    chances: Named[Chance] | None = optional("The chance of each amount of damage, such as {0: 5/6}.")
    chance_out: Chance | None = optional("The chance that the hero goes out of action.")
    damage: Count | None = optional("After defence; null if nothing is rolled.")


class WeaponActionForm(OddsForm):
    called = "an expected attack"
    example = "{target: hunter, damage: 1}"
    nullable = frozenset({"defence_die", "damage"})

    weapon_dice: Results | None = None
    defence_die: ResultWord | None = None


class TurnForm(OddsForm):
    """Keys of a turn in the JSON of `hostiles`, and `heroes`."""

    called = "an expected turn"
    example = "{ends: [e1], targets: [hunter]}"
    nullable = frozenset({"target", "damage", "chance_out", "behaviour_roll"})

    hostile: Name | None = None
    action: Name | None = None
    behaviour_roll: BehaviourRoll | None = None
    ends: Names | None = optional("Every space where it could end its last run of Moves.")
    targets: Names | None = optional("Every hero that its first weapon action could attack.")
    route: Names | None = optional("The spaces walked, in order, its own first.")
    attacks: Listed[WeaponActionForm] | None = optional("Each weapon action that had a target.")
    heroes: Named[WoundsForm] | None = optional("Each hero's condition afterwards.")


class TurnCaseForm(Form):
    called = "a case"
    example = "{hostile: zombie, action: advance, expect: {ends: [e1]}}"
    mistaken: ClassVar = {"from": "hostile", "model": "hostile", "choice": "choose"}

    name: Text | None = optional("What the case shows.")
    hostile: Name = required("Whose turn it is.")
    action: Name | None = optional("What it does. Without this, the first die is its behaviour roll.")
    choose: Text | None = optional("The leader's choice: SPACE, SPACE:HERO or :HERO.")
    dice: Rolled | None = optional("In order: any behaviour D12, then each weapon action's dice and its defence die.")
    seed: Seed | None = optional("Rolls the same dice every time.")
    place: Named[DungeonChangeForm] | None = optional("Keys of heroes and hostiles, overridden for this case only.")
    doors: Named[DoorState] | None = optional("Doors that are open or closed for this case only.")
    expect: TurnForm | None = optional("What the turn should be.")


class DungeonForm(Form):
    """A board of spaces, on which hostiles run themselves."""

    called = "a board of spaces"
    is_section = True
    example = "spaces: {hall: [stair, yard]}"
    mistaken: ClassVar = _BOARD_SLIPS | _SECTION_SLIPS

    format: Format | None = optional("The version of the file format.")
    name: Text | None = optional("The scenario's title.")
    conventions: DungeonConventionsForm | None = optional("How the club plays what the rulebook leaves open.")
    grid: GridText | None = optional("Rows of squares under 'grid: |', with . for floor and # for wall.")
    spaces: Named[Names] | None = optional("Instead of a grid: each space, with those adjacent to it.")
    sees: Named[Seen] | None = optional("Each named space, with those that it sees and is not adjacent to.")
    walls: Walls | None = optional("Thin walls, each between two spaces that touch: [[b1, c1]].")
    doors: Named[DoorForm] | None = optional("The doors, by id.")
    profiles: Named[DungeonProfileForm] | None = optional("Keys that several hostiles or heroes share, by id.")
    heroes: Named[HeroForm] | None = optional("The heroes, by id.")
    hostiles: Named[HostileForm] | None = optional("The hostiles, by id, in the order that they act.")
    cases: Listed[TurnCaseForm] | None = optional("Turns for `skirmish check` to run and compare.")
