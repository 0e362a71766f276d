"""The pictures of moves: a route, where to attack from, who can attack, and a review's routes and lanes."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.analysis.deployment import place_standard_model
from skirmish.analysis.fairness import Reviewing
from skirmish.analysis.position_search import ThreatSearch, VantageSearch
from skirmish.analysis.sight_map import Lattice
from skirmish.geometry.arrays import Bools, Ints, Points
from skirmish.geometry.drawing import outline
from skirmish.geometry.pathfinding import Way
from skirmish.geometry.shapes import Box, Disc, Point, Shape, extent
from skirmish.svg import looks
from skirmish.svg.canvas import square, triangle
from skirmish.svg.elements import INK, PAPER, PURPLE, RED, SKY, YELLOW, Style, Texture
from skirmish.svg.page import Label, Page
from skirmish.svg.ruling import outline_all, paint_target
from skirmish.svg.sight_map import merge_squares
from skirmish.svg.table import Backdrop, Scene, fit_window, is_endless, make_label, name_objective
from skirmish.tabletop.model import Model
from skirmish.tabletop.movement import Journey, NoWay
from skirmish.tabletop.position import Target
from skirmish.text.fairness import ReviewWords, explain_review
from skirmish.text.figures import inches, percent
from skirmish.text.measurement import label_with_height
from skirmish.text.route import explain_route, explain_threats, explain_vantage

# What the pictures of moves share: a route with its climbs, a model set down elsewhere, and the names.

_MOST_MARKED = 12  # moves; any more would bury the route


def _list_ground_covered(way: Way | None) -> list[Shape]:
    return [Disc((x, y)) for x, y, _ in way.points] if way else []


def _paint_way(
    scene: Scene, way: Way, move: float = math.inf, moves: int = 1, style: Style = looks.ROUTE
) -> list[Label]:
    """Paints a route that takes so many `moves`, each of this length. Returns the labels of its marks."""
    canvas, points, along = scene.canvas, np.array(way.points), np.array(way.costs)
    for line in map(shapely.LineString, way.rough):
        canvas.paint(line, looks.ROUGH_STRETCH)

    def locate(length: float) -> Point:
        return float(np.interp(length, along, points[:, 0])), float(np.interp(length, along, points[:, 1]))

    first = move if moves > 1 else math.inf
    within, beyond = [*points[along < first, :2], locate(first)], [locate(first), *points[along > first, :2]]
    for run, look in ((within, style), (beyond, looks.TOO_FAR)):
        if run[1:] and (line := shapely.LineString(run)).length:
            canvas.paint(line, look, halo=look.weight + 1.6)
            scene.keep_clear.append(line)
    rises = [(to[:2], to[2] - start[2]) for start, to in pairwise(way.points) if to[2] != start[2]]
    climbs = [(at, f"{'up' if rise > 0 else 'down'} {inches(abs(rise))}") for at, rise in rises]
    marks = [(triangle(at, canvas.inches(5)), looks.CLIMB, words) for at, words in climbs]
    for count in range(1, min(moves, _MOST_MARKED + 1)):
        marks.append((square(locate(count * move), canvas.inches(3)), looks.MOVE_ENDS, inches(count * move)))
    for mark, look, _ in marks:
        canvas.paint(mark, look)
        scene.keep_clear.append(mark)
    return [Label(words, mark) for mark, _, words in marks]


def _shade_spots(scene: Scene, spots: Points, step: float, order: Ints, shades: Iterable[tuple[Bools, Style]]) -> None:
    """Paints the squares of each shade's spots. Of the spots in one square, only the first in this order counts."""
    grid, row, column = Lattice.holding(spots, step)
    shown = order[np.unique((row * grid.columns + column)[order], return_index=True)[1]]
    for chosen, style in shades:
        squares = np.zeros((grid.rows, grid.columns), bool)
        squares[row[shown], column[shown]] = chosen[shown]
        scene.canvas.paint(merge_squares(grid, squares), style)


def _outline_low_terrain(scene: Scene) -> None:
    """Outlines the low terrain again, so that it can be seen what a shading is on."""
    for piece in scene.pieces:
        if not is_endless(piece) and not looks.is_open_ground(piece):
            scene.canvas.paint(piece.shape, replace(looks.of_piece(piece), meaning=None, fill=None, texture=None))


