"""A photo of the real table: set upright, and straightened to scale."""

import io
import math
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from multiprocessing import get_context
from typing import Annotated

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from pydantic import Base64Bytes, Field

from skirmish.errors import SkirmishError
from skirmish.geometry.shapes import Point
from skirmish.loading.table import parse_length
from skirmish.svg.bitmaps import flatten_upright
from skirmish.web.messages import Message, Spot, Zoom

# From four taps on a photo to inches on the table, and how far that can be trusted.

Array = NDArray[np.float64]

SLIP = 3  # pixels by which a tap may be off: the screen's or the photo's, whichever are larger
_TRIALS = 300
_SHARE = 90  # per cent of spots and trials that the error covers
_SMALLEST = 20  # pixels between two taps
_LENS = 0.75  # a phone's main camera: focal length over the picture's longer side


def compute_homography(sources: Array, targets: Array) -> Array:
    """Returns the perspective that takes four points to four others. On their side of the horizon, w is positive."""

    def from_basis(points: Array) -> Array:
        columns = np.vstack([points.T, np.ones(4)])
        return np.asarray(columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3]))

    return np.asarray(from_basis(targets) @ np.linalg.inv(from_basis(sources)), np.float64)


def map_points(matrix: Array, points: Array) -> Array:
    projected = points @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(projected[:, :2] / projected[:, 2:], np.float64)


def list_corners(size: Point) -> Array:
    return np.array([[0, 0], [size[0], 0], size, [0, size[1]]], np.float64)


def order_taps(taps: Sequence[Point], size: Point, picture: tuple[int, int], *, swapped: bool = False) -> Array:
    """Returns the taps in the order of `list_corners`. Which sides are the width is judged from the perspective."""
    points = np.array(taps, float)
    offsets = points - points.mean(axis=0)
    points = points[np.argsort(np.arctan2(-offsets[:, 1], offsets[:, 0]))]  # a picture's y runs down
    outline = shapely.Polygon(points)
    is_convex = outline.area and len(outline.convex_hull.simplify(1).boundary.coords) >= 5
    if not is_convex or np.hypot(*(points - np.roll(points, 1, axis=0)).T).min() < _SMALLEST:
        raise SkirmishError("those four points are not the corners of a rectangle; drag each onto a corner")
    turns = sorted(range(4), key=lambda turn: -np.roll(points, -turn, axis=0)[:2, 1].sum())  # the nearest side first
    across = next(turn for turn in turns if (turn - turns[0]) % 2)
    ways = [np.roll(points, -turn, axis=0) for turn in (turns[0], across)]
    ways.sort(key=lambda way: round(_measure_misfit(way, size, picture), 6))
    return ways[1 if swapped else 0]


def _measure_misfit(corners: Array, size: Point, picture: tuple[int, int]) -> float:
    """Returns how unlike in length a camera would find an inch across and an inch up, if these were the corners."""
    axes = compute_homography(list_corners(size), (corners - np.array(picture) / 2) / (_LENS * max(picture)))
    return abs(math.log(np.linalg.norm(axes[:, 0]) / np.linalg.norm(axes[:, 1])))


def estimate_likely_error(
    taps: Array, size: Point, spots: Array, zooms: Array | float = 1, scale: float = math.inf
) -> float:
    """Returns how far these spots move among themselves, when every tap is SLIP pixels off in some direction.

    `zooms` are the screen's pixels to one of the photo's at each corner, and `scale` is those to an inch at the spots.
    """
    random = np.random.default_rng(0)
    corners = list_corners(size)
    seen = map_points(compute_homography(corners, taps), spots)
    truth = _centre_points(spots)

    def jitter(points: Array, by: Array | float) -> Array:
        angles = random.uniform(0, math.tau, len(points))
        return np.asarray(points + np.column_stack([by * np.cos(angles), by * np.sin(angles)]))

    errors = []
    for _ in range(_TRIALS):
        to_table = compute_homography(jitter(taps, SLIP / np.minimum(zooms, 1)), corners)
        shown = map_points(to_table, seen)
        slips = map_points(to_table, jitter(seen, SLIP)) - shown
        found = _centre_points(shown + slips * np.maximum(1, SLIP / scale / np.hypot(*slips.T))[:, None])
        turn = np.vdot(found, truth)  # a shift or a turn of the whole table changes no ruling
        errors.append(np.abs(found * turn / abs(turn) - truth))
    return float(np.percentile(errors, _SHARE))


def _centre_points(points: Array) -> NDArray[np.complex128]:
    return np.asarray((points - points.mean(axis=0)) @ np.array([1, 1j]))


