"""A review against its plain twin, which tries every square and rules on two spots at a time."""

import json
import math
import random
from dataclasses import replace
from functools import partial
from itertools import chain, product

import numpy as np
import pytest

import skirmish
from tests.support import boards
from tests.support.sizes import choose_size

RADIUS = 12.5 / 25.4
WIDTH, DEPTH, STEP = 22, 16, 2
CORNERS = {"red": (1, 0, 5, 16), "blue": (17, 2, 21, 14), "green": (7, 12, 15, 16)}


def seeded(seed, sides, has_heights, **conventions):
    """With a long wall before each of two zones, so that some spots are hidden."""
    table = boards.scattered(seed, models=0, **conventions)
    table = boards.raised(table, seed) if has_heights else table
    screens = {"west": boards.box(5, seed % 3, 5.5, 11), "east": boards.box(16, 4 + seed % 4, 16.5, 16)}
    walls = [boards.piece(name, "wall", it, 3 if has_heights else None) for name, it in screens.items()]
    zones = {side: {"side": side, **boards.box(*CORNERS[side]).written()} for side in list(CORNERS)[:sides]}
    return table.plus(*walls, board={"width": WIDTH, "depth": DEPTH}, zones=zones)


def spots_of(table, side):
    west, south, east, north = CORNERS[side]
    scenario = table.plus(boards.model("m", 1, 1, RADIUS, health=0)).scenario
    for row, column in product(range(-10, 10), repeat=2):
        x, y = WIDTH / 2 + (column + 0.5) * STEP, DEPTH / 2 + (row + 0.5) * STEP
        if min(x - west, east - x, y - south, north - y) >= RADIUS:
            yield from (
                (x, y, it.model("m").feet) for it in boards.stands_at(scenario, "m", x, y, table.terrain.values())
            )


def apart(one, other):
    return math.hypot(math.dist(one[:2], other[:2]) - 2 * RADIUS, one[2] - other[2])


@pytest.mark.parametrize(
    ("seed", "sides", "has_heights", "sight_from"),
    [(1, 2, False, "base"), (1, 2, True, "eye"), (2, 3, False, "eye"), (2, 3, True, "base")],
)
def test_exposure_and_the_lane_take_in_ruling_on_every_two_spots(seed, sides, has_heights, sight_from):
    table = seeded(seed, sides, has_heights, sight_from=sight_from)
    review, spots = table.scenario.review(STEP), {side: list(spots_of(table, side)) for side in table.rest["zones"]}
    # A model that is out of action hides nobody, and is measured all the same.
    names = {at: f"m{number}" for number, at in enumerate(chain(*spots.values()))}
    text = table.plus(models={name: {"at": at, "health": 0} for at, name in names.items()}).text

    def seen(pairs):
        rulings = boards.ruled_together(text, [{"from": names[a], "to": names[b]} for a, b in pairs]) if pairs else []
        return [pair for pair, ruling in zip(pairs, rulings, strict=True) if ruling["visible"]]

    # The farthest watchers are tried first, and the rest only for a spot that none of those sees.
    watchers = {b: sorted(names.keys() - ours, key=partial(apart, b))[::-1] for ours in spots.values() for b in ours}
    lines = []
    for some in (slice(2), slice(2, 8), slice(8, None)):
        lines += seen([(a, b) for b in watchers.keys() - {b for _, b in lines} for a in watchers[b][some]])
    for side, ours in spots.items():
        found, lanes = review.sides[side], [apart(a, b) for a, b in lines if b in ours]
        assert found.spots == len(ours) and found.exposed >= len({b for _, b in lines if b in ours}) / len(ours)
        assert found.lane.distance == pytest.approx(max(lanes))
        assert found.lane.distance == pytest.approx(apart(found.lane.from_, found.lane.to))
        assert found.lane.to in ours and found.lane.from_ in watchers[found.lane.to]
        assert seen([(found.lane.from_, found.lane.to)])
    assert any(it.exposed < 1 for it in review.sides.values()), "this table tests too little"


