"""Rulings that players have argued over, each on a table small enough to work by hand. Bases are 1" across."""

import json
import math
from fractions import Fraction
from itertools import product

import pytest

import skirmish
from tests.support import boards
from tests.support.commands import run, run_json

ATTACKS = """
attacks:
  rifle: {type: ranged, range: 24, strike: 8}
  burst: {type: ranged, range: 24, strike: 8, strikes: 3}
  gas: {type: ranged, range: 24, strike: 8, strikes: 2, damage: 0, status: weakened, template: blast5}
  jet: {type: ranged, strike: 8, template: flamer}
  fist: {type: melee, strike: 8}
profiles:
  man: {base: 1", defence: 8, attacks: [rifle, burst, gas, jet, fist]}
"""


def table(terrain="", conventions="", **models):
    entries = ", ".join(f"{name}: {{profile: man, {keys}}}" for name, keys in models.items())
    return f"{ATTACKS}conventions: {{{conventions}}}\nterrain: {{{terrain}}}\nmodels: {{{entries}}}\n"


def said(text, to="b", attack="rifle"):
    return boards.said("shot", text, "a", to, "--attack", attack, "--no-roll")


RUIN = "ruin: {kind: ruin, rect: {corner: [0, 0], size: [8, 8]}}"


@pytest.mark.parametrize(
    ("a", "b", "cover"),
    [(3, 4, "none"), (2, 4, "hard"), (-0.4, 0.6, "hard")],
    ids=["in contact inside", "apart inside", "the attacker's centre outside"],
)
def test_a_piece_that_two_stand_in_together_gives_no_cover(a, b, cover):
    scenario = skirmish.loads(table(RUIN, a=f"at: [{a}, 4]", b=f"at: [{b}, 4]"))
    assert scenario.measure("a", "b").cover == scenario.matrix().cover[0, 1] == cover


def test_stated_contact_in_a_ruin_is_no_close_call():
    text = table(RUIN, "tolerance: 0.2", a="at: [3, 4]", b="at: [4, 4], touching: a")
    assert skirmish.loads(text).measure("a", "b").close_calls == []
    assert "both stand in ruin" in said(text, attack="fist")


def behind_a_van(keys=""):
    # The van's corner is at (9, 0), on the line between the centres, and b touches its far side.
    return table(a="at: [0, 0]", van=f"at: [9.5, -1.5], hull: [3, 1], facing: north{keys}", b="at: [10.5, 0]")


def test_a_model_gives_the_cover_that_it_has():
    scenario = skirmish.loads(behind_a_van(", cover: soft"))
    ruling = scenario.measure("a", "b")
    assert (ruling.cover, ruling.cover_from) == ("soft", ["van"])
    assert scenario.measure("a", "van").cover == scenario.measure("van", "b").cover == "none"
    assert scenario.place("van", health=0).measure("a", "b").cover == "none"
    assert "'cover: hard'" not in said(behind_a_van(", cover: soft"))


def test_a_vehicle_with_no_cover_is_mentioned():
    assert skirmish.loads(behind_a_van()).measure("a", "b").cover == "none"
    assert "van would give cover, if the file gave it a key such as 'cover: hard'" in said(behind_a_van())


def test_cases_that_move_the_cover_are_ruled_where_it_then_is(tmp_path):
    cases = """cases:
      - {from: a, to: b, place: {van: {at: [9.5, -5]}}, expect: {cover: none}}
      - {from: a, to: b, place: {van: {at: [9.5, 1.5]}}, expect: {cover: hard}}
      - {from: a, to: b, place: {van: {cover: none}}, expect: {cover: none}}
      - {from: a, to: van, attack: gas, place: {van: {at: [10.5, -2.2]}}, expect: {chances: {b: 7/12}}}
    """
    (file := tmp_path / "van.yaml").write_text(behind_a_van(", cover: hard") + cases, encoding="utf-8")
    assert "4 passed." in run("check", file).stdout


@pytest.mark.parametrize("opening", ["kind: door", "kind: door, open: true", "kind: window"])
@pytest.mark.parametrize("mode", ["eye", "base"])
def test_a_wall_and_its_openings_do_not_hide_each_other(opening, mode):
    wall = f"wall: {{kind: wall, line: [[5, -6], [5, 6]], openings: {{gap: {{{opening}, from: 5, width: 2}}}}}}"
    scenario = skirmish.loads(table(wall, f"sight_from: {mode}", a="at: [0, 4]", b="at: [0, 0]", c="at: [9, 4]"))
    assert scenario.measure("a", "gap").visible
    assert scenario.measure("b", "wall").visible
    assert not scenario.measure("a", "c").visible


