"""A window on the board, the canvas that paints in it, and its scale."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self
from xml.etree.ElementTree import Element

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.arrays import Floats
from skirmish.geometry.drawing import ROUNDNESS, fine_outline
from skirmish.geometry.shapes import Box, Disc, Point, Shape
from skirmish.svg.elements import GREY, INK, PAPER, Style, element, measure_text, rect, text
from skirmish.text.figures import number

_BLEED = 12  # pixels drawn beyond the window, so that a cut edge is never seen
_STRAY = 0.04  # pixels by which a path may leave its shape, which keeps files small
_LARGEST_CIRCLE = 2000  # pixels of radius; renderers draw larger ones roughly


@dataclass(frozen=True)
class Window:
    """The part of the board that is shown: its centre, its size in pixels, and its `scale` in pixels to the inch."""

    centre: Point
    width: float
    height: float
    scale: float

    @classmethod
    def fit(cls, bounds: Box, width: float, heights: tuple[float, float], margin: float) -> Self:
        """Returns the closest view of `bounds` with that margin, and a height between the two given."""
        west, south, east, north = bounds
        scale = min((width - 2 * margin) / (east - west), (heights[1] - 2 * margin) / (north - south))
        height = max(heights[0], round((north - south) * scale + 2 * margin))
        return cls(((west + east) / 2, (south + north) / 2), width, height, scale)

    def bounds(self, beyond: float = 0) -> Box:
        (x, y), across, up = self.centre, self.width / 2 + beyond, self.height / 2 + beyond
        return x - across / self.scale, y - up / self.scale, x + across / self.scale, y + up / self.scale

    @cached_property
    def box(self) -> shapely.Polygon:
        return shapely.box(*self.bounds())

    def shows(self, shape: Shape) -> bool:
        return self.box.distance(shape.core) <= shape.radius

    def farthest_from(self, point: Point) -> float:
        return max(math.dist(point, corner) for corner in self.box.exterior.coords)

    def on_page(self, geometry: BaseGeometry) -> BaseGeometry:
        """Returns the geometry in pixels from the window's top left corner."""
        middle = (self.width / 2, self.height / 2)
        return shapely.transform(geometry, lambda xy: (xy - self.centre) * (self.scale, -self.scale) + middle)


class Canvas:
    """Takes shapes in inches and writes them in the window's pixels or, if `in_inches`, as they are, with y up."""

    def __init__(self, window: Window, *, in_inches: bool = False) -> None:
        self.window = window
        self.elements: list[Element] = []
        self.styles: dict[Style, None] = {}  # those that can be seen, in the order of their first use
        self.pixel = 1 / window.scale if in_inches else 1.0
        self._in_inches = in_inches
        self._places = 5 if in_inches else 2
        self._edge = shapely.box(*window.bounds(_BLEED))

    def inches(self, pixels: float) -> float:
        """Returns the length on the board that so many pixels show."""
        return pixels / self.window.scale

    def paint(self, thing: Shape | BaseGeometry, style: Style, halo: float = 0) -> None:
        """Paints as much as is in the window. A `halo` is a white line under its edge, so many pixels wide."""
        if halo:
            self.paint(thing, Style(stroke=PAPER, weight=halo))
        if isinstance(thing, Disc) and thing.radius * self.window.scale < _LARGEST_CIRCLE:
            if self.window.shows(thing):
                x, y = shapely.get_coordinates(self._project(thing.core))[0]
                sizes = {"cx": x, "cy": y, "r": thing.radius * self.window.scale * self.pixel}
                self._add("circle", {name: number(size, self._places) for name, size in sizes.items()}, style)
            return
        geometry = thing if isinstance(thing, BaseGeometry) else fine_outline(thing)
        if not self.window.box.intersects(geometry):
            return
        if not self._edge.contains(geometry):
            geometry = shapely.make_valid(geometry).intersection(self._edge)
        if path := self._write_path(self._project(geometry.simplify(self.inches(_STRAY)))):
            self._add("path", {"d": path, "fill-rule": "evenodd"}, style)

    def make_ring(self, shape: Shape, apart: float) -> Shape | BaseGeometry:
        """Returns the line at this distance from the shape: a true circle where it can be, being quicker to write."""
        radius = shape.radius + apart
        if isinstance(shape, Disc) and radius < self.inches(_LARGEST_CIRCLE):
            return Disc(shape.centre, radius) if radius < self.window.farthest_from(shape.centre) else shapely.Point()
        return fine_outline(shape, apart).boundary

    def paint_dot(self, at: Point, style: Style, pixels: float = 2.4) -> None:
        self.paint(Disc(at, self.inches(pixels)), style)

    def paint_line(self, start: Point, end: Point, style: Style, halo: float = 0) -> None:
        if start != end:
            self.paint(shapely.LineString([start, end]), style, halo)

    def _add(self, tag: str, outline: dict[str, str], style: Style) -> None:
        self.styles[style] = None
        self.elements += [Element(tag, outline | coat) for coat in style.list_coats(self.pixel)]

    def _project(self, geometry: BaseGeometry) -> BaseGeometry:
        return geometry if self._in_inches else self.window.on_page(geometry)

    def _write_path(self, geometry: BaseGeometry) -> str:
        if isinstance(geometry, shapely.Polygon):
            rings = shapely.get_rings(geometry)
            return "".join(write_run(shapely.get_coordinates(ring)[:-1], self._places) + "Z" for ring in rings)
        if isinstance(geometry, shapely.LineString):
            return write_run(shapely.get_coordinates(geometry), self._places)
        if isinstance(geometry, shapely.Point) or geometry.is_empty:
            return ""
        return "".join(map(self._write_path, shapely.get_parts(geometry)))

    def frame_at(self, x: float, y: float) -> Element:
        """Returns all that was painted, cut to the window, with its top left corner here."""
        return element("svg", *self.elements, x=x, y=y, width=self.window.width, height=self.window.height)


