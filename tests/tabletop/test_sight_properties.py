"""What must hold on every table, tried on seeded ones with seams, exact contact and everything on a grid."""

import math
import random
import re

import numpy as np
import pytest

from tests.support import boards
from tests.support.boards import Disc, gap
from tests.support.one_line import Line, fan, sampled
from tests.support.sizes import choose_size

SEEDS = range(12)
every_sort = pytest.mark.parametrize("make", [boards.on_a_grid, boards.scattered])
both_modes = pytest.mark.parametrize("mode", ["eye", "base"])
WOODS_SLACK = {"eye": 0.001, "base": 0.01}


def some_pairs(table, seed, count):
    found = list(table.rulings.values())
    for ruling in random.Random(seed).sample(found, count):
        yield table.models[ruling.from_], table.models[ruling.to], ruling


@every_sort
@both_modes
@pytest.mark.parametrize("seed", SEEDS[: choose_size(6, 12)])
def test_shifting_turning_mirroring_and_reordering_change_nothing(make, mode, seed):
    table, rng = make(seed, sight_from=mode), random.Random(seed)
    degrees = rng.uniform(0, 360) if seed % 3 else 30 * seed
    shift, mirrored = (rng.uniform(-500, 500), rng.uniform(-500, 500)), seed % 2
    after = boards.shuffled(boards.carried(table, degrees, shift, mirrored), seed).rulings
    for pair, before in table.rulings.items():
        now = after[pair]
        assert (now.visible, now.in_arc, now.cover) == (before.visible, before.in_arc, before.cover), pair
        assert (sorted(now.cover_from), now.blocked_by) == (sorted(before.cover_from), before.blocked_by), pair
        assert now.distance == pytest.approx(before.distance, abs=1e-9)
        assert now.showing == pytest.approx(before.showing, abs=0.005)
        assert now.woods == pytest.approx(before.woods, abs=WOODS_SLACK[mode])


@every_sort
@both_modes
@pytest.mark.parametrize("seed", SEEDS)
def test_adding_a_blocker_never_reveals_a_target(make, mode, seed):
    table, rng, kind = make(seed, sight_from=mode), random.Random(seed), ["wall", "woods", "model"][seed % 3]
    things, count = [*table.models.values(), *(table.terrain.values() if kind == "model" else ())], len(table.models)
    while True:
        x, y = rng.randint(0, 14), rng.randint(0, 11)
        new = (
            boards.model("new", x, y, 1)
            if kind == "model"
            else boards.piece("new", kind, boards.box(x, y, x + 0.5, y + 3))
        )
        if kind == "woods" or boards.has_room(things, new):
            break
    assert not (table.plus(new).matrix.visible[:count, :count] & ~table.matrix.visible).any()


@every_sort
@both_modes
@pytest.mark.parametrize("seed", range(6))
def test_every_reported_line_is_really_clear(make, mode, seed):
    table = make(seed, sight_from=mode)
    lines = [ruling for ruling in table.rulings.values() if ruling.visible and ruling.distance > 0]
    assert lines
    for ruling in lines:
        attacker, target = table.models[ruling.from_], table.models[ruling.to]
        line = Line(table, attacker, target, *ruling.line)
        assert line.joins
        assert line.touches(5e-7) == set()
        assert line.woods() == pytest.approx(ruling.woods, abs=0.001)
        assert ruling.woods < 3 - 1e-6
        assert line.end == pytest.approx(math.dist(*ruling.line), abs=1e-5)
        assert ruling.line[0] == attacker.at if mode == "eye" else gap(Disc(ruling.line[0]), attacker.shape) < 1e-6


@every_sort
@both_modes
@pytest.mark.parametrize("seed", range(2))
def test_no_sampled_line_does_better_or_meets_something_unnamed(make, mode, seed):
    table, rng = make(seed, sight_from=mode), random.Random(seed)
    for attacker, target, ruling in some_pairs(table, seed, 16):
        for line in sampled(table, attacker, target, rng, 25):
            if not line.touches(5e-5):
                assert line.woods() >= (ruling.woods if ruling.visible else 3) - WOODS_SLACK[mode]
            if not ruling.visible:
                assert line.touches(0) <= set(ruling.blocked_by)


