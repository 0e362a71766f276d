"""The plainest way to say what a shape is, and the points that put it in its place. Lengths are inches."""

import cmath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.polygons import fine_outline
from skirmish.geometry.shapes import Disc, Shape

Run = tuple[complex, ...]

_ALIKE = 0.012  # shapes that differ by less are the same to a tape
_STRAIGHT = 0.001
_SMOOTH = 0.03  # by so much a curve may leave the corners that are listed for it
_ROUND = 24  # corners, with fewer of which it is no circle


@dataclass(frozen=True)
class Build:
    """What the `runs` of points are depends on the `form`.

    | form | `size` | `runs` |
    |---|---|---|
    | circle | diameter | the centre |
    | rectangle | length, width | the ends of a long side, which has the shape on its left |
    | left L, right L | the arms, outside | the outer corner and the long arm's end; the short arm is on that side |
    | line | length | the points along its middle |
    | outline | length, width, over all | the corners of each edge; an edge inside another is a hole |

    An L and a line are so `thick`, and so are the walls of any other form that is hollow.
    """

    form: Literal["circle", "rectangle", "left L", "right L", "line", "outline"]
    size: tuple[float, ...]
    runs: tuple[Run, ...]
    thick: float = 0.0

    def ground(self) -> BaseGeometry:
        """What somebody who follows it would cover."""
        if self.form == "line":
            return _line(self.runs[0]).buffer(self.thick / 2, cap_style="flat", join_style="mitre")
        if self.form in ("left L", "right L"):
            (long, short), thick = self.size, self.thick
            corners = (0, long, long + 1j * thick, thick + 1j * thick, thick + 1j * short, 1j * short)
            return self._laid([it if self.form == "left L" else it.conjugate() for it in corners])
        whole = self._filled()
        return whole.difference(whole.buffer(-self.thick, join_style="mitre")) if self.thick else whole

    def middles(self) -> list[BaseGeometry]:
        """The lines that could be the middle of its walls."""
        if self.form == "line":
            return [_line(self.runs[0])]
        if self.form in ("left L", "right L"):
            return [line.middles()[0] for line in _lines(self.ground())]
        if self.thick:
            return [self._filled().buffer(-self.thick / 2, join_style="mitre").boundary]
        if self.form == "rectangle":
            corners = np.array(_corners(self._filled().boundary))
            sides = (corners + np.roll(corners, 1)) / 2
            return [_line(sides[1::2]), _line(sides[::2])]
        return []

    def _filled(self) -> BaseGeometry:
        if self.form == "circle":
            centre = self.runs[0][0]
            return fine_outline(Disc((centre.real, centre.imag), self.size[0] / 2))
        if self.form == "rectangle":
            length, width = self.size
            return self._laid([0, length, length + 1j * width, 1j * width])
        return shapely.build_area(shapely.MultiLineString([_line((*run, run[0])) for run in self.runs]))

    def _laid(self, corners: Sequence[complex]) -> shapely.Polygon:
        start, end = self.runs[0]
        return shapely.Polygon(_line([start + it * cmath.rect(1, cmath.phase(end - start)) for it in corners]).coords)


def build_of(shape: Shape) -> Build:
    if isinstance(shape, Disc):
        return Build("circle", (2 * shape.radius,), ((complex(*shape.centre),),))
    ground = shape.core.simplify(_STRAIGHT)
    guesses = _guesses(ground) if isinstance(ground, shapely.Polygon) else ()
    return next((it for it in guesses if strays(it, ground) <= _ALIKE), None) or _outline(ground)


def strays(build: Build, ground: BaseGeometry) -> float:
    """How far it is from the ground that it should cover, at the worst."""
    built = build.ground()
    return float(built.hausdorff_distance(ground)) if built.area and built.is_valid else np.inf


def _guesses(ground: shapely.Polygon) -> Iterator[Build]:
    """The plainest first."""
    filled, corners = shapely.Polygon(ground.exterior), _corners(shapely.orient_polygons(ground).exterior)
    walls = min((ground.exterior.distance(hole) for hole in ground.interiors), default=0.0)
    if len(corners) >= _ROUND:
        centre = shapely.minimum_bounding_circle(filled).centroid
        diameter = 2 * float(shapely.minimum_bounding_radius(filled))
        yield Build("circle", (diameter,), ((complex(centre.x, centre.y),),), walls)
    if len(corners) == 4:
        a, b, c, _ = min(_turns(corners), key=lambda it: (-round(abs(it[1] - it[0]), 3), it[0].imag, it[0].real))
        yield Build("rectangle", (abs(b - a), abs(c - b)), ((a, b),), walls)
    if walls:
        yield _outline(filled, walls)
        return
    if len(corners) == 6:
        for a, b, c, _, _, f in _turns(corners):
            if abs(b - a) >= abs(f - a) - _STRAIGHT:
                yield Build("left L", (abs(b - a), abs(f - a)), ((a, b),), abs(c - b))
            else:
                yield Build("right L", (abs(f - a), abs(b - a)), ((a, f),), abs(c - b))
    yield from _lines(ground)


def _lines(ground: BaseGeometry) -> Iterator[Build]:
    """A band's corners face each other in pairs across its middle, starting with the two at one end."""
    corners = np.array(_corners(ground.boundary))
    half = len(corners) // 2
    if len(corners) % 2:
        return
    sides = abs(corners - np.roll(corners, 1))
    thick = sides[:half]
    could_end = (abs(thick - sides[half:]) < _ALIKE) & (abs(thick * (sides.sum() / 2 - thick) / ground.area - 1) < 0.02)
    for start in np.flatnonzero(could_end)[:_ROUND]:
        turned = np.roll(corners, -start)
        middle = _line((turned[:half] + turned[: half - 1 : -1]) / 2)
        yield Build("line", (middle.length,), (_points(middle),), float(thick[start]))


def _outline(ground: BaseGeometry, walls: float = 0.0) -> Build:
    rings = shapely.get_rings(shapely.get_parts(ground if walls else ground.simplify(_SMOOTH)))
    return Build("outline", _size(ground), tuple(map(_corners, rings)), walls)


def _size(ground: BaseGeometry) -> tuple[float, ...]:
    """Of the smallest box round it. A triangle has three, and that along its longest side is the one to measure."""
    a, b, c, *_ = _points(shapely.oriented_envelope(ground).boundary)
    corners = np.array(_corners(ground.convex_hull.boundary))
    longest = max(corners - np.roll(corners, 1), key=abs)
    turned = corners * abs(longest) / longest
    length, width = float(np.ptp(turned.real)), float(np.ptp(turned.imag))
    is_as_small = length * width <= abs(b - a) * abs(c - b) + _ALIKE
    return tuple(sorted((length, width) if is_as_small else (abs(b - a), abs(c - b)), reverse=True))


def _turns(corners: Run) -> Iterator[Run]:
    return (corners[start:] + corners[:start] for start in range(len(corners)))


def _points(line: BaseGeometry) -> Run:
    return tuple(complex(x, y) for x, y in shapely.get_coordinates(line))


def _corners(ring: BaseGeometry) -> Run:
    return _points(ring)[:-1]


def _line(points: "Sequence[complex] | np.typing.NDArray[np.complex128]") -> shapely.LineString:
    return shapely.LineString([(it.real, it.imag) for it in points])
