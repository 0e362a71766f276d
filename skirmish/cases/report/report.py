"""JUnit XML, for continuous integration, whatever was checked."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from skirmish.problems import Problem
from skirmish.views import terminal
from skirmish.views.problems import problem_lines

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
        return cls(name, error.line, "error", error.message, error.code, problem_lines(error))


@dataclass(frozen=True)
class ReportSuite:
    name: str
    file: str
    entries: Sequence[ReportEntry]
    seconds: float


def report_xml(name: str, suites: Sequence[ReportSuite]) -> bytes:
    """A suite with no entries is left out."""
    root = Element("testsuites", _counts(suites), name=name)
    for suite in suites:
        if suite.entries:
            _add_tests(_add(root, "testsuite", name=suite.name, **_counts([suite])), suite)
    indent(root)
    document: bytes = tostring(root, "utf-8", xml_declaration=True)
    return document + b"\n"


def _counts(suites: Sequence[ReportSuite]) -> dict[str, str]:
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
        test = _add(
            element, "testcase", name=name, classname=suite.file, file=suite.file, line=str(entry.line), time="0"
        )
        if entry.outcome:
            _add(
                test, entry.outcome, entry.lines, message=entry.message, **({"type": entry.type} if entry.type else {})
            )


def _add(parent: Element, tag: str, lines: Sequence[str] = (), /, **attributes: str) -> Element:
    element = SubElement(parent, tag, {key: _safe(value) for key, value in attributes.items()})
    element.text = "\n".join(map(_safe, lines)) or None
    return element


def _safe(text: str) -> str:
    return text if text.isprintable() else terminal.safe(text).translate(_NOT_XML)
