"""A check as JUnit XML, for continuous integration: a suite for each file, and a test for each case or error."""

from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from skirmish.cases.results import Result, Suite, Tally
from skirmish.views import terminal
from skirmish.views.check import words
from skirmish.views.problems import problem_lines

# The only characters that XML forbids and a terminal does not.
_NOT_XML = {0xFFFE: "\\ufffe", 0xFFFF: "\\uffff"}


def junit_xml(suites: Sequence[Suite], reasons: words.Reasons) -> bytes:
    root = Element("testsuites", _counts(suites), name="skirmish check")
    for suite in suites:
        if suite.results or suite.errors:
            element = _add(
                root, "testsuite", name=suite.file + (f" on {suite.on}" if suite.on else ""), **_counts([suite])
            )
            _add_tests(element, suite, reasons)
    indent(root)
    document: bytes = tostring(root, "utf-8", xml_declaration=True)
    return document + b"\n"


def _counts(suites: Sequence[Suite]) -> dict[str, str]:
    passed, failed, unchecked, errors, _ = Tally.of(suites)
    counts = {"tests": passed + failed + unchecked + errors, "failures": failed, "errors": errors, "skipped": unchecked}
    return {key: str(count) for key, count in counts.items()} | {"time": f"{sum(it.seconds for it in suites):.3f}"}


def _add_tests(element: Element, suite: Suite, reasons: words.Reasons) -> None:
    seen: Counter[str] = Counter()

    def add_test(name: str, line: int) -> Element:
        """Some tools drop all but one of the tests that share a name."""
        unique = name
        while unique in seen:
            seen[name] += 1
            unique = f"{name} ({seen[name]})"
        seen[unique] += 1
        return _add(element, "testcase", name=unique, classname=suite.file, file=suite.file, line=str(line), time="0")

    for result in suite.results:
        _add_outcome(add_test(words.title(suite, result), result.case.where.line), result, reasons)
    for error in suite.errors:
        test = add_test(f"line {error.line}: {error.code}", error.line)
        _add(test, "error", problem_lines(error), message=error.message, type=error.code)


def _add_outcome(test: Element, result: Result, reasons: words.Reasons) -> None:
    if result.status == "failed":
        differences, (file, line, _) = words.differences(result), result.case.where
        lines = [f"{file}:{line}", *differences, *reasons.of(result)]
        _add(test, "failure", lines, message="; ".join(differences), type="mismatch")
    elif result.status == "unchecked":
        _add(test, "skipped", (), message=f"it expects nothing; the ruling is {words.ruling(result)}")


def _add(parent: Element, tag: str, lines: Sequence[str] = (), /, **attributes: str) -> Element:
    element = SubElement(parent, tag, {key: _safe(value) for key, value in attributes.items()})
    element.text = "\n".join(map(_safe, lines)) or None
    return element


def _safe(text: str) -> str:
    return text if text.isprintable() else terminal.safe(text).translate(_NOT_XML)
