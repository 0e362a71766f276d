"""A check as JSON, with a line for each error and each case."""

from collections.abc import Sequence

from skirmish.cases.results import Result, Suite, Tally
from skirmish.views.as_json import sections_text
from skirmish.views.problems import problem_json


def check_json(suites: Sequence[Suite], tally: Tally) -> str:
    errors = [problem_json(error) for suite in suites for error in suite.errors]
    cases = [_case_json(suite, result) for suite in suites for result in suite.results]
    counts = {"passed": tally.passed, "failed": tally.failed, "unchecked": tally.unchecked}
    return sections_text(counts | {"errors": errors, "cases": cases})


def _case_json(suite: Suite, result: Result) -> dict[str, object]:
    case, actual = result.case, result.answer.actual
    expect, keys = case.expect or {}, dict.fromkeys(str(mismatch.path[0]) for mismatch in result.mismatches)
    data: dict[str, object] = {
        "file": case.where.file,
        "line": case.where.line,
        "name": case.name,
        "passed": None if case.expect is None else not keys,
        "differences": [{"key": key, "expected": expect[key], "actual": actual.get(key)} for key in keys],
    }
    if case.expect is None:
        data["ruling"] = actual
    if result.changes:
        data["updated"] = list(dict.fromkeys(change.path[0] for change in result.changes))
    if result.reversals:
        data["reversed"] = list(dict.fromkeys(change.path[0] for change in result.reversals))
    if suite.on:
        data["scenario"] = suite.on
    return data
