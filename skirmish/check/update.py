"""Making the cases expect what the rulings are, with the rest of the file left as it is."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from skirmish.check.results import ABSENT, Mismatch, Result, Suite, round_as_expected
from skirmish.errors import Problem, SkirmishError
from skirmish.files.io import Source, decode, read_bytes, write_whole
from skirmish.files.yaml_edit import Edit, Remove, Set, splice
from skirmish.loading.read import AnyScenario, LoadedFile, read_text

Changes = list[Mismatch]


def update_file(suite: Suite, loaded: LoadedFile) -> None:
    changes = [list_changes(result, result.answer.essentials) for result in suite.results]

    def rewrite() -> tuple[bytes, Sequence[AnyScenario]]:
        edits = (edit for pair in zip(suite.results, changes, strict=True) for edit in _plan_edits(*pair))
        data = loaded.source.encode(splice(loaded.source.text, edits))
        return data, read_text(data, suite.file).scenarios

    save_update(suite, loaded.source, loaded.errors, changes, rewrite)


def list_changes(result: Result, essentials: Iterable[str]) -> Changes:
    """Returns what is to be written, as each mismatch's `actual`. A case with no `expect` is given the essentials."""
    if result.case.expect is None:
        return [Mismatch((key,), ABSENT, round_as_expected(result.answer.actual[key])) for key in essentials]
    return [it._replace(actual=round_as_expected(it.actual, like=it.expected)) for it in result.mismatches]


def _plan_edits(result: Result, changes: Changes) -> list[Edit]:
    expect, document = ("cases", result.case.index, "expect"), result.document
    if result.case.expect is None:
        return [Set(expect, {change.path[0]: change.actual for change in changes}, document)]
    return [
        Remove((*expect, *path), document) if actual is ABSENT else Set((*expect, *path), actual, document)
        for path, _, actual in changes
    ]


def save_update(
    suite: Suite,
    source: Source,
    errors: Sequence[Problem],
    changes: Sequence[Changes],
    rewrite: Callable[[], tuple[bytes, Sequence[AnyScenario]]],
) -> None:
    """Writes the file that `rewrite` gives, if every case passes in what that reads back as; or else refuses."""
    if not any(changes):
        return
    try:
        if errors:
            raise SkirmishError(f"{suite.file} is not updated, as it has errors; mend those first")
        data, scenarios = rewrite()
        results = _read_back(suite, changes, scenarios)
        if decode(suite.file, read_bytes(suite.file)).text != source.text:
            raise SkirmishError(f"{suite.file} is not updated, as it changed while it was being checked; try again")
        write_whole(suite.file, data)
    except SkirmishError as error:
        suite.refuse(error)
    else:
        suite.results = results


def _read_back(suite: Suite, changes: Sequence[Changes], scenarios: Sequence[AnyScenario]) -> list[Result]:
    """Returns the results with their rewritten cases. Raises SkirmishError if one is not as it was meant to be."""
    cases = {(scenario.document, case.index): case for scenario in scenarios for case in scenario.cases}
    results = []
    for result, changed in zip(suite.results, changes, strict=True):
        case, answer = cases.get((result.document, result.case.index)), result.answer
        if (
            case is None
            or answer.matching.find_mismatches(case.expect or {}, answer.actual)
            or (case.expect == result.case.expect) == bool(changed)
        ):
            why = f"the case on line {result.case.where.line} cannot be rewritten faithfully; correct that one by hand"
            raise SkirmishError(f"{suite.file} is not updated, as {why}")
        results.append(replace(result, case=case, mismatches=(), changes=changed))
    return results
