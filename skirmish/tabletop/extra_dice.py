"""Who may buy no extra dice, and why: attacks from the rear, fights, cover and statuses."""

import math
from collections.abc import Mapping, Sequence

from skirmish.tabletop.line_of_sight import FIRST, Lineup, is_from_the_rear
from skirmish.tabletop.model import Attack, Cover, Model, Spot, is_foe
from skirmish.tabletop.position import Table, Target, measure_gap_in_space

_HAMPERING = frozenset({"distracted", "immobilised", "knocked_down", "on_fire", "stunned"})  # a target


def list_touching(table: Table, model: Model, parties: Sequence[Model]) -> list[Model]:
    """Returns the other models that it touches. Any of the `parties` may be a moved copy of a model."""
    contact, others = table.conventions.widest_contact, {**table.models, **{it.id: it for it in parties}}
    reach = model.footprint.reach + contact
    near = (it for it in others.values() if math.dist(it.at, model.at) <= reach + it.footprint.reach)
    return [
        it for it in near if it.id != model.id and not it.out_of_action and measure_gap_in_space(model, it) <= contact
    ]


def find_engaged(table: Table, parties: Sequence[Model]) -> dict[str, list[str]]:
    """Returns the foes that each of these touches, for those that touch any."""
    found = {it.id: sorted(foe.id for foe in list_touching(table, it, parties) if is_foe(it, foe)) for it in parties}
    return {name: foes for name, foes in found.items() if foes}


def find_risks(table: Table, attacker: Model, attack: Attack, targets: Sequence[Model]) -> dict[str, list[str]]:
    """Returns the attacker's friends that each target touches, where that makes a shot risky."""
    if attack.type != "ranged":
        return {}
    touching = {it.id: list_touching(table, it, [attacker, *targets]) for it in targets if it.id != attacker.id}
    found = {
        name: sorted(it.id for it in each if it.id != attacker.id and not is_foe(attacker, it))
        for name, each in touching.items()
    }
    return {name: friends for name, friends in found.items() if friends}


def find_disadvantages(
    table: Table,
    attacker: Model,
    targets: Sequence[tuple[Model, Cover]],
    rear: Mapping[str | Spot, bool],
    is_risky: bool,
) -> dict[str, list[str]]:
    """Returns the reasons of the attacker and of each target that has any. `rear` has what is known of that already."""
    found = {attacker.id: {"on_fire"}.intersection(attacker.statuses) | ({"risky_shot"} if is_risky else set())}
    for model, cover in targets:
        if (is_behind := rear.get(model.id)) is None and model.facing is not None:
            is_behind = is_from_the_rear(Lineup(table, [attacker], [Target.of(model)]), FIRST, FIRST)[0]
        reasons = (reason for reason, holds in (("cover", cover != "none"), ("rear", is_behind)) if holds)
        found.setdefault(model.id, set()).update(reasons, _HAMPERING.intersection(model.statuses))
    return {name: sorted(reasons) for name, reasons in found.items() if reasons}
