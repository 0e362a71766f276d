"""A check in words, as JSON and in pictures."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skirmish.check.results import ABSENT, UNUSABLE, KeyPath, Mismatch, Result, Suite, Tally, round_as_expected
from skirmish.files.yaml_edit import inline
from skirmish.text import terminal
from skirmish.text.figures import listed
from skirmish.text.terminal import format_json_sections, say_problems, serialise_problem

if TYPE_CHECKING:
    from skirmish.text.explanation import Explanation

# A case's result in words, for the terminal and for JUnit. Values are written as they would be in `expect`.

MOST_EXPLAINED = 250  # failures in one run; the rest have their ruling and its evidence, without the sentences


def name_case(suite: Suite, result: Result) -> str:
    return result.case.name + (f" (on {suite.on})" if suite.on else "")


def describe_differences(result: Result) -> list[str]:
    must_include = result.answer.matching.must_include
    return [
        f"{_format_key(path)}: expected {'to include ' if path[-1] in must_include else ''}{_format_value(expected)}, "
        f"got {_format_value(actual, like=expected)}"
        for path, expected, actual in result.mismatches
    ]


class Reasons:
    """Why failures were ruled as they were. Putting that into words takes 20 times as long as the check did."""

    def __init__(self) -> None:
        self._told: dict[Result, list[str]] = {}

    def explain(self, result: Result) -> list[str]:
        """Returns the lines that explain a failure; after `MOST_EXPLAINED` of them, only its ruling in brief."""
        if result not in self._told:
            if len(self._told) >= MOST_EXPLAINED:
                return [f"The ruling is {describe_ruling(result, *result.answer.evidence)}"]
            keys = {mismatch.path[0] for mismatch in result.mismatches}
            self._told[result] = format_explanation(result.answer.explain(keys))
        return self._told[result]


def format_explanation(told: "Explanation") -> list[str]:
    """Returns the verdict, and then a line for each step."""
    return [told.verdict, *(" ".join([f"{step.title}:", step.finding, *step.details]) for step in told.steps)]


def describe_ruling(result: Result, *more: str) -> str:
    """Returns the ruling's essentials and any more keys, ready to be pasted in as the case's `expect`."""
    return _format_value({key: result.answer.actual[key] for key in (*result.answer.essentials, *more)})


def _describe_changes(result: Result) -> list[str]:
    if all(change.expected is ABSENT for change in result.changes):
        return [f"now expects {_format_value({change.path[0]: change.actual for change in result.changes})}"]
    return list(map(_describe_change, result.changes))


def _summarise_check(tally: Tally, files: int) -> str:
    """Returns the closing line, as in `12 passed, 1 failed and 1 error in 3 files.`"""
    counts = [f"{tally.passed:,} passed" + (f" ({tally.updated:,} after updating)" if tally.updated else "")]
    others = {
        "failed": tally.failed,
        "unchecked": tally.unchecked,
        "errors" if tally.errors > 1 else "error": tally.errors,
    }
    counts += [f"{count:,} {what}" for what, count in others.items() if count]
    return listed(counts) + (f" in {files:,} files." if files > 1 else ".")


def _describe_change(change: Mismatch) -> str:
    now = "removed" if change.actual is ABSENT else _format_value(change.actual)
    return f"{_format_key(change.path)}: was {_format_value(change.expected)}, now {now}"


def _format_key(path: KeyPath) -> str:
    """Returns the path as in `rolls[1].hit`. Entries of a list count from 1, as players would."""
    return "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in path)[1:]


def _format_value(value: Any, like: Any = ABSENT) -> str:
    return "nothing" if value is ABSENT else inline(round_as_expected(value, like))


# A check on the terminal. Cases that pass are only counted.

MOST_ALIKE = 3

_COLOURS = {"failed": "red", "unchecked": "yellow", "updated": "cyan", "reversed": "red"}
_INDENT = "    "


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


def say_results(suite: Suite, reasons: Reasons) -> None:
    for result in suite.results:
        label = "updated" if result.changes else result.status
        if label != "passed" and not result.reversals:
            _say_case(label, suite, result, _list_details(result, reasons))


def say_reversals(suites: Sequence[Suite]) -> None:
    """Prints the verdicts that an update reversed. They come last, so as not to be lost among changed figures."""
    if found := [(suite, result) for suite in suites for result in suite.results if result.reversals]:
        terminal.say()
        say_in_style(f"The update reversed {len(found):,} {'verdicts' if len(found) > 1 else 'verdict'}:", "bold red")
        for suite, result in found:
            _say_case("reversed", suite, result, _describe_changes(result))


def _say_case(label: str, suite: Suite, result: Result, details: Iterable[str]) -> None:
    file, line, _ = result.case.where
    say_in_style(f"{file}:{line}: {label}: {name_case(suite, result)}", _COLOURS[label])
    for detail in details:
        terminal.say(_INDENT + detail)


def say_summary(suites: Sequence[Suite], tally: Tally) -> None:
    if tally.failed or tally.unchecked or tally.updated:
        terminal.say()
    files = len({suite.file for suite in suites if suite.results or suite.errors})
    say_in_style(_summarise_check(tally, files), "bold red" if tally.failed or tally.errors else "bold green")


def _list_details(result: Result, reasons: Reasons) -> Iterator[str]:
    if result.changes:
        yield from _describe_changes(result)
    elif result.status == "unchecked":
        yield describe_ruling(result)
    else:
        yield from describe_differences(result)
        yield from reasons.explain(result)


def say_in_style(line: str, style: str) -> None:
    """Prints the line, in this style if it goes to a terminal."""
    if sys.stdout.isatty():  # rich is slow to import, and only a terminal shows its colours
        terminal.make_console().print(terminal.safe(line), style=style, soft_wrap=True)
    else:
        terminal.say(line)


# A check as JSON, with a line for each error and each case.


def serialise_check(suites: Sequence[Suite], tally: Tally) -> str:
    errors = [serialise_problem(error) for suite in suites for error in suite.errors]
    cases = [_serialise_case(suite, result) for suite in suites for result in suite.results]
    counts = {"passed": tally.passed, "failed": tally.failed, "unchecked": tally.unchecked}
    return format_json_sections(counts | {"errors": errors, "cases": cases})


def _serialise_case(suite: Suite, result: Result) -> dict[str, object]:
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


# Pictures of the failures, and a bar to watch meanwhile.

_ROOM = 50  # characters for all the parts; at 4 bytes each they still fit in a file's name


class PictureNames:
    """Names for the pictures in a folder, which are safe on any system. It gives no name twice."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def new(self, *parts: str | int) -> str:
        longest = _ROOM // sum(isinstance(part, str) for part in parts)
        name = stem = "-".join(filter(None, (_make_slug(str(part), longest) for part in parts))) or "table"
        copy = 1
        while name in self._taken:
            copy += 1
            name = f"{stem}-{copy}"
        self._taken.add(name)
        return f"{name}.svg"


def _make_slug(text: str, longest: int) -> str:
    """Returns the text's words with hyphens between, in lower case, as some systems ignore case in names."""
    words = "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))
    return words if len(words) <= longest else words[: longest + 1].rsplit("-", 1)[0]


def draw_failures(suites: Sequence[Suite]) -> Iterator[tuple[str, str]]:
    """Yields a name and an SVG for each case that failed. The name is made of the case's file, line and name."""
    names = PictureNames()
    for suite in suites:
        for result in suite.results:
            if result.status == "failed":
                name = names.new(Path(suite.file).stem, result.case.where.line, result.case.name)
                yield name, result.answer.draw()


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
