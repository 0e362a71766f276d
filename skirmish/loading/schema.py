"""The shape of an open table's file."""

from dataclasses import Field
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, get_args

from pydantic import create_model

from skirmish.dice import MOST_DICE
from skirmish.files import values
from skirmish.files.schema import Around, Form, Handler, Info, Json, Listed, Named, Reads, optional, required
from skirmish.files.values import Boolean, Chance, Count, DoorState, Format, Id, Ids, Seed, Text, Whole
from skirmish.files.yaml_tree import MappingNode, Node, Scalar, as_word
from skirmish.geometry.shapes import Footprint, Point
from skirmish.loading import values as readers
from skirmish.tabletop.cards import MOST_STRIKES
from skirmish.tabletop.model import KINDS, WINDS, Climb, Cover, Movement, Sight, SightFrom, Spot, TemplateKind
from skirmish.tabletop.position import FARTHEST
from skirmish.tabletop.shot import Outcome, Reason
from skirmish.tabletop.shot_options import MODIFIERS

MOST_STOREYS = 10
_WITH_UNIT: Json = {"type": "string", "pattern": r"^\s*[-+]?[0-9.¼-¾⅐-⅞]"}


def _number_schema(**bounds: float) -> Json:
    return {"anyOf": [{"type": "number", **bounds}, _WITH_UNIT]}


def _pair_schema(item: Json) -> Json:
    return {"type": "array", "items": item, "minItems": 2, "maxItems": 2}


_LENGTH_SCHEMA = _number_schema(minimum=0, maximum=FARTHEST)
_SIZE_SCHEMA = _number_schema(exclusiveMinimum=0, maximum=FARTHEST)
_MOVE_SCHEMA: Json = {"anyOf": [*_SIZE_SCHEMA["anyOf"], {"const": readers.UNLIMITED}]}
_POINT_SCHEMA = _pair_schema(_number_schema(minimum=-FARTHEST, maximum=FARTHEST))
_SPOT_SCHEMA = _POINT_SCHEMA | {"maxItems": 3}
_POINTS_SCHEMA: Json = {"type": "array", "items": _POINT_SCHEMA}
_TEXTS_SCHEMA: Json = {"type": "array", "items": values.TEXT_SCHEMA}
_DIRECTION_SCHEMA: Json = {"anyOf": [_number_schema(), {"enum": list(WINDS)}, {"type": "string"}]}
_POINT = Reads(readers.read_spot, _SPOT_SCHEMA)
_STATUS = Reads(readers.read_status, {"type": "string", "examples": list(readers.RULED_STATUSES)})

