"""A picture of each case that failed, under a name that is safe on any system."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from skirmish.cases.results import Suite
from skirmish.views.check.accounts import account_of

LONGEST_PART = 25  # characters; two parts of 4 bytes a character still fit in a file's name


def failure_pictures(suites: Sequence[Suite]) -> Iterator[tuple[str, str]]:
    """Each file's name, made of the case's file, line and name, and its SVG."""
    taken: set[str] = set()
    for suite in suites:
        for result in suite.results:
            if result.status == "failed":
                parts = (_slug(Path(suite.file).stem), str(result.case.where.line), _slug(result.case.name))
                name = stem = "-".join(filter(None, parts))
                copy = 1
                while name in taken:
                    copy += 1
                    name = f"{stem}-{copy}"
                taken.add(name)
                yield f"{name}.svg", account_of(result.answer).picture()


def _slug(text: str) -> str:
    """In lower case, as some systems take names that differ only in case for one."""
    words = "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))
    return words if len(words) <= LONGEST_PART else words[: LONGEST_PART + 1].rsplit("-", 1)[0]
