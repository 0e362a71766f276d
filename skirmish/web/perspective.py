"""From four taps on a photo to inches on the table, and how far that can be trusted."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from skirmish.geometry.shapes import Point
from skirmish.problems import SkirmishError

Array = NDArray[np.float64]

SLIP = 3  # pixels by which a tap may be off: the screen's or the photo's, whichever are larger
_TRIALS = 300
_SHARE = 90  # per cent of spots and trials that the error covers
_SMALLEST = 20  # pixels between two taps
_LENS = 0.75  # a phone's main camera: focal length over the picture's longer side


def homography(sources: Array, targets: Array) -> Array:
    """The perspective that takes four points to four others. On their side of the horizon, w is positive."""

    def from_basis(points: Array) -> Array:
        columns = np.vstack([points.T, np.ones(4)])
        return np.asarray(columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3]))

    return np.asarray(from_basis(targets) @ np.linalg.inv(from_basis(sources)), np.float64)


def mapped(matrix: Array, points: Array) -> Array:
    projected = points @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(projected[:, :2] / projected[:, 2:], np.float64)


def corners_of(size: Point) -> Array:
    return np.array([[0, 0], [size[0], 0], size, [0, size[1]]], np.float64)


def in_order(taps: Sequence[Point], size: Point, picture: tuple[int, int], *, swapped: bool = False) -> Array:
    """The taps as `corners_of` lists them. Which sides are the width is judged from the perspective."""
    points = np.array(taps, float)
    offsets = points - points.mean(axis=0)
    points = points[np.argsort(np.arctan2(-offsets[:, 1], offsets[:, 0]))]  # a picture's y runs down
    outline = shapely.Polygon(points)
    if len(outline.convex_hull.simplify(1).boundary.coords if outline.area else ()) < 5 or (
        np.hypot(*(points - np.roll(points, 1, axis=0)).T).min() < _SMALLEST
    ):
        raise SkirmishError("those four points are not the corners of a rectangle; drag each onto a corner")
    nearest_first = sorted((np.roll(points, -turn, axis=0) for turn in range(4)), key=lambda it: -it[:2, 1].sum())
    first = nearest_first[0]
    across = next(it for it in nearest_first if not np.array_equal(it, first) and not np.array_equal(it[2], first[0]))
    ways = sorted([first, across], key=lambda way: round(_misfit(way, size, picture), 6))
    return ways[swapped]


def _misfit(corners: Array, size: Point, picture: tuple[int, int]) -> float:
    """How unlike in length a camera would find an inch across and an inch up, if these were the corners."""
    axes = homography(corners_of(size), (corners - np.array(picture) / 2) / (_LENS * max(picture)))
    return abs(math.log(np.linalg.norm(axes[:, 0]) / np.linalg.norm(axes[:, 1])))


def likely_error(taps: Array, size: Point, spots: Array, zooms: Array | float = 1, scale: float = math.inf) -> float:
    """How far these spots on the table move among themselves, when every tap is SLIP pixels off in some direction.

    `zooms` are the screen's pixels to one of the photo's at each corner, and `scale` is those to an inch at the spots.
    """
    random = np.random.default_rng(0)
    corners = corners_of(size)
    seen = mapped(homography(corners, taps), spots)
    truth = _about_centre(spots)

    def slipped(points: Array, by: Array | float) -> Array:
        angles = random.uniform(0, math.tau, len(points))
        return np.asarray(points + np.column_stack([by * np.cos(angles), by * np.sin(angles)]))

    errors = []
    for _ in range(_TRIALS):
        to_table = homography(slipped(taps, SLIP / np.minimum(zooms, 1)), corners)
        shown = mapped(to_table, seen)
        slips = mapped(to_table, slipped(seen, SLIP)) - shown
        found = _about_centre(shown + slips * np.maximum(1, SLIP / scale / np.hypot(*slips.T))[:, None])
        turn = np.vdot(found, truth)  # a shift or a turn of the whole table changes no ruling
        errors.append(np.abs(found * turn / abs(turn) - truth))
    return float(np.percentile(errors, _SHARE))


def _about_centre(points: Array) -> NDArray[np.complex128]:
    return np.asarray((points - points.mean(axis=0)) @ np.array([1, 1j]))
