"""A check as a JUnit report: a suite for each file, and a test for each case or error."""

from collections.abc import Sequence

from skirmish.cases.report import words
from skirmish.cases.report.report import ReportEntry, ReportSuite, report_xml
from skirmish.cases.results import Result, Suite


def junit_xml(suites: Sequence[Suite], reasons: words.Reasons) -> bytes:
    return report_xml("skirmish check", [_suite(suite, reasons) for suite in suites])


def _suite(suite: Suite, reasons: words.Reasons) -> ReportSuite:
    entries = [*(_entry(suite, it, reasons) for it in suite.results), *map(ReportEntry.of_error, suite.errors)]
    return ReportSuite(suite.file + (f" on {suite.on}" if suite.on else ""), suite.file, entries, suite.seconds)


def _entry(suite: Suite, result: Result, reasons: words.Reasons) -> ReportEntry:
    name, (file, line, _) = words.title(suite, result), result.case.where
    if result.status == "failed":
        differences = words.differences(result)
        lines = [f"{file}:{line}", *differences, *reasons.of(result)]
        return ReportEntry(name, line, "failure", "; ".join(differences), "mismatch", lines)
    if result.status == "unchecked":
        return ReportEntry(name, line, "skipped", f"it expects nothing; the ruling is {words.ruling(result)}")
    return ReportEntry(name, line)
