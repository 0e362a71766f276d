"""The target as the attacker's eye sees it, in perspective. It illustrates a ruling, and never decides one."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.polygons import ground_in, outline
from skirmish.geometry.projection import Camera
from skirmish.geometry.shapes import Box, Disc
from skirmish.geometry.tolerances import LENGTH
from skirmish.table.levels import Levels
from skirmish.table.things import Model, Thing

_AROUND = 4.0  # times the target's size, within which things are drawn
_MOST = 60  # things; any more are too small to make out


class Seen(NamedTuple):
    """The `cap` is its top or its underside, whichever faces the eye. `left` is what nothing nearer covers."""

    thing: Thing
    whole: BaseGeometry
    cap: BaseGeometry
    left: BaseGeometry


def is_opaque(thing: Thing) -> bool:
    return isinstance(thing, Model) or thing.sight == "blocks"


class _Part(NamedTuple):
    ground: BaseGeometry
    bottom: float
    top: float


@dataclass
class EyeView:
    """Of a model. Lengths in it are inches, as measured at the middle of that model."""

    levels: Levels
    model: Model

    @cached_property
    def _camera(self) -> Camera:
        viewer, model = self.levels.viewer, self.model
        return Camera((*viewer.at, viewer.top), (*model.at, (model.feet + model.top) / 2))

    @cached_property
    def body(self) -> BaseGeometry:
        model = self.model
        return self._whole(model, [_Part(outline(model.body), model.feet, model.top)]).whole.convex_hull

    @property
    def bounds(self) -> Box:
        """Round the body, or as much of it as anybody takes in at a glance."""
        most = 2 * self._camera.distance
        west, south, east, north = np.clip(self.body.bounds, -most, most).tolist()
        return west, south, east, north

    @cached_property
    def showing(self) -> BaseGeometry:
        """The part of the body that lines pass to."""
        bands, angles, eye = self.levels.bands, self.levels.angles, np.array(self._camera.eye)
        faces = []
        for row in np.flatnonzero(bands.passes):
            turns, tilts = (
                angles[bands.column[row] + np.array([0, 1, 1, 0])],
                np.arctan([bands.low[row], bands.high[row]]).repeat(2),
            )
            ways = np.column_stack([np.cos(turns) * np.cos(tilts), np.sin(turns) * np.cos(tilts), np.sin(tilts)])
            faces.append(self._camera.face(eye + ways * self._camera.distance))
        smoothing = math.sqrt(self.body.area) / 400
        return ground_in(ground_in(*faces).buffer(smoothing, join_style="mitre").intersection(self.body))

    @property
    def table(self) -> BaseGeometry:
        """As far as the horizon, or nearly."""
        return self._camera.cap(outline(self.model.shape, 100 * self._camera.distance), 0)

    @cached_property
    def things(self) -> list[Seen]:
        """What is before the model or beside it, the farthest first."""
        table, ends = self.levels.table, (self.levels.viewer.id, self.model.id)
        things: list[Thing] = [*table.terrain.values(), *(it for it in table.in_play if it.id not in ends)]
        found = [(min(map(self._depth, parts)), thing, parts) for thing in things if (parts := self._in_view(thing))]
        found.sort(key=lambda it: (-it[0], it[1].top))
        seen: list[Seen] = []
        for each in (self._whole(thing, parts) for _, thing, parts in found[-_MOST:]):
            if is_opaque(each.thing):
                seen = [it._replace(left=ground_in(it.left - each.whole)) for it in seen]
            seen.append(each)
        return seen

    def tower(self, screen: Thing) -> BaseGeometry:
        """What a screen stops when it is on one level with the two."""
        return self._whole(screen, [_Part(outline(screen.shape), 0, self._sky)]).whole

    @property
    def _sky(self) -> float:
        return self.levels.viewer.top + 2 * _AROUND * self._camera.distance

    @cached_property
    def _ground(self) -> BaseGeometry:
        """All that could be in the picture, as far as the model's back."""
        model, eye = self.model, self.levels.viewer
        size = max(model.shape.reach, model.height)
        around = shapely.GeometryCollection([outline(eye.shape, size), outline(model.shape, _AROUND * size)])
        return around.convex_hull.intersection(outline(Disc(eye.at, self._camera.distance + model.shape.reach)))

    def _in_view(self, thing: Thing) -> list[_Part]:
        sky = self._sky
        near = (it for it in thing.parts if self._ground.distance(it.shape.core) <= it.shape.radius)
        parts = (_Part(ground_in(outline(it.shape) & self._ground), max(it.bottom, 0), min(it.top, sky)) for it in near)
        return [part for part in parts if part.ground.area and part.bottom < part.top]

    def _depth(self, part: _Part) -> float:
        """What is under both the eye and the model's feet is behind everything else."""
        eye = self.levels.viewer
        if part.top <= min(eye.top, self.model.feet + LENGTH):
            return math.inf
        return math.hypot(
            part.ground.distance(shapely.Point(eye.at)), max(part.bottom - eye.top, eye.top - part.top, 0)
        )

    def _whole(self, thing: Thing, parts: list[_Part]) -> Seen:
        """Only its very top or its very bottom is picked out, as any other may be behind its own walls."""
        camera, eye = self._camera, self.levels.viewer.top
        bottom, top = min(part.bottom for part in parts), max(part.top for part in parts)
        caps = [
            (it, min(max(eye, it.bottom), it.top)) for it in parts if not it.bottom - LENGTH <= eye <= it.top + LENGTH
        ]
        faces = [(camera.cap(part.ground, height), height in (bottom, top)) for part, height in caps]
        sides = (side for part in parts for side in camera.sides(*part))
        whole = ground_in(*sides, *(face for face, _ in faces)).buffer(LENGTH, join_style="mitre")
        return Seen(thing, whole, ground_in(*(face for face, is_outermost in faces if is_outermost)), whole)
