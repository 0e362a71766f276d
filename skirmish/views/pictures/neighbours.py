"""What else is round a thing that is to be labelled, and could be taken for it. Lengths are pixels."""

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

Outlines = NDArray[np.object_]

_CLEARLY = 2.0  # by so much a label is nearer its own thing than any other
_ALOOF = 4.0  # and another is at least so far from it
_INSET = 1.5
_COMPACT = 0.06  # area over perimeter squared, which for a square is 1/16
_SMALL = 400


class Neighbours:
    """Of `itself`, of which `shown` is in the window. If `concentric`, it may be a frame round one of the things."""

    def __init__(self, things: shapely.STRtree, itself: BaseGeometry, shown: BaseGeometry, concentric: bool) -> None:
        self._things = things
        every = things.geometries
        self._own, self._under = np.zeros(len(every), bool), np.zeros(len(every), bool)
        near = things.query(shown, "dwithin", _INSET)
        self._own[near] = shapely.equals_exact(every[near], itself)
        if concentric:
            centred = shapely.dwithin(shapely.centroid(every[near]), itself.centroid, 0.5)
            self._own[near] |= centred & shapely.covers(itself, every[near])
        near = near[~self._own[near]]
        larger = shapely.area(every[near]) > itself.area * 0.999
        self._under[near] = larger & shapely.intersects(every[near], shown.point_on_surface())
        if itself.area > _COMPACT * itself.length**2 and itself.area < _SMALL:
            near = near[~self._under[near]]  # a base or a mark stands out from whatever it is on
        self.aim = _aim(shown, np.where(self._under[near], shapely.boundary(every[near]), every[near]))

    def mistakable(self, boxes: Outlines, gaps: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Which boxes, at these gaps from the thing, are about as near another. Of what it is on, the edge counts."""
        box, other = self._meetings(boxes, 2 * _ALOOF)
        under, things = self._under[other], self._things.geometries[other]
        apart = shapely.distance(boxes[box], np.where(under, shapely.boundary(things), things))
        close = apart <= np.where(under, gaps[box], np.maximum(gaps[box] + _CLEARLY, _ALOOF))
        return np.bincount(box[close], minlength=len(boxes)) > 0

    def within(self, boxes: Outlines, distance: float) -> NDArray[np.intp]:
        """How many other things are so near to each box."""
        return np.bincount(self._meetings(boxes, distance)[0], minlength=len(boxes))

    def hidden_by(self, boxes: Outlines) -> NDArray[np.float64]:
        """For each box, the largest share of another thing that it covers."""
        box, other = self._meetings(boxes, 0)
        things = self._things.geometries[other]
        sound = shapely.is_valid(things) & (shapely.area(things) > 0)
        shares, box, things = np.zeros(len(boxes)), box[sound], things[sound]
        np.maximum.at(shares, box, shapely.area(shapely.intersection(boxes[box], things)) / shapely.area(things))
        return shares

    def _meetings(self, boxes: Outlines, within: float) -> NDArray[np.intp]:
        found: NDArray[np.intp] = self._things.query(boxes, "dwithin", within)
        return found[:, ~self._own[found[1]]]


def _aim(thing: BaseGeometry, others: Outlines) -> BaseGeometry:
    """Where a pointer may end: anywhere on the thing, or if others touch it, in a part that is plainly its own."""
    touching = others[shapely.dwithin(others, thing, _INSET)]
    if not len(touching) or not thing.area:
        return thing
    near = shapely.clip_by_rect(touching, *thing.buffer(2 * _INSET, quad_segs=1).bounds)
    own = thing.difference(shapely.union_all(shapely.buffer(shapely.make_valid(near), _INSET / 3, quad_segs=2)))
    insets = (part.buffer(-inset, quad_segs=2) for part in (own, thing) for inset in (_INSET, _INSET / 3))
    return next((inset for inset in insets if inset.area), thing)
