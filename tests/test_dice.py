from collections import Counter

import pytest

from skirmish.dice import D6, D12, AskedDice, GivenDice, SeededDice, dice_from
from skirmish.problems import SkirmishError

D8 = ("fail",) * 4 + ("success",) * 2 + ("critical",) * 2


def test_a_seed_gives_the_same_dice_in_every_version():
    # The Mersenne Twister's stream for seed 42 starts 0.639, 0.025, 0.275, 0.223, 0.736.
    dice = SeededDice(42)
    assert [dice.roll(faces, "a test") for faces in (D6, D6, D6, D12, D8)] == [4, 1, 2, 3, "success"]


def test_seeded_dice_follow_their_faces():
    dice = SeededDice(1)
    counts = Counter(dice.roll(D8, "a test") for _ in range(8000))
    assert counts == pytest.approx({"fail": 4000, "success": 2000, "critical": 2000}, abs=150)


def test_given_dice_are_used_in_order_and_the_rest_are_reported():
    dice = GivenDice([12, "Critical", " 3", 5, 6])
    assert [dice.roll(D12, "a"), dice.roll(D8, "b"), dice.roll(D6, "c")] == [12, "critical", 3]
    assert dice.left_over == ["5", "6"]


def test_too_few_dice_says_what_the_next_is_for():
    dice = GivenDice([3])
    dice.roll(D6, "the doubt roll")
    with pytest.raises(SkirmishError, match=r"after 3 the next is for guard's defence roll; add it \(1 to 6\)"):
        dice.roll(D6, "guard's defence roll")


@pytest.mark.parametrize("face", [0, 7, -1, 3.5, True, None, "six", "35"])
def test_a_face_that_the_die_lacks_is_an_error(face):
    with pytest.raises(SkirmishError, match=r"die 1 is for the doubt roll and cannot show .*; give 1 to 6"):
        GivenDice([face]).roll(D6, "the doubt roll")


def test_a_number_is_no_face_of_a_die_of_words():
    with pytest.raises(SkirmishError, match="give fail, success or critical"):
        GivenDice([3]).roll(D8, "the weapon")


def test_asked_dice_ask_again_after_a_slip():
    answers, questions = ["9\n", "4\n"], []

    def ask(question):
        questions.append(question)
        return answers.pop(0)

    assert AskedDice(ask).roll(D6, "the doubt roll") == 4
    assert questions == ["Die for the doubt roll (1 to 6):", "That die cannot show '9'. Type 1 to 6:"]


def test_asked_dice_stop_when_the_answers_do():
    with pytest.raises(SkirmishError, match="the next is for the doubt roll"):
        AskedDice(lambda _: None).roll(D6, "the doubt roll")


def test_nothing_is_rolled_without_dice_or_a_seed():
    assert dice_from() is None
    assert dice_from(seed=0).seed == 0
    assert dice_from([3]).seed is None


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
    with pytest.raises(SkirmishError, match=message):
        dice_from(**given)