@every_sort
def test_showing_matches_an_even_fan_of_lines(make):
    table = make(3, sight_from="eye")
    partly = [ruling for ruling in table.rulings.values() if 0 < ruling.showing < 1][:4]
    assert partly
    for ruling in partly:
        lines = list(fan(table, table.models[ruling.from_], table.models[ruling.to], 250))
        passing = sum(not line.touches(0) and line.woods() < 3 for line in lines)
        assert ruling.showing == pytest.approx(passing / len(lines), abs=0.005 + 1 / len(lines))


@both_modes
@pytest.mark.parametrize("seed", range(2))
def test_a_touched_piece_that_a_sampled_line_passes_through_gives_cover(mode, seed):
    table, rng, confirmed = boards.on_a_grid(seed, sight_from=mode), random.Random(seed), 0
    for attacker, target, ruling in some_pairs(table, seed, 30):
        touched = [p for p in table.terrain.values() if p.cover != "none" and gap(p.shape, target.shape) < 0.03]
        assert set(ruling.cover_from) <= {piece.id for piece in touched}
        if ruling.distance < 0.03:
            touched = [p for p in touched if max(gap(p.shape, Disc(it.at)) for it in (attacker, target)) > 0]
        for line in sampled(table, attacker, target, rng, 8 * bool(touched), inset=1 / 25.4):
            for piece in (piece for piece in touched if line.depth_in([piece.shape]) > 1e-5):
                assert piece.id in ruling.cover_from or (piece.cover, ruling.cover) == ("soft", "hard")
                confirmed += 1
    assert confirmed


@every_sort
@both_modes
@pytest.mark.parametrize("seed", SEEDS)
def test_the_matrix_and_the_evidence_agree(make, mode, seed):
    table = make(seed, sight_from=mode)
    found = table.matrix
    for ruling in table.rulings.values():
        at = found.ids.index(ruling.from_), found.ids.index(ruling.to)
        assert (found.visible[at], found.in_arc[at], found.cover[at]) == (ruling.visible, ruling.in_arc, ruling.cover)
        assert found.distance[at] == ruling.distance
        assert bool(ruling.blocked_by) != ruling.visible


@every_sort
@pytest.mark.parametrize("seed", SEEDS)
def test_the_base_sees_all_that_the_eye_does(make, seed):
    from_eye, from_base = (make(seed, sight_from=mode).matrix.visible for mode in ("eye", "base"))
    assert not np.any(from_eye & ~from_base)


@both_modes
def test_a_moved_copy_is_ruled_on_as_if_the_model_had_moved(mode):
    table, movers = boards.scattered(1, sight_from=mode), list(boards.scattered(1, 30).models.values())[12:]
    pairs = list(zip(movers[::2], movers[1::2], strict=True))
    cases = [{"from": a.id, "to": b.id, "place": {a.id: {"at": a.at}, b.id: {"at": b.at}}} for a, b in pairs]
    waiting = table.plus(*(it.moved_to((it.at[0] + 100, it.at[1])) for it in movers))
    for (attacker, target), ruling in zip(pairs, boards.ruled_together(waiting.text, cases), strict=True):
        really = table.plus(attacker, target).scenario.measure(attacker.id, target.id)
        assert all(ruling[key] == getattr(really, key) for key in ("visible", "blocked_by", "cover"))


@every_sort
@both_modes
def test_the_explanation_names_enough_to_hide_the_target_and_no_more(make, mode):
    table = make(2, sight_from=mode)

    def hidden_behind(names, attacker, target):
        things = [{**table.terrain, **table.models}[name] for name in names]
        return (
            not boards.table_of(attacker, target, *things, sight_from=mode)
            .scenario.measure(attacker.id, target.id)
            .visible
        )

    hidden = [each for each in some_pairs(table, 2, 40) if len(each[2].blocked_by) > 1][:8]
    assert hidden
    for attacker, target, _ in hidden:
        words = boards.said("measure", table.text, attacker.id, target.id)
        named = re.split(", | and ", re.search(r"Hidden by (.*?)( together)?\.", words)[1])
        assert hidden_behind(named, attacker, target)
        assert not any(hidden_behind(set(named) - {spared}, attacker, target) for spared in named)
        screens = [table.models[name] for name in named if name in table.models]
        assert all(screen.shape.area >= target.shape.area - 1e-9 for screen in screens)
