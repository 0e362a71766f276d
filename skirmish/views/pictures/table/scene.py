"""The table as it stands, in the layers that every picture of it is built from."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.overlaps import bounds
from skirmish.geometry.shapes import Disc, Shape, step
from skirmish.table.position import Table
from skirmish.table.things import Model, Piece
from skirmish.views.pictures import labels, rulers
from skirmish.views.pictures.canvas import Bounds, Canvas, Window, outline
from skirmish.views.pictures.labels import Label, Lettering
from skirmish.views.pictures.page import INNER, MARGIN, Page
from skirmish.views.pictures.styles import Style
from skirmish.views.pictures.table import looks
from skirmish.views.pictures.table.background import background

SMALLEST_VIEW = 6.0  # inches across
_BARE_TABLE = (0.0, 0.0, 24.0, 12.0)
_MOST_NAMED = 60  # with more pieces in view, as on an imported map, their names would bury it
_MAGNIFIED = 200  # pixels across; so close a view is of a model's edge, and its name goes on it
_LAYERS = ("crests", "obscures", "clear", "blocks")


def extent(shapes: Iterable[Shape]) -> Bounds:
    wests, souths, easts, norths = zip(*map(bounds, shapes), strict=True)
    return min(wests), min(souths), max(easts), max(norths)


def whole_extent(table: Table, also: Iterable[Shape] = ()) -> Bounds:
    """The board and any model that is off it; or with no board, everything and a little more."""
    shapes = [*(model.footprint for model in table.in_play), *also]
    if table.board:
        return extent([Disc((0, 0)), Disc((table.board.width, table.board.depth)), *shapes])
    shapes += [piece.shape for piece in table.terrain.values()]
    if not shapes:
        return _BARE_TABLE
    west, south, east, north = extent(shapes)
    spare = max(2.0, 0.06 * max(east - west, north - south))
    return west - spare, south - spare, east + spare, north + spare


def window_on(area: Bounds, heights: tuple[float, float] = (90, 560), margin: float = 5) -> Window:
    """A window on the area that fills the page's width beside the ruler."""
    west, south, east, north = area
    wider, taller = max(0, SMALLEST_VIEW - (east - west)) / 2, max(0, 1 - (north - south)) / 2
    area = (west - wider, south - taller, east + wider, north + taller)
    width = INNER - rulers.breadth(Window.fitting(area, INNER, heights, margin))
    return Window.fitting(area, width, heights, margin)


@dataclass
class Scene:
    """Paints what is in the canvas's window, and gathers what labels must not cover."""

    table: Table
    canvas: Canvas
    keep_clear: list[BaseGeometry] = field(default_factory=list)
    rather_clear: list[BaseGeometry] = field(default_factory=list)

    def __post_init__(self) -> None:
        shows = self.canvas.window.shows
        self.pieces = sorted((piece for piece in self.table.terrain.values() if shows(piece.shape)), key=_layer)
        self.models = [model for model in self.table.in_play if shows(model.footprint)]
        self._sides = looks.of_sides(self.table)

    def ground(self, *, plain: bool = False) -> None:
        """The board, and unless it is to be `plain`, its picture and a grid."""
        window, board = self.canvas.window, self.table.board
        ground = shapely.box(0, 0, board.width, board.depth) if board else window.box
        self.canvas.paint(window.box, looks.OFF_BOARD)
        self.canvas.paint(ground, looks.BOARD)
        if not plain:
            if board and (picture := background(board, window)) is not None:
                self.canvas.elements.append(picture)
            (xs, ys), (west, south, east, north) = rulers.marks(window), window.bounds()
            lines = [[(x, south), (x, north)] for x in xs] + [[(west, y), (east, y)] for y in ys]
            self.canvas.paint(shapely.MultiLineString(lines).intersection(ground), looks.GRID)
        if board:
            self.canvas.paint(ground, looks.BOARD_EDGE)

    def low_terrain(self) -> None:
        """What models stand on, which goes under any shading."""
        for piece in self.pieces:
            if piece.sight != "blocks":
                self.piece(piece, looks.of_piece(piece))

    def blocking_terrain(self) -> None:
        for piece in self.pieces:
            if piece.sight == "blocks":
                self.piece(piece, looks.of_piece(piece))

    def piece(self, piece: Piece, style: Style) -> None:
        self.canvas.paint(piece.shape, style)
        if piece.part_of:
            self.keep_clear.append(piece.shape.core)
        elif (piece.sight, piece.cover) != ("clear", "none"):
            self.rather_clear.append(outline(piece.shape).boundary)

    def all_models(self) -> None:
        for model in self.models:
            self.model(model)

    def model(self, model: Model) -> None:
        if model.body != model.footprint:
            self.canvas.paint(model.footprint, looks.BASE)
        self.canvas.paint(model.body, self._sides[model.side])
        if model.footprint.area > self.canvas.inches(_MAGNIFIED) ** 2:
            self.keep_clear.append(outline(model.footprint).boundary)
            return
        if model.facing is not None:
            self._facing(model, math.radians(model.facing))
        self.keep_clear.append(outline(model.footprint))

    def _facing(self, model: Model, angle: float) -> None:
        """An arrowhead that stays inside the footprint, so that no base looks larger than it is."""
        ahead = model.footprint.rim_distance(angle)
        length = min(0.8 * ahead, 1.2 * model.footprint.rim_distance(angle + math.pi / 2), self.canvas.inches(9))
        tip = step(model.eye, angle, ahead - min(0.1 * ahead, self.canvas.inches(3)))
        heels = [step(tip, angle + math.pi + turn, length * 1.15) for turn in (-0.55, 0.55)]
        thin = length < self.canvas.inches(4)
        self.canvas.paint(shapely.Polygon([tip, *heels]), replace(looks.FACING, weight=0.4) if thin else looks.FACING)

    def everything(self) -> None:
        self.ground()
        self.low_terrain()
        self.blocking_terrain()
        self.all_models()

    def lettering(
        self, first: Sequence[Label] = (), leading: Mapping[str, str] | None = None, keyed: bool = True
    ) -> Lettering:
        """Name everything: `first` come first, then the ids in `leading`, in bold and with the words given."""
        leading = leading or {}
        pieces = [piece for piece in self.pieces if piece.id in leading or len(self.pieces) <= _MOST_NAMED]
        things = {model.id: (outline(model.footprint), False) for model in self.models}
        things |= {piece.id: (outline(piece.shape), True) for piece in reversed(pieces)}
        names = [
            Label(leading.get(name, name), things[name][0], bold=name in leading, italic=things[name][1])
            for name in dict.fromkeys([*leading, *things])
            if name in things
        ]
        lettering = labels.place(self.canvas.window, [*first, *names], self.keep_clear, self.rather_clear, keyed)
        lettering.left_out += len(self.pieces) - len(pieces)
        return lettering

    def put_on(self, page: Page, lettering: Lettering) -> None:
        window = self.canvas.window
        left = MARGIN + INNER - window.width
        page.y += 5
        page.show(self.canvas, left, lettering)
        page.add(*rulers.rulers(window, left, page.y))
        page.y += window.height + rulers.DEPTH + 4


def _layer(piece: Piece) -> tuple[int, float]:
    """Open ground lies under everything else, and a large piece under a small one."""
    is_open = (piece.sight, piece.cover) == ("clear", "none") and not piece.part_of
    return -1 if is_open else _LAYERS.index(piece.sight), -piece.shape.area
