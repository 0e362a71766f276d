"""Files as people type and save them."""

import json
import random
from functools import cache
from pathlib import Path

import pytest
import yaml

import skirmish
from tests.support.reading import (
    checked,
    codes,
    filed,
    model,
    only_problem,
    problems,
    rulings,
)

SCENARIOS = Path(__file__).parents[2] / "scenarios"


SAMPLES = ["catacombs", "firefight"]  # one of each game


@cache
def sample(name):
    text = (SCENARIOS / f"{name}.yaml").read_text(encoding="utf-8") + "# café\n"
    return text, meaning(text)


def meaning(content):
    """Its models or its hostiles' turns, and how its cases fare."""
    loaded = skirmish.loads(content)
    if isinstance(loaded, skirmish.Dungeon):
        result = loaded.hostiles(seed=1)
        played = result.heroes, [(it.hostile, it.action, it.ends, it.route, it.chances) for it in result.turns]
    else:
        played = loaded.terrain, list(map(loaded.model, loaded.models)), loaded.matrix().cover.tolist()
    return played, [(case["name"], case["passed"]) for case in checked(content)["cases"]]


SAVINGS = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "pasted from a page": lambda text: text.replace(" ", "\xa0"),
    "tabs on blank lines": lambda text: text.replace("\n", " \t\n\t\n"),
    "a directive and markers": lambda text: f"%YAML 1.2\n---\n{text}...\n---\n",
    "in fences": lambda text: f"```yaml\n{text}```\n",
    "full-width letters": lambda text: text.replace("kind: wall", "kind: ｗａｌｌ"),
    "capitals": lambda text: text.replace("facing:", "FACING:").replace("defence:", "Defense:"),
    "json": lambda text: json.dumps(yaml.safe_load(text) | {"note": "😀", "$schema": "s.json"}, indent="\t"),
    "dense json": lambda text: json.dumps(yaml.safe_load(text), separators=(",", ":")),
    "all in blocks": lambda text: yaml.safe_dump(yaml.safe_load(text), sort_keys=False),
}


@pytest.mark.parametrize("way", SAVINGS)
def test_every_way_of_saving_means_the_same(way):
    for text, meant in map(sample, SAMPLES):
        assert meaning(SAVINGS[way](text)) == meant


def test_a_short_file_in_utf_8_is_never_taken_for_windows_text():
    rng = random.Random(1)
    for letters in ("абвгдежзиклмнопрстуЖЯ", "αβγδεζηθλμΩ", "éèàçñüößøå", "兵士隊長狙撃手", "אבגדהוז") * 60:
        name = "".join(rng.choices(letters, k=rng.randint(1, 12)))
        assert skirmish.loads(f"models:\n  {name}: {{at: [1, 1]}}\n".encode()).models == [name]


@pytest.mark.parametrize(
    ("typed", "inches"),
    [
        *((typed, 6) for typed in ['6"', "6”", "6″", "6''", "6 in", "6 Inches", "6.", "+6", "'6'", "“6”", "0.5 ft"]),
        *((typed, 1.5) for typed in ['1 1/2"', "1-1/2", "1½", '1 ½"', "3/2", "1,5", '1,5"', "38,1 mm", "3.81CM"]),
        ('½"', 0.5),
        (".5", 0.5),
        ("0,125", 0.125),
        ("010", 10),
        ("1e1", 10),
        ("１２", 12),
        ("2' 6\"", 30),
    ],
)
def test_lengths(typed, inches):
    for keys in (f"{{move: {typed}, at: [1, 1]}}", f"\n    at: [1, 1]\n    move: {typed}"):
        assert skirmish.loads(f"models:\n  it: {keys}").model("it").move == pytest.approx(inches)


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        *((typed, "wrong-type") for typed in ["1:30", "0x10", "1_000", "1 000", "1.2.3", "2024-13-45", "yes", "1-2"]),
        *((typed, "not-finite") for typed in [".nan", "-.inf", "Infinity", "1e999", "1/0"]),
        *((typed, "unknown-unit") for typed in ["32m", "6°", "5%"]),
        ("1,200", "ambiguous-number"),
        ("-1", "out-of-range"),
        ("100001", "too-far"),
    ],
)
def test_what_is_no_length(typed, code):
    assert codes(f"conventions:\n  tolerance: {typed}") == [code]


@pytest.mark.parametrize(
    ("typed", "point"),
    [
        *((typed, (12, 5)) for typed in ["[12,5]", "12, 5", "(12, 5)", "[12; 5]", "[1 ft, 127mm]", '12" x 5"']),
        *((typed, (12.5, 3.5)) for typed in ["[12,5, 3,5]", "[12,5; 3,5]", '["12,5", "3,5"]', "[12½, 3 1/2]"]),
        ("[12,5; 3]", (12.5, 3)),
        ("[12; 3,5]", (12, 3.5)),
        ("[−1, –2]", (-1, -2)),
    ],
)
def test_points(typed, point):
    assert skirmish.loads(f"models:\n  it:\n    at: {typed}").model("it").at == point


