"""Cards of our own, in the card editor's format."""

import json
from pathlib import Path

import pytest
import yaml

import skirmish
from skirmish.scenario import Scenario
from skirmish.web.app import _open_file
from skirmish.web.editing import AddCast, apply_change
from tests.support import maps
from tests.support.commands import run


def card(name, *weapons, specials=(), kind="Model"):
    keys = ("type", "attack", "range", "strike", "effects")
    return {
        "__card": kind,
        "name": name,
        "health": 2,
        "stats": {"defence": 9, "mind": 3},
        "weapons": [dict(zip(keys, it, strict=True)) for it in weapons],
        "special_effects": [{"name": it, "description": "", "cost": 0} for it in specials],
    }


CAST = yaml.safe_dump_all(
    [
        card("Lady O’Hare", ("Range", "Derringer", 6, 8, "2 Shots, Tiny"), specials=["Move 8”", "Poise"]),
        card("GAMEKEEPER", ("Range", "Derringer", 6, 6, ""), ("Range", "Snare", "Placed", 9, "Immobilised, Hidden")),
        card("Milk Float", specials=["Move 0”"], kind="vehicle"),
        card("Autogyro", specials=["Move 12”", "Move 4”"], kind="vehicle"),
        {"__card": "gadget_small", "name": "Exploding Scone"},
    ],
    allow_unicode=True,
)
GAME = """\
# Tuesday
attacks:
  derringer: {type: ranged, range: 6, strike: 6}  # old
models:
  a: {at: [1, 1], attacks: [derringer]}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cast.yaml").write_text(CAST, encoding="utf-8")
    Path("game.yaml").write_text(GAME)


def test_each_card_is_a_profile_and_what_is_left_out_is_told():
    told = run("import", "cast.yaml", "-o", "out.yaml", "--side", "gentry").stdout
    found = yaml.safe_load(Path("out.yaml").read_bytes())
    lady, keeper, *vehicles = found["profiles"].values()
    assert list(found["profiles"]) == ["lady-ohare", "gamekeeper", "milk-float", "autogyro"]
    assert (lady["move"], lady["defence"], lady["side"], keeper["attacks"]) == (8, 9, "gentry", ["derringer-2"])
    assert "Poise" in lady["note"] and "Immobilised, Hidden" in keeper["note"]
    assert [("move" in it, "Move" in it["note"]) for it in vehicles] == [(False, True)] * 2
    for words in ("Exploding Scone", "its range is 'Placed'", "Autogyro has 2 Moves", "'0”' for its move", "'hull'"):
        assert words in told
    assert run("validate", "out.yaml").stdout.startswith("No mistakes")


def test_into_a_scenario_it_keeps_comments_and_ids_and_adds_nothing_twice():
    assert run("import", "cast.yaml", "--into", "game.yaml").exit_code == 0
    text = Path("game.yaml").read_text(encoding="utf-8")
    assert all(line in text for line in GAME.splitlines())
    assert yaml.safe_load(text)["profiles"]["gamekeeper"]["attacks"] == ["derringer"]
    armed = skirmish.load("game.yaml").place("a", profile="lady-ohare", attacks=["derringer-2"])
    assert (armed.model("a").move, armed.shot("a", (3, 3)).for_players) == (8, ["Tiny"])
    assert "0 new profiles" in run("import", "cast.yaml", "--into", "game.yaml").stdout
    assert Path("game.yaml").read_text(encoding="utf-8") == text


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (GAME, "is no cast"),
        ("__card: gadget_small\nname: Pen", "has no models"),
        (CAST.replace("---\n", ""), "twice"),
        ("[", "other.yaml:1"),
    ],
)
def test_a_file_that_is_no_cast_writes_nothing(text, why):
    Path("other.yaml").write_text(text, encoding="utf-8")
    result = run("import", "other.yaml", "-o", "out.yaml")
    assert (result.exit_code, why in result.stderr, Path("out.yaml").exists()) == (2, True, False)


def test_the_page_adds_it_to_the_table():
    added = apply_change(Scenario(GAME), AddCast(do="add_cast", text=CAST, name="cast.yaml", side="gentry"))
    assert (added.made, len(added.scenario.get_entries("profiles")), "Placed" in added.notice) == (
        "lady-ohare",
        4,
        True,
    )


def test_a_profile_that_the_players_have_mended_is_not_imported_again():
    run("import", "cast.yaml", "--into", "game.yaml", "--side", "gentry")
    mended = Path("game.yaml").read_text(encoding="utf-8").replace("defence: 9", "defence: 10")
    Path("game.yaml").write_text(mended := mended.replace("strike: 8", "strike: 7"), encoding="utf-8")
    assert "Left as they are" in run("import", "cast.yaml", "--into", "game.yaml", "--side", "Gentry").stdout
    assert Path("game.yaml").read_text(encoding="utf-8") == mended


@pytest.mark.parametrize("special", [{"name": "Move: 8”"}, {"name": "Move", "description": "8”"}])
def test_no_key_of_a_card_is_dropped_and_a_move_is_read_however_it_is_put(special):
    odd = card("Curate", ("Range", "Hymnal", 6, 8, "")) | {"special_effects": [special], "customization": ["Bicycle"]}
    odd["weapons"][0]["special"] = "2 Shots"
    Path("cast.yaml").write_text(yaml.safe_dump(odd))
    assert "also has 'special 2 Shots'" in run("import", "cast.yaml", "-o", "out.yaml").stdout
    curate = yaml.safe_load(Path("out.yaml").read_bytes())["profiles"]["curate"]
    assert curate["move"] == 8 and "Bicycle" in curate["note"] and "2 Shots" in curate["note"]


@pytest.mark.parametrize(("name", "encoding"), [("cast.txt", "utf-8"), ("cast.json", "utf-16")])
def test_the_command_and_the_page_know_a_cast_by_its_cards(name, encoding):
    Path(name).write_text(CAST, encoding=encoding)
    assert "4 new profiles" in run("import", name, "-o", "out.yaml").stdout
    assert json.loads(_open_file(Path(name).read_bytes(), {"name": name}).body)["is_a_cast"]


def test_a_map_that_only_mentions_a_card_is_no_cast():
    Path("inn.uvtt").write_text(json.dumps(maps.export([maps.ROOM]) | {"name": "inn__card_room"}))
    assert "Made 1 wall" in run("import", "inn.uvtt", "-o", "out.yaml").stdout
    assert "is_a_cast" not in json.loads(_open_file(Path("inn.uvtt").read_bytes(), {"name": "inn.uvtt"}).body)
