import cmath
import math
import random

import pytest
import shapely

from skirmish import SkirmishError
from tests.support.duels import block, fire, guard, hero, soldier, table_of


@pytest.mark.parametrize(("y", "caught"), [(2, True), (2.0000005, True), (2.00001, False)])
def test_a_base_that_only_touches_the_blast_is_under_it(y, caught):
    shot = fire(table_of(hero(), guard(), soldier("edge", 7, y)), "grenade")
    assert shot.targets == (["guard", "edge"] if caught else ["guard"])


def test_a_blast_at_exactly_its_range_lands_on_the_targets_centre():
    shot = fire(table_of(hero(), guard(9)), "grenade")
    assert (shot.in_range, shot.template.centre) == (True, (9, 0))


def test_a_blast_falls_short_from_where_the_line_leaves_a_hull():
    # The 3-4-5 line leaves the hull's side at (4/3, 1), and 8" more is (6.4, 4.8).
    shot = fire(table_of(hero(hull=(4, 2)), guard(16, 12)), "grenade")
    assert shot.template.centre == pytest.approx((4 / 3 + 6.4, 5.8))
    assert (shot.outcome, shot.in_range, shot.action_spent, shot.targets) == ("strike", False, True, [])


@pytest.mark.parametrize("turn", range(0, 360, 17))
def test_equally_near_targets_go_by_id_however_the_table_is_turned(turn):
    def at(x, y):
        spot = complex(x, y) * complex(math.cos(math.radians(turn)), math.sin(math.radians(turn)))
        return spot.real + 0.1, spot.imag + 0.7

    models = [hero(*at(0, 0), facing=turn), soldier("b", *at(7, 1.3)), soldier("a", *at(7, -1.3)), guard(*at(7, 0))]
    assert fire(table_of(*models), "grenade").targets == ["guard", "a", "b"]


def test_each_has_its_own_cover_against_the_attacker_who_has_none():
    ruin, bags = block("ruin", "ruin", -1, -1, 1, 1), block("bags", "fence", 2, 1.2, 2.5, 3)
    shot = fire(table_of(hero(), guard(2.5), soldier("dug-in", 3, 2), ruin, bags), "gas", dice=[1] * 6)
    assert [(roll.target, roll.cover) for roll in shot.rolls] == [
        ("hero", "none"),
        ("guard", "none"),
        ("dug-in", "soft"),
    ]


def test_a_model_that_is_out_of_action_is_not_caught():
    assert fire(table_of(hero(), guard(), soldier("fallen", 7, 1.2, health=0)), "grenade").targets == ["guard"]


@pytest.mark.parametrize(("walls_stop", "targets"), [(False, ["guard", "beyond"]), (True, ["guard"])])
@pytest.mark.parametrize("attack", ["gas", "flamer"])
def test_walls_shield_only_by_convention(attack, walls_stop, targets):
    things = hero(), guard(5), block("wall", "wall", 6, -3, 6.2, 3), soldier("beyond", 7, 0)
    assert fire(table_of(*things, walls_stop_templates=walls_stop), attack).targets == targets


def test_a_blast_on_a_wall_strikes_those_in_front_and_not_those_behind():
    things = hero(), guard(5, 1.5), block("wall", "wall", 6, -3, 6.2, 3), soldier("beyond", 7, 0)
    assert fire(table_of(*things, walls_stop_templates=True), "gas", to="wall").targets == ["guard"]


def test_a_template_may_start_on_a_wall_but_not_cross_it_and_woods_stop_none():
    def struck(attack, to, *things):
        table = table_of(hero(-8), block("wall", "wall", 0, -3, 1, 3), *things, walls_stop_templates=True)
        return list(fire(table, attack, to=to, doubt=True).chances_if_allowed)

    assert struck("gas", (0, 0), soldier("before", -2, 0), soldier("beyond", 2, 0)) == ["before"]
    assert struck("gas", (0.5, 0), soldier("before", -1, 0)) == []
    assert struck("flamer", "guard", guard(-1), block("wood", "woods", -9, -9, -1, 9)) == ["guard"]


@pytest.mark.parametrize(("x", "reached"), [(9.25, True), (9.26, False)])
def test_a_flamers_range_is_its_length_and_it_spares_its_bearer(x, reached):
    shot = fire(table_of(hero(), guard(x)), "flamer")
    assert (shot.outcome, shot.in_range, shot.targets) == ("strike", reached, ["guard"] * reached)
    assert shot.template.centre == pytest.approx((0.5 + 8.25 - 1.3, 0))


def test_a_flamer_aimed_at_its_own_feet_follows_the_facing_or_is_an_error():
    copse = block("copse", "woods", -2, -2, 2, 2)
    assert fire(table_of(hero(facing=90), copse), "flamer", to="copse").template.centre == pytest.approx((0, 7.45))
    with pytest.raises(SkirmishError, match="no direction"):
        fire(table_of(hero(facing=None), copse), "flamer", to="copse")


@pytest.mark.parametrize(("length", "tip", "end"), [(8.25, 0.25, 2.6), (6, 2, 2), (5, 3, 1), (3, 0, 2), (2, 0.5, 2)])
def test_the_teardrop_is_the_convex_hull_of_its_circles(length, tip, end):
    """The guard stands just within its outline and just outside it, at spots all round."""
    circles = [
        shapely.Point(0.5 + x, 0).buffer(max(r, 1e-9), 512)
        for x, r in ((tip / 2, tip / 2), (length - end / 2, end / 2))
    ]
    outline, rng = shapely.GeometryCollection(circles).convex_hull, random.Random(length)
    scenario = table_of(hero(facing=None), guard(), flamer={"length": length, "tip": tip, "end": end}).scenario
    around = outline.buffer(1).exterior.difference(shapely.Point(0, 0).buffer(2))
    for _ in range(12):
        outside = around.interpolate(rng.random(), normalized=True)
        rim, away = (complex(*it) for it in shapely.shortest_line(outline, outside).coords)
        ahead = cmath.rect(1, rng.uniform(0, math.tau))
        for spare, targets in ((-1e-5, ["guard"]), (1e-5, [])):
            spot = (rim + (away - rim) / abs(away - rim) * (0.5 + spare)) * ahead
            there = scenario.place("guard", at=[spot.real, spot.imag])
            shot = there.shot("hero", (ahead.real / 4, ahead.imag / 4), "flamer")
            assert (shot.outcome, shot.targets) == ("strike", targets)
