"""Shapes with straight sides in the place of curves, which are good for a picture and never for a ruling."""

import math

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.shapes import Shape

ROUNDNESS = 16  # sides to a quarter of a circle


def outline(shape: Shape, grown: float = 0.0) -> BaseGeometry:
    radius = shape.radius + grown
    return shape.core.buffer(radius, quad_segs=ROUNDNESS) if radius else shape.core


def fine_outline(shape: Shape, grown: float = 0.0) -> BaseGeometry:
    """With so many sides that they stay within a pixel of the curve in the closest view."""
    radius = shape.radius + grown
    return shape.core.buffer(radius, quad_segs=min(2000, 16 + int(160 * math.sqrt(radius)))) if radius else shape.core


def ground_in(*geometries: BaseGeometry) -> BaseGeometry:
    """Their union, less the stray lines and points that shapely's operations leave and then trip over."""
    parts = shapely.get_parts(shapely.get_parts(shapely.make_valid(list(geometries))))
    polygons = [part for part in parts if part.area]
    return shapely.union_all(polygons) if polygons else shapely.Polygon()