MOST_PIXELS = 70_000_000
LONGEST_SIDE = 2400  # pixels, of the upright picture and of the straightened one
AROUND = (30, 22, 16, 12, 9, 6, 4, 2, 0)  # inches of table round a mat or a sheet: the most that is good enough
MOST_TOLERANCE = 1  # inches; with more, a die would allow shots through walls
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "HEIF")
_UNSEEN = (228, 228, 228)
_STEP = 0.05  # inches, to which the tolerance is rounded up
_CLOSE = 0.25  # inches of tolerance that call for no advice
_SIZES = (1, 600)  # inches

Pixels = Annotated[float, Field(ge=1, le=100_000)]


class Photo(Message):
    """`taps` are the corners of something of this `size`, in the upright picture's pixels and in any order.

    `zooms` are the screen's pixels to one of the photo's as each was set, and `screen` is the room for the board.
    """

    picture: Base64Bytes
    taps: tuple[Spot, Spot, Spot, Spot]
    size: tuple[str, str]
    is_board: bool
    swapped: bool = False
    zooms: tuple[Zoom, Zoom, Zoom, Zoom] | None = None
    screen: tuple[Pixels, Pixels] | None = None


@dataclass(frozen=True)
class Straightened:
    picture: bytes
    board: Point
    tolerance: float
    note: str


def set_upright(data: bytes) -> bytes:
    """Returns an upright JPEG, no larger than is useful, and without EXIF data, which may say where it was taken."""
    return convert_heic(data, "that file") or _convert_to_jpeg(data, "that file")


def _convert_to_jpeg(data: bytes, name: str) -> bytes:
    return _encode_jpeg(_read_upright(data, name), quality=92)


def convert_heic(data: bytes, name: str) -> bytes | None:
    """Returns a JPEG, if that is a HEIC. It is read in a process of its own, as some damage crashes the decoder."""
    if data[4:8] != b"ftyp":
        return None
    try:
        import pillow_heif
    except ImportError:
        advice = 'save it as a JPEG, or in a copy of the repository run: pip install ".[heic]"'
        raise SkirmishError(f"{name} seems to be a HEIC picture, which needs the extra [heic]; {advice}") from None
    with ProcessPoolExecutor(1, get_context("spawn"), pillow_heif.register_heif_opener) as decoder:
        try:
            return decoder.submit(_convert_to_jpeg, data, name).result()
        except BrokenProcessPool:
            raise _refuse_picture(name) from None


def _refuse_picture(name: str) -> SkirmishError:
    return SkirmishError(f"{name} is not a whole JPEG, PNG, HEIC, WebP or GIF picture; save it again as a JPEG")


@contextmanager
def open_picture(data: bytes, name: str) -> Iterator[Image.Image]:
    """Yields the image. Pillow decodes it only when it is used, so damage may show anywhere in the block."""
    if not data:
        raise SkirmishError(f"{name} is empty; choose another picture")
    try:
        with warnings.catch_warnings(action="ignore"):
            yield Image.open(io.BytesIO(data), formats=[it for it in _FORMATS if it != "HEIF" or it in Image.OPEN])
    except Image.DecompressionBombError:
        raise SkirmishError(f"{name} has over {MOST_PIXELS // 10**6} million pixels; use a smaller copy") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):  # the last two are pillow_heif's
        raise _refuse_picture(name) from None


def _read_upright(data: bytes, name: str) -> Image.Image:
    with open_picture(data, name) as image:
        if image.width * image.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        return flatten_upright(image, LONGEST_SIDE)


def _encode_jpeg(image: Image.Image, quality: int) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return file.getvalue()


