"""A ruling's caption, in the same words as its text."""

from skirmish.views.pictures.table.evidence import Evidence
from skirmish.views.words import Step, measurement_report, shot_report
from skirmish.views.words.figures import inches
from skirmish.views.words.measurement import MeasurementWords

# The steps that the drawing bears out. Dice have no place in it beyond the verdict.
_DRAWN = ("Note", "Attacker", "Attack", "Arc", "Sight", "Doubt", "Range", "Cover", "Close call", "Template")


def caption(evidence: Evidence) -> tuple[str, list[Step]]:
    """The verdict, and those of its steps that say something about the drawing."""
    about = (evidence.table, evidence.attacker, evidence.target)
    if evidence.shot:
        report = shot_report(*about, evidence.shot, evidence.explanation)
    else:
        report = measurement_report(*about, evidence.ruling, evidence.explanation)
    return report.verdict, [step for step in report.steps if step.title in _DRAWN and _is_news(step)]


def _is_news(step: Step) -> bool:
    return step.tone == "no" or step.title not in ("Attack", "Arc")


def tape_reading(evidence: Evidence) -> str:
    """The distance, rounded so as not to mislead about the range."""
    if evidence.attack and evidence.attack.range:
        return inches(evidence.ruling.distance, evidence.attack.range)
    about = (evidence.table, evidence.attacker, evidence.target)
    return MeasurementWords(*about, evidence.ruling, evidence.explanation).how_far()
