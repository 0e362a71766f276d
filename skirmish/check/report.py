"""A check in words, as JSON and as JUnit XML."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from skirmish.check.results import ABSENT, UNUSABLE, KeyPath, Result, Suite, count_results, round_as_expected
from skirmish.errors import Problem
from skirmish.files.io import write_whole
from skirmish.files.yaml_edit import inline
from skirmish.text import terminal
from skirmish.text.figures import listed
from skirmish.text.terminal import format_json_sections, say_problems, serialise_problem

if TYPE_CHECKING:
    from skirmish.text.explanation import Explanation

# A case's result in words, for the terminal and for JUnit. Values are written as they would be in `expect`.

MOST_EXPLAINED = 250  # failures in one run; the rest have their ruling and its evidence, without the sentences


def _format_name(suite: Suite, result: Result) -> str:
    return result.case.name + (f" (on {suite.on})" if suite.on else "")


def _describe_differences(result: Result) -> Iterator[str]:
    for path, expected, actual in result.mismatches:
        verb = "expected to include" if path[-1] in result.answer.matching.must_include else "expected"
        yield f"{_format_key(path)}: {verb} {_format_value(expected)}, got {_format_value(actual, like=expected)}"


class Reasons:
    """Why failures were ruled as they were. Putting that into words takes 20 times as long as the check did."""

    def __init__(self) -> None:
        self._told: dict[Result, list[str]] = {}

    def explain(self, result: Result) -> list[str]:
        """Returns the lines that explain a failure; after `MOST_EXPLAINED` of them, only its ruling in brief."""
        if result not in self._told:
            if len(self._told) >= MOST_EXPLAINED:
                return [f"The ruling is {_describe_ruling(result, *result.answer.evidence)}"]
            keys = {mismatch.path[0] for mismatch in result.mismatches}
            self._told[result] = format_explanation(result.answer.explain(keys))
        return self._told[result]


def format_explanation(told: "Explanation") -> list[str]:
    """Returns the verdict, and then a line for each step."""
    return [told.verdict, *(" ".join([f"{step.title}:", step.finding, *step.details]) for step in told.steps)]


def _describe_ruling(result: Result, *more: str) -> str:
    """Returns the ruling's essentials and any more keys, ready to be pasted in as the case's `expect`."""
    return _format_value({key: result.answer.actual[key] for key in (*result.answer.essentials, *more)})


def _describe_changes(result: Result) -> Iterator[str]:
    if all(change.expected is ABSENT for change in result.changes):
        yield f"now expects {_format_value({change.path[0]: change.actual for change in result.changes})}"
        return
    for path, expected, actual in result.changes:
        now = "removed" if actual is ABSENT else _format_value(actual)
        yield f"{_format_key(path)}: was {_format_value(expected)}, now {now}"


def _format_key(path: KeyPath) -> str:
    """Returns the path as in `rolls[1].hit`. Entries of a list count from 1, as players would."""
    return "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in path)[1:]


def _format_value(value: Any, like: Any = ABSENT) -> str:
    return "nothing" if value is ABSENT else inline(round_as_expected(value, like))


# A check on the terminal. Cases that pass are only counted.

MOST_ALIKE = 3

_COLOURS = {"failed": "red", "unchecked": "yellow", "updated": "cyan", "reversed": "red"}


def report_check(suites: Sequence[Suite], junit: str | None, as_json: bool) -> None:
    """Prints the results and writes the JUnit report. A closed pipe or an unwritable file does not cost the other."""
    reasons = Reasons()
    try:
        if junit is not None:
            reports = [(suite, [_build_test(suite, it, reasons) for it in suite.results]) for suite in suites]
            write_whole(junit, format_junit("skirmish check", reports))
    finally:
        for suite in suites:
            say_mistakes(suite)
            if not as_json:
                _say_results(suite, reasons)
        if as_json:
            print(_serialise_check(suites))
        elif any(suite.results for suite in suites):
            _say_reversals(suites)
            _say_summary(suites)


def say_mistakes(suite: Suite) -> None:
    """Prints the errors and warnings. Warnings take a line each, and of those with one code only the first few."""
    told: Counter[str] = Counter()
    for warning in (problem for problem in suite.problems if problem.level == "warning"):
        told[warning.code] += 1
        if told[warning.code] <= MOST_ALIKE or warning.code == "unknown-key":  # each names a column that is not checked
            terminal.say(str(warning), stderr=True)
    for code, count in told.items():
        if count > MOST_ALIKE and code != "unknown-key":
            terminal.say(f"... and {count - MOST_ALIKE:,} more in {suite.file} [{code}]", stderr=True)
    for error in suite.errors:
        if error.code == UNUSABLE:
            terminal.say(f"error: {error.message}", stderr=True)
        else:
            say_problems([error], stderr=True)


def _say_results(suite: Suite, reasons: Reasons) -> None:
    for result in suite.results:
        if result.changes and not result.reversals:
            _say_case("updated", suite, result, _describe_changes(result))
        elif result.status == "unchecked":
            _say_case("unchecked", suite, result, [_describe_ruling(result)])
        elif result.status == "failed":
            _say_case("failed", suite, result, [*_describe_differences(result), *reasons.explain(result)])


def _say_reversals(suites: Sequence[Suite]) -> None:
    """Prints the verdicts that an update reversed. They come last, so as not to be lost among changed figures."""
    if found := [(suite, result) for suite in suites for result in suite.results if result.reversals]:
        terminal.say()
        say_in_style(f"The update reversed {len(found):,} {'verdicts' if len(found) > 1 else 'verdict'}:", "bold red")
        for suite, result in found:
            _say_case("reversed", suite, result, _describe_changes(result))


def _say_summary(suites: Sequence[Suite]) -> None:
    """Prints the closing line, as in `12 passed, 1 failed and 1 error in 3 files.`"""
    tally, files = count_results(suites), len({suite.file for suite in suites if suite.results or suite.errors})
    if tally["failed"] or tally["unchecked"] or tally["updated"]:
        terminal.say()
    counts = [f"{tally['passed']:,} passed" + (f" ({tally['updated']:,} after updating)" if tally["updated"] else "")]
    nouns = {"failed": "failed", "unchecked": "unchecked", "errors": "errors" if tally["errors"] > 1 else "error"}
    counts += [f"{tally[key]:,} {noun}" for key, noun in nouns.items() if tally[key]]
    style = "bold red" if tally["failed"] or tally["errors"] else "bold green"
    say_in_style(listed(counts) + (f" in {files:,} files." if files > 1 else "."), style)


def _say_case(label: str, suite: Suite, result: Result, details: Iterable[str]) -> None:
    file, line, _ = result.case.where
    say_in_style(f"{file}:{line}: {label}: {_format_name(suite, result)}", _COLOURS[label])
    for detail in details:
        terminal.say(f"    {detail}")


def say_in_style(line: str, style: str) -> None:
    """Prints the line, in this style if it goes to a terminal."""
    if sys.stdout.isatty():  # rich is slow to import, and only a terminal shows its colours
        terminal.make_console().print(terminal.safe(line), style=style, soft_wrap=True)
    else:
        terminal.say(line)


def _serialise_check(suites: Sequence[Suite]) -> str:
    """Returns the check as JSON, with a line for each error and each case."""
    tally = count_results(suites)
    counts = {status: tally[status] for status in ("passed", "failed", "unchecked")}
    errors = [serialise_problem(error) for suite in suites for error in suite.errors]
    cases = [_serialise_case(suite, result) for suite in suites for result in suite.results]
    return format_json_sections(counts | {"errors": errors, "cases": cases})


def _serialise_case(suite: Suite, result: Result) -> dict[str, object]:
    case, actual = result.case, result.answer.actual
    expect, keys = case.expect or {}, dict.fromkeys(str(mismatch.path[0]) for mismatch in result.mismatches)
    data: dict[str, object] = {"file": case.where.file, "line": case.where.line, "name": case.name}
    data["passed"] = None if case.expect is None else not keys
    data["differences"] = [{"key": key, "expected": expect[key], "actual": actual.get(key)} for key in keys]
    if case.expect is None:
        data["ruling"] = actual
    for key, changes in (("updated", result.changes), ("reversed", result.reversals)):
        if changes:
            data[key] = list(dict.fromkeys(change.path[0] for change in changes))
    if suite.on:
        data["scenario"] = suite.on
    return data


@contextmanager
def show_progress_bar(files: Sequence[str]) -> Iterator[Callable[[str, float], None]]:
    """Shows a bar, on a terminal only, and wipes it at the end. Yields a function of a file and its share done."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda file, done: None
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    before = {file: place for place, file in enumerate(files)}
    columns = (BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=terminal.make_console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=len(files))
        yield lambda file, done: bar.update(task, completed=before.get(file, 0) + done, description=terminal.safe(file))


