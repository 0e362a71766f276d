"""Writing to a terminal: lines, mistakes and JSON. Users' text stays text.

Pass anything that came from a file or the command line through `safe`. `say` does that itself.
"""

import codecs
import io
import json
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from skirmish.errors import Problem

if TYPE_CHECKING:
    from rich.console import Console


# Control characters, line separators, the marks that reverse the text after them, and halves of characters.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_IN_ASCII = {"°": " degrees", "×": "x", "–": "-", "—": "-", "…": "...", "“": '"', "”": '"', "‘": "'", "’": "'"}


def safe(text: str) -> str:
    """Returns the text on one line, with anything that a terminal would obey spelt out, as in `\\x1b`."""
    return _UNPRINTABLE.sub(lambda found: _spell_out(found[0]), text)


def say(line: str = "", *, stderr: bool = False) -> None:
    """Prints one plain line."""
    if stderr:
        sys.stdout.flush()  # keeps the order when both go to one place
    print(safe(line), file=sys.stderr if stderr else sys.stdout)


def make_console(*, stderr: bool = False) -> "Console":
    """Returns a rich console that reads no markup or emoji codes. Style it with `rich.text.Text`."""
    from rich.console import Console

    class PlainConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # rich would exit with 1, which means that a check failed

    return PlainConsole(stderr=stderr, markup=False, emoji=False, highlight=False)


def tolerate_any_streams() -> None:
    """Makes the standard streams spell out what their encoding lacks. One that was closed, as by `>&-`, discards."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
    codecs.register_error("skirmish", _replace_unencodable)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="skirmish")


def _replace_unencodable(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)  # these streams are only written to
    lacking = error.object[error.start : error.end]
    return "".join(_IN_ASCII.get(character) or _spell_out(character) for character in lacking), error.end


def _spell_out(character: str) -> str:
    return character.encode("unicode_escape").decode("ascii")


# Mistakes in a file as the players read them: the message, the line, and a caret under what is wrong.

_JSON_KEYS = ("file", "line", "column", "level", "code", "message")


def format_problem(problem: Problem) -> list[str]:
    """Returns the lines that show a mistake, safe for any terminal."""
    lines = [safe(str(problem))]
    if problem.source.strip():
        start, end = problem.caret
        gutter = f"{problem.line:>5} | "
        before = _measure_width(_format_source(problem.source[:start]))
        wrong = _measure_width(_format_source(problem.source[start:end]))
        lines += [gutter + _format_source(problem.source), "| ".rjust(len(gutter)) + " " * before + "^" * max(wrong, 1)]
    return lines


def say_problems(problems: Iterable[Problem], *, stderr: bool = False) -> None:
    for problem in problems:
        for line in format_problem(problem):
            say(line, stderr=stderr)


def summarise_problems(problems: Sequence[Problem], files: int) -> str:
    """Returns the totals, as in `2 errors and 1 warning in 3 files.`"""
    errors = sum(problem.level == "error" for problem in problems)
    counts = [(errors, "error"), (len(problems) - errors, "warning"), (files, "file")]
    *found, where = (f"{count:,} {what}{'s' if count > 1 else ''}" for count, what in counts if count)
    return f"{' and '.join(found) or 'No mistakes'} in {where}."


def serialise_problem(problem: Problem) -> dict[str, object]:
    return {key: getattr(problem, key) for key in _JSON_KEYS}


def _format_source(text: str) -> str:
    return safe(text.replace("\t", "    "))


def _measure_width(text: str) -> int:
    """Returns the width in a terminal's columns, of which an accent takes none and a Chinese character two."""
    spacing = (it for it in text if unicodedata.category(it) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(it) in "WF" else 1 for it in spacing)


# Printing JSON, with lengths unrounded.

# Plain ASCII, so that it survives any terminal and holds no character that one would obey.
_encode = json.JSONEncoder(ensure_ascii=True, allow_nan=False, check_circular=False).encode


def format_json(data: Mapping[str, object] | Sequence[object]) -> str:
    """Returns JSON with a line for each key or item: easy to read and compare, and quick to write."""
    if isinstance(data, Mapping):
        lines, (opening, closing) = [f"{_encode(key)}: {_encode(value)}" for key, value in data.items()], ("{", "}")
    else:
        lines, (opening, closing) = list(map(_encode, data)), ("[", "]")
    body = ",\n  ".join(lines)
    return f"{opening}\n  {body}\n{closing}" if lines else opening + closing


def format_json_sections(data: Mapping[str, Any]) -> str:
    """Returns the JSON of an object whose own lists and objects have a line for each entry."""
    texts = {key: format_json(it) if isinstance(it, list | dict) else _encode(it) for key, it in data.items()}
    return "{" + ",".join(f'\n"{key}": {text}' for key, text in texts.items()).replace("\n", "\n  ") + "\n}"


def print_json(data: Mapping[str, object] | Sequence[object]) -> None:
    print(format_json(data))


def print_json_list(items: Iterable[object]) -> None:
    """Prints a list as `print_json` does, without holding it all."""
    opening = "[\n  "
    for item in items:
        sys.stdout.write(opening + _encode(item))
        opening = ",\n  "
    print("\n]" if opening[0] == "," else "[]")
