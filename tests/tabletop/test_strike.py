from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from skirmish import SkirmishError
from tests.support.boards import ruled_together
from tests.support.duels import ATTACKS, block, fire, guard, hero, soldier, table_of

OPEN = table_of(hero(), guard())
SHED = block("shed", "building", 3, -2, 4, 2)


def conditions(shot):
    return {name: (it.health, it.statuses) for name, it in shot.after.items()}


def totals(shot):
    return [(roll.target, roll.defence_roll, roll.strike_roll) for roll in shot.rolls]


def test_the_defender_rolls_first_and_a_tie_hits():
    shot = fire(OPEN, dice=[3, 4])
    assert [vars(roll) for roll in shot.rolls] == [
        {
            "target": "guard",
            "cover": "none",
            "defence_dice": [3],
            "defence_roll": 11,
            "strike_dice": [4],
            "strike_roll": 11,
            "hit": True,
            "damage_die": None,
        }
    ]
    assert (shot.hits, conditions(shot)) == (["guard"], {"guard": (1, [])})


def test_without_dice_it_gives_the_odds_and_changes_nobody():
    shot = fire(OPEN)
    assert (shot.chances, shot.rolls, shot.hits, shot.seed) == ({"guard": Fraction(5, 12)}, [], [], None)
    assert conditions(shot) == {"guard": (2, [])}


def test_the_first_step_that_fails_is_the_reason():
    """Everything is wrong at first, and each line mends the fault that the line before was refused for."""
    far = guard(30)
    late, down = ["aim", "aim"], ("stunned", "knocked_down")
    attempts = [
        (hero(facing=180, statuses=down, health=0), "shed", late, "out_of_action"),
        (hero(facing=180, statuses=down), "shed", late, "knocked_down"),
        (hero(facing=180, statuses=("stunned",)), "shed", late, "stunned"),
        (hero(facing=180), "shed", late, "no_actions_left"),
        (hero(facing=180), "shed", [], "needs_template"),
        (hero(facing=180), "guard", [], "out_of_arc"),
        (hero(), "guard", [], "no_sight"),
    ]
    for attacker, to, before, reason in attempts:
        orders = {"model": "hero", "actions": [*before, {"attack": "rifle", "to": to, "dice": [6, 6]}]}
        shot = table_of(attacker, far, SHED).plus(activations=[orders]).scenario.play().actions[-1]
        assert (shot.outcome, shot.reason, shot.action_spent) == ("refused", reason, False)
        assert (shot.targets, shot.chances, shot.after, shot.unused_dice) == ([], {}, {}, ["6", "6"])
    assert fire(table_of(hero(), far)).outcome == "out_of_range"


def test_a_target_that_has_left_the_table_is_refused():
    shot = fire(table_of(hero(), guard(health=0)), "grenade")
    assert (shot.reason, shot.action_spent, shot.template) == ("out_of_action", False, None)


@pytest.mark.parametrize("y", [9.55, 9.45], ids=["just in arc", "just outside it"])
def test_in_doubt_the_die_decides_whichever_way_the_ruling_fell(y):
    table = table_of(hero(10, 10, facing=90), guard(18, y), tolerance=0.1)
    unrolled, won, lost = fire(table), fire(table, dice=[4, 1, 6]), fire(table, dice=[3])
    assert (unrolled.outcome, unrolled.reason, unrolled.action_spent, unrolled.targets) == ("in_doubt", None, False, [])
    assert (won.outcome, won.hits) == ("strike", ["guard"])
    assert (lost.outcome, lost.reason, lost.action_spent) == ("refused", "lost_doubt_roll", False)


def test_a_won_doubt_roll_sees_past_a_building_but_adds_no_range():
    assert fire(table_of(hero(), guard(), SHED), doubt=True, dice=[4, 1, 6]).hits == ["guard"]
    assert fire(table_of(hero(), guard(30), SHED), doubt=True, dice=[4]).outcome == "out_of_range"


@pytest.mark.parametrize(
    ("attack", "kind", "conventions", "defence"),
    [
        ("rifle", "fence", {}, 10),
        ("rifle", "barricade", {}, 11),
        ("cosh", "fence", {}, 11),
        ("cosh", "barricade", {}, 11),
        ("rifle", "fence", {"soft_cover": 0}, 9),
        ("rifle", "barricade", {"hard_cover": 4}, 13),
        ("cosh", "barricade", {"melee_cover": 1}, 10),
    ],
)
def test_cover_adds_to_defence(attack, kind, conventions, defence):
    table = table_of(hero(), guard(1.5), block("low", kind, 0.5, -2, 1, 2), **conventions)
    assert fire(table, attack, dice=[1, 1]).rolls[0].defence_roll == defence


def test_aiming_helps_only_a_ranged_attack():
    table = table_of(hero(), guard(1), aim=2)
    assert [fire(table, attack, aim=True, dice=[1, 1]).rolls[0].strike_roll for attack in ("rifle", "cosh")] == [10, 8]


def test_statuses_and_the_players_modifiers_add_up():
    table = table_of(hero(statuses=("weakened",)), guard(statuses=("knocked_down", "scared", "on_fire")))
    shot = fire(table, strike_mod=3, defence_mod=-1, strike_dice=3, defence_dice=2, dice=[4, 4, 2, 4, 5])
    assert totals(shot) == [("guard", 8 - 2 - 1 + 5, 7 - 1 + 3 + 6)]