# JUnit XML, for continuous integration.

# The only characters that XML forbids and a terminal does not.
_NOT_XML = {0xFFFE: "\\ufffe", 0xFFFF: "\\uffff"}


class JUnitTest(NamedTuple):
    """It passed if it has no `outcome`."""

    name: str
    line: int
    outcome: Literal["failure", "error", "skipped"] | None = None
    message: str = ""
    type: str | None = None
    lines: Sequence[str] = ()


def format_junit(name: str, reports: Sequence[tuple[Suite, list[JUnitTest]]]) -> bytes:
    """Returns JUnit XML with each suite's tests, and then one for each of its errors. One with none is left out."""
    reports = [(suite, [*tests, *map(_build_error_test, suite.errors)]) for suite, tests in reports]
    every_test = (test for _, tests in reports for test in tests)
    root = Element("testsuites", _count_outcomes(every_test, sum(suite.seconds for suite, _ in reports)), name=name)
    for suite, tests in reports:
        if tests:
            title = suite.file + (f" on {suite.on}" if suite.on else "")
            element = _add_element(root, "testsuite", name=title, **_count_outcomes(tests, suite.seconds))
            _add_tests(element, suite.file, tests)
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _build_error_test(error: Problem) -> JUnitTest:
    name = f"line {error.line}: {error.code}"
    return JUnitTest(name, error.line, "error", error.message, error.code, terminal.format_problem(error))


