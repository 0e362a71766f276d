"""A ruling in the players' words, as plain data for the terminal, a caption, a log or a page.

The text holds ids just as the file has them, so whatever shows it must escape it.
"""

from skirmish.views.words.measurement import measurement_report
from skirmish.views.words.report import Report, Rule, Step
from skirmish.views.words.shot import shot_report

__all__ = ["Report", "Rule", "Step", "measurement_report", "shot_report"]
