"""The strike action, in the rulebook's order."""

from collections.abc import Sequence
from dataclasses import replace

from skirmish.dice import D6, Dice
from skirmish.problems import SkirmishError, suggestion
from skirmish.table.measure import measure
from skirmish.table.options import ShotOptions
from skirmish.table.position import Table, Target
from skirmish.table.reach import is_close_call, reach
from skirmish.table.rolls import Strikes, chances, condition
from skirmish.table.shots import Limits, Outcome, Reach, Reason, Shot, Working
from skirmish.table.targets import Defender, caught_by, with_cover
from skirmish.table.things import Attack, Model
from skirmish.table.verdicts import Measurement

DOUBT_NEEDS = 4
NO_LIMITS = Limits()


def shoot(
    table: Table,
    attacker: Model,
    target: Target,
    options: ShotOptions,
    dice: Dice | None,
    measurement: Measurement | None = None,
    limits: Limits = NO_LIMITS,
) -> Shot:
    """Rule on one attack. With no dice it gives the odds and rolls nothing. `measurement` saves measuring again."""
    attack = declared_attack(table, attacker, options.attack)
    measured = measurement or measure(table, attacker, target)
    strikes = Strikes(attack, options, table.conventions)
    working = Working(options, limits, reach(table, attacker, target, attack))
    if is_close_call(table, attacker, target, attack, working.reach.in_range):
        measured = replace(measured, close_calls=[*measured.close_calls, "range"])

    # 1. Who may strike, and 2. at what.
    if reason := _unable(attacker) or limits.refusal or _no_target(target, attack):
        return _shot(measured, attack, dice, working, "refused", reason)

    # 3. Arc, then sight. In doubt the die decides, whichever way the exact ruling fell.
    if limits.lost_doubt_roll:
        return _shot(measured, attack, dice, working, "refused", "lost_doubt_roll")
    if options.doubt or measured.doubtful:
        if dice is None:
            able = [it for it in _struck(table, attacker, target, working.reach)[0] if it.defence is not None]
            contests = strikes.contests(attacker, with_cover(table, attacker, able, measured))
            return replace(_shot(measured, attack, dice, working, "in_doubt"), chances_if_allowed=chances(contests))
        die = dice.roll(D6, "the doubt roll")
        working = replace(working, doubt_die=die)
        if die < DOUBT_NEEDS:
            return _shot(measured, attack, dice, working, "refused", "lost_doubt_roll")
    elif not measured.in_arc:
        return _shot(measured, attack, dice, working, "refused", "out_of_arc")
    elif not measured.visible:
        return _shot(measured, attack, dice, working, "refused", "no_sight")

    # 4. Range. A template lands somewhere even when the target is beyond it.
    if not (working.reach.template or working.reach.in_range):
        return _shot(measured, attack, dice, working, "out_of_range")
    struck, shielded = _struck(table, attacker, target, working.reach)

    # 5. Defence roll, then strike roll, for each target in turn, and 6. the effects of each hit.
    defenders = with_cover(table, attacker, struck, measured)
    working = replace(
        working,
        shielded=[model.id for model in shielded],
        cover_from={each.model.id: each.cover_from for each in defenders},
        contests=strikes.contests(attacker, defenders),
        exchanges=list(strikes.roll(attacker, defenders, dice)) if dice else [],
    )
    shot = _shot(measured, attack, dice, working, "strike", defenders=defenders)
    return replace(shot, chances_out=strikes.chances_out(attacker, defenders))


def _struck(table: Table, attacker: Model, target: Target, reached: Reach) -> tuple[list[Model], list[Model]]:
    """The models that are struck, in order, and those that a wall shields."""
    if reached.template:
        return caught_by(table, reached.template, attacker, target)
    return [target.model] if target.model and reached.in_range else [], []


def declared_attack(table: Table, attacker: Model, name: str | None) -> Attack:
    """The attack of that name from the model's profile. A model with only one need not name it."""
    known = list(dict.fromkeys(attacker.attacks))
    if not known:
        raise SkirmishError(
            f"'{attacker.id}' has no attacks; list some under its 'attacks', or use measure for sight and cover alone"
        )
    if name is None and len(known) > 1:
        raise SkirmishError(f"'{attacker.id}' has several attacks; say which attack it makes: {', '.join(known)}")
    if name is not None and name not in known:
        raise SkirmishError(f"'{attacker.id}' has no attack '{name}'; {suggestion(name, known)}")
    return table.attacks[known[0] if name is None else name]


def _unable(attacker: Model) -> Reason | None:
    if attacker.out_of_action:
        return "out_of_action"
    if "knocked_down" in attacker.statuses:
        return "knocked_down"
    if "stunned" in attacker.statuses:
        return "stunned"
    return None


def _no_target(target: Target, attack: Attack) -> Reason | None:
    if target.model is None:
        return None if attack.template else "needs_template"
    return "out_of_action" if target.model.out_of_action else None


def _shot(
    measured: Measurement,
    attack: Attack,
    dice: Dice | None,
    working: Working,
    outcome: Outcome,
    reason: Reason | None = None,
    defenders: Sequence[Defender] = (),
) -> Shot:
    after = {each.model.id: condition(each.model) for each in defenders}
    after.update((exchange.roll.target, exchange.after) for exchange in working.exchanges)
    rolls = [exchange.roll for exchange in working.exchanges]
    return Shot(
        **vars(measured),
        attack=attack.id,
        seed=dice.seed if dice else None,
        outcome=outcome,
        reason=reason,
        action_spent=outcome in ("strike", "out_of_range"),
        in_range=working.reach.in_range,
        template=working.reach.template if outcome == "strike" else None,
        targets=list(after),
        chances=chances(working.contests),
        chances_out={},
        chances_if_allowed={},
        rolls=rolls,
        hits=list(dict.fromkeys(roll.target for roll in rolls if roll.hit)),
        after=after,
        unused_dice=dice.left_over if dice else [],
        working=working,
    )
