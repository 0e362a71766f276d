"""A hostile's turn in the players' words."""

from skirmish.views.words.dungeon.turn import heroes_step, turn_report, turn_reports

__all__ = ["heroes_step", "turn_report", "turn_reports"]