Length = Annotated[float, Reads(readers.read_length, _LENGTH_SCHEMA)]
Size = Annotated[float, Reads(readers.read_size, _SIZE_SCHEMA)]
Diameter = Annotated[float, Reads(readers.read_diameter, _number_schema(minimum=readers.SMALLEST_BARE_BASE))]
Base = Annotated[Footprint, Reads(readers.read_base, _number_schema(minimum=readers.SMALLEST_BARE_BASE))]
Contact = Annotated[float, Reads(readers.read_contact, _number_schema(const=0))]
Height = Annotated[float, Reads(readers.read_height, _SIZE_SCHEMA)]
Elevation = Annotated[float, Reads(partial(readers.read_height, read=readers.read_length), _LENGTH_SCHEMA)]
MoveLength = Annotated[float, Reads(readers.read_move, _MOVE_SCHEMA)]
Damage = Annotated[int | str, Reads(readers.read_damage, {"anyOf": [values.whole(0).schema, {"enum": ["D3", "D6"]}]})]
Clauses = Annotated[str, Reads(readers.read_clauses, {"anyOf": [values.TEXT_SCHEMA, _TEXTS_SCHEMA]})]
RoughCost = Annotated[float, Reads(readers.read_rough_cost, {"type": "number", "minimum": 1, "maximum": 10})]
Rise = Annotated[float, Reads(readers.read_coordinate, _number_schema())]
TwoNumbers = Annotated[Point, Reads(readers.read_point, _POINT_SCHEMA)]
Sizes = Annotated[Point, Reads(partial(readers.read_point, read=readers.read_size), _pair_schema(_SIZE_SCHEMA))]
Points = Annotated[tuple[Point, ...], Reads(readers.read_points, _POINTS_SCHEMA)]
Waypoints = Annotated[tuple[Spot, ...], Reads(readers.read_waypoints, {"type": "array", "items": _SPOT_SCHEMA})]
Rings = Annotated[tuple[tuple[Point, ...], ...], Reads(readers.read_rings, {"type": "array", "items": _POINTS_SCHEMA})]
Angle = Annotated[float, Reads(readers.read_angle, _number_schema())]
Arc = Annotated[float, Reads(readers.read_arc, _number_schema(exclusiveMinimum=0, maximum=360))]
Facing = Annotated[float | str, Reads(readers.read_facing, _DIRECTION_SCHEMA)]
Bearing = Annotated[float, Reads(readers.read_bearing, _DIRECTION_SCHEMA)]
IdOrPoint = Annotated[str | Spot, Reads(readers.read_id_or_point, {"anyOf": [values.TEXT_SCHEMA, _SPOT_SCHEMA]})]
Faces = Annotated[tuple[int, ...], values.list_of(values.whole(1, 6))]
DiceCount = Annotated[int, Reads(readers.read_dice_count, values.whole(0, MOST_DICE).schema)]
Share = Annotated[float, Reads(readers.read_share, _number_schema(minimum=0, maximum=1))]
Status = Annotated[str, _STATUS]
Statuses = Annotated[tuple[str, ...], values.list_of(_STATUS)]

_KINDS_TRIED = {"forest": "woods", "trees": "woods", "house": "building", "sandbags": "barricade", "road": "open"}
_KINDS_TRIED |= dict.fromkeys(["roof", "bridge", "gantry", "walkway", "platform"], "floor")
_KINDS_TRIED |= dict.fromkeys(["swamp", "marsh", "mud", "rubble", "difficult"], "rough")
_KINDS_TRIED |= dict.fromkeys(["river", "stream", "pond", "lake"], "water") | dict.fromkeys(["fog", "mist"], "smoke")
_KINDS_TRIED |= dict.fromkeys(["chasm", "lava", "cliff"], "impassable") | {"stairs": "ladder"}
_SHAPES_TRIED = {"points": "polygon"} | dict.fromkeys(["rectangle", "at", "size"], "rect")
_STOREYS_TRIED = dict.fromkeys(["stories", "floors", "levels"], "storeys")
_MOVE_TRIED = dict.fromkeys(["speed", "movement"], "move")
_LOW_WALL = "write 'kind: wall' with a height, such as 'height: 0.75'; or 'barricade' for one that never hides anybody"
_KINDS_ADVISED = dict.fromkeys(["lowwall", "halfwall"], _LOW_WALL) | {"glass": "write 'kind: wall' and 'sight: clear'"}
_EDGES_TRIED = {"top": "north", "bottom": "south", "left": "west", "right": "east"}

EdgeWord = Annotated[str, values.one_of("edge of the board", ["north", "south", "east", "west"], _EDGES_TRIED)]
SightWord = Annotated[Sight, values.one_of("effect on sight", get_args(Sight))]
CoverWord = Annotated[Cover, values.one_of("kind of cover", get_args(Cover))]
ClimbWord = Annotated[Climb, values.one_of("way to climb", get_args(Climb))]
SightFromWord = Annotated[SightFrom, values.one_of("place to see from", get_args(SightFrom))]
TemplateWord = Annotated[TemplateKind, values.one_of("template", get_args(TemplateKind))]
MovementWord = Annotated[
    Movement, values.one_of("effect on movement", get_args(Movement), {"difficult": "rough", "impassable": "blocks"})
]
KindWord = Annotated[str, values.one_of("kind of terrain", KINDS, _KINDS_TRIED, _KINDS_ADVISED)]
Storey = Annotated[int, values.whole(1, MOST_STOREYS)]


