"""From the points in a file to a piece's shape, with a line's openings cut out of it."""

import math
import re
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
import shapely
from numpy.typing import NDArray

from skirmish.geometry.shapes import Disc, Patch, Point, Shape
from skirmish.geometry.tolerances import LENGTH

Ring = NDArray[np.float64]
Outline = shapely.Polygon | shapely.MultiPolygon

LINE_WIDTH = 0.25
MOST_CROSSINGS = 5_000  # of one line
_UNTANGLED = 500
_SAMPLE = 40


@dataclass(frozen=True, eq=False)
class Drawing:
    """A circle's centre, a line's points, or a polygon's edge and then its holes. `width` is across the first two."""

    form: Literal["circle", "line", "polygon"]
    rings: tuple[Ring, ...]
    width: float = 0.0

    @property
    def middle(self) -> Point:
        x, y = (self.rings[0].min(axis=0) + self.rings[0].max(axis=0)) / 2
        return float(x), float(y)

    @property
    def vertices(self) -> int:
        return sum(map(len, self.rings))

    def mirrored(self, signs: Point, about: Point) -> Self:
        return replace(self, rings=tuple((ring - about) * signs + about for ring in self.rings))

    def turned(self, degrees: float, about: Point) -> Self:
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        if degrees % 90 == 0:
            cos, sin = round(cos), round(sin)  # so that a quarter turn keeps a piece on its grid
        turn = np.array([[cos, sin], [-sin, cos]])
        return replace(self, rings=tuple((ring - about) @ turn + about for ring in self.rings)) if degrees else self

    def shifted(self, by: Point) -> Self:
        return replace(self, rings=tuple(ring + by for ring in self.rings))

    def shape(self) -> Shape:
        if self.form == "circle":
            return Disc(self.middle, self.width / 2)
        if self.form == "line":
            return Patch(_band(self.rings[0], self.width))
        return Patch(shapely.Polygon(self.rings[0], self.rings[1:]))


def rectangle(anchor: Point, size: Point, rotation: float, *, by_corner: bool) -> Drawing:
    corners = (np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) - (0 if by_corner else 0.5)) * size + anchor
    return Drawing("polygon", (corners,)).turned(rotation, anchor)


def _band(points: Ring, width: float) -> Outline:
    closed = len(points) > 3 and math.dist(points[0], points[-1]) <= LENGTH
    line = shapely.LinearRing(points[:-1]) if closed else shapely.LineString(points)
    return line.buffer(width / 2, cap_style="flat", join_style="mitre")


def is_flat(ring: Ring) -> bool:
    """Whether the points all lie on one line."""
    return len(ring) < 3 or shapely.LineString(ring).convex_hull.area <= LENGTH * float(np.ptp(ring, 0).max())


def flaw(outline: shapely.Geometry) -> tuple[str, Point] | None:
    """GEOS's name for what makes a polygon invalid, and where."""
    found = re.fullmatch(r"(.*)\[(\S+) (\S+)\]", shapely.is_valid_reason(outline))
    return (found[1], (float(found[2]), float(found[3]))) if found else None


def likeness(rings: list[Ring]) -> Outline:
    """A valid outline that looks like an invalid polygon; or for a scribble, which would take minutes, its hull."""
    if crossings(*rings) > _UNTANGLED:
        return _solid(shapely.LineString(rings[0]).convex_hull, 1.0)
    return _solid(shapely.make_valid(shapely.Polygon(rings[0], rings[1:]), method="structure"), 1.0)


def crossings(*lines: Ring) -> int:
    """About how many times they cross themselves and each other, judged from a sample of their stretches."""
    if sum(map(len, lines)) < _SAMPLE:
        return 0
    stretches = np.asarray(shapely.linestrings(np.concatenate([np.stack([it[:-1], it[1:]], 1) for it in lines])))
    sample = stretches[:: max(1, len(stretches) // _SAMPLE)]
    return int(shapely.STRtree(stretches).query(sample, "crosses").shape[1]) * len(stretches) // len(sample) // 2


def distances_along(points: Ring) -> Ring:
    return np.concatenate([[0], np.hypot(*np.diff(points, axis=0).T).cumsum()])


def cut_out(line: Drawing, whole: Outline, spans: list[tuple[float, float]]) -> tuple[Outline, list[Outline]]:
    """What is left of the line, and the part for each span. They are cut by the same edges, so no seam opens."""
    points, along = line.rings[0], distances_along(line.rings[0])
    cutters = []
    for start, end in spans:
        first, last = (np.column_stack([np.interp([at], along, axis) for axis in points.T]) for at in (start, end))
        between = points[(along > start + LENGTH) & (along < end - LENGTH)]
        cutters.append(_band(np.concatenate([first, between, last]), line.width + 2 * LENGTH))
    rest = _solid(whole.difference(shapely.union_all(cutters)), line.width)
    return rest, [_solid(whole.intersection(cutter), line.width) for cutter in cutters]


def _solid(outline: shapely.Geometry, width: float) -> Outline:
    """Without the films that rounding leaves where a cut meets the line's end or another cut."""
    parts = [part for part in shapely.get_parts(outline) if part.area > LENGTH * width / 2]
    return parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts)
