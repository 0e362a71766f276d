"""Answer on cases together must give what ruling on each alone, on a table of its own, does."""

import random
from dataclasses import replace

import pytest

from skirmish.cases import table as runner
from skirmish.dice import dice_from
from skirmish.loading import Case
from skirmish.table.measure import measure
from skirmish.table.placement import is_legal
from skirmish.table.plain import verdict_json
from skirmish.table.strike import ShotOptions, shoot
from skirmish.table.things import Attack
from tests.support.boards import on_a_grid, scattered

ATTACKS = {
    "gun": Attack("gun", "ranged", 7, 12),
    "bomb": Attack("bomb", "ranged", 7, 8, template="blast5"),
    "flame": Attack("flame", "ranged", 7, template="flamer"),
}


def random_case(rng, table, index):
    from_, to = rng.sample(list(table.models), 2)
    position, placed = table, []
    for name in rng.sample(list(table.models), rng.randint(0, 4)):
        (x, y), (other_x, other_y), along = position.models[from_].at, position.models[to].at, rng.random()
        in_the_lane = x + along * (other_x - x) + rng.gauss(0, 1), y + along * (other_y - y) + rng.gauss(0, 1)
        model = table.models[name].moved_to(tuple(round(2 * part) / 2 for part in in_the_lane))
        model = replace(model, health=rng.choice([1, 1, 1, 0]))
        if is_legal(position, replace(model, health=1)):
            position, placed = position.with_models(model), [*placed, model]
    to = rng.choice([to, to, to, to, rng.choice(list(table.terrain)), (rng.uniform(0, 15), rng.uniform(0, 12))])
    options = rng.choice([None, ShotOptions(rng.choice(list(ATTACKS)))])
    seed, tolerance = options and index, rng.choice([None, None, None, 0.3])
    return Case("", from_, to, options, None, seed, None, tolerance, tuple(placed), None, None, None, index)


def alone(table, case):
    table = table.with_models(*case.placed)
    table = replace(table, conventions=replace(table.conventions, tolerance=case.tolerance or 0))
    attacker = table.model(case.from_)
    target = table.target(attacker, case.to)
    if case.options:
        return verdict_json(shoot(table, attacker, target, case.options, dice_from(seed=case.seed)))
    return verdict_json(measure(table, attacker, target))


@pytest.mark.parametrize(
    ("board", "seed", "sight_from"),
    [(on_a_grid, 1, "eye"), (on_a_grid, 2, "base"), (scattered, 3, "eye"), (scattered, 4, "base")],
)
def test_together_is_as_alone(board, seed, sight_from, monkeypatch, count=50):
    monkeypatch.setattr(runner, "AT_ONCE", 16)
    rng, table = random.Random(seed), board(seed, sight_from=sight_from)
    armed = [replace(model, attacks=tuple(ATTACKS), defence=8) for model in table.in_play]
    table = replace(table, attacks=ATTACKS).with_models(*armed[1:], replace(armed[0], health=0))
    cases = [random_case(rng, table, index) for index in range(count)]
    rulings = list(runner.rule_on(table, cases))
    assert sorted(case.index for case, _ in rulings) == list(range(count))
    assert sum(bool(ruling.question.bystanders) for _, ruling in rulings) >= 10  # or it proves little
    for case, ruling in rulings:
        expected = alone(table, case)
        expected["line"] = expected["line"] and [pytest.approx(end, abs=1e-6) for end in expected["line"]]
        for key in ("distance", "woods", "showing"):
            expected[key] = pytest.approx(expected[key], abs=0.005)
        assert {key: ruling.actual[key] for key in expected} == expected, case


def test_cases_that_each_move_their_own_pair_take_one_call(monkeypatch):
    table, calls, measure_all = scattered(1), [], runner.measure_all
    monkeypatch.setattr(runner, "measure_all", lambda *given: calls.append(1) or measure_all(*given))
    moves = [(table.models["m0"].moved_to((-5, y)), table.models["m1"].moved_to((40, y))) for y in range(50)]
    cases = [Case("", "m0", "m1", None, None, None, None, None, placed, None, None, None, 0) for placed in moves]
    assert (len(list(runner.rule_on(table, cases))), len(calls)) == (50, 1)
