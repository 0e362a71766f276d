"""The picture of where a model can move to make an attack: its ground, shaded by the odds, and the two spots."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from skirmish.analysis.survey import Lattice
from skirmish.analysis.vantage import FiringSpot, VantageSearch
from skirmish.geometry.arrays import Bools
from skirmish.geometry.shapes import Disc, Shape, extent
from skirmish.views.pictures.canvas import Canvas
from skirmish.views.pictures.labels import Label
from skirmish.views.pictures.page import Page
from skirmish.views.pictures.styles import INK, PURPLE, SKY, YELLOW, Style, Texture
from skirmish.views.pictures.table import ways
from skirmish.views.pictures.table.background import Backdrop
from skirmish.views.pictures.table.overlay import paint_target
from skirmish.views.pictures.table.scene import Scene, window_on
from skirmish.views.pictures.table.surveys import merged_squares
from skirmish.views.words.figures import inches, percent
from skirmish.views.words.vantage import explain_vantage

_NO_ATTACK = Style("Can get there, but not attack", SKY, opacity=0.4)
# The best chance first.
_CHANCES = (
    Style(fill=YELLOW, opacity=0.8),
    Style(fill="#fbb257", texture=Texture("dots", "#7a4a00", 7, 1.6), opacity=0.8),
    Style(fill="#c777b5", texture=Texture("level", PURPLE, 4, 0.8), opacity=0.8),
)
_ALOFT = Style("Above the table", texture=Texture("rising", INK, 5, 0.5))


def vantage_picture(search: VantageSearch, backdrop: Backdrop | None = None) -> str:
    table, model, told = search.table, search.model, explain_vantage(search)
    scene = Scene(table, Canvas(window_on(extent(_action(search)), heights=(210, 460), margin=30)), backdrop)
    scene.ground()
    scene.low_terrain()
    shades = _paint_shading(scene, search) if len(search.reachable) else []
    scene.blocking_terrain()
    ways.paint_models(scene, model, search.target.model)
    scene.rather_clear.append(paint_target(scene.canvas, search.target))
    labels = [label for name, spot in _spots(search).items() for label in _paint_spot(scene, search, name, spot)]
    page = Page(told.verdict)
    target = search.target.model or search.target.piece
    ways.put_on(page, scene, [model.id, *([target.id] if target else [])], labels)
    ways.caption(page, told.steps, shades)
    if shades:
        floors = " Where there are several floors, it shows the best." * table.has_heights
        page.note(f"Each square of {inches(search.spacing)} has the ruling for a model at its centre.{floors}")
        page.note("Spots in contact with the target or with cover are tried too, and are not shaded.")
    return page.finished()


def _spots(search: VantageSearch) -> dict[str, FiringSpot]:
    nearest, best = search.vantage.nearest, search.vantage.best
    if nearest is None or best is None:
        return {}
    return {"nearest and best": best} if nearest == best else {"nearest": nearest, "best": best}


def _action(search: VantageSearch) -> list[Shape]:
    """What the picture must take in."""
    shapes: list[Shape] = [search.model.shape, search.target.shape]
    shapes += [search.placed(spot).shape for spot in _spots(search).values()]
    if len(spots := search.reachable):
        shapes += [Disc((spots.real.min(), spots.imag.min())), Disc((spots.real.max(), spots.imag.max()))]
    return shapes


def _paint_spot(scene: Scene, search: VantageSearch, name: str, spot: FiringSpot) -> list[Label]:
    there = search.placed(spot)
    ways.paint_attack(scene, search.find_line(spot))
    drawn = ways.paint_set_down(scene, there)
    climbs = ways.paint_way(scene, search.way_to(spot))
    return [Label(f"{name}, {percent(spot.chance)}", drawn, bold=True), *climbs]


def _paint_shading(scene: Scene, search: VantageSearch) -> list[Style]:
    """Returns its styles, in the legend's order."""
    grid, row, column = Lattice.holding(search.reachable, search.spacing)
    # Of the spots in one square, that with the best chance and then the lowest.
    order = np.lexsort((search.reachable_feet, -np.nan_to_num(search.chances, nan=-1)))
    shown = order[np.unique((row * grid.columns + column)[order], return_index=True)[1]]
    styles = []
    for chosen, style in _shades(search):
        squares = np.zeros((grid.rows, grid.columns), bool)
        squares[row[shown], column[shown]] = chosen[shown]
        scene.canvas.paint(merged_squares(grid, squares), style)
        styles.append(style)
    ways.paint_outlines(scene)
    return styles


def _shades(search: VantageSearch) -> Iterator[tuple[Bools, Style]]:
    chances = search.chances
    each = np.unique(chances[~np.isnan(chances)])[::-1].tolist()
    for chance, style in zip(each, _CHANCES, strict=False):
        is_the_rest = style is _CHANCES[-1] and chance != each[-1]
        meaning = f"Can attack, {percent(chance)}{' or less' * is_the_rest} to hit"
        yield chances <= chance if is_the_rest else chances == chance, replace(style, meaning=meaning)
    yield np.isnan(chances), _NO_ATTACK
    yield ~np.isnan(chances) & (search.reachable_feet > 0), _ALOFT
