"""Shapes as a picture needs them: with straight sides, and in perspective. No ruling uses these."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.arrays import Floats
from skirmish.geometry.shapes import Shape

ROUNDNESS = 16  # sides to a quarter of a circle


def outline(shape: Shape, grown: float = 0.0) -> BaseGeometry:
    radius = shape.radius + grown
    return shape.core.buffer(radius, quad_segs=ROUNDNESS) if radius else shape.core


def fine_outline(shape: Shape, grown: float = 0.0) -> BaseGeometry:
    """Returns the shape with so many sides that they stay within a pixel of the curve in the closest view."""
    radius = shape.radius + grown
    return shape.core.buffer(radius, quad_segs=min(2000, 16 + int(160 * math.sqrt(radius)))) if radius else shape.core


def unite_areas(*geometries: BaseGeometry) -> BaseGeometry:
    """Returns their union, less the stray lines and points that shapely's operations leave and then trip over."""
    parts = shapely.get_parts(shapely.get_parts(shapely.make_valid(list(geometries))))
    polygons = [part for part in parts if part.area]
    return shapely.union_all(polygons) if polygons else shapely.Polygon()


Place = tuple[float, float, float]

_NEAREST = 1e-3  # what is less than this far ahead of the eye is left out


@dataclass(frozen=True)
class Camera:
    """Its picture is in inches, as measured at `aim`, which is the picture's origin. Up is up."""

    eye: Place
    aim: Place

    @cached_property
    def distance(self) -> float:
        return float(np.linalg.norm(np.subtract(self.aim, self.eye)))

    @cached_property
    def _axes(self) -> Floats:
        """Right, up and ahead. Straight up or down, east is to the right."""
        ahead = np.subtract(self.aim, self.eye) / self.distance
        right = np.cross(ahead, (0, 0, 1)) if np.hypot(*ahead[:2]) > _NEAREST else np.array([1.0, 0, 0])
        right /= np.linalg.norm(right)
        return np.column_stack([right, np.cross(right, ahead), ahead])

    def project_face(self, corners: Floats) -> BaseGeometry:
        """Returns the picture of a flat polygon, given by a row of x, y and height for each corner."""
        local = (corners - self.eye) @ self._axes
        ahead, following = local[:, 2] >= _NEAREST, np.roll(local, -1, axis=0)
        crosses = ahead != np.roll(ahead, -1)
        share = (_NEAREST - local[:, 2]) / np.where(crosses, following[:, 2] - local[:, 2], 1)
        cut = local + (following - local) * share[:, None]
        kept = np.stack([local, cut], axis=1)[np.column_stack([ahead, crosses])]
        return shapely.Polygon(kept[:, :2] / kept[:, 2:] * self.distance if len(kept) > 2 else None)

    def project_cap(self, ground: BaseGeometry, height: float) -> BaseGeometry:
        """Returns the picture of this ground, lifted to a height."""
        caps = []
        for polygon in shapely.get_parts(ground):
            edge, *holes = (self.project_face(_lift_ring(ring, height)) for ring in shapely.get_rings(polygon))
            caps.append(unite_areas(edge).difference(unite_areas(*holes)))
        return unite_areas(*caps)

    def project_sides(self, ground: BaseGeometry, bottom: float, top: float) -> list[BaseGeometry]:
        """Returns the picture of each side that faces the eye, of this ground between two heights."""
        found = []
        for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(ground))):
            low, high = _lift_ring(ring, bottom), _lift_ring(ring, top)
            run, away = np.diff(low[:, :2], axis=0), low[:-1, :2] - self.eye[:2]
            for edge in np.flatnonzero(run[:, 1] * away[:, 0] < run[:, 0] * away[:, 1]):
                found.append(self.project_face(np.array([low[edge], low[edge + 1], high[edge + 1], high[edge]])))
        return found


def _lift_ring(ring: BaseGeometry, height: float) -> Floats:
    points = shapely.get_coordinates(ring)
    return np.column_stack([points, np.full(len(points), height)])
