"""Copies, profiles, windows and doors: what each change makes, and all that it leaves where it was."""

import math

import pytest

from skirmish import Scenario
from skirmish.errors import SkirmishError
from tests.support.seats import edit

TOWN = """\
board: {width: 40, depth: 30}
terrain:
  wall:
    kind: wall
    line: [[2, 2], [12, 2], [12, 12]]
    openings:
      gate: {kind: door, from: 2, width: 2}
      slit: {kind: window, from: 14, width: 2}
  far-wall: {copy: wall, mirror: point}
  house: {kind: building, rect: {at: [20, 6], size: [6, 4]}}
  hall:
    kind: building
    hollow: true
    rect: {at: [8, 22], size: [8, 6]}
    openings: {porch: {kind: door, at: [11, 19], width: 1}}
  tower:
    kind: building
    hollow: true
    circle: {at: [30, 6], diameter: 4}
    openings: {eye: {kind: window, at: [32, 6], width: 1}}
attacks:
  bow: {type: ranged, range: 30cm, strike: 7}
profiles:
  orc: {side: orcs, facing: north, base: 32, defence: 9, attacks: [bow]}
  cart: {hull: [4, 2], defence: 11, health: 5}
models:
  boss: {at: [20, 14], profile: orc, health: 3}
  elf: {at: [24, 14], facing: 30, side: elves, defence: 7}
  wain: {at: [20, 20], facing: 0, side: elves, profile: cart}
"""


def edited(text, do, **keys):
    return edit(text, do, **keys).scenario.text


def table(text):
    draft = Scenario(text)
    assert draft.file.errors == []
    return draft.table


def middle(text, name):
    west, south, east, north = table(text).terrain[name].shape.bounds
    return pytest.approx(((west + east) / 2, (south + north) / 2), abs=0.03)


def reshaped(name, key, value):
    return edited(TOWN, "set", path=["terrain", name], values=[[key, value]])


@pytest.mark.parametrize(
    ("line", "gate", "slit"),
    [
        ([[0, 2], [12, 2], [12, 12]], (5, 2), (12, 7)),
        ([[2, 2], [12, 2], [12, 20]], (5, 2), (12, 7)),
        ([[2, 2], [9, 2], [12, 2], [12, 12]], (5, 2), (12, 7)),
        ([[2, 2], [9, 0], [12, 2], [12, 12]], None, (12, 7)),
        ([[8, 2], [12, 2], [12, 12]], (9, 2), (12, 7)),  # its stretch no longer reaches it
        ([[3, 3], [13, 3], [13, 13]], (6, 3), (13, 8)),
        ([[12, 2], [12, 12], [2, 12]], (12, 5), (7, 12)),  # a quarter turn
    ],
)
def test_openings_keep_their_places_when_their_line_changes(line, gate, slit):
    text = reshaped("wall", ["line"], line)
    assert slit == middle(text, "slit") and (gate is None or gate == middle(text, "gate"))


def test_openings_go_with_a_hollow_piece_and_stay_on_their_own_wall():
    assert middle(reshaped("hall", ["rect", "at", 0], 10), "porch") == (13, 19.125)
    assert middle(reshaped("hall", ["rect", "rotation"], 90), "porch") == (10.875, 25)
    assert middle(reshaped("hall", ["rect", "size"], [8, 12]), "porch") == (11, 16.125)  # the east wall is nearer
    assert middle(reshaped("tower", ["circle", "at"], [34, 6]), "eye") == (35.84, 6)


@pytest.mark.parametrize(
    ("name", "to", "there"),
    [
        ("gate", [8, 3], (8, 2)),
        ("gate", [11.9, 1.5], (11, 2)),  # not round the corner
        ("gate", [-5, 2], (3, 2)),
        ("gate", [13, 10], (12, 10)),
        ("porch", [3, 22], (4.125, 22)),
        ("eye", [30, 9], (30, 7.84)),
        ("far-wall.gate", [32, 28], (32, 28)),
    ],
)
def test_an_opening_slides_along_its_wall(name, to, there):
    text = edited(TOWN, "slide", id=name, at=to)
    assert there == middle(text, name) and middle(text, "slit") == (12, 7)
    with pytest.raises(SkirmishError, match="overlaps"):
        edited(TOWN, "slide", id="gate", at=[12, 7.5])


