"""A picture as a PNG, which chat apps show where they would not show an SVG."""

import io
import unicodedata
from xml.etree import ElementTree

import resvg_py
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from skirmish.errors import SkirmishError
from skirmish.svg.elements import FONTS, element, markup, text

_ZOOM = 2  # so that it stays sharp on a phone
_DPI = 144  # for a page whose size is in millimetres
_CELL = 32  # pixels
_IN_NO_FONT = "\U0010fffd"
_OR_SVG = "or give a name that ends in .svg"


def as_png(svg: str) -> bytes:
    """Returns the PNG. Raises SkirmishError if it would have gaps or empty boxes for any of its letters."""
    words = "".join(ElementTree.fromstring(svg).itertext())
    letters = sorted({it for it in words if not it.isascii() and unicodedata.category(it)[0] in "LNPS"})
    blank, box, latin, *drawn = _draw_letters([" ", _IN_NO_FONT, "H", *letters])
    if latin == blank:
        raise SkirmishError(f"this computer has no font for a PNG's words; install DejaVu Sans, {_OR_SVG}")
    if missing := [letter for letter, pixels in zip(letters, drawn, strict=True) if pixels in (blank, box)]:
        raise SkirmishError(
            f"this computer has no font for {' '.join(missing[:5])}, so a PNG would show boxes; "
            f"install one that has them, such as a Noto font for that script, {_OR_SVG}"
        )
    image, tags = Image.open(io.BytesIO(resvg_py.svg_to_bytes(svg, zoom=_ZOOM, dpi=_DPI))), PngInfo()
    tags.add_text("Software", "skirmish")  # by which it is known, and may be replaced
    image.save(file := io.BytesIO(), "PNG", pnginfo=tags)
    return file.getvalue()


def _draw_letters(letters: list[str]) -> list[bytes]:
    """Returns the pixels of each, since resvg does not say which it has no font for."""
    rows = [text(letter, 4, _CELL * row + 20, 16, font_family=FONTS) for row, letter in enumerate(letters)]
    column = element("svg", *rows, xmlns="http://www.w3.org/2000/svg", width=_CELL, height=_CELL * len(rows))
    image = Image.open(io.BytesIO(resvg_py.svg_to_bytes(markup(column))))
    return [image.crop((0, _CELL * row, _CELL, _CELL * (row + 1))).tobytes() for row in range(len(rows))]
