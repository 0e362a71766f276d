"""The shape of what stands on an open table: the board, its conventions, terrain, attacks and models."""

from typing import Annotated, ClassVar, Literal, get_args

from pydantic.fields import FieldInfo

from skirmish.document.tree import Mapping, Node
from skirmish.loading.forms import Around, Form, Handler, Info, Reads, optional, required
from skirmish.loading.sections import Named
from skirmish.loading.table.statuses import Status, Statuses
from skirmish.loading.table.values import (
    SPOT_SCHEMA,
    Angle,
    Arc,
    Bearing,
    Contact,
    Diameter,
    Elevation,
    Facing,
    Height,
    IdOrPoint,
    Length,
    MoveLength,
    Points,
    Rings,
    Share,
    Size,
    Sizes,
    TwoNumbers,
    read_spot,
)
from skirmish.loading.values import Boolean, Count, Id, Ids, Text, Whole, one_of, whole
from skirmish.table.things import KINDS, Cover, Sight, SightFrom, Spot, TemplateKind

MOST_STRIKES = 100

_KINDS_TRIED = {"forest": "woods", "trees": "woods", "house": "building", "sandbags": "barricade", "road": "open"}
_KINDS_TRIED |= dict.fromkeys(["roof", "bridge", "gantry", "walkway", "platform"], "floor")
_MOVE_TRIED = dict.fromkeys(["speed", "movement"], "move")
_LOW_WALL = "write 'kind: wall' with a height, such as 'height: 0.75'; or 'barricade' for one that never hides anybody"
_EDGES_TRIED = {"top": "north", "bottom": "south", "left": "west", "right": "east"}
_POINT = Reads(read_spot, SPOT_SCHEMA)

EdgeWord = Annotated[str, one_of("edge of the board", ["north", "south", "east", "west"], _EDGES_TRIED)]
SightWord = Annotated[Sight, one_of("effect on sight", get_args(Sight))]
CoverWord = Annotated[Cover, one_of("kind of cover", get_args(Cover))]
SightFromWord = Annotated[SightFrom, one_of("place to see from", get_args(SightFrom))]
TemplateWord = Annotated[TemplateKind, one_of("template", get_args(TemplateKind))]
KindWord = Annotated[
    str, one_of("kind of terrain", KINDS, _KINDS_TRIED, dict.fromkeys(["lowwall", "halfwall"], _LOW_WALL))
]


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
    walls_stop_templates: Boolean | None = optional("Whether blocking terrain shields a model from a template.")
    flamer: FlamerForm | None = optional("The size of the flamer's teardrop.")
    soft_cover: Whole | None = optional("Added to defence against a ranged attack. 1 by default.")
    hard_cover: Whole | None = optional("Added to defence against a ranged attack. 2 by default.")
    melee_cover: Whole | None = optional("Added to defence by any cover against a melee attack. 2 by default.")
    aim: Whole | None = optional("Added to strike for aiming. 1 by default.")
    per_status: Whole | None = optional("Added to a roll for each status of the model that rolls. -1 by default.")
    actions: Annotated[int, whole(1)] | None = optional("Actions in an activation. 2 by default.")
    move: MoveLength | None = optional("How far a model goes in one move. With it, an activation's moves must obey it.")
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


class OpeningForm(Form):
    called = "an opening"
    example = "{kind: window, from: 2, width: 1}"
    mistaken: ClassVar = {"type": "kind", "elevation": "sill"}

    kind: Annotated[str, one_of("kind of opening", ["window", "door"])] = required("A window or a door.")
    from_: Length | None = optional("How far along the line it starts. Give this or at.")
    at: TwoNumbers | None = optional("Its middle is at the nearest place on the wall to this point.")
    width: Size = required("How far along the wall it runs.")
    sill: Elevation | None = optional("How far up the wall it starts. 0 by default.")
    height: Height | None = optional("How far up it runs from its sill. To the top of the wall by default.")
    open: Boolean | None = optional("Whether a door is open. It is closed by default.")


class ShapeForm(Form):
    """The keys that give a piece or a zone its shape."""

    rect: RectForm | None = optional("A rectangle.")
    circle: CircleForm | None = optional("A true circle.")
    polygon: Points | None = optional("The corners, in order round the edge.")
    holes: Rings | None = optional("Polygons cut out of the polygon.")
    line: Points | None = optional("The points along the middle of a wall or a hedge.")
    hollow: Boolean | None = optional("Only the walls of the rect, circle or polygon, inside its outline.")
    width: Size | None = optional("The thickness of a line, or of a hollow shape's walls. 0.25 by default.")
    copy_: Id | None = optional("The id of another to repeat.")
    mirror: Annotated[str, one_of("way to mirror", ["point", "x", "y"])] | None = optional(
        "Mirrors a copy through the board's centre: x swaps left and right, y top and bottom, and point both."
    )
    rotation: Angle | None = optional("Turns a copy about its own middle, after any mirror.")
    shift: TwoNumbers | None = optional("Moves a copy by [x, y], last of all.")


class SubstanceForm(Form):
    """What a piece is, whatever its shape."""

    kind: KindWord | None = optional("Sets its sight and cover. Only a copy may do without.")
    sight: SightWord | None = optional("Overrides the kind's effect on sight.")
    cover: CoverWord | None = optional("Overrides the kind's cover.")
    height: Height | None = optional("With none, it has no top and no bottom. A floor is 0.1 thick by default.")
    elevation: Elevation | None = optional("How high its bottom is. 0 by default.")
    stands_on: Id | None = optional("The piece on whose top its bottom is.")


