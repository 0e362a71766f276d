"""Seeded, legal tables of any size, as crowded as a tournament game: 60 models and 24 pieces to 6' x 4'."""

import cmath
import math
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import numpy as np
import shapely
import yaml
from shapely import affinity

Entry = dict[str, Any]

PLOT = 12  # inches square, with one piece of terrain each
PLOTS = ["ruined house", "forest", "building", "hedge", "copse", "barricade", "forest", "building"]
BASES = [25, 25, 25, 32, 32, 40, 50]
HEIGHTS = {"building": (2.5, 7), "wall": (0.6, 5), "woods": (2, 5), "hedge": (0.8, 1.6), "barricade": (0.6, 1)}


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


def _xy(point: complex) -> list[float]:
    return [round(point.real, 3), round(point.imag, 3)]


def piece_of(rng: random.Random, sort: str, centre: complex) -> Entry:
    heading = cmath.rect(1, rng.uniform(0, math.tau))
    if sort == "building":
        size = [round(rng.uniform(3, 7), 1), round(rng.uniform(3, 5), 1)]
        return {"kind": "building", "rect": {"at": _xy(centre), "size": size, "rotation": rng.randrange(0, 180, 15)}}
    if sort == "forest":
        rim = [centre + cmath.rect(rng.uniform(2, 4.4), math.tau * step / 11) for step in range(11)]
        return {"kind": "woods", "polygon": [_xy(point) for point in rim]}
    if sort == "copse":
        return {"kind": "woods", "circle": {"at": _xy(centre), "diameter": round(rng.uniform(3, 8), 1)}}
    if sort == "ruined house":
        return {"kind": "wall", "line": [_xy(centre + heading * corner) for corner in (3 + 2j, -3 + 2j, -3 - 2j)]}
    ends = [_xy(centre + heading * reach) for reach in (-3, 3)]
    return {"kind": sort, "line": ends, "width": 1 if sort == "hedge" else 0.5}


class Board:
    def __init__(self, seed: int, models: int = 60) -> None:
        self._rng = rng = random.Random(seed)
        rows = round(math.sqrt(models * 0.4 / 1.5))
        columns = round(models * 0.4 / rows)
        self.width, self.depth = columns * PLOT, rows * PLOT
        self.terrain = {}
        for number in range(rows * columns):
            middle = complex(number % columns + 0.5, number // columns + 0.5) * PLOT
            centre = middle + complex(rng.uniform(-1.4, 1.4), rng.uniform(-1.4, 1.4))
            self.terrain[f"piece-{number}"] = piece_of(rng, rng.choice(PLOTS), centre)
        self._outlines = [outline_of(piece) for piece in self.terrain.values()]
        self._taken = [outline_of(piece) for piece in self.terrain.values() if piece["kind"] in ("building", "wall")]
        self.models: dict[str, Entry] = {}
        for number in range(models):
            size = {"hull": [4, 2]} if number % 20 == 19 else {"base": rng.choice(BASES)}
            model = {**size, "facing": rng.randrange(360), "side": "ab"[number % 2], "defence": 8, "attacks": ["rifle"]}
            self.models[f"model-{number}"] = model = {**model, "at": self.free_spot(model)}
            self._taken.append(outline_of(model))

    def free_spot(self, model: Entry) -> list[float]:
        """Two bases in five hug a piece of terrain, as players stand them."""
        rng, board = self._rng, shapely.box(0, 0, self.width, self.depth)
        while True:
            at = complex(rng.uniform(0, self.width), rng.uniform(0, self.depth))
            if "base" in model and rng.random() < 0.4:
                beside = rng.choice(self._outlines).buffer(model["base"] / 50.8 + 0.02).exterior
                at = complex(*beside.interpolate(rng.random(), normalized=True).coords[0])
            footprint = outline_of({**model, "at": _xy(at)})
            if board.contains(footprint) and not shapely.dwithin(self._taken, footprint, 0.01).any():
                return _xy(at)

    def raised(self) -> Self:
        """Every piece and model gets a height. Each building gets a balcony, with a model on it and one on the roof."""
        rng, models = self._rng, list(self.models.values())
        for model in models:
            model["height"] = round(rng.uniform(0.8, 1.2) * (0.5 + model.get("base", 32) / 32), 2)
        climbers = (model for model in models if "base" in model)
        for name, piece in list(self.terrain.items()):
            piece["height"] = round(rng.uniform(*HEIGHTS[piece["kind"]]), 2)
            if rect := piece.get("rect"):
                out = cmath.rect(1, math.radians(rect["rotation"]))
                middle, edge = complex(*rect["at"]), complex(*rect["at"]) + out * rect["size"][0] / 2
                slab = {"at": _xy(edge), "size": [2, 2], "rotation": rect["rotation"]}
                self.terrain[f"{name}-balcony"] = {"kind": "floor", "rect": slab, "stands_on": name}
                next(climbers)["at"] = _xy(2 * middle - edge + out * 0.3)
                next(climbers).update(at=_xy(edge + out * 0.3), stands_on=f"{name}-balcony")
        return self

    def moves(self, count: int) -> Iterator[Entry]:
        """Cases that each move their attacker and their target."""
        while count:
            names = self._rng.sample(list(self.models), 2)
            spots = {name: {"at": self.free_spot(self.models[name])} for name in names}
            if math.dist(*(spot["at"] for spot in spots.values())) > 5:
                count -= 1
                yield {"from": names[0], "to": names[1], "place": spots, "expect": {"doubtful": False}}

    def save(self, path: Path, **more: object) -> Path:
        scenario = {
            "board": {"width": self.width, "depth": self.depth},
            "terrain": self.terrain,
            "attacks": {"rifle": {"type": "ranged", "range": 24, "strike": 8}},
            "models": self.models,
            **more,
        }
        text = yaml.safe_dump(scenario, sort_keys=False, default_flow_style=None, width=200)
        path.write_text(text, encoding="utf-8")
        return path
