"""Answering the cases that ask for a route."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from skirmish.cases.matching import Matching
from skirmish.loading import Case
from skirmish.questions import Answer, RouteQuestion
from skirmish.table.changes import with_only
from skirmish.table.journey import Journey, Route
from skirmish.table.position import Table
from skirmish.table.walking import GRACE


@dataclass(frozen=True, slots=True)
class RouteAnswer:
    matching: ClassVar[Matching] = Matching(leeway={"length": GRACE})
    caveats: ClassVar[tuple[tuple[str, str], ...]] = ()

    answer: Answer[Journey, Route]
    actual: Mapping[str, Any]

    @property
    def essentials(self) -> list[str]:
        return ["length", "moves", *(["crosses"] if self.actual["crosses"] else [])]


def route_answer(case: Case, table: Table) -> RouteAnswer:
    """`table` has the case's conventions and doors, but not yet its models."""
    table = table.with_models(*case.placed) if case.placed else table
    table = table if case.only is None else with_only(table, case.only)
    answer = RouteQuestion(case.from_, case.to).ask(table)
    return RouteAnswer(answer, answer.to_json())