@pytest.mark.parametrize("typed", ["[12,5, 3]", "[12, 3,5]", "[12,5,3]", "[12,5,3,5]"])
def test_a_comma_that_could_mean_two_things_is_named_as_the_cause(typed):
    assert "decimal comma" in only_problem(f"models:\n  it: {{at: {typed}}}").message


@pytest.mark.parametrize(
    ("typed", "degrees"),
    [("90°", 90), ("90 degrees", 90), ("22,5", 22.5), ("North", 90), ("NE", 45), ("south_west", 225), ("", None)],
)
def test_facings(typed, degrees):
    assert model(f"at: [0, 0], facing: {typed}").facing == degrees


@pytest.mark.parametrize("name", ["no", "007", "1:30", "null", "2024-13-45", "1e3", "Żółw", "狙撃手", "two words"])
def test_an_id_is_text(name):
    text = f"models:\n  {name}: {{at: [0, 0]}}\n  b: {{at: [4, 0]}}\ncases:\n  - {{from: {name}, to: b}}"
    assert skirmish.loads(text).models == [name, "b"]
    assert rulings(text)[0]["from"] == name


def test_an_accent_typed_either_way_and_curly_quotes_are_one_id():
    loaded = skirmish.loads("models:\n  andre\u0301: {at: [0, 0]}\n  b: {at: [0, 4], facing: “andré”}")
    assert loaded.models == ["andré", "b"]
    assert loaded.model("b").facing == 270


def test_keys_and_words_in_any_case_and_spelling():
    rest = "attacks: {bomb: {type: ranged, range: 20, strike: 7, template: blast3}}\n"
    rest += "models: {a: {at: [1, 5], base: 1in, attacks: [bomb]}, b: {at: [10.5, 5.4], base: 10mm, defence: 8}}"
    table = skirmish.loads(
        "Board: {Width: 30, height: 20}\nCONVENTIONS: {Sight From: BASE, walls-stop-templates: Yes}\n"
        "terrain:\n  it: {Kind: Woods, circle: {center: [5, 15], diameter: 2}}\n"
        f"  wall: {{kind: wall, rect: {{corner: [10, 4.9], size: [0.2, 1]}}}}\n{rest}"
    )
    assert [table.measure("a", (1, y)).off_table for y in (20, 20.1)] == [[], ["to"]]
    assert table.measure("a", "it").distance == pytest.approx(116**0.5 - 1.5)
    assert table.measure("a", (90, 5)).visible  # under the wall's end, which hides it from the eye
    assert table.shot("a", (9.5, 5.4)).targets == []  # b is under the blast, and behind the wall


def test_statuses():
    it = model("at: [0, 0], statuses: [Knocked down, knocked-down, On Fire, STUNNED]")
    assert it.statuses == ("knocked_down", "on_fire", "stunned")


@pytest.mark.parametrize("keys", ["base:, side: , health: ~, statuses: null, touching:", "note: {any: [thing]}"])
def test_an_empty_optional_key_is_absent(keys):
    assert model(f"at: [0, 0], {keys}", "terrain:\nboard:\ncases:") == model("at: [0, 0]")


def test_anchors_and_merges():
    text = """
        profiles:
          big: &big {base: 2", Defense: 9}
        models:
          a: &a {<<: *big, at: [0, 0], health: &many 3}
          b: {<<: [{health: 5}, *a], at: [4, 0], defence: 7}
          c: {at: [8, 0], health: *many}
    """
    table = skirmish.loads(text)
    found = [
        (9 - table.measure(it.id, (it.at[0], 9)).distance, it.defence, it.health) for it in map(table.model, "abc")
    ]
    assert found == [(1, 9, 3), (1, 7, 5), (pytest.approx(12.5 / 25.4), None, 3)]
    assert codes(text) == []


def test_positions_hold_after_a_mark_wide_characters_and_crlf():
    text = "name: 😀é\r\nmodels:\r\n  狙: {at: [0, 0], helth: 1}\r\n"
    for encoding in ("utf-8-sig", "utf-16"):
        assert [(problem.line, problem.column) for problem in problems(text.encode(encoding))] == [(3, 19)]
        mended = text.replace("helth", "health")
        skirmish.loads(mended.encode(encoding)).place("狙", health=2).save(file := filed(""))
        assert file.read_bytes() == mended.replace("1}", "2}").encode(encoding)
