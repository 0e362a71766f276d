"""Spots worked by hand. Bases are 1" across, and a strike of 7 against a defence of 8 must win the dice by 1."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from skirmish.analysis.threats import ThreatSearch, threats_json
from skirmish.analysis.vantage import VantageSearch, vantage_json
from skirmish.problems import SkirmishError
from skirmish.table.things import Board
from tests.support.duels import block, guard, hero, soldier, table_of

# Of the 36 throws, 15 win by 1 or more, 10 by 2 and 6 by 3.
IN_THE_OPEN, IN_SOFT_COVER, IN_HARD_COVER = Fraction(15, 36), Fraction(10, 36), Fraction(6, 36)


def search(*things, attack="rifle", to="guard", moves=1, **conventions):
    table = table_of(*things, **conventions)
    return VantageSearch(table, table.models["hero"], to, attack, moves)


def threats(*things, moves=0, **conventions):
    table = table_of(*things, **conventions)
    return ThreatSearch(table, table.models["hero"], moves)


def foe(name, x, y, *attacks, **keys):
    return soldier(name, x, y, attacks=attacks, **keys)


def test_it_walks_into_range():
    spot = {"at": [3.0, 0.0], "feet": 0.0, "facing": 0.0, "length": 3.0, "chance": "5/12", "cover": "none"}
    found = vantage_json(search(hero(), guard(16)).vantage)
    assert found == {"from": "hero", "to": "guard", "attack": "rifle", "nearest": spot, "best": spot}


def test_a_second_move_gets_what_one_cannot():
    assert search(hero(), guard(20)).vantage.nearest is None
    assert search(hero(), guard(20), moves=2).vantage.nearest.length == pytest.approx(7)


def test_it_turns_only_if_it_must_and_may_move():
    assert search(hero(facing=30), guard()).vantage.nearest.facing == 30
    turned = search(hero(facing=180), guard()).vantage.nearest
    assert (turned.at, turned.facing, turned.length) == ((0, 0), 0, 0)
    assert search(hero(facing=180), guard(), moves=0).vantage.nearest is None
    assert search(hero(facing=None), guard(16)).vantage.nearest.facing is None


def test_it_steps_out_until_it_sees_past_a_corner():
    """The wall's top and the guard's are both at y = 2, so the eye must be north of that."""
    nearest = search(hero(), guard(8, 1.5), block("wall", "wall", 3, -20, 4, 2)).vantage.nearest
    assert 2 < nearest.length <= 2.05


def test_the_best_spot_is_round_the_targets_cover():
    found = search(hero(3), guard(7), block("bags", "barricade", 6, -1, 6.5, 1)).vantage
    assert (found.nearest.length, found.nearest.chance) == (0, IN_HARD_COVER)
    assert found.best.chance == IN_THE_OPEN


def test_of_equal_chances_the_best_has_the_most_cover():
    found = search(hero(), guard(10), block("fence", "fence", 1, -1, 1.1, 1), block("bags", "barricade", 4, -1, 4.5, 1))
    best = found.vantage.best
    assert (found.vantage.nearest.cover, best.cover, found.cover_from(best)) == ("none", "hard", ["bags"])
    assert best.length == found.way_to(best).length == pytest.approx(3.48, abs=0.02)


@pytest.mark.parametrize("contact", [0.04, 0])
def test_melee_walks_into_contact(contact):
    nearest = search(hero(), guard(3, 4), attack="cosh", contact=contact).vantage.nearest
    assert nearest.length == pytest.approx(4, abs=0.05)


def test_melee_reaches_across_a_barricade():
    nearest = search(hero(), guard(5), block("bags", "barricade", 4, -9, 4.5, 9), attack="cosh").vantage.nearest
    assert (nearest.length, nearest.chance) == (pytest.approx(3.48, abs=0.03), IN_HARD_COVER)


def test_it_climbs_to_a_foe_on_a_roof():
    house = replace(block("house", "building", 2, -3, 8, 3), height=2)
    nearest = search(hero(), guard(4, feet=2), house, attack="cosh").vantage.nearest
    assert (nearest.feet, nearest.length) == (2, pytest.approx(3 + 2, abs=0.05))


@pytest.mark.parametrize(("attack", "length"), [("flamer", 14 - 1 - 8.25), ("grenade", 14 - 1 - 8 - 1.5)])
def test_a_template_need_only_touch_the_target(attack, length):
    assert search(hero(), guard(14), attack=attack).vantage.nearest.length == pytest.approx(length, abs=0.03)


def test_at_the_ground_a_template_must_get_there_and_the_chance_is_against_foes_under_it():
    nearest = search(hero(), guard(12, 1), attack="grenade", to=(12, 0)).vantage.nearest
    assert (nearest.length, nearest.chance) == (pytest.approx(3.5), Fraction(21, 36))
    nearest = search(hero(), block("hut", "building", 12, -1, 14, 1), attack="grenade", to="hut").vantage.nearest
    assert (nearest.length, nearest.chance) == (pytest.approx(3.5), 0)


def test_a_hull_turns_a_corner_to_the_target():
    nearest = search(hero(hull=(4, 3)), guard(18)).vantage.nearest
    assert nearest.length == pytest.approx(18 - 0.5 - 12 - 2.5, abs=0.03)


def test_a_hull_lies_along_its_lane():
    lane = block("north", "wall", -9, 1.05, 9, 2), block("south", "wall", -9, -2, 9, -1.05)
    nearest = search(hero(hull=(4, 2)), guard(17), *lane).vantage.nearest
    assert nearest.length == pytest.approx(17 - 0.5 - 12 - 2, abs=0.05)


def test_a_spot_in_doubt_is_not_named():
    things = hero(), guard(8, 1.5), block("wall", "wall", 3, -20, 4, 2)
    assert search(*things, tolerance=0.1).vantage.nearest.length > 2.05


def test_the_shading_has_every_spot_within_the_move():
    found = search(hero(move=1), guard(13.5))
    assert (found.spacing, len(found.reachable), found.is_move_stated) == (0.25, 49, True)  # Gauss's circle, of 4
    assert sorted(found.reachable[~np.isnan(found.chances)], key=lambda it: (it.real, it.imag)) == [
        *(0.5, 0.75 - 0.5j, 0.75 - 0.25j, 0.75, 0.75 + 0.25j, 0.75 + 0.5j, 1)
    ]


@pytest.mark.parametrize(
    ("things", "to", "bar"),
    [
        ((hero(statuses=("stunned",)), guard()), "guard", "stunned"),
        ((hero(), guard(health=0)), "guard", "out_of_action"),
        ((hero(),), (3, 3), "needs_template"),
    ],
)
def test_some_attacks_can_be_made_from_nowhere(things, to, bar):
    found = search(*things, to=to)
    assert (found.bar, found.vantage.nearest, found.vantage.best) == (bar, None, None)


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
    table = replace(table_of(hero(1, 1), guard(17, 1)), board=Board(18, 4))
    assert VantageSearch(table, table.models["hero"], "guard", "rifle", 1000).vantage.nearest.at == (4, 1)


def test_threats_from_where_they_stand():
    found = threats(
        hero(side="ours"),
        foe("friend", 0, -5, "rifle", side="ours"),
        foe("covered", 5, 0, "rifle"),
        foe("clear", -5, 0, "cosh", "rifle", "grenade"),
        foe("turned", 0, 5, "rifle", facing=90),
        foe("dazed", -4, 4, "rifle", statuses=("stunned",)),
        foe("unarmed", -4, -4),
        block("fence", "fence", 0.5, -0.3, 0.6, 0.3),
    )
    assert [(it.from_, it.attack, it.chance) for it in found.threats.threats] == [
        ("clear", "grenade", Fraction(21, 36)),
        ("covered", "rifle", IN_SOFT_COVER),
    ]
    assert (found.harmless, found.barred) == (["turned"], {"dazed": "stunned", "unarmed": "no_attacks"})


def test_threats_after_a_move():
    found = threats(hero(), foe("far", 15.1, 0, "cosh", "rifle", facing=0), foe("slow", 0, 9, "cosh", move=4), moves=1)
    threat = {"from": "far", "attack": "rifle", "at": [13.0, 0.0], "feet": 0.0, "facing": 180.0, "chance": "5/12"}
    assert threats_json(found.threats) == {"to": "hero", "threats": [threat | {"length": pytest.approx(2.1)}]}
    assert (found.harmless, found.uses_usual_move) == (["slow"], True)
    assert found.placed(found.threats.threats[0]).at == found.way_to(found.threats.threats[0]).points[-1][:2]


def test_a_threat_in_doubt_is_told_apart():
    found = threats(
        hero(0, 2.02), foe("peeker", 8, 2.02, "rifle"), block("wall", "wall", 6, -9, 7, 2.05), tolerance=0.2
    )
    assert (found.threats.threats, found.harmless, found.in_doubt) == ([], ["peeker"], ["peeker"])


def test_with_no_board_a_threat_is_looked_for_only_within_its_range():
    (threat,) = threats(hero(), foe("far", 300, 400, "cosh"), moves=1000).threats.threats
    assert math.isclose(threat.length, 499, abs_tol=0.05)
