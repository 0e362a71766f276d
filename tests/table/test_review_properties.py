"""A review against its plain twin, which tries every square and rules on every two spots."""

import math
from dataclasses import replace
from itertools import product

import pytest

from skirmish.analysis.review import Reviewing
from skirmish.geometry.shapes import Disc
from skirmish.table.placement import is_legal
from skirmish.table.position import Target
from skirmish.table.sight import sees
from skirmish.table.things import Board, Objective, Zone
from tests.support import boards

RADIUS = 12.5 / 25.4
WIDTH, DEPTH, STEP = 22, 16, 2
CORNERS = {"red": (1, 0, 5, 16), "blue": (17, 2, 21, 14), "green": (7, 12, 15, 16)}


def seeded(seed, sides, has_heights, **conventions):
    """With a long wall before each of two zones, so that some spots are hidden."""
    table = boards.scattered(seed, models=3, **conventions)
    table = boards.raised(table, seed) if has_heights else table
    screens = {"west": boards.box(5, seed % 3, 5.5, 11), "east": boards.box(16, 4 + seed % 4, 16.5, 16)}
    walls = {
        name: replace(boards.piece(name, "wall", it), height=3 if has_heights else None) for name, it in screens.items()
    }
    zones = {side: Zone(side, side, boards.box(*CORNERS[side])) for side in list(CORNERS)[:sides]}
    return replace(table, board=Board(WIDTH, DEPTH), terrain={**table.terrain, **walls}, zones=zones)


def models_of(table, side):
    west, south, east, north = CORNERS[side]
    for row, column in product(range(-10, 10), repeat=2):
        x, y = WIDTH / 2 + (column + 0.5) * STEP, DEPTH / 2 + (row + 0.5) * STEP
        if min(x - west, east - x, y - south, north - y) >= RADIUS:
            model = boards.model(side, x, y, RADIUS)
            stood = (table.stood(model, feet) for feet, _ in table.floors_under(model))
            yield from (it for it in stood if is_legal(table, it))


def apart(one, other):
    return math.hypot(math.dist(one.at, other.at) - 2 * RADIUS, one.feet - other.feet)


def spot(model):
    return (*model.at, model.feet)


@pytest.mark.parametrize("sight_from", ["eye", "base"])
@pytest.mark.parametrize("has_heights", [False, True])
@pytest.mark.parametrize(("seed", "sides"), [(1, 2), (2, 3)])
def test_exposure_and_the_lane_equal_ruling_on_every_two_spots(seed, sides, has_heights, sight_from):
    table = seeded(seed, sides, has_heights, sight_from=sight_from)
    reviewing, bare = Reviewing(table, STEP), replace(table, models={})
    models = {side: list(models_of(bare, side)) for side in table.zones}
    for side, ours in models.items():
        theirs = [it for other in models if other != side for it in models[other]]
        lines = {(spot(a), spot(b)): apart(a, b) for a in theirs for b in ours if sees(bare, a, Target.of(b))}
        exposed, found = [spot(it) in {to for _, to in lines} for it in ours], reviewing.review.sides[side]
        assert reviewing.spots[side].tolist() == [complex(*it.at) for it in ours]
        assert reviewing.feet[side].tolist() == [it.feet for it in ours]
        assert reviewing.exposed[side].tolist() == exposed
        assert (found.spots, found.exposed) == (len(ours), sum(exposed) / len(ours))
        assert found.lane.distance == pytest.approx(max(lines.values()))
        assert found.lane.distance == pytest.approx(lines[found.lane.from_, found.lane.to])
        assert reviewing.lane_line(side)
    assert any(it.exposed < 1 for it in reviewing.review.sides.values()), "this table tests too little"


@pytest.mark.parametrize("sight_from", ["eye", "base"])
@pytest.mark.parametrize("has_heights", [False, True])
@pytest.mark.parametrize(("seed", "step", "mirrored"), [(3, 1, False), (4, 1.3, True)])
def test_a_mirrored_table_is_exactly_fair(seed, step, mirrored, has_heights, sight_from):
    half = seeded(seed, 0, has_heights, sight_from=sight_from, fair_exposure=0, fair_distance=0)
    width, flag = 2 * WIDTH + 1, (12, 13)
    half = replace(half, models={}, terrain={**half.terrain, "zone": boards.piece("zone", "open", Disc((5, 8), 4.7))})
    other = boards.carried(half, 180, (width, 0 if mirrored else DEPTH), mirrored)
    table = replace(
        half,
        board=Board(width, DEPTH),
        terrain={**half.terrain, **{f"{name}'": replace(it, id=f"{name}'") for name, it in other.terrain.items()}},
        zones={side: Zone(side, side, it.terrain["zone"].shape) for side, it in (("red", half), ("blue", other))},
        objectives={
            "ours": Objective("ours", flag),
            "theirs": Objective("theirs", (width - flag[0], flag[1] if mirrored else DEPTH - flag[1])),
        },
    )
    review = Reviewing(table, step).review
    red, blue = review.sides.values()
    assert review.fair
    assert (red.spots, red.exposed) == (blue.spots, blue.exposed)
    assert (red.lane and red.lane.distance) == pytest.approx(blue.lane and blue.lane.distance)