def test_a_hidden_target_that_the_base_would_see_is_said_to_be():
    # The wall ends at y = 0.2: above every line from the eye, and below the line along y = 0.5.
    wall, hint = "wall: {kind: wall, rect: {corner: [1, -5], size: [1, %s]}}", "'sight_from: base' would allow"
    assert hint in said(table(wall % 5.2, a="at: [0, 0]", b="at: [10, 0]"))
    assert hint not in said(table(wall % 5.6, a="at: [0, 0]", b="at: [10, 0]"))


@pytest.mark.parametrize(("top", "body", "is_rim"), [(0.2, "", True), (0.1, "", False), (0.2, ", body: 24", False)])
def test_the_rim_of_a_base_is_visible_by_our_reading(top, body, is_rim):
    # Half way there, the base reaches y = 0.25, and a body of three fifths of it y = 0.15.
    wall = f"wall: {{kind: wall, rect: {{corner: [4.9, -5], size: [0.2, {5 + top}]}}}}"
    words = said(table(wall, a="at: [0, 0]", b=f"at: [10, 0]{body}"))
    assert words.startswith("a can attack b")
    assert ("give it a 'body'" in words) == ("Rulebook: some part of the target must be visible" not in words) == is_rim


def test_a_template_through_a_wall_is_said_to_be():
    hut = "hut: {kind: building, rect: {at: [3, 0], size: [2, 4]}}"
    words = said(table(hut, a="at: [0, 0]", c="at: [1.25, 0.6]", b="at: [6, 0]"), "hut", "jet")
    assert "b is caught through hut" in words and "c is caught" not in words
    assert "'walls_stop_templates: true'" in words and "Our reading: the rulebook says nothing of walls" in words


@pytest.mark.parametrize(("bottom", "is_outside"), [(-0.1, True), (0.1, False)])
def test_a_line_that_passes_only_outside_the_arc_is_said_to(bottom, is_outside):
    # The arc is everything north of y = 0, and the wall hides all that is north of its end.
    wall = f"wall: {{kind: wall, rect: {{corner: [4.9, {bottom}], size: [0.2, 5]}}}}"
    words = said(table(wall, a="at: [0, 0], facing: north", b="at: [10, 0]"))
    assert ("Every line that passes ends outside a's front arc" in words) == is_outside


@pytest.mark.parametrize(("health", "chance"), [(1, 1 - Fraction(5, 12) ** 3), (3, Fraction(7, 12) ** 3), (4, 0)])
def test_the_chance_of_going_out_is_for_the_whole_action(health, chance):
    scenario = skirmish.loads(table(a="at: [0, 0]", b=f"at: [10, 0], health: {health}"))
    assert scenario.shot("a", "b", "burst").chances_out == {"b": chance}


def test_the_chance_of_going_out_follows_every_status_on_the_way():
    # The thrower is under its own gas, so it may strike b while weakened.
    text = table(a="at: [0, 0]", b="at: [2, 0]")
    out = dict.fromkeys("ab", Fraction())
    differences = {lead: Fraction(6 - abs(lead), 36) for lead in range(-5, 6)}
    leads = {-2: sum(p for d, p in differences.items() if d <= -2), 1: sum(p for d, p in differences.items() if d >= 1)}
    leads |= {lead: differences[lead] for lead in (-1, 0)}  # no modifier here tells apart those that are left out
    throws = list(product(leads, repeat=4))
    cases = [
        {"from": "a", "to": "b", "attack": "gas", "dice": [it for lead in throw for it in (3, 3 + lead)]}
        for throw in throws
    ]
    report = boards.on_file(run_json, "check", f"{text}cases: {json.dumps(cases)}")
    for throw, case in zip(throws, report["cases"], strict=True):
        for name in out:
            out[name] += (case["ruling"]["after"][name]["health"] == 0) * math.prod(map(leads.get, throw))
    assert skirmish.loads(text).shot("a", "b", "gas").chances_out == out
    assert 0 < out["b"] != out["a"]


def test_in_doubt_the_odds_are_those_after_a_won_roll():
    text = table(a="at: [0, 0]", b="at: [10, 0]")
    scenario = skirmish.loads(text)
    shot = scenario.shot("a", "b", "rifle", doubt=True)
    assert (shot.chances, shot.chances_out, shot.chances_if_allowed) == ({}, {}, {"b": Fraction(7, 12)})
    assert scenario.shot("a", "b", "rifle").chances_if_allowed == {}
    assert scenario.shot("a", "b", "fist", doubt=True).chances_if_allowed == {}
