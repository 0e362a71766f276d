"""The dice that a scenario has: the standard three, and those that its conventions change or add."""

import re

from skirmish.dice import MOST_DICE
from skirmish.document.spelling import as_word
from skirmish.document.tree import Scalar
from skirmish.dungeon.things import STANDARD_DICE, Die, Weapon
from skirmish.loading.dungeon.forms import DungeonForm, WeaponForm
from skirmish.loading.report import Report, quoted
from skirmish.loading.sections import DUPLICATE_ID, is_whole, section
from skirmish.loading.values import OUT_OF_RANGE
from skirmish.problems import Check, list_first

_SEVERAL = re.compile(r"([1-9][0-9]{0,3}) ?[x×]? ?(\D.*)")  # as in 2d6

UNKNOWN_DIE = Check(
    "unknown-die",
    "The dice are `d6`, `d8`, `d12`, and any that `conventions` adds.",
    topic="spaces",
    wrong="spaces: {hall: [stair]}\nheroes: {hunter: {at: hall, defence: d10}}",
    mend=("heroes", "conventions: {dice: {d10: [4, 3, 3]}}\nheroes"),
    once_per_name=True,
)


class DiceBox:
    def __init__(self, form: DungeonForm, report: Report) -> None:
        conventions = form.conventions
        self._whole = is_whole(form, "conventions") and (conventions is None or is_whole(conventions, "dice"))
        self._dice: dict[str, Die | None] = dict(STANDARD_DICE)  # None where it is reported as wrong
        if conventions is None:
            return
        given, seen = section(conventions, "dice"), set()
        for name, sides in given.items():
            label, word = given.ids[name], as_word(name)
            if word in seen:
                report.tell(label, DUPLICATE_ID, f"the die {quoted(name)} is here twice", "keep one")
            seen.add(word)
            self._dice[word] = sides and _die(word if word in STANDARD_DICE else name, sides, label, report)

    def die(self, node: Scalar, report: Report) -> Die | None:
        word = as_word(node.text)
        if word not in self._dice and self._whole:
            advice = f"choose from {list_first(self._dice)}, or give its sides under 'dice' in 'conventions'"
            report.tell(node, UNKNOWN_DIE, f"there is no die {quoted(node.text)}", advice)
        elif self._dice.get(word) is None:
            report.failures += 1
        return self._dice.get(word)

    def weapon(self, form: WeaponForm, report: Report) -> Weapon | None:
        dice: list[Die | None] = []
        for node in form.dice[: MOST_DICE + 1]:
            several = None if as_word(node.text) in self._dice else _SEVERAL.fullmatch(node.text)
            count, name = (int(several[1]), several[2]) if several else (1, node.text)
            dice += [self.die(Scalar(node.start, node.end, name), report)] * count
        if not 1 <= len(dice) <= MOST_DICE:
            report.tell(form.node("dice"), OUT_OF_RANGE, f"a weapon rolls from 1 to {MOST_DICE} dice, as in [d6, d8]")
            return None
        return None if None in dice else Weapon(form.type, tuple(filter(None, dice)), form.damage)


ODD_DIE = Check(
    "odd-die",
    "A die is named for a number of sides, and is given another number of them.",
    topic="spaces",
    level="warning",
    wrong="spaces: {hall: [stair]}\nconventions: {dice: {d6: [3, 1, 1]}}",
    mend=("3, 1", "3, 2"),
)


def _die(name: str, sides: tuple[int, int, int], label: Scalar, report: Report) -> Die | None:
    if not any(sides):
        report.tell(label, OUT_OF_RANGE, f"the die {quoted(name)} has no sides", "give it some, as in [4, 1, 1]")
        return None
    if (named := re.fullmatch(r"d([0-9]{1,4})", as_word(name))) and int(named[1]) != sum(sides):
        message = f"these sides add up to {sum(sides)}, and a {name} has {int(named[1])}"
        report.tell(label, ODD_DIE, message, "correct them, or rename the die")
    return Die(name, sides)