def test_a_stunned_defender_rolls_no_dice_however_many_it_is_given():
    shot = fire(table_of(hero(), guard(statuses=("stunned",))), defence_dice=3, dice=[1])
    assert totals(shot) == [("guard", 7, 8)]
    assert [(roll.defence_dice, roll.strike_dice, roll.hit) for roll in shot.rolls] == [([], [1], True)]


def test_a_status_counts_from_the_next_roll_and_costs_health_when_it_is_repeated():
    shot = fire(table_of(hero(), guard(1, health=5)), "flurry", dice=[1, 6, 1, 1])
    assert totals(shot) == [("guard", 9, 13), ("guard", 7, 8), ("guard", 7, 8)]
    assert (shot.hits, conditions(shot)) == (["guard"], {"guard": (3, ["stunned"])})


def test_strikes_stop_when_the_target_is_out_of_action():
    shot = fire(table_of(hero(), guard(health=1)), "pistol", dice=[1, 6, 2, 5])
    assert (len(shot.rolls), shot.after["guard"].health, shot.unused_dice) == (1, 0, ["2", "5"])


def test_health_stops_at_0():
    table = table_of(hero(), guard(health=1))
    heavy = table.plus(attacks=ATTACKS | {"rifle": ATTACKS["rifle"] | {"damage": 3}})
    assert fire(heavy, dice=[1, 6]).after["guard"].health == 0


def test_a_status_from_its_own_blast_hampers_the_attackers_next_roll():
    shot = fire(table_of(hero(), guard(2)), "gas", dice=[1, 6, 3, 3])
    assert totals(shot) == [("hero", 9, 14), ("guard", 11, 10)]
    assert conditions(shot) == {"hero": (2, ["weakened"]), "guard": (2, [])}


def test_a_blast_goes_on_after_it_takes_out_its_thrower():
    assert fire(table_of(hero(health=1), guard(1.5)), "grenade", dice=[1, 6, 1, 6]).hits == ["hero", "guard"]


def test_the_chance_is_the_share_of_all_throws_that_hit():
    table = table_of(hero(statuses=("weakened",)), guard(), block("bags", "barricade", 6, -2, 6.5, 2))
    case = {"from": "hero", "to": "guard", "attack": "rifle", "aim": True, "strike_dice": 2}
    shots = ruled_together(table.text, [case | {"dice": throw} for throw in product(range(1, 7), repeat=3)])
    chance = fire(table, aim=True, strike_dice=2).chances["guard"]
    assert 0 < chance == Fraction(sum(bool(shot["hits"]) for shot in shots), 216) < 1


def test_the_same_seed_gives_the_same_shot():
    # Seed 42 rolls 4, 1, 2, 2.
    shot = fire(OPEN, "pistol", seed=42)
    assert (shot.seed, totals(shot)) == (42, [("guard", 12, 8), ("guard", 10, 9)])


def test_the_table_after_a_shot_has_its_effects_and_the_old_one_is_unchanged():
    table = table_of(hero(), guard(4, health=1), soldier("behind", 8, 0))
    after = table.scenario.after(fire(table, dice=[1, 6]))
    assert (fire(table, to="behind").reason, after.shot("hero", "behind", "rifle").reason) == ("no_sight", None)


def test_too_few_dice_says_exactly_which_is_next():
    with pytest.raises(SkirmishError, match="hero's strike roll against guard, strike 2 of 2, die 2 of 2"):
        fire(OPEN, "pistol", strike_dice=2, dice=[6, 1, 1, 6, 1])


def test_only_a_model_that_is_struck_needs_a_defence():
    assert fire(table_of(hero(defence=None), guard(30, defence=None))).outcome == "out_of_range"
    with pytest.raises(SkirmishError, match="'friend' would be struck but has no defence"):
        fire(table_of(hero(), guard(), soldier("friend", 7, 1.5, defence=None)), "grenade")


def test_a_model_with_one_attack_need_not_name_it():
    assert fire(table_of(hero(attacks=("pistol",)), guard()), None).attack == "pistol"


@pytest.mark.parametrize(
    ("attacks", "name", "message"),
    [
        ((), None, "has no attacks"),
        (("rifle", "cosh"), None, "several attacks.*rifle, cosh"),
        (("rifle", "cosh"), "rifel", "did you mean 'rifle'"),
        (("cosh",), "grenade", "no attack 'grenade'; choose from cosh"),
    ],
)
def test_the_attack_must_be_from_the_models_profile(attacks, name, message):
    with pytest.raises(SkirmishError, match=message):
        fire(table_of(hero(attacks=attacks), guard()), name)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strike_dice": 21}, "strike dice must be a whole number from 0 to 20"),
        ({"defence_dice": -1}, "defence dice must be a whole number from 0 to 20"),
        ({"strike_dice": True}, "whole number"),
        ({"strike_mod": 1.5}, "strike modifier must be a whole number"),
        ({"defence_mod": "2"}, "defence modifier must be a whole number"),
        ({"aim": "no"}, "aim is true or false"),
        ({"attack": 3}, "named by its id"),
    ],
)
def test_options_that_cannot_be_used(options, message):
    with pytest.raises(SkirmishError, match=message):
        fire(OPEN, **options)


def test_numpy_integers_do_not_overflow_the_odds():
    # With 20 dice each and a lead of 24, even 1 meets 6 + 19.
    assert fire(OPEN, strike_dice=np.int8(20), defence_dice=np.int8(20), strike_mod=25).chances == {"guard": 1}
