"""Mistakes in a file as the players read them: the message, the line, and a caret under what is wrong."""

import unicodedata
from collections.abc import Iterable, Sequence

from skirmish.problems import Problem
from skirmish.views import terminal

_JSON_KEYS = ("file", "line", "column", "level", "code", "message")


def problem_lines(problem: Problem) -> list[str]:
    """Safe for any terminal."""
    lines = [terminal.safe(str(problem))]
    if problem.source.strip():
        start, end = problem.caret
        gutter = f"{problem.line:>5} | "
        before, wrong = _width(_shown(problem.source[:start])), _width(_shown(problem.source[start:end]))
        lines += [gutter + _shown(problem.source), "| ".rjust(len(gutter)) + " " * before + "^" * max(wrong, 1)]
    return lines


def say_problems(problems: Iterable[Problem], *, stderr: bool = False) -> None:
    for problem in problems:
        for line in problem_lines(problem):
            terminal.say(line, stderr=stderr)


def summary(problems: Sequence[Problem], files: int) -> str:
    """As in `2 errors and 1 warning in 3 files.`"""
    errors = sum(problem.level == "error" for problem in problems)
    counts = [(errors, "error"), (len(problems) - errors, "warning"), (files, "file")]
    *found, where = (f"{count:,} {what}{'s' if count > 1 else ''}" for count, what in counts if count)
    return f"{' and '.join(found) or 'No mistakes'} in {where}."


def problem_json(problem: Problem) -> dict[str, object]:
    return {key: getattr(problem, key) for key in _JSON_KEYS}


def _shown(text: str) -> str:
    return terminal.safe(text.replace("\t", "    "))


def _width(text: str) -> int:
    """In a terminal's columns, of which an accent takes none and a Chinese character two."""
    marks = ("Mn", "Me", "Cf")
    return sum(1 + (unicodedata.east_asian_width(it) in "WF") for it in text if unicodedata.category(it) not in marks)
