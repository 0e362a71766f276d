"""A played game as JSON."""

from skirmish.table.plain import verdict_json
from skirmish.table.played import Attacked, Game, Moved, Result
from skirmish.views.as_json import json_text


def action_json(result: Result) -> dict[str, object]:
    if isinstance(result, Attacked):
        return {"model": result.model, "type": result.type} | verdict_json(result)
    return vars(result) | ({"at": list(result.at)} if isinstance(result, Moved) else {})


def game_text(game: Game) -> str:
    """A line for each action and for each model."""
    actions = json_text([action_json(result) for result in game.actions])
    models = json_text({name: vars(condition) for name, condition in game.models.items()})
    return "{" + f'\n"actions": {actions},\n"models": {models}'.replace("\n", "\n  ") + "\n}"
