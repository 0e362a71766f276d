"""From the points in a file to a piece's shape, with a line's openings cut out of it."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.polygons import fine_outline
from skirmish.geometry.shapes import Disc, Patch, Point, Shape
from skirmish.geometry.tolerances import LENGTH, START

Ring = NDArray[np.float64]
Outline = shapely.Polygon | shapely.MultiPolygon

LINE_WIDTH = 0.25
MOST_CROSSINGS = 5_000  # of one line
_UNTANGLED = 500
_SAMPLE = 40


@dataclass(frozen=True, eq=False)
class Drawing:
    """A circle's centre, a line's points, or a polygon's edge and then its holes. `width` is across the first two.

    A hollow one has `walls` so thick. `marks` are points that go wherever it goes.
    """

    form: Literal["circle", "line", "polygon"]
    rings: tuple[Ring, ...]
    width: float = 0.0
    walls: float = 0.0
    marks: Ring = field(default_factory=lambda: np.empty((0, 2)))

    @property
    def middle(self) -> Point:
        x, y = (self.rings[0].min(axis=0) + self.rings[0].max(axis=0)) / 2
        return float(x), float(y)

    @property
    def vertices(self) -> int:
        return sum(map(len, self.rings))

    def mirrored(self, signs: Point, about: Point) -> Self:
        return self._moved(lambda ring: (ring - about) * signs + about)

    def turned(self, degrees: float, about: Point) -> Self:
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        if degrees % 90 == 0:
            cos, sin = round(cos), round(sin)  # so that a quarter turn keeps a piece on its grid
        turn = np.array([[cos, sin], [-sin, cos]])
        return self._moved(lambda ring: (ring - about) @ turn + about) if degrees else self

    def shifted(self, by: Point) -> Self:
        return self._moved(lambda ring: ring + by)

    def _moved(self, move: Callable[[Ring], Ring]) -> Self:
        return replace(self, rings=tuple(map(move, self.rings)), marks=move(self.marks))

    def shape(self) -> Shape:
        return Patch(solid(self.inside(0) - self.inside(self.walls), self.walls)) if self.walls else self._whole()

    def inside(self, depth: float) -> BaseGeometry:
        """What is at least so far inside the outline."""
        whole = self._whole()
        if whole.is_round:
            return fine_outline(whole, -min(depth, whole.radius))
        return whole.core.buffer(-depth, join_style="mitre") if depth else whole.core

    @property
    def tracks(self) -> list[Ring]:
        """The middle of each wall."""
        if not self.walls:
            return [self.rings[0]]
        return list(map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(self.inside(self.walls / 2)))))

    def _whole(self) -> Shape:
        if self.form == "circle":
            return Disc(self.middle, self.width / 2)
        if self.form == "line":
            return Patch(_band(self.rings[0], self.width))
        return Patch(shapely.Polygon(self.rings[0], self.rings[1:]))


def rectangle(anchor: Point, size: Point, rotation: float, *, by_corner: bool) -> Drawing:
    corners = (np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) - (0 if by_corner else 0.5)) * size + anchor
    return Drawing("polygon", (corners,)).turned(rotation, anchor)


def _band(points: Ring, width: float) -> Outline:
    line = shapely.LinearRing(points[:-1]) if is_closed(points) else shapely.LineString(points)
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
        return solid(shapely.LineString(rings[0]).convex_hull, 1.0)
    return solid(shapely.make_valid(shapely.Polygon(rings[0], rings[1:]), method="structure"), 1.0)


def crossings(*lines: Ring) -> int:
    """About how many times they cross themselves and each other, judged from a sample of their stretches."""
    if sum(map(len, lines)) < _SAMPLE:
        return 0
    stretches = np.asarray(shapely.linestrings(np.concatenate([np.stack([it[:-1], it[1:]], 1) for it in lines])))
    sample = stretches[:: max(1, len(stretches) // _SAMPLE)]
    return int(shapely.STRtree(stretches).query(sample, "crosses").shape[1]) * len(stretches) // len(sample) // 2


def distances_along(points: Ring) -> Ring:
    return np.concatenate([[0], np.hypot(*np.diff(points, axis=0).T).cumsum()])


def is_closed(points: Ring) -> bool:
    return len(points) > 3 and math.dist(points[0], points[-1]) <= LENGTH


def cut_out(wall: Drawing, whole: Outline, spans: list[tuple[Ring, float, float]]) -> tuple[Outline, list[Outline]]:
    """What is left of the wall, and the part for each span of a track. The same edges cut both, so no seam opens."""
    cutters, width = [], wall.walls or wall.width
    for points, start, end in spans:
        if is_closed(points) and end > distances_along(points)[-1] + LENGTH:
            points = np.concatenate([points, points[1:]])
        along = distances_along(points)
        first, last = (np.column_stack([np.interp([at], along, axis) for axis in points.T]) for at in (start, end))
        between = points[(along > start + LENGTH) & (along < end - LENGTH)]
        # The sides of a round wall are not quite parallel to its track.
        cutters.append(_band(np.concatenate([first, between, last]), width + 2 * (START if wall.walls else LENGTH)))
    rest = solid(whole.difference(shapely.union_all(cutters)), width)
    return rest, [solid(whole.intersection(cutter), width) for cutter in cutters]


def solid(outline: shapely.Geometry, width: float) -> Outline:
    """Without the films that rounding leaves where a cut meets the line's end or another cut."""
    parts = [part for part in shapely.get_parts(outline) if part.area > LENGTH * width / 2]
    return parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts)
