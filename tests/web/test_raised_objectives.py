"""Changes to objectives that are above the table, and to what holds them up."""

import pytest

from skirmish.loading.read import read_text
from tests.support.seats import edit

TOWERS = """\
board: {width: 24, depth: 24}
terrain:
  near: {kind: floor, rect: {at: [12, 8], size: [4, 4]}, elevation: 3, height: 0.25}
  far: {copy: near, mirror: point}
objectives:
  flag: {at: [12, 8], stands_on: near}
  bell: {at: [13, 8, 3.25]}
"""


def after(**change):
    answered = edit(TOWERS, **change)
    objectives = read_text(answered.scenario.text).only().table.objectives
    return {name: it.feet for name, it in objectives.items()}, answered.notice or ""


@pytest.mark.parametrize("name", ["flag", "bell"])
def test_a_mirror_image_is_as_high_or_the_players_are_told(name):
    assert after(do="copy", id=name, mirror="point") == ({"flag": 3.25, "bell": 3.25, f"{name}-2": 3.25}, "")
    text = TOWERS.replace("mirror: point", "shift: [8, 0]")
    copy = {"do": "copy", "id": name, "mirror": "point"}
    assert 'nothing 3.25" up' in edit(text, **copy).notice


@pytest.mark.parametrize("name", ["flag", "bell"])
@pytest.mark.parametrize(("y", "feet"), [(9, 3.25), (12, 0), (16, 3.25)])
def test_one_that_is_moved_stays_as_high_while_something_holds_it(name, y, feet):
    heights, notice = after(do="set", path=["objectives", name], values=[[["at", 1], y]])
    assert heights[name] == feet
    assert ("has come down" in notice) == (feet == 0)


@pytest.mark.parametrize(
    "change",
    [{"do": "delete", "id": "near"}, {"do": "set", "path": ["terrain", "near"], "values": [[["rect", "at"], [4, 4]]]}],
)
def test_they_come_down_when_the_floor_goes(change):
    assert after(**change)[0] == {"flag": 0, "bell": 0}


def test_stands_on_takes_the_place_of_a_third_number():
    assert after(do="set", path=["objectives", "bell"], values=[[["stands_on"], "near"]])[0]["bell"] == 3.25
