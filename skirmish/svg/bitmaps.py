"""Bitmaps: the board's background, copied into an SVG so that it stands alone; and an SVG as a PNG."""

import base64
import io
import struct
import unicodedata
import warnings
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

import numpy as np
import resvg_py
import shapely
from PIL import ExifTags, Image, ImageOps
from PIL.PngImagePlugin import PngInfo

from skirmish.errors import SkirmishError
from skirmish.files.io import find_file_within
from skirmish.svg.canvas import Window
from skirmish.svg.elements import FONTS, element, markup, text
from skirmish.tabletop.model import Board

LARGEST = 7_000_000  # bytes; rsvg-convert, like much else built on libxml2, refuses an attribute of over 10 MB
LARGEST_FILE = 250 * 2**20  # as for a map, which may be nearly all picture
LONGEST_SIDE = 2400  # pixels, once scaled down; even noise is then a JPEG of under LARGEST
_SHARPEST_SIDE = 6000  # pixels
_PALENESS = 0.55
_KINDS = {"PNG": "PNG", "GIF": "PNG", "JPEG": "JPEG", "WEBP": "JPEG"}  # each that is read, and what its copy is


def draw_background(board: Board, data: bytes, window: Window) -> Element:
    """Returns the picture stretched over the board, and paled so that what is drawn on it can be read."""
    kind = "png" if data.startswith(b"\x89PNG") else "jpeg"
    left, top, right, bottom = window.on_page(shapely.box(0, 0, board.width, board.depth)).bounds
    href = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    box = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    return element("image", words=None, **box, preserveAspectRatio="none", opacity=_PALENESS, href=href)


def read_background(name: str, backdrop: Path | bytes) -> bytes:
    """Returns a PNG or a JPEG that is safe to pass round: upright, small enough, and with nothing but its pixels."""
    try:
        return copy_pixels(backdrop if isinstance(backdrop, bytes) else _read_file(name, backdrop))
    except Image.DecompressionBombError:
        raise _refuse_background(name, "has too many pixels to scale down; save a smaller copy") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise _refuse_background(name, "is not a whole PNG, JPEG, GIF or WebP picture; save it again as one") from None


def _read_file(name: str, folder: Path) -> bytes:
    try:
        if (path := find_file_within(folder, name)) is None:
            raise _refuse_background(name, "is not a file in the scenario's folder; put it beside the scenario")
        if path.stat().st_size > LARGEST_FILE:
            raise _refuse_background(name, f"is over {LARGEST_FILE // 2**20} MB; save a smaller copy")
        return path.read_bytes()
    except OSError:
        raise _refuse_background(name, "cannot be read; check its name and who may open it") from None


@lru_cache(maxsize=1)  # one command may draw many pictures of a board
def copy_pixels(picture: bytes) -> bytes:
    """Returns a fresh file, since the old has more places to say where it was taken than could be looked in."""
    with warnings.catch_warnings(action="ignore"):
        image = Image.open(io.BytesIO(picture), formats=list(_KINDS))
        kind = _KINDS.get(image.format or "", "JPEG")
        sheet = flatten_upright(image, _SHARPEST_SIDE if len(picture) <= LARGEST else LONGEST_SIDE)
    sheet.save(file := io.BytesIO(), kind, quality=90, compress_level=3)
    if file.tell() > LARGEST:
        sheet.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        sheet.save(file := io.BytesIO(), "JPEG", quality=88)
    return file.getvalue()


def flatten_upright(image: Image.Image, longest_side: int) -> Image.Image:
    """Returns a newly opened picture shrunk onto a fresh RGB sheet, which says nothing of where a photo was taken."""
    plain = image
    if image.mode.startswith("I"):  # 16 bits of grey, which Pillow would clip to white
        grey = np.asarray(image)
        plain = Image.fromarray(np.where(grey == image.info.get("transparency", -1), 255, grey >> 8).astype(np.uint8))
    elif image.mode in ("1", "P") or "transparency" in image.info:  # shrinking would lose thin lines, or what is clear
        plain = image.convert("RGBA")
    plain.thumbnail((longest_side, longest_side))
    plain = plain.convert("RGBA")
    sheet = Image.new("RGB", plain.size, "white")
    sheet.paste(plain, mask=plain)
    # Only this tag is copied, since exif_transpose writes the others back, and fails on any bad one.
    with suppress(SyntaxError, ValueError, TypeError, struct.error):  # the picture may be sound though its tags are not
        sheet.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
    ImageOps.exif_transpose(sheet, in_place=True)
    return sheet


def _refuse_background(name: str, why: str) -> SkirmishError:
    return SkirmishError(f"the background '{name}' is left out, as it {why}")


# A picture as a PNG, which chat apps show where they would not show an SVG.

_ZOOM = 2  # so that it stays sharp on a phone
_DPI = 144  # for a page whose size is in millimetres
_CELL = 32  # pixels
_IN_NO_FONT = "\U0010fffd"
_OR_SVG = "or give a name that ends in .svg"


def as_png(svg: str) -> bytes:
    """Returns the PNG. Raises SkirmishError if it would have gaps or empty boxes for any of its letters."""
    words = "".join(fromstring(svg).itertext())
    letters = sorted({it for it in words if not it.isascii() and unicodedata.category(it)[0] in "LNPS"})
    blank, box, latin, *drawn = _draw_letters([" ", _IN_NO_FONT, "H", *letters])
    if latin == blank:
        raise SkirmishError(f"this computer has no font for a PNG's words; install DejaVu Sans, {_OR_SVG}")
    if missing := [letter for letter, pixels in zip(letters, drawn, strict=True) if pixels in (blank, box)]:
        lack = f"this computer has no font for {' '.join(missing[:5])}, so a PNG would show boxes"
        raise SkirmishError(f"{lack}; install one that has them, such as a Noto font for that script, {_OR_SVG}")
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
