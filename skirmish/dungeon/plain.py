"""Rulings as plain data, under the keys that the JSON prints and that a case's `expect` names. Chances are text."""

from collections.abc import Mapping
from dataclasses import asdict
from fractions import Fraction

from skirmish.dungeon.measure import SpaceMeasurement
from skirmish.dungeon.rulings import Attack, HostileTurns, Turn


def heroes_json(result: HostileTurns) -> dict[str, object]:
    return {name: asdict(condition) for name, condition in result.heroes.items()}


def turn_json(turn: Turn) -> dict[str, object]:
    return {
        "hostile": turn.hostile,
        "action": turn.action,
        "behaviour_roll": turn.behaviour_roll,
        "ends": turn.ends,
        "targets": turn.targets,
        "route": turn.route,
        "target": turn.target,
        "chances": _chances(turn.chances),
        "chance_out": None if turn.chance_out is None else str(turn.chance_out),
        "attacks": list(map(_attack, turn.attacks)),
        "damage": turn.damage,
    }


def _attack(attack: Attack) -> dict[str, object]:
    return vars(attack) | {"chances": _chances(attack.chances), "chance_out": str(attack.chance_out)}


def _chances(chances: Mapping[int, Fraction]) -> dict[str, str]:
    return {str(damage): str(chance) for damage, chance in chances.items()}


def turns_json(result: HostileTurns) -> dict[str, object]:
    turns = list(map(turn_json, result.turns))
    return {"turns": turns, "heroes": heroes_json(result), "slain": result.slain, "seed": result.seed}


def measurement_json(found: SpaceMeasurement) -> dict[str, object]:
    keys = ("from_", "to", "distance", "adjacent", "visible", "off_table")
    return {key.rstrip("_"): getattr(found, key) for key in keys}
