"""The picture of a review: the exposed spots shaded, each side's longest firing lane, and its routes."""

from dataclasses import replace

import numpy as np
import shapely

from skirmish.analysis.review import Reviewing
from skirmish.analysis.standard import standard_at
from skirmish.analysis.survey import Lattice
from skirmish.geometry.shapes import Disc
from skirmish.views.pictures.canvas import Canvas
from skirmish.views.pictures.labels import Label
from skirmish.views.pictures.page import Page
from skirmish.views.pictures.styles import INK, PAPER, RED, YELLOW, Style, Texture
from skirmish.views.pictures.table import looks, ways
from skirmish.views.pictures.table.background import Backdrop
from skirmish.views.pictures.table.scene import Scene, window_on
from skirmish.views.pictures.table.surveys import merged_squares
from skirmish.views.words.figures import inches
from skirmish.views.words.review import ReviewWords, explain_review

_EXPOSED = Style("Exposed spots", YELLOW, Texture("dots", RED, 7, 1.1), 0.8)
_ALOFT = Style("Exposed only above the table", YELLOW, Texture("rising", INK, 5, 0.6), 0.5)
_LANE = Style("Longest firing lane", stroke=RED, weight=1.5, sample="line")
_WATCHER = Style("Where a lane starts", RED, stroke=PAPER, sample="dot")
_SEEN = Style("Where a lane ends", stroke=RED, weight=1.3, sample="disc")
_MOST_MEASURED = 8  # routes; with more, the caption alone has their lengths


def review_picture(reviewing: Reviewing, backdrop: Backdrop | None = None) -> str:
    table, told, words = reviewing.table, explain_review(reviewing), ReviewWords(reviewing)
    scene = Scene(table, Canvas(window_on(table.extent())), backdrop)
    scene.ground()
    scene.low_terrain()
    for side in words.sides:
        _paint_exposure(scene, reviewing, side)
    ways.paint_outlines(scene)
    scene.blocking_terrain()
    lanes = [label for side in words.sides for label in _paint_lane(scene, reviewing, side)]
    routes = [label for side in words.sides for label in _paint_routes(scene, reviewing, side, words)]
    scene.places()  # again, since the routes end on the objectives
    page = Page(told.verdict)
    ways.put_on(page, scene, [], [*lanes, *routes])
    ways.caption(page, told.steps, [_EXPOSED, _ALOFT, _LANE, _WATCHER, _SEEN])
    return page.finished()


def _paint_exposure(scene: Scene, reviewing: Reviewing, side: str) -> None:
    """A square may hold a spot on each of several floors, and one that is exposed on the table outranks the rest."""
    grid, row, column = Lattice.holding(reviewing.spots[side], reviewing.step)
    exposed, low, high = reviewing.exposed[side], *np.zeros((2, grid.rows, grid.columns), bool)
    for squares, chosen in ((low, exposed & (reviewing.feet[side] <= 0)), (high, exposed)):
        squares[row[chosen], column[chosen]] = True
    for squares, style in ((low, _EXPOSED), (high & ~low, _ALOFT)):
        if squares.any():
            scene.canvas.paint(merged_squares(grid, squares), style)


def _paint_routes(scene: Scene, reviewing: Reviewing, side: str, words: ReviewWords) -> list[Label]:
    zone = looks.of_zone(scene.table, next(it for it in scene.table.zones.values() if it.side == side))
    style = replace(looks.ROUTE, meaning=f"Route: {side}", stroke=zone.stroke, weight=1.6, dashes=zone.dashes)
    is_measured, labels = len(words.sides) * len(scene.table.objectives) <= _MOST_MEASURED, []
    for way in filter(None, reviewing.ways[side].values()):
        climbs = ways.paint_way(scene, way, style=style)
        if is_measured and way.points[1:]:
            middle = shapely.LineString([point[:2] for point in way.points]).interpolate(0.35, normalized=True)
            labels += [Label(words.length(way.length), middle.buffer(scene.canvas.inches(1))), *climbs]
    return labels


def _paint_lane(scene: Scene, reviewing: Reviewing, side: str) -> list[Label]:
    """Along the ruling's own sight line, since one between the two spots may run through a wall."""
    lane, line = reviewing.review.sides[side].lane, reviewing.lane_line(side)
    if lane is None or line is None:
        return []
    scene.canvas.line(*line, replace(looks.HALO, weight=_LANE.weight + 1.6))
    scene.canvas.line(*line, _LANE)
    scene.canvas.paint(Disc(line[0], scene.canvas.inches(2.6)), _WATCHER)
    scene.rather_clear.append(shapely.LineString(line))
    seen = ways.paint_set_down(scene, standard_at(scene.table, complex(*lane.to[:2]), lane.to[2]), _SEEN)
    return [Label(f"firing lane, {inches(lane.distance)}", seen, bold=True, badge=(PAPER, RED))]
