"""JUnit XML, for continuous integration."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from skirmish.check.report import Reasons, describe_differences, describe_ruling, name_case
from skirmish.check.results import Result, Suite
from skirmish.errors import Problem
from skirmish.text import terminal
from skirmish.text.terminal import format_problem

# The only characters that XML forbids and a terminal does not.
_NOT_XML = {0xFFFE: "\\ufffe", 0xFFFF: "\\uffff"}


@dataclass(frozen=True)
class ReportEntry:
    """One test. It passed if it has no `outcome`."""

    name: str
    line: int
    outcome: Literal["failure", "error", "skipped"] | None = None
    message: str = ""
    type: str | None = None
    lines: Sequence[str] = ()

    @classmethod
    def of_error(cls, error: Problem) -> Self:
        name = f"line {error.line}: {error.code}"
        return cls(name, error.line, "error", error.message, error.code, format_problem(error))


@dataclass(frozen=True)
class ReportSuite:
    name: str
    file: str
    entries: Sequence[ReportEntry]
    seconds: float


def write_report(name: str, suites: Sequence[ReportSuite]) -> bytes:
    """Returns the suites as JUnit XML. One with no entries is left out."""
    root = Element("testsuites", _count_outcomes(suites), name=name)
    for suite in suites:
        if suite.entries:
            _add_tests(_add_element(root, "testsuite", name=suite.name, **_count_outcomes([suite])), suite)
    indent(root)
    document: bytes = tostring(root, "utf-8", xml_declaration=True)
    return document + b"\n"


def _count_outcomes(suites: Sequence[ReportSuite]) -> dict[str, str]:
    found = Counter(entry.outcome for suite in suites for entry in suite.entries)
    counts = {
        "tests": found.total(),
        "failures": found["failure"],
        "errors": found["error"],
        "skipped": found["skipped"],
    }
    return {key: str(count) for key, count in counts.items()} | {"time": f"{sum(it.seconds for it in suites):.3f}"}


def _add_tests(element: Element, suite: ReportSuite) -> None:
    seen: Counter[str] = Counter()
    for entry in suite.entries:
        name = entry.name
        while name in seen:  # some tools drop all but one of the tests that share a name
            seen[entry.name] += 1
            name = f"{entry.name} ({seen[entry.name]})"
        seen[name] += 1
        test = _add_element(
            element, "testcase", name=name, classname=suite.file, file=suite.file, line=str(entry.line), time="0"
        )
        if entry.outcome:
            kind = {"type": entry.type} if entry.type else {}
            _add_element(test, entry.outcome, entry.lines, message=entry.message, **kind)


def _add_element(parent: Element, tag: str, lines: Sequence[str] = (), /, **attributes: str) -> Element:
    element = SubElement(parent, tag, {key: _escape_for_xml(value) for key, value in attributes.items()})
    element.text = "\n".join(map(_escape_for_xml, lines)) or None
    return element


def _escape_for_xml(text: str) -> str:
    return text if text.isprintable() else terminal.safe(text).translate(_NOT_XML)


# A check as a JUnit report: a suite for each file, and a test for each case or error.


def write_check_report(suites: Sequence[Suite], reasons: Reasons) -> bytes:
    return write_report("skirmish check", [_build_suite(suite, reasons) for suite in suites])


def _build_suite(suite: Suite, reasons: Reasons) -> ReportSuite:
    entries = [*(_build_entry(suite, it, reasons) for it in suite.results), *map(ReportEntry.of_error, suite.errors)]
    return ReportSuite(suite.file + (f" on {suite.on}" if suite.on else ""), suite.file, entries, suite.seconds)


def _build_entry(suite: Suite, result: Result, reasons: Reasons) -> ReportEntry:
    name, (file, line, _) = name_case(suite, result), result.case.where
    if result.status == "failed":
        differences = describe_differences(result)
        lines = [f"{file}:{line}", *differences, *reasons.explain(result)]
        return ReportEntry(name, line, "failure", "; ".join(differences), "mismatch", lines)
    if result.status == "unchecked":
        return ReportEntry(name, line, "skipped", f"it expects nothing; the ruling is {describe_ruling(result)}")
    return ReportEntry(name, line)
