"""A route in as few words as fit beside a model that is being dragged."""

from skirmish.table.journey import Journey
from skirmish.views.words.directions import climbing
from skirmish.views.words.explanation import Tone
from skirmish.views.words.route import figures


def tape_reading(journey: Journey) -> tuple[str, Tone]:
    if journey.way is None:
        return "no route", "no"
    length, move, over = figures(journey)
    if (journey.route.moves or 0) > 1:
        return f"{length}: {over} too far{climbing(journey.way)}", "no"
    return f"{length} of {move}{climbing(journey.way)}", "yes"
