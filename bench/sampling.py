"""The usual way to judge sight, to compare with: 32 rays a pair, on shapely's spatial index.

It answers only "visible?", and can miss a narrow opening.
"""

from typing import Any

import numpy as np
import shapely
from shapely import affinity

RAYS = 32


def outline_of(entry: dict[str, Any]) -> shapely.Polygon:
    """A model or a piece, as a polygon."""
    if "polygon" in entry:
        return shapely.Polygon(entry["polygon"])
    if "line" in entry:
        return shapely.buffer(shapely.LineString(entry["line"]), entry.get("width", 0.25) / 2, 1, "flat", "mitre")
    if "circle" in entry:
        return shapely.Point(entry["circle"]["at"]).buffer(entry["circle"]["diameter"] / 2)
    if "base" in entry:
        return shapely.Point(entry["at"]).buffer(entry["base"] / 50.8)
    rect = entry.get("rect") or {"at": entry["at"], "size": entry["hull"], "rotation": entry["facing"]}
    upright = shapely.box(*np.multiply(rect["size"], -0.5), *np.multiply(rect["size"], 0.5))
    return affinity.translate(affinity.rotate(upright, rect["rotation"]), *rect["at"])


def who_sees_whom(terrain: dict[str, Any], models: dict[str, Any], from_base: bool) -> np.ndarray:
    bases = np.array([outline_of(model) for model in models.values()])
    walls = [outline_of(piece) for piece in terrain.values() if piece["kind"] in ("building", "wall")]
    foliage = [outline_of(piece) for piece in terrain.values() if piece["kind"] in ("woods", "hedge")]
    woods, solids = shapely.get_parts(shapely.union_all(foliage)), np.array([*bases, *walls])
    bulk = np.append(shapely.area(bases).round(6), np.full(len(walls), np.inf))
    steps = np.arange(RAYS) / RAYS
    rims = shapely.line_interpolate_point(shapely.get_exterior_ring(bases)[:, None], steps, normalized=True)
    rims = shapely.get_coordinates(rims).reshape(len(bases), RAYS, 2)

    seen = np.zeros((len(bases), len(bases)), bool)
    for attacker, model in enumerate(models.values()):
        starts = np.broadcast_to(rims[attacker] if from_base else model["at"], rims.shape)
        rays = shapely.linestrings(np.stack([starts, rims], 2).reshape(-1, 2, 2))
        index = shapely.STRtree(rays)
        solid, ray = index.query(solids, "intersects")
        stops = (solid != attacker) & (solid != ray // RAYS) & (bulk[solid] >= bulk[ray // RAYS])
        depth = np.zeros(len(rays))
        depth[ray[stops]] = np.inf

        # Lengths in woods are the costly part, so they are taken only for targets with no clear ray.
        wood, ray = index.query(woods, "intersects")
        clear = np.isfinite(depth)
        clear[ray] = False
        needed = np.isfinite(depth[ray]) & ~clear.reshape(-1, RAYS).any(1)[ray // RAYS]
        np.add.at(depth, ray[needed], shapely.length(shapely.intersection(rays[ray[needed]], woods[wood[needed]])))
        seen[attacker] = (depth < 3).reshape(-1, RAYS).any(1)
    np.fill_diagonal(seen, False)
    return seen
