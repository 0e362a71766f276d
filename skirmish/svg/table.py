"""The table as it stands, by itself or with its file's mistakes marked."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.errors import SkirmishError, format_length
from skirmish.geometry.drawing import outline
from skirmish.geometry.shapes import Box, Disc, Point, Shape, gap, step
from skirmish.svg import looks
from skirmish.svg.canvas import Canvas, Window, diamond, list_ruler_marks, measure_ruler, square, triangle
from skirmish.svg.elements import AMBER, GREY, INK, PAPER, PURPLE, RED, Style
from skirmish.svg.page import INNER, MARGIN, Label, Lettering, Page, place_labels
from skirmish.tabletop.model import SKY, Model, Objective, Piece, Thing
from skirmish.tabletop.position import Table
from skirmish.text.figures import counted
from skirmish.text.measurement import label_with_height

Backdrop = Path | bytes  # the scenario's folder, where its background is; or the picture itself

SMALLEST_VIEW = 6.0  # inches across
_MOST_NAMED = 100  # with more models or pieces in view, as on an imported map, their names would bury it
_MAGNIFIED = 200  # pixels across; so close a view is of a model's edge, and its name goes on it
_SPECK = 3  # pixels across; too small to show which way it faces
_SHEER = 0.025  # inches thick; such walls are traced over a map by the dozen, and named only where they matter
_OBJECTIVE = 4.5  # pixels from its middle to a corner
_STAIRS = 0.35  # inches from their middle to a side
_THIN = 0.6  # inches thick; too narrow to write on
_THINNEST_OPENING = 4  # pixels; any thinner, and a door could not be told from its wall


def fit_window(area: Box, heights: tuple[float, float] = (90, 560), margin: float = 5) -> Window:
    """Returns a window on the area that fills the page's width beside the ruler."""
    west, south, east, north = area
    wider, taller = max(0, SMALLEST_VIEW - (east - west)) / 2, max(0, 1 - (north - south)) / 2
    area = (west - wider, south - taller, east + wider, north + taller)
    width = INNER - measure_ruler(Window.fit(area, INNER, heights, margin))
    return Window.fit(area, width, heights, margin)


def list_places(table: Table) -> list[Shape]:
    """Returns the table's zones and objectives, for a picture that must take them all in."""
    return [*(zone.shape for zone in table.zones.values()), *(Disc(it.at) for it in table.objectives.values())]


