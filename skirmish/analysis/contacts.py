"""Where a round base just touches a shape. A lattice would miss these spots."""

from typing import Any

import numpy as np
import shapely

from skirmish.geometry.arrays import Points
from skirmish.geometry.shapes import Shape


def rings_round(shape: Shape, radius: float) -> Any:
    """Roughly where the base's centre is: all round the shape, and round each of its holes."""
    return shapely.get_parts(shape.core.buffer(shape.radius + radius).boundary)


def spots_along(ring: Any, count: int, shape: Shape, radius: float) -> tuple[Points, Points]:
    """So many, evenly spaced, and for each the direction away from the shape."""
    rough = shapely.line_interpolate_point(ring, np.linspace(0, 1, count, endpoint=False), normalized=True)
    # A buffer cuts its corners, so each spot is set again at its true distance.
    ends = shapely.get_coordinates(shapely.shortest_line(shape.core, rough)).view(complex).ravel()
    nearest, away = ends[::2], ends[1::2] - ends[::2]
    away /= np.abs(away)
    return nearest + away * (shape.radius + radius), away