@pytest.mark.parametrize("sight_from", ["eye", "base"])
@pytest.mark.parametrize("has_heights", [False, True])
@pytest.mark.parametrize(("seed", "step", "mirrored"), [(3, 1, False), (4, 1.3, True)])
def test_a_mirrored_table_is_exactly_fair(seed, step, mirrored, has_heights, sight_from):
    half = seeded(seed, 0, has_heights, sight_from=sight_from, fair_exposure=0, fair_distance=0)
    width, flag = 2 * WIDTH + 1, (12, 13)
    other = boards.carried(half, 180, (width, 0 if mirrored else DEPTH), mirrored)
    theirs = width - flag[0], flag[1] if mirrored else DEPTH - flag[1]
    table = half.plus(
        *(replace(it, id=f"{name}'") for name, it in other.terrain.items()),
        board={"width": width, "depth": DEPTH},
        zones={
            side: {"side": side, **boards.Disc((x, 8), 4.7).written()} for side, x in (("red", 5), ("blue", width - 5))
        },
        objectives={"ours": {"at": flag}, "theirs": {"at": theirs}},
    )
    review = table.scenario.review(step)
    red, blue = review.sides.values()
    assert review.fair
    assert (red.spots, red.exposed) == (blue.spots, blue.exposed)
    assert (red.lane and red.lane.distance) == pytest.approx(blue.lane and blue.lane.distance)


@pytest.mark.parametrize("seed", range(3))
def test_a_spot_is_exposed_just_when_it_is_seen_from_somewhere_in_the_other_zone(seed):
    """Red's zone is only as deep as a base and a bit, so that rulings along it every 0.05" stand for all of it."""
    rng = random.Random(seed)
    cuts = sorted(rng.uniform(1, 19) for _ in range(3))
    runs = zip([0, *(it + 0.15 for it in cuts)], [*cuts, 20], strict=True)
    walls = {f"w{n}": {"kind": "wall", "polygon": [[a, 3], [b, 3], [b, 5], [a, 5]]} for n, (a, b) in enumerate(runs)}
    zones = {
        "red": {"side": "red", "edge": "south", "depth": 1.1},
        "blue": {"side": "blue", "edge": "north", "depth": 1},
    }
    keys = {"board": {"width": 20, "depth": 10}, "terrain": walls, "zones": zones}
    scenario = skirmish.loads(keys := keys | {"models": {it: {"at": [1, 1], "health": 0} for it in "ab"}})
    cases = [
        {"from": "a", "to": "b", "place": {"a": {"at": [x / 20, 0.55]}, "b": {"at": [spot + 0.5, 9.5]}}}
        for spot, x in product(range(20), range(11, 390))
    ]
    seen = np.reshape([it["visible"] for it in boards.ruled_together(json.dumps(keys), cases)], (20, -1)).any(axis=1)
    assert 0 < seen.mean() < 1 and scenario.review().sides["blue"].exposed == pytest.approx(seen.mean(), abs=0.051)


def test_no_verdict_flips_with_the_step_and_few_are_too_close_to_call():
    too_close = 0
    for seed in range(count := choose_size(8, 24)):
        rng = random.Random(seed)
        terrain = {
            f"p{it}": {
                "kind": rng.choice(["building", "building", "woods"]),
                "rect": {
                    "at": [rng.uniform(3, 33), rng.uniform(7, 29)],
                    "size": [rng.uniform(4, 9), rng.uniform(2, 5)],
                },
            }
            for it in range(12)
        }
        zones = {it: {"side": it, "edge": it, "depth": 6} for it in ("south", "north")}
        scenario = skirmish.loads({"board": {"width": 36, "depth": 36}, "terrain": terrain, "zones": zones})
        reviews = [scenario.review(step) for step in (1, 2, 1.5, 0.75)]
        assert len({it.fair for it in reviews if not it.too_close_to_call}) <= 1, seed
        too_close += reviews[0].too_close_to_call
    assert too_close <= count / 4