class Scene:
    """Paints what is in the window, and gathers what labels must not cover, or had better not.

    With no `backdrop` the board's background is not drawn. Any of the `parties` to a question that is out of action has
    left the table, but is shown, since the question is about where it was.
    """

    def __init__(
        self, table: Table, window: Window, backdrop: Backdrop | None = None, parties: Sequence[Thing | None] = ()
    ) -> None:
        self.table, self.canvas, self._backdrop = table, Canvas(window), backdrop
        self.ground = shapely.box(0, 0, table.board.width, table.board.depth) if table.board else window.box
        self.keep_clear: list[BaseGeometry] = []
        self.rather_clear: list[BaseGeometry] = []
        self.pieces = [it for it in looks.list_seen_from_above(table) if window.shows(it.shape)]
        self.models = [it for it in table.in_play if window.shows(it.footprint)]
        self.models += [it for it in parties if isinstance(it, Model) and it.out_of_action]
        self.zones = [it for it in table.zones.values() if window.shows(it.shape)]
        self.objectives = [it for it in table.objectives.values() if window.shows(Disc(it.at))]
        self._notes: list[str] = []
        self._sides = looks.of_sides(table)

    def paint_everything(self) -> None:
        self.paint_below_shading()
        self.paint_above_shading()

    def paint_below_shading(self, *, plain: bool = False) -> None:
        """Paints the ground, and the terrain that models stand on."""
        self.paint_ground(plain=plain)
        for piece in filterfalse(is_endless, self.pieces):
            self.paint_piece(piece, looks.of_piece(piece))

    def paint_above_shading(self) -> None:
        """Paints the terrain that has no top, the places and the models."""
        for piece in filter(is_endless, self.pieces):
            self.paint_piece(piece, looks.of_piece(piece))
        self.paint_places()
        self.paint_models()

    def paint_ground(self, *, plain: bool = False) -> None:
        """Paints the board and the tint of its zones, and unless it is to be `plain`, its picture and a grid."""
        window = self.canvas.window
        self.canvas.paint(window.box, looks.OFF_BOARD)
        self.canvas.paint(self.ground, looks.BOARD)
        if not plain:
            self._paint_background()
            (xs, ys), (west, south, east, north) = list_ruler_marks(window), window.bounds()
            lines = [[(x, south), (x, north)] for x in xs] + [[(west, y), (east, y)] for y in ys]
            self.canvas.paint(shapely.MultiLineString(lines).intersection(self.ground), looks.GRID)
        for zone in self.zones:
            self.canvas.paint(zone.shape, replace(looks.of_zone(self.table, zone), meaning=None, stroke=None))
        if self.table.board:
            self.canvas.paint(self.ground, looks.BOARD_EDGE)

    def _paint_background(self) -> None:
        """Paints the board's picture, or notes why not: a lost photograph is no reason to go without the rest."""
        if (board := self.table.board) and board.background is not None and self._backdrop:
            from skirmish.svg.bitmaps import draw_background, read_background  # Pillow is slow to import

            try:
                picture = read_background(board.background, self._backdrop)
                self.canvas.elements.append(draw_background(board, picture, self.canvas.window))
            except SkirmishError as error:
                self._notes.append(f"Note: {error}.")

    def paint_places(self) -> None:
        """Paints the edges of the zones, and the objectives."""
        for zone in self.zones:
            style = looks.of_zone(self.table, zone)
            self.canvas.paint(zone.shape, replace(style, meaning=None, fill=None))
            self.canvas.styles[style] = None  # the legend shows the tint and the edge as one
        for objective in self.objectives:
            self.canvas.paint(mark := self.make_mark(objective), looks.OBJECTIVE)
            self.keep_clear.append(mark)

    def make_mark(self, objective: Objective) -> BaseGeometry:
        return diamond(objective.at, self.canvas.inches(_OBJECTIVE))

    def paint_piece(self, piece: Piece, style: Style) -> None:
        wider = max(0.0, self.canvas.inches(_THINNEST_OPENING) - _SHEER) / 2
        is_widened = piece.part_of and _is_sheer(piece)
        self.canvas.paint(piece.shape.core.buffer(wider, join_style="mitre") if is_widened else piece.shape, style)
        if piece.stairs:
            self.canvas.paint(mark := square(piece.stairs, max(_STAIRS, self.canvas.inches(3))), looks.STAIRS)
            self.rather_clear.append(mark)
        if piece.part_of:
            self.keep_clear.append(piece.shape.core)
        elif not looks.is_open_ground(piece):
            self.rather_clear.append(outline(piece.shape).boundary)
            if is_endless(piece) or is_thin(piece):
                # Each mention counts, and a label over a wall would look like a gap in it.
                self.rather_clear += [outline(piece.shape)] * 2

    def paint_models(self) -> None:
        for model in sorted(self.models, key=lambda model: model.feet):
            self._paint_model(model)

    def _paint_model(self, model: Model) -> None:
        if model.body != model.footprint:
            self.canvas.paint(model.footprint, looks.BASE)
        self.canvas.paint(model.body, self._sides[model.side])
        if self.table.is_under_a_floor(model):
            self.canvas.paint(self.canvas.make_ring(model.footprint, self.canvas.inches(2)), looks.UNDER_A_FLOOR)
        if model.footprint.area > self.canvas.inches(_MAGNIFIED) ** 2:
            self.keep_clear.append(outline(model.footprint).boundary)
            return
        if model.is_lying:
            across = math.radians(model.facing or 0) + math.pi / 2
            ends = (step(model.at, it, model.footprint.rim_distance(it)) for it in (across, across + math.pi))
            self.canvas.paint(shapely.LineString(list(ends)), looks.LYING, halo=looks.LYING.weight + 1.5)
        if model.facing is not None and model.footprint.area > self.canvas.inches(_SPECK) ** 2:
            self._paint_facing(model, math.radians(model.facing))
        self.keep_clear.append(outline(model.footprint))

    def _paint_facing(self, model: Model, angle: float) -> None:
        """Paints an arrowhead that stays inside the footprint, so that no base looks larger than it is."""
        ahead = model.footprint.rim_distance(angle)
        length = min(0.8 * ahead, 1.2 * model.footprint.rim_distance(angle + math.pi / 2), self.canvas.inches(9))
        tip = step(model.at, angle, ahead - min(0.1 * ahead, self.canvas.inches(3)))
        heels = [step(tip, angle + math.pi + turn, length * 1.15) for turn in (-0.55, 0.55)]
        thin = length < self.canvas.inches(4)
        self.canvas.paint(shapely.Polygon([tip, *heels]), replace(looks.FACING, weight=0.4) if thin else looks.FACING)

    def place_labels(self, first: Sequence[Label], rest: Sequence[Thing] | None, keyed: bool = True) -> Lettering:
        """Returns the `first` labels as placed, and names for the `rest`, by default all that is `worth_naming`.

        Objectives and zones are named too, unless one of the `first` is about them.
        """
        rest = self.worth_naming if rest is None else rest
        pieces = sum(isinstance(thing, Piece) for thing in self.worth_naming)
        named = [thing for thing in rest if (len(self.models) if isinstance(thing, Model) else pieces) <= _MOST_NAMED]
        places = [Label(name_objective(it), self.make_mark(it), badge=(PAPER, PURPLE)) for it in self.objectives]
        places += [Label(zone.id, outline(zone.shape), underlay=True, badge=(PAPER, GREY)) for zone in self.zones]
        places = [it for it in places if not any(it.thing.equals(other.thing) for other in first)]
        names = [*first, *places, *map(make_label, named)]
        things = [outline(thing.shape) for thing in self.worth_naming]
        lettering = place_labels(self.canvas.window, names, self.keep_clear, self.rather_clear, keyed, things)
        lettering.left_out += len(rest) - len(named)
        return lettering

    @property
    def things(self) -> list[Thing]:
        """The models and pieces, in the order of their claim to a label."""
        return [*self.models, *reversed(self.pieces)]

    @property
    def worth_naming(self) -> list[Thing]:
        """All but sheer walls, and the floors and windows of a building with storeys."""
        houses = {it.id for it in self.pieces if it.storeys}
        parts = {it.id for it in self.pieces if it.entry in houses and it.kind in ("floor", "window")}
        things = [it for it in self.things if it.id not in parts]
        return [it for it in things if isinstance(it, Model) or it.part_of or not _is_sheer(it)]

    def add_to(self, page: Page, first: Sequence[Label] = (), rest: Sequence[Thing] | None = None) -> Lettering:
        """Puts it on the page, labelled as by `place_labels`. Returns the lettering, for its key."""
        page.y += 5
        page.show_with_rulers(self.canvas, lettering := self.place_labels(first, rest))
        for note in self._notes:
            page.add_note(note)
        return lettering


