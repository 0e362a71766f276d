"""A hostile's turn in the players' words."""

from skirmish.views.words.dungeon.turn import each_rule_once, heroes_step, turn_report, turn_reports

__all__ = ["each_rule_once", "heroes_step", "turn_report", "turn_reports"]
