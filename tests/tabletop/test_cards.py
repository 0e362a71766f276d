"""Attacks as their cards print them, damage dice, and who may buy extra dice."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import skirmish
from skirmish import Scenario
from tests.support.boards import said
from tests.support.commands import run


def duel(keys, guard="", more=""):
    return f"""\
attacks: {{it: {{strike: 8, range: 12, {keys}}}, fist: {{type: fight, strike: 8}}}}
models:
  spy: {{at: [0, 0], base: 25.4, side: a, attacks: [it, fist]}}  # our man
  guard: {{at: [5, 0], base: 25.4, side: b, defence: 8, health: 4, {guard}}}
{more}"""


def shot(effects, **options):
    return skirmish.loads(duel(f"type: shoot, effects: '{effects}'")).shot("spy", "guard", "it", **options)


@pytest.mark.parametrize(
    ("effects", "health", "statuses", "left"),
    [
        ("−2 HEALTH+Poisoned", 2, ["poisoned"], []),
        ("0 Health + knocked down. Push 1.5”", 4, ["knocked_down"], ["Push 1.5”"]),
        ("On Fire, +1 Strike, Defence +2", 3, ["on_fire"], ["+1 Strike", "Defence +2"]),
        ("-2 Health + Stunned vs. Robots, 1 Health", 3, [], ["-2 Health + Stunned vs. Robots", "1 Health"]),
        ("Stunned if wet, Forceful", 3, [], ["Stunned if wet", "Forceful"]),
    ],
)
def test_an_effect_is_understood_or_left_to_the_players(effects, health, statuses, left):
    found = shot(effects, dice=[1, 6])
    assert (found.after["guard"].health, found.after["guard"].statuses, found.for_players) == (health, statuses, left)


@pytest.mark.parametrize("keys", ["damage: 2, effects: 0 Health", "effects: 'Teardrop + Blast 3\"'"])
def test_effects_that_contradict_are_a_mistake(keys):
    with pytest.raises(skirmish.SkirmishError, match="contradicts"):
        skirmish.loads(duel(f"type: shoot, {keys}"))


@pytest.mark.parametrize(("die", "faces"), [("D3", [1, 1, 2, 2, 3, 3]), ("d6", [1, 2, 3, 4, 5, 6])])
def test_the_odds_of_damage_dice_are_those_of_counting_every_roll(die, faces):
    """The first hit weakens him, so the second is likelier, and costs one more."""
    found = skirmish.loads(duel(f"type: shoot, strikes: 2, damage: {die}, status: [weakened]")).shot(
        "spy", "guard", "it"
    )
    first, second = Fraction(21, 36), Fraction(26, 36)
    at_once = Fraction(sum(it >= 4 for it in faces), 6)
    in_two = Fraction(sum(a < 4 <= a + b + 1 for a in faces for b in faces), 36)
    assert found.chances_out["guard"] == first * (at_once + second * in_two) + (1 - first) * first * at_once


def test_a_presence_attack_counts_as_ranged_in_an_activation():
    attacks = "[{attack: it, to: guard}, {attack: it, to: guard}, {attack: fist, to: guard}]"
    game = skirmish.loads(duel("type: presence", more=f"activations: [{{model: spy, actions: {attacks}}}]")).play()
    assert [it.reason for it in game.actions] == [None, "second_ranged_action", "mixed_attacks"]


def test_the_ruling_says_who_may_buy_no_dice_and_what_is_left_to_the_players():
    text = duel("type: shoot, effects: Deadly", "facing: east", "  aide: {at: [5, 1], base: 25.4, side: a}")
    words = said("shot", text, "spy", "guard", "--attack", "it", "--no-roll", "--defence-dice", 5)
    assert "guard is fighting aide: a risky shot." in words and "For the players to apply: Deadly." in words
    assert "Attacked from the rear, so guard may buy no extra dice. The 5 that the players give are rolled" in words
    assert "/" not in words


def test_a_roll_is_read_out_in_five_lines_and_saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.yaml").write_text(text := duel("type: shoot, effects: '6 Shots, -1D3 Health, Deadly'"))
    dice = ["--attack", "it", "--dice", "1,6,3" + ",6,1" * 5]
    lines = run("shot", "a.yaml", "spy", "guard", *dice, "--brief", "--out", "b.yaml").stdout.splitlines()
    assert (len(lines), lines[1]) == (5, "Strike 14 against defence 9 hits guard: Health 4 to 2.")
    assert Path("b.yaml").read_text() == text.replace("health: 4", "health: 2")
    assert run("shot", "a.yaml", "spy", "guard", *dice, "--out", "b.yaml").exit_code == 2


@pytest.mark.parametrize(
    ("effects", "damage", "left"),
    [
        ("Deadly+0 Health", 0, ["Deadly"]),
        ("If the target is prone, -2 Health. Deadly", 1, ["If the target is prone, -2 Health", "Deadly"]),
        ("Gas (0 Health, Stunned + Poisoned)", 1, ["Gas (0 Health, Stunned + Poisoned)"]),
        ("0 Health\nDeadly", 0, ["Deadly"]),
    ],
)
def test_brackets_and_conditions_keep_their_words_together_and_lines_part_them(effects, damage, left):
    keys = {"attacks": {"gun": {"type": "ranged", "range": 9, "strike": 8, "effects": effects}}}
    gun = Scenario(json.dumps(keys)).table.attacks["gun"]
    assert (gun.damage, gun.status, list(gun.for_players)) == (damage, (), left)
