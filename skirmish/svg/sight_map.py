"""Maps of the whole table: where one model can see and shoot, and how exposed each spot is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.analysis.sight_map import NO_ROOM_TO_STAND, Exposure, FieldOfFire, Lattice, Prospect, find_storey
from skirmish.geometry.arrays import Bools, Floats, Ints
from skirmish.geometry.shapes import Box
from skirmish.svg import looks
from skirmish.svg.canvas import Canvas, square, triangle
from skirmish.svg.elements import BLUE, GREEN, INK, PAPER, PURPLE, Style, Texture
from skirmish.svg.page import INNER, MARGIN, Page
from skirmish.svg.ruling import paint_limits
from skirmish.svg.table import Scene, fit_window, is_endless, is_thin, make_label
from skirmish.tabletop.model import Model, Piece
from skirmish.tabletop.position import Table
from skirmish.text.figures import counted, inches
from skirmish.text.measurement import storey_heading

_FEW = 16  # models, or pieces, that can be named without hiding the shading
_NO_ROOM = Style("No room to stand", PAPER, Texture("crossed", "#9a9a9a", 4, 0.5))
_PROSPECTS = {
    Prospect.PLAIN_SIGHT: Style("In plain sight", "#fff3a0"),
    Prospect.SOFT_COVER: Style("In soft cover", "#c9efaa", Texture("dots", "#12482f", 7, 2)),
    Prospect.HARD_COVER: Style("In hard cover", PURPLE, Texture("upright", PAPER, 4, 0.9)),
    Prospect.OUT_OF_RANGE: Style("Seen, but out of range", "#d4e9f7", Texture("level", "#4f8db8", 5, 0.6)),
    Prospect.HIDDEN: Style("Hidden", "#adafba", Texture("falling", "#73747f", 6, 0.7)),
    Prospect.OUT_OF_ARC: Style("Out of arc", "#dedcd8", Texture("rising", "#96928a", 10, 0.7)),
    Prospect.NO_ROOM: _NO_ROOM,
}
_CONTACTS = {
    Prospect.PLAIN_SIGHT: Style("Touching, within reach", "#ffd900", stroke=INK, weight=0.6, sample="square"),
    Prospect.SOFT_COVER: Style("Touching soft cover", "#d9ffc2", stroke=GREEN, weight=0.8, sample="triangle"),
    Prospect.HARD_COVER: Style("Touching hard cover", PURPLE, stroke=PAPER, weight=0.5, sample="square"),
}
_UNSEEN = Style("Seen by none", "#eef6fc", Texture("falling", BLUE, 7, 1))
# Darker and darker, with textures so that neighbours stay apart in print.
_HEAT = (
    Style(fill="#fff8cf"),
    Style(fill="#fedf8c", texture=Texture("dots", "#a8771a", 8, 1.1)),
    Style(fill="#fbb257"),
    Style(fill="#ee7c38", texture=Texture("level", "#ffe2b8", 5, 0.7)),
    Style(fill="#b93f28", texture=Texture("dots", PAPER, 7, 1.4)),
)


def get_surveyed_area(table: Table) -> Box:
    """Returns the board; or with no edge, all that the picture shows."""
    return (0, 0, table.board.width, table.board.depth) if table.board else fit_window(table.extent()).bounds()


def draw_field_of_fire(table: Table, field: FieldOfFire, folder: Path | None = None) -> str:
    attacker, attack = field.attacker, field.attack
    page = Page(f"Where {attacker.id} can see" + (f", and reach with {attack.id}" if attack else ""))
    page.say(f"{_name_table(table)}The ruling on a target with a 25 mm base at each spot.")
    for storey, (prospects, contacts) in enumerate(zip(field.prospects, field.contact_prospects, strict=True)):
        shades = [(prospects == prospect, style) for prospect, style in _PROSPECTS.items()]
        if (scene := _shade_scene(table, folder, field.grid, shades, storey)) is None:
            continue
        paint_limits(scene.canvas, attacker, attack, 0 if storey else field.range_on_the_table)
        for prospect, style in _CONTACTS.items():
            if prospect != Prospect.PLAIN_SIGHT or (attack and not attack.range and not attack.template):
                _paint_spots(scene.canvas, field.contacts[contacts == prospect], style)
        if attacker not in scene.models:
            scene.models.append(attacker)
        scene.paint_models()
        if table.conventions.sight_from == "eye":
            scene.canvas.paint_dot(attacker.at, looks.EYE)
        _add_storey(page, scene, storey, len(field.prospects), attacker)
    _finish_page(page, table, field.grid, [*_PROSPECTS.values(), *_CONTACTS.values()])
    page.add_note("The shading is for a base's centre, so it runs half a base past the lines of arc and range.")
    page.add_note("Cover needs contact, which squares would miss, so spots that touch each piece are ruled on too.")
    if attack is None:
        page.add_note(f"{attacker.id} has no attacks, so nothing is out of range.")
    return page.to_svg()


def draw_exposure(table: Table, exposure: Exposure, folder: Path | None = None) -> str:
    whose = "" if exposure.side is None else f": {exposure.side}"
    page = Page(f"How many models see each spot{whose}")
    watchers = counted(len(exposure.watchers), "model")
    page.say(f"{_name_table(table)}Sight of a 25 mm base from {watchers}, at any range and with any facing.")
    seen_by = exposure.seen_by
    bands = [(seen_by == 0, _UNSEEN), *_split_into_bands(seen_by), (seen_by == NO_ROOM_TO_STAND, _NO_ROOM)]
    for storey in range(len(seen_by)):
        if scene := _shade_scene(table, folder, exposure.grid, [(it[storey], style) for it, style in bands], storey):
            scene.paint_models()
            _add_storey(page, scene, storey, len(seen_by))
    _finish_page(page, table, exposure.grid, [style for _, style in bands])
    return page.to_svg()


def _split_into_bands(seen_by: Ints) -> Iterator[tuple[Bools, Style]]:
    """Yields the counts from 1 to the greatest, in bands that are as even as they can be."""
    most = int(seen_by.max())
    count = max(0, min(most, len(_HEAT)))
    edges = [band * most // max(count, 1) for band in range(count + 1)]
    shades = np.linspace(0, len(_HEAT) - 1, count).round().astype(int)
    for (below, top), shade in zip(pairwise(edges), shades, strict=True):
        span = f"{top}" if top == below + 1 else f"{below + 1} to {top}"
        yield (seen_by > below) & (seen_by <= top), replace(_HEAT[shade], meaning=f"Seen by {span}")


def _name_table(table: Table) -> str:
    return f"{table.name.rstrip('.')}. " if table.name else ""


def _shade_scene(
    table: Table, folder: Path | None, grid: Lattice, shades: Sequence[tuple[Bools, Style]], storey: int
) -> Scene | None:
    """Returns a storey shaded, or None for an empty upper one. An upper storey is shown only as far as it goes.

    Terrain that models stand on is only outlined, so that the shading inside it can be read.
    """
    area, strips = table.extent(), grid.list_strips(np.logical_or.reduce([squares for squares, _ in shades]))
    if storey and not len(strips):
        return None
    if storey:
        area = (*(strips[:, :2].min(axis=0) - 1).tolist(), *(strips[:, 2:].max(axis=0) + 1).tolist())
    scene = Scene(table, fit_window(area, (90, 260 if storey else 560)), folder)
    if table.has_heights:
        scene.models = [model for model in scene.models if find_storey(table, model) == storey]
    scene.paint_ground()
    for squares, style in shades:
        see_through = replace(style, opacity=0.7) if table.board and table.board.background else style
        scene.canvas.paint(merge_squares(grid, squares).intersection(scene.ground), see_through)
    for piece in scene.pieces:
        style = looks.of_piece(piece)
        if not (is_endless(piece) or is_thin(piece) or piece.part_of):
            style = replace(style, fill=None, texture=None, weight=style.weight * 1.3)
            style = replace(style, dashes=(1.5, 2.5), weight=2.4) if piece.sight == "obscures" else style
            if not looks.is_open_ground(piece):
                scene.canvas.paint(piece.shape, Style(stroke=PAPER, weight=style.weight + 0.8))  # a halo
        scene.paint_piece(piece, style)
    scene.paint_places()
    return scene


def merge_squares(grid: Lattice, squares: Bools) -> BaseGeometry:
    """Returns the squares as one shape, which makes a far smaller file."""
    return shapely.union_all(shapely.box(*grid.list_strips(squares).T))


def _paint_spots(canvas: Canvas, spots: Floats, style: Style) -> None:
    """Paints a mark on each spot that is apart from the rest, and so not on all where they crowd."""
    size, mark = canvas.inches(2.3), triangle if style.sample == "triangle" else square
    drawn = np.empty((0, 2))
    for spot in spots:
        if not (np.abs(drawn - spot).max(axis=1) < 2.3 * size).any():
            drawn = np.vstack([drawn, spot])
            canvas.paint(mark((spot[0], spot[1]), size * (1.25 if mark is triangle else 0.9)), style)


def _add_storey(page: Page, scene: Scene, storey: int, storeys: int, viewer: Model | None = None) -> None:
    models = [model for model in scene.models if model is not viewer]
    pieces = [it for it in reversed(scene.worth_naming) if isinstance(it, Piece) and not it.part_of]
    if storeys > 1 and len(pieces) <= 4 * _FEW:
        pieces = [it for it in pieces if storey == (find_storey(scene.table, it) if it.kind == "floor" else 0)]
    named: list[Model | Piece] = [*(models if len(models) <= _FEW else ()), *(pieces if len(pieces) <= _FEW else ())]
    if storeys > 1:
        page.y += 4
        page.add_heading(storey_heading(storey), MARGIN, INNER)
        page.y += 12
    page.add_key(scene.add_to(page, [make_label(viewer, bold=True)] if viewer else [], named))


def _finish_page(page: Page, table: Table, grid: Lattice, order: Sequence[Style]) -> None:
    page.add_legend(order)
    eye, whole = ("the centre of a model's top", "a model") if table.has_heights else ("the centre of a base", "a base")
    start = eye if table.conventions.sight_from == "eye" else f"any point of {whole}"
    spots = f"Each spot is the centre of a square of {inches(grid.spacing)}, ruled on exactly, with sight from {start}."
    page.add_note(f"{spots} Between spots the ruling may differ.")
