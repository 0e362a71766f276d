"""A check on the terminal. Cases that pass are only counted."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from skirmish.cases.report import words
from skirmish.cases.results import UNUSABLE, Result, Suite, Tally
from skirmish.views import terminal
from skirmish.views.problems import say_problems

MOST_ALIKE = 3

_COLOURS = {"failed": "red", "unchecked": "yellow", "updated": "cyan", "reversed": "red"}
_INDENT = "    "


def say_mistakes(suite: Suite) -> None:
    """Warnings take a line each, and of those with one code only the first few are told."""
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


def say_results(suite: Suite, reasons: words.Reasons) -> None:
    for result in suite.results:
        label = "updated" if result.changes else result.status
        if label != "passed" and not result.reversals:
            _say_case(label, suite, result, _details(result, reasons))


def say_reversals(suites: Sequence[Suite]) -> None:
    """They come last, where they cannot be lost among the changed figures."""
    if found := [(suite, result) for suite in suites for result in suite.results if result.reversals]:
        terminal.say()
        say_in(f"The update reversed {len(found):,} {'verdicts' if len(found) > 1 else 'verdict'}:", "bold red")
        for suite, result in found:
            _say_case("reversed", suite, result, words.changes(result))


def _say_case(label: str, suite: Suite, result: Result, details: Iterable[str]) -> None:
    file, line, _ = result.case.where
    say_in(f"{file}:{line}: {label}: {words.title(suite, result)}", _COLOURS[label])
    for detail in details:
        terminal.say(_INDENT + detail)


def say_summary(suites: Sequence[Suite], tally: Tally) -> None:
    if tally.failed or tally.unchecked or tally.updated:
        terminal.say()
    files = len({suite.file for suite in suites if suite.results or suite.errors})
    say_in(words.summary(tally, files), "bold red" if tally.failed or tally.errors else "bold green")


def _details(result: Result, reasons: words.Reasons) -> Iterator[str]:
    if result.changes:
        yield from words.changes(result)
    elif result.status == "unchecked":
        yield words.ruling(result)
    else:
        yield from words.differences(result)
        yield from reasons.of(result)


def say_in(line: str, style: str) -> None:
    if sys.stdout.isatty():  # rich is slow to import, and only a terminal shows its colours
        terminal.console().print(terminal.safe(line), style=style, soft_wrap=True)
    else:
        terminal.say(line)
