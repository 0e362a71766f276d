"""The hostiles' turns as JSON."""

import json

from skirmish.dungeon.plain import heroes_json, turn_json
from skirmish.dungeon.rulings import HostileTurns
from skirmish.views.as_json import json_text


def turns_text(result: HostileTurns) -> str:
    """A line for each turn and for each hero."""
    turns, heroes = json_text(list(map(turn_json, result.turns))), json_text(heroes_json(result))
    body = f'\n"turns": {turns},\n"heroes": {heroes},\n"seed": {json.dumps(result.seed)}'
    return "{" + body.replace("\n", "\n  ") + "\n}"
