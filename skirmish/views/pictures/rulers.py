"""What shows a drawing's scale: a grid with rulers along two edges, or a bar."""

import math
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from skirmish.views.pictures.canvas import Window
from skirmish.views.pictures.lettering import width_of
from skirmish.views.pictures.styles import GREY, INK, PAPER
from skirmish.views.pictures.svg import element, number, rect, text

SIZE = 10
DEPTH = 18  # of the ruler below a drawing


def round_length(at_least: float) -> float:
    """The next length in inches that a player would count by."""
    if 1 <= at_least <= 24:
        return next(length for length in (1, 2, 3, 6, 12, 24) if length >= at_least)
    power = 10.0 ** math.floor(math.log10(at_least))
    return next(power * digit for digit in (1, 2, 5, 10) if power * digit >= at_least)


def marks(window: Window, times: int = 1) -> tuple[list[float], list[float]]:
    """The round values of x and of y that are in the window."""
    west, south, east, north = window.bounds()
    spacing = round_length(max(34, width_of(f"-{max(-west, east):.0f}.5", SIZE) + 10) / window.scale)
    upright = spacing if times == 1 else round_length(20 / window.scale / times)
    xs, ys = (
        np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
        for low, high, step in ((west, east, spacing), (south / times, north / times, upright))
    )
    return xs.tolist(), ys.tolist()


def breadth(window: Window) -> float:
    """The room that the ruler beside a drawing needs."""
    return max(width_of(_inches(y), SIZE) for y in (*marks(window)[1], 10)) + 7


def rulers(window: Window, left: float, top: float, times: int = 1) -> Iterator[Element]:
    """Coordinates below and beside a drawing whose top left corner is here, and whose y is so many times enlarged."""
    west, _, _, north = window.bounds()
    xs, ys = marks(window)[0], marks(window, times)[1]
    bottom = top + window.height
    ticks = ""
    for x in xs:
        at = left + (x - west) * window.scale
        ticks += f"M{number(at)} {number(bottom)}v4"
        if at + width_of(_inches(x), SIZE) / 2 < left + window.width + 7:
            yield text(_inches(x), at, bottom + 11, SIZE, text_anchor="middle", fill=GREY)
    for y in ys:
        at = top + (north - y * times) * window.scale
        ticks += f"M{number(left)} {number(at)}h-4"
        yield text(_inches(y), left - 5, at, SIZE, text_anchor="end", fill=GREY)
    if ticks:
        yield element("path", d=ticks, stroke=GREY)


def scale_bar(window: Window) -> Iterator[Element]:
    """In the bottom left corner of a drawing."""
    length = round_length(20 / window.scale)
    pixels, y = length * window.scale, window.height - 8
    yield rect(0, y - 8, pixels + width_of(_inches(length), SIZE) + 14, 16, fill=PAPER, fill_opacity=0.9)
    yield element("path", d=f"M5 {number(y - 3)}v6m0-3h{number(pixels)}m0-3v6", stroke=INK, fill="none")
    yield text(_inches(length), pixels + 9, y, SIZE, fill=INK)


def _inches(length: float) -> str:
    return f'{number(length, 5)}"'
