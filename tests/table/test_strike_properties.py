"""Shots on crowded boards, where bases touch, hulls lie parallel and distances tie."""

from dataclasses import replace
from itertools import permutations

import pytest

from skirmish.dice import SeededDice
from skirmish.table.measure import measure_all
from skirmish.table.position import Target
from skirmish.table.ruling import Ruling
from skirmish.table.strike import ShotOptions, shoot
from skirmish.views.words import explain
from tests.support.boards import carried, on_a_grid, scattered, shuffled
from tests.support.duels import ATTACKS


def armed(table):
    models = (replace(model, defence=8, health=2, attacks=tuple(ATTACKS)) for model in table.in_play)
    return replace(table, attacks=ATTACKS).with_models(*models)


def shots(table):
    pairs = [(table.models[a], Target.of(table.models[b])) for a, b in permutations(sorted(table.models), 2)]
    for pair, measured in zip(pairs, measure_all(table, pairs), strict=True):
        for attack in ("pistol", "cosh", "gas", "flamer"):
            yield *pair, shoot(table, *pair, ShotOptions(attack), SeededDice(5), measured)


def results(table):
    return [
        (shot.outcome, shot.reason, shot.in_range, shot.targets, shot.rolls, shot.after) for *_, shot in shots(table)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_no_shot_changes_when_the_table_is_carried_off_or_its_file_reordered(seed):
    table = armed(on_a_grid(seed, walls_stop_templates=seed == 0))
    before = results(table)
    assert any(len(targets) > 1 for _, _, _, targets, _, _ in before)
    assert results(shuffled(carried(table, 37 + 71 * seed, (100.1, -7.3), mirrored=seed % 2), seed)) == before


@pytest.mark.parametrize("board", [on_a_grid, scattered])
def test_every_ruling_can_be_put_into_whole_sentences(board):
    table = armed(board(7, models=7, tolerance=0.1))
    for attacker, target, shot in list(shots(table))[::3]:
        for verdict in (None, shot):
            report = explain(Ruling(table, attacker, target, verdict))
            for sentence in [
                report.verdict,
                *(line for step in report.steps for line in (step.finding, *step.details)),
            ]:
                assert not any(hole in sentence for hole in ("  ", " .", "()", "None ", "nan", "inf"))
