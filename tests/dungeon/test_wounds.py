import random
from collections import Counter
from fractions import Fraction
from itertools import chain, product
from math import prod

import pytest

from tests.support.dungeons import dungeon, hero, hostile


def after_a_blow(damage, wounds=0, grievous=0, **conventions):
    models = hero("ann", "b1", wounds=wounds, grievous=grievous), hostile("it", "a1", damage=(damage, 50))
    ann = dungeon("..", *models, **conventions).hostiles(action="advance", dice=["success", "fail"]).heroes["ann"]
    return ann.wounds, ann.grievous, ann.out


@pytest.mark.parametrize(
    ("before", "damage", "after"),
    [
        ((0, 0), 1, (1, 0, False)),
        ((1, 0), 2, (1, 1, False)),
        ((0, 0), 8, (0, 4, False)),
        ((0, 0), 9, (0, 4, True)),
        ((1, 3), 1, (0, 4, False)),
        ((1, 3), 50, (0, 4, True)),
        ((1, 2), 0, (1, 2, False)),
    ],
)
def test_each_point_is_applied_on_its_own(before, damage, after):
    assert after_a_blow(damage, *before) == after


@pytest.mark.parametrize(("spaces", "fatal"), [(1, 3), (2, 5), (4, 9)])
def test_each_activation_space_takes_two_points(spaces, fatal):
    assert [after_a_blow(damage, activation_spaces=spaces)[2] for damage in (fatal - 1, fatal)] == [False, True]


def test_odds_worked_by_hand():
    # The d6 scores 1 or 2 at 1/6 each. The d8 stops nothing at 1/2, 1 at 1/4 and all at 1/4.
    game = dungeon("..", hero("hunter", "a1", wounds=1, grievous=3), hostile("it", "b1"))
    (found,) = game.hostiles(action="advance").turns
    assert found.chances == {0: Fraction(19, 24), 1: Fraction(1, 12) + Fraction(1, 24), 2: Fraction(1, 12)}
    assert found.chance_out == Fraction(1, 12)


def every_roll(weapon_dice, defence_die, damage):
    """The dice of one weapon action, and how many ways there are to roll them. No damage means no defence die."""
    hurts = {"fail": 0, "success": damage[0], "critical": damage[1]}
    faces = (Counter(dict(zip(hurts, sides, strict=True))).elements() for sides in (*weapon_dice, defence_die))
    return Counter(roll if hurts[max(roll[:-1], key=list(hurts).index)] else roll[:-1] for roll in product(*faces))


@pytest.mark.parametrize("seed", range(12))
def test_odds_agree_with_playing_out_every_roll(seed):
    chance = random.Random(seed)
    dice = {name: chance.choice([(1, 1, 1), (2, 0, 1), (0, 2, 1), (1, 2, 0)]) for name in ("red", "blue", "white")}
    count, times = chance.choice([(1, 1), (2, 1), (1, 2), (2, 2), (1, 3)])
    names, damage = list(dice)[:count], (chance.randint(0, 3), chance.randint(1, 5))
    victim = hero("victim", "b1", "white", wounds=chance.randint(0, 1), grievous=chance.randint(0, 1))
    brute = hostile("brute", "a1", dice=names, damage=damage, actions={"flail": "weapon " * times})
    game = dungeon("..", victim, brute, activation_spaces=2, dice=dice)
    rolls, totals, out = every_roll(map(dice.get, names), dice["white"], damage), Counter(), 0
    for each in product(rolls, repeat=times):
        result = game.hostiles(action="flail", dice=chain(*each))
        share = prod(Fraction(rolls[roll], rolls.total()) for roll in each)
        totals[result.turns[0].damage] += share
        out += share * result.heroes["victim"].out
    (promised,) = game.hostiles(action="flail").turns
    assert (promised.chances, promised.chance_out) == (dict(totals), out)