class BoardForm(Form):
    called = "a board"
    example = "{width: 36, depth: 24}"
    mistaken: ClassVar = {"length": "depth"}

    width: Size = required("From left to right, in inches. The origin is bottom left.")
    depth: Size = required("From bottom to top, in inches.")
    background: Text | None = optional("A picture beside this file that covers the board.")


class FlamerForm(Form):
    called = "the flamer"
    example = "{length: 8.25, tip: 0.25, end: 2.6}"

    length: Size | None = optional("From the tip to the far end. 8.25 by default.")
    tip: Length | None = optional("Across the tip. 0.25 by default.")
    end: Size | None = optional("Across the far end. 2.6 by default.")


class ConventionsForm(Form):
    called = "the set of conventions"
    is_section = True
    example = "{sight_from: eye, tolerance: 0.1}"
    mistaken: ClassVar = _MOVE_TRIED

    sight_from: SightFromWord | None = optional("Where sight lines start. The eye by default.")
    tolerance: Length | None = optional("How far out the measurements may be. 0 by default.")
    contact: Contact | None = optional("The widest gap that is still contact, with its unit. 1mm by default.")
    cover_within: Length | None = optional("How near a piece must be to give a target cover. Contact by default.")
    lean: Boolean | None = optional("Whether a model leans from a window, a low wall or an edge. True by default.")
    walls_stop_templates: Boolean | None = optional("Whether solid terrain shields a model from a template.")
    flamer: FlamerForm | None = optional("The size of the flamer's teardrop.")
    soft_cover: Whole | None = optional("Added to defence against a ranged attack. 1 by default.")
    hard_cover: Whole | None = optional("Added to defence against a ranged attack. 2 by default.")
    melee_cover: Whole | None = optional("Added to defence by any cover against a melee attack. 2 by default.")
    aim: Whole | None = optional("Added to strike for aiming. 1 by default.")
    per_status: Whole | None = optional("Added to a roll for each status of the model that rolls. -1 by default.")
    actions: Annotated[int, values.whole(1)] | None = optional("Actions in an activation. 2 by default.")
    move: MoveLength | None = optional("How far a model goes in one move: 6 by default, or unlimited.")
    rough: RoughCost | None = optional("What an inch of rough ground costs a move, from 1 to 10. 2 by default.")
    climb: ClimbWord | None = optional("With ladders, nothing but a hill is climbed without a ladder or stairs.")
    fair_exposure: Share | None = optional("How much two sides' exposed shares may differ. 0.1 by default.")
    fair_distance: Length | None = optional("How much two sides' distances to objectives may differ. 2 by default.")


class RectForm(Form):
    called = "a rect"
    example = "{at: [18, 14], size: [6, 4]}"
    mistaken: ClassVar = {"angle": "rotation", "position": "at"} | dict.fromkeys(["width", "depth", "height"], "size")

    at: TwoNumbers | None = optional("The centre. Give this or corner.")
    corner: TwoNumbers | None = optional("The bottom left corner, about which it is then rotated.")
    size: Sizes = required("[width, depth], before any rotation.")
    rotation: Angle | None = optional("Degrees counter-clockwise.")


class CircleForm(Form):
    called = "a circle"
    example = "{at: [10, 5], diameter: 5}"
    mistaken: ClassVar = {"size": "diameter", "position": "at"}

    at: TwoNumbers = required("The centre.")
    diameter: Size = required("Across the whole circle.")


class OvalForm(Form):
    called = "an oval"
    example = "{at: [10, 5], size: [6, 4]}"
    mistaken: ClassVar = RectForm.mistaken | {"diameter": "size"}

    at: TwoNumbers = required("The centre.")
    size: Sizes = required("[width, depth], before any rotation.")
    rotation: Angle | None = optional("Degrees counter-clockwise.")