def _count_outcomes(tests: Iterable[JUnitTest], seconds: float) -> dict[str, str]:
    found = Counter(test.outcome for test in tests)
    counts = {"failures": found["failure"], "errors": found["error"], "skipped": found["skipped"]}
    return {"tests": str(found.total()), **{key: str(it) for key, it in counts.items()}, "time": f"{seconds:.3f}"}


def _add_tests(element: Element, file: str, tests: Iterable[JUnitTest]) -> None:
    seen: Counter[str] = Counter()
    for test in tests:
        name = test.name
        while name in seen:  # some tools drop all but one of the tests that share a name
            seen[test.name] += 1
            name = f"{test.name} ({seen[test.name]})"
        seen[name] += 1
        case = _add_element(element, "testcase", name=name, classname=file, file=file, line=str(test.line), time="0")
        if test.outcome:
            kind = {"type": test.type} if test.type else {}
            _add_element(case, test.outcome, test.lines, message=test.message, **kind)


def _add_element(parent: Element, tag: str, lines: Sequence[str] = (), /, **attributes: str) -> Element:
    element = SubElement(parent, tag, {key: _escape_for_xml(value) for key, value in attributes.items()})
    element.text = "\n".join(map(_escape_for_xml, lines)) or None
    return element


def _escape_for_xml(text: str) -> str:
    return text if text.isprintable() else terminal.safe(text).translate(_NOT_XML)


def _build_test(suite: Suite, result: Result, reasons: Reasons) -> JUnitTest:
    name, (file, line, _) = _format_name(suite, result), result.case.where
    if result.status == "failed":
        differences = list(_describe_differences(result))
        lines = [f"{file}:{line}", *differences, *reasons.explain(result)]
        return JUnitTest(name, line, "failure", "; ".join(differences), "mismatch", lines)
    if result.status == "unchecked":
        return JUnitTest(name, line, "skipped", f"it expects nothing; the ruling is {_describe_ruling(result)}")
    return JUnitTest(name, line)
