"""Weapon rolls, defence rolls and wounds, and their exact odds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import prod

from skirmish.dungeon.things import RESULTS, Condition, Die, Hero, Result, Weapon

STOPS: dict[Result, int] = {"fail": 0, "success": 1, "critical": 3}


@dataclass(frozen=True)
class Odds:
    """The chance of each amount of damage after defence, least first, and of the hero going out of action."""

    damage: dict[int, Fraction]
    out: Fraction


def best(results: Iterable[Result]) -> Result:
    return max(results, key=RESULTS.index)


def after_defence(damage: int, defence: Result) -> int:
    return max(damage - STOPS[defence], 0)


def wounded(condition: Condition, damage: int, activation_spaces: int) -> Condition:
    """Each point of damage is applied on its own."""
    for _ in range(damage):
        if condition.wounds:
            condition = Condition(0, condition.grievous + 1)
        elif condition.grievous < activation_spaces:
            condition = replace(condition, wounds=1)
        else:
            return replace(condition, out=True)
    return condition


def fatal_damage(condition: Condition, activation_spaces: int) -> int:
    """The least damage that puts the hero out of action."""
    damage = 0
    while not condition.out:
        condition, damage = wounded(condition, 1, activation_spaces), damage + 1
    return damage


def odds(weapon: Weapon, hero: Hero, activation_spaces: int, times: int = 1) -> Odds:
    """For so many weapon actions against one hero, which stop when the hero is out of action."""
    once, fatal = _one_action(weapon, hero.defence), fatal_damage(hero.condition, activation_spaces)
    totals = {0: Fraction(1)}
    for _ in range(times):
        before, totals = totals, defaultdict(Fraction)
        for so_far, chance in before.items():
            for more, its_chance in once.items() if so_far < fatal else [(0, Fraction(1))]:
                totals[so_far + more] += chance * its_chance
    out = sum((chance for total, chance in totals.items() if total >= fatal), Fraction())
    return Odds(dict(sorted(totals.items())), out)


def _one_action(weapon: Weapon, defence: Die) -> dict[int, Fraction]:
    chances: dict[int, Fraction] = defaultdict(Fraction)
    for scored, chance in _best_of(weapon.dice).items():
        for defended, its_chance in _best_of([defence]).items():
            chances[after_defence(weapon.damage_on(scored), defended)] += chance * its_chance
    return chances


def _best_of(dice: Sequence[Die]) -> dict[Result, Fraction]:
    """The best is some result when no die is better, less the times that all are worse."""
    at_most = [prod(Fraction(sum(die.sides[:rank]), sum(die.sides)) for die in dice) for rank in range(4)]
    chances = {result: Fraction(at_most[rank + 1] - at_most[rank]) for rank, result in enumerate(RESULTS)}
    return {result: chance for result, chance in chances.items() if chance}
