"""The hostiles' turns as JSON. Chances are exact, and so are text."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from fractions import Fraction

from skirmish.dungeon.rulings import Attack, HostileTurns, Turn
from skirmish.views.as_json import json_text


def turns_text(result: HostileTurns) -> str:
    """A line for each turn and for each hero."""
    turns, heroes = json_text(list(map(turn_json, result.turns))), json_text(heroes_json(result))
    body = f'\n"turns": {turns},\n"heroes": {heroes},\n"seed": {json.dumps(result.seed)}'
    return "{" + body.replace("\n", "\n  ") + "\n}"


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