class OpeningForm(Form):
    called = "an opening"
    example = "{kind: window, from: 2, width: 1}"
    mistaken: ClassVar = {"type": "kind", "elevation": "sill"} | dict.fromkeys(["floor", "story", "level"], "storey")

    kind: Annotated[str, values.one_of("kind of opening", ["window", "door"])] = required("A window or a door.")
    from_: Length | None = optional("How far along the line it starts. Give this or at.")
    at: TwoNumbers | None = optional("Its middle is at the nearest place on the wall to this point.")
    width: Size = required("How far along the wall it runs.")
    storey: Storey | None = optional("In a building with storeys, the one that it is on. The first is the ground.")
    sill: Elevation | None = optional("How far up the wall or its storey it starts. 0, or with storeys a window's 0.6.")
    height: Height | None = optional("From its sill. To the top of the wall; or with storeys, 1 and a door's 1.75.")
    open: Boolean | None = optional("Whether a door is open. It is closed by default.")


class ShapeForm(Form):
    """The keys that give a piece or a zone its shape."""

    rect: RectForm | None = optional("A rectangle.")
    circle: CircleForm | None = optional("A true circle.")
    oval: OvalForm | None = optional("An ellipse.")
    polygon: Points | None = optional("The corners, in order round the edge.")
    holes: Rings | None = optional("Polygons cut out of the polygon.")
    line: Points | None = optional("The points along the middle of a wall or a hedge.")
    hollow: Boolean | None = optional("Only the walls of the rect, circle, oval or polygon, inside its outline.")
    width: Size | None = optional("The thickness of a line, or of a hollow shape's walls. 0.25 by default.")
    copy_: Id | None = optional("The id of another to repeat.")
    mirror: Annotated[str, values.one_of("way to mirror", ["point", "x", "y"])] | None = optional(
        "Mirrors a copy through the board's centre: x swaps left and right, y top and bottom, and point both."
    )
    rotation: Angle | None = optional("Turns a copy about its own middle, after any mirror.")
    shift: TwoNumbers | None = optional("Moves a copy by [x, y], last of all.")


class SubstanceForm(Form):
    """What a piece is, whatever its shape."""

    kind: KindWord | None = optional("Sets its sight, cover and movement. Only a copy may do without.")
    sight: SightWord | None = optional("Overrides the kind's effect on sight.")
    cover: CoverWord | None = optional("Overrides the kind's cover.")
    movement: MovementWord | None = optional("Overrides the kind's effect on movement. What blocks it is solid.")
    height: Height | None = optional("With none, it has no top and no bottom. A floor is 0.1 thick by default.")
    elevation: Elevation | None = optional("How high its bottom is. 0 by default.")
    stands_on: Id | None = optional("The piece on whose top its bottom is.")


class StoreysForm(Form):
    """The keys that make a building hollow, with floors and a roof."""

    storeys: Storey | None = optional("Makes a building hollow, with a floor for each and a roof. 2.5 inches each.")
    roof: Boolean | None = optional("Whether a building with storeys has one. It does by default.")
    parapet: Height | None = optional("The height of a wall round the roof.")
    windows: Boolean | None = optional("Gives every wall, on every storey, a window for each whole 3 inches.")
    stairs: TwoNumbers | None = optional("A point inside, where a model may go between the storeys and the roof.")


class PieceForm(ShapeForm, StoreysForm, SubstanceForm):
    called = "a piece of terrain"
    example = "{kind: building, rect: {at: [18, 14], size: [6, 4]}}"
    mistaken: ClassVar = _SHAPES_TRIED | {"type": "kind", "ellipse": "oval", "move": "movement"} | _STOREYS_TRIED

    openings: Named[OpeningForm] | None = optional("The windows and doors, by id.")


class ZoneForm(ShapeForm):
    called = "a zone"
    example = "{side: red, edge: south, depth: 6}"
    mistaken: ClassVar = _SHAPES_TRIED | {"deep": "depth"} | dict.fromkeys(["team", "player", "army"], "side")

    side: Text | None = optional("Who sets up in it. Only a copy may do without.")
    edge: EdgeWord | None = optional("The edge of the board that it runs the whole way along.")
    depth: Size | None = optional("How far it reaches in from its edge.")


