"""A photo of the real table: set upright, and then straightened to scale as the board's background."""

import io
import math
import warnings
from dataclasses import dataclass

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageOps

from skirmish.geometry.shapes import Point
from skirmish.loading.table.flags import parse_length
from skirmish.problems import SkirmishError
from skirmish.web.messages import Photo
from skirmish.web.perspective import SLIP, Array, corners_of, homography, in_order, likely_error, mapped

MOST_PIXELS = 70_000_000
LONGEST_SIDE = 2400  # pixels, of the upright picture and of the straightened one
AROUND = 30  # inches of table that are kept on each side of a mat or a sheet, if the photo shows them
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
_UNSEEN = (228, 228, 228)
_STEP = 0.05  # inches, to which the tolerance is rounded up
_SIZES = (1, 600)  # inches


@dataclass(frozen=True)
class Straightened:
    picture: bytes
    board: Point
    tolerance: float
    note: str


def upright(data: bytes) -> bytes:
    """As the camera was held, no larger than is useful, and without its EXIF data, which may say where it was taken."""
    return _as_jpeg(_opened(data), quality=92)


def _opened(data: bytes) -> Image.Image:
    too_large = SkirmishError(f"that picture has over {MOST_PIXELS // 10**6} million pixels; use a smaller copy")
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            return ImageOps.exif_transpose(image).convert("RGB")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise SkirmishError("that is not a whole JPEG, PNG, WebP or GIF picture; save the photo as a JPEG") from None


def _as_jpeg(image: Image.Image, quality: int) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality, comment=b"")
    return file.getvalue()


def straightened(photo: Photo) -> Straightened:
    image = _opened(photo.picture)
    size = parse_length("the width", photo.size[0]), parse_length("the depth", photo.size[1])
    if not _SIZES[0] <= min(size) <= max(size) <= _SIZES[1]:
        raise SkirmishError(f'each side must be from {_SIZES[0]}" to {_SIZES[1]}"; give millimetres as in 297mm')
    taps = in_order(photo.taps, size, image.size, swapped=photo.swapped)
    to_photo = homography(corners_of(size), taps)
    margin = 0 if photo.is_board else AROUND
    seen = _in_view(to_photo, image.size, shapely.box(-margin, -margin, size[0] + margin, size[1] + margin))
    if not seen.area:
        raise SkirmishError("those corners are outside the photo; drag each onto a corner")
    west, south, east, north = (0, 0, *size) if photo.is_board else seen.bounds
    board = (
        (round(size[0], 6), round(size[1], 6)) if photo.is_board else (math.ceil(east - west), math.ceil(north - south))
    )
    tolerance = round(math.ceil(likely_error(taps, size, _spread_over(seen)) / _STEP) * _STEP, 2)
    picture = _from_above(image, to_photo, seen, (west, south), board)
    return Straightened(_as_jpeg(picture, quality=85), board, tolerance, _note(tolerance, photo.is_board))


def _in_view(to_photo: Array, picture: tuple[int, int], area: shapely.Polygon) -> shapely.Polygon:
    """The part of the area that the photo shows. Each edge of the photo is a straight line on the table."""
    across, down, ahead = to_photo
    corners = shapely.get_coordinates(area)[:-1]
    for edge in (across, down, picture[0] * ahead - across, picture[1] * ahead - down):
        inside = corners @ edge[:2] + edge[2]
        kept = []
        for here, there in zip(range(-1, len(corners) - 1), range(len(corners)), strict=True):
            if (inside[here] < 0) != (inside[there] < 0):
                share = inside[here] / (inside[here] - inside[there])
                kept.append(corners[here] + share * (corners[there] - corners[here]))
            if inside[there] >= 0:
                kept.append(corners[there])
        corners = np.array(kept).reshape(-1, 2)
    return shapely.Polygon(corners if len(corners) > 2 else None)


def _spread_over(area: shapely.Polygon) -> Array:
    west, south, east, north = area.bounds
    xs, ys = (axis.ravel() for axis in np.meshgrid(np.linspace(west, east, 13), np.linspace(south, north, 13)))
    inside = shapely.contains_xy(area, xs, ys)
    return np.vstack([np.column_stack([xs[inside], ys[inside]]), shapely.get_coordinates(area)[:-1]])


def _from_above(image: Image.Image, to_photo: Array, seen: shapely.Polygon, corner: Point, board: Point) -> Image.Image:
    pixels = [max(1, round(side * LONGEST_SIDE / max(board))) for side in board]
    to_table = np.array(
        [[board[0] / pixels[0], 0, corner[0]], [0, -board[1] / pixels[1], corner[1] + board[1]], [0, 0, 1]]
    )
    matrix = to_photo @ to_table
    size, numbers = (pixels[0], pixels[1]), (matrix / matrix[2, 2]).flatten()[:8].tolist()
    flat = image.transform(size, Image.Transform.PERSPECTIVE, numbers, Image.Resampling.BILINEAR, fillcolor=_UNSEEN)
    # What lies behind the camera would otherwise be filled with the sky, upside down.
    mask = Image.new("1", size)
    ImageDraw.Draw(mask).polygon(mapped(np.linalg.inv(to_table), shapely.get_coordinates(seen)).flatten().tolist(), 1)
    return Image.composite(flat, Image.new("RGB", size, _UNSEEN), mask)


def _note(tolerance: float, is_board: bool) -> str:
    note = (
        f'If your taps are {SLIP} pixels off, positions move by up to about {tolerance:g}", so that is the tolerance. '
        "A shot that so small a move would change is in doubt, and the doubt roll decides it."
    )
    if is_board or tolerance <= 5 * _STEP:
        return note
    return f"{note.replace('so small a move', 'such a move')} The corners of something larger would do better."
