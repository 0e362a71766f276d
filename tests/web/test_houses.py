"""A house goes whole, with whoever is in it; and whoever loses a floor comes down."""

import pytest

from skirmish.errors import SkirmishError
from tests.support.seats import edit, preview

PEOPLE = """\
objectives: {safe: {at: [7, 8, 2.5]}}
models:
  cook: {at: [6, 6], facing: east}
  host: {at: [6, 6], stands_on: UPSTAIRS, facing: north}
  guest: {at: {from: host, distance: 1, bearing: 0}}
  sentry: {at: [10, 8, 5]}
  passer: {at: [15, 1]}
"""
IN_ONE_LINE = """\
board: {width: 40, depth: 30}
terrain:
  inn: {kind: building, rect: {corner: [4, 4], size: [8, 6]}, storeys: 2, windows: true, stairs: [11, 9],
        openings: {door: {kind: door, at: [8, 4], width: 1.5}}}
  ladder: {kind: ladder, rect: {at: [12.1, 5], size: [0.2, 1]}}
  tank: {kind: building, circle: {at: [6, 8], diameter: 1}, stands_on: inn, height: 1}
""" + PEOPLE.replace("UPSTAIRS", "inn.storey-2")
BY_HAND = """\
board: {width: 40, depth: 30}
terrain:
  inn: {kind: wall, rect: {corner: [4, 4], size: [8, 6]}, hollow: true, height: 4.9}
  upstairs: {kind: floor, polygon: [[4, 4], [12, 4], [12, 10], [4, 10]], elevation: 2.4}
  roof: {copy: upstairs, stands_on: inn}
  ladder: {kind: ladder, rect: {at: [12.1, 5], size: [0.2, 1]}}
  tank: {kind: building, circle: {at: [6, 8], diameter: 1}, stands_on: roof, height: 1}
""" + PEOPLE.replace("UPSTAIRS", "upstairs")
both = pytest.mark.parametrize("text", [IN_ONE_LINE, BY_HAND], ids=["in one line", "by hand"])


def after(text, do, **keys):
    scenario = edit(text, do, **keys).scenario
    assert scenario.file.errors == []
    return scenario.table


def places(table, *names):
    things = {**table.models, **table.objectives}
    return [tuple(round(it, 4) for it in (*things[name].at, things[name].feet)) for name in names]


def middle(table, name):
    return tuple(round(it, 4) for it in table.terrain[name].shape.core.centroid.coords[0])


@both
def test_a_house_is_dragged_whole(text):
    change = {"path": ["terrain", "inn"], "values": [[["rect", "corner"], [24, 14]]]}
    table = after(text, "set", **change)
    assert places(table, "cook", "host", "sentry", "safe") == [(26, 16, 0), (26, 16, 2.5), (30, 18, 5), (27, 18, 2.5)]
    assert (places(table, "passer"), table.models["guest"].feet) == ([(15, 1, 0)], 2.5)
    assert (middle(table, "tank"), middle(table, "ladder")) == ((26, 18), (32.1, 15))
    assert preview(text, {"do": "set", **change})["table"]["models"][0]["at"] == (26, 16)


@both
def test_a_house_is_turned_whole(text):
    table = after(
        text, "set", path=["terrain", "inn"], values=[[["rect", "corner"], [24, 14]], [["rect", "rotation"], 90]]
    )
    assert places(table, "host", "sentry") == [(22, 16, 2.5), (20, 20, 5)]
    assert (table.models["host"].facing, middle(table, "tank"), middle(table, "ladder")) == (180, (20, 16), (23, 22.1))


@both
def test_a_mirrored_house_has_its_floors_and_its_people(text):
    table = after(text, "copy", id="inn", mirror="x")
    assert places(table, "cook-2", "host-2", "sentry-2") == [(34, 6, 0), (34, 6, 2.5), (30, 8, 5)]
    assert (table.models["cook-2"].facing, table.terrain["tank-2"].bottom, middle(table, "tank-2")) == (180, 5, (34, 8))
    assert "passer-2" not in table.models


