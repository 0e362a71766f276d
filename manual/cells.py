"""The diagram in docs/exact-sight.md: a target's view, cut into a shadow and three cells. Lengths are pixels."""

import cmath
import math
from itertools import pairwise
from xml.etree.ElementTree import Element

from skirmish.svg.elements import FONTS, INK, element, markup, rect, text
from skirmish.text.figures import number

# Points are complex numbers, with y running down.
_EYE, _TARGET, _RADIUS = 30 + 145j, 465 + 111j, 75
_WALL = (170 + 50j, 210 + 50j, 210 + 117.3j, 170 + 117.3j)
_WOODS = (250 + 120j, 330 + 130j, 345 + 215j, 240 + 215j)
_CORNERS = (_WALL[2], _WOODS[0], _WOODS[1])  # those in view, from the top down
_CELLS = ("#ffe94d", "#f5b03c", "#8fcdf0")
_NAMES = {"eye": 18 + 163j, "wall": 177 + 38j, "woods": 270 + 200j, "target": 447 + 111j, "shadow": 335 + 78j}


def diagram() -> str:
    middle, half = cmath.phase(_TARGET - _EYE), math.asin(_RADIUS / abs(_TARGET - _EYE))
    angles = [middle - half, *(cmath.phase(corner - _EYE) for corner in _CORNERS), middle + half]
    ends = [_on_the_target(angle) for angle in angles]
    behind_the_wall = _at_x(_WALL[2].real, angles[0])
    cells = zip(pairwise(ends[1:]), _CELLS, strict=True)
    numbers = [_at_x(372, (a + b) / 2) for a, b in pairwise(angles[1:])]
    picture = element(
        "svg",
        element("title", words="A target's view, cut into a shadow and three cells"),
        rect(0, 0, 560, 250, fill="#ffffff"),
        _polygon(*_WOODS, fill="#b9dcb4", stroke="#1f7a57"),
        _polygon(behind_the_wall, ends[0], ends[1], _WALL[2], fill="#30303a", fill_opacity=0.25),
        *(_polygon(_EYE, *edge, fill=colour, fill_opacity=0.6) for edge, colour in cells),
        _polygon(*_WALL, fill="#55565a", stroke=INK),
        _circle(_TARGET, _RADIUS, fill="#ffffff", stroke=INK),
        *(_polygon(_EYE, end, stroke=INK, stroke_width=0.8) for end in ends),
        *(_circle(corner, 3.5, fill="#c23b00") for corner in _CORNERS),
        _circle(_EYE, 4, fill=INK),
        *(text(name, at.real, at.imag, 13) for name, at in _NAMES.items()),
        *(text(str(count), at.real, at.imag, 11) for count, at in enumerate(numbers, 1)),
        text("Each corner starts a cell. All the lines of one cell cross the same edges.", 18, 236, 13),
        xmlns="http://www.w3.org/2000/svg",
        viewBox="0 0 560 250",
        font_family=FONTS,
    )
    return markup(picture)


def _on_the_target(angle: float) -> complex:
    """Where the line from the eye at this angle first meets it."""
    centre = (_TARGET - _EYE) / cmath.rect(1, angle)
    return _EYE + cmath.rect(centre.real - math.sqrt(max(0, _RADIUS**2 - centre.imag**2)), angle)


def _at_x(x: float, angle: float) -> complex:
    return _EYE + cmath.rect((x - _EYE.real) / math.cos(angle), angle)


def _polygon(*corners: complex, **look: str | float) -> Element:
    points = " ".join(f"{number(corner.real)},{number(corner.imag)}" for corner in corners)
    return element("polygon", words=None, points=points, **look)


def _circle(centre: complex, radius: float, **look: str | float) -> Element:
    return element("circle", words=None, cx=centre.real, cy=centre.imag, r=radius, **look)
