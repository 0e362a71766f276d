"""One wrong name that is used in several places, told as the one mistake that it is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import NamedTuple

from skirmish.document.source import Source
from skirmish.document.tree import Node
from skirmish.problems import Check, advising

Spot = tuple[float, float] | None

_LINES_LISTED = 6


class Misnomer(NamedTuple):
    """A name that nothing has, and the id that is nearest to it. Both are quoted; `label` is where that id is given."""

    name: str
    nearest: str
    label: Node
    needs_use: bool  # as a profile does, which is pointless unless it is named


class Finding(NamedTuple):
    node: Node
    check: Check
    what: str
    advice: str
    or_in_a_file: str  # another remedy, with a key that a flag or a sheet cannot give
    spot: Spot
    misnomer: Misnomer | None = None

    @property
    def message(self) -> str:
        return advising(self.what, self.advice)


def each_once(findings: Iterable[Finding], in_use: Set[Node], source: Source) -> Iterator[Finding]:
    """`in_use` holds the ids that something names rightly. One that is only ever misnamed may be the slip."""
    alike: dict[object, dict[int, Finding]] = defaultdict(dict)
    for found in findings:
        same: object = (found.check.code, found.message, None if found.check.once_per_name else found.node.start)
        if found.misnomer and found.misnomer.label not in in_use:
            same = found.misnomer
        alike[same][found.node.start] = found  # once, however many aliases lead to it
    for same, by_start in alike.items():
        first = by_start[min(by_start)]
        lines = sorted({source.where(start).line for start in by_start})
        if isinstance(same, Misnomer) and len(by_start) > 1:
            yield _misnamed(first, same, _lines(lines), source)
        elif also := lines[1:] and f" (also on {_lines(lines[1:])})":
            yield first._replace(advice=first.advice + also) if first.advice else first._replace(what=first.what + also)
        else:
            yield first


def _misnamed(first: Finding, misnomer: Misnomer, lines: str, source: Source) -> Finding:
    name, nearest, label, needs_use = misnomer
    first = first._replace(what=f"there is no {name}, which is named on {lines}")
    if needs_use:
        return first._replace(node=label, advice=f"did you mean that here, and not {nearest}? Spell them alike")
    return first._replace(advice=f"did you mean {nearest}, on line {source.where(label.start).line}? Spell them alike")


def _lines(numbers: Sequence[int]) -> str:
    *some, last = map(str, numbers)
    if len(numbers) > _LINES_LISTED:
        some, last = some[: _LINES_LISTED - 1], f"{len(numbers) - _LINES_LISTED + 1:,} more"
    return f"lines {', '.join(some)} and {last}" if some else f"line {last}"
