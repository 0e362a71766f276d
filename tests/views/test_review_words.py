"""A review in words. The figures are worked in tests/support/fields.py."""

import re

import pytest

from tests.support.fields import FIELD, NEAR_WELL, PENNED, ROOFED, WELL
from tests.support.readouts import told

ALL_SEEN = "100% of red's zone can be seen from blue's, and 100% of blue's"


def reviewed(text):
    review = told(text, "review")
    return review.verdict, review


def test_a_fair_table():
    verdict, steps = reviewed(FIELD + WELL)
    assert (
        verdict
        == f'Fair, but there is nowhere to hide: {ALL_SEEN}. The distances to the objectives match to within 2".'
    )
    assert steps.titles == ["red", "blue", "Exposure", "Distance", "Spots"]
    assert steps["red"].finding == "100% exposed: 16 of 16 spots."
    assert steps["red"].details[0].startswith('The longest firing lane into its zone is 12.05", from (')
    assert [steps[side].details[1] for side in ("red", "blue")] == ['It is 3.51" from well.', 'It is 4.51" from well.']
    assert steps["Distance"].finding == 'The distances differ by 1".'
    assert "the ground between spots is not ruled on" in steps["Spots"].finding
    assert {rule.split(":")[0] for step in steps.steps for rule in step.rules} == {"Our reading"}


def test_the_side_that_is_worse_off_comes_first():
    verdict, steps = reviewed(PENNED)  # 10 of 14
    assert verdict == "Not fair: 100% of blue's zone can be seen from red's, and 71% of red's."
    assert (steps["Exposure"].tone, steps["Exposure"].finding) == ("no", "The shares differ by 29 percentage points.")
    assert "Distance" not in steps.titles
    assert reviewed(FIELD + NEAR_WELL)[0] == 'Not fair: the route to well is 6.51" for blue, and 1.51" for red.'


def test_different_objectives_are_matched_by_rank():
    _, steps = reviewed(FIELD + NEAR_WELL + "  gate: {at: [3.5, 6]}\n")  # red has 2" and 4.5", and blue 4.5" and 7"
    assert set(steps["Distance"].details) == {
        'The nearest objective is 4.01" away for blue (gate), and 1.51" for red (well).',
        'The farthest objective is 6.51" away for blue (well), and 4.01" for red (gate).',
    }


def test_no_route_and_no_lane():
    verdict, steps = reviewed(FIELD + NEAR_WELL + "terrain:\n  wall: {kind: wall, line: [[0, 6], [8, 6]]}\n")
    assert verdict == "Not fair: there is no route to well for blue, and there is one for red."
    assert steps["blue"].details == ["No firing lane into its zone was found.", "It has no route to well."]
    assert "Our reading: an objective with no route matches only another such." in steps["Distance"].rules


def test_a_lane_says_how_high_its_ends_are():
    assert re.search(r'to \([\d., ]+\) at 4" up\.$', reviewed(ROOFED)[1]["red"].details[0])


def test_three_sides_and_plural_names():
    verdict, _ = reviewed(FIELD + "  west: {side: heroes, rect: {corner: [0, 5], size: [2, 2]}}\n")
    assert verdict.endswith(
        ": 100% of red's zone can be seen from another side's, 100% of blue's, and 100% of heroes'."
    )


@pytest.mark.parametrize(
    ("allowed", "verdict"),
    [
        # 100 - 71.43 is within 28.6, but 100 - 71 would not be.
        (0.286, "Fair: 71.4% of red's zone can be seen from blue's, and 100% of blue's."),
        (0.28, "Not fair: 100% of blue's zone can be seen from red's, and 71% of red's."),
    ],
)
def test_shares_have_the_places_that_agree_with_the_verdict(allowed, verdict):
    said, steps = reviewed(f"{PENNED}conventions: {{fair_exposure: {allowed}}}\n")
    assert said == verdict
    assert steps["Exposure"].rules[1].startswith("House rule")


def test_a_distance_that_is_let_off_says_so():
    _, steps = reviewed(FIELD + "objectives:\n  well: {at: [3.5, 5.00275]}\nconventions: {fair_distance: 1.99}\n")
    step = steps["Distance"]  # 5.0051 - 3.0106 = 1.9945
    assert (step.tone, step.finding) == ("yes", 'The distances differ by 2".')
    assert step.details == ['Routes are measured to 0.005", so that counts as 1.99".']


def test_a_route_to_an_objective():
    explanation = told(FIELD + WELL + "models:\n  spy: {at: [3.5, 1.5], base: 25}\n", "route spy well")
    assert explanation.verdict == 'spy can reach well: 3.51" of 6".'
    assert explanation.steps[-1].finding == "At (3.5, 5.01), with well under its base."
    assert explanation.steps[-1].rules == [
        "Our reading: a route to an objective ends with it under the base, and on one level with it."
    ]


def test_the_verdict_tells_of_an_objective_that_nobody_can_reach():
    pen = "terrain:\n  pen: {kind: building, hollow: true, rect: {at: [3.5, 5.5], size: [3, 3]}}\n"
    verdict, _ = reviewed(FIELD + WELL + pen)
    assert verdict.endswith(". No side has a route to well.")
