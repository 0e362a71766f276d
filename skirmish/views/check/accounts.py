"""A case's ruling in words and as a picture. These are the only views of a check that depend on the game."""

from collections.abc import Collection
from functools import cached_property

from skirmish.cases.results import Ruling
from skirmish.cases.table import TableRuling
from skirmish.table.explain import explain
from skirmish.table.rulings import Explanation
from skirmish.table.shots import Shot
from skirmish.views.check.dungeon import TurnAccount

# The title of the step that accounts for each key.
_STEPS = {
    **dict.fromkeys(["visible", "line", "woods", "blocked_by", "showing"], "Sight"),
    **dict.fromkeys(["cover", "cover_from"], "Cover"),
    **dict.fromkeys(["targets", "template"], "Template"),
    **{"in_arc": "Arc", "in_range": "Range", "doubtful": "Doubt", "close_calls": "Close call", "chances": "Odds"},
}


def account_of(ruling: Ruling) -> "TableAccount | TurnAccount":
    if isinstance(ruling, TableRuling):
        return TableAccount(ruling)
    from skirmish.cases.dungeon import TurnRuling

    assert isinstance(ruling, TurnRuling)
    return TurnAccount(ruling)


class TableAccount:
    def __init__(self, ruling: TableRuling) -> None:
        question = ruling.question
        self.dispute = question.position, question.attacker, question.target
        self.ruling, self.found = ruling, ruling.found

    @cached_property
    def explanation(self) -> Explanation:
        return explain(*self.dispute, self.found)

    def reasons(self, keys: Collection[object]) -> list[str]:
        """The verdict, and then the steps that bear on these keys."""
        from skirmish.views.words import measurement_report, shot_report

        if isinstance(self.found, Shot):
            report = shot_report(*self.dispute, self.found, self.explanation)
        else:
            report = measurement_report(*self.dispute, self.found, self.explanation)
        titles = {title for key, title in _STEPS.items() if key in keys}
        in_the_verdict = () if isinstance(self.found, Shot) else ("Sight",)
        steps = (it for it in report.steps if it.title in titles and (it.details or it.title not in in_the_verdict))
        return [report.verdict, *(" ".join([f"{step.title}:", step.finding, *step.details]) for step in steps)]

    def in_brief(self) -> dict[str, object]:
        """The ruling with its evidence, which needs no more geometry."""
        actual = self.ruling.actual
        evidence = (key for key in ("woods", "blocked_by", "cover_from") if actual[key])
        return {key: actual[key] for key in (*self.ruling.essentials, *evidence)}

    def picture(self) -> str:
        from skirmish.views.pictures import ruling_picture

        return ruling_picture(*self.dispute, self.found, self.explanation)
