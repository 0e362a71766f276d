"""A line is chosen first, and things are then crowded against it. Sampling would never find it; the kernel must."""

import cmath
import math
import random

import pytest
import shapely

from tests.support.boards import Disc, Patch, model, piece, table_of, vehicle
from tests.support.one_line import Line, point_in
from tests.support.sizes import choose_size

CLEARANCE = 5.1e-5


def planted(seed, mode):
    rng = random.Random(seed)
    far = rng.choice([3.5, 6, 15, 40])
    attacker, target = (
        vehicle(name, x, 0, 2.5, 1.5, rng.uniform(0, 360))
        if rng.random() < 0.25
        else model(name, x, 0, rng.uniform(0.4, 1.2))
        for name, x in (("a", 0), ("b", far))
    )
    start = point_in(attacker.shape, rng, 1e-4) if mode == "base" else attacker.at
    end = point_in(target.body, rng, 1e-4)
    bare = Line(table_of(), attacker, target, start, end)
    direction = (complex(*end) - complex(*start)) / math.dist(start, end)

    def at(along, aside):
        point = complex(*start) + direction * complex(along, aside)
        return point.real, point.imag

    things = []
    for number in range(rng.randint(2, 6)):
        along, side, size = rng.uniform(bare.start, bare.end), (-1) ** number, rng.uniform(0.05, 2)
        if rng.random() < 0.4:
            shape = Disc(at(along, side * (size + CLEARANCE)), size)
        else:
            arms = [cmath.rect(size, rng.uniform(low, low + 1.4)) for low in (0, 1.7)]
            corners = [at(along + arm.real, side * (CLEARANCE + arm.imag)) for arm in (0j, *arms)]
            shape = Patch(shapely.Polygon(corners))
        # A hill may lie under a base, so its outline can cross a rim anywhere.
        things.append(piece(f"rock-{number}", "hill", shape))
    for number in range(rng.randint(0, 3)):
        x, y, size = *at(rng.uniform(-1, far + 1), rng.uniform(-1.5, 1.5)), rng.uniform(0.5, 2)
        ragged = shapely.MultiPoint([(x + rng.gauss(0, size), y + rng.gauss(0, size)) for _ in range(6)]).convex_hull
        things.append(piece(f"wood-{number}", "woods", Disc((x, y), size) if rng.random() < 0.4 else Patch(ragged)))
    table = table_of(attacker, target, *things, sight_from=mode)
    return table, Line(table, attacker, target, start, end)


@pytest.mark.parametrize(("mode", "slack"), [("eye", 0.001), ("base", 0.01)])
def test_the_planted_line_or_a_better_one_is_found(mode, slack):
    passing = 0
    for seed in range(choose_size(80, 120)):
        table, line = planted(seed, mode)
        if line.woods() < 3 - slack:
            found = table.scenario.measure("a", "b")
            assert found.visible, seed
            assert found.woods <= line.woods() + slack, seed
            assert not Line(table, line.attacker, line.target, *found.line).touches(5e-7), seed
            passing += 1
    assert passing > 40
