"""Checking files: reading them, ruling on their cases, and comparing. No mistake stops what it does not touch."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from skirmish.check import table
from skirmish.check.results import Answer, AnyCase, Result, Suite, compare_case
from skirmish.dungeon.loaded import LoadedDungeon
from skirmish.errors import SkirmishError
from skirmish.files.io import read_bytes
from skirmish.loading.read import AnyScenario, LoadedFile, find_files, read_file
from skirmish.loading.table import LoadedScenario, apply_overrides


def rule_on_cases(scenario: AnyScenario) -> Iterator[tuple[AnyCase, Answer | SkirmishError]]:
    """Yields each case, in any order, with its ruling or why it can have none. Only this depends on the game."""
    if isinstance(scenario, LoadedDungeon):
        from skirmish.check import dungeon  # late, to spare a check of open tables

        return dungeon.rule_on_cases(scenario.position, scenario.cases)
    return table.rule_on_cases(scenario.table, scenario.cases)


def list_failing(scenario: AnyScenario) -> list[str]:
    """Returns the names of the cases whose rulings are not what they expect, in the file's order."""
    ruled = sorted(rule_on_cases(scenario), key=lambda pair: pair[0].index)
    return [case.name for case, answer in ruled if isinstance(answer, SkirmishError) or compare_case(case, answer)]


_SHEETS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


def find_scenarios(paths: Sequence[str]) -> tuple[list[str], list[Suite]]:
    """Returns each file once, and a refusal for each path that leads to no scenario."""
    files, refused = [], []
    for path in paths:
        try:
            if path.lower().endswith(_SHEETS):
                raise SkirmishError(f"{path} is a sheet, so it needs a scenario: skirmish check FILE --cases {path}")
            files += find_files([path])
        except SkirmishError as error:
            refused.append(Suite(path).refuse(error))
    return sorted(find_files(files)), refused


@dataclass(frozen=True)
class Run:
    """One run of `check`, with its overrides as typed. `progress` is told a file, and the share of its cases done."""

    progress: Callable[[str, float], None]
    sight_from: str | None
    tolerance: str | None
    update: bool

    def check(self, files: Sequence[str], sheets: Sequence[str] = ()) -> list[Suite]:
        """Returns a suite for each file and sheet. Any sheets' cases run on each scenario, in place of its own."""
        if not sheets:
            return list(map(self._check_file, files))
        suites = list(map(Suite, files))
        scenarios = [it for loaded in map(self._read_file, suites) if loaded for it in self._prepare_scenarios(loaded)]
        if self.update and len(scenarios) > 1:
            raise SkirmishError("--update can bring a sheet into line with only one scenario; name just one")
        return suites + [suite for sheet in dict.fromkeys(sheets) for suite in self._check_sheet(sheet, scenarios)]

    def _check_file(self, file: str) -> Suite:
        started, suite = time.perf_counter(), Suite(file)
        if loaded := self._read_file(suite):
            self._run_cases(suite, self._prepare_scenarios(loaded))
            if self.update:
                from skirmish.check.update import update_file  # late, as sheets and updates take 10 ms to import

                update_file(suite, loaded)
        return replace(suite, seconds=time.perf_counter() - started)

    def _check_sheet(self, file: str, scenarios: Sequence[AnyScenario]) -> Iterator[Suite]:
        from skirmish.check.spreadsheet import load_cases, parse_sheet
        from skirmish.check.update import update_sheet

        try:
            sheet, problems = parse_sheet(read_bytes(file), file)
        except SkirmishError as error:
            sheet, problems = None, Suite(file).refuse(error).problems
        yield Suite(file, problems=problems)
        if sheet is None:
            return
        for scenario in scenarios:
            started, where = time.perf_counter(), scenario.source.where(scenario.root.start)
            if not isinstance(scenario, LoadedScenario):
                why = "is a board of spaces, and a sheet's cases need an open table; list them under its 'cases'"
                yield Suite(where.file).refuse(f"{where.file} {why}")
                continue
            with_rows = load_cases(sheet, scenario)
            on = f"{where.file}:{where.line}" if len(scenarios) > 1 else None
            suite = Suite(file, problems=list(with_rows.problems), on=on)
            self._run_cases(suite, [with_rows])
            if self.update:
                update_sheet(suite, sheet, scenario)
            yield replace(suite, seconds=time.perf_counter() - started)

    def _read_file(self, suite: Suite) -> LoadedFile | None:
        self.progress(suite.file, 0)
        try:
            loaded = read_file(suite.file)
        except SkirmishError as error:
            suite.refuse(error)
            return None
        suite.problems += loaded.problems
        return loaded

    def _prepare_scenarios(self, loaded: LoadedFile) -> list[AnyScenario]:
        """Returns, with the overrides, those whose only errors are in single cases, which the loader has left out."""
        sound = (scenario for scenario in loaded.scenarios if not scenario.errors_outside("cases"))
        as_asked = partial(apply_overrides, sight_from=self.sight_from, tolerance=self.tolerance)
        return [as_asked(it) if isinstance(it, LoadedScenario) else it for it in sound]

    def _run_cases(self, suite: Suite, scenarios: Sequence[AnyScenario]) -> None:
        total = sum(len(scenario.cases) for scenario in scenarios)
        for scenario in scenarios:
            for case, answer in rule_on_cases(scenario):
                problem = partial(scenario.source.problem, case.node.start, case.node.end)
                if isinstance(answer, SkirmishError):
                    suite.problems.append(problem("error", "cannot-rule", str(answer)))
                else:
                    suite.problems += (problem("warning", *caveat) for caveat in answer.caveats)
                    suite.results.append(Result(case, scenario.document, answer, compare_case(case, answer)))
                self.progress(suite.file, len(suite.results) / total)
        suite.results.sort(key=lambda result: (result.document, result.case.index))
        suite.problems.sort(key=lambda problem: (problem.line, problem.column))