def write_run(points: Floats, places: int = 2) -> str:
    """Returns the SVG path through these points."""
    return "M" + " ".join(number(value, places) for value in points.ravel().tolist())


def fan(apex: Point, first: float, last: float, radius: float) -> shapely.Polygon:
    """Returns the sector from one angle counter-clockwise to another, in radians."""
    angles = np.linspace(first, last, 2 + int((last - first) * ROUNDNESS))
    return shapely.Polygon([apex, *(apex + radius * np.column_stack([np.cos(angles), np.sin(angles)]))])


def sights(centre: Point, radius: float, length: float) -> BaseGeometry:
    """Returns the four corners of a square, like those of a viewfinder."""
    corner = np.array([(radius - length, radius), (radius, radius), (radius, radius - length)])
    return shapely.MultiLineString([centre + corner * (x, y) for x in (-1, 1) for y in (-1, 1)])


def square(centre: Point, radius: float) -> shapely.Polygon:
    return shapely.box(centre[0] - radius, centre[1] - radius, centre[0] + radius, centre[1] + radius)


def diamond(centre: Point, radius: float) -> shapely.Polygon:
    return shapely.Polygon(centre + radius * np.array([(0, 1), (-1, 0), (0, -1), (1, 0)]))


def triangle(centre: Point, radius: float) -> shapely.Polygon:
    return shapely.Polygon(centre + radius * np.array([(0, 1.15), (-1.1, -0.75), (1.1, -0.75)]))


# What shows a drawing's scale: a grid with rulers along two edges, or a bar.

_FIGURES = 10  # the size of their type
RULER_DEPTH = 18  # pixels below a drawing


def _round_length(at_least: float) -> float:
    """Returns the next length in inches that a player would count by."""
    if 1 <= at_least <= 24:
        return next(length for length in (1, 2, 3, 6, 12, 24) if length >= at_least)
    power = 10.0 ** math.floor(math.log10(at_least))
    return next(power * digit for digit in (1, 2, 5, 10) if power * digit >= at_least)


def list_ruler_marks(window: Window, times: int = 1) -> tuple[list[float], list[float]]:
    """Returns the round values of x and of y that are in the window, whose y is `times` enlarged."""
    west, south, east, north = window.bounds()
    spacing = _round_length(max(34, measure_text(f"-{max(-west, east):.0f}.5", _FIGURES) + 10) / window.scale)
    upright = spacing if times == 1 else _round_length(20 / window.scale / times)
    xs, ys = (
        np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
        for low, high, step in ((west, east, spacing), (south / times, north / times, upright))
    )
    return xs.tolist(), ys.tolist()


def measure_ruler(window: Window) -> float:
    """Returns the room that the ruler beside a drawing needs."""
    return max(measure_text(_format_inches(y), _FIGURES) for y in (*list_ruler_marks(window)[1], 10)) + 7


def draw_rulers(window: Window, left: float, top: float, times: int = 1) -> Iterator[Element]:
    """Yields coordinates below and beside a drawing whose top left corner is here, and whose y is `times` enlarged."""
    west, _, _, north = window.bounds()
    xs, ys = list_ruler_marks(window, times)
    bottom = top + window.height
    ticks = ""
    for x in xs:
        at = left + (x - west) * window.scale
        ticks += f"M{number(at)} {number(bottom)}v4"
        if at + measure_text(_format_inches(x), _FIGURES) / 2 < left + window.width + 7:
            yield text(_format_inches(x), at, bottom + 11, _FIGURES, text_anchor="middle", fill=GREY)
    for y in ys:
        at = top + (north - y * times) * window.scale
        ticks += f"M{number(left)} {number(at)}h-4"
        yield text(_format_inches(y), left - 5, at, _FIGURES, text_anchor="end", fill=GREY)
    if ticks:
        yield element("path", d=ticks, stroke=GREY)


def draw_scale_bar(window: Window) -> Iterator[Element]:
    """Yields a scale bar for the bottom left corner of a drawing."""
    length = _round_length(20 / window.scale)
    pixels, y = length * window.scale, window.height - 8
    yield rect(0, y - 8, pixels + measure_text(_format_inches(length), _FIGURES) + 14, 16, fill=PAPER, fill_opacity=0.9)
    yield element("path", d=f"M5 {number(y - 3)}v6m0-3h{number(pixels)}m0-3v6", stroke=INK, fill="none")
    yield text(_format_inches(length), pixels + 9, y, _FIGURES, fill=INK)


def _format_inches(length: float) -> str:
    return f'{number(length, 5)}"'
