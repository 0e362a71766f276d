"""The shared shot: who attacks what, the modifiers and the dice, and which changes to the table it outlasts."""

from dataclasses import fields, replace

from skirmish.cases.bystanders import could_matter
from skirmish.dice import fresh_seed
from skirmish.problems import SkirmishError
from skirmish.scenario import Scenario
from skirmish.table.options import MODIFIERS, ShotOptions
from skirmish.table.ruling import Ruling
from skirmish.views.words import explain
from skirmish.views.words.figures import listed, named
from skirmish.web.board import terrain_stamp
from skirmish.web.dispute import fitted, needs_dice, rule
from skirmish.web.messages import Dispute
from skirmish.web.shared.records import Deed, Moment
from skirmish.web.shared.requests import Choose, Pick, Throw

NO_DICE = {"dice": None, "seed": None}
CLEARED = "That cleared the dice."
_WIDEST_BLAST = 5  # inches
# With another of these, each die would be for something else.
_ORDERING = [it.name for it in fields(ShotOptions) if it.metadata.get("orders_dice")]


def has_dice(dispute: Dispute) -> bool:
    return bool(dispute.dice) or dispute.seed is not None


def afresh(dispute: Dispute) -> Dispute:
    """The same pair, with nothing left over from their last shot."""
    return Dispute(attacker=dispute.attacker, target=dispute.target, attack=dispute.attack)


def modifiers(dispute: Dispute) -> list[str]:
    """Whatever the players have set, in a word or two each."""
    chosen = ((it, getattr(dispute, it.name)) for it in sorted(MODIFIERS, key=lambda it: it.name != "aim"))
    return [it.metadata["shown"].format(value) for it, value in chosen if value != it.default]


def with_pick(dispute: Dispute, pick: Pick, scenario: Scenario) -> Dispute:
    """Taking the other part swaps the two. Aim, doubt and modifiers were for the last pair, and go with it."""
    attacker, target, name = dispute.attacker, dispute.target, pick.id
    if isinstance(name, str):
        scenario.table.thing(name) if pick.do == "target" else scenario.table.model(name)
    if pick.do == "either" and (name in (attacker, target) or (attacker and target)):
        return dispute
    if pick.do == "target" or (pick.do == "either" and attacker):
        former = target if isinstance(target, str) and target in scenario.table.models else None
        attacker, target = former if attacker == name else attacker, name
    elif isinstance(name, str):
        attacker, target = name, attacker if target == name else target
    if (attacker, target) == (dispute.attacker, dispute.target):
        return dispute
    is_another_spot = isinstance(target, tuple) and isinstance(dispute.target, tuple) and attacker == dispute.attacker
    kept = dispute.model_copy(update=NO_DICE | {"doubt": False}) if is_another_spot else afresh(dispute)
    return fitted(kept.model_copy(update={"attacker": attacker, "target": target}), scenario.table)


def picked(moment: Moment, pick: Pick) -> Deed:
    dispute = with_pick(moment.dispute, pick, moment.scenario)
    lost = has_dice(moment.dispute) and not has_dice(dispute)
    words = f"set {dispute.attacker} against {named(dispute.target)}" if dispute.attacker and dispute.target else ""
    return Deed(replace(moment, dispute=dispute), words, details=[CLEARED] * lost, can_be_undone=lost)


def chosen(moment: Moment, choice: Choose) -> Deed:
    old, scenario = moment.dispute, moment.scenario
    new = fitted(old.model_copy(update=choice.model_dump(exclude={"do"}, exclude_unset=True)), scenario.table)
    new.options()  # refuses what no shot could have
    words = f"made the shot {listed(modifiers(new))}" if modifiers(new) else "took the modifiers off the shot"
    if new.attack != old.attack:
        words = f"chose {new.attack} for {new.attacker}" if new.attack else "chose only to measure"
    if has_dice(old) and any(getattr(old, key) != getattr(new, key) for key in _ORDERING):
        notice = "Each die would now be for something else, so the dice are cleared. Undo brings them back."
        return Deed(replace(moment, dispute=new.model_copy(update=NO_DICE)), words, details=[CLEARED], notice=notice)
    return Deed(replace(moment, dispute=new), words, details=_result(*rule(scenario, new)) if has_dice(new) else ())


def thrown(moment: Moment, throw: Throw) -> Deed:
    dispute, scenario = moment.dispute, moment.scenario
    dice: dict[str, object]
    if throw.do == "clear_dice" or (throw.do == "back_a_die" and not dispute.dice):
        dice, words = dict(NO_DICE), "cleared the dice"
    elif throw.do == "back_a_die" and dispute.dice:
        dice, words = {"dice": dispute.dice[:-1]}, f"took back the {dispute.dice[-1]}"
    elif throw.do == "die":
        if (purpose := rule(scenario, dispute)[1]) is None:
            raise SkirmishError("no die is wanted now")
        dice, words = {"dice": (*(dispute.dice or ()), throw.face)}, f"entered {throw.face} for {purpose}"
    elif has_dice(dispute):
        raise SkirmishError("the dice for this shot are already on the table; clear them to roll again")
    elif not needs_dice(rule(scenario, dispute)[0]):
        raise SkirmishError("there is nothing to roll for")
    else:
        shot = f"{dispute.attacker}'s {dispute.attack} at {named(dispute.target or '')}"
        dice = {"dice": None, "seed": fresh_seed()} if throw.do == "roll" else {"dice": ()}
        words = f"rolled for {shot}, with seed {dice['seed']}" if throw.do == "roll" else f"took dice for {shot}"
    dispute = dispute.model_copy(update=dice)
    details = _result(*rule(scenario, dispute)) if has_dice(dispute) else ()
    return Deed(replace(moment, dispute=dispute), words, details=details)


def _result(ruling: Ruling, next_die: str | None) -> list[str]:
    if next_die:
        return []
    told = explain(ruling, pending=True)
    rolls = (step for step in told.steps if step.title.startswith(("Roll", "Doubt")))
    return [told.verdict, *(f"{step.finding} {'. '.join(it.rstrip('.') for it in step.details)}." for step in rolls)]


def outlasting(dispute: Dispute, before: Scenario, after: Scenario) -> Dispute:
    """The shot on the changed table. Its dice, and any doubt, were about the old one."""
    if after.broken:
        return dispute.model_copy(update=NO_DICE)
    kept = fitted(dispute, after.table)
    if (kept.attacker, kept.target) != (dispute.attacker, dispute.target):
        return afresh(kept)
    return kept.model_copy(update=NO_DICE | {"doubt": False}) if bears_on(dispute, before, after) else kept


def bears_on(dispute: Dispute, before: Scenario, after: Scenario) -> bool:
    """Whether the change could alter the shot. No ruling is made, so this errs towards yes."""
    old, new = before.table, after.table
    if before.text == after.text or dispute.attacker is None or dispute.target is None:
        return False
    if before.broken or after.broken or terrain_stamp(before) != terrain_stamp(after):
        return True
    name = dispute.attack if isinstance(dispute.attack, str) else ""
    attack, conventions = old.attacks.get(name), old.conventions
    if (conventions, attack, old.has_heights) != (new.conventions, new.attacks.get(name), new.has_heights):
        return True
    if fitted(dispute, old) != dispute:
        return True
    attacker = old.model(dispute.attacker)
    target, room = old.target(attacker, dispute.target), conventions.tolerance + conventions.widest_contact
    room += max(_WIDEST_BLAST, conventions.flamer.length) if attack and attack.template else 0
    changed = set(old.models.values()) ^ set(new.models.values())
    return any(could_matter(model, attacker, target, room) for model in changed)
