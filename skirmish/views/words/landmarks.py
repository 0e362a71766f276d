"""Places as a tape finds them on a real table. North is the board's far edge, as in a file."""

import math

import shapely

from skirmish.geometry.shapes import Disc, Point, bearing, gap, shortest_line
from skirmish.loading.table.values import WINDS
from skirmish.table.position import Table
from skirmish.table.things import Model, Piece, Thing
from skirmish.views.words.figures import degrees, inches, listed, point
from skirmish.views.words.heights import footing

_AROUND_A_CORNER = 0.75  # inches; what a piece looks like within this is what its corner is called by
_THICKEST_END = 0.7
_NEAR = 3.0
_ON_AN_EDGE = 0.02


def wind(start: Point, end: Point) -> str:
    """The nearest of the eight."""
    return WINDS[round(math.degrees(bearing(start, end)) / 45) % len(WINDS)]


def facing_words(angle: float) -> str:
    whole = round(angle) % 360
    nearest = WINDS[round(whole / 45) % len(WINDS)]
    return f"roughly {nearest} ({degrees(whole)})" if whole % 45 else nearest


def part_of(thing: Thing, beside: Point) -> str:
    """The corner, end or side of the thing that is nearest to a point outside it."""
    core = thing.shape.core
    if thing.shape.is_round:
        return f"the {wind((core.centroid.x, core.centroid.y), beside)} side of {thing.id}"
    at, _ = shortest_line(thing.shape, Disc(beside))
    around = shapely.Point(at).buffer(_AROUND_A_CORNER)
    inside, arms = (core & around).centroid, shapely.line_merge(core & around.boundary)
    outwards, facing = wind((inside.x, inside.y), at), wind(at, beside)
    is_at_a_corner = shapely.extract_unique_points(core).distance(shapely.Point(at)) <= _ON_AN_EDGE
    if shapely.get_num_geometries(arms) == 1 and arms.length < _THICKEST_END and (is_at_a_corner or outwards == facing):
        return f"the {outwards} end of {thing.id}"
    if is_at_a_corner and arms.length < 0.8 * math.pi * _AROUND_A_CORNER:
        return f"the {outwards} corner of {thing.id}"
    return f"the {facing} side of {thing.id}"


def opening_at(table: Table, wall: str, at: Point) -> Piece | None:
    """The window or open door of this wall that the point is in, or on the edge of."""
    openings = (it for it in table.terrain.values() if it.part_of == wall and it.sight != "blocks")
    return next((it for it in openings if gap(Disc(at), it.shape) <= _ON_AN_EDGE), None)


def place_words(table: Table, model: Model) -> str:
    """Its point, and on a table with heights its floor."""
    return f"{point(model.at)}, {footing(table.under(model), model.feet)}" if table.has_heights else point(model.at)


def whereabouts(table: Table, model: Model) -> str:
    """A sentence by which to set the model down there."""
    told = []
    if board := table.board:
        x, y = model.at
        edges = min((x, "west"), (board.width - x, "east")), min((y, "south"), (board.depth - y, "north"))
        told.append("its centre is " + listed([f"{inches(far)} from the {edge} edge" for far, edge in edges]))
    if (floor := table.under(model)) and gap(Disc(model.at), floor.shape) > _ON_AN_EDGE:
        told.append(f"only the rim of its base is on {floor.id}")
    if landmark := _landmark(table, model):
        told.append(landmark)
    sentence = "; ".join(told)
    return sentence and f"{sentence[0].upper()}{sentence[1:]}."


def _landmark(table: Table, model: Model) -> str:
    """The nearest thing on its level that it does not stand in. On a board, a far one is less use than the edges."""
    things: list[Thing] = [piece for piece in table.terrain.values() if piece.kind not in ("open", "floor")]
    things += [other for other in table.in_play if other.id != model.id]
    centre = shapely.Point(model.at)
    level = [it for it in things if it.top > model.feet and it.bottom < model.top]
    apart = [(gap(model.shape, it.shape), it) for it in level if it.shape.core.distance(centre) > it.shape.radius]
    if not apart:
        return ""
    far, thing = min(apart, key=lambda each: each[0])
    if far <= table.conventions.widest_contact:
        return f"its base touches {part_of(thing, model.at)}"
    if table.board and far > _NEAR:
        return ""
    side = wind(*shortest_line(model.shape, thing.shape))
    return f"from its base it is {inches(far, table.conventions.contact)} {side} to {thing.id}"