def make_label(thing: Thing, bold: bool = False) -> Label:
    if isinstance(thing, Model):
        return Label(label_with_height(thing), outline(thing.footprint), bold)
    words = label_with_height(thing, in_full=bold)
    return Label(words, outline(thing.shape), bold, italic=True, pointed=thing.part_of is not None)


def name_objective(objective: Objective) -> str:
    return f"{objective.id}, {format_length(objective.feet)} up" if objective.feet else objective.id


def is_endless(piece: Piece) -> bool:
    """Returns whether it blocks, and has no top for a model to stand on."""
    return piece.is_solid and piece.top >= SKY


def is_thin(piece: Piece) -> bool:
    """Returns whether it blocks, and is too narrow to write on."""
    return piece.is_solid and 2 * piece.shape.area < _THIN * outline(piece.shape).length


def _is_sheer(piece: Piece) -> bool:
    """Returns whether it has next to no thickness."""
    return 2 * piece.shape.area < _SHEER * piece.shape.core.length


def draw_table(table: Table, folder: Path | None = None) -> str:
    page = Page(table.name or "The table")
    board = f'A board of {table.board.width:g}" × {table.board.depth:g}"' if table.board else "A table with no edge"
    pieces = counted(sum(piece.entry == piece.id for piece in table.terrain.values()), "piece")
    page.say(f"{board}, with {counted(len(table.in_play), 'model')} and {pieces} of terrain.")
    scene = Scene(table, fit_window(table.extent(list_places(table))), folder)
    scene.paint_everything()
    page.add_key(scene.add_to(page))
    page.add_legend()
    if gone := [model.id for model in table.models.values() if model.out_of_action]:
        page.add_note(f"Out of action, and off the table: {', '.join(gone)}.")
    return page.to_svg()


