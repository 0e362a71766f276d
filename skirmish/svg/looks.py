"""How each thing on the table is painted, and what the legend calls it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from skirmish.svg import elements as svg
from skirmish.svg.elements import Style, Texture
from skirmish.tabletop.model import Piece, Zone
from skirmish.tabletop.position import Table

OFF_BOARD = Style(fill="#e4e4e4")
BOARD = Style(fill=svg.GROUND)
BOARD_EDGE = Style(stroke=svg.INK, weight=1.2)
GRID = Style(stroke=svg.FAINT, weight=0.6)

BLOCKS = Style("Blocks sight", "#55565a", stroke=svg.INK, weight=0.7)
HAS_A_TOP = Style("Blocks, as high as is marked", "#b4b6bd", stroke=svg.INK, weight=0.8)
FLOOR = Style("Floor", "#d9c69a", Texture("upright", "#9c8750", 9, 0.5), 0.45, "#6f5c26", 1.1)
OBSCURES = Style("Obscures", "#b9dcb4", Texture("rings", svg.GREEN, 13, 0.7), opacity=0.8, stroke=svg.GREEN)
CRESTS = Style("Hill", "#ecdcb8", Texture("peaks", "#8a6d2f", 20, 0.8), opacity=0.8, stroke="#8a6d2f", dashes=(6, 2))
LOW_HARD = Style("Low", "#ddd0c6", Texture("crossed", "#6b5545", 5, 0.6), opacity=0.8, stroke="#6b5545")
LOW_SOFT = Style("Low", svg.PAPER, stroke="#6b5545", dashes=(2, 1.5), weight=1.2, opacity=0.7)
OPEN = Style("Open ground", "#e6e2d6", opacity=0.6, stroke="#b5b0a0", weight=0.6)
ROUGH = Style("Rough ground", "#e3d3a8", Texture("dots", "#7d6426", 6, 1.3), 0.7, "#a58c4d", 0.7)
WATER = Style("Water, rough", "#bfe0f2", Texture("level", "#4f8db8", 7, 0.6), 0.8, "#4f8db8", 0.7)
IMPASSABLE = Style("Impassable", "#f1d9d0", Texture("crossed", svg.RED, 8, 0.9), 0.8, svg.RED, 1)
LADDER = Style("Ladder", svg.PAPER, Texture("crossed", svg.INK, 3, 0.7), stroke=svg.INK, weight=1.1)
STAIRS = Style("Stairs", svg.PAPER, Texture("level", svg.INK, 2.5, 0.8), stroke=svg.INK, weight=0.9, sample="square")
SMOKE = Style("Smoke", "#b9b9c4", Texture("dots", "#6c6c78", 5, 2.2), 0.55, "#6c6c78", 1, dashes=(3, 2))
GLASS = Style("Solid, but seen through", "#e4f4fb", Texture("rising", svg.BLUE, 4, 0.5), stroke=svg.INK, weight=0.9)
SEEN_INTO = Style("Seen into, but not through", "#d9cbe0", Texture("peaks", svg.PURPLE, 14, 0.6), 0.7, svg.PURPLE, 0.9)
WINDOW = Style("Window, hard cover", svg.SKY, stroke=svg.BLUE)
CLOSED_DOOR = Style("Closed door", "#2b1c0e", Texture("rising", svg.AMBER, 4, 1), stroke=svg.INK)
OPEN_DOOR = Style("Open door", stroke=svg.GREY, weight=0.8, dashes=(1, 2))

_SIDES = (
    Style(fill=svg.BLUE),
    Style(fill=svg.AMBER),
    Style(fill=svg.PAPER, texture=Texture("level", svg.GREEN, 3, 1.2)),
    Style(fill="#f3c4e6", texture=Texture("dots", svg.PURPLE, 5, 1.8)),
    Style(fill=svg.SKY, texture=Texture("upright", svg.INK, 3, 0.8)),
)
_NAMESAKES = {"blue": 0, "red": 1, "orange": 1, "green": 2, "purple": 3}  # the nearest of those to each colour
_MORE_SIDES = Style("Other sides", "#858585", stroke=svg.INK, sample="disc")
# The colour of each side's zones, and dashes that tell them apart without it.
_ZONES = (
    (svg.BLUE, (7, 3)),
    ("#c77f00", (2, 2.5)),
    (svg.GREEN, (7, 2, 2, 2)),
    (svg.PURPLE, (12, 3)),
    ("#3d9bd1", (4, 5)),
)
_MORE_ZONES = Style("Zones of other sides", svg.GREY, opacity=0.1, stroke=svg.GREY, weight=0.9, dashes=(1, 4))
OBJECTIVE = Style("Objective", svg.PAPER, stroke=svg.PURPLE, weight=1.6, sample="diamond")
BASE = Style("Base round a smaller body", svg.PAPER, opacity=0.6, stroke=svg.INK, dashes=(2, 1.5), sample="disc")
UNDER_A_FLOOR = Style("Under a floor", stroke=svg.INK, weight=1.1, dashes=(2, 2), sample="disc")
LYING = Style("Lying down", stroke=svg.INK, weight=1.6, sample="line")
FACING = Style("Facing", svg.PAPER, stroke=svg.INK, weight=0.7, sample="triangle")
EYE = Style("Attacker's eye", svg.INK, stroke=svg.PAPER, sample="dot")

TARGET = Style("Target", stroke=svg.INK, weight=1.8, sample="sights")
SPOT = Style(fill=svg.INK, stroke=svg.PAPER)
SIGHT_LINE = Style("Sight line", stroke=svg.INK, weight=1.5, sample="line")
THINNEST_LINE = Style("Line with the least woods", stroke=svg.INK, weight=1.5, dashes=(4, 3), sample="line")
OPENING = Style("Lines that see the target", svg.YELLOW, opacity=0.6, stroke="#8f7700", weight=0.7)
OPENING_FROM_CENTRE = replace(OPENING, meaning="Lines from the centre that see it")
STOPPED = Style("Lines that are stopped", stroke=svg.RED, weight=1, dashes=(1.5, 2.5), sample="line")
SEEN = Style("Part that shows", stroke=svg.RED, weight=3.5, sample="line")
SHADOW = Style("Shadow, out of sight", "#30303a", Texture("falling", "#55555f", 6, 0.7), 0.14, "#55555f", 0.6)
HIDES = Style("Hides the target", stroke=svg.RED, weight=2.6)
COVER = Style("Gives cover", stroke=svg.PURPLE, weight=3.2, dashes=(5, 2.5))
ARC = Style("Front arc", svg.SKY, opacity=0.45)
ARC_EDGE = Style("Edge of the arc", stroke=svg.BLUE, weight=1.1, dashes=(8, 3, 1.5, 3), sample="line")
RANGE = Style("Range", stroke=svg.GREEN, weight=1.8, dashes=(9, 4), sample="line")
TAPE = Style("Distance, edge to edge", stroke=svg.GREY, weight=0.8, sample="bracket")
TEMPLATE = Style("Template", "#ff8a3d", Texture("dots", svg.RED, 7, 1.4), 0.25, svg.RED, 1.4)
TEMPLATE_EDGE = Style(stroke=svg.RED, weight=1.4)
CAUGHT = Style("Under the template", stroke="#8f2500", weight=3.2, sample="disc")
SHIELDED = Style("Shielded", stroke=svg.BLUE, weight=2, dashes=(2, 2), sample="disc")

TOWER = Style("A screen on one level has no top", "#d5dde6", opacity=0.5, stroke=svg.GREY, weight=0.7, dashes=(3, 2))
HIDDEN_PART = Style("Hidden part of the target", stroke=svg.INK, weight=1.2, dashes=(3, 2))
SHOWING_PART = Style("Part that the eye sees", svg.YELLOW, stroke=svg.RED, weight=1.6)

ROUTE = Style("Route of its centre", stroke=svg.BLUE, weight=2.2, sample="line")
ROUGH_STRETCH = Style("Through rough ground", stroke="#e69f00", weight=8, sample="line")
TOO_FAR = Style("Beyond one move", stroke=svg.RED, weight=2.2, dashes=(5, 3), sample="line")
MOVE_ENDS = Style("Where a move runs out", svg.PAPER, stroke=svg.INK, weight=1.4, sample="square")
CLIMB = Style("Climb", svg.YELLOW, stroke=svg.INK, sample="triangle")
ARRIVAL = Style("Where it ends", svg.PAPER, opacity=0.55, stroke=svg.BLUE, weight=1.6, dashes=(3, 2), sample="disc")
NO_ARRIVAL = Style("Where it cannot get to", stroke=svg.RED, weight=1.6, dashes=(3, 2), sample="disc")
IN_THE_WAY = Style("In the way", stroke=svg.RED, weight=2.6)
NARROW_GAP = Style("Gap that is too narrow", stroke=svg.RED, weight=4.5, sample="line")
ATTACK_LINE = Style("Line of attack", stroke=svg.RED, weight=1.3, sample="line")

_ALONG_THE_WAY = (ROUTE, ROUGH_STRETCH, TOO_FAR, MOVE_ENDS, CLIMB)
MOVING = (TARGET, *_ALONG_THE_WAY, ARRIVAL, NO_ARRIVAL, NARROW_GAP, IN_THE_WAY, ATTACK_LINE)
# The legend leads with what bears on a ruling.
EVIDENCE = (
    *(EYE, TARGET, SIGHT_LINE, OPENING, OPENING_FROM_CENTRE, SEEN, STOPPED, THINNEST_LINE, SHADOW, HIDES, COVER),
    *(SHOWING_PART, HIDDEN_PART, TOWER),
    *(TEMPLATE, CAUGHT, SHIELDED, ARC, ARC_EDGE, RANGE, TAPE),
)


def of_piece(piece: Piece) -> Style:
    """Returns the look of what a piece does, since its own keys override those of its kind."""
    if piece.kind == "door" and (piece.is_open or piece.sight == "blocks"):
        return OPEN_DOOR if piece.is_open else CLOSED_DOOR
    if (piece.kind, piece.sight, piece.cover) == ("window", "clear", "hard"):
        return WINDOW
    style, cover = _choose_look(piece), [] if piece.cover == "none" else [f"{piece.cover} cover"]
    rough = ["rough"] if piece.movement == "rough" and style not in (ROUGH, WATER) else []
    meaning = ", ".join([style.meaning or "", *cover, *rough])
    return replace(style, meaning=meaning, dashes=(4, 1.5) if rough else style.dashes)


def _choose_look(piece: Piece) -> Style:
    if piece.sight == "blocks":
        topped = FLOOR if piece.kind == "floor" else HAS_A_TOP
        return SMOKE if piece.is_smoke else BLOCKS if piece.height is None else topped
    if piece.sight != "clear":
        return OBSCURES if piece.sight == "obscures" else CRESTS if piece.kind == "hill" else SEEN_INTO
    if piece.movement == "blocks":
        return GLASS if piece.is_solid else IMPASSABLE
    if piece.cover != "none":
        return LOW_HARD if piece.cover == "hard" else LOW_SOFT
    if piece.movement == "rough":
        return WATER if piece.kind == "water" else ROUGH
    return LADDER if piece.kind == "ladder" else OPEN


def of_sides(table: Table, order: Sequence[str] = ()) -> dict[str | None, Style]:
    """Returns a look for each side, in this order and then in that of first mention."""
    sides = _number_sides(table, order)
    looks: dict[str | None, Style] = dict.fromkeys(sides, _MORE_SIDES)
    for side, place in sides.items():
        if place < len(_SIDES):
            looks[side] = replace(_SIDES[place], meaning=f"Side: {side}", stroke=svg.INK, sample="disc")
    return looks | {None: Style("No side" if sides else "Model", "#d5dde6", stroke=svg.INK, sample="disc")}


def of_zone(table: Table, zone: Zone) -> Style:
    """Returns a tint of the colour that `of_sides` gives its side."""
    if (place := _number_sides(table).get(zone.side, len(_ZONES))) >= len(_ZONES):
        return _MORE_ZONES
    colour, dashes = _ZONES[place]
    return Style(f"Zone: {zone.side}", colour, opacity=0.11, stroke=colour, weight=0.9, dashes=dashes)


def _number_sides(table: Table, order: Sequence[str] = ()) -> dict[str, int]:
    """Returns the number of each side's look. One that is named for a colour chooses first."""
    named = [*(model.side for model in table.models.values()), *(zone.side for zone in table.zones.values())]
    sides = list(dict.fromkeys([*order, *(side for side in named if side is not None)]))
    owners = {_NAMESAKES[side.casefold()]: side for side in reversed(sides) if side.casefold() in _NAMESAKES}
    chosen, free = {side: place for place, side in owners.items()}, (it for it in count() if it not in owners)
    return {side: chosen[side] if side in chosen else next(free) for side in sides}


LAYERS = ("crests", "obscures", "clear", "floor", "blocks")  # in the order of painting


def is_open_ground(piece: Piece) -> bool:
    return (piece.sight, piece.cover) == ("clear", "none") and not (piece.is_solid or piece.kind == "ladder")


def layer(piece: Piece) -> tuple[int, float, float]:
    """Returns a key for painting: open ground first, a low piece before a high one, and a large before a small."""
    is_open = is_open_ground(piece) and not piece.part_of
    kind = "floor" if piece.kind == "floor" else "blocks" if piece.is_solid or piece.kind == "ladder" else piece.sight
    return -1 if is_open else LAYERS.index(kind), piece.top, -piece.shape.area


def list_seen_from_above(table: Table) -> list[Piece]:
    """Returns the pieces in the order of painting. Of a building's own parts, its highest floor stands for all."""
    highest = {it.building: it for it in table.terrain.values() if it.kind == "floor"}
    return sorted((it for it in table.terrain.values() if not it.building or it is highest[it.building]), key=layer)
