"""Routes on seeded random tables, against a lattice, a plain check of each step, and themselves."""

import math
import os
import random
from itertools import pairwise

import numpy as np
import pytest

from tests.support import boards, walks
from tests.support.sizes import choose_size

SEEDS = range(int(os.environ.get("SEEDS", choose_size(4, 6))))
WITHIN = 0.005
each_table = pytest.mark.parametrize(("seed", "heights"), [(seed, it) for seed in SEEDS for it in (False, True)])


def standing(rng, layout, step=0.01):
    table = walks.table_of(layout)
    while True:
        at = [step * round(rng.uniform(0, walks.SIZE) / step) for _ in "xy"]
        if scenario := walks.with_runner(table, at):
            return scenario, (*at, scenario.model("runner").feet)


def route(scenario, to):
    return scenario.route("runner", to)


def length(layout, start, end):
    scenario = walks.with_runner(walks.table_of(layout), start)
    return math.inf if scenario is None or (found := route(scenario, end).length) is None else found


@each_table
def test_a_route_is_legal_and_as_long_backwards_and_on_a_turned_table(seed, heights):
    rng = random.Random(seed)
    layout = walks.random_layout(rng, heights, 0.04) | {"has_board": seed % 2 == 0}
    for _ in range(3):
        (scenario, start), (_, end) = standing(rng, layout), standing(rng, layout)
        found = route(scenario, end)
        assert length(layout, end, start) == pytest.approx(found.length or math.inf, abs=WITHIN)
        if found.route:
            assert (found.route[0], found.route[-1]) == (pytest.approx(start), pytest.approx(end))
            assert walks.is_legal_route(layout, found.route)
            assert sum(math.dist(*step) for step in pairwise(found.route)) == pytest.approx(found.length, abs=WITHIN)
        if not layout["has_board"]:
            there = (
                walks.turned(layout, degrees := rng.uniform(0, 360)),
                *(walks.turn(it, degrees) for it in (start, end)),
            )
            assert length(*there) == pytest.approx(found.length or math.inf, abs=WITHIN)


@each_table
def test_a_wall_with_no_height_never_makes_a_route_shorter(seed, heights):
    rng = random.Random(seed)
    layout = walks.random_layout(rng, heights, 0.04)
    start, end = (standing(rng, layout)[1] for _ in range(2))
    lengths = [length(layout, start, end)]
    for wall in walks.random_layout(rng, False, 0)["things"][:3]:
        layout["things"].append(wall)
        lengths.append(length(layout, start, end))
    assert all(later >= earlier - WITHIN for earlier, later in pairwise(lengths))


@pytest.mark.parametrize(("seed", "heights"), [(seed, it) for seed in SEEDS for it in (False, True)])
def test_a_route_costs_what_it_says_and_no_more_than_a_fine_lattices(seed, heights):
    rng, step = random.Random(seed), 0.1
    layout = walks.random_layout(rng, heights, 0.04)
    layout = walks.with_rough_ground(layout, rng) if seed % 2 else layout
    scenario, start = standing(rng, layout, step)
    lattice = walks.lattice_lengths(layout, start, step)
    for node in rng.sample(sorted(lattice), min(8, len(lattice))):
        found = route(scenario, end := (node[0] * step, node[1] * step, node[2]))
        assert found.cost <= lattice[node] + WITHIN and walks.is_legal_route(layout, found.route)
        assert found.cost == pytest.approx(walks.cost_of(layout, found.route), abs=WITHIN)
        back = route(scenario.place("runner", at=end), start)
        assert back.cost == pytest.approx(found.cost, abs=0.05 if layout["rough"] else WITHIN)


@each_table
def test_the_route_to_touch_a_piece_is_no_longer_than_to_any_spot_that_touches_it(seed, heights):
    rng = random.Random(seed)
    layout = walks.random_layout(rng, heights, 0.04)
    scenario, start = standing(rng, layout)
    piece, reach = layout["things"][0], layout["radius"] + 0.04
    found = route(scenario, "p0")
    if found.route:
        x, y, feet = found.route[-1]
        assert walks.is_legal_route(layout, found.route) and walks.distance(piece, x, y) <= reach + 1e-5
        assert walks.is_held(layout, x, y, feet, 1e-6)
        assert piece["bottom"] - 1.25 - 0.04 <= feet <= piece["top"] + 0.04
    x, y = np.random.default_rng(seed).uniform(0, walks.SIZE, (2, 200_000))
    beside = np.flatnonzero(np.abs(walks.distance(piece, x, y) - reach + 0.002) < 0.002)[:6]
    for row in beside if piece["bottom"] <= 1.25 else ():
        assert (math.inf if found.length is None else found.length) <= length(
            layout, start, (x[row], y[row], 0)
        ) + WITHIN


@each_table
def test_the_way_to_an_objective_from_any_of_many_spots_is_the_least_of_the_ways_from_each(seed, heights):
    rng = random.Random(seed)
    layout = walks.random_layout(rng, heights, 0.2) | {"radius": 12.5 / 25.4}  # so wide that some spots are wedged
    flag = standing(rng, layout)[1]
    table = walks.table_of(layout).plus(
        boards.model("runner", *flag[:2], layout["radius"]), objectives={"flag": {"at": flag}}
    )
    squares = {}
    while len(squares) < 7:
        at = rng.randrange(walks.SIZE) + 0.5, rng.randrange(walks.SIZE) + 0.5
        if stands := list(boards.stands_at(table.scenario, "runner", *at, table.terrain.values())):
            squares[at] = stands
    zones = {
        f"z{it}": {"side": "red" if it else "blue", "circle": {"at": at, "diameter": 1}}
        for it, at in enumerate(squares)
    }
    each = [it for stands in list(squares.values())[1:] for there in stands if (it := route(there, "flag")).route]
    least, found = min((it.length for it in each), default=None), table.plus(zones=zones).scenario.review()
    assert found.sides["red"].objectives["flag"] == (least if least is None else pytest.approx(least, abs=WITHIN))
    assert all(math.dist(it.route[-1][:2], flag[:2]) <= layout["radius"] + 1e-5 for it in each)