def test_a_solid_building_takes_openings_in_the_middles_of_its_walls():
    text = edited(edited(TOWN, "add_door", id="house"), "add_window", id="house")
    assert (middle(text, "door-1"), middle(text, "window-1")) == ((20, 4.125), (20, 7.875))


def test_the_first_window_of_a_closed_line_is_clear_of_its_corners():
    text = edited(
        "terrain: {pen: {kind: wall, line: [[0, 0], [4, 0], [4, 4], [0, 4], [0, 0]]}}", "add_window", id="pen"
    )
    assert middle(text, "window-1") == (2, 0)


def test_the_door_of_a_mirror_image_opens_alone():
    terrain = table(edited(TOWN, "swing", id="far-wall.gate", open=True)).terrain
    assert (terrain["far-wall.gate"].sight, terrain["gate"].sight) == ("clear", "blocks")


@pytest.mark.parametrize(
    ("mirror", "at", "facing"), [("x", (16, 14), 150), ("y", (24, 16), 330), ("point", (16, 16), 210)]
)
def test_a_model_is_mirrored_with_its_facing(mirror, at, facing):
    twin = table(edited(TOWN, "copy", id="elf", mirror=mirror)).models["elf-2"]
    assert (twin.at, twin.facing, twin.defence) == (at, facing, 7)


@pytest.mark.parametrize(
    "name", ["boss", "wain", "wall", "far-wall", "house", "hall", "tower", "gate", "far-wall.slit"]
)
def test_anything_is_copied_beside_itself(name):
    after = table(edited(TOWN, "copy", id=name))
    old, new = after.thing(name).shape, after.thing(f"{name}-2").shape
    assert new.area == pytest.approx(old.area, rel=1e-4) and math.dist(old.bounds[:2], new.bounds[:2]) > 1


def test_a_copy_is_free_of_its_original_and_a_mirror_image_follows_it():
    text = edited(edited(TOWN, "copy", id="house"), "copy", id="house", mirror="y")
    # The tower is to its east, the wall to its west, and the board's edge to its south.
    assert "house-2: {kind: building, rect: {at: [20, 10.5], size: [6, 4]}}" in text
    text = edited(text, "set", path=["terrain", "house"], values=[[["rect", "at"], [20, 5]]])
    assert (middle(text, "house-2"), middle(text, "house-3")) == ((20, 10.5), (20, 25))
    assert "bow-2: {type: ranged, range: 30cm, strike: 7}" in edited(TOWN, "copy", section="attacks", id="bow")


def test_making_dropping_renaming_or_deleting_a_profile_changes_no_model():
    for change in (
        {"do": "make_profile", "id": "boss"},
        {"do": "make_profile", "id": "wain"},
        {"do": "set_profile", "id": "boss", "profile": None},
        {"do": "rename", "section": "profiles", "id": "orc", "to": "ork"},
        {"do": "delete", "section": "profiles", "id": "orc"},
    ):
        text = edited(TOWN, **change)
        assert text != TOWN and table(text).models == table(TOWN).models


def test_a_model_takes_a_profiles_numbers_and_keeps_its_side_and_facing():
    elf = table(edited(TOWN, "set_profile", id="elf", profile="orc")).models["elf"]
    assert (elf.defence, elf.footprint.radius, elf.side, elf.facing) == (9, pytest.approx(16 / 25.4), "elves", 30)
    boss = table(edited(TOWN, "set_profile", id="boss", profile="cart")).models["boss"]
    assert (boss.health, boss.side, boss.facing, boss.footprint.is_round) == (5, "orcs", 90, False)


def test_a_new_model_has_its_profiles_numbers_or_plain_ones_and_never_a_vehicles():
    text = edited(TOWN.replace("health: 5", "health: 5, attacks: [bow]"), "add_model", at=[30, 14], side="elves")
    models = table(edited(text, "add_model", at=[34, 14], side="orcs", profile="orc")).models
    assert [(models[name].defence, models[name].health) for name in ("elves-1", "orc-1")] == [(8, 2), (9, 1)]
