"""A hostile's turn in the players' words."""

from skirmish.views.words.dungeon.turn import each_rule_once, explain_turn, explain_turns, heroes_step

__all__ = ["each_rule_once", "explain_turn", "explain_turns", "heroes_step"]