class ObjectiveForm(Form):
    called = "an objective"
    example = "{at: [24, 24]}"
    mistaken: ClassVar = dict.fromkeys(["position", "x", "y", "point"], "at") | {"on": "stands_on"}

    at: Annotated[Spot, _POINT] = required("Where it is, as [x, y], or as [x, y, z] with how high it is.")
    stands_on: Id | None = optional("A piece under it. By default it is on the lowest surface with room for a model.")


ATTACK_TYPES = {"ranged": "ranged", "melee": "melee", "presence": "presence", "shoot": "ranged", "fight": "melee"}
AttackWord = Annotated[str, values.one_of("type of attack", ATTACK_TYPES)]


class AttackForm(Form):
    called = "an attack"
    example = "{type: ranged, range: 12, strike: 7}"
    mistaken: ClassVar = {"kind": "type", "shots": "strikes", "special": "effects", "statuses": "status"}

    type: AttackWord = required("Ranged or shoot, melee or fight, or presence.")
    range: Length | None = optional("Edge to edge. 0 by default, which is contact.")
    strike: Whole = required("Added to the attacker's dice.")
    strikes: Annotated[int, values.whole(1, MOST_STRIKES)] | None = optional("Strikes for one action. 1 by default.")
    damage: Damage | None = optional("Health lost to a hit: a number, D3 or D6. 1 by default.")
    status: Statuses | None = optional("The status that a hit gives, or a list of them.")
    template: TemplateWord | None = optional("The template, if it has one.")
    effects: Clauses | None = optional("As its card prints them, such as 0 Health + Stunned.")


class TapeForm(Form):
    called = "a position by tape"
    example = "{from: spy, distance: 11, bearing: 5}"
    mistaken: ClassVar = {"angle": "bearing", "direction": "bearing", "range": "distance"}

    from_: IdOrPoint = required("The model, or the point, that the tape starts from.")
    distance: Length = required("Edge to edge.")
    bearing: Bearing = required("From centre to centre: degrees counter-clockwise from +x, or a compass word.")


def _read_point_or_tape(node: Node, as_tape: Handler, info: Info) -> object:
    return as_tape(node) if isinstance(node, MappingNode) else _POINT.validate(node, info)


Position = Annotated[
    Spot | TapeForm, Around(_read_point_or_tape, lambda tape: {"anyOf": [_SPOT_SCHEMA, tape]}, inner=TapeForm)
]


class ProfileForm(Form):
    called = "a profile"
    example = "{base: 25, defence: 8, attacks: [pistol]}"
    mistaken: ClassVar = {"size": "base", "weapons": "attacks", "team": "side"} | _MOVE_TRIED
    mistaken |= dict.fromkeys(["wounds", "hp"], "health") | dict.fromkeys(["storey", "floor"], "stands_on")

    base: Base | None = optional("A diameter, in millimetres if bare; or as in 60x35mm or 25mm square. 25 by default.")
    hull: Sizes | None = optional("A vehicle's [length, width], with its length along its facing.")
    body: Diameter | None = optional("The diameter of what can be seen, if that is less than the footprint.")
    facing: Facing | None = optional("Degrees counter-clockwise from +x, a compass word, or a model to face.")
    arc: Arc | None = optional("The front arc in degrees. 180 by default.")
    side: Text | None = optional("Whose model it is.")
    defence: Whole | None = optional("Added to its dice when it is attacked.")
    health: Count | None = optional("1 by default. At 0 it is out of action.")
    statuses: Statuses | None = optional("Any words. Stunned, knocked_down, prone and weakened have rules.")
    attacks: Ids | None = optional("The ids of its attacks.")
    height: Size | None = optional("From its feet to its eye. A bare number is inches. 1.25 by default.")
    elevation: Elevation | None = optional("Holds its feet at this height, as on a ladder or in flight.")
    cover: CoverWord | None = optional("The cover that it gives others, as a parked car might. None by default.")
    move: MoveLength | None = optional("How far it goes in one move, or unlimited. By default, the conventions' move.")


