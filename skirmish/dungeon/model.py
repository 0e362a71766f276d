"""Heroes, hostiles, their weapons and dice, and the wounds that those deal."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby, pairwise
from math import prod
from typing import Literal

from skirmish.files.yaml_tree import as_word

Size = Literal["small", "large", "huge"]
WeaponType = Literal["melee", "ranged", "dual"]
Result = Literal["fail", "success", "critical"]
Part = Literal["move", "weapon"]

RESULTS: tuple[Result, ...] = ("fail", "success", "critical")  # worst first
STANDARD_ACTIONS: dict[str, tuple[Part, ...]] = {"advance": ("move", "weapon"), "charge": ("move", "move", "weapon")}


@dataclass(frozen=True)
class Die:
    """`sides` counts those that show a fail, a success and a critical."""

    name: str
    sides: tuple[int, int, int]

    @property
    def faces(self) -> list[Result]:
        return [result for result, count in zip(RESULTS, self.sides, strict=True) for _ in range(count)]


STANDARD_DICE = {die.name: die for die in (Die("d6", (4, 1, 1)), Die("d8", (4, 2, 2)), Die("d12", (4, 4, 4)))}


@dataclass(frozen=True)
class Conventions:
    space_holds: int = 2
    activation_spaces: int = 4
    stop_beside_heroes: bool = False


@dataclass(frozen=True)
class Weapon:
    """`damage` is that of a success and that of a critical."""

    type: WeaponType
    dice: tuple[Die, ...]
    damage: tuple[int, int]

    def damage_on(self, result: Result) -> int:
        return (0, *self.damage)[RESULTS.index(result)]


@dataclass(frozen=True)
class Condition:
    """A hero's plain wounds, of which there is at most one, and grievous wounds."""

    wounds: int = 0
    grievous: int = 0
    out: bool = False


@dataclass(frozen=True)
class Hero:
    id: str
    at: str
    defence: Die
    condition: Condition = Condition()

    @property
    def off_board(self) -> bool:
        return self.condition.out


@dataclass(frozen=True)
class Hostile:
    """`actions` includes Advance and Charge. `behaviour` is the action for each face of the D12, or empty."""

    id: str
    at: str
    size: Size
    move: int
    weapon: Weapon
    group: str | None = None
    actions: Mapping[str, tuple[Part, ...]] = field(default_factory=STANDARD_ACTIONS.copy)
    behaviour: tuple[str, ...] = ()
    health: int = 1
    hurt: int = 0

    @property
    def off_board(self) -> bool:
        """Whether it is slain."""
        return self.hurt >= self.health

    @property
    def only_action(self) -> str | None:
        """The action, if every face of the behaviour D12 gives the same one."""
        return self.behaviour[0] if len(set(self.behaviour)) == 1 else None

    def format_faces(self, action: str) -> str:
        """Returns the behaviour rolls that give the action, as in `4-8`."""
        return format_ranges([face for face, its in enumerate(self.behaviour, 1) if its == action])


def find_action(text: str, actions: Iterable[str]) -> str | None:
    """Returns a hostile's own spelling of an action's name."""
    return next((name for name in actions if as_word(name) == as_word(text)), None)


def format_ranges(faces: list[int]) -> str:
    """Returns faces of the D12 as a behaviour table has them: `1-3, 7`."""
    runs = [[face for _, face in run] for _, run in groupby(enumerate(faces), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


# Weapon rolls, defence rolls and wounds, and their exact odds.

STOPS: dict[Result, int] = {"fail": 0, "success": 1, "critical": 3}


@dataclass(frozen=True)
class Odds:
    """The chance of each amount of damage after defence, least first, and of the hero going out of action."""

    damage: dict[int, Fraction]
    out: Fraction


def pick_best_result(results: Iterable[Result]) -> Result:
    return max(results, key=RESULTS.index)


def subtract_defence(damage: int, defence: Result) -> int:
    return max(damage - STOPS[defence], 0)


def apply_damage(condition: Condition, damage: int, activation_spaces: int) -> Condition:
    """Returns the condition after the damage. Each point makes a plain wound grievous, or else is a new wound."""
    if damage >= find_fatal_damage(condition, activation_spaces):
        return Condition(0, activation_spaces, out=True)
    pairs, plain = divmod(condition.wounds + damage, 2)
    return Condition(plain, condition.grievous + pairs)


def find_fatal_damage(condition: Condition, activation_spaces: int) -> int:
    """Returns the least damage that puts the hero out of action: a point more than its spaces hold, at two each."""
    return 2 * (activation_spaces - condition.grievous) - condition.wounds + 1


def compute_odds(weapon: Weapon, hero: Hero, activation_spaces: int, times: int = 1) -> Odds:
    """Returns the odds of so many weapon actions against one hero, which stop when the hero is out of action."""
    once, fatal = _compute_damage_odds(weapon, hero.defence), find_fatal_damage(hero.condition, activation_spaces)
    totals = {0: Fraction(1)}
    for _ in range(times):
        before, totals = totals, defaultdict(Fraction)
        for so_far, chance in before.items():
            for more, its_chance in once.items() if so_far < fatal else [(0, Fraction(1))]:
                totals[so_far + more] += chance * its_chance
    out = sum((chance for total, chance in totals.items() if total >= fatal), Fraction())
    return Odds(dict(sorted(totals.items())), out)


def _compute_damage_odds(weapon: Weapon, defence: Die) -> dict[int, Fraction]:
    chances: dict[int, Fraction] = defaultdict(Fraction)
    for scored, chance in _compute_best_result_odds(weapon.dice).items():
        for defended, its_chance in _compute_best_result_odds([defence]).items():
            chances[subtract_defence(weapon.damage_on(scored), defended)] += chance * its_chance
    return chances


def _compute_best_result_odds(dice: Sequence[Die]) -> dict[Result, Fraction]:
    """Returns the chance that each result is the best: that no die is better, less the times that all are worse."""
    at_most = [prod(Fraction(sum(die.sides[:rank]), sum(die.sides)) for die in dice) for rank in range(4)]
    return {it: Fraction(high - low) for it, (low, high) in zip(RESULTS, pairwise(at_most), strict=True) if high > low}
