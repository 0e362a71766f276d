"""Routes, beside extremitypathfinder on the flat boards."""

import cmath
import math
import random
import statistics
import time
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import shapely

from bench.boards import Board, outline_of
from bench.timing import duration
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
                times, lengths = zip(*(_timed(table, trip) for trip in trips), strict=True)
                bent = [
                    each
                    for each, trip, length in zip(times, trips, lengths, strict=True)
                    if _bends(table, trip, length)
                ]
                figure = f"{_fine(times)}; {_fine(bent)} for the {len(bent)} not straight; most {duration(max(times))}"
                yield f"a route, {count} models, {kind}: {sort}", figure
                if (count, kind) == (60, "flat"):
                    yield f"extremitypathfinder: {sort}", _raced(board, table, trips)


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


def _timed(table: Table, trip: Trip) -> tuple[float, float | None]:
    """Once, and with nothing left over from the last but what loading prepares."""
    start = time.perf_counter()
    length = Journey(table, table.models[trip[0]], trip[1]).route.length
    return time.perf_counter() - start, length


def _bends(table: Table, trip: Trip, length: float | None) -> bool:
    return length is None or length > math.dist(table.models[trip[0]].at, trip[1]) + 1e-6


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
        shorter = max(shorter, (_timed(table, (name, end))[1] or 0) - (length or math.inf))
    whole, asked = (duration(statistics.median(each)) for each in zip(*times, strict=True))
    return f'{whole}, or {asked} once prepared; its routes cut corners by up to {shorter:.3f}"'
