"""The ruling on the page's dispute, from the same rules as every command."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from skirmish.dice import Dice, Face, GivenDice, dice_from
from skirmish.geometry.sight import BestLines
from skirmish.problems import SkirmishError
from skirmish.table.explain import explain
from skirmish.table.measure import measure_with_sight
from skirmish.table.position import Table, Target
from skirmish.table.rulings import Explanation, Measurement
from skirmish.table.shots import Shot
from skirmish.table.strike import shoot
from skirmish.table.things import Model
from skirmish.views.words import Report, measurement_report, shot_report
from skirmish.web.draft import Draft
from skirmish.web.messages import Dispute


@dataclass(frozen=True)
class Ruled:
    """With a `next_die` the players have more dice to enter, and so far nothing is rolled."""

    table: Table
    attacker: Model
    target: Target
    ruling: Measurement
    sight: BestLines
    next_die: str | None = None

    @cached_property
    def explanation(self) -> Explanation:
        return explain(self.table, self.attacker, self.target, self.ruling, self.sight)

    @property
    def report(self) -> Report:
        if isinstance(self.ruling, Shot):
            return shot_report(self.table, self.attacker, self.target, self.ruling, self.explanation)
        return measurement_report(self.table, self.attacker, self.target, self.ruling, self.explanation)


def fitted(dispute: Dispute, table: Table) -> Dispute:
    """The dispute without whatever this table lacks, and with an attack if none has been chosen."""
    attacker, target, attack = table.models.get(dispute.attacker or ""), dispute.target, dispute.attack
    if isinstance(target, str) and (
        target == dispute.attacker or not (target in table.models or target in table.terrain)
    ):
        target = None
    if attacker is None:
        return dispute.model_copy(update={"attacker": None, "target": target})
    if attack is not None and attack not in attacker.attacks:
        attack = next(iter(attacker.attacks), True)
    return dispute.model_copy(update={"target": target, "attack": attack})


def rule(draft: Draft, dispute: Dispute) -> Ruled:
    if draft.table_errors:
        raise SkirmishError(f"there is no ruling while {draft.table_errors[0].message}")
    table, dispute = draft.table, fitted(dispute, draft.table)
    if dispute.attacker is None or dispute.target is None:
        raise SkirmishError("pick an attacker and a target first")
    attacker = table.model(dispute.attacker)
    target = table.target(attacker, dispute.target)
    measured, sight = measure_with_sight(table, attacker, target)
    if not isinstance(dispute.attack, str):
        return Ruled(table, attacker, target, measured, sight)

    def shot(dice: Dice | None) -> Shot:
        return shoot(table, attacker, target, dispute.options(), dice, measured)

    try:
        dice = dice_from(seed=dispute.seed) if dispute.dice is None else _DiceSoFar(dispute.dice)
        return Ruled(table, attacker, target, shot(dice), sight)
    except _AnotherDie as wanted:
        return Ruled(table, attacker, target, shot(None), sight, str(wanted))


class _AnotherDie(Exception):
    """Says what the die is for."""


class _DiceSoFar(GivenDice):
    def roll(self, faces: Sequence[Face], purpose: str) -> Face:
        if not self.left_over:
            raise _AnotherDie(purpose)
        return super().roll(faces, purpose)
