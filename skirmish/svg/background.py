"""The picture that covers the board, copied into the SVG so that it stands alone."""

import base64
import io
import struct
import warnings
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

import numpy as np
import shapely

from skirmish.errors import SkirmishError
from skirmish.files.io import find_file_within
from skirmish.svg.canvas import Window
from skirmish.svg.elements import element
from skirmish.tabletop.model import Board

if TYPE_CHECKING:
    from PIL import Image

LARGEST = 7_000_000  # bytes; rsvg-convert, like much else built on libxml2, refuses an attribute of over 10 MB
LARGEST_FILE = 250 * 2**20  # as for a map, which may be nearly all picture
LONGEST_SIDE = 2400  # pixels, once scaled down; even noise is then a JPEG of under LARGEST
_SHARPEST_SIDE = 6000  # pixels
_PALENESS = 0.55
_KINDS = {"PNG": "PNG", "GIF": "PNG", "JPEG": "JPEG", "WEBP": "JPEG"}  # each that is read, and what its copy is

Backdrop = Path | bytes  # the scenario's folder, where its background is; or the picture itself


def draw_background(board: Board, data: bytes, window: Window) -> Element:
    """Returns the picture stretched over the board, and paled so that what is drawn on it can be read."""
    kind = "png" if data.startswith(b"\x89PNG") else "jpeg"
    left, top, right, bottom = window.on_page(shapely.box(0, 0, board.width, board.depth)).bounds
    href = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    width, height = right - left, bottom - top
    return element(
        "image", x=left, y=top, width=width, height=height, preserveAspectRatio="none", opacity=_PALENESS, href=href
    )


def read_background(name: str, backdrop: Backdrop) -> bytes:
    """Returns a PNG or a JPEG that is safe to pass round: upright, small enough, and with nothing but its pixels."""
    from PIL import Image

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
    from PIL import Image

    with warnings.catch_warnings(action="ignore"):
        image = Image.open(io.BytesIO(picture), formats=list(_KINDS))
        kind = _KINDS.get(image.format or "", "JPEG")
        sheet = flatten_upright(image, _SHARPEST_SIDE if len(picture) <= LARGEST else LONGEST_SIDE)
    sheet.save(file := io.BytesIO(), kind, quality=90, compress_level=3)
    if file.tell() > LARGEST:
        sheet.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        sheet.save(file := io.BytesIO(), "JPEG", quality=88)
    return file.getvalue()


def flatten_upright(image: "Image.Image", longest_side: int) -> "Image.Image":
    """Returns a newly opened picture shrunk onto a fresh RGB sheet, which says nothing of where a photo was taken."""
    from PIL import Image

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
    turn = _read_orientation(image)
    return sheet if turn is None else sheet.transpose(turn)


def _read_orientation(image: "Image.Image") -> "Image.Transpose | None":
    """Returns the turn that sets it upright. exif_transpose writes the other tags back, and fails on any bad one."""
    from PIL.ExifTags import Base
    from PIL.Image import Transpose

    try:
        orientation = image.getexif().get(Base.Orientation, 1)
    except (SyntaxError, ValueError, TypeError, struct.error):  # the picture may be sound though its tags are not
        return None
    return {
        2: Transpose.FLIP_LEFT_RIGHT,
        3: Transpose.ROTATE_180,
        4: Transpose.FLIP_TOP_BOTTOM,
        5: Transpose.TRANSPOSE,
        6: Transpose.ROTATE_270,
        7: Transpose.TRANSVERSE,
        8: Transpose.ROTATE_90,
    }.get(orientation)


def _refuse_background(name: str, why: str) -> SkirmishError:
    return SkirmishError(f"the background '{name}' is left out, as it {why}")
