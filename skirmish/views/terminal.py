"""Writing to a terminal, where users' text must stay text.

Pass anything that came from a file or the command line through `safe`. `say` does that itself.
"""

import codecs
import io
import os
import re
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

# Control characters, line separators, the marks that reverse the text after them, and halves of characters.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_IN_ASCII = {"°": " degrees", "×": "x", "–": "-", "—": "-", "…": "...", "“": '"', "”": '"', "‘": "'", "’": "'"}


def safe(text: str) -> str:
    """The text on one line, with anything that a terminal would obey spelt out, as in `\\x1b`."""
    return _UNPRINTABLE.sub(lambda found: _spelt_out(found[0]), text)


def say(line: str = "", *, stderr: bool = False) -> None:
    """Print one plain line."""
    if stderr:
        sys.stdout.flush()  # keeps the order when both go to one place
    print(safe(line), file=sys.stderr if stderr else sys.stdout)


def console(*, stderr: bool = False) -> "Console":
    """A rich console that reads no markup or emoji codes. Style it with `rich.text.Text`."""
    from rich.console import Console

    class PlainConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # rich would exit with 1, which means that a check failed

    return PlainConsole(stderr=stderr, markup=False, emoji=False, highlight=False)


def tolerate_any_streams() -> None:
    """Make the standard streams spell out what their encoding lacks. One that was closed, as by `>&-`, discards."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
    codecs.register_error("skirmish", _substitute)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="skirmish")


def _substitute(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    lacking = error.object[error.start : error.end]
    return "".join(_IN_ASCII.get(character) or _spelt_out(character) for character in lacking), error.end


def _spelt_out(character: str) -> str:
    return character.encode("unicode_escape").decode("ascii")
