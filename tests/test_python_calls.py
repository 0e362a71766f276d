"""Changing a position from Python, and saving it."""

import json
from pathlib import Path

import numpy as np
import pytest

import skirmish

SCENARIOS = Path(__file__).parents[1] / "scenarios"
YARD = """\
# Tuesday's game
board: {width: 24, depth: 24}
terrain:
  hut: {kind: building, rect: {corner: [10, 10], size: [4, 4]}}
attacks:
  rifle: {type: ranged, range: 24, strike: 8}
  knife: {type: melee, strike: 8}
profiles:
  brute: {base: 40, defence: 9, health: 3}
models:
  spy: {at: [2, 2], base: 1", attacks: [rifle]}  # ours
  thug: {at: [8, 2], base: 1", facing: spy, defence: 8, health: 2}
  dog: {at: [3, 2], base: 1", touching: spy, attacks: [knife]}
"""


def reloaded(scenario, path):
    scenario.save(path)
    return skirmish.load(path)


def test_a_dict_is_read_as_its_file_would_be():
    models = {"007": {"at": np.array([1, 1]), "base": '1"'}, "no": {"at": (np.float32(5), 4), "base": 25.4}}
    scenario = skirmish.loads({"name": "a: b", "models": models})
    assert (scenario.name, scenario.models) == ("a: b", ["007", "no"])
    assert scenario.measure("007", "no").distance == pytest.approx(4)


@pytest.mark.parametrize(
    ("given", "why"),
    [
        (Path("a.yaml"), "for a file, use load"),
        ({"models": {"a": {"at": [float("nan"), 1]}}}, "finite numbers"),
        ({"models": {"a": {"at": [1, 1], "helth": 2}}}, "did you mean 'health'"),
        ("", "no scenario here"),
    ],
)
def test_what_is_no_scenario_is_refused(given, why):
    with pytest.raises(skirmish.SkirmishError, match=why):
        skirmish.loads(given)


def test_placing_turns_those_who_face_it_and_ends_contact(tmp_path):
    start = skirmish.loads(YARD)
    moved = start.place("spy", at=(8, 8))
    for scenario in (moved, reloaded(moved, tmp_path / "a.yaml")):
        assert (scenario.model("spy").at, scenario.model("spy").feet) == ((8, 8), 0)
        assert scenario.model("thug").facing == pytest.approx(90)
        assert (scenario.model("dog").at, scenario.model("dog").touching) == ((3, 2), None)
    assert start.model("spy").at == (2, 2)
    expected = YARD.replace("[2, 2]", "[8, 8]").replace(" touching: spy,", "")
    assert (tmp_path / "a.yaml").read_text(encoding="utf-8") == expected


def test_each_placing_builds_on_the_last_and_keeps_the_options():
    start = skirmish.loads(YARD, sight_from="base")
    moved = start.place("spy", at=(20, 20)).place("thug", at=(2, 2), facing="dog").place("dog", at=(2, 6))
    assert moved.model("thug").facing == pytest.approx(90)
    # From the eye, the hut hides this point. The rim of the base sees past its side at x = 14.
    assert moved.place("spy", at=(13.8, 20)).measure("spy", (14.01, 0)).visible


@pytest.mark.parametrize(
    ("name", "keys", "why"),
    [
        ("spy", {"at": (12, 12)}, "into 'hut'"),
        ("spy", {"base": 80}, "overlaps"),
        ("spy", {"helth": 1}, "did you mean 'health'"),
        ("spi", {"at": (1, 1)}, "did you mean 'spy'"),
        (7, {}, "an id is text"),
    ],
)
def test_an_illegal_placing_is_refused(name, keys, why):
    with pytest.raises(skirmish.SkirmishError, match=why):
        skirmish.loads(YARD).place(name, **keys)


def test_a_new_profile_or_footprint_is_saved_as_it_was_given(tmp_path):
    changed = skirmish.loads(YARD).place("spy", at=(20, 2), profile="brute").place("thug", hull=["10cm", 2])
    again = reloaded(changed, tmp_path / "a.yaml")
    assert again.model("spy").health == 3
    assert again.measure("thug", (16, 2)).distance == pytest.approx(8 - 5 / 2.54)
    text = (tmp_path / "a.yaml").read_text(encoding="utf-8")
    assert text.count("health: 3") == 1 and "hull: [10cm, 2]" in text


