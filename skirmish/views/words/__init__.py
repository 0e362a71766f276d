"""A ruling in the players' words, as plain data for the terminal, a caption, a log or a page.

The text holds ids just as the file has them, so whatever shows it must escape it.
"""

from skirmish.table.ruling import Ruling
from skirmish.views.words.explanation import Explanation, Rule, Step
from skirmish.views.words.measurement import explain_measurement
from skirmish.views.words.shot import explain_shot

__all__ = ["Explanation", "Rule", "Step", "explain"]


def explain(ruling: Ruling, *, pending: bool = False) -> Explanation:
    """`pending` tells a shot's effects as what will be so, for players who have yet to apply them."""
    return explain_shot(ruling, pending) if ruling.shot else explain_measurement(ruling)