class ChangeForm(ProfileForm):
    """A model's keys, none of which it must have: what a case's `place` gives."""

    called = "a model"
    example = "{at: [4, 12], facing: east}"
    mistaken: ClassVar = ProfileForm.mistaken | dict.fromkeys(["position", "x", "y"], "at") | {"rotation": "facing"}

    at: Position | None = optional("Its centre, as [x, y] or as {from, distance, bearing}.")
    touching: Id | None = optional("A piece or a model that it is slid up to, by 1 inch at most.")
    stands_on: Id | None = optional("A piece under its base. By default it stands on the lowest surface with room.")
    profile: Id | None = optional("The profile whose keys it has unless it gives its own.")


class ModelForm(ChangeForm):
    at: Position = required("Its centre, as [x, y] or as {from, distance, bearing}.")


# The keys that are built into a footprint or a shape are named here. Every other key is a trait: it goes to the field
# of the same name, is saved when that changes, is passed on to a piece's copies, and has a field on the page.
MODEL_TRAITS = ChangeForm.get_fields("at", "base", "hull", "body", "facing", "touching", "profile")
SHAPE_KEYS = (*ShapeForm.get_fields(), "openings")
FOOTING = ("elevation", "stands_on")  # either says how high a thing stands
STOREY_KEYS = tuple(StoreysForm.get_fields())
PIECE_TRAITS = PieceForm.get_fields(*SHAPE_KEYS, *STOREY_KEYS)


class PlaceForm(Form):
    """A `place` that comes from the command line or a spreadsheet."""

    called = "a place"
    is_section = True
    example = "{place: {spy: {at: [4, 12]}}}"

    place: Named[ChangeForm] | None = None


# The shape of cases and activations, and of the open table's whole file.

CloseCalls = Annotated[tuple[str, ...], values.list_of(values.one_of("close call", ["arc", "sight", "cover", "range"]))]
Ends = Annotated[tuple[str, ...], values.list_of(values.one_of("end of a line", ["from", "to"]))]


class TemplateForm(Form):
    called = "an expected template"
    example = "{kind: blast3, centre: [10, 10]}"

    kind: TemplateWord | None = None
    centre: TwoNumbers | None = None


class RollForm(Form):
    called = "an expected roll"
    example = "{target: guard, hit: true}"
    nullable = frozenset({"damage_die"})

    target: Id | None = None
    cover: CoverWord | None = None
    defence_dice: Faces | None = None
    defence_roll: Whole | None = None
    strike_dice: Faces | None = None
    strike_roll: Whole | None = None
    hit: Boolean | None = None
    damage_die: Annotated[int, values.whole(1, 6)] | None = None


class AfterForm(Form):
    called = "an expected condition"
    example = "{health: 1, statuses: [stunned]}"

    health: Count | None = None
    statuses: Statuses | None = None


class BetweenForm(Form):
    called = "an expected piece between the two"
    example = "{id: wall, from_attacker: 10, from_target: 0.5}"

    id: Id | None = None
    from_attacker: Length | None = None
    from_target: Length | None = None


class EndsForm(Form):
    """The keys that the JSON of every ruling has."""

    from_: Id | None = None
    to: IdOrPoint | None = None


class RoutedForm(EndsForm):
    """The keys of `route`'s JSON."""

    length: Length | None = optional("Of the cheapest route, by the tape; null if there is none.")
    cost: Length | None = optional("What that route takes of a move; null if there is none.")
    moves: Count | None = optional("How many moves the route takes; null if there is none.")
    route: Waypoints | None = optional("Its points in order, each [x, y, feet]; null if there is none.")
    crosses: Named[Length] | None = optional("How far the centre travels through each piece.")


