"""What a grid and a graph of named spaces both give to a picture. Lengths are pixels, with y down."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.dungeon.board import Partition
from skirmish.geometry.shapes import Point
from skirmish.views.pictures.canvas import Canvas, Window
from skirmish.views.pictures.dungeon import looks
from skirmish.views.pictures.labels import Label
from skirmish.views.pictures.page import INNER
from skirmish.views.pictures.styles import INK, Style
from skirmish.views.pictures.svg import text

_DOOR = 3.5  # half its thickness


class Map(ABC):
    """`left_out` counts the spaces that are not shown.

    A label must not cover what is in `keep_clear`, and had better not cover what is in `rather_clear`.
    """

    left_out = 0

    def __init__(self, height: float) -> None:
        self.canvas = Canvas(Window((INNER / 2, -height / 2), INNER, height, scale=1))
        self.keep_clear: list[BaseGeometry] = []
        self.rather_clear: list[BaseGeometry] = []

    def paint(self, shape: BaseGeometry, style: Style) -> None:
        self.canvas.paint(upright(shape), style)

    def write(self, words: str, at: Point, size: float, colour: str = INK, bold: bool = False) -> None:
        weight = "bold" if bold else None
        self.canvas.elements.append(text(words, *at, size, text_anchor="middle", fill=colour, font_weight=weight))

    def paint_partitions(self, partitions: Iterable[Partition]) -> list[Label]:
        """Returns the doors' names, to be placed."""
        walls, labels = [], []
        for partition in partitions:
            if all(map(self.shows, partition.between)):
                line = self.across(*partition.between)
                if partition.door is None:
                    walls.append(line)
                else:
                    leaf = line.buffer(min(_DOOR, max(line.length / 6, 1)), cap_style="flat")
                    self.paint(leaf, looks.OPEN_DOOR if partition.open else looks.CLOSED_DOOR)
                    labels.append(Label(partition.door, upright(leaf), italic=True))
        if walls:
            self.keep_clear += walls
            weight = min(looks.THIN_WALL.weight, max(walls[0].length / 5, 1))
            self.paint(shapely.line_merge(shapely.MultiLineString(walls)), replace(looks.THIN_WALL, weight=weight))
        return labels

    @abstractmethod
    def across(self, one: str, other: str) -> shapely.LineString:
        """Where a thin wall or a door between them lies."""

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
