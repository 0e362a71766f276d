import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from skirmish.dice import GivenDice
from skirmish.dungeon.things import Condition, Die, Hero, Hostile, Weapon
from skirmish.dungeon.turns import take_turns
from skirmish.dungeon.wounds import fatal_damage, odds, wounded
from tests.support.dungeons import hero, position, weapon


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
    assert wounded(Condition(*before), damage, 4) == Condition(*after)


def test_each_activation_space_takes_two_points():
    assert [fatal_damage(Condition(), spaces) for spaces in (1, 2, 4)] == [3, 5, 9]


def test_odds_worked_by_hand():
    # The d6 scores 1 or 2 at 1/6 each. The d8 stops nothing at 1/2, 1 at 1/4 and all at 1/4.
    found = odds(weapon(), hero("hunter", "a1", wounds=1, grievous=3), 4)
    assert found.damage == {0: Fraction(19, 24), 1: Fraction(1, 12) + Fraction(1, 24), 2: Fraction(1, 12)}
    assert found.out == Fraction(1, 12)


class EveryRoll(GivenDice):
    """Dice that are told which side to show, whatever is on it."""

    def __init__(self, sides):
        super().__init__([])
        self.sides = iter(sides)

    def roll(self, faces, purpose):
        return faces[next(self.sides)]


@pytest.mark.parametrize("seed", range(12))
def test_odds_agree_with_playing_out_every_roll(seed):
    chance = random.Random(seed)
    dice = [Die("odd", chance.choice([(1, 1, 1), (2, 0, 1), (0, 2, 1), (1, 2, 0)])) for _ in range(3)]
    count, times = chance.choice([(1, 1), (2, 1), (1, 2), (2, 2), (1, 3)])
    arms = Weapon("melee", tuple(dice[:count]), (chance.randint(0, 3), chance.randint(1, 5)))
    victim = Hero("victim", "b1", dice[2], Condition(chance.randint(0, 1), chance.randint(0, 1)))
    brute = Hostile("brute", "a1", "large", 1, arms, actions={"flail": ("weapon",) * times})
    game = position("..", victim, brute, activation_spaces=2)
    every = list(product(range(3), repeat=(count + 1) * times))
    results = [take_turns(game, action="flail", dice=EveryRoll(sides)) for sides in every]
    (promised,) = take_turns(game, action="flail").turns
    totals = Counter(result.turns[0].damage for result in results)
    assert promised.chances == {damage: Fraction(ways, len(every)) for damage, ways in totals.items()}
    assert promised.chance_out == Fraction(sum(result.heroes["victim"].out for result in results), len(every))
