"""The usual way to judge sight, at its fastest: 32 rays a pair, cast by Embree on one core.

It has an easier job than `matrix()`. It knows no woods, and answers only "visible?".
"""

import numpy as np
import shapely
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene

from skirmish.geometry.drawing import outline
from skirmish.tabletop.model import Thing
from skirmish.tabletop.position import Table

RAYS = 32
SKY = 50.0
CLEAR = 0.002  # inches from a model's own triangles to the end of a ray


def _lifted(points: np.ndarray, height: np.ndarray | float) -> np.ndarray:
    return np.stack(np.broadcast_arrays(points.real, points.imag, height), axis=-1).astype(np.float32)


def _triangles(thing: Thing, flat: bool) -> np.ndarray:
    bottom, top = (-SKY, SKY) if flat else (max(thing.bottom, -SKY), min(thing.top, SKY))
    shape, found = outline(thing.shape).simplify(CLEAR), []
    for ring in shapely.get_rings(shapely.get_parts(shape)):
        points = shapely.get_coordinates(ring) @ np.array([1, 1j])
        low, high = _lifted(points, bottom), _lifted(points, top)
        found += [np.stack([low[:-1], low[1:], high[1:]], 1), np.stack([low[:-1], high[1:], high[:-1]], 1)]
    if top < SKY:
        lid = shapely.get_coordinates(shapely.constrained_delaunay_triangles(shape)) @ np.array([1, 1j])
        found += [_lifted(lid.reshape(-1, 4)[:, :3], height) for height in (bottom, top)]
    return np.concatenate(found)


class Sampler:
    """Its triangles are made beforehand. Indexing them and casting the rays are its job."""

    def __init__(self, table: Table) -> None:
        models, flat = table.in_play, not table.has_heights
        self.from_base, self.rows = table.conventions.sight_from == "base", 1 if flat else 4
        self.walls = [_triangles(piece, flat) for piece in table.ground.parts if piece.sight == "blocks"]
        self.screens = [_triangles(model, flat) for model in models]
        self.centre = np.array([complex(*model.at) for model in models])
        self.area = np.array([model.footprint.area for model in models]).round(9)
        self.feet, self.top = np.array([(model.feet, model.top) for model in models]).T
        self.rims = np.array([[it.footprint.rim_distance(np.radians(turn)) for turn in range(360)] for it in models])

    def who_sees_whom(self) -> np.ndarray:
        seen = np.zeros((len(self.centre),) * 2, bool)
        turns = np.tile(np.arcsin(np.linspace(-0.98, 0.98, RAYS // self.rows)), self.rows)
        heights = np.linspace(0.99, 0.1, self.rows).repeat(RAYS // self.rows)
        for area in np.unique(self.area):  # nobody hides behind a smaller model, so each size needs its own scene
            screens = (each for each, size in zip(self.screens, self.area, strict=True) if size >= area)
            TriangleMesh(scene := EmbreeScene(), np.concatenate([*self.walls, *screens]))
            source, target = np.nonzero((self.area == area) & ~np.eye(len(seen), dtype=bool))
            ahead = np.angle(self.centre[target] - self.centre[source])[:, None]
            ends = self._rim(target, ahead + np.pi - turns)
            leaving = ahead + turns if self.from_base else np.angle(ends - self.centre[source, None])
            start = _lifted(self._rim(source, leaving), self.top[source, None] - CLEAR)
            run = _lifted(ends, self.feet[target, None] + (self.top - self.feet)[target, None] * heights) - start
            length = np.linalg.norm(run := run.reshape(-1, 3), axis=1)
            hits = scene.run(start.reshape(-1, 3), run / length[:, None], length, query="OCCLUDED")
            seen[source, target] = (hits.reshape(-1, RAYS) < 0).any(axis=1)
        return seen

    def _rim(self, model: np.ndarray, angles: np.ndarray) -> np.ndarray:
        degrees = np.rint(np.degrees(angles)).astype(int) % 360
        return self.centre[model, None] + (self.rims[model[:, None], degrees] + CLEAR) * _WAYS[degrees]


_WAYS = np.exp(1j * np.radians(np.arange(360)))