def _paint_set_down(scene: Scene, model: Model, style: Style = looks.ARRIVAL) -> BaseGeometry:
    """Paints a model where it would be set down. Returns its outline, for a label."""
    scene.canvas.paint(model.footprint, style)
    scene.keep_clear.append(drawn := outline(model.footprint))
    return drawn


def _paint_line_of_attack(scene: Scene, line: tuple[Point, Point] | None) -> None:
    if line:
        scene.canvas.paint_line(*line, looks.ATTACK_LINE)
        scene.rather_clear.append(shapely.LineString(line))


def _start_page(
    verdict: str, scene: Scene, leading: Iterable[str], labels: Sequence[Label], labelled: Collection[str] = ()
) -> Page:
    """Returns a page with the scene and its names: first the `leading`, in bold. The `labelled` have their labels."""
    first = {name: make_label(scene.table.thing(name), bold=True) for name in leading}
    rest = [it for it in scene.worth_naming if it.id not in first and it.id not in labelled]
    page = Page(verdict)
    page.add_key(scene.add_to(page, [*first.values(), *labels], rest))
    return page


# The picture of a route, or of what bars the way.


def draw_route(journey: Journey, backdrop: Backdrop | None = None) -> str:
    table, model, told = journey.table, journey.model, explain_route(journey)
    scene = Scene(table, fit_window(_frame_route(journey), (210, 420), margin=48), backdrop, [model, journey.thing])
    scene.paint_everything()
    if journey.ends:
        _paint_set_down(scene, journey.ends, looks.ARRIVAL if journey.way else looks.NO_ARRIVAL)
    if isinstance(journey.thing, Model) or not journey.ends:
        scene.rather_clear.append(paint_target(scene.canvas, _get_target(journey)))
    labels = _paint_way(scene, journey.way, journey.move, journey.route.moves or 0) if journey.way else []
    labels += _paint_obstacle(scene, journey.no_way) if journey.no_way else []
    if objective := journey.objective:
        scene.canvas.paint(mark := scene.make_mark(objective), looks.OBJECTIVE)  # again, as the route ends on it
        labels.insert(0, Label(name_objective(objective), mark, bold=True))
    leading = [model.id, *([journey.thing.id] if journey.thing else []), *_list_obstacles(journey.no_way)]
    page = _start_page(told.verdict, scene, leading, labels)
    page.add_caption(told.steps, looks.MOVING)
    return page.to_svg()


def _get_target(journey: Journey) -> Target:
    table, objective = journey.table, journey.objective
    return table.point(*objective.at) if objective else table.target(journey.model, journey.to)


def _list_obstacles(no_way: NoWay | None) -> list[str]:
    if no_way is None or no_way.kind == "out_of_action":
        return []
    return [*no_way.names, *([no_way.fault.other] if no_way.fault and no_way.fault.other else [])]


def _frame_route(journey: Journey) -> Box:
    """Returns what the picture must take in."""
    table, no_way = journey.table, journey.no_way
    end = journey.ends or _get_target(journey)
    shapes = [journey.model.shape, end.shape, *_list_ground_covered(journey.way)]
    if no_way and no_way.kind in ("doors", "foes"):
        shapes += [table.thing(name).shape for name in no_way.names]
    return extent(shapes + [Disc(at) for at in (no_way and no_way.ends) or ()])


def _paint_obstacle(scene: Scene, no_way: NoWay) -> list[Label]:
    if no_way.ends is None:
        outline_all(scene.canvas, scene.table, _list_obstacles(no_way), looks.IN_THE_WAY)
        return []
    scene.canvas.paint_line(*no_way.ends, looks.NARROW_GAP, halo=looks.NARROW_GAP.weight + 2)
    scene.keep_clear.append(gap := shapely.LineString(no_way.ends).buffer(scene.canvas.inches(2)))
    return [Label(f"{inches(no_way.too_narrow_by)} too narrow", gap, bold=True, pointed=True)]


# The picture of where a model can move to make an attack: its ground, shaded by the odds, and the two spots.

