"""Which game rules on a scenario's cases. Nothing else about checking a file depends on the game."""

from collections.abc import Iterator

from skirmish.cases import table
from skirmish.cases.results import Answer, AnyCase
from skirmish.loading import LoadedDungeon
from skirmish.loading.either_game import AnyScenario
from skirmish.problems import SkirmishError


def rule_on(scenario: AnyScenario) -> Iterator[tuple[AnyCase, Answer | SkirmishError]]:
    """Each case, in any order, with its ruling or the reason that it can have none."""
    if isinstance(scenario, LoadedDungeon):
        from skirmish.cases import dungeon

        return dungeon.rule_on(scenario.position, scenario.cases)
    return table.rule_on(scenario.table, scenario.cases)


def failing(scenario: AnyScenario) -> list[str]:
    """The names of the cases whose rulings are not what they expect, in the file's order."""
    return [
        case.name
        for case, answer in sorted(rule_on(scenario), key=lambda ruled: ruled[0].index)
        if isinstance(answer, SkirmishError) or answer.matching.mismatches(case.expect or {}, answer.actual)
    ]