class PieceForm(ShapeForm, SubstanceForm):
    called = "a piece of terrain"
    example = "{kind: building, rect: {at: [18, 14], size: [6, 4]}}"
    mistaken: ClassVar = {"type": "kind", "points": "polygon"} | dict.fromkeys(["rectangle", "at", "size"], "rect")

    openings: Named[OpeningForm] | None = optional("The windows and doors, by id.")


class ZoneForm(ShapeForm):
    called = "a zone"
    example = "{side: red, edge: south, depth: 6}"
    mistaken: ClassVar = (
        {"points": "polygon", "deep": "depth"}
        | dict.fromkeys(["team", "player", "army"], "side")
        | dict.fromkeys(["rectangle", "at", "size"], "rect")
    )

    side: Text | None = optional("Who sets up in it. Only a copy may do without.")
    edge: EdgeWord | None = optional("The edge of the board that it runs the whole way along.")
    depth: Size | None = optional("How far it reaches in from its edge.")


class ObjectiveForm(Form):
    called = "an objective"
    example = "{at: [24, 24]}"
    mistaken: ClassVar = dict.fromkeys(["position", "x", "y", "point"], "at") | {"on": "stands_on"}

    at: Annotated[Spot, _POINT] = required("Where it is, as [x, y], or as [x, y, z] with how high it is.")
    stands_on: Id | None = optional("A piece under it. By default it is on the lowest surface with room for a model.")


class AttackForm(Form):
    called = "an attack"
    example = "{type: ranged, range: 12, strike: 7}"
    mistaken: ClassVar = {"kind": "type", "shots": "strikes"}

    type: Annotated[Literal["ranged", "melee"], one_of("type of attack", ["ranged", "melee"])] = required(
        "Ranged or melee."
    )
    range: Length | None = optional("Edge to edge. 0 by default, which is contact.")
    strike: Whole = required("Added to the attacker's dice.")
    strikes: Annotated[int, whole(1, MOST_STRIKES)] | None = optional("Strikes for one action. 1 by default.")
    damage: Count | None = optional("Health lost to a hit. 1 by default.")
    status: Status | None = optional("The status that a hit gives.")
    template: TemplateWord | None = optional("The template, if it has one.")


class TapeForm(Form):
    called = "a position by tape"
    example = "{from: spy, distance: 11, bearing: 5}"
    mistaken: ClassVar = {"angle": "bearing", "direction": "bearing", "range": "distance"}

    from_: IdOrPoint = required("The model, or the point, that the tape starts from.")
    distance: Length = required("Edge to edge.")
    bearing: Bearing = required("From centre to centre: degrees counter-clockwise from +x, or a compass word.")


def _point_or_tape(node: Node, as_tape: Handler, info: Info) -> object:
    return as_tape(node) if isinstance(node, Mapping) else _POINT.validate(node, info)


Position = Annotated[
    Spot | TapeForm, Around(_point_or_tape, lambda tape: {"anyOf": [SPOT_SCHEMA, tape]}, inner=TapeForm)
]


class ProfileForm(Form):
    called = "a profile"
    example = "{base: 25, defence: 8, attacks: [pistol]}"
    mistaken: ClassVar = {
        "size": "base",
        "wounds": "health",
        "hp": "health",
        "weapons": "attacks",
        "team": "side",
        **_MOVE_TRIED,
    }

    base: Diameter | None = optional("The round base's diameter. A bare number is millimetres. 25 by default.")
    hull: Sizes | None = optional("A vehicle's [length, width], with its length along its facing.")
    body: Diameter | None = optional("The diameter of what can be seen, if that is less than the footprint.")
    facing: Facing | None = optional("Degrees counter-clockwise from +x, a compass word, or a model to face.")
    arc: Arc | None = optional("The front arc in degrees. 180 by default.")
    side: Text | None = optional("Whose model it is.")
    defence: Whole | None = optional("Added to its dice when it is attacked.")
    health: Count | None = optional("1 by default. At 0 it is out of action.")
    statuses: Statuses | None = optional("Any words. Stunned, knocked_down and weakened have rules.")
    attacks: Ids | None = optional("The ids of its attacks.")
    height: Size | None = optional("From its feet to its eye. A bare number is inches. 1.25 by default.")
    elevation: Elevation | None = optional("Holds its feet at this height, as on a ladder or in flight.")
    cover: CoverWord | None = optional("The cover that it gives others, as a parked car might. None by default.")
    move: MoveLength | None = optional("How far it goes in one move, if that is not the conventions' move.")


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


def _traits(form: type[Form], *built_in: str) -> dict[str, FieldInfo]:
    return {key: about for key, about in form.model_fields.items() if key not in ("origin", *built_in)}


# The keys that are built into a footprint or a shape are named here. Every other key is a trait: it goes to the field
# of the same name, is saved when that changes, is passed on to a piece's copies, and has a field on the page.
MODEL_TRAITS = _traits(ChangeForm, "at", "base", "hull", "body", "facing", "touching", "profile")
SHAPE_KEYS = (
    "rect",
    "circle",
    "polygon",
    "holes",
    "line",
    "hollow",
    "width",
    "openings",
    "copy_",
    "mirror",
    "rotation",
    "shift",
)
FOOTING = ("elevation", "stands_on")  # either says how high a thing stands
PIECE_TRAITS = _traits(PieceForm, *SHAPE_KEYS)


class PlaceForm(Form):
    """A `place` that comes from the command line or a spreadsheet."""

    called = "a place"
    is_section = True
    example = "{place: {spy: {at: [4, 12]}}}"

    place: Named[ChangeForm] | None = None
