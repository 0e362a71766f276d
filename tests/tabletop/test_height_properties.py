"""What must hold of sight with heights on any table. Lines are judged here by plain code of its own."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
import shapely

from tests.support.boards import (
    Disc,
    Patch,
    box,
    carried,
    collide,
    has_room,
    model,
    on_a_grid,
    piece,
    raised,
    scattered,
    table_of,
    vehicle,
)
from tests.support.one_line import inside, point_in
from tests.support.sizes import choose_size

in_both_modes = pytest.mark.parametrize("mode", ["eye", "base"])
# Just over what the rules promise: the clearance, and the woods to spare.
PROMISED = {"eye": (0.00101, 0.004), "base": (0.0101, 0.05)}


class Line:
    """Through two points in space. Lengths along it are as seen from above."""

    def __init__(self, start, end, heights):
        self.start, self.end, self.heights, self.length = start, end, heights, math.dist(start, end)

    def height(self, along):
        return self.heights[0] + (self.heights[1] - self.heights[0]) * along / self.length

    def at(self, along, aside=0.0):
        point = complex(*self.start) + (complex(*self.end) - complex(*self.start)) / self.length * complex(along, aside)
        return point.real, point.imag

    def within(self, thing):
        slope = (self.heights[1] - self.heights[0]) / self.length or 1e-30
        low, high = sorted((it - self.heights[0]) / slope for it in (thing.bottom - 1e-9, thing.top + 1e-9))
        cut = ((max(near, low), min(far, high)) for near, far in inside(thing.shape, self.start, self.end))
        return [(near, far) for near, far in cut if near <= far]

    def judged(self, attacker, target):
        return max((far for _, far in self.within(attacker)), default=0), min(
            self.within(target), default=[self.length]
        )[0]

    def woods(self, table, attacker, target):
        reached, last = (
            inside(attacker.shape, self.start, self.end)[0][1],
            inside(target.shape, self.start, self.end)[0][0],
        )
        total, woods = 0.0, (it for it in table.terrain.values() if it.sight == "obscures")
        for near, far in sorted(stretch for wood in woods for stretch in self.within(wood)):
            total, reached = total + max(0, min(far, last) - max(near, reached)), max(reached, far)
        return total

    def is_stopped(self, table, attacker, target):
        first, last = self.judged(attacker, target)
        walls = (it for it in table.terrain.values() if it.sight == "blocks")
        return any(near < last - 1e-7 and far > first + 1e-7 for wall in walls for near, far in self.within(wall))


def planted(seed, mode):
    """A line is chosen, and then walls are crowded against it from the left, the right, above and below."""
    rng, (clear, _) = random.Random(seed), PROMISED[mode]
    far = rng.choice([4, 6, 15, 40])

    def figure(name, x):
        flat = (
            vehicle(name, x, 0, 2.5, 1.5, rng.uniform(0, 360))
            if rng.random() < 0.2
            else model(name, x, 0, rng.uniform(0.4, 1.2))
        )
        feet = rng.choice([1, 1, rng.uniform(1, 8)])
        return replace(flat, height=rng.choice([1.25, rng.uniform(0.4, 3)]), elevation=feet)

    attacker, target = figure("a", 0), figure("b", far)
    start = point_in(attacker.shape, rng, clear) if mode == "base" else attacker.at
    heights = [rng.uniform(it.bottom + clear, it.top - clear) for it in (attacker, target)]
    line = Line(start, point_in(target.body, rng, clear), (heights[0] if mode == "base" else attacker.top, heights[1]))

    def wall(number):
        along, size, side = rng.uniform(*line.judged(attacker, target)), rng.uniform(0.02, 1), (-1) ** number
        if number % 4 < 2:
            tip = [line.at(along + run, side * (clear + aside)) for run, aside in ((0, 0), (size, 3), (-size, 3))]
            shape = rng.choice([Patch(shapely.Polygon(tip)), Disc(line.at(along, side * (size + clear)), size)])
            return piece(f"beside-{number}", "wall", shape)
        # Its edges are slanted, so that the slit is no level one.
        lean = rng.uniform(-0.5, 0.5)
        corners = [
            line.at(along + run + lean * aside, aside) for run, aside in ((0, -4), (size, -4), (size, 4), (0, 4))
        ]
        over = [line.height(it) for it in (along - 1.2 * clear, along + size + 1.2 * clear)]
        heights = (20, max(over) + clear) if side > 0 else (min(over) - clear, 0)
        return piece(f"across-{number}", "wall", Patch(shapely.Polygon(corners)), *heights)

    things = []
    for number in range(rng.randint(4, 9)):
        tries = (wall(number) for _ in range(100))
        things.append(next(it for it in tries if not collide(it, attacker) and not collide(it, target)))
    for number in range(rng.randint(0, 2)):
        wood = piece(
            f"wood-{number}", "woods", Disc(line.at(rng.uniform(0, far), rng.uniform(-1, 1)), rng.uniform(0.5, 1.6))
        )
        things.append(replace(wood, height=rng.uniform(1, 9), elevation=rng.choice([0, 0, 2])))
    return table_of(attacker, target, *things, sight_from=mode), attacker, target, line


def grown(table, by):
    def each(it):
        shape = Disc(it.shape.centre, it.shape.radius + by) if it.sight == "obscures" else it.shape
        return replace(it, shape=shape, elevation=it.elevation - by, height=it.height and it.height + 2 * by)

    return replace(table, terrain={name: each(it) for name, it in table.terrain.items()})


@in_both_modes
def test_a_planted_line_or_a_better_one_is_found(mode):
    (clear, spare), passing = PROMISED[mode], 0
    for seed in range(choose_size(60, 100)):
        table, attacker, target, line = planted(seed, mode)
        assert not line.is_stopped(table, attacker, target)
        if (woods := line.woods(grown(table, clear), attacker, target)) < 3 - spare:
            found, passing = table.scenario.measure("a", "b"), passing + 1
            assert found.visible, seed
            assert found.woods <= woods + spare, seed
            assert attacker.bottom - 1e-6 <= found.line_heights[0] <= attacker.top + 1e-6, seed
            assert not Line(*found.line, found.line_heights).is_stopped(table, attacker, target), seed
    assert passing > 42


@in_both_modes
def test_stacked_pieces_never_leak(mode):
    for seed in range(choose_size(20, 40)):
        rng = random.Random(seed)
        thicknesses = [rng.choice([0.1, 0.25, 1.25, 1 / 3, rng.uniform(0.05, 1)]) for _ in range(rng.randint(2, 8))] + [
            9
        ]
        bottoms, seam = np.cumsum([0, *thicknesses[:-1]]).tolist(), rng.choice([0, rng.uniform(-1, 1)])
        courses = [
            replace(piece(f"brick-{row}-{side}", "wall", shape), elevation=bottom, height=height)
            for row, (bottom, height) in enumerate(zip(bottoms, thicknesses, strict=True))
            for side, shape in enumerate([box(4, -9, 4.02, seam), box(4, seam, 4.02, 9)])
        ]
        # Their feet or their eyes are level with the joints.
        feet = [max(0, rng.choice(bottoms) - rng.choice([0, 1.25])) for _ in range(2)]
        ends = [
            replace(model(name, x, 0, facing=0), elevation=it) for name, x, it in zip("ab", (0, 8), feet, strict=True)
        ]
        table = carried(table_of(*courses, *ends, sight_from=mode), rng.choice([0, 90, rng.uniform(0, 360)]))
        assert not table.matrix.visible.any(), seed


@in_both_modes
@pytest.mark.parametrize("seed", range(4))
def test_moving_the_table_changes_nothing(mode, seed):
    table, rng = raised(scattered(seed, 14, sight_from=mode, lean=False), seed), random.Random(seed)
    up = rng.uniform(0, 30)
    lifted = replace(
        table,
        terrain={name: replace(it, elevation=it.elevation + up) for name, it in table.terrain.items()},
        models={name: replace(it, elevation=it.elevation + up) for name, it in table.models.items()},
    )
    before, after = table.matrix, carried(lifted, rng.uniform(0, 360), (rng.uniform(-900, 900), 70), seed % 2).matrix
    assert 0.2 < before.visible.mean() < 0.9
    assert (before.visible == after.visible).all() and (before.cover == after.cover).all()
    assert after.distance == pytest.approx(before.distance)


@in_both_modes
@pytest.mark.parametrize("board", [on_a_grid, scattered])
def test_raising_a_blocker_reveals_nothing(mode, board):
    hidden = 0
    for seed in range(8):
        table, rng = raised(board(seed, sight_from=mode, lean=False), seed), random.Random(seed)
        taller = [replace(it, height=it.height + rng.choice([0.25, 1, 4])) for it in table.terrain.values()]
        walls = [it for it in taller if it.sight == "blocks"]
        table = replace(table, models={name: it for name, it in table.models.items() if has_room(walls, it)})
        before, after = table.matrix.visible, table.plus(*taller).matrix.visible
        assert not (after & ~before).any()
        hidden += (before & ~after).sum()
    assert hidden > 10


@in_both_modes
@pytest.mark.parametrize("seed", range(5))
def test_tall_pieces_and_level_models_give_the_flat_ruling(mode, seed):
    flat = scattered(seed, 14, sight_from=mode)
    flat = replace(flat, terrain={name: it for name, it in flat.terrain.items() if it.sight != "crests"})
    tall = replace(flat, terrain={name: replace(it, height=10) for name, it in flat.terrain.items()})
    for one, other in zip(flat.matrix.measurements(), tall.matrix.measurements(), strict=True):
        assert (one.visible, one.cover, one.cover_from, one.distance) == (
            other.visible,
            other.cover,
            other.cover_from,
            other.distance,
        )
        assert other.showing == pytest.approx(one.showing, abs=0.01)
        assert (other.woods or 0) >= (one.woods or 0) - 0.01  # by how much more, the planted lines say


@in_both_modes
@pytest.mark.parametrize(("edge", "visible"), [(0.5, False), (0.45, None), (-0.1, True)])
def test_a_floor_hides_the_model_under_it_if_it_covers_both_bases(mode, edge, visible):
    """Bases of 1" at x = 0. Straight down from x = 0.47 is a clear line; from the eye, at x = 0, it is not."""
    floor = replace(piece("floor", "floor", box(-5, -5, edge, 5)), elevation=2, height=0.1)
    above = replace(model("above", 0, 0.1, 0.5), elevation=2.1)
    table = table_of(floor, above, model("below", 0, 0, 0.5), sight_from=mode, lean=False)
    seen = mode == "base" if visible is None else visible
    assert table.matrix.visible.tolist() == [[False, seen], [seen, False]]


