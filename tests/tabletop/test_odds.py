from fractions import Fraction
from itertools import product

import icepool
import pytest

from tests.support.duels import fire, guard, hero, table_of

EVEN = table_of(hero(), guard(defence=7))


def chance_to_hit(lead, strike, defence):
    return fire(EVEN, strike_mod=lead, strike_dice=strike, defence_dice=defence).chances["guard"]


def score(faces):
    return max(faces, default=0) + sum(face >= 4 for face in sorted(faces)[:-1])


@pytest.mark.parametrize(
    ("faces", "expected"),
    [([], 0), ([1], 1), ([6], 6), ([2, 4, 5], 6), ([3, 3, 3], 3), ([4, 4], 5), ([4, 3], 4), ([6, 6, 6], 8)],
)
def test_the_highest_die_and_one_for_each_other_of_four_or_more(faces, expected):
    (roll,) = fire(EVEN, strike_dice=len(faces), dice=[1, *faces]).rolls
    assert roll.strike_roll - 7 == score(faces) == expected


@pytest.mark.parametrize(("lead", "ways"), [(-6, 0), (-5, 1), (-3, 6), (-2, 10), (-1, 15), (0, 21), (4, 35), (5, 36)])
def test_one_die_each(lead, ways):
    assert chance_to_hit(lead, 1, 1) == Fraction(ways, 36)


@pytest.mark.parametrize(("strike", "defence"), [(0, 0), (1, 0), (0, 2), (2, 2), (3, 1), (1, 3)])
def test_the_odds_are_those_of_every_throw_counted(strike, defence):
    margins = [score(t[:strike]) - score(t[strike:]) for t in product(range(1, 7), repeat=strike + defence)]
    for lead in range(-9, 10):
        assert chance_to_hit(lead, strike, defence) == Fraction(sum(m + lead >= 0 for m in margins), len(margins))


def icepool_score(dice):
    """Adds a die at a time to (the highest, the bonus): the lower of the old highest and the new die may score."""
    state = icepool.Die([(0, 0)])
    for _ in range(dice):
        state = icepool.map(lambda s, d: (max(s[0], d), s[1] + (min(s[0], d) >= 4)), state, icepool.d6, star=False)
    return state.map(sum, star=False)


@pytest.mark.parametrize(("strike", "defence"), [(1, 1), (2, 1), (5, 3), (7, 12), (20, 1), (20, 20)])
def test_icepool_agrees(strike, defence):
    margin = icepool_score(strike) - icepool_score(defence)
    for lead in range(-26, 27):
        assert chance_to_hit(lead, strike, defence) == margin.probability(">=", -lead)
