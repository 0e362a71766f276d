"""Shots on crowded boards, where bases touch, hulls lie parallel and distances tie."""

import re
from dataclasses import replace
from itertools import permutations

import pytest

from tests.support.boards import carried, on_a_grid, on_file, ruled_together, scattered, shuffled
from tests.support.commands import run
from tests.support.duels import ARMED, ATTACKS
from tests.support.sizes import choose_size


def armed(table):
    return table.plus(*(replace(it, keys=it.keys | ARMED) for it in table.models.values()), attacks=ATTACKS)


def shots(table):
    pairs = permutations(sorted(table.models), 2)
    return [(*pair, attack) for pair in pairs for attack in ("pistol", "cosh", "gas", "flamer")]


def results(table):
    rulings = ruled_together(table.text, [{"from": a, "to": b, "attack": it, "seed": 5} for a, b, it in shots(table)])
    return [[it[key] for key in ("outcome", "reason", "in_range", "targets", "rolls", "after")] for it in rulings]


@pytest.mark.parametrize("seed", range(choose_size(2, 4)))
def test_no_shot_changes_when_the_table_is_carried_off_or_its_file_reordered(seed):
    table = armed(on_a_grid(seed, walls_stop_templates=seed == 0))
    before = results(table)
    assert any(len(targets) > 1 for _, _, _, targets, _, _ in before)
    assert results(shuffled(carried(table, 37 + 71 * seed, (100.1, -7.3), mirrored=seed % 2), seed)) == before


@pytest.mark.parametrize("board", [on_a_grid, scattered])
def test_every_ruling_can_be_put_into_whole_sentences(board):
    table = armed(board(7, models=7, tolerance=0.1))
    text, some = table.text, shots(table)[:: choose_size(11, 3)]
    questions = [("measure", *pair) for pair in dict.fromkeys(it[:2] for it in some)]
    questions += [("shot", a, b, "--attack", attack, "--seed", 5) for a, b, attack in some]
    for command, *arguments in questions:
        result = on_file(run, command, text, *arguments)
        assert result.exit_code == 0, result.output
        for line in result.stdout.splitlines():
            sentence = re.sub(r"^ *(\S+( \S+)?  +)?", "", line)  # without a step's title
            assert not any(hole in sentence for hole in ("  ", " .", "()", "None ", "nan", "inf")), line
