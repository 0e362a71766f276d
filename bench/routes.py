"""Routes, beside extremitypathfinder on the flat boards."""

import cmath
import json
import math
import random
import statistics
import time
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import shapely
import yaml

from bench.boards import Board, outline_of
from bench.timing import duration, run_python
from bench.town import build_town
from skirmish.geometry.pathfinding import Way
from skirmish.loading.read import load_scenario
from skirmish.tabletop.movement import Journey
from skirmish.tabletop.placement import is_legal
from skirmish.tabletop.position import Table

ROUTES = 100
RACED = 5  # of them, as each takes the other seconds
Trip = tuple[str, tuple[float, float]]


def measurements() -> Iterator[tuple[str, str]]:
    for count in (60, 600):
        for kind, board in (("flat", Board(1, count)), ("with heights", Board(1, count).raised())):
            with TemporaryDirectory() as folder:
                table = load_scenario(board.save(Path(folder, "board.yaml"))).table
            for sort, reach in (('6" to 12"', (6, 12)), ("across the table", (48, 80)))[: 2 if count == 60 else 1]:
                trips = list(_trips(table, *reach))
                times, ways = zip(*(_timed(table, trip) for trip in trips), strict=True)
                for ground, is_rough in (("plain", False), ("rough", True)):
                    some = [
                        it for it, way in zip(times, ways, strict=True) if bool(way and way.meets_rough) == is_rough
                    ]
                    figure = f"{_fine(some)} for {len(some)} routes; most {duration(max(some))}"
                    yield f"a route, {count} models, {kind}: {sort}, {ground} ground", figure
                if (count, kind) == (60, "flat"):
                    plain = replace(table, conventions=replace(table.conventions, rough=1))
                    yield f"extremitypathfinder: {sort}", _raced(board, plain, trips)
    with TemporaryDirectory() as folder:
        for name, (keys, mover, to) in _list_hard_routes().items():
            (path := Path(folder, "hard.json")).write_text(json.dumps(keys), encoding="utf-8")
            printed, megabytes = run_python(_ROUTE_ONCE, path, mover, to)
            yield f"a route: {name}", f"{duration(float(printed))} of CPU time, and {megabytes:.0f} MB"


_ROUTE_ONCE = """
from skirmish.loading.read import load_scenario
from skirmish.tabletop.movement import Journey
import time
table, start = load_scenario(pathlib.Path(sys.argv[1])).table, time.process_time()
journey = Journey(table, table.models[sys.argv[2]], sys.argv[3])
journey.route, journey.no_way
print(time.process_time() - start)
"""


def _list_hard_routes() -> dict[str, tuple[dict[str, Any], str, str]]:
    steps = {
        f"step-{it}": {
            "kind": "hill",
            "height": (it + 1) * 4 / 30,
            "circle": {"at": [18, 18], "diameter": 20 - 0.6 * it},
        }
        for it in range(30)
    }
    hill = {
        "board": {"width": 36, "depth": 36},
        "terrain": steps,
        "models": {"a": {"at": [18, 6]}, "b": {"at": [18, 30]}},
    }
    street = yaml.safe_load(Path(__file__).parents[1].joinpath("tests/releases/85f431e/street.yaml").read_text("utf-8"))
    return {
        "no way into a house, with its reason": (street, "runner", "marksman"),
        "4 houses of 2 floors": (_build_houses(4, 2), "far", "upstairs-0"),
        "4 houses of 6 floors": (_build_houses(4, 6), "far", "upstairs-0"),
        "4 houses of 20 floors": (_build_houses(4, 20), "outside-0", "upstairs-0"),
        "40 houses of 2 floors": (_build_houses(40, 2), "far", "upstairs-0"),
        "over a hill of 30 steps": (hill, "a", "b"),
        "ten houses with stairs, from an upper room to the farthest roof": (build_town(), "m1", "m56"),
    }


