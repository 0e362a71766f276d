"""A weapon action in words: its odds, its rolls and its wounds."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from skirmish.dungeon.position import Position
from skirmish.dungeon.rulings import Attack, WeaponAction
from skirmish.dungeon.things import Condition, Hostile
from skirmish.dungeon.wounds import STOPS, best, fatal_damage
from skirmish.views.words.dungeon import rules
from skirmish.views.words.dungeon.barriers import barred_sentences, barring_rules
from skirmish.views.words.explanation import Step
from skirmish.views.words.figures import counted, listed, odds


def attack_steps(position: Position, hostile: Hostile, deed: WeaponAction) -> Iterator[Step]:
    weapon, attack = hostile.weapon, deed.attack
    if attack is None:
        finding = f"It can attack nobody from {deed.at}, so no dice are rolled."
        cited = [rules.WEAPONS[weapon.type], *barring_rules(position.board, deed.barred.values())]
        yield Step("Weapon", "no", finding, barred_sentences(deed.barred, {}), cited)
        return
    defence, conventions = position.heroes[attack.target].defence, position.conventions
    dice = listed([die.name for die in weapon.dice])
    usual, critical = weapon.damage
    more = f", or {critical} on a critical" if critical != usual else ""
    finding = f"It attacks {attack.target} with {dice}, for {usual} damage{more}."
    yield Step(
        "Weapon", "plain", finding, rules=[rules.WEAPONS[weapon.type], *[rules.BEST_DIE] * (len(weapon.dice) > 1)]
    )
    fatal = fatal_damage(deed.before, conventions.activation_spaces)
    details = _amounts(attack.chances)
    details.append(f"Out of action, which takes {fatal} damage: {_chance(attack.chance_out)}.")
    cited = [*map(rules.sides, (*weapon.dice, defence)), rules.DEFENCE]
    finding = f"{to_wound(attack.chances)}, against a {defence.name} defence."
    yield Step("Odds", "plain", finding, details, cited)
    if deed.in_a_row:
        times, together = deed.in_a_row
        finding = f"{to_wound(together.damage)}, over its {times} weapon actions in a row."
        yield Step("In all", "plain", finding, [*_amounts(together.damage), f"Out of action: {_chance(together.out)}."])
    if attack.damage is not None:
        yield _roll_step(hostile, attack)
    if attack.damage:
        yield _wounds_step(position, attack, deed)


def condition_text(condition: Condition) -> str:
    """It follows a hero's name."""
    if condition.out:
        return "is out of action"
    held = {"plain wound": condition.wounds, "grievous wound": condition.grievous}
    return f"has {listed([counted(count, kind) for kind, count in held.items() if count]) or 'no wounds'}"


def to_wound(chances: Mapping[int, Fraction]) -> str:
    return f"{odds(1 - chances.get(0, Fraction()))} to wound"


def _amounts(chances: Mapping[int, Fraction]) -> list[str]:
    return [f"{damage or 'No'} damage: {_chance(chance)}." for damage, chance in chances.items()]


def _chance(chance: Fraction) -> str:
    return "no chance" if chance == 0 else "certain" if chance == 1 else odds(chance)


def _roll_step(hostile: Hostile, attack: Attack) -> Step:
    scored = best(attack.weapon_dice)
    of = f", the best of {listed(attack.weapon_dice)}" if attack.weapon_dice[1:] else ""
    details = [f"Weapon: {scored}{of}, for {hostile.weapon.damage_on(scored) or 'no'} damage."]
    if attack.defence_die:
        details.append(f"Defence: {attack.defence_die}, which stops {STOPS[attack.defence_die] or 'nothing'}.")
    finding = f"{attack.damage or 'No'} damage to {attack.target}."
    return Step("Roll", "yes" if attack.damage else "no", finding, details)


def _wounds_step(position: Position, attack: Attack, deed: WeaponAction) -> Step:
    before, after = deed.before, deed.after
    if after.out:
        cited = [rules.ONE_AT_A_TIME, rules.OUT_OF_ACTION, rules.wound_spaces(position.conventions)]
        return Step(
            "Wounds", "yes", f"{attack.target} is out of action.", ["Remove its model and initiative card."], cited
        )
    filled = after.wounds + after.grievous - before.wounds - before.grievous
    discard = [f"That fills {filled} more of its activation spaces; discard any die there."] if filled else []
    finding = f"{attack.target} now {condition_text(after)}."
    return Step("Wounds", "plain", finding, discard, [rules.ONE_AT_A_TIME])
