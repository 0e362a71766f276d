"""A case's ruling in words and as a picture. These are the only views of a check that depend on the game."""

from collections.abc import Collection
from dataclasses import dataclass

from skirmish.cases.report.dungeon import TurnAccount
from skirmish.cases.results import Answer
from skirmish.cases.routes import RouteAnswer
from skirmish.cases.table import TableAnswer

# The title of the step that accounts for each key.
_STEPS = {
    **dict.fromkeys(["visible", "line", "woods", "blocked_by", "showing"], "Sight"),
    **dict.fromkeys(["cover", "cover_from"], "Cover"),
    **dict.fromkeys(["targets", "template"], "Template"),
    **{"in_arc": "Arc", "in_range": "Range", "doubtful": "Doubt", "close_calls": "Close call"},
    **dict.fromkeys(["chances", "chances_out", "chances_if_allowed"], "Odds"),
}
_ROUTE_STEPS = {"length": "Route", "route": "Route", "moves": "Move", "crosses": "Crosses"}


def account_of(answer: Answer) -> "TableAccount | RouteAccount | TurnAccount":
    if isinstance(answer, RouteAnswer):
        return RouteAccount(answer)
    if isinstance(answer, TableAnswer):
        return TableAccount(answer)
    from skirmish.cases.dungeon import TurnAnswer

    assert isinstance(answer, TurnAnswer)
    return TurnAccount(answer)


@dataclass(frozen=True)
class TableAccount:
    answer: TableAnswer

    def reasons(self, keys: Collection[object]) -> list[str]:
        """The verdict, and then the steps that bear on these keys."""
        from skirmish.views.words import explain

        told = explain(ruling := self.answer.ruling())
        titles = {title for key, title in _STEPS.items() if key in keys}
        in_the_verdict = () if ruling.shot else ("Sight",)
        steps = (it for it in told.steps if it.title in titles and (it.details or it.title not in in_the_verdict))
        return [told.verdict, *(" ".join([f"{step.title}:", step.finding, *step.details]) for step in steps)]

    def in_brief(self) -> dict[str, object]:
        """The ruling with its evidence, which needs no more geometry."""
        actual = self.answer.actual
        evidence = (key for key in ("woods", "blocked_by", "cover_from") if actual[key])
        return {key: actual[key] for key in (*self.answer.essentials, *evidence)}

    def picture(self) -> str:
        from skirmish.views.pictures import ruling_picture

        return ruling_picture(self.answer.ruling())


@dataclass(frozen=True)
class RouteAccount:
    answer: RouteAnswer

    def reasons(self, keys: Collection[object]) -> list[str]:
        """The verdict, and then the steps that bear on these keys. With no route, the verdict says it all."""
        told = self.answer.answer.explain()
        titles = {title for key, title in _ROUTE_STEPS.items() if key in keys and self.answer.answer.working.way}
        steps = (step for step in told.steps if step.title in titles)
        return [told.verdict, *(" ".join([f"{step.title}:", step.finding, *step.details]) for step in steps)]

    def in_brief(self) -> dict[str, object]:
        return {key: self.answer.actual[key] for key in self.answer.essentials}

    def picture(self) -> str:
        return self.answer.answer.draw()