_NO_ATTACK = Style("Can get there, but not attack", SKY, opacity=0.4)
# The best chance first.
_CHANCES = (
    Style(fill=YELLOW, opacity=0.8),
    Style(fill="#fbb257", texture=Texture("dots", "#7a4a00", 7, 1.6), opacity=0.8),
    Style(fill="#c777b5", texture=Texture("level", PURPLE, 4, 0.8), opacity=0.8),
)
_ALOFT = Style("Above the table", texture=Texture("rising", INK, 5, 0.5))


def draw_vantage(search: VantageSearch, backdrop: Backdrop | None = None) -> str:
    table, model, told = search.table, search.model, explain_vantage(search)
    nearest, best = search.vantage.nearest, search.vantage.best
    named = {"nearest and best": best} if nearest == best else {"nearest": nearest, "best": best}
    spots = {name: spot for name, spot in named.items() if spot}
    in_view: list[Shape] = [model.shape, search.target.shape, *(search.place_mover(it).shape for it in spots.values())]
    if len(ground := search.reachable):
        in_view += [Disc((ground.real.min(), ground.imag.min())), Disc((ground.real.max(), ground.imag.max()))]
    scene = Scene(table, fit_window(extent(in_view), (210, 460), margin=30), backdrop, [model, search.target.model])
    scene.paint_below_shading()
    shades = _shade_chances(scene, search) if len(ground) else []
    scene.paint_above_shading()
    scene.rather_clear.append(paint_target(scene.canvas, search.target))
    labels = []
    for name, spot in spots.items():
        _paint_line_of_attack(scene, search.find_sight_line(spot))
        there = _paint_set_down(scene, search.place_mover(spot))
        labels.append(Label(f"{name}, {percent(spot.chance)}", there, bold=True))
        labels += _paint_way(scene, search.find_way(spot))
    target = search.target.model or search.target.piece
    page = _start_page(told.verdict, scene, [model.id, *([target.id] if target else [])], labels)
    page.add_caption(told.steps, [*shades, *looks.MOVING])
    if shades:
        floors = " Where there are several floors, it shows the best." if table.has_heights else ""
        page.add_note(f"Each square of {inches(search.spacing)} has the ruling for a model at its centre.{floors}")
        page.add_note("Spots in contact with the target or with cover are tried too, and are not shaded.")
    return page.to_svg()


def _shade_chances(scene: Scene, search: VantageSearch) -> list[Style]:
    """Shades the ground by the chance to hit. Returns the styles, in the legend's order."""
    chances, shades = search.chances, []
    each = np.unique(chances[~np.isnan(chances)])[::-1].tolist()
    for chance, style in zip(each, _CHANCES, strict=False):
        is_the_rest = style is _CHANCES[-1] and chance != each[-1]
        meaning = f"Can attack, {percent(chance)}{' or less' if is_the_rest else ''} to hit"
        shades.append((chances <= chance if is_the_rest else chances == chance, replace(style, meaning=meaning)))
    shades += [(np.isnan(chances), _NO_ATTACK), (~np.isnan(chances) & (search.reachable_feet > 0), _ALOFT)]
    # Of the spots in one square, that with the best chance and then the lowest is shown.
    order = np.lexsort((search.reachable_feet, -np.nan_to_num(chances, nan=-1)))
    _shade_spots(scene, search.reachable, search.spacing, order, shades)
    _outline_low_terrain(scene)
    return [style for _, style in shades]


# The picture of who can attack a model: each foe's spot, its way there, and its line.


def draw_threats(search: ThreatSearch, backdrop: Backdrop | None = None) -> str:
    table, threats, told = search.table, search.threats.threats, explain_threats(search)
    attacks = [(search.get_search(threat), search.get_spot(threat)) for threat in threats]
    in_view: list[Shape] = [search.model.shape]
    for own, spot in attacks:
        in_view += [own.model.shape, own.place_mover(spot).shape, *_list_ground_covered(own.find_way(spot))]
    area = extent(in_view) if threats else table.extent()
    scene = Scene(table, fit_window(area, (210, 460), margin=48 if threats else 5), backdrop)
    scene.paint_everything()
    labels, climbs = [], []
    for threat, (own, spot) in zip(threats, attacks, strict=True):
        foe, there, way = own.model, own.place_mover(spot), own.find_way(spot)
        _paint_line_of_attack(scene, own.find_sight_line(spot))
        if way.points[1:]:
            _paint_set_down(scene, there)
            climbs += _paint_way(scene, way)
        labels.append(Label(f"{label_with_height(foe)}: {percent(threat.chance)}", outline(foe.footprint), bold=True))
    scene.rather_clear.append(paint_target(scene.canvas, Target.of(search.model)))
    foes = [it.from_ for it in threats]
    page = _start_page(told.verdict, scene, [search.model.id], [*labels, *climbs], labelled=foes)
    brief = [replace(it, details=()) for it in told.steps[: len(threats)]]  # the drawing shows where each spot is
    page.add_caption([*brief, *told.steps[len(threats) :]], looks.MOVING)
    return page.to_svg()


