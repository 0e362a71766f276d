"""The shape of a file for a board of spaces."""

from typing import Annotated, Any, ClassVar

from skirmish.document.tree import Mapping, Node, Scalar, Sequence
from skirmish.loading.dungeon.values import (
    NAME,
    Amount,
    Behaviour,
    BehaviourRoll,
    Between,
    Capacity,
    Damage,
    GridText,
    Name,
    Names,
    Parts,
    Results,
    ResultWord,
    Rolled,
    Sides,
    SizeWord,
    WeaponWord,
)
from skirmish.loading.expectations import Chance
from skirmish.loading.forms import Around, Form, Handler, Info, Json, Needs, optional, required
from skirmish.loading.sections import Listed, Named
from skirmish.loading.values import Boolean, Count, DoorState, Format, Id, Seed, Text, items_of

_AT = "A square such as c3, or the name of a space."
_PROFILE = "Takes the keys of this profile, except those that it has itself."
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
    """Bare names could as well be meant for wall squares, so one pair needs both its brackets too."""
    if isinstance(node, Sequence) and not (node.items and all(_is_bare(item) for item in node.items)):
        return handler(node.items)
    needs = "a pair of spaces in brackets of its own for each thin wall, such as [[b1, c1], [b2, c2]]"
    report: Any = info.context
    Needs(node, needs).tell(report, info.field_name)
    return None


def _is_bare(node: Node) -> bool:
    return isinstance(node, Scalar) and len(items_of(node)) == 1


def _read_seen(node: Node, handler: Handler, info: Info) -> object:
    """One entry or several, each a space's name or a line of sight."""
    items = [] if node.empty else items_of(node)
    return [handler(item) if isinstance(item, Mapping) else NAME.validate(item, info) for item in items]


def _seen_schema(line: Json) -> Json:
    entry = {"anyOf": [NAME.schema, line]}
    return {"anyOf": [{"type": "array", "items": entry}, entry, {"type": "null"}]}


Walls = Annotated[list[Between | None], Around(_read_walls, dict, list[Between])]
Seen = Annotated[list[Scalar | SightLineForm | None], Around(_read_seen, _seen_schema, SightLineForm)]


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
    mistaken: ClassVar = {
        "board": "grid",
        "map": "grid",
        "rooms": "spaces",
        "sight": "sees",
        "title": "name",
        "monsters": "hostiles",
        "enemies": "hostiles",
        "tests": "cases",
    }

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
