"""What goes wrong with the players' input, and where."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from difflib import get_close_matches
from itertools import islice
from typing import Literal

Level = Literal["error", "warning"]
Topic = Literal["text", "keys", "ids", "table", "zones", "cases", "limits", "warnings", "spaces"]


@dataclass(frozen=True)
class Check:
    """A kind of mistake, declared beside the code that finds it. docs/problems.md is generated from these."""

    code: str
    explanation: str  # in Markdown
    _: KW_ONLY
    topic: Topic = "warnings"  # its part of the page, which most warnings share
    example: str  # a whole file with this mistake and no other, written as «wrong→mended»
    level: Level = "error"
    once_per_name: bool = False  # a wrong name that is used in several places is one mistake
    saved_as: str = "utf-8"  # the encoding of the wrong file

    @property
    def as_warning(self) -> "Check":
        """The same check as a warning, for a place where the mistake need not stop a ruling."""
        return replace(self, level="warning")


@dataclass(frozen=True)
class Problem:
    """One mistake in a file. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    level: Level
    code: str
    message: str
    # The file's line, or the part of a long one, and the (start, end) in it of what is wrong.
    source: str = ""
    caret: tuple[int, int] = (0, 0)
    # Where the mistake is on the table, if it is anywhere.
    spot: tuple[float, float] | None = None
    # The two parts of `message`, for a place where a file's advice does not apply.
    what: str = ""
    advice: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.level}: {self.message} [{self.code}]"


def join_advice(what: str, advice: str) -> str:
    """Returns a message: what is wrong, and then how to mend it, unless that goes without saying."""
    return f"{what}; {advice}" if advice else what


class SkirmishError(Exception):
    """Input that cannot be used. The message says how to mend it."""


class ScenarioError(SkirmishError):
    """A file with mistakes in it; `problems` lists them in order."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = list(problems)


def find_nearest(
    word: str, choices: Iterable[str], *, key: Callable[[str], str] = str, cutoff: float = 0.6
) -> str | None:
    """Returns the choice that is spelt most like the word, if any is near enough. Each is compared by its `key`."""
    by_key = {key(choice): choice for choice in choices}
    near = get_close_matches(key(word), by_key, n=1, cutoff=cutoff)
    return by_key[near[0]] if near else None


def suggest_name(word: str, choices: Collection[str]) -> str:
    """Returns a sentence's tail that offers the nearest choice, or else lists a few."""
    if near := find_nearest(word, choices, key=str.lower):
        return f"did you mean '{near}'?"
    return f"choose from {list_first(choices, 8)}" if choices else "there are none to choose from"


def list_first(names: Iterable[str], most: int = 16) -> str:
    """Returns the first few names with commas between them, and dots if there are more."""
    shown = [name[:60] for name in islice(names, most + 1)]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")


def format_length(length: float) -> str:
    """Returns a length for a message: to a thousandth of an inch."""
    return f'{round(length, 3):g}"' if length >= 0.001 else 'under 0.001"'