# A file's mistakes, numbered on the table and listed below it.

Mark = tuple[Point, str, str]  # where, level, message

MOST_MARKS = 50
_UNCROWDED = 30  # models and pieces
_NEAR = 1.5  # inches
_ERROR = Style("Error", stroke=RED, weight=2.6, sample="disc")
_WARNING = Style("Warning", AMBER, opacity=0.35, stroke="#8a5a00", weight=1.8, sample="triangle")


def draw_mistakes(table: Table, marks: Sequence[Mark], folder: Path | None = None) -> str:
    errors = sum(level == "error" for _, level, _ in marks)
    page = Page(table.name or "The table")
    found = f"{counted(errors, 'error')} and {counted(len(marks) - errors, 'warning')}"
    page.say(f"Marked on the table: {found}." if marks else "There are no mistakes to mark on the table.")
    shown = marks[:MOST_MARKS]
    spots = [Disc(where) for where, _, _ in shown]
    scene = Scene(table, fit_window(table.extent([*list_places(table), *spots]), margin=14), folder)
    scene.paint_everything()
    numbers = [_paint_mistake(scene, count, mark) for count, mark in enumerate(shown, 1)]
    named = scene.things
    if len(named) > _UNCROWDED and shown:  # on a crowded table, only what is near a mistake is named
        named = [thing for thing in named if any(gap(thing.shape, spot) < _NEAR for spot in spots)]
    lettering = scene.add_to(page, numbers, named)
    for count, (_, level, message) in enumerate(shown, 1):
        page.add_item(f"{count}. {level.capitalize()}: {message}", _ERROR if level == "error" else _WARNING)
    if rest := len(marks) - len(shown):
        page.add_note(f"There are {rest:,} more, which validate lists.")
    page.y += MARGIN
    page.add_key(lettering)
    page.add_legend([_ERROR, _WARNING])
    return page.to_svg()


def _paint_mistake(scene: Scene, count: int, mark: Mark) -> Label:
    """Paints an outline that leaves the mistake itself in view, and returns the label of its number."""
    (where, level, _), canvas = mark, scene.canvas
    is_error = level == "error"
    shape = outline(Disc(where, canvas.inches(8))) if is_error else triangle(where, canvas.inches(10))
    canvas.paint(shape, _ERROR if is_error else _WARNING, halo=5)
    scene.keep_clear.append(shape)
    return Label(str(count), shape, bold=True, badge=(RED, PAPER) if is_error else (AMBER, INK))
