"""The rulings of a board of spaces in the players' words."""

from skirmish.views.words.dungeon.changes import change_steps
from skirmish.views.words.dungeon.measurement import explain_measurement
from skirmish.views.words.dungeon.turn import each_rule_once, explain_turn, explain_turns, heroes_step, turn_in_brief

__all__ = [
    "change_steps",
    "each_rule_once",
    "explain_measurement",
    "explain_turn",
    "explain_turns",
    "heroes_step",
    "turn_in_brief",
]