def straighten_photo(photo: Photo) -> Straightened:
    image = _read_upright(photo.picture, "the photo")
    size = _read_side("the width", photo.size[0]), _read_side("the depth", photo.size[1])
    taps = order_taps(photo.taps, size, image.size, swapped=photo.swapped)
    to_photo = compute_homography(list_corners(size), taps)
    by_tap = dict(zip(photo.taps, photo.zooms or (1,) * 4, strict=True))
    zooms = np.array([by_tap[x, y] for x, y in taps])
    board: Point
    for margin in (0,) if photo.is_board else AROUND:
        seen = _clip_to_view(to_photo, image.size, shapely.box(-margin, -margin, size[0] + margin, size[1] + margin))
        if not seen.area:
            raise SkirmishError("those corners are outside the photo; drag each onto a corner")
        west, south, east, north = seen.bounds
        corner, board = (west, south), (math.ceil(east - west), math.ceil(north - south))
        if photo.is_board:
            corner, board = (0.0, 0.0), (round(size[0], 6), round(size[1], 6))
        scale = min(photo.screen[0] / board[0], photo.screen[1] / board[1]) if photo.screen else math.inf
        if (error := estimate_likely_error(taps, size, spots := _sample_spots(seen), zooms, scale)) <= MOST_TOLERANCE:
            break
    else:
        advice = "zoom in to set each corner, hold the camera higher, or use the corners of something larger"
        raise SkirmishError(f'things would be about {error:.1f}" out, which is too much to rule by; {advice}')
    tolerance = round(math.ceil(error / _STEP) * _STEP, 2)
    note = _write_note(tolerance, photo.is_board, blames_screen=error > 1.25 * estimate_likely_error(taps, size, spots))
    if not photo.is_board and margin < AROUND[0]:
        kept = f'within {margin}" of' if margin else "between"
        note = f"Only what is {kept} those corners is good enough, so the board ends there. {note}"
    picture = _warp_to_plan(image, to_photo, seen, corner, board)
    return Straightened(_encode_jpeg(picture, quality=85), board, tolerance, note)


def _read_side(name: str, text: str) -> float:
    inches = parse_length(f"{name} in inches", text)
    if not _SIZES[0] <= inches <= _SIZES[1]:
        advice = "give any other unit, as in 90cm or 297mm"
        raise SkirmishError(f"{name} must be from {_SIZES[0]} to {_SIZES[1]} inches; {advice}")
    return inches


def _clip_to_view(to_photo: Array, picture: tuple[int, int], area: shapely.Polygon) -> shapely.Polygon:
    """Returns the part of the area that the photo shows. Each edge of the photo is a straight line on the table."""
    across, down, ahead = to_photo
    corners = shapely.get_coordinates(area)[:-1]
    for edge in (across, down, picture[0] * ahead - across, picture[1] * ahead - down):
        inside = corners @ edge[:2] + edge[2]
        kept = []
        for here, there in pairwise(range(-1, len(corners))):
            if (inside[here] < 0) != (inside[there] < 0):
                share = inside[here] / (inside[here] - inside[there])
                kept.append(corners[here] + share * (corners[there] - corners[here]))
            if inside[there] >= 0:
                kept.append(corners[there])
        corners = np.array(kept).reshape(-1, 2)
    return shapely.Polygon(corners if len(corners) > 2 else None)


def _sample_spots(area: shapely.Polygon) -> Array:
    west, south, east, north = area.bounds
    xs, ys = (axis.ravel() for axis in np.meshgrid(np.linspace(west, east, 13), np.linspace(south, north, 13)))
    inside = shapely.contains_xy(area, xs, ys)
    return np.vstack([np.column_stack([xs[inside], ys[inside]]), shapely.get_coordinates(area)[:-1]])


def _warp_to_plan(
    image: Image.Image, to_photo: Array, seen: shapely.Polygon, corner: Point, board: Point
) -> Image.Image:
    pixels = [max(1, round(side * LONGEST_SIDE / max(board))) for side in board]
    across, up = np.divide(board, pixels)
    to_table = np.array([[across, 0, corner[0]], [0, -up, corner[1] + board[1]], [0, 0, 1]])
    matrix = to_photo @ to_table
    size, numbers = (pixels[0], pixels[1]), (matrix / matrix[2, 2]).flatten()[:8].tolist()
    flat = image.transform(size, Image.Transform.PERSPECTIVE, numbers, Image.Resampling.BILINEAR, fillcolor=_UNSEEN)
    # What lies behind the camera would otherwise be filled with the sky, upside down.
    mask = Image.new("1", size)
    outline = map_points(np.linalg.inv(to_table), shapely.get_coordinates(seen))
    ImageDraw.Draw(mask).polygon(outline.flatten().tolist(), 1)
    return Image.composite(flat, Image.new("RGB", size, _UNSEEN), mask)


def _write_note(tolerance: float, is_board: bool, *, blames_screen: bool) -> str:
    sentences = [
        f'Taps {SLIP} pixels off can move things about {tolerance:g}", so that is the tolerance.',
        "Doubtful arc or sight gets a roll; range and cover are only named as close calls.",
    ]
    if tolerance > _CLOSE and blames_screen:
        sentences.append("Zooming in to tap gives a closer fit.")
    if tolerance > _CLOSE and not is_board:
        sentences.append("The corners of something larger would do better.")
    return " ".join(sentences)
