"""A case's result in words, for the terminal and for JUnit. Values are written as they would be in `expect`."""

from typing import Any

from skirmish.cases.matching import ABSENT, Mismatch, Path, rounded
from skirmish.cases.report.accounts import account_of
from skirmish.cases.results import Result, Suite, Tally
from skirmish.document.notation import inline

MOST_EXPLAINED = 250  # failures in one run; the rest have their ruling and its evidence, without the sentences


def title(suite: Suite, result: Result) -> str:
    return result.case.name + (f" (on {suite.on})" if suite.on else "")


def differences(result: Result) -> list[str]:
    must_include = result.answer.matching.must_include
    return [
        f"{_key(path)}: expected {'to include ' if path[-1] in must_include else ''}{_value(expected)}, "
        f"got {_value(actual, like=expected)}"
        for path, expected, actual in result.mismatches
    ]


class Reasons:
    """Why failures were ruled as they were. Putting that into words takes 20 times as long as the check did."""

    def __init__(self) -> None:
        self._told: dict[Result, list[str]] = {}

    def of(self, result: Result) -> list[str]:
        if result not in self._told:
            account = account_of(result.answer)
            if len(self._told) >= MOST_EXPLAINED:
                return [f"The ruling is {_value(account.in_brief())}"]
            self._told[result] = account.reasons({mismatch.path[0] for mismatch in result.mismatches})
        return self._told[result]


def ruling(result: Result) -> str:
    """Ready to be pasted in as the case's `expect`."""
    return _value({key: result.answer.actual[key] for key in result.answer.essentials})


def changes(result: Result) -> list[str]:
    if all(change.expected is ABSENT for change in result.changes):
        return [f"now expects {_value({change.path[0]: change.actual for change in result.changes})}"]
    return list(map(_change, result.changes))


def summary(tally: Tally, files: int) -> str:
    """As in `12 passed, 1 failed and 1 error in 3 files.`"""
    counts = [f"{tally.passed:,} passed" + (f" ({tally.updated:,} after updating)" if tally.updated else "")]
    others = {
        "failed": tally.failed,
        "unchecked": tally.unchecked,
        "errors" if tally.errors > 1 else "error": tally.errors,
    }
    *first, last = counts + [f"{count:,} {what}" for what, count in others.items() if count]
    return f"{', '.join(first)}{' and ' if first else ''}{last}{f' in {files:,} files' if files > 1 else ''}."


def _change(change: Mismatch) -> str:
    now = "removed" if change.actual is ABSENT else _value(change.actual)
    return f"{_key(change.path)}: was {_value(change.expected)}, now {now}"


def _key(path: Path) -> str:
    """Entries of a list count from 1, as players would."""
    return "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in path)[1:]


def _value(value: Any, like: Any = ABSENT) -> str:
    return "nothing" if value is ABSENT else inline(rounded(value, like))
