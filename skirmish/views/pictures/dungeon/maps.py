"""What a grid and a graph of named spaces both give to a picture. Lengths are pixels, with y down."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.shapes import Point
from skirmish.views.pictures.canvas import Canvas, Window
from skirmish.views.pictures.page import INNER
from skirmish.views.pictures.styles import INK, Style
from skirmish.views.pictures.svg import text


class Map(ABC):
    """`left_out` counts the spaces that are not shown, and `margins` are where no label may go."""

    left_out = 0
    margins: Sequence[BaseGeometry] = ()

    def __init__(self, height: float) -> None:
        self.canvas = Canvas(Window((INNER / 2, -height / 2), INNER, height, scale=1))

    def paint(self, shape: BaseGeometry, style: Style) -> None:
        self.canvas.paint(upright(shape), style)

    def write(self, words: str, at: Point, size: float, colour: str = INK, bold: bool = False) -> None:
        weight = "bold" if bold else None
        self.canvas.elements.append(text(words, *at, size, text_anchor="middle", fill=colour, font_weight=weight))

    @abstractmethod
    def paint_ground(self) -> None: ...

    @abstractmethod
    def write_names(self) -> None:
        """Those of the spaces, over whatever has shaded them."""

    @abstractmethod
    def shows(self, space: str) -> bool: ...

    @abstractmethod
    def area(self, space: str) -> shapely.Polygon: ...

    @abstractmethod
    def seats(self, space: str, count: int) -> tuple[list[Point], float]:
        """Where so many models stand in the space, and the radius that each has."""

    @abstractmethod
    def line(self, one: str, other: str) -> shapely.LineString:
        """A step, or a line of sight, from the one space to the other."""


def upright(shape: BaseGeometry) -> BaseGeometry:
    """As a canvas has it, with y up."""
    return shapely.transform(shape, lambda xy: xy * (1, -1))
