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


def marks(window: Window) -> tuple[list[float], list[float]]:
    """The round values of x and of y that are in the window."""
    west, south, east, north = window.bounds()
    spacing = round_length(max(34, width_of(f"-{max(-west, east):.0f}.5", SIZE) + 10) / window.scale)
    xs, ys = (
        np.arange(math.ceil(low / spacing), math.floor(high / spacing) + 1) * spacing
        for low, high in ((west, east), (south, north))
    )
    return xs.tolist(), ys.tolist()


def breadth(window: Window) -> float:
    """The room that the ruler beside a drawing needs."""
    return max(width_of(_inches(y), SIZE) for y in (*marks(window)[1], 10)) + 7


def rulers(window: Window, left: float, top: float) -> Iterator[Element]:
    """Board coordinates below and beside a drawing whose top left corner is here."""
    west, _, _, north = window.bounds()
    xs, ys = marks(window)
    bottom = top + window.height
    ticks = ""
    for x in xs:
        at = left + (x - west) * window.scale
        ticks += f"M{number(at)} {number(bottom)}v4"
        if at + width_of(_inches(x), SIZE) / 2 < left + window.width + 7:
            yield text(_inches(x), at, bottom + 11, SIZE, text_anchor="middle", fill=GREY)
    for y in ys:
        at = top + (north - y) * window.scale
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
