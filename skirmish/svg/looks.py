"""How each thing on the table is painted, and what the legend calls it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from skirmish.svg.elements import (
    AMBER,
    BLUE,
    FAINT,
    GREEN,
    GREY,
    GROUND,
    INK,
    PAPER,
    PURPLE,
    RED,
    SKY,
    YELLOW,
    Style,
    Texture,
)
from skirmish.tabletop.model import Piece, Zone
from skirmish.tabletop.position import Table

OFF_BOARD = Style(fill="#e4e4e4")
BOARD = Style(fill=GROUND)
BOARD_EDGE = Style(stroke=INK, weight=1.2)
GRID = Style(stroke=FAINT, weight=0.6)

BLOCKS = Style("Blocks sight", "#55565a", stroke=INK, weight=0.7)
HAS_A_TOP = Style("Blocks, as high as is marked", "#b4b6bd", stroke=INK, weight=0.8)
FLOOR = Style("Floor", "#d9c69a", Texture("upright", "#9c8750", 9, 0.5), 0.45, "#6f5c26", 1.1)
OBSCURES = Style("Obscures", "#b9dcb4", Texture("rings", GREEN, 13, 0.7), opacity=0.8, stroke=GREEN)
CRESTS = Style("Hill", "#ecdcb8", Texture("peaks", "#8a6d2f", 20, 0.8), opacity=0.8, stroke="#8a6d2f", dashes=(6, 2))
LOW_HARD = Style("Low", "#ddd0c6", Texture("crossed", "#6b5545", 5, 0.6), opacity=0.8, stroke="#6b5545")
LOW_SOFT = Style("Low", PAPER, stroke="#6b5545", dashes=(2, 1.5), weight=1.2, opacity=0.7)
OPEN = Style("Open ground", "#e6e2d6", opacity=0.6, stroke="#b5b0a0", weight=0.6)
WINDOW = Style("Window, hard cover", SKY, stroke=BLUE)
CLOSED_DOOR = Style("Closed door", "#2b1c0e", Texture("rising", AMBER, 4, 1), stroke=INK)
OPEN_DOOR = Style("Open door", stroke=GREY, weight=0.8, dashes=(1, 2))

_SIDES = (
    Style(fill=BLUE),
    Style(fill=AMBER),
    Style(fill=PAPER, texture=Texture("level", GREEN, 3, 1.2)),
    Style(fill="#f3c4e6", texture=Texture("dots", PURPLE, 5, 1.8)),
    Style(fill=SKY, texture=Texture("upright", INK, 3, 0.8)),
)
_NAMESAKES = {"blue": 0, "red": 1, "orange": 1, "green": 2, "purple": 3}  # the nearest of those to each colour
_MORE_SIDES = Style("Other sides", "#858585", stroke=INK, sample="disc")
# The colour of each side's zones, and dashes that tell them apart without it.
_ZONES = ((BLUE, (7, 3)), ("#c77f00", (2, 2.5)), (GREEN, (7, 2, 2, 2)), (PURPLE, (12, 3)), ("#3d9bd1", (4, 5)))
_MORE_ZONES = Style("Zones of other sides", GREY, opacity=0.1, stroke=GREY, weight=0.9, dashes=(1, 4))
OBJECTIVE = Style("Objective", PAPER, stroke=PURPLE, weight=1.6, sample="diamond")
BASE = Style("Base round a smaller body", PAPER, opacity=0.6, stroke=INK, dashes=(2, 1.5), sample="disc")
UNDER_A_FLOOR = Style("Under a floor", stroke=INK, weight=1.1, dashes=(2, 2), sample="disc")
FACING = Style("Facing", PAPER, stroke=INK, weight=0.7, sample="triangle")
EYE = Style("Attacker's eye", INK, stroke=PAPER, sample="dot")

TARGET = Style("Target", stroke=INK, weight=1.8, sample="sights")
SPOT = Style(fill=INK, stroke=PAPER)
SIGHT_LINE = Style("Sight line", stroke=INK, weight=1.5, sample="line")
THINNEST_LINE = Style("Line with the least woods", stroke=INK, weight=1.5, dashes=(4, 3), sample="line")
OPENING = Style("Lines that see the target", YELLOW, opacity=0.6, stroke="#8f7700", weight=0.7)
OPENING_FROM_CENTRE = replace(OPENING, meaning="Lines from the centre that see it")
STOPPED = Style("Lines that are stopped", stroke=RED, weight=1, dashes=(1.5, 2.5), sample="line")
SEEN = Style("Part that shows", stroke=RED, weight=3.5, sample="line")
SHADOW = Style("Shadow, out of sight", "#30303a", Texture("falling", "#55555f", 6, 0.7), 0.14, "#55555f", 0.6)
HIDES = Style("Hides the target", stroke=RED, weight=2.6)
COVER = Style("Gives cover", stroke=PURPLE, weight=3.2, dashes=(5, 2.5))
ARC = Style("Front arc", SKY, opacity=0.45)
ARC_EDGE = Style("Edge of the arc", stroke=BLUE, weight=1.1, dashes=(8, 3, 1.5, 3), sample="line")
RANGE = Style("Range", stroke=GREEN, weight=1.8, dashes=(9, 4), sample="line")
TAPE = Style("Distance, edge to edge", stroke=GREY, weight=0.8, sample="bracket")
TEMPLATE = Style("Template", "#ff8a3d", Texture("dots", RED, 7, 1.4), 0.25, RED, 1.4)
TEMPLATE_EDGE = Style(stroke=RED, weight=1.4)
CAUGHT = Style("Under the template", stroke="#8f2500", weight=3.2, sample="disc")
SHIELDED = Style("Shielded by a wall", stroke=BLUE, weight=2, dashes=(2, 2), sample="disc")

TOWER = Style("A screen on one level has no top", "#d5dde6", opacity=0.5, stroke=GREY, weight=0.7, dashes=(3, 2))
HIDDEN_PART = Style("Hidden part of the target", stroke=INK, weight=1.2, dashes=(3, 2))
SHOWING_PART = Style("Part that the eye sees", YELLOW, stroke=RED, weight=1.6)

ROUTE = Style("Route of its centre", stroke=BLUE, weight=2.2, sample="line")
TOO_FAR = Style("Beyond one move", stroke=RED, weight=2.2, dashes=(5, 3), sample="line")
MOVE_ENDS = Style("Where a move runs out", PAPER, stroke=INK, weight=1.4, sample="square")
CLIMB = Style("Climb", YELLOW, stroke=INK, sample="triangle")
ARRIVAL = Style("Where it ends", PAPER, opacity=0.55, stroke=BLUE, weight=1.6, dashes=(3, 2), sample="disc")
NO_ARRIVAL = Style("Where it cannot get to", stroke=RED, weight=1.6, dashes=(3, 2), sample="disc")
IN_THE_WAY = Style("In the way", stroke=RED, weight=2.6)
NARROW_GAP = Style("Gap that is too narrow", stroke=RED, weight=4.5, sample="line")
ATTACK_LINE = Style("Line of attack", stroke=RED, weight=1.3, sample="line")

MOVING = (TARGET, ROUTE, TOO_FAR, MOVE_ENDS, CLIMB, ARRIVAL, NO_ARRIVAL, NARROW_GAP, IN_THE_WAY, ATTACK_LINE)
# The legend leads with what bears on a ruling.
EVIDENCE = (
    *(EYE, TARGET, SIGHT_LINE, OPENING, OPENING_FROM_CENTRE, SEEN, STOPPED, THINNEST_LINE, SHADOW, HIDES, COVER),
    *(SHOWING_PART, HIDDEN_PART, TOWER),
    *(TEMPLATE, CAUGHT, SHIELDED, ARC, ARC_EDGE, RANGE, TAPE),
)


def of_piece(piece: Piece) -> Style:
    """Returns the look of what a piece does, since its own `sight` and `cover` override those of its kind."""
    if piece.kind == "door" and (piece.sight == "blocks" or is_open_ground(piece)):
        return CLOSED_DOOR if piece.sight == "blocks" else OPEN_DOOR
    if (piece.kind, piece.sight, piece.cover) == ("window", "clear", "hard"):
        return WINDOW
    low = {"hard": LOW_HARD, "soft": LOW_SOFT, "none": OPEN}[piece.cover]
    style = {"blocks": BLOCKS, "obscures": OBSCURES, "crests": CRESTS, "clear": low}[piece.sight]
    if piece.sight == "blocks" and piece.height is not None:
        style = FLOOR if piece.kind == "floor" else HAS_A_TOP
    return style if piece.cover == "none" else replace(style, meaning=f"{style.meaning}, {piece.cover} cover")


def of_sides(table: Table, order: Sequence[str] = ()) -> dict[str | None, Style]:
    """Returns a look for each side, in this order and then in that of first mention."""
    sides = _number_sides(table, order)
    looks: dict[str | None, Style] = dict.fromkeys(sides, _MORE_SIDES)
    for side, place in sides.items():
        if place < len(_SIDES):
            looks[side] = replace(_SIDES[place], meaning=f"Side: {side}", stroke=INK, sample="disc")
    return looks | {None: Style("No side" if sides else "Model", "#d5dde6", stroke=INK, sample="disc")}


def of_zone(table: Table, zone: Zone, order: Sequence[str] = ()) -> Style:
    """Returns a tint of the colour that `of_sides` gives its side."""
    if (place := _number_sides(table, order).get(zone.side, len(_ZONES))) >= len(_ZONES):
        return _MORE_ZONES
    colour, dashes = _ZONES[place]
    return Style(f"Zone: {zone.side}", colour, opacity=0.11, stroke=colour, weight=0.9, dashes=dashes)


def _number_sides(table: Table, order: Sequence[str]) -> dict[str, int]:
    """Returns the number of each side's look. One that is named for a colour chooses first."""
    named = [*(model.side for model in table.models.values()), *(zone.side for zone in table.zones.values())]
    sides = list(dict.fromkeys([*order, *(side for side in named if side is not None)]))
    owners = {_NAMESAKES[side.casefold()]: side for side in reversed(sides) if side.casefold() in _NAMESAKES}
    chosen, free = {side: place for place, side in owners.items()}, (it for it in count() if it not in owners)
    return {side: chosen[side] if side in chosen else next(free) for side in sides}


LAYERS = ("crests", "obscures", "clear", "floor", "blocks")  # in the order of painting


def is_open_ground(piece: Piece) -> bool:
    return (piece.sight, piece.cover) == ("clear", "none")


def layer(piece: Piece) -> tuple[int, float, float]:
    """Returns a key for painting: open ground first, a low piece before a high one, and a large before a small."""
    is_open = is_open_ground(piece) and not piece.part_of
    kind = "floor" if piece.kind == "floor" else piece.sight
    return -1 if is_open else LAYERS.index(kind), piece.top, -piece.shape.area
