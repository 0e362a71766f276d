"""What can be wrong with a house in one line, or with a base, and where that is told."""

import pytest

import skirmish

HOUSE = "terrain:\n  inn: {kind: building, rect: {at: [9, 9], size: [8, 6]}, %s}\n"
DOOR = "openings: {door: {kind: door, at: [9, 6], width: 1, %s}}"


@pytest.mark.parametrize(
    ("text", "at", "advice"),
    [
        (HOUSE % f"storeys: 2, {DOOR % 'storey: 3'}", "3}", "count from 1 for the ground up to 2"),
        (HOUSE % f"storeys: 2, {DOOR % 'height: 3'}", "3}", "lessen its 'sill' or its 'height'"),
        (HOUSE % f"hollow: true, {DOOR % 'storey: 2'}", "storey: 2", "give the building its 'storeys'"),
        (HOUSE % "storeys: 2, stairs: [1, 1]", "[1, 1]", "within its walls, such as [9, 9]"),
        (HOUSE % "storeys: 11", "11", "the most is 10"),
        (HOUSE % "windows: true", "windows", "add 'storeys'"),
        (HOUSE % "storeys: 1, roof: false, parapet: 1", "1}", "a parapet goes round a roof"),
        ("models:\n  rider: {at: [4, 4], base: 60x35mm}\n", "rider", "such as 'facing: north'"),
        ("models:\n  rider: {at: [4, 4], base: 60x35x9}\n", "60x", "60x35mm for an oval"),
    ],
)
def test_a_mistake_is_located_and_has_its_mend(text, at, advice):
    with pytest.raises(skirmish.ScenarioError) as raised:
        skirmish.loads(text)
    (problem,) = raised.value.problems
    assert text.splitlines()[problem.line - 1][problem.column - 1 :].startswith(at)
    assert advice in problem.message


@pytest.mark.parametrize("typed", ["60x35mm", "60 x 35", "60×35 mm oval", "6cm X 3.5cm"])
def test_an_oval_as_people_type_it(typed):
    scenario = skirmish.loads({"models": {"rider": {"at": [0, 0], "base": typed, "facing": "north"}}})
    ahead, aside = (scenario.measure("rider", at).distance for at in ((0, 5), (5, 0)))
    assert (ahead, aside) == pytest.approx((5 - 30 / 25.4, 5 - 17.5 / 25.4))


def test_a_saved_model_in_a_wall_that_has_become_solid_keeps_its_feet_and_may_leave():
    text = "terrain: {gable: {kind: ruin, line: [[5, 0], [5, 9]], height: 3}}\nmodels: {spy: {at: [5, 4]}}"
    scenario = skirmish.loads(text)
    assert (scenario.model("spy").feet, scenario.route("spy", (8, 4)).length) == (0, pytest.approx(3))
