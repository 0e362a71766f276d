"""Routes on seeded random tables, against a lattice, a plain check of each step, and themselves."""

import math
import os
import random
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from skirmish.table.journey import Journey
from skirmish.table.things import Objective
from skirmish.table.walking import Walk, lengths_to, way_from_any
from tests.support import walks

SEEDS = range(int(os.environ.get("SEEDS", "6")))
WITHIN = 0.005
each_table = pytest.mark.parametrize(("seed", "heights"), [(seed, it) for seed in SEEDS for it in (False, True)])


def standing(rng, layout, step=0.01):
    while True:
        at = [step * round(rng.uniform(0, walks.SIZE) / step) for _ in "xy"]
        if table := walks.table_of(layout, at):
            return table, (*at, table.models["runner"].feet)


def route(table, to):
    return Journey(table, table.models["runner"], to).route


def length(layout, start, end):
    table = walks.table_of(layout, start)
    return math.inf if table is None or (found := route(table, end).length) is None else found


@each_table
def test_a_route_is_legal_and_as_long_backwards_and_on_a_turned_table(seed, heights):
    rng = random.Random(seed)
    layout = walks.random_layout(rng, heights, 0.04) | {"has_board": seed % 2 == 0}
    for _ in range(3):
        (table, start), (_, end) = standing(rng, layout), standing(rng, layout)
        found = route(table, end)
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


@pytest.mark.parametrize(("seed", "heights"), [(seed, it) for seed in SEEDS[: len(SEEDS) // 3] for it in (False, True)])
def test_no_route_is_longer_than_a_fine_lattices(seed, heights):
    """`contact` is wide, or the band in which a model can climb would lie between the lattice's points."""
    rng, step = random.Random(seed), 0.1
    layout = walks.random_layout(rng, heights, 0.24 if heights else 0.04)
    table, start = standing(rng, layout, step)
    lattice = walks.lattice_lengths(layout, start, step)
    nodes = rng.sample(sorted(lattice), min(8, len(lattice)))
    spots, feet = np.array([complex(*node[:2]) * step for node in nodes]), np.array([node[2] for node in nodes], float)
    at_once = lengths_to(table, table.models["runner"], spots, feet, 60)
    for node, spot, roughly in zip(nodes, spots, at_once, strict=True):
        found = route(table, (spot.real, spot.imag, node[2]))
        assert found.length <= lattice[node] + WITHIN and walks.is_legal_route(layout, found.route)
        assert found.length - WITHIN <= roughly <= found.length + (0.1 if heights else WITHIN)


@each_table
def test_the_route_to_touch_a_piece_is_no_longer_than_to_any_spot_that_touches_it(seed, heights):
    rng = random.Random(seed)
    layout = walks.random_layout(rng, heights, 0.04)
    table, start = standing(rng, layout)
    piece, reach = layout["things"][0], layout["radius"] + 0.04
    found = route(table, "p0")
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
    layout = walks.random_layout(rng, heights, 0.2)  # so wide that some spots are wedged
    tables, spots = zip(*(standing(rng, layout) for _ in range(7)), strict=True)
    objective, table = Objective("flag", spots[0][:2], spots[0][2]), replace(tables[0], models={})
    each = [Walk(it, it.models["runner"], objective).way() for it in tables[1:]]
    at, feet = np.array([complex(*it[:2]) for it in spots[1:]]), np.array([it[2] for it in spots[1:]])
    way = way_from_any(table, tables[0].models["runner"], at, feet, objective)
    least = min((it.length for it in each if it), default=None)
    assert (way and way.length) == (least if least is None else pytest.approx(least, abs=WITHIN))
    assert way is None or math.dist(way.points[-1][:2], objective.at) <= layout["radius"] + 1e-5
