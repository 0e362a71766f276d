"""A model's statuses: any words, of which a few have rules."""

from typing import Annotated

from skirmish.document.spelling import as_snake, as_word
from skirmish.document.tree import Node
from skirmish.loading.forms import Reads
from skirmish.loading.report import Report, quoted
from skirmish.loading.values import list_of, scalar
from skirmish.problems import Check

RULED_STATUSES = ("stunned", "knocked_down", "weakened")

NEAR_STATUS = Check(
    "near-status",
    "Any word is a status, but this one is a slip away from `stunned`, `knocked_down` or `weakened`, which have rules.",
    topic="warnings",
    level="warning",
    wrong="models: {spy: {at: [4, 12], statuses: [stuned]}}",
    mend=("stuned", "stunned"),
)


def read_status(node: Node, report: Report) -> str:
    text = scalar(node, "a status, such as stunned").text
    word = as_word(text)
    for ruled in RULED_STATUSES:
        if word == as_word(ruled):
            return ruled
        if _one_slip_apart(word, as_word(ruled)) or as_snake(text).startswith(ruled + "_"):
            report.tell(node, NEAR_STATUS, f"the status {quoted(text)} has no rules", f"did you mean '{ruled}'?")
    return as_snake(text)


def _one_slip_apart(typed: str, word: str) -> bool:
    """One letter added, dropped or changed, or two swapped."""
    same = next((index for index, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), None)
    if same is None:
        return abs(len(typed) - len(word)) == 1
    a, b = typed[same:], word[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a[1::-1] + a[2:] == b


_STATUS = Reads(read_status, {"type": "string", "examples": list(RULED_STATUSES)})

Status = Annotated[str, _STATUS]
Statuses = Annotated[tuple[str, ...], list_of(_STATUS)]