# The picture of a review: the exposed spots shaded, each side's longest firing lane, and its routes.

_EXPOSED = Style("Exposed spots", YELLOW, Texture("dots", RED, 7, 1.1), 0.8)
_LANE_ALOFT = Style("Exposed only above the table", YELLOW, Texture("rising", INK, 5, 0.6), 0.5)
_LANE = Style("Longest firing lane", stroke=RED, weight=1.5, sample="line")
_WATCHER = Style("Where a lane starts", RED, stroke=PAPER, sample="dot")
_SEEN = Style("Where a lane ends", stroke=RED, weight=1.3, sample="disc")
_MOST_MEASURED = 8  # routes; with more, the caption alone has their lengths


def draw_review(reviewing: Reviewing, backdrop: Backdrop | None = None) -> str:
    table, told, words = reviewing.table, explain_review(reviewing), ReviewWords(reviewing)
    scene = Scene(table, fit_window(table.extent()), backdrop)
    scene.paint_below_shading()
    for side in words.sides:
        # Of a square's spots on several floors, the lowest that is exposed is shown.
        exposed, feet = reviewing.exposed[side], reviewing.feet[side]
        shades = [(exposed & (feet <= 0), _EXPOSED), (exposed & (feet > 0), _LANE_ALOFT)]
        _shade_spots(scene, reviewing.spots[side], reviewing.step, np.lexsort((feet, ~exposed)), shades)
    _outline_low_terrain(scene)
    scene.paint_above_shading()
    lanes = [label for side in words.sides for label in _paint_lane(scene, reviewing, side)]
    routes = [label for side in words.sides for label in _paint_routes(scene, reviewing, side, words)]
    scene.paint_places()  # again, since the routes end on the objectives
    page = _start_page(told.verdict, scene, [], [*lanes, *routes])
    page.add_caption(told.steps, [_EXPOSED, _LANE_ALOFT, _LANE, _WATCHER, _SEEN, *looks.MOVING])
    return page.to_svg()


def _paint_routes(scene: Scene, reviewing: Reviewing, side: str, words: ReviewWords) -> list[Label]:
    zone = looks.of_zone(scene.table, next(it for it in scene.table.zones.values() if it.side == side))
    style = replace(looks.ROUTE, meaning=f"Route: {side}", stroke=zone.stroke, weight=1.6, dashes=zone.dashes)
    is_measured, labels = len(words.sides) * len(scene.table.objectives) <= _MOST_MEASURED, []
    for way in filter(None, reviewing.ways[side].values()):
        climbs = _paint_way(scene, way, style=style)
        if is_measured and way.points[1:]:
            middle = shapely.LineString([point[:2] for point in way.points]).interpolate(0.35, normalized=True)
            labels += [Label(words.length(way.cost), middle.buffer(scene.canvas.inches(1))), *climbs]
    return labels


def _paint_lane(scene: Scene, reviewing: Reviewing, side: str) -> list[Label]:
    """Paints the longest firing lane along the ruling's sight line, since one between the spots may cross a wall."""
    lane, line = reviewing.review.sides[side].lane, reviewing.find_lane_line(side)
    if lane is None or line is None:
        return []
    scene.canvas.paint_line(*line, _LANE, halo=_LANE.weight + 1.6)
    scene.canvas.paint_dot(line[0], _WATCHER, 2.6)
    scene.rather_clear.append(shapely.LineString(line))
    seen = _paint_set_down(scene, place_standard_model(scene.table, complex(*lane.to[:2]), lane.to[2]), _SEEN)
    return [Label(f"firing lane, {inches(lane.distance)}", seen, bold=True, badge=(PAPER, RED))]