def test_the_position_after_a_shot(tmp_path):
    start = skirmish.loads(YARD).place("dog", at=(2, 8))
    shot = start.shot("spy", "thug", dice=[1, 6])
    later = start.after(shot)
    assert reloaded(later, tmp_path / "a.json").model("thug").health == later.model("thug").health == 1
    assert json.loads((tmp_path / "a.json").read_text(encoding="utf-8"))["models"]["thug"]["health"] == 1
    for wrong in (shot, start.measure("spy", "thug")):
        with pytest.raises(skirmish.SkirmishError, match="ruled on this position"):
            later.after(wrong)


def test_the_position_after_a_game_has_no_activations(tmp_path):
    start = skirmish.loads(YARD + "activations:\n  - {model: spy, actions: [{move: {at: [2, 6]}}]}\n")
    later = start.after(game := start.play())
    for scenario in (later, reloaded(later, tmp_path / "a.yaml")):
        assert (scenario.model("spy").at, scenario.model("thug").facing) == ((2, 6), pytest.approx(180))
        assert scenario.play().actions == []
    with pytest.raises(skirmish.SkirmishError, match="ruled on this position"):
        later.after(game)


def test_a_case_that_no_longer_fits_is_set_aside_with_a_warning(tmp_path):
    start = skirmish.loads(YARD + "cases:\n  - {name: far, from: spy, to: thug, place: {thug: {at: [20, 20]}}}\n")
    with pytest.warns(UserWarning, match="'far' no longer fits"):
        start.place("dog", at=(20, 20)).place("spy", facing=0).save(tmp_path / "a.yaml")
    assert "#   - {name: far" in (tmp_path / "a.yaml").read_text(encoding="utf-8")


def test_a_dungeon_goes_from_round_to_round(tmp_path):
    weapon = "{type: melee, dice: [d6], damage: [1, 2]}"
    text = "grid: '......'  # a corridor\nheroes: {hunter: {at: f1, defence: d6}}\n"
    start = skirmish.loads(f"{text}hostiles: {{zombie: {{at: a1, size: small, move: 2, weapon: {weapon}}}}}\n")
    later = start.after(turns := start.hostiles(action="advance")).place("hunter", at="D1", wounds=1)
    turn = reloaded(later, tmp_path / "a.yaml").hostiles(action="advance").turns[0]
    assert (turn.route, turn.targets) == (["c1"], ["hunter"])
    assert "# a corridor" in (tmp_path / "a.yaml").read_text(encoding="utf-8")
    with pytest.raises(skirmish.SkirmishError, match="never shares"):
        later.place("hunter", at="c1")
    with pytest.raises(skirmish.SkirmishError, match="run on this position"):
        later.after(turns)


@pytest.mark.parametrize("path", sorted(SCENARIOS.glob("*.yaml")), ids=lambda path: path.stem)
def test_an_unchanged_scenario_is_saved_as_it_was(path, tmp_path):
    skirmish.load(path).save(tmp_path / "a.yaml")
    assert (tmp_path / "a.yaml").read_bytes() == path.read_bytes()


@pytest.mark.parametrize("scenario", ["rulebook", "catacombs"])
def test_saving_never_replaces_a_picture(scenario, tmp_path):
    (photo := tmp_path / "table.JPG").write_bytes(b"a photograph")
    with pytest.raises(skirmish.SkirmishError, match=r"not saved as \.jpg"):
        skirmish.load(SCENARIOS / f"{scenario}.yaml").save(photo)
    assert photo.read_bytes() == b"a photograph"


@pytest.mark.parametrize(("side", "encoding"), [("Zoë", "cp1252"), ("Łódź", "utf-8")])
def test_a_windows_file_becomes_utf8_only_for_letters_that_it_lacks(tmp_path, side, encoding):
    (file := tmp_path / "a.yaml").write_bytes("# café\nmodels: {spy: {at: [1, 1], side: red}}\n".encode("cp1252"))
    skirmish.load(file).place("spy", side=side).place("spy", at=[2, 1]).save(file)
    assert file.read_bytes().decode(encoding) == f"# café\nmodels: {{spy: {{at: [2, 1], side: {side}}}}}\n"


def test_a_vantages_attack_is_an_id():
    with pytest.raises(skirmish.SkirmishError, match="named by its id"):
        skirmish.load(SCENARIOS / "rulebook.yaml").vantage("gunman", "minion-a", 3)
