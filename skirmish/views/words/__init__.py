"""A ruling in the players' words, as plain data for the terminal, a caption, a log or a page.

The text holds ids just as the file has them, so whatever shows it must escape it.
"""

from skirmish.table.ruling import Ruling
from skirmish.views.words.explanation import Explanation, Rule, Step
from skirmish.views.words.measurement import explain_measurement
from skirmish.views.words.shot import explain_shot

__all__ = ["Explanation", "Rule", "Step", "explain"]


def explain(ruling: Ruling) -> Explanation:
    return explain_shot(ruling) if ruling.shot else explain_measurement(ruling)
