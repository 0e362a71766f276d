"""A picture as a PNG, which chat apps show where they would not show an SVG."""

import resvg_py

from skirmish.problems import SkirmishError
from skirmish.views.pictures.lettering import FONTS
from skirmish.views.pictures.svg import element, markup, text

_ZOOM = 2  # so that it stays sharp on a phone
_DPI = 144  # for a page whose size is in millimetres


def as_png(svg: str) -> bytes:
    if not _has_a_font():
        raise SkirmishError(
            "this computer has no font for a PNG's words; install DejaVu Sans, or give a name that ends in .svg"
        )
    return resvg_py.svg_to_bytes(svg, zoom=_ZOOM, dpi=_DPI)


def _has_a_font() -> bool:
    """With none, resvg leaves out the text and says nothing."""

    def drawn(words: str) -> bytes:
        letter = text(words, 0, 5, 10, font_family=FONTS)
        return resvg_py.svg_to_bytes(
            markup(element("svg", letter, xmlns="http://www.w3.org/2000/svg", width=9, height=9))
        )

    return drawn("H") != drawn(" ")
