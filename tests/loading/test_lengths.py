"""Lengths that could be misread."""

import pytest

import skirmish


def mistakes(text):
    with pytest.raises(skirmish.ScenarioError) as raised:
        skirmish.loads(text)
    return raised.value.problems


@pytest.mark.parametrize("typed", ["½1", "¾4in", "1½2", "½½", "½ 1", "½.5", "½/2", "2'½1in"])
def test_a_fraction_takes_no_digits_after_it(typed):
    (problem,) = mistakes(f'models: {{spy: {{at: [4, 12], move: "{typed}"}}}}')
    assert problem.code == "wrong-type"


@pytest.mark.parametrize(("typed", "inches"), [("½", 0.5), ("1½", 1.5), ("1¼in", 1.25), ("½ft", 6), ("1'½in", 12.5)])
def test_a_fraction_may_have_a_whole_before_it_and_a_unit_after_it(typed, inches):
    assert skirmish.loads(f'models: {{spy: {{at: [4, 12], move: "{typed}"}}}}').model("spy").move == inches


@pytest.mark.parametrize(
    "text",
    [
        "terrain: {pit: {kind: open, rect: {at: [5, 5], size: [2, 2]}, elevation: -1}}",
        "terrain: {pit: {kind: hill, rect: {at: [5, 5], size: [2, 2]}, height: -1}}",
        "models: {spy: {at: [4, 12], elevation: -25mm}}",
        "models: {spy: {at: [4, 12, -1]}}",
    ],
)
def test_a_pit_is_made_by_raising_the_ground_round_it(text):
    (problem,) = mistakes(text)
    assert "raise the ground round it" in problem.message
