from collections import Counter

import pytest

import skirmish
from tests.support.commands import run
from tests.support.reading import filed
from tests.support.yard import YARD

DUEL = skirmish.loads(YARD)


def shot(**how):
    return DUEL.shot("hero", "guard", "rifle", **how)


def dungeon(dice):
    """The rat rolls a D12 for its behaviour, then these dice, and on a hit Ann rolls a d8."""
    weapon = {"type": "melee", "dice": dice, "damage": [1, 2]}
    rat = {"at": "a1", "size": "small", "move": 1, "weapon": weapon, "behaviour": {"1-6": "advance", "7-12": "charge"}}
    return skirmish.loads({"grid": [".."], "heroes": {"ann": {"at": "b1", "defence": "d8"}}, "hostiles": {"rat": rat}})


def asking(typed):
    return run("shot", filed(YARD), "hero", "guard", "--attack", "rifle", "--dice", "ask", input=typed)


def test_a_seed_gives_the_same_dice_in_every_version():
    # The Mersenne Twister's stream for seed 42 starts 0.639, 0.025, 0.275, 0.223, 0.736.
    (roll,) = shot(seed=42, strike_dice=4).rolls
    assert roll.defence_dice + roll.strike_dice == [4, 1, 2, 2, 5]
    (turn,) = dungeon("4d8").hostiles(seed=42).turns
    assert (turn.behaviour_roll, turn.attacks[0].weapon_dice) == (8, ["fail", "fail", "fail", "success"])


def test_seeded_dice_follow_their_faces():
    board = dungeon("20d8")
    attacks = [board.hostiles(action="advance", seed=seed).turns[0].attacks[0] for seed in range(100)]
    counts = Counter(face for attack in attacks for face in attack.weapon_dice)
    assert counts == pytest.approx({"fail": 1000, "success": 500, "critical": 500}, abs=75)


def test_given_dice_are_used_in_order_and_the_rest_are_reported():
    result = dungeon("d8").hostiles(dice=[12, "Critical", " fail", 5, 6])
    (turn,) = result.turns
    assert (turn.behaviour_roll, turn.attacks[0].weapon_dice, turn.attacks[0].defence_die) == (12, ["critical"], "fail")
    assert result.unused_dice == ["5", "6"]


def test_too_few_dice_says_what_the_next_is_for():
    with pytest.raises(
        skirmish.SkirmishError, match=r"after 3 the next is for hero's strike roll against guard; add it \(1 to 6\)"
    ):
        shot(dice=[3])


@pytest.mark.parametrize("face", [0, 7, -1, 3.5, True, None, "six", "35"])
def test_a_face_that_the_die_lacks_is_an_error(face):
    with pytest.raises(
        skirmish.SkirmishError, match=r"die 1 is for guard's defence roll and cannot show .*; give 1 to 6"
    ):
        shot(dice=[face])


def test_a_number_is_no_face_of_a_die_of_words():
    with pytest.raises(skirmish.SkirmishError, match="give fail, success or critical"):
        dungeon("d8").hostiles(action="advance", dice=[3])


def test_asked_dice_ask_again_after_a_slip():
    result = asking("9\n4\n1\n")
    questions = ["Die for guard's defence roll (1 to 6): ", "That die cannot show '9'. Type 1 to 6: "]
    assert result.stderr.splitlines()[:2] == questions and "8 + 4 on the die" in result.stdout


def test_asked_dice_stop_when_the_answers_do():
    result = asking("")
    assert result.exit_code == 2 and "the next is for guard's defence roll" in result.stderr


def test_nothing_is_rolled_without_dice_or_a_seed():
    shots = [shot(), shot(seed=0), shot(dice=[3, 3])]
    assert [(len(it.rolls), it.seed) for it in shots] == [(0, None), (1, 0), (1, None)]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"dice": [1], "seed": 1}, "not both"),
        ({"dice": "35"}, "a list of faces"),
        ({"dice": 3}, "a list of faces"),
        ({"dice": {3, 5}}, "a list of faces"),
        ({"seed": -1}, "from 0 up"),
        ({"seed": "1"}, "from 0 up"),
        ({"seed": True}, "from 0 up"),
    ],
)
def test_dice_that_cannot_be_used(given, message):
    with pytest.raises(skirmish.SkirmishError, match=message):
        shot(**given)