class MeasuredForm(EndsForm):
    """The keys of `measure`'s JSON."""

    distance: Length | None = optional("Edge to edge.")
    in_arc: Boolean | None = None
    visible: Boolean | None = None
    doubtful: Boolean | None = None
    line: Points | None = optional("The two ends of the sight line; null if hidden.")
    woods: Length | None = optional("Inches of woods on that line; null if hidden.")
    blocked_by: Ids | None = optional("Ids that must be among those that hide the target.")
    showing: Share | None = optional("How much of the target shows, from 0 to 1.")
    cover: CoverWord | None = None
    cover_from: Ids | None = optional("The pieces that give the cover.")
    close_calls: CloseCalls | None = None
    off_table: Ends | None = optional("Which of from and to is out of action, or off the board.")
    rise: Rise | None = optional("The target's feet less the attacker's.")
    line_heights: TwoNumbers | None = optional("The heights of the sight line's two ends; null if hidden.")
    leans: Boolean | None = optional("Whether it is leaning that makes the target visible.")
    silhouette: Share | None = optional("How much of the target's outline shows, by area. It is matched within 0.02.")
    between: Listed[BetweenForm] | None = optional("The pieces that sight lines touch, nearest to the attacker first.")
    from_rear: Boolean | None = optional("Whether the attacker is wholly outside the target's arc.")


class ExpectForm(RoutedForm, MeasuredForm):
    """Keys of the JSON of `measure`; of `shot` if the case has an attack; or of `route` if it has a route."""

    called = "an expected ruling"
    example = "{visible: true, cover: none}"
    nullable = frozenset({"line", "line_heights", "woods", "seed", "reason", "template"})
    nullable |= {"length", "cost", "moves", "route"}

    attack: Id | None = None
    seed: Seed | None = None
    outcome: Annotated[str, values.one_of("outcome", get_args(Outcome))] | None = None
    reason: Annotated[str, values.one_of("reason to refuse", get_args(Reason))] | None = None
    action_spent: Boolean | None = None
    in_range: Boolean | None = None
    template: TemplateForm | None = None
    targets: Ids | None = optional("Those to be struck, in order.")
    chances: Named[Chance] | None = optional("Each target's chance of being hit by one strike, such as 7/12.")
    chances_out: Named[Chance] | None = optional("Each target's chance of being put out by the whole action.")
    chances_if_allowed: Named[Chance] | None = optional("In doubt, the chances that would follow a won roll.")
    rolls: Listed[RollForm] | None = None
    hits: Ids | None = None
    after: Named[AfterForm] | None = optional("Each target's health and statuses.")
    engaged: Named[Ids] | None = optional("The foes that the attacker and each target touch.")
    disadvantaged: Named[Ids] | None = optional("Why the attacker and each target may buy no extra dice.")
    for_players: Ids | None = optional("The attack's effects that the players must apply.")


class DiceForm(Form):
    dice: Faces | None = optional("The players' own dice in order: any doubt die, then defence before strike.")
    seed: Seed | None = optional("Rolls the same dice every time.")


def _choose_reader(choice: Field[Any]) -> Any:
    """Returns the type by which a file's value for this option of a shot is read."""
    if choice.type is bool:
        return Boolean
    bounds = choice.metadata["bounds"]
    return DiceCount if bounds == (0, MOST_DICE) else Annotated[int, values.whole(*bounds)]


if TYPE_CHECKING:
    ShotForm = DiceForm
else:
    _keys = {it.name: (_choose_reader(it) | None, optional(it.metadata["about"])) for it in MODIFIERS}
    ShotForm = create_model("ShotForm", __base__=DiceForm, **_keys)


class CaseForm(ShotForm):
    called = "a case"
    example = "{from: gunman, to: minion, expect: {visible: true}}"
    mistaken: ClassVar = {"attacker": "from", "target": "to", "weapon": "attack", "move": "route", "path": "route"}
    either = ("to", "route")

    name: Text | None = optional("What the case shows.")
    from_: Id = required("The attacker, or the model that moves.")
    to: IdOrPoint | None = optional("A model, a piece of terrain, or [x, y]. Give this or route.")
    route: IdOrPoint | None = optional("Makes the case a route, to this model, piece of terrain or [x, y].")
    attack: Id | None = optional("Makes the case a shot, and not only a measurement.")
    sight_from: SightFromWord | None = optional("Overrides the convention for this case.")
    tolerance: Length | None = optional("Overrides the convention for this case.")
    place: Named[ChangeForm] | None = optional("Keys of models, overridden for this case only.")
    only_placed: Boolean | None = optional("Takes every model off the table but the two and those that place names.")
    doors: Named[DoorState] | None = optional("Doors that are open or closed for this case only.")
    expect: ExpectForm | None = optional("What the ruling should be.")

    @property
    def end_key(self) -> str:
        """The key that names its other end."""
        return "to" if self.route is None else "route"

    @property
    def open_doors(self) -> dict[str, bool]:
        """Whether each door that it names is open."""
        return {name: state == "open" for name, state in (self.doors or {}).items()}

    @property
    def models_present(self) -> frozenset[str] | None:
        """The models that are on the table for it, or None if all are."""
        if not self.only_placed:
            return None
        return frozenset(it for it in (self.from_, self[self.end_key], *(self.place or ())) if isinstance(it, str))


