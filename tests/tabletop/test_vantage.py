"""Spots worked by hand. Bases are 1" across, and a strike of 7 against a defence of 8 must win the dice by 1."""

import math
from fractions import Fraction

import pytest

from skirmish import SkirmishError
from tests.support.boards import on_file, said
from tests.support.commands import run_json
from tests.support.duels import block, guard, hero, soldier, table_of

# Of the 36 throws, 15 win by 1 or more, 10 by 2 and 6 by 3.
IN_THE_OPEN, IN_SOFT_COVER, IN_HARD_COVER = Fraction(15, 36), Fraction(10, 36), Fraction(6, 36)


def search(*things, attack="rifle", to="guard", moves=1, **conventions):
    return table_of(*things, **conventions).scenario.vantage("hero", to, attack, moves=moves)


def foe(name, x, y, *attacks, **keys):
    return soldier(name, x, y, attacks=attacks, **keys)


def test_it_walks_into_range():
    spot = {"at": [3.0, 0.0], "feet": 0.0, "facing": 0.0, "length": 3.0, "chance": "5/12", "cover": "none"}
    spot |= {"cost": 3.0, "aim": None}
    found = on_file(run_json, "vantage", table_of(hero(), guard(16)).text, "hero", "guard", "--attack", "rifle")
    assert found == {"from": "hero", "to": "guard", "attack": "rifle", "nearest": spot, "best": spot}


def test_a_second_move_gets_what_one_cannot():
    assert search(hero(), guard(20)).nearest is None
    assert search(hero(), guard(20), moves=2).nearest.length == pytest.approx(7)


def test_it_turns_only_if_it_must_and_may_move():
    assert search(hero(facing=30), guard()).nearest.facing == 30
    turned = search(hero(facing=180), guard()).nearest
    assert (turned.at, turned.facing, turned.length) == ((0, 0), 0, 0)
    assert search(hero(facing=180), guard(), moves=0).nearest is None
    assert search(hero(facing=None), guard(16)).nearest.facing is None


def test_it_steps_out_until_it_sees_past_a_corner():
    """The wall's top and the guard's are both at y = 2, so the eye must be north of that."""
    nearest = search(hero(), guard(8, 1.5), block("wall", "wall", 3, -20, 4, 2)).nearest
    assert 2 < nearest.length <= 2.05


def test_the_best_spot_is_round_the_targets_cover():
    found = search(hero(3), guard(7), block("bags", "barricade", 6, -1, 6.5, 1))
    assert (found.nearest.length, found.nearest.chance) == (0, IN_HARD_COVER)
    assert found.best.chance == IN_THE_OPEN


def test_of_equal_chances_the_best_has_the_most_cover():
    fence, bags = block("fence", "fence", 1, -1, 1.1, 1), block("bags", "barricade", 4, -1, 4.5, 1)
    scenario = table_of(hero(), guard(10), fence, bags).scenario
    found = scenario.vantage("hero", "guard", "rifle")
    best, back = found.best, scenario.place("hero", at=found.best.at).measure("guard", "hero")
    assert (found.nearest.cover, best.cover, back.cover_from) == ("none", "hard", ["bags"])
    assert best.length == scenario.route("hero", best.at).length == pytest.approx(3.48, abs=0.02)


@pytest.mark.parametrize("contact", [0.04, 0])
def test_melee_walks_into_contact(contact):
    nearest = search(hero(), guard(3, 4), attack="cosh", contact=f"{contact}in").nearest
    assert nearest.length == pytest.approx(4, abs=0.05)


def test_melee_reaches_across_a_barricade():
    nearest = search(hero(), guard(5), block("bags", "barricade", 4, -9, 4.5, 9), attack="cosh").nearest
    assert (nearest.length, nearest.chance) == (pytest.approx(3.48, abs=0.03), IN_HARD_COVER)


def test_it_climbs_to_a_foe_on_a_roof():
    house = block("house", "building", 2, -3, 8, 3, height=2)
    nearest = search(hero(), guard(4), house, attack="cosh").nearest
    assert (nearest.feet, nearest.length) == (2, pytest.approx(3 + 2, abs=0.05))


@pytest.mark.parametrize(("attack", "length"), [("flamer", 14 - 1 - 8.25), ("grenade", 14 - 1 - 8 - 1.5)])
def test_a_template_need_only_touch_the_target(attack, length):
    assert search(hero(), guard(14), attack=attack).nearest.length == pytest.approx(length, abs=0.03)


def test_at_the_ground_a_template_must_get_there_and_the_chance_is_against_foes_under_it():
    nearest = search(hero(), guard(12, 1), attack="grenade", to=(12, 0)).nearest
    assert (nearest.length, nearest.chance) == (pytest.approx(3.5), Fraction(21, 36))
    nearest = search(hero(), block("hut", "building", 12, -1, 14, 1), attack="grenade", to="hut").nearest
    assert (nearest.length, nearest.chance) == (pytest.approx(3.5), 0)


