"""The ruling on the page's dispute, from the same rules as every command."""

from collections.abc import Sequence
from copy import copy

from skirmish.dice import Face, GivenDice, make_dice
from skirmish.errors import SkirmishError
from skirmish.scenario import Scenario
from skirmish.tabletop.attack import check_range
from skirmish.tabletop.position import Table
from skirmish.tabletop.ruling import Ruling
from skirmish.web.messages import Dispute


def fit_to_table(dispute: Dispute, table: Table) -> Dispute:
    """Returns the dispute without whatever this table lacks, and with an attack if none has been chosen."""
    attacker, target, attack = table.models.get(dispute.attacker or ""), dispute.target, dispute.attack
    is_there = target in table.models or target in table.terrain
    if isinstance(target, str) and (target == dispute.attacker or not is_there):
        target = None
    if attacker is None:
        return dispute.model_copy(update={"attacker": None, "target": target})
    if attack is not None and attack not in attacker.attacks:
        attack = next(iter(attacker.attacks), True)
    return dispute.model_copy(update={"target": target, "attack": attack})


def choose_attack(dispute: Dispute, table: Table) -> Dispute:
    """Returns the dispute with its own attack if that reaches its target, or else the attacker's first that does."""
    attacker, chosen = table.models.get(dispute.attacker or ""), dispute.attack_id
    if not (attacker and chosen and dispute.target is not None):
        return dispute
    target, attacks = table.target(attacker, dispute.target), [table.attacks[it] for it in (chosen, *attacker.attacks)]
    if target.model is None:  # only a template is aimed at the ground, and it may fall short
        suitable = (it.id for it in attacks if it.template)
    else:
        suitable = (it.id for it in attacks if check_range(table, attacker, target, it).in_range)
    return dispute.model_copy(update={"attack": next(suitable, chosen)})


def needs_dice(ruling: Ruling) -> bool:
    shot = ruling.shot
    return bool(shot and (shot.outcome == "in_doubt" or shot.targets or shot.working.doubt_die))


def rule(scenario: Scenario, dispute: Dispute) -> tuple[Ruling, str | None]:
    """Returns the ruling, and what the next die is for if more must be entered. Until then, nothing is rolled."""
    if scenario.table_errors:
        raise SkirmishError(f"there is no ruling while {scenario.table_errors[0].message}")
    table, dispute = scenario.table, fit_to_table(dispute, scenario.table)
    if dispute.attacker is None or dispute.target is None:
        raise SkirmishError("pick an attacker and a target first")
    attacker, pair = table.model(dispute.attacker), (dispute.attacker, dispute.target)
    if scenario.cache.get("pair") != pair:  # kept for each die and choice that follows
        scenario.cache.update(ruling=Ruling(table, attacker, table.target(attacker, dispute.target)), pair=pair)
    measured: Ruling = copy(scenario.cache["ruling"])  # the evidence for one shot is not that for the next
    if not isinstance(dispute.attack, str):
        return measured, None
    try:
        dice = make_dice(seed=dispute.seed) if dispute.dice is None else _DiceSoFar(dispute.dice)
        return measured.with_shot(dispute.options(), dice), None
    except _AnotherDie as wanted:
        return measured.with_shot(dispute.options(), None), str(wanted)


class _AnotherDie(Exception):
    """Says what the die is for."""


class _DiceSoFar(GivenDice):
    def roll(self, faces: Sequence[Face], purpose: str) -> Face:
        if not self.left_over:
            raise _AnotherDie(purpose)
        return super().roll(faces, purpose)