@pytest.mark.parametrize(("step", "gap", "visible"), [(0, 0, False), (0.1, 0, False), (0, 0.03, True)])
def test_nobody_sees_straight_down_through_the_seam_of_a_floor(step, gap, visible):
    tiles = [
        replace(piece("west", "floor", box(-5, -5, 0, 5)), elevation=2 - step, height=0.1),
        replace(piece("east", "floor", box(gap, -5, 5, 5)), elevation=2, height=0.1),
    ]
    above = replace(model("above", 0.3, 0), elevation=2.1)
    assert table_of(*tiles, above, model("below", -0.2, 0), sight_from="base").matrix.visible[0, 1] == visible


@pytest.mark.parametrize(("radius", "visible"), [(0.5, False), (0.48, True)])
def test_a_model_in_a_stack_hides_those_that_are_no_wider(radius, visible):
    stack = [replace(model(f"m{it}", 1, 1, radius if it == 2 else 0.5), elevation=it) for it in (0, 2, 4)]
    assert table_of(*stack, sight_from="base").matrix.visible[0, 2] == visible


@pytest.mark.parametrize("upside_down", [False, True])
@pytest.mark.parametrize(("x", "visible"), [(-0.5, False), (-0.4, True)])
def test_a_split_level_floor_lets_through_only_lines_that_lean_back(x, visible, upside_down):
    """From x = 0.1 at the head, a line that is at 0.01 as it passes the near floor is at -0.03 by the far one."""

    def at(thing, bottom, height):
        return replace(thing, elevation=6 - bottom - height if upside_down else bottom, height=height)

    floors = (
        at(piece("near", "floor", box(-5, -5, 0, 5)), 2, 0.1),
        at(piece("far", "floor", box(0, -5, 5, 5)), 2.5, 0.1),
    )
    ends = at(model("a", x, 0.25), 0, 1.25), at(model("b", 0, 0), 4, 1.25)
    table = table_of(*floors, *ends, sight_from="base")
    assert table.matrix.visible.tolist() == [[False, visible], [visible, False]]


def test_a_line_from_the_base_starts_on_the_attacker_even_if_it_rests_on_a_floors_edge():
    """The head-to-head line is stopped, so the one found rests on the underside of the floor, above the attacker."""
    for seed in range(30):
        rng = random.Random(seed)
        floor = replace(piece("floor", "floor", box(-5, -5, rng.uniform(0.7, 1), 5)), elevation=3, height=0.25)
        below = replace(model("below", 0, 0, 1.2), height=rng.uniform(1, 2.6))
        above = replace(model("above", rng.uniform(0.5, 0.7), rng.uniform(-1, 1)), elevation=3.25)
        found = table_of(floor, below, above, sight_from="base").scenario.measure("below", "above")
        if found.visible:
            assert math.dist(found.line[0], below.at) <= 1.2 + 1e-6 and found.line_heights[0] <= below.top + 1e-6, seed
