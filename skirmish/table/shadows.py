"""What the attacker sees and does not see, as shapes on the board. They illustrate a ruling, and never decide one."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.arrays import Floats, Points, towards
from skirmish.geometry.polygons import ground_in
from skirmish.geometry.shapes import Footprint, Point, bearing
from skirmish.geometry.sight import Footprints, Obstacles, light_from
from skirmish.table.sight import PASSING
from skirmish.table.things import Piece, Thing

LINES = 720  # all round, for the curves between corners; a third as many again go across the target
VIEWPOINTS = 16  # round a base that sees from anywhere


def near_side(eye: Point, body: Footprint, first: float, last: float) -> list[Point]:
    """Points along the side of the body that faces the eye, from one angle to another."""
    one, origin = Footprints.of([body]), complex(*eye)
    if body.is_round:  # closer together at the ends, where the outline runs away from the eye
        angles = first + (last - first) * (1 - np.cos(np.linspace(0, math.pi, 49))) / 2
    else:
        corners = first + (np.angle(one.corners()[0] - origin) - first) % math.tau
        angles = np.sort([first, last, *corners[corners < last]])
    lengths = one[np.zeros(len(angles), np.intp)].chord(np.full(len(angles), origin), towards(angles)).enter
    return [(x, y) for x, y in _coordinates(origin + towards(angles) * lengths).tolist()]


def wedge(eye: Point, side: Sequence[Point]) -> BaseGeometry:
    """All the lines from the eye to these points; a line, if they are one."""
    shape = shapely.Polygon([eye, *side])
    return shape if shape.is_valid and shape.area else shapely.LineString([eye, side[len(side) // 2]])


def viewpoints(footprint: Footprint, target: Point) -> list[Point]:
    """Points round a footprint, with those that see farthest round either side of something at the target."""
    if footprint.is_round:
        angles = bearing(footprint.centre, target) + np.linspace(0, math.tau, VIEWPOINTS, endpoint=False)
        rim = _coordinates(footprint.hub + footprint.radius * towards(angles))
    else:
        rim = shapely.get_coordinates(footprint.core.segmentize(footprint.reach * 2 / 3))
    return [(x, y) for x, y in rim.tolist()]


def lit_from(
    eyes: Sequence[Point], things: Sequence[Thing], attacker: Footprint, target: Footprint, far: float
) -> BaseGeometry:
    """The ground that a line from any of the eyes reaches past these things, up to `far` away."""
    woods = {thing.id: thing for thing in things if obscures(thing)}
    solids = Obstacles.solid([thing for thing in things if thing.id not in woods])
    obstacles, ends = Obstacles.joined(solids, Obstacles.woods(list(woods.values()))), Footprints.of([attacker, target])
    lines, lit = LINES if len(eyes) == 1 else LINES // 4, []
    for eye in eyes:
        origin, (first, last) = complex(*eye), ends[1:].view(np.array([complex(*eye)]))
        across = np.linspace(1.5 * first[0] - last[0] / 2, 1.5 * last[0] - first[0] / 2, lines // 3)
        angles = np.concatenate([np.linspace(0, math.tau, lines), across])
        lit.append(shapely.Polygon(_coordinates(light_from(origin, angles, obstacles, ends, PASSING, far))))
    return ground_in(*lit)


def obscures(thing: Thing) -> bool:
    return isinstance(thing, Piece) and thing.sight == "obscures"


def _coordinates(points: Points) -> Floats:
    return np.column_stack([points.real, points.imag])
