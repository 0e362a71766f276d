"""What comes of a change."""

import re
from collections.abc import Container
from dataclasses import dataclass
from itertools import count


@dataclass(frozen=True)
class Edited:
    """`made` is the id of anything new or renamed. `notice` tells the players of whatever else had to change."""

    text: str
    made: str | None = None
    notice: str | None = None


def fresh_id(stem: str, taken: Container[str]) -> str:
    return next(name for number in count(1) if (name := f"{stem}-{number}") not in taken)


def next_id(original: str, taken: Container[str]) -> str:
    """For a copy: `guard-2` after `guard` or `guard-1`."""
    stem = re.sub(r"-\d+$", "", original)
    return next(name for number in count(2) if (name := f"{stem}-{number}") not in taken)
