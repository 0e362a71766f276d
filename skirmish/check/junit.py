"""JUnit XML, for continuous integration."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from skirmish.check.report import Reasons, describe_differences, describe_ruling, name_case
from skirmish.check.results import Result, Suite
from skirmish.errors import Problem
from skirmish.text import terminal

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


AnySuite = TypeVar("AnySuite", bound=Suite)


def write_report(
    name: str, suites: Sequence[AnySuite], list_entries: Callable[[AnySuite], Iterable[ReportEntry]]
) -> bytes:
    """Returns JUnit XML with each suite's entries, and then one for each of its errors. One with none is left out."""
    reports = [(suite, [*list_entries(suite), *map(_build_error_entry, suite.errors)]) for suite in suites]
    every_entry = (entry for _, entries in reports for entry in entries)
    root = Element("testsuites", _count_outcomes(every_entry, sum(suite.seconds for suite in suites)), name=name)
    for suite, entries in reports:
        if entries:
            title = suite.file + (f" on {suite.on}" if suite.on else "")
            element = _add_element(root, "testsuite", name=title, **_count_outcomes(entries, suite.seconds))
            _add_tests(element, suite.file, entries)
    indent(root)
    document: bytes = tostring(root, "utf-8", xml_declaration=True)
    return document + b"\n"


def _build_error_entry(error: Problem) -> ReportEntry:
    name = f"line {error.line}: {error.code}"
    return ReportEntry(name, error.line, "error", error.message, error.code, terminal.format_problem(error))


def _count_outcomes(entries: Iterable[ReportEntry], seconds: float) -> dict[str, str]:
    found = Counter(entry.outcome for entry in entries)
    return {
        "tests": str(found.total()),
        "failures": str(found["failure"]),
        "errors": str(found["error"]),
        "skipped": str(found["skipped"]),
        "time": f"{seconds:.3f}",
    }


def _add_tests(element: Element, file: str, entries: Iterable[ReportEntry]) -> None:
    seen: Counter[str] = Counter()
    for entry in entries:
        name = entry.name
        while name in seen:  # some tools drop all but one of the tests that share a name
            seen[entry.name] += 1
            name = f"{entry.name} ({seen[entry.name]})"
        seen[name] += 1
        test = _add_element(element, "testcase", name=name, classname=file, file=file, line=str(entry.line), time="0")
        if entry.outcome:
            kind = {"type": entry.type} if entry.type else {}
            _add_element(test, entry.outcome, entry.lines, message=entry.message, **kind)


def _add_element(parent: Element, tag: str, lines: Sequence[str] = (), /, **attributes: str) -> Element:
    element = SubElement(parent, tag, {key: _escape_for_xml(value) for key, value in attributes.items()})
    element.text = "\n".join(map(_escape_for_xml, lines)) or None
    return element


def _escape_for_xml(text: str) -> str:
    return text if text.isprintable() else terminal.safe(text).translate(_NOT_XML)


def write_check_report(suites: Sequence[Suite], reasons: Reasons) -> bytes:
    """Returns a check as JUnit XML: a suite for each file, and a test for each case or error."""
    return write_report("skirmish check", suites, lambda it: (_build_entry(it, case, reasons) for case in it.results))


def _build_entry(suite: Suite, result: Result, reasons: Reasons) -> ReportEntry:
    name, (file, line, _) = name_case(suite, result), result.case.where
    if result.status == "failed":
        differences = describe_differences(result)
        lines = [f"{file}:{line}", *differences, *reasons.explain(result)]
        return ReportEntry(name, line, "failure", "; ".join(differences), "mismatch", lines)
    if result.status == "unchecked":
        return ReportEntry(name, line, "skipped", f"it expects nothing; the ruling is {describe_ruling(result)}")
    return ReportEntry(name, line)