@both
def test_a_plain_copy_is_whole_too_and_free(text):
    copied = edit(text, "copy", id="inn").scenario
    assert copied.file.errors == [] and copied.text.count("copy:") == text.count("copy:")
    assert [copied.table.models[it].feet for it in ("cook-2", "host-2", "guest-2", "sentry-2")] == [0, 2.5, 2.5, 5]


@both
def test_a_house_is_deleted_whole_and_its_people_come_down(text):
    table = after(text, "delete", id="inn")
    assert not table.terrain
    assert [it.feet for it in (*table.models.values(), *table.objectives.values())] == [0] * 6


@pytest.mark.parametrize(
    ("text", "change"),
    [
        (BY_HAND, {"do": "set", "path": ["terrain", "roof"], "values": [[["shift"], [-5, 0]]]}),
        (BY_HAND, {"do": "delete", "id": "roof"}),
        (IN_ONE_LINE, {"do": "set", "path": ["terrain", "inn"], "values": [[["roof"], False]]}),
    ],
)
def test_whoever_loses_a_floor_comes_down_to_the_next(text, change):
    assert places(after(text, **change), "sentry") == [(10, 8, 2.5)]
    assert "sentry" in edit(text, **change).notice


@both
def test_a_tape_takes_a_model_off_its_floor(text):
    tape = {"from": "passer", "distance": 1, "bearing": 0}
    assert after(text, "set", path=["models", "host"], values=[[["at"], tape]]).models["host"].feet == 0


@both
def test_a_copy_of_a_model_is_on_its_floor_and_a_change_of_floor_is_for_one_alone(text):
    assert after(text, "copy", id="host").models["host-2"].feet == 2.5
    table = after(text, "move", id="host", at=[None, None], feet=5)
    assert (table.models["host"].feet, table.models["guest"].feet) == (5, 2.5)


@both
def test_a_piece_drawn_on_a_roof_stands_on_it(text):
    keys = {"kind": "barricade", "line": [[8, 6], [10, 6]], "height": 0.75}
    assert after(text, "add", path=["terrain"], stem="bags", keys=keys).terrain["bags-1"].bottom == 5


@both
def test_a_window_is_added_upstairs(text):
    window = after(text, "add_window", id="inn", level=1).terrain["window-1"]
    assert (window.bottom, window.top) == pytest.approx((3.1, 4.1))


def test_a_new_house_can_be_entered_and_climbed():
    shape = {"rect": {"at": [28, 20], "size": [8, 6]}}
    scenario = edit(IN_ONE_LINE, "add_house", shape=shape, storeys=3).scenario
    pieces = scenario.table.terrain
    assert (pieces["house-1"].stairs, pieces["house-1.roof"].top, pieces["door-1"].is_open) == ((28, 20), 7.5, True)
    assert scenario.route("passer", (28, 20, 0)).length


def test_a_house_is_renamed_with_its_parts_and_its_own_windows_stay():
    assert after(IN_ONE_LINE, "rename", id="inn", to="pub").models["host"].stands_on == "pub.storey-2"
    with pytest.raises(SkirmishError, match="comes with inn"):
        edit(IN_ONE_LINE, "delete", id="inn.window-3")


@pytest.mark.parametrize("base", ["60x35mm", "25mm square"])
def test_a_base_that_needs_a_facing_gets_one(base):
    assert after(BY_HAND, "set", path=["models", "passer"], values=[[["base"], base]]).models["passer"].facing == 0
    assert after(BY_HAND, "add_model", at=[20, 20], side="red", base=base).models["red-1"].facing == 0


@pytest.mark.parametrize(
    "change",
    [
        {"do": "slide", "id": "door", "at": [6, 4]},
        {"do": "set", "path": ["terrain", "inn"], "values": [[["windows"], None]]},
    ],
)
def test_a_man_at_a_window_stays_there_when_the_windows_change(change):
    text = IN_ONE_LINE + "  lookout: {at: [10, 4.8], stands_on: inn.storey-2, touching: inn.window-10}\n"
    assert places(after(text, **change), "lookout") == [(10, 4.7421, 2.5)]