def _build_houses(count: int, floors: int) -> dict[str, Any]:
    """Built by hand, each a little taller than the last, and entered by a window on each floor."""
    across, terrain, models = math.ceil(math.sqrt(count)), dict[str, Any](), dict[str, Any]()
    for number in range(count):
        x, y = 4 + 12 * (number % across), 10 + 12 * (number // across)
        rect, window = (
            {"corner": [x, y], "size": [7, 6]},
            {"kind": "window", "at": [x + 5, y], "width": 1.5, "height": 1.4},
        )
        openings = {f"window-{number}-{it}": window | {"sill": 2 * it + 0.4} for it in range(floors)}
        openings[f"door-{number}"] = {"kind": "door", "at": [x + 2, y], "width": 1.5, "height": 1.7, "open": True}
        walls = {
            "kind": "wall",
            "rect": rect,
            "hollow": True,
            "height": 2 * floors + 0.013 * number,
            "openings": openings,
        }
        terrain |= {
            f"house-{number}": walls,
            f"roof-{number}": {"kind": "floor", "rect": rect, "stands_on": f"house-{number}"},
        }
        terrain |= {
            f"floor-{number}-{it}": {"kind": "floor", "rect": rect, "elevation": 2 * it - 0.1}
            for it in range(1, floors)
        }
        models[f"outside-{number}"] = {"at": [x + 1, y - 2], "side": "a"}
        models[f"upstairs-{number}"] = {"at": [x + 3, y + 4, 2 * floors - 2], "side": "b"}
    width, depth = 4 + 12 * across, 16 + 12 * math.ceil(count / across)
    models["far"] = {"at": [width - 2, depth - 2], "side": "a"}
    return {"board": {"width": width, "depth": depth}, "terrain": terrain, "models": models}


def _fine(times: list[float]) -> str:
    return f"{statistics.median(times) * 1e3:.1f} ms"


def _trips(table: Table, least: float, most: float) -> Iterator[Trip]:
    """Of any model, to a point so far off at which it may stand."""
    rng, found = random.Random(1), 0
    while found < ROUTES:
        model = rng.choice(table.in_play)
        end = complex(*model.at) + cmath.rect(rng.uniform(least, most), rng.uniform(0, math.tau))
        if is_legal(table, table.stand(replace(model.moved_to(at := (end.real, end.imag)), stands_on=None))):
            found += 1
            yield model.id, at


def _timed(table: Table, trip: Trip) -> tuple[float, Way | None]:
    """Once, and with nothing left over from the last but what loading prepares."""
    start = time.perf_counter()
    journey = Journey(table, table.models[trip[0]], trip[1])
    way = journey.route and journey.way
    return time.perf_counter() - start, way


def _bends(table: Table, trip: Trip, way: Way | None) -> bool:
    return way is None or way.length > math.dist(table.models[trip[0]].at, trip[1]) + 1e-6


def _raced(board: Board, table: Table, trips: list[Trip]) -> str:
    """It is handed the obstacles already grown, with four sides to a quarter circle. It must prepare each table."""
    if find_spec("extremitypathfinder") is None:
        return "is not installed; make bench installs it"
    from extremitypathfinder import PolygonEnvironment

    times, shorter = [], 0.0
    for name, end in [it for it in trips if _bends(table, it, _timed(table, it)[1])][:RACED]:
        mover = board.models[name]
        radius = (mover["base"] / 50.8 if "base" in mover else mover["hull"][1] / 2) - table.conventions.contact / 2
        things = [it for it in board.terrain.values() if it["kind"] in ("building", "wall")]
        things += [it for it in board.models.values() if it["side"] != mover["side"]]
        blocked = shapely.union_all(
            [outline_of(it).simplify(0.01).buffer(radius, quad_segs=4).simplify(0.01) for it in things]
        )
        ground = shapely.box(radius, radius, board.width - radius, board.depth - radius).difference(blocked)
        ground = shapely.orient_polygons(max(shapely.get_parts(ground), key=shapely.area))
        start, environment = time.perf_counter(), PolygonEnvironment()
        environment.store(ground.exterior.coords[:-1], [hole.coords[:-1] for hole in ground.interiors])
        prepared = time.perf_counter()
        length = environment.find_shortest_path(tuple(mover["at"]), end)[1]
        times.append((time.perf_counter() - start, time.perf_counter() - prepared))
        shorter = max(shorter, (Journey(table, table.models[name], end).route.length or 0) - (length or math.inf))
    whole, asked = (duration(statistics.median(each)) for each in zip(*times, strict=True))
    return f'{whole}, or {asked} once prepared; its routes cut corners by up to {shorter:.3f}"'