def test_a_hull_turns_a_corner_to_the_target():
    nearest = search(hero(hull=(4, 3)), guard(18)).nearest
    assert nearest.length == pytest.approx(18 - 0.5 - 12 - 2.5, abs=0.03)


def test_a_hull_lies_along_its_lane():
    lane = block("north", "wall", -9, 1.05, 9, 2), block("south", "wall", -9, -2, 9, -1.05)
    nearest = search(hero(hull=(4, 2)), guard(17), *lane).nearest
    assert nearest.length == pytest.approx(17 - 0.5 - 12 - 2, abs=0.05)


def test_a_spot_in_doubt_is_not_named():
    things = hero(), guard(8, 1.5), block("wall", "wall", 3, -20, 4, 2)
    assert search(*things, tolerance=0.1).nearest.length > 2.05


@pytest.mark.parametrize(
    ("things", "to", "bar"),
    [
        ((hero(statuses=("stunned",)), guard()), "guard", "hero is stunned"),
        ((hero(), guard(health=0)), "guard", "guard is out of action"),
        ((hero(),), "3,3", "rifle has no template"),
    ],
)
def test_some_attacks_can_be_made_from_nowhere(things, to, bar):
    question = table_of(*things).text, "hero", to, "--attack", "rifle"
    found = on_file(run_json, "vantage", *question)
    assert (found["nearest"], found["best"]) == (None, None)
    assert f"from anywhere: {bar}." in said("vantage", *question)


@pytest.mark.parametrize(
    ("question", "advice"),
    [
        ({"moves": -1}, "whole number"),
        ({"moves": 1.5}, "whole number"),
        ({"moves": 10**400}, "whole number"),
        ({"moves": 1000}, "fewer moves"),
        ({"move": 100_000}, "shorter 'move'"),
        ({"attack": None}, "several attacks"),
        ({"to": "hero"}, "its own target"),
    ],
)
def test_a_bad_question_gets_advice(question, advice):
    with pytest.raises(SkirmishError, match=advice):
        search(hero(), guard(), **question)


def test_a_board_bounds_any_number_of_moves():
    table = table_of(hero(1, 1), guard(17, 1)).plus(board={"width": 18, "depth": 4})
    assert table.scenario.vantage("hero", "guard", "rifle", moves=1000).nearest.at == (4, 1)


def test_threats_from_where_they_stand():
    table = table_of(
        hero(side="ours"),
        foe("friend", 0, -5, "rifle", side="ours"),
        foe("covered", 5, 0, "rifle"),
        foe("clear", -5, 0, "cosh", "rifle", "grenade"),
        foe("turned", 0, 5, "rifle", facing=90),
        foe("dazed", -4, 4, "rifle", statuses=("stunned",)),
        foe("unarmed", -4, -4),
        block("fence", "fence", 0.5, -0.3, 0.6, 0.3),
    )
    assert [(it.from_, it.attack, it.chance) for it in table.scenario.threats("hero").threats] == [
        ("clear", "grenade", Fraction(21, 36)),
        ("covered", "rifle", IN_SOFT_COVER),
    ]
    words = said("threats", table.text, "hero")
    assert "Out of arc, sight or range: turned." in words and "dazed is stunned. unarmed has no attacks." in words


def test_threats_after_a_move():
    table = table_of(hero(), foe("far", 15.1, 0, "cosh", "rifle", facing=0), foe("slow", 0, 9, "cosh", move=4))
    threat = {"from": "far", "attack": "rifle", "at": [13.0, 0.0], "feet": 0.0, "facing": 180.0, "chance": "5/12"}
    found, far = on_file(run_json, "threats", table.text, "hero", "--moves", 1), pytest.approx(2.1)
    assert found == {"to": "hero", "threats": [threat | {"length": far, "cost": far, "aim": None}], "in_doubt": []}
    words = said("threats", table.text, "hero", "--moves", 1)
    assert "No spot was found for slow." in words and "Where the file gives no 'move', 6\" is used." in words
    assert 'after moving 2.1"' in words and "At (13, 0)" in words


def test_a_threat_in_doubt_is_told_apart():
    table = table_of(
        hero(0, 2.02), foe("peeker", 8, 2.02, "rifle"), block("wall", "wall", 6, -9, 7, 2.05), tolerance=0.2
    )
    assert table.scenario.threats("hero").threats == []
    assert "peeker could attack without moving, by winning the doubt roll." in said("threats", table.text, "hero")


def test_with_no_board_a_threat_is_looked_for_only_within_its_range():
    (threat,) = table_of(hero(), foe("far", 300, 400, "cosh")).scenario.threats("hero", moves=1000).threats
    assert math.isclose(threat.length, 499, abs_tol=0.05)
