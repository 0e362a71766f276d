"""What must hold on every table, tried on seeded ones with seams, exact contact and everything on a grid."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skirmish.analysis.matrix import matrix
from skirmish.geometry import arrays
from skirmish.geometry.shapes import Disc, gap
from skirmish.table.measure import measure, measure_all
from skirmish.table.placement import is_legal
from skirmish.table.position import Target
from skirmish.table.ruling import Ruling
from tests.support import boards
from tests.support.one_line import Line, fan, sampled

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=12)
seeds = st.integers(0, 10_000)
every_sort = pytest.mark.parametrize("make", [boards.on_a_grid, boards.scattered])
both_modes = pytest.mark.parametrize("mode", ["eye", "base"])
WOODS_SLACK = {"eye": 0.001, "base": 0.01}


def rulings(table):
    return {(each.from_, each.to): each for each in matrix(table).measurements()}


def some_pairs(table, seed, count):
    found = list(rulings(table).values())
    for ruling in random.Random(seed).sample(found, count):
        yield table.models[ruling.from_], table.models[ruling.to], ruling


@every_sort
@both_modes
@seeded
@given(seeds, st.floats(0, 360), st.tuples(st.floats(-500, 500), st.floats(-500, 500)), st.booleans())
def test_shifting_turning_mirroring_and_reordering_change_nothing(make, mode, seed, degrees, shift, mirrored):
    table = make(seed, sight_from=mode)
    after = rulings(boards.shuffled(boards.carried(table, degrees, shift, mirrored), seed))
    for pair, before in rulings(table).items():
        now = after[pair]
        assert (now.visible, now.in_arc, now.cover) == (before.visible, before.in_arc, before.cover), pair
        assert (sorted(now.cover_from), now.blocked_by) == (sorted(before.cover_from), before.blocked_by), pair
        assert now.distance == pytest.approx(before.distance, abs=1e-9)
        assert now.showing == pytest.approx(before.showing, abs=0.005)
        assert now.woods == pytest.approx(before.woods, abs=WOODS_SLACK[mode])


@every_sort
@both_modes
@seeded
@given(seeds, st.sampled_from(["wall", "woods", "model"]), st.integers(0, 14), st.integers(0, 11))
def test_adding_a_blocker_never_reveals_a_target(make, mode, seed, kind, x, y):
    table = make(seed, sight_from=mode)
    if kind == "model":
        spots = (boards.model("new", x + step / 2, y, 1) for step in range(60))
        crowded = table.with_models(next(new for new in spots if is_legal(table, new)))
    else:
        added = boards.piece("new", kind, boards.box(x, y, x + 0.5, y + 3))
        crowded = replace(table, terrain={**table.terrain, "new": added})
    count = len(table.models)
    assert not (matrix(crowded).visible[:count, :count] & ~matrix(table).visible).any()


@every_sort
@both_modes
@pytest.mark.parametrize("seed", range(6))
def test_every_reported_line_is_really_clear(make, mode, seed):
    table = make(seed, sight_from=mode)
    lines = [ruling for ruling in rulings(table).values() if ruling.visible and ruling.distance > 0]
    assert lines
    for ruling in lines:
        attacker, target = table.models[ruling.from_], table.models[ruling.to]
        line = Line(table, attacker, target, *ruling.line)
        assert line.joins
        assert line.touches(5e-7) == set()
        assert line.woods() == pytest.approx(ruling.woods, abs=0.001)
        assert ruling.woods < 3 - 1e-6
        assert line.end == pytest.approx(math.dist(*ruling.line), abs=1e-5)
        assert ruling.line[0] == attacker.at if mode == "eye" else gap(Disc(ruling.line[0]), attacker.footprint) < 1e-6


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
    table = make(3)
    partly = [ruling for ruling in rulings(table).values() if 0 < ruling.showing < 1][:4]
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
        touched = [p for p in table.terrain.values() if p.cover != "none" and gap(p.shape, target.footprint) < 0.03]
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
@seeded
@given(seeds)
def test_the_matrix_and_the_evidence_agree(make, mode, seed):
    found = matrix(make(seed, sight_from=mode))
    for ruling in found.measurements():
        at = found.ids.index(ruling.from_), found.ids.index(ruling.to)
        assert (found.visible[at], found.in_arc[at], found.cover[at]) == (ruling.visible, ruling.in_arc, ruling.cover)
        assert found.distance[at] == ruling.distance
        assert bool(ruling.blocked_by) != ruling.visible


@every_sort
@both_modes
def test_one_pair_alone_gets_the_ruling_that_it_gets_in_a_crowd(make, mode, monkeypatch):
    monkeypatch.setattr("skirmish.geometry.sight.fans.BATCH", 3000)  # so that even this crowd takes several batches
    table = make(7, sight_from=mode, tolerance=0.1)
    for attacker, target, in_a_crowd in some_pairs(table, 7, 30):
        alone = measure(table, attacker, Target.of(target))
        figures = {"line": None, "woods": None, "showing": None}
        assert replace(alone, **figures) == replace(in_a_crowd, **figures)
        assert (alone.woods, alone.showing) == pytest.approx((in_a_crowd.woods, in_a_crowd.showing), abs=1e-6)
        assert np.array(alone.line or 0) == pytest.approx(np.array(in_a_crowd.line or 0), abs=1e-6)


@both_modes
def test_the_size_of_a_batch_changes_nothing(mode, monkeypatch):
    whole = rulings(boards.scattered(5, sight_from=mode))
    for module in (
        "geometry.sight.beams",
        "geometry.sight.fans",
        "table.sight",
        "analysis.matrix",
    ):
        monkeypatch.setattr(f"skirmish.{module}.BATCH", arrays.BATCH // 600)
    for pair, ruling in rulings(boards.scattered(5, sight_from=mode)).items():
        assert (ruling.visible, ruling.cover, ruling.blocked_by) == (
            whole[pair].visible,
            whole[pair].cover,
            whole[pair].blocked_by,
        )


@every_sort
@seeded
@given(seeds)
def test_the_base_sees_all_that_the_eye_does(make, seed):
    from_eye, from_base = (matrix(make(seed, sight_from=mode)).visible for mode in ("eye", "base"))
    assert not np.any(from_eye & ~from_base)


@both_modes
def test_a_moved_copy_is_ruled_on_as_if_the_model_had_moved(mode):
    table, elsewhere = boards.scattered(1, sight_from=mode), boards.scattered(1, models=30)
    movers = [replace(each, id=f"m{number % 2}") for number, each in enumerate(elsewhere.in_play[12:])]
    pairs = [(attacker, Target.of(target)) for attacker, target in zip(movers[::2], movers[1::2], strict=True)]
    for (attacker, target), ruling in zip(pairs, measure_all(table, pairs), strict=True):
        really = measure(table.with_models(attacker, target.model), attacker, target)
        assert (ruling.visible, ruling.blocked_by, ruling.cover) == (really.visible, really.blocked_by, really.cover)


@every_sort
@both_modes
def test_the_explanation_names_enough_to_hide_the_target_and_no_more(make, mode):
    table = make(2, sight_from=mode)

    def hidden_behind(names, attacker, target):
        things = [{**table.terrain, **table.models}[name] for name in names]
        return not measure(boards.table_of(*things, sight_from=mode), attacker, Target.of(target)).visible

    hidden = [each for each in some_pairs(table, 2, 40) if len(each[2].blocked_by) > 1][:8]
    assert hidden
    for attacker, target, ruling in hidden:
        named = Ruling(table, attacker, Target.of(target), ruling).hidden_by
        assert hidden_behind(named, attacker, target)
        assert not any(hidden_behind(set(named) - {spared}, attacker, target) for spared in named)
        screens = [table.models[name] for name in named if name in table.models]
        assert all(screen.footprint.area >= target.footprint.area - 1e-9 for screen in screens)


@every_sort
@both_modes
@pytest.mark.parametrize("seed", range(4))
def test_tubes_settle_a_pair_as_the_exact_method_does(make, mode, seed, monkeypatch):
    table = make(seed, sight_from=mode)
    exact = [ruling.visible for ruling in matrix(table).measurements()]
    monkeypatch.setattr("skirmish.geometry.sight.questions.CROWDED", 0)
    monkeypatch.setattr("skirmish.geometry.sight.search.FEW", 0)
    assert matrix(table).visible[~np.eye(len(table.models), dtype=bool)].tolist() == exact
