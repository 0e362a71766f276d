"""Answering the cases that ask for a route."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from skirmish.cases.matching import Matching
from skirmish.loading import Case
from skirmish.table.changes import with_only
from skirmish.table.journey import Journey, route_json
from skirmish.table.position import Table
from skirmish.table.walking import GRACE


@dataclass(frozen=True, slots=True)
class RouteAnswer:
    matching: ClassVar[Matching] = Matching(leeway={"length": GRACE})
    caveats: ClassVar[tuple[tuple[str, str], ...]] = ()

    journey: Journey
    actual: Mapping[str, Any]

    @property
    def essentials(self) -> list[str]:
        return ["length", "moves", *(["crosses"] if self.actual["crosses"] else [])]


def route_answer(case: Case, table: Table) -> RouteAnswer:
    """`table` has the case's conventions and doors, but not yet its models."""
    table = table.with_models(*case.placed) if case.placed else table
    table = table if case.only is None else with_only(table, case.only)
    journey = Journey(table, table.models[case.from_], case.to)
    return RouteAnswer(journey, route_json(journey.route))