class MoveForm(Form):
    called = "a move"
    example = "{at: [6, 12], facing: north}"
    mistaken: ClassVar = {"to": "at"}

    at: Position | None = optional("Where it ends.")
    facing: Facing | None = optional("Which way it then faces.")
    touching: Id | None = optional(
        "A piece or a model that it ends in contact with. With no at, it goes the cheapest way."
    )
    stands_on: Id | None = optional("A piece that it ends on top of, such as an upper floor.")


class ActionForm(ShotForm):
    called = "an action"
    example = "aim, {move: {at: [6, 12]}}, {recover: stunned} or {attack: pistol, to: minion}"
    mistaken: ClassVar = {"target": "to", "weapon": "attack", "route": "move", "stand": "recover", "standup": "recover"}

    move: MoveForm | None = optional("Moves the model.")
    recover: Status | None = optional("Rids the model of this status. To stand up, it is knocked_down.")
    attack: Id | None = optional("The attack to make.")
    to: IdOrPoint | None = optional("A model, a piece of terrain, or [x, y].")
    card: Boolean | None = optional("A card or a gadget waives the activation's limits.")


def _read_aim_or_action(node: Node, as_action: Handler, info: Info) -> object:
    return "aim" if isinstance(node, Scalar) and as_word(node.text) == "aim" else as_action(node)


Action = Annotated[
    Literal["aim"] | ActionForm,
    Around(_read_aim_or_action, lambda action: {"anyOf": [{"const": "aim"}, action]}, ActionForm),
]


class ActivationForm(Form):
    called = "an activation"
    example = "{model: gunman, actions: [aim, {attack: pistol, to: minion}]}"
    mistaken: ClassVar = dict.fromkeys(["move", "recover"], "actions")

    model: Id = required("Who acts.")
    actions: Listed[Action] = required("In order: aim, {move: {at, facing}}, {recover: STATUS} or {attack, to}.")


class TableForm(Form):
    """An open table, measured in inches."""

    called = "a scenario"
    is_section = True
    example = "models: {spy: {at: [4, 12]}}"
    mistaken: ClassVar = {"table": "board", "title": "name", "weapons": "attacks", "units": "models", "tests": "cases"}
    mistaken |= {"move": "conventions"} | dict.fromkeys(["deployment", "deploymentzones"], "zones")

    format: Format | None = optional("The version of the file format.")
    name: Text | None = optional("The scenario's title.")
    board: BoardForm | None = optional("With no board, the table has no edge.")
    conventions: ConventionsForm | None = optional("How the club plays what the rulebook leaves open.")
    terrain: Named[PieceForm] | None = optional("The pieces of terrain, by id.")
    zones: Named[ZoneForm] | None = optional("Where each side sets up, by id.")
    objectives: Named[ObjectiveForm] | None = optional("The points to be reached, by id.")
    attacks: Named[AttackForm] | None = optional("The attacks that models can have, by id.")
    profiles: Named[ProfileForm] | None = optional("Keys that several models share, by id.")
    models: Named[ModelForm] | None = optional("The models and vehicles, by id.")
    cases: Listed[CaseForm] | None = optional("Rulings for `skirmish check` to make and compare.")
    activations: Listed[ActivationForm] | None = optional("Actions for `skirmish play` to carry out.")
