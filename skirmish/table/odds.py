"""What a handful of dice scores, and the exact chance that one roll equals or beats another."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import comb

from skirmish.dice import D6

EXTRA_DIE_NEEDS = 4


def score(faces: Sequence[int]) -> int:
    """The highest die, plus 1 for each other die that shows 4 or more."""
    highest, *others = sorted(faces, reverse=True) or [0]
    return highest + sum(face >= EXTRA_DIE_NEEDS for face in others)


@lru_cache(maxsize=4096)
def chance_to_hit(lead: int, strike_dice: int, defence_dice: int) -> Fraction:
    """The chance of a hit, when the strike is `lead` ahead of the defence before any dice."""
    hits = sum(
        strike_ways * defence_ways
        for strike, strike_ways in _ways_to_score(strike_dice).items()
        for defence, defence_ways in _ways_to_score(defence_dice).items()
        if strike + lead >= defence
    )
    return Fraction(hits, len(D6) ** (strike_dice + defence_dice))


def _ways_to_score(dice: int) -> Counter[int]:
    """How many of the possible throws give each score."""
    if dice == 0:
        return Counter({0: 1})
    low_faces = EXTRA_DIE_NEEDS - 1
    ways = Counter({highest: _ways_to_top(highest, dice) for highest in D6[:low_faces]})
    for high_dice in range(1, dice + 1):
        rest = comb(dice, high_dice) * low_faces ** (dice - high_dice)
        for highest in D6[low_faces:]:
            ways[highest + high_dice - 1] += rest * _ways_to_top(highest - low_faces, high_dice)
    return ways


def _ways_to_top(faces: int, dice: int) -> int:
    """The throws in which every die shows one of so many faces, and at least one shows the best of them."""
    return int(faces**dice - (faces - 1) ** dice)
